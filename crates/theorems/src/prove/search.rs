//! Tries numerations, growing tables and proofs by turns, the cheapest turn first.
//!
//! Turns are priced in positions and steps, and never by the clock, so that the same request finds the same automaton on
//! every machine that is quick enough.

use heapbase_automata::game::{Measure, Model, Proof};
use heapbase_automata::{Automaton, Builder, Numeration};
use heapbase_core::budget::{Budget, Spent};
use heapbase_core::text::grouped;
use heapbase_core::{Game, Play, Rules};

use super::equation::Equation;
use super::guess::guess;
use super::table::{Table, Tables};
use super::verdict::{Cause, Error, Failure};

/// Fewer digits show nothing.
const FEWEST_DIGITS: usize = 3;
/// No automaton with more letters is looked for.
const MOST_LETTERS: f64 = 70_000.0;
/// A table of so many positions costs next to nothing, and exposes the wrong guesses from smaller tables.
const SMALL_TABLE: f64 = 4000.0;
/// A guess of no more states is seldom chance.
const FEW_STATES: usize = 50;
/// The steps that a proof is first given. Each further attempt gets four times as many.
const FIRST_STEPS: u64 = 4_000_000;
/// What trying a move costs, in steps. A position is taken to have as many moves as its table has height.
const PRICE_OF_MOVE: f64 = 4.0;

/// The numerations to try, the likeliest first. A power of a base has just the automata of that base.
pub fn numerations() -> Vec<Numeration> {
    let bases = [2, 3, 5, 6, 7, 10, 11, 12, 13, 14, 15].map(|base| (base, 0));
    let recurrences = (1..=4).flat_map(|a| (1..=a).map(move |c| (a, c)));
    let mut all =
        Vec::from_iter(bases.into_iter().chain(recurrences).filter_map(|(a, c)| Numeration::new(a, c)));
    all.sort_by_key(|numeration| numeration.radix());
    all
}

/// How the search stands in one numeration.
struct Line {
    numeration: Numeration,
    /// Those of the next guess; `None` if no larger table can be had.
    digits: Option<usize>,
    /// The greatest that has been guessed from.
    height: u32,
    model: Option<Model>,
    /// A guess that fits every table so far, with the steps for the next attempt to prove it, if there is to be one.
    guess: Option<(Automaton, Option<u64>)>,
    /// The last guess that was shown to be wrong, and the numbers of a position where its equation fails.
    refuted: Option<(Automaton, Vec<u128>)>,
}

impl Line {
    fn next_height(&self) -> Option<u32> {
        (self.numeration.places().nth(self.digits?)? - 1).try_into().ok().filter(|&height| height < 1 << 30)
    }

    /// How much dearer than their work this line's turns are made, since most games that have an automaton have it in
    /// a small radix.
    fn handicap(&self) -> f64 {
        match self.numeration {
            Numeration::BINARY => 1.0,
            other => (4 * other.radix() * other.radix()) as f64,
        }
    }
}

enum Turn {
    Guess(u32),
    Prove(u64),
}

pub struct Search<'a> {
    rules: &'a Rules,
    play: Play,
    measures: Vec<Measure>,
    source: Tables<'a>,
    /// Ascending.
    tables: Vec<Table>,
    lines: Vec<Line>,
    /// What kept the tables from growing.
    limit: Option<Spent>,
}

impl<'a> Search<'a> {
    /// The `model` is that of the first numeration, and the `measures` show that play ends.
    pub fn new(
        rules: &'a Rules,
        play: Play,
        source: Tables<'a>,
        numerations: &[Numeration],
        (model, measures): (Model, Vec<Measure>),
    ) -> Self {
        let (mut model, tracks) = (Some(model), source.tracks.count() as i32);
        let line = |&numeration: &Numeration| Line {
            numeration,
            digits: ((numeration.radix() as f64).powi(tracks) <= MOST_LETTERS).then_some(FEWEST_DIGITS),
            height: 0,
            model: model.take(),
            guess: None,
            refuted: None,
        };
        let lines = numerations.iter().map(line).collect();
        Self { rules, play, measures, source, tables: Vec::new(), lines, limit: None }
    }

