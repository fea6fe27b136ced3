//! The positions that a table covers.

use std::fmt;

use super::bounds::{Bounds, MAX_HEIGHT, MAX_PILES};
use crate::domain::sort_largest_first;
use crate::text::{spaced, total};
use crate::value::Order;

/// The positions of a table: a box, those under a position, or those up to a total.
///
/// ```
/// use heapbase_core::{Bounds, Domain};
///
/// let boxed = Domain::from(Bounds::new(3, 30));
/// let reachable = Domain::under(&[1000, 3, 2, 1, 1]);
/// let thirty_matches = Domain::up_to(30).piles(3);
/// assert_eq!(thirty_matches.total(), Some(30));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    bounds: Bounds,
    total: Option<u32>,
    ceiling: Option<Vec<u32>>,
    scheme: Scheme,
}

/// How a domain's positions are numbered. Each is defined in its own module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scheme {
    Box,
    Staircase,
    Dictionary,
    Grid,
}

/// A limit that was not given.
const OPEN: u32 = u32::MAX;

impl From<Bounds> for Domain {
    fn from(bounds: Bounds) -> Self {
        Self { bounds, total: None, ceiling: None, scheme: Scheme::Box }
    }
}

impl Domain {
    /// The positions that fit under `position`, pile by pile.
    pub fn under(position: &[u32]) -> Self {
        Self { ceiling: Some(position.to_vec()), ..Bounds::around(position).into() }
    }

    /// The positions of at most `total` counters.
    pub fn up_to(total: u32) -> Self {
        Self { total: Some(total), ..Bounds::new(OPEN, OPEN).into() }
    }

    /// Only those of at most so many piles. In a line or a ring, this is the number of places.
    /// Under a position it does nothing.
    #[must_use]
    pub fn piles(self, piles: u32) -> Self {
        Self { bounds: Bounds::new(piles, self.bounds.height()), ..self }
    }

    /// Only those with no pile above `height`. Under a position it does nothing.
    #[must_use]
    pub fn height(self, height: u32) -> Self {
        Self { bounds: Bounds::new(self.bounds.piles(), height), ..self }
    }

    /// A box that holds all the positions. That of a table is the smallest.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The limit on a position's counters, if there is one.
    pub fn total(&self) -> Option<u32> {
        self.total
    }

    /// The position that all fit under, if the domain is given by one.
    pub fn ceiling(&self) -> Option<&[u32]> {
        self.ceiling.as_deref()
    }
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Domain {
    /// The one form in which a game's table has these positions, or why it can have none. A limit that
    /// rules nothing out is dropped, so that what is a box is stored as one.
    pub fn settle(&self, order: Order, splits: bool, max_piles: Option<u32>) -> Result<Self, String> {
        let (places, mut ceiling) = (order.has_places(), self.ceiling.clone());
        let (mut piles, mut height) = (self.bounds.piles(), self.bounds.height());
        if let Some(caps) = &mut ceiling {
            if order == Order::Heaps {
                sort_largest_first(caps);
            } else if order == Order::Row && !caps.is_sorted_by(|a, b| a >= b) {
                return Err(format!("the row {} rises", spaced(caps)));
            }
            while caps.pop_if(|cap| *cap == 0 && !places).is_some() {}
            (piles, height) = (caps.len().max(1) as u32, Bounds::around(caps).height());
        }
        ceiling = ceiling.filter(|caps| caps.iter().any(|&cap| cap < height) && total(caps) > 0);
        if let Some(total) = self.total {
            if total == 0 {
                return Err("a table's total is at least 1".to_owned());
            } else if places && piles == OPEN {
                return Err(format!("a {order} needs its number of places: give --piles"));
            } else if !places {
                piles = if piles == OPEN { max_piles.unwrap_or(OPEN) } else { piles }.min(total);
            }
            height = height.min(total);
        }
        let bounds = Bounds::new(piles, height);
        let reshaped = splits && piles > 1 && !places;
        let total = self.total.filter(|&total| reshaped || u64::from(total) < bounds.largest_total());
        let total = total.map(|total| bounds.largest_total().min(total.into()) as u32);
        let scheme = match (total, &ceiling) {
            _ if places => Scheme::Grid,
            (Some(_), _) if reshaped => Scheme::Dictionary,
            (None, None) => Scheme::Box,
            _ => Scheme::Staircase,
        };
        Ok(Self { bounds, total, ceiling, scheme })
    }

    /// The usual domain for `position`: a box, or where moves may leave a box, its total.
    pub fn holding(position: &[u32], order: Order, by_total: bool) -> Self {
        let (bounds, total) = (Bounds::around(position), total(position).clamp(1, OPEN.into()) as u32);
        let domain = if by_total { Self::up_to(total) } else { bounds.into() };
        let domain = if order.has_places() { domain.piles(position.len().max(1) as u32) } else { domain };
        domain.settle(order, by_total, None).unwrap_or(domain)
    }

    /// Only the positions of at most `total` counters. No file holds a domain with both a total and a ceiling.
    #[must_use]
    pub fn with_total(self, total: u32) -> Self {
        Self { total: Some(total), ..self }
    }

    /// Whether nothing but its bounds limits it.
    pub fn is_box(&self) -> bool {
        self.total.is_none() && self.ceiling.is_none()
    }

    /// The scheme of a [settled](Domain::settle) domain.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// Whether there is a pile, and neither the piles nor the height are past their limit.
    pub fn is_within_limits(&self) -> bool {
        (1..=MAX_PILES).contains(&self.bounds.piles()) && (1..=MAX_HEIGHT).contains(&self.bounds.height())
    }

    /// The most that each pile holds: the largest first, or place by place.
    pub fn caps(&self) -> Vec<u32> {
        self.ceiling.clone().unwrap_or_else(|| vec![self.bounds.height(); self.bounds.piles() as usize])
    }

    /// The counters in the fullest position.
    pub fn largest_total(&self) -> u64 {
        let full = self.ceiling().map_or(self.bounds.largest_total(), total);
        self.total.map_or(full, |total| full.min(total.into()))
    }

    /// The flags of `heapbase generate` that give this domain.
    pub fn flags(&self) -> String {
        let (piles, height) = (self.bounds.piles(), self.bounds.height());
        if let Some(caps) = self.ceiling() {
            return format!("--under {}", spaced(caps).replace(' ', ","));
        }
        let Some(total) = self.total else { return format!("--piles {piles} --height {height}") };
        let piles = (piles < total || (self.scheme == Scheme::Grid)).then(|| format!(" --piles {piles}"));
        let height = (height < total).then(|| format!(" --height {height}"));
        format!("--total {total}{}{}", piles.unwrap_or_default(), height.unwrap_or_default())
    }
}

/// `3x30`, `under 9 3 1`, `total 30`, or `3x30 total 30`.
impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bounds, scheme, .. } = self;
        match (self.ceiling(), self.total) {
            (Some(caps), _) => write!(f, "under {}", spaced(caps)),
            (_, Some(total)) if bounds.piles().min(bounds.height()) >= total && *scheme != Scheme::Grid => {
                write!(f, "total {total}")
            }
            (_, Some(total)) => write!(f, "{}x{} total {total}", bounds.piles(), bounds.height().min(total)),
            _ => bounds.fmt(f),
        }
    }
}
