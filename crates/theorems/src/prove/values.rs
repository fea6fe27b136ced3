//! The values of any game's positions, by trying each move.

use std::ops::ControlFlow;

use heapbase_automata::Interner;
use heapbase_core::budget::Budget;
use heapbase_core::game::{Mover, mover};
use heapbase_core::{Game, Order, Outcome, Play, Side};

use super::verdict::Error;

/// The moves between two looks at the budget.
const MOVES_BETWEEN_CHECKS: u64 = 1 << 14;
/// The value of a position that has been met, and whose children have not.
const UNTRIED: u32 = u32::MAX;
/// The value of a position that waits for its children.
const WAITING: u32 = u32::MAX - 1;

/// The values of any game's positions, children first. A value is a Grundy value, or else 0 for a loss and 1 for a win.
pub struct Values<'a> {
    mover: Box<dyn Mover + 'a>,
    keys: Keys,
    has_sides: bool,
    play: Play,
    grundy: bool,
    /// By the number of the key.
    values: Vec<u32>,
    /// Since the last look at the budget.
    moves: u64,
}

/// Numbers positions. A key is the side to move, and then the state and the canonical piles, each in two words.
struct Keys {
    order: Order,
    numbers: Interner,
    piles: Vec<i64>,
    key: Vec<u32>,
}

impl Keys {
    fn number(&mut self, piles: &[i64], state: &[i64], turn: Side) -> u32 {
        self.piles.clear();
        self.piles.extend(piles);
        self.order.make_canonical(&mut self.piles);
        self.key.clear();
        self.key.push(turn as u32);
        self.key.extend(
            state.iter().chain(&self.piles).flat_map(|&number| [number as u32, (number >> 32) as u32]),
        );
        self.numbers.number(&self.key)
    }

    /// The side to move, and the state followed by the piles.
    fn position(&self, number: u32) -> (Side, Vec<i64>) {
        let key = self.numbers.list(number);
        let numbers =
            key[1..].as_chunks().0.iter().map(|&[low, high]| i64::from(high) << 32 | i64::from(low));
        (if key[0] == 0 { Side::Left } else { Side::Right }, numbers.collect())
    }
}

impl<'a> Values<'a> {
    pub fn new(game: &'a dyn Game, play: Play, grundy: bool) -> Self {
        let keys =
            Keys { order: game.order(), numbers: Interner::default(), piles: Vec::new(), key: Vec::new() };
        Self {
            mover: mover(game),
            keys,
            has_sides: game.features().sides,
            play,
            grundy,
            values: Vec::new(),
            moves: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.keys.numbers.bytes() + 4 * self.values.capacity()
    }

    pub fn of(
        &mut self,
        piles: &[i64],
        state: &[i64],
        turn: Side,
        budget: &mut Budget,
    ) -> Result<u32, Error> {
        let wanted = self.keys.number(piles, state, turn);
        self.values.resize(self.keys.numbers.count(), UNTRIED);
        let mut stack = vec![wanted];
        let solved = self.solve(&mut stack, state.len(), budget);
        for &unsolved in &stack {
            self.values[unsolved as usize] = UNTRIED;
        }
        solved.map(|()| self.values[wanted as usize])
    }

    fn solve(&mut self, stack: &mut Vec<u32>, names: usize, budget: &mut Budget) -> Result<(), Error> {
        while let Some(&parent) = stack.last() {
            if self.values[parent as usize] < WAITING {
                stack.pop();
                continue;
            }
            self.values[parent as usize] = WAITING;
            let ((turn, numbers), held) = (self.keys.position(parent), self.bytes() + 4 * stack.capacity());
            let (next_turn, waiting) = (if self.has_sides { !turn } else { turn }, stack.len());
            let (mut seen, mut stopped) = (Vec::new(), Ok(()));
            let mut spend = |moves: &mut u64, more: u64, stacked: usize| {
                *moves += more;
                if *moves < MOVES_BETWEEN_CHECKS {
                    return Ok(());
                }
                *moves = 0;
                budget.check((2 * held + 64 * stacked) as u64, || {
                    "solving a small table, to guess an automaton from".to_owned()
                })
            };
            // A rule may try each amount up to a pile, and still give few moves.
            spend(
                &mut self.moves,
                1 + numbers.iter().map(|number| number.unsigned_abs()).max().unwrap_or(0),
                0,
            )?;
            let ended = self.mover.expand(&numbers[names..], &numbers[..names], turn, &mut |child| {
                let child = self.keys.number(child.piles, child.state, next_turn);
                self.values.resize(self.keys.numbers.count(), UNTRIED);
                match self.values[child as usize] {
                    UNTRIED => stack.push(child),
                    WAITING => stopped = Err(Error::Rules("play can come back to a position".to_owned())),
                    0 if !self.grundy => {
                        stack.truncate(waiting);
                        seen.push(0);
                        return ControlFlow::Break(());
                    }
                    value => seen.push(value),
                }
                if let Err(spent) = spend(&mut self.moves, 1, stack.len() - waiting + seen.len() / 8) {
                    stopped = Err(Error::Spent(spent));
                }
                if stopped.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            let ended = ended.map_err(|fault| Error::Rules(fault.to_string()))?;
            stopped?;
            if stack.len() == waiting {
                self.values[parent as usize] = match ended {
                    Some(outcome) => (outcome == Outcome::Win).into(),
                    None if seen.is_empty() => (self.play == Play::Misere).into(),
                    None if self.grundy => least_missing(&seen),
                    None => (seen.last() == Some(&0)).into(),
                };
            }
        }
        Ok(())
    }
}

fn least_missing(values: &[u32]) -> u32 {
    let mut seen = vec![false; values.len() + 1];
    values.iter().for_each(|&value| seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true));
    seen.iter().take_while(|&&seen| seen).count() as u32
}

/// For each number of the state, 0 or the least value that play from small openings gives it.
pub fn floors(game: &dyn Game, piles: usize) -> Result<Vec<i64>, Error> {
    const MOST_POSITIONS: usize = 2000;
    let (features, mut mover) = (game.features(), mover(game));
    let mut floors = vec![0; features.state.len()];
    if floors.is_empty() {
        return Ok(floors);
    }
    let mut keys =
        Keys { order: game.order(), numbers: Interner::default(), piles: Vec::new(), key: Vec::new() };
    for size in [0, 1, 2, 5, 12] {
        let mut opening = vec![size; piles];
        game.order().make_canonical(&mut opening);
        keys.number(
            &opening,
            &game.opening(&opening).map_err(|fault| Error::Rules(fault.to_string()))?,
            Side::Left,
        );
    }
    let mut done = 0;
    while done < keys.numbers.count().min(MOST_POSITIONS) {
        let (turn, numbers) = keys.position(done as u32);
        let (state, piles) = numbers.split_at(floors.len());
        floors.iter_mut().zip(state).for_each(|(floor, &value)| *floor = value.min(*floor));
        let expanded = mover.expand(piles, state, turn, &mut |child| {
            keys.number(child.piles, child.state, if features.sides { !turn } else { turn });
            if keys.numbers.count() < MOST_POSITIONS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        expanded.map_err(|fault| Error::Rules(fault.to_string()))?;
        done += 1;
    }
    Ok(floors)
}
