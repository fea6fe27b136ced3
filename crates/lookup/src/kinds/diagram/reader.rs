//! Reading a diagram's nodes, none of which is trusted, and following a position through them.

use std::sync::OnceLock;

use heapbase_core::domain::{Ranking, Totals};
use heapbase_core::value::Encoding;
use heapbase_core::{Bounds, Metric, Order, Outcome};

use crate::format::diagram::{Edge, HEAD_BYTES, Head, IN, Node, OUT};
use crate::format::header::Header;
use crate::format::layout::BLOCK_BYTES;
use crate::storage::{Fault, Payload, Progress, filled, report};

pub const TOO_DEEP: Fault = Fault::Absurd("a path of its diagram runs past the box");
pub const NO_VALUE: Fault = Fault::Absurd("its diagram gives some position no value that it can have");
const DISORDER: Fault = Fault::Absurd("a node of its diagram leads to itself or to a later one");

pub struct Diagram {
    pub(super) payload: Payload,
    pub head: Head,
    pub(super) bounds: Bounds,
    pub(super) encoding: Encoding,
    pub(super) order: Order,
    /// `None` for a box of 2^56 positions or more.
    pub(super) ranking: Option<Ranking>,
    /// For unpacking margins.
    pub(super) totals: OnceLock<Totals>,
}

impl Diagram {
    pub fn new(header: &Header, payload: Payload, ranking: Option<Ranking>) -> Result<Self, Fault> {
        let start = payload.read(0..payload.length().min(HEAD_BYTES as u64))?;
        let head = start.first_chunk().and_then(|bytes| Head::decode(bytes, payload.length()));
        let head = head.ok_or(Fault::Absurd("its diagram's lengths or roots are out of range"))?;
        let (bounds, encoding, order) = (header.bounds(), header.encoding, header.game.order);
        Ok(Self { payload, head, bounds, encoding, order, ranking, totals: OnceLock::new() })
    }

    /// The node that a root or another node refers to. A leaf is its own branches.
    #[inline(always)]
    pub fn node(&self, reference: u32) -> Result<Node, Fault> {
        if reference <= IN {
            return Ok(Node { low: reference, high: reference, step: 0 });
        }
        let (at, bits) = (self.admit(reference)?, self.head.reference_bits);
        let node = Node {
            low: self.field(at, bits),
            high: self.field(at + u64::from(bits), bits),
            step: self.step(at),
        };
        if node.low.max(node.high) < reference { Ok(node) } else { Err(DISORDER) }
    }

    /// The node at which a block stands; a fault if that is no leaf, and the block has one position.
    #[inline(always)]
    pub(super) fn node_of_block(&self, reference: u32, piles: usize, level: u32) -> Result<Node, Fault> {
        let single = piles == 0 || level >= self.bounds.height();
        if single && reference > IN { Err(TOO_DEEP) } else { self.node(reference) }
    }

    /// The total of `piles`; `None` if they rise, or are too many or too high.
    pub fn total(&self, piles: &[u32]) -> Option<u32> {
        let fits = piles.len() <= self.bounds.piles() as usize
            && piles.first().is_none_or(|&largest| largest <= self.bounds.height())
            && piles.is_sorted_by(|a, b| a >= b);
        fits.then(|| piles.iter().sum())
    }

    /// The cell of a position in the box, given largest pile first.
    pub fn cell(&self, piles: &[u32], total: u32) -> Result<u32, Fault> {
        let (outcome, number) = match self.follow(self.head.losses, piles)? {
            Some(number) => (Outcome::Loss, number),
            None if !self.encoding.metric.has_amount() => return Ok(1),
            None => (Outcome::Win, self.follow(self.head.wins, piles)?.ok_or(NO_VALUE)?),
        };
        self.cell_of(outcome, number, total).ok_or(NO_VALUE)
    }

    /// The cell that has this outcome and number, if there is one. For a margin, the number is what the
    /// loser picks up; otherwise it is the cell.
    #[inline(always)]
    pub(super) fn cell_of(&self, outcome: Outcome, number: u32, total: u32) -> Option<u32> {
        let (encoding, is_margin) = (self.encoding, self.encoding.metric == Metric::Margin);
        let won = total.wrapping_sub(number).wrapping_add(encoding.win());
        let cell = if is_margin && outcome == Outcome::Win { won } else { number };
        (cell >> (encoding.bits - 1) <= 1 && encoding.decode(cell, total).outcome() == outcome)
            .then_some(cell)
    }

    /// Checks that every node leads to earlier ones, and that every path ends within the box.
    pub(super) fn check_nodes(&self, progress: Progress) -> Result<(), Fault> {
        // The least block that each node fits.
        let mut least = filled((0u32, 0u32), self.head.nodes as usize + 2)?;
        for reference in IN + 1..=self.head.nodes + IN {
            if reference % (1 << 20) == 0 {
                report(progress, f64::from(reference) / f64::from(self.head.nodes))?;
            }
            let node = self.node(reference)?;
            let (low, high) = (least[node.low as usize], least[node.high as usize]);
            least[reference as usize] = (high.0.max(low.0 + 1), low.1.max(high.1 + 1));
        }
        let fits = |root: Edge| {
            let (piles, height) = least[root.node as usize];
            piles <= self.bounds.piles() && height <= self.bounds.height()
        };
        if fits(self.head.losses) && fits(self.head.wins) { Ok(()) } else { Err(TOO_DEEP) }
    }

    /// The position's number, if it is in the set. Which way it turns cannot be foreseen, so that is no branch.
    #[inline(always)]
    fn follow(&self, root: Edge, piles: &[u32]) -> Result<Option<u32>, Fault> {
        let (Edge { mut node, mut number }, bits) = (root, self.head.reference_bits);
        let (mut left, mut level) = (self.bounds.piles() as usize, 0);
        while node > IN {
            if left == 0 || level == self.bounds.height() {
                return Err(TOO_DEEP);
            }
            let high = u32::from(piles.get(left - 1).is_some_and(|&pile| pile > level));
            let at = self.admit(node)?;
            let branch = self.field(at + u64::from(high * bits), bits);
            if branch >= node {
                return Err(DISORDER);
            }
            (node, number) = (branch, number.wrapping_add(high * self.step(at)));
            (left, level) = (left + high as usize - 1, level + high);
        }
        Ok((node != OUT).then_some(number))
    }

    /// The bit at which a node starts, once its bytes have passed their checksums.
    #[inline(always)]
    fn admit(&self, reference: u32) -> Result<u64, Fault> {
        const BLOCK_BITS: u64 = 8 * BLOCK_BYTES as u64;
        let at = 8 * HEAD_BYTES as u64 + u64::from(reference - 2) * self.head.node_bits();
        self.payload.admit(at / BLOCK_BITS)?;
        if at % BLOCK_BITS + self.head.node_bits() > BLOCK_BITS {
            self.payload.admit(at / BLOCK_BITS + 1)?;
        }
        Ok(at)
    }

    #[inline(always)]
    fn step(&self, at: u64) -> u32 {
        let stored = self.field(at + 2 * u64::from(self.head.reference_bits), self.head.step_bits);
        stored.wrapping_add(self.head.least_step)
    }

    #[inline(always)]
    fn field(&self, at: u64, bits: u32) -> u32 {
        let word = self.payload.unchecked()[(at / 8) as usize..][..8].as_chunks().0[0];
        (u64::from_le_bytes(word) >> (at % 8) & ((1 << bits) - 1)) as u32
    }
}
