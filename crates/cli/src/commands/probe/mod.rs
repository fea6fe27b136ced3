//! `heapbase probe`.

mod batch;
mod text;

use std::path::Path;

use heapbase_lookup::internal::{Answer, BestLine, Failure};
use heapbase_lookup::{Error, ErrorKind, Info, Move, Table, Value, parse_position};

use crate::output::{self, Status, note};
use crate::source::{OtherTable, Source, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase probe nim 14 11 6
  heapbase probe waldo 10x10 --line
  heapbase probe nim \"[2, 1, 1]\" --play normal --json
  heapbase probe nim --json < positions.csv";

/// Say who wins a position, by how much, and with which moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// The position: 14 11 5, or 14,11,5, or 10x10 for ten piles of ten. With none, one position
    /// a line is read from standard input, and answered in JSON
    #[arg(value_name = "PILE", allow_negative_numbers = true)]
    piles: Vec<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Give every move, also for positions from standard input
    #[arg(long)]
    moves: bool,

    /// Give the line of best play to the end
    #[arg(long)]
    line: bool,
}

/// All that is said of one position.
struct Finding<'a> {
    table: &'a Table,
    piles: &'a [u32],
    value: Value,
    moves: Option<Vec<Move>>,
    line: Option<Vec<Move>>,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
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
        let mut finding = self.look_up(&source, &piles)?;
        if finding.moves.is_none() {
            // The value is worth having even where the moves cannot be listed.
            match finding.table.moves(&piles) {
                Err(error) if error.kind().spares_value() => {
                    note!("the moves are not listed: {error}");
                }
                moves => finding.moves = Some(moves?),
            }
        }
        let mut out = output::stdout();
        if self.json {
            finding.write_json(&mut out)?
        } else {
            text::write_answer(&mut out, &finding, self.moves)?
        }
        output::finish(out, true)
    }

    #[inline]
    fn look_up<'a>(&self, source: &'a Source, piles: &'a [u32]) -> Result<Finding<'a>, Error> {
        let table = source.table_for(piles)?;
        let value = table.probe(piles)?;
        let moves = self.moves.then(|| table.moves(piles)).transpose()?;
        let line = self.line.then(|| table.best_line(piles)).transpose()?;
        Ok(Finding { table, piles, value, moves, line })
    }
}

impl Finding<'_> {
    fn info(&self) -> &Info {
        self.table.info()
    }

    fn write_json(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        let answer =
            Answer { info: self.info(), piles: self.piles, value: self.value, moves: self.moves.as_deref() };
        match &self.line {
            Some(line) => output::json_line(out, &BestLine { answer, line }),
            None => output::json_line(out, &answer),
        }
    }
}
