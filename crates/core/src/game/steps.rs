//! The legal moves of a position as it was typed, for people to read and to choose from.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::definition::Game;
use super::describe::describe_wide_move;
use super::facts::Fault;
use super::wide::mover;
use crate::domain::next_among_equals;
use crate::position::Position;
use crate::text::wide_total;
use crate::value::{Order, Outcome};

/// A legal move, with no value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// The counters taken, which are negative if the move adds counters.
    pub take: i128,
    /// The position left, with the piles in the order typed. An emptied heap stays as 0, and an emptied pile leaves a
    /// row.
    pub to: Position,
    /// In a row that closes up, the piles with the emptied ones still in their places.
    pub in_place: Option<Vec<i64>>,
    pub score: i64,
}

impl Step {
    /// The move from `from` to `to`, which scores the counters that it takes.
    pub fn between(from: &Position, to: Position) -> Self {
        let take = wide_total(from.piles()) - wide_total(to.piles());
        Self { take, to, in_place: None, score: take.clamp(i64::MIN.into(), i64::MAX.into()) as i64 }
    }

    /// What the move does to the piles of `from`, such as "take 3 from the heap of 11".
    pub fn words(&self, game: &dyn Game, from: &Position) -> String {
        describe_wide_move(game, from.piles(), self.in_place.as_deref().unwrap_or(self.to.piles()))
    }
}

/// Hands `visit` each move of a [complete](super::complete) position until `visit` breaks. Equal heaps each get their
/// moves, and a move may come twice. Gives the outcome if a condition has ended the game.
pub fn each_step(
    game: &dyn Game,
    from: &Position,
    visit: &mut dyn FnMut(Step) -> ControlFlow<()>,
) -> Result<Option<Outcome>, Fault> {
    let (order, typed) = (game.order(), from.piles());
    let mut places: Vec<usize> =
        (0..typed.len()).filter(|&at| typed[at] != 0 || order.keeps_zeros()).collect();
    if order.is_of_heaps() {
        places.sort_by_key(|&at| Reverse(typed[at]));
    }
    let piles: Vec<i64> = places.iter().map(|&at| typed[at]).collect();
    let in_typed_order = |aligned: &[i64]| {
        let mut to = vec![0; typed.len()];
        places.iter().zip(aligned).for_each(|(&at, &pile)| to[at] = pile);
        to.extend(aligned[places.len()..].iter().filter(|&&part| part != 0));
        to
    };
    mover(game).expand(&piles, &from.state_values(), from.turn().unwrap_or_default(), &mut |child| {
        let mut give = |to: Vec<i64>, in_place| {
            visit(Step {
                in_place,
                score: child.score,
                ..Step::between(from, from.after_move(to, child.state))
            })
        };
        let mut aligned = child.piles.to_vec();
        if !order.is_of_heaps() {
            let in_place = (order == Order::FreeRow).then(|| match aligned.len() == piles.len() {
                true => in_typed_order(&aligned),
                false => aligned.clone(),
            });
            order.make_canonical(&mut aligned);
            return give(aligned, in_place);
        }
        aligned.resize(aligned.len().max(piles.len()), 0);
        keep_largest_part(&piles, &mut aligned);
        let mut rest = &mut aligned[..];
        for equal in piles.chunk_by(i64::eq) {
            rest.split_off_mut(..equal.len()).into_iter().for_each(|group| group.sort_unstable());
        }
        rest.sort_unstable_by_key(|&part| Reverse(part));
        loop {
            give(in_typed_order(&aligned), None)?;
            if !next_among_equals(&piles, &mut aligned) {
                return ControlFlow::Continue(());
            }
        }
    })
}

/// Where a move changes one of the `heaps` and leaves further parts, puts the largest part in that heap's place.
pub fn keep_largest_part<T: Ord + Copy>(heaps: &[T], child: &mut [T]) {
    let (kept, parts) = child.split_at_mut(heaps.len());
    let mut changed = kept.iter_mut().zip(heaps).filter(|(now, was)| now != was);
    if let (Some((heap, _)), None, Some(largest)) = (changed.next(), changed.next(), parts.iter_mut().max()) {
        (*heap, *largest) = (T::max(*heap, *largest), T::min(*heap, *largest));
    }
}

/// The distinct moves of a complete position, the least take first; `None` if there are more than `most`.
pub fn steps(game: &dyn Game, from: &Position, most: usize) -> Result<Option<Vec<Step>>, Fault> {
    let mut found = Vec::new();
    let fits = |found: &mut Vec<Step>| {
        found.sort_unstable();
        found.dedup();
        found.len() <= most
    };
    each_step(game, from, &mut |step| {
        found.push(step);
        if found.len() <= most.saturating_add(most / 4) || fits(&mut found) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    Ok(fits(&mut found).then_some(found))
}
