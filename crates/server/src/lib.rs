//! The HTTP server and the explorer behind `heapbase serve`.
//!
//! What is kept for good is the HTTP interface, which `/v1/openapi.json` describes. The Rust items
//! are for the command alone, and outside the compatibility promise. To look values up from Rust,
//! use `heapbase-lookup`.

mod answers;
mod api;
mod assets;
mod budget;
mod explorer;
mod failure;
mod limits;
mod origin;
mod reply;
mod request;
mod served;
mod server;
mod transfer;
mod work;

#[doc(hidden)]
pub use {origin::Origin, server::Server};
