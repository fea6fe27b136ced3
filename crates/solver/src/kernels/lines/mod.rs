//! Games whose children lie on lines.
//!
//! The positions that differ by multiples of one direction make a *line*. They are solved in order, so one running
//! [summary](crate::fold) for each line stands for all the children that a position has along that line:
//!
//! ```text
//! cell(p)    = from the join of summary(l) over the lines l of p
//! summary(l) = summary(l) with cell(p)
//! ```
//!
//! A cell then costs a step for each line, and not for each move. Neighbouring positions lie on neighbouring lines,
//! so the steps go in vectors. Two geometries say where those *runs* of lines are:
//!
//! | Geometry | Serves | Finds the runs of |
//! |---|---|---|
//! | [`stairs`] | Any number from one heap; the same number from the last piles of a row | A whole block, of any number of piles |
//! | [`lattice`] | Rules of any shape whose children fit under their parents | One row at a time |

mod lattice;
mod stairs;

use heapbase_core::Game;
use heapbase_core::game::{Form, rules_of};

use self::stairs::Shape;
use super::kernel::Offers;
use crate::problem::Problem;

pub fn offer<'a>(problem: &Problem, game: &'a dyn Game, offers: &mut Offers<'a>) {
    if let Some(rules) = rules_of(game).filter(|rules| rules.order() == game.order() && !rules.splits()) {
        if rules.take_any_from_one_heap() {
            offers.extend(stairs::offer(problem, Shape::OneHeap));
        }
        offers.extend(lattice::offer(problem, game, rules));
    } else if game.facts().form == Form::SameFromLastPiles {
        offers.extend(stairs::offer(problem, Shape::LastPiles));
    }
}
