//! Backward induction on a diagram, where a move takes the same number from each of the last few piles.
//!
//! *Slab* (n, c) is the set of losses of n piles whose last is c, and slab (n, 0) that of fewer piles.
//! Taking j lowers the last pile and widens one gap between piles, or the headroom. So
//!
//! ```text
//! slab(n, c) = all, less more_j(slab(n, c - j)) for each j from 1 to c
//! more_j(F)  = high^j(F), or else (more_j(low F), more_j(high F))
//! ```
//!
//! where more_j(F) holds the positions from which j more counters in some one gap give a member of F.
//! That set is never built: its members are taken out of the positions that are still *open*, which soon are few.

use heapbase_core::{Bounds, Play};
use heapbase_lookup::internal::diagram::{Edge, IN, Node, OUT, encode};

use super::slots::{Memo, Unique};
use crate::error::Error;
use crate::host::Host;

/// About what solving a box takes. The formulas are fitted to runs from 25x25 to 100x100 and 1000x6.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub memory: u64,
    pub seconds: f64,
    /// The payload.
    pub bytes: u64,
}

impl Cost {
    pub fn of(bounds: Bounds) -> Self {
        let (piles, height) = (f64::from(bounds.piles()), f64::from(bounds.height()));
        // The nodes made where the piles alone are the limit, and where the height is.
        let [tall, wide] = [0.14 * piles.powf(3.8), 0.22 * piles * height.powi(4)];
        let nodes = (tall.powf(-0.5) + wide.powf(-0.5)).powi(-2) + 1000.0;
        Self {
            memory: (100.0 * nodes) as u64,
            seconds: 1e-6 * nodes + 30e-9 * piles * height,
            bytes: (0.6 * nodes * nodes.log2() / 4.0) as u64,
        }
    }
}

/// A node's branches, and its *rise*: the most high branches on any path from it.
#[derive(Clone, Copy)]
struct Split {
    low: u32,
    high: u32,
    rise: u32,
}

struct Diagram<'a> {
    nodes: Vec<Split>,
    unique: Unique<'a>,
    memo: Memo<'a>,
}

/// The payload of the box's table of outcomes. `progress` is told the share that is done.
pub fn solve(
    host: &dyn Host,
    bounds: Bounds,
    play: Play,
    mut progress: impl FnMut(f64) -> Result<(), Error>,
) -> Result<Vec<u8>, Error> {
    let leaves = [OUT, IN].map(|leaf| Split { low: leaf, high: leaf, rise: 0 });
    let mut diagram = Diagram { nodes: leaves.to_vec(), unique: Unique::new(host)?, memo: Memo::new(host)? };
    let mut losses = if play == Play::Normal { IN } else { OUT };
    for piles in 0..bounds.piles() {
        let share = Cost::of(Bounds::new(piles, bounds.height())).seconds / Cost::of(bounds).seconds;
        losses = diagram.add_pile(losses, bounds.height(), &mut || progress(share))?;
    }
    let Diagram { nodes, unique, memo } = diagram;
    drop((unique, memo));
    let node = |reference: u32| {
        let Split { low, high, .. } = nodes[reference as usize];
        Node { low, high, step: 0 }
    };
    Ok(encode(node, nodes.len(), Edge { node: losses, number: 0 }, Edge::default()))
}

impl Diagram<'_> {
    /// The losses of a box, from those of the box with a pile fewer.
    fn add_pile(
        &mut self,
        fewer: u32,
        height: u32,
        go_on: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<u32, Error> {
        // The slabs that hold a loss, by their last pile.
        let mut slabs = vec![(0, fewer)];
        for last in 1..=height {
            let (mut open, made) = (IN, self.nodes.len());
            // Any order gives the same set. Moves that leave a last pile of 1, and then none, close the most.
            let (first, rest) = slabs.split_at(slabs.len().min(2));
            for &(left, lost) in first.iter().rev().chain(rest) {
                open = self.close(open, lost, last - left, height - last)?;
                if open == OUT {
                    break;
                }
            }
            slabs.extend((open != OUT).then_some((last, open)));
            if self.nodes.len() > made || last % (1 << 16) == 1 {
                go_on()?;
            }
        }
        let top = slabs[slabs.len() - 1].0;
        let mut slab = |last| slabs.pop_if(|slab| slab.0 == last).map_or(OUT, |slab| slab.1);
        let higher = if top == height { slab(top) } else { OUT };
        (0..=top.min(height - 1)).rev().try_fold(higher, |higher, last| self.node(slab(last), higher))
    }

    /// `open`, less more_`j`(`lost`), in a block with this headroom.
    fn close(&mut self, open: u32, lost: u32, j: u32, headroom: u32) -> Result<u32, Error> {
        if open == OUT || lost == OUT {
            return Ok(open);
        }
        // Past its rise, more counters or more headroom make no difference to a set.
        let rise = self.nodes[lost as usize].rise;
        let (j, headroom) = (j.min(rise), headroom.min(rise));
        let mut widened = lost;
        for _ in 0..j {
            widened = self.nodes[widened as usize].high;
            if widened <= IN {
                break;
            }
        }
        if widened == IN {
            return Ok(OUT);
        }
        debug_assert!(0 < j && rise < 1 << 16, "the key is whole, and unlike those of `without`");
        let key = [open, lost, j << 16 | headroom];
        if let Some(known) = self.memo.get(key) {
            return Ok(known);
        }
        let open = self.without(open, widened)?;
        let open = self.close_later_gaps(open, lost, j, headroom)?;
        self.memo.put(key, open)
    }

    /// The same for the gaps after the present one.
    fn close_later_gaps(&mut self, open: u32, lost: u32, j: u32, headroom: u32) -> Result<u32, Error> {
        if open == OUT || lost <= IN {
            return Ok(if lost == IN { OUT } else { open });
        }
        let (ours, theirs) = (self.nodes[open as usize], self.nodes[lost as usize]);
        let low = self.close(ours.low, theirs.low, j, headroom)?;
        if headroom == 0 {
            return Ok(low);
        }
        let high = self.close_later_gaps(ours.high, theirs.high, j, headroom - 1)?;
        if (low, high) == (ours.low, ours.high) { Ok(open) } else { self.node(low, high) }
    }

    fn without(&mut self, set: u32, other: u32) -> Result<u32, Error> {
        if set == OUT || other <= IN || set == other {
            return Ok(if other == OUT { set } else { OUT });
        }
        if let Some(known) = self.memo.get([set, other, 0]) {
            return Ok(known);
        }
        let (ours, theirs) = (self.nodes[set as usize], self.nodes[other as usize]);
        let (low, high) = (self.without(ours.low, theirs.low)?, self.without(ours.high, theirs.high)?);
        let left = if (low, high) == (ours.low, ours.high) { set } else { self.node(low, high)? };
        self.memo.put([set, other, 0], left)
    }

    fn node(&mut self, low: u32, high: u32) -> Result<u32, Error> {
        if low == high && low <= IN {
            return Ok(low);
        }
        let nodes = &mut self.nodes;
        self.unique.get_or([low, high, 0], || {
            let reference = u32::try_from(nodes.len()).ok().filter(|_| nodes.try_reserve(1).is_ok());
            let reason = || format!("there is no room for a diagram of more than {} nodes", nodes.len());
            let reference = reference.ok_or_else(|| Error::TooLarge(reason()))?;
            nodes.push(Split {
                low,
                high,
                rise: nodes[low as usize].rise.max(nodes[high as usize].rise + 1),
            });
            Ok(reference)
        })
    }
}
