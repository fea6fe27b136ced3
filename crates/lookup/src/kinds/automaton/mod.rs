//! A table with no bound: a proved automaton that reads the piles' digits.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use heapbase_automata::game::{Model, Proof};
use heapbase_automata::{Automaton, Builder, Error};
use heapbase_core::budget::Budget;
use heapbase_core::game::{Step, complete, rules_of};
use heapbase_core::{Game, Metric, Order, Outcome, Play, Position, Rules, Value};

use super::kind::{Coverage, Kind, RankedCells, Winning};
use crate::format::automaton::read;
use crate::format::header::Header;
use crate::storage::{Fault, Payload, Progress};

/// The most memory, and the most steps, for the automata that a table derives from its own. The steps take some seconds.
const MOST_BYTES: u64 = 1 << 30;
const MOST_STEPS: u64 = 1 << 30;

/// `game` is the game's rules, if the header says what they are.
pub fn open(header: &Header, payload: Payload, game: Option<Arc<dyn Game>>) -> Result<Arc<dyn Kind>, Fault> {
    let proof =
        read(payload.read(0..payload.length())?).ok_or(Fault::Absurd("its automaton is malformed"))?;
    let rules =
        game.as_deref().and_then(rules_of).ok_or(Fault::Absurd("it has an automaton, but no rule text"))?;
    let (tracks, features, piles) = (&proof.tracks, rules.features(), header.bounds().piles());
    let metric = if tracks.grundy { Metric::Grundy } else { Metric::Outcome };
    let agrees = (tracks.piles, tracks.floors.len(), tracks.sides)
        == (piles as usize, features.state.len(), features.sides)
        && (rules.order() != Order::FixedHeaps || rules.max_piles() == Some(piles))
        && header.encoding.metric == metric
        && header.encoding.play != Play::Score;
    if !agrees {
        return Err(Fault::Absurd("its automaton does not read the positions that its header describes"));
    }
    Ok(Arc::new(Proved { payload, proof, order: header.game.order, rules, moves: OnceLock::new() }))
}

pub struct Proved {
    payload: Payload,
    proof: Proof,
    order: Order,
    rules: Rules,
    /// The moves and the losses, unless they are too large to build. They are built for the first winning move.
    moves: OnceLock<Option<(Model, Automaton)>>,
}

impl Proved {
    pub fn proof(&self) -> &Proof {
        &self.proof
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Builds automata in the table's numeration, within the limits that a lookup has.
    fn build<T>(&self, work: impl FnOnce(&mut Builder) -> Result<T, Error>) -> Result<T, Fault> {
        let mut unheard = |_: &str| ControlFlow::Continue(());
        let mut budget = Budget::new(&|| Duration::ZERO, 1.0, MOST_BYTES, &mut unheard);
        let mut builder = Builder::new(self.proof.automaton.numeration(), &mut budget);
        builder.most_steps = MOST_STEPS;
        work(&mut builder).map_err(|error| match error {
            Error::Spent(_) => Fault::Memory(MOST_BYTES),
            Error::OutOfReach(_) => Fault::Absurd("no automaton states its rules"),
        })
    }

    /// The places in a complete `position` of the piles that go on the tracks, and the numbers on the tracks.
    fn numbers(&self, position: &Position) -> Result<(Vec<usize>, Vec<u64>), Fault> {
        let typed = position.piles();
        let places =
            Vec::from_iter((0..typed.len()).filter(|&place| typed[place] != 0 || self.order.keeps_zeros()));
        let piles = Vec::from_iter(places.iter().map(|&place| typed[place]));
        let fits = !self.order.keeps_zeros() || piles.len() == self.proof.tracks.piles;
        let numbers =
            self.proof.tracks.numbers(&piles, &position.state_values(), position.turn().unwrap_or_default());
        Ok((places, numbers.filter(|_| fits).ok_or(Fault::Outside)?))
    }

    /// The move from `from` to a `child` that has the piles of these `places`.
    fn step(&self, from: &Position, places: &[usize], child: &Position) -> Step {
        let mut piles = from.piles().to_vec();
        places.iter().zip(child.piles()).for_each(|(&place, &pile)| piles[place] = pile);
        let in_place = (self.order == Order::FreeRow).then(|| piles.clone());
        if !self.order.is_of_heaps() {
            self.order.make_canonical(&mut piles);
        }
        Step { in_place, ..Step::between(from, child.with_piles(piles)) }
    }
}

impl Kind for Proved {
    fn in_words(&self) -> String {
        let automaton = &self.proof.automaton;
        let ending = if automaton.size() == 1 { "" } else { "s" };
        format!("as an automaton of {} state{ending} in {}", automaton.size(), automaton.numeration())
    }

    fn payload(&self) -> &Payload {
        &self.payload
    }

    fn coverage(&self) -> Coverage {
        Coverage::Scope
    }

    fn holds(&self, position: &[u32]) -> bool {
        !matches!(self.value(position), Err(Fault::Outside))
    }

    fn value(&self, position: &[u32]) -> Result<Value, Fault> {
        if self.order == Order::Row && !position.is_sorted_by(|a, b| a >= b) {
            return Err(Fault::Outside);
        }
        self.value_at(&complete(&self.rules, &position.into()).map_err(|_| Fault::Outside)?)
    }

    fn value_at(&self, position: &Position) -> Result<Value, Fault> {
        let ((_, numbers), automaton) = (self.numbers(position)?, &self.proof.automaton);
        let outcome = |is_loss| if is_loss { Outcome::Loss } else { Outcome::Win };
        if !self.proof.tracks.grundy {
            return Ok(Value::new(outcome(automaton.contains(&numbers)), Metric::Outcome, 0));
        }
        let value =
            automaton.least_on_last_track(&numbers, 0, &automaton.numeration().places_for(u64::MAX.into()));
        let value = value.and_then(|value| i64::try_from(value).ok()).ok_or(Fault::Outside)?;
        Ok(Value::wide(outcome(value == 0), Metric::Grundy, value))
    }

    fn winning(&self, _: &dyn Game, position: &Position, most: usize) -> Option<Result<Winning, Fault>> {
        let (tracks, names) = (&self.proof.tracks, self.rules.features().state);
        let build = |builder: &mut Builder| {
            Ok((Model::new(builder, &self.rules, tracks)?, builder.losses(&self.proof)?))
        };
        let (model, losses) = self.moves.get_or_init(|| self.build(build).ok()).as_ref()?;
        Some(self.numbers(position).map(|(places, numbers)| {
            let (mut steps, mut are_all) = (Vec::new(), true);
            for relation in &model.moves {
                for child in relation.reader(losses).children(&numbers, most.saturating_add(1)) {
                    let child = tracks.position(&child, &names);
                    are_all &= child.is_some();
                    steps.extend(child.map(|child| self.step(position, &places, &child)));
                }
            }
            steps.sort_unstable();
            steps.dedup();
            are_all &= steps.len() <= most;
            steps.truncate(most);
            (steps, are_all)
        }))
    }

    fn cells(&self) -> Option<&dyn RankedCells> {
        None
    }

    /// The whole payload was checked as the table was opened.
    fn check(&self, _: Progress) -> Result<(), Fault> {
        Ok(())
    }
}
