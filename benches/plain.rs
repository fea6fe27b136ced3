//! The unit of speed: a solver for misère margins with no tricks. It runs on one thread, in memory,
//! visits every move, and ranks every child from scratch.

use heapbase_engine::{Bounds, BuiltIn};

/// A win with margin m is `WON + m`, and a loss is m.
const WON: u16 = 1 << 15;

/// The sum of all margins in the box.
pub fn solve(game: &BuiltIn, bounds: Bounds) -> u64 {
    let (piles, height, is_waldo) =
        (bounds.piles() as usize, bounds.height() as usize, *game == BuiltIn::WALDO);
    // Piles are kept largest first, and `weights[j][p]` is what the jth adds to the rank.
    let mut ways = vec![1; height + 1];
    ways[0] = 0;
    let mut weights: Vec<Vec<usize>> = Vec::new();
    for _ in 0..piles {
        (1..=height).for_each(|h| ways[h] += ways[h - 1]);
        weights.push((0..=height).map(|pile| ways[height] - ways[height - pile]).collect());
    }

    let mut values = vec![WON];
    let (mut position, mut child) = (vec![0; piles], vec![0; piles]);
    while let Some(j) = position.iter().position(|&pile| pile < height) {
        let pile = position[j] + 1;
        position[..=j].fill(pile);
        let (mut win, mut loss) = (0, u16::MAX);
        let mut consider = |take: usize, child: &[usize]| match values
            [child.iter().zip(&weights).map(|(&pile, weights)| weights[pile]).sum::<usize>()]
        {
            left @ WON.. => loss = loss.min(left - WON),
            left => win = win.max(WON + left + take as u16),
        };
        let count = position.iter().take_while(|&&pile| pile > 0).count();
        if is_waldo {
            for amount in 1..=position[count - 1] {
                child.copy_from_slice(&position);
                for j in (0..count).rev() {
                    child[j] -= amount;
                    consider(amount * (count - j), &child);
                }
            }
        } else {
            for heap in (0..count).filter(|&j| position.get(j + 1) != Some(&position[j])) {
                child.copy_from_slice(&position);
                let mut j = heap;
                for left in (0..position[heap]).rev() {
                    while child.get(j + 1).is_some_and(|&next| next > left) {
                        child[j] = child[j + 1];
                        j += 1;
                    }
                    child[j] = left;
                    consider(position[heap] - left, &child);
                }
            }
        }
        values.push(if win > 0 { win } else { loss });
    }
    values.into_iter().map(|value| u64::from(value % WON)).sum()
}
