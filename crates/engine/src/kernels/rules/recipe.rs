//! When this kernel serves, and what it costs.

use heapbase_core::Rules;
use heapbase_core::game::Origin;

use super::cells::key_bits;
use super::kernel::{Room, Solver};
use super::lattice::Lattice;
use super::methods::{Allowance, Methods};
use super::{cost, least, sets};
use crate::kernels::{Kernel, Recipe, Stages};
use crate::plan::Plan;
use crate::schedule::Profile;
use crate::{Error, Game, Metric, memory};

/// Lines must leave half of the memory, but up to this size the machine is not asked how much it has.
const SMALL_LINES: u64 = 16 << 20;
/// Past both of these, for one position and for all, trying each move in turn may be quicker.
const SLOW_NANOSECONDS: f64 = 200.0;
const SLOW_SECONDS: f64 = 0.2;

pub fn offer<'a>(plan: &Plan, game: &'a dyn Game) -> Option<Box<dyn Recipe + 'a>> {
    let rules = Rules::stored(game.name(), &game.rule_text()?).ok().filter(|rules| !rules.splits())?;
    let lattice = Lattice::new(&plan.index, plan.header.domain.total())?;
    let (encoding, positions) = (plan.header.encoding, plan.positions());
    let key_bits = u64::from(key_bits(encoding, lattice.largest_total()));
    let line_bytes = if encoding.metric == Metric::Grundy {
        8 * sets::Layout::new(&lattice).words() as u64
    } else {
        key_bits / 8
    };
    let within = |bytes: u64| plan.memory.is_none_or(|limit| bytes <= limit / 2);
    let fits = |bytes: u64| within(bytes) && (bytes <= SMALL_LINES || bytes <= memory::available() / 2);
    // Lines that far outnumber the positions cost more to clear than they save.
    let lines =
        &|count: u64| count <= (16 * positions).max(1 << 16) && fits(count.saturating_mul(line_bytes));
    let pushes = encoding.metric == Metric::Outcome && fits(positions / 8);
    let methods = Methods::new(rules, lattice, &Allowance { positions, lines, pushes });

    // A game in Rust tries its own moves faster than the interpreter does.
    let gains = methods.remembers() || methods.has_runs();
    let serves = gains && (methods.singles.is_empty() || game.facts().origin == Origin::RuleFile);
    let each = serves.then(|| cost::nanoseconds(&methods, positions, encoding.metric == Metric::Grundy))?;
    let seconds = 1e-9 * each * positions as f64;
    // Many low heaps make short rows and many lanes, but few different moves.
    let slow = each > SLOW_NANOSECONDS && seconds > SLOW_SECONDS;
    if slow && Profile::of_moves(&plan.index, game).seconds() < seconds {
        return None;
    }
    Some(Box::new(Shaped { plan: plan.with_index(()), game, methods, key_bits, line_bytes, seconds }))
}

struct Shaped<'a> {
    plan: Plan<()>,
    game: &'a dyn Game,
    methods: Methods,
    key_bits: u64,
    line_bytes: u64,
    seconds: f64,
}

impl Shaped<'_> {
    fn has_sets(&self) -> bool {
        self.plan.header.encoding.metric == Metric::Grundy
    }

    fn room(&self) -> Room {
        let plain =
            self.key_bits == self.plan.bits() && self.plan.header.encoding.metric != Metric::Remoteness;
        Room {
            lines: self.methods.lines.count * self.line_bytes,
            marks: if self.methods.pushes.is_empty() { 0 } else { self.plan.positions().div_ceil(8) },
            keys: if plain { 0 } else { (self.stages().longest + 128) * self.key_bits / 8 },
        }
    }
}

impl Recipe for Shaped<'_> {
    fn name(&self) -> String {
        self.methods.name()
    }

    fn memory(&self) -> u64 {
        let (Room { lines, marks, keys }, methods) = (self.room(), &self.methods);
        let row = u64::from(methods.lattice.caps[0]) + 1;
        let piece = row.min(least::PIECE as u64) * methods.lines.lanes.len() as u64;
        let found = if self.has_sets() {
            sets::Layout::new(&methods.lattice).room() as u64 * self.line_bytes
        } else {
            0
        };
        let each_thread = (row + piece) * self.key_bits / 8 + piece + found;
        lines + marks + keys + 4 * methods.listed_count() + each_thread * self.plan.threads as u64
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn forgetful(&self) -> bool {
        !self.methods.remembers()
    }

    fn stages(&self) -> Stages {
        let stages = Stages::new(&self.plan, 8 << 20, self.key_bits);
        if self.methods.reads_cells() || self.has_sets() || !self.methods.pushes.is_empty() {
            stages.cautious()
        } else {
            stages
        }
    }

    fn build(&self) -> Result<Box<dyn Kernel + '_>, Error> {
        let (plan, game, methods, room) = (&self.plan, self.game, &self.methods, self.room());
        Ok(match self.key_bits {
            8 => Box::new(Solver::<u8>::new(plan, game, methods, room)?),
            16 => Box::new(Solver::<u16>::new(plan, game, methods, room)?),
            _ => Box::new(Solver::<u32>::new(plan, game, methods, room)?),
        })
    }
}