    pub fn run(mut self, budget: &mut Budget) -> Result<Result<Proof, Failure>, Error> {
        while let Some((line, turn)) = self.cheapest() {
            let result = match turn {
                Turn::Guess(height) => self.guess(line, height, budget).map(|()| None),
                Turn::Prove(steps) => self.prove(line, steps, budget),
            };
            match result {
                Ok(None) => {}
                Ok(Some(automaton)) => {
                    return Ok(Ok(Proof { tracks: self.source.tracks, measures: self.measures, automaton }));
                }
                Err(Error::Spent(Spent::Time)) if budget.seconds_left() == 0.0 => {
                    self.limit = Some(Spent::Time);
                    break;
                }
                Err(Error::Spent(spent @ (Spent::Time | Spent::Memory))) => self.give_way(line, &turn, spent),
                Err(error) => return Err(error),
            }
        }
        Ok(Err(self.failure()))
    }

    /// The price of a guess from piles up to `height`, with that of its table.
    fn price(&self, height: u32) -> f64 {
        let is_quick =
            self.source.has_kernels() || self.tables.last().is_some_and(|table| table.height >= height);
        let each = if is_quick { 1.0 } else { PRICE_OF_MOVE * f64::from(height) };
        (each * self.source.positions(height.into())).max(SMALL_TABLE / 16.0)
    }

    /// Whether the line has a guess that is small, or that a table of twice its height has borne out. A small table
    /// often suggests a large automaton by chance.
    fn is_likely(&self, line: &Line) -> bool {
        let is_borne_out = self.tables.last().is_some_and(|table| table.height / 2 >= line.height);
        line.guess.as_ref().is_some_and(|guess| is_borne_out || guess.0.size() <= FEW_STATES)
    }

