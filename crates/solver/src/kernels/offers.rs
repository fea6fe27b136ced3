//! Which kernel solves a table: every kernel that fits the shape of the rules makes an offer, and the cheapest wins.

use heapbase_core::Game;

use super::kernel::{Offers, Recipe};
use super::{blocks, chomp, general, heaps, lines, waldo};
use crate::problem::Problem;

/// Adds a family's offers for a table.
type Family = for<'a> fn(&Problem, &'a dyn Game, &mut Offers<'a>);

const FAMILIES: &[Family] = &[heaps::offer, waldo::offer, chomp::offer, blocks::offer, lines::offer];

/// The general kernel's estimate times real moves, which takes a moment. So it is asked for only if the best other
/// offer takes longer than these seconds, and these for each position.
const SLOW_SECONDS: (f64, f64) = (0.2, 200e-9);

/// The cheapest recipe that the memory has room for. If no fast recipe has room, the result is the one that needs
/// the least, for the caller to refuse: trying each move in its place could take a thousand times as long.
pub fn choose<'a>(problem: &Problem, game: &'a dyn Game) -> Box<dyn Recipe + 'a> {
    let (mut offers, general) = (Offers::new(), general::recipe(problem, game));
    FAMILIES.iter().for_each(|offer| offer(problem, game, &mut offers));
    let is_forced = |recipe: &dyn Recipe| recipe.choice().is_some_and(|it| problem.tuning.kernel == Some(it));
    if is_forced(&*general) {
        return general;
    } else if let Some(forced) = offers.iter().position(|offer| is_forced(&**offer)) {
        return offers.swap_remove(forced);
    }

    let memory = |recipe: &dyn Recipe| recipe.memory().saturating_add(recipe.stages().memory(problem));
    let (mut fitting, others): (Offers, Offers) =
        offers.into_iter().partition(|offer| problem.has_room_for(memory(&**offer)));
    // Where a move splits a single heap, the general kernel would not find the children in the table.
    let general_serves = !(problem.header.answers_sums() && game.splits());
    if fitting.len() == 1 && !general_serves {
        return fitting.swap_remove(0);
    }
    let priced = fitting.into_iter().map(|offer| (offer.seconds(), offer));
    match priced.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((seconds, cheapest)) => {
            let is_slow = seconds > SLOW_SECONDS.0.max(SLOW_SECONDS.1 * problem.positions() as f64);
            if is_slow && general_serves && general.seconds() < seconds { general } else { cheapest }
        }
        None => others.into_iter().min_by_key(|offer| memory(&**offer)).unwrap_or(general),
    }
}
