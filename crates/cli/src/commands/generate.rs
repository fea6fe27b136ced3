//! `heapbase generate`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use heapbase_engine::internal::{MAX_THREADS, Method, Tuning, Vectors, refuse_box, size};
use heapbase_engine::{Bounds, BuiltIn, Game, Generator, Metric, Play};
use heapbase_lookup::internal::{Identity, illegal};
use heapbase_lookup::parse_position;

use crate::output::{self, Status, counted};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  heapbase generate waldo --piles 10 --height 10
  heapbase generate nim --from 14,11,5 --play normal
  heapbase generate subtract:1,3,4 --piles 2 --height 100 --metric grundy --output sub.hbt

After an interruption, the same command (without --force) carries on from its last checkpoint.";

/// Solve every position in a box, and store the table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// nim, waldo, chomp, wythoff, moore:K or subtract:A,B,...
    game: BuiltIn,

    /// The most piles
    #[arg(long, value_name = "N", required_unless_present = "from")]
    piles: Option<u128>,

    /// The most counters in a pile
    #[arg(long, value_name = "H", required_unless_present = "from")]
    height: Option<u128>,

    /// Take the smallest box that holds all that is reachable from this position
    #[arg(long, value_name = "POSITION", num_args = 1.., allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["piles", "height"])]
    from: Option<Vec<String>>,

    /// misere or normal [default: the game's own]
    #[arg(long)]
    play: Option<Play>,

    /// margin, outcome, remoteness or grundy
    #[arg(long, default_value_t = Metric::Margin)]
    metric: Metric,

    /// Threads to solve on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,

    /// The table's file [default: its standard name in the table folder]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Start afresh, and replace whatever file has the name
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    switches: Switches,
}

// For tests and benchmarks, and outside the compatibility promise.
#[derive(clap::Args)]
struct Switches {
    #[arg(long, hide = true)]
    vectors: Option<Vectors>,
    #[arg(long, hide = true)]
    general: bool,
    #[arg(long, hide = true)]
    block: Option<usize>,
    #[arg(long, hide = true)]
    stage: Option<u64>,
    #[arg(long, hide = true)]
    pause_ms: Option<u64>,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let started = Instant::now();
        let Switches { vectors, general, block, stage, pause_ms } = self.switches;
        let (method, pause) = (general.then_some(Method::General), pause_ms.map(Duration::from_millis));
        let request = Generator::new(&self.game, self.bounds(dir)?)
            .play(self.play.unwrap_or(self.game.default_play()))
            .metric(self.metric)
            .folder(dir)
            .force(self.force)
            .tuning(Tuning { vectors, method, block, stage, pause, ..Tuning::default() });
        let request = self.output.iter().fold(request, Generator::output);
        let request = self.threads.map(usize::from).into_iter().fold(request, Generator::threads);

        let generated = progress::generate(&request)?;
        let seconds = started.elapsed().as_secs_f64();
        let (path, mut out) = (generated.path().display(), output::stdout());
        if generated.solved() == 0 {
            writeln!(out, "{path} is already there and its checksums pass; --force generates it afresh")?;
        } else {
            let bytes = size(generated.path().metadata()?.len() as f64);
            let (solved, rate) =
                (counted(generated.solved(), "position"), generated.solved() as f64 / seconds);
            writeln!(
                out,
                "wrote {path} ({bytes}): {solved} solved in {seconds:.2} s, {}",
                progress::rate(rate)
            )?;
        }
        output::finish(out, true)
    }

    fn bounds(&self, dir: &Path) -> Result<Bounds> {
        if let Some(words) = &self.from {
            let position = parse_position(&words.join(" "))?;
            illegal(&Identity::of(&self.game), &position).map_or(Ok(()), Err)?;
            return Ok(Bounds::around(&position));
        }
        let (piles, height) = (self.piles.unwrap_or(0), self.height.unwrap_or(0));
        match (piles.try_into(), height.try_into()) {
            (Ok(piles), Ok(height)) => Ok(Bounds::new(piles, height)),
            _ => Err(refuse_box(
                piles,
                height,
                self.metric,
                self.output.as_ref().unwrap_or(&dir.join("table")),
            )
            .into()),
        }
    }
}
