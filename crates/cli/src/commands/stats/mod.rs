//! `heapbase stats`.

mod bars;
mod searched;
mod unbounded;

use std::io::{self, Write};
use std::path::Path;

use heapbase_core::game::Period;
use heapbase_core::text::{grouped, spaced};
use heapbase_lookup::internal::Summary;
use heapbase_lookup::{Count, Game, Info, Metric, Outcome, Table};
use heapbase_stats::{Census, Class, Losses, Survey};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use self::bars::{with_share, write_counts};
use crate::output::{self, Status, note};
use crate::progress::Task;
use crate::source::SourceArgs;

/// Count a table's wins and losses, and survey its values
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  heapbase stats waldo\n  heapbase stats games/queens.game --play misere\n  heapbase stats nim.hbt --json"
)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Print one JSON object, with a count for every total and every value
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let source = self.source.open(dir)?;
        let table = source.largest_table()?;
        let (task, mut out) = (Task::new("counting"), output::stdout());
        let progress = &|share| task.advance_to(share);
        if table.info().is_unbounded() {
            let report = unbounded::Report::of(table, progress)?;
            drop(task);
            if self.json { report.write_json(&mut out) } else { report.write_text(&mut out) }?;
            return output::finish(out, true);
        } else if let Some(census) = Census::of(table, progress)? {
            drop(task);
            if self.json {
                searched::write_json(&mut out, table, &census)
            } else {
                searched::write_text(&mut out, table, &census)
            }?;
            return output::finish(out, true);
        }
        let (losses, survey) = if !table.info().metric().has_amount() {
            (Losses::of(table, progress)?, Survey::default())
        } else {
            let mut survey = Survey::with_progress(table, progress)?;
            (Losses::read(std::mem::take(&mut survey.losses_by_total)), survey)
        };
        drop(task);
        let (period, caveat) =
            (table.period()?, caveat(table.info(), &losses).filter(|_| !table.is_sequence()));
        if self.json {
            output::json_line(&mut out, &Report::new(table, &losses, &survey, period))?;
            out.flush()?;
            caveat.iter().for_each(|caveat| note!("note: in losses_by_total, {caveat}"));
        } else {
            write_text(&mut out, table, &losses, &survey, period)?;
            caveat.iter().try_for_each(|caveat| writeln!(out, "  ({caveat})"))?;
        }
        output::finish(out, true)
    }
}

/// What a reader of the losses by total should know.
fn caveat(info: &Info, losses: &Losses) -> Option<String> {
    let (domain, whole) = (info.domain(), whole_totals(info));
    let limits = if domain.is_box() { format!("the box {domain}") } else { format!("the table ({domain})") };
    match losses.by_total {
        None => Some(format!(
            "{limits} has too many totals to count them all; `list --total T --count` counts one"
        )),
        _ => (domain.largest_total() > whole.into()).then(|| {
            format!("{limits} cuts off every total above {whole}; those count only the positions within it")
        }),
    }
}

/// The greatest total of which the table holds every position.
pub fn whole_totals(info: &Info) -> u32 {
    let (domain, rules) = (info.domain(), info.header().game.parsed_rules());
    let most_piles = rules.map_or(info.built_in().and_then(Game::max_piles), |rules| rules.max_piles());
    let mut caps = domain.caps();
    if !info.order().has_places() && most_piles != Some(caps.len() as u32) {
        caps.push(0);
    }
    // The smallest position that passes a cap has one counter more there, and so has each larger pile.
    let piles = |j: u32| if info.order().has_places() { 1 } else { j };
    let whole = caps.iter().zip(1..).map(|(cap, j)| (cap + 1) * piles(j) - 1);
    whole.chain(domain.total()).min().unwrap_or(0)
}

fn example(table: &Table, class: &Class) -> Vec<u32> {
    table.index().cursor(class.first).position().to_vec()
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    table: Summary<'a>,
    wins: Count,
    losses: &'a Count,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin_sum: Option<u128>,
    #[serde(serialize_with = "by_total")]
    losses_by_total: &'a Losses,
    whole_totals: u32,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "by_value")]
    distribution: &'a [Class],
    #[serde(skip_serializing_if = "Value::is_null")]
    extremes: Value,
    #[serde(flatten)]
    period: Option<Value>,
}

