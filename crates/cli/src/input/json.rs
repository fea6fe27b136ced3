//! JSON, in which a position may take several lines, and a line hold many positions.

use std::fmt;
use std::io::{self, Read};

use heapbase_core::text::cells::{Kind, kind, uncommented};
use heapbase_core::text::{MAX_LINE_BYTES, PositionError};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::stream::Stream;

/// The largest object. An array of positions has no limit, since it is read an element at a time.
const MAX_OBJECT_BYTES: usize = 1 << 24;

/// Whether a line starts JSON, and is not just a position in brackets.
pub fn starts(line: &str) -> bool {
    let line = line.trim_start();
    let Some(rest) = line.strip_prefix('[') else { return line.starts_with('{') };
    let content = uncommented(rest).trim();
    is_list(content) || !content.contains(']') && (content.is_empty() || content.ends_with(','))
}

/// Whether what follows a `[` is a position, and not the first pile of one.
fn is_list(inside: &str) -> bool {
    let string = inside.strip_prefix('"').and_then(|rest| rest.split('"').next());
    inside.starts_with(['[', '(', '{']) || string.is_some_and(|text| text.trim().contains([' ', ',']))
}

/// Takes the JSON values that start in the next line, and gives each position's line and text.
pub fn each_element<R: Read>(
    stream: &mut Stream<R>,
    mut each: impl FnMut(u64, Result<&str, PositionError>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut depth = 0usize;
    loop {
        let line = stream.line();
        match stream.byte(0)? {
            None if depth > 0 => {
                return each(line - 1, Err(PositionError::new("the input ends inside a JSON array")));
            }
            None => return Ok(()),
            Some(b'\n') if depth == 0 => return Ok(stream.take_line(0)?),
            Some(b'#') if depth == 0 => return Ok(stream.take_line(0)?),
            Some(b' ' | b'\t' | b'\n' | b',') => stream.take(1),
            Some(b']') if depth > 0 => {
                depth -= 1;
                stream.take(1);
            }
            Some(b'[') if opens_list(stream)? => {
                depth += 1;
                stream.take(1);
            }
            Some(first) => {
                let (end, fault) = element_end(stream, depth == 0)?;
                let limit = if first == b'{' { MAX_OBJECT_BYTES } else { MAX_LINE_BYTES };
                match fault {
                    _ if end > limit => each(line, Err(PositionError::too_long()))?,
                    Some(fault) => each(line, Err(PositionError::new(fault)))?,
                    None => each(line, Ok(&stream.rest()[..end]))?,
                }
                stream.take(end);
                anyhow::ensure!(
                    end <= MAX_OBJECT_BYTES,
                    "line {line}: a JSON value is too long to read past"
                );
            }
        }
    }
}

/// Whether the `[` at the start opens a list of positions.
fn opens_list<R: Read>(stream: &mut Stream<R>) -> io::Result<bool> {
    let mut at = 1;
    while at < MAX_LINE_BYTES && stream.byte(at)?.is_some_and(|byte| byte.is_ascii_whitespace()) {
        at += 1;
    }
    if stream.byte(at)? == Some(b'"') {
        stream.line_end(at)?;
    }
    Ok(is_list(&stream.rest()[at..]))
}

/// Where the value at the start ends, and what is wrong if it is cut short.
fn element_end<R: Read>(
    stream: &mut Stream<R>,
    outermost: bool,
) -> io::Result<(usize, Option<&'static str>)> {
    const CUT: Option<&str> = Some("a bracket or quote is not closed");
    let (mut at, mut depth, mut quoted, mut escaped) = (0, 0usize, false, false);
    let bracketed = matches!(stream.byte(0)?, Some(b'[' | b'(' | b'{' | b'"'));
    while let Some(byte) = stream.byte(at)? {
        match byte {
            _ if at > MAX_OBJECT_BYTES && stream.rest().is_char_boundary(at) => break,
            b',' | b']' | b'\n' if !bracketed && at > 0 => {
                return Ok((at, Some("a position in JSON is an array or an object")));
            }
            _ if !bracketed => {}
            // One broken line of many must not take the others with it.
            b'\n' if quoted || outermost && matches!(stream.byte(at + 1)?, Some(b'{' | b'[')) => break,
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'[' | b'(' | b'{' => depth += 1,
            b']' | b')' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
        if bracketed && depth == 0 && !quoted {
            return Ok((at, None));
        }
    }
    Ok((at, CUT))
}

/// Whether `text` is an array of words, which would name the columns of the arrays after it.
pub fn is_header(text: &str) -> bool {
    let names = serde_json::from_str::<Vec<String>>(text);
    names.is_ok_and(|names| names.len() > 1 && names.iter().all(|name| kind(name) != Kind::Number))
}

/// An object's members, in the order written.
pub struct Members(pub Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Members {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// A member's value as a table's cell.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
