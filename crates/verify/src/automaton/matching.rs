//! The ways in which a rule's names can match the tracks of the piles.

use heapbase_core::Order;
use heapbase_core::game::rules::Rule;

use super::formula::Formula;
use super::machine::Track;
use super::stored::Layout;

#[derive(Clone)]
pub struct Matching {
    /// The track of each name, or of each pile that an `each` rule takes.
    pub tracks: Vec<Track>,
    /// The positions in which those tracks match.
    pub guard: Formula,
    /// `index` and `length`, where the piles are in order.
    pub place: Option<[usize; 2]>,
}

/// Which matchings are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Matchings {
    Every,
    /// Enough for all positions whose empty tracks are a row's last, or for all orderings of heaps taken together.
    Typical,
}

pub fn matchings(rule: &Rule, layout: &Layout, wanted: Matchings) -> Vec<Matching> {
    let (order, piles) = (layout.order, layout.piles);
    if rule.is_pass() {
        return vec![Matching { tracks: Vec::new(), guard: Formula::TRUE, place: None }];
    }
    let sizes = if rule.each { 1..=piles } else { rule.names..=rule.names.min(piles) };
    let of_size = |size| match order {
        Order::Heaps | Order::FixedHeaps => {
            let choices = if wanted == Matchings::Every {
                arrangements(piles, size)
            } else {
                vec![(0..size).collect()]
            };
            let matching = |tracks: Vec<Track>| {
                let filled = tracks
                    .iter()
                    .filter(|_| order == Order::Heaps)
                    .map(|&track| Formula::is_zero(track).not());
                Matching { guard: Formula::all(filled), tracks, place: None }
            };
            choices.into_iter().map(matching).collect()
        }
        Order::Line | Order::Ring => {
            neighbours(&Vec::from_iter(0..piles), size, order == Order::Ring, &Formula::TRUE)
        }
        _ => {
            let patterns = (0..1usize << piles)
                .filter(|pattern| wanted == Matchings::Every || (pattern + 1).is_power_of_two());
            let in_pattern = |pattern: usize| {
                let is_filled = |track: &Track| pattern >> track & 1 == 1;
                let fits = |track| {
                    if is_filled(&track) { Formula::is_zero(track).not() } else { Formula::is_zero(track) }
                };
                neighbours(
                    &Vec::from_iter((0..piles).filter(is_filled)),
                    size,
                    false,
                    &Formula::all((0..piles).map(fits)),
                )
            };
            patterns.flat_map(in_pattern).collect::<Vec<_>>()
        }
    };
    sizes.flat_map(of_size).collect()
}

/// Each run of `size` among the `places`.
fn neighbours(places: &[Track], size: usize, wraps: bool, guard: &Formula) -> Vec<Matching> {
    let length = places.len();
    let run = |start: usize| Matching {
        tracks: (start..start + size).map(|place| places[place % length]).collect(),
        guard: guard.clone(),
        place: Some([start + 1, length]),
    };
    (0..length).filter(|start| wraps || start + size <= length).map(run).collect()
}

/// Each list of `size` different numbers below `count`.
pub fn arrangements(count: usize, size: usize) -> Vec<Vec<usize>> {
    (0..size).fold(vec![Vec::new()], |shorter, _| {
        let longer = |list: &Vec<usize>| {
            Vec::from_iter(
                (0..count).filter(|next| !list.contains(next)).map(|next| [&list[..], &[next]].concat()),
            )
        };
        shorter.iter().flat_map(longer).collect()
    })
}
