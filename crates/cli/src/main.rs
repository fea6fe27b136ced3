//! The `heapbase` command: arguments and presentation.

mod commands;
mod output;
mod progress;
mod source;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use heapbase_lookup::Folder;

use crate::output::note;

const EXAMPLES: &str = "\
Examples:
  heapbase verify                              check the two puzzles' answers
  heapbase generate nim --piles 3 --height 30  solve 3 heaps of up to 30
  heapbase probe nim 14 11 6                   who wins, and how

Exit status: 0; 1 for a failure; 2 for wrong usage; 130 for an interrupted generation.";

/// Exact tablebases for Nim, Waldo Nim and other heap games
#[derive(Parser)]
#[command(name = "heapbase", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The table folder [default: $HEAPBASE_DIR, else ./tablebases]
    #[arg(long, global = true, value_name = "FOLDER", display_order = 100)]
    dir: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Generate(commands::generate::Args),
    Probe(commands::probe::Args),
    List(commands::list::Args),
    Info(commands::info::Args),
    Stats(commands::stats::Args),
    Check(commands::check::Args),
    Verify(commands::verify::Args),
    Plot(commands::plot::Args),

    Serve(commands::serve::Args),
    Games(commands::games::Args),
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    let Cli { command, dir } = Cli::parse();
    let dir = &dir.unwrap_or_else(Folder::default_path);
    let result = match command {
        Command::Generate(args) => args.run(dir),
        Command::Probe(args) => args.run(dir),
        Command::List(args) => args.run(dir),
        Command::Info(args) => args.run(),
        Command::Stats(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Verify(args) => args.run(dir),
        Command::Plot(args) => args.run(dir),

        Command::Serve(args) => args.run(dir),
        Command::Games(args) => args.run(),
        Command::Completions(args) => args.run(),
    };
    result.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        if matches!(error.downcast_ref(), Some(heapbase_engine::Error::Interrupted)) {
            note!("interrupted; run the same command, without --force, to carry on from here");
            return ExitCode::from(130);
        }
        note!("error: {error:#}");
        ExitCode::FAILURE
    })
}
