//! What is asked.

use heapbase_core::domain::sort_largest_first;
use heapbase_core::text::total;
use heapbase_core::value::Recurrence;
use heapbase_core::{Game, Metric, Order, Play};

/// What a session's questions have in common.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub play: Play,
    /// With `None`, an answer has the game's default metric if that is cheap, and else the cheapest metric.
    pub metric: Option<Metric>,
    /// How long a search may take, whatever its forecast. With `None`, a minute, or less if it is hopeless.
    pub seconds: Option<f64>,
    /// Where there are more moves than this, an answer has only the winning moves.
    pub most_listed: usize,
}

impl Terms {
    /// The game's default play, and no other wish.
    pub fn of(game: &dyn Game) -> Self {
        Self { play: game.default_play(), metric: None, seconds: None, most_listed: usize::MAX }
    }
}

/// A position of narrow piles, in a game that dense tables may hold.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub game: &'a dyn Game,
    pub position: &'a [u32],
    pub play: Play,
}

/// Whether sums of single heaps give this metric.
pub(super) fn has_sums(game: &dyn Game, play: Play, metric: Metric) -> bool {
    let follows_from_grundy = match Recurrence::of(metric) {
        Recurrence::Mex | Recurrence::LeastCell { counted: false } => true,
        Recurrence::LeastCell { counted: true } | Recurrence::QuickestWin | Recurrence::GreatestLead => false,
    };
    follows_from_grundy && play == Play::Normal && game.order() == Order::Heaps && game.heapwise()
}

/// A position as a game's rules and a domain's ranking take it.
pub(super) fn canonical(order: Order, position: &[u32]) -> Vec<u32> {
    let mut piles: Vec<u32> =
        position.iter().copied().filter(|&pile| pile > 0 || order.has_places()).collect();
    if order == Order::Heaps {
        sort_largest_first(&mut piles);
    }
    piles
}

impl Question<'_> {
    pub(super) fn largest(&self) -> u32 {
        self.position.iter().copied().max().unwrap_or(0)
    }

    pub(super) fn total(&self) -> u64 {
        total(self.position)
    }
}
