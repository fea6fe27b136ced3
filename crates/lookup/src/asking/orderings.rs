//! The other ways to lay a position's piles out: in any order, turned, or mirrored.

use num_bigint::BigUint;

/// Steps falling `heaps` to the ordering before theirs in dictionary order whose first `leading` heaps are not the
/// same; false if there is none. The heaps after those are always left falling.
pub fn step_ordering(heaps: &mut [i64], leading: usize) -> bool {
    let leading = leading.min(heaps.len());
    heaps[leading..].reverse();
    let Some(place) = heaps.windows(2).rposition(|pair| pair[0] > pair[1]) else { return false };
    let smaller = heaps.iter().rposition(|&heap| heap < heaps[place]).unwrap_or(place);
    heaps.swap(place, smaller);
    heaps[place + 1..].reverse();
    true
}

/// How many distinct orderings some falling `heaps` have.
pub fn count_orderings(heaps: &[i64]) -> BigUint {
    let repeats = heaps.chunk_by(i64::eq).flat_map(|run| 1..=run.len());
    (1usize..).zip(repeats).fold(BigUint::from(1u8), |ways, (placed, repeat)| ways * placed / repeat)
}

/// Which positions count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    Mirror,
    /// Every turn, and its mirror image.
    Ring,
}

impl Symmetry {
    /// For each image of a position of so many `piles`, the place that each of its piles comes from.
    pub fn images(self, piles: usize) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        let turns = 0..if self == Self::Ring { piles } else { 1 };
        // The first would be the position itself.
        let images = turns.flat_map(|turn| [(turn, false), (turn, true)]).skip(1);
        images.map(move |(turn, mirrored)| {
            (0..piles).map(move |place| (turn + if mirrored { piles - 1 - place } else { place }) % piles)
        })
    }
}
