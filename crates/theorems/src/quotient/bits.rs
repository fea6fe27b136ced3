//! Sets of a quotient's elements.

use heapbase_core::quotient::Element;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits(Box<[u64]>);

impl Bits {
    /// No element of a quotient of this `order`.
    pub fn none(order: usize) -> Self {
        Self(vec![0; order.div_ceil(64)].into())
    }

    /// The places of those `items` that are `wanted`.
    pub fn of<T>(items: &[T], wanted: impl Fn(&T) -> bool) -> Self {
        let word = |chunk: &[T]| chunk.iter().rev().fold(0, |word, item| word << 1 | u64::from(wanted(item)));
        Self(items.chunks(64).map(word).collect())
    }

    #[inline]
    pub fn has(&self, element: Element) -> bool {
        self.0[element as usize / 64] >> (element % 64) & 1 == 1
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & !theirs == 0)
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & theirs == 0)
    }
}
