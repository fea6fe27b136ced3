//! `heapbase verify`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use heapbase_core::text::spaced;
use heapbase_engine::internal::{Machine, solve_in_memory};
use heapbase_engine::{Bounds, BuiltIn, Generator, Play, Prover, Table};
use heapbase_verify::puzzles::{Claim, dudeney, waldo, waldo_rule};

use crate::output::{self, Status, note};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  heapbase verify
  heapbase verify waldo --json";

/// Check the two puzzles' answers, generating the small tables that this needs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only this puzzle
    #[arg(value_enum, ignore_case = true)]
    puzzle: Option<Puzzle>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Puzzle {
    Dudeney,
    Waldo,
}

#[derive(Default, serde::Serialize)]
struct Reports {
    holds: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    dudeney: Option<dudeney::Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waldo: Option<waldo::Report>,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let table = |game: BuiltIn, bounds: Bounds| -> Result<Table> {
            Ok(progress::generate(&Generator::new(&game, bounds).folder(dir))?.open()?)
        };
        let mut reports = Reports::default();
        if self.puzzle != Some(Puzzle::Waldo) {
            let (three, many) =
                (table(BuiltIn::NIM, dudeney::THREE_HEAPS)?, table(BuiltIn::NIM, dudeney::MANY_HEAPS)?);
            let mut report = dudeney::check(&three, &many)?;
            let automaton =
                Prover::new(&BuiltIn::NIM, 3).play(Play::Misere).numeration("base:2").in_memory().run()?;
            report.claims.push(dudeney::prove_every_size(&automaton.into_table()?)?);
            reports.dudeney = Some(report);
        }
        if self.puzzle != Some(Puzzle::Dudeney) {
            let mut report = waldo::check(&table(BuiltIn::WALDO, waldo::BOX)?)?;
            let large =
                |play| solve_in_memory(&Machine::new(1), &BuiltIn::WALDO, waldo_rule::LARGE_BOX, play);
            report.claims.push(waldo_rule::check_large(&[large(Play::Misere)?, large(Play::Normal)?])?);
            reports.waldo = Some(report);
        }
        let claims = reports.dudeney.iter().flat_map(|report| &report.claims);
        let claims: Vec<&Claim> =
            claims.chain(reports.waldo.iter().flat_map(|report| &report.claims)).collect();
        let failed: Vec<&Claim> = claims.iter().copied().filter(|claim| !claim.holds).collect();
        reports.holds = failed.is_empty();

        let mut out = output::Report;
        if self.json {
            output::json_line(&mut out, &reports)?;
        } else {
            reports.dudeney.iter().try_for_each(|report| write_dudeney(&mut out, report))?;
            reports.waldo.iter().try_for_each(|report| write_waldo(&mut out, report))?;
            writeln!(out, "{} of {} claims hold.", claims.len() - failed.len(), claims.len())?;
        }
        out.flush()?;
        failed.iter().for_each(|claim| {
            note!("error: the claim {} fails: {} Found: {}", claim.name, claim.claim, claim.found)
        });
        output::finish(out, reports.holds)
    }
}

fn write_dudeney(out: &mut impl Write, report: &dudeney::Report) -> io::Result<()> {
    writeln!(out, "A Match Mystery (H. E. Dudeney): thirty matches in three unequal heaps\n")?;
    writeln!(
        out,
        "The second player wins from {} of the {} groupings:",
        report.groupings.len(),
        report.layouts
    )?;
    report.groupings.iter().try_for_each(|heaps| writeln!(out, "  {}", spaced(heaps)))?;
    write_claims(out, &report.claims)
}

fn write_waldo(out: &mut impl Write, report: &waldo::Report) -> io::Result<()> {
    let [won, lost] = report.picked_up.map(|dollars| dollars as f64);
    let forfeit = lost / 2.0;
    writeln!(out, "Waldo Nim (rec.puzzles): ten piles of ten one-dollar bills\n")?;
    writeln!(out, "The {} player wins.", report.winner)?;
    writeln!(
        out,
        "The margin is ${}: the loser, lost anyway, picks up ${lost} and hands over ${forfeit}.",
        report.margin
    )?;
    writeln!(out, "The winner picks up ${won}, so they end with ${} and ${forfeit}.", won + forfeit)?;
    writeln!(out, "\nThe line of best play:")?;
    for step in &report.line {
        let left = if step.to.is_empty() { "nothing".to_owned() } else { spaced(&step.to) };
        writeln!(out, "  {} player: {} (${}), leaving {left}", step.player, step.words, step.take)?;
    }

    writeln!(out, "\nWhat each opening concedes, in dollars:")?;
    let mut openings: Vec<&waldo::Opening> = report.openings.iter().collect();
    openings.sort_by_key(|opening| (opening.bills, opening.piles));
    for (i, row) in openings.chunk_by(|a, b| a.bills == b.bills).enumerate() {
        let cells = |cell: fn(&waldo::Opening) -> u64| {
            row.iter().map(|opening| format!("{:4}", cell(opening))).collect::<String>()
        };
        if i == 0 {
            writeln!(out, "  last piles {}", cells(|opening| opening.piles.into()))?;
        }
        writeln!(out, "  take {:2} each{}", row[0].bills, &cells(|opening| opening.margin)[1..])?;
    }
    write_claims(out, &report.claims)
}

fn write_claims(out: &mut impl Write, claims: &[Claim]) -> io::Result<()> {
    writeln!(out)?;
    for claim in claims {
        writeln!(
            out,
            "  {}  {}\n         {}",
            if claim.holds { "holds" } else { "FAILS" },
            claim.claim,
            claim.found
        )?;
    }
    writeln!(out)
}
