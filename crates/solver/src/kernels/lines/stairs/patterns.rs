//! The [walks](super::walk) of small blocks, kept so that a block of the same shape need not be walked.
//!
//! A *pattern* lists a block's rows. For each of the block's lines it has a *column*, which tells
//! how far that line has come at the start of each row.

use std::collections::HashMap;

use super::own_lines::OwnLines;

/// A row, or a part of one, counted from its block's first position.
#[derive(Clone, Copy)]
pub struct Piece {
    pub at: u16,
    pub length: u16,
    /// The total of the piece's first position, less the total of the block's first position.
    pub extra: u32,
}

/// What the blocks of one pattern have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockShape {
    pub free: usize,
    /// The least that a free pile holds, if the caps make that matter.
    pub low: Option<u32>,
    /// The counters that can be added to the first position, if the total makes that matter.
    pub slack: Option<u32>,
}

#[derive(Default)]
pub struct Pattern {
    pub pieces: Vec<Piece>,
    /// The columns of the fixed piles' lines, by how many counters fewer their keys have. Empty until needed.
    fixed: Vec<Box<[u64]>>,
    /// The free piles' lines, by what else they depend on.
    free: Vec<([u64; 3], FreeLines)>,
}

pub enum FreeLines {
    /// In a row: the columns, one after the other, as the visitor has compiled them.
    Columns(Box<[u64]>),
    Heaps(OwnLines),
}

impl FreeLines {
    /// From the columns of a block of heaps. Each row lies on the first line of its last column.
    pub fn of_heaps(pieces: &[Piece], columns: &[u64]) -> Self {
        let (mut extras, mut lines) = (Vec::new(), Vec::new());
        for (row, piece) in pieces.iter().enumerate() {
            let starts = columns[row..].iter().step_by(pieces.len()).copied();
            for offset in 0..piece.length {
                extras.push(piece.extra as u16 + offset);
                lines.extend(
                    starts.clone().map(|start| start + u64::from(offset)).chain(starts.clone().next_back()),
                );
            }
        }
        Self::Heaps(OwnLines::new(extras, lines, columns.len() / pieces.len() + 1))
    }

    fn words(&self) -> usize {
        match self {
            Self::Columns(columns) => columns.len(),
            Self::Heaps(own) => own.bytes() / 8,
        }
    }
}

impl Pattern {
    #[inline(always)]
    pub fn fixed(&self, fewer: u32) -> &[u64] {
        self.fixed.get(fewer as usize).map_or(&[], |column| column)
    }

    #[inline(always)]
    pub fn free(&self, moves: [u64; 3]) -> Option<&FreeLines> {
        self.free.iter().rev().find(|(known, _)| *known == moves).map(|(_, lines)| lines)
    }

    /// Takes in a walk that began with a line at 0 for each of `fewer`. Gives about how many bytes that adds.
    /// The free piles' columns are kept as `compile` leaves them.
    pub fn learn(
        &mut self,
        walk: Recording,
        fewer: &[u32],
        moves: [u64; 3],
        compile: impl Fn(&[Piece], Vec<u64>) -> FreeLines,
    ) -> usize {
        let width = walk.lines.len() / walk.pieces.len();
        let column = |i: usize| walk.lines[i..].iter().step_by(width).copied();
        let mut words = (1 + fewer.len()) * walk.pieces.len() + 16;
        for (i, &fewer) in fewer.iter().enumerate() {
            let length = self.fixed.len().max(fewer as usize + 1);
            words += 4 * (length - self.fixed.len());
            self.fixed.resize(length, Box::default());
            self.fixed[fewer as usize] = column(i).collect();
        }
        if self.free(moves).is_none() {
            let mut columns = Vec::with_capacity(walk.lines.len());
            (fewer.len()..width).for_each(|i| columns.extend(column(i)));
            let lines = compile(&walk.pieces, columns);
            words += lines.words();
            self.free.push((moves, lines));
        }
        self.pieces = walk.pieces;
        8 * words
    }
}

/// The rows of one walk, with the lines of each row. All rows have the same number of lines.
#[derive(Default)]
pub struct Recording {
    pub pieces: Vec<Piece>,
    pub lines: Vec<u64>,
}

/// One thread's patterns.
#[derive(Default)]
pub struct Patterns {
    pub known: HashMap<BlockShape, Pattern>,
    pub bytes: usize,
}
