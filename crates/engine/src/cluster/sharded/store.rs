//! One member's columns. One buffer serves every tier, since fresh pages cost more than a copy.
//!
//! A new tier's columns begin with finished cells. Those arrive packed at the buffer's end, while the
//! old columns are sent from its start, and then move down to their places:
//!
//! ```text
//! old old old . . . a b c      a . . . b . . . c . . .
//! ```

use std::io;
use std::ops::Range;

use heapbase_solver::host::Buffer;
use heapbase_solver::kernels::waldo::{Columns, Holding};

use super::length;
use crate::cluster::Team;
use crate::error::Error;
use crate::plan::Plan;

/// The cells that each member's buffer must hold for the tier `new`, which may follow the tier `old`.
pub fn capacities(old: Option<&Columns>, new: &Columns) -> Vec<u64> {
    let mut moving = old.map_or(vec![0; new.stores().len()], |old| old.stores().to_vec());
    for held in new.holdings(0..old.map_or(0, Columns::end)) {
        moving[held.owner] += length(&held.ranks);
    }
    moving.into_iter().zip(new.stores()).map(|(moving, &store)| moving.max(store)).collect()
}

pub struct Store {
    cells: Buffer,
    /// The bytes in a cell.
    width: u64,
    me: usize,
}

impl Store {
    /// With room for each of `tiers` in turn.
    pub fn new<'a>(plan: &Plan, tiers: impl Iterator<Item = Columns<'a>>, me: usize) -> Result<Self, Error> {
        let width = plan.bits() / 8;
        let (mut most, mut old) = (0, None);
        for new in tiers {
            most = capacities(old.as_ref(), &new)[me].max(most);
            old = Some(new);
        }
        Ok(Self { cells: plan.buffer(most * width)?, width, me })
    }

    pub fn bytes(&self) -> &[u8] {
        self.cells.bytes()
    }

    /// The bytes that hold these cells.
    pub fn place(&self, held: &Holding) -> Range<usize> {
        (held.at * self.width) as usize..((held.at + length(&held.ranks)) * self.width) as usize
    }

    /// Gives `fill` the first rank and the bytes of each part of `ranks` that is this member's.
    pub fn fill(
        &mut self,
        columns: &Columns,
        ranks: Range<u64>,
        mut fill: impl FnMut(u64, &mut [u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let me = self.me;
        columns.holdings(ranks).filter(|held| held.owner == me).try_for_each(|held| {
            let place = self.place(&held);
            fill(held.ranks.start, &mut self.cells.items()[place])
        })
    }

    /// Moves the finished cells from the columns of the tier before to this one's. Collective.
    pub fn take_over(&mut self, team: &Team, old: &Columns, new: &Columns) {
        let (me, mut sends, mut pieces) = (self.me, Vec::new(), Vec::new());
        for from in old.holdings(0..old.end()) {
            for to in new.holdings(from.ranks.clone()).filter(|to| to.owner == me || from.owner == me) {
                let at = from.at + to.ranks.start - from.ranks.start;
                let source = self.place(&Holding { at, ..to.clone() });
                if to.owner == me {
                    pieces.push((from.owner, source, self.place(&to)));
                } else {
                    sends.push((to.owner, source));
                }
            }
        }

        // Packed in the order of their places, no piece is overwritten before it has moved.
        let mut by_place: Vec<usize> = (0..pieces.len()).collect();
        by_place.sort_by_key(|&piece| pieces[piece].2.start);
        let (mut packed, mut length) = (vec![0..0; pieces.len()], 0);
        for &piece in &by_place {
            packed[piece] = length..length + pieces[piece].2.len();
            length = packed[piece].end;
        }

        let cells: &mut [u8] = self.cells.items();
        let first = cells.len() - length;
        let (columns, arrivals) = cells.split_at_mut(first);
        let mut wanted = Vec::new();
        for ((sender, source, _), packed) in pieces.iter().zip(packed.iter().cloned()) {
            if *sender == me {
                arrivals[packed].copy_from_slice(&columns[source.clone()]);
            } else {
                wanted.push((*sender, packed));
            }
        }
        let sends = sends.into_iter().map(|(receiver, source)| (receiver, &columns[source])).collect();
        team.exchange(sends, carve(arrivals, wanted));
        for piece in by_place {
            cells.copy_within(first + packed[piece].start..first + packed[piece].end, pieces[piece].2.start);
        }
    }
}

/// The parts of `bytes` that wait for each sender, in the order given. They do not overlap.
pub fn carve(mut bytes: &mut [u8], wanted: Vec<(usize, Range<usize>)>) -> Vec<(usize, &mut [u8])> {
    let mut wanted: Vec<_> = wanted.into_iter().enumerate().collect();
    wanted.sort_by_key(|(_, (_, place))| std::cmp::Reverse(place.start));
    let mut parts = Vec::new();
    for (turn, (sender, place)) in wanted {
        let (before, part) = bytes.split_at_mut(place.start);
        parts.push((turn, (sender, &mut part[..place.len()])));
        bytes = before;
    }
    parts.sort_by_key(|&(turn, _)| turn);
    parts.into_iter().map(|(_, part)| part).collect()
}
