//! The kinds of table: the ways in which a payload answers for positions.
//!
//! A new kind is a module here that implements [`Kind`], and a line in [`open`].

mod blocks;
mod diagram;
mod kind;
mod plain;
mod ranked;
mod sums;
mod typed;

use std::sync::Arc;

use heapbase_core::Game;
use heapbase_core::domain::Ranking;

pub use self::diagram::Diagram;
pub use self::kind::{Coverage, GROUP, Kind, RankedCells, Walk};
pub use self::sums::xor_of_heaps;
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
    let stored: Arc<dyn Kind> = match header.storage {
        Storage::Plain => Arc::new(plain::Plain::new(header, payload, ranking)?),
        Storage::Blocks => Arc::new(blocks::PackedBlocks::new(header, payload, ranking)?),
        Storage::Diagram => Arc::new(Diagram::new(header, payload, ranking)?),
    };
    Ok(if header.answers_sums() { Arc::new(sums::HeapSums::new(header, stored, game)) } else { stored })
}
