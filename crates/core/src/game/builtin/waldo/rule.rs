//! The complete rule for Waldo Nim's outcomes, in the one-loop form of `docs/reference/puzzles.md`, whose
//! names for the lines and numbers this keeps.
//!
//! A row is read from its last pile, as *runs* of equal piles. 7 7 4 4 4 2 is (2,1)(2,3)(3,2).

use crate::value::{Outcome, Play};

/// The most runs that a line looks at: its own, the odd case's three, and whether any follows.
const MOST_AHEAD: usize = 5;

/// Equal piles that stand together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Run {
    /// How much larger they are than those of the run before, or than 0.
    pub gap: u32,
    pub piles: u32,
}

/// The outcome of a row, which may end in zeros.
pub fn outcome(row: &[i64], play: Play) -> Outcome {
    let (mut reader, mut before) = (RowReader::new(play), 0);
    for equal in row.chunk_by(i64::eq).rev().filter(|equal| equal[0] > 0) {
        // The reader treats all large gaps alike.
        let gap = equal[0].abs_diff(before).try_into().unwrap_or(u32::MAX);
        if let Some(outcome) = reader.read(Run { gap, piles: equal.len() as u32 }) {
            return outcome;
        }
        before = equal[0];
    }
    reader.finish()
}

/// The rule as an automaton: equal readers give equal answers on whatever runs follow.
///
/// It treats alike all gaps that exceed the number of piles still to come, and answers on reading one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowReader {
    play: Play,
    test: Test,
    negated: bool,
    /// The runs that are read, but wait for a look at the next.
    ahead: [Run; MOST_AHEAD],
    waiting: usize,
}

impl RowReader {
    pub fn new(play: Play) -> Self {
        Self { play, test: Test::Loss, negated: false, ahead: Default::default(), waiting: 0 }
    }

    /// Reads the next run. Gives the outcome as soon as no further run can change it.
    #[inline]
    pub fn read(&mut self, run: Run) -> Option<Outcome> {
        if self.waiting == 0 {
            return self.follow(List { known: &[run], whole: false });
        }
        let (mut ahead, waiting) = (std::mem::take(&mut self.ahead), self.waiting);
        ahead[waiting] = run;
        self.follow(List { known: &ahead[..=waiting], whole: false })
    }

    /// The outcome if the row ends here.
    pub fn finish(mut self) -> Outcome {
        let (ahead, waiting) = (self.ahead, self.waiting);
        self.follow(List { known: &ahead[..waiting], whole: true }).expect("a whole list is never too short")
    }

    fn follow(&mut self, mut list: List) -> Option<Outcome> {
        loop {
            match self.test.line(list, self.play == Play::Misere) {
                Some(Line::Value(loss)) if loss != self.negated => return Some(Outcome::Loss),
                Some(Line::Value(_)) => return Some(Outcome::Win),
                Some(Line::Same(test)) => self.test = test,
                Some(Line::Rest(test)) => (self.test, list.known) = (test, &list.known[1..]),
                Some(Line::NotRest(test)) => {
                    (self.test, list.known, self.negated) = (test, &list.known[1..], !self.negated);
                }
                None => {
                    self.waiting = list.known.len();
                    self.ahead[..self.waiting].copy_from_slice(list.known);
                    return None;
                }
            }
        }
    }
}

/// A list of runs, of which only the start may be known. Its methods give `None` where that is too little.
#[derive(Clone, Copy)]
struct List<'a> {
    known: &'a [Run],
    whole: bool,
}

impl List<'_> {
    /// The first run as (g, c), and the rest; or nothing, if the list is empty.
    fn split(self) -> Option<Option<(u64, u64, Self)>> {
        match self.known {
            [] => self.whole.then_some(None),
            [run, known @ ..] => Some(Some((run.gap.into(), run.piles.into(), Self { known, ..self }))),
        }
    }

    fn is_empty(self) -> Option<bool> {
        Some(self.split()?.is_none())
    }

    fn is_thin(self, misere: bool) -> Option<bool> {
        let Some((g, c, rest)) = self.split()? else { return Some(true) };
        Some(c < g || (!misere && c == g && rest.is_empty()?))
    }

    /// Whether this is the v of the odd case.
    fn is_odd(self, misere: bool) -> Option<bool> {
        let Some((1, 3, rest)) = self.split()? else { return Some(false) };
        let Some((1, 4, rest)) = rest.split()? else { return Some(false) };
        let Some((1, e @ 3.., u)) = rest.split()? else { return Some(false) };
        Some(misere || e > 3 || !u.is_empty()?)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Test {
    /// Whether the whole row is a loss.
    Loss,
    A(u64),
    B(u64, u64),
    D(u64, u64),
}

/// What a line of the rule gives: a constant, or a test on the same list or on its rest.
enum Line {
    Value(bool),
    Same(Test),
    Rest(Test),
    NotRest(Test),
}

impl Test {
    /// The first line that applies.
    fn line(self, w: List, misere: bool) -> Option<Line> {
        use Line::{NotRest, Rest, Same, Value};
        use Test::{A, B, D, Loss};

        let Some((g, c, v)) = w.split()? else {
            return Some(Value(match self {
                A(_) => misere,          // A0
                B(..) => true,           // B0
                Loss | D(..) => !misere, // D0
            }));
        };
        Some(match self {
            Loss if c == g => Rest(A(g)),
            Loss => Value(false),
            A(p) => match c % (p + g) {
                _ if c == g => Rest(D(p, g)), // A1
                x if x == g => Rest(B(p, g)), // A2
                0 => NotRest(B(g, p)),        // A3
                x => Value(x < g),            // A4, A5
            },
            B(p, a) => match p + a + 1 {
                s if g == 1 && c % s > 1 => Same(D(p, a)), // B1
                s if p == 1 && g == 1 && c == 2 * s && (a > 1 || v.is_thin(misere)?) => NotRest(D(1, a + 1)), // B2
                _ => Same(A(p + a)), // B3
            },
            D(p, a) => {
                let t = a + 1;
                let (k, r) = (c.saturating_sub(1) / t, c.saturating_sub(1) % t + 1);
                let odd = || if (p, a) == (2, 2) { v.is_odd(misere) } else { Some(false) };
                let starts = |piles| Some(v.split()?.is_some_and(|(g, c, _)| (g, c) == (1, piles)));
                match () {
                    _ if g > 1 || c <= p => Value(false),                         // D1
                    _ if r == t && !v.is_thin(misere)? => Value(false),           // D2
                    _ if c == p + 1 && c <= t => NotRest(D(a, c)),                // D3a
                    _ if c == p + 1 && p == t && !starts(p + 2)? => Value(false), // D3b
                    _ if p > 1 && c <= t => Value(true),                          // D4
                    _ if p > 1 && c == t + 1 && !v.is_empty()? && !odd()? => Rest(D(p, t)), // D5
                    _ if p == 1 && (k == 0 || k + 2 < r) => Value(true),          // D6
                    _ if p == 1 && k + 2 == r => NotRest(B(a, 2)),                // D7
                    _ if p == 1 && r == 2 && (2..=t).contains(&k) => Rest(A(t + 1)), // D8
                    _ => Value(false),                                            // D9
                }
            }
        })
    }
}
