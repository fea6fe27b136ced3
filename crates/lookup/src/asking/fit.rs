//! Whether a table has all the positions that a filter asks for.

use heapbase_core::{Bounds, Domain, Game, Position};

use super::filter::Filter;
use super::limits::{Limits, clamped, least_total, lesser};
use super::sieve::Sieve;
use crate::error::Error;
use crate::format::header::{NO_BOUND, Storage};
use crate::table::Table;

/// How much a table holds of what is asked for, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    /// The filter asks for more piles than the table has.
    Nothing,
    /// The filter has a bound, and the table ends before it.
    Part,
    /// The filter sets no bound on the piles' size, so the table's own extent is the bound.
    Extent,
    /// The filter sets no bound on the number of piles, and the table has all that is asked for up to its own number.
    OwnPiles,
    /// Everything.
    All,
}

/// How a table answers a filter.
#[derive(Clone, Debug)]
pub struct Fit {
    pub holding: Holding,
    /// The most piles in a position that is listed, as far as that has a limit.
    pub columns: usize,
    /// Whether the filter sets no bound, and the table has none either. The positions may still come to an end.
    pub endless: bool,
    /// A box around the positions that are asked for, with `u32::MAX` for no limit.
    pub asked: Bounds,
    /// The domain of a table like this one that would hold those positions.
    pub domain: Option<Domain>,
    warning: Option<String>,
}

impl Fit {
    /// What the user should know of the positions that the table lacks.
    pub fn warning(&self) -> Option<String> {
        self.warning.clone()
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// How the table answers `filter`. It fails if a condition cannot be read with this table's names.
    pub fn fit(&self, filter: &Filter) -> Result<Fit, Error> {
        let (sieve, info) = (Sieve::new(self, filter.clone())?, self.info());
        let (asked, listed) = (sieve.limits, self.listed_limits(&sieve));
        let in_own_piles = Limits { piles: asked.piles.or(listed.piles), ..asked }.with(filter, None);
        let is_theorem = info.is_unbounded() && info.bounds().height() == NO_BOUND;
        let holding = match asked.height {
            _ if asked.piles == Some(0) => Holding::All,
            _ if filter.piles > Some(info.bounds().piles()) && !self.answers_any_heaps() => Holding::Nothing,
            None if !is_theorem => Holding::Extent,
            None if asked.piles.is_none() && !self.answers_any_heaps() => Holding::Extent,
            _ if !self.holds_all(filter, in_own_piles) => Holding::Part,
            _ if asked.piles.is_none() && listed.piles.is_some() => Holding::OwnPiles,
            _ => Holding::All,
        };
        let columns = match info.bounds().piles() {
            _ if self.answers_any_heaps() => listed.piles.map_or(u32::MAX, clamped),
            places if info.order().keeps_zeros() => places,
            most => most.min(filter.piles.unwrap_or(most)),
        };
        let side = |limit: Option<u128>| limit.map_or(u32::MAX, clamped);
        Ok(Fit {
            holding,
            columns: columns.max(1) as usize,
            endless: !listed.are_finite(),
            asked: Bounds::new(side(asked.piles), side(asked.height)),
            domain: self.domain_for(filter, in_own_piles).filter(|_| holding == Holding::Part),
            warning: self.warning(&sieve, holding, in_own_piles),
        })
    }

    /// Whether the table answers for any number of heaps: by xor, or by a quotient.
    pub fn answers_any_heaps(&self) -> bool {
        self.answers_sums() || self.info().header().storage == Storage::Quotient
    }
}

impl Table {
    /// The limits of the positions that are both asked for and held. A table of single heaps keeps to its own heaps,
    /// and to one of them at a time, unless the filter has a limit that goes further.
    pub(super) fn listed_limits(&self, sieve: &Sieve) -> Limits {
        let (asked, bounds) = (sieve.limits, self.info().bounds());
        let [piles, height] =
            [bounds.piles(), bounds.height()].map(|side| (side != NO_BOUND).then_some(u128::from(side)));
        let held = match self.answers_sums() {
            true if asked.height > height && self.has_heap(asked.height) => {
                (asked.piles.or(piles), asked.height)
            }
            true => (asked.piles.or(piles), lesser(asked.height, height)),
            false => (lesser(asked.piles, piles), lesser(asked.height, height)),
        };
        let listed = Limits { piles: held.0, height: held.1, total: asked.total };
        listed.with(&sieve.filter, None)
    }

