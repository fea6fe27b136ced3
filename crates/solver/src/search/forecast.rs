//! How much work a search of falling totals will take, from how its work has grown so far.
//!
//! Children are solved first, so the greatest total among the solved positions rises as the work goes on. The work is
//! taken to be a power of that total. The forecast is rough, and serves only to give up early on what is far out of reach.

/// The power is measured between now and when this share of the work was done.
const EARLIER: u64 = 16;

#[derive(Default)]
pub struct Forecast {
    /// The work done whenever the greatest solved total rose, with that total.
    history: Vec<(u64, f64)>,
}

impl Forecast {
    /// Notes that a position of this `total` is solved.
    pub fn solved(&mut self, work: u64, total: f64) {
        if self.history.last().is_none_or(|&(_, greatest)| total > greatest) {
            // Entries that are close in work say nothing new.
            let before = self.history.iter().rev().nth(1).map_or(0, |&(work, _)| work);
            self.history.pop_if(|_| work < before + before / 8);
            self.history.push((work, total));
        }
    }

    /// The power by which the work grows, which is at most `steepest`; `None` if nothing shows it yet.
    fn power(&self, work: u64, steepest: f64) -> Option<(f64, f64)> {
        let &(_, now) = self.history.last()?;
        let &(then, before) =
            self.history.iter().rfind(|&&(then, _)| then <= work / EARLIER).or(self.history.first())?;
        let power = (work as f64 / then.max(1) as f64).ln() / ((now + 1.0) / (before + 1.0)).ln();
        (now > before).then_some((power.min(steepest), now + 1.0))
    }

    /// The work for a position of this `total`. If nothing is solved yet, play has `taken` so many counters.
    pub fn work_for(&self, total: f64, taken: f64, work: u64, steepest: f64) -> f64 {
        let factor = match self.power(work, steepest) {
            Some((power, now)) => (total / now).powf(power),
            None if self.history.is_empty() && taken > 0.0 => total / taken,
            None => 1.0,
        };
        work as f64 * factor
    }

    /// The greatest total whose work would be about `allowed`, if the forecast shows that.
    pub fn total_for(&self, allowed: f64, work: u64, steepest: f64) -> Option<f64> {
        self.power(work, steepest).map(|(power, now)| now * (allowed / work as f64).powf(1.0 / power))
    }
}
