//! Answers as CSV: each row of the input, and then its value.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Write};

use heapbase_core::text::spaced;
use heapbase_lookup::{Metric, Value};

use super::Finding;
use crate::input::{Entry, Given};
use crate::output::note;
use crate::source::Source;

/// Where a spreadsheet may start a new cell. One that does not part cells at commas ignores our quotes.
const CELL_ENDS: [char; 3] = [';', '\t', '\n'];
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub struct Sheet {
    /// The metrics that an answer may have, other than the outcome.
    metrics: Vec<Metric>,
    /// The input's columns, once the header is written.
    names: Option<Vec<String>>,
    writer: csv::Writer<Finished>,
    told_period: bool,
}

/// The rows that the writer has finished.
#[derive(Default)]
struct Finished(Cell<Vec<u8>>);

impl Write for Finished {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.get_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sheet {
    pub fn new(source: &Source) -> Self {
        let tables = source.tables(None).unwrap_or_default();
        let is_stored = |metric: &Metric| tables.iter().any(|table| table.info().metric() == *metric);
        let metrics =
            Metric::ALL.into_iter().filter(|metric| metric.has_amount()).filter(is_stored).collect();
        // The writer quotes any cell that holds its comment character.
        let writer =
            csv::WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(Finished::default());
        Self { metrics, names: None, writer, told_period: false }
    }

    pub fn answer(&mut self, out: &mut impl Write, entry: &Entry, finding: &Finding) -> io::Result<()> {
        if let Some(period) = finding.table.period_for(finding.piles).filter(|_| !self.told_period) {
            note!(
                "note: heaps past the table, first in line {}, follow from its proved {period}",
                entry.line
            );
            self.told_period = true;
        }
        self.write(out, entry, Some(finding.value))
    }

    /// Writes a row, after a header if its columns are new. Without a value, those cells are empty.
    pub fn write(&mut self, out: &mut impl Write, entry: &Entry, value: Option<Value>) -> io::Result<()> {
        let position = ["position".to_owned()];
        let names = if entry.names.is_empty() { &position[..] } else { entry.names };
        // What could not be read stays under the header that there is.
        let unread = entry.names.is_empty() && value.is_none();
        if !self.names.as_ref().is_some_and(|old| unread || names.iter().all(|name| old.contains(name))) {
            self.write_header(names)?;
        }
        let columns = self.names.as_deref().unwrap_or_default();
        let mut cells: Vec<Cow<str>> = match (&entry.given, &entry.piles) {
            (Given::Cells(cells), _) if columns == names => cells.iter().map(Cow::from).collect(),
            (Given::Cells(cells), _) => {
                let cell = |column| names.iter().position(|name| name == column).and_then(|at| cells.get(at));
                columns.iter().map(|column| cell(column).unwrap_or_default().into()).collect()
            }
            (Given::Text(_), Ok(piles)) if columns.len() == 1 => vec![spaced(piles).into()],
            (Given::Text(_), Ok(piles)) => piles.iter().map(|pile| pile.to_string().into()).collect(),
            (Given::Text(text), Err(_)) => vec![Cow::from(*text)],
        };
        // Cells past the header join the last, so that the values keep their columns.
        while cells.len() > columns.len() && cells.pop_if(|cell| cell.trim().is_empty()).is_some() {}
        if cells.len() > columns.len() {
            let last = cells.split_off(columns.len() - 1).join(" ");
            cells.push(last.into());
        }
        cells.resize(columns.len(), "".into());

        cells.push(value.map_or("", |value| value.outcome().name()).into());
        for &metric in &self.metrics {
            let amount = value.filter(|value| value.metric() == metric).and_then(|value| value.amount());
            cells.push(amount.map_or("".into(), |amount| amount.to_string().into()));
        }
        self.writer.write_record(inert(cells.into_iter()))?;
        self.writer.flush()?;
        out.write_all(&self.writer.get_ref().0.take())
    }

    /// A column of the input that has the name of one of ours becomes `given_outcome` or the like.
    fn write_header(&mut self, names: &[String]) -> io::Result<()> {
        let ours: Vec<&str> =
            ["outcome"].into_iter().chain(self.metrics.iter().map(|metric| metric.name())).collect();
        let given = names.iter().map(|name| match ours.iter().any(|own| own.eq_ignore_ascii_case(name)) {
            true => format!("given_{name}").into(),
            false => Cow::from(name),
        });
        self.writer.write_record(inert(given.chain(ours.iter().copied().map(Cow::from))))?;
        self.names = Some(names.to_vec());
        Ok(())
    }
}

/// The cells of a row, such that no spreadsheet takes any part of them for a formula.
fn inert<'a>(cells: impl Iterator<Item = Cow<'a, str>>) -> impl Iterator<Item = String> {
    cells.enumerate().map(|(column, cell)| {
        // A spreadsheet that parts cells at something other than commas joins the first cell to the next.
        if column > 0 && !cell.contains(CELL_ENDS) && cell.trim().parse().is_ok_and(f64::is_finite) {
            return cell.into_owned();
        }
        let mut text = String::with_capacity(cell.len());
        for piece in cell.split_inclusive(CELL_ENDS) {
            if piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS) {
                text.push('\'');
            }
            text += piece;
        }
        text
    })
}
