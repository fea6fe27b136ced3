//! What the first rows say about the rest: which are titles, which is the header, and what parts cells.

use anyhow::{Result, anyhow, bail};
use csv::StringRecord;
use heapbase_core::game::Features;
use heapbase_core::text::cells::{Kind, bare, is_blank, is_hash_cell, kind, piles_in, uncommented};
use heapbase_core::text::{is_label, is_unnamed, names_pile, names_position, pile_columns};

use super::columns::{Columns, find};
use super::splitter::{Splitter, delimiter_of};
use super::state::Part;

pub enum Layout {
    /// Each line is a position as it would be typed. A line that reads as one number with one of
    /// `marks` between its thousands is refused.
    Lines {
        name: Option<String>,
        marks: &'static [char],
    },
    Table(Box<Splitter>, Columns),
}

impl Layout {
    pub const LINES: Self = Self::Lines { name: None, marks: &[] };
}

/// One of the first rows, parted at its own delimiter.
pub struct Row {
    text: String,
    delimiter: Option<char>,
    cells: Vec<String>,
}

/// Parts the first rows, and chooses the layout from them.
pub struct Chooser<'a> {
    /// What `--columns` names.
    wanted: &'a [String],
    features: &'a Features,
    /// From a line such as `sep=;`.
    pub delimiter: Option<char>,
    splitters: Vec<(char, Splitter)>,
}

impl Row {
    /// How many cells have something in them.
    fn width(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn count(&self, wanted: Kind) -> usize {
        self.cells.iter().filter(|cell| kind(cell) == wanted).count()
    }

    /// pandas numbers the columns that have no names: `,0,1,2`.
    fn is_numbering(&self) -> bool {
        let (first, rest) = (&self.cells[0], &self.cells[1..]);
        first.is_empty() && !rest.is_empty() && rest.iter().zip(0..).all(|(cell, n)| cell.parse() == Ok(n))
    }

    /// Whether the row is `0,1,2`, which is a position, and also pandas' header where it leaves out its index.
    pub fn counts_from_zero(&self) -> bool {
        self.is_wide() && self.cells.iter().zip(0..).all(|(cell, n)| cell.parse() == Ok(n))
    }

    /// The names of the columns, if the row heads a frame that pandas printed. The `next` row then starts with its
    /// index, or the index's name, under the header's indent.
    fn frame_names(&self, next: &Row) -> Option<Vec<String>> {
        let names: Vec<String> =
            [""].into_iter().chain(self.text.split_whitespace()).map(String::from).collect();
        let index = next.text.split_whitespace().next()?;
        let is_under_indent = indent(&next.text) + index.chars().count() < indent(&self.text);
        let width = next.text.split_whitespace().count();
        let is_aligned = next.text.trim_end().chars().count() == self.text.trim_end().len();
        let fits = width >= names.len() && (is_aligned || self.text.trim_start().starts_with('0'))
            || width == 1 && kind(index) == Kind::Text;
        (may_head_frame(&self.text) && is_under_indent && fits).then_some(names)
    }

    fn is_position(&self) -> bool {
        piles_in(&self.text).is_some()
    }

    /// Whether the cells after the first are 1, 2, 3 and so on.
    fn numbers_piles(&self) -> bool {
        self.cells[1..].iter().zip(1..).all(|(cell, n)| cell.parse() == Ok(n))
    }

    /// Whether any cell is a name like `pile1`, or several are like `a`, `b`.
    fn names_piles(&self) -> bool {
        let is_name = |&&column: &&usize| kind(&self.cells[column]) == Kind::Text;
        self.cells.iter().any(|cell| names_pile(cell))
            || pile_columns(&self.cells).iter().filter(is_name).count() > 1
    }

    /// Whether the row has names that only a header would have.
    pub fn is_plainly_header(&self) -> bool {
        let named = self.is_wide() && self.cells.iter().any(|cell| is_label(cell)) || self.names_piles();
        let numbers_piles = is_label(&self.cells[0]) && self.numbers_piles();
        self.is_numbering()
            || named && (numbers_piles || self.cells.iter().all(|cell| piles_in(cell).is_none()))
    }

    /// Whether the row has no number in it, and so is no reason to stop waiting for more rows.
    pub fn is_words(&self) -> bool {
        let is_number = |word: &str| piles_in(word.strip_suffix(['.', ')']).unwrap_or(word)).is_some();
        let words: Vec<bool> = self.text.split_whitespace().map(is_number).collect();
        let spaced_numbers =
            words.starts_with(&[true]) || self.delimiter.is_none() && words.ends_with(&[true, true]);
        let is_name = |cell: &String| kind(cell) != Kind::Number || is_unnamed(cell);
        self.is_plainly_header() || !spaced_numbers && self.cells.iter().all(is_name)
    }

    /// Whether the row has a number among its words, and so might have been meant as a position.
    pub fn is_doubtful(&self) -> bool {
        !self.is_wide()
            && !self.is_plainly_header()
            && self.text.split_whitespace().any(|word| piles_in(word).is_some())
    }

    pub fn is_wide(&self) -> bool {
        self.width() > 1
    }

    pub fn has_names(&self, names: &[String]) -> bool {
        self.cells == names
    }
}

impl<'a> Chooser<'a> {
    pub fn new(wanted: &'a [String], features: &'a Features) -> Self {
        Self { wanted, features, delimiter: None, splitters: Vec::new() }
    }

