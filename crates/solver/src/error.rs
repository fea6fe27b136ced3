//! Why the solver gave no answer, and the sizes and times that such a reason quotes.

use heapbase_core::game::{Cause, IllegalMove};
use heapbase_core::text::grouped;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request makes no sense, or is past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The work takes more memory or time than there is.
    #[error("{0}")]
    TooLarge(String),
    /// The game has a move that the table cannot take, or its rules failed.
    #[error(transparent)]
    IllegalMove(#[from] Box<IllegalMove>),
    /// The position is not one of the game's, or a table cannot be read.
    #[error(transparent)]
    Lookup(#[from] heapbase_lookup::Error),
    /// The budget ran out with the answer still open.
    #[error("{0}")]
    Unknown(String),
    /// The caller asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// A stable name for the cause, such as `too_large`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid_request",
            Self::IllegalMove(illegal) if illegal.cause == Cause::Request => "invalid_request",
            Self::IllegalMove(_) => "broken_rules",
            Self::TooLarge(_) => "too_large",
            Self::Unknown(_) => "unknown",
            Self::Lookup(error) => error.kind().code(),
            Self::Interrupted => "interrupted",
        }
    }
}

/// A number of bytes in decimal units: `1.2 GB`.
pub fn size(bytes: f64) -> String {
    const UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];
    match (bytes.max(1.0).log10() / 3.0) as usize {
        0 => format!("{bytes:.0} bytes"),
        step @ 1..=6 => format!("{:.1} {}", bytes / 1000f64.powi(step as i32), UNITS[step - 1]),
        _ if bytes.is_finite() => format!("{bytes:.1e} bytes"),
        _ => "more than 1e308 bytes".to_owned(),
    }
}

/// "about 3 minutes".
pub fn duration(seconds: f64) -> String {
    let units =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    match units.into_iter().find(|&(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => format!("about {} {unit}", rounded(seconds / length)),
        None => "a second or so".to_owned(),
    }
}

/// A count in full, or in powers of ten if it is vast.
pub fn rounded(count: f64) -> String {
    match count {
        ..1e12 => grouped(count.round() as u64),
        ..f64::INFINITY => format!("{count:.1e}"),
        _ => "more than 1e308".to_owned(),
    }
}
