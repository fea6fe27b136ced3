//! The quotient of the active heaps. Two positions are indistinguishable just if they shift the set of losses to the same
//! set, so the distinct shifts are the elements.

use heapbase_core::quotient::{Element, IDENTITY, Monoid};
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

/// Solves the levels from 1 to `top`. A heap is a generator unless it has the value of a sum of smaller heaps.
pub fn reduce(sets: &mut Sets, top: usize) -> Result<Reduction, Stop> {
    let mut shifts = vec![sets.misere_losses(top)?];
    let mut elements = FxHashMap::from_iter([(shifts[0], IDENTITY)]);
    let (mut generators, mut values) = (Vec::new(), vec![IDENTITY]);
    for heap in 1..=top {
        let alone = sets.shift(top, shifts[0], heap)?;
        if !elements.contains_key(&alone) {
            generators.push(heap);
            let mut next = 0;
            while let Some(&set) = shifts.get(next) {
                let product = sets.shift(top, set, heap)?;
                elements.entry(product).or_insert_with(|| {
                    shifts.push(product);
                    shifts.len() as Element - 1
                });
                if shifts.len() > sets.meter.caps.order {
                    return Err(Stop::Growth);
                }
                next += 1;
            }
        }
        values.push(elements[&alone]);
    }
    let row = |&heap: &usize| shifts.iter().map(|&set| Ok(elements[&sets.shift(top, set, heap)?])).collect();
    let products = generators.iter().map(row).collect::<Result<_, Stop>>()?;
    let monoid = Monoid::new(products).expect("the elements are numbered as they were found");
    Ok(Reduction {
        monoid,
        losses: shifts.iter().map(|&set| sets.has_empty_position(top, set)).collect(),
        values,
    })
}
