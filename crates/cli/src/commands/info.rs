//! `heapbase info`.

use std::io::Write;
use std::path::Path;

use heapbase_core::game::Origin;
use heapbase_core::text::{printable, spaced};
use heapbase_engine::internal::size;
use heapbase_lookup::internal::Summary;

use crate::output::{self, Status, counted};
use crate::source::SourceArgs;

/// Say what a table holds, from its header
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  heapbase info nim\n  heapbase info tablebases/waldo-10x10-misere-margin.hbt --json"
)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let source = self.source.open(dir)?;
        let table = source.largest_table()?;
        let (info, mut out) = (table.info(), output::stdout());
        if self.json {
            output::json_line(&mut out, &Summary(table))?;
            return output::finish(out, true);
        }
        let bounds = info.bounds();
        let origin = match info.header().game.origin() {
            Origin::BuiltIn => "built in",
            Origin::RuleFile => "from a rule file",
            Origin::Program => "a user's own",
        };
        let piles = info.order().in_words();
        writeln!(out, "game       {} ({origin}; {piles})", info.game())?;
        info.game_version()
            .iter()
            .try_for_each(|version| writeln!(out, "version    {}", printable(version)))?;
        writeln!(out, "play       {}", info.play())?;
        let (metric, domain) = (info.metric().in_words(info.play()), info.domain());
        let storage = table.storage_in_words();
        writeln!(out, "metric     {metric}, {storage}")?;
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
