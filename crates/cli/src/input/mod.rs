//! Positions from a file as people save it: lines, a table with columns, or JSON. Each is passed on
//! as soon as it has arrived.

mod columns;
mod json;
mod layout;
mod splitter;
mod state;
mod stream;
mod subject;

use std::collections::HashSet;
use std::io::Read;

use anyhow::{Result, bail};
use csv::StringRecord;
use heapbase_core::Position;
use heapbase_core::text::cells::{bare, is_blank, uncommented};
use heapbase_core::text::{MAX_LINE_BYTES, PositionError, SAMPLE_ROWS, parse_saved, refuse_thousands};
use serde_json::Value;

use self::columns::Columns;
use self::layout::{Chooser, Layout, is_hash_row, may_head_frame};
use self::state::Part;
use self::stream::Stream;
use self::subject::SUBJECT_COLUMNS;
pub use self::subject::Subject;
use crate::output::note;

/// One position of the input, or what should have been one.
pub struct Entry<'a> {
    pub line: u64,
    pub piles: Result<&'a [i64], PositionError>,
    /// Has the state and the side to move, as far as the input gives them.
    pub beyond_piles: &'a Position,
    /// The names of the input's columns; none if it has no header.
    pub names: &'a [String],
    pub given: Given<'a>,
}

impl Entry<'_> {
    pub fn position(&self) -> Result<Position, PositionError> {
        self.piles.clone().map(|piles| self.beyond_piles.with_piles(piles.to_vec()))
    }

    /// The piles, in the memory of `narrow`, if the entry has nothing else and a dense table's numbers hold them.
    #[inline]
    pub fn plain<'a>(&self, narrow: &'a mut Vec<u32>) -> Option<&'a [u32]> {
        let piles = *self.piles.as_ref().ok()?;
        narrow.clear();
        narrow.extend(piles.iter().map(|&pile| pile as u32));
        let fits = piles.iter().all(|&pile| u32::try_from(pile).is_ok());
        (fits && self.beyond_piles.is_piles_alone()).then_some(narrow)
    }
}

/// What the input said.
pub enum Given<'a> {
    Cells(&'a StringRecord),
    Text(&'a str),
}

/// Calls `answer` with each entry of `input`. The piles are in the columns `wanted`, if any are. Otherwise a row
/// must not be of another game or play than the `subject`.
pub fn read(
    input: impl Read,
    wanted: &[String],
    subject: &Subject,
    mut answer: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let (mut stream, mut answered) = (Stream::new(input)?, false);
    let mut reader = Reader {
        answer: |entry: Entry| {
            answered = true;
            answer(entry)
        },
        wanted,
        subject,
        chooser: Chooser::new(wanted, &subject.features),
        told: HashSet::new(),
        cells: StringRecord::new(),
        piles: Vec::new(),
        members: None,
        hash_numbered: false,
    };
    let mut layout = reader.start(&mut stream)?;
    while stream.byte(0)?.is_some() {
        let in_lines = matches!(layout, Layout::Lines { .. });
        let end = if in_lines { stream.line_end(0)? } else { stream.row_end(0)? };
        let text = &stream.rest()[..end];
        if in_lines && json::starts(text) {
            json::each_element(&mut stream, |line, element| reader.element(line, element))?;
        } else if reader.row(&mut layout, stream.line(), text)? {
            stream.take_line(end)?;
        } else {
            layout = reader.start(&mut stream)?;
        }
    }
    if reader.hash_numbered && !answered {
        bail!(
            "every line is a comment: if # numbers the positions, give the columns a header, or write 1. for #1"
        );
    }
    Ok(())
}

struct Reader<'a, F> {
    answer: F,
    wanted: &'a [String],
    subject: &'a Subject<'a>,
    chooser: Chooser<'a>,
    /// The columns that have been reported as left out.
    told: HashSet<String>,
    cells: StringRecord,
    piles: Vec<i64>,
    /// The columns that the last JSON object's members made.
    members: Option<Columns>,
    /// Whether a comment has started like a row's number: `#1`.
    hash_numbered: bool,
}

