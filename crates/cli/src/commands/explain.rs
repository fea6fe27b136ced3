//! `heapbase explain`.

use std::io::{self, Write};

use anyhow::anyhow;
use heapbase_core::text::{compact, grouped};
use heapbase_core::{Game, Order, Outcome, Play, Position, Side};
use heapbase_view::{ExplainedMove, ExplainedName, Explanation};

use crate::output::{self, Status, counted};
use crate::position::{GameArgs, PositionArgs};

const EXAMPLES: &str = "\
Examples:
  heapbase explain games/doubles.game
  heapbase explain games/queens.game 3 2 --json
  heapbase explain games/fibonacci-nim.game 9 --state limit=2
  heapbase explain games/any-set.game --set y=3 --turn right";

/// The most moves that are shown in text.
const SHOWN: usize = 24;

/// Show how a rule file is read: each rule in words, the range of each name, and a position's moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule file, or a built-in game
    #[arg(value_name = "FILE")]
    game: String,

    /// The position whose moves to list [default: a small one in which the rules apply]
    #[arg(value_name = "PILE", allow_negative_numbers = true)]
    piles: Vec<String>,

    #[command(flatten)]
    parameters: GameArgs,

    #[command(flatten)]
    position: PositionArgs,

    /// Print one JSON object, with every move
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Status {
        let (game, is_typed) = (self.parameters.game(&self.game)?, !self.piles.is_empty());
        let asked = if is_typed {
            self.position.position(&self.piles)
        } else {
            self.position.fill(Position::default())
        }?;
        let explanation = Explanation::with_piles(&*game, is_typed.then(|| asked.piles()), &asked);
        let (explanation, mut out) =
            (explanation.map_err(|failure| anyhow!(failure.error))?, output::stdout());
        if self.json {
            output::json_line(&mut out, &explanation)?;
        } else {
            write(&mut out, &explanation, &*game)?;
        }
        output::finish(out, true)
    }
}

fn write(out: &mut impl Write, explanation: &Explanation, game: &dyn Game) -> io::Result<()> {
    let piles = match (game.order(), game.max_piles()) {
        (Order::FixedHeaps, Some(heaps)) => format!("exactly {} in any order", counted(heaps.into(), "heap")),
        (order, _) => order.in_words().to_owned(),
    };
    let play = match game.default_play() {
        Play::Normal => "normal play, so whoever moves last wins",
        Play::Misere => "misere play, so whoever moves last loses",
        _ => "play ends when the mover has no move, and the higher score wins",
    };
    writeln!(out, "{} ({piles}; {play})", explanation.game)?;
    explanation.words.iter().try_for_each(|words| writeln!(out, "{words}"))?;
    for rule in &explanation.rules {
        writeln!(out, "\nLine {}: {}\n  {}", rule.line, rule.rule, rule.words.replace(". ", ".\n  "))?;
        for ExplainedName { name, pile, range } in &rule.names {
            writeln!(out, "  {name} {} {range}.", if *pile { "is" } else { "takes" })?;
        }
    }

    let position = &explanation.position;
    if let Some(outcome) = explanation.ended {
        let verdict = if outcome == Outcome::Win { "won" } else { "lost" };
        writeln!(out, "\nAt {position} the game is over: the player to move has {verdict}.")?;
    } else {
        write_moves(out, position, &explanation.moves)?;
        let for_right = position.clone().with_turn(Side::Right);
        explanation.right_moves.iter().try_for_each(|moves| write_moves(out, &for_right, moves))?;
    }

    if !explanation.conventions.is_empty() {
        writeln!(out, "\nTwo conventions:")?;
    }
    let mut conventions = explanation.conventions.iter();
    conventions.try_for_each(|convention| writeln!(out, "  {}", convention.replace(". ", ".\n    ")))
}

fn write_moves(out: &mut impl Write, position: &Position, moves: &[ExplainedMove]) -> io::Result<()> {
    let (count, comma) = (moves.len(), if position.turn().is_some() { "," } else { "" });
    let ending = if count == 0 { '.' } else { ':' };
    writeln!(out, "\nThe position {position}{comma} has {}{ending}", counted(count as u64, "move"))?;
    for made in moves.iter().take(SHOWN) {
        let left = if made.to.is_empty() { "nothing".to_owned() } else { compact(&made.to) };
        let state =
            Vec::from_iter(position.state().map(|(name, _)| format!("{name} = {}", made.state[name])));
        let state = if state.is_empty() { String::new() } else { format!(" with {}", state.join(", ")) };
        let score = made.score.map(|points| format!(", scoring {points}")).unwrap_or_default();
        let line = made.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        writeln!(out, "  {}{score}, leaving {left}{state}{line}", made.words)?;
    }
    if count > SHOWN {
        writeln!(out, "  and {} more, which --json lists", grouped((count - SHOWN) as u64))?;
    }
    let reason = moves.iter().find_map(|made| made.illegal.as_ref());
    reason
        .iter()
        .try_for_each(|reason| writeln!(out, "No table of a whole domain holds this game: {reason}."))
}
