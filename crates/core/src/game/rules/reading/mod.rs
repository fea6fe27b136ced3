//! Turns the text that a user wrote or pasted into the text that a table stores.
//!
//! There is one grammar, in [`parse`](super::parse), and what it makes of a text never changes, since tables store
//! texts. All that a reader expects beyond that grammar is done here, on the way in. Each line is rewritten in the
//! grammar's own words, or is refused with the corrected line where it has two readings or looks like a slip.
//!
//! ```text
//! $a \to a - k$, where $k \mid a$     the user's line
//! a -> a - k , where k | a            spelling:  characters and LaTeX become pieces
//! a -> a - k if k | a                 clauses:   each part gets its `for` or `if`
//! a -> a - k if a % k = 0             notation:  mathematics becomes arithmetic
//! ```
//!
//! The grammar then reads the line, and `names`, `ranges`, `quotients` and `idle` look at the rule that it gives.

mod clauses;
mod idle;
mod line;
mod names;
mod notation;
mod print;
pub mod query;
mod quotients;
mod ranges;
mod sets;
mod spelling;
mod words;

use self::line::Line;
use super::error::{Mistake, RuleError};
use super::parse::{MAX_RULES, Settings, check_size, is_rule, rule, too_many_rules};
use super::tokens::{Token, tokens};

/// The text to store for the user's `text`, whose lines end in LF. Errors call it `file`. Each line keeps its number
/// and its comment, and stays as it was written if the grammar already reads it rightly.
pub fn normalise(file: &str, text: &str) -> Result<String, RuleError> {
    check_size(file, text)?;
    let written: Vec<&str> = text.split('\n').collect();
    let located = |at: usize| {
        let source = written[at];
        move |mistake| RuleError::new(file, at + 1, source, mistake)
    };
    let (mut settings, mut lines) = (Settings::default(), Vec::new());
    for (at, source) in written.iter().enumerate() {
        let line = spelling::pieces(split_comment(source).0)
            .map_err(|mistake| vetted(mistake, false))
            .map_err(located(at))?;
        // A line that the grammar cannot yet cut into tokens is no setting.
        let plain = line.tokens().ok().filter(|tokens| !is_rule(tokens));
        if let Some(tokens) = &plain {
            settings.read(tokens).map_err(|mistake| line.locate(mistake)).map_err(located(at))?;
        }
        lines.push((line, plain));
    }

    let (mut stored, mut rules, places) = (Vec::new(), 0, settings.order().has_places());
    for (at, (line, plain)) in lines.into_iter().enumerate() {
        let (code, comment) = split_comment(written[at]);
        rules += usize::from(plain.is_none());
        let rewritten = match plain {
            Some(plain) => (!has_tokens(code, &plain)).then(|| line.to_string()),
            None if rules > MAX_RULES => return too_many_rules().map_err(located(at)),
            None => read_rule(code, line, places)
                .map_err(|mistake| vetted(mistake, places))
                .map_err(located(at))?,
        };
        stored.push(match rewritten {
            Some(code) => format!("{code}   {comment}").trim().to_owned(),
            None => written[at].to_owned(),
        });
    }
    Ok(stored.join("\n"))
}

/// `mistake` with only those corrections that are accepted. If the likeliest is not, the others would mislead.
fn vetted(mut mistake: Mistake, places: bool) -> Mistake {
    let is_accepted = |correction: &String| {
        let code = split_comment(correction).0;
        spelling::pieces(code).and_then(|line| read_rule(code, line, places)).is_ok()
    };
    let mut offered = std::mem::take(&mut mistake.corrections).into_iter();
    if let Some(likeliest) = offered.next().filter(is_accepted) {
        mistake.corrections = [likeliest].into_iter().chain(offered.filter(is_accepted)).collect();
    }
    mistake
}

fn split_comment(line: &str) -> (&str, &str) {
    line.split_at(line.find('#').unwrap_or(line.len()))
}

fn has_tokens(code: &str, wanted: &[Token]) -> bool {
    tokens(code)
        .is_ok_and(|own| own.iter().map(|token| &token.kind).eq(wanted.iter().map(|token| &token.kind)))
}

/// The rule in the grammar's own words; `None` if the grammar reads the user's `code` as the same rule.
fn read_rule(code: &str, mut line: Line, places: bool) -> Result<Option<String>, Mistake> {
    for step in [notation::BEFORE_CLAUSES, sets::STEPS, clauses::STEPS, notation::AFTER_CLAUSES].concat() {
        line.rewrite(step)?;
    }
    // The range that one name is given may bound another name.
    let meant = loop {
        let written = line.rule(places)?;
        quotients::check(&line, &written, places)?;
        names::check(&line, &written, places)?;
        match ranges::stated(&line, &written, places)? {
            Some(stated) => line = stated,
            None => break written,
        }
    };
    idle::check(&line, &meant, places)?;
    let as_written = tokens(code).and_then(|tokens| rule(&tokens, places));
    Ok((!as_written.is_ok_and(|as_written| as_written.rule == meant.rule)).then(|| line.to_string()))
}
