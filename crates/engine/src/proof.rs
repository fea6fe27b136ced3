//! A request for a proof, and its table.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use heapbase_solver::proof::{self, Cause, Request};
use heapbase_solver::{Report, Resources};

use crate::machine::Machine;
use crate::run::generator::Target;
use crate::run::whole::store_whole;
use crate::{Error, Event, Folder, Game, Metric, Outcome, Play, Position, Table};

/// A request to find a rule for a fixed number of piles, to prove it for piles of every size, and to store it as a
/// table.
///
/// ```
/// use heapbase_engine::{Outcome, Prover, Rules};
///
/// # let folder = tempfile::tempdir()?;
/// let wythoff = Rules::parse("queen", "a -> a - k \n a, b -> a - k, b - k")?;
/// let verdict = Prover::new(&wythoff, 2).folder(&folder).run()?;
/// assert_eq!((verdict.numeration().as_deref(), verdict.states()), (Some("fibonacci"), Some(8)));
/// let table = verdict.into_table()?;
/// assert_eq!(table.probe_at(&"1618033988749894848 2618033988749894848".parse()?)?.outcome(), Outcome::Loss);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Prover<'a> {
    game: &'a dyn Game,
    request: Request,
    numeration: Option<String>,
    threads: Option<usize>,
    memory: Option<u64>,
    target: Option<Target>,
    force: bool,
}

impl<'a> Prover<'a> {
    /// For the outcomes of so many `piles`, under the game's own play. The game is a rule file, or a built-in game that a
    /// rule text states. The table goes into the default [folder](Folder::default_path).
    pub fn new(game: &'a dyn Game, piles: u32) -> Self {
        let (request, target) = (Request::new(game, piles), Some(Target::Folder(Folder::default_path())));
        Self { game, request, numeration: None, threads: None, memory: None, target, force: false }
    }

    /// Under this play, which is normal or misère.
    pub fn play(mut self, play: Play) -> Self {
        self.request.claim.play = play;
        self
    }

    /// For this metric, which is the outcome or the Grundy value.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.request.claim.metric = metric;
        self
    }

    /// Proves that the losses are just the positions that meet this `condition`, such as `xor(a, b, c) = 0`, or finds
    /// the least counterexample. Heaps are `a`, `b`, `c`, ... from the largest.
    pub fn losses(mut self, condition: &str) -> Self {
        self.request.claim.losses = Some(condition.to_owned());
        self
    }

    /// Tries only this numeration: `base:B`, `fibonacci` or `recurrence:A,C`.
    pub fn numeration(self, name: &str) -> Self {
        Self { numeration: Some(name.to_owned()), ..self }
    }

    /// Gives up after so many seconds. The default is 60.
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.request.seconds = seconds;
        self
    }

    /// Solves the tables to guess from on this many threads, from 1 to 1,024.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Takes at most about so many bytes. The default is 2 GB, or half of the free memory if that is less.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Puts the table in this folder, under its standard name.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { target: Some(Target::Folder(folder.as_ref().to_owned())), ..self }
    }

    /// Puts the table in this file.
    pub fn output(self, file: impl AsRef<Path>) -> Self {
        Self { target: Some(Target::File(file.as_ref().to_owned())), ..self }
    }

    /// Writes no file.
    pub fn in_memory(self) -> Self {
        Self { target: None, ..self }
    }

    /// Replaces whatever file has the table's name.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Looks for a proof. A search that ends with none gives a verdict that says why, and writes nothing.
    pub fn run(&self) -> Result<Verdict, Error> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` how the work stands. If `observer` breaks, the result is [`Error::Interrupted`].
    pub fn run_with(&self, mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>) -> Result<Verdict, Error> {
        let (mut request, numeration) =
            (self.request.clone(), self.numeration.as_deref().map(str::parse).transpose());
        request.claim.numeration = numeration.map_err(|unknown| Error::invalid(format!("{unknown}")))?;
        let resources = Resources { memory: self.memory, ..Machine::resources(self.threads) };
        let mut found =
            proof::prove(self.game, &request, &resources, &mut |report: Report<'_>| observer(report.into()))?;
        let (Ok(table), Some(target)) = (&mut found.result, &self.target) else {
            return Ok(Verdict { found });
        };
        let (path, _) = store_whole(self.game, table, (target, self.force), &mut observer)?;
        *table = Table::open(path)?;
        Ok(Verdict { found })
    }
}

impl fmt::Debug for Prover<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prover({} {:?})", self.game.name(), self.request.claim)
    }
}

/// What came of a [`Prover`]'s run. It displays as a few lines for a person.
#[derive(Debug)]
pub struct Verdict {
    found: proof::Verdict,
}

impl Verdict {
    /// Whether there is a proof.
    pub fn is_proved(&self) -> bool {
        self.found.result.is_ok()
    }

    /// The table of the proof.
    pub fn table(&self) -> Option<&Table> {
        self.found.result.as_ref().ok()
    }

    /// The same; or else [`Error::Unknown`], with the [reason](Verdict::reason).
    pub fn into_table(self) -> Result<Table, Error> {
        self.found.result.map_err(|failure| Error::Unknown { reason: failure.reason })
    }

    /// The table's file.
    pub fn path(&self) -> Option<&Path> {
        self.table()?.path()
    }

    /// The name of the automaton's numeration, such as `base:2`.
    pub fn numeration(&self) -> Option<String> {
        Some(self.found.automaton()?.numeration().to_string())
    }

    /// How many states the automaton has, the dead state included.
    pub fn states(&self) -> Option<usize> {
        Some(self.found.automaton()?.size())
    }

    /// Why there is no proof: `out_of_reach`, `no_automaton`, `out_of_room`, `refuted` or `tested`.
    pub fn cause(&self) -> Option<&'static str> {
        Some(self.found.result.as_ref().err()?.cause.name())
    }

    /// The same in words.
    pub fn reason(&self) -> Option<&str> {
        Some(&self.found.result.as_ref().err()?.reason)
    }

    /// The least position at which the [conjecture](Prover::losses) is wrong, with the position's true outcome.
    pub fn counterexample(&self) -> Option<(&Position, Outcome)> {
        let Cause::Refuted(position, outcome) = &self.found.result.as_ref().err()?.cause else { return None };
        Some((position, *outcome))
    }

    /// The height up to which a conjecture holds, if it could only be tested.
    pub fn tested_to(&self) -> Option<u32> {
        let Cause::Tested(height) = self.found.result.as_ref().err()?.cause else { return None };
        Some(height)
    }

    /// The solver's own verdict. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn found(&self) -> &proof::Verdict {
        &self.found
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.found.fmt(f)
    }
}
