//! Walks one thread's tiles in *pieces*, each a part of one sheet, and walks the pieces in rows.

use std::ops::Range;

use super::children::{Children, Failed, Run};
use super::guards::GuardMasks;
use super::methods::{Methods, Origin};
use super::pipeline::Tiles;
use crate::simd::Vectors;

/// A row, or a part of a row.
pub struct Row<'a> {
    /// The digits of the first position.
    pub digits: &'a [u32],
    pub xs: Range<u32>,
    pub rank: u64,
    /// The row's place in the piece.
    pub at: usize,
    /// For each lane, where its entries are, less what x adds.
    pub bases: &'a [u64],
    /// For each lane that the cells feed, whether its moves may land on these positions.
    pub lands: &'a [bool],
    pub guards: &'a GuardMasks<'a>,
    /// What the steps that move x alone take, ascending.
    pub takes: &'a [u32],
}

/// Keeps what a metric needs to know of each position's children, and concludes from that.
pub trait Tally {
    /// The most positions in a piece.
    fn capacity(&self) -> usize;

    /// Starts a piece of `length` positions.
    fn begin(&mut self, length: usize);

    /// Some positions in the piece have the positions of `run` as children, one each.
    fn see(&mut self, run: Run);

    /// The positions of `run` are those that the row has, or would have, at the run's x.
    fn recall(&mut self, run: Run);

    /// Solves a row, and adds the row to its lines. Without `children` the row is finished, and was recalled.
    fn solve(&mut self, row: &Row, children: Option<&mut Children>) -> Result<(), Failed>;
}

/// One thread's part of a stage.
pub struct Sweep<'a> {
    vectors: Vectors,
    tiles: Tiles<'a>,
    rows: Rows<'a>,
}

struct Rows<'a> {
    methods: &'a Methods,
    children: Children<'a>,
    guards: GuardMasks<'a>,
    bases: Vec<u64>,
    lands: Vec<bool>,
    replaying: bool,
    /// The rank at which the last row was left, unless that row was at its end.
    left_at: Option<u64>,
}

impl<'a> Sweep<'a> {
    pub fn new(methods: &'a Methods, vectors: Vectors, tiles: Tiles<'a>, replaying: bool) -> Self {
        let (children, guards, lanes) =
            (Children::new(methods), GuardMasks::new(methods), methods.lanes.all.len());
        let (bases, lands) = (vec![0; lanes], vec![true; lanes]);
        Self {
            vectors,
            tiles,
            rows: Rows { methods, children, guards, bases, lands, replaying, left_at: None },
        }
    }

    pub fn run(mut self, mut tally: impl Tally) -> Result<(), Failed> {
        let lattice = &self.rows.methods.lattice;
        (self.tiles)(&mut |digits, mut ranks| {
            self.vectors.run(
                #[inline(always)]
                |_| {
                    while !ranks.is_empty() {
                        let length = lattice
                            .sheet_left(digits)
                            .min(ranks.end - ranks.start)
                            .min(tally.capacity() as u64);
                        self.rows.piece(&mut tally, digits, ranks.start, length as usize)?;
                        ranks.start += length;
                    }
                    Ok(())
                },
            )
        })
    }
}

impl Rows<'_> {
    #[inline(always)]
    fn piece(
        &mut self,
        tally: &mut impl Tally,
        digits: &mut [u32],
        rank: u64,
        length: usize,
    ) -> Result<(), Failed> {
        let (methods, lattice) = (self.methods, &self.methods.lattice);
        if !self.replaying {
            tally.begin(length);
            for &rank in self.children.at(&methods.sheet_sites, digits, rank)? {
                tally.see(Run { at: 0, rank, length });
            }
        }
        let mut at = 0;
        while at < length {
            let end = lattice.values(digits, 0).end;
            let mut xs = digits[0]..end.min(digits[0] + (length - at) as u32);
            if !methods.lanes.choosy.is_empty() {
                xs.end = xs.start + methods.lanes.landings(digits, xs.len(), &mut self.lands) as u32;
            }
            self.row(tally, digits, xs.clone(), rank + at as u64, at)?;
            at += xs.len();
            digits[0] = xs.end;
            self.left_at = (xs.end < end).then_some(rank + at as u64);
            if xs.end == end {
                lattice.advance(digits, 1);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn row(
        &mut self,
        tally: &mut impl Tally,
        digits: &[u32],
        xs: Range<u32>,
        rank: u64,
        at: usize,
    ) -> Result<(), Failed> {
        let Self { methods, children, guards, bases, lands, replaying, left_at } = self;
        for (base, lane) in bases.iter_mut().zip(&methods.lanes.all) {
            *base = lane.base(&methods.lattice, digits);
        }
        let takes = methods.takes(digits);
        if *replaying {
            tally.recall(Run { at: xs.start as usize, rank, length: xs.len() });
        } else if methods.has_runs() {
            for &rank in children.at(&methods.row_sites, digits, rank)? {
                tally.see(Run { at, rank, length: xs.len() });
            }
            for site in &methods.shifting_sites {
                let (Origin::Steps(list), false) = (site.origin, site.is_idle(digits)) else { continue };
                for takes in &methods.steps[list] {
                    for &run in children.shifted(site, takes, digits, xs.clone()) {
                        tally.see(Run { at: at + run.at - xs.start as usize, ..run });
                    }
                }
            }
            let listed = methods.listed.lowest.get(xs.start as usize).copied().unwrap_or(u32::MAX);
            let lowest = xs.start.saturating_sub(takes.last().copied().unwrap_or(0)).min(listed);
            for &run in children.before(digits, rank, if *left_at == Some(rank) { xs.start } else { lowest })
            {
                tally.recall(run);
            }
        }
        if !*replaying && !methods.guards.is_empty() {
            guards.set(digits, xs.clone())?;
        }
        tally.solve(
            &Row { digits, xs, rank, at, bases, lands, guards, takes },
            (!*replaying).then_some(children),
        )
    }
}
