//! The header's statuses, and the failures that carry them.

use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub const OK: i32 = 0;
pub const NULL_POINTER: i32 = 1;
pub const INVALID_REQUEST: i32 = 2;
pub const BUFFER_TOO_SMALL: i32 = 3;
pub const INTERNAL: i32 = 4;
pub const NEEDS_WIDE: i32 = 19;
pub const UNBOUNDED: i32 = 20;

/// The name of each status, at its number. Those that have no constant above are the lookup crate's codes.
const NAMES: [&CStr; 22] = [
    c"ok",
    c"null_pointer",
    c"invalid_request",
    c"buffer_too_small",
    c"internal",
    c"io",
    c"not_a_table",
    c"damaged",
    c"unsupported",
    c"outside_table",
    c"no_table",
    c"unknown_game",
    c"rising_row",
    c"bad_position",
    c"rules_unknown",
    c"wrong_game",
    c"too_many_moves",
    c"changed",
    c"ambiguous_game",
    c"needs_wide",
    c"unbounded",
    c"too_large",
];

pub fn name(status: i32) -> &'static CStr {
    usize::try_from(status).ok().and_then(|index| NAMES.get(index)).map_or(c"unknown", |name| name)
}

/// A failed call.
#[derive(Debug)]
pub struct Failure {
    pub status: i32,
    pub message: String,
}

impl Failure {
    pub fn new(status: i32, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn null(argument: &str) -> Self {
        Self::new(NULL_POINTER, format!("`{argument}` is a null pointer"))
    }
}

impl From<heapbase_lookup::Error> for Failure {
    fn from(error: heapbase_lookup::Error) -> Self {
        let code = error.kind().code().as_bytes();
        let known = (0..).zip(NAMES).find(|(_, name)| name.to_bytes() == code);
        Self::new(known.map_or(INTERNAL, |(status, _)| status), error.to_string())
    }
}

/// Runs `call`, with a panic as one more failure.
pub fn contain(call: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    // A source never changes, so a panic cannot leave one half updated.
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure::new(INTERNAL, format!("a bug in heapbase: {}", reason.unwrap_or("no details"))))
    })
}

/// As much of `message` as fits in `room` bytes, in whole characters, and what marks it if it is cut.
pub fn fit(message: &str, room: usize) -> (&str, &'static str) {
    if message.len() <= room {
        return (message, "");
    }
    let mark = &"..."[..room.min(3)];
    let start = (0..=room - mark.len()).rev().find_map(|end| message.get(..end));
    (start.unwrap_or_default(), mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_failure() {
        let failure = contain(|| panic!("cell {}", std::hint::black_box(7))).unwrap_err();
        assert_eq!((failure.status, &*failure.message), (INTERNAL, "a bug in heapbase: cell 7"));
    }

    #[test]
    fn a_message_is_cut_between_characters() {
        assert_eq!(fit("misère play", 12), ("misère play", ""));
        assert_eq!(fit("misère play", 8), ("misè", "..."));
        assert_eq!(fit("misère play", 7), ("mis", "..."));
        assert_eq!(fit("misère play", 2), ("", ".."));
        assert_eq!(fit("misère play", 0), ("", ""));
    }

    #[test]
    fn the_header_has_each_status_at_its_number() {
        let header = include_str!("../include/heapbase.h");
        let statuses = header.split("enum {").nth(1).and_then(|rest| rest.split("};").next()).unwrap();
        let declared: Vec<&str> =
            statuses.trim().lines().map(|line| line.split([',', '/']).next().unwrap().trim()).collect();
        let expected: Vec<String> = (0..)
            .zip(NAMES)
            .map(|(status, name)| format!("HEAPBASE_{} = {status}", name.to_str().unwrap().to_uppercase()))
            .collect();
        assert_eq!(declared, expected);
    }
}
