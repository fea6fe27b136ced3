//! The games that come with heapbase. A new one is a module, and a line in the list.

mod breaking;
mod chomp;
mod family;
mod moore;
mod nim;
mod subtract;
mod waldo;
mod wythoff;

use std::{fmt, str::FromStr};

pub use self::family::Entry;
use self::family::Family;
pub use self::waldo::rule::{RowReader, Run};
use super::definition::{Game, forward_game};
use super::facts::{Facts, Origin};
use crate::value::NameError;

macro_rules! list {
    ($($module:ident::$family:ident,)+) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        enum Kind {
            $($family($module::$family)),+
        }

        impl Kind {
            #[inline]
            fn game(&self) -> &dyn Game {
                match self {
                    $(Self::$family(game) => game),+
                }
            }

            fn title_and_rules(&self) -> (String, String) {
                match self {
                    $(Self::$family(game) => (game.title(), game.rules_in_words())),+
                }
            }
        }

        type Parser = fn(&str, &str) -> Result<Kind, String>;

        const FAMILIES: &[(&[Entry], Parser)] = &[$((
            $module::$family::ENTRIES,
            |name, parameters| $module::$family::parse(name, parameters).map(Kind::$family),
        )),+];
    };
}

list! {
    nim::Nim,
    waldo::Waldo,
    chomp::Chomp,
    wythoff::Wythoff,
    moore::Moore,
    subtract::Subtract,
    breaking::Breaking,
}

/// Every built-in game.
pub fn catalogue() -> impl Iterator<Item = &'static Entry> {
    FAMILIES.iter().flat_map(|&(entries, _)| entries)
}

/// A game that comes with heapbase. Parse it from its name, in any letter case, such as `nim` or
/// `subtract:1,3,4`, or from an octal code such as `0.77`; `heapbase games` lists them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BuiltIn(Kind);

impl BuiltIn {
    /// Nim: take any number from one heap.
    pub const NIM: Self = Self(Kind::Nim(nim::Nim));
    /// Waldo Nim: take the same number from each of the last few piles of a row.
    pub const WALDO: Self = Self(Kind::Waldo(waldo::Waldo));

    /// The built-in game that `game` is, if it is one. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn of(game: &dyn Game) -> Option<Self> {
        let built_in = game.facts().origin == Origin::BuiltIn;
        built_in.then(|| format!("{}:{}", game.name(), game.parameters()).parse().ok())?
    }

    /// A heading, such as "Wythoff's game". Outside the compatibility promise.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        self.0.title_and_rules().0
    }

    /// The rules, with the parameters filled in. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn rules_in_words(&self) -> String {
        self.0.title_and_rules().1
    }
}

impl Game for BuiltIn {
    forward_game!(self => self.0.game());

    fn facts(&self) -> Facts {
        Facts { origin: Origin::BuiltIn, ..self.0.game().facts() }
    }
}

impl FromStr for BuiltIn {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let unnamed = if breaking::is_code(text) { ("octal", text) } else { (text, "") };
        let (name, parameters) = text.split_once(':').unwrap_or(unnamed);
        let name = name.trim().to_lowercase().replace(['\'', '’'], "").replace(' ', "-");
        let found = FAMILIES
            .iter()
            .find_map(|&(entries, parse)| Some((entries.iter().find(|entry| entry.name() == name)?, parse)));
        let kind = match found {
            Some((entry, _)) if entry.usage == name && !parameters.trim().is_empty() => {
                Err(format!("{name} takes no parameters"))
            }
            Some((_, parse)) => parse(&name, parameters),
            None => {
                let names: Vec<&str> = catalogue().map(|entry| entry.usage).collect();
                Err(format!("unknown game {text:?}: the built-in games are {}", names.join(", ")))
            }
        };
        kind.map(Self).map_err(NameError)
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parameters().as_str() {
            "" => f.pad(self.name()),
            parameters => f.pad(&format!("{}:{parameters}", self.name())),
        }
    }
}
