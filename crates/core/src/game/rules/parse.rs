//! The grammar of a rule file, and of its rules. [`settings`](super::settings) has that of the other lines.
//!
//! Tables store texts, so a text that this grammar takes keeps its meaning for ever. The grammar may only grow into
//! what it refuses today.

use super::error::{Mistake, RuleError, mistake};
use super::expression::{Expression, FIRST_NAME, FIRST_PARAMETER, FIRST_STATE, Slot, TOTAL};
use super::formula::{Context, Quotient, Reader, is_reserved};
use super::rule::{End, Free, Range, Rule};
use super::settings::{Purpose, SIDES, Settings};
use super::tokens::{Kind, Token, tokens};
use crate::value::Play;

/// The most bytes in a rule file.
pub const MAX_RULE_BYTES: usize = 64 << 10;
pub const MAX_RULES: usize = 256;
pub const MAX_RESULTS: usize = 24;

const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];

/// What a file says. Its parameters are still names.
pub struct Parsed {
    pub settings: Settings,
    /// Each with the number of its line.
    pub rules: Vec<(usize, Written)>,
    pub ends: Vec<End>,
}

/// A rule, with what its line says beyond the moves.
pub struct Written {
    pub rule: Rule,
    /// In the order of their slots.
    pub names: Vec<String>,
    pub quotients: Vec<Quotient>,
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

/// Ends count as rules.
pub fn too_many_rules<T>() -> Result<T, Mistake> {
    mistake(1, format!("a rule file has at most {MAX_RULES} rules"))
}

/// When a line is read. The settings come first, wherever they stand, since they decide what a later line may say.
pub fn stage(purpose: Purpose) -> u8 {
    match purpose {
        Purpose::Choice => 0,
        Purpose::Parameters => 1,
        Purpose::State => 2,
        Purpose::End(_) | Purpose::Rule => 3,
    }
}

/// Reads `text`, whose lines end in LF. Errors call it `file`.
pub fn parse(file: &str, text: &str) -> Result<Parsed, RuleError> {
    check_size(file, text)?;
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let located = move |mistake| RuleError::new(file, number, line, mistake);
        lines.push((number, tokens(line).map_err(located)?, located));
    }
    lines.sort_by_key(|(_, tokens, _)| stage(Purpose::of_tokens(tokens)));
    let mut parsed = Parsed { settings: Settings::default(), rules: Vec::new(), ends: Vec::new() };
    for (number, tokens, located) in lines {
        parsed.read(number, &tokens).map_err(located)?;
    }
    if parsed.rules.is_empty() {
        return refuse(file, "there is no rule; Nim's is `a -> a - k`".to_owned());
    }
    Ok(parsed)
}

impl Parsed {
    fn read(&mut self, line: usize, tokens: &[Token]) -> Result<(), Mistake> {
        match Purpose::of_tokens(tokens) {
            Purpose::Choice => self.settings.read_choice(tokens)?,
            Purpose::Parameters | Purpose::State => _ = self.settings.read_numbers(line, tokens)?,
            _ if self.rules.len() + self.ends.len() == MAX_RULES => return too_many_rules(),
            Purpose::End(outcome) => {
                self.ends.push(End { line, outcome, condition: self.settings.read_end(tokens)?.0 })
            }
            Purpose::Rule => self.rules.push((line, rule(tokens, &self.settings)?)),
        }
        Ok(())
    }
}

pub fn rule(tokens: &[Token], settings: &Settings) -> Result<Written, Mistake> {
    let (mut reader, mut rule) = (settings.reader(tokens, Context::Rule), Rule::default());
    if let [label, colon, after, more @ ..] = tokens
        && colon.is(":")
    {
        rule.side = SIDES.iter().find(|side| label.is(side.0)).map(|side| side.1);
        if more.first().is_some_and(|second| second.is(":")) {
            return mistake(
                after.column,
                "`left:` or `right:` stands before a rule, and a setting or an end is for both players",
            );
        }
        reader.rest = &tokens[2..];
    }
    if !tokens.iter().any(|token| token.is("->")) && reader.accept("pass") {
        reader.context = Context::Pass;
    } else {
        rule.each = reader.next().is("each") && !["->", ","].contains(&reader.rest[1].text());
        if rule.each {
            reader.advance();
            reader.context = Context::Each;
        }
        rule.names = piles(&mut reader, settings)?;
        reader.expect("->")?;
        rule.results = results(&mut reader, settings)?;
    }

    reader.accept(",");
    while reader.next().kind != Kind::End {
        let column = reader.next().column;
        if reader.accept("for") {
            range(&mut reader, &mut rule)?;
        } else if reader.accept("if") {
            reader.condition()?.split_into(&mut rule.conditions);
        } else if reader.accept("then") {
            new_state(&mut reader, &mut rule)?;
        } else if reader.accept("score") {
            if settings.play() != Play::Score {
                return mistake(
                    column,
                    "points count only under `play: score`, which this file does not set",
                );
            } else if rule.score.replace(effect(&mut reader)?).is_some() {
                return mistake(column, "a rule has one `score`");
            }
        } else {
            return reader.expected("an operator, `for`, `if`, `then`, `score` or the end of the line");
        }
        reader.accept(",");
    }
    (rule.name_slots().end..FIRST_NAME + reader.names.len()).for_each(|slot| give_range(&mut rule, slot));
    rule.then.sort_unstable();
    Ok(Written {
        rule,
        names: reader.names.into_iter().map(String::from).collect(),
        quotients: reader.quotients,
    })
}

