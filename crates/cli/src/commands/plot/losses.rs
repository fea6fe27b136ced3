//! The chart of losses by total.

use anyhow::Result;
use heapbase_core::text::wide_total;
use heapbase_lookup::{Filter, Outcome, Table};
use heapbase_stats::{ByTotal, Losses};
use plotters::prelude::*;

use super::panel::{Backend, LOSS, Panel, room_for};
use crate::commands::stats::whole_totals;

/// With more totals than this, a bar stands for several.
const BARS: usize = 256;

/// The last total of an automaton, which counts each at once; of a quotient, which visits every sum; and of a search.
const LAST_COUNTED: u64 = 255;
const LAST_VISITED: u64 = 40;
const LAST_SEARCHED: usize = 1 << 20;

/// The losses of each total; `None` if there are too many totals. A table with no bound goes up to about `max`.
pub fn count(table: &Table, max: u32) -> Result<Option<ByTotal>> {
    let (info, losses) = (table.info(), Filter::new().outcome(Outcome::Loss));
    if info.is_unbounded() {
        let last = if table.answers_any_heaps() { LAST_VISITED } else { LAST_COUNTED };
        let counts = (0..=last.min(max.into())).map(|total| table.count(losses.clone().total(total)));
        return Ok(Some(ByTotal::Counted(counts.collect::<Result<_, _>>()?)));
    } else if info.header().scope.is_none() {
        return Ok(Losses::of(table, &|_| {})?.by_total);
    }
    let (mut positions, mut counts) = (table.select_at(Filter::new()), vec![0]);
    while let Some(entry) = positions.next_entry().transpose()? {
        let Ok(total @ ..=LAST_SEARCHED) = usize::try_from(wide_total(&entry.piles)) else { return Ok(None) };
        counts.resize(counts.len().max(total + 1), 0);
        counts[total] += u64::from(entry.value.outcome() == Outcome::Loss);
    }
    Ok(Some(ByTotal::Read(counts)))
}

/// Which positions were counted, up to the `last` total.
fn subtitle(table: &Table, last: usize) -> String {
    let (info, domain) = (table.info(), table.info().domain());
    if info.header().scope.is_some() {
        return format!("within the table ({}), up to a total of {last}", info.extent());
    }
    match whole_totals(info) {
        whole if u64::from(whole) < domain.largest_total() => {
            format!("within the table ({domain}), which cuts off totals above {whole}")
        }
        whole => format!("among all positions up to a total of {whole}"),
    }
}

pub fn draw(panel: &Panel<impl Backend>, table: &Table, losses: &ByTotal) -> Result<()> {
    let totals = losses.iter().len();
    let step = totals.div_ceil(BARS);
    let mut bars = vec![0.0; totals.div_ceil(step)];
    losses.iter().enumerate().for_each(|(total, count)| bars[total / step] += count.to_f64());
    let top = bars.iter().copied().fold(0.0, f64::max) * 1.05 + 1.0;

    let panel = panel.headed("losses by total", &subtitle(table, totals - 1))?;
    let mut axes = panel.axes([room_for(top), 24], [-0.5, totals as f64 - 0.5], [0.0, top])?;
    panel
        .mesh(&mut axes)
        .x_labels(8.min(totals))
        .y_labels((top + 1.0).min(10.0) as usize)
        .x_desc("counters in the position")
        .y_desc(if step == 1 { "losses".to_owned() } else { format!("losses in each {step} totals") })
        .draw()?;
    let width = step as f64;
    let bars =
        bars.into_iter().zip((0..).map(|bar| f64::from(bar) * width - 0.5)).filter(|&(count, _)| count > 0.0);
    axes.draw_series(bars.map(|(count, x)| Rectangle::new([(x, 0.0), (x + width, count)], LOSS.filled())))?;
    Ok(())
}
