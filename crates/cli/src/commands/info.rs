//! `heapbase info`.

use std::io::{self, Write};
use std::path::Path;

use heapbase_core::game::Origin;
use heapbase_core::text::{printable, spaced};
use heapbase_engine::internal::size;
use heapbase_lookup::Table;
use heapbase_lookup::internal::Summary;
use heapbase_lookup::internal::kinds::automaton::Proved;
use heapbase_lookup::internal::kinds::quotient::{Figures, QuotientTable};
use serde_json::json;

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

#[derive(serde::Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    table: Summary<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    automaton: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quotient: Option<Figures>,
}

impl<'a> Report<'a> {
    fn of(table: &'a Table) -> Self {
        let automaton = table.kind::<Proved>().map(|proved| &proved.proof().automaton);
        Self {
            table: Summary(table),
            automaton: automaton.map(|automaton| json!({"numeration": automaton.numeration().to_string(), "states": automaton.size()})),
            quotient: table.kind().map(QuotientTable::figures),
        }
    }
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let source = self.source.open(dir)?;
        let table = source.largest_table()?;
        let (info, mut out) = (table.info(), output::stdout());
        if self.json {
            output::json_line(&mut out, &Report::of(table))?;
            return output::finish(out, true);
        }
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
        let metric = info.metric().in_words(info.play());
        let storage = table.storage_in_words();
        writeln!(out, "metric     {metric}, {storage}")?;
        write_extent(&mut out, table)?;
        writeln!(out, "file       {}, format version {}", size(info.bytes() as f64), info.format_version())?;
        if let Some(rules) = &info.header().game.rules {
            writeln!(out, "rules")?;
            rules.lines().try_for_each(|line| writeln!(out, "{}", format!("  {line}").trim_end()))?;
        }
        if let Some(quotient) = table.kind::<QuotientTable>() {
            write!(out, "\n{}", quotient.text())?;
        } else if let Some(automaton) = table.short_reading() {
            writeln!(out, "\n{}", automaton.trim_end())?;
        } else if table.kind::<Proved>().is_some() {
            writeln!(out, "\nThe automaton is large; `heapbase list --format rule` shows it.")?;
        }
        output::finish(out, true)
    }
}

/// Says which positions the table has.
fn write_extent(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let (info, bounds, domain) = (table.info(), table.info().bounds(), table.info().domain());
    let features = table.game().map(|game| game.features()).unwrap_or_default();
    if !features.state.is_empty() {
        writeln!(out, "state      {}", features.state.join(", "))?;
    }
    if features.sides {
        writeln!(out, "sides      Left and Right have different moves")?;
    }
    if let Some(scope) = &info.header().scope {
        writeln!(out, "scope      {scope}")?;
    } else {
        let most = counted(bounds.piles().into(), "pile");
        writeln!(out, "box        {bounds}: at most {most} of at most {}", bounds.height())?;
        domain.total().map_or(Ok(()), |total| writeln!(out, "total      at most {total}"))?;
        domain.ceiling().map_or(Ok(()), |ceiling| writeln!(out, "under      {}", spaced(ceiling)))?;
    }
    let positions =
        if info.is_unbounded() { "without end".to_owned() } else { info.exact_positions().grouped() };
    writeln!(out, "positions  {positions}")
}
