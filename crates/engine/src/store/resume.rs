//! Where a run starts: at a checkpoint that holds, or afresh.

use heapbase_lookup::internal::{BLOCK_BYTES, Header};

use super::checkpoint::Checkpoint;
use super::{Checksums, Partial, disk};
use crate::event::Observer;
use crate::{Error, Event};

/// Gives the checksums of the first so many blocks, as the blocks are in the file.
pub type ReadBack<'a> = dyn FnMut(&Partial, u64, &mut Observer) -> Result<Checksums, Error> + 'a;

impl Partial {
    /// Finds where to carry on from. A run that starts afresh reserves the whole file's space.
    pub fn prepare(
        &mut self,
        header: &Header,
        afresh: bool,
        read_back: &mut ReadBack,
        observer: &mut Observer,
    ) -> Result<Checksums, Error> {
        if !afresh && self.checkpoint.exists() {
            match self.recover(header, read_back, observer)? {
                Ok(checksums) => return Ok(checksums),
                Err(fault) => {
                    let reason =
                        format!("the checkpoint {} {fault}; starting again", self.checkpoint.display());
                    observer.tell(Event::Discarded { reason: &reason })?;
                }
            }
        }
        self.restart()?;
        disk::reserve(&self.file, header.layout.file_bytes)
            .map_err(Error::io("reserve space for", &self.path))?;
        Ok(Checksums::default())
    }

    /// The checkpoint's progress, if the checkpoint and every cell that it vouches for hold; else the fault.
    fn recover(
        &self,
        header: &Header,
        read_back: &mut ReadBack,
        observer: &mut Observer,
    ) -> Result<Result<Checksums, &'static str>, Error> {
        let loaded = Checkpoint::load(&self.checkpoint).map_err(Error::io("read", &self.checkpoint))?;
        let Some(checkpoint) = loaded else {
            return Ok(Err("is damaged, or from another release"));
        };
        if let Err(fault) = checkpoint.check_is_of(header) {
            return Ok(Err(fault));
        }
        let mark = checkpoint.mark;
        let (layout, bits) = (header.layout, u64::from(header.encoding.bits));
        let whole = mark.solved.min(layout.positions) * bits / (8 * BLOCK_BYTES as u64);
        if mark.solved > layout.positions
            || mark.tail.len() as u64 + whole * BLOCK_BYTES as u64 != (mark.solved * bits).div_ceil(8)
        {
            return Ok(Err("is damaged"));
        }
        if self.file.metadata().map_err(Error::io("read", &self.path))?.len() != layout.file_bytes {
            return Ok(Err("vouches for cells that are missing"));
        }
        let checksums = read_back(self, whole, observer)?;
        if checksums.mark.digest != mark.digest {
            return Ok(Err("vouches for cells that are damaged"));
        }
        self.write_at(&mark.tail, layout.block_offset(whole))?;
        Ok(Ok(Checksums { mark, ..checksums }))
    }
}
