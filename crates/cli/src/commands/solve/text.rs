//! An answer in words.

use std::io::{self, Write};

use heapbase_core::text::grouped;
use heapbase_engine::{Game, Outcome, Play, Solution, WideMove};

use crate::commands::probe::fault_in_moves;
use crate::output::counted;

/// The most moves shown unless all are asked for.
const SHOWN: usize = 5;

/// Who wins and why, and the best moves. The game is called `name`.
pub fn write_answer(
    out: &mut impl Write,
    game: &dyn Game,
    name: &str,
    solution: &Solution<WideMove>,
    every_move: bool,
) -> io::Result<()> {
    let (position, value, play) = (solution.position(), solution.value(), solution.play());
    writeln!(out, "{position} ({name}, {play} play): the player to move {}.", value.verdict(play))?;
    if let Some(margin) = value.margin().filter(|&margin| margin > 0) {
        writeln!(out, "The winner picks up {} from here on.", counted(margin, "counter"))?;
    }
    if value.outcome() == Outcome::Draw && play != Play::Score {
        writeln!(out, "Neither player can force a win, so best play goes on for ever.")?;
    }
    if let Some(class) = solution.class() {
        writeln!(out, "The position is of class {class}: {}.", class.meaning())?;
    }
    writeln!(out, "{}", solution.how())?;

    let (known, winning, all) = (solution.known_moves(), solution.winning(), solution.all_winning());
    let draws = known.iter().filter(|made| made.value().outcome() == Outcome::Draw).count();
    let (heading, moves) = match (known, winning) {
        ([], _) if solution.moves().is_some() => return writeln!(out, "There is no move."),
        (_, []) if value.outcome() == Outcome::Win => {
            return match fault_in_moves(game, position) {
                Some(fault) => writeln!(out, "No winning move can be given: {fault}."),
                None => writeln!(out, "No winning move was found in time."),
            };
        }
        ([], _) => return writeln!(out, "No move wins."),
        _ if every_move => ("Moves, best first", known),
        (_, []) if draws > 0 => ("No move wins. Moves that draw", &known[..draws]),
        (_, []) => ("Every move loses. The best", known),
        (_, [_]) if all => ("The winning move", winning),
        (_, [_]) => ("A winning move", winning),
        _ => ("Winning moves, best first", winning),
    };
    writeln!(out, "\n{heading}:")?;
    for made in moves.iter().take(if every_move { usize::MAX } else { SHOWN }) {
        writeln!(out, "  {} ({})", made.sentence(game, play, position), made.value().under(play))?;
    }
    if winning.len() > SHOWN && !every_move {
        let (least, count) = (if all { "" } else { "At least " }, grouped(winning.len() as u64));
        writeln!(out, "{least}{count} moves win; --moves lists {}.", if all { "them" } else { "those" })?;
    }
    Ok(())
}
