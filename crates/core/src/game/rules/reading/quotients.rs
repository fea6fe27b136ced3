//! `/` rounds down, but in print it is exact. This refuses a `/` where that changes a comparison, a product or
//! the values in a range. A result is a whole number, so there rounding is expected. `//` always rounds.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::line::{CLAUSES, Line, RELATIONS};
use crate::domain::mix;
use crate::game::rules::error::Mistake;
use crate::game::rules::expression::{Condition, Expression, Operator};
use crate::game::rules::formula::Quotient;
use crate::game::rules::numbers::gcd;
use crate::game::rules::parse::Written;
use crate::game::rules::printing::Printer;
use crate::game::rules::rule::{Range, Rule};
use crate::game::rules::settings::Settings;

/// A quotient that is whole for this many choices of its names, such as `k*(k + 1)/2`, counts as exact.
const TRIALS: u64 = 64;

pub fn check(line: &Line, written: &Written, settings: &Settings) -> Result<(), Mistake> {
    for (column, operands) in &written.quotients {
        let at = line.place_of(*column);
        check_divisor(line, at)?;
        if line[at].is("//") || is_exact(operands) {
            continue;
        }
        check_product(line, at, operands, settings)?;
        let quotient = Expression::Apply(Operator::Divide, Box::new(operands.clone()));
        match clause(line, at) {
            "if" => {}
            "for" => {
                check_range(line, at, &written.rule, &quotient)?;
                continue;
            }
            _ => continue,
        }
        let mut exact = written.rule.clone();
        let verdicts = exact.conditions.iter_mut().filter_map(|condition| make_exact(condition, &quotient));
        if let Some(made_exact) = verdicts.reduce(|all, one| all && one) {
            let reason = "`/` rounds down, which changes this comparison: multiply out, or round with `//`";
            // The rule does not tell a `//` from a `/` of the same numbers.
            let is_rounded = |other: &Quotient| other.1 == *operands && line[line.place_of(other.0)].is("//");
            let made_exact = made_exact && !written.quotients.iter().any(is_rounded);
            let multiplied = match line.find(line.phrase(at), &["/"]).len() {
                1 => made_exact.then(|| Printer::new(&written.names, settings).rule(&exact)),
                _ => without_fractions(line, at, settings),
            };
            return refuse(line, at, reason, multiplied.into_iter().chain(rounded_down(line, at)));
        }
    }
    Ok(())
}

fn refuse(
    line: &Line,
    at: usize,
    reason: &str,
    corrections: impl Iterator<Item = String>,
) -> Result<(), Mistake> {
    line.refuse(at, reason, &[]).map_err(|mistake| Mistake { corrections: corrections.collect(), ..mistake })
}

/// The word of the clause that the piece at `at` is in; nothing in the results.
fn clause(line: &Line, at: usize) -> &str {
    line[..at].iter().rfind(|piece| piece.is_any(CLAUSES)).map_or("", |word| &word.text)
}

/// The line with `//` at `slash`, unless that would round only one of several fractions in a sum.
fn rounded_down(line: &Line, slash: usize) -> Option<String> {
    (line.find(line.phrase(slash), &["/"]).len() == 1).then(|| line.with_piece(slash, "//").to_string())
}

