//! A request that is within the limits: the solver's problem, and the file that its table goes in.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use heapbase_core::domain::Ranking;
use heapbase_solver::Problem;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;
use crate::faults::Faults;

/// One table to solve and to write. `I` numbers its positions.
pub struct Plan<I = Ranking> {
    pub problem: Problem<I>,
    pub path: PathBuf,
    pub faults: Faults,
}

impl<I> Plan<I> {
    /// The plan of another problem, in the same file.
    pub fn with<J>(&self, problem: Problem<J>) -> Plan<J> {
        Plan { problem, path: self.path.clone(), faults: self.faults }
    }

    pub fn pool(&self) -> Result<ThreadPool, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(|cause| Error::invalid(format!("cannot start {} threads: {cause}", self.threads)))
    }
}

impl<I> Deref for Plan<I> {
    type Target = Problem<I>;

    fn deref(&self) -> &Problem<I> {
        &self.problem
    }
}

impl<I> DerefMut for Plan<I> {
    fn deref_mut(&mut self) -> &mut Problem<I> {
        &mut self.problem
    }
}
