//! The losses over two piles as points, for more sizes than a map has room for.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use heapbase_core::game::rules::query::pile_letter;
use heapbase_core::text::grouped;
use heapbase_lookup::{Filter, Outcome, Table};
use plotters::prelude::*;

use super::panel::{Backend, DRAW, LOSS, Panel, room_for};
use super::slice::Slice;

/// Points that fall in one of so many columns and rows share a dot.
const SPOTS: u64 = 940;
/// More dots than this are gathered further, which bounds the size of an SVG.
const MOST_DOTS: usize = 40_000;
const MOST_POINTS: u64 = 50_000_000;
/// The largest pile, where every position must be probed.
const MOST_PROBED: u32 = 16_384;

pub struct Points<'a> {
    slice: Slice<'a>,
    max: u32,
    /// Whether each dot is a loss and no draw, and its column and row.
    dots: BTreeSet<(bool, u64, u64)>,
    points: u64,
}

impl<'a> Points<'a> {
    pub fn read(slice: Slice<'a>, max: u32) -> Result<Self> {
        let (table, fixed, beyond_piles) = (slice.table, slice.fixed.clone(), slice.beyond_piles.clone());
        let (order, mut this) = (table.info().order(), Self { slice, max, dots: BTreeSet::new(), points: 0 });
        let Some(filters) = filters(table, &fixed).filter(|_| beyond_piles.is_piles_alone()) else {
            ensure!(
                max <= MOST_PROBED,
                "each of these positions is probed, so --max is at most {MOST_PROBED}"
            );
            for first in 0..=max {
                table.plane_row_with(&beyond_piles, [first, max], &fixed, |piles, value| {
                    value
                        .into_iter()
                        .for_each(|value| this.add(first, *piles.get(1).unwrap_or(&0), value.outcome()))
                })?;
            }
            return Ok(this);
        };
        let bound = fixed.iter().copied().fold(max, u32::max);
        // Only a search finds draws.
        let may_draw = table.info().header().scope.is_some();
        for outcome in [Outcome::Loss].into_iter().chain(may_draw.then_some(Outcome::Draw)) {
            for filter in &filters {
                let mut positions = table.select(filter.clone().outcome(outcome).max(bound.into()));
                while let Some((piles, _)) = positions.next_borrowed().transpose()? {
                    let [first, second] = [0, 1].map(|place| *piles.get(place).unwrap_or(&0));
                    this.add(first, second, outcome);
                    if order.is_of_heaps() && first != second {
                        this.add(second, first, outcome);
                    }
                    let most = MOST_POINTS;
                    ensure!(
                        this.points <= most,
                        "there are over {} points: give a lower --max",
                        grouped(most)
                    );
                }
            }
        }
        Ok(this)
    }

    fn add(&mut self, first: u32, second: u32, outcome: Outcome) {
        if outcome != Outcome::Win && first.max(second) <= self.max {
            let spot = |pile: u32| (u64::from(pile) * SPOTS + u64::from(self.max / 2)) / u64::from(self.max);
            self.dots.insert((outcome == Outcome::Loss, spot(first), spot(second)));
            self.points += 1;
        }
    }

    pub fn draw(&self, panel: &Panel<impl Backend>) -> Result<()> {
        let has_draws = self.dots.first().is_some_and(|dot| !dot.0);
        let title = self.slice.title(if has_draws { "losses (dark) and draws" } else { "losses" });
        let panel = panel.headed(&title, &self.slice.subtitle())?;
        let (max, pile) = (f64::from(self.max), self.slice.pile());
        let range = [-0.01 * max, 1.01 * max];
        let mut axes = panel.axes([room_for(max), 50], range, range)?;
        let labels = (if max < 1e5 { 8 } else { 5 }).min(self.max as usize + 1);
        panel
            .mesh(&mut axes)
            .x_labels(labels)
            .y_labels(labels)
            .x_desc(format!("first {pile}"))
            .y_desc(format!("second {pile}"))
            .draw()?;
        let grain = if self.dots.len() > MOST_DOTS { 4 } else { 1 };
        let dots = BTreeSet::from_iter(self.dots.iter().map(|&(lost, x, y)| (lost, x / grain, y / grain)));
        let (radius, size) =
            (panel.px((200 / self.max).clamp(1, 4)), |spot| (spot * grain) as f64 * max / SPOTS as f64);
        let dot =
            |(lost, x, y)| Circle::new((size(x), size(y)), radius, if lost { LOSS } else { DRAW }.filled());
        axes.draw_series(dots.into_iter().map(dot))?;
        Ok(())
    }
}

/// Filters that together allow just the positions of the plane, where a listing is quicker than probing each.
fn filters(table: &Table, fixed: &[u32]) -> Option<Vec<Filter>> {
    if !table.info().order().has_places() {
        let by_piles = (0..=2).map(|piles| Filter::new().piles(piles)).collect();
        return (fixed.is_empty() && !table.answers_any_heaps()).then_some(by_piles);
    }
    let with_place = |filter: Filter, place: usize| {
        Some(filter.condition(format!("{} = {}", pile_letter(place)?, fixed.get(place - 2).unwrap_or(&0))))
    };
    (2..table.info().bounds().piles() as usize).try_fold(Filter::new(), with_place).map(|filter| vec![filter])
}
