//! The tables that a proof guesses from, by the dense kernels.

use std::ops::ControlFlow;

use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::needs_search;
use heapbase_core::text::grouped;
use heapbase_core::value::read_cell;
use heapbase_core::{Bounds, Game, Order, Outcome, Rules};
use heapbase_theorems::prove::{Claim, Error};

use crate::host::Resources;
use crate::in_memory::solve_cells;
use crate::kernels::choose;
use crate::problem::Problem;
use crate::report::{Observer, Report};

/// A table is not begun if it is expected to take so many times the time that is left.
const HOPELESS: f64 = 3.0;
/// Past so many positions, finding a position from its rank is quicker than stepping to it.
const LONGEST_WALK: u64 = 64;

/// The rules of a fixed number of heaps, read as those of any number. The kernels take those, and the two games are
/// the same unless a move matches an empty heap.
pub fn with_any_number_of_heaps(game: &dyn Game) -> Option<Rules> {
    let text = game.rule_text().filter(|_| game.order() == Order::FixedHeaps)?;
    let sets_piles =
        |line: &str| line.split_once(':').is_some_and(|(name, _)| name.trim().eq_ignore_ascii_case("piles"));
    Rules::stored(
        game.name(),
        &Vec::from_iter(text.lines().map(|line| if sets_piles(line) { "" } else { line })).join("\n"),
    )
    .ok()
}

/// Whether a box holds all the moves of its positions.
pub fn fit(game: &dyn Game, claim: &Claim) -> bool {
    !needs_search(game, claim.play) && !game.splits()
}

/// The piles of each loss of a box; or, for Grundy values, those of each position followed by its value.
pub fn members(
    game: &dyn Game,
    claim: &Claim,
    height: u32,
    resources: &Resources,
    budget: &mut Budget,
) -> Result<Vec<u32>, Error> {
    let (domain, terms) = (Bounds::new(claim.piles, height).into(), (claim.play, claim.metric));
    let resources = Resources { memory: Some(budget.bytes / 2), ..resources.clone() };
    let outline = Problem::outline(game, &domain, terms, resources)
        .map_err(|error| Error::Invalid(error.to_string()))?;
    let problem = domain.is_within_limits().then(|| outline.numbered(game)).flatten().ok_or(Spent::Memory)?;
    let (positions, bits, status) =
        (problem.positions(), problem.bits(), || format!("solving the piles up to {}", grouped(height)));
    let cell_bytes = positions / 8 * bits;
    budget.check(cell_bytes, status)?;
    let recipe = choose(&problem, game);
    budget.check(cell_bytes + recipe.memory() + recipe.stages().bytes(&problem), status)?;
    if recipe.seconds() / problem.threads as f64 > HOPELESS * budget.seconds_left() {
        return Err(Spent::Time.into());
    }
    let mut stopped = Ok(());
    let mut observer = |_: Report<'_>| {
        stopped = budget.check(0, status);
        if stopped.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let cells = solve_cells(&problem, &*recipe, positions, &mut Observer(&mut observer));
    stopped?;
    let cells = cells.map_err(|error| match error {
        crate::Error::TooLarge(_) => Spent::Memory.into(),
        error => Error::Rules(error.to_string()),
    })?;

    let (encoding, bytes) = (problem.encoding(), cells.bytes());
    let wins = if encoding.decode(0, 0).outcome() == Outcome::Win { 0 } else { u8::MAX };
    let (mut members, mut place, mut here) = (Vec::new(), problem.index.cursor(0), 0);
    for first in (0..positions).step_by(8) {
        if first % (1 << 16) == 0 {
            budget.check(cell_bytes + 12 * members.len() as u64, status)?;
        }
        if bits == 1 && bytes[(first / 8) as usize] == wins {
            continue;
        }
        for rank in first..positions.min(first + 8) {
            let value = encoding.decode(read_cell(bytes, encoding.bits, rank), 0);
            if value.outcome() == Outcome::Win && value.grundy().is_none() {
                continue;
            } else if rank - here > LONGEST_WALK {
                place = problem.index.cursor(rank);
            } else {
                (here..rank).for_each(|_| _ = place.advance());
            }
            here = rank;
            members.extend(place.padded());
            members.extend(value.grundy().map(|value| value as u32));
        }
    }
    Ok(members)
}
