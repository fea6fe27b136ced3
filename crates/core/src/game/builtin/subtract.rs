//! Subtraction games.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::family::{Entry, Family, distinct_heaps};
use crate::game::describe::listed;
use crate::game::{Amounts, Facts, Game, Length, Sink, TakeAndBreak};
use crate::value::Order;

const RULES: &str = "Take one of the listed amounts from one heap. They are numbers and ranges such as \
    3-14, or squares, or primes. A position with counters may have no move.";

/// The room for parameters in a table's header.
const MAX_LIST_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtract(Amounts);

impl Family for Subtract {
    const ENTRIES: &[Entry] = &[Entry { usage: "subtract:A,B,...", example: "subtract:1,3,4", rules: RULES }];

    fn parse(_: &str, text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase().replace(['–', '−'], "-").replace("..", "-").replace(" - ", "-");
        let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
        let ranges: Option<Vec<_>> = words.map(range).collect();
        match (text.as_str(), ranges) {
            ("squares", _) => Ok(Self(Amounts::Squares)),
            ("primes", _) => Ok(Self(Amounts::Primes)),
            (_, Some(ranges)) if ranges.iter().any(RangeInclusive::is_empty) => {
                Err("a range of amounts starts with the lesser, as in subtract:3-14".to_owned())
            }
            (_, Some(ranges)) if !ranges.is_empty() => Ok(Self(Amounts::of(ranges))),
            _ => {
                Err("subtract needs a list of amounts, each 1 or more, as in subtract:1,3,4, subtract:3-14, \
                subtract:squares or subtract:primes"
                    .to_owned())
            }
        }
    }

    fn title(&self) -> String {
        format!("Take {}", self.in_words())
    }

    fn rules_in_words(&self) -> String {
        format!("Take {} from one heap.", self.in_words())
    }
}

impl Subtract {
    /// "1, 3 or 5 to 9".
    fn in_words(&self) -> String {
        let run = |run: &RangeInclusive<u32>| match run.end() - run.start() {
            0 | 1 => run.clone().map(|amount| amount.to_string()).collect(),
            _ => vec![format!("{} to {}", run.start(), run.end())],
        };
        match &self.0 {
            Amounts::Runs(runs) => listed(&runs.iter().flat_map(run).collect::<Vec<_>>(), "or"),
            Amounts::Squares => "a square number".to_owned(),
            Amounts::Primes => "a prime number".to_owned(),
        }
    }
}

fn range(word: &str) -> Option<RangeInclusive<u32>> {
    let amount = |text: &str| text.parse().ok().filter(|&amount| amount > 0);
    let (low, high) = word.split_once('-').unwrap_or((word, word));
    Some(amount(low)?..=amount(high)?)
}

impl Game for Subtract {
    fn name(&self) -> &str {
        "subtract"
    }

    /// Each amount in turn if a header has room for that, so that a range and its list are one game.
    fn parameters(&self) -> String {
        let runs = match &self.0 {
            Amounts::Runs(runs) => runs,
            Amounts::Squares => return "squares".to_owned(),
            Amounts::Primes => return "primes".to_owned(),
        };
        let amounts = runs.iter().cloned().flatten().take(MAX_LIST_BYTES);
        let list = amounts.map(|amount| amount.to_string()).collect::<Vec<_>>().join(",");
        if list.len() <= MAX_LIST_BYTES {
            return list;
        }
        let run = |run: &RangeInclusive<u32>| match (run.start(), run.end()) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low}-{high}"),
        };
        runs.iter().map(run).collect::<Vec<_>>().join(",")
    }

    fn order(&self) -> Order {
        Order::Heaps
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        let mut child = position.to_vec();
        for i in distinct_heaps(position) {
            self.0.each_run(position[i], |run| {
                for take in run {
                    child[i] = position[i] - take;
                    sink(&child);
                }
            });
            child[i] = position[i];
        }
    }

    fn heapwise(&self) -> bool {
        true
    }

    fn facts(&self) -> Facts {
        Facts { length: Length::Total, ..Facts::default() }
    }

    fn most_moves(&self, position: &[u32]) -> Option<u64> {
        Some(position.iter().map(|&heap| self.0.count(heap)).sum())
    }

    fn rule_text(&self) -> Option<Cow<'_, str>> {
        let runs = match &self.0 {
            Amounts::Runs(runs) => runs,
            Amounts::Squares => return Some("a -> a - k^2".into()),
            Amounts::Primes => return None,
        };
        let line =
            |run: &RangeInclusive<u32>| format!("a -> a - k for k in {}..{}\n", run.start(), run.end());
        Some(runs.iter().map(line).collect())
    }

    fn take_and_break(&self) -> Option<TakeAndBreak> {
        Some(TakeAndBreak::subtracting(self.0.clone()))
    }
}
