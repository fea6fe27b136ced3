//! Sets of values as papers print them: `k = 1, 2, 3`, `{1, ..., a}`, `[0, a)`.

use std::ops::Range;

use super::clauses::{SEPARATORS, is_condition};
use super::line::{Line, RELATIONS, Rewrite, Step};
use super::notation::rounding;

pub const STEPS: &[Step] =
    &[set_of_children, bare_list, number_sets, fraction_at_end, interval, dotted_set, range_end];

/// `a -> {a - k : k < 3}`. Without a condition, braces may hold the parts of one child, or several children.
fn set_of_children(line: &Line, at: usize) -> Rewrite {
    if !(line[at].is("{") && line.back(at, 1).is("->")) {
        return Ok(None);
    }
    let close = line.until(at + 1, &[]);
    let (inner, whole) = (at + 1..close, at..line.len().min(close + 1));
    if let Some(&bar) = line.find(inner.clone(), &[":", "|", "if"]).first() {
        return Ok(Some(line.with(whole, "$0 if $1", &[at + 1..bar, bar + 1..close])));
    }
    if line[0].is("{") || line.items(inner.clone()).len() == 1 || line[..at].iter().any(|piece| piece.is(","))
    {
        return Ok(None);
    }
    let reason = "braces may hold a choice of moves, each of which needs a line of its own, or the parts of a split heap";
    let first = line.items(inner.clone()).swap_remove(0);
    line.refuse(at, reason, &[line.with(whole.clone(), "$0", &[first]), line.with(whole, "$0", &[inner])])
}

/// `k = 1, 2, 3`, `k = 1 or 2`, `k != 1, 2` and `k = 1..3`.
fn bare_list(line: &Line, at: usize) -> Rewrite {
    if !line[at].is_any(&["=", "in", "≡", "!=", "∉", "≢"]) {
        return Ok(None);
    }
    let starts_clause = line.back(at, 2).is_any(&["for", "if", ",", "and", ":", "("]);
    let gives_values = line[at].is_any(&["=", "in"]) && line.back(at, 1).is_name() && starts_clause;
    let first = at + 1..line.phrase(at).end;
    let is_set = line.at(at + 1).is_any(&["{", "["]) || !line.find(first.clone(), &[".."]).is_empty();
    if is_set {
        return Ok((gives_values && line[at].is("=")).then(|| line.with_piece(at, "in")));
    }
    if !line.find(line.phrase(at).start..at, RELATIONS).is_empty() {
        return Ok(None);
    }
    let (mut end, mut items) = (first.end, vec![first.clone()]);
    while line.at(end).is_any(&[",", "or", "and"]) {
        let start = end + 1 + usize::from(line[end].is(",") && line.at(end + 1).is_any(&["or", "and"]));
        let next = start..line.phrase(start).end;
        // A name by itself may start the next condition, as in `b, c > 0`.
        let is_name = next.len() == 1 && line[start].is_name() && !line.back(end, 1).is("..");
        let may_start_condition =
            is_name && (line.is_free(&line[start]) || !gives_values && line.at(next.end).is(","));
        if next.is_empty() || may_start_condition || is_condition(line, next.clone()) {
            break;
        }
        end = next.end;
        items.push(next);
    }
    let members = at + 1..end;
    if end == first.end || is_condition(line, first) {
        return Ok(None);
    }
    if !line.find(members.clone(), &["mod", "pmod"]).is_empty() {
        return line.refuse(at, "a congruence has one residue: write `a % 5 in {1, 2}`", &[]);
    }
    let relation = if line[at].is_any(&["=", "in", "≡"]) { "in" } else { "∉" };
    let listed = Vec::from_iter((0..items.len()).map(|item| format!("${item}"))).join(" , ");
    Ok(Some(line.with(at..end, &format!("{relation} {{ {listed} }}"), &items)))
}

/// `k in ℕ`.
fn number_sets(line: &Line, at: usize) -> Rewrite {
    if !(line[at].is("in") && line.at(at + 1).is_any(&["ℕ", "ℤ"])) {
        return Ok(None);
    }
    let set = at..line.phrase(at).end;
    let marks = line[at + 2..set.end].iter().filter(|piece| !piece.is_any(&["^", "(", ")"]));
    let from = |least: &str| line.with(set.clone(), &format!(">= {least}"), &[]);
    match marks.map(|piece| piece.text.as_str()).collect::<String>().as_str() {
        "0" | ">=0" => Ok(Some(from("0"))),
        "+" | "*" | "1" | ">0" | ">=1" => Ok(Some(from("1"))),
        _ => line.refuse(at + 1, "say where the name starts, since books differ", &[from("1"), from("0")]),
    }
}

/// Where the interval that opens at `at` closes, if one opens there.
fn interval_close(line: &Line, at: usize) -> Option<usize> {
    if !(line[at].is_any(&["[", "("]) && line.back(at, 1).is_any(&["in", "∉"])) {
        return None;
    }
    let close = line.until(at + 1, &[]);
    (line.at(close).is_any(&["]", ")"]) && close + 1 == line.phrase(at).end).then_some(close)
}

