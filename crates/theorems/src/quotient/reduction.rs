//! The quotient of the active heaps. Two positions are indistinguishable just if they shift the set of losses to the same
//! set, so the distinct shifts are the elements.

use std::convert::Infallible;

use heapbase_core::quotient::{Element, IDENTITY, Monoid, Quotient};
use rustc_hash::FxHashMap;

use super::meter::Stop;
use super::sets::Sets;

pub struct Reduction {
    pub monoid: Monoid,
    /// For each element, whether it is in P.
    pub losses: Vec<bool>,
    /// The value of each level's heap, after the identity for level 0.
    pub values: Vec<Element>,
}

/// A monoid whose elements had other numbers, their *keys*.
struct Numbered {
    monoid: Monoid,
    keys: Vec<u32>,
    elements: FxHashMap<u32, Element>,
}

/// The monoid that the `factors` generate from the `identity`. A factor is a generator unless it is a product of earlier
/// factors. `times` multiplies a key by a factor, and is told how many elements there are so far.
fn generate<E>(
    identity: u32,
    factors: impl IntoIterator<Item = usize>,
    mut times: impl FnMut(u32, usize, usize) -> Result<u32, E>,
) -> Result<Numbered, E> {
    let (mut keys, mut generators) = (vec![identity], Vec::new());
    let mut elements = FxHashMap::from_iter([(identity, IDENTITY)]);
    for factor in factors {
        if elements.contains_key(&times(identity, factor, keys.len())?) {
            continue;
        }
        generators.push(factor);
        let mut next = 0;
        while let Some(&key) = keys.get(next) {
            let product = times(key, factor, keys.len())?;
            elements.entry(product).or_insert_with(|| {
                keys.push(product);
                keys.len() as Element - 1
            });
            next += 1;
        }
    }
    let row =
        |&factor: &usize| keys.iter().map(|&key| Ok(elements[&times(key, factor, keys.len())?])).collect();
    let products = generators.iter().map(row).collect::<Result<_, E>>()?;
    Ok(Numbered {
        monoid: Monoid::new(products).expect("the elements are numbered as found"),
        keys,
        elements,
    })
}

/// Solves the levels from 1 to `top`.
pub fn reduce(sets: &mut Sets, top: usize) -> Result<Reduction, Stop> {
    let all_losses = sets.misere_losses(top)?;
    let Numbered { monoid, keys, elements } = generate(all_losses, 1..=top, |set, heap, order| {
        if order > sets.meter.caps.order { Err(Stop::Growth) } else { sets.shift(top, set, heap) }
    })?;
    let mut values = vec![IDENTITY];
    for heap in 1..=top {
        values.push(elements[&sets.shift(top, all_losses, heap)?]);
    }
    Ok(Reduction {
        monoid,
        losses: keys.iter().map(|&set| sets.has_empty_position(top, set)).collect(),
        values,
    })
}

/// The same quotient, with no generator that is a product of the others. A later heap can make a generator needless.
pub fn without_needless_generators(quotient: &Quotient) -> Quotient {
    let products = quotient.monoid.products();
    let mut kept = Vec::from_iter(0..products.len());
    for generator in (0..products.len()).rev() {
        let others = Vec::from_iter(kept.iter().copied().filter(|&other| other != generator));
        if generates(products, &others, products[generator][IDENTITY as usize]) {
            kept = others;
        }
    }
    let times = |key: u32, generator: usize, _| Ok::<_, Infallible>(products[generator][key as usize]);
    let Ok(Numbered { monoid, keys, elements }) = generate(IDENTITY, kept, times);
    let losses = keys.iter().map(|&key| quotient.losses[key as usize]).collect();
    Quotient {
        monoid,
        losses,
        heaps: quotient.heaps.iter().map(|key| elements[key]).collect(),
        period: quotient.period,
    }
}

/// Whether `wanted` is a product of these `generators`.
fn generates(products: &[Box<[Element]>], generators: &[usize], wanted: Element) -> bool {
    if !generators.iter().any(|&generator| products[generator].contains(&wanted)) {
        return false;
    }
    let (mut is_found, mut unvisited) = (vec![false; products[0].len()], vec![IDENTITY]);
    while let Some(element) = unvisited.pop() {
        let multiples = generators.iter().map(|&generator| products[generator][element as usize]);
        unvisited
            .extend(multiples.filter(|&product| !std::mem::replace(&mut is_found[product as usize], true)));
    }
    is_found[wanted as usize]
}
