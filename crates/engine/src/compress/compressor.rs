//! A request to compress a table's file.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use heapbase_lookup::internal::copy_note;

use super::job::Job;
use super::output::Output;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::store::outdated::report_unnoted;
use crate::store::{self, Existing, Partial};
use crate::{Table, memory};

/// Compresses a table, which is then probed in place like any other.
///
/// ```
/// use heapbase_engine::{Bounds, BuiltIn, Compressor, Generator};
///
/// # let folder = tempfile::tempdir()?;
/// let plain = Generator::new(&BuiltIn::WALDO, Bounds::new(10, 10)).folder(&folder).run()?;
/// let compressed = Compressor::new(plain.path()).run()?;
/// assert!(compressed.bytes() < compressed.original_bytes() / 3);
/// assert_eq!(compressed.open()?.probe(&[10; 10])?.margin(), Some(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The original is replaced only once the new file is whole and has been read back against it. A table
/// that would get no smaller stays as it is, and so does one with no cells: a search's, an automaton or a quotient.
#[derive(Clone, Debug)]
#[must_use]
pub struct Compressor {
    file: PathBuf,
    output: Option<PathBuf>,
    threads: usize,
    memory: Option<u64>,
    force: bool,
}

impl Compressor {
    /// Compresses this file in place, on every core.
    pub fn new(file: impl AsRef<Path>) -> Self {
        Self { file: file.as_ref().to_owned(), output: None, threads: 0, memory: None, force: false }
    }

    /// Keeps the original, and puts the compressed table in this file.
    pub fn output(self, file: impl AsRef<Path>) -> Self {
        Self { output: Some(file.as_ref().to_owned()), ..self }
    }

    /// Works on this many threads; 0 is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Takes at most this many bytes of working memory, in place of what the system says is available.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Whether the output may replace any file. Otherwise it replaces only a copy of the same table.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Compresses the table.
    pub fn run(&self) -> Result<Compressed, Error> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// The same, telling `observer` of each step, on the calling thread. If it breaks, the work ends with
    /// [`Error::Interrupted`] and leaves nothing behind.
    pub fn run_with(
        &self,
        mut observer: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Compressed, Error> {
        self.compress(&mut Observer(&mut observer))
    }

    pub(crate) fn compress(&self, observer: &mut Observer) -> Result<Compressed, Error> {
        // A file that is no table is refused before any folder is made.
        Table::open(&self.file)?;
        let path = self.output.clone().unwrap_or_else(|| self.file.clone());
        // A link stays a link, and the table that it leads to is what is replaced.
        let path = if path.is_symlink() { path.canonicalize().unwrap_or(path) } else { path };
        store::refuse_special_file(&path)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|cause| Error::invalid(format!("cannot start the threads: {cause}")))?;

        // Whoever had the lock may have replaced the table meanwhile.
        let partial = Partial::lock(&path, observer)?;
        let table = Table::open(&self.file)?;
        let in_place = path.canonicalize().ok() == self.file.canonicalize().ok();
        let header = table.info().header();
        if !self.force {
            store::refuse_other_run(&path, header)?;
            if !in_place {
                refuse_other_table(&path, &table, observer)?;
            }
        }
        if in_place {
            let permissions = self.file.metadata().map_err(Error::io("read", &self.file))?.permissions();
            // Some file systems have none to set.
            _ = partial.file.set_permissions(permissions);
        }
        let job = Job { table: &table, pool: &pool, memory: self.memory.unwrap_or_else(memory::available) };
        let bytes = job.run(Output::new(partial, header)?, in_place, observer)?;
        if !in_place && let Err(cause) = copy_note(&self.file, &path, &header.game) {
            report_unnoted(&cause, observer)?;
        }
        Ok(Compressed { path, bytes, original_bytes: table.info().bytes() })
    }
}

/// Fails unless the file at `path`, if there is one, is a copy of `table`.
fn refuse_other_table(path: &Path, table: &Table, observer: &mut Observer) -> Result<(), Error> {
    let header = table.info().header();
    // The values of a table with no bound cannot be compared one by one.
    let has_same_values = || match table.info().is_unbounded() {
        true => Table::open(path).is_ok_and(|other| other.file_bytes() == table.file_bytes()),
        false => store::has_same_values(path, table),
    };
    match store::inspect(path, header, observer)? {
        Existing::Nothing | Existing::Intact | Existing::Replaceable(_) => Ok(()),
        Existing::Unvouched(_) if has_same_values() => Ok(()),
        Existing::Unvouched(_) | Existing::OtherRules(_) => Err(store::of_other_rules(path, header)),
    }
}

/// A table that is as small as heapbase can make it.
#[derive(Clone, Debug)]
pub struct Compressed {
    path: PathBuf,
    bytes: u64,
    original_bytes: u64,
}

impl Compressed {
    /// The table's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The size of that file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The size of the file that it was made from.
    pub fn original_bytes(&self) -> u64 {
        self.original_bytes
    }

    /// Opens the table.
    pub fn open(&self) -> Result<Table, heapbase_lookup::Error> {
        Table::open(&self.path)
    }
}
