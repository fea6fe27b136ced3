//! The map of the losses: the outcomes as one or two piles vary, and the other piles stay.

use heapbase_core::{Order, Position};
use heapbase_lookup::internal::Failure;
use serde::Serialize;

use crate::ValueOf;
use crate::fields::{Axes, bad_request};

/// The usual size and the largest, with one pile that varies and with two.
const STRIP_SIZES: [usize; 2] = [256, 4096];
const SQUARE_SIZES: [usize; 2] = [32, 128];
/// The size of the part that is filled first.
const FIRST_SIZE: usize = 8;

#[derive(Debug, Serialize)]
pub struct LossMap {
    x: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<usize>,
    /// For each size of pile `y`, a letter for each size of pile `x`: `L`, `W`, `D`, `?` where the outcome is not
    /// known, and a space where there is no such position.
    rows: Vec<String>,
}

impl LossMap {
    /// The map through `position`. `value_of` gets each cell with just the state that `position` names.
    pub fn new(
        order: Order,
        position: &Position,
        axes: Axes,
        value_of: &mut ValueOf,
    ) -> Result<Self, Failure> {
        let mut piles = position.piles().to_vec();
        piles.resize(piles.len().max(1), 0);
        let x = axes.x.unwrap_or(0);
        let y = axes.y.or((piles.len() > 1).then_some(usize::from(x == 0)));
        let [usual, largest] = if y.is_some() { SQUARE_SIZES } else { STRIP_SIZES };
        let size = axes.size.unwrap_or(usual);
        if x.max(y.unwrap_or(0)) >= piles.len() || y == Some(x) {
            return Err(bad_request(format!(
                "x and y are two different piles, from 0 to {}",
                piles.len() - 1
            )));
        } else if !(1..=largest).contains(&size) {
            return Err(bad_request(format!("the size of this map is from 1 to {largest}")));
        }
        let mut rows = vec![vec![None; size]; if y.is_some() { size } else { 1 }];
        // A solver that is asked a part's far corner first has then solved most of the part. The parts double, so that
        // a solver that runs out of time has the small piles.
        let parts = std::iter::successors(Some(FIRST_SIZE), |&part| (part < size).then_some(2 * part));
        for part in parts {
            for (down, row) in rows.iter_mut().enumerate().take(part).rev() {
                for (across, cell) in
                    row.iter_mut().enumerate().take(part).rev().filter(|(_, cell)| cell.is_none())
                {
                    piles[x] = across as i64;
                    y.into_iter().for_each(|y| piles[y] = down as i64);
                    *cell = Some(if order == Order::Row && !piles.is_sorted_by(|a, b| a >= b) {
                        ' '
                    } else {
                        value_of(&position.with_piles(piles.clone()))?
                            .map_or('?', |value| value.outcome().letter())
                    });
                }
            }
        }
        Ok(Self { x, y, rows: rows.into_iter().map(|row| row.into_iter().flatten().collect()).collect() })
    }
}
