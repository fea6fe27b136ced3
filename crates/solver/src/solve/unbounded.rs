//! Short attempts at a theorem that answers for every size: a misère quotient, or an automaton.

use heapbase_core::{Game, Metric, Position};

use super::question::{Observer, Terms};
use super::source::Source;
use crate::error::Error;
use crate::host::Resources;

/// The session's terms and resources, and the seconds that a dense table would take.
pub type Setting<'a> = (Terms, &'a Resources, f64);

/// What a session has tried in vain.
#[derive(Default)]
pub struct Attempts {}

impl Attempts {
    pub fn quotient(
        &mut self,
        _: &dyn Game,
        _: &Position,
        _: Setting,
        _: &mut Observer,
    ) -> Result<Option<Box<dyn Source>>, Error> {
        Ok(None)
    }

    pub fn automaton(
        &mut self,
        _: &dyn Game,
        _: &Position,
        _: Metric,
        _: Setting,
        _: &mut Observer,
    ) -> Result<Option<Box<dyn Source>>, Error> {
        Ok(None)
    }
}
