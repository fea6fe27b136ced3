//! The game and the play that a row says it is of, against those that are asked about.

use heapbase_core::game::Features;
use heapbase_core::text::PositionError;
use heapbase_core::text::cells::{bare, piles_in};
use heapbase_lookup::internal::Identity;
use heapbase_lookup::{BuiltIn, Game, Order, Play, Table};

/// The names of the columns that say what a row is of, in the order that [`Subject::check`] takes their cells.
pub const SUBJECT_COLUMNS: [&str; 2] = ["game", "play"];

/// What the rows are answered under. The default has no game, for input of which no row gets an answer.
#[derive(Default)]
pub struct Subject<'a> {
    asked: Option<(Identity, String, Play)>,
    /// The state and the sides that a row may give.
    pub(super) features: Features,
    /// The names of other games that a row may name, such as those in the table folder.
    pub known_games: Vec<&'a str>,
}

impl Subject<'_> {
    pub fn of_game(game: &dyn Game, play: Play) -> Self {
        Self::new(Identity::of(game), play, game.features())
    }

    pub fn of_table(table: &Table) -> Self {
        let (game, play) = (&table.info().header().game, table.info().play());
        table.game().map_or_else(
            |_| Self::new(game.clone(), play, Features::default()),
            |game| Self::of_game(game, play),
        )
    }

    fn new(game: Identity, play: Play, features: Features) -> Self {
        let label = game.label();
        Self { asked: Some((game, label, play)), features, known_games: Vec::new() }
    }

    /// Fails if a row's cells plainly name another game or play. Other text, such as `3` or `final`, is a label.
    pub(super) fn check(&self, [game, play]: [&str; 2]) -> Result<(), PositionError> {
        let Some((own_game, label, own_play)) = &self.asked else { return Ok(()) };
        let (game, play) = (bare(game), bare(play));
        let (column, stated, asked) = if self.is_other_game(game, own_game, label) {
            ("game", game, label.as_str())
        } else if !play.is_empty() && play.parse().is_ok_and(|play: Play| play != *own_play) {
            ("play", play, own_play.name())
        } else {
            return Ok(());
        };
        Err(PositionError::new(format!(
            "the row's {column} is {stated}, and not {asked}: ask about that {column}, or name the piles with \
             --columns to answer the row here"
        )))
    }

    /// Fails if a pile is negative, in a game that has no such piles.
    #[inline]
    pub(super) fn check_signs(&self, piles: &[i64]) -> Result<(), PositionError> {
        let is_signed = || self.asked.as_ref().is_some_and(|(game, ..)| game.order == Order::Tuple);
        match piles.iter().find(|&&pile| pile < 0) {
            Some(negative) if !is_signed() => Err(PositionError::new(format!("\"{negative}\" is negative"))),
            _ => Ok(()),
        }
    }

    fn is_other_game(&self, name: &str, own: &Identity, label: &str) -> bool {
        if name.is_empty() || name.eq_ignore_ascii_case(label) || piles_in(name).is_some() {
            return false;
        }
        match name.parse::<BuiltIn>() {
            Ok(game) => own.built_in != Some(game),
            Err(_) => self.known_games.iter().any(|known| known.eq_ignore_ascii_case(name)),
        }
    }
}
