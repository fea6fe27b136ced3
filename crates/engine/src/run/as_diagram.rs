//! The run of a table that is solved as a diagram, and so has no ranks, stages or checkpoint.

use heapbase_core::domain::{Index, mix};
use heapbase_core::text::spaced;
use heapbase_lookup::internal::{Header, Storage};
use heapbase_solver::Problem;
use heapbase_solver::diagram::{self, Cost};

use crate::compress::Output;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::Partial;
use crate::{Outcome, Play, Table};

pub const METHOD: &str = "backward induction on a diagram, on one thread";

/// A plain table of this many positions takes a moment, and its diagram may be no smaller.
const FEW_POSITIONS: u64 = 1 << 24;
const AUDITED_POSITIONS: u64 = 200;

/// The plan of the outlined table's diagram, if that is asked for or is the only way. Its size is an estimate.
pub fn plan(outline: &Plan<()>, compress: bool) -> Option<Plan<Cost>> {
    let (header, bounds) = (&outline.header, outline.header.bounds());
    let wanted = Index::count(bounds).is_none_or(|positions| compress && positions > FEW_POSITIONS);
    (wanted && is_possible(header)).then(|| {
        let cost = Cost::of(bounds);
        let header = Header::of_diagram(header.game.clone(), bounds, header.encoding.play, cost.bytes);
        outline.with(Problem { header, ..outline.with_index(cost) })
    })
}

pub fn is_possible(header: &Header) -> bool {
    let solvable =
        header.game.built_in.as_ref().is_some_and(|game| diagram::is_solvable(game, header.encoding.metric));
    solvable && header.domain.is_box() && header.domain.is_within_limits()
}

/// Solves the table and puts it under its name.
pub fn solve(plan: &Plan<Cost>, partial: Partial, observer: &mut Observer) -> Result<(), Error> {
    let mut output = Output::new(partial, &plan.header)?;
    let progress = |share| {
        let told = observer.tell(Event::Working { task: "solving as a diagram", share });
        told.map_err(|_| heapbase_solver::Error::Interrupted)
    };
    output.append(&diagram::solve(
        &*plan.host,
        plan.header.bounds(),
        plan.header.encoding.play,
        progress,
    )?)?;
    output.finish(Storage::Diagram, audit).map(|_| ())
}

/// Reads the file through, and derives a sample of its outcomes again from the game's moves.
fn audit(table: &Table) -> Result<(), Error> {
    table.check()?;
    let (bounds, play) = (table.info().bounds(), table.info().play());
    for seed in 0..AUDITED_POSITIONS {
        // Rows that climb slowly from a small last pile have the longest paths.
        let piles = 1 + mix(seed) % u64::from(bounds.piles());
        let climb = |size: &mut u32, pile: u64| {
            *size = bounds.height().min(*size + u32::from(mix(mix(seed) ^ pile).is_multiple_of(3)));
            Some(*size)
        };
        let mut position: Vec<u32> = (0..piles).scan(1, climb).collect();
        position.reverse();
        let stored = table.probe(&position)?.outcome();
        let moveless = if play == Play::Misere { Outcome::Win } else { Outcome::Loss };
        let derived = table.best_move(&position)?.map_or(moveless, |best| best.value().outcome());
        if stored != derived {
            let reason = format!(
                "the diagram says that {} is a {stored}, but its moves give a {derived}",
                spaced(&position)
            );
            return Err(Error::Miscomputed { position, reason });
        }
    }
    Ok(())
}
