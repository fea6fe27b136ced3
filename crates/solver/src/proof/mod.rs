//! Proofs for piles of every size, as tables in memory.

mod kernels;
mod verdict;

use std::ops::ControlFlow;

use heapbase_core::budget::{Budget, Spent};
use heapbase_core::{Game, Metric};
use heapbase_lookup::Table;
use heapbase_lookup::internal::{Identity, automaton};
use heapbase_theorems::prove::{self as theorem, Kernels};
pub use heapbase_theorems::prove::{Cause, Claim, Failure, Numeration, out_of_reach};

pub use self::verdict::Verdict;
use crate::error::Error;
use crate::host::Resources;
use crate::report::Report;

/// The time that a proof may take, unless the request says otherwise.
pub const SECONDS: f64 = 60.0;
/// The most memory that a proof takes, unless the resources say otherwise.
const MOST_BYTES: u64 = 2_000_000_000;

/// A claim, and the time for proving it.
#[derive(Clone, Debug)]
pub struct Request {
    pub claim: Claim,
    pub seconds: f64,
}

impl Request {
    /// For the outcomes of so many `piles`, under the game's own play.
    pub fn new(game: &dyn Game, piles: u32) -> Self {
        let play = game.default_play();
        Self {
            claim: Claim { piles, play, metric: Metric::Outcome, losses: None, numeration: None },
            seconds: SECONDS,
        }
    }
}

/// Looks for an automaton, and proves it. A search that ends with no proof is a verdict, and no error.
pub fn prove(
    game: &dyn Game,
    request: &Request,
    resources: &Resources,
    observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
) -> Result<Verdict, Error> {
    let (identity, Request { claim, seconds }) = (Identity::of(game), request);
    if let Some(fault) = identity.fault() {
        return Err(Error::Invalid(fault));
    } else if seconds.is_nan() || *seconds <= 0.0 {
        return Err(Error::Invalid(format!("a proof needs more than 0 seconds, not {seconds}")));
    }
    let bytes = resources.memory.unwrap_or_else(|| resources.memory_to_grow_in().min(MOST_BYTES));
    let (clock, mut tell) = (|| resources.host.clock(), |status: &str| observer(Report::Status(status)));
    let stand_in = kernels::with_any_number_of_heaps(game);
    let tabled = stand_in.as_ref().map_or(game, |rules| rules);
    let dense = |height, budget: &mut Budget| kernels::members(tabled, claim, height, resources, budget);
    let dense = kernels::fit(tabled, claim).then_some(&dense as &Kernels);
    let result =
        match theorem::prove(game, claim, dense, &mut Budget::new(&clock, *seconds, bytes, &mut tell)) {
            Ok(Ok(proof)) => Ok(Table::from_bytes(automaton::file(identity.clone(), claim.play, &proof))?),
            Ok(Err(failure)) => Err(failure),
            Err(theorem::Error::Spent(Spent::Interrupted)) => return Err(Error::Interrupted),
            Err(error) => return Err(Error::Invalid(error.to_string())),
        };
    Ok(Verdict { game: identity.label(), claim: claim.clone(), result })
}
