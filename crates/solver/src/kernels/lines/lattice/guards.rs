//! Tells which lanes give moves in a row, where rules have guards.

use std::ops::Range;

use heapbase_core::Game;
use heapbase_core::game::rules::Scene;

use super::children::Failed;
use super::methods::Methods;

/// Where in a row a lane gives moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Applies {
    Never,
    Always,
    Sometimes,
}

pub struct GuardMasks<'a> {
    methods: &'a Methods,
    /// For each lane.
    pub applies: Vec<Applies>,
    /// For each lane that applies sometimes, whether the lane applies at each position of the row.
    pub masks: Vec<Vec<bool>>,
    piles: Vec<u32>,
}

impl<'a> GuardMasks<'a> {
    pub fn new(methods: &'a Methods) -> Self {
        let applies = Vec::from_iter(
            methods.open.iter().map(|&open| if open { Applies::Always } else { Applies::Never }),
        );
        Self { methods, masks: vec![Vec::new(); applies.len()], applies, piles: Vec::new() }
    }

    #[inline(always)]
    pub fn applies_at(&self, lane: usize, at: usize) -> bool {
        self.applies[lane] == Applies::Always
            || self.applies[lane] == Applies::Sometimes && self.masks[lane][at]
    }

    /// Tries the guards on the positions from `digits` on with an x in `xs`.
    pub fn set(&mut self, digits: &[u32], xs: Range<u32>) -> Result<(), Failed> {
        let Self { methods, applies, masks, piles } = self;
        methods
            .guards
            .iter()
            .filter(|guard| !methods.open[guard.lane])
            .for_each(|guard| applies[guard.lane] = Applies::Never);
        let mut open = |lane: usize, part: Range<usize>| match applies[lane] {
            _ if part.is_empty() => {}
            _ if part.len() == xs.len() => applies[lane] = Applies::Always,
            Applies::Always => {}
            Applies::Sometimes => masks[lane][part].fill(true),
            Applies::Never => {
                applies[lane] = Applies::Sometimes;
                masks[lane].clear();
                masks[lane].extend((0..xs.len()).map(|at| part.contains(&at)));
            }
        };
        methods.lattice.arrange(digits, piles);
        let (order, place) = (methods.rules.order(), methods.lattice.place(0));
        let mut scene = Scene::new(order, piles);
        for guard in &methods.guards {
            if let Some(floors) = &guard.floors {
                open(guard.lane, scene.stretch(floors, &guard.places, place, xs.len()));
            }
        }
        let mut others = methods.guards.iter().filter(|guard| guard.floors.is_none());
        let tried =
            if others.clone().any(|guard| guard.varies) { xs.len() } else { others.next().map_or(0, |_| 1) };
        // A guard that ignores x is tried only at the row's largest x, which is 0 only if every x is 0.
        for (at, x) in xs.clone().enumerate().rev().take(tried) {
            piles[place] = x;
            let mut scene = Scene::new(order, piles);
            for guard in methods
                .guards
                .iter()
                .filter(|guard| guard.floors.is_none() && (guard.varies || x + 1 == xs.end))
            {
                if scene.admits(&guard.rule, &guard.places).map_err(|_| Failed(piles.clone()))? {
                    open(guard.lane, if guard.varies { at..at + 1 } else { 0..xs.len() });
                }
            }
        }
        Ok(())
    }
}
