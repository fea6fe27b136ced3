//! Positions from standard input, each answered as it arrives.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Read, Write};

use heapbase_lookup::internal::Failure;

use super::sheet::Sheet;
use super::{Args, Format};
use crate::input::{self, Entry, Subject};
use crate::output::{self, Status, note};
use crate::progress::Pulse;
use crate::source::Source;

#[derive(serde::Serialize)]
struct BadLine {
    #[serde(flatten)]
    failure: Failure,
    line: u64,
}

/// Standard input, which sends the answers so far before it waits, and looks for a changed table after.
struct Input<'a, W> {
    source: &'a Source,
    out: &'a RefCell<W>,
    /// A sign of life for the work on what was last read, if that work can be long.
    pulse: Option<Option<Pulse>>,
}

impl<W: Write> Read for Input<'_, W> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.pulse.iter_mut().for_each(|pulse| *pulse = None);
        self.out.borrow_mut().flush()?;
        let count = io::stdin().read(bytes)?;
        self.source.check_unchanged().map_err(io::Error::other)?;
        self.pulse.iter_mut().for_each(|pulse| *pulse = Some(Pulse::start("trying the moves")));
        Ok(count)
    }
}

pub fn run(args: &Args, source: &Source) -> Status {
    if io::stdin().is_terminal() {
        note!("type one position a line; Ctrl-D ends");
    }
    let (out, mut bad_lines) = (RefCell::new(output::stdout()), 0);
    let mut sheet = (args.format == Some(Format::Csv)).then(|| Sheet::new(source));
    let stdin = Input { source, out: &out, pulse: (args.line || args.moves).then_some(None) };
    let known_games = match source {
        Source::File(_) => Vec::new(),
        Source::Game(folder, _) => folder.tables().map(|table| table.info().game()).collect(),
    };
    let subject = Subject { table: source.tables(None).ok().map(|tables| tables[0].info()), known_games };
    let answered = input::read(stdin, &args.columns, &subject, |entry: Entry| {
        let (out, line) = (&mut *out.borrow_mut(), entry.line);
        let piles = entry.piles.clone().map_err(Failure::from);
        match (piles.and_then(|piles| Ok(args.look_up(source, piles, args.moves)?)), &mut sheet) {
            (Ok(finding), Some(sheet)) => sheet.answer(out, &entry, &finding)?,
            (Ok(finding), None) => {
                if let Some(error) = &finding.withheld {
                    note!("line {line}: the moves are not listed: {error}");
                }
                finding.write_json(out)?;
            }
            (Err(mut failure), sheet) => {
                bad_lines += 1;
                failure.error = format!("line {line}: {}", failure.error);
                if let Some(sheet) = sheet {
                    note!("error: {}", failure.error);
                    sheet.write(out, &entry, None)?;
                } else {
                    output::json_line(out, &BadLine { failure, line })?;
                }
            }
        }
        Ok(())
    });
    answered.or_else(|error| Ok::<_, anyhow::Error>(output::unless_closed(Err(error.downcast()?))?))?;
    if bad_lines > 0 {
        note!("error: {} could not be answered", output::counted(bad_lines, "line"));
    }
    output::finish(out.into_inner(), bad_lines == 0)
}
