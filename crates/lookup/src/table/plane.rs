//! The *plane* of a table: its values as two piles vary, and the piles after them stay fixed.

use heapbase_core::text::widened;
use heapbase_core::{Order, Position, Value};

use crate::format::header::Storage;
use crate::{Error, Table};

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// The position at a point of the plane. Places that `fixed` does not reach are empty.
    fn plane_position(&self, first: u32, second: u32, fixed: &[u32]) -> Vec<u32> {
        let mut position = [&[first, second], fixed].concat();
        if self.info().order().keeps_zeros() {
            let places = self.info().bounds().piles() as usize;
            while position.len() > places && position.pop_if(|pile| *pile == 0).is_some() {}
            position.resize(position.len().max(places), 0);
        }
        position
    }

    /// The largest first and second pile of the plane up to `max`, or else up to the table's edge or
    /// `limit`. It fails if the table does not reach `max`, or has no room for `fixed`.
    pub fn plane_corner(&self, fixed: &[u32], max: Option<u32>, limit: u32) -> Result<[u32; 2], Error> {
        let (domain, order) = (self.info().domain(), self.info().order());
        let holds = |first, second| self.holds(&self.plane_position(first, second, fixed));
        let most = max.unwrap_or(domain.bounds().height().min(limit));
        let has_room = |second| {
            let position = self.plane_position(1, second, fixed);
            let filled = position.iter().filter(|&&pile| pile > 0 || order.keeps_zeros());
            filled.count() <= domain.bounds().piles() as usize
        };
        // What a search met has holes anywhere, so only its box counts.
        if self.info().header().storage == Storage::Reachable
            && most <= domain.bounds().height()
            && has_room(0)
        {
            return Ok([most, if has_room(1) { most } else { 0 }]);
        }
        let least = if order == Order::Row { fixed.first().copied().unwrap_or(0) } else { 0 };
        let first = (0..=most).rfind(|&first| holds(first, least));
        // Under a position, the second heap is the smaller: its mirror image would be mostly holes.
        let sorted = order == Order::Row || order == Order::Heaps && domain.ceiling().is_some();
        let second = (0..=most).rfind(|&second| holds(if sorted { second } else { 0 }, second));

        let is_box = domain.is_box();
        let top = if domain.bounds().piles() > 1 || holds(most, most) { most } else { 0 };
        match first.zip(second) {
            Some((first, second)) if !is_box && max.is_none_or(|max| max == first.max(second)) => {
                Ok([first, second])
            }
            _ => self
                .probe(&self.plane_position(most, if is_box { top } else { least }, fixed))
                .map(|_| [most, top]),
        }
    }

    /// Calls `visit` with each second pile up to `last`, its position, and its value at the opening if it has one.
    pub fn plane_row(
        &self,
        first: u32,
        last: u32,
        fixed: &[u32],
        visit: impl FnMut(&[u32], Option<Value>),
    ) -> Result<(), Error> {
        self.plane_row_with(&Position::default(), [first, last], fixed, visit)
    }

    /// The same, with the state and the side to move of `beyond_piles`.
    pub fn plane_row_with(
        &self,
        beyond_piles: &Position,
        [first, last]: [u32; 2],
        fixed: &[u32],
        mut visit: impl FnMut(&[u32], Option<Value>),
    ) -> Result<(), Error> {
        let mut position = self.plane_position(first, last, fixed);
        for second in 0..=last {
            position.iter_mut().skip(1).take(1).for_each(|pile| *pile = second);
            let value = if beyond_piles.is_piles_alone() {
                self.holds(&position).then(|| self.probe(&position))
            } else {
                let whole = beyond_piles.with_piles(widened(&position));
                self.holds_at(&whole).then(|| self.probe_at(&whole))
            };
            visit(&position, value.transpose()?);
        }
        Ok(())
    }
}
