//! Checks a request against the limits, the disk and the memory, before any work is done.

use std::path::Path;

use heapbase_core::domain::{MAX_HEIGHT, MAX_PILES, Scheme};
use heapbase_core::value::Encoding;
use heapbase_solver::diagram::Cost;
use heapbase_solver::kernels::{Recipe, try_first_moves};
use heapbase_solver::size;
use heapbase_solver::{Problem, Resources};

use super::as_diagram;
use super::generator::Generator;
use crate::machine::Machine;
use crate::plan::Plan;
use crate::{Domain, Error, Metric, memory, store};

/// What a run takes of its process, in bytes.
#[derive(Clone, Copy)]
pub struct Demand {
    /// Working memory.
    pub memory: u64,
    /// Address space beyond that.
    pub mapped: u64,
}

impl Demand {
    pub fn of(plan: &Plan, recipe: &dyn Recipe) -> Self {
        Self {
            memory: recipe.memory().saturating_add(recipe.stages().memory(plan)),
            mapped: plan.header.layout.file_bytes,
        }
    }
}

impl From<Cost> for Demand {
    fn from(cost: Cost) -> Self {
        Self { memory: cost.memory, mapped: cost.bytes }
    }
}

impl Plan<()> {
    /// All of a plan but its positions and the width of its cells.
    pub fn outline(request: &Generator) -> Result<Self, Error> {
        if request.search_start().is_some() {
            return Err(Error::invalid("a search has no plan"));
        }
        let &Generator { play, metric, tuning, memory, faults, .. } = request;
        let resources = Resources { memory, tuning, ..Machine::resources(request.threads) };
        let problem = Problem::outline(request.game, &request.domain, (play, metric), resources)?;
        let path = request.target.path_of(&problem.header);
        Ok(Self { problem, path, faults })
    }
}

impl Plan {
    pub fn new(request: &Generator) -> Result<Self, Error> {
        let outline = Plan::outline(request)?;
        let refusal = || refuse_domain(&outline.header.domain, request.metric, &outline.path);
        let problem = outline.numbered(request.game).ok_or_else(refusal)?;
        try_first_moves(&problem, request.game, problem.positions())?;
        Ok(outline.with(problem))
    }
}

impl<I> Plan<I> {
    /// Refuses a table that the disk or the memory cannot take.
    pub fn check_disk_and_memory(&self, demand: Demand) -> Result<(), Error> {
        let (file_bytes, disk) = (self.header.layout.file_bytes, store::disk_space(&self.path)?);
        // A diagram outgrows the memory long before the disk.
        if self.header.is_compressed() {
            self.check_memory(demand.memory, "working memory")?;
        }
        self.within(file_bytes, disk.bytes, "disk space").map_err(|error| {
            if !self.header.is_compressed() && as_diagram::is_possible(&self.header) {
                Error::TooLarge { reason: format!("{error}; with --compress it needs next to none") }
            } else {
                error
            }
        })?;
        self.check_memory(demand.memory, "working memory")?;
        if disk.in_memory {
            // What an earlier run reserved is no longer available, but it counts towards a limit.
            let held =
                if self.memory.is_some() { file_bytes } else { file_bytes.saturating_sub(disk.reserved) };
            self.check_memory(demand.memory.saturating_add(held), "memory, since its folder is in memory")?;
        }
        let space = demand.memory.saturating_add(demand.mapped);
        self.within(space, memory::address_space(), "address space (ulimit -v)")
    }

    pub fn check_memory(&self, needed: u64, what: &str) -> Result<(), Error> {
        match self.memory {
            Some(most) => self.within(needed, most, what),
            // A small run needs no more than any program does, and asking takes longer than solving it.
            None if needed <= 16 << 20 => Ok(()),
            None => self.within(needed, memory::available(), what),
        }
    }

    fn within(&self, needed: u64, available: u64, what: &str) -> Result<(), Error> {
        let table = format!("{} {}", self.header.game.label(), self.header.extent());
        let reason = format!(
            "{table} needs {} of {what}, and {} is available",
            size(needed as f64),
            size(available as f64)
        );
        if needed > available { Err(Error::TooLarge { reason }) } else { Ok(()) }
    }
}

/// The error for a domain that has no ranking.
fn refuse_domain(domain: &Domain, metric: Metric, path: &Path) -> Error {
    let (piles, height) = (domain.bounds().piles(), domain.bounds().height());
    if domain.scheme() == Scheme::Box || piles == 0 || height == 0 {
        return refuse_box(piles.into(), height.into(), metric, path);
    }
    let sizes = sizes(domain.estimate(), domain.largest_total(), metric, path);
    let limits = match domain.is_within_limits() {
        true => "is past what can be numbered".to_owned(),
        false => format!("has more than {MAX_PILES} piles or a height above {MAX_HEIGHT}"),
    };
    Error::TooLarge { reason: format!("a table of {domain} {limits} (it {sizes})") }
}

/// What a table needs, and what there is.
fn sizes(positions: f64, total: u64, metric: Metric, path: &Path) -> String {
    let bits = Encoding::narrowest(metric, crate::Play::Misere, total, total).bits;
    let needed = size(positions * f64::from(bits) / 8.0);
    let available =
        store::disk_space(path).map_or("an unknown amount".to_owned(), |disk| size(disk.bytes as f64));
    format!("needs {needed} of disk space, and {available} is available")
}

/// The error for a box that is empty or past the limits, with its size if that is the cause.
pub fn refuse_box(piles: u128, height: u128, metric: Metric, path: &Path) -> Error {
    if piles == 0 || height == 0 {
        return Error::invalid("a box has at least 1 pile, and a height of at least 1");
    }
    let (few, many) = (piles.min(height), piles.max(height) as f64);
    // Past 1,100 factors the product is infinite anyway.
    let positions: f64 = (1..=few.min(1100) as u32).map(|i| (many + f64::from(i)) / f64::from(i)).product();
    let narrow = |number: u128| u32::try_from(number).unwrap_or(u32::MAX);
    let total = u64::from(narrow(piles)) * u64::from(narrow(height));
    let sizes = sizes(positions, total, metric, path);
    let reason = if piles > MAX_PILES.into() {
        format!("a box has at most {MAX_PILES} piles, not {piles} (this one {sizes})")
    } else if height > MAX_HEIGHT.into() {
        format!("a box has a height of at most {MAX_HEIGHT}, not {height} (this one {sizes})")
    } else {
        format!("a {piles}x{height} table {sizes}")
    };
    Error::TooLarge { reason }
}
