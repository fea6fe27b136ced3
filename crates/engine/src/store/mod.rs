//! The files of a run: the unfinished table, its owner, its checkpoint, and whatever has the table's name.

pub mod cache;
pub mod checkpoint;
pub mod checksums;
mod disk;
mod existing;
mod owner;
mod partial;
mod positional;
mod prefix;
mod resume;
mod space;
mod syncer;
mod writer;

pub use checkpoint::Ledger as Checksums;
pub use disk::sync;
pub use existing::{Existing, inspect, refuse_other_run, refuse_special_file, set_aside_stale};
pub use partial::Partial;
pub use positional::{read_at, write_at};
pub use prefix::Prefix;
pub use space::disk_room;
pub use syncer::Syncer;
pub use writer::Writer;
