//! A request for a table, and the steps of a run.

mod as_diagram;
mod audit;
mod by_search;
pub mod distributed;
mod driver;
pub mod estimate;
mod forecast;
pub mod generator;
pub mod planning;
mod replacing;
mod steps;
pub mod whole;
