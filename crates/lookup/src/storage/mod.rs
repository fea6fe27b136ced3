//! A table's bytes: the mapped file, whether that file has changed, and the checksums of its blocks.

mod fault;
mod mapping;
mod payload;
mod stamp;

pub use fault::{Fault, Progress, ensure_memory, filled, report};
pub use mapping::{Bytes, Mapping};
pub use payload::Payload;
pub use stamp::FileStamp;
