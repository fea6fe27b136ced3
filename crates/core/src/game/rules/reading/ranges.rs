//! A free name with no `for` runs from 1 to the total. Where the conditions give it other values, as in
//! `if 0 <= b < a`, this writes the `for` that they mean. Where they only hint at 0, it refuses the rule.
//!
//! A rule is left as it is if the further values provably give no move, so that it still equals the rule in a table
//! that was made from it.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::line::{Line, Rewrite};
use crate::game::rules::expression::{
    Condition, Expression, FIRST_NAME, FIRST_PARAMETER, FIRST_STATE, Linear, Operator, SLOTS, Slot, TOTAL,
};
use crate::game::rules::parse::Written;
use crate::game::rules::printing::Printer;
use crate::game::rules::prover::{Prover, matched};
use crate::game::rules::rule::Rule;
use crate::game::rules::settings::Settings;

/// Constant bounds are looked for up to this size.
const FARTHEST: i64 = 1 << 40;
/// The most values below 1 that are shown, one by one, to give no move.
const MOST_IDLE: i64 = 16;

/// A bit for the slot of each parameter, and the same with the state.
const PARAMETERS: u64 = (1 << FIRST_NAME) - (1 << FIRST_PARAMETER);
const NAMED_NUMBERS: u64 = (1 << FIRST_NAME) - (1 << FIRST_STATE);

/// Where the conditions start a name.
#[derive(Clone, PartialEq)]
enum Start {
    At(i64),
    /// At a number that the parameters give.
    AtParameters(Expression),
    /// At 0 or at 1.
    Unclear,
}

impl Start {
    fn least(&self) -> i64 {
        if let Self::At(least) = self { *least } else { 0 }
    }
}

/// `line`, with a `for` for each name whose conditions pass the ends of `1..total`; `None` if no name needs a `for`.
pub fn stated(line: &Line, written: &Written, settings: &Settings) -> Rewrite {
    let (rule, printer) = (&written.rule, Printer::new(&written.names, settings));
    let unstated = rule.free.iter().filter(|free| free.unstated).map(|free| free.slot);
    let open = Open {
        rule: Rule {
            free: rule.free.iter().filter(|free| !free.unstated).cloned().collect(),
            conditions: rule.conditions.iter().map(without_not).collect(),
            ..rule.clone()
        },
        unstated: unstated.clone().map(|slot| 1 << slot).sum(),
        settings,
    };
    let starts: Vec<(Slot, Start)> = unstated.map(|slot| (slot, open.start(slot))).collect();
    let mut widest = open.rule.clone();
    widest.conditions.extend(starts.iter().map(|(slot, start)| {
        let least = if let Start::AtParameters(least) = start {
            least.clone()
        } else {
            Expression::number(start.least())
        };
        Condition::Sign(Expression::slot(*slot).minus(least), [Equal, Greater])
    }));

    let (mut ranges, mut unclear) = (Vec::new(), None);
    let mut prover = Prover::new(&widest, settings.order().keeps_zeros(), |_| false);
    for (slot, start) in starts.into_iter().filter(|(slot, _)| open.conditions_on(*slot).next().is_some()) {
        let (end, passes_total) = open.end(&mut prover, slot);
        if let Start::AtParameters(least) = start {
            ranges
                .push((printer.name(slot), format!("{}..{}", printer.number(&least), printer.number(&end))));
            continue;
        }
        let idle = start.least() > -MOST_IDLE
            && (start.least()..1).all(|value| gives_no_move(&widest, settings, slot, value));
        if !idle || passes_total {
            let least = if idle { 1 } else { start.least() };
            ranges.push((printer.name(slot), format!("{least}..{}", printer.number(&end))));
        }
        unclear = unclear.or((!idle && start == Start::Unclear).then_some(printer.name(slot)));
    }
    let Some(name) = unclear else { return Ok((!ranges.is_empty()).then(|| with_ranges(line, &ranges))) };
    let from_one = |(name, range): &(_, String)| {
        (*name, range.strip_prefix('0').map_or(range.clone(), |rest| format!("1{rest}")))
    };
    let corrections =
        [with_ranges(line, &ranges), with_ranges(line, &Vec::from_iter(ranges.iter().map(from_one)))];
    let reason = format!("a free name starts at 1, but the conditions read as if `{name}` could be 0");
    line.refuse(line.iter().position(|piece| piece.is(name)).unwrap_or_default(), reason, &corrections)
}

/// `line` with these names and ranges straight after its results.
pub fn with_ranges(line: &Line, ranges: &[(&str, String)]) -> Line {
    // The grammar has no `floor`, and a division that was accepted rounds down.
    let plain = |range: &str| range.replace("..", " .. ").replace("floor(", "(").replace(" / ", "//");
    let clauses = ranges.iter().map(|(name, range)| format!("for {name} in {} ", plain(range)));
    line.with(line.results_end()..line.results_end(), &clauses.collect::<String>(), &[])
}

