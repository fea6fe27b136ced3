//! Positions, counts and users' text in words.

use std::fmt::Write;

/// The counters in a position.
pub fn total(position: &[u32]) -> u64 {
    position.iter().copied().map(u64::from).sum()
}

/// A position as it is typed: `14 11 5`, or `0` for the empty one.
pub fn spaced(position: &[u32]) -> String {
    let (first, rest) = position.split_first().unwrap_or((&0, &[]));
    let mut text = first.to_string();
    rest.iter().for_each(|pile| _ = write!(text, " {pile}"));
    text
}

/// The same, with a long run of equal piles as `40x11`.
pub fn compact(position: &[u32]) -> String {
    let run = |run: &[u32]| if run.len() > 8 { format!("{}x{}", run.len(), run[0]) } else { spaced(run) };
    if position.is_empty() {
        run(position)
    } else {
        position.chunk_by(u32::eq).map(run).collect::<Vec<_>>().join(" ")
    }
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
pub fn printable(text: impl std::fmt::Display) -> String {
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