    /// Whether the table has a single heap of this size, or of any size.
    fn has_heap(&self, size: Option<u128>) -> bool {
        self.holds_at(&Position::new([size.and_then(|size| size.try_into().ok()).unwrap_or(i64::MAX)]))
    }

    /// Whether the table has every position within `limits` that the filter's total, piles and distinctness allow.
    fn holds_all(&self, filter: &Filter, limits: Limits) -> bool {
        let (info, domain) = (self.info(), self.info().domain());
        if self.answers_any_heaps() {
            return self.has_heap(limits.height);
        }
        let has_the_piles = limits.piles.is_some_and(|piles| piles <= domain.bounds().piles().into());
        let (Limits { height: Some(height), piles: Some(piles), total: Some(total) }, None) =
            (limits, &info.header().scope)
        else {
            return has_the_piles && info.is_unbounded();
        };
        let least = |piles: u128| least_total(piles, filter.distinct);
        // The j-th pile is largest when those after it are least, and those before it no larger than need be.
        let most = |j: u128| match info.order().has_places() {
            true => height,
            false => {
                let after = filter.piles.map_or(0, |piles| u128::from(piles) - j);
                let share = total.saturating_sub(least(after) + (least(j) - j)) / j;
                share.min(height - u128::from(filter.distinct) * (j - 1))
            }
        };
        let places = if info.order().has_places() { domain.bounds().piles().into() } else { piles };
        has_the_piles
            && total <= domain.largest_total().into()
            && (1..=places).zip(domain.caps()).all(|(j, cap)| most(j) <= cap.into())
    }

    /// The domain of a table like this one that has every position within `limits`.
    fn domain_for(&self, filter: &Filter, limits: Limits) -> Option<Domain> {
        let (info, narrow) = (self.info(), |limit: Option<u128>| u32::try_from(limit?).ok());
        let (height, splits) = (narrow(limits.height)?, info.header().game.splits);
        if self.answers_sums() {
            return Some(Bounds::new(1, height).into());
        }
        let piles = if info.order().has_places() { info.bounds().piles() } else { narrow(limits.piles)? };
        let by_total = Domain::up_to(narrow(limits.total)?).height(filter.max.map_or(u32::MAX, |_| height));
        let domain = match info.domain() {
            _ if info.header().scope.is_some() => return None,
            _ if info.order().has_places() => by_total.piles(piles),
            _ if splits => by_total,
            domain if domain.is_box() && filter.piles.is_some() => Bounds::new(piles, height).into(),
            _ => by_total.piles(piles),
        };
        domain.settle(info.order(), splits, info.built_in().and_then(Game::max_piles)).ok()
    }

    fn warning(&self, sieve: &Sieve, holding: Holding, limits: Limits) -> Option<String> {
        let (info, filter) = (self.info(), &sieve.filter);
        let kind = if info.domain().is_box() && info.header().scope.is_none() { "box" } else { "domain" };
        let lost = filter.total.map_or("some positions".to_owned(), |total| format!("total {total}"));
        let piles = if info.order().has_places() { Some(info.bounds().piles().into()) } else { limits.piles };
        let most_piles = self.listed_limits(sieve).piles.filter(|_| sieve.limits.piles.is_none());
        Some(match (holding, piles, limits.height) {
            (Holding::Nothing, ..) => format!("the {kind} of {info} cuts off all such positions"),
            (Holding::Part, ..) if info.header().storage == Storage::Reachable => {
                format!("{info} has only the positions that its search met, which perhaps cuts off {lost}")
            }
            (Holding::Part, piles, height) => {
                let extent = match (piles, height) {
                    (Some(piles), Some(height)) => format!("positions up to {piles}x{height}"),
                    (None, Some(height)) => format!("piles up to {height}"),
                    (_, None) => "more piles".to_owned(),
                };
                format!("the {kind} of {info} cuts off {lost}: the filters allow {extent}")
            }
            _ if most_piles.is_some_and(|most| most < sieve.lettered_piles() as u128) => {
                let advice = if self.answers_sums() {
                    ", unless the number of piles or the total is given"
                } else {
                    ""
                };
                format!("{info} has fewer piles than the condition names, and the others are 0{advice}")
            }
            _ => return None,
        })
    }
}
