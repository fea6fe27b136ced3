//! What `plot` and `list` share to show values over two piles.

use anyhow::{Context, Result, ensure};
use heapbase_lookup::{Position, Table, parse_position};

use crate::source::Source;

/// The largest pile on a map or in a grid.
pub const MAX_SIDE: u32 = 4096;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Show {
    Outcome,
    Value,
}

/// The piles that `--fixed` gives.
pub fn fixed(text: &str) -> Result<Vec<u32>> {
    let mut piles = parse_position(text)?;
    while piles.pop_if(|pile| *pile == 0).is_some() {}
    Ok(piles)
}

/// The first table, in order of preference, that fills as much of the plane as any does: up to `max`, or else up to
/// `limit`. With no `max`, a table that has a bound comes before one that has none.
pub fn choose<'a>(
    source: &'a Source,
    fixed: &[u32],
    max: Option<u32>,
    limit: u32,
    with_values: bool,
) -> Result<&'a Table> {
    let (has_max, max) = (max.is_some(), max.unwrap_or(limit));
    let merit = |table: &&Table| {
        let has_values = !with_values || table.info().metric().has_amount();
        let area = table.plane_corner(fixed, None, max).ok().map(|[first, second]| {
            let square = (u64::from(first) + 1) * (u64::from(second) + 1);
            // A total cuts a corner off.
            let beyond =
                table.info().domain().total().map_or(0, |total| (first + second).saturating_sub(total));
            square - u64::from(beyond) * (u64::from(beyond) + 1) / 2
        });
        (
            has_values,
            area.is_some() && table.info().bounds().piles() > 1,
            has_max || !table.info().is_unbounded(),
            area,
            table.info().bounds().height().min(max),
        )
    };
    let table = source.tables(None)?.into_iter().rev().max_by_key(merit).context("there is no table")?;
    ensure!(merit(&table).0, "{} stores no value but the outcome", table.info());
    Ok(table)
}

/// Fails if the game lacks a name of `--state`, which a condition might take for a pile.
pub fn check_state(table: &Table, beyond_piles: &Position) -> Result<()> {
    let (game, features) =
        (table.info().game(), table.game().map(|game| game.features()).unwrap_or_default());
    for (name, _) in beyond_piles.state() {
        ensure!(features.state.iter().any(|known| **known == *name), "{game} has no state named {name:?}");
    }
    ensure!(features.sides || beyond_piles.turn().is_none(), "both players of {game} have the same moves");
    Ok(())
}