    fn split(&mut self, text: &str, delimiter: char) -> StringRecord {
        let known = self.splitters.iter().position(|(own, _)| *own == delimiter);
        let at = known.unwrap_or_else(|| {
            self.splitters.push((delimiter, Splitter::new(delimiter)));
            self.splitters.len() - 1
        });
        let mut cells = StringRecord::new();
        self.splitters[at].1.split(text, &mut cells);
        cells
    }

    fn row_at(&mut self, text: &str, delimiter: Option<char>) -> Row {
        let cells = self.split(text, delimiter.unwrap_or(','));
        let mut cells: Vec<String> = cells.iter().map(|cell| bare(cell).to_owned()).collect();
        cells.resize(cells.len().max(1), String::new());
        Row { text: text.to_owned(), delimiter, cells }
    }

    /// The row that `text` is; `None` for a blank line or a comment. Only a row `in_table` can start with `#`.
    pub fn row(&mut self, text: &str, in_table: bool) -> Option<Row> {
        if !is_blank(uncommented(text)) {
            return Some(self.parted(text));
        }
        if in_table {
            let row = self.row_at(text, self.delimiter.or_else(|| delimiter_of(text)).or(Some(' ')));
            return is_hash_row(text, row.cells.iter().map(String::as_str)).then_some(row);
        }
        // A spreadsheet's first column can be called #.
        let row = self.in_comment(text)?;
        let names_all = row.cells.iter().all(|name| is_label(name) || names_pile(name));
        let leaves_out = names_all && row.cells.iter().any(|name| is_label(name));
        (leaves_out || row.cells[0].is_empty()).then_some(row)
    }

    /// The names in a comment, if it has several.
    fn in_comment(&mut self, text: &str) -> Option<Row> {
        let comment = text.trim_start().strip_prefix('#')?.trim_start_matches(' ');
        Some(self.parted(comment)).filter(|row| row.is_wide() && row.is_words())
    }

    /// NumPy writes its header as a comment. A `comment` is the header if it names piles, and has a name for each cell
    /// of the `first` row.
    pub fn commented_header(&mut self, comment: &str, first: &Row) -> Option<Row> {
        let header = self.in_comment(comment).filter(Row::names_piles)?;
        (self.row_at(uncommented(&first.text), header.delimiter).cells.len() == header.cells.len())
            .then_some(header)
    }

    /// The words of a line as cells, with `Pile 1` as one.
    fn spaced(&mut self, text: &str) -> Row {
        let mut row = self.row_at(uncommented(text), Some(' '));
        row.cells.dedup_by(|word, before| {
            let joined = format!("{before} {word}");
            let joins =
                before.len() == "pile".len() && word.len() <= 2 && names_pile(before) && names_pile(&joined);
            if joins {
                *before = joined;
            }
            joins
        });
        row
    }

