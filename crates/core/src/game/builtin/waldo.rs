//! Waldo Nim, from the rec.puzzles archive.

pub mod rule;

use std::borrow::Cow;

use super::family::{Entry, Family};
use crate::game::{Facts, Form, Game, Sink, Theorem, takes};
use crate::value::{Order, Play};

const RULES: &str = "The piles stand in a row that never rises. Take the same number from each of \
    the last few piles, at most as many as the last pile holds. An emptied pile leaves the row.";

const COMPLETE_RULE: Theorem = Theorem {
    name: "the complete rule for Waldo Nim",
    outcome: rule::outcome,
    grundy: None,
    // A loss that is not empty ends in q piles of q. So a move to one empties the last run, or leaves
    // its piles as large as they are many.
    candidates: |row, sink| {
        let Some(&last) = row.last() else { return };
        let (run, mut child) = (row.iter().filter(|&&pile| pile == last).count(), row.to_vec());
        for piles in 1..=row.len() {
            let first = row.len() - piles;
            for take in [last, last - piles.min(run) as i64].into_iter().filter(|&take| take > 0) {
                child[first..].iter_mut().zip(&row[first..]).for_each(|(now, was)| *now = was - take);
                sink(&child);
            }
        }
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Waldo;

impl Family for Waldo {
    const ENTRIES: &[Entry] = &[Entry { usage: "waldo", example: "waldo", rules: RULES }];

    fn parse(_: &str, _: &str) -> Result<Self, String> {
        Ok(Self)
    }

    fn title(&self) -> String {
        "Waldo Nim".to_owned()
    }
}

impl Game for Waldo {
    fn name(&self) -> &str {
        "waldo"
    }

    fn order(&self) -> Order {
        Order::Row
    }

    fn default_play(&self) -> Play {
        Play::Misere
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        let mut child = position.to_vec();
        for amount in 1..=position.last().copied().unwrap_or(0) {
            for i in (0..position.len()).rev() {
                child[i] = position[i].saturating_sub(amount);
                sink(&child);
            }
            child.copy_from_slice(position);
        }
    }

    fn facts(&self) -> Facts {
        Facts { form: Form::SameFromLastPiles, theorem: Some(COMPLETE_RULE), ..Facts::default() }
    }

    fn most_moves(&self, position: &[u32]) -> Option<u64> {
        let piles = position.iter().filter(|&&pile| pile > 0);
        Some(piles.clone().min().map_or(0, |&last| u64::from(last) * piles.count() as u64))
    }

    /// A row that never rises stays so under these rules, which allow any row.
    fn rule_text(&self) -> Option<Cow<'_, str>> {
        Some("piles: row\nplay: misere\neach a -> a - k if index + size - 1 = length\n".into())
    }

    fn describe(&self, from: &[u32], to: &[u32]) -> Option<String> {
        let mut takes = takes(from, to);
        let (_, taken) = takes.next()?;
        Some(match 1 + takes.count() {
            1 => format!("take {taken} from the last pile"),
            piles => format!("take {taken} from each of the last {piles} piles"),
        })
    }
}