/// Whether `condition` asks for an equation whose slots, as bits, are `wanted`.
pub fn has_equation(condition: &Condition, wanted: &dyn Fn(u64) -> bool) -> bool {
    match condition {
        Condition::Sign(number, [Equal, Equal]) | Condition::Has(number) => wanted(number.survey().slots),
        Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| has_equation(part, wanted)),
        Condition::Sign(..) | Condition::Prime(_) | Condition::Not(_) => false,
    }
}

/// A rule without the ranges of the names that have no `for`.
struct Open<'a> {
    rule: Rule,
    /// A bit for each of those names.
    unstated: u64,
    settings: &'a Settings,
}

impl Open<'_> {
    fn conditions_on(&self, slot: Slot) -> impl Iterator<Item = &Condition> {
        self.rule.conditions.iter().filter(move |condition| condition.survey().reads(slot))
    }

    /// The numbers that a condition keeps the name in `slot` from passing, in the direction `barred`.
    fn bounds(&self, slot: Slot, barred: Ordering) -> impl Iterator<Item = Expression> {
        let name = Expression::slot(slot);
        self.conditions_on(slot).filter_map(move |condition| {
            let Condition::Sign(number, allowed) = condition else { return None };
            let (bound, barred) = match number {
                Expression::Linear(linear) if linear.factor(slot) == 1 => {
                    (name.clone().minus(number.clone()), barred)
                }
                Expression::Linear(linear) if linear.factor(slot) == -1 => {
                    (Expression::apply(Operator::Add, name.clone(), number.clone()), barred.reverse())
                }
                Expression::Apply(Operator::Subtract, sides) if sides[0] == name => {
                    (sides[1].clone(), barred)
                }
                Expression::Apply(Operator::Subtract, sides) if sides[1] == name => {
                    (sides[0].clone(), barred.reverse())
                }
                _ => return None,
            };
            (!allowed.contains(&barred)).then_some(bound)
        })
    }

    /// The least value of `number` by those conditions that read only `slots`, if they give it one.
    fn least(&self, number: &Expression, slots: u64) -> Option<i64> {
        let conditions =
            self.rule.conditions.iter().filter(|condition| condition.survey().slots & !slots == 0);
        let told =
            Rule { results: Vec::new(), conditions: conditions.cloned().collect(), ..self.rule.clone() };
        let mut prover = Prover::new(&told, self.settings.order().keeps_zeros(), |_| false);
        let (mut shown, mut unshown) = (prover.shows(&[], -FARTHEST, number).then_some(-FARTHEST)?, FARTHEST);
        while unshown - shown > 1 {
            let middle = shown.midpoint(unshown);
            *if prover.shows(&[], middle, number) { &mut shown } else { &mut unshown } = middle;
        }
        Some(shown)
    }

    fn start(&self, slot: Slot) -> Start {
        let (name, rule) = (Expression::slot(slot), &self.rule);
        let any_condition = |test: &dyn Fn(&Condition) -> bool| self.conditions_on(slot).any(test);
        if !any_condition(&|_| true) {
            return Start::At(1);
        }
        let free = rule.free.iter().fold(self.unstated, |free, stated| free | 1 << stated.slot);
        let own_bound = |slot: Slot| self.least(&Expression::slot(slot), 1 << slot);
        let by_all = self.least(&name, u64::MAX);
        match own_bound(slot) {
            _ if by_all >= Some(1) => return Start::At(1),
            Some(least) => return Start::At(by_all.unwrap_or(least)),
            None if any_condition(&|condition| asks_for_zero(condition, slot)) => return Start::At(0),
            None => {}
        }
        if let Some(least) = self.bounds(slot, Less).find(|least| is_of(least, PARAMETERS, PARAMETERS)) {
            return Start::AtParameters(least);
        }
        // In `0 <= j <= k`, one name passes its start on to another.
        let from_zero =
            |other: Slot| free >> other & 1 == 1 && own_bound(other).is_some_and(|least| least < 1);
        if let Some(least) = self.least(&name, free).filter(|_| (0..SLOTS).any(from_zero)) {
            return if least == 0 { Start::At(0) } else { Start::Unclear };
        }
        let defines = |condition: &Condition| has_equation(condition, &|slots| slots & free == 1 << slot);
        // As in `a -> b if b >= a - 3`, and `if k = a % 3`.
        let has_floor =
            by_all.is_some() || self.bounds(slot, Less).any(|least| is_of(&least, NAMED_NUMBERS, !free));
        let set_by_piles = has_floor && (rule.results.contains(&name) || any_condition(&defines));
        // As in `if a = 2^n`.
        let only_in_conditions = !Rule { conditions: Vec::new(), ..rule.clone() }.survey().reads(slot);
        if set_by_piles || only_in_conditions || any_condition(&|condition| self.bars_all_zero(condition)) {
            Start::Unclear
        } else {
            Start::At(1)
        }
    }

    /// Whether `condition` is like `j + k > 0`, which says nothing unless its names may be 0.
    fn bars_all_zero(&self, condition: &Condition) -> bool {
        let slots = condition.survey().slots;
        let holds = |value: &dyn Fn(Slot) -> i64| {
            condition.holds(&std::array::from_fn(value), &|_| false) == Ok(true)
        };
        let mut names = (0..SLOTS).filter(|slot| slots >> slot & 1 == 1);
        slots & !self.unstated == 0
            && slots.count_ones() > 1
            && !holds(&|_| 0)
            && holds(&|_| 1)
            && names.all(|name| holds(&|slot| i64::from(slot == name)))
    }

    /// An end for the name's range, and whether it may be past the total. The matched piles are preferred to the
    /// total, which would make the rule look at other heaps.
    fn end(&self, prover: &mut Prover, slot: Slot) -> (Expression, bool) {
        let (name, total) = (Expression::slot(slot), Expression::slot(TOTAL));
        let piles = self.rule.name_slots().map(Expression::slot);
        let mut ends = piles.chain([Expression::Linear(matched(&self.rule)), total.clone()]);
        if let Some(end) = ends.find(|end| prover.shows(std::slice::from_ref(&name), 0, end)) {
            return (end, false);
        }
        let constant = self
            .least(&Expression::number(0).minus(name.clone()), u64::MAX)
            .map(|least| Expression::number(-least));
        let is_known = |term: &(Slot, i64)| term.0 < self.rule.name_slots().end;
        let mut floors = self.rule.conditions.iter().flat_map(Condition::floors);
        let linear = floors.find_map(|floor| {
            let end: Linear = Expression::apply(Operator::Add, floor, name.clone()).linear()?.clone();
            end.terms.iter().all(is_known).then_some(Expression::Linear(end))
        });
        let known = (1 << self.rule.name_slots().end) - 1;
        let named = self.bounds(slot, Greater).find(|end| is_of(end, NAMED_NUMBERS, known));
        constant.or(linear).or(named).map_or((total, false), |end| (end, true))
    }
}