    /// Spaces part a line of words only if those look like names, and not like a title.
    fn parted(&mut self, text: &str) -> Row {
        let delimiter = self.delimiter.or_else(|| delimiter_of(text));
        if delimiter.is_none() {
            let words = self.spaced(text);
            let is_name = |word: &String| {
                let is_part = || Part::of(word, std::iter::empty(), self.features).is_some();
                kind(word) == Kind::Text
                    && (is_label(word) || is_part() || names_pile(word) || word.chars().count() <= 2)
            };
            let numbered =
                ["id", "index", "no.", "nr", "nr."].contains(&words.cells[0].to_lowercase().as_str());
            let in_series = words.names_piles() && pile_columns(&words.cells).len() > 1;
            let named = numbered || in_series || words.cells.iter().all(is_name);
            if words.is_wide() && (named || self.is_wanted(&words)) {
                return words;
            }
        }
        self.row_at(text, delimiter)
    }

    /// The words of what seems a title, if each stands over a column of the `rows` and so may be its name.
    fn names_in_title(&mut self, title: &Row, rows: &[Row]) -> Option<Vec<String>> {
        let words = self.spaced(&title.text);
        let is_title =
            title.text.trim_end().ends_with(':') || words.cells.iter().any(|word| names_position(word));
        let width = |row: &Row| row.text.split_whitespace().count();
        let fits = |row: &Row| row.delimiter.is_none() && piles_in(&row.text) == Some(width(row));
        let named = if words.is_wide() { !is_title } else { is_label(&words.cells[0]) };
        (named && rows.iter().all(fits) && rows.iter().map(width).max() == Some(words.cells.len()))
            .then_some(words.cells)
    }

    /// Whether the row has all the names that `--columns` gives. A 0 is no column's number.
    fn is_wanted(&self, row: &Row) -> bool {
        let is_name = |wanted: &&String| !wanted.trim().parse().is_ok_and(|number: usize| number > 0);
        self.wanted.iter().any(|wanted| is_name(&wanted))
            && self.wanted.iter().filter(is_name).all(|name| find(&row.cells, name).is_some())
    }

    /// The layout of an input that starts with `rows`, or has `ended` after them, and how many of those are no positions.
    pub fn choose(&mut self, rows: &[Row], ended: bool) -> Result<(Layout, usize)> {
        if let Some(at) = rows.iter().position(|row| !row.is_words())
            && let Some(names) = rows.get(at + 1).and_then(|next| rows[at].frame_names(next))
        {
            let skipped = at + 1 + usize::from(rows[at + 1].text.split_whitespace().count() == 1);
            return Ok((self.table(' ', names, &rows[skipped..])?, skipped));
        }
        let Some(at) = self.header(rows, ended) else { return Ok((self.without_header(rows)?, 0)) };
        let (header, rows) = (&rows[at], &rows[at + 1..]);
        // A title may have a comma in it, over lines that have none.
        let is_line = |row: &Row| row.delimiter.is_none() && piles_in(&row.text) > Some(header.width());
        let is_title =
            header.delimiter == Some(',') && !header.is_plainly_header() && rows.iter().any(is_line);
        let has_names = header.cells[1..].iter().any(|name| !name.is_empty()) && !is_title;
        let is_table = has_names || self.is_wanted(header);
        if let Some(names) =
            self.names_in_title(header, rows).filter(|_| !is_table && header.delimiter.is_none())
        {
            let table = self.table(' ', names, rows);
            return Ok((table.map_err(|unclear| anyhow!("{unclear}, or start a title with #"))?, at + 1));
        }
        let layout = match header.delimiter {
            Some(delimiter) if is_table => self.table(delimiter, header.cells.clone(), rows)?,
            None if is_table => Self::one_column(&header.cells[0]),
            _ => match self.without_header(rows)? {
                Layout::Lines { .. } => Self::one_column(&header.cells[0]),
                table => table,
            },
        };
        Ok((layout, at + 1))
    }

