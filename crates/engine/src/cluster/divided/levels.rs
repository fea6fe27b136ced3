//! Deals the tiles of each level of a [wavefront](heapbase_solver::schedule) to the members.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

use heapbase_solver::host::Buffer;
use heapbase_solver::kernels::Kernel;
use rayon::prelude::*;

use super::{Member, before, bytes_of};
use crate::error::Error;

impl Member<'_> {
    /// Collective.
    pub(super) fn solve_levels(&mut self, levels: Vec<Vec<Range<u64>>>) -> Result<(), Error> {
        for mut tiles in levels {
            // A tile that is too long for a kernel takes several passes.
            while !tiles.is_empty() {
                let mut pass = Vec::new();
                for tile in &mut tiles {
                    let end = tile.end.min(tile.start + self.longest);
                    pass.push(std::mem::replace(&mut tile.start, end)..end);
                }
                tiles.retain(|tile| !tile.is_empty());
                self.solve_level(pass)?;
            }
        }
        Ok(())
    }

    fn solve_level(&mut self, mut tiles: Vec<Range<u64>>) -> Result<(), Error> {
        // The longest first, each to whoever would finish it soonest.
        tiles.sort_by_key(|tile| Reverse(tile.end - tile.start));
        let mut shares = vec![(0, Vec::new()); self.threads.len()];
        for tile in tiles {
            let end =
                |member: usize| ((shares[member].0 + tile.end - tile.start) << 10) / self.threads[member];
            let member = (0..shares.len()).min_by_key(|&member| end(member)).unwrap_or(0);
            shares[member].0 += tile.end - tile.start;
            shares[member].1.push(tile);
            self.helped |= member > 0;
        }
        let solved = self.solve_tiles(&shares[self.team.link.me()].1);
        for (message, (_, tiles)) in self.team.pool(solved)?.iter().zip(&shares) {
            self.take_in(tiles, message);
        }
        Ok(())
    }

    /// The cells of the tiles, one after the other.
    fn solve_tiles(&mut self, tiles: &[Range<u64>]) -> Result<Vec<u8>, Error> {
        let (bits, table, longest) = (self.plan.bits(), &self.table, self.longest);
        let mut message = vec![0; tiles.iter().map(|tile| bytes_of(tile, bits).len()).sum()];
        let mut rest = &mut message[..];
        let jobs =
            Mutex::new(tiles.iter().map(|tile| (tile, rest.split_off_mut(..bytes_of(tile, bits).len()))));
        let work = |(kernel, out): &mut (Box<dyn Kernel + '_>, Buffer)| {
            while let Some((tile, Some(cells))) = jobs.lock().map_or(None, |mut jobs| jobs.next()) {
                debug_assert!(tile.end - tile.start <= longest);
                kernel.solve(before(table, tile.start, bits), tile.clone(), out.items())?;
                cells.copy_from_slice(&out.bytes()[..cells.len()]);
            }
            Ok::<(), Error>(())
        };
        if !tiles.is_empty() {
            self.pool.install(|| self.workers.par_iter_mut().try_for_each(work))?;
        }
        Ok(message)
    }
}
