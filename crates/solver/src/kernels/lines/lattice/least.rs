//! Margins, outcomes and remoteness, which follow from the [least key](crate::fold::Least) among the children.
//!
//! A row is read, solved and then written to its lines. Only the children in the row itself, which differ in x
//! alone, make one position wait for another.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::AtomicU64;

use super::cells::Solved;
use super::children::{Children, Failed, Run};
use super::guards::Applies;
use super::lanes::Lane;
use super::methods::Methods;
use super::pushes::note_marks;
use super::sweep::{Row, Tally};
use crate::fold::runs::{Runs, copy, shared};
use crate::fold::{BLOCK, Fold, Least};
use crate::simd::Word;

pub const PIECE: usize = 2048;

pub struct LeastTally<'a, K> {
    methods: &'a Methods,
    fold: Least<K>,
    solved: Solved<'a, K>,
    /// The least key so far on each line.
    lines: &'a [Cell<K>],
    /// A bit for each position, set once a loss has pushed to the position.
    marks: &'a [AtomicU64],
    /// The least key so far among the children of each position in the piece.
    best: Vec<K>,
    /// The cells of the row, and of what comes before the row, by x.
    cells: Vec<K>,
    /// For each lane, the key on its line before each position of the row.
    seen: Vec<Vec<K>>,
    /// The keys of the row, where they are not its cells; and as many keys of no child.
    keys: Vec<K>,
    nothing: Vec<K>,
    inward: Vec<usize>,
    digits: Vec<u32>,
}

impl<'a, K: Word> LeastTally<'a, K> {
    pub fn new(
        methods: &'a Methods,
        fold: Least<K>,
        solved: Solved<'a, K>,
        lines: &'a [Cell<K>],
        marks: &'a [AtomicU64],
    ) -> Self {
        let (lanes, row) = (&methods.lanes.all, methods.lattice.caps[0] as usize + 1);
        let nothing = vec![K::MAX; row.min(PIECE)];
        Self {
            methods,
            fold,
            solved,
            lines,
            marks,
            best: vec![K::MAX; PIECE + BLOCK],
            cells: vec![K::ZERO; row + BLOCK],
            seen: vec![nothing.clone(); lanes.len()],
            keys: nothing.clone(),
            nothing,
            inward: (0..lanes.len()).filter(|&lane| lanes[lane].is_inward).collect(),
            digits: Vec::new(),
        }
    }

    /// The keys that the row's positions feed to a lane. Those of an inward lane need the row's cells.
    #[inline(always)]
    fn input(&self, number: usize, row: &Row) -> &[K] {
        match self.methods.lanes.all[number].input {
            Some(input) => &self.seen[input][..row.xs.len()],
            None if !row.lands[number] => &self.nothing[..row.xs.len()],
            None if self.fold.keys_are_cells() => &self.cells[span(&row.xs)],
            None => &self.keys[..row.xs.len()],
        }
    }

    /// Fills a lane's `seen`.
    #[inline(always)]
    fn look(&mut self, number: usize, row: &Row) {
        let (lane, base, length) = (&self.methods.lanes.all[number], row.bases[number], row.xs.len());
        if lane.stride.is_contiguous() {
            return copy(
                shared(&mut self.seen[number][..length]),
                self.lines.run(base.wrapping_add(row.xs.start.into()), length),
            );
        }
        let mut seen = std::mem::take(&mut self.seen[number]);
        let fresh =
            if lane.stride.is_lengthwise() { length.min(lane.stride.period as usize) } else { length };
        for (seen, entry) in seen[..fresh].iter_mut().zip(lane.stride.entries(base, row.xs.start)) {
            *seen = self.lines[entry as usize].get();
        }
        if fresh == 1 && lane.repeats {
            least_before(seen[0], self.input(number, row), &mut seen[..length]);
        } else if fresh < length {
            for (before, &key) in self.input(number, row)[..length - fresh].iter().enumerate() {
                seen[before + fresh] = lane.updated(seen[before], key);
            }
        }
        self.seen[number] = seen;
    }

