//! The moves that a player is offered: the legal moves, whether or not their values are known.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use heapbase_core::game::{Amounts, Fault, Step, each_step, steps};
use heapbase_core::{Game, Metric, Order, Outcome, Play, Position, Value};
use heapbase_lookup::WideMove;
use heapbase_lookup::internal::{Failure, position_entries, value_entries};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::ValueOf;
use crate::fields::failure;

/// The most moves that are listed, and the most piles in all of them together. A longer list would stall a page.
const MOST_LISTED: usize = 50_000;
const MOST_LISTED_PILES: usize = 1_000_000;
/// How many moves are offered beside the winning moves, where the moves are too many to list.
const SOME_MOVES: usize = 200;
/// The most piles in all the moves that are tried in looking for one that a player typed.
const MOST_TRIED_PILES: usize = 10_000_000;

/// A position whose value is known.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub game: &'a dyn Game,
    pub play: Play,
    /// [Complete](heapbase_core::game::complete).
    pub position: &'a Position,
    pub value: Value,
}

/// A legal move in words, with its value if that is known.
pub struct Shown {
    step: Step,
    words: String,
    value: Option<Value>,
    is_scored: bool,
}

/// The moves that leave some piles.
#[derive(serde::Serialize)]
pub struct Found {
    moves: Vec<Shown>,
    /// Whether no move means that there is none, and not that the moves were too many to try.
    certain: bool,
}

impl Asked<'_> {
    /// The most moves that are listed of a position of so many `piles`.
    pub fn most_listed(piles: usize) -> usize {
        MOST_LISTED.min(MOST_LISTED_PILES / piles.max(1))
    }

    /// The moves, best first, and whether the position has no other. `known` has every move if `is_whole`, and
    /// otherwise whatever moves the back end found by itself.
    pub fn moves(
        self,
        known: &[WideMove],
        is_whole: bool,
        value_of: &mut ValueOf,
    ) -> Result<(Vec<Shown>, bool), Failure> {
        let most = Self::most_listed(self.position.piles().len());
        let valued = |made: &WideMove| self.shown(made.step().clone(), Some(made.value()));
        let mut moves = Vec::from_iter(known.iter().take(most).map(valued));
        if is_whole {
            return Ok((moves, known.len() <= most));
        }
        // Rules may give up on a position with a vast number of moves, and still give the first few.
        let all = steps(self.game, self.position, most).ok().flatten();
        let is_whole = all.is_some();
        let mut others = BTreeSet::from_iter(all.into_iter().flatten());
        if !is_whole {
            let tried = each_step(self.game, self.position, &mut |step| {
                others.insert(step);
                go_on_if(others.len() < SOME_MOVES.min(most))
            });
            // With no move at all, the game would seem to be over.
            if moves.is_empty() && others.is_empty() {
                tried.map_err(failed)?;
            }
        }
        moves.iter().for_each(|made| _ = others.remove(&made.step));
        self.add(others, &mut moves, value_of)?;
        Ok((moves, is_whole))
    }

    /// The moves that leave the piles `to`, in the order typed. `known` is as for [`Asked::moves`].
    pub fn moves_to(self, to: &[i64], known: &[WideMove], value_of: &mut ValueOf) -> Result<Found, Failure> {
        let (order, from) = (self.game.order(), self.position.piles());
        let tidy = |piles: &[i64]| {
            let mut piles = piles.to_vec();
            order.make_canonical(&mut piles);
            piles
        };
        let wanted = tidy(to);
        let leads_there = |step: &Step| tidy(step.to.piles()) == wanted;
        let mut found =
            BTreeSet::from_iter(known.iter().map(WideMove::step).filter(|step| leads_there(step)).cloned());
        let mut tries = MOST_TRIED_PILES / (from.len() + 8);
        let shortcut = takes_and_breaks(self.game, from, to).filter(|_| self.play != Play::Score);
        let certain = if let Some(is_legal) = shortcut {
            let mut piles = to.to_vec();
            piles.resize(to.len().max(from.len()), 0);
            found.extend(is_legal.then(|| Step::between(self.position, Position::new(piles))));
            true
        } else {
            let tried = each_step(self.game, self.position, &mut |step| {
                found.extend(Some(step).filter(leads_there));
                tries -= 1;
                go_on_if(tries > 0)
            });
            tried.is_ok() && tries > 0
        };
        // Heaps in another order are the same position, but the move that was typed comes before its likes.
        let as_typed = |step: &Step| {
            let piles = step.to.piles();
            (0..piles.len().max(to.len())).all(|at| piles.get(at).unwrap_or(&0) == to.get(at).unwrap_or(&0))
        };
        if found.iter().any(as_typed) {
            found.retain(as_typed);
        }
        let mut moves = Vec::new();
        self.add(found, &mut moves, value_of)?;
        Ok(Found { certain: certain || !moves.is_empty(), moves })
    }

    /// Adds `steps` to `moves`, and puts the best first.
    fn add(
        self,
        steps: BTreeSet<Step>,
        moves: &mut Vec<Shown>,
        value_of: &mut ValueOf,
    ) -> Result<(), Failure> {
        let loses =
            (self.value.outcome() == Outcome::Loss).then(|| Value::wide(Outcome::Loss, Metric::Outcome, 0));
        for step in steps {
            let value = value_of(&step.to)?.map(|left| WideMove::leaving(step.clone(), left).value());
            moves.push(self.shown(step, value.or(loses)));
        }
        moves.sort_by_key(|made| match made.value {
            Some(value) => (value.demerit().0, value.metric() != self.value.metric(), value.demerit().1),
            // A move whose value is not known comes after the draws, as it may yet be better than a loss.
            None => (1, true, 0),
        });
        Ok(())
    }

    fn shown(self, step: Step, value: Option<Value>) -> Shown {
        Shown {
            words: step.words(self.game, self.position),
            step,
            value,
            is_scored: self.play == Play::Score,
        }
    }
}

