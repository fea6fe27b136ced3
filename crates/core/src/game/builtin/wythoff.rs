//! Wythoff's game.

use std::borrow::Cow;

use super::family::{Entry, Family};
use super::nim::Nim;
use crate::game::{Facts, Game, Sink, Theorem, takes};
use crate::text::total;
use crate::value::{Order, Outcome, Play};

const RULES: &str = "Two heaps. Take any number from one, or the same number from both.";

/// W. A. Wythoff's rule (1907): heaps that differ by d are a loss when the lesser is d times the
/// golden ratio, rounded down. Under misère play 1 0 and 2 2 take the place of 0 0 and 2 1.
const GOLDEN: Theorem = Theorem {
    name: "Wythoff's rule",
    outcome: |heaps, play| {
        let (a, b) = pair(heaps);
        let small = play == Play::Misere && a <= 2;
        let lost = if small { [(1, 0), (2, 2)].contains(&(a, b)) } else { b == golden(a - b) };
        if lost { Outcome::Loss } else { Outcome::Win }
    },
    grundy: None,
    candidates: |heaps, sink| {
        let (a, b) = pair(heaps);
        // A heap is in one loss, as its lesser heap or as its greater.
        let partners = |heap| [golden(heap) + 1, golden(heap) - heap, 0, 1, 2].into_iter();
        let first = partners(b).filter(|&left| left < a).map(|left| [left, b]);
        let second = partners(a).filter(|&left| left < b).map(|left| [a, left]);
        let takes = [golden((a - b).abs()), 0, 2].into_iter().map(|left| a.min(b) - left);
        let both = takes.filter(|&take| take > 0).map(|take| [a - take, b - take]);
        first.chain(second).chain(both).for_each(|child| sink(&child.map(|heap| heap as i64)[..heaps.len()]));
    },
};

fn pair(heaps: &[i64]) -> (i128, i128) {
    let heap = |i: usize| heaps.get(i).copied().unwrap_or(0).into();
    (heap(0), heap(1))
}

/// `n` times the golden ratio, rounded down, exactly. That is (3n + x) / 2, where x is the greatest number with
/// (2n + x)^2 <= 5n^2. The test is expanded, since 5n^2 may not fit 128 bits.
fn golden(n: i128) -> i128 {
    let fits = |x: i128| x <= n / 4 && x * (x + 4 * n) <= n * n;
    let x = (0..62).rev().fold(0, |x, bit| if fits(x | 1 << bit) { x | 1 << bit } else { x });
    (3 * n + x) / 2
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wythoff;

impl Family for Wythoff {
    const ENTRIES: &[Entry] = &[Entry { usage: "wythoff", example: "wythoff", rules: RULES }];

    fn parse(_: &str, _: &str) -> Result<Self, String> {
        Ok(Self)
    }

    fn title(&self) -> String {
        "Wythoff's game".to_owned()
    }
}

impl Game for Wythoff {
    fn name(&self) -> &str {
        "wythoff"
    }

    fn order(&self) -> Order {
        Order::Heaps
    }

    fn max_piles(&self) -> Option<u32> {
        Some(2)
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        Nim.moves(position, sink);
        if let [a, b] = *position {
            (1..=a.min(b)).for_each(|take| sink(&[a - take, b - take]));
        }
    }

    fn facts(&self) -> Facts {
        Facts { theorem: Some(GOLDEN), ..Facts::default() }
    }

    fn most_moves(&self, position: &[u32]) -> Option<u64> {
        Some(2 * total(position))
    }

    fn rule_text(&self) -> Option<Cow<'_, str>> {
        Some("a -> a - k\na, b -> a - k, b - k\n".into())
    }

    fn describe(&self, from: &[u32], to: &[u32]) -> Option<String> {
        let mut takes = takes(from, to);
        takes.nth(1).map(|(_, taken)| format!("take {taken} from both heaps"))
    }
}
