//! Solves a game in which no position comes twice: depth first, on a stack of its own.
//!
//! ```text
//! value(p) = from the values of all the children of p
//! ```
//!
//! Meeting a position that is still on the stack shows that play can repeat.

use heapbase_core::budget::Spent;
use heapbase_core::text::wide_total;
use heapbase_core::{Metric, Outcome, Value};
use heapbase_lookup::internal::reachable::Parts;

use super::explorer::{Children, Explorer, MORE_PARTS};
use super::forecast::Forecast;
use super::stop::{Stop, reserve};
use super::store::{Id, Mark, Store};

/// Play wanders once it has made this many more moves than three for each counter that it has taken.
const WANDERING_MOVES: i128 = 10_000;
/// The forecast is first asked after this share of the work that is hopeless, within these bounds, and then at each
/// doubling.
const FORECAST_SHARE: f64 = 1e-3;
const FIRST_FORECAST: [f64; 2] = [1e6, 4e6];

/// A position on the stack. Its children run from `start` to the start of the next frame's.
struct Frame {
    id: Id,
    start: u32,
    /// The children before this are solved.
    next: u32,
}

/// How a run goes.
#[derive(Clone, Copy)]
pub struct Manner {
    /// Whether every reachable position is solved. Otherwise one lost child is enough for an outcome.
    pub everything: bool,
    /// Whether to stop where play wanders.
    pub wary: bool,
    /// The run stops if it is forecast to take more work than this.
    pub hopeless: f64,
    /// The work grows by at most this power of the total.
    pub steepest: f64,
}

/// What runs have learnt of the game.
#[derive(Default)]
pub struct Findings {
    pub forecast: Forecast,
    /// Whether play has wandered, or has raised the total.
    pub may_be_endless: bool,
    pub has_wandered: bool,
}

#[derive(Default)]
pub struct Stack {
    frames: Vec<Frame>,
    children: Children,
    /// Which Grundy values the children have.
    seen: Vec<bool>,
}

impl Stack {
    /// Solves `root`, and what that needs. After a stop, what was solved stays solved.
    pub fn solve(
        &mut self,
        explorer: &mut Explorer,
        root: Id,
        manner: Manner,
        findings: &mut Findings,
    ) -> Result<(), Stop> {
        let solved = self.descend(explorer, root, manner, findings);
        self.frames.drain(..).for_each(|frame| explorer.explored.store.set(frame.id, Mark::Met, 0));
        self.children.truncate(0);
        solved
    }

    fn descend(
        &mut self,
        explorer: &mut Explorer,
        root: Id,
        manner: Manner,
        findings: &mut Findings,
    ) -> Result<(), Stop> {
        if explorer.explored.store.mark(root) != Mark::Met {
            return Ok(());
        }
        let mut parts = Parts::default();
        self.open(explorer, root, &mut parts)?;
        let (first_total, prunes) =
            (explorer.total(), !manner.everything && explorer.explored.metric == Metric::Outcome);
        let first_forecast = (FORECAST_SHARE * manner.hopeless).clamp(FIRST_FORECAST[0], FIRST_FORECAST[1]);
        let (mut shallowest, mut next_forecast) =
            (usize::MAX, (first_forecast as u64).max(2 * explorer.explored.work));
        while let Some(frame) = self.frames.last_mut() {
            let (store, waiting) = (&explorer.explored.store, &self.children.ids[frame.next as usize..]);
            let matters = |&child: &Id| match store.mark(child & !MORE_PARTS) {
                Mark::Solved(outcome) => prunes && outcome == Outcome::Loss,
                Mark::Met | Mark::Open => true,
            };
            let found = waiting.iter().position(matters).map(|at| (at as u32, waiting[at] & !MORE_PARTS));
            match found.map(|(skipped, child)| (skipped, child, store.mark(child))) {
                Some((_, child, Mark::Open)) => return Err(Stop::Repeats(explorer.explored.position(child))),
                Some((skipped, child, Mark::Met)) => {
                    frame.next += skipped;
                    self.open(explorer, child, &mut parts)?;
                }
                _ => {
                    let id = self.close(explorer)?;
                    if self.frames.len() <= shallowest {
                        shallowest = self.frames.len();
                        explorer.explored.read(id, &mut parts);
                        findings.forecast.solved(explorer.explored.work, wide_total(&parts.piles) as f64);
                    }
                    continue;
                }
            }
            explorer.check(12 * self.frames.len() as u64 + self.children.bytes())?;
            let (taken, work) = (first_total - explorer.total(), explorer.explored.work);
            let wanders = self.frames.len() as i128 > WANDERING_MOVES + 3 * taken.max(0);
            findings.has_wandered |= wanders;
            findings.may_be_endless |= wanders || taken < 0;
            if wanders && manner.wary {
                return Err(Stop::Wanders);
            } else if work > next_forecast && !findings.may_be_endless {
                next_forecast = 2 * work;
                let needed =
                    findings.forecast.work_for(first_total as f64, taken as f64, work, manner.steepest);
                if needed > manner.hopeless {
                    return Err(Stop::Hopeless(needed));
                }
            }
        }
        Ok(())
    }

