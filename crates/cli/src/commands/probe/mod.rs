//! `heapbase probe`.

mod batch;
mod sheet;
mod text;

use std::path::Path;

use heapbase_lookup::internal::{Answer, BestLine, Failure, WithPeriod};
use heapbase_lookup::{Error, ErrorKind, Info, Move, Table, Value, parse_position};

use self::sheet::Sheet;
use crate::input::{Entry, Given};
use crate::output::{self, Status, note};
use crate::progress::Pulse;
use crate::source::{OtherTable, Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase probe nim 14 11 6
  heapbase probe waldo 10x10 --line
  heapbase probe nim \"[2, 1, 1]\" --play normal --json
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Json,
    Csv,
}

/// All that is said of one position.
struct Finding<'a> {
    table: &'a Table,
    piles: &'a [u32],
    value: Value,
    moves: Option<Vec<Move>>,
    line: Option<Vec<Move>>,
    /// Why moves that were asked for are not there.
    withheld: Option<Error>,
}

impl Args {
    pub fn run(mut self, dir: &Path) -> Status {
        if self.format == Some(Format::Csv) && (self.json || self.moves || self.line) {
            note!("error: --format csv gives values alone, and goes with none of --json, --moves and --line");
            return Ok(2);
        }
        self.json |= self.format == Some(Format::Json);
        if self.piles.is_empty() {
            return batch::run(&self, &self.source.open(dir)?);
        }
        let answered = self.answer(dir);
        if let (Err(error), true) = (&answered, self.json) {
            let lookup = error.downcast_ref::<Error>().cloned().map(Failure::from);
            let typed = error.downcast_ref::<heapbase_lookup::PositionError>().cloned().map(Failure::from);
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
        let piles = parse_position(&self.piles.join(" "))?;
        let source = self.source.open(dir)?;
        let as_csv = self.format == Some(Format::Csv);
        let pulse = Pulse::start(if self.line { "following best play" } else { "trying the moves" });
        let finding = self.look_up(&source, &piles, !as_csv)?;
        drop(pulse);
        if let Some(error) = &finding.withheld {
            note!("the moves are not listed: {error}");
        }
        let mut out = output::stdout();
        if as_csv {
            let entry = Entry { line: 1, piles: Ok(&piles), names: &[], given: Given::Text("") };
            Sheet::new(&source).answer(&mut out, &entry, &finding)?
        } else if self.json {
            finding.write_json(&mut out)?
        } else {
            text::write_answer(&mut out, &finding, self.moves)?
        }
        output::finish(out, true)
    }

    #[inline]
    fn look_up<'a>(&self, source: &'a Source, piles: &'a [u32], moves: bool) -> Result<Finding<'a>, Error> {
        let table = source.table_for(piles)?;
        let (value, mut withheld) = (table.probe(piles)?, None);
        // The value is worth having even where the moves cannot be listed.
        let mut spare = |list: Option<Result<Vec<Move>, Error>>| match list {
            Some(Err(error)) if error.kind().spares_value() => {
                withheld = Some(error);
                Ok(None)
            }
            list => list.transpose(),
        };
        let moves = spare(moves.then(|| table.moves(piles)))?;
        let line = spare(self.line.then(|| table.best_line(piles)))?;
        Ok(Finding { table, piles, value, moves, line, withheld })
    }
}

impl Finding<'_> {
    fn info(&self) -> &Info {
        self.table.info()
    }

    fn write_json(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        let answer =
            Answer { info: self.info(), piles: self.piles, value: self.value, moves: self.moves.as_deref() };
        let period = self.table.period_for(self.piles);
        match &self.line {
            Some(line) => output::json_line(out, &WithPeriod(BestLine { answer, line }, period)),
            None => output::json_line(out, &WithPeriod(answer, period)),
        }
    }
}
