//! A table's game: its rules, and whether another table or game is the same one.

use std::sync::Arc;

use heapbase_core::game::{Origin, fingerprint};
use heapbase_core::{Game, Rules};

use super::open::Table;
use crate::error::{Error, ErrorKind};
use crate::format::identity::Identity;
use crate::format::quotient;
use crate::kinds::quotient::QuotientTable;
use crate::kinds::reachable::Reachable;

impl Table {
    /// Gives a table of your own game its rules, which moves and deep checks need. Values do not.
    ///
    /// Fails with [`ErrorKind::WrongGame`] if the table was made from another game, or before the rules were edited.
    /// A game that a program defines is known by its moves from a sample of 8,192 positions, and by its
    /// [version](Game::version) where both the table and the game have one.
    pub fn with_game(mut self, game: impl Game + 'static) -> Result<Self, Error> {
        if let Some(difference) = self.difference_from(&game) {
            return Err(Error::new(ErrorKind::WrongGame, difference).at(self.path()));
        }
        self.game = Some(Arc::new(game));
        Ok(self)
    }

    /// The rules of the table's game. What they say of splits and single heaps is today's analysis, and the
    /// header's flags govern the table. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn game(&self) -> Result<&dyn Game, Error> {
        self.game.as_deref().ok_or_else(|| {
            let reason = format!(
                "{} is a user's own game, and a table stores values but not rules: moves and deep checks \
                 need the program that defines it (Table::with_game)",
                self.info().game()
            );
            Error::new(ErrorKind::RulesUnknown, reason).at(self.path())
        })
    }

    /// Whether some position has another value in `other`, which shows the tables to be of two games. It compares up
    /// to `most` positions of the smaller table, and none if the plays differ. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn contradicts(&self, other: &Self, most: u64) -> Result<bool, Error> {
        if self.info().play() != other.info().play() {
            return Ok(false);
        }
        // A table with no bound is compared on its first positions.
        let most =
            if self.info().is_unbounded() && other.info().is_unbounded() { most.min(1 << 16) } else { most };
        let smaller_first = self.info().positions() <= other.info().positions();
        let (smaller, larger) = if smaller_first { (self, other) } else { (other, self) };
        larger.check_unchanged()?;
        let mut positions = smaller.iter();
        for _ in 0..most {
            let Some((position, value)) = positions.next_borrowed().transpose()? else { break };
            if !larger.holds(position) {
                continue;
            }
            let theirs = larger.probe(position)?;
            if theirs.outcome() != value.outcome() || theirs.metric() == value.metric() && theirs != value {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `game` has the moves from which a program made this table, as far as the header's sample shows.
    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn has_fingerprint_of(&self, game: &dyn Game) -> bool {
        let stored = self.info().header.game.fingerprint;
        if let Some(kind) = self.kind::<QuotientTable>() {
            return quotient::fingerprint(game, kind.quotient()) == Some(stored);
        }
        match self.kind::<Reachable>() {
            Some(reachable) => reachable.fingerprint(game) == Some(stored),
            None => self.ranking().is_some_and(|ranking| fingerprint(game, ranking) == Ok(stored)),
        }
    }

    /// The rule file that the table stores.
    pub(crate) fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    /// How `game` differs from the table's, if it does.
    fn difference_from(&self, game: &dyn Game) -> Option<String> {
        let (stored, given) = (&self.info().header.game, Identity::of(game));
        let (label, origin) = (stored.label(), stored.origin());
        // A program states its own flags. Those of any other game come from an analysis, which may have improved.
        let terms = |game: &Identity| {
            (
                game.label(),
                game.origin(),
                (origin == Origin::Program).then_some((game.order, game.splits, game.heapwise)),
            )
        };
        if terms(stored) != terms(&given) {
            Some(format!("the table is of {label}, which is not the game {} given", given.label()))
        } else if given.parsed_rules().as_ref() != self.rules() {
            Some(format!("the rules of {label} have changed since this table was generated"))
        } else if stored.has_other_version_than(&given) {
            Some(format!("the table is of another version of {label}"))
        } else if origin == Origin::Program && !self.has_fingerprint_of(game) {
            Some(format!("the moves of {label} have changed since this table was generated"))
        } else {
            None
        }
    }
}

/// The rule file that a header stores. The header's flags are not compared with what today's analysis finds.
pub fn stored_rules(stored: &Identity) -> Result<Option<Rules>, String> {
    let Some(text) = &stored.rules else { return Ok(None) };
    let rules =
        Rules::stored(&stored.name, text).map_err(|error| format!("its rules cannot be read: {error}"))?;
    let agrees = (rules.order(), rules.default_play(), rules.parameters())
        == (stored.order, stored.default_play, stored.parameters.clone());
    if agrees { Ok(Some(rules)) } else { Err("its header does not describe its rules".to_owned()) }
}
