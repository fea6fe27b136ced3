//! The plan for solving a position densely: by sums of single heaps, or by a table in memory.

use heapbase_core::{Game, Metric, Position};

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
/// A table for later questions may always take this much longer.
const SPARE_SECONDS: f64 = 0.1;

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

    pub fn positions(&self) -> f64 {
        match self {
            Self::Sums(question, _) => question.largest().into(),
            Self::Cells(induction) => induction.positions,
        }
    }

    /// Carries the plan out, or refuses it with its cost.
    fn solve(&self, resources: &Resources, observer: &mut Observer) -> Result<Box<dyn Source>, Error> {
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

    fn question(&self) -> &Question<'a> {
        match self {
            Self::Sums(question, _) => question,
            Self::Cells(induction) => &induction.question,
        }
    }

    /// A plan of this kind and metric for another position.
    fn for_position<'b>(&self, position: &'b [u32], resources: &'b Resources) -> Option<Plan<'b>>
    where
        'a: 'b,
    {
        let question = Question { position, ..*self.question() };
        match self {
            Self::Sums(_, metric) => Some(Plan::Sums(question, *metric)),
            Self::Cells(induction) => Plan::cells(&question, resources, induction.metric).ok(),
        }
    }
}

/// What a session has solved densely. A later table takes in the earlier positions where that costs little more, so that
/// a run of questions needs few tables.
#[derive(Default)]
pub struct History {
    /// The position that the last table was solved for.
    piles: Vec<u32>,
    /// The seconds that all the tables were to take.
    seconds: f64,
}

/// What became of a plan.
pub enum Attempt {
    Solved(Box<dyn Source>),
    /// The plan is out of reach, for this reason.
    Refused(Error),
    /// No dense table takes the game's moves.
    Unfit,
}

impl History {
    /// Solves the `plan` for `position`, or else a wider plan.
    pub fn solve(
        &mut self,
        plan: &Plan,
        position: &Position,
        resources: &Resources,
        observer: &mut Observer,
    ) -> Result<Attempt, Error> {
        let Question { game, position: piles, .. } = *plan.question();
        let allowed = 4.0 * (self.seconds + plan.seconds(resources)) + SPARE_SECONDS;
        let is_worth_widening = !self.piles.is_empty() && allowed.is_finite();
        for room in [true, false].into_iter().filter(|_| is_worth_widening) {
            let Some(cover) = covering(game, &self.piles, piles, room) else { break };
            let wider =
                plan.for_position(&cover, resources).filter(|wider| wider.seconds(resources) < allowed);
            if let Some(wider) = wider
                && let solved @ Attempt::Solved(_) = self.attempt(&wider, position, resources, observer)?
            {
                return Ok(solved);
            }
        }
        self.attempt(plan, position, resources, observer)
    }

    fn attempt(
        &mut self,
        plan: &Plan,
        position: &Position,
        resources: &Resources,
        observer: &mut Observer,
    ) -> Result<Attempt, Error> {
        Ok(match plan.solve(resources, observer) {
            Ok(source) if source.value_of(position)?.is_some() => {
                *self = Self {
                    piles: plan.question().position.to_vec(),
                    seconds: self.seconds + plan.seconds(resources),
                };
                Attempt::Solved(source)
            }
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(refusal @ Error::TooLarge(_)) => Attempt::Refused(refusal),
            Ok(_) | Err(_) => Attempt::Unfit,
        })
    }
}

/// Piles that both `earlier` and `position` fit under. With `room`, the piles of `position` may grow by half.
fn covering(game: &dyn Game, earlier: &[u32], position: &[u32], room: bool) -> Option<Vec<u32>> {
    let (earlier, mut piles) = (canonical(game.order(), earlier), canonical(game.order(), position));
    if game.order().has_places() && earlier.len() != piles.len() {
        return None;
    }
    piles.iter_mut().filter(|_| room).for_each(|pile| *pile = pile.saturating_add(pile.div_ceil(2)));
    piles.resize(piles.len().max(earlier.len()), 0);
    piles.iter_mut().zip(earlier).for_each(|(pile, before)| *pile = before.max(*pile));
    Some(piles)
}
