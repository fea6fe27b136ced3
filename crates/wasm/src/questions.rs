//! The questions of the JavaScript package, and those of the explorer.

use heapbase_core::game::complete;
use heapbase_core::{Metric, Position, Value};
use heapbase_lookup::WideMove;
use heapbase_solver::{Error, Reply, Resources, Solution, Terms};
use heapbase_view::{
    About, Answer, Asked, Explanation, Fields, Longest, LossMap, Spot, ValueOf, bad_request, exact_json,
    named, opening_of,
};
use serde::{Deserialize, Serialize};

use crate::games::{self, Subject};
use crate::sessions::{Progress, Sessions, observer};
use crate::theorems::Theorems;
use crate::trouble::Trouble;

/// The most bytes of an answer of `solve`, unless every move is asked for.
const REPLY_BYTES: usize = 999_000;
/// The seconds for the values of the moves that an answer left out, for the longest game, and for an opening.
const MOVES_SECONDS: f64 = 0.5;
const LONGEST_SECONDS: f64 = 3.0;
const OPENING_SECONDS: f64 = 5.0;
/// The seconds for a map, and for a search from one position of a map or from one candidate for an opening.
const MAP_SECONDS: f64 = 10.0;
const CELL_SECONDS: f64 = 0.5;

#[derive(Deserialize)]
struct Question {
    question: String,
    fields: Fields,
}

#[derive(Serialize)]
struct Games {
    games: Vec<About>,
    tables: [(); 0],
}

/// Answers one question after another. Each question says all that it needs; what is kept only saves work.
pub struct Solver {
    sessions: Sessions,
    theorems: Theorems,
}

impl Solver {
    pub fn new(resources: Resources) -> Self {
        Self { theorems: Theorems::new(resources.clone()), sessions: Sessions::new(resources) }
    }

    /// The reply to `{"question": NAME, "fields": {NAME: TEXT, ...}}`, or the error, as JSON.
    pub fn answer(&mut self, question: &[u8], progress: Progress) -> Vec<u8> {
        let question = serde_json::from_slice(question).map_err(|error| bad_request(error).into());
        let reply =
            question.and_then(|Question { question, fields }| self.reply(&question, &fields, progress));
        reply.unwrap_or_else(|trouble: Trouble| exact_json(&trouble))
    }

    fn reply(&mut self, question: &str, fields: &Fields, progress: Progress) -> Result<Vec<u8>, Trouble> {
        if question == "games" {
            return Ok(exact_json(&Games { games: games::all(), tables: [] }));
        }
        let subject = &Subject::of(fields)?;
        match question {
            "solve"
                if fields
                    .text("metric")
                    .is_some_and(|metric| metric.trim().eq_ignore_ascii_case("genus")) =>
            {
                self.theorems.genus(subject, fields, progress)
            }
            "solve" => self.solve(subject, fields, progress),
            "explain" => {
                let position = fields.text("piles").map(|_| fields.position()).transpose()?;
                Ok(exact_json(&Explanation::new(&*subject.game, position.as_ref())?))
            }
            "prove" => self.theorems.prove(subject, fields, progress),
            "quotient" => self.theorems.quotient(subject, fields, progress),
            // The rest serve the explorer alone, and may change with it.
            "about" => Ok(exact_json(&About::of_game(&*subject.game))),
            "position" | "move" => self.play(subject, fields, question == "move", progress),
            "opening" => self.opening(subject, fields, progress),
            "longest" => self.longest(subject, fields, progress),
            "map" => self.map(subject, fields, progress),
            "theorem" => Ok(exact_json(&self.theorems.any(subject, fields, progress)?)),
            _ => Err(bad_request(format!("there is no question {question:?}")).into()),
        }
    }

    fn solution(
        &mut self,
        subject: &Subject,
        terms: Terms,
        position: &Position,
        progress: Progress,
    ) -> Result<Solution<WideMove>, Error> {
        let table = self.theorems.holding(subject, terms.metric, position);
        self.sessions.of(subject, terms).solve(position, table, &mut observer(progress, || true))
    }

    /// What `solve --json` prints.
    fn solve(&mut self, subject: &Subject, fields: &Fields, progress: Progress) -> Result<Vec<u8>, Trouble> {
        let (position, wants_all) = (fields.position()?, fields.number("moves")?.unwrap_or(false));
        let terms = terms(subject, fields, if wants_all { usize::MAX } else { most_listed(&position) })?;
        let solution = self.solution(subject, terms, &position, progress)?;
        let reply = Reply::new(&subject.label, &solution);
        Ok(exact_json(&if wants_all { reply } else { reply.within(REPLY_BYTES) }))
    }

