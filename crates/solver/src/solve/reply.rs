//! The JSON of an answer. Its fields are kept for good.

use heapbase_lookup::WideMove;
use heapbase_lookup::internal::{PeriodFields, WideMoves, position_entries, value_entries};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::solution::Solution;

/// What `solve --json` prints.
pub struct Reply<'a> {
    /// The game's name, with its parameters.
    game: &'a str,
    solution: &'a Solution<WideMove>,
    winning: Option<&'a [WideMove]>,
    moves: Option<&'a [WideMove]>,
}

impl<'a> Reply<'a> {
    pub fn new(game: &'a str, solution: &'a Solution<WideMove>) -> Self {
        Self { game, solution, winning: Some(solution.winning()), moves: solution.moves() }
    }

    /// With no moves, winning or other.
    #[must_use]
    pub fn without_moves(self) -> Self {
        Self { winning: None, moves: None, ..self }
    }

    /// Without the list of every move, and then with fewer winning moves, as far as the JSON would pass so many `bytes`.
    #[must_use]
    pub fn within(mut self, bytes: usize) -> Self {
        let fits = |reply: &Self| serde_json::to_vec(reply).is_ok_and(|json| json.len() < bytes);
        if !fits(&self) {
            self.moves = None;
        }
        while let Some(winning @ [_, _, ..]) = self.winning.filter(|_| !fits(&self)) {
            self.winning = Some(&winning[..winning.len() * 3 / 4]);
        }
        self
    }
}

impl Serialize for Reply<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, solution, play) =
            (serializer.serialize_map(None)?, self.solution, self.solution.play());
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("play", play.name())?;
        position_entries(&mut map, "piles", solution.position())?;
        value_entries(&mut map, solution.value())?;
        solution.class().map_or(Ok(()), |class| map.serialize_entry("class", class.name()))?;
        solution
            .period()
            .map_or(Ok(()), |period| map.serialize_entry("period", &PeriodFields::from(period)))?;
        map.serialize_entry("method", solution.method().name())?;
        if let Some(winning) = self.winning {
            map.serialize_entry("winning", &WideMoves(winning, play))?;
            map.serialize_entry(
                "all_winning",
                &(solution.all_winning() && winning.len() == solution.winning().len()),
            )?;
        }
        self.moves.map_or(Ok(()), |moves| map.serialize_entry("moves", &WideMoves(moves, play)))?;
        map.end()
    }
}