    /// Titles are narrower than the header. A row of words after it is a bad row.
    fn header(&self, rows: &[Row], ended: bool) -> Option<usize> {
        if let Some(at) = rows.iter().position(|row| self.is_wanted(row)) {
            return Some(at);
        }
        // A name before 1, 2, 3 could be a row of piles, but not where the next row has no name.
        if let [first, second, ..] = rows
            && first.is_wide()
            && first.numbers_piles()
            && kind(&first.cells[0]) == Kind::Text
            && second.is_position()
        {
            return Some(0);
        }
        let (mut best, mut widest_data) = (None, 0);
        for (at, row) in rows.iter().enumerate().take_while(|(_, row)| !row.is_position()) {
            let merit = (row.is_wide(), row.is_plainly_header(), row.width());
            if !row.is_words() {
                widest_data = widest_data.max(row.width());
            } else if row.width() > widest_data && best.is_none_or(|(most, _)| merit > most || !most.0) {
                best = Some((merit, at));
            }
        }
        // Words alone are no titles, since nothing follows them.
        best.map(|((wide, ..), at)| if wide || at + 1 < rows.len() || !ended { at } else { 0 })
    }

    fn one_column(name: &str) -> Layout {
        let marks: &[char] = match name {
            _ if names_pile(name) => &[',', ' '],
            _ if name.contains(' ') || names_position(name) => &[],
            _ => &[','],
        };
        Layout::Lines { name: (!name.contains(' ') || marks.len() > 1).then(|| name.to_owned()), marks }
    }

    fn table(&mut self, delimiter: char, names: Vec<String>, rows: &[Row]) -> Result<Layout> {
        let sample: Vec<_> = rows.iter().map(|row| self.split(&row.text, delimiter)).collect();
        Ok(Layout::Table(
            Box::new(Splitter::new(delimiter)),
            Columns::new(names, self.wanted, &sample, self.features)?,
        ))
    }

    /// Lines, unless `--columns` gives numbers or each row has a name before or after its piles.
    fn without_header(&mut self, rows: &[Row]) -> Result<Layout> {
        let Some(first) = rows.first() else { return Ok(Layout::LINES) };
        if let Some(name) = self.wanted.iter().find(|name| name.trim().parse::<usize>().is_err()) {
            bail!(
                "--columns: the input has no header with a column {name:?}; columns can also be given by number"
            );
        }
        let delimiter = first.delimiter.unwrap_or(' ');
        if self.wanted.is_empty() && delimiter != '|' && rows.iter().any(Row::is_position) {
            return Ok(Layout::LINES);
        }
        let parted: Vec<Row> = rows.iter().map(|row| self.row_at(&row.text, Some(delimiter))).collect();
        let width = parted.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let table = self.table(delimiter, (1..=width).map(|n| format!("column{n}")).collect(), rows);
        if delimiter == '|' || !self.wanted.is_empty() {
            return table;
        }
        let Ok(Layout::Table(splitter, columns)) = table else { return Ok(Layout::LINES) };
        // A word in a single row is more likely a slip, unless it heads a row of cells.
        let sure = rows.len() > 1 || first.delimiter.is_some() && !columns.is_pile(0);
        // A word that every line repeats belongs to the number beside it, as in `Game 1`.
        let repeats =
            |column: usize| parted.iter().all(|row| row.cells.get(column) == parted[0].cells.get(column));
        let phrased =
            delimiter == ' ' && (0..width).any(|column| !columns.is_pile(column) && repeats(column));
        let named = sure && !phrased && parted[0].count(Kind::Number) > 0 && !columns.all_piles();
        Ok(if named { Layout::Table(splitter, columns) } else { Layout::LINES })
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Whether a line is like the header of a printed frame whose columns have no names: an indent, and then `0 1 2`.
pub fn may_head_frame(line: &str) -> bool {
    let counts_from =
        |first: u32| line.split_whitespace().zip(first..).all(|(word, n)| word.parse() == Ok(n));
    indent(line) >= 2 && !line.trim().is_empty() && (counts_from(0) || counts_from(1))
}

/// Whether a line of a table that looks like a comment is a row whose first cell starts with `#`, as in `#1,3,4`.
pub fn is_hash_row<'a>(text: &str, cells: impl Iterator<Item = &'a str>) -> bool {
    let after = text.trim_start_matches([' ', '"']).strip_prefix('#');
    let is_value =
        |cell: &str| piles_in(cell).is_some() || is_hash_cell(cell) && cell.contains(char::is_alphabetic);
    after.is_some_and(|after| !after.starts_with(' ')) && cells.skip(1).any(is_value)
}
