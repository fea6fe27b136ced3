//! Turns the text that a user wrote or pasted into the text that a table stores.
//!
//! There is one grammar, in [`parse`](super::parse), and what it makes of a text never changes, since tables store
//! texts. All that a reader expects beyond that grammar is done here, on the way in. Each line is rewritten in the
//! grammar's own words, or is refused with the corrected line where it has two readings or looks like a slip.
//!
//! ```text
//! $a \to a - k$, where $k \mid a$     the user's line
//! a -> a - k , where k | a            spelling:  characters and LaTeX become pieces
//!                                     keywords:  `each`, `then` and their like are told from names
//! a -> a - k if k | a                 clauses:   each part gets its `for` or `if`
//! a -> a - k if a % k = 0             notation:  mathematics becomes arithmetic
//! ```
//!
//! The grammar then reads the line, and `names`, `ranges`, `quotients` and `idle` look at the rule that it gives.
//! They take a parameter for an unknown number, so the stored text is right for any values of the parameters.

mod clauses;
mod idle;
mod keywords;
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

use std::rc::Rc;

use self::line::Line;
use super::error::{Mistake, RuleError};
use super::parse::{MAX_RULES, Written, check_size, rule, stage, too_many_rules};
use super::rule::Rule;
use super::settings::{Purpose, Settings};
use super::tokens::{Token, tokens};

/// The text to store for the user's `text`, whose lines end in LF. Errors call it `file`. Each line keeps its number
/// and its comment, and stays as it was written if the grammar already reads it rightly.
pub fn normalise(file: &str, text: &str) -> Result<String, RuleError> {
    check_size(file, text)?;
    let written: Vec<&str> = text.split('\n').collect();
    let located = |at: usize, mistake| RuleError::new(file, at + 1, written[at], mistake);
    let (mut reading, mut lines) = (Reading::default(), Vec::new());
    for (at, source) in written.iter().enumerate() {
        let line = spelling::pieces(split_comment(source).0);
        lines.push((at, line.map_err(|mistake| located(at, reading.vetted(mistake)))?));
    }
    reading.names = lines.iter().flat_map(|(_, line)| keywords::declared(line)).collect();
    lines.sort_by_key(|(_, line)| stage(keywords::purpose(line)));

    let mut stored = Vec::from_iter(written.iter().map(|&line| line.to_owned()));
    for (at, line) in lines {
        let (code, comment) = split_comment(written[at]);
        let read = reading.read(at + 1, code, &line);
        if let Some(code) = read.map_err(|mistake| located(at, reading.vetted(mistake)))? {
            stored[at] = format!("{code}   {comment}").trim().to_owned();
        }
    }
    Ok(stored.join("\n"))
}

/// What the lines so far have said.
#[derive(Clone, Default)]
struct Reading {
    settings: Settings,
    /// The names of all the file's parameters and state.
    names: Rc<[String]>,
    rules: usize,
}

impl Reading {
    /// The line in the grammar's own words; `None` if the grammar reads the user's `code` as the same. After a mistake,
    /// this reading is as it was.
    fn read(&mut self, number: usize, code: &str, line: &Line) -> Result<Option<String>, Mistake> {
        let purpose = keywords::purpose(line);
        if purpose == Purpose::Choice {
            let tokens = line.tokens().and_then(|tokens| self.settings.read_choice(&tokens).map(|()| tokens));
            return Ok((!has_tokens(code, &tokens.map_err(|mistake| line.locate(mistake))?))
                .then(|| line.to_string()));
        } else if self.rules == MAX_RULES {
            return too_many_rules();
        }
        let mut line = keywords::marked(&line.knowing(self.names.clone()), purpose)?;
        rewrite(&mut line)?;
        if purpose == Purpose::Rule {
            return self.read_rule(code, line).inspect(|_| self.rules += 1);
        }
        let (tokens, mut settings) =
            (line.tokens().map_err(|mistake| line.locate(mistake))?, self.settings.clone());
        let read = match purpose {
            Purpose::End(_) => {
                settings.read_end(&tokens).map(|(condition, quotients)| (vec![condition], quotients))
            }
            _ => settings.read_numbers(number, &tokens).map(|quotients| (Vec::new(), quotients)),
        };
        let (conditions, quotients) = read.map_err(|mistake| line.locate(mistake))?;
        let written = Written { rule: Rule { conditions, ..Rule::default() }, names: Vec::new(), quotients };
        let label = format!("{}:", line[0].text.trim_matches([line::MARK, ':']));
        quotients::check(&line, &written, &settings).map_err(|mut mistake| {
            // A corrected condition is printed as that of a pass.
            mistake.corrections.iter_mut().for_each(|line| *line = line.replacen("pass if", &label, 1));
            mistake
        })?;
        self.rules += usize::from(matches!(purpose, Purpose::End(_)));
        self.settings = settings;
        Ok((!has_tokens(code, &tokens)).then(|| line.to_string()))
    }

    fn read_rule(&self, code: &str, mut line: Line) -> Result<Option<String>, Mistake> {
        let settings = &self.settings;
        // The range that one name is given may bound another name.
        let meant = loop {
            let written = line.rule(settings)?;
            quotients::check(&line, &written, settings)?;
            names::check(&line, &written, settings)?;
            match ranges::stated(&line, &written, settings)? {
                Some(stated) => line = stated,
                None => break written,
            }
        };
        idle::check(&line, &meant, settings)?;
        let as_written = tokens(code).and_then(|tokens| rule(&tokens, settings));
        Ok((!as_written.is_ok_and(|as_written| as_written.rule == meant.rule)).then(|| line.to_string()))
    }

    /// `mistake` with only those corrections that are accepted. If the likeliest is not, the others would mislead.
    fn vetted(&self, mut mistake: Mistake) -> Mistake {
        let is_accepted = |correction: &String| {
            let code = split_comment(correction).0;
            spelling::pieces(code).and_then(|line| self.clone().read(1, code, &line)).is_ok()
        };
        let mut offered = std::mem::take(&mut mistake.corrections).into_iter();
        if let Some(likeliest) = offered.next().filter(is_accepted) {
            mistake.corrections = [likeliest].into_iter().chain(offered.filter(is_accepted)).collect();
        }
        mistake
    }
}

/// Puts all pasted notation in the grammar's own words.
fn rewrite(line: &mut Line) -> Result<(), Mistake> {
    let steps = [notation::BEFORE_CLAUSES, sets::STEPS, clauses::STEPS, notation::AFTER_CLAUSES].concat();
    steps.into_iter().try_for_each(|step| line.rewrite(step))
}

fn split_comment(line: &str) -> (&str, &str) {
    line.split_at(line.find('#').unwrap_or(line.len()))
}

fn has_tokens(code: &str, wanted: &[Token]) -> bool {
    tokens(code)
        .is_ok_and(|own| own.iter().map(|token| &token.kind).eq(wanted.iter().map(|token| &token.kind)))
}