fn go_on_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

pub fn failed(fault: Fault) -> Failure {
    failure("bad_rules", fault)
}

/// Whether a move of a take-and-break game turns `from` into `to`, found without trying each move. `None` if the game
/// has another shape, or the move does not change just one heap in its place.
fn takes_and_breaks(game: &dyn Game, from: &[i64], to: &[i64]) -> Option<bool> {
    let moves = game
        .take_and_break()
        .filter(|_| game.order() == Order::Heaps && game.features() == Default::default())?;
    let left = |at: usize| to.get(at).copied().unwrap_or(0);
    let mut changed = (0..from.len()).filter(|&at| from[at] != left(at));
    let at = changed.next().filter(|_| changed.next().is_none())?;
    let further = to.get(from.len()..).unwrap_or_default();
    let parts = Vec::from_iter([left(at)].iter().chain(further).copied().filter(|&part| part != 0));
    let leaves = |rest: i64, &part: &i64| (1..=rest).contains(&part).then(|| rest - part);
    let Some(take) = parts.iter().try_fold(from[at], leaves) else { return Some(false) };
    let allows = |amounts: &Amounts| match u32::try_from(take) {
        Ok(take) => Some(amounts.contains(take)),
        Err(_) => (take > 0 && *amounts == Amounts::any()).then_some(true),
    };
    match parts[..] {
        [] => allows(&moves.whole),
        [_] => allows(&moves.part),
        [first, second] => {
            Some(moves.split.contains(&take.try_into().ok()?) && !(moves.unequal && first == second))
        }
        _ => Some(false),
    }
}

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, Step { take, to, in_place, score }) = (serializer.serialize_map(None)?, &self.step);
        map.serialize_entry("words", &self.words)?;
        map.serialize_entry("take", take.max(&0))?;
        if *take < 0 {
            map.serialize_entry("add", &-take)?;
        }
        position_entries(&mut map, "to", to)?;
        in_place.as_ref().map_or(Ok(()), |piles| map.serialize_entry("in_place", piles))?;
        if self.is_scored {
            map.serialize_entry("score", score)?;
        }
        self.value.map_or(Ok(()), |value| value_entries(&mut map, value))?;
        map.end()
    }
}
