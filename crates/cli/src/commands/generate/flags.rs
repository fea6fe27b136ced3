//! The flags of `generate`, and the request that they make.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PathBufValueParser, TypedValueParser};
use heapbase_core::game::{Origin, needs_search};
use heapbase_core::text::grouped;
use heapbase_engine::internal::{Faults, KernelChoice, MAX_THREADS, Tuning, Vectors, game_named, refuse_box};
use heapbase_engine::{Bounds, BuiltIn, Domain, Error, Game, Generator, Metric, Play};
use heapbase_lookup::internal::{Identity, illegal};
use heapbase_lookup::parse_position;

use crate::position::{GameArgs, PositionArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase generate waldo --piles 10 --height 10
  heapbase generate nim --from 14,11,5 --play normal
  heapbase generate chomp --under 1000,3,2,1,1
  heapbase generate kayles --total 40 --play misere
  heapbase generate games/fibonacci-nim.game --reachable 30,40
  heapbase generate games/queens.game --piles 2 --height 100 --output queens.hbt
  heapbase generate waldo --piles 20 --height 20 --metric outcome --compress
  heapbase generate moore:10 --piles 14 --height 14 --dry-run

After an interruption, the same command (without --force) carries on from its last checkpoint.";

/// `--from` mentions `--under` if its box has this many positions, and so many times those under it.
const LARGE_BOX: f64 = 1e5;
const MUCH_LARGER: f64 = 10.0;

/// Solve every position of a game within some limits, and store the table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name that `heapbase games` lists, or the path of a rule file
    #[arg(value_parser = PathBufValueParser::new().try_map(known))]
    pub(super) game: PathBuf,

    /// The most piles
    #[arg(long, value_name = "N", required_unless_present_any = ["from", "under", "total", "reachable"])]
    piles: Option<u128>,

    /// The most counters in a pile
    #[arg(long, value_name = "H", required_unless_present_any = ["from", "under", "total", "reachable"])]
    height: Option<u128>,

    /// The most counters in all; --piles and --height may limit it further
    #[arg(long, value_name = "T")]
    total: Option<u32>,

    /// Take the smallest --piles and --height that hold this position; 3x10 is three piles of ten
    #[arg(long, value_name = "POSITION", num_args = 1.., allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["piles", "height", "total"])]
    from: Option<Vec<String>>,

    /// Take only the positions that fit under this one, pile by pile
    #[arg(long, value_name = "POSITION", num_args = 1.., allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["piles", "height", "total", "from"])]
    under: Option<Vec<String>>,

    /// Take all that play can reach from this position, by a search. With no position, from every
    /// position of the domain that the other flags give
    #[arg(long, value_name = "POSITION", num_args = 0.., allow_negative_numbers = true)]
    reachable: Option<Vec<String>>,

    #[command(flatten)]
    pub(super) parameters: GameArgs,

    #[command(flatten)]
    position: PositionArgs,

    /// End a search after this long [default: a minute, if the positions may have no end]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,

    /// misere, normal or score [default: the game's own]
    #[arg(long)]
    play: Option<Play>,

    /// margin, outcome, remoteness, grundy or lead [default: the game's own]
    #[arg(long)]
    metric: Option<Metric>,

    /// Threads to solve on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,

    /// The most working memory to take, such as 500MB or 4GiB [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,

    /// The table's file [default: its standard name in the table folder]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Start afresh, and replace whatever file or interrupted run has the name, even of another game
    #[arg(long)]
    force: bool,

    /// Compress the table. Waldo Nim's outcomes are then solved as a diagram, in boxes of any size
    #[arg(long)]
    compress: bool,

    /// Write nothing, and say what the run would take
    #[arg(long)]
    pub(super) dry_run: bool,

    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,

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

/// An unknown name is wrong usage. What is wrong with a rule file is for the run to say.
fn known(game: PathBuf) -> Result<PathBuf, Error> {
    let is_path =
        game.is_file() || game.components().count() > 1 || game.extension().is_some_and(|end| end == "game");
    if is_path { Ok(game) } else { game_named(&game).map(|_| game) }
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let size = text
        .trim()
        .parse::<ByteSize>()
        .map_err(|_| "give a number and a unit, such as 500MB, 1.5G or 4GiB")?;
    Ok(size.as_u64())
}

impl Args {
    pub(super) fn request<'a>(&self, game: &'a dyn Game, dir: &Path) -> Result<Generator<'a>, Error> {
        let Switches { vectors, general, block, stage, pause_ms } = self.switches;
        let (kernel, pause) = (general.then_some(KernelChoice::General), pause_ms.map(Duration::from_millis));
        let request = self
            .positions(game, dir)?
            .folder(dir)
            .force(self.force)
            .compress(self.compress)
            .tuning(Tuning { vectors, kernel, block, stage, ..Tuning::default() })
            .faults(Faults { pause, ..Faults::default() });
        let request = self.play.into_iter().fold(request, Generator::play);
        let request = self.metric.into_iter().fold(request, Generator::metric);
        let request = self.seconds.into_iter().fold(request, Generator::seconds);
        let request = self.memory.into_iter().fold(request, Generator::memory);
        let request = self.output.iter().fold(request, Generator::output);
        Ok(self.threads.map(usize::from).into_iter().fold(request, Generator::threads))
    }

    /// A request for the positions that the flags name.
    fn positions<'a>(&self, game: &'a dyn Game, dir: &Path) -> Result<Generator<'a>, Error> {
        let names_domain = self.piles.or(self.height).is_some()
            || self.total.is_some()
            || self.from.is_some()
            || self.under.is_some();
        match self.reachable.as_deref() {
            Some([_, ..]) if names_domain => {
                Err(Error::invalid("give --reachable a position, or else give a domain, but not both"))
            }
            Some(words @ [_, ..]) => {
                let position = self.position.position(words).map_err(heapbase_lookup::Error::from)?;
                Ok(Generator::reachable(game, &position))
            }
            _ if !self.position.is_empty() => {
                Err(Error::invalid("--state and --turn go with --reachable POSITION"))
            }
            Some([]) if names_domain => Ok(Generator::reachable_from_all(game, self.domain(game, dir)?)),
            Some([]) => {
                Err(Error::invalid("--reachable needs a position, or a domain such as --piles 2 --height 30"))
            }
            None => Ok(Generator::over(game, self.domain(game, dir)?)),
        }
    }

    fn domain(&self, game: &dyn Game, dir: &Path) -> Result<Domain, Error> {
        if let Some(words) = &self.under {
            return Ok(Domain::under(&position(game, words)?));
        } else if let Some(words) = &self.from {
            return Ok(around(game, &position(game, words)?));
        } else if let Some(total) = self.total {
            let narrow = |limit: u128| u32::try_from(limit).unwrap_or(u32::MAX);
            let domain = self.piles.map(narrow).into_iter().fold(Domain::up_to(total), Domain::piles);
            return Ok(self.height.map(narrow).into_iter().fold(domain, Domain::height));
        }
        let (piles, height) = (self.piles.unwrap_or(0), self.height.unwrap_or(0));
        let (Ok(narrow_piles), Ok(narrow_height)) = (piles.try_into(), height.try_into()) else {
            let metric = self.metric.unwrap_or(game.default_metric());
            return Err(refuse_box(
                piles,
                height,
                metric,
                self.output.as_ref().unwrap_or(&dir.join("table")),
            ));
        };
        Ok(Bounds::new(narrow_piles, narrow_height).into())
    }

    /// A word on a rule file's name, if a built-in game has it too.
    pub(super) fn shadowed(&self, game: &dyn Game) -> Option<String> {
        let (name, file) = (game.name(), self.game.display());
        (game.facts().origin == Origin::RuleFile && name.parse::<BuiltIn>().is_ok()).then(|| {
            format!("the name {name} stands for the built-in game; to reach this table, give {file}")
        })
    }

    /// A word on `--under`, if that would spare most of the box of `--from`.
    pub(super) fn advice(&self, game: &dyn Game) -> Option<String> {
        let position = position(game, self.from.as_ref()?)
            .ok()
            .filter(|_| !game.splits() && !needs_search(game, game.default_play()))?;
        let settled = |domain: Domain| domain.settle(game.order(), false, game.max_piles()).ok();
        let (boxed, under) =
            (settled(around(game, &position))?.estimate(), settled(Domain::under(&position))?.estimate());
        (boxed >= LARGE_BOX && boxed >= MUCH_LARGER * under && under < 1e15).then(|| {
            format!(
                "--under in place of --from takes only the {} positions under this one",
                grouped(under as u64)
            )
        })
    }
}

fn position(game: &dyn Game, words: &[String]) -> Result<Vec<u32>, Error> {
    let position = parse_position(&words.join(" ")).map_err(|error| Error::invalid(error.to_string()))?;
    illegal(&Identity::of(game), &position).map_or(Ok(position), |error| Err(error.into()))
}

/// The smallest box around a position. The empty places of a line or a ring count.
fn around(game: &dyn Game, position: &[u32]) -> Domain {
    let boxed = Domain::from(Bounds::around(position));
    if game.order().has_places() { boxed.piles(position.len() as u32) } else { boxed }
}
