//! Proves a misère quotient for every sum, from the rules, the products, P and the values of the heaps alone.
//!
//! Lose(x) has the *contexts* z for which xz is in P. Win(G), the union of Lose over the values of G's options, has the
//! contexts in which G has a move to P. P is the set of losses, by induction on play, if these hold:
//!
//! - The identity is not in P, and each heap with no move has the identity as its value.
//! - No move leads from P to P: Win(h) and Lose(value of h) are disjoint for every heap h.
//! - Every other position with a move has a move to P, which [`sums`] shows.
//!
//! The proof also shows that the monoid is the quotient itself, and no larger: the heaps generate the monoid, and no two
//! elements have the same Lose.

mod algebra;
mod sums;

use std::ops::ControlFlow;

use heapbase_core::Side;
use heapbase_core::game::{Period, mover, needs_search};
use heapbase_core::text::{grouped, spaced};
use heapbase_lookup::internal::kinds::quotient::QuotientTable;
use heapbase_lookup::{Game, Outcome, Play, Position, Table};

use self::algebra::Algebra;
use self::sums::LeastSums;
use crate::description;
use crate::error::Error;

/// Is told the share of the proof that is done, and may stop the proof.
type Report<'a> = &'a dyn Fn(f64) -> Result<(), Error>;

fn refuted<T>(reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::Refuted(reason.into()))
}

pub fn prove(table: &Table, report: Report) -> Result<(), Error> {
    let (game, Some(kind)) = (table.game()?, table.kind::<QuotientTable>()) else {
        return refuted("the table is no quotient");
    };
    if !game.heapwise() || needs_search(game, Play::Misere) {
        return refuted("the game's moves do not act on one heap at a time");
    }
    let quotient = kind.quotient();
    let algebra = Algebra::new(quotient.monoid.products(), &quotient.losses, &|| report(0.0))?;
    let last = match quotient.period {
        Some(period) => last_heap_to_try(game, period)?,
        None => quotient.heaps.len() - 1,
    };
    let (mut values, mut rows) = (vec![0], vec![Vec::new(); algebra.order()]);
    rows[0] = algebra.row(0);
    let (mut mover, mut sums) = (mover(game), LeastSums::new(&algebra));
    for heap in 1..=last {
        let report = || report(heap as f64 / last as f64);
        report()?;
        let repeated = || values[heap - quotient.period.map_or(0, |period| period.length as usize)];
        let value = quotient.heaps.get(heap).map_or_else(repeated, |&value| value as usize);
        if (table.probe_at(&Position::new([heap as i64]))?.outcome() == Outcome::Loss)
            != algebra.is_loss(value)
        {
            return refuted(format!("the heap of {heap} is not answered by its value"));
        }
        if rows[value].is_empty() {
            rows[value] = algebra.row(value);
        }

        let (mut is_option, mut growing) = (vec![false; algebra.order()], None);
        let moved = mover.expand(&[heap as i64], &[], Side::Left, &mut |child| {
            let times = |product: usize, &part: &i64| {
                Some(rows[*values.get(usize::try_from(part).ok()?)?][product] as usize)
            };
            match child.piles.iter().try_fold(0, times) {
                Some(option) => is_option[option] = true,
                None => growing = Some(spaced(child.piles)),
            }
            ControlFlow::Continue(())
        });
        moved.map_err(|fault| Error::OutOfReach(fault.to_string()))?;
        values.push(value);
        if let Some(parts) = growing {
            return refuted(format!("a move leads from {heap} to {parts}, which are not all smaller heaps"));
        } else if !is_option.contains(&true) {
            if value != 0 {
                return refuted(format!("the heap of {heap} has no move, but its value is not the identity"));
            }
            continue;
        }
        let win = algebra.win(&is_option);
        if win.meets(algebra.lose(value)) {
            return refuted(format!("a move in the heap of {heap} leads from one stored loss to another"));
        }
        sums.add_heap(heap, (value, &rows[value]), win, &report)?;
    }
    match sums.reaches_every_element() {
        true => Ok(()),
        false => {
            refuted(format!("the heaps do not generate all {} elements", grouped(algebra.order() as u64)))
        }
    }
}

/// The heap past which a `period` of the values leaves nothing new to prove.
///
/// Let the period be p from heap s, and let no move take more than k. Past this heap, each move from a heap n leaves a part
/// of s + p or more, which can lose p counters and keep its value. That gives a move from n - p, and the reverse holds too.
/// So n has the value of n - p, and options of the same values. Where two parts must differ and the larger would become
/// the smaller, one more period makes the smaller large enough to lose the counters.
fn last_heap_to_try(game: &dyn Game, Period { start, length, .. }: Period) -> Result<usize, Error> {
    let unknown = || Error::OutOfReach("it has a period, but its moves are not known to repeat".to_owned());
    let moves = game.take_and_break().filter(|moves| moves.greatest() < u32::MAX).ok_or_else(unknown)?;
    let (length, parts) = (u64::from(length), if moves.split.is_empty() { 1 } else { 2 });
    let last =
        parts * (u64::from(start) + length) + u64::from(moves.greatest()) + u64::from(moves.unequal) * length;
    let last = u32::try_from(last).map_err(|_| unknown())?;
    description::check(game, &moves, last)?;
    Ok(last as usize)
}
