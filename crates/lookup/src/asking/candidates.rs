//! The positions that each kind of table puts forward, before the conditions are tried.

use std::ops::ControlFlow;

use heapbase_core::domain::Selection;
use heapbase_core::text::{grouped, narrowed};
use heapbase_core::{Metric, Position, Value};

use super::automaton::{Allowed, InOrder};
use super::limits::{Floors, clamped};
use super::partitions::{MOST_HEAPS, Partitions, TooManyHeaps};
use super::sieve::{Entry, Sieve};
use crate::error::{Error, ErrorKind};
use crate::kinds::Walk;
use crate::kinds::automaton::Proved;
use crate::kinds::reachable::Reachable;
use crate::storage::Fault;
use crate::table::Table;

/// Steps through the positions that a sieve [selects](Sieve::selects).
pub enum Candidates {
    /// The positions of a domain, by the table's own walk.
    Domain(Box<dyn Walk>),
    /// Sums of heaps, each of which is probed.
    Sums(Partitions),
    /// The positions that a search met: the next group of them, and what is left of the group before.
    Stored(u64, std::vec::IntoIter<(Position, Value)>),
    /// The members of an automaton, in every ordering that is asked for.
    Members(Box<InOrder>),
}

/// What a step came to.
#[derive(PartialEq)]
pub enum Step {
    Found,
    /// A position was looked at, and is not wanted.
    Passed,
    End,
}

impl Table {
    /// What the table's own walk must select, if that walk has all the positions that are asked for and held.
    pub(super) fn own_selection(&self, sieve: &Sieve) -> Option<Selection> {
        let (listed, info) = (self.listed_limits(sieve), self.info());
        let height = u128::from(info.bounds().height());
        let goes_further = listed.piles > Some(info.bounds().piles().into()) || listed.height > Some(height);
        // A bound that the total sets is no news to the walk.
        let is_news = sieve.filter.max.is_some() || !sieve.conditions.is_empty();
        let max = sieve.limits.height.filter(|&most| is_news && most < height).map(clamped);
        (info.header().scope.is_none() && !goes_further)
            .then_some(Selection { max, ..sieve.filter.selection() })
    }
}

impl Candidates {
    pub fn new(table: &Table, sieve: &Sieve) -> Result<Self, Error> {
        if let Some(proved) = table.kind::<Proved>() {
            let go_on = &mut |_| ControlFlow::Continue(());
            let allowed = Allowed::new(table, proved, sieve, go_on)?;
            allowed.check_listing(go_on)?;
            return Ok(Self::Members(Box::new(InOrder::new(&allowed, go_on)?)));
        }
        let walk = |selection| table.any_kind().clone().walk(selection, sieve.filter.outcome);
        Ok(match table.own_selection(sieve).and_then(walk) {
            Some(walk) => Self::Domain(walk),
            None if table.kind::<Reachable>().is_some() => Self::Stored(0, Vec::new().into_iter()),
            None => {
                let floors = Floors::of_conditions(sieve.conditions.iter().map(|condition| &condition.query));
                Self::Sums(Partitions::new(&sieve.filter, table.listed_limits(sieve), floors))
            }
        })
    }

    /// Looks at the next position, and puts it in `entry` if it is selected.
    #[inline]
    pub fn step(&mut self, table: &Table, sieve: &Sieve, entry: &mut Entry) -> Result<Step, Error> {
        let failed = |fault| table.error(fault);
        if table.header_changed() {
            return Err(failed(Fault::Changed));
        }
        entry.piles.clear();
        match self {
            Self::Domain(walk) => {
                let Some((piles, value)) = walk.next().map_err(failed)? else { return Ok(Step::End) };
                entry.piles.extend(piles.iter().copied().map(i64::from));
                entry.value = value;
                return Ok(Step::Found);
            }
            Self::Sums(partitions) => {
                let Some(heaps) = partitions.next().map_err(too_many_heaps)? else { return Ok(Step::End) };
                entry.piles.extend(heaps);
                entry.value = match narrowed(heaps) {
                    Some(heaps) => table.any_kind().value(&heaps),
                    None => table.any_kind().value_at(&Position::new(heaps)),
                }
                .map_err(failed)?;
            }
            Self::Members(members) => {
                if !members.next(entry) {
                    return if members.is_cut { Err(too_wide().at(table.path())) } else { Ok(Step::End) };
                }
                entry.piles.retain(|&pile| pile != 0 || sieve.order.keeps_zeros());
                entry.value = match sieve.filter.outcome.filter(|_| table.info().metric() == Metric::Outcome)
                {
                    Some(outcome) => Value::new(outcome, Metric::Outcome, 0),
                    None => {
                        table.any_kind().value_at(&entry.position(&sieve.features.state)).map_err(failed)?
                    }
                };
                return Ok(Step::Found);
            }
            Self::Stored(group, waiting) => match (waiting.next(), table.kind::<Reachable>()) {
                (Some((position, value)), _) => *entry = Entry::new(&position, value),
                (None, Some(stored)) if *group < stored.groups() => {
                    *waiting = stored.positions_of(*group).map_err(failed)?.into_iter();
                    *group += 1;
                    return Ok(Step::Passed);
                }
                (None, _) => return Ok(Step::End),
            },
        }
        Ok(if sieve.selects(entry) { Step::Found } else { Step::Passed })
    }

    /// Whether there is no end to the steps.
    pub fn is_endless(&self) -> bool {
        match self {
            Self::Sums(partitions) => !partitions.is_finite,
            Self::Members(members) => members.is_endless,
            Self::Domain(_) | Self::Stored(..) => false,
        }
    }

    /// The share of the steps that is done, or 0 if that is unknown.
    pub fn share(&self, table: &Table) -> f64 {
        match (self, table.kind::<Reachable>()) {
            (Self::Domain(walk), _) => walk.share(),
            (Self::Stored(group, _), Some(stored)) => *group as f64 / stored.groups().max(1) as f64,
            _ => 0.0,
        }
    }

    /// Roughly how many steps there are, where that may be far more than the table's file has bytes.
    pub fn unstored_steps(&self, table: &Table, sieve: &Sieve) -> Result<f64, Error> {
        let go_on = &mut |_| ControlFlow::Continue(());
        let counted = |selection| table.any_kind().count(selection, sieve.filter.outcome, go_on);
        Ok(match self {
            Self::Sums(partitions) => partitions.estimate(),
            _ => match table.own_selection(sieve).and_then(counted) {
                Some(count) => count.map_err(|fault| table.error(fault))?.to_f64(),
                None => 0.0,
            },
        })
    }
}

fn too_many_heaps(_: TooManyHeaps) -> Error {
    let reason = format!("these positions have more than {} heaps each", grouped(MOST_HEAPS as u128));
    Error::new(ErrorKind::TooLarge, reason)
}

fn too_wide() -> Error {
    Error::new(
        ErrorKind::TooLarge,
        "positions with a number past 2^63 - 1 were left out, since they cannot be visited",
    )
}
