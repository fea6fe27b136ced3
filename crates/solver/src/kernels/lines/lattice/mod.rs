//! Any game with rule text whose children fit under their parents, by the shape of each rule.
//!
//! | A rule such as | is solved by |
//! |---|---|
//! | `a, b -> a - k, b - 2*k` | [rays](lanes): one line's summary stands for all its children |
//! | `a, b -> a - k, b - l if k <= l <= 2*k` | quadrants, which are rays of rays |
//! | `a -> a - k^2`, `a -> a / 2` | [runs](children): a move is one vector operation for a whole row |
//! | `a, b -> a - j^2, b - k^2` | runs, or for outcomes [pushing from losses](pushes) |
//! | `a -> a - total / 3` | the interpreter, at each position |
//!
//! That every child fits is proved from the text, so no move needs to be checked.

// Each module imports only from those above it.
mod cells;

mod digits;

mod lanes;

mod pushes;

mod methods;

mod children;

mod guards;

mod sweep;

mod least;

mod sets;

mod pipeline;

mod shared;

mod kernel;

mod cost;

mod recipe;

pub use recipe::offer;
