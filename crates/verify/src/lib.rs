//! Proofs of tables.
