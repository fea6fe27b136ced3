//! Counting a table's positions, and adding up a number over them.

use std::fmt;
use std::ops::ControlFlow;

use heapbase_core::game::rules::Expression;
use num_bigint::BigInt;

use super::automaton::{Allowed, Answer, InOrder};
use super::candidates::{Candidates, Step};
use super::exact::{Formula, Number};
use super::filter::Filter;
use super::listing::Listing;
use super::sieve::Sieve;
use crate::count::Count;
use crate::error::{Error, ErrorKind};
use crate::kinds::automaton::Proved;
use crate::storage::{Fault, Progress};
use crate::table::Table;

/// Progress is reported after this many positions.
const REPORT_POSITIONS: u64 = 1 << 18;
/// The most positions that a count visits, of those that a table does not store one by one.
const MOST_VISITS: f64 = 1e10;

/// A whole number of any size, which may be negative. It displays in full.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sum(BigInt);

impl Sum {
    /// The sum, if it fits 128 bits.
    pub fn to_i128(&self) -> Option<i128> {
        (&self.0).try_into().ok()
    }
}

impl PartialEq<i128> for Sum {
    fn eq(&self, other: &i128) -> bool {
        self.to_i128() == Some(*other)
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Table {
    /// How many positions `filter` allows. An automaton counts them without visiting them, and so does a diagram
    /// unless the filter has a condition or asks for orderings.
    ///
    /// Fails with [`ErrorKind::TooLarge`] if there is no end to the positions, or if they must be visited and are
    /// far too many.
    pub fn count(&self, filter: Filter) -> Result<Count, Error> {
        self.count_with(filter, |_| ControlFlow::Continue(()))
    }

    /// The exact sum of `expression` over the positions that `filter` allows. The expression has the language and the
    /// names of a [condition](Filter::condition). It fails as [`Table::count`] does.
    pub fn sum(&self, filter: Filter, expression: &str) -> Result<Sum, Error> {
        self.sum_with(filter, expression, |_| ControlFlow::Continue(()))
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// [`Table::count`], telling `progress` the share that is done, from 0 to 1. If it breaks, the count ends with
    /// [`ErrorKind::Interrupted`].
    pub fn count_with(
        &self,
        filter: Filter,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        self.check_unchanged()?;
        let sieve = Sieve::new(self, filter)?;
        let selection = self.own_selection(&sieve).filter(|_| sieve.is_plain());
        match selection
            .and_then(|selection| self.any_kind().count(selection, sieve.filter.outcome, &mut progress))
        {
            Some(counted) => counted.map_err(|fault| self.error(fault)),
            None => Ok(Count(self.add_up(sieve, None, &mut progress)?.into_parts().1)),
        }
    }

    /// [`Table::sum`], with `progress` as in [`Table::count_with`].
    pub fn sum_with(
        &self,
        filter: Filter,
        expression: &str,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Sum, Error> {
        self.check_unchanged()?;
        let sieve = Sieve::new(self, filter)?;
        let number = sieve.number(expression)?;
        self.add_up(sieve, Some(&number), &mut progress).map(Sum)
    }

    /// The losses with each total, from 0 to the greatest; `None` if the table cannot count them without reading
    /// every cell. `progress` is as in [`Table::count_with`].
    pub fn losses_by_total(
        &self,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<Vec<Count>>, Error> {
        self.check_unchanged()?;
        self.any_kind().losses_by_total(&mut progress).transpose().map_err(|fault| self.error(fault))
    }
}

impl Table {
    /// The sum of `number`, or else of 1, over the positions that the sieve allows.
    fn add_up(
        &self,
        sieve: Sieve,
        number: Option<&Formula<Expression>>,
        progress: Progress,
    ) -> Result<BigInt, Error> {
        if let Some(proved) = self.kind::<Proved>() {
            let allowed = Allowed::new(self, proved, &sieve, progress)?;
            let members = match allowed.add_up(number.map(|number| &number.query), progress)? {
                Answer::Exact(sum) => return Ok(sum),
                Answer::Visit => Box::new(InOrder::new(&allowed, progress)?),
            };
            return self.visit(Listing::new(Candidates::Members(members), sieve), number, progress);
        }
        let candidates = Candidates::new(self, &sieve)?;
        let steps = candidates.unstored_steps(self, &sieve)?;
        if steps > MOST_VISITS {
            let reason = match candidates.is_endless() {
                false => format!(
                    "this table answers that by visiting the positions, and they are too many: about {:.0e}, where the \
                     most is {MOST_VISITS:e}",
                    steps.min(f64::MAX)
                ),
                true => {
                    "there is no end to these positions: bound their total, or both the largest pile and the \
                          number of piles"
                        .to_owned()
                }
            };
            return Err(Error::new(ErrorKind::TooLarge, reason).at(self.path()));
        }
        self.visit(Listing::new(candidates, sieve), number, progress)
    }

    fn visit(
        &self,
        mut listing: Listing,
        number: Option<&Formula<Expression>>,
        progress: Progress,
    ) -> Result<BigInt, Error> {
        if listing.sieve.symmetry.is_none() {
            listing.leading = listing.sieve.lettered_piles().max(number.map_or(0, Formula::lettered_piles));
        }
        // Fewer than 2^64 narrow terms cannot overflow their sum.
        let (mut narrow, mut wide) = (0i128, BigInt::ZERO);
        for steps in 1u64.. {
            if steps % REPORT_POSITIONS == 0 && progress(listing.candidates.share(self)).is_break() {
                return Err(self.error(Fault::Interrupted));
            }
            match listing.step(self)? {
                Step::Found => {}
                Step::Passed => continue,
                Step::End => break,
            }
            let entry = &listing.entry;
            let term =
                number.map_or(Ok(Number::Narrow(1)), |number| number.value(&entry.piles, &entry.state));
            match (term.map_err(|why| listing.sieve.undefined("sum", entry, why))?, listing.weight()) {
                (Number::Narrow(term), None) => narrow += i128::from(term),
                (Number::Narrow(term), Some(weight)) => wide += BigInt::from(weight) * term,
                (Number::Wide(term), weight) => wide += term * weight.map_or(BigInt::from(1), BigInt::from),
            }
        }
        Ok(wide + narrow)
    }
}
