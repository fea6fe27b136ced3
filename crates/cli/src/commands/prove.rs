//! `heapbase prove`.

use std::path::Path;

use crate::output::Status;

/// Find a rule for the losses, and prove it for piles of every size
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _dir: &Path) -> Status {
        anyhow::bail!("this command is not built yet")
    }
}
