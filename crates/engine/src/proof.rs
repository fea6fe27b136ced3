//! A request for a proof, and its table.
