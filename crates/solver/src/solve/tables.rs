//! Answers from a table: a file of the folder, or a theorem that has just been proved.

use std::borrow::Borrow;

use heapbase_core::text::printable;
use heapbase_core::{Game, Metric, Position, Value};
use heapbase_lookup::internal::kinds::quotient::QuotientTable;
use heapbase_lookup::internal::{Values, Winning};
use heapbase_lookup::{Error, Table};

use super::source::{Method, Source, Way};

pub struct FromTable<T> {
    pub table: T,
    /// The table's metric, or the outcome.
    pub metric: Metric,
}

impl<T: Borrow<Table>> Values for FromTable<T> {
    fn value_of(&self, position: &Position) -> Result<Option<Value>, Error> {
        Ok(self.table.borrow().value_of(position)?.map(|value| value.narrowed_to(self.metric)))
    }

    fn has_dense_moves(&self) -> bool {
        self.table.borrow().has_dense_moves()
    }

    fn winning(&self, game: &dyn Game, position: &Position, most: usize) -> Option<Result<Winning, Error>> {
        self.table.borrow().winning(game, position, most)
    }
}

impl<T: Borrow<Table> + Send> Source for FromTable<T> {
    fn method(&self, position: &Position) -> Method {
        let table = self.table.borrow();
        if table.path().is_none() && table.info().is_unbounded() {
            return Method::new(Way::Theorem, by_theorem(table));
        }
        let largest = position.piles().iter().max().copied().unwrap_or(0);
        let path = printable(table.path().unwrap_or("".as_ref()).display());
        let period = table.period_for(&[largest.try_into().unwrap_or(u32::MAX)]);
        let how = match period {
            Some(period) => format!("From {path}, by its proved {period}."),
            None => format!("From {path}."),
        };
        Method { way: Way::Table, how, period }
    }
}

fn by_theorem(table: &Table) -> String {
    let theorem = match table.kind::<QuotientTable>() {
        Some(quotient) => format!("the misère quotient, of order {}", quotient.figures().order),
        None => "an automaton".to_owned(),
    };
    format!("By {theorem}, which is proved for {}.", table.info().extent())
}
