//! The grammar of the lines that are no rules. As in [`parse`](super::parse), it may only grow into what it refuses.

use super::error::{Mistake, mistake};
use super::expression::{Condition, Expression, FIRST_PARAMETER, MAX_NAMED, SLOTS};
use super::formula::{Context, Quotient, Reader, is_reserved};
use super::rule::{Opening, Parameter};
use super::tokens::{Kind, Token};
use crate::value::{Order, Outcome, Play, Side};

/// The most heaps that `piles:` may fix.
const MAX_FIXED_HEAPS: i64 = 1000;

const ORDERS: &[(&str, Order)] =
    &[("heaps", Order::Heaps), ("line", Order::Line), ("ring", Order::Ring), ("row", Order::FreeRow)];
const PLAYS: &[(&str, Play)] = &[("normal", Play::Normal), ("misere", Play::Misere), ("score", Play::Score)];
pub const SIDES: [(&str, Side); 2] = [("left", Side::Left), ("right", Side::Right)];
pub const ENDS: [(&str, Outcome); 2] = [("won", Outcome::Win), ("lost", Outcome::Loss)];

/// Words that people put before a colon, and what to write.
const SLIPS: &[(&str, &str)] = &[
    (
        "heaps heap pile order",
        "write `piles: 2 heaps` for a fixed number of heaps, or `piles: line`, `ring` or `row`",
    ),
    ("parameter params param constants constant const let", "write `parameters: s = 2, t = 1`"),
    ("states variables variable vars var memory", "write `state: limit = 1`"),
    ("win wins winner winning", "write `won: CONDITION`, which says that the player to move has won"),
    ("lose loses loss loser losing", "write `lost: CONDITION`, which says that the player to move has lost"),
    ("score scoring misere normal convention", "write `play: normal`, `play: misere` or `play: score`"),
    ("l r first second alice bob white black", "the players are `left:`, who moves first, and `right:`"),
    ("rule rules move moves both pass each", "a rule for both players has no label, and no colon"),
];

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A blank line, `piles:`, `play:` or an unknown setting.
    Choice,
    Parameters,
    State,
    End(Outcome),
    Rule,
}

impl Purpose {
    /// From the first two words or signs of a line that is not blank.
    pub fn of(first: &str, second: &str) -> Self {
        let end = ENDS.iter().find(|end| end.0 == first).map(|end| Self::End(end.1));
        match (first, second) {
            ("left" | "right", _) => Self::Rule,
            ("parameters", ":") => Self::Parameters,
            ("state", ":") => Self::State,
            (_, ":") => end.unwrap_or(Self::Choice),
            ("piles" | "play", "=") => Self::Choice,
            _ => Self::Rule,
        }
    }

    pub fn of_tokens(tokens: &[Token]) -> Self {
        match tokens {
            [first, second, ..] => Self::of(first.text(), second.text()),
            _ => Self::Choice,
        }
    }
}

/// What the settings of a file say.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The order, and the number of heaps if that is fixed.
    piles: Option<(Order, Option<u32>)>,
    play: Option<Play>,
    pub parameters: Vec<Parameter>,
    pub state: Vec<Opening>,
}

impl Settings {
    pub fn order(&self) -> Order {
        self.piles.map_or(Order::Heaps, |piles| piles.0)
    }

    pub fn fixed_heaps(&self) -> Option<u32> {
        self.piles?.1
    }

    pub fn play(&self) -> Play {
        self.play.unwrap_or(Play::Normal)
    }

    /// A reader of formulas that knows these settings.
    pub fn reader<'a>(&'a self, tokens: &'a [Token], context: Context) -> Reader<'a> {
        Reader::new(tokens, self.order(), &self.state, &self.parameters, context)
    }

    /// Puts the parameters' values in place of their names.
    pub fn fill_in(&self, number: &mut Expression) {
        for (slot, parameter) in (FIRST_PARAMETER..).zip(&self.parameters) {
            *number = number.substituted(slot, &Expression::number(parameter.value));
        }
    }

    /// Takes in a line whose purpose is [`Purpose::Choice`].
    pub fn read_choice(&mut self, tokens: &[Token]) -> Result<(), Mistake> {
        match tokens {
            [name, _, value @ ..] if name.is("piles") => set(&mut self.piles, piles(value)?, name),
            [name, _, value @ ..] if name.is("play") => match chosen(PLAYS, value) {
                Some(play) => set(&mut self.play, play, name),
                None => mistake(value[0].column, "`play` is one of: normal, misere, score"),
            },
            [name, _, ..] => {
                let word = name.text().to_lowercase().replace('è', "e");
                let slip = SLIPS.iter().find(|slip| slip.0.split(' ').any(|known| known == word));
                let all = "there are `piles`, `play`, `parameters`, `state`, `won` and `lost`";
                let advice = slip.map_or(all, |slip| slip.1);
                mistake(name.column, format!("unknown setting {}: {advice}", name.in_words()))
            }
            _ => Ok(()),
        }
    }

