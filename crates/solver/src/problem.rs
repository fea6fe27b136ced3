//! One table to solve, as the kernels see it.

use std::ops::Deref;

use heapbase_core::domain::{Index, Ranking, Scheme, Staircase};
use heapbase_core::game::{Length, needs_search};
use heapbase_core::value::Encoding;
use heapbase_core::{Domain, Game, Metric, Play};
use heapbase_lookup::internal::{Header, Identity};

use crate::error::Error;
use crate::host::{Buffer, Resources};
use crate::simd::Vectors;

/// The most threads that a run takes.
pub const MAX_THREADS: usize = 1024;

/// A table that makes sense for its game, and the resources for solving the table. `I` numbers the positions.
#[derive(Clone)]
pub struct Problem<I = Ranking> {
    pub header: Header,
    pub index: I,
    pub resources: Resources,
    pub vectors: Vectors,
}

pub type BoxProblem = Problem<Index>;

impl<I> Deref for Problem<I> {
    type Target = Resources;

    fn deref(&self) -> &Resources {
        &self.resources
    }
}

impl Problem<()> {
    /// All of a problem but its positions and the width of its cells.
    pub fn outline(
        game: &dyn Game,
        domain: &Domain,
        (play, metric): (Play, Metric),
        resources: Resources,
    ) -> Result<Self, Error> {
        let identity = Identity::of(game);
        if let Some(fault) = identity.fault() {
            return Err(Error::Invalid(fault));
        }
        if metric == Metric::Lead || needs_search(game, play) {
            let name = identity.label();
            return Err(Error::Invalid(format!(
                "no dense table holds the {metric} of {name} under {play} play"
            )));
        }
        let domain =
            domain.settle(identity.order, identity.splits, game.max_piles()).map_err(Error::Invalid)?;
        let (name, piles, threads) = (identity.label(), domain.bounds().piles(), resources.threads);
        if metric == Metric::Margin && game.facts().raises_total {
            return Err(Error::Invalid(format!("a move of {name} can raise the total, so it has no margin")));
        }
        if let Some(most) = game.max_piles().filter(|&most| piles > most) {
            return Err(Error::Invalid(format!("{name} is played with at most {most} piles, not {piles}")));
        }
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::Invalid(format!("a run takes 1 to {MAX_THREADS} threads, not {threads}")));
        }
        resources.tuning.check()?;
        let vectors = resources.tuning.vectors.unwrap_or_else(Vectors::best);
        let header = Header::plain(identity, domain, Encoding { metric, play, bits: 1 }, 0);
        Ok(Self { header, index: (), resources, vectors })
    }

    /// The whole problem, with cells as narrow as its values allow. `None` if its positions are past numbering.
    pub fn numbered(&self, game: &dyn Game) -> Option<Problem> {
        let Header { game: identity, domain, encoding: Encoding { metric, play, .. }, .. } =
            self.header.clone();
        let (index, total) = (Ranking::new(&domain)?, domain.largest_total());
        let longest_game = match (domain.scheme(), game.facts().length) {
            (_, Length::Total) => total,
            (Scheme::Box | Scheme::Staircase, _) if !(identity.splits && domain.bounds().piles() == 1) => {
                total
            }
            (_, Length::TwiceTotal) => 2 * total,
            // A game from a single heap goes on outside the table.
            (Scheme::Box, _) => u64::MAX,
            _ => index.positions() - 1,
        };
        let mut encoding = Encoding::narrowest(metric, play, total, longest_game);
        if encoding.bits > 1 {
            encoding.bits = encoding.bits.max(self.tuning.bits.unwrap_or(0));
        }
        let header = Header::plain(identity, domain, encoding, index.positions());
        Some(Problem { header, ..self.with_index(index) })
    }
}

impl<I> Problem<I> {
    /// The same problem, for a kernel that works on one kind of domain.
    pub fn with_index<J>(&self, index: J) -> Problem<J> {
        Problem {
            header: self.header.clone(),
            index,
            resources: self.resources.clone(),
            vectors: self.vectors,
        }
    }

    pub fn positions(&self) -> u64 {
        self.header.layout.positions
    }

    pub fn encoding(&self) -> Encoding {
        self.header.encoding
    }

    /// The width of a cell.
    pub fn bits(&self) -> u64 {
        self.header.encoding.bits.into()
    }

    /// Zeroed memory from the host.
    pub fn buffer(&self, bytes: u64) -> Result<Buffer, Error> {
        Buffer::new(&*self.host, bytes)
    }
}

impl Problem {
    /// The same problem, for another number of threads.
    pub fn on_threads(&self, threads: usize) -> Self {
        Self { resources: Resources { threads, ..self.resources.clone() }, ..self.clone() }
    }

    pub fn as_box(&self) -> Option<BoxProblem> {
        Some(self.with_index(self.index.as_box()?.clone()))
    }

    /// The problem of a staircase, or of a box seen as a staircase.
    pub fn as_staircase(&self) -> Option<Problem<Staircase>> {
        Some(self.with_index(staircase_of(&self.index)?))
    }
}

/// The same positions as a staircase, if no pile of theirs can grow.
pub(crate) fn staircase_of(ranking: &Ranking) -> Option<Staircase> {
    match ranking {
        Ranking::Box(index) => Staircase::new(&vec![index.height(); index.piles()], None),
        Ranking::Staircase(stairs) => Some(stairs.clone()),
        Ranking::Dictionary(_) | Ranking::Grid(_) => None,
    }
}