    /// Reads the lanes that do not wait for the row's own cells.
    #[inline(always)]
    fn read(&mut self, row: &Row, solving: bool) {
        let piece = row.at..row.at + row.xs.len();
        for (number, lane) in self.methods.lanes.all.iter().enumerate() {
            let applies = if solving { row.guards.applies[number] } else { Applies::Never };
            if lane.is_inward || applies == Applies::Never && !lane.feeds {
                continue;
            }
            if applies == Applies::Always && !lane.feeds && lane.stride.is_contiguous() {
                let entries =
                    self.lines.run(row.bases[number].wrapping_add(row.xs.start.into()), piece.len());
                Least::join_run(shared(&mut self.best[piece.clone()]), entries);
                continue;
            }
            self.look(number, row);
            let (best, seen) = (&mut self.best[piece.clone()], &self.seen[number]);
            match applies {
                Applies::Never => {}
                Applies::Always => Least::join_run(shared(best), seen),
                Applies::Sometimes => {
                    for ((best, &seen), &applies) in best.iter_mut().zip(seen).zip(&row.guards.masks[number])
                    {
                        *best = if applies { seen.min(*best) } else { *best };
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn write(&mut self, row: &Row) {
        let (fold, lanes) = (self.fold, &self.methods.lanes);
        if !fold.keys_are_cells() {
            self.keys
                .iter_mut()
                .zip(&self.cells[span(&row.xs)])
                .for_each(|(key, &cell)| *key = fold.key(cell));
        }
        for at in 0..self.inward.len() {
            if lanes.all[self.inward[at]].feeds {
                self.look(self.inward[at], row);
            }
        }
        for &number in &lanes.writing_order {
            update(self.lines, &lanes.all[number], row.bases[number], row.xs.start, self.input(number, row));
        }
        if !self.methods.pushes.is_empty() {
            self.push(row);
        }
    }

    #[inline(never)]
    fn read_marks(&mut self, row: &Row) {
        let best = &mut self.best[row.at..][..row.xs.len()];
        self.methods.pushes.iter().for_each(|pushes| pushes.note_moves(row.digits, best));
        note_marks(self.marks, row.rank..row.rank + best.len() as u64, best);
    }

    #[inline(never)]
    fn push(&mut self, row: &Row) {
        let mut loss = row.digits.to_vec();
        for x in row.xs.clone().filter(|&x| self.cells[x as usize] == K::ZERO) {
            loss[0] = x;
            for pushes in &self.methods.pushes {
                pushes.push(&self.methods.lattice, &loss, &mut self.digits, self.marks);
            }
        }
    }

    /// Solves a row whose own positions give children only by steps. Long steps go a block at a time.
    #[inline(always)]
    fn along_steps(&mut self, row: &Row, fold: Least<K>, mut total: K) {
        let (short, long) = row.takes.split_at(row.takes.partition_point(|&take| (take as usize) < BLOCK));
        // The key before, and the first few takes, stay in registers. A missing take is too large to make.
        let (unless_one, short) = short.strip_prefix(&[1]).map_or((K::MAX, short), |rest| (K::ZERO, rest));
        let (few, more) =
            ([0, 1].map(|i| short.get(i).map_or(u32::MAX >> 1, |&take| take)), &short[short.len().min(2)..]);
        let (xs, cells) = (span(&row.xs), &mut self.cells[..]);
        for (best, first) in self.best[row.at..][..xs.len()].chunks_mut(BLOCK).zip(xs.step_by(BLOCK)) {
            let end = first + best.len();
            for take in long.iter().map(|&take| take as usize).take_while(|&take| take < end) {
                fold.add_run(
                    shared(&mut best[take.saturating_sub(first)..]),
                    &cells[first.saturating_sub(take)..end - take],
                );
            }
            let key = |cells: &[K], x: usize, take: u32| {
                cells.get(x.wrapping_sub(take as usize)).map_or(K::MAX, |&cell| fold.key(cell))
            };
            let mut last = key(cells, first, 1);
            for (x, &best) in (first..).zip(&*best) {
                let mut least = best.min(key(cells, x, few[0])).min(key(cells, x, few[1]));
                for &take in more {
                    least = least.min(key(cells, x, take));
                }
                cells[x] = fold.parent_or_terminal(least.min(last.max(unless_one)), total);
                (last, total) = (fold.key(cells[x]), total.plus(K::ONE));
            }
        }
    }

    #[inline(never)]
    fn along_halved_steps(&mut self, row: &Row, total: K) {
        self.along_steps(row, self.fold, total);
    }

    /// Solves any row.
    #[inline(never)]
    fn one_by_one(&mut self, row: &Row, total: u32, children: &mut Children) -> Result<(), Failed> {
        let (methods, fold) = (self.methods, self.fold);
        row.digits.clone_into(&mut self.digits);
        for (at, x) in row.xs.clone().enumerate() {
            let key = |left: u32| fold.key(self.cells[left as usize]);
            let stepped = row.takes.iter().map_while(|&take| x.checked_sub(take));
            let lefts = methods.listed.lefts(x).iter().copied().chain(stepped);
            let mut least = lefts.map(key).fold(self.best[row.at + at], K::min);
            for &number in &self.inward {
                let lane = &methods.lanes.all[number];
                let seen = match (at.checked_sub(lane.stride.period as usize), lane.input) {
                    (None, _) => {
                        self.lines[row.bases[number].wrapping_add(lane.stride.offset(x)) as usize].get()
                    }
                    (Some(before), Some(input)) => {
                        lane.updated(self.seen[number][before], self.seen[input][before])
                    }
                    (Some(before), None) => {
                        let input = if row.lands[number] { key(x - lane.stride.period) } else { K::MAX };
                        lane.updated(self.seen[number][before], input)
                    }
                };
                self.seen[number][at] = seen;
                least = if row.guards.applies_at(number, at) { least.min(seen) } else { least };
            }
            if !methods.singles.is_empty() {
                self.digits[0] = x;
                let keys =
                    children.singles(&self.digits)?.iter().map(|&rank| fold.key(self.solved.cell(rank)));
                least = keys.fold(least, K::min);
            }
            self.cells[x as usize] = fold.parent_or_terminal(least, K::cut(total + at as u32));
            self.solved.in_stage(row.rank + at as u64, 1)[0].set(self.cells[x as usize]);
        }
        Ok(())
    }
}

impl<K: Word> Tally for LeastTally<'_, K> {
    #[inline(always)]
    fn capacity(&self) -> usize {
        PIECE
    }

    #[inline(always)]
    fn begin(&mut self, length: usize) {
        self.best[..length].fill(K::MAX);
    }

    #[inline(always)]
    fn see(&mut self, run: Run) {
        self.solved.add_run(self.fold, &mut self.best[run.at..][..run.length], run.rank);
    }

    #[inline(always)]
    fn recall(&mut self, run: Run) {
        for (cell, rank) in self.cells[run.at..][..run.length].iter_mut().zip(run.rank..) {
            *cell = self.solved.cell(rank);
        }
    }

    #[inline(always)]
    fn solve(&mut self, row: &Row, children: Option<&mut Children>) -> Result<(), Failed> {
        self.read(row, children.is_some());
        if let Some(children) = children {
            let (methods, applies, total) = (self.methods, &row.guards.applies, row.digits.iter().sum());
            if !methods.pushes.is_empty() {
                self.read_marks(row);
            }
            let plain = methods.singles.is_empty() && methods.listed.children.is_empty();
            let mut rays = self.inward.iter().copied().filter(|&lane| applies[lane] != Applies::Never);
            let (ray, second) = (rays.next(), rays.next());
            let is_whole_row = |number: usize| {
                let lane = &methods.lanes.all[number];
                let is_unit_ray = lane.stride.period == 1 && lane.repeats && lane.input.is_none();
                is_unit_ray && applies[number] == Applies::Always && row.lands[number]
            };
            if plain && row.takes.is_empty() && second.is_none() && ray.is_none_or(is_whole_row) {
                // The line itself is written with the other lanes.
                let line = ray.map(|lane| [self.lines[row.bases[lane] as usize].clone()]);
                let (best, cells) = (&mut self.best[row.at..], &mut self.cells[row.xs.start as usize..]);
                self.fold.conclude_row(
                    best,
                    cells,
                    (row.xs.len(), total),
                    line.as_ref().map(|line| &line[..]),
                );
            } else if plain && ray.is_none() {
                match self.fold.unhalved() {
                    Some(fold) => self.along_steps(row, fold, K::cut(total)),
                    None => self.along_halved_steps(row, K::cut(total)),
                }
            } else {
                self.one_by_one(row, total, children)?;
            }
            copy(self.solved.in_stage(row.rank, row.xs.len()), &self.cells[span(&row.xs)]);
        }
        self.write(row);
        Ok(())
    }
}

#[inline(always)]
fn span(xs: &Range<u32>) -> Range<usize> {
    xs.start as usize..xs.end as usize
}

/// Feeds `input` to the entries of a lane's lines, for the positions of a row from `x` on.
#[inline(always)]
fn update<K: Word>(lines: &[Cell<K>], lane: &Lane, base: u64, x: u32, input: &[K]) {
    let update_one = |entry: &Cell<K>, key: K| entry.set(lane.updated(entry.get(), key));
    if lane.stride.is_contiguous() {
        let entries = lines.run(base.wrapping_add(x.into()), input.len());
        if lane.repeats { Least::join_run(entries, input) } else { copy(entries, input) }
    } else if lane.stride.is_lengthwise() && lane.stride.period == 1 && lane.repeats {
        update_one(&lines[base as usize], input.iter().fold(K::MAX, |least, &key| least.min(key)));
    } else {
        input
            .iter()
            .zip(lane.stride.entries(base, x))
            .for_each(|(&key, entry)| update_one(&lines[entry as usize], key));
    }
}

/// Puts in each of `before` the least of `least` and of the `keys` before the matching key.
#[inline(always)]
fn least_before<K: Word>(mut least: K, keys: &[K], before: &mut [K]) {
    const VECTOR: usize = 16;
    for (before, keys) in before.chunks_mut(VECTOR).zip(keys.chunks(VECTOR)) {
        // The least key seldom changes, so a vector is first tried as a whole.
        let is_steady = |keys: &[K; VECTOR]| !keys.iter().fold(false, |lower, &key| lower | (key < least));
        if keys.first_chunk().is_some_and(is_steady) {
            before[..VECTOR].copy_from_slice(&[least; VECTOR]);
        } else {
            for (before, &key) in before.iter_mut().zip(keys) {
                (*before, least) = (least, least.min(key));
            }
        }
    }
}
