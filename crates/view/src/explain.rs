//! How a game's rules were read, with the moves of one position.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use heapbase_core::game::rules::Explanation as LineInWords;
use heapbase_core::game::{Contract, complete, each_step, needs_search, rules_of};
use heapbase_core::text::{grouped, narrowed, total};
use heapbase_core::{BuiltIn, Game, Order, Outcome, Play, Position, Rules, Side};
use heapbase_lookup::internal::{Failure, Identity, illegal};
use serde::Serialize;

use crate::fields::bad_request;
use crate::moves::failed;

/// The most moves that are listed, and the most that are looked at for that, since a move may come many times.
const LISTED: usize = 100_000;
const VISITED: usize = 10 * LISTED;
/// The example position's piles are at most this, and it has at most so many moves.
const HIGHEST_EXAMPLE: i64 = 40;
const EXAMPLE_MOVES: usize = 2_000;

const FROM_ONE: &str = "A free name with no `for` starts at 1, so `a - 2^k` never takes 1. \
    To start at 0, write `for k in 0..a` or `if k >= 0`.";
const EMPTY_HEAPS: &str = "An empty heap is gone, so no name matches it, and `a, b -> a - k, b` cannot move on the last heap. \
    To keep empty heaps, set `piles: 2 heaps` or `piles: line`.";
const EMPTY_PLACES: &str =
    "An empty heap is gone, but these piles are places: an empty place stays, and a name matches it.";
const EMPTY_FIXED_HEAPS: &str =
    "The number of heaps is fixed, so an empty heap stays, and a name matches it.";
const EMPTY_PILES: &str = "An emptied pile is gone from the row, and its neighbours close up. \
    To keep empty places, set `piles: line`.";

/// What `heapbase explain --json` prints.
#[derive(Serialize)]
pub struct Explanation {
    pub game: String,
    pub order: &'static str,
    pub play: &'static str,
    /// A built-in game's rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    /// Each line that has a formula: the parameters, the state, the ends and the rules.
    pub rules: Vec<ExplainedLine>,
    #[serde(skip)]
    pub position: Position,
    piles: Vec<i64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    state: BTreeMap<String, i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<&'static str>,
    /// The outcome for the player to move, if a condition has ended the game.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "outcome_name")]
    pub ended: Option<Outcome>,
    pub moves: Vec<ExplainedMove>,
    /// Where the game has sides and none was named, the moves that Right would have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_moves: Option<Vec<ExplainedMove>>,
    pub conventions: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct ExplainedLine {
    pub line: usize,
    pub rule: String,
    pub words: String,
    pub names: Vec<ExplainedName>,
}

#[derive(Serialize)]
pub struct ExplainedName {
    pub name: String,
    pub pile: bool,
    pub range: String,
}

#[derive(Serialize)]
pub struct ExplainedMove {
    /// The line of the first rule that gives this move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub words: String,
    pub to: Vec<i64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub state: BTreeMap<String, i64>,
    /// Under `play: score`, the points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<i64>,
    /// Why no table of a whole domain can hold this move, in a game that has nothing else against such a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub illegal: Option<String>,
}

fn outcome_name<S: serde::Serializer>(outcome: &Option<Outcome>, serializer: S) -> Result<S::Ok, S::Error> {
    outcome.map(Outcome::name).serialize(serializer)
}

impl Explanation {
    /// With the moves of `position`, or else of a small position in which the rules apply.
    pub fn new(game: &dyn Game, position: Option<&Position>) -> Result<Self, Failure> {
        Self::with_piles(game, position.map(Position::piles), position.unwrap_or(&Position::default()))
    }

    /// The same, where the state and the side to move of `rest` hold for a chosen position too.
    pub fn with_piles(game: &dyn Game, piles: Option<&[i64]>, rest: &Position) -> Result<Self, Failure> {
        let identity = Identity::of(game);
        if let Some(error) = piles.and_then(narrowed).and_then(|piles| illegal(&identity, &piles)) {
            return Err(error.into());
        }
        let subject = Subject { game, rules: rules_of(game), rest };
        let position = subject.position(piles.map_or_else(|| subject.example(), <[i64]>::to_vec))?;
        let (ended, moves) = subject.moves(&position, LISTED)?;
        let right =
            subject.for_right(&position).map(|position| subject.moves(&position, LISTED)).transpose()?;
        let empty = match subject.rules.as_ref().map_or(game.order(), Game::order) {
            Order::Line | Order::Ring => EMPTY_PLACES,
            Order::FixedHeaps => EMPTY_FIXED_HEAPS,
            Order::FreeRow => EMPTY_PILES,
            _ => EMPTY_HEAPS,
        };
        Ok(Self {
            game: identity.label(),
            order: game.order().name(),
            play: game.default_play().name(),
            words: identity.built_in.as_ref().map(BuiltIn::rules_in_words),
            rules: subject.rules.iter().flat_map(Rules::explanations).map(ExplainedLine::from).collect(),
            piles: position.piles().to_vec(),
            state: state_of(&position),
            turn: position.turn().map(Side::name),
            position,
            ended,
            moves,
            right_moves: right.map(|(_, moves)| moves),
            conventions: if subject.rules.is_some() { vec![FROM_ONE, empty] } else { Vec::new() },
        })
    }
}

impl From<LineInWords> for ExplainedLine {
    fn from(read: LineInWords) -> Self {
        let names = read.names.into_iter().map(|it| ExplainedName {
            name: it.name,
            pile: it.is_pile,
            range: it.range,
        });
        Self { line: read.line, rule: read.rule, words: read.words, names: names.collect() }
    }
}

fn state_of(position: &Position) -> BTreeMap<String, i64> {
    position.state().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// A game, and its rules in the language of rule files if it has them so.
struct Subject<'a> {
    game: &'a dyn Game,
    rules: Option<Rules>,
    /// The state and the side to move that were asked for.
    rest: &'a Position,
}

impl Subject<'_> {
    fn position(&self, mut piles: Vec<i64>) -> Result<Position, Failure> {
        self.game.order().make_canonical(&mut piles);
        Ok(complete(self.game, &self.rest.with_piles(piles))?)
    }

