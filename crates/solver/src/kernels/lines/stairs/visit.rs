//! What a [walk](super::walk) tells of the lines that it passes.

use super::own_lines::OwnLines;
use super::patterns::{Piece, Recording};

/// What is done along the lines. `at` counts positions from the origin of the walk.
pub trait Visit {
    /// The longest piece of a [sheet](Sheet) whose rows have no line of their own.
    fn longest_piece(&self) -> usize;

    /// In a block of heaps with longer rows than this, the lines are not entered, but are named with each row.
    fn longest_entered_row(&self) -> u64 {
        u64::MAX
    }

    /// Before any of `length` positions is solved: they lie on runs that begin `skip` after each of `lines`.
    fn enter(&mut self, lines: &[u64], skip: u64, at: usize, length: usize);

    /// The same, once all those positions are solved.
    fn leave(&mut self, lines: &[u64], skip: u64, at: usize, length: usize);

    fn row(&mut self, row: &Row);

    /// The form in which to keep the columns of a sheet's free piles.
    fn compile(&self, _pieces: &[Piece], columns: Vec<u64>) -> Vec<u64> {
        columns
    }

    /// A small block of a row's piles.
    fn sheet(&mut self, sheet: Sheet);

    /// A small block of heaps, whose free heaps have `own` in place of columns.
    fn sheet_of_heaps(&mut self, sheet: Sheet, own: &OwnLines);
}

/// A row, or a part of one.
pub struct Row<'a> {
    pub at: usize,
    pub length: usize,
    /// The total of the first position.
    pub total: u32,
    /// The runs of lines that have not been entered. Each begins `skip` after its number here.
    pub lines: &'a [u64],
    pub skip: u64,
    /// The line that the whole row lies on, if there is one.
    pub own: Option<u64>,
}

/// A *sheet*: a block small enough to have a pattern, with the lines that have not been entered.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub at: usize,
    /// The total of the first position.
    pub total: u32,
    pub pieces: &'a [Piece],
    /// For each fixed pile: its line for the first position, and its [column](super::patterns).
    pub fixed: &'a [(u64, &'a [u64])],
    /// The columns of the free piles, [compiled](Visit::compile), whose lines all count from `stem`.
    pub free: &'a [u64],
    pub stem: u64,
}

impl<'a> Sheet<'a> {
    /// All the lines, if none is compiled.
    #[inline(always)]
    pub fn columns(&self) -> impl Iterator<Item = (u64, &'a [u64])> + use<'a> {
        let stem = self.stem;
        self.fixed
            .iter()
            .copied()
            .chain(self.free.chunks_exact(self.pieces.len()).map(move |column| (stem, column)))
    }

    /// Calls `visit` with the first line, the first position and the length of each run of the fixed piles' lines.
    #[inline(always)]
    pub fn each_fixed_run(&self, mut visit: impl FnMut(u64, usize, usize)) {
        for &(first, column) in self.fixed {
            for (piece, offset) in self.pieces.iter().zip(column) {
                visit(first + offset, self.at + usize::from(piece.at), piece.length.into());
            }
        }
    }

    #[inline(always)]
    pub fn each_row(self, mut visit: impl FnMut(&Row)) {
        let columns: Vec<_> = self.columns().collect();
        let mut lines = vec![0; columns.len()];
        for (i, piece) in self.pieces.iter().enumerate() {
            lines.iter_mut().zip(&columns).for_each(|(line, (first, column))| *line = first + column[i]);
            let (at, total) = (self.at + usize::from(piece.at), self.total + piece.extra);
            visit(&Row { at, length: piece.length.into(), total, lines: &lines, skip: 0, own: None });
        }
    }
}

/// Records the walk of a block.
pub struct Recorder {
    pub recording: Recording,
    /// The total of the block's first position.
    pub total: u32,
    /// The lines of each row. A row with fewer repeats its last.
    pub width: usize,
    /// The longest piece, where a row has no line of its own.
    pub piece: usize,
}

impl Visit for Recorder {
    fn longest_piece(&self) -> usize {
        self.piece
    }

    // A recorder's walk has no patterns, so that walk enters no line and meets no sheet.
    fn enter(&mut self, _: &[u64], _: u64, _: usize, _: usize) {}

    fn leave(&mut self, _: &[u64], _: u64, _: usize, _: usize) {}

    fn sheet(&mut self, _: Sheet) {}

    fn sheet_of_heaps(&mut self, _: Sheet, _: &OwnLines) {}

    fn row(&mut self, row: &Row) {
        let (Recording { pieces, lines }, most) =
            (&mut self.recording, row.own.map_or(self.piece, |_| row.length));
        for done in (0..row.length).step_by(most) {
            let [at, length] = [row.at + done, most.min(row.length - done)].map(|count| count as u16);
            pieces.push(Piece { at, length, extra: row.total - self.total + done as u32 });
            lines.extend((0..self.width).map(|i| row.lines[i.min(row.lines.len() - 1)] + done as u64));
        }
    }
}
