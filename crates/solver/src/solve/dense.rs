//! The plan for solving a position densely: by sums of single heaps, or by a table in memory.

use heapbase_core::{Game, Metric, Play};

use super::induction::Induction;
use super::nearest;
use super::question::{Question, canonical};
use super::source::Source;
use super::sums::SingleHeaps;
use crate::error::Error;
use crate::host::Resources;
use crate::report::Observer;

/// The default metric is given where it takes fewer moves than this.
const MOVES_FOR_DEFAULT: f64 = 1e9;
/// About the seconds for each square of the largest heap, where heaps split in a way that has no estimate.
const SPLIT_SECONDS: f64 = 1e-9;

pub enum Plan<'a> {
    Sums(Question<'a>, Metric),
    Cells(Box<Induction<'a>>),
}

impl<'a> Plan<'a> {
    /// A table of the `wanted` metric.
    pub fn cells(question: &Question<'a>, resources: &'a Resources, wanted: Metric) -> Result<Self, Error> {
        Ok(Self::Cells(Box::new(Induction::new(question, resources, wanted)?)))
    }

    /// Whether the plan is worth its time for a metric that nobody asked for.
    pub fn is_cheap(&self) -> bool {
        match self {
            Self::Sums(..) => true,
            Self::Cells(induction) => induction.in_reach() && induction.moves_within(MOVES_FOR_DEFAULT),
        }
    }

    /// About how long the plan takes, which is for ever if it is out of reach. Heaps whose moves are known as data count
    /// as no time, since they may prove a period, and else are refused soon.
    pub fn seconds(&self, resources: &Resources) -> f64 {
        let in_reach =
            |induction: &Induction| if induction.in_reach() { induction.seconds } else { f64::INFINITY };
        match self {
            Self::Sums(question, _) if question.game.take_and_break().is_some() => 0.0,
            Self::Sums(question, _) if question.game.splits() => {
                SPLIT_SECONDS * f64::from(question.largest()).powi(2)
            }
            Self::Sums(question, _) => {
                let heap = Question { position: &[question.largest()], ..*question };
                Induction::new(&heap, resources, Metric::Grundy).map_or(f64::INFINITY, |heap| in_reach(&heap))
            }
            Self::Cells(induction) => in_reach(induction),
        }
    }

    /// Carries the plan out, or refuses it with its cost.
    pub fn solve(&self, resources: &Resources, observer: &mut Observer) -> Result<Box<dyn Source>, Error> {
        Ok(match self {
            Self::Sums(question, metric) => {
                Box::new(SingleHeaps::solve(question, resources, *metric, observer)?)
            }
            Self::Cells(induction) if induction.in_reach() => Box::new(induction.solve(observer)?),
            Self::Cells(induction) => {
                return Err(nearest::refusal(&induction.question, resources, induction));
            }
        })
    }

    /// A plan of this kind and metric for another position.
    pub fn for_position(
        &self,
        game: &'a dyn Game,
        play: Play,
        position: &'a [u32],
        resources: &'a Resources,
    ) -> Option<Self> {
        let question = Question { game, position, play };
        match self {
            Self::Sums(_, metric) => Some(Self::Sums(question, *metric)),
            Self::Cells(induction) => Self::cells(&question, resources, induction.metric).ok(),
        }
    }
}

/// Piles that both `earlier` and `position` fit under. A pile that has to grow gets room to grow further, so that a
/// run of rising questions needs few tables.
pub fn covering(game: &dyn Game, earlier: &[u32], position: &[u32]) -> Option<Vec<u32>> {
    let (earlier, mut piles) = (canonical(game.order(), earlier), canonical(game.order(), position));
    if game.order().has_places() && earlier.len() != piles.len() {
        return None;
    }
    piles.resize(piles.len().max(earlier.len()), 0);
    for (at, pile) in piles.iter_mut().enumerate() {
        let before = earlier.get(at).copied().unwrap_or(0);
        *pile = if *pile > before { (*pile).max(before.saturating_add(before / 2 + 1)) } else { before };
    }
    if !game.order().has_places() {
        (1..piles.len()).rev().for_each(|at| piles[at - 1] = piles[at - 1].max(piles[at]));
    }
    Some(piles)
}
