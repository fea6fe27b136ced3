//! The grammar of a rule file's lines: settings, and rules.
//!
//! Tables store texts, so a text that this grammar takes keeps its meaning for ever. The grammar may only grow into
//! what it refuses today.

use super::error::{Mistake, RuleError, mistake};
use super::expression::{Condition, Expression, FIRST_NAME, Slot, TOTAL};
use super::formula::{Quotient, Reader, is_reserved};
use super::rule::{Free, Range, Rule};
use super::tokens::{Kind, Token, tokens};
use crate::value::{Order, Play};

/// The most bytes in a rule file.
pub const MAX_RULE_BYTES: usize = 64 << 10;
pub const MAX_RULES: usize = 256;
const MAX_RESULTS: usize = 24;

const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
const ORDERS: &[(&str, Order)] = &[("heaps", Order::Heaps), ("line", Order::Line), ("ring", Order::Ring)];
const PLAYS: &[(&str, Play)] = &[("normal", Play::Normal), ("misere", Play::Misere)];

/// What a file says.
pub struct Parsed {
    pub settings: Settings,
    /// Each with the number of its line.
    pub rules: Vec<(usize, Written)>,
}

/// A rule, with what its line says beyond the moves.
pub struct Written {
    pub rule: Rule,
    /// In the order of their slots.
    pub names: Vec<String>,
    pub quotients: Vec<Quotient>,
}

#[derive(Default)]
pub struct Settings {
    order: Option<Order>,
    play: Option<Play>,
}

impl Settings {
    pub fn order(&self) -> Order {
        self.order.unwrap_or(Order::Heaps)
    }

    pub fn play(&self) -> Play {
        self.play.unwrap_or(Play::Normal)
    }

    /// Takes in a line that is blank or a setting.
    pub fn read(&mut self, tokens: &[Token]) -> Result<(), Mistake> {
        match tokens {
            [name, _, value @ ..] if name.is("piles") => set(&mut self.order, ORDERS, name, value),
            [name, _, value @ ..] if name.is("play") => set(&mut self.play, PLAYS, name, value),
            [name, _, ..] => mistake(
                name.column,
                format!("unknown setting {}: there are `piles` and `play`", name.in_words()),
            ),
            _ => Ok(()),
        }
    }
}

/// Whether a line is neither blank nor a setting.
pub fn is_rule(tokens: &[Token]) -> bool {
    let [name, sign, ..] = tokens else { return false };
    !(sign.is(":") || sign.is("=") && (name.is("piles") || name.is("play")))
}

/// A mistake of the whole file.
fn refuse<T>(file: &str, reason: String) -> Result<T, RuleError> {
    mistake(1, reason).map_err(|mistake| RuleError::new(file, 1, "", mistake))
}

pub fn check_size(file: &str, text: &str) -> Result<(), RuleError> {
    if text.len() > MAX_RULE_BYTES {
        return refuse(file, format!("a rule file has at most {} KiB", MAX_RULE_BYTES >> 10));
    }
    Ok(())
}

pub fn too_many_rules<T>() -> Result<T, Mistake> {
    mistake(1, format!("a rule file has at most {MAX_RULES} rules"))
}

/// Reads `text`, whose lines end in LF. Errors call it `file`.
pub fn parse(file: &str, text: &str) -> Result<Parsed, RuleError> {
    check_size(file, text)?;
    let (mut settings, mut lines, mut rules) = (Settings::default(), Vec::new(), Vec::new());
    // The settings come first, wherever they stand, since they decide what a rule may say.
    for (number, line) in (1..).zip(text.lines()) {
        let located = move |mistake| RuleError::new(file, number, line, mistake);
        match tokens(line).map_err(located)? {
            tokens if is_rule(&tokens) => lines.push((number, tokens, located)),
            tokens => settings.read(&tokens).map_err(located)?,
        }
    }
    for (number, tokens, located) in lines {
        let read = if rules.len() < MAX_RULES {
            rule(&tokens, settings.order().has_places())
        } else {
            too_many_rules()
        };
        rules.push((number, read.map_err(located)?));
    }
    if rules.is_empty() {
        return refuse(file, "there is no rule; Nim's is `a -> a - k`".to_owned());
    }
    Ok(Parsed { settings, rules })
}

fn set<T: Copy + PartialEq>(
    setting: &mut Option<T>,
    choices: &[(&str, T)],
    name: &Token,
    value: &[Token],
) -> Result<(), Mistake> {
    let plain = match value {
        [Token { kind: Kind::Word(word), .. }, _] => word.replace('è', "e").replace('\u{300}', ""),
        _ => String::new(),
    };
    let Some(&(_, chosen)) = choices.iter().find(|choice| choice.0 == plain) else {
        let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        return mistake(value[0].column, format!("{} is one of: {}", name.in_words(), words.join(", ")));
    };
    match setting.replace(chosen) {
        Some(before) if before != chosen => mistake(name.column, format!("{} is set twice", name.in_words())),
        _ => Ok(()),
    }
}

