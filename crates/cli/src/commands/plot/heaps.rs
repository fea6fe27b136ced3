//! The chart of a single heap's value against its size.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use heapbase_core::domain::MAX_HEIGHT;
use heapbase_lookup::internal::Storage;
use heapbase_lookup::{Outcome, Value};
use plotters::prelude::*;

use super::panel::{Backend, DRAW, LOSS, Panel, room_for, whole};
use super::slice::Slice;

const WIN_DOT: RGBColor = RGBColor(215, 120, 20);
/// The last heap of a table with no bound, unless `--max` is given.
const UNBOUNDED_MAX: u32 = 200;

pub fn draw(panel: &Panel<impl Backend>, slice: &Slice, max: Option<u32>) -> Result<()> {
    let (table, info) = (slice.table, slice.table.info());
    let own = if info.header().scope.is_some() { info.bounds().height() } else { info.domain().caps()[0] };
    let max = max.unwrap_or(own.min(if info.is_unbounded() { UNBOUNDED_MAX } else { MAX_HEIGHT })).max(1);
    let position = |heap: u32| {
        let mut piles = vec![0; if info.order().keeps_zeros() { info.bounds().piles() as usize } else { 1 }];
        piles[0] = heap.into();
        slice.beyond_piles.with_piles(piles)
    };
    // A search may have met only some of the heaps.
    if info.header().storage != Storage::Reachable || max > own {
        table.probe_at(&position(max)).with_context(|| format!("the chart's last heap is {max}"))?;
    }
    let held = (0..=max).map(|heap| (heap, position(heap))).filter(|(_, position)| table.holds_at(position));
    let values: Vec<(u32, Value)> =
        held.map(|(heap, position)| Ok((heap, table.probe_at(&position)?))).collect::<Result<_>>()?;
    let outcomes = !info.metric().has_amount();
    let numbers = values.iter().filter_map(|(_, value)| value.number()).map(|number| number as f64);
    let (least, top) =
        numbers.fold((0f64, 1f64), |(least, top), number| (least.min(number), top.max(number)));
    // A draw that has no number stands above all else.
    let level = |value: Value| match (value.number(), value.outcome()) {
        (Some(number), _) => number as f64,
        (None, Outcome::Draw) => top + 1.0,
        (None, outcome) => outcome.number() as f64,
    };
    let greatest = values.iter().map(|&(_, value)| level(value)).fold(top, f64::max);

    let metric = info.metric().in_words(info.play());
    let has_draws = values.iter().any(|(_, value)| value.outcome() == Outcome::Draw);
    let key = if has_draws { "losses are dark, and draws green" } else { "losses are dark" };
    let panel =
        panel.headed(&slice.title(metric), &format!("of a single heap, {}; {key}", slice.subtitle()))?;
    let name = |level: &f64| match whole(level).as_str() {
        "0" if outcomes => "loss".to_owned(),
        "1" if outcomes => "win".to_owned(),
        _ if greatest > top && *level == greatest => "draw".to_owned(),
        number => number.to_owned(),
    };
    let (length, spare) = (f64::from(max), if outcomes { 0.5 } else { 0.04 * (greatest - least) });
    let left = room_for(if outcomes || greatest > top { greatest.max(1000.0) } else { greatest })
        .max(room_for(least));
    let mut axes =
        panel.axes([left, 40], [-0.01 * length, 1.01 * length], [least - spare, greatest + spare])?;
    panel
        .mesh(&mut axes)
        .x_labels(10.min(max as usize + 1))
        .y_labels((greatest - least + 2.0).min(10.0) as usize)
        .y_label_formatter(&name)
        .x_desc("heap")
        .y_desc(metric)
        .draw()?;

    // Heaps that fall on one spot share a dot, so that the picture's size is bounded. Losses go on top.
    let radius = panel.px((800 / max).clamp(1, 4));
    let (grain, base) = (if max > 800 { 2 * radius } else { 1 }, panel.area.get_base_pixel());
    let mut dots = BTreeSet::new();
    for (heap, value) in values {
        let (x, y) = axes.backend_coord(&(heap.into(), level(value)));
        dots.insert((
            [Outcome::Loss, Outcome::Draw].map(|outcome| value.outcome() == outcome),
            (x - base.0) / grain * grain,
            (y - base.1) / grain * grain,
        ));
    }
    for ([lost, drawn], x, y) in dots {
        let colour = if lost {
            LOSS
        } else if drawn {
            DRAW
        } else {
            WIN_DOT
        };
        panel.area.draw(&Circle::new((x, y), radius, colour.filled()))?;
    }
    Ok(())
}
