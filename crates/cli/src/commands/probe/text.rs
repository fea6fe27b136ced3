//! An answer in words.

use std::io::{self, Write};

use heapbase_core::text::{grouped, spaced};
use heapbase_lookup::internal::MoveList;
use heapbase_lookup::{Outcome, Play, Position, Side, WideMove};

use super::finding::Finding;
use crate::output::counted;

/// The most moves shown unless all are asked for.
pub const SHOWN: usize = 5;

/// Who wins and by how much, the best moves, and the line if it was asked for.
pub fn write_answer(out: &mut impl Write, finding: &Finding, every_move: bool) -> io::Result<()> {
    let (info, position) = (finding.table.info(), &finding.position);
    let (piles, verdict) = (spaced(position.piles()), finding.value.verdict(info.play()));
    let (beyond, game, play) = (position.beyond_piles(), info.game(), info.play());
    writeln!(out, "{piles}{beyond} ({game}, {play} play): the player to move {verdict}.")?;
    if let Some(margin) = finding.value.margin().filter(|&margin| margin > 0) {
        writeln!(out, "The winner picks up {} from here on.", counted(margin, "counter"))?;
    }
    if finding.value.outcome() == Outcome::Draw && play != Play::Score {
        writeln!(out, "Neither player can force a win, so best play goes on for ever.")?;
    }
    if let Some(period) = finding.period() {
        writeln!(out, "This is past the table, and follows from its proved {period}.")?;
    }
    match &finding.moves {
        Some(list) if list.all_moves => write_moves(out, finding, list, every_move)?,
        Some(list) => write_some_moves(out, finding, list, every_move)?,
        None => {}
    }
    finding.line.as_deref().map_or(Ok(()), |line| write_line(out, finding, line))
}

/// Shows the best of a `list` that has every move.
fn write_moves(out: &mut impl Write, finding: &Finding, list: &MoveList, every_move: bool) -> io::Result<()> {
    let (moves, wins, count) = (&list.moves, list.wins, list.moves.len() + finding.further_moves);
    let draws = moves.iter().filter(|made| made.value().outcome() == Outcome::Draw).count();
    let (heading, worth_showing) = match (wins, draws) {
        _ if moves.is_empty() => return writeln!(out, "There is no move."),
        _ if every_move => ("Moves, best first", moves.len()),
        (0, 0) => ("Every move loses. The best", SHOWN.min(moves.len())),
        (0, 1) => ("No move wins. The move that draws", 1),
        (0, _) => ("No move wins. Moves that draw", SHOWN.min(draws)),
        (1, _) => ("The winning move", 1),
        _ => ("Winning moves, best first", SHOWN.min(wins)),
    };
    write_list(out, finding, heading, &moves[..worth_showing])?;
    if worth_showing < count {
        let ending = if wins == 1 { "s" } else { "" };
        writeln!(out, "--moves lists all {count}, of which {wins} win{ending}.")?;
    }
    Ok(())
}

/// Shows what a `list` has that lacks some moves.
fn write_some_moves(
    out: &mut impl Write,
    finding: &Finding,
    list: &MoveList,
    every_move: bool,
) -> io::Result<()> {
    let (winning, all) = (list.winning(), list.all_winning);
    let is_best = finding.table.info().header().scope.is_none() && finding.position.plain().is_some();
    let heading = match (winning, all) {
        _ if is_best => return write_list(out, finding, "The best move", &list.moves),
        ([], _) if finding.value.outcome() == Outcome::Win => {
            return writeln!(out, "No winning move was found.");
        }
        ([], _) => return writeln!(out, "No move wins."),
        ([_], true) => "The winning move",
        ([_], false) => "A winning move",
        (_, true) => "Winning moves",
        (_, false) => "Some winning moves",
    };
    let shown = if every_move { winning.len() } else { SHOWN.min(winning.len()) };
    write_list(out, finding, heading, &winning[..shown])?;
    if shown < winning.len() {
        let (least, count) = (if all { "" } else { "At least " }, grouped(winning.len() as u64));
        writeln!(out, "{least}{count} moves win; --moves lists {}.", if all { "them" } else { "those" })?;
    }
    Ok(())
}

fn write_list(out: &mut impl Write, finding: &Finding, heading: &str, moves: &[WideMove]) -> io::Result<()> {
    let play = finding.table.info().play();
    writeln!(out, "\n{heading}:")?;
    moves.iter().try_for_each(|made| {
        writeln!(out, "  {} ({})", words(finding, &finding.position, made), made.value().under(play))
    })
}

fn write_line(out: &mut impl Write, finding: &Finding, line: &[WideMove]) -> io::Result<()> {
    let Some(last) = line.last() else { return Ok(()) };
    writeln!(out, "\nBest play:")?;
    let mut from = &finding.position;
    for (made, place) in line.iter().zip(["first ", "second"].iter().cycle()) {
        let player = match from.turn() {
            Some(Side::Left) => "Left ",
            Some(Side::Right) => "Right",
            None => place,
        };
        writeln!(out, "  {player}  {}", words(finding, from, made))?;
        from = made.to();
    }
    if last.value().outcome() == Outcome::Draw && finding.table.info().play() != Play::Score {
        writeln!(out, "That position has come before, and so play goes on for ever.")?;
    }
    Ok(())
}

fn words(finding: &Finding, from: &Position, made: &WideMove) -> String {
    finding
        .table
        .game()
        .map(|game| made.sentence(game, finding.table.info().play(), from))
        .unwrap_or_default()
}
