//! Holds a game's description of its moves on one heap to the moves themselves.
//!
//! The kernel of single heaps and [their check](crate::heaps) both work from the description, so a wrong description
//! would confirm itself. Listing every move of every heap would take longer than all the rest of the check. So this
//! lists those of each heap from 1 until a budget is spent, then of the heaps at which the description changes, and
//! then of heaps at doubling sizes up to the table's last.

use heapbase_core::game::TakeAndBreak;
use heapbase_lookup::Game;

use crate::error::Error;

/// The moves that each of the three stages may list.
const BUDGET: u64 = 4 << 20;

/// Fails at the first heap tried, up to `height`, whose moves are not those `described`.
pub fn check(game: &dyn Game, described: &TakeAndBreak, height: u32) -> Result<(), Error> {
    let mut takes = described.split.clone();
    for amounts in [&described.whole, &described.part] {
        amounts.each_run(height, |run| takes.extend([*run.start(), *run.end()]));
    }
    takes.sort_unstable();
    takes.dedup();
    let mut doubling =
        Vec::from_iter(std::iter::successors(Some(height), |&heap| (heap > 1).then_some(heap / 2)));
    doubling.reverse();

    let mut unbroken = 0;
    check_heaps(game, described, (1..=height).inspect(|&heap| unbroken = heap - 1))?;
    let is_new = |heap: &u32| (unbroken + 1..=height).contains(heap);
    check_heaps(
        game,
        described,
        takes.iter().flat_map(|&take| take.saturating_sub(1)..take.saturating_add(4)).filter(is_new),
    )?;
    check_heaps(game, described, doubling.into_iter().filter(is_new))
}

/// Checks `heaps` in turn, as far as the budget goes.
fn check_heaps(
    game: &dyn Game,
    described: &TakeAndBreak,
    heaps: impl Iterator<Item = u32>,
) -> Result<(), Error> {
    let mut spent = 0;
    for heap in heaps {
        // Rules may try many values to find a few moves.
        spent += 1 + described.count(heap).max(game.most_moves(&[heap]).unwrap_or(0)).min(BUDGET);
        if spent > BUDGET {
            break;
        }
        let (mut given, mut listed) = (Vec::new(), Vec::new());
        let moved = game.try_moves(&[heap], &mut |child| given.push(parts(child)));
        described.moves(&[heap], &mut |child| listed.push(parts(child)));
        for children in [&mut given, &mut listed] {
            children.sort();
            children.dedup();
        }
        if moved.is_err() || given != listed {
            return Err(Error::WrongDescription { heap });
        }
    }
    Ok(())
}

/// The larger and the smaller heap of `child`; `None` if it has more than two.
fn parts(child: &[u32]) -> Option<(u32, u32)> {
    let mut heaps = child.iter().copied().filter(|&heap| heap > 0);
    let (first, second) = (heaps.next().unwrap_or(0), heaps.next().unwrap_or(0));
    heaps.next().is_none().then_some((first.max(second), first.min(second)))
}
