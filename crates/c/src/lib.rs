//! The C interface to heapbase tables. `include/heapbase.h` declares and documents it.

#[allow(unsafe_code)]
mod exports;
mod handle;
mod status;
mod types;
