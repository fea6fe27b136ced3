//! `/` rounds down, but in print it is exact. This refuses a `/` where that changes a comparison or a product.
//! A result or the end of a range is a whole number, so there rounding is expected. `//` always rounds.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::line::Line;
use crate::domain::mix;
use crate::game::rules::error::Mistake;
use crate::game::rules::expression::{Condition, Expression, Operator};
use crate::game::rules::parse::Written;
use crate::game::rules::printing::Printer;

/// A quotient that is whole for this many choices of its names, such as `k*(k + 1)/2`, counts as exact.
const TRIALS: u64 = 64;

pub fn check(line: &Line, written: &Written) -> Result<(), Mistake> {
    for (column, operands) in &written.quotients {
        let at = line.place_of(*column);
        check_divisor(line, at)?;
        if line[at].is("//") || is_exact(operands) {
            continue;
        }
        check_product(line, at, operands)?;
        if !line[..at]
            .iter()
            .rfind(|piece| piece.is_any(&["for", "if"]))
            .is_some_and(|clause| clause.is("if"))
        {
            continue;
        }
        let quotient = Expression::Apply(Operator::Divide, Box::new(operands.clone()));
        let mut exact = written.rule.clone();
        let verdicts = exact.conditions.iter_mut().filter_map(|condition| make_exact(condition, &quotient));
        if let Some(made_exact) = verdicts.reduce(|all, one| all && one) {
            let reason = "`/` rounds down, which changes this comparison: multiply out, or round with `//`";
            let mut mistake = line.refuse::<()>(at, reason, &[line.with_piece(at, "//")]).unwrap_err();
            mistake.corrections.splice(..0, made_exact.then(|| Printer::new(&written.names).rule(&exact)));
            return Err(mistake);
        }
    }
    Ok(())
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
fn check_product(line: &Line, slash: usize, operands: &[Expression; 2]) -> Result<(), Mistake> {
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
    let corrections = Vec::from_iter(divided_last.into_iter().chain([line.with_piece(slash, "//")]));
    line.refuse(
        slash,
        "`/` rounds down at once, so a fraction is lost: divide last, or round with `//`",
        &corrections,
    )
}

/// `None` if rounding `quotient` changes no comparison in `condition`. Otherwise whether each that it changes could
/// be multiplied out, which is then done.
fn make_exact(condition: &mut Condition, quotient: &Expression) -> Option<bool> {
    match condition {
        Condition::Has(_) => None,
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
        (Operator::Remainder | Operator::Gcd | Operator::Xor, _) => return None,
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
