//! Theorems: finding them, and keeping the last few so that later answers rest on them.

use heapbase_core::game::{Period, complete};
use heapbase_core::{Metric, Play, Position};
use heapbase_lookup::Table;
use heapbase_lookup::internal::kinds::quotient::Figures;
use heapbase_solver::proof::{self, Request};
use heapbase_solver::{Resources, Session, Terms, quotient};
use heapbase_view::{Fields, Spot, Theorem, bad_request, exact_json, named};
use serde::Serialize;

use crate::games::Subject;
use crate::sessions::{Progress, observer};
use crate::trouble::Trouble;

const KEPT: usize = 4;
/// How long the explorer looks for a theorem, and the share of that time for a quotient or a period.
const USUAL_SECONDS: f64 = 20.0;
const SUMS_SHARE: f64 = 0.4;
/// The most Grundy values that are shown of a period, and how many stand in a line.
const MOST_SHOWN: u32 = 1000;
const IN_LINE: u32 = 20;

pub struct Theorems {
    resources: Resources,
    /// The newest comes first.
    kept: Vec<(Subject, Table)>,
}

#[derive(Serialize)]
struct QuotientReply<'a> {
    game: &'a str,
    #[serde(flatten)]
    figures: Figures,
    stop: &'static str,
    text: String,
}

#[derive(Serialize)]
struct GenusReply<'a> {
    game: &'a str,
    play: &'static str,
    #[serde(flatten)]
    position: Spot,
    outcome: &'static str,
    genus: String,
    method: &'static str,
}

impl Theorems {
    pub fn new(resources: Resources) -> Self {
        Self { resources, kept: Vec::new() }
    }

    /// A theorem that gives the `metric` of `position`.
    pub fn holding(&self, subject: &Subject, metric: Option<Metric>, position: &Position) -> Option<&Table> {
        let gives = |table: &Table| {
            metric.is_none_or(|metric| [Metric::Outcome, table.info().metric()].contains(&metric))
        };
        let mut tables =
            self.kept.iter().filter(|(known, _)| known.key == subject.key).map(|(_, table)| table);
        tables.find(|table| table.info().play() == subject.play && gives(table) && table.holds_at(position))
    }

    /// What `prove --json` prints, with the result as `text` in place of a path.
    pub fn prove(
        &mut self,
        subject: &Subject,
        fields: &Fields,
        progress: Progress,
    ) -> Result<Vec<u8>, Trouble> {
        let mut request = Request::new(&*subject.game, fields.number("piles")?.unwrap_or(0));
        request.seconds = fields.number("seconds")?.unwrap_or(request.seconds);
        let claim = &mut request.claim;
        claim.play = subject.play;
        claim.metric = named(fields.text("metric"))?.unwrap_or(claim.metric);
        claim.losses = fields.text("losses").map(String::from);
        claim.numeration = fields.text("numeration").map(str::parse).transpose().map_err(bad_request)?;
        let verdict =
            proof::prove(&*subject.game, &request, &self.resources, &mut observer(progress, || true))?;
        let (mut reply, mut text) = (verdict.json(None), verdict.to_string());
        if let Some(shown) = verdict.result.ok().and_then(|table| self.keep(subject, table)?.text) {
            text += &format!("\n\n{shown}");
        }
        reply["text"] = text.into();
        reply.as_object_mut().map(|reply| reply.remove("path"));
        Ok(exact_json(&reply))
    }

    /// What `quotient --json` prints, with the result as `text` in place of a path.
    pub fn quotient(
        &mut self,
        subject: &Subject,
        fields: &Fields,
        progress: Progress,
    ) -> Result<Vec<u8>, Trouble> {
        let (to_heap, seconds) = (fields.number("toHeap")?, fields.number("seconds")?);
        let found = quotient::find(
            &*subject.game,
            to_heap,
            seconds,
            &self.resources,
            &mut observer(progress, || true),
        )?;
        let (figures, text) = (found.quotient().figures(), found.quotient().text());
        self.keep(subject, found.table);
        Ok(exact_json(&QuotientReply { game: &subject.label, figures, stop: found.stop.name(), text }))
    }

