//! What ends the work: the budget, and the caps at which a quotient looks infinite.

use std::fmt;

use heapbase_core::budget::{Budget, Spent};
use heapbase_core::text::grouped;

/// The operations on sets recurse through the levels, so the stack limits their number.
pub const MOST_LEVELS: usize = 1000;
/// The small steps of work between two looks at the budget.
const STEPS_PER_CHECK: usize = 1 << 15;

/// Why the work stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// A period is proved, so the quotient covers every heap.
    Period,
    /// The last heap that was asked for is covered.
    Reached,
    /// The time ran out.
    Time,
    /// The memory ran out.
    Memory,
    /// The caller asked to stop.
    Interrupted,
    /// With the next heap, the quotient passes a cap on its size. The quotient may be infinite.
    Growth,
    /// With the next heap, more than 1,000 heaps would have to be solved exactly.
    Limit,
}

impl Stop {
    /// A stable name, such as `period`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Period => "period",
            Self::Reached => "reached",
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Interrupted => "interrupted",
            Self::Growth => "growth",
            Self::Limit => "limit",
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Period => f.write_str("a period is proved"),
            Self::Reached => f.write_str("the last heap was reached"),
            Self::Limit => {
                write!(f, "more than {} heaps would have to be solved exactly", grouped(MOST_LEVELS as u64))
            }
            Self::Time => Spent::Time.fmt(f),
            Self::Memory => Spent::Memory.fmt(f),
            Self::Interrupted => Spent::Interrupted.fmt(f),
            Self::Growth => {
                f.write_str("the quotient grows too large with the next heap, and may be infinite")
            }
        }
    }
}

impl From<Spent> for Stop {
    fn from(spent: Spent) -> Self {
        match spent {
            Spent::Time => Self::Time,
            Spent::Memory => Self::Memory,
            Spent::Interrupted => Self::Interrupted,
        }
    }
}

/// The sizes past which one attempt at a heap ends with [`Stop::Growth`].
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    /// The copies of one heap, within which the losses must start to repeat.
    pub lasso: usize,
    pub order: usize,
    /// The memory of the sets of positions.
    pub bytes: u64,
}

impl Caps {
    pub const USUAL: Self = Self { lasso: 200, order: 5000, bytes: 500 << 20 };

    #[must_use]
    pub fn doubled(self) -> Self {
        let Self { lasso, order, bytes } = self;
        Self {
            lasso: lasso.saturating_mul(2),
            order: order.saturating_mul(2),
            bytes: bytes.saturating_mul(2),
        }
    }
}

/// How the work stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// The heap in hand, and the order of the quotient before it.
    pub heap: u32,
    pub order: usize,
    pub active: usize,
    pub nodes: usize,
    /// The most distinct sets of losses at any level. The active heaps' quotient has at least so many elements.
    pub slices: usize,
    pub set_bytes: u64,
    pub other_bytes: u64,
}

pub struct Meter<'m, 'b> {
    budget: &'m mut Budget<'b>,
    steps: usize,
    pub caps: Caps,
    pub standing: Standing,
}

impl<'m, 'b> Meter<'m, 'b> {
    pub fn new(budget: &'m mut Budget<'b>) -> Self {
        Self { budget, steps: 0, caps: Caps::USUAL, standing: Standing::default() }
    }

    /// Counts `steps`, and says whether a [check](Meter::check) is due.
    #[inline(always)]
    pub fn count(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        self.steps >= STEPS_PER_CHECK
    }

    /// Counts `steps`, and makes a check if one is due.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        if self.count(steps) { self.check(0) } else { Ok(()) }
    }

    /// The memory that the sets of positions may take.
    pub fn room_for_sets(&self) -> u64 {
        self.caps.bytes.min(self.budget.bytes.saturating_sub(self.standing.other_bytes))
    }

    /// Fails if there is no room for `bytes` more than the standing counts.
    pub fn admit(&self, bytes: u64) -> Result<(), Stop> {
        let held = self.standing.set_bytes + self.standing.other_bytes;
        if held.saturating_add(bytes) > self.budget.bytes { Err(Stop::Memory) } else { Ok(()) }
    }

    /// Fails if the work must stop. It holds `bytes` more than the standing counts.
    #[cold]
    pub fn check(&mut self, bytes: u64) -> Result<(), Stop> {
        let Standing { heap, order, active, nodes, slices, set_bytes, other_bytes } = self.standing;
        let lasso = self.caps.lasso;
        self.steps = 0;
        Ok(self.budget.check(set_bytes + other_bytes + bytes, || {
            let [heap, order, nodes, slices, lasso] =
                [heap as usize, order, nodes, slices, lasso].map(|number| grouped(number as u64));
            format!(
                "heap {heap}: order {order} so far; {active} active heaps, {nodes} nodes, {slices} slices, \
                 lassos up to {lasso}"
            )
        })?)
    }
}
