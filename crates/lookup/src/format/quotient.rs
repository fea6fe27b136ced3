//! The payload of a misère quotient.
