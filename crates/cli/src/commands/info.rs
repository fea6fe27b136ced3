//! `heapbase info`.

use std::io::Write;
use std::path::PathBuf;

use heapbase_core::game::Origin;
use heapbase_core::text::spaced;
use heapbase_engine::internal::size;
use heapbase_lookup::internal::{Storage, Summary};

use crate::output::{self, Status, counted};
use crate::source::open_table;

/// Say what a table holds, from its header
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  heapbase info tablebases/waldo-10x10-misere-margin.hbt --json")]
pub struct Args {
    /// A table file
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, _dir: &std::path::Path) -> Status {
        let table = open_table(&self.file)?;
        let (info, mut out) = (table.info(), output::stdout());
        if self.json {
            output::json_line(&mut out, &Summary(&table))?;
            return output::finish(out, true);
        }
        let (bounds, bits) = (info.bounds(), info.header().encoding.bits);
        let origin = match info.header().game.origin() {
            Origin::BuiltIn => "built in",
            Origin::RuleFile => "from a rule file",
            Origin::Program => "a user's own",
        };
        let piles = info.order().in_words();
        writeln!(out, "game       {} ({origin}; {piles})", info.game())?;
        writeln!(out, "play       {}", info.play())?;
        let (metric, domain) = (info.metric(), info.domain());
        match info.header().storage {
            Storage::Plain => writeln!(out, "metric     {metric}, in {bits}-bit cells")?,
            Storage::Blocks => {
                writeln!(out, "metric     {metric}, in compressed blocks of {bits}-bit cells")?
            }
            Storage::Diagram => writeln!(out, "metric     {metric}, compressed as a diagram")?,
        }
        let most = counted(bounds.piles().into(), "pile");
        writeln!(out, "box        {bounds}: at most {most} of at most {}", bounds.height())?;
        domain.total().map_or(Ok(()), |total| writeln!(out, "total      at most {total}"))?;
        domain.ceiling().map_or(Ok(()), |ceiling| writeln!(out, "under      {}", spaced(ceiling)))?;
        writeln!(out, "positions  {}", info.exact_positions().grouped())?;
        writeln!(out, "file       {}, format version {}", size(info.bytes() as f64), info.format_version())?;
        if let Some(rules) = &info.header().game.rules {
            writeln!(out, "rules")?;
            rules.lines().try_for_each(|line| writeln!(out, "{}", format!("  {line}").trim_end()))?;
        }
        output::finish(out, true)
    }
}
