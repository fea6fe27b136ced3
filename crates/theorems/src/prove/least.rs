//! The least member of a set that is known only by asking for members of it.

use heapbase_automata::game::Measure;
use heapbase_automata::{Automaton, Builder, Sum, Track};
use heapbase_core::Order;
use heapbase_core::budget::Spent;

use super::verdict::Error;

/// Gives the piles of some member of a set that lies within another set.
pub type Member<'m> = dyn FnMut(&mut Builder, &Automaton) -> Result<Option<Vec<u128>>, Spent> + 'm;

/// The least position of a set that is not empty: by some `measures`, and then in dictionary order as it is listed.
pub fn least(
    builder: &mut Builder,
    (order, piles): (Order, usize),
    measures: &[Measure],
    member: &mut Member,
) -> Result<Vec<u64>, Error> {
    let too_large = || Error::Rules("the conjecture is false, but only past the largest piles".to_owned());
    let tracks = Vec::from_iter(0..piles as Track);
    let mut within = builder.as_listed(order, piles)?;
    let mut best = member(builder, &within)?.ok_or_else(too_large)?;
    // For listed heaps, their own measure is the dictionary order.
    let keys = measures.iter().copied().take_while(|&measure| measure != Measure::Heaps);
    for key in keys.chain(tracks.iter().copied().map(Measure::Track)) {
        let term = match key {
            Measure::Count => builder.count(&tracks)?,
            Measure::Track(track) => builder.term_of(Sum::track(track)),
            _ => builder.term_of(Sum::of(tracks.clone())),
        };
        let value = |piles: &[u128]| match key {
            Measure::Count => piles.iter().filter(|&&pile| pile > 0).count() as u128,
            Measure::Track(track) => piles[track as usize],
            _ => piles.iter().fold(0u128, |total, &pile| total.saturating_add(pile)),
        };
        let up_to = |builder: &mut Builder, most: u128| {
            let most = Sum::number(most.min(1 << 96) as i128);
            let bounded = builder.where_term(&term, |builder, key| builder.at_most(key, &most))?;
            builder.and(&within, &bounded)
        };
        // A member that has been found is often the least, so every other question is whether any member is below it.
        let (mut low, mut halve) = (0, false);
        while low < value(&best) {
            let most = if halve { low.midpoint(value(&best) - 1) } else { value(&best) - 1 };
            let bounded = up_to(builder, most)?;
            match member(builder, &bounded)? {
                Some(lower) => best = lower,
                None => low = most + 1,
            }
            halve = !halve;
        }
        within = up_to(builder, low)?;
    }
    best.into_iter().map(|pile| i64::try_from(pile).map(i64::unsigned_abs).map_err(|_| too_large())).collect()
}
