//! The files of a run: the unfinished table, its owner, its checkpoint, and whatever has the table's name.

pub mod cache;
pub mod checkpoint;
pub mod checksums;
mod disk;
mod existing;
pub mod outdated;
mod owner;
mod partial;
mod positional;
mod prefix;
mod resume;
mod space;
mod syncer;
mod writer;

pub use checkpoint::Checksums;
pub use disk::sync;
pub use existing::{
    Existing, has_same_values, inspect, of_other_rules, refuse_other_run, refuse_special_file,
};
pub use partial::Partial;
pub use positional::{read_at, write_at};
pub use prefix::Prefix;
pub use space::disk_space;
pub use syncer::Syncer;
pub use writer::Writer;
