//! Faults that tests inject into a run.

use std::io;
use std::time::Duration;

/// By default, no fault.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    /// A wait after each stage, so that a small run lasts long enough to be killed.
    pub pause: Option<Duration>,
    /// The disk is full once this many bytes of cells are written.
    pub disk_bytes: Option<u64>,
    /// A bit of each stage is flipped in one of every so many bytes, as bad memory would.
    pub flip_every: Option<usize>,
}

impl Faults {
    pub(crate) fn pause(&self) {
        std::thread::sleep(self.pause.unwrap_or_default());
    }

    /// Fails if the disk is full at so many `bytes`.
    pub(crate) fn fill_disk(&self, bytes: u64) -> io::Result<()> {
        if self.disk_bytes.is_some_and(|most| bytes > most) {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    }

    pub(crate) fn flip_bits(&self, stage: &mut [u8]) {
        if let Some(step) = self.flip_every {
            stage.iter_mut().step_by(step).for_each(|byte| *byte ^= 1);
        }
    }
}
