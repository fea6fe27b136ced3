//! The file: its header, its layout, its compressed payloads and its name.

#[allow(missing_docs)]
pub mod automaton;
#[allow(missing_docs)]
pub mod diagram;
#[allow(missing_docs)]
pub mod header;
#[allow(missing_docs)]
pub mod identity;
#[allow(missing_docs)]
pub mod layout;
pub mod naming;
#[allow(missing_docs)]
pub mod packing;
#[allow(missing_docs)]
pub mod quotient;
#[allow(missing_docs)]
pub mod reachable;
#[allow(missing_docs)]
pub mod record;
