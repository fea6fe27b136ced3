//! JSON that JavaScript reads without rounding.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

/// The largest whole number that no other shares a double with.
const LARGEST_EXACT: u128 = (1 << 53) - 1;

/// `value` as JSON, in which each whole number past ±(2^53 - 1) is a string of its digits.
pub fn exact_json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2048);
    // Writing to memory fails only on a map whose keys are not text, and no reply has one.
    _ = value.serialize(&mut Serializer::with_formatter(&mut bytes, Exact));
    bytes
}

struct Exact;

fn quoted(writer: &mut (impl Write + ?Sized), digits: impl Display) -> io::Result<()> {
    write!(writer, "\"{digits}\"")
}

macro_rules! quote_large {
    ($($method:ident($type:ty)),+) => {$(
        fn $method<W: Write + ?Sized>(&mut self, writer: &mut W, number: $type) -> io::Result<()> {
            if number.abs_diff(0) > LARGEST_EXACT as _ {
                quoted(writer, number)
            } else {
                CompactFormatter.write_i64(writer, number as i64)
            }
        }
    )+};
}

impl Formatter for Exact {
    quote_large!(write_i64(i64), write_u64(u64), write_i128(i128), write_u128(u128));

    /// A count that may pass 128 bits comes as raw digits.
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, text: &str) -> io::Result<()> {
        let is_count = text.bytes().all(|byte| byte.is_ascii_digit());
        if is_count && !text.parse().is_ok_and(|count: u128| count <= LARGEST_EXACT) {
            quoted(writer, text)
        } else {
            writer.write_all(text.as_bytes())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::value::RawValue;

    use super::*;

    #[test]
    fn just_the_numbers_that_a_double_would_round_are_strings() {
        let edge = (1i64 << 53) - 1;
        let counts = ["7", &"9".repeat(40)].map(|digits| RawValue::from_string(digits.to_owned()).unwrap());
        let json = exact_json(&([edge, edge + 1, -edge, -edge - 1], u64::MAX, 5u128, counts));
        let expected = format!(
            r#"[[{edge},"9007199254740992",-{edge},"-9007199254740992"],"{}",5,[7,"{}"]]"#,
            u64::MAX,
            "9".repeat(40)
        );
        assert_eq!(String::from_utf8(json).unwrap(), expected);
    }
}
