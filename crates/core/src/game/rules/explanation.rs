//! Each line in words, made from the parsed line, so that it shows how the text was read.

use super::expression::{Expression, FIRST_NAME, FIRST_STATE, Operator};
use super::parse::{Parsed, Written};
use super::printing::Printer;
use super::rule::{End, Free, Opening, Parameter, Range, Rule};
use super::settings::Settings;
use crate::game::describe::listed;
use crate::value::{Order, Outcome, Play, Side};

/// How one line was read.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub line: usize,
    /// The line with all its signs and brackets written out.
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

/// Each line of parameters or of state, each end and each rule, in the order of the file.
pub(super) fn explain(parsed: &Parsed) -> Vec<Explanation> {
    let (settings, printer) = (&parsed.settings, Printer::new(&[], &parsed.settings));
    let parameters = settings.parameters.chunk_by(|a, b| a.line == b.line).map(Explanation::of_parameters);
    let state =
        settings.state.chunk_by(|a, b| a.line == b.line).map(|line| Explanation::of_state(line, &printer));
    let ends =
        parsed.ends.iter().enumerate().map(|(before, end)| Explanation::of_end(end, before > 0, &printer));
    let rules = parsed.rules.iter().map(|(line, written)| Explanation::of_rule(*line, written, settings));
    let mut all = Vec::from_iter(parameters.chain(state).chain(ends).chain(rules));
    all.sort_by_key(|explanation| explanation.line);
    all
}

impl Explanation {
    fn of_parameters(line: &[Parameter]) -> Self {
        let with =
            |sign: &str| Vec::from_iter(line.iter().map(|it| format!("{} {sign} {}", it.name, it.value)));
        let words = format!(
            "In this game {}. Other values make another game, with its own tables.",
            listed(&with("is"), "and")
        );
        Self {
            line: line[0].line,
            rule: format!("parameters: {}", with("=").join(", ")),
            words,
            names: Vec::new(),
        }
    }

    fn of_state(line: &[Opening], printer: &Printer) -> Self {
        let with = |sign: &str| {
            Vec::from_iter(line.iter().map(|it| format!("{} {sign} {}", it.name, printer.number(&it.value))))
        };
        let names = listed(&Vec::from_iter(line.iter().map(|it| &it.name)), "and");
        let words = format!(
            "Besides its piles, a position has {names}. At the opening, {}.",
            listed(&with("is"), "and")
        );
        Self {
            line: line[0].line,
            rule: format!("state: {}", with("=").join(", ")),
            words,
            names: Vec::new(),
        }
    }

    fn of_end(end: &End, is_later: bool, printer: &Printer) -> Self {
        let (verdict, condition) =
            (if end.outcome == Outcome::Win { "won" } else { "lost" }, printer.condition(&end.condition));
        let when = if is_later { "unless an earlier line has ended the game" } else { "before any move" };
        let words = format!(
            "If {condition}, the game is over, and the player to move has {verdict}. This is tried {when}."
        );
        Self { line: end.line, rule: format!("{verdict}: {condition}"), words, names: Vec::new() }
    }

    fn of_rule(line: usize, written: &Written, settings: &Settings) -> Self {
        let (rule, printer, order) =
            (&written.rule, Printer::new(&written.names, settings), settings.order());
        let piles = &written.names[..rule.names];
        let size = format!(
            "the size of {} {}: {} or more",
            if rule.each { "each chosen" } else { "a" },
            noun(order),
            u8::from(!order.keeps_zeros())
        );
        let of_pile = |name: &String| NameRange { name: name.clone(), is_pile: true, range: size.clone() };
        let of_free = |free: &Free| NameRange {
            name: printer.name(free.slot).to_owned(),
            is_pile: false,
            range: range(free, &printer),
        };
        let names = piles.iter().map(of_pile).chain(rule.free.iter().map(of_free)).collect();

        let mut sentences = Vec::from_iter(rule.side.map(|side| match side {
            Side::Left => "Only Left has this move.".to_owned(),
            Side::Right => "Only Right has this move.".to_owned(),
        }));
        match piles {
            [] => sentences.push("Pass, and leave the piles as they are.".to_owned()),
            [name] if rule.each => sentences.extend([members(name, order), action(written, &printer, order)]),
            _ => sentences.extend([choice(piles, order), action(written, &printer, order)]),
        }
        if !rule.conditions.is_empty() {
            sentences.push(format!("This needs {}.", printer.joined(&rule.conditions, " and ")));
        }
        sentences.extend(effects(rule, &printer, settings.play()));
        Self { line, rule: printer.rule(rule), words: sentences.join(" "), names }
    }
}

fn noun(order: Order) -> &'static str {
    if order.is_of_heaps() { "heap" } else { "pile" }
}

fn choice(piles: &[String], order: Order) -> String {
    let (count, names) = (piles.len(), listed(piles, "and"));
    match (order, count) {
        (Order::Line | Order::Ring, 1) => format!("Choose a place {names}."),
        (_, 1) => format!("Choose a {} {names}.", noun(order)),
        (Order::Heaps, _) => format!(
            "Choose {count} different heaps {names}, in any order; with fewer left, there is no such move."
        ),
        (Order::FixedHeaps, _) => format!("Choose {count} different heaps {names}, in any order."),
        (Order::Ring, _) => format!("Choose {count} neighbours {names}, anywhere round the ring."),
        _ => format!("Choose {count} neighbours {names}, from left to right."),
    }
}

/// What an `each` rule matches.
fn members(name: &str, order: Order) -> String {
    let which = match order {
        Order::Heaps | Order::FixedHeaps => "one heap or more",
        Order::Ring => "a run of one pile or more, up to the whole ring",
        _ => "a run of one pile or more",
    };
    format!("Choose {which}. What follows holds for each of them as {name}, with the same free names.")
}

/// The new state and the points.
fn effects(rule: &Rule, printer: &Printer, play: Play) -> impl Iterator<Item = String> {
    let set = |(place, value): &(usize, Expression)| {
        format!("{} becomes {}", printer.name(FIRST_STATE + place), printer.number(value))
    };
    let state = match Vec::from_iter(rule.then.iter().map(set)) {
        changes if changes.is_empty() => None,
        changes => Some(format!("Afterwards {}, by the values before the move.", listed(&changes, "and"))),
    };
    let points = match &rule.score {
        Some(points) => printer.number(points),
        None if rule.is_pass() => "nothing".to_owned(),
        None => "the counters that it takes".to_owned(),
    };
    state.into_iter().chain((play == Play::Score).then(|| format!("The move scores {points}.")))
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
    let kept = results.iter().filter(|result| result.constant() != Some(0));
    let kept = Vec::from_iter(kept.map(|result| format!("a {} of {}", noun(order), printer.number(result))));
    let (piles, emptied) = (listed(piles, "and"), piles.len().saturating_sub(kept.len()));
    match (&kept[..], order) {
        ([], Order::FixedHeaps) => format!("Then empty {piles}."),
        ([], _) => format!("Then remove {piles}."),
        (_, Order::FixedHeaps) if emptied > 0 => {
            format!("Then replace {piles} by {}, and leave the rest empty.", listed(&kept, "and"))
        }
        ([_, _, ..], Order::FreeRow) => {
            format!("Then replace {piles} by {}, in that order.", listed(&kept, "and"))
        }
        _ => format!("Then replace {piles} by {}.", listed(&kept, "and")),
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
