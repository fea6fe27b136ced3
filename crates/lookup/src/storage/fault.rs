//! Why a kind of table gave no value. [`Table`](crate::Table) puts the fault into words.

use std::ops::ControlFlow;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The table has no value for the position.
    Outside,
    /// The file has been cut or written to since it was opened.
    Changed,
    /// The block at this offset of the file fails its checksum.
    Checksum(u64),
    /// The checksums hold, but what they cover makes no sense.
    Absurd(&'static str),
    /// This many bytes of memory are needed, and cannot be had.
    Memory(u64),
    Interrupted,
}

impl Fault {
    pub const UNRANKED: Self = Self::Absurd("it has too many positions to be read cell by cell");
}

/// Is told the share of some work that is done, from 0 to 1, and may stop it.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

pub fn report(progress: Progress, share: f64) -> Result<(), Fault> {
    progress(share).continue_value().ok_or(Fault::Interrupted)
}

/// `vec![item; length]`, unless the memory is refused.
pub fn filled<T: Clone>(item: T, length: usize) -> Result<Vec<T>, Fault> {
    let (mut items, bytes) = (Vec::new(), (length as u64).saturating_mul(size_of::<T>() as u64));
    items.try_reserve_exact(length).map_err(|_| Fault::Memory(bytes))?;
    items.resize(length, item);
    Ok(items)
}

/// Fails if so many bytes could not be allocated now.
pub fn ensure_memory(bytes: u64) -> Result<(), Fault> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX));
    std::hint::black_box(trial);
    reserved.map_err(|_| Fault::Memory(bytes))
}
