//! `heapbase quotient`.

use std::io::Write;
use std::path::{Path, PathBuf};

use heapbase_engine::{Game, QuotientFinder, QuotientStop, StoredQuotient};
use heapbase_lookup::internal::Identity;
use heapbase_lookup::internal::kinds::quotient::Figures;

use crate::output::{self, Status, note};
use crate::position::GameArgs;
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  heapbase quotient kayles
  heapbase quotient dawsons-kayles --to-heap 33
  heapbase quotient octal:0.644 --json

If the time ends, or on Ctrl-C, the quotient is stored as far as it is proved.";

/// Find and prove the misère quotient, which answers any sum of heaps
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in game or a rule file, whose move replaces one heap by smaller heaps
    game: String,

    #[command(flatten)]
    settings: GameArgs,

    /// The last heap to cover, unless a period is proved first [default: 100000]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..))]
    to_heap: Option<u32>,

    /// The most time to take. With --to-heap, the work goes on even where the quotient looks infinite [default: 60]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,

    /// The table's file [default: its standard name in the table folder]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace whatever file has the name, even a table of another game
    #[arg(long)]
    force: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report {
    game: String,
    #[serde(flatten)]
    figures: Figures,
    stop: &'static str,
    path: String,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let game = self.settings.game(&self.game)?;
        let request = QuotientFinder::new(&*game).folder(dir).force(self.force);
        let request = self.to_heap.into_iter().fold(request, QuotientFinder::to_heap);
        let request = self.seconds.into_iter().fold(request, QuotientFinder::seconds);
        let request = self.output.iter().fold(request, QuotientFinder::output);
        progress::watch_and_keep(|observer| request.run_with(observer), |stored| self.report(&*game, &stored))
    }

    fn report(&self, game: &dyn Game, stored: &StoredQuotient) -> Status {
        let (label, path, stop) = (Identity::of(game).label(), stored.path().display(), stored.stop());
        let mut out = output::stdout();
        if self.json {
            let report =
                Report { game: label, figures: stored.figures(), stop: stop.name(), path: path.to_string() };
            output::json_line(&mut out, &report)?;
        } else {
            writeln!(out, "{label}: {}\nThe table is {path}.", stored.text().replacen("The", "the", 1))?;
        }
        output::finish(out, true)?;
        if let Some(heap) = stored.to_heap().filter(|_| stop != QuotientStop::Reached) {
            note!("stopped after heap {heap}: {stop}");
        }
        if stop == QuotientStop::Growth {
            note!("with both --to-heap and --seconds, the work goes on until the time or the memory ends");
        }
        Ok(0)
    }
}
