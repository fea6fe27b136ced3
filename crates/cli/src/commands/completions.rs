//! `heapbase completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::output::{self, Status};

const EXAMPLES: &str = "\
Examples:
  source <(heapbase completions bash)
  heapbase completions fish > ~/.config/fish/completions/heapbase.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Status {
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "heapbase", &mut script);
        let mut out = output::stdout();
        out.write_all(&script)?;
        output::finish(out, true)
    }
}
