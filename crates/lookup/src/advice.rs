//! The table to suggest for a position that none holds, and the command that generates it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use heapbase_core::domain::MAX_POSITIONS;
use heapbase_core::game::{Nearby, Origin, complete, look_nearby, needs_search, steps};
use heapbase_core::text::spaced;
use heapbase_core::{Bounds, Domain, Game, Metric, Order, Play, Position};

use crate::format::identity::Identity;
use crate::format::naming::quoted;

/// A box of fewer positions is suggested even where a smaller table would do, since it answers more.
const SMALL_BOX: f64 = 1e9;
/// No search is suggested from a position with more moves.
const MOST_SEARCHED_MOVES: usize = 20_000;

/// The game, play and metric of a table that is wanted.
#[derive(Clone, Copy)]
pub struct TableRequest<'a> {
    pub game: &'a dyn Game,
    /// The game's rule file, if that is known. Otherwise the command names the file by the game.
    pub file: Option<&'a Path>,
    pub play: Play,
    /// `None` if any will do.
    pub metric: Option<Metric>,
}

impl TableRequest<'_> {
    /// A table that holds `position` and the game's moves, with its metric. It may be past the limits.
    pub fn covering(&self, position: &[u32]) -> (Domain, Metric) {
        let (game, metric) = (self.game, self.metric.unwrap_or(self.game.default_metric()));
        let by_total = game.splits() && !game.facts().raises_total;
        let usual = Domain::holding(position, game.order(), by_total);
        let small = usual.is_within_limits() && usual.estimate() < SMALL_BOX;
        let sums = game.heapwise()
            && game.order() == Order::Heaps
            && self.play == Play::Normal
            && (metric == Metric::Grundy || self.metric.is_none() && !small);
        if sums {
            return (Bounds::new(1, Bounds::around(position).height()).into(), Metric::Grundy);
        }
        let least = match by_total {
            true if game.order().has_places() => usual.clone(),
            true => usual.clone().height(Bounds::around(position).height()),
            false if game.facts().raises_total => usual.clone(),
            false => Domain::under(position),
        };
        let least = least.settle(game.order(), game.splits(), game.max_piles());
        (least.ok().filter(|_| !small).unwrap_or(usual), metric)
    }

    /// The command for a table of `domain`, without the flags that are defaults. There is none for a
    /// domain past the limits, or for a game that a program defines.
    pub fn command(&self, domain: &Domain, metric: Metric) -> Option<String> {
        self.command_with(&domain.flags(), metric).filter(|_| is_possible(domain))
    }

    /// The command for the table of all that is reachable from `position`, unless that has too many moves for a search.
    pub fn reachable_command(&self, position: &Position) -> Option<String> {
        steps(self.game, &complete(self.game, position).ok()?, MOST_SEARCHED_MOVES).ok()??;
        let mut flags = format!("--reachable {}", spaced(position.piles()).replace(' ', ","));
        let state = Vec::from_iter(position.state().map(|(name, value)| format!("{name}={value}")));
        if !state.is_empty() {
            _ = write!(flags, " --state {}", quoted(state.join(",").as_ref()));
        }
        position.turn().into_iter().for_each(|turn| _ = write!(flags, " --turn {turn}"));
        // A search has no default metric, so a metric that is asked for is always named.
        self.metric.into_iter().for_each(|metric| _ = write!(flags, " --metric {metric}"));
        self.command_with(&flags, self.game.default_metric())
    }

    fn command_with(&self, flags: &str, metric: Metric) -> Option<String> {
        let game = self.game;
        let name = match game.facts().origin {
            Origin::BuiltIn => Identity::of(game).label(),
            Origin::RuleFile => {
                quoted(&self.file.map_or(PathBuf::from(format!("{}.game", game.name())), Path::to_owned))
            }
            Origin::Program => return None,
        };
        let mut command = format!("heapbase generate {name} {flags}");
        if game.facts().origin == Origin::RuleFile && !game.parameters().is_empty() {
            _ = write!(command, " --set {}", quoted(game.parameters().as_ref()));
        }
        if self.play != game.default_play() {
            _ = write!(command, " --play {}", self.play);
        }
        if metric != game.default_metric() {
            _ = write!(command, " --metric {metric}");
        }
        Some(command)
    }

    pub fn covering_command(&self, position: &[u32]) -> Option<String> {
        if needs_search(self.game, self.play) {
            return self.reachable_command(&position.into());
        }
        let (domain, metric) = self.covering(position);
        let is_large = !domain.is_within_limits() || domain.estimate() >= SMALL_BOX;
        let is_worth_a_look =
            self.game.facts().origin == Origin::RuleFile && (is_large || self.game.splits());
        match is_worth_a_look.then(|| look_nearby(self.game, position)) {
            Some(Nearby::BreaksContract) => return self.reachable_command(&position.into()),
            Some(Nearby::Few) if is_large => return self.reachable_command(&position.into()),
            _ => {}
        }
        self.command(&domain, metric)
    }
}

pub fn is_possible(domain: &Domain) -> bool {
    domain.is_within_limits() && domain.estimate() < MAX_POSITIONS as f64
}
