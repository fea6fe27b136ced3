//! Refuses what a printed page has beside its formulas, where the grammar would take it for arithmetic: equation
//! numbers, dashes, comments and the ends of lines.

use super::clauses::SEPARATORS;
use super::line::{Line, Piece, Rewrite};
use super::notation::fraction;
use crate::game::rules::error::Mistake;
use crate::game::rules::formula::WORDS;

/// In LaTeX, `%` starts a comment. Only between the signs that enclose a formula is it plainly a remainder.
pub fn check_comment(code: &str) -> Result<(), Mistake> {
    let (mut in_formula, mut enclosed, mut before) = (false, false, ' ');
    for (column, (at, c)) in (1..).zip(code.char_indices()) {
        match (before, c) {
            ('$', '$') | ('\\', '%') => {}
            (_, '$') | ('\\', '(' | ')' | '[' | ']') => (in_formula, enclosed) = (!in_formula, true),
            (_, '%') if !in_formula && code.contains(['$', '\\']) => {
                let with = |sign: &str| format!("{}{sign}{}", &code[..at], &code[at + 1..]).trim().to_owned();
                let corrections = [with("#")].into_iter().chain((!enclosed).then(|| with("\\%"))).collect();
                let reason =
                    "in LaTeX `%` starts a comment: write `#` for a comment, and `\\%` for a remainder";
                return Err(Mistake { column, reason: reason.to_owned(), corrections });
            }
            _ => {}
        }
        before = if (before, c) == ('\\', '\\') { ' ' } else { c };
    }
    Ok(())
}

/// LaTeX's `\\`, with more after it.
pub fn line_break(line: &Line, at: usize) -> Rewrite {
    if !line[at].is("\\\\") {
        return Ok(None);
    }
    line.refuse(at, "`\\\\` ends a line in LaTeX: give each rule a line of its own, with its conditions", &[])
}

/// Whether `word` stands for a number, and is no function.
fn is_value(word: &Piece) -> bool {
    word.is_name() && !word.is_any(&["floor", "ceil", "ceiling"])
        || WORDS.iter().any(|known| word.is(known.0))
}

/// `(2)`, `(2.1)`, `(2a)`, `(ii)` or `[2]` after a formula would be a factor, or one more result.
pub fn equation_number(line: &Line, at: usize) -> Rewrite {
    let before = line.back(at, 1);
    let after_stop = before.is_any(&[",", ".", ";"]);
    let after_formula = before.ends_operand() && (!before.is_word() || is_value(before));
    if !(line[at].is_any(&["(", "["]) && line.is_outermost(at) && (after_stop || after_formula)) {
        return Ok(None);
    }
    let close = line.until(at + 1, &[]);
    let (inner, apart) = (&line[at + 1..close], !line[at].joined);
    let is_label = match inner {
        [only] => only.is_number() || apart && !(after_stop && line.is_pile(only)),
        [first, sign, last] if sign.is("-") => first.is_number() && last.is_number(),
        [number, letter] => apart && number.is_number() && letter.is_name() && letter.joined,
        _ => apart && inner.get(1).is_some_and(|second| second.is(".")),
    };
    if !(is_label && (close + 1 == line.len() || line.at(close + 1).is_any(SEPARATORS))) {
        return Ok(None);
    }
    let mut without = line.with(at - usize::from(after_stop)..close + 1, "", &[]);
    without.rewrite(fraction)?;
    let as_number = match after_stop {
        true => Some(line.with(at..close + 1, "$0", std::slice::from_ref(&(at + 1..close)))),
        false => (!apart).then(|| line.with(at..at, "*", &[])),
    };
    let reason = "this looks like an equation's number: leave it out, or write `*` before a factor";
    line.refuse(at, reason, &Vec::from_iter([without].into_iter().chain(as_number)))
}

/// `k = 1--3` and `k = 1-3`. A printed dash after a number arrives as `--`.
pub fn dash(line: &Line, at: usize) -> Rewrite {
    if !(line[at].is("-") && line.back(at, 1).ends_operand()) {
        return Ok(None);
    }
    let end = at + 1 + line[at + 1..].iter().take_while(|piece| piece.is("-") && piece.joined).count();
    let value = |piece: &Piece| piece.text.parse::<u64>().ok();
    let rises = value(&line[at - 1]).zip(value(line.at(end))).is_some_and(|(low, high)| low < high);
    let phrase = line.phrase(at);
    let follows_name = line.back(at, 2).is_any(&["=", "!=", "in", "∉"]);
    let in_list = line.back(at, 2).is_any(&[",", "or"])
        && line.is_outermost(at)
        && line[..at].iter().any(|piece| piece.is_any(&["=", "!="]));
    if end == at + 1 && !(rises && phrase.end == end + 1 && (follows_name || in_list)) {
        return Ok(None);
    }
    let as_range = follows_name.then(|| {
        let relation = if line[at - 2].is_any(&["=", "in"]) { "in" } else { "∉" };
        line.with(at..end, "..", &[]).with_piece(at - 2, relation)
    });
    let as_range = as_range.or_else(|| line.back(at, 2).is("{").then(|| line.with(at..end, "..", &[])));
    let corrections =
        Vec::from_iter(as_range.into_iter().chain((!rises).then(|| line.with(at..end, "-", &[]))));
    line.refuse(
        at,
        "a dash makes no range: write `k in 1..3` for a range, and one `-` to subtract",
        &corrections,
    )
}
