//! One record's children, and whether its value follows from theirs.

use std::ops::ControlFlow;

use heapbase_core::game::{Mover, Theorem, mover, theorem_of};
use heapbase_core::text::wide_total;
use heapbase_core::value::derive;
use heapbase_lookup::internal::reachable::Parts;
use heapbase_lookup::{Game, Metric, Outcome, Position, Table, Value};

use super::records::Records;
use crate::error::Error;

/// Looks at one record after another.
pub struct Examiner<'a> {
    table: &'a Table,
    records: &'a Records<'a>,
    mover: Box<dyn Mover + 'a>,
    theorem: Option<Theorem>,
    parent: Parts,
    stored: Value,
    /// The outcome, if a condition has ended the game.
    ended: Option<Outcome>,
    /// For each child that is stored, what the move takes or scores, and the child's value.
    moves: Vec<(i128, Value)>,
    /// For the same children, the record's number, and whether the child is plainly smaller than the parent.
    links: Vec<(u64, bool)>,
    /// A child that is not stored.
    missing: Option<Position>,
    taken: Vec<bool>,
}

impl<'a> Examiner<'a> {
    pub fn new(table: &'a Table, game: &'a dyn Game, records: &'a Records<'a>) -> Self {
        Self {
            table,
            records,
            mover: mover(game),
            theorem: theorem_of(game).filter(|_| table.info().metric() != Metric::Lead),
            parent: Parts::default(),
            stored: Value::of_lead(0),
            ended: None,
            moves: Vec::new(),
            links: Vec::new(),
            missing: None,
            taken: Vec::new(),
        }
    }

    /// Turns to the record of this `number`, and looks up its children.
    pub fn turn_to(&mut self, number: u64) -> Result<(), Error> {
        let Self { table, records, mover, parent, moves, links, missing, .. } = self;
        self.stored = records.get(number, parent)?;
        moves.clear();
        links.clear();
        *missing = None;
        let (counters, for_points) = (wide_total(&parent.piles), table.info().metric() == Metric::Lead);
        let (mut key, mut piles, mut scratch, mut failure) =
            (Vec::new(), Vec::new(), Parts::default(), Ok(()));
        let ended = mover.expand(&parent.piles, &parent.state, parent.turn, &mut |child| {
            child.piles.clone_into(&mut piles);
            records.keys.order.make_canonical(&mut piles);
            key.clear();
            records.keys.write(&piles, child.state, !parent.turn, &mut key);
            match records.find(&key, &mut scratch) {
                Ok(Some((number, value))) => {
                    let left = wide_total(&piles);
                    moves.push((if for_points { child.score.into() } else { counters - left }, value));
                    links.push((number, (left, &piles) < (counters, &parent.piles)));
                }
                Ok(None) if missing.is_some() => {}
                Ok(None) => *missing = Some(records.position(parent).after_move(piles.clone(), child.state)),
                Err(error) => failure = Err(error),
            }
            ControlFlow::Continue(())
        });
        failure?;
        self.ended = ended.map_err(|fault| table.failed(fault))?;
        Ok(())
    }

    pub fn position(&self) -> Position {
        self.records.position(&self.parent)
    }

    pub fn lacks_child(&self) -> bool {
        self.missing.is_some()
    }

    /// Holds the value to those of the children, and the outcome to the game's proved rule.
    pub fn check_value(&mut self) -> Result<(), Error> {
        let (metric, play, stored) = (self.table.info().metric(), self.table.info().play(), self.stored);
        let one_child_decides = matches!(metric, Metric::Outcome | Metric::Remoteness)
            && self.moves.iter().any(|(_, child)| child.outcome() == Outcome::Loss);
        if let Some(child) = self.missing.as_ref().filter(|_| !one_child_decides) {
            return Err(self.wrong(format!("the table lacks its child {child}")));
        }
        let derived = match (self.ended, metric) {
            (None, _) => derive(metric, play, &self.moves, &mut self.taken),
            (Some(_), Metric::Lead) => Value::of_lead(0),
            (Some(outcome), Metric::Grundy) => Value::new(outcome, metric, (outcome == Outcome::Win).into()),
            (Some(outcome), _) => Value::new(outcome, metric, 0),
        };
        if stored != derived {
            return Err(self.wrong(format!("its moves give \"{derived}\"")));
        }
        match self.theorem.filter(|theorem| (theorem.outcome)(&self.parent.piles, play) != stored.outcome()) {
            Some(theorem) => Err(self.wrong(format!("that is against {}", theorem.name))),
            None => Ok(()),
        }
    }

    /// Holds an outcome's bound on the moves to the end to those of the children.
    pub fn check_bound(&self) -> Result<(), Error> {
        let bound = self.stored.raw_amount();
        let mut nearer = self.grounds().map(|at| self.moves[at].1.raw_amount() < bound);
        let reason = match self.stored.outcome() {
            Outcome::Win if !self.moves.is_empty() && !nearer.any(|is_nearer| is_nearer) => {
                "no winning move leads"
            }
            Outcome::Loss if !nearer.all(|is_nearer| is_nearer) => "not every move leads",
            _ => return Ok(()),
        };
        Err(self.wrong(format!("{reason} nearer to the end than its bound of {bound} moves")))
    }

    /// The children that the value rests on: each one's number, and whether it is plainly smaller.
    pub fn links(&self) -> impl Iterator<Item = (u64, bool)> {
        self.grounds().map(|at| self.links[at])
    }

    /// The places of those children among the moves. An outcome that is a draw rests on going round.
    fn grounds(&self) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(|&at| match (self.stored.metric(), self.stored.outcome()) {
            (Metric::Outcome, Outcome::Win) => self.moves[at].1.outcome() == Outcome::Loss,
            (Metric::Outcome, Outcome::Draw) => false,
            _ => true,
        })
    }

    fn wrong(&self, reason: String) -> Error {
        Error::Refuted(format!("position {} is stored as \"{}\", but {reason}", self.position(), self.stored))
    }
}
