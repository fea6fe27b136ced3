//! Positions from standard input, each answered as it arrives, in JSON lines or as CSV.

mod sheet;

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Read, StdoutLock, Write};

use heapbase_lookup::internal::Failure;
use heapbase_lookup::{Error, Metric, Value};

pub use self::sheet::Sheet;
use crate::input::{self, Entry, Subject};
use crate::output::{self, Guarded, Status, note};
use crate::progress::Pulse;

/// How answers are written.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Json,
    Csv,
}

/// How standard input is read and answered.
pub struct Batch<'a> {
    /// What `--columns` names.
    pub columns: &'a [String],
    pub subject: Subject<'a>,
    /// For CSV, the metrics that an answer may have; `None` for JSON lines.
    pub csv_metrics: Option<Vec<Metric>>,
    /// What a sign of life calls the work, if the work can be long and shows no progress of its own.
    pub pulse: Option<&'a str>,
    /// Is called after each wait for input. An error ends the batch.
    pub after_wait: &'a dyn Fn() -> Result<(), Error>,
}

/// Writes the answers of a batch. Each entry gets either an answer or a failure.
pub struct Answers {
    out: BufWriter<Guarded<StdoutLock<'static>>>,
    sheet: Option<Sheet>,
    failures: u64,
}

#[derive(serde::Serialize)]
struct BadLine {
    #[serde(flatten)]
    failure: Failure,
    line: u64,
}

impl Answers {
    /// Writes the `value` after the entry's row, or else the `json`.
    #[inline]
    pub fn answer(&mut self, entry: &Entry, value: Value, json: &impl serde::Serialize) -> io::Result<()> {
        match &mut self.sheet {
            Some(sheet) => sheet.write(&mut self.out, entry, Some(value)),
            None => output::json_line(&mut self.out, json),
        }
    }

    /// Says why the entry has no answer. The batch goes on, and ends with the status of failure.
    pub fn failure(&mut self, entry: &Entry, failure: impl Into<Failure>) -> io::Result<()> {
        let (mut failure, line) = (failure.into(), entry.line);
        self.failures += 1;
        failure.error = format!("line {line}: {}", failure.error);
        let Some(sheet) = &mut self.sheet else {
            return output::json_line(&mut self.out, &BadLine { failure, line });
        };
        note!("error: {}", failure.error);
        sheet.write(&mut self.out, entry, None)
    }
}

impl Batch<'_> {
    /// Calls `answer` with each entry of standard input. An error from `answer` ends the batch.
    pub fn run(self, mut answer: impl FnMut(&Entry, &mut Answers) -> anyhow::Result<()>) -> Status {
        if io::stdin().is_terminal() {
            note!("type one position a line; Ctrl-D ends");
        }
        let sheet = self.csv_metrics.as_deref().map(Sheet::new);
        let answers = RefCell::new(Answers { out: output::stdout(), sheet, failures: 0 });
        let stdin = Input { batch: &self, answers: &answers, pulse: None };
        input::read(stdin, self.columns, &self.subject, |entry| answer(&entry, &mut answers.borrow_mut()))
            .or_else(|error| Ok::<_, anyhow::Error>(output::unless_closed(Err(error.downcast()?))?))?;
        let Answers { out, failures, .. } = answers.into_inner();
        if failures > 0 {
            note!("error: {} could not be answered", output::counted(failures, "line"));
        }
        output::finish(out, failures == 0)
    }
}

/// Standard input, which sends the answers so far before it waits.
struct Input<'a> {
    batch: &'a Batch<'a>,
    answers: &'a RefCell<Answers>,
    /// A sign of life for the work on what was last read.
    pulse: Option<Pulse>,
}

impl Read for Input<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        drop(self.pulse.take());
        self.answers.borrow_mut().out.flush()?;
        let count = io::stdin().read(bytes)?;
        (self.batch.after_wait)().map_err(io::Error::other)?;
        self.pulse = self.batch.pulse.map(Pulse::start);
        Ok(count)
    }
}
