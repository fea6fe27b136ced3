//! What a built-in game's module gives to the list, and what those modules share.

use crate::game::Game;

/// A built-in game, for listing.
#[derive(Debug)]
pub struct Entry {
    /// The name, with placeholders for parameters.
    pub usage: &'static str,
    /// A name that parses.
    pub example: &'static str,
    pub rules: &'static str,
}

impl Entry {
    /// The name, without parameters.
    pub fn name(&self) -> &'static str {
        self.usage.split(':').next().unwrap_or(self.usage)
    }
}

/// The games of one module.
pub trait Family: Game + Sized {
    const ENTRIES: &'static [Entry];

    /// The game of one of the entries' names. Only an entry with a placeholder gets parameters.
    fn parse(name: &str, parameters: &str) -> Result<Self, String>;

    /// A heading for this game.
    fn title(&self) -> String {
        capitalised(self.name())
    }

    /// This game's rules, with its parameters filled in.
    fn rules_in_words(&self) -> String {
        let entry = Self::ENTRIES.iter().find(|entry| entry.name() == self.name());
        entry.map_or("", |entry| entry.rules).to_owned()
    }
}

pub fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

/// The last of each run of equal heaps: taking from the others gives the same positions.
pub fn distinct_heaps(position: &[u32]) -> impl Iterator<Item = usize> {
    (0..position.len()).filter(|&i| position.get(i + 1) != Some(&position[i]))
}
