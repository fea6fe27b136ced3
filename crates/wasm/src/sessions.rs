//! The solver's sessions, which are kept so that the moves of one game share their work.

use std::ops::ControlFlow;

use heapbase_core::text::grouped;
use heapbase_core::{Metric, Play};
use heapbase_solver::{Report, Resources, Session, Terms};

use crate::games::Subject;

/// A game that is being played needs a session for its values, and another for its longest game.
const KEPT: usize = 2;

/// Hears how the work stands, in a line of words.
pub type Progress<'a> = &'a mut dyn FnMut(&str);

pub struct Sessions {
    pub resources: Resources,
    /// The session that was used last comes last.
    kept: Vec<Kept>,
}

type Key = (Play, Option<Metric>, Option<f64>, usize);

fn key(terms: Terms) -> Key {
    (terms.play, terms.metric, terms.seconds, terms.most_listed)
}

struct Kept {
    subject: (String, Option<String>),
    terms: Key,
    session: Session<'static>,
}

impl Sessions {
    pub fn new(resources: Resources) -> Self {
        Self { resources, kept: Vec::new() }
    }

    /// The session of `subject` under `terms`.
    pub fn of(&mut self, subject: &Subject, terms: Terms) -> &mut Session<'static> {
        let key = key(terms);
        // The work on another game is not worth its memory.
        self.kept.retain(|kept| kept.subject == subject.key);
        let found = self.kept.iter().position(|kept| kept.terms == key).map(|at| self.kept.remove(at));
        self.kept.drain(..self.kept.len().saturating_sub(KEPT - 1));
        self.kept.push(found.unwrap_or_else(|| Kept {
            subject: subject.key.clone(),
            terms: key,
            session: Session::new(subject.game.clone(), terms, self.resources.clone()),
        }));
        let last = self.kept.len() - 1;
        &mut self.kept[last].session
    }

    /// Whether that session is kept from an earlier question.
    pub fn has(&self, subject: &Subject, terms: Terms) -> bool {
        self.kept.iter().any(|kept| kept.subject == subject.key && kept.terms == key(terms))
    }

    /// The seconds on the host's clock.
    pub fn clock(&self) -> impl Fn() -> f64 + use<> {
        let host = self.resources.host.clone();
        move || host.clock().as_secs_f64()
    }
}

/// An observer that puts each report in words, and stops the work once `go_on` says no.
pub fn observer<'a>(
    progress: Progress<'a>,
    go_on: impl Fn() -> bool + 'a,
) -> impl FnMut(Report<'_>) -> ControlFlow<()> + 'a {
    move |report| {
        match report {
            Report::Notice(text) | Report::Status(text) => progress(text),
            Report::Progress { solved, positions } => {
                progress(&format!("solving: {} of {} positions", grouped(solved), grouped(positions)));
            }
        }
        if go_on() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
