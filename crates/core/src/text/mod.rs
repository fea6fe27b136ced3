//! Positions, tables and counts as people write them.

pub mod cells;
mod column_names;
mod columns;
mod number;
mod position;
mod words;

pub use column_names::{is_label, is_sum, is_unnamed, names_pile, names_position, pile_columns};
pub use columns::{Content, PileColumns, SAMPLE_ROWS, SURE_WORDS, UnclearColumns, column_title};
pub use position::{
    MAX_LINE_BYTES, MAX_TYPED_PILES, Pile, PositionError, parse_cell, parse_named_numbers, parse_position,
    parse_saved, parse_typed, refuse_thousands,
};
pub use words::{
    acts_on_terminal, compact, grouped, narrowed, printable, spaced, total, wide_total, widened,
};
