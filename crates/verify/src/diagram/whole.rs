//! The steps of a diagram's check.

use heapbase_core::game::Form;
use heapbase_lookup::internal::diagram::{IN, OUT};
use heapbase_lookup::{Metric, Table, Value};

use super::sets::{Sets, Witness};
use super::{equation, rule};
use crate::error::Error;

/// The share of the time that the equation takes.
const EQUATION: f64 = 0.8;

/// Whether this check serves `table`.
pub fn serves(table: &Table) -> bool {
    let form = table.game().ok().map(|game| game.facts().form);
    table.is_diagram() && table.info().metric() == Metric::Outcome && form == Some(Form::SameFromLastPiles)
}

/// `progress` is told the share that is done.
pub fn prove(table: &Table, progress: &dyn Fn(f64) -> Result<(), Error>) -> Result<(), Error> {
    // After this every path ends within the box, so that no walk is longer than the box allows.
    table.check()?;
    let (mut sets, mut named) = (Sets::new(), vec![OUT, IN]);
    let root = table.each_node(|node| {
        named.try_reserve(1)?;
        named.push(sets.node(named[node.low as usize], named[node.high as usize])?);
        Ok::<(), Error>(())
    })?;
    let (losses, request) = (named[root as usize], (table.info().bounds(), table.info().play()));
    let share = |piles: u32| (f64::from(piles) / f64::from(request.0.piles())).powi(4);

    let step = &|piles| progress(EQUATION * share(piles));
    if let Some(Witness { position, stored }) = equation::first_violation(&mut sets, losses, request, step)? {
        let [stored, derived] = [stored, !stored].map(|outcome| Value::new(outcome, Metric::Outcome, 0));
        return Err(Error::WrongValue { position, stored, derived });
    }
    sets.forget();
    let Some(theorem) = table.game()?.facts().theorem else { return Ok(()) };
    let step = &|piles| progress(EQUATION + (1.0 - EQUATION) * share(piles));
    let violation = rule::first_violation(&sets, losses, request, step)?;
    violation.map_or(Ok(()), |Witness { position, stored }| {
        Err(Error::AgainstRule { position, stored, rule: theorem.name })
    })
}
