//! A position's value from its children's, by the plain definitions. It checks the kernels, which never use it.

use super::metric::Metric;
use super::solved::Value;
use super::terms::{Outcome, Play};

/// `moves` has what each move takes, and the value that it leaves. `taken` is scratch memory.
pub fn derive(metric: Metric, play: Play, moves: &[(u64, Value)], taken: &mut Vec<bool>) -> Value {
    let amount = |left: Value| left.amount().unwrap_or(0);
    let all = || moves.iter().map(|&(_, left)| amount(left));
    let winning = || moves.iter().filter(|(_, left)| left.outcome() == Outcome::Loss);
    let wins = if moves.is_empty() { play == Play::Misere } else { winning().next().is_some() };
    let amount = match (metric, wins) {
        (Metric::Margin, true) => winning().map(|&(take, left)| take + amount(left)).max(),
        (Metric::Margin, false) => all().min(),
        (Metric::Remoteness, true) => winning().map(|&(_, left)| 1 + amount(left)).min(),
        (Metric::Remoteness, false) => all().max().map(|longest| 1 + longest),
        (Metric::Grundy, _) if moves.is_empty() => Some(wins.into()),
        (Metric::Grundy, _) => {
            taken.clear();
            taken.resize(moves.len() + 1, false);
            all().for_each(|value| taken.get_mut(value as usize).into_iter().for_each(|taken| *taken = true));
            taken.iter().position(|&taken| !taken).map(|least| least as u64)
        }
        (Metric::Outcome, _) => None,
    };
    let amount = u32::try_from(amount.unwrap_or(0)).unwrap_or(u32::MAX);
    Value::new(if wins { Outcome::Win } else { Outcome::Loss }, metric, amount)
}