/// Reads the names to the left of the arrow, and gives their number.
fn piles(reader: &mut Reader, settings: &Settings) -> Result<usize, Mistake> {
    side(reader, |reader| {
        while {
            let (word, column) = name(reader)?;
            let count = reader.names.len();
            if reader.names.contains(&word) {
                return mistake(
                    column,
                    format!("`{word}` is named twice; for equal piles, write `a, b -> ... if a = b`"),
                );
            } else if reader.context == Context::Each && count == 1 {
                return mistake(column, "`each` has one name, which stands for every pile that is matched");
            } else if settings.fixed_heaps() == Some(count as u32) {
                return mistake(
                    column,
                    format!("this rule has more names than the game has heaps, which is {count}"),
                );
            } else if word == "pass" && reader.starts_clause(reader.next()) {
                return mistake(column, "`pass` stands in place of the names, the arrow and the results");
            }
            reader.slot(word, column)?;
            reader.accept(",")
        } {}
        Ok(reader.names.len())
    })
}

fn results(reader: &mut Reader, settings: &Settings) -> Result<Vec<Expression>, Mistake> {
    let (names, column) = (reader.names.len(), reader.next().column);
    if ends_side(reader, reader.next()) {
        return reader.expected("a result, such as 0 for an emptied pile");
    } else if reader.next().is("pass") && !reader.declares("pass") {
        return mistake(column, "`pass` stands in place of the names, the arrow and the results");
    }
    let mut results =
        side(reader, |reader| if reader.next().is(")") { Ok(Vec::new()) } else { reader.numbers() })?;
    let count = results.len();
    let reason = if settings.order().has_places() && count != names {
        format!("a line or ring has as many results as names, but there are {names} and {count} here")
    } else if reader.context == Context::Each && count > 1 {
        "`each` has one result, which every matched pile gets".to_owned()
    } else if settings.fixed_heaps().is_some() && count > names {
        format!(
            "the number of heaps is fixed, so a rule has no more results than names, but there are {count} and {names} here"
        )
    } else if count > MAX_RESULTS {
        format!("a rule has at most {MAX_RESULTS} results")
    } else {
        results.extend((reader.context == Context::Each && count == 0).then(|| Expression::number(0)));
        return Ok(results);
    };
    mistake(column, reason)
}

/// Reads `NAME = EXPRESSION, ...`.
fn new_state(reader: &mut Reader, rule: &mut Rule) -> Result<(), Mistake> {
    loop {
        let Token { kind: Kind::Word(word), column } = reader.next() else {
            return reader.expected("a name of the state, as in `then limit = 2k`");
        };
        let place = match reader.named_number(word) {
            Some(slot @ FIRST_STATE..FIRST_PARAMETER) => slot - FIRST_STATE,
            Some(_) => {
                return mistake(
                    *column,
                    format!("`{word}` is a parameter, which no move changes: put it in `state:`"),
                );
            }
            None if reader.declares(word) || is_reserved(word) => {
                return mistake(*column, format!("`then` sets state, and `{word}` is no state"));
            }
            None => {
                return mistake(
                    *column,
                    format!("`{word}` is no state: add a line such as `state: {word} = 0`"),
                );
            }
        };
        if rule.then.iter().any(|set| set.0 == place) {
            return mistake(*column, format!("`{word}` is set twice"));
        }
        reader.advance();
        reader.expect("=")?;
        rule.then.push((place, effect(reader)?));
        if !reader.accept(",") || reader.next().kind == Kind::End || reader.starts_clause(reader.next()) {
            return Ok(());
        }
    }
}

/// Reads new state, or points.
fn effect(reader: &mut Reader) -> Result<Expression, Mistake> {
    let (column, number) = (reader.next().column, reader.number()?);
    if reader.context == Context::Each && number.survey().reads(FIRST_NAME) {
        let name = reader.names[0];
        return mistake(
            column,
            format!("`{name}` stands for several piles, so `then` and `score` cannot use it"),
        );
    }
    Ok(number)
}

fn ends_side(reader: &Reader, token: &Token) -> bool {
    token.kind == Kind::End || token.is("->") || reader.starts_clause(token)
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
        let ends =
            |at: usize| ends_side(reader, &reader.rest[at + 1 + usize::from(reader.rest[at + 1].is(","))]);
        reader.next().is(open) && closed.is_none_or(ends)
    };
    let Some((_, close)) = BRACKETS.iter().find(encloses) else { return read(reader) };
    reader.advance();
    let inner = read(reader)?;
    reader.expect(close).map(|()| inner)
}

/// Reads the name of a pile, or a name after `for`.
fn name<'a>(reader: &mut Reader<'a>) -> Result<(&'a str, usize), Mistake> {
    let token = reader.next();
    match &token.kind {
        Kind::Word(word) if is_reserved(word) => {
            mistake(token.column, format!("`{word}` has a meaning, and cannot be a name"))
        }
        Kind::Word(word) if reader.named_number(word).is_some() => mistake(
            token.column,
            format!("`{word}` is a parameter or state, so a pile or a free name needs another name"),
        ),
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

/// Reads `NAME in LOW..HIGH`, `NAME in {A, B}` or `NAME in divisors(X)`.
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
    } else if reader.next().is("divisors") && reader.rest[1].is("(") {
        reader.rest = &reader.rest[2..];
        let number = reader.number()?;
        reader.expect(")").map(|()| Range::Divisors(number))?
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
