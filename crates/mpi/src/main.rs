//! The `heapbase-mpi` command: `heapbase generate` on every rank of an MPI job.

mod file;
mod watchdog;
mod world;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use heapbase_cli::{Generate, conclude, explain};
use heapbase_engine::Error;
use heapbase_engine::internal::{Link, Team};
use mpi::Threading;
use mpi::traits::Communicator;

use crate::watchdog::Awaited;
use crate::world::World;

/// Ranks work together only if they agree on this.
const VERSION: &str = concat!("heapbase-mpi ", env!("CARGO_PKG_VERSION"));
const TIMEOUT_SECONDS: u64 = 600;
/// A rank has many threads, and only its main thread calls MPI.
const THREADING: Threading = Threading::Funneled;

const EXAMPLES: &str = "\
Examples:
  mpirun -n 4 heapbase-mpi generate waldo --piles 16 --height 16
  heapbase-mpi generate waldo --piles 20 --height 20 --memory 32GB --dry-run";

/// Generates heapbase tables on many machines
#[derive(Parser)]
#[command(name = "heapbase-mpi", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The table folder [default: $HEAPBASE_DIR, else ./tablebases]
    #[arg(long, global = true, value_name = "FOLDER", display_order = 100)]
    dir: Option<PathBuf>,

    /// End the job if a rank has waited this long for the others
    #[arg(long, global = true, value_name = "SECONDS", display_order = 100, default_value_t = TIMEOUT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..1 << 32))]
    timeout: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Solve a table as `heapbase generate` does. --threads and --memory are for each rank
    #[command(after_help = EXAMPLES)]
    Generate {
        #[command(flatten)]
        flags: Generate,

        /// With --dry-run, plan for this many ranks [default: those running]
        #[arg(long, value_name = "P", requires = "dry_run", value_parser = clap::value_parser!(u16).range(1..))]
        ranks: Option<u16>,
    },
}

fn main() -> ExitCode {
    let Some((universe, granted)) = mpi::initialize_with_threading(THREADING) else {
        return ExitCode::FAILURE;
    };
    let world = World::new(universe.world(), Duration::from_secs(TIMEOUT_SECONDS));
    // The others may be waiting for this rank, so a panic must end the whole job.
    let status = catch_unwind(AssertUnwindSafe(|| run(&world, granted, std::env::args_os().collect())));
    let status = status.unwrap_or_else(|_| universe.world().abort(101));
    // A launcher may end the job once any rank exits, and `MPI_Finalize` need not hold a rank back. So the
    // others wait here until rank 0 has finished the table and printed, and only rank 0 reports a failure.
    world.await_first(0);
    let status = if world.me() == 0 { status.into() } else { ExitCode::SUCCESS };
    world.watchdog.guard(Awaited::Shutdown, || drop(universe));
    status
}

fn run(world: &World, granted: Threading, arguments: Vec<OsString>) -> u8 {
    let team = Team::new(world);
    let conclude = |result| if team.leads() { conclude(result) } else { 0 };
    let parsed = Cli::try_parse_from(&arguments);
    let agreed = team
        .same(std::hint::black_box(VERSION).as_bytes(), &format!("another version ({VERSION})"))
        .and_then(|()| team.agree(check_threading(granted)))
        .and_then(|()| match &parsed {
            Ok(_) => team.same(&[1], "other flags"),
            Err(usage) => team.same(&[0], &format!("other flags or files ({})", first_line(usage))),
        });
    match (agreed, parsed) {
        (_, Err(usage)) if team.leads() => explain(&usage, &arguments),
        (_, Err(_)) => 0,
        (Err(error), _) => conclude(Err(error.into())),
        (Ok(()), Ok(Cli { command: Command::Generate { flags, ranks }, dir, timeout })) => {
            world.watchdog.set_limit(Duration::from_secs(timeout));
            conclude(flags.run_distributed(&team, dir, ranks.map(usize::from)))
        }
    }
}

fn check_threading(granted: Threading) -> Result<(), Error> {
    if granted >= THREADING {
        return Ok(());
    }
    Err(Error::invalid(
        "this MPI allows a rank no threads, and heapbase-mpi needs MPI_THREAD_FUNNELED; use an MPI that is built \
         with thread support",
    ))
}

fn first_line(usage: &clap::Error) -> String {
    usage.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
}
