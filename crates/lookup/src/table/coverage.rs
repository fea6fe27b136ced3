//! Whether a table has all the positions that a filter asks for.

use heapbase_core::domain::Selection;
use heapbase_core::{Bounds, Domain, Game};

use crate::{Filter, Info};

impl From<Selection> for Filter {
    fn from(Selection { total, piles, distinct }: Selection) -> Self {
        let filter = if distinct { Self::new().distinct() } else { Self::new() };
        piles.into_iter().fold(total.into_iter().fold(filter, Self::total), Self::piles)
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Info {
    /// The smallest box around the positions of this game that `selection` allows, if they are finite.
    pub fn box_around(&self, selection: Selection) -> Option<Bounds> {
        let places = self.order().has_places().then(|| self.bounds().piles());
        let extent = Filter::from(selection).extent(places.or(self.built_in().and_then(Game::max_piles)))?;
        Some(Bounds::new(places.unwrap_or(extent.piles()), extent.height()))
    }

    /// The columns that a list of those positions needs for its piles.
    pub fn columns(&self, selection: Selection) -> usize {
        let most = selection.piles.filter(|_| !self.order().has_places()).unwrap_or(u32::MAX);
        most.min(self.bounds().piles()).max(1) as usize
    }

    /// Whether the table is known to have all those positions.
    pub fn covers(&self, selection: Selection) -> bool {
        let Some(extent) = self.box_around(selection).filter(|_| self.header().scope.is_none()) else {
            return false;
        };
        let (domain, total) = (self.domain(), selection.total.unwrap_or(0));
        let least = |piles: u64| if selection.distinct { piles * (piles + 1) / 2 } else { piles };
        // The j-th pile is largest when those after it are least, and those before it no larger than need be.
        let most = |j: u64| match self.order().has_places() {
            true => extent.height().into(),
            false => {
                (total - least(selection.piles.map_or(0, |piles| u64::from(piles) - j)) - (least(j) - j)) / j
            }
        };
        extent.height() == 0
            || total <= domain.largest_total()
                && extent.piles() <= domain.bounds().piles()
                && (1..=extent.piles().into()).zip(domain.caps()).all(|(j, cap)| most(j) <= cap.into())
    }

    /// The domain of a table like this one that has all those positions.
    pub fn domain_for(&self, selection: Selection) -> Option<Domain> {
        let (extent, total) = (self.box_around(selection)?, u32::try_from(selection.total?).ok()?);
        let by_total = Domain::up_to(total);
        let domain = match self.domain() {
            _ if self.order().has_places() => by_total.piles(extent.piles()),
            _ if self.header().game.splits => by_total,
            domain if domain.is_box() && selection.piles.is_some() => extent.into(),
            _ => by_total.piles(extent.piles()),
        };
        domain.settle(self.order(), self.header().game.splits, self.built_in().and_then(Game::max_piles)).ok()
    }
}
