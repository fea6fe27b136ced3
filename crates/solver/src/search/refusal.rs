//! Why a search gives no answer, in words.

use heapbase_core::budget::Spent;
use heapbase_core::game::{Cause, IllegalMove};
use heapbase_core::text::grouped;
use heapbase_core::{Game, Metric, Play};

use super::driver::{Search, WORK_PER_SECOND};
use super::explorer::MOST_CHILDREN;
use super::stop::Stop;
use crate::error::{Error, duration, rounded, size};

const FEWER_MOVES: &str =
    "\n  in reach: positions with some thousands of moves; heapbase prove may answer for every size";

/// Fails if no position of the game has this metric under this play.
pub fn check_metric(game: &dyn Game, play: Play, metric: Metric) -> Result<(), Error> {
    let name = game.name();
    Err(Error::Invalid(match (play, metric) {
        (Play::Score, _) if game.features().special_moves && game.default_play() != Play::Score => {
            format!("{name} has passes or conditions that end it, and was not written for a score")
        }
        (Play::Score, Metric::Lead | Metric::Outcome) => return Ok(()),
        (Play::Score, _) => {
            format!("{name} is played for a score, so its metrics are lead and outcome, and not {metric}")
        }
        (_, Metric::Lead) => {
            format!("only play for a score has a lead, and this is {play} play; give --play score")
        }
        (_, Metric::Grundy) if game.features().sides => {
            format!(
                "in the game {name} the two players have different moves, so there is no Grundy value; its metrics are outcome, remoteness and margin"
            )
        }
        _ => return Ok(()),
    }))
}

/// The metrics to try in turn, where none is asked for. The last is one that the game is sure to have, if any is.
pub fn usual_metrics(game: &dyn Game, play: Play) -> &'static [Metric] {
    match play {
        Play::Score => &[Metric::Lead],
        _ if game.features().sides => &[Metric::Outcome],
        _ => &[Metric::Grundy, Metric::Outcome],
    }
}

impl Search {
    /// The error for a `stop` of a run that was allowed so many `seconds` and `bytes`.
    pub fn refusal(&self, stop: Stop, seconds: f64, bytes: u64) -> Error {
        let (met, metric) = (grouped(self.positions()), self.metric.in_words(self.explored.play));
        let endless = if self.may_be_endless() { ", and there may be no end to them" } else { "" };
        let lighter = match self.metric {
            Metric::Outcome | Metric::Lead => "",
            _ => "\n  --metric outcome needs fewer positions",
        };
        let in_reach = |work: f64| {
            let total = self.findings.forecast.total_for(work, self.explored.work, self.steepest);
            let total = total
                .filter(|_| !self.may_be_endless())
                .map(|total| format!("such a position of about {} counters", rounded(total)));
            let positions = || {
                format!(
                    "a position that reaches about {} others",
                    rounded(self.positions() as f64 * work / self.work())
                )
            };
            format!("\n  in reach: {}", total.unwrap_or_else(positions))
        };
        match stop {
            Stop::Spent(Spent::Interrupted) => Error::Interrupted,
            Stop::Spent(Spent::Memory) if self.may_be_endless() => Error::Unknown(format!(
                "the answer is still open after {met} positions{endless}; they fill the {} that the search may take{lighter}",
                size(bytes as f64)
            )),
            Stop::Spent(Spent::Memory) => Error::TooLarge(format!(
                "out of reach: {met} positions fill the {} that the search may take{}{lighter}",
                size(bytes as f64),
                in_reach(self.work() / 2.0)
            )),
            Stop::Spent(Spent::Time) | Stop::Effort | Stop::Wanders | Stop::PartGrows => {
                Error::Unknown(format!(
                    "the answer is still open after {seconds} s and {met} positions{endless}\n  --seconds gives the search longer{lighter}"
                ))
            }
            Stop::Hopeless(work) => Error::TooLarge(format!(
                "out of reach: going by its first {met} positions, the search would take {}{}{lighter}\n  --seconds searches for that long, whatever the forecast",
                duration(work / WORK_PER_SECOND),
                in_reach(seconds * WORK_PER_SECOND / 4.0)
            )),
            Stop::TooManyMoves(position) => Error::TooLarge(format!(
                "out of reach: the position {position} has more than {} moves{FEWER_MOVES}",
                grouped(MOST_CHILDREN)
            )),
            Stop::Overflow => Error::TooLarge(format!("the {metric} does not fit 64 bits{lighter}")),
            Stop::Repeats(position) if self.explored.play == Play::Score => Error::Invalid(format!(
                "play can come back to {position}, so the game need not end, and has no final score"
            )),
            Stop::Repeats(position) => Error::Invalid(format!(
                "play can come back to {position}, so the game has no {metric}; its metrics are outcome and remoteness"
            )),
            Stop::Raises(position) => Error::Invalid(format!(
                "a move from {position} raises the total, so the game has no margin; choose another metric"
            )),
            Stop::Fault(fault) if fault.is_limit() => {
                Error::TooLarge(format!("out of reach: {fault}{FEWER_MOVES}"))
            }
            Stop::Fault(fault) => Box::new(IllegalMove {
                position: Vec::new(),
                child: Vec::new(),
                reason: fault.to_string(),
                cause: Cause::Rules,
            })
            .into(),
        }
    }
}
