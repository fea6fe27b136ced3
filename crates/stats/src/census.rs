//! Counts the positions of a table from a search, by outcome and by value.

use std::collections::BTreeMap;

use heapbase_lookup::internal::kinds::reachable::Reachable;
use heapbase_lookup::{Outcome, Position, Table};

use crate::error::Error;
use crate::survey::Progress;

/// How many positions have each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcomes {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

impl Outcomes {
    fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Win => &mut self.wins,
            Outcome::Loss => &mut self.losses,
            _ => &mut self.draws,
        } += 1;
    }

    pub fn positions(self) -> u64 {
        self.wins + self.losses + self.draws
    }
}

/// What a table from a search holds. Each state and each side to move makes a position of its own.
#[derive(Clone, Debug, Default)]
pub struct Census {
    pub all: Outcomes,
    /// By the metric's number, for the values that have one.
    pub by_number: BTreeMap<i64, Outcomes>,
    /// The first position with the least number, and the first with the greatest.
    pub extremes: Option<[(i64, Position); 2]>,
}

impl Census {
    /// Reads the whole table; `None` if it is of another kind.
    pub fn of(table: &Table, progress: Progress) -> Result<Option<Self>, Error> {
        let Some(reachable) = table.kind::<Reachable>() else { return Ok(None) };
        let mut census = Self::default();
        for group in 0..reachable.groups() {
            if group % 1024 == 0 {
                progress(group as f64 / reachable.groups() as f64);
            }
            for (position, value) in reachable.positions_of(group).map_err(|fault| table.error(fault))? {
                census.all.add(value.outcome());
                let Some(number) = value.number() else { continue };
                census.by_number.entry(number).or_default().add(value.outcome());
                match &mut census.extremes {
                    None => census.extremes = Some([(number, position.clone()), (number, position)]),
                    Some([least, _]) if number < least.0 => *least = (number, position),
                    Some([_, greatest]) if number > greatest.0 => *greatest = (number, position),
                    Some(_) => {}
                }
            }
        }
        Ok(Some(census))
    }
}
