//! The proof of a stored automaton from the stored rules, for piles of every size.
//!
//! If play always ends, the losses are the only set from which no move leads into the set, and into which some move
//! leads from everywhere else. Linear arithmetic, `and`, `not` and "for some number" all turn automata into automata,
//! so each half of that statement comes down to an automaton that must accept nothing. Grundy values are the losses of
//! the game beside a Nim heap.
//!
//! Nothing here is shared with the prover, or with the code that answers from such a table.

// Each module imports only from those above it.
mod numeration;

mod machine;

mod formula;

mod deciding;

mod stored;

mod terms;

mod matching;

mod moves;

mod measures;

mod theorem;

pub use theorem::{prove, prove_losses};