/// Whether `number` reads some of the slots `wanted`, and none but those `allowed`.
fn is_of(number: &Expression, wanted: u64, allowed: u64) -> bool {
    let slots = number.survey().slots;
    slots & wanted != 0 && slots & !allowed == 0
}

/// `k >= 0` for `not k < 0`, since the prover learns nothing from a `not`.
pub fn without_not(condition: &Condition) -> Condition {
    if let Condition::Not(inner) = condition
        && let Condition::All(parts) = &**inner
        && let [Condition::Sign(number, barred)] = &parts[..]
    {
        let allowed =
            Vec::from_iter([Less, Equal, Greater].into_iter().filter(|sign| !barred.contains(sign)));
        return Condition::Sign(number.clone(), [allowed[0], allowed[allowed.len() - 1]]);
    }
    condition.clone()
}

/// Whether some choice in `condition` is like `k = 0`.
fn asks_for_zero(condition: &Condition, slot: Slot) -> bool {
    match condition {
        Condition::Sign(number, _) if number.linear().is_some() && number.survey().slots == 1 << slot => {
            let holds = |value: i64| condition.holds(&[value; SLOTS], &|_| false) == Ok(true);
            holds(0) && !holds(1) && !holds(2)
        }
        Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| asks_for_zero(part, slot)),
        _ => false,
    }
}

/// Whether it is proved that, with this value in `slot`, the rule does not apply or changes nothing.
fn gives_no_move(rule: &Rule, settings: &Settings, slot: Slot, value: i64) -> bool {
    let (mut rule, value) = (rule.clone(), Expression::number(value));
    rule.each_number(&|number| *number = number.substituted(slot, &value));
    let mut left = rule.results.clone();
    if !settings.order().keeps_zeros() {
        left.retain(|result| result.constant() != Some(0));
    }
    if settings.order().is_of_heaps() {
        left.sort_unstable();
    }
    !rule.is_pass() && rule.keeps_state() && left.into_iter().eq(rule.name_slots().map(Expression::slot))
        || is_impossible(&rule, settings)
}

/// Whether it is proved that no values meet the rule's ranges and conditions with no result below 0.
pub fn is_impossible(rule: &Rule, settings: &Settings) -> bool {
    Prover::new(rule, settings.order().keeps_zeros(), |_| false).shows(&[], 1, &Expression::number(0))
}
