//! Derives a sample of a finished table's cells again, from the game's moves and the plain definitions,
//! so that bad memory or a kernel's slip is caught before the table gets its name.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use heapbase_core::domain::{mix, sort_largest_first};
use heapbase_core::game::Game;
use heapbase_core::text::{spaced, total};
use heapbase_core::value::{Order, Value, derive, read_cell};

use crate::error::Error;
use crate::plan::Plan;
use crate::store::read_at;

/// The audit takes one part in so many of the time that solving did, and tries at least so many positions.
const PARTS: u32 = 100;
const LEAST_POSITIONS: u64 = 16;
const MOST_POSITIONS: u64 = 100_000;
/// A position is tried only if its moves can be read in the audit's remaining time, or are this few.
const FEW_MOVES: u64 = 256;
const MOVE_TIME: Duration = Duration::from_micros(1);

/// Audits the cells in the file at `path`, which took `spent` to solve.
pub fn audit(plan: &Plan, game: &dyn Game, path: &Path, spent: Duration) -> Result<(), Error> {
    // A file that is opened anew shows what other machines wrote.
    let cells = Cells { plan, file: File::open(path).map_err(Error::io("read", path))? };
    let (started, budget, positions) = (Instant::now(), spent / PARTS, plan.positions());
    let in_time = |&i: &u64| i < LEAST_POSITIONS || started.elapsed() < budget;
    for i in (0..MOST_POSITIONS.min(positions)).take_while(in_time) {
        let most_moves =
            FEW_MOVES.max(budget.saturating_sub(started.elapsed()).div_duration_f64(MOVE_TIME) as u64);
        // The last position comes first, since it rests on the most.
        let mut rank = if i == 0 { positions - 1 } else { mix(i) % positions };
        while rank > 0 && game.most_moves(plan.index.cursor(rank).position()) > Some(most_moves) {
            rank /= 2;
        }
        let place = plan.index.cursor(rank);
        let both = cells
            .stored(rank, place.total())
            .and_then(|stored| Ok((stored, cells.derived(game, place.position())?)));
        if let (stored, Some(derived)) = both.map_err(Error::io("read", path))?
            && stored != derived
        {
            let reason = format!(
                "the cell of {} says {stored}, but its moves give {derived}",
                spaced(place.position())
            );
            return Err(Error::Miscomputed { position: place.position().to_vec(), reason });
        }
    }
    Ok(())
}

struct Cells<'a> {
    plan: &'a Plan,
    file: File,
}

impl Cells<'_> {
    fn stored(&self, rank: u64, total: u32) -> io::Result<Value> {
        let (header, bits) = (&self.plan.header, self.plan.bits());
        let bytes =
            read_at(&self.file, bits.div_ceil(8) as usize, header.layout.cells_offset + rank * bits / 8)?;
        Ok(header.encoding.decode(read_cell(&bytes, header.encoding.bits, rank * bits % 8), total))
    }

    /// The value of a child, if the table holds it or, as a sum, its heaps.
    fn value(&self, child: &[u32]) -> io::Result<Option<Value>> {
        let (header, mut piles) = (&self.plan.header, child.to_vec());
        if header.game.order == Order::Heaps {
            sort_largest_first(&mut piles);
        }
        while piles.pop_if(|pile| *pile == 0 && !header.game.order.has_places()).is_some() {}
        if let Some((rank, total)) = self.plan.index.locate(&piles) {
            return self.stored(rank, total).map(Some);
        }
        if piles.len() < 2 || !header.answers_sums() {
            return Ok(None);
        }
        let mut sum = 0;
        for heap in piles {
            let Some(value) = self.value(&[heap])?.and_then(Value::grundy) else { return Ok(None) };
            sum ^= value as u32;
        }
        Ok(Some(header.encoding.decode(sum, 0)))
    }

    /// What the value of `position` must be, if its children's are known and right.
    fn derived(&self, game: &dyn Game, position: &[u32]) -> io::Result<Option<Value>> {
        let (encoding, mut moves) = (self.plan.header.encoding, Vec::new());
        let take = |child: &[u32]| total(position).saturating_sub(total(child));
        let moved = game.try_moves(position, &mut |child| {
            moves.push(self.value(child).map(|left| Some((take(child), left?))));
        });
        let moves = moves.into_iter().collect::<io::Result<Option<Vec<_>>>>()?.filter(|_| moved.is_ok());
        Ok(moves.map(|moves| derive(encoding.metric, encoding.play, &moves, &mut Vec::new())))
    }
}
