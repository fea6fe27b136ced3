//! The chart of a single heap's value against its size.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use heapbase_lookup::{Outcome, Table, Value};
use plotters::prelude::*;

use super::panel::{Backend, LOSS, Panel, room_for, whole};

const WIN_DOT: RGBColor = RGBColor(215, 120, 20);

pub fn draw(panel: &Panel<impl Backend>, table: &Table, max: Option<u32>) -> Result<()> {
    let info = table.info();
    let mut position = vec![0; if info.order().has_places() { info.bounds().piles() as usize } else { 1 }];
    let mut value_of = |heap| {
        position[0] = heap;
        table.probe(&position)
    };
    let max = max.unwrap_or(info.domain().caps()[0]);
    value_of(max).with_context(|| format!("the chart's last heap is {max}"))?;
    let level = |value: Value| value.amount().unwrap_or(value.outcome().number()) as f64;
    let mut greatest = 1f64;
    for heap in 0..=max {
        greatest = greatest.max(level(value_of(heap)?));
    }

    let metric = info.metric().in_words(info.play());
    let title = format!("{}, {} play: {metric}", info.game(), info.play());
    let panel = panel.headed(&title, "of a single heap, for the player to move; losses are dark")?;
    let outcomes = !info.metric().has_amount();
    let name = |level: &f64| match whole(level).as_str() {
        "0" if outcomes => "loss".to_owned(),
        "1" if outcomes => "win".to_owned(),
        number => number.to_owned(),
    };
    let (length, spare) = (f64::from(max), if outcomes { 0.5 } else { 0.04 * greatest });
    let left = room_for(if outcomes { 1000.0 } else { greatest });
    let mut axes = panel.axes([left, 40], [-0.01 * length, 1.01 * length], [-spare, greatest + spare])?;
    panel
        .mesh(&mut axes)
        .x_labels(10.min(max as usize + 1))
        .y_labels(10.min(greatest as usize + 2))
        .y_label_formatter(&name)
        .x_desc("heap")
        .y_desc(metric)
        .draw()?;

    // Heaps that fall on one spot share a dot, so that the picture's size is bounded. Losses go on top.
    let radius = panel.px((800 / max).clamp(1, 4));
    let (grain, base) = (if max > 800 { 2 * radius } else { 1 }, panel.area.get_base_pixel());
    let mut dots = BTreeSet::new();
    for heap in 0..=max {
        let value = value_of(heap)?;
        let (x, y) = axes.backend_coord(&(heap.into(), level(value)));
        dots.insert((
            value.outcome() == Outcome::Loss,
            (x - base.0) / grain * grain,
            (y - base.1) / grain * grain,
        ));
    }
    for (lost, x, y) in dots {
        panel.area.draw(&Circle::new((x, y), radius, if lost { LOSS } else { WIN_DOT }.filled()))?;
    }
    Ok(())
}
