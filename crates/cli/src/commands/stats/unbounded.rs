//! The figures of a table with no bound, whose positions are counted up to some sizes.

use std::io::{self, Write};
use std::ops::ControlFlow;

use heapbase_lookup::internal::{Storage, Summary};
use heapbase_lookup::{Count, Error, Filter, Outcome, Table};
use heapbase_stats::Progress;

use crate::output;

/// An automaton's positions are counted with piles up to 10 to each of these powers.
const POWERS: [u32; 8] = [1, 2, 3, 6, 9, 12, 15, 18];
/// A quotient's positions are counted by total, up to this.
const GREATEST_TOTAL: u32 = 30;

/// The positions up to one size, or of one total.
#[derive(serde::Serialize)]
struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<u64>,
    positions: Count,
    losses: Count,
}

#[derive(serde::Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    table: Summary<'a>,
    counts: Vec<Row>,
}

impl<'a> Report<'a> {
    pub fn of(table: &'a Table, progress: Progress) -> Result<Self, Error> {
        let limits: Vec<(Option<u64>, Option<u64>)> = match table.info().header().storage {
            Storage::Automaton => POWERS.iter().map(|&power| (Some(10u64.pow(power)), None)).collect(),
            _ => (0..=GREATEST_TOTAL.min(table.info().bounds().height()))
                .map(|total| (None, Some(total.into())))
                .collect(),
        };
        let row = |(done, &(max, total)): (usize, &(Option<u64>, Option<u64>))| {
            let filter =
                total.into_iter().fold(max.into_iter().fold(Filter::new(), Filter::max), Filter::total);
            let tell = |_| {
                progress(done as f64 / limits.len() as f64);
                ControlFlow::Continue(())
            };
            let positions = table.count_with(filter.clone(), tell)?;
            Ok(Row { max, total, positions, losses: table.count_with(filter.outcome(Outcome::Loss), tell)? })
        };
        Ok(Self {
            table: Summary(table),
            counts: limits.iter().enumerate().map(row).collect::<Result<_, Error>>()?,
        })
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        output::json_line(out, self)
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let (table, is_by_total) = (self.table.0, self.counts.iter().any(|row| row.total.is_some()));
        writeln!(
            out,
            "{}\n\nThe table has positions without end, {}.",
            table.info(),
            table.storage_in_words()
        )?;
        let features = table.game().map(|game| game.features()).unwrap_or_default();
        if features.sides || !features.state.is_empty() {
            writeln!(out, "These counts are of positions at the opening.")?;
        }
        let cells = |row: &Row| {
            let size =
                row.max.map_or(row.total.unwrap_or(0).to_string(), |max| format!("10^{}", max.ilog10()));
            let share = row.losses.share_of(&row.positions);
            [
                size,
                row.losses.grouped(),
                if (1e-300..1e-3).contains(&share) { format!("{share:.2e}") } else { format!("{share:.4}") },
            ]
        };
        let heading =
            [if is_by_total { "total" } else { "piles up to" }, "losses", "share"].map(String::from);
        let rows = Vec::from_iter([heading].into_iter().chain(self.counts.iter().map(cells)));
        let width = rows.iter().map(|[_, losses, _]| losses.len()).max().unwrap_or(0);
        writeln!(out)?;
        rows.iter().try_for_each(|[size, losses, share]| {
            writeln!(out, "{size:>11}  {losses:>width$}  {share:>8}")
        })?;
        writeln!(out, "\n`heapbase list --count` counts others.")
    }
}
