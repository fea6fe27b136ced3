//! Small tables, to guess from and to test on.

use std::collections::BTreeSet;

use heapbase_automata::Automaton;
use heapbase_automata::game::Tracks;
use heapbase_core::budget::Budget;
use heapbase_core::{Game, Order, Play, Side};

use super::values::Values;
use super::verdict::Error;

/// The most members that a guess is tested on.
const SAMPLE: usize = 5000;

/// A quicker way to a table than trying each move: given a height, it gives the numbers of `Table::numbers`.
///
/// For a fixed number of heaps the tables may be those of a like game, so they are checked (`Tables::check_kernels`), and
/// then serve only for guesses.
pub type Kernels<'a> = dyn Fn(u32, &mut Budget) -> Result<Vec<u32>, Error> + 'a;

/// The *members* of a box: its losses, or each of its positions with the Grundy value.
pub struct Table {
    /// The most on each track of a position.
    pub height: u32,
    pub tracks: usize,
    /// How many of the first tracks are heaps, which are given only largest first.
    pub sorted: usize,
    /// The numbers on the tracks of one member after another.
    pub numbers: Vec<u32>,
}

impl Table {
    pub fn members(&self) -> std::slice::ChunksExact<'_, u32> {
        self.numbers.chunks_exact(self.tracks)
    }

    /// Whether a sample of the members is in `guess`.
    pub fn bears_out(&self, guess: &Automaton) -> bool {
        let mut sample = self.members().rev().step_by((self.members().len() / SAMPLE) | 1);
        sample.all(|member| guess.contains(&Vec::from_iter(member.iter().map(|&number| u64::from(number)))))
    }
}

/// Steps `numbers` to the next tuple in dictionary order with none above its cap, and with the first so many `sorted`
/// largest first.
pub fn advance(numbers: &mut [u32], caps: &[u32], sorted: usize) -> bool {
    let has_room =
        |&at: &usize| numbers[at] < if (1..sorted).contains(&at) { numbers[at - 1] } else { caps[at] };
    let Some(at) = (0..numbers.len()).rev().find(has_room) else { return false };
    numbers[at] += 1;
    numbers[at + 1..].fill(0);
    true
}

/// Tables of one game, by its kernels or by trying each move.
pub struct Tables<'a> {
    kernels: Option<&'a Kernels<'a>>,
    order: Order,
    pub tracks: Tracks,
    pub values: Values<'a>,
}

impl<'a> Tables<'a> {
    pub fn new(game: &'a dyn Game, play: Play, tracks: Tracks, kernels: Option<&'a Kernels<'a>>) -> Self {
        Self { kernels, order: game.order(), values: Values::new(game, play, tracks.grundy), tracks }
    }

    pub fn has_kernels(&self) -> bool {
        self.kernels.is_some()
    }

    /// Does without the kernels unless they agree with the moves on a small table.
    pub fn check_kernels(&mut self, budget: &mut Budget) -> Result<(), Error> {
        const HEIGHT: u32 = 7;
        if let Some(kernels) = self.kernels {
            let [quick, slow] = [kernels(HEIGHT, budget).unwrap_or_default(), self.by_moves(HEIGHT, budget)?];
            let members = |numbers| BTreeSet::from_iter(<[u32]>::chunks(numbers, self.tracks.count()));
            self.kernels = self.kernels.filter(|_| members(&quick) == members(&slow));
        }
        Ok(())
    }

    /// How many of the first tracks are given only largest first.
    pub fn sorted(&self) -> usize {
        if self.order.is_of_heaps() || self.order == Order::Row { self.tracks.piles } else { 0 }
    }

    /// How many positions a table of this `height` has.
    pub fn positions(&self, height: f64) -> f64 {
        let sorted: f64 = (1..=self.sorted()).map(|heap| (height + heap as f64) / heap as f64).product();
        let others = self.tracks.piles + self.tracks.floors.len() - self.sorted();
        sorted * (height + 1.0).powi(others as i32) * if self.tracks.sides { 2.0 } else { 1.0 }
    }

    pub fn solve(&mut self, height: u32, budget: &mut Budget) -> Result<Table, Error> {
        let numbers = match self.kernels {
            Some(kernels) => kernels(height, budget)?,
            None => self.by_moves(height, budget)?,
        };
        Ok(Table { height, tracks: self.tracks.count(), sorted: self.sorted(), numbers })
    }

    fn by_moves(&mut self, height: u32, budget: &mut Budget) -> Result<Vec<u32>, Error> {
        let (tracks, sorted) = (&self.tracks, self.sorted());
        let mut caps = vec![height; tracks.piles + tracks.floors.len()];
        caps.extend(tracks.sides.then_some(1));
        let (mut numbers, mut members) = (vec![0; caps.len()], Vec::new());
        loop {
            let piles = Vec::from_iter(numbers[..tracks.piles].iter().map(|&pile| i64::from(pile)));
            let above_floors = numbers[tracks.piles..].iter().zip(&tracks.floors);
            let state = Vec::from_iter(above_floors.map(|(&number, floor)| i64::from(number) + floor));
            let turn = if tracks.sides && numbers.last() == Some(&1) { Side::Right } else { Side::Left };
            let value = self.values.of(&piles, &state, turn, budget)?;
            if tracks.grundy || value == 0 {
                members.extend(numbers.iter().copied().chain(tracks.grundy.then_some(value)));
            }
            if !advance(&mut numbers, &caps, sorted) {
                return Ok(members);
            }
        }
    }
}
