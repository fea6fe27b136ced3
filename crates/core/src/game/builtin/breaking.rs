//! Games that split heaps: the octal games, Grundy's game and Lasker's Nim.

use super::family::{Entry, Family, capitalised};
use crate::game::describe::listed;
use crate::game::{Amounts, Facts, Game, Length, Sink, TakeAndBreak};
use crate::value::{Metric, Order};

/// The most digits after an octal code's point.
const MAX_DIGITS: usize = 1000;

/// The octal games that have names.
const CODES: [(&str, &str); 5] = [
    ("kayles", "0.77"),
    ("dawsons-chess", "0.137"),
    ("dawsons-kayles", "0.07"),
    ("treblecross", "0.007"),
    ("officers", "0.6"),
];

const fn named(name: &'static str, rules: &'static str) -> Entry {
    Entry { usage: name, example: name, rules }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Breaking {
    name: String,
    /// Empty for a game with a name of its own.
    code: String,
    moves: TakeAndBreak,
}

impl Family for Breaking {
    const ENTRIES: &[Entry] = &[
        Entry {
            usage: "octal:CODE",
            example: "octal:0.77",
            rules: "Digit k after the point says how k counters may be taken from one heap. It adds 1 if \
                they may be all of it, 2 if they may leave one heap, and 4 if they may leave two. A 4 \
                before the point lets a heap be split with nothing taken.",
        },
        named(
            "kayles",
            "Each heap is a row of pins. Knock down one pin or two neighbours, which may part the row \
                (octal:0.77).",
        ),
        named(
            "dawsons-chess",
            "Each heap is a row of pins. Knock down one pin with the pins next to it, which may part the \
                row (octal:0.137).",
        ),
        named(
            "dawsons-kayles",
            "Each heap is a row of pins. Knock down two neighbours, which may part the row (octal:0.07).",
        ),
        named(
            "treblecross",
            "Each heap is a row of pins. Knock down three neighbours, which may part the row (octal:0.007). \
                An empty strip of n cells, on which three crosses in a row win, is a heap of n + 2.",
        ),
        named(
            "officers",
            "Take one counter from a heap, and leave the rest as one heap or two. A heap of 1 has no move \
                (octal:0.6).",
        ),
        named("grundy", "Split one heap into two of different sizes. Nothing is taken."),
        named("lasker", "Take any number from one heap, or split one heap in two."),
    ];

    fn parse(name: &str, parameters: &str) -> Result<Self, String> {
        let splitting = |amounts| TakeAndBreak { split: vec![0], ..TakeAndBreak::subtracting(amounts) };
        let (code, moves) = match (name, CODES.iter().find(|(named, _)| *named == name)) {
            ("grundy", _) => (String::new(), TakeAndBreak { unequal: true, ..splitting(Amounts::NONE) }),
            ("lasker", _) => (String::new(), splitting(Amounts::any())),
            (_, Some((_, code))) => (String::new(), octal(code)),
            (_, None) => canonical(parameters).map(|code| (code.clone(), octal(&code)))?,
        };
        Ok(Self { name: name.to_owned(), code, moves })
    }

    fn title(&self) -> String {
        match self.name.as_str() {
            "octal" => format!("Octal game {}", self.code),
            "dawsons-chess" => "Dawson's chess".to_owned(),
            "dawsons-kayles" => "Dawson's Kayles".to_owned(),
            "grundy" => "Grundy's game".to_owned(),
            "lasker" => "Lasker's Nim".to_owned(),
            name => capitalised(name),
        }
    }

    fn rules_in_words(&self) -> String {
        let entry = Self::ENTRIES.iter().find(|entry| entry.usage == self.name);
        entry.map_or_else(|| spelled_out(&self.code), |entry| entry.rules.to_owned())
    }
}

/// Whether `text` is digits with a point among them, as a game's octal code is printed.
pub fn is_code(text: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = text.trim().split_once(['.', '·']);
    parts.is_some_and(|(before, after)| digits(before) && digits(after) && before.len() + after.len() > 0)
}

/// An octal code with its leading digit and without trailing zeros. Books print the point as `·`.
fn canonical(text: &str) -> Result<String, String> {
    let text = text.trim();
    let (before, digits) = text.split_once(['.', '·', ',']).unwrap_or((text, ""));
    let fault = if before.is_empty() && digits.is_empty() {
        "octal needs a code".to_owned()
    } else if !["", "0", "4"].contains(&before) {
        "an octal code starts with \"0.\" or \"4.\"".to_owned()
    } else if !digits.bytes().all(|digit| (b'0'..=b'7').contains(&digit)) {
        "an octal code has only the digits 0 to 7 after its point".to_owned()
    } else if digits.len() > MAX_DIGITS {
        format!("an octal code has at most {MAX_DIGITS} digits after its point")
    } else {
        return Ok(format!("{before:0>1}.{:0>1}", digits.trim_end_matches('0')));
    };
    Err(format!("{fault}, as in octal:0.77"))
}

/// Each take, from 0, with its digit in a canonical code.
fn digits(code: &str) -> impl Iterator<Item = (u32, u32)> {
    (0..).zip(code.chars().filter_map(|digit| digit.to_digit(8)))
}

/// A sentence for each digit.
fn spelled_out(code: &str) -> String {
    let sentence = |(take, digit): (u32, u32)| {
        let results = [(1, "nothing"), (2, "one heap"), (4, "two heaps")].into_iter();
        let allowed: Vec<_> = results.filter(|(bit, _)| digit & bit != 0).map(|(_, words)| words).collect();
        match take {
            0 => "Split a heap in two.".to_owned(),
            _ => format!("Take {take} from a heap, leaving {} in its place.", listed(&allowed, "or")),
        }
    };
    let sentences: Vec<String> = digits(code).filter(|&(_, digit)| digit > 0).map(sentence).collect();
    let heading = if sentences.is_empty() { "There is no move." } else { "A move is one of these." };
    format!("{heading} {}", sentences.join(" ")).trim_end().to_owned()
}

/// The moves of a canonical code.
fn octal(code: &str) -> TakeAndBreak {
    let with = |bit: u32| digits(code).filter(move |(_, digit)| digit & bit != 0).map(|(take, _)| take);
    let amounts = |bit| Amounts::of(with(bit).map(|take| take..=take));
    TakeAndBreak { whole: amounts(1), part: amounts(2), split: with(4).collect(), unequal: false }
}

impl Game for Breaking {
    fn name(&self) -> &str {
        &self.name
    }

    fn parameters(&self) -> String {
        self.code.clone()
    }

    fn order(&self) -> Order {
        Order::Heaps
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        self.moves.moves(position, sink);
    }

    fn default_metric(&self) -> Metric {
        Metric::Grundy
    }

    fn splits(&self) -> bool {
        !self.moves.split.is_empty()
    }

    fn heapwise(&self) -> bool {
        true
    }

    fn facts(&self) -> Facts {
        let length = if self.moves.split.contains(&0) { Length::TwiceTotal } else { Length::Total };
        Facts { length, ..Facts::default() }
    }

    fn most_moves(&self, position: &[u32]) -> Option<u64> {
        Some(position.iter().map(|&heap| self.moves.count(heap)).sum())
    }

    fn take_and_break(&self) -> Option<TakeAndBreak> {
        Some(self.moves.clone())
    }
}
