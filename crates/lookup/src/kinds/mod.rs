//! The kinds of table: the ways in which a payload answers for positions.
//!
//! A new kind is a module here that implements [`Kind`], and a line in [`open`].

pub mod automaton;
mod blocks;
mod diagram;
mod kind;
mod plain;
pub mod quotient;
mod ranked;
pub mod reachable;
mod sums;
mod typed;

use std::sync::Arc;

use heapbase_core::Game;
use heapbase_core::domain::Ranking;

pub use self::diagram::Diagram;
pub use self::kind::{Coverage, Kind, RankedCells, Walk, Winning};
pub use self::plain::{Plain, Stop};
pub use self::ranked::CellReader;
pub use self::sums::{value_of_xor, xor_of_heaps};
pub use self::typed::without_trailing_zeros;
use crate::format::header::{Header, Storage};
use crate::storage::{Fault, Payload};

/// The kind that `header` names. `game` is the game's rules, if the header says what they are.
pub fn open(
    header: &Header,
    payload: Payload,
    ranking: Option<Ranking>,
    game: Option<Arc<dyn Game>>,
) -> Result<Arc<dyn Kind>, Fault> {
    Ok(match header.storage {
        Storage::Plain => with_sums(Plain::new(header, payload, ranking)?, header, game),
        Storage::Blocks => with_sums(blocks::PackedBlocks::new(header, payload, ranking)?, header, game),
        Storage::Diagram => with_sums(Diagram::new(header, payload, ranking)?, header, game),
        Storage::Reachable => Arc::new(reachable::Reachable::new(header, payload, game)?),
        Storage::Automaton => automaton::open(header, payload, game)?,
        Storage::Quotient => quotient::open(header, payload, game)?,
    })
}

/// The `stored` values, and their sums too if the header says that they add.
fn with_sums(stored: impl Kind, header: &Header, game: Option<Arc<dyn Game>>) -> Arc<dyn Kind> {
    if header.answers_sums() { Arc::new(sums::HeapSums::new(header, stored, game)) } else { Arc::new(stored) }
}
