//! `heapbase solve`.

mod genus;
mod text;

use std::ops::ControlFlow;
use std::path::Path;

use heapbase_core::game::needs_search;
use heapbase_engine::internal::{MAX_THREADS, game_named, rule_file};
use heapbase_engine::{Error, Event, Folder, Game, Metric, Play, Position, Question, Solver};
use heapbase_lookup::internal::{Failure, Identity};
use heapbase_lookup::{ErrorKind, PositionError};
use heapbase_solver::Reply;

use crate::batch::{Batch, Format};
use crate::input::Subject;
use crate::output::{self, Status, note};
use crate::position::{GameArgs, PositionArgs};
use crate::progress::{Meter, StatusLine};
use crate::source::open_folder;

const EXAMPLES: &str = "\
Examples:
  heapbase solve kayles 100 37 12
  heapbase solve nim 10^18 700000000 5 --play normal
  heapbase solve games/euclid.game 832040 514229
  heapbase solve games/fibonacci-nim.game 30 --state limit=4 --json
  heapbase solve games/ends.game < positions.txt";

/// Without `--moves`, JSON stays below this size.
const MOST_JSON_BYTES: usize = 999_000;
/// Without `--moves`, the moves are listed only if they have about this many numbers at the most.
const MOST_LISTED_NUMBERS: usize = 500_000;
/// About the numbers that a move has beside its piles.
const NUMBERS_OF_MOVE: usize = 12;

/// Say who wins a position, and how, with no table to plan and no file left
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in game (heapbase games lists them), or a rule file
    game: String,

    /// The position, pile by pile: 14 11 5, or 14,11,5, or 10x10 for ten piles of ten. With none,
    /// positions are read from standard input: one a line, or CSV, or JSON
    #[arg(value_name = "PILE", allow_negative_numbers = true)]
    piles: Vec<String>,

    #[command(flatten)]
    parameters: GameArgs,

    #[command(flatten)]
    position: PositionArgs,

    /// misere, normal or score [default: the game's own]
    #[arg(long)]
    play: Option<Play>,

    /// outcome, grundy, remoteness, margin, lead or genus [default: the game's own if that is cheap, else any]
    #[arg(long, value_parser = wanted)]
    metric: Option<Wanted>,

    /// Let a search go on for this long, whatever its forecast [default: a minute]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,

    /// Threads to solve on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,

    /// Print one JSON object, of under 1 MB
    #[arg(long)]
    json: bool,

    /// Give every move, however many there are
    #[arg(long)]
    moves: bool,

    /// For standard input: one JSON object for each position, or each row with its value [default: json]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "piles")]
    format: Option<Format>,

    /// The input's columns that are the piles, by name or by number from 1 [default: those that plainly are]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with = "piles")]
    columns: Vec<String>,
}

/// What `--metric` asks for. No table stores a genus.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Metric(Metric),
    Genus,
}