/// `[a/2, a)`, `[0, a/2)` and `0..<a/2` hold the whole numbers between their exact ends.
fn fraction_at_end(line: &Line, at: usize) -> Rewrite {
    // Each end, and whether it is rounded up. A closed upper end rounds down as any range's does.
    let mut ends = Vec::new();
    if line[at].is("..") && line.at(at + 1).is("<") {
        ends.push((at + 2..line.phrase(at).end, true));
    } else if let Some(close) = interval_close(line, at)
        && let [low, high] = &line.items(at + 1..close)[..]
    {
        ends.push((low.clone(), line[at].is("[")));
        ends.extend(line[close].is(")").then(|| (high.clone(), true)));
    }
    for (end, up) in ends {
        let end = line.unwrapped(end);
        let slashes = Vec::from_iter(end.clone().filter(|&at| line[at].is("/")));
        let Some(&slash) = slashes.first() else { continue };
        if slashes.len() > 1 || line.find(end.clone(), &["/"]).is_empty() {
            return line.refuse(slash, "write this end as one fraction, such as (a + 1) / 2", &[]);
        }
        let start = line.since(slash, &["+", "-", ",", "<"]);
        let term = start..line.until(slash, &["+", "-"]).min(end.end);
        let template = if up != line.back(start, 1).is("-") { "⌈ $0 ⌉" } else { "⌊ $0 ⌋" };
        return rounding(&line.with(term.clone(), template, std::slice::from_ref(&term)), term.end + 1);
    }
    Ok(None)
}

/// `[0, a)`, `(0, a]` and `[1, 3, 4]`. Two numbers in like brackets may be the ends or the members.
fn interval(line: &Line, at: usize) -> Rewrite {
    let Some(close) = interval_close(line, at) else { return Ok(None) };
    let (items, whole) = (line.items(at + 1..close), at..close + 1);
    let as_set = line.with(whole.clone(), "{ $0 }", std::slice::from_ref(&(at + 1..close)));
    if items.len() != 2 {
        return Ok((items.len() > 2 || !line.find(at + 1..close, &[".."]).is_empty()).then_some(as_set));
    }
    let (open_low, open_high) = (line[at].is("("), line[close].is(")"));
    let unbounded = line.at(items[1].start).is("∞");
    let low = if open_low { "$0 + 1" } else { "$0" };
    let high = if open_high && !unbounded { "$1 - 1" } else { "$1" };
    let as_range = line.with(whole, &format!("{low} .. {high}"), &items);
    if open_low != open_high || unbounded {
        return Ok(Some(as_range));
    }
    line.refuse(at, "these may be the ends of a range, or its only two members", &[as_range, as_set])
}

fn number(line: &Line, part: &Range<usize>) -> Option<i64> {
    line[part.clone()]
        .iter()
        .map(|piece| piece.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
        .replace("- ", "-")
        .parse()
        .ok()
}

/// `{1, 2, ..., a}`, `{1, 2, ...}` and `{1..5}`. Dots stand for steps of 1, and no other pattern is guessed.
fn dotted_set(line: &Line, at: usize) -> Rewrite {
    if !(line[at].is("{") && line.back(at, 1).is_any(&["in", "∉"])) {
        return Ok(None);
    }
    let close = line.until(at + 1, &[]);
    let (items, whole) = (line.items(at + 1..close), at..line.len().min(close + 1));
    for item in &items {
        if let [low, dash, high] = &line[item.clone()]
            && dash.is("-")
            && low.text.parse::<u64>().is_ok_and(|low| high.text.parse::<u64>().is_ok_and(|high| low < high))
        {
            let corrected = [line.with_piece(item.start + 1, "..")];
            let shown = if items.len() == 1 { &corrected[..] } else { &[] };
            return line.refuse(
                item.start + 1,
                "`-` subtracts; a range is written 3..5, in a rule of its own",
                shown,
            );
        }
    }
    let unknown =
        "heapbase guesses no pattern: list the members, or write a formula such as `a - 2^n for n in 0..a`";
    let dots = match line.find(at + 1..close, &[".."])[..] {
        [] => return Ok(None),
        [dots] => dots,
        [_, second, ..] => return line.refuse(second, unknown, &[]),
    };
    let shown = line.items(at + 1..dots - usize::from(line[dots - 1].is(",")));
    let last = dots + 1 + usize::from(line.at(dots + 1).is(","))..close;
    let numbers: Vec<Option<i64>> = shown.iter().map(|item| number(line, item)).collect();
    let mut steps: Vec<Option<i64>> = numbers.windows(2).map(|pair| pair[1]?.checked_sub(pair[0]?)).collect();
    steps.dedup();
    let ends = [shown[0].clone(), last.clone(), at.saturating_sub(2)..at - 1];
    match steps[..] {
        _ if line.items(last.clone()).len() > 1 => line.refuse(dots, unknown, &[]),
        [] | [Some(1)] => Ok(Some(line.with(whole, "$0 .. $1", &ends))),
        [Some(step @ 2..)] => {
            let rest = numbers[0].unwrap_or_default().rem_euclid(step);
            let corrected = line.with(whole, &format!("$0 .. $1 if $2 % {step} = {rest}"), &ends);
            line.refuse(
                dots,
                format!("heapbase guesses no pattern, and these may be steps of {step}"),
                &[corrected],
            )
        }
        _ => line.refuse(dots, unknown, &[]),
    }
}

/// `0..<a`, and `1..` or `1..∞`.
fn range_end(line: &Line, at: usize) -> Rewrite {
    if !line[at].is("..") {
        return Ok(None);
    }
    let phrase = line.phrase(at);
    let [relation] = line.find(phrase.start..at, &["in"])[..] else { return Ok(None) };
    if line.at(at + 1).is("<") && at + 2 < phrase.end {
        return Ok(Some(line.with(
            at + 1..phrase.end,
            "$0 - 1",
            std::slice::from_ref(&(at + 2..phrase.end)),
        )));
    }
    let infinite = at + 2 == phrase.end && line[at + 1].is_any(&["∞", "inf", "infinity"]);
    let endless = at + 1 == line.until(at + 1, SEPARATORS) || infinite && !line.declares(&line[at + 1].text);
    Ok(endless.then(|| line.with(relation..phrase.end, ">= $0", std::slice::from_ref(&(relation + 1..at)))))
}
