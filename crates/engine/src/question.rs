//! A question about one position, answered on this machine.

use std::ops::ControlFlow;

use heapbase_lookup::{Folder, Query};
use heapbase_solver::{Report, Solution};

use crate::machine::Machine;
use crate::{Error, Event, Game, Metric, Play, Table};

/// A question about one position. It is answered from a table, by a proved rule, or by induction in
/// memory, whichever is cheapest, and no file is written.
///
/// ```
/// use heapbase_engine::{BuiltIn, Question};
///
/// let kayles: BuiltIn = "kayles".parse()?;
/// let solution = Question::new(&kayles, &[100, 37, 12]).solve()?;
/// assert_eq!(solution.value().grundy(), Some(4));
/// println!("leave {:?}", solution.winning()[0].to());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Question<'a> {
    asked: heapbase_solver::Question<'a>,
    folder: Option<&'a Folder>,
    threads: Option<usize>,
}

impl<'a> Question<'a> {
    /// Who wins `position` under the game's default play.
    pub fn new(game: &'a dyn Game, position: &'a [u32]) -> Self {
        Self { asked: heapbase_solver::Question::new(game, position), folder: None, threads: None }
    }

    /// Under this play.
    pub fn play(mut self, play: Play) -> Self {
        self.asked.play = play;
        self
    }

    /// With this metric. By default the answer has the game's own metric where that takes under 10^9 moves, and
    /// else what the cheapest method gives.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.asked.metric = Some(metric);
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

    /// With only the winning moves, where there may be more than `moves`. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn most_listed(mut self, moves: u64) -> Self {
        self.asked.most_listed = moves;
        self
    }

    /// The answer. A question that would take over ten minutes, or more memory than there is, fails at once with
    /// [`Error::TooLarge`], which gives its cost and the nearest question that is in reach.
    pub fn solve(&self) -> Result<Solution, Error> {
        self.solve_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` of the progress. If `observer` breaks, the result is [`Error::Interrupted`].
    pub fn solve_with(
        &self,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Solution, Error> {
        let mut tell = |report: Report<'_>| observer(report.into());
        Ok(self.asked.solve(&Machine::resources(self.threads), self.table(), &mut tell)?)
    }

    /// The folder's table for this question. Any metric tells the outcome.
    fn table(&self) -> Option<&Table> {
        let heapbase_solver::Question { game, position, play, metric, .. } = self.asked;
        let query = metric
            .filter(|metric| metric.has_amount())
            .into_iter()
            .fold(Query::of(game)?.play(play), Query::metric);
        self.folder?.matching(&query).find(|table| table.holds(position))
    }
}

impl std::fmt::Debug for Question<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let heapbase_solver::Question { game, position, play, metric, .. } = self.asked;
        write!(f, "Question({} {position:?} {play} {metric:?})", game.name())
    }
}
