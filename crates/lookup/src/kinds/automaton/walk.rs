//! The positions of an automaton at the opening: by their largest pile, and then in dictionary order.

use std::sync::Arc;

use heapbase_automata::{Builder, Error, Members, Sum, Track};
use heapbase_core::domain::Selection;
use heapbase_core::{Outcome, Value};

use super::Proved;
use crate::kinds::{Kind, Walk};
use crate::storage::Fault;

pub struct Growing {
    table: Arc<Proved>,
    selection: Selection,
    outcome: Option<Outcome>,
    /// Made for the first position.
    members: Option<Members>,
    piles: Vec<u32>,
}

impl Growing {
    pub fn new(table: Arc<Proved>, selection: Selection, outcome: Option<Outcome>) -> Self {
        Self { table, selection, outcome, members: None, piles: Vec::new() }
    }

    /// The members end in the piles.
    fn members(&self, builder: &mut Builder) -> Result<Members, Error> {
        let piles = Vec::from_iter(0..self.table.proof.tracks.piles as Track);
        let mut parts = vec![self.table.openings(builder, self.outcome)?];
        if let Some(total) = self.selection.total {
            parts.push(builder.equal(&Sum::of(piles.clone()), &Sum::number(total))?);
        }
        if let Some(wanted) = self.selection.piles {
            let count = builder.count(&piles)?;
            parts.push(
                builder.where_term(&count, |builder, count| builder.equal(count, &Sum::number(wanted)))?,
            );
        }
        for &pile in piles.iter().filter(|_| self.selection.distinct) {
            for other in 0..pile {
                let equal = builder.equal(&Sum::track(pile), &Sum::track(other))?;
                let filled = builder.less(&Sum::default(), &Sum::track(pile))?;
                let twins = builder.and(&equal, &filled)?;
                parts.push(builder.not(&twins)?);
            }
        }
        let mut set = builder.all(&parts)?;
        if !self.table.order.is_of_heaps() {
            let largest = builder.largest(&Vec::from_iter(piles.iter().map(|pile| pile + 1)))?;
            let is_first =
                builder.where_term(&largest, |builder, largest| builder.equal(largest, &Sum::track(0)))?;
            let shifted = builder.renamed(&set, |pile| pile + 1)?;
            set = builder.and(&shifted, &is_first)?;
        }
        Ok(builder.members(&set, u32::MAX.into())?)
    }
}

impl Walk for Growing {
    fn next(&mut self) -> Result<Option<(&[u32], Value)>, Fault> {
        if self.members.is_none() {
            self.members = Some(self.table.build(|builder| self.members(builder))?);
        }
        let Some(numbers) = self.members.as_mut().and_then(Members::next_borrowed) else { return Ok(None) };
        let piles = &numbers[numbers.len() - self.table.proof.tracks.piles..];
        self.piles.clear();
        self.piles.extend(
            piles.iter().map(|&pile| pile as u32).filter(|&pile| pile > 0 || self.table.order.keeps_zeros()),
        );
        Ok(Some((&self.piles, self.table.value(&self.piles)?)))
    }
}
