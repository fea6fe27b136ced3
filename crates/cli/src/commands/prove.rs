//! `heapbase prove`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use heapbase_core::text::printable;
use heapbase_engine::internal::MAX_THREADS;
use heapbase_engine::{Event, Metric, Play, Prover};

use crate::output::{self, Report, Status, note};
use crate::position::GameArgs;
use crate::progress::{StatusLine, bear_size_limit};

const EXAMPLES: &str = "\
Examples:
  heapbase prove wythoff --piles 2
  heapbase prove games/exact-nim.game --piles 6
  heapbase prove nim --piles 3 --play normal --metric grundy
  heapbase prove nim --piles 3 --play normal --losses 'xor(a, b, c) = 0'

The result is a table with no bound, for probe, list and check. The exit status is 0 just if there is a proof.";

/// Find a rule for the losses, and prove it for piles of every size
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name that `heapbase games` lists, or the path of a rule file
    game: PathBuf,

    /// The number of piles, of which any may be empty
    #[arg(long, value_name = "N")]
    piles: u32,

    #[command(flatten)]
    settings: GameArgs,

    /// misere or normal [default: the game's own]
    #[arg(long)]
    play: Option<Play>,

    /// outcome or grundy [default: outcome]
    #[arg(long)]
    metric: Option<Metric>,

    /// Prove that the losses are just these positions, or find the least counterexample; the piles are a, b, c, ...
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    losses: Option<String>,

    /// base:B, fibonacci or recurrence:A,C [default: try each in turn]
    #[arg(long, value_name = "NAME")]
    numeration: Option<String>,

    /// Give up after this long [default: 60]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seconds: Option<f64>,

    /// The most memory to take, such as 500MB [default: 2GB, or half of what is free if that is less]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,

    /// Threads to solve tables on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,

    /// The table's file [default: its standard name in the table folder]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace whatever file has the table's name
    #[arg(long)]
    force: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let game = self.settings.game(&self.game)?;
        let request = Prover::new(&*game, self.piles).folder(dir).force(self.force);
        let request = self.play.into_iter().fold(request, Prover::play);
        let request = self.metric.into_iter().fold(request, Prover::metric);
        let request = self.losses.as_deref().into_iter().fold(request, Prover::losses);
        let request = self.numeration.as_deref().into_iter().fold(request, Prover::numeration);
        let request = self.seconds.into_iter().fold(request, Prover::seconds);
        let request = self.memory.map(|size| size.as_u64()).into_iter().fold(request, Prover::memory);
        let request = self.threads.map(usize::from).into_iter().fold(request, Prover::threads);
        let request = self.output.iter().fold(request, Prover::output);

        bear_size_limit()?;
        let mut line = StatusLine::new();
        let verdict = request.run_with(|event| {
            match event {
                Event::Status { text, .. } => line.show(text),
                Event::Discarded { reason: text, .. } | Event::Notice { text, .. } => note!("{text}"),
                _ => {}
            }
            ControlFlow::Continue(())
        })?;
        drop(line);

        let mut out = Report;
        if self.json {
            let path = verdict.path().map(Path::to_string_lossy);
            output::json_line(&mut out, &verdict.found().json(path.as_deref()))?;
        } else {
            writeln!(out, "{verdict}")?;
            if let Some(path) = verdict.path() {
                writeln!(out, "The table is {}.", printable(path.display()))?;
            }
        }
        output::finish(out, verdict.is_proved())
    }
}
