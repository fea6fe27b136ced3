//! Which of a game's tables answers a filter.

use anyhow::Result;
use heapbase_core::domain::MAX_HEIGHT;
use heapbase_lookup::internal::{Fit, Holding, Storage};
use heapbase_lookup::{Bounds, Filter, Table};

use crate::output::note;
use crate::source::Source;

/// A table, and how it answers.
pub struct Choice<'a> {
    pub table: &'a Table,
    pub fit: Fit,
    /// Whether the game has other tables.
    has_rivals: bool,
}

/// What is wanted of the positions.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A count or a sum.
    Total,
    /// The positions of one outcome.
    OneOutcome,
    /// The positions with their values.
    Values,
}

/// The tables that hold all that `filter` allows, best first; failing that, the one that holds most.
pub fn choices<'a>(source: &'a Source, filter: &Filter, purpose: Purpose) -> Result<Vec<Choice<'a>>> {
    let tables = source.tables(Some(filter.selection()))?;
    // A condition may name a place that only some of the tables have.
    let fitted = |&table: &&'a Table| {
        Some(Choice { table, fit: table.fit(filter).ok()?, has_rivals: tables.len() > 1 })
    };
    let mut choices = Vec::from_iter(tables.iter().filter_map(fitted));
    // No count of endless sums is possible, so any table that has some of the positions is better.
    if choices.iter().any(|choice| !choice.has_endless_sums() && choice.fit.holding > Holding::Nothing) {
        choices.retain(|choice| !choice.has_endless_sums());
    }
    let Some(most) = choices.iter().map(|choice| choice.fit.holding).max() else {
        return Err(tables[0].fit(filter).expect_err("no table fits").into());
    };
    choices.retain(|choice| choice.fit.holding == most);
    // The sort is stable, and the tables come in order of preference.
    match most {
        Holding::All => choices.sort_by_key(|choice| choice.effort(purpose)),
        Holding::OwnPiles => choices.sort_by_key(|choice| {
            (std::cmp::Reverse(choice.table.info().bounds().piles()), choice.effort(purpose))
        }),
        _ => choices.sort_by_cached_key(|choice| std::cmp::Reverse(choice.share(filter))),
    }
    choices.truncate(if most == Holding::All { usize::MAX } else { 1 });
    Ok(choices)
}

impl Choice<'_> {
    /// Whether the table would try one sum of heaps after another for ever.
    fn has_endless_sums(&self) -> bool {
        self.fit.endless && self.table.answers_any_heaps()
    }

    /// An automaton counts at once, and skips the other outcome. Stored cells are the quickest to list, and may have
    /// more than outcomes. Sums of heaps are probed one by one.
    fn effort(&self, purpose: Purpose) -> u8 {
        match (self.table.info().header().storage, purpose) {
            (Storage::Automaton, Purpose::Total) => 0,
            (Storage::Automaton, Purpose::OneOutcome) => 2,
            (Storage::Automaton, Purpose::Values) => 4,
            _ if self.table.answers_any_heaps() => 3,
            _ => 1,
        }
    }

    /// Orders the tables that do not hold all that is asked for, by how much they hold.
    fn share(&self, filter: &Filter) -> impl Ord + use<> {
        let (info, asked) = (self.table.info(), self.fit.asked);
        let bounds = info.bounds();
        let part = Bounds::new(asked.piles().min(bounds.piles()), asked.height().min(bounds.height()));
        (
            !self.fit.endless,
            info.domain().is_box() || filter.selection().total <= Some(info.domain().largest_total()),
            info.metric().preference() == 0,
            part.positions().map_or(info.exact_positions(), |part| info.exact_positions().min(part.into())),
        )
    }

    /// Says what the table lacks, or else which table it is, if another might have given another answer.
    pub fn note(&self, source: &Source) {
        match self.fit.warning() {
            Some(warning) => {
                let command =
                    self.fit.domain.as_ref().and_then(|domain| source.command_for(self.table, domain));
                let is_huge = self.fit.holding == Holding::Part && self.fit.asked.height() > MAX_HEIGHT;
                let mend = match command {
                    Some(command) => format!("; to cover them, run: {command}"),
                    None if is_huge => "; heapbase prove may cover them".to_owned(),
                    None => String::new(),
                };
                note!("note: {warning}{mend}");
            }
            None if self.has_rivals && self.fit.holding != Holding::All => {
                note!("note: listing from {}", self.table.info())
            }
            None => {}
        }
    }
}