#[derive(Serialize)]
struct OneValue {
    value: u64,
    wins: u64,
    losses: u64,
}

fn by_total<S: Serializer>(losses: &Losses, serializer: S) -> Result<S::Ok, S::Error> {
    match &losses.by_total {
        Some(counts) => serializer.collect_seq(counts.iter()),
        None => serializer.serialize_none(),
    }
}

fn by_value<S: Serializer>(classes: &[Class], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(classes.chunk_by(|a, b| a.amount == b.amount).map(|classes| {
        let of = |outcome| {
            classes.iter().filter(|class| class.outcome == outcome).map(|class| class.positions).sum()
        };
        OneValue { value: classes[0].amount, wins: of(Outcome::Win), losses: of(Outcome::Loss) }
    }))
}

impl<'a> Report<'a> {
    fn new(table: &'a Table, losses: &'a Losses, survey: &'a Survey, period: Option<Period>) -> Self {
        let info = table.info();
        let extreme = |class: &Class| json!({"value": class.amount, "piles": example(table, class)});
        let pair = |outcome| {
            survey
                .extremes(outcome)
                .map(|[least, greatest]| json!({"least": extreme(least), "greatest": extreme(greatest)}))
        };
        let extremes = pair(None).map(
            |all| json!({"all": all, "wins": pair(Some(Outcome::Win)), "losses": pair(Some(Outcome::Loss))}),
        );
        Self {
            table: Summary(table),
            wins: info.exact_positions() - &losses.all,
            losses: &losses.all,
            margin_sum: (info.metric() == Metric::Margin).then(|| survey.sum()),
            losses_by_total: losses,
            whole_totals: whole_totals(info),
            distribution: &survey.classes,
            extremes: extremes.unwrap_or_default(),
            period: table.is_sequence().then(|| {
                let (length, start) = period.map(|period| (period.length, period.start)).unzip();
                let proved = period.is_some_and(|period| period.proved);
                json!({"period": length, "preperiod": start, "period_proved": proved})
            }),
        }
    }
}

fn write_text(
    out: &mut impl Write,
    table: &Table,
    losses: &Losses,
    survey: &Survey,
    period: Option<Period>,
) -> io::Result<()> {
    let (info, positions) = (table.info(), table.info().exact_positions());
    let metric = info.metric().in_words(info.play());
    let share = |count: &Count| with_share(count, &positions);
    writeln!(out, "{info}\n\npositions  {}", positions.grouped())?;
    writeln!(out, "wins       {}", share(&(positions.clone() - &losses.all)))?;
    writeln!(out, "losses     {}", share(&losses.all))?;
    if table.is_sequence() {
        writeln!(out, "\n{}", table.period_in_words(period))?;
    }

    if let Some([_, greatest]) = survey.extremes(None) {
        writeln!(
            out,
            "\nSum of {metric}: {}; mean {:.2}",
            grouped(survey.sum()),
            survey.sum() as f64 / positions.to_f64()
        )?;
        for outcome in [Outcome::Win, Outcome::Loss] {
            for (end, class) in
                ["least", "greatest"].into_iter().zip(survey.extremes(Some(outcome)).into_iter().flatten())
            {
                writeln!(
                    out,
                    "  {end} in a {outcome}: {}, at {}",
                    class.amount,
                    spaced(&example(table, class))
                )?;
            }
        }
        writeln!(out, "\nPositions by {metric}:")?;
        let counts = survey.classes.iter().map(|class| (class.amount as i64, class.positions.into()));
        write_counts(out, 0..=greatest.amount as i64, counts)?;
    }
    writeln!(out, "\nLosses by total:")?;
    losses.by_total.iter().try_for_each(|counts| {
        write_counts(out, 0..=counts.iter().len() as i64 - 1, (0..).zip(counts.iter()))
    })
}
