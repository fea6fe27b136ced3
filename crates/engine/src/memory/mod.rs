//! Working memory: how much there is, and large zeroed pieces of it.

mod limits;
mod pages;

pub use limits::{address_space, available, share};
pub use pages::allocate;