    /// `position` with Right to move, if the game has sides and none was asked for.
    fn for_right(&self, position: &Position) -> Option<Position> {
        (position.turn() != self.rest.turn()).then(|| position.clone().with_turn(Side::Right))
    }

    /// The piles of the first of some small positions in which the most rules give a move.
    fn example(&self) -> Vec<i64> {
        let (game, rules) = (self.game, self.rules.as_ref().map_or(&[][..], Rules::prepared));
        let names = rules.iter().map(|it| it.rule.names.max(1) + usize::from(it.rule.each)).max();
        let is_ordered = game.order().has_places() || game.order() == Order::FreeRow;
        let count = match game.max_piles().filter(|_| game.order() == Order::FixedHeaps) {
            Some(heaps) => heaps as usize,
            None => names.unwrap_or(if game.heapwise() { 1 } else { 2 }) + usize::from(is_ordered),
        };
        let lowest = if count == 1 { 6 } else { 3 };
        let falling =
            |top: i64, step: i64| Vec::from_iter((0..count as i64).map(|pile| (top - step * pile).max(1)));
        let mut best = (0, vec![lowest; count]);
        for piles in (lowest..=HIGHEST_EXAMPLE).flat_map(|top| [1, 0, 2].map(|step| falling(top, step))) {
            let Ok(lines) = self.lines_with_moves(piles.clone()) else { break };
            if lines > best.0 {
                best = (lines, piles);
            }
            if best.0 >= rules.len().max(1) {
                break;
            }
        }
        best.1
    }

    fn lines_with_moves(&self, piles: Vec<i64>) -> Result<usize, Failure> {
        let (position, mut lines) = (self.position(piles)?, HashSet::new());
        for position in self.for_right(&position).into_iter().chain([position]) {
            lines.extend(self.moves(&position, EXAMPLE_MOVES)?.1.iter().map(|made| made.line));
        }
        Ok(lines.len())
    }

    /// Whether a condition has ended the game, and one move to each child, unless there are more than `most`.
    fn moves(
        &self,
        position: &Position,
        most: usize,
    ) -> Result<(Option<Outcome>, Vec<ExplainedMove>), Failure> {
        let (game, order) = (self.game, self.game.order());
        let too_many = || {
            bad_request(format!(
                "{position} may have over {} moves: give a smaller position",
                grouped(most as u64)
            ))
        };
        let narrow = position.plain().filter(|_| !needs_search(game, game.default_play()));
        // A game with no rule text may go through all its moves, even after it is told to stop.
        let bound = |piles: &Vec<u32>| game.most_moves(piles).unwrap_or(total(piles).saturating_pow(2));
        if self.rules.is_none() && narrow.as_ref().is_none_or(|piles| bound(piles) > most as u64) {
            return Err(too_many());
        }
        let by_line = Vec::from_iter(self.rules.iter().flat_map(Rules::each_rule_alone));
        let mut parts = Vec::from_iter(by_line.iter().map(|(line, alone)| (Some(*line), alone as &dyn Game)));
        parts.extend(self.rules.is_none().then_some((None, game)));

        let (mut moves, mut seen, mut visited, mut ended) = (Vec::new(), HashSet::new(), 0, None);
        for (line, part) in parts {
            let listed = each_step(part, position, &mut |step| {
                let (mut to, score) =
                    (step.to.piles().to_vec(), (game.default_play() == Play::Score).then_some(step.score));
                order.make_canonical(&mut to);
                if seen.insert((to.clone(), step.to.state_values(), score)) {
                    let dense = narrow.as_ref().zip(narrowed(step.to.piles()));
                    let illegal =
                        dense.and_then(|(from, to)| Contract::new(order, true).illegal_move(from, &to));
                    let (words, state) = (step.words(game, position), state_of(&step.to));
                    moves.push(ExplainedMove {
                        line,
                        words,
                        to,
                        state,
                        score,
                        illegal: illegal.map(|it| it.reason),
                    });
                }
                visited += 1;
                if moves.len() > most || visited > VISITED {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            ended = listed.map_err(failed)?;
            if moves.len() > most || visited > VISITED {
                return Err(too_many());
            }
        }
        Ok((ended, moves))
    }
}
