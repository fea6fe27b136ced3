//! Which game a table is of.

use heapbase_core::game::Origin;
use heapbase_core::game::rules::MAX_RULE_BYTES;
use heapbase_core::text::parse_named_numbers;
use heapbase_core::{BuiltIn, Game, Order, Play, Rules};

const MAX_NAME_BYTES: usize = 64;
const MAX_PARAMETER_BYTES: usize = 1024;

/// What two headers show of their games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Same,
    Different,
    /// Both are a program's, and nothing tells them apart or vouches that they are one.
    Unknown,
}

/// Which game a table is of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub name: String,
    pub parameters: String,
    pub order: Order,
    pub default_play: Play,
    /// `None` for a user's game.
    pub built_in: Option<BuiltIn>,
    /// The text of a rule file.
    pub rules: Option<String>,
    /// The version of a game that a program defines, if the program gives one.
    pub version: Option<String>,
    /// The digest of the moves of a game that a program defines; else 0.
    pub fingerprint: u64,
    /// This flag and the next are what was known of the moves when the table was made.
    pub splits: bool,
    pub heapwise: bool,
}

impl Identity {
    /// The identity of `game`, with the fingerprint left at 0.
    pub fn of(game: &dyn Game) -> Self {
        Self {
            name: game.name().to_owned(),
            parameters: game.parameters(),
            order: game.order(),
            default_play: game.default_play(),
            built_in: BuiltIn::of(game),
            rules: game.rule_text().filter(|_| game.facts().origin == Origin::RuleFile).map(String::from),
            version: game.version().filter(|_| game.facts().origin == Origin::Program),
            fingerprint: 0,
            splits: game.splits(),
            heapwise: game.heapwise(),
        }
    }

    pub fn origin(&self) -> Origin {
        match (&self.built_in, &self.rules) {
            (Some(_), _) => Origin::BuiltIn,
            (_, Some(_)) => Origin::RuleFile,
            _ => Origin::Program,
        }
    }

    /// The game of a rule file, read as a stored text is.
    pub fn parsed_rules(&self) -> Option<Rules> {
        Rules::stored(&self.name, self.rules.as_ref()?).ok()
    }

    /// `rules` with the values that this game gives its parameters. Rules that lack one of those stay as they are.
    pub fn with_own_parameters(&self, rules: Rules) -> Rules {
        let values = parse_named_numbers(&self.parameters).unwrap_or_default();
        if values.is_empty() { rules } else { rules.with(&values).unwrap_or(rules) }
    }

    /// Whether both games have a version, and those differ.
    pub fn has_other_version_than(&self, other: &Self) -> bool {
        self.version.as_ref().zip(other.version.as_ref()).is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// Whether a header says enough to recognise the game again. For a program's game that takes a version.
    pub fn is_recognisable(&self) -> bool {
        self.origin() != Origin::Program || self.version.is_some()
    }

    /// The name and parameters as they are typed: `subtract:1,3,4`.
    pub fn label(&self) -> String {
        match self.parameters.as_str() {
            "" => self.name.clone(),
            parameters => format!("{}:{parameters}", self.name),
        }
    }

    /// Why a header cannot hold this name, these parameters or this version, if it cannot.
    pub fn fault(&self) -> Option<String> {
        if !(1..=MAX_NAME_BYTES).contains(&self.name.len()) || self.name.contains(':') {
            Some(format!("a game's name has 1 to {MAX_NAME_BYTES} bytes, and no colon"))
        } else if self.parameters.len() > MAX_PARAMETER_BYTES {
            Some(format!("a game's parameters have at most {MAX_PARAMETER_BYTES} bytes"))
        } else if self.version.as_ref().is_some_and(|version| version.len() > MAX_RULE_BYTES) {
            Some(format!("a game's version has at most {MAX_RULE_BYTES} bytes"))
        } else if self.label().contains(char::is_control) {
            Some("a game's name and parameters have no control characters".to_owned())
        } else {
            None
        }
    }
}