    /// What `solve --metric genus --json` prints.
    pub fn genus(&self, subject: &Subject, fields: &Fields, progress: Progress) -> Result<Vec<u8>, Trouble> {
        let (game, play, seconds) = (&*subject.game, subject.play, fields.number("seconds")?);
        if play == Play::Score {
            return Err(bad_request("a genus is of normal or misere play, not of a score").into());
        }
        let position = complete(game, &fields.position()?)?;
        let genus =
            quotient::genus(game, &position, seconds, &self.resources, &mut observer(progress, || true))?;
        Ok(exact_json(&GenusReply {
            game: &subject.label,
            play: play.name(),
            position: Spot(position),
            outcome: genus.outcome(play).name(),
            genus: genus.to_string(),
            method: "search",
        }))
    }

    /// For the explorer: a theorem for any number of heaps, or else for the position's number of piles. Failing both, a
    /// quotient up to some heap, or what was tried.
    pub fn any(
        &mut self,
        subject: &Subject,
        fields: &Fields,
        progress: Progress,
    ) -> Result<Theorem, Trouble> {
        let (game, seconds) = (&*subject.game, fields.number("seconds")?.unwrap_or(USUAL_SECONDS));
        let (piles, mut partial) = (fields.position()?.piles().len().max(1) as u32, None);
        if quotient::has_shape(game) && subject.play == Play::Misere {
            let (last, watch) = (quotient::USUAL_LAST_HEAP, &mut observer(progress, || true));
            if let Ok(found) = quotient::attempt(game, last, SUMS_SHARE * seconds, &self.resources, watch) {
                let is_periodic = found.quotient().figures().period.is_some();
                partial = self.keep(subject, found.table);
                if let Some(theorem) = partial.take_if(|_| is_periodic) {
                    return Ok(theorem);
                }
            }
        } else if let Some(theorem) = self.period(subject, SUMS_SHARE * seconds, progress) {
            return Ok(theorem);
        }
        let mut request = Request { seconds: (1.0 - SUMS_SHARE) * seconds, ..Request::new(game, piles) };
        request.claim.play = subject.play;
        let (summary, text) =
            match proof::prove(game, &request, &self.resources, &mut observer(progress, || true)) {
                Ok(verdict) => match (verdict.to_string(), verdict.result) {
                    (text, Err(failure)) => (failure.reason, Some(text)),
                    (_, Ok(table)) => {
                        return self.keep(subject, table).ok_or_else(|| bad_request("no theorem").into());
                    }
                },
                Err(error) => (error.to_string(), None),
            };
        let summary = format!("No theorem was found: {summary}.");
        Ok(partial.unwrap_or(Theorem { found: false, kind: "automaton", summary, text }))
    }

    /// The period of the Grundy values of single heaps, if one is proved within so many `seconds`.
    fn period(&self, subject: &Subject, seconds: f64, progress: Progress) -> Option<Theorem> {
        subject
            .game
            .take_and_break()
            .filter(|moves| moves.greatest() < u32::MAX && subject.play == Play::Normal)?;
        let terms = Terms {
            play: Play::Normal,
            metric: Some(Metric::Grundy),
            seconds: Some(seconds),
            most_listed: 0,
        };
        let (mut session, clock) =
            (Session::new(subject.game.clone(), terms, self.resources.clone()), || {
                self.resources.host.clock()
            });
        let started = clock();
        let watch = &mut observer(progress, || (clock() - started).as_secs_f64() < seconds);
        // Only a period answers a heap so far past any table.
        let period @ Period { start, length, .. } =
            session.solve(&Position::new([i64::MAX]), None, watch).ok()?.period()?;
        let mut text = String::from("Heap   Grundy values");
        for heap in 0..(start + length).min(MOST_SHOWN) {
            if heap % IN_LINE == 0 {
                text += &format!("\n{heap:>4} ");
            }
            text += &format!(" {:>2}", session.value(&Position::new([heap.into()]), watch).ok()?.grundy()?);
        }
        let summary = format!(
            "Proved: the Grundy values of single heaps have a {period}. A position is a loss just if its heaps' values xor to 0."
        );
        Some(Theorem { found: true, kind: "period", summary, text: Some(text) })
    }

    fn keep(&mut self, subject: &Subject, table: Table) -> Option<Theorem> {
        let theorem = Theorem::of_table(&table);
        self.kept.truncate(KEPT - 1);
        self.kept.insert(0, (subject.clone(), table));
        theorem
    }
}
