//! `heapbase check`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use heapbase_core::game::theorem_of;
use heapbase_core::text::{grouped, printable};
use heapbase_lookup::internal::repair_command;
use heapbase_lookup::{Metric, Play, Table};
use heapbase_verify::{Covered, Error, Proof};

use crate::output::{self, Status, counted};
use crate::position::GameArgs;
use crate::progress::{Meter, Task};
use crate::source::SourceArgs;

const EXAMPLES: &str = "\
Examples:
  heapbase check tablebases/*.hbt
  heapbase check waldo --deep
  heapbase check huge.hbt --deep --sample 1000000";

/// Check every byte of a table against its checksums, or its values against the rules
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Table files, or games' names or rule files, which stand for all their tables in the table folder
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    #[command(flatten)]
    game: GameArgs,

    /// Also derive every position's value from its children's, by the plain rules. An automaton or a quotient is
    /// proved again, for every size
    #[arg(long)]
    deep: bool,

    /// Derive only this many, spread over the whole of a finite table; implies --deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,

    /// Which sample
    #[arg(long, default_value_t = 0, requires = "sample")]
    seed: u64,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let (mut out, mut passed) = (output::Report, true);
        for argument in &self.sources {
            let source = SourceArgs::bare(argument, &self.game).open(dir);
            let Some(source) = reported(source, &mut passed) else { continue };
            passed &= !source.has_unopened_damage();
            for table in reported(source.tables_of_any_play(), &mut passed).unwrap_or_default() {
                if let Some(verdict) = reported(self.check(table), &mut passed) {
                    writeln!(out, "{}: {verdict}", printable(table.path().unwrap_or(argument).display()))?;
                    out.flush()?;
                }
            }
        }
        output::finish(out, passed)
    }

    fn check(&self, table: &Table) -> anyhow::Result<String> {
        let info = table.info();
        let task = Task::new("checking");
        table.check_with(|share| {
            task.advance_to(share);
            ControlFlow::Continue(())
        })?;
        drop(task);
        let intact = format!("ok, all {} bytes pass their checksums", grouped(info.bytes()));
        if !self.deep && self.sample.is_none() {
            return Ok(intact);
        }
        let count = if info.is_unbounded() {
            u64::MAX
        } else {
            self.sample.unwrap_or(u64::MAX).min(info.positions())
        };
        let proof = Proof::new(table).sample(count).seed(self.seed);
        // A diagram's positions may go by at any rate, and a theorem's have no end, so only the share is shown.
        let covered = if count == info.positions() && (table.is_diagram() || info.is_unbounded()) {
            let task = Task::new(if info.is_unbounded() { "proving" } else { "checking the values" });
            watched(proof, |done| task.advance_to(done as f64 / count as f64))
        } else {
            let meter = Meter::new(count);
            (watched(proof, |done| meter.advance_to(done)), meter.clear()).0
        };
        let path = printable(table.path().unwrap_or("".as_ref()).display());
        let covered = covered.map_err(|error| match error {
            Error::Lookup(error) => error.into(),
            Error::TooLarge => anyhow!("{path}: {error} (--sample)"),
            Error::OutOfReach(_) => anyhow!("{path}: {error}"),
            wrong => {
                let command = repair_command(info.header(), table.path());
                let mend = command.map(|command| format!("; to generate it again, run: {command} --force"));
                anyhow!("{path}: the table is wrong: {wrong}{}", mend.unwrap_or_default())
            }
        })?;
        Ok(format!("{intact}; {}", in_words(table, covered)?))
    }
}

/// What a deep check has shown. A proof holds at every size, and a check in a finite table.
fn in_words(
    table: &Table,
    Covered { positions, open_wins }: Covered,
) -> Result<String, heapbase_lookup::Error> {
    let info = table.info();
    if info.is_unbounded() {
        return Ok(format!("proved again from the rules, for {}", info.extent()));
    }
    let mut words = match positions == info.positions() {
        true => format!("all {} positions", info.exact_positions().grouped()),
        false => format!("a sample of {}", counted(positions, "position")),
    } + " checked against the rules";
    if let Some(theorem) = theorem_of(table.game()?).filter(|_| info.play() != Play::Score) {
        words += &format!(", and against {}", theorem.name);
    }
    if open_wins > 0 && info.metric() == Metric::Remoteness {
        words += &format!(
            "; the search left moves of {} unexplored, so each remoteness is checked only as an upper bound",
            counted(open_wins, "win")
        );
    }
    Ok(words)
}

/// The result, unless it is an error. That is printed, and fails the whole check.
fn reported<T>(result: anyhow::Result<T>, passed: &mut bool) -> Option<T> {
    *passed &= result.is_ok();
    result.inspect_err(|error| output::note!("error: {error}")).ok()
}

fn watched(proof: Proof, show: impl Fn(u64) + Sync) -> Result<Covered, Error> {
    proof.cover_with(|done, _| {
        show(done);
        ControlFlow::Continue(())
    })
}
