//! `heapbase solve`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use heapbase_core::game::describe_move;
use heapbase_core::text::{compact, grouped};
use heapbase_engine::internal::{MAX_THREADS, game_named, rule_file};
use heapbase_engine::{Event, Game, Metric, Move, Outcome, Play, Question, Solution};
use heapbase_lookup::internal::{Failure, Identity, Moves, PeriodFields};
use heapbase_lookup::{ErrorKind, parse_position};

use crate::output::{self, Status, counted, note};
use crate::progress::{Meter, StatusLine};
use crate::source::open_folder;

const EXAMPLES: &str = "\
Examples:
  heapbase solve kayles 100 37 12
  heapbase solve nim 1000000000 700000000 5 --play normal
  heapbase solve subtract:2-9 15 25 35 45 55 65 75 --json
  heapbase solve games/queens.game 9 14";

/// The most moves shown in text, and the most that are listed to choose them from.
const SHOWN: usize = 5;
const LISTED: u64 = 50_000;

/// Say who wins one position, and how, with no table to plan and no file left
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in game (heapbase games lists them), or a rule file
    game: String,

    /// The position: 14 11 5, or 14,11,5, or 10x10 for ten piles of ten
    #[arg(value_name = "PILE", required = true, allow_negative_numbers = true)]
    piles: Vec<String>,

    /// misere or normal [default: the game's own]
    #[arg(long)]
    play: Option<Play>,

    /// margin, outcome, remoteness or grundy [default: the game's own if that is cheap, else any]
    #[arg(long)]
    metric: Option<Metric>,

    /// Threads to solve on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,

    /// Print one JSON object, with every move
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let answered = self.answer(dir);
        if let (Err(error), true) = (&answered, self.json) {
            let lookup = error.downcast_ref::<heapbase_lookup::Error>().cloned().map(Failure::from);
            let typed = error.downcast_ref::<heapbase_lookup::PositionError>().cloned().map(Failure::from);
            let unknown = game_named(&self.game).is_err() && matches!(rule_file(&self.game), Ok(None));
            let engine = error.downcast_ref::<heapbase_engine::Error>().map(|error| Failure {
                error: error.to_string(),
                code: if unknown { ErrorKind::UnknownGame.code() } else { error.code() },
                generate: None,
            });
            if let Some(failure) = lookup.or(typed).or(engine) {
                output::json_line(&mut output::Report, &failure)?;
            }
        }
        answered
    }

    fn answer(&self, dir: &Path) -> Status {
        let (game, piles) = (game_named(&self.game)?, parse_position(&self.piles.join(" "))?);
        let folder = open_folder(dir)?;
        let question = Question::new(&*game, &piles).folder(&folder);
        let question = self.play.into_iter().fold(question, Question::play);
        let question = self.metric.into_iter().fold(question, Question::metric);
        let question = self.threads.map(usize::from).into_iter().fold(question, Question::threads);
        let solution = solve(if self.json { question } else { question.most_listed(LISTED) })?;

        let (answer, mut out) =
            (Answer { game: &*game, piles: &piles, solution: &solution }, output::stdout());
        if self.json {
            output::json_line(&mut out, &answer.report())?
        } else {
            answer.write(&mut out, self.game.trim())?
        }
        output::finish(out, true)
    }
}

/// Nothing is on disk, so a signal may end the process as it stands.
fn solve(question: Question) -> Result<Solution, heapbase_engine::Error> {
    let (mut meter, mut status) = (None, StatusLine::new());
    let solution = question.solve_with(|event| {
        match event {
            Event::Notice { text, .. } => note!("{text}"),
            Event::Status { text, .. } => status.show(text),
            Event::Progress { solved, positions, .. } => {
                meter.get_or_insert_with(|| Meter::new(positions)).advance_to(solved);
            }
            _ => {}
        }
        ControlFlow::Continue(())
    });
    meter.iter().for_each(Meter::clear);
    solution
}

struct Answer<'a> {
    game: &'a dyn Game,
    piles: &'a [u32],
    solution: &'a Solution,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    game: String,
    play: &'static str,
    piles: &'a [u32],
    outcome: &'static str,
    /// The metric, unless that is the outcome.
    #[serde(flatten)]
    amount: BTreeMap<&'static str, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<PeriodFields>,
    method: &'static str,
    winning: Moves<'a>,
    all_winning: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Moves<'a>>,
}

impl Answer<'_> {
    fn report(&self) -> Report<'_> {
        let (solution, value) = (self.solution, self.solution.value());
        Report {
            game: Identity::of(self.game).label(),
            play: solution.play().name(),
            piles: self.piles,
            outcome: value.outcome().name(),
            amount: value.amount().map(|amount| (value.metric().name(), amount)).into_iter().collect(),
            period: solution.period().map(PeriodFields::from),
            method: solution.method().name(),
            winning: Moves(solution.winning()),
            all_winning: solution.all_winning(),
            moves: solution.moves().map(Moves),
        }
    }

    /// `typed` is the game as it was typed, which is shorter than its name if that spells out a range.
    fn write(&self, out: &mut impl Write, typed: &str) -> io::Result<()> {
        let (solution, value) = (self.solution, self.solution.value());
        let (piles, game, play) = (compact(self.piles), Identity::of(self.game).label(), solution.play());
        let game = if typed.len() < game.len() { typed } else { &game };
        writeln!(out, "{piles} ({game}, {play} play): the player to move {}.", value.verdict(play))?;
        if let Some(margin) = value.margin().filter(|&margin| margin > 0) {
            writeln!(out, "The winner picks up {} from here on.", counted(margin, "counter"))?;
        }
        writeln!(out, "{}", solution.how())?;

        let (winning, all) = (solution.winning(), solution.all_winning());
        let (heading, moves) = match (solution.moves(), winning) {
            (Some([]), _) => return writeln!(out, "There is no move."),
            (None, _) if value.outcome() == Outcome::Loss => return writeln!(out, "No move wins."),
            (Some(moves), []) => ("Every move loses. The best", moves),
            (_, [_]) if all => ("The winning move", winning),
            _ => ("Winning moves, best first", winning),
        };
        writeln!(out, "\n{heading}:")?;
        moves.iter().take(SHOWN).try_for_each(|made| writeln!(out, "  {}", self.words(made)))?;
        if winning.len() > SHOWN {
            let (least, count) = (if all { "" } else { "At least " }, grouped(winning.len() as u64));
            writeln!(out, "{least}{count} moves win; --json lists {}.", if all { "them" } else { "those" })?;
        }
        Ok(())
    }

    fn words(&self, made: &Move) -> String {
        let left =
            if made.to().iter().all(|&pile| pile == 0) { "nothing".to_owned() } else { compact(made.to()) };
        format!(
            "{}, leaving {left} ({})",
            describe_move(self.game, self.piles, made.to()),
            made.value().under(self.solution.play())
        )
    }
}
