//! The files of a run: the unfinished table, its checkpoint, and whatever has the table's name.

pub mod cache;
pub mod checkpoint;
mod disk;
mod existing;
mod partial;
mod positional;
mod prefix;
mod syncer;
mod writer;

pub use disk::sync;
pub use existing::{Existing, inspect, refuse_other_run, refuse_special_file, set_aside_stale};
pub use partial::{CHECK_BLOCKS, Partial, checksums, disk_room};
pub use positional::{read_at, write_at};
pub use prefix::Prefix;
pub use syncer::Syncer;
pub use writer::Writer;
