//! Positions to start a game from: small enough to play, and with a move.

use std::ops::ControlFlow;

use heapbase_core::domain::mix;
use heapbase_core::game::{Fault, Step, complete, each_step};
use heapbase_core::{Game, Order, Position};
use heapbase_lookup::Table;
use heapbase_lookup::internal::Failure;
use heapbase_lookup::internal::kinds::reachable::Reachable;

use crate::about::{adds_counters, has_pins};
use crate::fields::failure;
use crate::moves::failed;

/// How many times the candidates grow, and how many are tried of each size.
const ROUNDS: u32 = 18;
const TRIES: u64 = 12;
/// The most groups of a search's table that are looked through.
const MOST_GROUPS: u64 = 4096;

/// Bounds on the positions that may be chosen.
struct Room {
    order: Order,
    /// The usual number of piles, and the most.
    piles: [usize; 2],
    /// The usual height, and the greatest.
    height: [i64; 2],
    total: i64,
    /// The most that each pile may have, where the piles have bounds of their own.
    caps: Vec<u32>,
}

/// An opening of `game` that `is_solvable` accepts. With no `seed`, the opening is always the same.
pub fn opening_of(
    game: &dyn Game,
    seed: Option<u64>,
    is_solvable: &mut dyn FnMut(&Position) -> bool,
) -> Result<Position, Failure> {
    let (order, most) = (game.order(), game.max_piles().map_or(usize::MAX, |most| most as usize));
    // With several heaps, state is hard to follow, and heaps that grow soon put a search out of reach.
    let usual = match order {
        Order::FixedHeaps => most,
        Order::Heaps if adds_counters(game) || !game.features().state.is_empty() => 1,
        Order::Heaps if has_pins(game) => 2,
        Order::Heaps => 3,
        Order::Row => 6,
        _ => 4,
    };
    let room = Room::new(order, [usual.min(most), most], has_pins(game), i64::MAX);
    first_with_move(room.candidates(seed), Some(game), &mut |piles| {
        complete(game, &piles).ok().filter(|position| is_solvable(position))
    })
}

/// An opening that `table` holds. With no `seed`, the opening is always the same.
pub fn opening_in(table: &Table, seed: Option<u64>) -> Result<Position, Failure> {
    let (info, game) = (table.info(), table.game().ok());
    let held = &mut |position| table.complete(&position).ok().filter(|position| table.holds_at(position));
    if let Some(search) = table.kind::<Reachable>() {
        // The scope names the position that the search began with. Failing that, the last keys have the most piles.
        let extent = info.extent();
        let root = extent
            .strip_prefix("reachable from ")
            .and_then(|root| root.split([',', 'w']).next()?.parse().ok());
        let last = seed.map_or(0, |seed| mix(seed) % search.groups().div_ceil(2).max(1));
        let groups = (0..search.groups() - last).rev().take(MOST_GROUPS as usize);
        let stored = groups.map_while(|group| search.positions_of(group).ok()).flat_map(|mut group| {
            let turns = seed.map_or(0, |seed| mix(!seed) % group.len().max(1) as u64);
            group.rotate_right(turns as usize);
            group.into_iter().rev().map(|(position, _)| position)
        });
        return first_with_move(root.filter(|_| seed.is_none()).into_iter().chain(stored), game, held);
    }
    let (order, bounds, pins) = (info.order(), info.bounds(), game.is_some_and(has_pins));
    let most = if table.answers_sums() { usize::MAX } else { bounds.piles() as usize };
    let usual = match order {
        Order::Heaps if pins => 1 + usize::from(most >= u32::MAX as usize),
        Order::Heaps => 3,
        Order::Row => 6,
        _ => most,
    };
    let room = Room {
        total: info.domain().total().map_or(i64::MAX, i64::from),
        caps: info.domain().ceiling().unwrap_or_default().to_vec(),
        ..Room::new(order, [usual.min(most), most], pins, bounds.height().into())
    };
    first_with_move(room.candidates(seed), game, held)
}

/// The first of the `candidates` that has a move, as `accept` completes it. With no `game`, any position will do.
fn first_with_move(
    candidates: impl Iterator<Item = Position>,
    game: Option<&dyn Game>,
    accept: &mut dyn FnMut(Position) -> Option<Position>,
) -> Result<Position, Failure> {
    for candidate in candidates {
        if game.map_or(Ok(true), |game| has_move(game, &candidate)).map_err(failed)?
            && let Some(position) = accept(candidate)
        {
            return Ok(position);
        }
    }
    Err(failure("no_opening", "no small position with a move was found: type a position"))
}

fn has_move(game: &dyn Game, position: &Position) -> Result<bool, Fault> {
    let (Ok(position), mut found) = (complete(game, position), false) else { return Ok(false) };
    each_step(game, &position, &mut |_: Step| {
        found = true;
        ControlFlow::Break(())
    })?;
    Ok(found)
}

impl Room {
    fn new(order: Order, piles: [usize; 2], pins: bool, height: i64) -> Self {
        let usual = match order {
            _ if piles[0] == 1 && !pins => 21,
            Order::Heaps | Order::FixedHeaps => 14,
            _ => 8,
        };
        Self { order, piles, height: [usual.min(height), height], total: i64::MAX, caps: Vec::new() }
    }

    /// Positions of the usual size, and then ever larger ones, for games whose small positions have no move.
    fn candidates(&self, seed: Option<u64>) -> impl Iterator<Item = Position> {
        (0..ROUNDS).flat_map(move |round| (0..TRIES).map(move |attempt| self.candidate(round, attempt, seed)))
    }

    fn candidate(&self, round: u32, attempt: u64, seed: Option<u64>) -> Position {
        let count = (self.piles[0] + round as usize / 2).min(self.piles[1]);
        // Piles that fall evenly from this height come to about the total.
        let share =
            if round == 0 { (self.total / (count as i64 + 1)).saturating_mul(2) + 1 } else { self.total };
        let top = (self.height[0] << round).min(self.height[1]).min(share).max(1);
        let mut chance = mix(seed.unwrap_or(0)) ^ (u64::from(round) * TRIES + attempt);
        let mut piles = Vec::from_iter((0..count as i64).map(|pile| {
            chance = mix(chance);
            match (attempt, seed, self.order) {
                (0, None, Order::Heaps | Order::FixedHeaps | Order::Line | Order::Ring) => {
                    (top * (count as i64 - pile) - 1) / count as i64 + 1
                }
                (0, None, Order::Row) => top,
                _ if attempt == TRIES - 1 => top,
                _ => 1 + (chance % top as u64) as i64,
            }
        }));
        if self.order == Order::Row || self.order.is_of_heaps() {
            piles.sort_unstable_by(|a, b| b.cmp(a));
        }
        // Lowering the last piles keeps a row from rising.
        let mut spare = self.total;
        for (at, pile) in piles.iter_mut().enumerate() {
            let cap =
                if self.caps.is_empty() { spare } else { self.caps.get(at).map_or(0, |&cap| cap.into()) };
            *pile = (*pile).min(cap).min(spare);
            spare -= *pile;
        }
        self.order.make_canonical(&mut piles);
        Position::new(piles)
    }
}
