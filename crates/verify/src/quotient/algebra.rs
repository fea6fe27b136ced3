//! The monoid and its sets of contexts, from the products with the generators.
//!
//! If the generators commute as maps, and lead from the identity to every element, then each element stands for one
//! composition of those maps. That makes a commutative monoid, with no need to test each triple for associativity.

use rustc_hash::FxHashSet;

use super::refuted;
use crate::error::Error;

/// Two tables of a bit for each pair of elements then take 2.5 GB.
const MOST_ELEMENTS: usize = 100_000;

/// A set of elements.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Contexts(Vec<u64>);

impl Contexts {
    fn of(marks: impl ExactSizeIterator<Item = bool>) -> Self {
        let mut words = vec![0; marks.len().div_ceil(64)];
        marks
            .enumerate()
            .for_each(|(element, mark)| words[element / 64] |= u64::from(mark) << (element % 64));
        Self(words)
    }

    pub fn contains(&self, element: usize) -> bool {
        self.0[element / 64] & 1 << (element % 64) != 0
    }

    pub fn meets(&self, other: &Self) -> bool {
        std::iter::zip(&self.0, &other.0).any(|(a, b)| a & b != 0)
    }

    pub fn lies_in(&self, other: &Self) -> bool {
        std::iter::zip(&self.0, &other.0).all(|(a, b)| a | b == *b)
    }

    #[must_use]
    pub fn joined(mut self, other: &Self) -> Self {
        std::iter::zip(&mut self.0, &other.0).for_each(|(a, b)| *a |= b);
        self
    }

    /// The z for which yz is in this set, where `row` has the products of y.
    #[must_use]
    pub fn divided(&self, row: &[u32]) -> Self {
        Self::of(row.iter().map(|&product| self.contains(product as usize)))
    }
}

pub struct Algebra<'a> {
    generators: &'a [Box<[u32]>],
    /// Each element but the identity, with an element that is listed earlier and the generator that leads from there.
    tree: Vec<(usize, usize, usize)>,
    lose: Vec<Contexts>,
}

impl<'a> Algebra<'a> {
    /// Fails unless this is a commutative monoid in which `losses` tell any two elements apart, and lack the identity.
    pub fn new(
        generators: &'a [Box<[u32]>],
        losses: &[bool],
        go_on: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let order = losses.len();
        if order > MOST_ELEMENTS {
            return Err(Error::OutOfReach(format!("its quotient has more than {MOST_ELEMENTS} elements")));
        } else if losses[0] {
            return refuted("the empty position is stored as a loss");
        }
        for (number, one) in generators.iter().enumerate() {
            go_on()?;
            let commutes = |other: &[u32]| {
                std::iter::zip(one, other).all(|(&a, &b)| other[a as usize] == one[b as usize])
            };
            if !generators[..number].iter().all(|other| commutes(other)) {
                return refuted("the products are not those of a commutative monoid");
            }
        }
        let (mut tree, mut is_found, mut unvisited) = (Vec::new(), vec![false; order], vec![0]);
        is_found[0] = true;
        while let Some(element) = unvisited.pop() {
            for (generator, row) in generators.iter().enumerate() {
                let product = row[element] as usize;
                if !std::mem::replace(&mut is_found[product], true) {
                    tree.push((product, element, generator));
                    unvisited.push(product);
                }
            }
        }
        if is_found.contains(&false) {
            return refuted("an element is no product of the generators");
        }
        let mut algebra = Self { generators, tree, lose: Vec::new() };
        algebra.lose = algebra.divided_by_each(Contexts::of(losses.iter().copied()), go_on)?;
        if FxHashSet::from_iter(&algebra.lose).len() < order {
            return refuted("no position tells two of the elements apart");
        }
        Ok(algebra)
    }

    pub fn order(&self) -> usize {
        self.tree.len() + 1
    }

    pub fn is_loss(&self, element: usize) -> bool {
        self.lose[0].contains(element)
    }

    pub fn lose(&self, element: usize) -> &Contexts {
        &self.lose[element]
    }

    /// Win, for a position whose options have the marked values.
    pub fn win(&self, is_option: &[bool]) -> Contexts {
        let lose = std::iter::zip(&self.lose, is_option).filter(|(_, is_option)| **is_option);
        lose.fold(Contexts(vec![0; self.order().div_ceil(64)]), |win, (lose, _)| win.joined(lose))
    }

    /// The product of `element` with each element.
    pub fn row(&self, element: usize) -> Vec<u32> {
        let mut row = vec![element as u32; self.order()];
        for &(other, earlier, generator) in &self.tree {
            row[other] = self.generators[generator][row[earlier] as usize];
        }
        row
    }

    /// `set`, [divided](Contexts::divided) by each element.
    pub fn divided_by_each(
        &self,
        set: Contexts,
        go_on: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Vec<Contexts>, Error> {
        let mut all = vec![Contexts::default(); self.order()];
        all[0] = set;
        for &(element, earlier, generator) in &self.tree {
            if element.is_multiple_of(256) {
                go_on()?;
            }
            all[element] = all[earlier].divided(&self.generators[generator]);
        }
        Ok(all)
    }
}
