//! Moves in words.

use super::definition::Game;
use crate::text::total;
use crate::value::Order;

/// Each pile of `from` that is smaller in `to`, and by how much.
pub fn takes(from: &[u32], to: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    let taken = |i: usize| from[i].saturating_sub(to.get(i).copied().unwrap_or(0));
    (0..from.len()).map(move |i| (i, taken(i))).filter(|&(_, taken)| taken > 0)
}

/// A move in the game's own words. `to` has the piles in the places that they have in `from`, and
/// then the further parts of any that were split.
pub fn describe_move(game: &dyn Game, from: &[u32], to: &[u32]) -> String {
    game.describe(from, to).unwrap_or_else(|| plain_words(game.order(), from, to))
}

fn plain_words(order: Order, from: &[u32], to: &[u32]) -> String {
    let name = |i: usize| if order == Order::Heaps { name_heap(from, i) } else { format!("pile {}", i + 1) };
    let (kept, further) = to.split_at(from.len().min(to.len()));
    let (lost, gained): (Vec<_>, Vec<_>) = (takes(from, kept).collect(), takes(kept, from).collect());
    let further: Vec<u32> = further.iter().copied().filter(|&part| part > 0).collect();
    match (&lost[..], &gained[..], total(&further)) {
        (&[(i, less)], [], moved @ 1..) if moved <= less.into() => {
            let parts = [kept[i]].into_iter().chain(further).filter(|&part| part > 0);
            let parts = Vec::from_iter(parts.map(|part| part.to_string()));
            match (u64::from(less) - moved, listed(&parts, "and")) {
                (taken, _) if parts.len() == 1 => format!("take {taken} from {}", name(i)),
                (0, parts) => format!("split {} into {parts}", name(i)),
                (taken, parts) => format!("take {taken} from {} and split the rest into {parts}", name(i)),
            }
        }
        (&[(i, less)], &[(j, more)], 0) if less == more => {
            format!("move {less} from {} to {}", name(i), name(j))
        }
        ([], [], 0) => "take nothing".to_owned(),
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

/// "1, 3 or 4", where `word` is "or".
pub(super) fn listed(items: &[impl AsRef<str>], word: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {word} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// "the heap of 11", or "the 2nd heap of 11" where there are several.
fn name_heap(heaps: &[u32], i: usize) -> String {
    let equal = |heaps: &[u32], size: u32| heaps.iter().filter(|&&heap| heap == size).count();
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
