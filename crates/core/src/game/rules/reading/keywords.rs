//! Marks the keywords that could also be names, and gives every line with a formula the shape of a rule, so that one
//! set of steps reads them all.
//!
//! ```text
//! left: pass if x > 0 then x = 0, y = 1      `left: `pass -> if x > 0 `then x `= 0 `then y `= 1
//! won: total = 0                             `won: -> if total = 0
//! state: x = 1                               `state: -> `then x `= 1
//! ```

use super::line::{BECOMES, Line, MARK, Piece, RELATIONS, SCORE, THEN};
use super::words::starts_clause;
use crate::game::rules::error::Mistake;
use crate::game::rules::settings::Purpose;

/// Words that start a setting, where a user may leave out the colon or put an equals sign.
const SETTINGS: &[&str] = &["piles", "play", "parameters", "state", "won", "lost"];

pub fn purpose(line: &Line) -> Purpose {
    if line.is_empty() { Purpose::Choice } else { Purpose::of(&line[0].text, &line.at(1).text) }
}

/// The names that a line of parameters or of state gives.
pub fn declared(line: &Line) -> Vec<String> {
    let gives_names = matches!(purpose(line), Purpose::Parameters | Purpose::State);
    let named = line.windows(2).filter(|pair| gives_names && pair[0].is_word() && pair[1].is("="));
    named.map(|pair| pair[0].text.clone()).collect()
}

pub fn marked(line: &Line, purpose: Purpose) -> Result<Line, Mistake> {
    let piece = |at: usize, text: &str| Piece { text: text.to_owned(), joined: false, ..line.at(at).clone() };
    let label = || piece(0, &format!("{MARK}{}:", line[0].text));
    let (mut pieces, mut start) = (Vec::new(), 0);
    if purpose != Purpose::Rule {
        let clause = if matches!(purpose, Purpose::End(_)) { "if" } else { THEN };
        (pieces, start) = (vec![label(), piece(1, "->"), piece(1, clause)], 2);
    } else {
        check_colon(line)?;
        if line.at(1).is(":") {
            (pieces, start) = (vec![label()], 2);
        }
        if line.at(start).is("pass") && line.arrow() == line.len() {
            pieces.extend([piece(start, "`pass"), piece(start, "->")]);
            start += 1;
        } else if line.at(start).is("each") && !line.at(start + 1).is_any(&["->", ","]) {
            pieces.push(piece(start, "`each"));
            start += 1;
        }
    }
    pieces.extend(line[start..].iter().cloned());
    Ok(with_effects(&line.with_pieces(pieces)))
}

/// `left a -> a - 1`, `state limit = 1` and `won if total = 0`.
fn check_colon(line: &Line) -> Result<(), Mistake> {
    let (first, second) = (line.at(0), line.at(1));
    let is_side = first.is_any(&["left", "right"]) && (second.is_word() || second.opens());
    if !(is_side || first.is_any(SETTINGS) && line.arrow() == line.len()) {
        return Ok(());
    }
    let corrected = line.with(1..1 + usize::from(second.is_any(&["=", "if"])), ":", &[]);
    line.refuse(1, format!("`{}` has a colon after it", first.text), &[corrected])
}

/// The line with `then`, its equals signs and `score` marked.
fn with_effects(line: &Line) -> Line {
    let [is_then, is_score] = ["then", "score"].map(|word| {
        let is_name = line.declares(word);
        move |piece: &Piece| piece.is(word) && !is_name
    });
    let (mut pieces, mut sets_state) = (Vec::<Piece>::new(), false);
    for (at, piece) in line.iter().enumerate() {
        let (before, is_set) =
            (line.back(at, 1), line.is_named_number(&piece.text) && line.at(at + 1).is("="));
        if sets_state && is_set && line.is_outermost(at) && before.ends_operand() && !is_then(before) {
            pieces.push(Piece { text: THEN.to_owned(), joined: false, ..piece.clone() });
        }
        let follows_then =
            |distance: usize| pieces.get(pieces.len().wrapping_sub(distance)).is_some_and(|it| it.is(THEN));
        let starts_next = line.at(at + 1).is_word() && line.at(at + 2).is("=");
        let text = match piece.text.as_str() {
            _ if !line.is_outermost(at) => &piece.text,
            "," | ";" | "and" if is_then(line.at(at + 1)) || is_score(line.at(at + 1)) => continue,
            "," | ";" | "and" if sets_state && starts_next => THEN,
            "=" if follows_then(2) => BECOMES,
            _ if is_then(piece) => THEN,
            _ if is_score(piece) && !follows_then(1) => SCORE,
            text => text,
        };
        let leaves_state =
            text == SCORE || RELATIONS.contains(&text) || starts_clause(text) && !line.declares(text);
        sets_state = text == THEN || sets_state && !leaves_state;
        pieces.push(Piece { text: text.to_owned(), ..piece.clone() });
    }
    line.with_pieces(pieces)
}
