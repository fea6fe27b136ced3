//! Gives each part after the results its `for` or `if`, where a paper has a comma, a colon or brackets.

use std::ops::Range;

use super::line::{CLAUSES, Line, RELATIONS, Rewrite, SCORE, Step, THEN};

pub const STEPS: &[Step] = &[bracketed_condition, comma, ranges_and_conditions, membership];

/// What ends a result or a clause.
pub const SEPARATORS: &[&str] = &[",", "for", "if", THEN, SCORE];

/// Whether `part` says something, and is not just a number.
pub fn is_condition(line: &Line, part: Range<usize>) -> bool {
    let part = line.unwrapped(part);
    !line.find(part.clone(), RELATIONS).is_empty()
        || !line.find(part.clone(), &["and", "or", "not", "has"]).is_empty()
        || line.at(part.start).is("prime") && !line[part.start].is_name()
}

/// `a - k (k < 3)` and `a - k : k < 3`.
fn bracketed_condition(line: &Line, at: usize) -> Rewrite {
    if line[at].is(":") && line.is_outermost(at) {
        return Ok(Some(line.with_piece(at, "if")));
    }
    let before = line.back(at, 1);
    if !(line[at].is("(") && !line[at].joined && before.ends_operand() && line.is_outermost(at)) {
        return Ok(None);
    }
    let close = line.until(at + 1, &[]);
    let ends_part = close + 1 == line.len() || line.at(close + 1).is_any(SEPARATORS);
    let inner = at + 1..close;
    Ok((ends_part && is_condition(line, inner.clone())).then(|| line.with(at..close + 1, "if $0", &[inner])))
}

/// A comma before a condition.
fn comma(line: &Line, at: usize) -> Rewrite {
    if !(line[at].is(",") && line.is_outermost(at)) {
        return Ok(None);
    }
    let start = line.since(at, &["->", ",", "for", "if", "and"]);
    let next = at + 1..line.until(at + 1, SEPARATORS);
    if next.is_empty() && !line.at(at + 1).is(",") || line.at(at + 1).is("and") {
        return Ok(Some(line.with_piece(at, "")));
    }
    let (parted, in_results) = (|| line.with_piece(at, "if"), at < line.results_end());
    let is_whole_side = line.back(start, 1).is("->") && line.items(line.unwrapped(start..at)).len() > 1;
    if in_results && is_whole_side {
        return Ok(Some(parted()));
    }
    if in_results && !is_condition(line, next.clone()) {
        return Ok(None);
    }

    // In `j, k >= 0` the names share what follows the last of them.
    let (before, after) = (line.back(at, 1), line.at(at + 1));
    let mut relation = at + 2;
    while line.at(relation).is(",") && line.at(relation + 1).is_name() {
        relation += 2;
    }
    if !(before.is_name()
        && after.is_name()
        && before.text != after.text
        && line.at(relation).is_any(RELATIONS))
    {
        return Ok(Some(parted()));
    }
    let (shared, both_free) =
        (relation..line.phrase(relation).end, line.is_free(before) && line.is_free(after));
    if in_results && start + 1 == at && both_free && !line.back(at, 2).is("->") {
        let reason = format!("`{}` may be a result, or a part of the condition", before.text);
        return line.refuse(start, reason, &[parted(), line.with_piece(start - 1, "if")]);
    }
    if !in_results && start + 1 == at {
        return Ok(Some(line.with(at..at + 1, "$0 if", &[shared])));
    }
    let has_floor = line.find(start..at, RELATIONS) == [at - 2] && !line.is_free(&line[start]);
    if !in_results && both_free && has_floor && line[relation].is_any(&["<", "<="]) {
        let reason = format!(
            "the bounds may be one each for `{}` and `{}`, or both for both",
            before.text, after.text
        );
        let both = line.with(at..at + 1, "$0 and $1", &[shared, start..at - 1]);
        return line.refuse(at, reason, &[both, line.with_piece(at, "and")]);
    }
    Ok(Some(parted()))
}

/// A range has `for`, and a condition has `if`, whichever word the user put.
fn ranges_and_conditions(line: &Line, at: usize) -> Rewrite {
    if !(line[at].is_any(&["for", "if", "and"]) && line.is_outermost(at)) {
        return Ok(None);
    }
    let (name, clause) = (line.at(at + 1), line.since(at + 1, CLAUSES).saturating_sub(1));
    let ranged = name.is_word() && line.at(at + 2).is("in");
    let has_or = || !line.find(clause + 1..line.until(at + 1, CLAUSES), &["or"]).is_empty();
    Ok(Some(match line[at].text.as_str() {
        _ if name.is_any(CLAUSES) => line.with_piece(at, ""),
        "for" if ranged && line.is_pile(name) => {
            let reason =
                format!("`{}` is a pile, and has its values already; `if` can limit them", name.text);
            return line.refuse(at + 1, reason, &[line.with_piece(at, "if")]);
        }
        "for" if line.is_free(name) && line.until(at + 1, SEPARATORS) == at + 2 => {
            line.with(at..at + 2, "", &[])
        }
        "for" if !ranged && is_condition(line, at + 1..line.until(at + 1, SEPARATORS)) => {
            line.with_piece(at, "if")
        }
        "and" if line[clause].is("for") => line.with_piece(at, "if"),
        "if" | "and" if ranged && line.is_free(name) && !line.states(&name.text) && !has_or() => {
            line.with_piece(at, "for")
        }
        _ => return Ok(None),
    }))
}

/// `a in {2, 5}` or `a in 2..5` as a condition.
fn membership(line: &Line, at: usize) -> Rewrite {
    if !line[at].is_any(&["in", "∉"]) || line.back(at, 2).is("for") || at < line.results_end() {
        return Ok(None);
    }
    let phrase = line.phrase(at);
    let (mut parts, not) = (Vec::from([phrase.start..at; 1]), if line[at].is("in") { "" } else { "not" });
    let condition = match line.find(at..phrase.end, &[".."])[..] {
        [dots] => {
            parts.extend([at + 1..dots, dots + 1..phrase.end]);
            "$1 <= $0 <= $2".to_owned()
        }
        [] if line.at(at + 1).is("divisors")
            && line.operand_end(at + 1) == phrase.end
            && phrase.end > at + 2 =>
        {
            parts.push(at + 2..phrase.end);
            "1 <= $0 <= (1) and (1) % (0) = 0".to_owned()
        }
        [] if line.at(at + 1).is("{") && line.until(at + 2, &[]) + 1 == phrase.end => {
            parts.extend(line.items(at + 2..phrase.end - 1));
            Vec::from_iter((1..parts.len()).map(|member| format!("$0 = ${member}"))).join(" or ")
        }
        _ => return Ok(None),
    };
    if parts[0].len() * parts.len() > crate::game::rules::MAX_RULE_BYTES {
        return line.refuse(at, "this condition is too long", &[]);
    }
    Ok(Some(line.with(phrase, &format!("{not} ( {condition} )"), &parts)))
}