    /// Takes in `parameters: s = 2, t = 1` or `state: limit = total - 1`, and gives the line's divisions.
    pub fn read_numbers(&mut self, line: usize, tokens: &[Token]) -> Result<Vec<Quotient>, Mistake> {
        let (is_state, mut rest, mut quotients) = (tokens[0].is("state"), &tokens[2..], Vec::new());
        loop {
            let mut reader = self.reader(rest, if is_state { Context::Position } else { Context::Constant });
            let name = self.new_name(&mut reader, is_state)?;
            let (column, value) = (reader.next().column, reader.number()?);
            let has_more = reader.accept(",");
            if !has_more && reader.next().kind != Kind::End {
                return reader.expected("a comma or the end of the line");
            }
            rest = &tokens[tokens.len() - reader.rest.len()..];
            quotients.append(&mut reader.quotients);
            if is_state {
                self.state.push(Opening { line, name: name.into(), value });
            } else {
                let value = value.value(&[0; SLOTS]).or_else(|why| mistake(column, why.to_string()))?;
                self.parameters.push(Parameter { line, name, value });
            }
            if rest[0].kind == Kind::End {
                return Ok(quotients);
            }
        }
    }

    /// Reads `NAME =`.
    fn new_name(&self, reader: &mut Reader, is_state: bool) -> Result<String, Mistake> {
        let Token { kind: Kind::Word(name), column } = reader.next() else {
            return reader.expected("a name with its value, such as `limit = 3`");
        };
        let known = self.parameters.iter().map(|known| &*known.name);
        let mut known = known.chain(self.state.iter().map(|known| &*known.name));
        let count = if is_state { self.state.len() } else { self.parameters.len() };
        reader.advance();
        let reason = match known.find(|known| known.to_lowercase() == name.to_lowercase()) {
            _ if is_reserved(name) || name == "then" => {
                format!("`{name}` has a meaning, and cannot be a name")
            }
            Some(twin) if twin == name => format!("`{name}` is given twice"),
            Some(twin) => format!("`{name}` and `{twin}` differ only in case: use two letters"),
            None if count == MAX_NAMED => {
                format!("a file has at most {MAX_NAMED} parameters, and as many names of state")
            }
            None if reader.accept("=") => return Ok(name.clone()),
            None => format!("`{name}` needs a value, as in `{name} = 1`"),
        };
        mistake(*column, reason)
    }

    /// The condition of `won: CONDITION` or `lost: CONDITION`, and its divisions.
    pub fn read_end(&self, tokens: &[Token]) -> Result<(Condition, Vec<Quotient>), Mistake> {
        if self.play() == Play::Score {
            let reason = "under `play: score` the higher score wins, and no condition can say who has won";
            return mistake(tokens[0].column, reason);
        }
        let (mut reader, mut parts) = (self.reader(&tokens[2..], Context::Position), Vec::new());
        while reader.accept("if") || parts.is_empty() {
            reader.condition()?.split_into(&mut parts);
        }
        if reader.next().kind != Kind::End {
            return reader.expected("an operator or the end of the line");
        }
        Ok((if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts) }, reader.quotients))
    }
}

fn piles(value: &[Token]) -> Result<(Order, Option<u32>), Mistake> {
    let reason = match (value, chosen(ORDERS, value)) {
        (_, Some(order)) => return Ok((order, None)),
        ([Token { kind: Kind::Number(count), .. }, word, _], _) if word.is("heaps") || word.is("heap") => {
            if (1..=MAX_FIXED_HEAPS).contains(count) {
                return Ok((Order::FixedHeaps, Some(*count as u32)));
            }
            format!("a fixed number of heaps is from 1 to {MAX_FIXED_HEAPS}")
        }
        ([Token { kind: Kind::Number(count), .. }, ..], _) => format!(
            "for exactly {count} heaps in any order, write `piles: {count} heaps`; \
             a line, a ring or a row takes its length from the position"
        ),
        _ => "`piles` is one of: heaps, line, ring, row; or a number of heaps, as in `piles: 2 heaps`"
            .to_owned(),
    };
    mistake(value[0].column, reason)
}

fn chosen<T: Copy>(choices: &[(&str, T)], value: &[Token]) -> Option<T> {
    let [Token { kind: Kind::Word(word), .. }, _] = value else { return None };
    let plain = word.replace('è', "e").replace('\u{300}', "");
    choices.iter().find(|choice| choice.0 == plain).map(|choice| choice.1)
}

fn set<T: Copy + PartialEq>(setting: &mut Option<T>, chosen: T, name: &Token) -> Result<(), Mistake> {
    match setting.replace(chosen) {
        Some(before) if before != chosen => mistake(name.column, format!("{} is set twice", name.in_words())),
        _ => Ok(()),
    }
}
