//! Writes a parsed rule out again, in a form that has only one reading.

use std::cmp::Ordering::Equal;

use super::expression::{
    Condition, Expression, FIRST_NAME, FIRST_PARAMETER, FIRST_STATE, Linear, Operator, Slot,
};
use super::formula::{COMPARISONS, WORDS};
use super::rule::{Range, Rule};
use super::settings::{SIDES, Settings};

/// How tightly a printed number holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

/// Prints the parts of one rule.
pub struct Printer<'a> {
    /// The rule's names, in the order of their slots.
    names: &'a [String],
    settings: &'a Settings,
}

impl<'a> Printer<'a> {
    pub fn new(names: &'a [String], settings: &'a Settings) -> Self {
        Self { names, settings }
    }

    pub fn name(&self, slot: Slot) -> &'a str {
        match slot {
            FIRST_NAME.. => &self.names[slot - FIRST_NAME],
            FIRST_PARAMETER.. => &self.settings.parameters[slot - FIRST_PARAMETER].name,
            FIRST_STATE.. => &self.settings.state[slot - FIRST_STATE].name,
            _ => WORDS.iter().find(|word| word.1 == slot).map_or("", |word| word.0),
        }
    }

    pub fn rule(&self, rule: &Rule) -> String {
        let side = SIDES.iter().find(|side| Some(side.1) == rule.side);
        let mut line = side.map(|side| format!("{}: ", side.0)).unwrap_or_default();
        line += if rule.each { "each " } else { "" };
        line += &match (&self.names[..rule.names], &rule.results[..]) {
            ([], _) => "pass".to_owned(),
            (piles, []) => format!("{} -> ()", piles.join(", ")),
            (piles, results) => format!("{} -> {}", piles.join(", "), self.numbers(results)),
        };
        for free in rule.free.iter().filter(|free| !free.unstated) {
            line += &format!(" for {} in ", self.name(free.slot));
            line += &match &free.range {
                Range::Between([low, high]) => format!("{}..{}", self.number(low), self.number(high)),
                Range::Among(members) => format!("{{{}}}", self.numbers(members)),
                Range::Divisors(number) => format!("divisors({})", self.number(number)),
            };
        }
        if !rule.conditions.is_empty() {
            line += &format!(" if {}", self.joined(&rule.conditions, " and "));
        }
        for (word, (place, value)) in [" then"].into_iter().chain(std::iter::repeat(",")).zip(&rule.then) {
            line += &format!("{word} {} = {}", self.name(FIRST_STATE + place), self.number(value));
        }
        line.extend(rule.score.iter().map(|points| format!(" score {}", self.number(points))));
        line
    }

    fn numbers(&self, numbers: &[Expression]) -> String {
        Vec::from_iter(numbers.iter().map(|number| self.number(number))).join(", ")
    }

    pub fn number(&self, number: &Expression) -> String {
        self.bound(number, Binding::Sum)
    }

    /// `number`, in brackets unless it binds at least as tightly as `needed`.
    fn bound(&self, number: &Expression, needed: Binding) -> String {
        let (text, binding) = match number {
            Expression::Linear(linear) => self.linear(linear),
            Expression::Apply(operator, operands) => self.applied(*operator, operands),
        };
        if binding < needed { format!("({text})") } else { text }
    }

    fn applied(&self, operator: Operator, operands: &[Expression; 2]) -> (String, Binding) {
        use Binding::{Atom, Power, Product, Sum};
        let [a, b] = operands;
        let infix =
            |left, sign: &str, right| format!("{}{sign}{}", self.bound(a, left), self.bound(b, right));
        let call = |function: &str| (format!("{function}({})", self.numbers(operands)), Atom);
        match operator {
            Operator::Add => (infix(Sum, " + ", Product), Sum),
            Operator::Subtract if a.constant() == Some(0) => (format!("-{}", self.bound(b, Atom)), Sum),
            Operator::Subtract => (infix(Sum, " - ", Product), Sum),
            Operator::Multiply => (infix(Product, "*", Power), Product),
            Operator::Divide => (format!("floor({})", infix(Power, " / ", Atom)), Atom),
            Operator::Remainder => (infix(Power, " % ", Power), Product),
            Operator::Power => (infix(Atom, "^", Atom), Power),
            Operator::Min => call("min"),
            Operator::Max => call("max"),
            Operator::Gcd => call("gcd"),
            Operator::Lcm => call("lcm"),
            Operator::Sqrt => (format!("sqrt({})", self.number(a)), Atom),
            Operator::Ones => (format!("ones({})", self.number(a)), Atom),
            Operator::Xor => call("xor"),
            Operator::Distance => (format!("abs({})", self.number(&a.clone().minus(b.clone()))), Atom),
        }
    }

    /// What is added comes before what is subtracted.
    fn linear(&self, linear: &Linear) -> (String, Binding) {
        let named = |&(slot, factor): &(Slot, i64)| match factor.unsigned_abs() {
            1 => (factor < 0, self.name(slot).to_owned()),
            size => (factor < 0, format!("{size}*{}", self.name(slot))),
        };
        let mut terms: Vec<(bool, String)> = linear.terms.iter().map(named).collect();
        if linear.constant != 0 || terms.is_empty() {
            terms.push((linear.constant < 0, linear.constant.unsigned_abs().to_string()));
        }
        let first = terms.iter().position(|(negative, _)| !negative).unwrap_or(0);
        terms[..=first].rotate_right(1);
        let mut text = format!("{}{}", if terms[0].0 { "-" } else { "" }, terms[0].1);
        for (negative, term) in &terms[1..] {
            text += &format!(" {} {term}", if *negative { '-' } else { '+' });
        }
        let binding = match &terms[..] {
            [(false, term)] if term.contains('*') => Binding::Product,
            [(false, _)] => Binding::Atom,
            _ => Binding::Sum,
        };
        (text, binding)
    }

    /// `parts` with `word` between them.
    pub fn joined(&self, parts: &[Condition], word: &str) -> String {
        let part = |part: &Condition| match part {
            Condition::Any(inner) if inner.len() > 1 && parts.len() > 1 => {
                format!("({})", self.condition(part))
            }
            _ => self.condition(part),
        };
        Vec::from_iter(parts.iter().map(part)).join(word)
    }

    pub fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Sign(number, allowed) => {
                let sign = COMPARISONS.iter().find(|known| known.1 == *allowed).map_or("=", |known| known.0);
                let [mut left, mut right] = sides(number);
                if *allowed == [Equal; 2] && left.constant().is_some() {
                    std::mem::swap(&mut left, &mut right);
                }
                format!("{} {sign} {}", self.number(&left), self.number(&right))
            }
            Condition::Has(size) => format!("has({})", self.number(size)),
            Condition::Prime(number) => format!("prime({})", self.number(number)),
            Condition::Not(inner) if matches!(**inner, Condition::Has(_) | Condition::Prime(_)) => {
                format!("not {}", self.condition(inner))
            }
            Condition::Not(inner) => format!("not ({})", self.condition(inner)),
            Condition::All(parts) => self.joined(parts, " and "),
            Condition::Any(parts) => self.joined(parts, " or "),
        }
    }
}

/// Two numbers whose difference is `number`.
fn sides(number: &Expression) -> [Expression; 2] {
    match number {
        Expression::Apply(Operator::Subtract, operands) => (**operands).clone(),
        Expression::Apply(..) => [number.clone(), Expression::number(0)],
        Expression::Linear(linear) => {
            let terms = linear.terms.iter().copied().filter(|term| term.1 > 0).collect();
            let left = Expression::Linear(Linear { constant: linear.constant.max(0), terms });
            [left.clone(), left.minus(number.clone())]
        }
    }
}
