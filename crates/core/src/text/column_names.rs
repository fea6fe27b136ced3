//! What the name of a column says.
//!
//! A *series* is a set of names that count piles in one way, from the first and without a gap: `pile1, pile2`,
//! `a, b, c`, `h0, h1` or `First, Second`.

/// The columns that say something about a position, and are no part of it.
const LABELS: [&str; 11] =
    ["id", "index", "label", "name", "game", "play", "outcome", "margin", "remoteness", "grundy", "lead"];
/// The words that mean a pile and nothing else.
const PILE_NOUNS: [&str; 2] = ["pile", "heap"];
/// The words that programs number for want of a name.
const MADE_UP_NOUNS: [&str; 2] = ["column", "col"];
/// The words that mean a pile once they are numbered.
const OTHER_NOUNS: [&str; 4] = ["size", "row", "place", "stack"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// Whether a column has no name, or one that a program made up for that.
pub fn is_unnamed(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    name.is_empty() || name == "#" || name.starts_with("unnamed:")
}

/// Whether a column's name, such as `id` or `margin`, says that it is no pile.
pub fn is_label(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    LABELS.contains(&name.strip_prefix("given_").unwrap_or(&name))
}

/// Whether a word is what a spreadsheet calls the sum of other cells.
pub fn is_sum(word: &str) -> bool {
    ["total", "totals", "grand total", "sum"].iter().any(|sum| sum.eq_ignore_ascii_case(word))
}

/// Whether a column of this name may hold whole positions.
pub fn names_position(name: &str) -> bool {
    ["piles", "heaps", "position", "positions"].iter().any(|word| word.eq_ignore_ascii_case(name.trim()))
}

/// Whether a name says outright that its column is one pile: `heap`, `Pile 2`, `pile_a`.
pub fn names_pile(name: &str) -> bool {
    Member::of(name).is_some_and(|member| member.says_pile())
}

/// Whether a name has the word `pile` or `heap` in it.
pub(super) fn mentions_pile(name: &str) -> bool {
    words(name).iter().any(|word| PILE_NOUNS.contains(&word.as_str()))
}

/// The columns of the best series among `names`, in the piles' order.
pub fn pile_columns(names: &[impl AsRef<str>]) -> Vec<usize> {
    Series::among(names).map(|series| series.columns).unwrap_or_default()
}

/// A name without the remark in brackets at its end, and that remark.
fn split_remark(name: &str) -> (&str, &str) {
    name.trim().strip_suffix(')').and_then(|name| name.rsplit_once('(')).unwrap_or((name, ""))
}

/// A name's runs of letters and of digits, in lower case, without its remark.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = split_remark(name).0.to_lowercase().chars().collect();
    let runs =
        letters.chunk_by(|a, b| (a.is_alphabetic(), a.is_numeric()) == (b.is_alphabetic(), b.is_numeric()));
    let mut words = Vec::new();
    for word in runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter) {
        match word.split_at_checked(4) {
            Some((noun, letter)) if PILE_NOUNS.contains(&noun) && letter.len() == 1 && letter != "s" => {
                words.extend([noun.to_owned(), letter.to_owned()]);
            }
            _ => words.push(word),
        }
    }
    words
}

/// How a series counts.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Counting {
    /// Not at all: `heap`.
    Alone,
    /// `a, b, c`, with `a` as 1.
    Letters,
    /// `1, 2, 3` or `first, second`, beside these other words.
    Numbers(Vec<String>),
}

/// A name that could stand in a series.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Member {
    /// Empty if the name has none.
    noun: String,
    counting: Counting,
    number: u32,
    /// The remark that the whole series must share, since `c (total)` does not follow `a, b`.
    remark: String,
}

impl Member {
    fn of(name: &str) -> Option<Self> {
        let is_noun = |word: &String| {
            PILE_NOUNS.iter().chain(&MADE_UP_NOUNS).chain(&OTHER_NOUNS).any(|noun| noun == word)
        };
        let (nouns, rest): (Vec<_>, Vec<_>) = words(name).into_iter().partition(is_noun);
        let noun = nouns.into_iter().next().unwrap_or_default();
        let says_pile = PILE_NOUNS.contains(&noun.as_str());
        let number = |word: &str| {
            word.parse()
                .ok()
                .or_else(|| ORDINALS.iter().zip(1..).find(|(it, _)| **it == word).map(|(_, n)| n))
        };
        let is_letter = |word: &str| matches!(word.as_bytes(), [b'a'..=b'z']);
        let (counting, number) = match &rest[..] {
            [] if says_pile || noun == "size" => (Counting::Alone, 1),
            [letter] if is_letter(letter) => (Counting::Letters, letter_number(letter.as_bytes()[0])),
            [letter, digits] if is_letter(letter) => {
                (Counting::Numbers(vec![letter.clone()]), number(digits)?)
            }
            [digits, ending] if ["st", "nd", "rd", "th"].contains(&ending.as_str()) => {
                (Counting::Numbers(Vec::new()), number(digits)?)
            }
            [digits, more @ ..] if says_pile || more.is_empty() => {
                (Counting::Numbers(more.to_vec()), number(digits)?)
            }
            _ => return None,
        };
        // A name that says "pile" outright may have a remark of its own, as in `heap1 (left)`.
        let mut remark = split_remark(name).1.trim().to_lowercase();
        if says_pile && !is_sum(&remark) {
            remark.clear();
        }
        Some(Self { noun, counting, number, remark })
    }

    fn says_pile(&self) -> bool {
        PILE_NOUNS.contains(&self.noun.as_str())
    }

    fn starts_series(&self) -> bool {
        match self.counting {
            Counting::Letters if !self.says_pile() => b"amnx".map(letter_number).contains(&self.number),
            _ => self.number <= 1,
        }
    }
}

fn letter_number(letter: u8) -> u32 {
    u32::from(letter - b'a') + 1
}

pub(super) struct Series {
    first: Member,
    /// In the piles' order.
    pub columns: Vec<usize>,
}

impl Series {
    /// The longest series among `names`, unless another is explicit.
    pub fn among(names: &[impl AsRef<str>]) -> Option<Self> {
        let members: Vec<_> = names.iter().map(|name| Member::of(name.as_ref())).collect();
        // Of two columns with one name, the first stays.
        let columns: std::collections::HashMap<&Member, usize> = members
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(at, member)| Some((member.as_ref()?, at)))
            .collect();
        let series = columns.keys().filter(|member| member.starts_series()).map(|&first| {
            let column = |number| columns.get(&Member { number, ..first.clone() }).copied();
            Self { first: first.clone(), columns: (first.number..).map_while(column).collect() }
        });
        series.max_by_key(|series| (series.is_explicit(), series.columns.len(), series.columns[0]))
    }

    /// Whether the names number piles in so many words, so that other columns are plainly something else.
    pub fn is_explicit(&self) -> bool {
        self.first.says_pile() && self.first.counting != Counting::Alone
    }

    /// Whether a program made the names up, so that they say nothing.
    pub fn is_made_up(&self) -> bool {
        MADE_UP_NOUNS.contains(&self.first.noun.as_str())
    }

    /// Whether `name` would be the next pile's in some other way of counting.
    pub fn is_followed_by(&self, name: &str) -> bool {
        Member::of(name).is_some_and(|member| member.number as usize == self.columns.len() + 1)
    }
}
