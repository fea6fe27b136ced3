//! Nim, the game of Dudeney's match puzzle.

use std::borrow::Cow;

use super::family::{Entry, Family, distinct_heaps};
use crate::game::{Amounts, Facts, Game, Length, Sink, TakeAndBreak, Theorem};
use crate::text::total;
use crate::value::{Order, Outcome, Play};

const RULES: &str = "Take any number from one heap.";

/// C. L. Bouton's rule (1901): a position is a loss when its heaps' xor is 0, except that under
/// misère play the reverse holds where no heap exceeds 1.
const BOUTON: Theorem = Theorem {
    name: "Bouton's rule",
    outcome: |heaps, play| if grundy(heaps, play) == 0 { Outcome::Loss } else { Outcome::Win },
    grundy: Some(grundy),
    candidates: |heaps, sink| {
        let (sum, mut child) = (grundy(heaps, Play::Normal), heaps.to_vec());
        for (i, &heap) in heaps.iter().enumerate() {
            for left in [heap ^ sum, heap ^ sum ^ 1].into_iter().filter(|&left| left < heap) {
                child[i] = left;
                sink(&child);
            }
            child[i] = heap;
        }
    },
};

fn grundy(heaps: &[i64], play: Play) -> i64 {
    let reversed = play == Play::Misere && heaps.iter().all(|&heap| heap <= 1);
    heaps.iter().fold(reversed.into(), |sum, heap| sum ^ heap)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Nim;

impl Family for Nim {
    const ENTRIES: &[Entry] = &[Entry { usage: "nim", example: "nim", rules: RULES }];

    fn parse(_: &str, _: &str) -> Result<Self, String> {
        Ok(Self)
    }
}

impl Game for Nim {
    fn name(&self) -> &str {
        "nim"
    }

    fn order(&self) -> Order {
        Order::Heaps
    }

    fn default_play(&self) -> Play {
        Play::Misere
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        let mut child = position.to_vec();
        for i in distinct_heaps(position) {
            for left in 0..position[i] {
                child[i] = left;
                sink(&child);
            }
            child[i] = position[i];
        }
    }

    fn heapwise(&self) -> bool {
        true
    }

    fn facts(&self) -> Facts {
        Facts { length: Length::Total, theorem: Some(BOUTON), ..Facts::default() }
    }

    fn most_moves(&self, position: &[u32]) -> Option<u64> {
        Some(total(position))
    }

    fn rule_text(&self) -> Option<Cow<'_, str>> {
        Some("a -> a - k\n".into())
    }

    fn take_and_break(&self) -> Option<TakeAndBreak> {
        Some(TakeAndBreak::subtracting(Amounts::any()))
    }
}