pub fn rule(tokens: &[Token], places: bool) -> Result<Written, Mistake> {
    let stated = tokens.windows(2).filter_map(|pair| match &pair[1].kind {
        Kind::Word(word) if pair[0].is("for") => Some(word.as_str()),
        _ => None,
    });
    let mut reader = Reader {
        rest: tokens,
        names: Vec::new(),
        stated: stated.collect(),
        places,
        nesting: 0,
        quotients: Vec::new(),
    };
    side(&mut reader, |reader| {
        while {
            let (word, column) = name(reader)?;
            if reader.names.contains(&word) {
                return mistake(
                    column,
                    format!("`{word}` is named twice; for equal piles, write `a, b -> ... if a = b`"),
                );
            }
            reader.slot(word, column)?;
            reader.accept(",")
        } {}
        Ok(())
    })?;
    let names = reader.names.len();
    reader.expect("->")?;

    let column = reader.next().column;
    if ends_side(reader.next()) {
        return reader.expected("a result, such as 0 for an emptied pile");
    }
    let results =
        side(&mut reader, |reader| if reader.next().is(")") { Ok(Vec::new()) } else { reader.numbers() })?;
    if places && results.len() != names {
        let reason = format!("{names} and {} here", results.len());
        return mistake(
            column,
            format!("a line or ring has as many results as names, but there are {reason}"),
        );
    }
    if results.len() > MAX_RESULTS {
        return mistake(column, format!("a rule has at most {MAX_RESULTS} results"));
    }

    let mut rule = Rule { names, results, free: Vec::new(), conditions: Vec::new() };
    reader.accept(",");
    while reader.next().kind != Kind::End {
        if reader.accept("for") {
            range(&mut reader, &mut rule)?;
        } else if reader.accept("if") {
            split(reader.condition()?, &mut rule.conditions);
        } else {
            return reader.expected("an operator, `for`, `if` or the end of the line");
        }
        reader.accept(",");
    }
    (rule.name_slots().end..FIRST_NAME + reader.names.len()).for_each(|slot| give_range(&mut rule, slot));
    Ok(Written {
        rule,
        names: reader.names.into_iter().map(String::from).collect(),
        quotients: reader.quotients,
    })
}

fn ends_side(token: &Token) -> bool {
    token.kind == Kind::End || ["->", "for", "if"].iter().any(|text| token.is(text))
}

/// Reads one side of the arrow, which may be in brackets.
fn side<'a, T>(
    reader: &mut Reader<'a>,
    read: impl FnOnce(&mut Reader<'a>) -> Result<T, Mistake>,
) -> Result<T, Mistake> {
    let encloses = |(open, close): &&(&str, &str)| {
        let mut depth = 0;
        let closed = reader.rest.iter().position(|token| {
            depth += i32::from(token.is(open)) - i32::from(token.is(close));
            depth == 0
        });
        let ends = |at: usize| ends_side(&reader.rest[at + 1 + usize::from(reader.rest[at + 1].is(","))]);
        reader.next().is(open) && closed.is_none_or(ends)
    };
    let Some((_, close)) = BRACKETS.iter().find(encloses) else { return read(reader) };
    reader.advance();
    let inner = read(reader)?;
    reader.expect(close).map(|()| inner)
}

fn name<'a>(reader: &mut Reader<'a>) -> Result<(&'a str, usize), Mistake> {
    let token = reader.next();
    match &token.kind {
        Kind::Word(word) if is_reserved(word) => {
            mistake(token.column, format!("`{word}` has a meaning, and cannot be a name"))
        }
        Kind::Word(word) => {
            reader.advance();
            Ok((word, token.column))
        }
        Kind::Number(size) => {
            mistake(token.column, format!("expected a name; for one size, write `a -> ... if a = {size}`"))
        }
        _ => reader.expected("a name"),
    }
}

/// Reads `NAME in LOW..HIGH` or `NAME in {A, B}`.
fn range(reader: &mut Reader, rule: &mut Rule) -> Result<(), Mistake> {
    let (word, column) = name(reader)?;
    let slot = reader.slot(word, column)?;
    if has_value(rule, slot) {
        return mistake(column, format!("`{word}` has its values already; `if` can limit them"));
    }
    reader.expect("in")?;
    let column = reader.next().column;
    let range = if reader.accept("{") {
        let members = reader.numbers()?;
        reader.expect("}").map(|()| Range::Among(members))?
    } else {
        let low = reader.number()?;
        reader.expect("..")?;
        Range::Between([low, reader.number()?])
    };
    for (read, name) in (FIRST_NAME..).zip(&reader.names) {
        if range.parts().iter().any(|part| part.survey().reads(read)) && !has_value(rule, read) {
            if reader.stated.contains(name) {
                return mistake(
                    column,
                    format!("a range may use only the names before it, and `{name}` is not one"),
                );
            }
            give_range(rule, read);
        }
    }
    rule.free.push(Free { slot, range, unstated: false });
    Ok(())
}

fn has_value(rule: &Rule, slot: Slot) -> bool {
    rule.name_slots().contains(&slot) || rule.free.iter().any(|free| free.slot == slot)
}

/// Lets a name with no `for` run from 1 to the total.
fn give_range(rule: &mut Rule, slot: Slot) {
    if !has_value(rule, slot) {
        let range = Range::Between([Expression::number(1), Expression::slot(TOTAL)]);
        rule.free.push(Free { slot, range, unstated: true });
    }
}

/// Adds the parts that `and` joins.
fn split(condition: Condition, parts: &mut Vec<Condition>) {
    match condition {
        Condition::All(all) => all.into_iter().for_each(|part| split(part, parts)),
        _ => parts.push(condition),
    }
}
