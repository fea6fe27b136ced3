//! The `heapbase` command: arguments and presentation.
//!
//! It is a library only so that the Python package and heapbase-mpi can hold the command too, and
//! is outside the compatibility promise. Programs use `heapbase-lookup` and `heapbase-engine`.

mod batch;
mod commands;
mod input;
mod output;
mod plane;
mod position;
mod progress;
mod source;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use heapbase_core::text::acts_on_terminal;
use heapbase_lookup::Folder;

#[doc(hidden)]
pub use crate::commands::generate::Args as Generate;
use crate::output::note;

const EXAMPLES: &str = "\
Examples:
  heapbase verify                              check the two puzzles' answers
  heapbase solve kayles 100 37 12              who wins one position, with no table
  heapbase generate nim --piles 3 --height 30  solve 3 heaps of up to 30
  heapbase probe nim 14 11 6                   who wins, and how
  heapbase explain games/queens.game           how a rule file is read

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
    Solve(commands::solve::Args),
    Prove(commands::prove::Args),
    Quotient(commands::quotient::Args),
    Generate(commands::generate::Args),
    Compress(commands::compress::Args),
    Probe(commands::probe::Args),
    List(commands::list::Args),
    Info(commands::info::Args),
    Stats(commands::stats::Args),
    Check(commands::check::Args),
    Verify(commands::verify::Args),
    Plot(commands::plot::Args),

    #[cfg(feature = "serve")]
    Serve(commands::serve::Args),
    Explain(commands::explain::Args),
    Games(commands::games::Args),
    Completions(commands::completions::Args),
}

/// Runs the command, and gives its exit status. The first argument is the program's name.
#[doc(hidden)]
pub fn run(arguments: Vec<OsString>) -> u8 {
    let Cli { command, dir } = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(usage) => return explain(&usage, &arguments),
    };
    let dir = &dir.unwrap_or_else(Folder::default_path);
    let result = match command {
        Command::Solve(args) => args.run(dir),
        Command::Prove(args) => args.run(dir),
        Command::Quotient(args) => args.run(dir),
        Command::Generate(args) => args.run(dir),
        Command::Compress(args) => args.run(),
        Command::Probe(args) => args.run(dir),
        Command::List(args) => args.run(dir),
        Command::Info(args) => args.run(dir),
        Command::Stats(args) => args.run(dir),
        Command::Check(args) => args.run(dir),
        Command::Verify(args) => args.run(dir),
        Command::Plot(args) => args.run(dir),

        #[cfg(feature = "serve")]
        Command::Serve(args) => args.run(dir),
        Command::Explain(args) => args.run(),
        Command::Games(args) => args.run(),
        Command::Completions(args) => args.run(),
    };
    conclude(result)
}

/// Prints any error, and gives the exit status.
#[doc(hidden)]
pub fn conclude(result: anyhow::Result<u8>) -> u8 {
    result.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return 0;
        }
        if matches!(error.downcast_ref(), Some(heapbase_engine::Error::Interrupted)) {
            note!("{}", progress::INTERRUPTED);
            return 130;
        }
        note!("error: {error:#}");
        1
    })
}

/// Prints the help, or what is wrong with the arguments, and gives the exit status.
#[doc(hidden)]
pub fn explain(usage: &clap::Error, arguments: &[OsString]) -> u8 {
    // The parser repeats a wrong argument as it is, among the codes of its own colours.
    if usage.use_stderr() && arguments.iter().any(|word| word.to_string_lossy().contains(acts_on_terminal)) {
        usage.to_string().lines().for_each(|line| note!("{line}"));
    } else {
        _ = usage.print();
    }
    if usage.use_stderr() { 2 } else { 0 }
}
