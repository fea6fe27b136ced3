//! Why play ends: each move keeps the first few of some measures, and lowers the next. No measure can fall for ever.

use std::cmp::Ordering::{self, Equal, Less};

use super::formula::{Formula, Sum};
use super::machine::Track;
use super::moves::Moves;
use super::stored::Layout;
use super::terms::Term;

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Total,
    /// The piles that are not 0.
    Count,
    /// The piles as a multiset: the largest that a rule matches is above every result.
    Largest,
    /// Whether the track of the side to move has this number. It changes with every move.
    Turn(Track, i64),
    Track(Track),
}

impl Measure {
    /// `None` for a code that means nothing with this `layout`.
    pub fn from_code(code: u32, layout: &Layout) -> Option<Self> {
        match code {
            0 => Some(Self::Total),
            1 => Some(Self::Count),
            2 => Some(Self::Largest),
            3 | 4 => layout.side.map(|track| Self::Turn(track, i64::from(code) - 3)),
            _ => (code as usize)
                .checked_sub(8)
                .filter(|&track| track < layout.piles + layout.floors.len())
                .map(Self::Track),
        }
    }

    /// That a move lowers the measure, if the `change` is `Less`; or that it keeps the measure, if that is `Equal`.
    fn changes(self, moves: &Moves, change: Ordering) -> Formula {
        match (self, change) {
            (Self::Total, _) => moves.changes_total(&[change]),
            (Self::Track(track), _) => moves.changes(track, &[change]),
            (Self::Count, _) => Term::count(&moves.results()).such_that(|after| {
                Term::count(&moves.matched).such_that(|before| after.is(&[change], before))
            }),
            (Self::Largest, Less) => Formula::any(moves.matched.iter().map(|&pile| {
                Formula::all(
                    moves.results().into_iter().map(|result| Sum::track(result).is_below(&Sum::track(pile))),
                )
            })),
            (Self::Largest, _) => moves.permutes(),
            (Self::Turn(track, side), Less) => Sum::track(track).equals(&Sum::number(side)),
            (Self::Turn(..), _) => Formula::FALSE,
        }
    }
}

/// That one of `moves` keeps the first few `measures`, and lowers the next.
pub fn descends(measures: &[Measure], moves: &Moves) -> Formula {
    let Some((first, later)) = measures.split_first() else { return Formula::FALSE };
    let lowers = first.changes(moves, Less);
    if later.is_empty() {
        return lowers;
    }
    Formula::any([lowers, Formula::all([first.changes(moves, Equal), descends(later, moves)])])
}
