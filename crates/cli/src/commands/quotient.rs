//! `heapbase quotient`.

use std::path::Path;

use crate::output::Status;

/// Find and prove the misère quotient, which answers any sum of heaps
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _dir: &Path) -> Status {
        anyhow::bail!("this command is not built yet")
    }
}
