//! Steps through sums of heaps, for the tables that answer any number of heaps and store none of those sums.

use std::f64::consts::PI;

use super::filter::Filter;
use super::limits::{Floors, Limits, least_total};

/// The sums by total, then by the number of heaps, and then in dictionary order, largest heap first.
pub struct Partitions {
    height: i128,
    /// The largest heap is at least this.
    least_height: i128,
    /// 1 if the heaps must differ, and else 0.
    gap: i128,
    fewest: i128,
    most: i128,
    total: i128,
    last_total: i128,
    /// Whether there is a last total.
    pub is_finite: bool,
    heaps: Vec<i64>,
    /// The next number of heaps to try for this total.
    next_count: i128,
}

/// A position would have more heaps than this.
pub struct TooManyHeaps;

pub const MOST_HEAPS: i128 = 1 << 20;

impl Partitions {
    pub fn new(filter: &Filter, limits: Limits, floors: Floors) -> Self {
        let limit =
            |limit: Option<u128>, most: i128| limit.map_or(most, |limit| limit.min(most as u128) as i128);
        let fewest = filter.piles.unwrap_or(0);
        let height = limit(limits.height, i64::MAX.into());
        let is_empty = floors.height > height;
        Self {
            height,
            least_height: floors.height,
            gap: filter.distinct.into(),
            fewest: fewest.into(),
            most: limit(limits.piles, i64::MAX.into()),
            total: filter
                .total
                .map_or(least_total(fewest.into(), filter.distinct) as i128, i128::from)
                .max(floors.total),
            last_total: if is_empty { -1 } else { limit(limits.total, i128::MAX) },
            is_finite: is_empty || limits.total.is_some(),
            heaps: Vec::new(),
            next_count: 0,
        }
    }

    /// The next sum.
    pub fn next(&mut self) -> Result<Option<&[i64]>, TooManyHeaps> {
        if self.raise() {
            return Ok(Some(&self.heaps));
        }
        self.heaps.clear();
        while self.total <= self.last_total {
            let needed = if self.height == 0 { 0 } else { (self.total + self.height - 1) / self.height };
            let count = self.next_count.max(self.fewest).max(needed);
            let least = self.least(count).max(self.least_height + self.least((count - 1).max(0)));
            if count > self.most || least > self.total {
                (self.total, self.next_count) = (self.total + 1, 0);
                continue;
            } else if count > MOST_HEAPS {
                return Err(TooManyHeaps);
            }
            self.next_count = count + 1;
            if self.total <= count * self.height - (self.least(count) - count) {
                self.heaps.resize(count as usize, 0);
                self.fill(0, self.total);
                if self.heaps.first().is_some_and(|&largest| i128::from(largest) < self.least_height) {
                    self.heaps[0] = self.least_height as i64;
                    self.fill(1, self.total - self.least_height);
                }
                return Ok(Some(&self.heaps));
            }
        }
        Ok(None)
    }

    fn least(&self, heaps: i128) -> i128 {
        least_total(heaps as u128, self.gap > 0) as i128
    }

    /// Shares `counters` among the heaps from `first` on, as evenly as they may be.
    fn fill(&mut self, first: usize, mut counters: i128) {
        for place in first..self.heaps.len() {
            let sharers = (self.heaps.len() - place) as i128;
            let heap = (counters + self.least(sharers) - 1) / sharers;
            (self.heaps[place], counters) = (heap as i64, counters - heap);
        }
    }

    /// Gives the last heap that can take one a counter from the heaps after it.
    fn raise(&mut self) -> bool {
        let mut after = 0;
        for place in (0..self.heaps.len()).rev() {
            let heap = i128::from(self.heaps[place]);
            let cap = if place == 0 { self.height } else { i128::from(self.heaps[place - 1]) - self.gap };
            if heap < cap && after > self.least((self.heaps.len() - place - 1) as i128) {
                self.heaps[place] += 1;
                self.fill(place + 1, after - 1);
                return true;
            }
            after += heap;
        }
        false
    }

    /// Roughly how many sums are to come; infinite if they have no end.
    pub fn estimate(&self) -> f64 {
        if !self.is_finite {
            return f64::INFINITY;
        } else if self.total > self.last_total {
            return 0.0;
        }
        let (total, height) = (self.last_total as f64, self.height as f64);
        let totals = (self.last_total - self.total + 1).max(1) as f64;
        let most = (self.most as f64).min(total);
        // Past a few hundred factors, each of these products is beyond counting.
        let choose = |few: f64, many: f64| {
            (1..=few.min(many).min(500.0) as u32)
                .map(f64::from)
                .map(|i| (few.max(many) + i) / i)
                .product::<f64>()
        };
        let in_box = choose(if totals > 1.0 { most } else { most - 1.0 }, height);
        // Lifting the heaps to distinct sizes leaves each ordering of them distinct.
        let by_count = |count: f64| {
            let lifted = total + count * (count + 1.0) / 2.0;
            (1..count as u32).map(f64::from).map(|i| lifted / i / (i + 1.0)).product::<f64>()
        };
        let few = most.min(height);
        let of_few = if few < 500.0 { by_count(few) } else { f64::INFINITY };
        // Hardy and Ramanujan; a total has as many sums of distinct heaps as about half of it has of any.
        let spread = (total / (1 + self.gap) as f64).max(1.0);
        let of_any = (PI * (2.0 * spread / 3.0).sqrt()).exp() / (4.0 * spread * 3f64.sqrt());
        in_box.min(of_few * totals).min(of_any * totals.min(total.sqrt() + 1.0))
    }
}
