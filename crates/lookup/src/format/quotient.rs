//! The payload of a misère quotient. Every number takes four bytes.
//!
//! ```text
//! payload = order, generators, heaps, start of the period, length of the period (both 0 for none),
//!           for each generator, its product with each element,
//!           for each element, 1 if it is in P and else 0,
//!           for each heap from 0, its value
//! ```

use heapbase_core::domain::Ranking;
use heapbase_core::game::Period;
use heapbase_core::quotient::{IDENTITY, Monoid, Quotient};
use heapbase_core::{Bounds, Game, Metric, Play};

use super::header::{Header, NO_BOUND, Storage};
use super::identity::Identity;
use super::record::seal_as;

/// A fingerprint covers the heaps up to this.
const SAMPLED_HEAPS: usize = 255;

/// The header of a `quotient` of `game`. Its scope names the last heap, so that tables of different reach have different
/// names.
pub fn header(game: Identity, quotient: &Quotient) -> Header {
    let (scope, height) = match quotient.last_heap() {
        Some(heap) => (format!("sums of heaps up to {heap}"), heap),
        None => ("sums of any heaps".to_owned(), NO_BOUND),
    };
    Header::with_scope(game, &scope, Bounds::new(NO_BOUND, height), (Play::Misere, Metric::Outcome), u64::MAX)
}

pub fn payload(Quotient { monoid, losses, heaps, period }: &Quotient) -> Vec<u8> {
    let sizes = [monoid.order(), monoid.products().len(), heaps.len()].map(|size| size as u32);
    let period = period.map_or([0, 0], |period| [period.start, period.length]);
    let numbers = sizes.into_iter().chain(period).chain(monoid.products().iter().flatten().copied());
    let numbers = numbers.chain(losses.iter().map(|&is_loss| is_loss.into())).chain(heaps.iter().copied());
    numbers.flat_map(u32::to_le_bytes).collect()
}

/// The digest of the moves of a program's `game`, from the first heaps of its `quotient`.
pub fn fingerprint(game: &dyn Game, quotient: &Quotient) -> Option<u64> {
    let heaps = Bounds::new(1, (quotient.heaps.len() - 1).min(SAMPLED_HEAPS) as u32);
    heapbase_core::game::fingerprint(game, &Ranking::new(&heaps.into())?).ok()
}

/// The whole file.
pub fn file(game: Identity, quotient: &Quotient) -> Vec<u8> {
    seal_as(header(game, quotient), Storage::Quotient, &payload(quotient))
}

/// The quotient in a payload, or what is wrong with the payload. This checks the form, and nothing about the game.
pub fn read(payload: &[u8]) -> Result<Quotient, &'static str> {
    const LENGTH: &str = "its quotient has the wrong length";
    let (numbers, odd_bytes) = payload.as_chunks();
    let numbers = Vec::from_iter(numbers.iter().copied().map(u32::from_le_bytes));
    let (&[order, generators, heaps, start, length], rest) = numbers.split_first_chunk().ok_or(LENGTH)?;
    let expected = (u64::from(generators) + 1) * u64::from(order) + u64::from(heaps);
    if !odd_bytes.is_empty() || rest.len() as u64 != expected || order == 0 || heaps < 2 {
        return Err(LENGTH);
    }
    let (products, rest) = rest.split_at(generators as usize * order as usize);
    let (losses, values) = rest.split_at(order as usize);
    let monoid = Monoid::new(products.chunks(order as usize).map(Box::from).collect())
        .filter(|monoid| monoid.order() == order as usize)
        .ok_or("its products do not number the elements in order")?;
    if losses.iter().any(|&mark| mark > 1) {
        return Err("an element is neither in P nor outside P");
    } else if values[0] != IDENTITY || values.iter().any(|&value| value >= order) {
        return Err("a heap has an impossible value");
    }
    let period = match (start, length) {
        (0, 0) => None,
        (1.., 1..) if start.checked_add(length) == Some(heaps) => {
            Some(Period { start, length, proved: true })
        }
        _ => return Err("its period does not end with its last heap"),
    };
    Ok(Quotient {
        monoid,
        losses: losses.iter().map(|&mark| mark == 1).collect(),
        heaps: values.to_vec(),
        period,
    })
}
