//! What is asked.

use std::ops::ControlFlow;

use heapbase_core::text::total;
use heapbase_core::value::Recurrence;
use heapbase_core::{Game, Metric, Order, Play};

use crate::error::Error;

/// A question about one position.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub game: &'a dyn Game,
    pub position: &'a [u32],
    pub play: Play,
    /// With `None`, the answer has the game's default metric if that is cheap, and else the cheapest metric.
    pub metric: Option<Metric>,
    /// Where there may be more moves than this, the answer has only the winning moves.
    pub most_listed: u64,
}

/// What the solver tells its caller as it answers.
#[derive(Clone, Copy, Debug)]
pub enum Report<'a> {
    /// Something that the user should know, though the work goes on.
    Notice(&'a str),
    /// How some work of unknown length stands, such as "searching: 2,000,000 positions".
    Status(&'a str),
    Progress {
        solved: u64,
        positions: u64,
    },
}

/// The caller's observer.
pub(crate) struct Observer<'a>(pub &'a mut dyn FnMut(Report<'_>) -> ControlFlow<()>);

impl Observer<'_> {
    /// Fails if the caller wants to stop.
    pub fn tell(&mut self, report: Report<'_>) -> Result<(), Error> {
        (self.0)(report).continue_value().ok_or(Error::Interrupted)
    }
}

impl<'a> Question<'a> {
    /// Who wins `position` under the game's default play.
    pub fn new(game: &'a dyn Game, position: &'a [u32]) -> Self {
        Self { game, position, play: game.default_play(), metric: None, most_listed: u64::MAX }
    }

    /// Whether sums of single heaps give this metric.
    pub(super) fn has_sums(&self, metric: Metric) -> bool {
        let follows_from_grundy = match Recurrence::of(metric) {
            Recurrence::Mex | Recurrence::LeastCell { counted: false } => true,
            Recurrence::LeastCell { counted: true } | Recurrence::QuickestWin | Recurrence::GreatestLead => {
                false
            }
        };
        follows_from_grundy
            && self.play == Play::Normal
            && self.game.order() == Order::Heaps
            && self.game.heapwise()
    }

    pub(super) fn largest(&self) -> u32 {
        self.position.iter().copied().max().unwrap_or(0)
    }

    pub(super) fn total(&self) -> u64 {
        total(self.position)
    }
}
