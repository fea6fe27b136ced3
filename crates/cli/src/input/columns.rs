//! The position in a row of a table.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow};
use csv::StringRecord;
use heapbase_core::Position;
use heapbase_core::game::Features;
use heapbase_core::text::cells::{Kind, bare, is_hash_cell, kind, piles_in, uncommented_cell};
use heapbase_core::text::{
    Content, PileColumns, PositionError, SURE_WORDS, column_title, is_sum, names_pile, parse_cell,
    parse_saved, refuse_thousands,
};

use super::state::{self, Part};
use super::subject::{SUBJECT_COLUMNS, Subject};
use crate::output::note;

pub struct Columns {
    names: Vec<String>,
    /// In the piles' order.
    piles: Vec<usize>,
    /// Whether `piles` is one column, whose cells are whole positions.
    whole: bool,
    /// The columns that give the state or the side to move.
    parts: Vec<(usize, Part)>,
    /// The columns that are left out for holding no numbers, each with how many words it has held. A number in
    /// such a column is an error until there have been [`SURE_WORDS`].
    doubted: Vec<(usize, usize)>,
    /// Whether any column may be left out that has not been reported.
    unreported: bool,
    /// Where the [`SUBJECT_COLUMNS`] are, unless `--columns` has chosen the piles.
    subject: [Option<usize>; 2],
}

/// The column that `--columns` means by a name or, failing that, by a number.
pub fn find(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim();
    let exact = names.iter().position(|name| name == wanted);
    let any_case = || names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
    let numbered = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < names.len());
    exact.or_else(any_case).or_else(numbered)
}

impl Columns {
    /// The columns `wanted`, if any are. Otherwise those that are plainly piles, going by a `sample` of the rows.
    pub fn new(
        names: Vec<String>,
        wanted: &[String],
        sample: &[StringRecord],
        features: &Features,
    ) -> Result<Self> {
        let cells = |column| sample.iter().filter_map(move |row| row.get(column));
        let part = |column: usize| Some((column, Part::of(&names[column], cells(column), features)?));
        let mut parts: Vec<_> = (0..names.len()).filter_map(part).collect();
        if !wanted.is_empty() {
            let missing = |name| format!("--columns: there is no column {name:?} among {}", names.join(", "));
            let piles = wanted.iter().map(|name| find(&names, name).with_context(|| missing(name)));
            let piles: Vec<usize> = piles.collect::<Result<_>>()?;
            let whole = matches!(piles[..], [only] if !names_pile(&names[only]));
            parts.retain(|(column, _)| !piles.contains(column));
            return Ok(Self {
                names,
                parts,
                piles,
                whole,
                doubted: Vec::new(),
                unreported: false,
                subject: [None; 2],
            });
        }
        let contents: Vec<Content> = (0..names.len())
            .map(|column| Content::of(cells(column).map(|cell| state::split_line(cell, features).0)))
            .collect();
        // Under the name of a label, a column is never taken for a pile.
        let mut candidates = names.clone();
        parts.iter().for_each(|(column, _)| candidates[*column] = "label".to_owned());
        let PileColumns { piles, whole, wordy } =
            PileColumns::choose(&candidates, &contents).map_err(|unclear| {
                let likely =
                    unclear.likely.iter().map(|&at| names[at].as_str()).collect::<Vec<_>>().join(",");
                match likely.as_str() {
                    "" => anyhow!("{unclear}; choose among {} with --columns", names.join(", ")),
                    _ if likely.contains(' ') => {
                        anyhow!("{unclear}; name them, as in --columns \"{likely}\"")
                    }
                    _ => anyhow!("{unclear}; name them, as in --columns {likely}"),
                }
            })?;
        // The sample's rows are still to be read, and their words are counted then.
        let doubted = wordy.into_iter().filter(|&at| !matches!(contents[at], Content::Words(SURE_WORDS..)));
        let subject = SUBJECT_COLUMNS.map(|name| find(&names, name));
        Ok(Self {
            names,
            parts,
            piles,
            whole,
            doubted: doubted.map(|at| (at, 0)).collect(),
            unreported: true,
            subject,
        })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The game and the play that `row` says it is of. Either may be empty.
    fn subject<'a>(&self, row: &'a StringRecord) -> [&'a str; 2] {
        self.subject.map(|column| column.and_then(|column| row.get(column)).unwrap_or_default())
    }

    pub fn is_pile(&self, column: usize) -> bool {
        self.piles.contains(&column)
    }

    fn is_read(&self, column: usize) -> bool {
        self.is_pile(column) || self.parts.iter().any(|(own, _)| *own == column)
    }

    /// Whether every column with a name is a pile, in the order written.
    pub fn all_piles(&self) -> bool {
        let named = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        self.piles.iter().copied().eq(0..named)
    }

