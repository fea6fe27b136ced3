//! What kind of thing a table's cell holds, and where a comment starts.

use super::position::parse_saved;

/// What parts the cells of a row, in order of precedence: a comma beside a semicolon is part of a cell.
pub const DELIMITERS: [char; 5] = ['\t', ';', '|', ',', ' '];
/// What programs write in place of a number that they lack.
const MISSING: [&str; 8] = ["na", "n/a", "<na>", "nan", "null", "none", "inf", "-inf"];
/// The failed formulas that some programs do not write in capitals, after their `#`.
const FAILED_FORMULAS: [&str; 9] =
    ["error", "error!", "n/a", "num!", "div/0!", "ref!", "value!", "name?", "null!"];

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}' | '\u{200b}')
}

/// A cell without the spaces and quotes around it.
pub fn bare(cell: &str) -> &str {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    cell.trim_matches(is_padding)
}

/// Whether a line has nothing but empty cells, or is a rule drawn across a table, or one of Markdown's fences.
pub fn is_blank(line: &str) -> bool {
    let is_empty = |c: char| is_padding(c) || DELIMITERS.contains(&c);
    let is_rule = || line.chars().all(|c| is_empty(c) || "-+:".contains(c)) && line.contains("---");
    let is_fence =
        || line.strip_prefix("```").is_some_and(|name| name.trim().chars().all(char::is_alphabetic));
    line.chars().all(is_empty) || is_rule() || is_fence()
}

/// The part of a line before its `#` comment.
pub fn uncommented(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let starts_cell = before.ends_with(|c| c == '"' || c != ' ' && DELIMITERS.contains(&c));
    // A line's only tab sets a comment off, and parts no cells.
    let cells = before.strip_suffix('"').unwrap_or(before);
    let follows_separator =
        cells.ends_with([',', ';', '|']) || cells.ends_with('\t') && cells.trim().contains('\t');
    let is_cell = follows_separator && !after.starts_with(char::is_whitespace);
    if !is_cell && is_comment(after, starts_cell) { before } else { line }
}

/// Whether a cell starts with a `#` that has no space after it.
pub fn is_hash_cell(cell: &str) -> bool {
    bare(cell).strip_prefix('#').is_some_and(|after| !after.starts_with(char::is_whitespace))
}

/// The part of a cell before its `#` comment.
pub fn uncommented_cell(cell: &str) -> &str {
    let Some((before, after)) = cell.split_once('#') else { return cell };
    if is_comment(after, bare(before).is_empty()) { before } else { cell }
}

/// Whether the text `after` a `#` is a comment. A spreadsheet saves a failed formula as a word in capitals, in its
/// user's language (`#REF!`, `#NV`), and `#4` or `###` at the start of a cell is that cell's content.
fn is_comment(after: &str, starts_cell: bool) -> bool {
    let (word, rest) =
        after.split_at(after.find(|c| c == '"' || DELIMITERS.contains(&c)).unwrap_or(after.len()));
    let starts_sentence = rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    if after.starts_with(char::is_whitespace) {
        true
    } else if word.contains(char::is_lowercase) {
        starts_sentence || !FAILED_FORMULAS.iter().any(|failed| failed.eq_ignore_ascii_case(word))
    } else if word.contains(char::is_uppercase) {
        starts_sentence && !word.contains(['/', '!', '?'])
    } else {
        !starts_cell
    }
}

/// How many piles `text` holds, if it is a position.
pub fn piles_in(text: &str) -> Option<usize> {
    let mut piles: Vec<i64> = Vec::new();
    parse_saved(uncommented(text), &mut piles)
        .ok()
        .filter(|()| piles.iter().all(|&pile| pile >= 0))
        .map(|()| piles.len())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Empty,
    /// One number or more, or what stands in the place of a number: `-1`, `1O`, `NaN`, `#REF!`, `[{"a": 1}]`.
    Number,
    Text,
}

pub fn kind(cell: &str) -> Kind {
    let cell = bare(cell);
    let content = uncommented(cell);
    let inner = content.trim_matches(|c: char| !c.is_alphanumeric());
    let is_number = if cell.starts_with(['[', '{']) && cell.contains(char::is_numeric) {
        true
    } else if inner.starts_with(char::is_numeric) {
        let word = inner.split(' ').next().unwrap_or(inner).trim_end_matches([':', '.']);
        let is_date = word.contains(['/', ':']) || word.matches(['-', '.']).count() == 2 && word.len() >= 8;
        piles_in(cell).is_some()
            || inner.parse::<f64>().is_ok()
            || !is_date && inner.chars().filter(|c| c.is_alphabetic()).count() < 2
    } else {
        (content.starts_with('#') || !cell.contains(char::is_alphanumeric))
            || MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
    };
    match is_number {
        _ if cell.is_empty() => Kind::Empty,
        true => Kind::Number,
        false => Kind::Text,
    }
}
