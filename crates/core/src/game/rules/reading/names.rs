//! Refuses the slips that a free name would hide. Any letter is a free name, so a wrong letter gives another game.

use std::cmp::Ordering::{Greater, Less};

use super::line::Line;
use super::ranges::{has_equation, with_ranges};
use crate::game::rules::error::Mistake;
use crate::game::rules::expression::{
    Condition, Expression, FIRST_NAME, FIRST_PARAMETER, FIRST_STATE, Linear, Slot, TOTAL,
};
use crate::game::rules::parse::Written;
use crate::game::rules::printing::Printer;
use crate::game::rules::prover::Prover;
use crate::game::rules::rule::{Free, Range, Rule};
use crate::game::rules::settings::Settings;

pub fn check(line: &Line, written: &Written, settings: &Settings) -> Result<(), Mistake> {
    let names = Names { line, rule: &written.rule, names: &written.names, settings };
    for free in &written.rule.free {
        names.check_twin(free)?;
    }
    for free in &written.rule.free {
        names.check_spelling(free)?;
        names.check_use(free)?;
        names.check_direction(free)?;
    }
    names.check_sum_of_parts()?;
    names.check_unused_pile()?;
    names.check_empty_heap()
}

/// Whether `condition` asks that an equation fail, whose slots, as bits, are `wanted`.
fn denies_equation(condition: &Condition, wanted: &dyn Fn(u64) -> bool) -> bool {
    match condition {
        Condition::Sign(number, [Less, Greater]) => wanted(number.survey().slots),
        Condition::Not(inner) => has_equation(inner, wanted),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter().any(|part| denies_equation(part, wanted))
        }
        Condition::Sign(..) | Condition::Has(_) | Condition::Prime(_) => false,
    }
}

struct Names<'a> {
    line: &'a Line,
    rule: &'a Rule,
    names: &'a [String],
    settings: &'a Settings,
}

