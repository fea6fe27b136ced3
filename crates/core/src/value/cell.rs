//! How a value is stored in a cell.
//!
//! With WIN the cell's top bit, a margin is `WIN + margin` for a win and `total - margin` for a
//! loss, so that the best child is always the least cell. An outcome is 1 for a win. Remoteness
//! and Grundy values are stored as they are: the outcome follows from them.

use super::metric::Metric;
use super::solved::Value;
use super::terms::{Outcome, Play};

/// A table's way of storing values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub metric: Metric,
    pub play: Play,
    /// The cell width: 1, 8, 16 or 32.
    pub bits: u32,
}

impl Encoding {
    /// The narrowest encoding for positions of at most `total` counters, whose games last at most `moves`.
    ///
    /// A margin is at most the total, a remoteness at most the moves, and a Grundy value at most one more.
    pub fn narrowest(metric: Metric, play: Play, total: u64, moves: u64) -> Self {
        let fits = |bits: &u32| match metric {
            Metric::Margin => total < 1 << (bits - 1),
            Metric::Remoteness => moves < 1 << bits,
            Metric::Grundy => moves < (1 << bits) - 1,
            Metric::Outcome | Metric::Lead => true,
        };
        let widths = metric.cell_widths();
        Self { metric, play, bits: widths.iter().copied().find(fits).unwrap_or(32) }
    }

    /// The top bit of a cell.
    #[inline]
    pub fn win(self) -> u32 {
        1 << (self.bits - 1)
    }

    /// The cell of a position with `total` counters and no move.
    pub fn terminal(self, total: u32) -> u32 {
        match (self.metric, self.play) {
            (Metric::Margin, Play::Misere) => self.win(),
            (Metric::Margin, Play::Normal | Play::Score) => total,
            (Metric::Outcome | Metric::Grundy, Play::Misere) => 1,
            (Metric::Outcome | Metric::Grundy, Play::Normal | Play::Score)
            | (Metric::Remoteness | Metric::Lead, _) => 0,
        }
    }

    /// The value in `cell`, for a position with `total` counters.
    #[inline]
    pub fn decode(self, cell: u32, total: u32) -> Value {
        let (won, amount) = match self.metric {
            Metric::Margin => {
                let won = cell >= self.win();
                (won, std::hint::select_unpredictable(won, cell ^ self.win(), total.wrapping_sub(cell)))
            }
            Metric::Remoteness => ((cell % 2 == 1) == (self.play == Play::Normal), cell),
            Metric::Outcome | Metric::Grundy | Metric::Lead => (cell != 0, cell),
        };
        Value::new(if won { Outcome::Win } else { Outcome::Loss }, self.metric, amount)
    }
}

/// Cell number `rank` of little-endian `cells` that are `bits` wide.
#[inline(always)]
pub fn read_cell(cells: &[u8], bits: u32, rank: u64) -> u32 {
    match bits {
        1 => u32::from(cells[(rank / 8) as usize] >> (rank % 8) & 1),
        8 => cells[rank as usize].into(),
        16 => u16::from_le_bytes(cells.as_chunks().0[rank as usize]).into(),
        _ => u32::from_le_bytes(cells.as_chunks().0[rank as usize]),
    }
}
