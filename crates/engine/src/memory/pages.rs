//! Zeroed, page-aligned memory that costs nothing until it is touched.

use heapbase_solver::host::Allocation;
use memmap2::MmapMut;

struct Pages(MmapMut);

pub fn allocate(words: usize) -> Result<Box<dyn Allocation>, String> {
    let map = MmapMut::map_anon(words.saturating_mul(8)).map_err(|cause| cause.to_string())?;
    // Only a hint, so it may fail.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(Box::new(Pages(map)))
}

impl Allocation for Pages {
    fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
