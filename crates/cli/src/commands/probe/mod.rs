//! `heapbase probe`.

mod finding;
mod text;

use std::path::Path;

use heapbase_core::game::Period;
use heapbase_lookup::internal::Failure;
use heapbase_lookup::{Error, ErrorKind, Metric, Position, PositionError};

pub use self::finding::fault_in_moves;
use self::finding::{Finding, PlainFinding, Wanted};
use crate::batch::{Batch, Format, Sheet};
use crate::input::{Entry, Given, Subject};
use crate::output::{self, Status, note};
use crate::position::PositionArgs;
use crate::progress::Pulse;
use crate::source::{OtherTable, Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase probe nim 14 11 6
  heapbase probe waldo 10x10 --line
  heapbase probe nim \"[2, 1, 1]\" --play normal --json
  heapbase probe games/fibonacci-nim.game 30 --state limit=4
  heapbase probe nim < positions.csv
  heapbase probe nim --columns left,right --format csv < positions.csv > values.csv";

/// Say who wins a position, by how much, and with which moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// The position: 14 11 5, or 14,11,5, or 10x10 for ten piles of ten. With none, positions are
    /// read from standard input: one a line, or CSV, or JSON
    #[arg(value_name = "PILE", allow_negative_numbers = true)]
    piles: Vec<String>,

    #[command(flatten)]
    position: PositionArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// One JSON object for each position, or each row of the input with its value [default: json
    /// for standard input]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// The input's columns that are the piles, by name or by number from 1 [default: those that
    /// plainly are, such as pile1, pile2 or a, b, c]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with = "piles")]
    columns: Vec<String>,

    /// Give every move, also for positions from standard input
    #[arg(long)]
    moves: bool,

    /// Give the line of best play to the end
    #[arg(long)]
    line: bool,
}

impl Args {
    pub fn run(mut self, dir: &Path) -> Status {
        if self.format == Some(Format::Csv) && (self.json || self.moves || self.line) {
            note!("error: --format csv gives values alone, and goes with none of --json, --moves and --line");
            return Ok(2);
        }
        self.json |= self.format == Some(Format::Json);
        if self.piles.is_empty() {
            return self.answer_batch(&self.source.open(dir)?);
        }
        let answered = self.answer(dir);
        if let (Err(error), true) = (&answered, self.json) {
            let lookup = error.downcast_ref::<Error>().cloned().map(Failure::from);
            let typed = error.downcast_ref::<PositionError>().cloned().map(Failure::from);
            let other = error.is::<OtherTable>().then(|| Failure {
                error: error.to_string(),
                code: ErrorKind::NoTable.code(),
                generate: None,
            });
            if let Some(failure) = lookup.or(typed).or(other) {
                output::json_line(&mut output::Report, &failure)?;
            }
        }
        answered
    }

    fn answer(&self, dir: &Path) -> Status {
        let position = self.position.position(&self.piles)?;
        let (source, mut out) = (self.source.open(dir)?, output::stdout());
        let as_csv = self.format == Some(Format::Csv);
        let pulse = Pulse::start(if self.line { "following best play" } else { "trying the moves" });
        let piles = position.plain().filter(|_| self.json && !self.line);
        if let Some(finding) = piles.as_ref().and_then(|piles| PlainFinding::of(&source, piles, true)) {
            drop(pulse);
            output::json_line(&mut out, &finding.json())?;
            return output::finish(out, true);
        }
        let table = source.table_at(&position)?;
        let wanted = match (self.moves, self.json) {
            _ if as_csv => Wanted::NoMoves,
            (true, _) => Wanted::All,
            (false, true) => Wanted::Most,
            (false, false) => Wanted::Best(text::SHOWN),
        };
        let finding = Finding::of(table, &position, wanted, self.line)?;
        drop(pulse);
        finding.withheld.iter().for_each(|withheld| note!("{withheld}"));
        if as_csv {
            tell_period(finding.period(), 1, &mut false);
            let (piles, given) = (Ok(position.piles()), Given::Text(""));
            let entry = Entry { line: 1, piles, beyond_piles: &position, names: &[], given };
            Sheet::new(&stored_metrics(&source)).write(&mut out, &entry, Some(finding.value))?
        } else if self.json {
            output::json_line(&mut out, &finding.json())?
        } else {
            text::write_answer(&mut out, &finding, self.moves)?
        }
        output::finish(out, true)
    }

    fn answer_batch(&self, source: &Source) -> Status {
        // Say once that a flag is wrong, and not for each line.
        self.position.fill(Position::default())?;
        let mut subject = source.tables(None).map(|tables| Subject::of_table(tables[0])).unwrap_or_default();
        if let Source::Game(folder, _) = source {
            subject.known_games = folder.tables().map(|table| table.info().game()).collect();
        }
        let as_csv = self.format == Some(Format::Csv);
        let batch = Batch {
            columns: &self.columns,
            subject,
            csv_metrics: as_csv.then(|| stored_metrics(source)),
            pulse: (self.line || self.moves).then_some("trying the moves"),
            after_wait: &|| source.check_unchanged(),
        };
        let wanted = if self.moves { Wanted::All } else { Wanted::NoMoves };
        let may_be_plain = self.position.is_empty() && !self.line;
        // JSON has the period in each answer.
        let (mut narrow, mut told_period) = (Vec::new(), !as_csv);
        batch.run(|entry, answers| {
            if may_be_plain
                && let Some(piles) = entry.plain(&mut narrow)
                && let Some(finding) = PlainFinding::of(source, piles, self.moves)
            {
                tell_period(finding.period, entry.line, &mut told_period);
                return Ok(answers.answer(entry, finding.value, &finding.json())?);
            }
            let position = match entry.position().and_then(|position| self.position.fill(position)) {
                Ok(position) => position,
                Err(fault) => return Ok(answers.failure(entry, fault)?),
            };
            Ok(match source
                .table_at(&position)
                .and_then(|table| Finding::of(table, &position, wanted, self.line))
            {
                Ok(finding) => {
                    finding.withheld.iter().for_each(|withheld| note!("line {}: {withheld}", entry.line));
                    tell_period(finding.period(), entry.line, &mut told_period);
                    answers.answer(entry, finding.value, &finding.json())
                }
                Err(error) => answers.failure(entry, error),
            }?)
        })
    }
}

/// Says that a heap past the table was read by its `period`, unless that has been `told`.
#[inline]
fn tell_period(period: Option<Period>, line: u64, told: &mut bool) {
    if let Some(period) = period.filter(|_| !*told) {
        note!("note: heaps past the table, first in line {line}, follow from its proved {period}");
        *told = true;
    }
}

fn stored_metrics(source: &Source) -> Vec<Metric> {
    source.tables(None).unwrap_or_default().iter().map(|table| table.info().metric()).collect()
}
