//! Reads a condition or a number that stands by itself, as part of a rule whose names are the ones that it uses.

use super::line::Line;
use super::{quotients, rewrite, spelling};
use crate::game::rules::error::{Mistake, mistake};
use crate::game::rules::parse::Written;
use crate::game::rules::settings::Settings;

/// The part of a rule that the user's text becomes.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Condition,
    Result,
}

impl Part {
    /// What stands between the rule's names and the user's text.
    fn opening(self) -> &'static str {
        match self {
            Self::Condition => "-> 0 if ",
            Self::Result => "-> ",
        }
    }
}

/// The rule that has `text` as its `part`. `known` are the names that the text may use, and `hint` says so in words.
pub fn read(text: &str, part: Part, known: &[String], hint: &str) -> Result<Written, Mistake> {
    read_once(text, part, known, hint).map_err(|mut mistake| {
        let typed = |rule: &String| Some(rule.split_once(part.opening())?.1.replace(" if ", " and "));
        let corrections = mistake.corrections.iter().filter_map(typed);
        mistake.corrections = corrections.filter(|text| read_once(text, part, known, hint).is_ok()).collect();
        mistake
    })
}

fn read_once(text: &str, part: Part, known: &[String], hint: &str) -> Result<Written, Mistake> {
    let is_known = |word: &str| known.iter().any(|name| name == word);
    let typed = spelling::pieces(text)?.changed(|_, piece| {
        if !is_known(&piece.text) && is_known(&piece.text.to_lowercase()) {
            piece.text = piece.text.to_lowercase();
        }
    });
    let of_rules = ["->", "for", "index", "length", "size", "then", "score"];
    if let Some(piece) = typed.iter().find(|piece| piece.is_any(&of_rules) && !is_known(&piece.text)) {
        return mistake(piece.column, format!("`{}` has a meaning only in a rule: {hint}", piece.text));
    }
    if typed.is_empty() {
        return mistake(1, format!("there is nothing to read: {hint}"));
    }
    // A rule needs a name, even if the text has none.
    let mut names = Vec::from_iter(known.iter().map(String::as_str));
    names.retain(|name| typed.iter().any(|piece| piece.is(name)));
    names.extend(names.is_empty().then_some("unused"));
    let mut line = typed.with(0..0, &format!("{} {}", names.join(" , "), part.opening()), &[]);
    rewrite(&mut line)?;
    check_names(&line, hint)?;
    let settings = Settings::default();
    let written = line.rule(&settings)?;
    if part == Part::Result && (written.rule.results.len() != 1 || !written.rule.conditions.is_empty()) {
        let extra = (line.arrow()..line.len()).find(|&at| line[at].is_any(&[",", "if"]));
        return line.refuse(extra.unwrap_or_default(), "expected one number, such as `a + b`", &[]);
    }
    quotients::check(&line, &written, &settings)?;
    Ok(written)
}

/// In a rule any other letter would be a free name.
fn check_names(line: &Line, hint: &str) -> Result<(), Mistake> {
    match (0..line.len()).find(|&at| line.is_free(&line[at]) && !line.at(at + 1).is("(")) {
        Some(at) => line.refuse(at, format!("unknown name `{}`: {hint}", line[at].text), &[]),
        None => Ok(()),
    }
}
