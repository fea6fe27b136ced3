//! Large zeroed buffers.

use bytemuck::Pod;

use super::Host;
use crate::error::{Error, size};

/// Words that a [`Host`] has allocated.
pub trait Allocation: Send + Sync {
    fn words(&self) -> &[u64];

    fn words_mut(&mut self) -> &mut [u64];
}

impl Allocation for Vec<u64> {
    fn words(&self) -> &[u64] {
        self
    }

    fn words_mut(&mut self) -> &mut [u64] {
        self
    }
}

/// Zeroed memory from a host, seen as items of any plain type.
pub struct Buffer(Box<dyn Allocation>);

impl Buffer {
    /// At least `bytes`, and a whole number of words.
    pub fn new(host: &dyn Host, bytes: u64) -> Result<Self, Error> {
        let words = usize::try_from(bytes.max(1).div_ceil(8)).unwrap_or(usize::MAX);
        host.allocate(words).map(Self).map_err(|cause| {
            Error::TooLarge(format!(
                "{} of working memory is needed, and was refused: {cause}",
                size(bytes as f64)
            ))
        })
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.words())
    }

    pub fn items<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.0.words_mut())
    }
}
