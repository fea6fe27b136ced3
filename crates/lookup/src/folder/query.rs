//! Which of a folder's tables may answer.

use std::path::{Path, PathBuf};

use heapbase_core::game::Origin;
use heapbase_core::{BuiltIn, Game, Metric, NameError, Play, Rules};

use crate::Table;
use crate::format::identity::Identity;

/// Which tables of a [`Folder`](crate::Folder) may answer.
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) subject: Subject,
    /// The rule file, for the commands that are suggested.
    pub(super) file: Option<PathBuf>,
    pub(super) play: Option<Play>,
    pub(super) metric: Option<Metric>,
}

/// The game that a query asks for.
#[derive(Clone, Debug)]
pub enum Subject {
    BuiltIn(BuiltIn),
    Rules(Rules),
    /// A user's game by its name alone, and why that is no built-in game's name.
    Name(String, NameError),
}

impl Query {
    /// Tables of the game so named, in any letter case, and of its default play. The name of a
    /// built-in game means that game.
    pub fn new(game: &str) -> Self {
        let named = |unknown| Subject::Name(game.trim().to_owned(), unknown);
        Self::about(game.parse().map_or_else(named, Subject::BuiltIn))
    }

    /// Tables of just these rules, whatever their comments and spacing, and of their default play. This is the way
    /// to choose where a name stands for two games.
    pub fn rules(rules: &Rules) -> Self {
        Self::about(Subject::Rules(rules.clone()))
    }

    /// Tables of a built-in game, or of just these rules; `None` for a game that a program defines.
    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn of(game: &dyn Game) -> Option<Self> {
        let identity = Identity::of(game);
        match identity.origin() {
            Origin::BuiltIn => identity.built_in.map(Subject::BuiltIn).map(Self::about),
            Origin::RuleFile => identity.parsed_rules().map(Subject::Rules).map(Self::about),
            Origin::Program => None,
        }
    }

    fn about(subject: Subject) -> Self {
        Self { subject, file: None, play: None, metric: None }
    }

    /// Names the rule file in the commands that are suggested. Outside the compatibility promise.
    #[doc(hidden)]
    #[must_use]
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        Self { file: Some(path.as_ref().to_owned()), ..self }
    }

    /// Tables of this play. Those of the other never stand in.
    #[must_use]
    pub fn play(self, play: Play) -> Self {
        Self { play: Some(play), ..self }
    }

    /// Tables of this metric. Without it any will do: margin is preferred, then remoteness, then
    /// Grundy values.
    #[must_use]
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// The game named, if it is built in. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn built_in(&self) -> Option<&BuiltIn> {
        match &self.subject {
            Subject::BuiltIn(game) => Some(game),
            Subject::Rules(_) | Subject::Name(..) => None,
        }
    }

    /// Whether a table of the right game has the right play and metric.
    pub(super) fn allows(&self, table: &Table) -> bool {
        let info = table.info();
        info.play() == self.play.unwrap_or(info.header.game.default_play)
            && self.metric.is_none_or(|metric| metric == info.metric())
    }
}