    /// A position with its moves; or, if a move `is_typed`, the moves that leave the piles `to`.
    fn play(
        &mut self,
        subject: &Subject,
        fields: &Fields,
        is_typed: bool,
        progress: Progress,
    ) -> Result<Vec<u8>, Trouble> {
        let typed = fields.drawn_position()?;
        let terms = self.cheapest(subject, terms(subject, fields, most_listed(&typed))?, &typed, progress);
        let solution = self.solution(subject, terms, &typed, progress)?;
        let (position, value, known) = (solution.position(), solution.value(), solution.known_moves());
        let asked = Asked { game: &*subject.game, play: subject.play, position, value };
        let seconds = if is_typed { LONGEST_SECONDS } else { MOVES_SECONDS };
        self.within(subject, terms, seconds, progress, |value_of| {
            if is_typed {
                let to: Position = fields.needed("to")?.parse()?;
                return Ok(exact_json(&asked.moves_to(to.piles(), known, value_of)?));
            }
            let class = solution.class().map(|class| ("class", class.name()));
            Ok(exact_json(&Answer {
                game: &subject.label,
                play: subject.play,
                position,
                value,
                moves: Some(asked.moves(known, solution.moves().is_some(), value_of)?),
                period: solution.period(),
                notes: [("method", solution.how())].into_iter().chain(class).collect(),
            }))
        })
    }

    /// The explorer names no metric at the opening, and afterwards names the metric of that answer. The opening's
    /// session has then done most of the work.
    fn cheapest(
        &mut self,
        subject: &Subject,
        named: Terms,
        position: &Position,
        progress: Progress,
    ) -> Terms {
        let open = Terms { metric: None, ..named };
        if named.metric.is_none()
            || !self.sessions.has(subject, open)
            || self.theorems.holding(subject, None, position).is_some()
        {
            return named;
        }
        let value = self.sessions.of(subject, open).value(position, &mut observer(progress, || true));
        if value.ok().map(Value::metric) == named.metric { open } else { named }
    }

    /// An opening that is soon solved, or else any opening.
    fn opening(
        &mut self,
        subject: &Subject,
        fields: &Fields,
        progress: Progress,
    ) -> Result<Vec<u8>, Trouble> {
        let (game, seed) = (&*subject.game, fields.number("seed")?);
        let (clock, started) = (self.sessions.clock(), self.sessions.clock()());
        let opening = self.within(subject, outcomes(subject), OPENING_SECONDS, progress, |value_of| {
            opening_of(game, seed, &mut |position| {
                clock() - started > OPENING_SECONDS || value_of(position).is_ok_and(|value| value.is_some())
            })
        });
        Ok(exact_json(&Spot(opening.or_else(|_| opening_of(game, seed, &mut |_| true))?)))
    }

    fn longest(
        &mut self,
        subject: &Subject,
        fields: &Fields,
        progress: Progress,
    ) -> Result<Vec<u8>, Trouble> {
        let (position, clock) = (fields.drawn_position()?, self.sessions.clock());
        let deadline = clock() + LONGEST_SECONDS;
        let terms =
            Terms { metric: Some(Metric::Remoteness), seconds: Some(LONGEST_SECONDS), ..outcomes(subject) };
        let observer = &mut observer(progress, || clock() < deadline);
        let solution = self.sessions.of(subject, terms).solve(&position, None, observer).ok();
        Ok(exact_json(&Longest(solution.and_then(|solution| Some(solution.moves()?.first()?.to().clone())))))
    }

    fn map(&mut self, subject: &Subject, fields: &Fields, progress: Progress) -> Result<Vec<u8>, Trouble> {
        let (position, axes, terms) = (fields.drawn_position()?, fields.axes()?, outcomes(subject));
        complete(&*subject.game, &position)?;
        self.within(subject, terms, MAP_SECONDS, progress, |value_of| {
            Ok(exact_json(&LossMap::new(subject.game.order(), &position, axes, value_of)?))
        })
    }

    /// Lends `work` the values that can be found within so many `seconds` in all.
    fn within<T>(
        &mut self,
        subject: &Subject,
        terms: Terms,
        seconds: f64,
        progress: Progress,
        work: impl FnOnce(&mut ValueOf) -> T,
    ) -> T {
        let clock = self.sessions.clock();
        let deadline = clock() + seconds;
        let (session, theorems) = (self.sessions.of(subject, terms), &self.theorems);
        let mut observer = observer(progress, || clock() < deadline);
        work(&mut |position: &Position| -> Result<Option<Value>, _> {
            let proved = theorems
                .holding(subject, terms.metric, position)
                .and_then(|table| table.probe_at(position).ok());
            Ok(proved
                .or_else(|| (clock() < deadline).then(|| session.value(position, &mut observer).ok())?))
        })
    }
}

fn terms(subject: &Subject, fields: &Fields, most_listed: usize) -> Result<Terms, Trouble> {
    let (metric, seconds) = (named(fields.text("metric"))?, fields.number("seconds")?);
    Ok(Terms { play: subject.play, metric, seconds, most_listed })
}

/// The limit is part of a session's terms, and so it changes only when the number of piles doubles.
fn most_listed(position: &Position) -> usize {
    Asked::most_listed(1 << position.piles().len().max(1).ilog2())
}

/// The terms for the outcomes of many positions.
fn outcomes(subject: &Subject) -> Terms {
    Terms {
        play: subject.play,
        metric: Some(Metric::Outcome),
        seconds: Some(CELL_SECONDS),
        most_listed: Asked::most_listed(1),
    }
}
