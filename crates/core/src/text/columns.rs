//! Which columns of a table are piles. The command and Python both ask here.
//!
//! Columns are piles only where their names plainly say so. A column of numbers whose name says nothing might be one
//! more pile, or a row's number, or a total, and then there is no answer.

use super::cells::{Kind, bare, kind, piles_in};
use super::column_names::{Series, is_label, is_unnamed, mentions_pile, names_position};

/// The most rows from which a column's [`Content`] is judged.
pub const SAMPLE_ROWS: usize = 100;
/// Until a column has held this many words, the words may be slips in a column of numbers.
pub const SURE_WORDS: usize = 3;

/// What the first rows of a column hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Numbers,
    /// Several numbers in some cell, or a list.
    Lists,
    /// Text in this many cells, or nothing at all.
    Words(usize),
}

impl Content {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let count = |wanted| cells.clone().filter(|cell| kind(cell) == wanted).count();
        let (words, numbers) = (count(Kind::Text), count(Kind::Number));
        if numbers == 0 || words > numbers && words >= SURE_WORDS {
            Self::Words(words)
        } else if cells.clone().any(|cell| bare(cell).starts_with(['[', '(']) || piles_in(cell) > Some(1)) {
            Self::Lists
        } else {
            Self::Numbers
        }
    }
}

/// Where a table has its positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PileColumns {
    /// In the piles' order.
    pub piles: Vec<usize>,
    /// Whether `piles` is one column, whose cells are whole positions.
    pub whole: bool,
    /// The columns that are left out only because they have held no numbers.
    pub wordy: Vec<usize>,
}

/// Why it is not plain which columns are piles.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot tell which columns are the piles: {reason}")]
pub struct UnclearColumns {
    reason: String,
    /// The columns that are named like piles, for an example of how to choose.
    pub likely: Vec<usize>,
}

/// A column in a message.
pub fn column_title(names: &[String], column: usize) -> String {
    match names[column].as_str() {
        "" => format!("the unnamed column {}", column + 1),
        name => format!("\"{name}\""),
    }
}

impl PileColumns {
    /// The rule of `docs/reference/command.md`, for columns with these `names` and `contents`.
    pub fn choose(names: &[String], contents: &[Content]) -> Result<Self, UnclearColumns> {
        let columns = || 0..names.len();
        let unclear = |reason: String, likely: &[usize]| UnclearColumns { reason, likely: likely.to_vec() };
        let series = Series::among(names);
        let explicit = series.as_ref().filter(|series| series.is_explicit());
        let positions = || columns().filter(|&at| names_position(&names[at]));
        if explicit.is_none() {
            match positions().filter(|&at| contents[at] == Content::Lists).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(Self { piles: vec![only], whole: true, wordy: Vec::new() }),
                [first, second, ..] => {
                    let [one, other] = [first, second].map(|at| column_title(names, at));
                    return Err(unclear(format!("both {one} and {other} hold positions"), &[]));
                }
            }
        }

        let mut piles: Vec<usize> = match &series {
            Some(series) => series.columns.clone(),
            None => positions().take(1).collect(),
        };
        if series.as_ref().is_some_and(Series::is_made_up) {
            piles.retain(|&at| !matches!(contents[at], Content::Words(1..)));
            if piles.windows(2).any(|pair| pair[0] + 1 != pair[1]) {
                return Err(unclear("there is text between the numbers".to_owned(), &[]));
            }
        }
        let Some(&first) = piles.iter().min() else {
            return Err(unclear("none has a name such as pile1, or a, b, c".to_owned(), &[]));
        };

        let might_be_pile = |at: usize| match (names[at].as_str(), explicit) {
            // Programs write a row's number in front, in a column with no name.
            (name, _) if is_unnamed(name) => at > first && name.trim() != "#",
            (name, Some(series)) => mentions_pile(name) || series.is_followed_by(name),
            (name, None) => !is_label(name),
        };
        let wordy: Vec<usize> = columns().filter(|&at| !piles.contains(&at) && might_be_pile(at)).collect();
        if let Some(&at) = wordy.iter().find(|&&at| !matches!(contents[at], Content::Words(_))) {
            let title = column_title(names, at);
            // One name is no series, and to offer it would be a guess.
            let likely = if piles.len() > 1 { &piles[..] } else { &[] };
            return Err(unclear(format!("{title} holds numbers, and may or may not be a pile"), likely));
        }
        Ok(Self { piles, whole: series.is_none(), wordy })
    }
}
