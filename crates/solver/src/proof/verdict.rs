//! What came of an attempt at a proof, in words and as JSON.

use std::fmt;

use heapbase_automata::Automaton;
use heapbase_core::Metric;
use heapbase_core::text::grouped;
use heapbase_lookup::Table;
use heapbase_lookup::internal::kinds::automaton::Proved;
use heapbase_theorems::prove::{Claim, Failure};

/// A table with no bound, or why there is none. It displays as a few lines for a person.
#[derive(Debug)]
pub struct Verdict {
    /// The game's name, with its parameters.
    pub game: String,
    pub claim: Claim,
    pub result: Result<Table, Failure>,
}

impl Verdict {
    /// What was proved.
    pub fn automaton(&self) -> Option<&Automaton> {
        Some(&self.result.as_ref().ok()?.kind::<Proved>()?.proof().automaton)
    }

    /// The answer of `prove --json`, for a table that is stored at `path`.
    #[cfg(feature = "internal-json")]
    pub fn json(&self, path: Option<&str>) -> serde_json::Value {
        use heapbase_theorems::prove::Cause;
        use serde_json::json;

        let (claim, automaton) = (&self.claim, self.automaton());
        let mut answer = json!({
            "proved": self.result.is_ok(),
            "game": self.game,
            "piles": claim.piles,
            "play": claim.play.name(),
            "metric": claim.metric.name(),
            "numeration": automaton.map(|automaton| automaton.numeration().to_string()),
            "states": automaton.map(Automaton::size),
            "path": path,
        });
        let Err(Failure { cause, reason, tried }) = &self.result else { return answer };
        answer["cause"] = cause.name().into();
        answer["reason"] = reason.as_str().into();
        answer["tried"] = tried
            .iter()
            .map(|(numeration, height)| json!({"numeration": numeration.to_string(), "height": height}))
            .collect();
        match cause {
            Cause::Refuted(position, outcome) => {
                answer["counterexample"] = json!({"piles": position.piles(), "outcome": outcome.name()});
            }
            Cause::Tested(height) => answer["tested_to"] = (*height).into(),
            Cause::OutOfReach | Cause::NoAutomaton | Cause::OutOfRoom => {}
        }
        answer
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Claim { piles, play, metric, losses, .. } = &self.claim;
        let ending = |count: usize| if count == 1 { "" } else { "s" };
        let subject =
            format!("{} with {piles} pile{} of any size, {play} play", self.game, ending(*piles as usize));
        if let Some(automaton) = self.automaton() {
            let (states, numeration) = (automaton.size(), automaton.numeration());
            writeln!(f, "Proved: {subject}.")?;
            if let Some(losses) = losses {
                writeln!(f, "The losses are just the positions where {}.", losses.trim())?;
            }
            let values = if *metric == Metric::Grundy { "Grundy values" } else { "losses" };
            write!(
                f,
                "An automaton of {states} state{} in {numeration} gives the {values}.",
                ending(states)
            )?;
            if let Some(reading) = self.result.as_ref().ok().and_then(Table::short_reading) {
                write!(f, "\n\n{}", reading.trim_end())?;
            }
        } else if let Err(Failure { reason, tried, .. }) = &self.result {
            write!(f, "Not proved: {subject}.\nReason: {reason}.")?;
            if !tried.is_empty() {
                write!(f, "\nTried, with the largest pile guessed from:")?;
            }
            tried.iter().try_for_each(|(numeration, height)| {
                write!(f, "\n  {:<15} {}", numeration.to_string(), grouped(*height))
            })?;
        }
        Ok(())
    }
}
