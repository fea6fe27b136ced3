//! Misère quotients, as tables in memory.