fn wanted(text: &str) -> Result<Wanted, String> {
    match text.trim().eq_ignore_ascii_case("genus") {
        true => Ok(Wanted::Genus),
        false => text.parse().map(Wanted::Metric).map_err(|error| format!("{error}, genus")),
    }
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        if self.format == Some(Format::Csv) && (self.json || self.moves) {
            note!("error: --format csv gives values alone, and goes with neither --json nor --moves");
            return Ok(2);
        }
        if self.metric == Some(Wanted::Genus) && (self.format == Some(Format::Csv) || self.moves) {
            note!("error: a genus comes as text or JSON, and without moves");
            return Ok(2);
        }
        let answered = if self.piles.is_empty() { self.answer_batch(dir) } else { self.answer(dir) };
        if let (Err(error), true) = (&answered, self.json) {
            let lookup = error.downcast_ref::<heapbase_lookup::Error>().cloned().map(Failure::from);
            let typed = error.downcast_ref::<PositionError>().cloned().map(Failure::from);
            let is_unknown = game_named(&self.game).is_err() && matches!(rule_file(&self.game), Ok(None));
            let engine = error.downcast_ref::<Error>().map(|error| match is_unknown {
                true => Failure { code: ErrorKind::UnknownGame.code(), ..failure(error) },
                false => failure(error),
            });
            if let Some(failure) = lookup.or(typed).or(engine) {
                output::json_line(&mut output::Report, &failure)?;
            }
        }
        answered
    }

    fn metric(&self) -> Option<Metric> {
        if let Some(Wanted::Metric(metric)) = self.metric { Some(metric) } else { None }
    }

    /// The genus, if that is what is wanted.
    fn genus(&self, game: &dyn Game, position: &Position) -> Option<Result<genus::Answer, Error>> {
        let play = self.play.unwrap_or(game.default_play());
        let find =
            || showing_progress(|observer| genus::Answer::find(game, position, play, self.seconds, observer));
        (self.metric == Some(Wanted::Genus)).then(find)
    }

    /// What answers positions of about so many `piles`.
    fn solver<'a>(&self, game: &'a dyn Game, folder: &'a Folder, piles: usize) -> Solver<'a> {
        let question = Question::new(game, &[]).folder(folder);
        let question = self.play.into_iter().fold(question, Question::play);
        let question = self.metric().into_iter().fold(question, Question::metric);
        let question = self.seconds.into_iter().fold(question, Question::seconds);
        let question = self.threads.map(usize::from).into_iter().fold(question, Question::threads);
        question
            .most_listed(if self.moves {
                usize::MAX
            } else {
                MOST_LISTED_NUMBERS / (piles + NUMBERS_OF_MOVE)
            })
            .solver()
    }

    fn answer(&self, dir: &Path) -> Status {
        let (game, position) = (self.parameters.game(&self.game)?, self.position.position(&self.piles)?);
        let mut out = output::stdout();
        if let Some(answer) = self.genus(&*game, &position).transpose()? {
            if self.json {
                output::json_line(&mut out, &answer)?
            } else {
                answer.write(&mut out)?
            }
            return output::finish(out, true);
        }
        let (folder, label) = (open_folder(dir)?, Identity::of(&*game).label());
        let mut solver = self.solver(&*game, &folder, position.piles().len());
        let solution = showing_progress(|observer| solver.solve_with(&position, observer))?;
        if self.moves && solution.moves().is_none() {
            note!("note: the moves are too many to list, or to solve, so these are not all");
        }
        if self.json {
            let reply = Reply::new(&label, &solution);
            output::json_line(&mut out, &if self.moves { reply } else { reply.within(MOST_JSON_BYTES) })?;
        } else {
            // The game as it was typed is shorter than its label, if that spells out a range.
            let name = [&label, self.game.trim()]
                .into_iter()
                .min_by_key(|name| name.len())
                .filter(|_| game.rule_file().is_none());
            text::write_answer(&mut out, &*game, name.unwrap_or(&label), &solution, self.moves)?;
        }
        output::finish(out, true)
    }

    fn answer_batch(&self, dir: &Path) -> Status {
        let (game, folder) = (self.parameters.game(&self.game)?, open_folder(dir)?);
        let (play, label) = (self.play.unwrap_or(game.default_play()), Identity::of(&*game).label());
        // Say once that a flag is wrong, and not for each line.
        self.position.fill(Position::default())?;
        heapbase_solver::search::check_metric(&*game, play, self.metric().unwrap_or(Metric::Outcome))
            .map_err(Error::from)?;
        let usual = heapbase_solver::search::usual_metrics(&*game, play).iter().copied();
        let possible = usual.chain((!needs_search(&*game, play)).then(|| game.default_metric())).collect();
        let batch = Batch {
            columns: &self.columns,
            subject: Subject::of_game(&*game, play),
            csv_metrics: (self.format == Some(Format::Csv))
                .then(|| self.metric().map_or(possible, |metric| vec![metric])),
            pulse: None,
            after_wait: &|| Ok(()),
        };
        let mut solver = self.solver(&*game, &folder, 0);
        batch.run(|entry, answers| {
            let position = match entry.position().and_then(|position| self.position.fill(position)) {
                Ok(position) => position,
                Err(fault) => return Ok(answers.failure(entry, fault)?),
            };
            match self.genus(&*game, &position) {
                Some(Ok(answer)) => return Ok(answers.answer(entry, answer.value(), &answer)?),
                Some(Err(error)) => return Ok(answers.failure(entry, failure(&error))?),
                None => {}
            }
            let solved = showing_progress(|observer| match self.moves {
                true => solver.solve_with(&position, observer),
                false => solver.decide(&position, observer),
            });
            Ok(match solved {
                Ok(solution) => {
                    let reply = Reply::new(&label, &solution);
                    answers.answer(
                        entry,
                        solution.value(),
                        &if self.moves { reply } else { reply.without_moves() },
                    )
                }
                Err(error) => answers.failure(entry, failure(&error)),
            }?)
        })
    }
}

fn failure(error: &Error) -> Failure {
    Failure { error: error.to_string(), code: error.code(), generate: None }
}

/// Nothing is on disk, so a signal may end the process as it stands.
fn showing_progress<T>(work: impl FnOnce(&mut dyn FnMut(Event) -> ControlFlow<()>) -> T) -> T {
    let (mut meter, mut status) = (None::<Meter>, None);
    let started = std::time::Instant::now();
    let result = work(&mut |event| {
        match event {
            Event::Notice { text, .. } => note!("{text}"),
            Event::Status { text, .. } => {
                meter.take().iter().for_each(Meter::clear);
                status.get_or_insert_with(|| StatusLine::since(started)).show(text);
            }
            Event::Progress { solved, positions, .. } if solved < positions || meter.is_some() => {
                status = None;
                meter.get_or_insert_with(|| Meter::new(positions)).advance_to(solved);
            }
            _ => {}
        }
        ControlFlow::Continue(())
    });
    meter.iter().for_each(Meter::clear);
    result
}
