//! The values of single heaps, one after another.

use heapbase_core::game::{Contract, IllegalMove, TakeAndBreak};
use heapbase_core::{Bounds, Game};

use super::marks::Marks;
use super::splits::Splits;
use super::unsplit::Unsplit;
use crate::simd::Vectors;

/// The normal-play Grundy values of a heapwise game's single heaps, from heap 0.
pub struct Sequence<'a> {
    game: &'a dyn Game,
    vectors: Vectors,
    /// `None` where the game must be asked for each move.
    described: Option<Described>,
    values: Vec<u32>,
    greatest: u32,
    marks: Marks,
}

struct Described {
    moves: TakeAndBreak,
    unsplit: Unsplit,
    splits: Option<Splits>,
}

impl<'a> Sequence<'a> {
    /// Ready for heaps up to `height`. `moves` is the game's description, if it is to be used.
    pub fn new(game: &'a dyn Game, moves: Option<TakeAndBreak>, height: u32, vectors: Vectors) -> Self {
        let described = moves.map(|moves| Described {
            unsplit: Unsplit::new(&moves.part, height),
            splits: (!moves.split.is_empty()).then(|| Splits::new(&moves, height)),
            moves,
        });
        Self { game, vectors, described, values: Vec::new(), greatest: 0, marks: Marks::new() }
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// Solves heaps until `count` are known.
    pub fn extend(&mut self, count: usize) -> Result<(), Box<IllegalMove>> {
        self.vectors.run(
            #[inline(always)]
            |_| {
                while self.values.len() < count {
                    let value = self.next()?;
                    self.learn(value);
                }
                Ok(())
            },
        )
    }

    /// Takes the next heap's value as known.
    #[inline(always)]
    pub fn learn(&mut self, value: u32) {
        self.values.push(value);
        self.greatest = self.greatest.max(value);
        if let Some(Described { unsplit, splits, .. }) = &mut self.described {
            unsplit.learn(&self.values);
            splits.iter_mut().for_each(|splits| splits.learn(&self.values));
        }
    }

    /// About how many steps the splits have taken. Unlike the time, it is the same on every run.
    pub fn effort(&self) -> u64 {
        self.described
            .as_ref()
            .and_then(|described| described.splits.as_ref())
            .map_or(0, |splits| splits.effort)
    }

    /// Whether a heap's work has stopped growing with its size.
    pub fn is_steady(&self) -> bool {
        self.described
            .as_ref()
            .is_some_and(|described| described.splits.as_ref().is_none_or(Splits::is_steady))
    }

    /// The value of the next heap.
    #[inline(always)]
    fn next(&mut self) -> Result<u32, Box<IllegalMove>> {
        let (values, marks, heap) = (&self.values[..], &mut self.marks, self.values.len());
        marks.start(self.greatest);
        let Some(Described { moves, unsplit, splits }) = &mut self.described else {
            return ask(self.game, values, marks);
        };
        if moves.whole.contains(heap as u32) {
            marks.add(0);
        }
        let (mut value, least) = (0, unsplit.mark(values, marks));
        if let Some(splits) = splits {
            splits.start(moves, marks);
        }
        loop {
            // No closure here: one that is not inlined would lose the vector instructions.
            let had = match (marks.has(value) || unsplit.has(heap, value), &mut *splits) {
                (false, Some(splits)) => splits.has(values, value, marks),
                (had, _) => had,
            };
            if !had {
                return Ok(value);
            }
            value = least.max(value + 1);
        }
    }
}

/// The value of the heap after `values`, from each of its moves in turn.
fn ask(game: &dyn Game, values: &[u32], marks: &mut Marks) -> Result<u32, Box<IllegalMove>> {
    let (heap, contract) = (values.len() as u32, Contract::new(game.order(), game.splits()));
    let (position, mut parts, mut illegal) = (&[heap][..usize::from(heap > 0)], Vec::new(), None);
    let moved = game.try_moves(position, &mut |child| match contract.judge(position, child, &mut parts) {
        None => marks.add(parts.iter().fold(0, |sum, &part| sum ^ values[part as usize])),
        Some(fault) => _ = illegal.get_or_insert_with(|| IllegalMove::new(position, child, fault)),
    });
    match illegal.or(moved.err().map(|fault| IllegalMove::failed(position, fault))) {
        Some(illegal) => Err(Box::new(illegal.explained(game, &Bounds::new(1, heap).into()))),
        None => Ok((0..).take_while(|&value| marks.has(value)).count() as u32),
    }
}
