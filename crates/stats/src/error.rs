//! What can go wrong in a survey.

/// Why a table was not surveyed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Lookup(#[from] heapbase_lookup::Error),
    #[error("the table holds values that no position in it can have; `heapbase check --deep` names one")]
    Impossible,
    #[error("counting by total and by value needs more memory than is available")]
    Memory,
    #[error("the table has too many positions to read them all, or they are not those of a domain")]
    Unranked,
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::Memory
    }
}