impl<F: FnMut(Entry) -> Result<()>> Reader<'_, F> {
    /// Chooses the layout, and takes the titles and the header. It waits for the first row with a
    /// number, and looks at later ones only if they have arrived.
    fn start<R: Read>(&mut self, stream: &mut Stream<R>) -> Result<Layout> {
        let (mut rows, mut ends, mut at, mut waiting) = (Vec::new(), Vec::new(), 0, true);
        let (mut comment, mut in_table) = (String::new(), false);
        while rows.len() < SAMPLE_ROWS && at < 4 * MAX_LINE_BYTES {
            let arrived =
                if waiting { stream.byte(at)?.is_some() } else { stream.rest()[at..].contains('\n') };
            if !arrived {
                break;
            }
            let end = stream.row_end(at)?;
            let text = stream.rest()[at..end].trim_start_matches('\u{feff}');
            if end - at > MAX_LINE_BYTES || json::starts(text) {
                break;
            }
            if let Some(delimiter) = declared_delimiter(text).filter(|_| rows.is_empty()) {
                self.chooser.delimiter = Some(delimiter);
            } else if let Some(row) = self.chooser.row(
                if in_table || !self.wanted.is_empty() {
                    text
                } else {
                    state::split_line(text, &self.subject.features).0
                },
                in_table,
            ) {
                if waiting && !in_table && !row.is_words() && rows.iter().all(layout::Row::is_words) {
                    // Taking all up to the row's own line takes this header too.
                    let header = self.chooser.commented_header(&comment, &row);
                    ends.extend(header.as_ref().map(|_| at.checked_sub(1)));
                    rows.extend(header);
                }
                in_table |= waiting && row.is_words() && row.is_wide();
                // Only the next row tells a printed frame's header from a position.
                waiting &= row.is_words() || may_head_frame(text);
                rows.push(row);
                ends.push(Some(end));
            } else if !is_blank(text) {
                self.hash_numbered |= is_hash_numbered(text);
                text.clone_into(&mut comment);
            }
            at = end + 1;
            if rows.is_empty() {
                stream.take(std::mem::take(&mut at));
            }
        }
        let (layout, skipped) = self.chooser.choose(&rows, waiting && stream.byte(at)?.is_none())?;
        if let Some(header) = skipped.checked_sub(1) {
            ends[header].map_or(Ok(()), |end| stream.take_line(end))?;
            if header > 0 || rows[0].is_doubtful() {
                note!("note: took all up to line {} for a title or header", stream.line() - 1);
            }
        } else if self.wanted.is_empty() && rows.first().is_some_and(layout::Row::counts_from_zero) {
            note!(
                "note: the first row counts from 0, and is taken for a position; if it is pandas' header, name the \
                 piles, as in --columns 0,1"
            );
        }
        Ok(layout)
    }

    /// Passes a row on. False if it is the header of a further table, as in files that were joined.
    fn row(&mut self, layout: &mut Layout, line: u64, text: &str) -> Result<bool> {
        let text = text.trim_start_matches('\u{feff}');
        let content = uncommented(text);
        if text.len() <= MAX_LINE_BYTES && is_blank(content) {
            let Layout::Table(splitter, _) = layout else { return Ok(true) };
            splitter.split(text, &mut self.cells);
            if !is_hash_row(text, self.cells.iter()) {
                return Ok(true);
            }
        }
        let mut beyond_piles = Position::default();
        let (read, names, given) = match layout {
            _ if text.len() > MAX_LINE_BYTES => (Err(PositionError::too_long()), &[][..], Given::Text("")),
            Layout::Lines { name, marks } => {
                let read = if marks.is_empty() { Ok(()) } else { refuse_thousands(bare(content), marks) };
                (
                    read.and_then(|()| read_line(content, self.subject, &mut self.piles, &mut beyond_piles)),
                    name.as_slice(),
                    Given::Text(text),
                )
            }
            Layout::Table(splitter, columns) => {
                // Of the tables that spaces part, only a printed frame has an unnamed column.
                if splitter.delimiter() == ' ' && columns.names()[0].is_empty() && may_head_frame(text) {
                    return Ok(false);
                }
                splitter.split(text, &mut self.cells);
                let read = columns.read(&self.cells, self.subject, &mut self.piles, &mut beyond_piles);
                columns.report(&self.cells, &mut self.told);
                let is_typed = || self.cells.len() == 1 || text.trim_start().starts_with(['[', '(']);
                if read.is_err() && columns.all_piles() && is_typed() {
                    (
                        read_line(content, self.subject, &mut self.piles, &mut beyond_piles),
                        columns.names(),
                        Given::Text(text),
                    )
                } else {
                    (read, columns.names(), Given::Cells(&self.cells))
                }
            }
        };
        if read.is_err()
            && text.len() <= MAX_LINE_BYTES
            && let Some(row) = self.chooser.row(text, false)
        {
            if row.has_names(names) {
                return Ok(true);
            }
            if row.is_plainly_header() && self.wanted.is_empty() && row.is_wide() {
                return Ok(false);
            }
        }
        let piles = read.map(|()| &self.piles[..]);
        (self.answer)(Entry { line, piles, beyond_piles: &beyond_piles, names, given })?;
        Ok(true)
    }

    /// Passes on an element of JSON: an array or a string that is a position, or an object.
    fn element(&mut self, line: u64, element: Result<&str, PositionError>) -> Result<()> {
        let (text, mut beyond_piles) = (element.as_ref().map_or("", |text| text), Position::default());
        let read = match element.clone() {
            Ok(text) if text.starts_with('{') => match serde_json::from_str(text) {
                Ok(json::Members(members)) => return self.object(line, members),
                Err(fault) => Err(PositionError::new(format!("the object is not JSON: {fault} of it"))),
            },
            Ok(_) if !self.wanted.is_empty() => {
                Err(PositionError::new("an array has no columns for --columns"))
            }
            other => other.and_then(|text| {
                read_line(&text.replace(['\n', '\t'], " "), self.subject, &mut self.piles, &mut beyond_piles)
            }),
        };
        if read.is_err() && json::is_header(text) {
            bail!("line {line}: an array names the columns: save one object for each position, or CSV");
        }
        (self.answer)(Entry {
            line,
            piles: read.map(|()| &self.piles[..]),
            beyond_piles: &beyond_piles,
            names: &[],
            given: Given::Text(text),
        })
    }

    /// An object is a row, whose columns are its members.
    fn object(&mut self, line: u64, members: Vec<(String, Value)>) -> Result<()> {
        if let Some((_, Value::Array(positions))) = members.iter().find(|(name, _)| name == "positions") {
            if positions.iter().any(Value::is_number) {
                let fault = "\"positions\" holds numbers: put each position in an array of its own";
                return self.element(line, Err(PositionError::new(fault)));
            }
            let stated = |column: &str| {
                let member = members.iter().find(|(name, _)| name.eq_ignore_ascii_case(column));
                member
                    .and_then(|(_, value)| value.as_str())
                    .filter(|_| self.wanted.is_empty())
                    .unwrap_or_default()
            };
            if let Err(fault) = self.subject.check(SUBJECT_COLUMNS.map(stated)) {
                return self.element(line, Err(fault));
            }
            let is_part = |(name, _): &(String, Value)| {
                Part::of(name, std::iter::empty(), &self.subject.features).is_some()
            };
            if members.iter().any(is_part) {
                let fault =
                    "give the state and the side to move with each position, or with --state and --turn";
                return self.element(line, Err(PositionError::new(fault)));
            }
            return positions.iter().try_for_each(|position| self.element(line, Ok(&position.to_string())));
        }
        let fault = members.iter().find_map(|(name, value)| match value {
            Value::String(_) if name == "error" => Some("the object is an error, and no position"),
            Value::Object(_) if name != "piles" && members.iter().all(|(_, value)| value.is_object()) => {
                Some("the object holds whole columns: save one object for each position (orient=\"records\")")
            }
            _ => None,
        });
        if let Some(fault) = fault {
            return self.element(line, Err(PositionError::new(fault)));
        }
        let cells: StringRecord = members.iter().map(|(_, value)| json::cell(value)).collect();
        let names: Vec<String> = members.into_iter().map(|(name, _)| name).collect();
        let columns = match self.members.take().filter(|columns| columns.names() == names) {
            Some(columns) => Ok(columns),
            None => Columns::new(names, self.wanted, std::slice::from_ref(&cells), &self.subject.features),
        };
        let columns = match columns {
            Ok(columns) => self.members.insert(columns),
            Err(fault) => return self.element(line, Err(PositionError::new(fault.to_string()))),
        };
        let mut beyond_piles = Position::default();
        let read = columns.read(&cells, self.subject, &mut self.piles, &mut beyond_piles);
        columns.report(&cells, &mut self.told);
        let (piles, given) = (read.map(|()| &self.piles[..]), Given::Cells(&cells));
        (self.answer)(Entry { line, piles, beyond_piles: &beyond_piles, names: columns.names(), given })
    }
}

/// Reads a position as it would be typed: its `piles`, and then what it has `beyond_piles`.
#[inline]
fn read_line(
    text: &str,
    subject: &Subject,
    piles: &mut Vec<i64>,
    beyond_piles: &mut Position,
) -> Result<(), PositionError> {
    let (numbers, words) = state::split_line(text, &subject.features);
    parse_saved(numbers, piles)?;
    if !words.is_empty() {
        *beyond_piles = state::in_words(words, &subject.features)?;
    }
    subject.check_signs(piles)
}

fn is_hash_numbered(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|after| after.starts_with(char::is_numeric))
}

/// The delimiter in Excel's line `sep=;`.
fn declared_delimiter(line: &str) -> Option<char> {
    let line = line.trim_start_matches('"');
    let rest = line.get(..4).filter(|start| start.eq_ignore_ascii_case("sep=")).map(|_| &line[4..])?;
    rest.chars().next().filter(|&c| c == '\t' || c.is_ascii_punctuation() && c != '"')
}
