//! The game and the play that a row says it is of, against those that are being probed.

use heapbase_core::text::PositionError;
use heapbase_core::text::cells::{bare, piles_in};
use heapbase_lookup::{BuiltIn, Info, Play};

/// The names of the columns that say what a row is of, in the order that [`Subject::check`] takes their cells.
pub const SUBJECT_COLUMNS: [&str; 2] = ["game", "play"];

/// What the rows are answered under.
pub struct Subject<'a> {
    /// `None` if there is no table, so that no row gets an answer.
    pub table: Option<&'a Info>,
    /// The names of the games in the table folder.
    pub known_games: Vec<&'a str>,
}

impl Subject<'_> {
    /// Fails if a row's cells plainly name another game or play. Other text, such as `3` or `final`, is a label.
    pub fn check(&self, [game, play]: [&str; 2]) -> Result<(), PositionError> {
        let Some(table) = self.table else { return Ok(()) };
        let (game, play) = (bare(game), bare(play));
        let (column, stated, probed) = if self.is_other_game(game, table) {
            ("game", game, table.game())
        } else if !play.is_empty() && play.parse().is_ok_and(|play: Play| play != table.play()) {
            ("play", play, table.play().name())
        } else {
            return Ok(());
        };
        Err(PositionError::new(format!(
            "the row's {column} is {stated}, and the table's is {probed}: probe a table of that {column}, or name the \
             piles with --columns to answer the row here"
        )))
    }

    fn is_other_game(&self, name: &str, table: &Info) -> bool {
        if name.is_empty() || name.eq_ignore_ascii_case(table.game()) || piles_in(name).is_some() {
            return false;
        }
        match name.parse::<BuiltIn>() {
            Ok(game) => table.built_in() != Some(&game),
            Err(_) => self.known_games.iter().any(|known| known.eq_ignore_ascii_case(name)),
        }
    }
}
