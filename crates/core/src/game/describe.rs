//! Moves in words.

use super::definition::Game;
use crate::text::{narrowed, spaced, wide_total, widened};
use crate::value::Order;

/// Each pile of `from` that is smaller in `to`, and by how much.
pub fn takes(from: &[u32], to: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    let taken = |i: usize| from[i].saturating_sub(to.get(i).copied().unwrap_or(0));
    (0..from.len()).map(move |i| (i, taken(i))).filter(|&(_, taken)| taken > 0)
}

/// A move in the game's own words. `to` has the piles in the places that they have in `from`, and
/// then the further parts of any that were split.
pub fn describe_move(game: &dyn Game, from: &[u32], to: &[u32]) -> String {
    game.describe(from, to).unwrap_or_else(|| plain_words(game.order(), &widened(from), &widened(to)))
}

/// The same for wide piles. Further piles of a row stand where they belong.
pub(super) fn describe_wide_move(game: &dyn Game, from: &[i64], to: &[i64]) -> String {
    let own = narrowed(from).zip(narrowed(to)).and_then(|(from, to)| game.describe(&from, &to));
    own.unwrap_or_else(|| plain_words(game.order(), from, to))
}

fn plain_words(order: Order, from: &[i64], to: &[i64]) -> String {
    if order == Order::Tuple {
        return "move".to_owned();
    } else if order == Order::FreeRow && from.len() != to.len() {
        return replacement(from, to);
    }
    let name = |i: usize| if order.is_of_heaps() { name_heap(from, i) } else { format!("pile {}", i + 1) };
    let (kept, further) = to.split_at(from.len().min(to.len()));
    let changes = |sign: i64| {
        let change = |i: usize| (i, sign * (kept.get(i).unwrap_or(&0) - from[i]));
        Vec::from_iter((0..from.len()).map(change).filter(|&(_, change)| change > 0))
    };
    let (lost, gained) = (changes(-1), changes(1));
    let further: Vec<i64> = further.iter().copied().filter(|&part| part > 0).collect();
    match (&lost[..], &gained[..], wide_total(&further)) {
        (&[(i, less)], [], moved @ 1..) => {
            let parts = [kept[i]].into_iter().chain(further).filter(|&part| part > 0);
            let parts = Vec::from_iter(parts.map(|part| part.to_string()));
            match (i128::from(less) - moved, listed(&parts, "and")) {
                (..0, parts) => format!("turn {} into {parts}", name(i)),
                (taken, _) if parts.len() == 1 => format!("take {taken} from {}", name(i)),
                (0, parts) => format!("split {} into {parts}", name(i)),
                (taken, parts) => format!("take {taken} from {} and split the rest into {parts}", name(i)),
            }
        }
        (&[(i, less)], &[(j, more)], 0) if less == more && less == from[i] && !order.keeps_zeros() => {
            format!("merge {} and {}", name(i.min(j)), name(i.max(j)))
        }
        (&[(i, less)], &[(j, more)], 0) if less == more => {
            format!("move {less} from {} to {}", name(i), name(j))
        }
        ([], [], 0) => "pass".to_owned(),
        _ => {
            let lost = lost.iter().map(|&(i, less)| format!("{less} from {}", name(i)));
            let gained = gained.iter().map(|&(i, more)| format!("{more} to {}", name(i)));
            let made = further.iter().map(|part| format!("a heap of {part}"));
            let clauses = [("take", lost.collect::<Vec<_>>()), ("add", gained.chain(made).collect())];
            let clauses = clauses.iter().filter(|(_, parts)| !parts.is_empty());
            clauses
                .map(|(verb, parts)| format!("{verb} {}", parts.join(" and ")))
                .collect::<Vec<_>>()
                .join(", and ")
        }
    }
}

/// A move in a row that leaves more piles than it found.
fn replacement(from: &[i64], to: &[i64]) -> String {
    let same = |(a, b): &(&i64, &i64)| a == b;
    let first = from.iter().zip(to).take_while(same).count();
    let after = from[first..].iter().rev().zip(to[first..].iter().rev()).take_while(same).count();
    let mut new = to[first..to.len() - after].to_vec();
    new.retain(|&pile| pile > 0);
    let (new, place) = (spaced(&new), first + 1);
    match from.len() - after - first {
        0 if after == 0 => format!("put {new} at the end"),
        0 => format!("put {new} before pile {place}"),
        1 => format!("turn pile {place} into {new}"),
        piles => format!("turn piles {place} to {} into {new}", first + piles),
    }
}

/// "1, 3 or 4", where `word` is "or".
pub(super) fn listed(items: &[impl AsRef<str>], word: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {word} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// "the heap of 11", or "the 2nd heap of 11" where there are several.
fn name_heap(heaps: &[i64], i: usize) -> String {
    let equal = |heaps: &[i64], size: i64| heaps.iter().filter(|&&heap| heap == size).count();
    if equal(heaps, heaps[i]) == 1 {
        return format!("the heap of {}", heaps[i]);
    }
    let nth = equal(&heaps[..=i], heaps[i]);
    let ending = match (nth % 10, nth % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("the {nth}{ending} heap of {}", heaps[i])
}
