//! A position is a loss just when no move leads to a loss, where a move takes the same number from each of
//! the last few piles. Taking j from a last pile of c leaves one of c - j, and j more in one gap above it.

use heapbase_lookup::internal::diagram::{IN, OUT};
use heapbase_lookup::{Bounds, Play};
use rustc_hash::FxHashSet;

use super::sets::{Set, Sets, Step, Witness};
use crate::error::Error;

/// The first position whose outcome does not follow from its children's.
pub fn first_violation(
    sets: &mut Sets,
    losses: Set,
    (bounds, play): (Bounds, Play),
    step: Step,
) -> Result<Option<Witness>, Error> {
    // The losses of at most 0 piles, of at most 1, and so on.
    let mut boxes = vec![losses];
    (0..bounds.piles() as usize).for_each(|i| boxes.push(sets.low(boxes[i])));
    boxes.reverse();
    if (boxes[0] == IN) != (play == Play::Normal) {
        return Ok(Some(Witness::new(Vec::new(), boxes[0])));
    }
    let mut agreed = FxHashSet::default();
    for piles in 1..boxes.len() {
        let (mut children, mut higher) = (vec![(0, boxes[piles - 1])], boxes[piles]);
        for last in 1..=bounds.height() {
            if last <= piles as u32 || last % 4096 == 0 {
                step(piles as u32 - 1)?;
            }
            higher = sets.high(higher);
            // At the top there is one position, and `higher` is its leaf.
            let (stored, mut wins) = (sets.low(higher), OUT);
            for &(left, lost) in &children {
                let parents = sets.parents(lost, last - left, bounds.height() - last)?;
                wins = sets.union(wins, parents)?;
                if wins == IN {
                    break;
                }
            }
            let mut path = vec![last];
            if let Some(leaf) = first_overlap(sets, (stored, wins), last, &mut path, &mut agreed)? {
                let level = path.pop().unwrap_or(last);
                path.resize(piles, level);
                return Ok(Some(Witness::new(path, leaf)));
            }
            children.extend((stored != OUT).then_some((last, stored)));
        }
    }
    Ok(None)
}

/// Looks for a position that is in both sets or in neither, and gives its leaf in the first. Its piles are
/// then added to `path`, followed by the size of all the rest.
fn first_overlap(
    sets: &Sets,
    (losses, wins): (Set, Set),
    level: u32,
    path: &mut Vec<u32>,
    agreed: &mut FxHashSet<(Set, Set)>,
) -> Result<Option<Set>, Error> {
    if losses.max(wins) <= IN {
        path.extend((losses == wins).then_some(level));
        return Ok((losses == wins).then_some(losses));
    }
    agreed.try_reserve(1)?;
    if !agreed.insert((losses, wins)) {
        return Ok(None);
    }
    path.push(level);
    if let Some(leaf) = first_overlap(sets, (sets.low(losses), sets.low(wins)), level, path, agreed)? {
        return Ok(Some(leaf));
    }
    path.pop();
    first_overlap(sets, (sets.high(losses), sets.high(wins)), level + 1, path, agreed)
}