    /// Says which columns are left out, but for those in `told`.
    pub fn report(&mut self, row: &StringRecord, told: &mut HashSet<String>) {
        if !std::mem::take(&mut self.unreported) {
            return;
        }
        let mut new = Vec::new();
        for column in Vec::from_iter((0..self.names.len()).filter(|&column| !self.is_read(column))) {
            if self.names[column].is_empty() && row.get(column).is_none_or(|cell| bare(cell).is_empty()) {
                self.unreported = true;
            } else if told.insert(column_title(&self.names, column)) {
                new.push(column_title(&self.names, column));
            }
        }
        if !new.is_empty() {
            note!("note: left out, as not piles: {}; --columns chooses others", new.join(", "));
        }
    }

    /// Reads the position in `row`: its `piles`, and what it has `beyond_piles`.
    pub fn read(
        &mut self,
        row: &StringRecord,
        subject: &Subject,
        piles: &mut Vec<i64>,
        beyond_piles: &mut Position,
    ) -> Result<(), PositionError> {
        subject.check(self.subject(row))?;
        // A column of whole positions may have the state after the piles, as the CSV that is written here does.
        if let [column] = self.piles[..]
            && self.whole
            && let Some(cell) = row.get(column)
            && let (numbers, words) = state::split_line(bare(cell), &subject.features)
            && !words.is_empty()
        {
            parse_saved(numbers, piles)?;
            *beyond_piles = state::in_words(words, &subject.features)?;
        } else {
            self.read_piles(row, subject, piles)?;
        }
        if !self.parts.is_empty() {
            *beyond_piles =
                state::in_columns(&self.parts, row, &subject.features, std::mem::take(beyond_piles))
                    .map_err(|(column, fault)| self.in_column(&fault, column))?;
        }
        Ok(())
    }

    fn in_column(&self, fault: &PositionError, column: usize) -> PositionError {
        PositionError::new(format!("{fault} (in the column {})", column_title(&self.names, column)))
    }

    fn read_piles(
        &mut self,
        row: &StringRecord,
        subject: &Subject,
        piles: &mut Vec<i64>,
    ) -> Result<(), PositionError> {
        // A comment starts in a pile's cell or past the last column, since a name may have a # in it. A # in the place
        // of a pile may be a failed formula, in any language.
        let starts_comment = |&column: &usize| {
            uncommented_cell(&row[column]).len() < row[column].len()
                && (column >= self.names.len() || self.is_pile(column) && !is_hash_cell(&row[column]))
        };
        let has_hash = row.as_slice().as_bytes().contains(&b'#');
        let comment = has_hash.then(|| (0..row.len()).find(starts_comment)).flatten().unwrap_or(usize::MAX);
        let cell = |column: usize| match row.get(column) {
            Some(cell) if column < comment => cell,
            Some(cell) if column == comment => uncommented_cell(cell),
            _ => "",
        };
        if let Some(last) = (self.names.len()..row.len()).rfind(|&column| !bare(cell(column)).is_empty()) {
            let (cells, columns) = (last + 1, self.names.len());
            return Err(PositionError::new(format!(
                "the row has {cells} cells for {columns} columns: give each column a name, and start a title with #"
            )));
        }
        if !self.is_pile(0) && is_sum(bare(cell(0)).trim_end_matches(':')) {
            return Err(PositionError::new("the row adds up the others, and is no position"));
        }
        self.check_doubted(cell)?;

        piles.clear();
        let Some(last) = self.piles.iter().rposition(|&column| !bare(cell(column)).is_empty()) else {
            return Err(PositionError::new("the row has no piles: write 0 for the empty position"));
        };
        self.piles[..=last].iter().try_for_each(|&column| {
            let before = if self.whole { 0 } else { piles.len() };
            let read = match bare(cell(column)) {
                "" => {
                    Err(PositionError::new("a cell before the last pile is empty: write 0 for an empty pile"))
                }
                text if self.whole => refuse_thousands(text, &[',']).and_then(|()| parse_saved(text, piles)),
                text => parse_cell(text, piles),
            };
            read.and_then(|()| subject.check_signs(&piles[before..]))
                .map_err(|fault| self.in_column(&fault, column))
        })
    }

    fn check_doubted<'a>(&mut self, cell: impl Fn(usize) -> &'a str) -> Result<(), PositionError> {
        for (column, words) in self.doubted.iter_mut().filter(|(_, words)| *words < SURE_WORDS) {
            if kind(cell(*column)) == Kind::Text {
                *words += 1;
            } else if piles_in(cell(*column)).is_some() {
                let holds = if *words > 0 { "both text and numbers" } else { "a number" };
                return Err(PositionError::new(format!(
                    "the column {} holds {holds}, and may or may not be a pile: name the piles with --columns",
                    column_title(&self.names, *column)
                )));
            }
        }
        Ok(())
    }
}
