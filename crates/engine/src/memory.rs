//! Working memory: how much there is, and large zeroed buffers.

use bytemuck::Pod;
use memmap2::MmapMut;
use sysinfo::System;

use crate::Error;
use crate::error::size;

/// The memory that this process can take without being killed or refused.
pub fn available() -> u64 {
    if !sysinfo::IS_SUPPORTED_SYSTEM {
        return u64::MAX;
    }
    let mut system = System::new();
    system.refresh_memory();
    // A group's "free" figure counts its page cache as used, though that gives way.
    let group =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(group).min(address_space())
}

/// The limit on this process's address space.
pub fn address_space() -> u64 {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current.unwrap_or(u64::MAX);
    #[cfg(not(target_os = "linux"))]
    return u64::MAX;
}

/// Zeroed, page-aligned memory that costs nothing until it is touched.
pub struct Buffer(MmapMut);

impl Buffer {
    /// At least `bytes`, and a whole number of words.
    pub fn new(bytes: u64) -> Result<Self, Error> {
        let length = usize::try_from(bytes.max(1).next_multiple_of(8)).unwrap_or(usize::MAX);
        let map = MmapMut::map_anon(length).map_err(|cause| Error::TooLarge {
            reason: format!("{} of working memory is needed, and was refused: {cause}", size(bytes as f64)),
        })?;
        // Only a hint, so it may fail.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn as_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
