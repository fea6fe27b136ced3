//! One position a line: as text, CSV or JSON.

use std::io::{self, Write};
use std::sync::Arc;

use heapbase_core::game::Features;
use heapbase_lookup::internal::{Entry, WideAnswer};
use heapbase_lookup::{Game, Info, Metric, Table};

use crate::output;

pub struct Lines<'a> {
    info: &'a Info,
    /// The names of the game's state.
    names: Vec<Arc<str>>,
    has_sides: bool,
}

impl<'a> Lines<'a> {
    pub fn new(table: &'a Table) -> Self {
        let Features { state, sides, .. } = table.game().map(Game::features).unwrap_or_default();
        Self { info: table.info(), names: state, has_sides: sides }
    }

    /// A line that `probe` reads. The value, if it is wanted, is a comment.
    pub fn text(&self, out: &mut impl Write, entry: &Entry, with_value: bool) -> io::Result<()> {
        write_piles(out, &entry.piles, b" ")?;
        self.names.iter().zip(&entry.state).try_for_each(|(name, value)| write!(out, " {name}={value}"))?;
        entry.turn.map_or(Ok(()), |turn| write!(out, " {turn}"))?;
        if with_value {
            writeln!(out, "  # {}", entry.value.under(self.info.play()))
        } else {
            out.write_all(b"\n")
        }
    }

    pub fn json(&self, out: &mut impl Write, entry: &Entry) -> io::Result<()> {
        let position = &entry.position(&self.names);
        output::json_line(
            out,
            &WideAnswer { info: self.info, position, value: entry.value, moves: None, line: None },
        )
    }

    pub fn csv_heading(&self, out: &mut impl Write, columns: usize) -> io::Result<()> {
        (1..=columns).try_for_each(|pile| write!(out, "pile{pile},"))?;
        for name in &self.names {
            let is_taken = &**name == "turn" || name.starts_with("pile") || name.parse::<Metric>().is_ok();
            write!(out, "{}{name},", if is_taken { "state." } else { "" })?;
        }
        write!(out, "{}outcome", if self.has_sides { "turn," } else { "" })?;
        if self.info.metric().has_amount() { writeln!(out, ",{}", self.info.metric()) } else { writeln!(out) }
    }

    pub fn csv(&self, out: &mut impl Write, entry: &Entry, columns: usize) -> io::Result<()> {
        write_piles(out, &entry.piles, b",")?;
        (entry.piles.len().max(1)..=columns).try_for_each(|_| out.write_all(b","))?;
        entry.state.iter().try_for_each(|value| write!(out, "{value},"))?;
        entry.turn.map_or(Ok(()), |turn| write!(out, "{turn},"))?;
        out.write_all(entry.value.outcome().name().as_bytes())?;
        match entry.value.number() {
            Some(number) => writeln!(out, ",{number}"),
            // A draw has no remoteness.
            None if self.info.metric().has_amount() => writeln!(out, ","),
            None => writeln!(out),
        }
    }
}

/// Writes piles with `separator` between them, or `0` for none.
fn write_piles(out: &mut impl Write, piles: &[i64], separator: &[u8]) -> io::Result<()> {
    let (first, rest) = piles.split_first().unwrap_or((&0, &[]));
    let mut digits = itoa::Buffer::new();
    out.write_all(digits.format(*first).as_bytes())?;
    rest.iter().try_for_each(|&pile| {
        out.write_all(separator)?;
        out.write_all(digits.format(pile).as_bytes())
    })
}
