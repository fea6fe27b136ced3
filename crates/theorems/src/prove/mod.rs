//! Guesses an automaton for a game's losses from a small table, and proves it for piles of every size.
//!
//! A table only suggests. Every [`Proof`] that leaves this module has satisfied the equation of the losses at every size,
//! in a game whose play has been shown to end.

// Each module imports only from those above it.
mod verdict;

mod values;

mod table;

mod guess;

mod machine;

mod cover;

mod equation;

mod ending;

mod search;

mod least;

mod conjecture;

#[cfg(test)]
mod tests;

use heapbase_automata::Builder;
pub use heapbase_automata::Numeration;
pub use heapbase_automata::game::Proof;
use heapbase_automata::game::{Measure, Model, Tracks, survey};
use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::rules_of;
use heapbase_core::{Game, Metric, Order, Play, Rules};

use self::conjecture::Conjecture;
use self::search::{Search, numerations};
pub use self::table::Kernels;
use self::table::Tables;
pub use self::verdict::{Cause, Error, Failure};

/// The most piles. A column of their binary digits has a million values.
pub const MOST_PILES: u32 = 20;
/// The share of the time in which a conjecture is tested, if it cannot be decided.
const SHARE_FOR_TEST: f64 = 0.1;

/// What is to be proved.
#[derive(Clone, Debug)]
pub struct Claim {
    pub piles: u32,
    pub play: Play,
    /// The outcome, or the Grundy value.
    pub metric: Metric,
    /// The user's own condition for the losses.
    pub losses: Option<String>,
    /// The only numeration to try.
    pub numeration: Option<Numeration>,
}

impl Claim {
    /// Fails if the claim makes no sense for `game`.
    fn check(&self, game: &dyn Game) -> Result<(), Error> {
        let (name, piles) = (game.name(), self.piles);
        Err(Error::Invalid(match game.max_piles() {
            _ if !(1..=MOST_PILES).contains(&piles) => {
                format!("a proof is for 1 to {MOST_PILES} piles, not {piles}")
            }
            Some(heaps) if game.order() == Order::FixedHeaps && piles != heaps => {
                format!("{name} is played with exactly {heaps} heaps, not {piles}")
            }
            Some(most) if piles > most => format!("{name} is played with at most {most} piles, not {piles}"),
            _ if self.play == Play::Score => {
                "a proof is for normal or misere play, and not for a score".to_owned()
            }
            _ if !matches!(self.metric, Metric::Outcome | Metric::Grundy) => {
                format!("a proof is of the outcome or of the Grundy value, and not of the {}", self.metric)
            }
            _ if self.metric == Metric::Grundy && game.features().sides => {
                format!("the players of {name} have different moves, so it has no Grundy values")
            }
            _ if self.metric == Metric::Grundy && self.losses.is_some() => {
                "a conjecture about the losses says nothing of Grundy values".to_owned()
            }
            _ => return Ok(()),
        }))
    }
}

/// Why the text of `game` rules out a proof for so many `piles`, if it does. This builds no automaton.
pub fn out_of_reach(game: &dyn Game, piles: u32) -> Option<String> {
    stated(game).and_then(|rules| Ok(survey(&rules, piles as usize)?)).err().map(|error| blamed(game, &error))
}

fn stated(game: &dyn Game) -> Result<Rules, Error> {
    rules_of(game).ok_or_else(|| Error::Rules(format!("no rule text states the moves of {}", game.name())))
}

/// An error in words, with the game's file before the number of a line.
fn blamed(game: &dyn Game, error: &Error) -> String {
    let reason = error.to_string();
    if reason.starts_with("line ") {
        format!("{}, {reason}", game.rule_file().unwrap_or(game.name()))
    } else {
        reason
    }
}