/// The rule with the comparison at `slash` multiplied out, if each `/` there divides a whole term by a number.
fn without_fractions(line: &Line, slash: usize, settings: &Settings) -> Option<String> {
    let phrase = line.phrase(slash);
    let slashes = Vec::from_iter(phrase.clone().filter(|&at| line[at].is("/")));
    let is_plain = line.find(phrase.clone(), &["/", "//", "%", "mod"]) == slashes;
    if clause(line, slash) != "if" || !is_plain || line.find(phrase.clone(), RELATIONS).is_empty() {
        return None;
    }
    let divisor = |slash: usize| line.at(slash + 1).text.parse::<u64>().ok().filter(|&divisor| divisor > 0);
    let common = slashes.iter().try_fold(1, |common, &slash| {
        divisor(slash).and_then(|divisor| (common / gcd(common, divisor)).checked_mul(divisor))
    })?;
    let mut signs = line.find(phrase.clone(), &[RELATIONS, &["+", "-"]].concat());
    signs.retain(|&sign| line.back(sign, 1).ends_operand());
    // From the right, so that the places of the earlier terms stay.
    let (mut whole, mut end) = (line.clone(), phrase.end);
    for start in signs.iter().rev().map(|sign| sign + 1).chain([phrase.start]) {
        let (factor, dividend) = match line.find(start..end, &["/"])[..] {
            [] => (common, start..end),
            [slash] if slash + 2 == end => (common / divisor(slash)?, start..slash),
            _ => return None,
        };
        let template = if factor == 1 { "$0".to_owned() } else { format!("{factor} * (0)") };
        whole = whole.with(start..end, &template, &[dividend]);
        end = start - 1;
    }
    whole.rule(settings).ok().map(|written| Printer::new(&written.names, settings).rule(&written.rule))
}

/// `a/2..a` would start below its exact lower end, and `1..a - a/3` would pass its upper end.
fn check_range(line: &Line, slash: usize, rule: &Rule, quotient: &Expression) -> Result<(), Mistake> {
    let is_upper =
        line[..slash].iter().rfind(|piece| piece.is_any(&["for", ".."])).is_some_and(|last| last.is(".."));
    let place = line[..slash].iter().filter(|piece| piece.is("for")).count() - 1;
    let stated = rule.free.iter().filter(|free| !free.unstated).nth(place);
    let Some(Range::Between(ends)) = stated.map(|free| &free.range) else { return Ok(()) };
    let harmless = if is_upper { Weight::Added } else { Weight::Subtracted };
    let Some(weight) = weight(&ends[usize::from(is_upper)], quotient).filter(|&weight| weight != harmless)
    else {
        return Ok(());
    };
    let term = line.since(slash, &["+", "-", ",", "in", ".."])..line.power_end(slash + 1);
    let up = line.with(term.clone(), "ceil ( $0 )", std::slice::from_ref(&term));
    let corrections = if weight == Weight::Other { vec![] } else { vec![up, line.with_piece(slash, "//")] };
    let reason =
        "`/` rounds down, which takes this range past its end: round up with `ceil`, or down with `//`";
    line.refuse(slash, reason, &corrections)
}

fn is_exact([dividend, divisor]: &[Expression; 2]) -> bool {
    let remainder = Expression::apply(Operator::Remainder, dividend.clone(), divisor.clone());
    let values = |trial: u64| std::array::from_fn(|slot| (mix(trial << 8 | slot as u64) % 13) as i64);
    (0..TRIALS).all(|trial| remainder.value(&values(trial)).unwrap_or(0) == 0)
}

/// `a/2k`, and `1/2a`.
fn check_divisor(line: &Line, slash: usize) -> Result<(), Mistake> {
    let factor = line.at(slash + 2);
    if !(line.at(slash + 1).is_number() && (factor.is_word() || factor.is("("))) {
        return Ok(());
    }
    let (number, factor) = (slash + 1..slash + 2, slash + 2..line.power_end(slash + 2));
    let (whole, parts) = (slash..factor.end, [number, factor]);
    let readings = [line.with(whole.clone(), "* $1 / $0", &parts), line.with(whole, "/ ( $0 * $1 )", &parts)];
    line.refuse(slash + 2, "this factor may be above the line of the fraction, or below it", &readings)
}

