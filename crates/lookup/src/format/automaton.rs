//! The payload of a proved automaton.
