//! A position's value from its children's, by the plain definitions. It checks the kernels, which never use it.

use super::metric::Metric;
use super::solved::Value;
use super::terms::{Outcome, Play};

/// `moves` has what each move takes or scores, and the value that the move leaves. `taken` is scratch memory.
pub fn derive<T: Copy + Into<i128>>(
    metric: Metric,
    play: Play,
    moves: &[(T, Value)],
    taken: &mut Vec<bool>,
) -> Value {
    let amount = |left: Value| i128::from(left.number().unwrap_or(0));
    let all = || moves.iter().map(|&(_, left)| amount(left));
    let winning = || moves.iter().filter(|(_, left)| left.outcome() == Outcome::Loss);
    let wins = if moves.is_empty() { play == Play::Misere } else { winning().next().is_some() };
    let amount = match (metric, wins) {
        (Metric::Lead, _) => {
            let lead = moves.iter().map(|&(points, left)| points.into() - amount(left)).max();
            return Value::of_lead(lead.unwrap_or(0).try_into().unwrap_or(i64::MAX));
        }
        (_, false) if moves.iter().any(|(_, left)| left.outcome() == Outcome::Draw) => {
            return Value::new(Outcome::Draw, metric, 0);
        }
        (Metric::Margin, true) => winning().map(|&(take, left)| take.into() + amount(left)).max(),
        (Metric::Margin, false) => all().min(),
        (Metric::Remoteness, true) => winning().map(|&(_, left)| 1 + amount(left)).min(),
        (Metric::Remoteness, false) => all().max().map(|longest| 1 + longest),
        (Metric::Grundy, _) if moves.is_empty() => Some(wins.into()),
        (Metric::Grundy, _) => {
            taken.clear();
            taken.resize(moves.len() + 1, false);
            all().for_each(|value| taken.get_mut(value as usize).into_iter().for_each(|taken| *taken = true));
            taken.iter().position(|&taken| !taken).map(|least| least as i128)
        }
        (Metric::Outcome, _) => None,
    };
    let amount = i64::try_from(amount.unwrap_or(0)).unwrap_or(i64::MAX);
    Value::wide(if wins { Outcome::Win } else { Outcome::Loss }, metric, amount)
}
