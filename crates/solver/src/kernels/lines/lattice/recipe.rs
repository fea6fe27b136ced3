//! When this kernel serves, and what it costs.

use heapbase_core::{Game, Rules};

use super::digits::Lattice;
use super::kernel::{BufferSizes, Shaped, working_bits};
use super::methods::{Allowance, Methods};
use super::sets::SetLayout;
use super::{cost, least};
use crate::error::Error;
use crate::fold::Kind;
use crate::kernels::{Kernel, Recipe, Stages};
use crate::problem::Problem;
use crate::tuning::KernelChoice;

/// `rules` are the game's, and their children fit under their parents.
pub fn offer<'a>(problem: &Problem, game: &'a dyn Game, rules: Rules) -> Option<Box<dyn Recipe + 'a>> {
    let (lattice, problem) =
        (Lattice::new(&problem.index, problem.header.domain.total())?, problem.with_index(()));
    let (positions, sets) =
        (problem.positions(), (Kind::of(problem.encoding()) == Kind::Mex).then(|| SetLayout::new(&lattice)));
    let line_bytes = sets.map_or(working_bits(&problem) / 8, |sets| 8 * sets.words() as u64);
    // Lines and marks must leave half of the memory.
    let fits = |bytes: u64| problem.has_room_for(bytes.saturating_mul(2));
    // Lines that far outnumber the positions cost more to clear than they save.
    let lines =
        &|count: u64| count <= (16 * positions).max(1 << 16) && fits(count.saturating_mul(line_bytes));
    let pushes = problem.bits() == 1 && fits(positions / 8);
    let methods = Methods::new(rules, lattice, &Allowance { positions, lines, pushes });

    let gains = methods.remembers() || methods.has_runs();
    gains.then(|| Box::new(ByShape { problem, game, methods, sets, line_bytes }) as _)
}

struct ByShape<'a> {
    problem: Problem<()>,
    game: &'a dyn Game,
    methods: Methods,
    /// The form of a line's entry, in a table of Grundy values.
    sets: Option<SetLayout>,
    line_bytes: u64,
}

impl ByShape<'_> {
    fn sizes(&self) -> BufferSizes {
        let bits = working_bits(&self.problem);
        BufferSizes {
            lines: self.methods.lanes.lines * self.line_bytes,
            marks: if self.methods.pushes.is_empty() { 0 } else { self.problem.positions().div_ceil(8) },
            wide_cells: if bits == self.problem.bits() {
                0
            } else {
                (self.stages().longest + 128) * bits / 8
            },
        }
    }
}

impl Recipe for ByShape<'_> {
    fn name(&self) -> String {
        self.methods.name()
    }

    fn choice(&self) -> Option<KernelChoice> {
        Some(KernelChoice::Lattice)
    }

    fn memory(&self) -> u64 {
        let (BufferSizes { lines, marks, wide_cells }, methods) = (self.sizes(), &self.methods);
        let row = u64::from(methods.lattice.caps[0]) + 1;
        let piece = row.min(least::PIECE as u64) * methods.lanes.all.len() as u64;
        let found = self.sets.map_or(0, |sets| sets.capacity() as u64 * self.line_bytes);
        let each_thread = (row + piece) * working_bits(&self.problem) / 8 + piece + found;
        lines + marks + wide_cells + 4 * methods.listed_count() + each_thread * self.problem.threads as u64
    }

    fn seconds(&self) -> f64 {
        let positions = self.problem.positions();
        1e-9 * cost::nanoseconds(&self.methods, positions, self.sets.is_some()) * positions as f64
    }

    fn is_stateless(&self) -> bool {
        !self.methods.remembers()
    }

    fn stages(&self) -> Stages {
        let stages = Stages::new(&self.problem, 8 << 20, working_bits(&self.problem));
        let has_known_speed =
            !self.methods.reads_cells() && self.sets.is_none() && self.methods.pushes.is_empty();
        if has_known_speed { stages } else { stages.cautious() }
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        Ok(Box::new(Shaped::new(&self.problem, self.game, &self.methods, self.sizes())?))
    }
}