impl Names<'_> {
    fn name(&self, slot: Slot) -> &str {
        Printer::new(self.names, self.settings).name(slot)
    }

    fn refuse(&self, slot: Slot, reason: String, corrections: &[Line]) -> Result<(), Mistake> {
        let at = self.line.iter().position(|piece| piece.is(self.name(slot)));
        self.line.refuse(at.unwrap_or_default(), reason, corrections)
    }

    fn renamed(&self, wrong: Slot, right: Slot) -> Line {
        self.line.changed(|_, piece| {
            if piece.is(self.name(wrong)) {
                self.name(right).clone_into(&mut piece.text);
            }
        })
    }

    /// Whether the name shapes a result, the new state or the points.
    fn in_results(&self, slot: Slot) -> bool {
        self.rule.results.iter().chain(self.rule.effects()).any(|result| result.survey().reads(slot))
    }

    fn in_conditions(&self, slot: Slot) -> bool {
        self.rule.conditions.iter().any(|condition| condition.survey().reads(slot))
    }

    /// For each result, range and condition, a bit for each slot in it.
    fn parts(&self) -> impl Iterator<Item = u64> {
        let range = |free: &Free| {
            free.range.parts().iter().fold(1 << free.slot, |all, part| all | part.survey().slots)
        };
        let results = self.rule.results.iter().chain(self.rule.effects()).map(Expression::survey);
        let surveys = results.chain(self.rule.conditions.iter().map(Condition::survey));
        surveys
            .map(|survey| survey.slots)
            .chain(self.rule.free.iter().filter(|free| !free.unstated).map(range))
    }

    /// `K` and `k` are two names on purpose only if they meet, as in `N - n` or `n < N`.
    fn check_twin(&self, free: &Free) -> Result<(), Mistake> {
        let (slot, name) = (free.slot, self.name(free.slot));
        let is_twin = |&other: &Slot| other != slot && self.name(other).to_lowercase() == name.to_lowercase();
        let state = (FIRST_STATE..).take(self.settings.state.len());
        let parameters = (FIRST_PARAMETER..).take(self.settings.parameters.len());
        let Some(twin) =
            state.chain(parameters).chain(FIRST_NAME..FIRST_NAME + self.names.len()).find(is_twin)
        else {
            return Ok(());
        };
        let both = 1 << slot | 1 << twin;
        if !free.unstated || self.parts().any(|slots| slots & both == both) {
            return Ok(());
        }
        let reason =
            format!("`{name}` and `{}` are two names, since a letter's case counts", self.name(twin));
        self.refuse(slot, reason, &[self.renamed(slot, twin)])
    }

    /// Letters that a reader takes for a constant, or for one more pile.
    fn check_spelling(&self, free: &Free) -> Result<(), Mistake> {
        let name = self.name(free.slot);
        let stem = name.split_once('_').filter(|_| !name.ends_with('\'')).map(|(stem, _)| stem);
        let like_pile = |stem: &str| self.names[..self.rule.names].iter().any(|pile| pile.starts_with(stem));
        let reason = match name {
            _ if !free.unstated => return Ok(()),
            "π" | "φ" | "ϕ" => "numbers are whole, and there are no named constants",
            _ if stem.is_some_and(like_pile) => "it looks like a pile, but is not to the left of the arrow",
            _ => return Ok(()),
        };
        self.refuse(free.slot, format!("unknown name `{name}`: {reason}"), &[])
    }

    /// A free name shapes a result, or else an equation ties it to another name, as in `if k = n^2`. A letter that
    /// only ends a range, as in `for k in 1..m`, is a parameter that was given no value.
    fn check_use(&self, free: &Free) -> Result<(), Mistake> {
        let (slot, name, rule) = (free.slot, self.name(free.slot), self.rule);
        let is_loose =
            |other: &&Free| other.unstated && self.in_results(other.slot) && !self.in_conditions(other.slot);
        let loose = rule.free.iter().find(is_loose).map(|other| other.slot);
        let in_range =
            rule.free.iter().flat_map(|other| other.range.parts()).any(|part| part.survey().reads(slot));
        if in_range && free.unstated && !self.in_results(slot) && !self.in_conditions(slot) {
            let reason = format!(
                "`{name}` is no pile, and has no value: write a number or a pile's name, or add `parameters: {name} = 3`"
            );
            return self.refuse(
                slot,
                reason,
                &Vec::from_iter((!rule.is_pass()).then(|| self.renamed(slot, FIRST_NAME))),
            );
        }
        let with_others = |slots: u64| slots >> slot & 1 == 1 && slots != 1 << slot;
        let in_equation = rule.conditions.iter().any(|condition| has_equation(condition, &with_others));
        // `a -> a - k if a % n = 0` has the wrong letter.
        let divides = self.line.windows(2).any(|pair| pair[0].is_any(&["%", "mod"]) && pair[1].is(name));
        if self.in_results(slot) || in_range || in_equation && !(divides && loose.is_some()) {
            return Ok(());
        }
        let tied = rule.conditions.iter().any(|condition| with_others(condition.survey().slots));
        if !free.unstated && tied && loose.is_none() {
            return Ok(());
        }

        if rule.conditions.iter().any(|condition| denies_equation(condition, &with_others)) {
            let reason = format!(
                "a move needs the conditions to hold for some `{name}`, and cannot ask that no `{name}` fits: \
                 say what does hold, as `for n in 0..a if n^2 < a < (n + 1)^2` says that a is no square"
            );
            return self.refuse(slot, reason, &[]);
        }

        // The pile is not meant where it would be compared with itself.
        let meets_pile = self.parts().any(|slots| slots >> slot & slots >> FIRST_NAME & 1 == 1);
        let pile = (free.unstated && !meets_pile && !rule.is_pass()).then_some(FIRST_NAME);
        let mut corrections =
            Vec::from_iter(loose.into_iter().chain(pile).map(|meant| self.renamed(slot, meant)));
        if self.in_conditions(slot) {
            let stated = (free.unstated && tied && loose.is_none())
                .then(|| with_ranges(self.line, &[(name, "0..total".into())]));
            corrections.extend(stated);
            return self.refuse(slot, format!("`{name}` is no pile, and no result uses it"), &corrections);
        }
        let mut mistake = self
            .refuse(
                slot,
                format!("`{name}` has no effect on the move"),
                &corrections[..usize::from(loose.is_some())],
            )
            .unwrap_err();
        let others = rule.free.iter().filter(|other| other.slot != slot).cloned().collect();
        mistake
            .corrections
            .push(Printer::new(self.names, self.settings).rule(&Rule { free: others, ..rule.clone() }));
        Err(mistake)
    }

    /// `for k in 3..1` has no values.
    fn check_direction(&self, free: &Free) -> Result<(), Mistake> {
        let Range::Between([first, last]) = &free.range else { return Ok(()) };
        if first.constant().zip(last.constant()).is_none_or(|(first, last)| first <= last) {
            return Ok(());
        }
        let mut rising = self.rule.clone();
        for other in rising.free.iter_mut().filter(|other| other.slot == free.slot) {
            other.range = Range::Between([last.clone(), first.clone()]);
        }
        let reason =
            format!("`{}` has no values, since a range starts with its lesser end", self.name(free.slot));
        let corrections = vec![Printer::new(self.names, self.settings).rule(&rising)];
        self.refuse(free.slot, reason, &[]).map_err(|mistake| Mistake { corrections, ..mistake })
    }

    /// Papers write a split as a sum of games, `n -> a + b`.
    fn check_sum_of_parts(&self) -> Result<(), Mistake> {
        let [Expression::Linear(Linear { constant: 0, terms })] = &self.rule.results[..] else {
            return Ok(());
        };
        let is_part = |&(slot, factor): &(Slot, i64)| factor == 1 && slot >= self.rule.name_slots().end;
        if self.settings.order().has_places() || terms.len() < 2 || !terms.iter().all(is_part) {
            return Ok(());
        }
        let end = self.line.results_end();
        let parted = self.line.changed(|at, piece| {
            if at < end && piece.is("+") {
                piece.text = ",".to_owned();
            }
        });
        self.refuse(
            terms[0].0,
            "`+` makes one heap, and commas part the heaps of a split".to_owned(),
            &[parted],
        )
    }

    /// In `n -> a - 1`, no result uses the pile, and nothing limits the name that stands where the pile should.
    fn check_unused_pile(&self) -> Result<(), Mistake> {
        let rule = self.rule;
        let unconditional = Rule { conditions: Vec::new(), ..rule.clone() }.survey();
        let Some(pile) = rule.name_slots().find(|&pile| !unconditional.reads(pile)) else { return Ok(()) };
        let mut prover =
            Prover::new(rule, self.settings.order().keeps_zeros(), |depth| rule.free[depth].unstated);
        let of_free_names =
            |result: &&Expression| result.survey().slots.trailing_zeros() as usize >= rule.name_slots().end;
        for result in rule.results.iter().filter(of_free_names) {
            let mut unstated =
                rule.free.iter().filter(|free| free.unstated && result.survey().reads(free.slot));
            let Some(free) = unstated.next() else { continue };
            if !prover.shows(&[Expression::slot(free.slot)], 0, &Expression::slot(TOTAL)) {
                let reason = format!(
                    "`{}` is no pile, and no result uses the pile `{}`",
                    self.name(free.slot),
                    self.name(pile)
                );
                let (end, lesser) =
                    (self.line.len(), format!("if 0 <= {} < {}", self.name(free.slot), self.name(pile)));
                let is_bare = *result == Expression::slot(free.slot);
                let corrected = if is_bare {
                    self.line.with(end..end, &lesser, &[])
                } else {
                    self.renamed(free.slot, pile)
                };
                return self.refuse(free.slot, reason, &[corrected]);
            }
        }
        Ok(())
    }

    /// `if b = 0` never holds of a heap.
    fn check_empty_heap(&self) -> Result<(), Mistake> {
        let asks_for_empty = |pile: &Slot| {
            let only_empty =
                |floor: Expression| floor.linear() == Some(&Linear { constant: 0, terms: vec![(*pile, -1)] });
            self.rule.conditions.iter().flat_map(Condition::floors).any(only_empty)
        };
        let Some(pile) =
            self.rule.name_slots().find(asks_for_empty).filter(|_| !self.settings.order().keeps_zeros())
        else {
            return Ok(());
        };
        let reason = format!(
            "an empty heap is gone, so `{}` is never 0: ask for the number of heaps, as in `if count = 1`, or set `piles: line` or `piles: 2 heaps`",
            self.name(pile)
        );
        self.refuse(pile, reason, &[])
    }
}