/// `2/3 * a` would be 0, and so would `(2/3) * a`.
fn check_product(
    line: &Line,
    slash: usize,
    operands: &[Expression; 2],
    settings: &Settings,
) -> Result<(), Mistake> {
    let end = line.power_end(slash + 1);
    let is_number = operands.iter().all(|operand| operand.constant().is_some());
    if !(is_number || line.at(end).is("*")) {
        return Ok(());
    }
    let closed = line.at(end).is(")") && line.back(slash, 2).is("(");
    let times = end + usize::from(closed);
    let divided_last = line.at(times).is("*").then(|| {
        let factor = times + 1..line.power_end(times + 1);
        let parts = [slash - 1..slash, factor.clone(), slash + 1..end];
        line.with(slash - 1 - usize::from(closed)..factor.end, "$0 * $1 / $2", &parts)
    });
    let exact =
        divided_last.map(|line| line.to_string()).or_else(|| without_fractions(line, slash, settings));
    let reason =
        "`/` rounds down at once, so a fraction is lost: divide last, as in (a + 1) / 2, or round with `//`";
    // Nobody writes a fraction of two numbers to have it rounded.
    refuse(line, slash, reason, exact.into_iter().chain(rounded_down(line, slash).filter(|_| !is_number)))
}

/// `None` if rounding `quotient` changes no comparison in `condition`. Otherwise whether each that it changes could
/// be multiplied out, which is then done.
fn make_exact(condition: &mut Condition, quotient: &Expression) -> Option<bool> {
    match condition {
        Condition::Has(_) | Condition::Prime(_) => None,
        Condition::Not(inner) => make_exact(inner, quotient),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter_mut().filter_map(|part| make_exact(part, quotient)).reduce(|all, one| all && one)
        }
        Condition::Sign(number, allowed) => {
            let weight = weight(number, quotient)?;
            // For a whole n, `x >= n` and `x < n` are the same with x rounded down.
            let unchanged = |below: Ordering, above: Ordering| {
                *allowed == [below; 2] || allowed.contains(&Equal) && allowed.contains(&above)
            };
            match weight {
                Weight::Added if unchanged(Less, Greater) => None,
                Weight::Subtracted if unchanged(Greater, Less) => None,
                _ => Some(multiplied_out(number, quotient).map(|exact| *number = exact).is_some()),
            }
        }
    }
}

/// How a number depends on a quotient in it.
#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Added,
    Subtracted,
    Other,
}

/// `None` if `number` lacks `quotient`, or has it only where a fraction would make no sense.
fn weight(number: &Expression, quotient: &Expression) -> Option<Weight> {
    let Expression::Apply(operator, operands) = number else { return None };
    if number == quotient {
        return Some(Weight::Added);
    }
    let [left, right] = operands.each_ref().map(|operand| weight(operand, quotient));
    let inner = left.or(right)?;
    // Two fractions may add up to a whole number.
    let alone = !divides(&operands[usize::from(left.is_some())]);
    Some(match (operator, inner) {
        (
            Operator::Remainder
            | Operator::Gcd
            | Operator::Lcm
            | Operator::Xor
            | Operator::Sqrt
            | Operator::Ones,
            _,
        ) => return None,
        (Operator::Min | Operator::Max, _) => inner,
        (Operator::Add, _) if alone => inner,
        (Operator::Subtract, _) if alone && left.is_some() => inner,
        (Operator::Subtract, Weight::Added) if alone => Weight::Subtracted,
        (Operator::Subtract, Weight::Subtracted) if alone => Weight::Added,
        _ => Weight::Other,
    })
}

fn divides(number: &Expression) -> bool {
    matches!(number, Expression::Apply(operator, operands) if *operator == Operator::Divide || operands.iter().any(divides))
}

/// `number` times the divisor of `quotient`, if that is a positive constant and the quotient is a term of `number`.
fn multiplied_out(number: &Expression, quotient: &Expression) -> Option<Expression> {
    let Expression::Apply(_, parts) = quotient else { return None };
    let divisor = Expression::number(parts[1].constant().filter(|&divisor| divisor > 0)?);
    match number {
        _ if number == quotient => Some(parts[0].clone()),
        Expression::Apply(operator @ (Operator::Add | Operator::Subtract), terms) => {
            let [left, right] = terms.each_ref().map(|term| multiplied_out(term, quotient));
            Some(Expression::apply(*operator, left?, right?))
        }
        _ if divides(number) => None,
        _ => Some(Expression::apply(Operator::Multiply, divisor, number.clone())),
    }
}
