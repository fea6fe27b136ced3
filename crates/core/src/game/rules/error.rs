//! A mistake in a rule file, and where it is.

use std::fmt;

use crate::text::printable;

/// The most characters shown on either side of the mark.
const CONTEXT: usize = 70;
/// A corrected line of more bytes than this is not shown.
const LONGEST_CORRECTION: usize = 400;

/// A mistake in a game's rules. Its message names the file, line and column, and shows the line, with the
/// corrected line where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleError {
    file: String,
    line: usize,
    column: usize,
    reason: String,
    source: String,
    corrections: Vec<String>,
}

impl RuleError {
    pub(super) fn new(file: &str, line: usize, source: &str, mistake: Mistake) -> Self {
        let Mistake { column, reason, mut corrections } = mistake;
        corrections.retain(|line| line.len() <= LONGEST_CORRECTION);
        corrections.dedup();
        Self { file: file.to_owned(), line, column, reason, source: source.to_owned(), corrections }
    }

    /// The line of the mistake, from 1. It is 0 for a mistake in what was given beside the rules, such as a parameter.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The character in that line, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong, without the file, the place or the line's text.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Lines that the user may have meant, the likeliest first.
    pub fn corrections(&self) -> &[String] {
        &self.corrections
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, reason, source, corrections } = self;
        let place = match (line, source.is_empty()) {
            (0, true) => String::new(),
            (0, false) => format!(", column {column}"),
            _ => format!(", line {line}, column {column}"),
        };
        write!(f, "{}{place}: {}", printable(file), printable(reason))?;
        let shown = |skipped: usize, length: usize| {
            printable(source.chars().skip(skipped).take(length).collect::<String>().replace('\t', " "))
        };
        let skipped = column.saturating_sub(CONTEXT + 1);
        let (before, after) = (shown(skipped, column - 1 - skipped), shown(column - 1, CONTEXT));
        if source.trim().is_empty() {
            return Ok(());
        }
        write!(f, "\n    {before}{}\n    {}^", after.trim_end(), " ".repeat(before.chars().count()))?;
        let mut labelled = ["write"].into_iter().chain(std::iter::repeat("or")).zip(corrections);
        labelled.try_for_each(|(label, line)| write!(f, "\n  {label:>5}: {}", printable(line)))
    }
}

impl std::error::Error for RuleError {}

/// A mistake in a line that the caller knows.
#[derive(Debug)]
pub(super) struct Mistake {
    pub column: usize,
    pub reason: String,
    /// Lines that the user may have meant, the likeliest first.
    pub corrections: Vec<String>,
}

pub(super) fn mistake<T>(column: usize, reason: impl Into<String>) -> Result<T, Mistake> {
    Err(Mistake { column, reason: reason.into(), corrections: Vec::new() })
}
