//! A position's value from its children's, by the plain definitions.

use heapbase_core::game::Theorem;
use heapbase_core::game::theorem_of;
use heapbase_core::text::total;
use heapbase_core::value::derive;
use heapbase_lookup::{Error, Game, Metric, Table, Value};

use crate::error::Error as Wrong;
use crate::heaps::SingleHeaps;

/// Derives values in one table.
pub struct Deriver<'a> {
    table: &'a Table,
    game: &'a dyn Game,
    theorem: Option<Theorem>,
    /// For each move, what it takes (in margin tables) and the value that it leaves.
    moves: Vec<(u64, Value)>,
    taken: Vec<bool>,
    /// The position, as a theorem takes it.
    wide: Vec<i64>,
}

impl<'a> Deriver<'a> {
    pub fn new(table: &'a Table) -> Result<Self, Error> {
        let game = table.game()?;
        Ok(Self {
            table,
            game,
            theorem: theorem_of(game),
            moves: Vec::new(),
            taken: Vec::new(),
            wide: Vec::new(),
        })
    }

    /// Holds a position's value to its children's, and its outcome to the game's proved rule.
    pub fn prove(&mut self, position: &[u32], heaps: Option<&SingleHeaps>) -> Result<(), Wrong> {
        let stored = self.table.probe(position)?;
        let follows = heaps.is_some_and(|heaps| heaps.follows(total(position) as u32));
        let derived = if follows { stored } else { self.derive(position)? };
        if stored != derived {
            return Err(Wrong::WrongValue { position: position.to_vec(), stored, derived });
        }
        let (play, stored) = (self.table.info().play(), stored.outcome());
        let disagrees = |theorem: &Theorem| {
            self.wide.clear();
            self.wide.extend(position.iter().copied().map(i64::from));
            (theorem.outcome)(&self.wide, play) != stored
        };
        if let Some(theorem) = self.theorem.filter(disagrees) {
            return Err(Wrong::AgainstRule { position: position.to_vec(), stored, rule: theorem.name });
        }
        Ok(())
    }

    /// What the value of `position`, largest pile first, must be if its children's are right.
    pub fn derive(&mut self, position: &[u32]) -> Result<Value, Error> {
        let (metric, play) = (self.table.info().metric(), self.table.info().play());
        let counters = total(position);
        let mut failure = None;
        self.moves.clear();
        let moved = self.game.try_moves(position, &mut |child| match self.table.probe(child) {
            Ok(left) if metric == Metric::Margin => {
                self.moves.push((counters.saturating_sub(total(child)), left))
            }
            Ok(left) => self.moves.push((0, left)),
            Err(error) => failure = Some(error),
        });
        failure.map_or(Ok(()), Err)?;
        moved.map_err(|fault| self.table.failed(fault))?;
        Ok(derive(metric, play, &self.moves, &mut self.taken))
    }
}