    /// Puts `id` on the stack with its children, or solves it if the game is over there.
    fn open(&mut self, explorer: &mut Explorer, id: Id, parts: &mut Parts) -> Result<(), Stop> {
        let start = self.children.ids.len();
        let ended = explorer.expand(id, &mut self.children)?;
        let explored = &mut *explorer.explored;
        if let Some(outcome) = ended {
            let amount = explored.metric == Metric::Grundy && outcome == Outcome::Win;
            explored.store.set(id, Mark::Solved(outcome), amount.into());
            return Ok(());
        }
        // Rules give their children roughly in order of size. Starting from the small end keeps the stack shallow.
        let ids = &mut self.children.ids[start..];
        if let [first, _, .., last] = *ids
            && !explored.sums
            && [first, last].iter().any(|&end| explored.store.mark(end) == Mark::Met)
        {
            let [first, last] = [first, last].map(|end| {
                explored.read(end, parts);
                wide_total(&parts.piles)
            });
            if last < first {
                ids.reverse();
                self.children.gains.get_mut(start..).into_iter().for_each(<[_]>::reverse);
            }
        }
        u32::try_from(self.children.ids.len()).map_err(|_| Spent::Memory)?;
        reserve(&mut self.frames, 1)?;
        self.frames.push(Frame { id, start: start as u32, next: start as u32 });
        explored.store.set(id, Mark::Open, 0);
        Ok(())
    }

    /// Solves the position on top of the stack from its children, and takes it off.
    fn close(&mut self, explorer: &mut Explorer) -> Result<Id, Stop> {
        let &Frame { id, start, .. } = self.frames.last().expect("a position is open");
        let (store, metric) = (&mut explorer.explored.store, explorer.explored.metric);
        let children = &self.children.ids[start as usize..];
        let won = |won| if won { Outcome::Win } else { Outcome::Loss };
        let (outcome, amount) = match metric {
            Metric::Grundy => {
                let least = least_missing(store, children, &mut self.seen);
                (won(least > 0), least)
            }
            Metric::Outcome => {
                (won(children.iter().any(|&child| store.mark(child) == Mark::Solved(Outcome::Loss))), 0)
            }
            _ => {
                let gains = self.children.gains.get(start as usize..).unwrap_or_default();
                let best = best_move(store, metric, children, gains)?;
                (best.outcome(), best.raw_amount())
            }
        };
        store.set(id, Mark::Solved(outcome), amount);
        self.frames.pop();
        self.children.truncate(start as usize);
        Ok(id)
    }
}

/// The least Grundy value that no move leaves.
fn least_missing(store: &Store, children: &[Id], seen: &mut Vec<bool>) -> i64 {
    seen.clear();
    seen.resize(children.len() + 2, false);
    let mut sum = 0;
    for &child in children {
        sum ^= store.amount(child & !MORE_PARTS) as usize;
        if child & MORE_PARTS == 0 {
            seen[std::mem::take(&mut sum).min(children.len() + 1)] = true;
        }
    }
    seen.iter().take_while(|&&seen| seen).count() as i64
}

/// The value of the best move, by a margin, a remoteness or a lead.
fn best_move(store: &Store, metric: Metric, children: &[Id], gains: &[i64]) -> Result<Value, Stop> {
    let moves = children.iter().enumerate().filter_map(|(at, &child)| {
        let Mark::Solved(outcome) = store.mark(child) else { return None };
        Some(
            Value::wide(outcome, metric, store.amount(child))
                .before_move(gains.get(at).copied().unwrap_or(0)),
        )
    });
    // The sums saturate, so an amount at either limit may be past that limit.
    let exact = |value: Value| (i64::MIN + 2..i64::MAX).contains(&value.raw_amount());
    moves.min_by_key(|value| value.demerit()).filter(|&best| exact(best)).ok_or(Stop::Overflow)
}
