//! An answer in words.

use std::io::{self, Write};

use heapbase_core::game::describe_move;
use heapbase_core::text::spaced;
use heapbase_lookup::{Move, Outcome};

use super::Finding;
use crate::output::counted;

/// The most moves shown unless all are asked for.
const SHOWN: usize = 5;

/// Who wins and by how much, the best moves, and the line if it was asked for.
pub fn write_answer(out: &mut impl Write, finding: &Finding, every_move: bool) -> io::Result<()> {
    let (info, piles) = (finding.info(), spaced(finding.piles));
    writeln!(
        out,
        "{piles} ({}, {} play): the player to move {}.",
        info.game(),
        info.play(),
        finding.value.verdict(info.play())
    )?;
    if let Some(margin) = finding.value.margin().filter(|&margin| margin > 0) {
        writeln!(out, "The winner picks up {} from here on.", counted(margin, "counter"))?;
    }
    if let Some(period) = finding.table.period_for(finding.piles) {
        writeln!(out, "This is past the table, and follows from its proved {period}.")?;
    }
    match finding.moves.as_deref() {
        None => {
            if let Ok(Some(best)) = finding.table.best_move(finding.piles) {
                writeln!(
                    out,
                    "\nThe best move:\n  {} ({})",
                    words(finding, finding.piles, &best),
                    best.value().under(info.play())
                )?;
            }
        }
        Some([]) => writeln!(out, "There is no move.")?,
        Some(moves) => write_moves(out, finding, moves, every_move)?,
    }
    if let Some(line) = finding.line.as_deref().filter(|line| !line.is_empty()) {
        writeln!(out, "\nBest play:")?;
        let mut from = finding.piles;
        for (made, player) in line.iter().zip(["first ", "second"].iter().cycle()) {
            writeln!(out, "  {player}  {}", words(finding, from, made))?;
            from = made.to();
        }
    }
    Ok(())
}

fn write_moves(out: &mut impl Write, finding: &Finding, moves: &[Move], every_move: bool) -> io::Result<()> {
    let wins = moves.iter().take_while(|made| made.value().outcome() == Outcome::Win).count();
    let (heading, worth_showing) = match wins {
        _ if every_move => ("Moves, best first", moves.len()),
        0 => ("Every move loses. The best", SHOWN.min(moves.len())),
        1 => ("The winning move", 1),
        _ => ("Winning moves, best first", SHOWN.min(wins)),
    };
    writeln!(out, "\n{heading}:")?;
    for made in &moves[..worth_showing] {
        writeln!(
            out,
            "  {} ({})",
            words(finding, finding.piles, made),
            made.value().under(finding.info().play())
        )?;
    }
    if worth_showing < moves.len() {
        writeln!(
            out,
            "--moves lists all {}, of which {wins} win{}.",
            moves.len(),
            if wins == 1 { "s" } else { "" }
        )?;
    }
    Ok(())
}

fn words(finding: &Finding, from: &[u32], made: &Move) -> String {
    let action = finding.table.game().map(|game| describe_move(game, from, made.to()));
    let emptied = !finding.info().order().has_places() && made.to().iter().all(|&pile| pile == 0);
    let left = if emptied { "nothing".to_owned() } else { spaced(made.to()) };
    format!("{}, leaving {left}", action.unwrap_or_default())
}
