//! A question about one position, answered on this machine.

use std::ops::ControlFlow;
use std::sync::Arc;

use heapbase_lookup::{Folder, Query};
use heapbase_solver::{Report, Session, Solution, Terms};

use crate::machine::Machine;
use crate::{Error, Event, Game, Metric, Play, Position, Table, Value, WideMove};

/// A question about one position. It is answered from a table, by a theorem, by induction in memory or by a search,
/// whichever is cheapest, and no file is written.
///
/// ```
/// use heapbase_engine::{BuiltIn, Position, Question, Rules};
///
/// let kayles: BuiltIn = "kayles".parse()?;
/// let solution = Question::new(&kayles, &[100, 37, 12]).solve()?;
/// assert_eq!(solution.value().grundy(), Some(4));
/// println!("leave {:?}", solution.winning()[0].to());
///
/// let divide = Rules::parse("divide", "a -> a / k for k in 2..6")?;
/// let solution = Question::at(&divide, &Position::new([10_i64.pow(18)])).solve()?;
/// assert_eq!(solution.value().grundy(), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// `P` is how the position is given: as narrow piles, or as a [`Position`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Question<'a, P = &'a [u32]> {
    game: &'a dyn Game,
    position: P,
    terms: Terms,
    folder: Option<&'a Folder>,
    threads: Option<usize>,
}

impl<'a> Question<'a> {
    /// Who wins `position` under the game's default play.
    pub fn new(game: &'a dyn Game, position: &'a [u32]) -> Self {
        Self { game, position, terms: Terms::of(game), folder: None, threads: None }
    }

    /// The answer. A question that is far out of reach fails soon with [`Error::TooLarge`], which gives its cost and the
    /// nearest question that is in reach. A search whose time runs out fails with [`Error::Unknown`].
    pub fn solve(&self) -> Result<Solution, Error> {
        self.solve_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` of the progress. If `observer` breaks, the result is [`Error::Interrupted`].
    pub fn solve_with(&self, observer: impl FnMut(Event<'_>) -> ControlFlow<()>) -> Result<Solution, Error> {
        Ok(self.solver().solve_with(&self.position.into(), observer)?.narrowed()?)
    }
}

impl<'a> Question<'a, &'a Position> {
    /// Like [`Question::new`], for a position with huge piles, state or a side to move.
    pub fn at(game: &'a dyn Game, position: &'a Position) -> Self {
        Self { game, position, terms: Terms::of(game), folder: None, threads: None }
    }

    /// The answer, whose moves leave whole positions. It fails as a question about narrow piles does.
    pub fn solve(&self) -> Result<Solution<WideMove>, Error> {
        self.solve_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` of the progress. If `observer` breaks, the result is [`Error::Interrupted`].
    pub fn solve_with(
        &self,
        observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Solution<WideMove>, Error> {
        self.solver().solve_with(self.position, observer)
    }
}

impl<'a, P> Question<'a, P> {
    /// Under this play.
    pub fn play(mut self, play: Play) -> Self {
        self.terms.play = play;
        self
    }

    /// With this metric. By default the answer has the game's own metric where that takes under 10^9 moves, and
    /// else what the cheapest method gives.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.terms.metric = Some(metric);
        self
    }

    /// Lets a search go on for this long, whatever its forecast. By default it has a minute.
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.terms.seconds = Some(seconds);
        self
    }

    /// From a table of this folder, if some table holds the position. A table of a program's own game is never
    /// used, since only that program can tell whether its rules have changed.
    pub fn folder(self, folder: &'a Folder) -> Self {
        Self { folder: Some(folder), ..self }
    }

    /// On this many threads, from 1 to 1,024.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// With only the winning moves, where there are more than `moves`. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn most_listed(mut self, moves: usize) -> Self {
        self.terms.most_listed = moves;
        self
    }

    /// What asks the same about any number of positions, and shares the work among them.
    pub fn solver(&self) -> Solver<'a> {
        let Terms { play, metric, .. } = self.terms;
        // Any metric tells the outcome.
        let query = Query::of(self.game).map(|query| {
            metric.filter(|metric| metric.has_amount()).into_iter().fold(query.play(play), Query::metric)
        });
        let tables = self.folder.zip(query).map(|(folder, query)| folder.matching(&query).collect());
        let session = Session::new(Arc::new(self.game), self.terms, Machine::resources(self.threads));
        Solver { session, tables: tables.unwrap_or_default() }
    }
}

impl<P: std::fmt::Debug> std::fmt::Debug for Question<'_, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Question({} {:?} {} {:?})",
            self.game.name(),
            self.position,
            self.terms.play,
            self.terms.metric
        )
    }
}

/// Answers many positions of one game, and keeps what it works out for each. [`Question::solver`] makes one.
pub struct Solver<'a> {
    session: Session<'a>,
    tables: Vec<&'a Table>,
}

impl Solver<'_> {
    /// The value of `position`, without its moves.
    pub fn value(&mut self, position: &Position) -> Result<Value, Error> {
        Ok(self.decide(position, |_| ControlFlow::Continue(()))?.value())
    }

    /// The answer without any of its moves, telling `observer` of the progress. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn decide(
        &mut self,
        position: &Position,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Solution<WideMove>, Error> {
        let table = self.tables.iter().copied().find(|table| table.holds_at(position));
        Ok(self.session.decide(position, table, &mut |report: Report<'_>| observer(report.into()))?)
    }

    /// The answer for `position`, with its moves.
    pub fn solve(&mut self, position: &Position) -> Result<Solution<WideMove>, Error> {
        self.solve_with(position, |_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` of the progress.
    pub fn solve_with(
        &mut self,
        position: &Position,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Solution<WideMove>, Error> {
        let table = self.tables.iter().copied().find(|table| table.holds_at(position));
        Ok(self.session.solve(position, table, &mut |report: Report<'_>| observer(report.into()))?)
    }
}

impl std::fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
