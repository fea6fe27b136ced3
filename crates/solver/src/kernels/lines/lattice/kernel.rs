//! Runs the methods over stages.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use heapbase_core::Game;
use heapbase_core::game::{Fault, IllegalMove};
use heapbase_core::text::spaced;

use super::cells::{Solved, narrow};
use super::children::Failed;
use super::least::LeastTally;
use super::methods::Methods;
use super::pipeline::Pipeline;
use super::sets::SetTally;
use super::sweep::Sweep;
use crate::error::Error;
use crate::fold::{Kind, Least};
use crate::host::Buffer;
use crate::kernels::Kernel;
use crate::problem::Problem;
use crate::simd::{Word, atomic_words};

/// The positions worth handing to another thread, unless each needs the interpreter.
const GRAIN: u64 = 1 << 13;

/// The sizes of a kernel's buffers, in bytes.
#[derive(Clone, Copy)]
pub struct BufferSizes {
    pub lines: u64,
    pub marks: u64,
    /// For the cells of a stage, where they are solved wider than they are stored.
    pub wide_cells: u64,
}

/// The width in which cells are solved.
pub fn working_bits(problem: &Problem<()>) -> u64 {
    match Kind::of(problem.encoding()) {
        Kind::Least => problem.bits().max(8),
        Kind::Mex => 32,
    }
}

pub struct Shaped<'a> {
    problem: &'a Problem<()>,
    game: &'a dyn Game,
    methods: &'a Methods,
    lines: Buffer,
    marks: Buffer,
    wide_cells: Buffer,
}

impl<'a> Shaped<'a> {
    pub fn new(
        problem: &'a Problem<()>,
        game: &'a dyn Game,
        methods: &'a Methods,
        sizes: BufferSizes,
    ) -> Result<Self, Error> {
        let mut lines = problem.buffer(sizes.lines)?;
        if Kind::of(problem.encoding()) == Kind::Least {
            problem.workers().each(lines.items().chunks_mut(1 << 21), |lines| lines.fill(u8::MAX));
        }
        let (marks, wide_cells) = (problem.buffer(sizes.marks)?, problem.buffer(sizes.wide_cells)?);
        Ok(Self { problem, game, methods, lines, marks, wide_cells })
    }

    /// Solves `stage` into `out`, or with no `out` replays the stage.
    fn run(&mut self, finished: &[u8], stage: Range<u64>, out: Option<&mut [u64]>) -> Result<(), Failed> {
        let (problem, methods, encoding) = (self.problem, self.methods, self.problem.encoding());
        let grain =
            problem.tuning.grain.unwrap_or(if methods.singles.is_empty() { GRAIN } else { GRAIN / 32 });
        let pipeline = Pipeline { lattice: &methods.lattice, workers: problem.workers(), grain };
        let run =
            Run { problem, methods, pipeline, finished, stage, out, wide_cells: self.wide_cells.items() };
        let (lines, marks) = (self.lines.items::<u64>(), self.marks.items());
        match (Kind::of(encoding), working_bits(problem)) {
            (Kind::Least, 8) => run.least::<u8>(lines, marks),
            (Kind::Least, 16) => run.least::<u16>(lines, marks),
            (Kind::Least, _) => run.least::<u32>(lines, marks),
            (Kind::Mex, _) => run.sweep(lines, |sweep, solved, lines| {
                sweep.run(SetTally::new(methods, encoding, solved, lines))
            }),
        }
    }
}

/// One stage.
struct Run<'a> {
    problem: &'a Problem<()>,
    methods: &'a Methods,
    pipeline: Pipeline<'a>,
    finished: &'a [u8],
    stage: Range<u64>,
    out: Option<&'a mut [u64]>,
    wide_cells: &'a mut [u64],
}

impl Run<'_> {
    fn least<K: Word>(self, lines: &mut [u64], marks: &mut [u64]) -> Result<(), Failed> {
        let (methods, fold, marks) =
            (self.methods, Least::<K>::new(self.problem.encoding()), atomic_words(marks));
        self.sweep(cast_slice_mut(lines), |sweep, solved, lines| {
            sweep.run(LeastTally::new(methods, fold, solved, lines, marks))
        })
    }

    /// Has each thread `tally` its sweep, in cells of the type `K`.
    fn sweep<K: Word, L: Send>(
        self,
        lines: &mut [L],
        tally: impl Fn(Sweep, Solved<K>, &[std::cell::Cell<L>]) -> Result<(), Failed> + Sync,
    ) -> Result<(), Failed> {
        let Self { problem, methods, pipeline, finished, stage, mut out, wide_cells } = self;
        let (bits, replaying) = (problem.encoding().bits, out.is_none());
        let (is_wide, skipped) =
            (working_bits(problem) > bits.into(), if bits == 1 { stage.start % 64 } else { 0 });
        let cells: &mut [K] = match &mut out {
            Some(_) if is_wide => &mut cast_slice_mut(wide_cells)[skipped as usize..],
            Some(out) => cast_slice_mut(out),
            None => &mut [],
        };
        let start = if replaying { u64::MAX } else { stage.start };
        pipeline.run_with(stage.clone(), (lines, cells), |tiles, lines, stage| {
            tally(
                Sweep::new(methods, problem.vectors, tiles, replaying),
                Solved { finished, bits, stage, start },
                lines,
            )
        })?;
        if let Some(out) = out.filter(|_| is_wide) {
            let length = (skipped + stage.end - stage.start).next_multiple_of(8) as usize;
            narrow(problem.workers(), &cast_slice_mut::<_, K>(wide_cells)[..length], bits, out);
        }
        Ok(())
    }
}

impl Kernel for Shaped<'_> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        self.run(finished, stage, Some(out)).map_err(|Failed(mut position)| {
            position.retain(|&pile| pile > 0 || self.game.order().has_places());
            let fault = self.game.try_moves(&position, &mut |_| {}).err();
            let fault = fault.unwrap_or_else(|| {
                Fault::new(format!("the rules fail at the position {}", spaced(&position)))
            });
            Box::new(IllegalMove::failed(&position, fault))
        })
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        if self.methods.reads_cells() { start } else { 0 }
    }

    fn replay_start(&self, solved: u64) -> u64 {
        if self.methods.remembers() { 0 } else { solved }
    }

    fn replay(&mut self, finished: &[u8], stage: Range<u64>) {
        // A replay tries no rule, so a replay cannot fail.
        _ = self.run(finished, stage, None);
    }
}
