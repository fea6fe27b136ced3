//! Answers by solving, in memory, a table that holds all that the position can lead to.

use heapbase_core::value::read_cell;
use heapbase_core::{Domain, Metric, Position, Value};
use heapbase_lookup::internal::Values;

use super::budget::{MOST_SECONDS, announce};
use super::question::{Question, canonical};
use super::source::{Method, Source, Way};
use crate::error::{Error, rounded};
use crate::host::{Buffer, Resources};
use crate::in_memory::solve_cells;
use crate::kernels::{Recipe, choose, try_first_moves};
use crate::problem::Problem;
use crate::report::Observer;

/// The positions whose moves are counted, to tell how many moves all the positions have.
const SAMPLES: u64 = 32;
/// A domain of more positions is not even numbered.
const MOST_NUMBERED: f64 = 1e15;

/// A table to solve in memory, and its cost. Children come before their parents, so the table is solved only as far
/// as the position.
pub struct Induction<'a> {
    pub question: Question<'a>,
    resources: &'a Resources,
    pub metric: Metric,
    pub domain: Domain,
    /// The positions to solve.
    pub positions: f64,
    /// The memory that solving takes.
    pub bytes: f64,
    pub seconds: f64,
    /// `None` if the table is past the limits, or vast.
    planned: Option<(Problem, Box<dyn Recipe + 'a>)>,
}

/// The least domain that is sure to hold all that `question` can lead to. No domain is sure to, where a move raises
/// a line's total, so there the places are taken not to pass the largest.
pub fn domain_of(question: &Question) -> Result<Domain, Error> {
    let (game, height) = (question.game, question.largest().max(1));
    let total = u32::try_from(question.total().max(1)).unwrap_or(u32::MAX - 1);
    // A move lowers the first place that it changes, so nothing up to the first pile of a line ever grows.
    let caps = |most: u32| {
        let first = question.position.iter().position(|&pile| pile > 0).unwrap_or(0);
        Vec::from_iter(
            question.position.iter().enumerate().map(|(at, &pile)| if at <= first { pile } else { most }),
        )
    };
    let domain = match (game.order().has_places(), game.splits()) {
        // A domain has some counter, and a counter in the last place adds only one position.
        (true, _) if question.total() == 0 => {
            Domain::under(&[question.position.get(1..).unwrap_or_default(), &[1]].concat())
        }
        (true, _) if game.facts().raises_total => Domain::under(&caps(height)),
        (true, true) => Domain::under(&caps(total)).with_total(total),
        (false, true) => Domain::up_to(total.max(2)).height(height),
        (_, false) => Domain::under(question.position),
    };
    domain.settle(game.order(), game.splits(), game.max_piles()).map_err(Error::Invalid)
}

impl<'a> Induction<'a> {
    pub fn new(question: &Question<'a>, resources: &'a Resources, metric: Metric) -> Result<Self, Error> {
        let (game, domain) = (question.game, domain_of(question)?);
        let positions = domain.estimate();
        let bytes = if metric == Metric::Outcome { positions / 8.0 } else { positions };
        let mut induction = Self {
            question: *question,
            resources,
            metric,
            domain,
            positions,
            bytes,
            seconds: f64::INFINITY,
            planned: None,
        };
        if positions >= MOST_NUMBERED || !induction.domain.is_within_limits() {
            return Ok(induction);
        }
        let outline = Problem::outline(game, &induction.domain, (question.play, metric), resources.clone())?;
        let Some(problem) = outline.numbered(game) else { return Ok(induction) };
        let rank = problem.index.rank(&canonical(game.order(), question.position));
        let (wanted, recipe) = (problem.positions().min(rank.saturating_add(1)), choose(&problem, game));
        induction.positions = wanted as f64;
        induction.bytes =
            (wanted * problem.bits() / 8 + recipe.memory() + recipe.stages().bytes(&problem)) as f64;
        // Each position of one pile needs the position before.
        let threads = if problem.header.bounds().piles() == 1 { 1 } else { problem.threads };
        let share = recipe.share(wanted as f64 / problem.positions() as f64);
        induction.seconds = share * recipe.seconds() / (threads as f64).powf(0.8);
        induction.planned = Some((problem, recipe));
        Ok(induction)
    }

