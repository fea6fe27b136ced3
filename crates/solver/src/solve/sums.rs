//! Answers from single heaps, solved up to the largest or until they prove a period.

use heapbase_core::domain::MAX_HEIGHT;
use heapbase_core::game::Period;
use heapbase_core::text::grouped;
use heapbase_core::{Game, Metric, Position, Value};
use heapbase_lookup::internal::{Sums, Values, Winning};

use super::budget::{MOST_SECONDS, announce, greatest};
use super::induction::Induction;
use super::nearest;
use super::question::Question;
use super::source::{Method, Source, Way};
use crate::error::{Error, duration};
use crate::host::Resources;
use crate::kernels::{Sequence, TimedSequence};
use crate::report::{Observer, Report};
use crate::simd::Vectors;

/// A heap past every table is refused once the search for a period has taken this many steps.
const PERIOD_EFFORT: u64 = 500_000_000;
/// The pace is known well enough after this many seconds.
const PACE_SECONDS: f64 = 0.3;

/// The Grundy values of single heaps, from heap 0.
pub struct SingleHeaps {
    values: Vec<u32>,
    /// The period that the values prove.
    period: Option<Period>,
    metric: Metric,
}

impl SingleHeaps {
    /// Up to the largest heap of the `question`, or until a period is proved.
    pub fn solve(
        question: &Question,
        resources: &Resources,
        metric: Metric,
        observer: &mut Observer,
    ) -> Result<Self, Error> {
        let moves = question.game.take_and_break();
        let values = if question.game.splits() || moves.is_some() {
            solve_heaps(question, resources, observer)?.sequence.values().to_vec()
        } else {
            solve_box(question, resources, observer)?
        };
        let past = question.largest() as usize >= values.len();
        let period = past.then(|| Period::find(&values, moves.as_ref())).flatten();
        Ok(Self { values, period, metric })
    }

    /// The sums of the heaps of `position`, if they are all known.
    fn sums(&self, position: &Position) -> Option<Sums<impl Fn(u32) -> Result<u32, heapbase_lookup::Error>>> {
        let past = position.piles().iter().any(|&heap| heap >= self.values.len() as i64);
        let period = self.period.filter(|_| past);
        (past == period.is_some()).then_some(Sums { solved: |heap| Ok(self.values[heap as usize]), period })
    }
}

impl Values for SingleHeaps {
    fn value_of(&self, position: &Position) -> Result<Option<Value>, heapbase_lookup::Error> {
        self.sums(position)
            .map(|sums| Ok(sums.value(&sums.stand_ins(position))?.narrowed_to(self.metric)))
            .transpose()
    }

    fn winning(
        &self,
        game: &dyn Game,
        position: &Position,
        most: usize,
    ) -> Option<Result<Winning, heapbase_lookup::Error>> {
        Some(self.sums(position)?.winning_at(game, position, most))
    }
}

impl Source for SingleHeaps {
    fn method(&self, position: &Position) -> Method {
        let (height, period) =
            (grouped(self.values.len() as u64 - 1), self.sums(position).and_then(|sums| sums.period));
        let (way, how) = match period {
            Some(period) => (Way::Theorem, format!("By the {period}, which the heaps up to {height} prove.")),
            None => {
                (Way::Induction, format!("By induction over single heaps up to {height}, and their xor."))
            }
        };
        Method { way, how, period }
    }
}

/// The single heaps as a table like any other, where no move splits one and no period can be proved.
fn solve_box(question: &Question, resources: &Resources, observer: &mut Observer) -> Result<Vec<u32>, Error> {
    let heap = Question { position: &[question.largest()], ..*question };
    let induction = Induction::new(&heap, resources, Metric::Grundy)?;
    if induction.in_reach() {
        induction.cells(observer)
    } else {
        Err(nearest::refusal(&heap, resources, &induction))
    }
}

fn solve_heaps<'a>(
    question: &Question<'a>,
    resources: &'a Resources,
    observer: &mut Observer,
) -> Result<TimedSequence<'a>, Error> {
    let (game, largest) = (question.game, question.largest().max(1));
    let (height, moves) = (largest.min(MAX_HEIGHT), game.take_and_break());
    let (count, past_tables) = (height as usize + 1, largest > height);
    let mut heaps =
        TimedSequence::new(Sequence::new(game, moves.clone(), height, Vectors::best()), &*resources.host);
    let periodic = moves.filter(|moves| moves.greatest() <= MAX_HEIGHT);
    let (mut review, mut judged) = (200, false);
    while heaps.known() < count {
        heaps.run(count.min(review))?;
        if heaps.known() == count.min(review) {
            review += review / 2;
            let found =
                periodic.as_ref().and_then(|moves| Period::find(heaps.sequence.values(), Some(moves)));
            if found.is_some_and(|period| period.proved) {
                return Ok(heaps);
            }
        }
        let searching = periodic.is_some() && heaps.sequence.effort() < PERIOD_EFFORT;
        if !searching && heaps.spent() > PACE_SECONDS && !std::mem::replace(&mut judged, true) {
            if past_tables || heaps.forecast(count) > MOST_SECONDS {
                break;
            }
            announce(&format!("single heaps up to {}", grouped(height)), heaps.forecast(count), observer)?;
        }
        observer.tell(Report::Progress { solved: heaps.known() as u64, positions: count as u64 })?;
    }
    if heaps.known() > largest as usize {
        Ok(heaps)
    } else {
        Err(refusal(&heaps, largest, periodic.is_some()))
    }
}

fn refusal(heaps: &TimedSequence, largest: u32, periodic: bool) -> Error {
    let time = duration(heaps.forecast(largest as usize + 1));
    let mut reason = format!("out of reach: single heaps up to {} would take {time}", grouped(largest));
    if largest > MAX_HEIGHT {
        reason += &format!(", and a table ends at {}", grouped(MAX_HEIGHT));
    }
    if periodic {
        reason += &format!("; the heaps up to {} prove no period", grouped(heaps.known() as u64 - 1));
    }
    // Half the limit, so that a second forecast agrees.
    let nearest =
        greatest(largest.min(MAX_HEIGHT), |height| heaps.forecast(height as usize) < MOST_SECONDS / 2.0);
    let time = duration(heaps.forecast(nearest as usize));
    reason += &format!("\n  in reach: any number of heaps of up to {}, in {time}", grouped(nearest));
    Error::TooLarge(reason)
}
