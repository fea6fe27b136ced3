//! Answers by a game's proved rule.

use heapbase_core::game::{Step, Theorem, theorem_of};
use heapbase_core::{Game, Metric, Order, Outcome, Play, Position, Value};
use heapbase_lookup::Error;
use heapbase_lookup::internal::{Values, Winning};

use super::source::{Method, Source, Way};

pub struct ByTheorem {
    rule: Theorem,
    order: Order,
    play: Play,
    metric: Metric,
}

impl ByTheorem {
    /// The game's rule, if that rule gives this metric under this play.
    pub fn new(game: &dyn Game, play: Play, metric: Metric) -> Option<Self> {
        let rule = theorem_of(game).filter(|_| play != Play::Score)?;
        let gives_metric = metric == Metric::Outcome || metric == Metric::Grundy && rule.grundy.is_some();
        gives_metric.then_some(Self { rule, order: game.order(), play, metric })
    }

    fn value(&self, piles: &[i64]) -> Value {
        let mut piles = piles.to_vec();
        self.order.make_canonical(&mut piles);
        let grundy = self.rule.grundy.map_or(0, |grundy| grundy(&piles, self.play));
        Value::wide((self.rule.outcome)(&piles, self.play), self.metric, grundy)
    }
}

impl Values for ByTheorem {
    fn value_of(&self, position: &Position) -> Result<Option<Value>, Error> {
        Ok(Some(self.value(position.piles())))
    }

    fn winning(&self, _: &dyn Game, position: &Position, most: usize) -> Option<Result<Winning, Error>> {
        let typed = position.piles();
        let places = Vec::from_iter((0..typed.len()).filter(|&at| typed[at] > 0));
        let (piles, mut steps) = (Vec::from_iter(places.iter().map(|&at| typed[at])), Vec::new());
        (self.rule.candidates)(&piles, &mut |child| {
            if self.value(child).outcome() == Outcome::Loss {
                let mut to = vec![0; typed.len()];
                places.iter().zip(child).for_each(|(&at, &pile)| to[at] = pile);
                to.retain(|&pile| pile > 0 || self.order != Order::Row);
                steps.push(Step::between(position, Position::new(to)));
            }
        });
        steps.sort_unstable();
        steps.dedup();
        let all = steps.len() <= most;
        steps.truncate(most);
        Some(Ok((steps, all)))
    }
}

impl Source for ByTheorem {
    fn method(&self, _: &Position) -> Method {
        Method::new(Way::Theorem, format!("By {}.", self.rule.name))
    }
}