    pub fn in_reach(&self) -> bool {
        self.seconds <= MOST_SECONDS && self.resources.has_room_for(self.bytes as u64)
    }

    /// Whether the positions have fewer moves than `most` in all, going by a sample.
    pub fn moves_within(&self, most: f64) -> bool {
        let Some((problem, _)) = &self.planned else { return false };
        let mut moves = 0.0;
        (0..SAMPLES).all(|sample| {
            let place = problem.index.cursor(self.positions as u64 * (2 * sample + 1) / (2 * SAMPLES));
            _ = self
                .question
                .game
                .try_moves(place.position(), &mut |_| moves += self.positions / SAMPLES as f64);
            moves < most
        })
    }

    /// The positions, in words.
    pub fn extent(&self) -> String {
        let positions =
            format!("{} position{}", rounded(self.positions), if self.positions == 1.0 { "" } else { "s" });
        match self.domain.total() {
            Some(1) => format!("{positions} of up to 1 counter"),
            Some(total) => format!("{positions} of up to {} counters", rounded(total.into())),
            None if self.question.game.facts().raises_total => format!("{positions} of its box"),
            None => format!("{positions} under it"),
        }
    }

    /// The smallest table that `generate` can be asked for, and that holds these positions.
    pub fn table_domain(&self) -> Domain {
        let (bounds, game) = (self.domain.bounds(), self.question.game);
        match self.domain.total() {
            _ if !(game.order().has_places() && game.splits()) => self.domain.clone(),
            Some(total) => Domain::up_to(total)
                .piles(bounds.piles())
                .settle(game.order(), true, None)
                .unwrap_or(bounds.into()),
            None => bounds.into(),
        }
    }

    /// Each cell, in the order of ranks.
    pub fn cells(&self, observer: &mut Observer) -> Result<Vec<u32>, Error> {
        let (problem, cells) = self.run(observer)?;
        Ok((0..self.positions as u64)
            .map(|rank| read_cell(cells.bytes(), problem.encoding().bits, rank))
            .collect())
    }

    fn run(&self, observer: &mut Observer) -> Result<(&Problem, Buffer), Error> {
        let (problem, recipe) =
            self.planned.as_ref().ok_or_else(|| Error::Invalid("it is out of reach".to_owned()))?;
        try_first_moves(problem, self.question.game, self.positions as u64)?;
        announce(&format!("the {}", self.extent()), self.seconds, observer)?;
        Ok((problem, solve_cells(problem, &**recipe, self.positions as u64, observer)?))
    }

    pub fn solve(&self, observer: &mut Observer) -> Result<SolvedCells, Error> {
        let (problem, cells) = self.run(observer)?;
        let how = format!("By induction over the {}.", self.extent());
        Ok(SolvedCells { problem: problem.clone(), cells, positions: self.positions as u64, how })
    }
}

/// The first so many positions of a table in memory.
pub struct SolvedCells {
    problem: Problem,
    cells: Buffer,
    positions: u64,
    how: String,
}

impl Values for SolvedCells {
    fn value_of(&self, position: &Position) -> Result<Option<Value>, heapbase_lookup::Error> {
        let (order, encoding) = (self.problem.header.game.order, self.problem.encoding());
        let place = position.plain().and_then(|piles| self.problem.index.locate(&canonical(order, &piles)));
        let solved = place.filter(|&(rank, _)| rank < self.positions);
        Ok(solved
            .map(|(rank, total)| encoding.decode(read_cell(self.cells.bytes(), encoding.bits, rank), total)))
    }
}

impl Source for SolvedCells {
    fn method(&self, position: &Position) -> Method {
        let is_empty = position.piles().iter().all(|&pile| pile == 0);
        Method::new(
            Way::Induction,
            if is_empty { "The position is empty.".to_owned() } else { self.how.clone() },
        )
    }
}
