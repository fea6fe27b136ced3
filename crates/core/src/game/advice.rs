//! What to tell the user of an illegal move: which rule gave it, and which table would take it.

use super::contract::Contract;
use super::definition::Game;
use super::illegal_move::{Cause, IllegalMove};
use crate::domain::{Bounds, Domain};
use crate::text::total;

impl IllegalMove {
    /// The same report, with the rule that gave the move, and the flags of a table that takes the move if one does.
    #[must_use]
    pub fn explained(mut self, game: &dyn Game, domain: &Domain) -> Self {
        let (position, child, order) = (&self.position, &self.child, game.order());
        if self.cause == Cause::Move {
            self = Contract::new(order, game.splits()).illegal_move(position, child).unwrap_or_else(|| {
                let fault = format!("does not fit a table of {domain}");
                match larger_domain(game, domain, position, child) {
                    Some(larger) => Self::new(position, child, &fault).mended_by(&format!(
                        "for a table that holds the game's moves, give {}",
                        larger.flags()
                    )),
                    None => Self {
                        cause: Cause::Request,
                        ..Self::new(position, child, &format!("{fault}, and raises the total"))
                    },
                }
            });
        }
        if let Some(rule) = game.blame(&self.position, &self.child).filter(|_| self.cause != Cause::Rules) {
            self.reason = format!("{rule}: {}", self.reason);
        }
        self
    }
}

/// A domain that holds `domain` and that no move like that from `position` to `child` leaves.
fn larger_domain(game: &dyn Game, domain: &Domain, position: &[u32], child: &[u32]) -> Option<Domain> {
    let (bounds, order) = (domain.bounds(), game.order());
    let larger = Domain::up_to(u32::try_from(domain.largest_total()).ok()?);
    let larger = match order.has_places() {
        false => larger,
        true if total(child) <= total(position) && !game.facts().raises_total => larger.piles(bounds.piles()),
        true if domain.largest_total() < bounds.largest_total()
            && Bounds::around(child).height() <= bounds.height() =>
        {
            bounds.into()
        }
        true => return None,
    };
    larger.settle(order, game.splits(), game.max_piles()).ok()
}
