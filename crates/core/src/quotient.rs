//! A misère quotient as data: what the finder gives, and what a table stores.

use crate::game::Period;
use crate::value::Outcome;

/// An element of a [`Monoid`], by its number.
pub type Element = u32;

/// The value of the empty position.
pub const IDENTITY: Element = 0;

/// A finite commutative monoid, given by the product of each element with each generator.
///
/// The elements are numbered as they are found. The identity comes first. Each generator in turn then multiplies every
/// element so far, and every element that this adds. So 1, a, b, ab, b^2, ab^2, c, ... are in order, and each element
/// but the identity is an earlier element times a generator, which spells the element as a *word*.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monoid {
    /// For each generator, its product with each element.
    products: Vec<Box<[Element]>>,
    /// For each element after the identity, the earlier element and the generator whose product it first was.
    origins: Vec<(Element, u32)>,
}

impl Monoid {
    /// `None` unless the products number the elements as they are found, and each generator is a new element. This does
    /// not check that the generators commute.
    pub fn new(products: Vec<Box<[Element]>>) -> Option<Self> {
        let (order, mut origins) = (products.first().map_or(1, |row| row.len()), Vec::new());
        for (generator, row) in (0..).zip(&products) {
            let is_new = row.first() == Some(&(origins.len() as Element + 1));
            if !is_new || row.len() != order || row.iter().any(|&product| product as usize >= order) {
                return None;
            }
            let mut element = 0;
            while element <= origins.len() {
                match (row[element] as usize).checked_sub(origins.len() + 1) {
                    Some(0) => origins.push((element as Element, generator)),
                    Some(_) => return None,
                    None => {}
                }
                element += 1;
            }
        }
        (origins.len() + 1 == order).then_some(Self { products, origins })
    }

    /// The number of elements.
    #[inline]
    pub fn order(&self) -> usize {
        self.origins.len() + 1
    }

    /// For each generator, its product with each element.
    #[inline]
    pub fn products(&self) -> &[Box<[Element]>] {
        &self.products
    }

    /// The word of `element` without its last generator, and that generator; `None` for the identity.
    #[inline]
    pub fn origin(&self, element: Element) -> Option<(Element, usize)> {
        let (earlier, generator) = self.origins[element.checked_sub(1)? as usize];
        Some((earlier, generator as usize))
    }

    /// The generators whose product is `element`, last first.
    #[inline]
    pub fn word(&self, element: Element) -> impl Iterator<Item = usize> {
        std::iter::successors(self.origin(element), |&(earlier, _)| self.origin(earlier)).map(|step| step.1)
    }

    /// The product, in a step for each generator in the word of `other`.
    #[inline]
    pub fn times(&self, element: Element, other: Element) -> Element {
        self.word(other).fold(element, |product, generator| self.products[generator][product as usize])
    }
}

/// A sum of heaps is a loss under misère play just if the product of the heaps' values is one of the `losses`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quotient {
    pub monoid: Monoid,
    /// For each element, whether it is in P.
    pub losses: Vec<bool>,
    /// The value of each heap from 0: to the last that is covered, or else to the end of the first period.
    pub heaps: Vec<Element>,
    /// A proved period, which starts at heap 1 or later.
    pub period: Option<Period>,
}

impl Quotient {
    /// The last heap that the quotient covers; `None` if it covers every heap.
    pub fn last_heap(&self) -> Option<u32> {
        self.period.is_none().then(|| self.heaps.len() as u32 - 1)
    }

    /// The size of P.
    pub fn count_losses(&self) -> usize {
        self.losses.iter().filter(|&&is_loss| is_loss).count()
    }

    /// The value of one heap, if the quotient covers the heap.
    pub fn value(&self, heap: i64) -> Option<Element> {
        let repeated = self.period.filter(|period| heap > period.start.into());
        let heap = repeated.map_or(heap, |Period { start, length, .. }| {
            i64::from(start) + (heap - i64::from(start)) % i64::from(length)
        });
        self.heaps.get(usize::try_from(heap).ok()?).copied()
    }

    /// The value of these `heaps` beside a position whose value is `rest`, if the quotient covers the heaps.
    pub fn beside(&self, rest: Element, heaps: impl IntoIterator<Item = i64>) -> Option<Element> {
        heaps.into_iter().try_fold(rest, |product, heap| Some(self.monoid.times(product, self.value(heap)?)))
    }

    /// The outcome of the positions that have this value.
    pub fn outcome(&self, value: Element) -> Outcome {
        if self.losses[value as usize] { Outcome::Loss } else { Outcome::Win }
    }
}
