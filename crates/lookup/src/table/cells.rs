//! A table's cells and nodes in bulk, for heapbase's own crates.

use std::ops::Range;
use std::sync::Arc;

use heapbase_core::domain::Ranking;

use super::open::Table;
use crate::error::{Error, ErrorKind};
use crate::format::diagram::{IN, Node};
use crate::format::header::Storage;
use crate::format::record::seal_in_place;
use crate::kinds::{Diagram, Kind, RankedCells};
use crate::storage::{Fault, filled};

/// A table is unpacked this many positions at a time.
const STRETCH: u64 = 1 << 20;

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// The table's ranking. A table with a scope has none, and nor has a diagram of 2^56 positions or more.
    pub fn ranking(&self) -> Option<&Ranking> {
        self.kind.cells().map(RankedCells::ranking)
    }

    /// The ranking of a table that is known to have one.
    pub fn index(&self) -> &Ranking {
        self.ranking().expect("a table of fewer than 2^56 positions")
    }

    /// All of a plain table's cells, of which those of `ranks` are checked.
    pub fn scan(&self, ranks: Range<u64>) -> Result<&[u8], Error> {
        let cells =
            self.ranked_cells()?.in_place(ranks).ok_or_else(|| self.unsupported("has no plain cells"))?;
        cells.map_err(|fault| self.error(fault))
    }

    /// Whole words of plain cells that hold `ranks`, and the rank of the first. They may be in `buffer`.
    pub fn cells<'a>(&'a self, ranks: Range<u64>, buffer: &'a mut Vec<u8>) -> Result<(&'a [u8], u64), Error> {
        self.ranked_cells()?.words(ranks, buffer).map_err(|fault| self.error(fault))
    }

    /// The payload, without the zeros that fill its last block.
    pub fn payload(&self) -> Result<&[u8], Error> {
        self.check_unchanged()?;
        let payload = self.kind.payload();
        payload.read(0..payload.length()).map_err(|fault| self.error(fault))
    }

    /// The whole file, unchecked.
    pub fn file_bytes(&self) -> &[u8] {
        self.kind.payload().file()
    }

    /// The same table as plain cells in memory, if it is compressed and those take at most `most_bytes`.
    pub fn unpacked(&self, most_bytes: u64) -> Result<Option<Self>, Error> {
        let (header, positions) = (self.info().header(), self.info().positions());
        let bytes = |cells: u64| cells.saturating_mul(header.encoding.bits.into()).div_ceil(8);
        if !self.info().is_compressed() || bytes(positions) > most_bytes {
            return Ok(None);
        }
        let plain = header.clone().stored_as(Storage::Plain, bytes(positions));
        let Ok(mut file) = filled(0, plain.layout.file_bytes as usize) else { return Ok(None) };
        let (start, mut buffer) = (plain.layout.cells_offset as usize, Vec::new());
        let cells = &mut file[start..][..bytes(positions) as usize];
        for (part, first) in cells.chunks_mut(bytes(STRETCH) as usize).zip((0..).step_by(STRETCH as usize)) {
            let (cells, _) = self.cells(first..positions.min(first + STRETCH), &mut buffer)?;
            part.copy_from_slice(&cells[..part.len()]);
        }
        seal_in_place(&plain, &mut file);
        Ok(Some(Self::from_bytes(file)?.in_place_of(self)))
    }

    /// Calls `visit` with each node of a diagram in turn, and gives the root of the losses.
    pub fn each_node<E: From<Error>>(&self, mut visit: impl FnMut(Node) -> Result<(), E>) -> Result<u32, E> {
        self.check_unchanged()?;
        let diagram = self.diagram().ok_or_else(|| self.unsupported("is no diagram"))?;
        for reference in IN + 1..=diagram.head.nodes + IN {
            visit(diagram.node(reference).map_err(|fault| self.error(fault))?)?;
        }
        Ok(diagram.head.losses.node)
    }

    /// Whether the table has nodes for [`Table::each_node`].
    pub fn is_diagram(&self) -> bool {
        self.diagram().is_some()
    }

    /// How the values are stored, such as "in 8-bit cells".
    pub fn storage_in_words(&self) -> String {
        self.kind.in_words()
    }

    /// The table's kind, whichever it is.
    pub(crate) fn any_kind(&self) -> &Arc<dyn Kind> {
        &self.kind
    }

    fn diagram(&self) -> Option<&Diagram> {
        self.kind()
    }

    /// The cells, unless the file has been rewritten.
    fn ranked_cells(&self) -> Result<&dyn RankedCells, Error> {
        self.check_unchanged()?;
        match self.kind.cells() {
            None if self.info().header().scope.is_some() => Err(self.unsupported("has no cells in order")),
            cells => cells.ok_or_else(|| self.error(Fault::UNRANKED)),
        }
    }

    fn unsupported(&self, why: &str) -> Error {
        Error::new(ErrorKind::Unsupported, format!("the table {why}")).at(self.path())
    }
}