/// A proof of `claim`, or why there is none. The only errors are [`Error::Invalid`] and an interruption.
pub fn prove(
    game: &dyn Game,
    claim: &Claim,
    kernels: Option<&Kernels>,
    budget: &mut Budget,
) -> Result<Result<Proof, Failure>, Error> {
    claim.check(game)?;
    let conjecture =
        claim.losses.as_ref().map(|text| Conjecture::read(text, game, claim.piles as usize)).transpose()?;
    let in_words = |result| match result {
        Err(error @ Error::Rules(_)) => Ok(Err(Failure::new(Cause::OutOfReach, blamed(game, &error)))),
        Err(Error::Spent(spent @ (Spent::Time | Spent::Memory))) => {
            Ok(Err(Failure::new(Cause::OutOfRoom, format!("{spent} before the proof was done"))))
        }
        result => result,
    };
    let Some(conjecture) = conjecture else { return in_words(attempt(game, claim, None, kernels, budget)) };
    let for_test = SHARE_FOR_TEST * budget.seconds_left();
    let attempted = budget.within(budget.seconds_left() - for_test, |budget| {
        attempt(game, claim, Some(&conjecture), kernels, budget)
    });
    match in_words(attempted)? {
        Err(failure) if !matches!(failure.cause, Cause::Refuted(..)) => {
            let tracks =
                Tracks { piles: claim.piles as usize, floors: Vec::new(), sides: false, grundy: false };
            let tables =
                Tables::new(game, claim.play, tracks, kernels.filter(|_| game.order() != Order::FixedHeaps));
            let tested =
                budget.within(for_test, |budget| conjecture.test(game, tables, &failure.reason, budget));
            in_words(tested.map(|tested| Err(Failure { tried: failure.tried, ..tested })))
        }
        decided => Ok(decided),
    }
}

fn attempt(
    game: &dyn Game,
    claim: &Claim,
    conjecture: Option<&Conjecture>,
    kernels: Option<&Kernels>,
    budget: &mut Budget,
) -> Result<Result<Proof, Failure>, Error> {
    let (rules, piles) = (stated(game)?, claim.piles as usize);
    let needs_xor = survey(&rules, piles)?.has_xor;
    let numerations = match claim.numeration {
        Some(numeration) => vec![numeration],
        None if needs_xor => vec![Numeration::BINARY],
        None => numerations(),
    };
    let (sides, grundy) = (rules.features().sides, claim.metric == Metric::Grundy);
    let tracks = Tracks { piles, floors: values::floors(&rules, piles)?, sides, grundy };
    // The text of a game on rows that never rise states it for all rows.
    let is_same_game = rules.order() == game.order();
    let mut builder = Builder::new(numerations[0], budget);
    let (model, measures) = read(&mut builder, &rules, &tracks)?;
    if let Some(conjecture) = conjecture.filter(|_| tracks.count() == piles && is_same_game) {
        builder.status = "proving the conjecture".to_owned();
        return conjecture.decide(&mut builder, &model, claim.play, measures);
    }
    let mut tables = Tables::new(&rules, claim.play, tracks, kernels.filter(|_| is_same_game));
    if rules.order() == Order::FixedHeaps {
        tables.check_kernels(budget)?;
    }
    match (Search::new(&rules, claim.play, tables, &numerations, (model, measures)).run(budget)?, conjecture)
    {
        (Ok(proof), Some(conjecture)) => conjecture.compare(
            &mut Builder::new(proof.automaton.numeration(), budget),
            (&rules, game.order()),
            proof,
        ),
        (found, _) => Ok(found),
    }
}

/// The rules as automata, and why play ends. Play ends in every numeration if it ends in one.
fn read(builder: &mut Builder, rules: &Rules, tracks: &Tracks) -> Result<(Model, Vec<Measure>), Error> {
    builder.status = "turning the rules into automata".to_owned();
    let model = Model::new(builder, rules, tracks)?;
    (builder.held, builder.status) = (model.bytes(), "proving that play ends".to_owned());
    let measures = ending::measures(builder, &model)?;
    Ok((model, measures))
}