    fn cheapest(&self) -> Option<(usize, Turn)> {
        let turns = self.lines.iter().enumerate().flat_map(|(number, line)| {
            // The first attempt at a proof comes at once.
            let handicap = if self.is_likely(line) { line.handicap().sqrt() } else { 4.0 * line.handicap() };
            let proof =
                |steps: u64| ((steps - FIRST_STEPS) as f64 / 4.0 * handicap, number, Turn::Prove(steps));
            let guess = |height: u32| (self.price(height) * line.handicap(), number, Turn::Guess(height));
            line.guess
                .as_ref()
                .and_then(|guess| guess.1)
                .map(proof)
                .into_iter()
                .chain(line.next_height().map(guess))
        });
        turns.min_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, line, turn)| (line, turn))
    }

    /// Takes note that a turn had too few steps, or too little memory or time.
    fn give_way(&mut self, line: usize, turn: &Turn, spent: Spent) {
        match (turn, &mut self.lines[line].guess) {
            (Turn::Prove(steps), Some(guess)) => {
                guess.1 = (spent == Spent::Time).then_some(steps.saturating_mul(4))
            }
            (&Turn::Guess(height), _) => {
                self.limit = Some(spent);
                let as_high = self.lines.iter_mut().filter(|line| line.next_height() >= Some(height));
                as_high.for_each(|line| line.digits = None);
            }
            _ => {}
        }
    }

    fn held(&self) -> usize {
        self.source.values.bytes()
            + self.tables.iter().map(|table| 4 * table.numbers.capacity()).sum::<usize>()
    }

    fn guess(&mut self, line: usize, height: u32, budget: &mut Budget) -> Result<(), Error> {
        if self.tables.last().is_none_or(|table| table.height < height) {
            self.grow(height, budget)?;
        }
        let (held, line) = (self.held(), &mut self.lines[line]);
        let (Some(digits), Some(largest)) = (line.digits, self.tables.last()) else { return Ok(()) };
        let table = self.tables.iter().find(|table| table.height >= height).unwrap_or(largest);
        let mut builder = Builder::new(line.numeration, budget);
        (builder.held, builder.status) =
            (held, format!("guessing in {}, from piles up to {}", line.numeration, grouped(height)));
        let guess = guess(&mut builder, table, digits)?.filter(|guess| largest.bears_out(guess));
        let fits_a_word = (line.numeration.radix() as u64).checked_pow((table.tracks * (digits + 1)) as u32);
        (line.height, line.digits) = (height, fits_a_word.map(|_| digits + 1));
        // The larger table has the last word, but a guess that stands keeps the steps that it has been given.
        let is_new = |guess: &Automaton| line.refuted.as_ref().is_none_or(|refuted| refuted.0 != *guess);
        if guess.as_ref() != line.guess.as_ref().map(|older| &older.0) {
            line.guess = guess.filter(is_new).map(|guess| (guess, Some(FIRST_STEPS)));
        }
        Ok(())
    }

    /// Solves a table of at least this `height`, and drops the guesses that it exposes.
    fn grow(&mut self, mut height: u32, budget: &mut Budget) -> Result<(), Error> {
        while height < 255 && self.source.positions(f64::from(2 * height + 1)) <= SMALL_TABLE {
            height = 2 * height + 1;
        }
        let (all, earlier) = (budget.bytes, self.held() - self.source.values.bytes());
        budget.bytes = all.saturating_sub(earlier as u64);
        let table = self.source.solve(height, budget);
        budget.bytes = all;
        let table = table?;
        for line in &mut self.lines {
            line.guess.take_if(|guess| !table.bears_out(&guess.0));
        }
        self.tables.push(table);
        Ok(())
    }

    fn prove(&mut self, line: usize, steps: u64, budget: &mut Budget) -> Result<Option<Automaton>, Error> {
        let (held, line) = (self.held(), &mut self.lines[line]);
        let Some((guess, _)) = &line.guess else { return Ok(None) };
        let mut builder = Builder::new(line.numeration, budget);
        builder.status = format!("proving a guess of {} states in {}", guess.size(), line.numeration);
        (builder.held, builder.most_steps) = (held, steps);
        let model = match &mut line.model {
            Some(model) => model,
            none => none.insert(Model::new(&mut builder, self.rules, &self.source.tracks)?),
        };
        builder.held += model.bytes();
        let everywhere = builder.constant(true);
        let failure =
            Equation::new(&mut builder, model, self.play, guess)?.failure(&mut builder, &everywhere)?;
        let guess = line.guess.take().map(|guess| guess.0);
        let Some(numbers) = failure else { return Ok(guess) };
        line.refuted = guess.map(|guess| (guess, numbers));
        Ok(None)
    }

    fn failure(&self) -> Failure {
        let tried =
            self.lines.iter().filter(|line| line.height > 0).map(|line| (line.numeration, line.height));
        let open = self
            .lines
            .iter()
            .filter(|line| self.is_likely(line))
            .filter_map(|line| Some((line, line.guess.as_ref()?)));
        let (cause, reason) = match open.min_by_key(|(_, guess)| guess.0.size()) {
            Some((line, (guess, steps))) => {
                let (states, spent) = (guess.size(), if steps.is_some() { "time" } else { "memory" });
                let height = grouped(self.tables.last().map_or(0, |table| table.height));
                let guess = format!(
                    "an automaton of {states} states in {} fits the piles up to {height}",
                    line.numeration
                );
                (Cause::OutOfRoom, format!("{guess}, but its proof ran out of {spent}, so it may be wrong"))
            }
            None => (Cause::NoAutomaton, self.why_none()),
        };
        Failure { cause, reason, tried: tried.collect() }
    }

    fn why_none(&self) -> String {
        let mut reason = match self.limit {
            Some(Spent::Memory) => "no automaton showed in the tables that fit in memory",
            Some(_) => "no automaton showed in the tables that there was time for",
            None if self.tables.is_empty() => {
                "no automaton was looked for, since a column of digits has too many values"
            }
            None => "no automaton showed in the largest tables that are tried",
        }
        .to_owned();
        // A guess that held to the end of the tables is worth a mention, since its user would have believed it.
        let height = self.tables.last().map_or(0, |table| table.height);
        let tempting = |line: &'_ Line| {
            let (guess, numbers) = line.refuted.as_ref()?;
            let position = self.source.tracks.position(numbers, &self.rules.features().state)?;
            let is_beyond = position.piles().iter().any(|&pile| pile > height.into());
            (is_beyond && self.tables.last()?.bears_out(guess))
                .then(|| (guess.size(), line.numeration, position))
        };
        if let Some((states, numeration, position)) = self.lines.iter().find_map(tempting) {
            reason += &format!(
                "; a guess of {states} states in {numeration} fits them, but breaks down at {position}"
            );
        }
        reason
    }
}
