//! Positions, counts and users' text in words.

use std::fmt::{Display, Write};

/// The counters in a position.
pub fn total(position: &[u32]) -> u64 {
    position.iter().copied().map(u64::from).sum()
}

/// A position as it is typed: `14 11 5`, or `0` for the empty one.
pub fn spaced<T: Display>(position: &[T]) -> String {
    let Some((first, rest)) = position.split_first() else { return "0".to_owned() };
    let mut text = first.to_string();
    rest.iter().for_each(|pile| _ = write!(text, " {pile}"));
    text
}

/// The same, with a long run of equal piles as `40x11`.
pub fn compact<T: Display + PartialEq>(position: &[T]) -> String {
    let run = |run: &[T]| if run.len() > 8 { format!("{}x{}", run.len(), run[0]) } else { spaced(run) };
    if position.is_empty() {
        run(position)
    } else {
        position.chunk_by(T::eq).map(run).collect::<Vec<_>>().join(" ")
    }
}

/// The same piles as wide numbers.
pub fn widened(piles: &[u32]) -> Vec<i64> {
    piles.iter().copied().map(i64::from).collect()
}

/// The same piles as the narrow numbers of dense tables, if they fit.
pub fn narrowed(piles: &[i64]) -> Option<Vec<u32>> {
    piles.iter().map(|&pile| pile.try_into().ok()).collect()
}

/// The counters in a position of wide piles.
pub fn wide_total(piles: &[i64]) -> i128 {
    piles.iter().copied().map(i128::from).sum()
}

/// A count with its thousands marked: `184,756`.
pub fn grouped(count: impl Into<u128>) -> String {
    match count.into() {
        count @ ..1000 => count.to_string(),
        count => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Whether a terminal would act on `c`, and not show it: a control, or a change of direction.
pub fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A name or path as one line that is safe in a terminal and in XML. The escapes are JSON's.
pub fn printable(text: impl Display) -> String {
    let mut line = String::new();
    for c in text.to_string().chars() {
        if acts_on_terminal(c) || matches!(c, '\u{fffe}' | '\u{ffff}') {
            line += &format!("\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    line
}
