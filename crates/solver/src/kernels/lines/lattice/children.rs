//! Finds the children that no line keeps: in runs, or one at a time.

use std::ops::Range;

use heapbase_core::domain::sort_largest_first;
use heapbase_core::game::rules::{Interpreter, MAX_STEPS};
use heapbase_core::{Game, Sink};

use super::digits::Lattice;
use super::methods::{Methods, Origin, Site};

/// The rules failed at this position. The game can tell how.
pub struct Failed(pub Vec<u32>);

/// Positions whose ranks follow each other, and the place in a piece or a row that they are for.
#[derive(Clone, Copy)]
pub struct Run {
    pub at: usize,
    pub rank: u64,
    pub length: usize,
}

pub struct Children<'a> {
    methods: &'a Methods,
    child: Vec<u32>,
    piles: Vec<u32>,
    ranks: Vec<u64>,
    runs: Vec<Run>,
}

impl<'a> Children<'a> {
    pub fn new(methods: &'a Methods) -> Self {
        let child = vec![0; methods.lattice.len()];
        Self { methods, child, piles: Vec::new(), ranks: Vec::new(), runs: Vec::new() }
    }

    /// Makes the child by `takes`, but for x. Gives false if there is none.
    #[inline(always)]
    fn step(&mut self, site: &Site, takes: &[u32], digits: &[u32]) -> bool {
        self.child.iter_mut().zip(digits).for_each(|(child, &digit)| *child = digit);
        for (&j, &take) in site.digits.iter().zip(takes).filter(|pair| *pair.0 > 0) {
            let Some(left) = digits[j].checked_sub(take) else { return false };
            self.child[j] = left;
        }
        for &(j, _) in &site.heaps {
            self.methods.lattice.settle(&mut self.child, j);
        }
        true
    }

    /// The ranks of the children at `sites`, which leave x alone, of the position `digits` at `rank`.
    pub fn at(&mut self, sites: &[Site], digits: &[u32], rank: u64) -> Result<&[u64], Failed> {
        let (methods, lattice) = (self.methods, &self.methods.lattice);
        self.ranks.clear();
        for site in sites {
            match (site.origin, &site.digits[..]) {
                _ if site.is_idle(digits) => {}
                (Origin::Steps(list), &[j]) => {
                    for left in methods.steps[list].iter().map_while(|takes| digits[j].checked_sub(takes[0]))
                    {
                        self.ranks.push(lattice.lowered(rank, digits, j, left));
                    }
                }
                (Origin::Steps(list), _) => {
                    for takes in &methods.steps[list] {
                        if self.step(site, takes, digits) {
                            self.ranks.push(lattice.rank(&self.child));
                        }
                    }
                }
                (Origin::Listed, named) => {
                    let lefts = methods.listed.lefts(digits[named[0]]).iter();
                    self.ranks.extend(lefts.map(|&left| lattice.lowered(rank, digits, named[0], left)));
                }
                (Origin::Rule(rule), named) => {
                    let (rule, places) =
                        (&methods.rules.prepared()[rule], named.iter().map(|&j| lattice.place(j)));
                    self.interpret(digits, |interpreter| interpreter.on(rule, places).is_ok())?;
                }
            }
        }
        Ok(&self.ranks)
    }

    /// The children of the row `xs` by a step that moves x and more, each run at its parents' x.
    pub fn shifted(&mut self, site: &Site, takes: &[u32], digits: &[u32], xs: Range<u32>) -> &[Run] {
        let take = site.digits.iter().zip(takes).find(|pair| *pair.0 == 0).map_or(0, |pair| *pair.1);
        self.runs.clear();
        // The steps that move x alone are the row's own.
        if take < xs.end && take < takes.iter().sum() && self.step(site, takes, digits) {
            let (lattice, lefts) = (&self.methods.lattice, xs.start.saturating_sub(take)..xs.end - take);
            find_runs(lattice, &self.child, lattice.rank(&self.child), lefts, take, &mut self.runs);
        }
        &self.runs
    }

    /// The positions that differ from `digits`, at `rank`, in an x from `lowest` up to its own.
    #[inline(always)]
    pub fn before(&mut self, digits: &[u32], rank: u64, lowest: u32) -> &[Run] {
        self.runs.clear();
        find_runs(&self.methods.lattice, digits, rank, lowest..digits[0], 0, &mut self.runs);
        &self.runs
    }

    /// The ranks of the children that only the interpreter finds.
    pub fn singles(&mut self, digits: &[u32]) -> Result<&[u64], Failed> {
        let methods = self.methods;
        self.ranks.clear();
        self.interpret(digits, |interpreter| {
            methods.singles.iter().all(|(rule, places)| {
                let rule = &methods.rules.prepared()[*rule];
                match places {
                    Some(places)
                        if methods.lattice.sorted && places.iter().any(|&place| digits[place] == 0) =>
                    {
                        true
                    }
                    Some(places) => interpreter.on(rule, places.iter().copied()).is_ok(),
                    None => interpreter.everywhere(rule).is_ok(),
                }
            })
        })?;
        Ok(&self.ranks)
    }

    #[inline(never)]
    fn interpret(
        &mut self,
        digits: &[u32],
        work: impl FnOnce(&mut Interpreter) -> bool,
    ) -> Result<(), Failed> {
        let Self { methods, child, piles, ranks, .. } = self;
        let lattice = &methods.lattice;
        lattice.arrange(digits, piles);
        let sink: &mut Sink = &mut |given| {
            lattice.arrange(given, child);
            if lattice.sorted {
                sort_largest_first(child);
            }
            child.truncate(digits.len());
            ranks.push(lattice.rank(child));
        };
        let done = work(&mut Interpreter::new(methods.rules.order(), piles, MAX_STEPS, Some(sink)));
        if done { Ok(()) } else { Err(Failed(piles.clone())) }
    }
}

/// Adds the positions that differ from `digits`, at `rank`, in an x among `xs`, each at that x plus `shift`.
#[inline(always)]
fn find_runs(lattice: &Lattice, digits: &[u32], rank: u64, xs: Range<u32>, shift: u32, runs: &mut Vec<Run>) {
    // A heap below the second largest is in another row for each size.
    let split = lattice.values(digits, 0).start.max(xs.start).min(xs.end);
    for x in xs.start..split {
        runs.push(Run { at: (x + shift) as usize, rank: lattice.lowered(rank, digits, 0, x), length: 1 });
    }
    if split < xs.end {
        let rank = rank + u64::from(split) - u64::from(digits[0]);
        runs.push(Run { at: (split + shift) as usize, rank, length: (xs.end - split) as usize });
    }
}
