//! Answers as CSV: each row of the input, and then its value.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Write};
use std::sync::LazyLock;

use csv::ByteRecord;
use heapbase_core::text::spaced;
use heapbase_lookup::{Metric, Value};

use crate::input::{Entry, Given};

/// Where a spreadsheet may start a new cell. One that does not part cells at commas ignores our quotes.
const CELL_ENDS: [char; 3] = [';', '\t', '\n'];
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// The columns of an input that has no header.
static UNNAMED: LazyLock<[String; 1]> = LazyLock::new(|| ["position".to_owned()]);

pub struct Sheet {
    /// The metrics that an answer may have, other than the outcome.
    metrics: Vec<Metric>,
    /// The input's columns, once the header is written.
    names: Option<Vec<String>>,
    writer: csv::Writer<Finished>,
    /// The row being written, whose memory serves every row.
    row: ByteRecord,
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
    /// A sheet with a column for each of the `possible` metrics.
    pub fn new(possible: &[Metric]) -> Self {
        let metrics = Metric::ALL
            .into_iter()
            .filter(|metric| metric.has_amount() && possible.contains(metric))
            .collect();
        // The writer quotes any cell that holds its comment character.
        let writer =
            csv::WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(Finished::default());
        Self { metrics, names: None, writer, row: ByteRecord::new() }
    }

    /// Writes a row, after a header if its columns are new. Without a value, those cells are empty.
    pub fn write(&mut self, out: &mut impl Write, entry: &Entry, value: Option<Value>) -> io::Result<()> {
        let names = if entry.names.is_empty() { &UNNAMED[..] } else { entry.names };
        let mut is_same = self.names.as_deref() == Some(names);
        // What could not be read stays under the header that there is.
        let unread = entry.names.is_empty() && value.is_none();
        let fits = |old: &Vec<String>| unread || names.iter().all(|name| old.contains(name));
        if !is_same && !self.names.as_ref().is_some_and(fits) {
            self.write_header(names)?;
            is_same = true;
        }
        let (columns, row) = (self.names.as_deref().unwrap_or_default(), &mut self.row);
        row.clear();
        match entry.given {
            Given::Cells(cells) if is_same && cells.len() == columns.len() => {
                cells.iter().for_each(|cell| push_inert(row, cell));
            }
            _ => fitted_cells(entry, names, columns).iter().for_each(|cell| push_inert(row, cell)),
        }
        row.push_field(value.map_or("", |value| value.outcome().name()).as_bytes());
        let mut digits = itoa::Buffer::new();
        for &metric in &self.metrics {
            let amount = value.filter(|value| value.metric() == metric).and_then(|value| value.number());
            row.push_field(amount.map_or("", |amount| digits.format(amount)).as_bytes());
        }
        self.writer.write_byte_record(row)?;
        self.writer.flush()?;
        let mut finished = self.writer.get_ref().0.take();
        let written = out.write_all(&finished);
        finished.clear();
        self.writer.get_ref().0.set(finished);
        written
    }

    /// A column of the input that has the name of one of ours becomes `given_outcome` or the like.
    fn write_header(&mut self, names: &[String]) -> io::Result<()> {
        let ours: Vec<&str> =
            ["outcome"].into_iter().chain(self.metrics.iter().map(|metric| metric.name())).collect();
        let given = names.iter().map(|name| match ours.iter().any(|own| own.eq_ignore_ascii_case(name)) {
            true => format!("given_{name}").into(),
            false => Cow::from(name),
        });
        self.row.clear();
        given.chain(ours.iter().copied().map(Cow::from)).for_each(|name| push_inert(&mut self.row, &name));
        self.writer.write_byte_record(&self.row)?;
        self.names = Some(names.to_vec());
        Ok(())
    }
}

/// One cell for each of the sheet's `columns`, from an entry whose own columns have these `names`.
fn fitted_cells<'a>(entry: &Entry<'a>, names: &[String], columns: &[String]) -> Vec<Cow<'a, str>> {
    let mut cells: Vec<Cow<str>> = match (&entry.given, &entry.piles) {
        (&Given::Cells(cells), _) if columns == names => cells.iter().map(Cow::from).collect(),
        (&Given::Cells(cells), _) => {
            let cell = |column| names.iter().position(|name| name == column).and_then(|at| cells.get(at));
            columns.iter().map(|column| cell(column).unwrap_or_default().into()).collect()
        }
        (Given::Text(_), Ok(piles)) if columns.len() == 1 => {
            vec![(spaced(piles) + &entry.beyond_piles.beyond_piles()).into()]
        }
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
    cells
}

/// Adds a cell to `row`, such that no spreadsheet takes any part of the cell for a formula.
fn push_inert(row: &mut ByteRecord, cell: &str) {
    // A spreadsheet that parts cells at something other than commas joins the first cell to the next.
    let is_number =
        || !row.is_empty() && !cell.contains(CELL_ENDS) && cell.trim().parse().is_ok_and(f64::is_finite);
    if cell.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') || is_number() {
        return row.push_field(cell.as_bytes());
    }
    let mut text = String::with_capacity(cell.len());
    for piece in cell.split_inclusive(CELL_ENDS) {
        if piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS) {
            text.push('\'');
        }
        text += piece;
    }
    row.push_field(text.as_bytes());
}
