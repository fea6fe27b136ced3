//! Proofs for piles of every size, as tables in memory.
