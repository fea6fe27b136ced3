//! A request for a misère quotient, and its table.
