//! The values over two piles, as plain text or as a LaTeX tabular.

use std::io::Write;

use anyhow::Result;
use heapbase_core::text::widened;
use heapbase_lookup::internal::Sieve;
use heapbase_lookup::{Position, Table};

/// The first pile runs down, and the second across.
pub struct Grid<'a> {
    pub table: &'a Table,
    pub fixed: &'a [u32],
    /// The state and the side to move, where they are not the opening's.
    pub beyond_piles: &'a Position,
    /// The largest first and second pile.
    pub corner: [u32; 2],
    /// Whether to show W, L and D, even if the table has more.
    pub outcomes: bool,
    /// Which positions to show, if not all.
    pub sieve: Option<Sieve>,
}

impl Grid<'_> {
    /// A row's label and cells. A cell is empty where there is no position, or none that is allowed.
    fn row(&self, first: u32, cells: &mut Vec<String>) -> Result<()> {
        cells.resize(self.corner[1] as usize + 2, String::new());
        cells.iter_mut().for_each(String::clear);
        cells[0] += itoa::Buffer::new().format(first);
        let (mut cells, mut failure) = (cells[1..].iter_mut(), None);
        self.table.plane_row_with(
            self.beyond_piles,
            [first, self.corner[1]],
            self.fixed,
            |piles, value| {
                let Some((cell, value)) = cells.next().zip(value) else { return };
                let allows = |sieve: &Sieve| {
                    sieve.allows(self.table, &self.beyond_piles.with_piles(widened(piles)), value)
                };
                match (
                    self.sieve.as_ref().map_or(Ok(true), allows),
                    value.number().filter(|_| !self.outcomes),
                ) {
                    (Err(error), _) => _ = failure.get_or_insert(error),
                    (Ok(false), _) => {}
                    (Ok(true), Some(number)) => *cell += itoa::Buffer::new().format(number),
                    (Ok(true), None) => cell.push(value.outcome().letter()),
                }
            },
        )?;
        failure.map_or(Ok(()), |error| Err(error.into()))
    }

    fn heading(&self) -> Vec<String> {
        [String::new()].into_iter().chain((0..=self.corner[1]).map(|second| second.to_string())).collect()
    }

    pub fn write_text(&self, out: &mut impl Write) -> Result<()> {
        let mut cells = self.heading();
        let (margin, mut width) = (self.corner[0].to_string().len(), self.corner[1].to_string().len());
        for first in 0..=self.corner[0] {
            self.row(first, &mut cells)?;
            width = cells[1..].iter().map(String::len).fold(width, usize::max);
        }
        let mut write = |cells: &[String]| {
            write!(out, "{:>margin$} ", cells[0])?;
            cells[1..]
                .iter()
                .try_for_each(|cell| write!(out, " {:>width$}", if cell.is_empty() { "." } else { cell }))?;
            writeln!(out)
        };
        write(&self.heading())?;
        for first in 0..=self.corner[0] {
            self.row(first, &mut cells)?;
            write(&cells)?;
        }
        Ok(())
    }

    pub fn write_latex(&self, out: &mut impl Write) -> Result<()> {
        let mut cells = self.heading();
        writeln!(out, "\\begin{{tabular}}{{r|{}}}", "r".repeat(cells.len() - 1))?;
        writeln!(out, "{} \\\\\n\\hline", cells.join(" & "))?;
        for first in 0..=self.corner[0] {
            self.row(first, &mut cells)?;
            writeln!(out, "{} \\\\", cells.join(" & "))?;
        }
        Ok(writeln!(out, "\\end{{tabular}}")?)
    }
}
