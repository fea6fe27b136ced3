//! A request for a misère quotient and its table, and the genus of a position.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use heapbase_lookup::internal::kinds::quotient::Figures;
use heapbase_solver::Resources;
use heapbase_solver::quotient::{self, Found, Genus, Stop};

use crate::machine::Machine;
use crate::run::generator::Target;
use crate::run::whole::store_whole;
use crate::{Error, Event, Folder, Game, Position, Table};

/// A request for the misère quotient of a game whose move replaces one heap by smaller heaps. The quotient's table
/// answers any sum of the heaps that it covers.
///
/// ```
/// use heapbase_engine::{BuiltIn, Outcome, QuotientFinder};
///
/// # let folder = tempfile::tempdir()?;
/// let kayles: BuiltIn = "kayles".parse()?;
/// let quotient = QuotientFinder::new(&kayles).folder(&folder).run()?;
/// assert_eq!((quotient.order(), quotient.period()), (40, Some(12)));
/// assert_eq!(quotient.open()?.probe(&[150, 77, 31, 20])?.outcome(), Outcome::Loss);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct QuotientFinder<'a> {
    game: &'a dyn Game,
    to_heap: Option<u32>,
    seconds: Option<f64>,
    memory: Option<u64>,
    target: Target,
    force: bool,
}

impl<'a> QuotientFinder<'a> {
    /// Works until a period is proved, for at most 60 seconds and 100,000 heaps, or until the quotient looks infinite. The
    /// table gets its standard name in [`Folder::default_path`].
    pub fn new(game: &'a dyn Game) -> Self {
        let target = Target::Folder(Folder::default_path());
        Self { game, to_heap: None, seconds: None, memory: None, target, force: false }
    }

    /// Stops at this heap, unless a period is proved first.
    pub fn to_heap(self, heap: u32) -> Self {
        Self { to_heap: Some(heap), ..self }
    }

    /// Stops after this time. With [`to_heap`](Self::to_heap) as well, the work goes on where the quotient looks infinite.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds: Some(seconds), ..self }
    }

    /// Takes about this many bytes at most, in place of half of what the machine has available.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// As [`Generator::folder`](crate::Generator::folder).
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { target: Target::Folder(folder.as_ref().to_owned()), ..self }
    }

    /// As [`Generator::output`](crate::Generator::output). A quotient that covers other heaps counts as another table.
    pub fn output(self, file: impl AsRef<Path>) -> Self {
        Self { target: Target::File(file.as_ref().to_owned()), ..self }
    }

    /// As [`Generator::force`](crate::Generator::force).
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Finds the quotient, and stores as much of it as was proved. A game of another shape is [`Error::Invalid`].
    pub fn run(&self) -> Result<StoredQuotient, Error> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` how the work stands. If `observer` breaks, the quotient so far is stored, and the result
    /// has [`QuotientStop::Interrupted`](Stop::Interrupted).
    pub fn run_with(
        &self,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<StoredQuotient, Error> {
        let resources = Resources { memory: self.memory, ..Machine::resources(Some(1)) };
        let found = quotient::find(self.game, self.to_heap, self.seconds, &resources, &mut |report| {
            observer(report.into())
        })?;
        // A request to stop must not lose what is proved, but it does end a wait for another run.
        let mut while_storing = |event: Event<'_>| match (observer(event), event) {
            (answer, Event::Waiting) => answer,
            _ => ControlFlow::Continue(()),
        };
        let (path, _) = store_whole(self.game, &found.table, (&self.target, self.force), &mut while_storing)?;
        Ok(StoredQuotient { path, found })
    }
}

impl std::fmt::Debug for QuotientFinder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "QuotientFinder({} to {:?}, {:?})", self.game.name(), self.to_heap, self.target)
    }
}

/// A misère quotient that is proved and on disk.
#[derive(Debug)]
pub struct StoredQuotient {
    path: PathBuf,
    found: Found,
}

impl StoredQuotient {
    /// The table's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens the table.
    pub fn open(&self) -> Result<Table, heapbase_lookup::Error> {
        Table::open(&self.path)
    }

    /// The number of the quotient's elements.
    pub fn order(&self) -> usize {
        self.figures().order
    }

    /// How many of those elements are losses: the size of P.
    pub fn p_positions(&self) -> usize {
        self.figures().p_positions
    }

    /// The last heap that the quotient covers; `None` if a period is proved, so that it covers every heap.
    pub fn to_heap(&self) -> Option<u32> {
        self.figures().to_heap
    }

    /// The proved period of the heaps' values.
    pub fn period(&self) -> Option<u32> {
        self.figures().period
    }

    /// The heap from which that period holds.
    pub fn preperiod(&self) -> Option<u32> {
        self.figures().preperiod
    }

    /// Why the work stopped.
    pub fn stop(&self) -> Stop {
        self.found.stop
    }

    /// The generators and relations, P, and the table of heaps, as papers print them.
    pub fn text(&self) -> String {
        self.found.quotient().text()
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn figures(&self) -> Figures {
        self.found.quotient().figures()
    }
}

/// The genus of a position of any impartial game that ends, by a search of at most 60 seconds. Past that time, or past half
/// of the available memory, the result is [`Error::Unknown`].
///
/// ```
/// use heapbase_engine::{BuiltIn, Position, genus};
///
/// let kayles: BuiltIn = "kayles".parse()?;
/// assert_eq!(genus(&kayles, &Position::new([5]))?.to_string(), "4^146");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn genus(game: &dyn Game, position: &Position) -> Result<Genus, Error> {
    genus_with(game, position, None, |_| ControlFlow::Continue(()))
}

/// The same within other `seconds`, telling `observer` how the work stands. If `observer` breaks, the result is
/// [`Error::Interrupted`].
pub fn genus_with(
    game: &dyn Game,
    position: &Position,
    seconds: Option<f64>,
    mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
) -> Result<Genus, Error> {
    let resources = Machine::resources(Some(1));
    Ok(quotient::genus(game, position, seconds, &resources, &mut |report| observer(report.into()))?)
}
