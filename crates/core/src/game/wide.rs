//! Any game on wide positions: what the game needs of a position, and where its moves come from.

use std::ops::ControlFlow;

use super::builtin::BuiltIn;
use super::definition::Game;
use super::facts::{Fault, Theorem};
use super::mover::{Child, ChildSink, Features, Mover};
use super::rules::Rules;
use crate::position::Position;
use crate::text::{PositionError, grouped, spaced, total};
use crate::value::{Order, Outcome, Play, Side};

/// A game on narrow numbers cannot be stopped while it gives its moves, so it is not asked where it may have more
/// moves than this.
const MOST_NARROW_MOVES: u64 = 40_000_000;

/// Whether no dense table holds this game under this play.
pub fn needs_search(game: &dyn Game, play: Play) -> bool {
    play == Play::Score || game.order().is_unranked() || game.features() != Features::default()
}

/// The game's moves as rules, if a rule text states them.
pub fn rules_of(game: &dyn Game) -> Option<Rules> {
    Rules::stored(game.name(), &game.rule_text()?).ok()
}

/// The game's proved rule. Rules with just Nim's moves have Nim's rule.
pub fn theorem_of(game: &dyn Game) -> Option<Theorem> {
    let is_nim = || {
        !needs_search(game, Play::Normal)
            && !game.splits()
            && rules_of(game).is_some_and(|rules| rules.take_any_from_one_heap())
    };
    game.facts().theorem.or_else(|| BuiltIn::NIM.facts().theorem.filter(|_| is_nim()))
}

/// `position` with all of the game's state, in the game's order, and with a side to move just if the game has sides.
pub fn complete(game: &dyn Game, position: &Position) -> Result<Position, PositionError> {
    let (name, Features { state: names, sides, .. }) = (game.name(), game.features());
    let refuse = |reason: String| Err(PositionError::new(reason));
    check_piles(name, game.order(), game.max_piles(), position.piles())?;
    // Judges give rows with coins that are worth nothing, and dropping those would change the game. Zeros at the end only
    // fill a table's columns.
    let has_gap = position.piles().iter().rev().skip_while(|&&pile| pile == 0).any(|&pile| pile == 0);
    if has_gap && game.order() == Order::FreeRow && game.default_play() == Play::Score {
        return refuse(format!(
            "an empty pile is no part of a row of {name}: leave the 0 out, or for a pile that is worth nothing add 1 to every pile and write `score a - 1`"
        ));
    }
    let own_name = |given: &str| names.iter().find(|name| name.to_lowercase() == given.to_lowercase());
    if let Some((unknown, _)) = position.state().find(|(given, _)| own_name(given).is_none()) {
        return refuse(match names.join(", ").as_str() {
            "" => format!("{name} has no state, so {unknown:?} means nothing"),
            names => format!("{name} has no state named {unknown:?}; it has {names}"),
        });
    } else if position.turn().is_some() && !sides {
        return refuse(format!(
            "both players of {name} have the same moves, so a position has no side to move"
        ));
    }
    let given = Vec::from_iter(position.state().filter_map(|(name, value)| Some((own_name(name)?, value))));
    let mut opening = vec![0; names.len()];
    if names.iter().any(|name| given.iter().all(|(known, _)| *known != name)) {
        let mut piles = position.piles().to_vec();
        game.order().make_canonical(&mut piles);
        opening = game.opening(&piles).map_err(|fault| PositionError::new(fault.to_string()))?;
    }
    let state = names.iter().zip(opening).chain(given);
    let whole =
        state.fold(Position::new(position.piles()), |all, (name, value)| all.with_state(name.clone(), value));
    Ok(if sides { whole.with_turn(position.turn().unwrap_or_default()) } else { whole })
}

/// Fails if no game of this `order` and of at most so many piles has `piles`. A row that rises is left to the caller.
pub fn check_piles(name: &str, order: Order, most: Option<u32>, piles: &[i64]) -> Result<(), PositionError> {
    let counted = piles.iter().filter(|&&pile| pile != 0 || order.keeps_zeros()).count();
    let reason = match (piles.iter().find(|&&pile| pile < 0 && order != Order::Tuple), most) {
        (Some(negative), _) => format!("\"{negative}\" is negative"),
        (_, Some(heaps)) if order == Order::FixedHeaps && counted != heaps as usize => {
            format!("{name} is played with exactly {heaps} heaps, not {counted}; write 0 for an empty heap")
        }
        (_, Some(most)) if counted > most as usize => {
            format!("{name} is played with at most {most} piles, not {counted}")
        }
        _ => return Ok(()),
    };
    Err(PositionError::new(reason))
}

/// What gives the moves of `game` on wide numbers.
pub fn mover(game: &dyn Game) -> Box<dyn Mover + '_> {
    game.own_mover().unwrap_or_else(|| Box::new(Widened { game, parent: Vec::new(), child: Vec::new() }))
}

/// The moves of a game that knows only narrow numbers.
struct Widened<'a> {
    game: &'a dyn Game,
    parent: Vec<u32>,
    child: Vec<i64>,
}

impl Mover for Widened<'_> {
    fn expand(
        &mut self,
        piles: &[i64],
        _: &[i64],
        turn: Side,
        sink: &mut ChildSink,
    ) -> Result<Option<Outcome>, Fault> {
        self.parent.clear();
        self.parent.extend(piles.iter().map_while(|&pile| u32::try_from(pile).ok()));
        let (counters, name) = (total(&self.parent), self.game.name());
        let fits = self.parent.len() == piles.len();
        if !fits
            || counters > 1000
                && self.game.most_moves(&self.parent).is_some_and(|most| most > MOST_NARROW_MOVES)
        {
            if let Some(moves) =
                self.game.take_and_break().filter(|moves| fits || moves.greatest() < u32::MAX)
            {
                _ = moves.wide_moves(piles, sink);
                return Ok(None);
            }
            let rules = rules_of(self.game);
            return match rules.as_ref().and_then(Game::own_mover) {
                Some(mut by_rules) => by_rules.expand(piles, &[], turn, sink),
                None if fits => Err(Fault::limit(format!(
                    "the position {} has more than {} moves",
                    spaced(piles),
                    grouped(MOST_NARROW_MOVES)
                ))),
                None => Err(Fault::limit(format!(
                    "{name} gives the moves of piles from 0 to {} only, and not of {}",
                    grouped(u32::MAX),
                    spaced(piles)
                ))),
            };
        }
        let mut wanted = ControlFlow::Continue(());
        self.game.try_moves(&self.parent, &mut |child| {
            if wanted.is_continue() {
                self.child.clear();
                self.child.extend(child.iter().copied().map(i64::from));
                wanted = sink(Child {
                    piles: &self.child,
                    state: &[],
                    score: counters as i64 - total(child) as i64,
                });
            }
        })?;
        Ok(None)
    }
}
