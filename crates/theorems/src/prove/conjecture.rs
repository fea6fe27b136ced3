//! A user's own rule for the losses: proved, refuted by the least counterexample, or tested on a table.

use heapbase_automata::game::{Measure, Model, Proof};
use heapbase_automata::{Automaton, Builder, Interner, Names, Term, Track};
use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::rules::Condition;
use heapbase_core::game::rules::query::Query;
use heapbase_core::text::{grouped, total, widened};
use heapbase_core::{Game, Order, Outcome, Play, Position, Rules, Side};

use super::equation::Equation;
use super::least::least;
use super::table::{Tables, advance};
use super::verdict::{Cause, Error, Failure};

/// A conjecture is tested on at most so many positions.
const MOST_TESTED: f64 = 2e7;

/// A condition that is said to hold of just the losses at the opening, with their piles as `list` prints them.
pub struct Conjecture(Query<Condition>);

impl Conjecture {
    pub fn read(text: &str, game: &dyn Game, piles: usize) -> Result<Self, Error> {
        let state = game.features().state;
        let query = Query::condition(text, piles, &Vec::from_iter(state.iter().map(|name| &**name)));
        query.map(Self).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// Where the condition holds, with `state` for the game's state.
    fn set(
        &self,
        builder: &mut Builder,
        order: Order,
        piles: usize,
        state: &[Term],
    ) -> Result<Automaton, Error> {
        let names = Names::of_query(builder, &self.0, piles, order.keeps_zeros(), state);
        let truth = builder.condition(&self.0.formula, &names).map_err(|error| match error.into() {
            Error::Rules(reason) => {
                Error::Rules(format!("no automaton states the conjecture, since {reason}"))
            }
            error => error,
        })?;
        let listed = builder.as_listed(order, piles)?;
        if !builder.and(&truth.undefined, &listed)?.is_empty() {
            return Err(Error::Rules("the conjecture has no value at some positions".to_owned()));
        }
        Ok(builder.on_tracks(&truth.holds, (0..piles as Track).collect())?)
    }

    /// Decides the conjecture for a game whose positions are piles alone.
    pub fn decide(
        &self,
        builder: &mut Builder,
        model: &Model,
        play: Play,
        measures: Vec<Measure>,
    ) -> Result<Result<Proof, Failure>, Error> {
        let (order, piles) = (model.order, model.tracks.piles);
        let stated = self.set(builder, order, piles, &[])?;
        let claim = builder.in_every_arrangement(&stated, order)?;
        let mut equation = Equation::new(builder, model, play, &claim)?;
        if equation.failure(builder, &builder.constant(true))?.is_none() {
            return Ok(Ok(Proof { tracks: model.tracks.clone(), measures, automaton: claim }));
        }
        // The equation holds at all that can be reached from its least failure. So the claim is right about the
        // children of that position, and wrong about the position itself.
        let mut failure = |builder: &mut Builder, within: &Automaton| equation.failure(builder, within);
        let numbers = least(builder, (order, piles), &measures, &mut failure)?;
        Ok(Err(refutation(&numbers, claim.contains(&numbers))))
    }

    /// Compares the conjecture with what has been proved of the openings.
    pub fn compare(
        &self,
        builder: &mut Builder,
        (rules, order): (&Rules, Order),
        proof: Proof,
    ) -> Result<Result<Proof, Failure>, Error> {
        let piles = proof.tracks.piles;
        let state = builder.opening_state(rules, piles)?;
        let (stated, losses) =
            (self.set(builder, order, piles, &state)?, builder.lost_openings(rules, &proof)?);
        let (differing, listed) = (builder.differing(&stated, &losses)?, builder.as_listed(order, piles)?);
        let wrong = builder.and(&differing, &listed)?;
        if wrong.is_empty() {
            return Ok(Ok(proof));
        }
        let mut member =
            |builder: &mut Builder, within: &Automaton| Ok(builder.and(&wrong, within)?.shortest());
        let numbers = least(builder, (order, piles), &[Measure::Total], &mut member)?;
        Ok(Err(refutation(&numbers, stated.contains(&numbers))))
    }

    /// Tests the conjecture on growing tables, which is all that can be done for this `reason`.
    pub fn test(
        &self,
        game: &dyn Game,
        mut tables: Tables,
        reason: &str,
        budget: &mut Budget,
    ) -> Result<Failure, Error> {
        let (mut tested, mut least) = (0, None);
        for height in (2..24).map(|digits| (1 << digits) - 1) {
            let price = if tables.has_kernels() { 1.0 } else { 20.0 };
            // A position outside the box has a greater total than the box has height.
            if price * tables.positions(height.into()) > MOST_TESTED && tested > 0
                || least
                    .as_ref()
                    .is_some_and(|(piles, _): &(Vec<u32>, bool)| total(piles) <= u64::from(tested))
            {
                break;
            }
            match self.least_in_box(game, &mut tables, height, budget) {
                Ok(found) => (tested, least) = (height, found),
                Err(Error::Spent(Spent::Time | Spent::Memory)) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(match least {
            Some((piles, claimed)) => refutation(&Vec::from_iter(piles.into_iter().map(u64::from)), claimed),
            None if tested == 0 => {
                Failure::new(Cause::OutOfRoom, format!("{reason}, and no table fits the budget"))
            }
            None => {
                let holds =
                    format!("the conjecture holds for piles up to {}, but is not proved", grouped(tested));
                Failure::new(Cause::Tested(tested), format!("{holds}: {reason}"))
            }
        })
    }

    /// The least position of a box at which the conjecture is wrong, and whether it calls that position a loss.
    fn least_in_box(
        &self,
        game: &dyn Game,
        tables: &mut Tables,
        height: u32,
        budget: &mut Budget,
    ) -> Result<Option<(Vec<u32>, bool)>, Error> {
        let (caps, mut losses) = (vec![height; tables.tracks.piles], Interner::default());
        if tables.has_kernels() {
            tables.solve(height, budget)?.members().for_each(|loss| _ = losses.number(loss));
        }
        let (mut numbers, mut least) = (vec![0; caps.len()], None::<(Vec<u32>, bool)>);
        for tried in 0u64.. {
            if tried % 4096 == 0 {
                budget.check(losses.bytes() as u64, || format!("testing piles up to {}", grouped(height)))?;
            }
            let mut piles = widened(&numbers);
            game.order().make_canonical(&mut piles);
            let is_listed = numbers[piles.len()..].iter().all(|&pile| pile == 0);
            if is_listed && least.as_ref().is_none_or(|least| total(&numbers) < total(&least.0)) {
                let state = game.opening(&piles).map_err(|fault| Error::Rules(fault.to_string()))?;
                let claimed = self.0.holds(&piles, &state).map_err(|undefined| {
                    Error::Invalid(format!(
                        "the conjecture has no value at {}: {undefined}",
                        Position::new(&*piles)
                    ))
                })?;
                let is_loss = match tables.has_kernels() {
                    true => losses.find(&numbers).is_some(),
                    false => tables.values.of(&piles, &state, Side::Left, budget)? == 0,
                };
                least = (claimed != is_loss).then(|| (numbers.clone(), claimed)).or(least);
            }
            if !advance(&mut numbers, &caps, tables.sorted()) {
                break;
            }
        }
        Ok(least)
    }
}

/// The failure of a conjecture that is wrong about these `piles`, which it `claimed` to be a loss or did not.
fn refutation(piles: &[u64], claimed: bool) -> Failure {
    let position = Position::new(Vec::from_iter(piles.iter().map(|&pile| pile as i64)));
    let outcome = if claimed { Outcome::Win } else { Outcome::Loss };
    let reason =
        format!("the conjecture is false, and its least counterexample is {position}, which is a {outcome}");
    Failure::new(Cause::Refuted(position, outcome), reason)
}
