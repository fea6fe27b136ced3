//! Each rule in words, made from the parsed rule, so that it shows how the text was read.

use super::expression::{Expression, FIRST_NAME, Operator};
use super::parse::Written;
use super::printing::Printer;
use super::rule::{Free, Range};
use super::settings::Settings;
use crate::game::describe::listed;
use crate::value::Order;

/// How one rule was read.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub line: usize,
    /// The rule with all its signs and brackets written out.
    pub rule: String,
    pub words: String,
    /// The piles, and then the free names.
    pub names: Vec<NameRange>,
}

/// The values of one name.
#[derive(Clone, Debug)]
pub struct NameRange {
    pub name: String,
    pub is_pile: bool,
    /// Such as "each value from 1 to the total".
    pub range: String,
}

impl Explanation {
    pub(super) fn of(line: usize, written: &Written, settings: &Settings) -> Self {
        let (rule, printer, order) =
            (&written.rule, Printer::new(&written.names, settings), settings.order());
        let piles = &written.names[..rule.names];
        let size = if order.has_places() {
            "the size of a pile: 0 or more"
        } else {
            "the size of a heap: 1 or more"
        };
        let of_pile = |name: &String| NameRange { name: name.clone(), is_pile: true, range: size.to_owned() };
        let of_free = |free: &Free| NameRange {
            name: printer.name(free.slot).to_owned(),
            is_pile: false,
            range: range(free, &printer),
        };
        let names = piles.iter().map(of_pile).chain(rule.free.iter().map(of_free)).collect();

        let mut words = format!("{} {}", choice(piles, order), action(written, &printer, order));
        if !rule.conditions.is_empty() {
            words += &format!(" This needs {}.", printer.joined(&rule.conditions, " and "));
        }
        Self { line, rule: printer.rule(rule), words, names }
    }
}

fn choice(piles: &[String], order: Order) -> String {
    let (count, names) = (piles.len(), listed(piles, "and"));
    match (order.has_places(), count) {
        (false, 1) => format!("Choose a heap {names}."),
        (false, _) => format!(
            "Choose {count} different heaps {names}, in any order; with fewer left, there is no such move."
        ),
        (true, 1) => format!("Choose a place {names}."),
        (true, _) if order == Order::Ring => {
            format!("Choose {count} neighbours {names}, anywhere round the ring.")
        }
        (true, _) => format!("Choose {count} neighbours {names}, from left to right."),
    }
}

fn action(written: &Written, printer: &Printer, order: Order) -> String {
    let (results, piles) = (&written.rule.results, &written.names[..written.rule.names]);
    let own = |(slot, result): (usize, &Expression)| change(printer, slot, result);
    let changes: Vec<Option<String>> = (FIRST_NAME..).zip(results).take(piles.len()).map(own).collect();
    if order.has_places() || results.len() == piles.len() && changes.iter().all(Option::is_some) {
        let or_set = |((change, pile), result): ((Option<String>, &String), _)| {
            change.unwrap_or_else(|| format!("set {pile} to {}", printer.number(result)))
        };
        let changes = Vec::from_iter(changes.into_iter().zip(piles).zip(results).map(or_set));
        return format!("Then {}.", listed(&changes, "and"));
    }
    let heaps = results.iter().filter(|result| result.constant() != Some(0));
    let heaps = Vec::from_iter(heaps.map(|result| format!("a heap of {}", printer.number(result))));
    match heaps[..] {
        [] => format!("Then remove {}.", listed(piles, "and")),
        _ => format!("Then replace {} by {}.", listed(piles, "and"), listed(&heaps, "and")),
    }
}

/// What `result` does to the pile in `slot`, if it is that pile with something taken or added.
fn change(printer: &Printer, slot: usize, result: &Expression) -> Option<String> {
    let pile = printer.name(slot);
    if !result.is_shift_of(slot, &|slots| slots >> slot & 1 == 0) {
        return None;
    }
    let added = result.substituted(slot, &Expression::number(0));
    let taken = match &added {
        Expression::Apply(Operator::Subtract, operands) if operands[0].constant() == Some(0) => {
            operands[1].clone()
        }
        _ => Expression::number(0).minus(added.clone()),
    };
    match (printer.number(&added), printer.number(&taken)) {
        _ if added.constant() == Some(0) => Some(format!("leave {pile} as it is")),
        (added, taken) if added.starts_with('-') && !taken.starts_with('-') => {
            Some(format!("take {taken} from {pile}"))
        }
        (added, taken) if taken.starts_with('-') && !added.contains('-') => {
            Some(format!("add {added} to {pile}"))
        }
        _ => None,
    }
}

fn range(free: &Free, printer: &Printer) -> String {
    match &free.range {
        _ if free.unstated => "each value from 1 to the total, since it has no `for`".to_owned(),
        Range::Between([low, high]) => {
            format!("each value from {} to {}, both included", printer.number(low), printer.number(high))
        }
        Range::Divisors(number) => format!("each divisor of {0}, from 1 to {0}", printer.number(number)),
        Range::Among(members) => {
            format!(
                "each of {}",
                listed(&Vec::from_iter(members.iter().map(|member| printer.number(member))), "and")
            )
        }
    }
}
