//! Short attempts at a theorem that answers for every size: a misère quotient, or an automaton.

use heapbase_core::{Game, Metric, Play, Position};

use super::question::Terms;
use super::source::Source;
use super::tables::FromTable;
use crate::error::Error;
use crate::host::Resources;
use crate::report::Observer;
use crate::{proof, quotient};

/// The share of a dense table's time that an attempt gets.
const SHARE: f64 = 0.125;
/// The most seconds for an attempt. Where the caller gives seconds, an attempt may have a quarter of those.
const MOST_SECONDS: f64 = 3.0;
/// A quotient is always worth this long, and an automaton is not looked for in less.
const LEAST_SECONDS: f64 = 0.1;
/// No automaton is looked for that reads more piles.
const MOST_PILES: usize = 8;

/// The session's terms and resources, and the seconds that a dense table would take.
pub type Setting<'a> = (Terms, &'a Resources, f64);

/// What a session has tried in vain, so that later questions do not wait for the same again.
#[derive(Default)]
pub struct Attempts {
    /// The least heap that no quotient reached, with the seconds that were given.
    quotient: Option<(u32, f64)>,
    /// The numbers of piles for which no automaton was proved, each with the seconds that were given.
    automata: Vec<(usize, f64)>,
}

fn seconds_for((terms, _, dense_seconds): Setting) -> f64 {
    (SHARE * dense_seconds).min(terms.seconds.map_or(MOST_SECONDS, |seconds| seconds / 4.0))
}

impl Attempts {
    /// The misère quotient, if one that holds `position` is found soon.
    pub fn quotient(
        &mut self,
        game: &dyn Game,
        position: &Position,
        setting: Setting,
        observer: &mut Observer,
    ) -> Result<Option<Box<dyn Source>>, Error> {
        let ((terms, resources, _), seconds) = (setting, seconds_for(setting).max(LEAST_SECONDS));
        let largest = position.piles().iter().max().map_or(0, |&heap| heap.try_into().unwrap_or(u32::MAX));
        let has_failed = self.quotient.is_some_and(|(heap, given)| largest >= heap && seconds < 2.0 * given);
        if terms.play != Play::Misere || has_failed || !quotient::has_shape(game) {
            return Ok(None);
        }
        let found = match quotient::attempt(game, largest, seconds, resources, observer.0) {
            Ok(found) if found.stop == quotient::Stop::Interrupted => return Err(Error::Interrupted),
            found => found.ok().filter(|found| found.table.holds_at(position)),
        };
        let Some(found) = found else {
            self.quotient = Some((largest, seconds));
            return Ok(None);
        };
        Ok(Some(Box::new(FromTable { table: found.table, metric: Metric::Outcome })))
    }

    /// An automaton for as many piles as `position` has, if one is proved soon.
    pub fn automaton(
        &mut self,
        game: &dyn Game,
        position: &Position,
        metric: Metric,
        setting: Setting,
        observer: &mut Observer,
    ) -> Result<Option<Box<dyn Source>>, Error> {
        let ((terms, resources, _), seconds) = (setting, seconds_for(setting));
        let piles =
            position.piles().iter().filter(|&&pile| pile > 0 || game.order().keeps_zeros()).count().max(1);
        let has_failed = self.automata.iter().any(|&(tried, given)| tried == piles && seconds < 2.0 * given);
        let suits = matches!(metric, Metric::Outcome | Metric::Grundy)
            && terms.play != Play::Score
            && piles <= MOST_PILES;
        if !suits
            || has_failed
            || seconds < LEAST_SECONDS
            || proof::out_of_reach(game, piles as u32).is_some()
        {
            return Ok(None);
        }
        let mut request = proof::Request { seconds, ..proof::Request::new(game, piles as u32) };
        (request.claim.play, request.claim.metric) = (terms.play, metric);
        let table = match proof::prove(game, &request, resources, observer.0) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            verdict => {
                verdict.ok().and_then(|verdict| verdict.result.ok()).filter(|table| table.holds_at(position))
            }
        };
        let Some(table) = table else {
            self.automata.push((piles, seconds));
            return Ok(None);
        };
        Ok(Some(Box::new(FromTable { table, metric })))
    }
}
