//! The points of whole numbers, none below 0, that meet some linear bounds.
//!
//! Each such point is one of finitely many *corners*, plus any multiples of some *directions*. For example,
//! `1 <= k <= l <= 2k + 1` has the corners (1, 1), (1, 2) and (1, 3), and the directions (1, 1) and (1, 2).

use super::numbers::gcd;

/// The most generators at any step, and the most points that are tried as corners.
const MAX_GENERATORS: usize = 64;
const MAX_CANDIDATES: usize = 1 << 18;
/// No number in a bound or a generator is further from 0 than this, so that no product overflows.
const MAX_NUMBER: u64 = 1 << 24;

pub type Point = Vec<i64>;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Polyhedron {
    pub corners: Vec<Point>,
    pub directions: Vec<Point>,
}

/// The factors of a bound's coordinates, and then its constant. The bound holds where their sum is 0 or more.
pub type Bound = Vec<i64>;

fn dot(bound: &[i64], point: &[i64]) -> i64 {
    bound.iter().zip(point).map(|(factor, coordinate)| factor * coordinate).sum()
}

fn is_small(numbers: &[i64]) -> bool {
    numbers.iter().all(|number| number.unsigned_abs() <= MAX_NUMBER)
}

impl Polyhedron {
    /// The points of so many `dimensions` that meet all `bounds`; `None` if that takes too much to say.
    pub fn new(dimensions: usize, bounds: &[Bound]) -> Option<Self> {
        let (vertices, mut directions): (Vec<Point>, Vec<Point>) =
            generators(dimensions, bounds)?.into_iter().partition(|generator| generator[dimensions] > 0);
        if vertices.is_empty() {
            return Some(Self::default());
        }
        directions.iter_mut().for_each(|direction| direction.truncate(dimensions));

        // Taking whole multiples of the directions from a point leaves a mean of the vertices, plus less than the
        // whole of each direction.
        let mut candidates = vec![Vec::new()];
        for axis in 0..dimensions {
            let coordinates = || vertices.iter().map(|vertex| (vertex[axis], vertex[dimensions]));
            let low = coordinates().map(|(above, below)| above / below).min()?;
            let reach: i64 = directions.iter().map(|direction| direction[axis]).sum();
            let high =
                coordinates().map(|(above, below)| (above + reach * below - reach.min(1)) / below).max()?;
            if candidates.len() * (high + 1 - low) as usize > MAX_CANDIDATES {
                return None;
            }
            let longer =
                |point: &Point| (low..=high).map(|last| [point, &[last][..]].concat()).collect::<Vec<_>>();
            candidates = candidates.iter().flat_map(longer).collect();
        }
        let holds = |point: &[i64]| {
            point.iter().all(|&coordinate| coordinate >= 0)
                && bounds.iter().all(|bound| dot(bound, point) + bound[dimensions] >= 0)
        };
        let before = |point: &Point, direction: &Point| {
            Vec::from_iter(point.iter().zip(direction).map(|(a, b)| a - b))
        };
        candidates.retain(|point| holds(point) && !directions.iter().any(|it| holds(&before(point, it))));
        Some(Self { corners: candidates, directions })
    }
}

/// The vertices and the directions, by the double description method (Motzkin and others, 1953). A vertex ends in its
/// denominator, and a direction in 0.
fn generators(dimensions: usize, bounds: &[Bound]) -> Option<Vec<Point>> {
    let unit = |axis: usize| Vec::from_iter((0..=dimensions).map(|other| i64::from(other == axis)));
    let mut generators: Vec<Point> = (0..=dimensions).map(unit).collect();
    let mut applied = generators.clone();
    for bound in bounds {
        is_small(bound).then_some(())?;
        let (mut kept, cut): (Vec<Point>, Vec<Point>) =
            generators.into_iter().partition(|it| dot(bound, it) >= 0);
        for (inside, outside) in
            (0..kept.len()).flat_map(|inside| cut.iter().map(move |outside| (inside, outside)))
        {
            let weights = (-dot(bound, outside), dot(bound, &kept[inside]));
            let mixed =
                |(a, b): (&i64, &i64)| a.checked_mul(weights.0)?.checked_add(b.checked_mul(weights.1)?);
            let crossing: Point = kept[inside].iter().zip(outside).map(mixed).collect::<Option<_>>()?;
            let divisor = crossing.iter().fold(0, |all, &number| gcd(all, number.unsigned_abs())) as i64;
            kept.push(
                Some(Vec::from_iter(crossing.iter().map(|number| number / divisor)))
                    .filter(|it| is_small(it))?,
            );
        }
        kept.sort_unstable();
        kept.dedup();
        applied.push(bound.clone());
        // A generator is needed unless another lies on all the bounds that the first lies on.
        let covers = |other: &Point, it: &Point| {
            applied.iter().all(|bound| dot(bound, it) > 0 || dot(bound, other) == 0)
        };
        let is_needed = |it: &&Point| !kept.iter().any(|other| other != *it && covers(other, it));
        generators = kept.iter().filter(is_needed).cloned().collect();
        (generators.len() <= MAX_GENERATORS).then_some(())?;
    }
    Some(generators)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::mix;

    #[test]
    fn corners_and_directions_give_just_the_points_that_meet_the_bounds() {
        fn reaches(point: &[i64], found: &Polyhedron, first: usize) -> bool {
            let step_back = |at: usize| {
                let before = Vec::from_iter(point.iter().zip(&found.directions[at]).map(|(a, b)| a - b));
                before.iter().all(|&number| number >= 0) && reaches(&before, found, at)
            };
            found.corners.iter().any(|corner| corner == point)
                || (first..found.directions.len()).any(step_back)
        }
        let mut described = 0;
        for seed in 0..300u64 {
            let (dimensions, number) =
                (1 + seed as usize % 3, |at: usize| (mix(seed << 8 | at as u64) % 7) as i64 - 3);
            let bound = |row: usize| Vec::from_iter((0..=dimensions).map(|at| number(4 * row + at)));
            let bounds: Vec<Bound> = (0..=seed as usize / 3 % 3).map(bound).collect();
            let Some(found) = Polyhedron::new(dimensions, &bounds) else { continue };
            described += 1;
            for code in 0..8i64.pow(dimensions as u32) {
                let point = Vec::from_iter((0..dimensions).map(|axis| code >> (3 * axis) & 7));
                let holds = bounds.iter().all(|bound| dot(bound, &point) + bound[dimensions] >= 0);
                assert_eq!(reaches(&point, &found, 0), holds, "{point:?} under {bounds:?}: {found:?}");
            }
        }
        assert!(described > 280, "{described}");
    }
}
