//! Cuts a line into tokens. Tables store texts, so a line that has tokens here keeps them for ever. New spellings
//! belong in [`reading`](super::reading).

use super::error::{Mistake, mistake};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Number(i64),
    /// A single letter keeps its case, and a longer word is in lower case.
    Word(String),
    Sign(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// In characters, from 1.
    pub column: usize,
}

impl Token {
    /// The word or the sign; nothing for a number or the end.
    pub fn text(&self) -> &str {
        match &self.kind {
            Kind::Word(word) => word,
            Kind::Sign(sign) => sign,
            _ => "",
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    pub fn in_words(&self) -> String {
        match &self.kind {
            Kind::Number(number) => format!("`{number}`"),
            Kind::Word(word) => format!("`{word}`"),
            Kind::Sign(sign) => format!("`{sign}`"),
            Kind::End => "the end of the line".to_owned(),
        }
    }
}

/// Each sign, then its other spellings. A spelling comes before any that it starts with.
const SIGNS: &[&[&str]] = &[
    &["->", "-->", "−>", "–>", "—>", "→", "⟶", "↦", "⟼", "⇒", "➔"],
    &["...", "…"],
    &["..", "‥"],
    &["<=", "≤", "⩽", "≦"],
    &[">=", "≥", "⩾", "≧"],
    &["!=", "<>", "≠", "=\u{338}"],
    &["==", "＝"],
    &["**", "ˆ"],
    &["-", "−", "–", "—", "‐", "‑"],
    &["*", "×", "·", "⋅", "∗"],
    &["//", "÷", "∕"],
    &["&&", "∧"],
    &["||", "∨"],
    &["¬"],
    &["∈"],
    &[",", "，"],
    &[":", "："],
];
const PLAIN: [&str; 13] = ["+", "/", "%", "^", "=", "<", ">", "(", ")", "[", "]", "{", "}"];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The sign at the start of `text`, and its length as written.
pub fn sign(text: &str) -> Option<(&'static str, usize)> {
    let spelled = SIGNS.iter().flat_map(|spellings| spellings.iter().map(|&typed| (spellings[0], typed)));
    let (sign, typed) =
        spelled.chain(PLAIN.map(|sign| (sign, sign))).find(|(_, typed)| text.starts_with(typed))?;
    let usual = match sign {
        "..." => "..",
        "==" => "=",
        "**" => "^",
        "//" => "/",
        "&&" => "and",
        "||" => "or",
        "¬" => "not",
        "∈" => "in",
        _ => sign,
    };
    Some((usual, typed.len()))
}

/// Whether `c` is a space, or a mark that does not show.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
}

/// The tokens of `line` up to any comment, and then [`Kind::End`].
pub fn tokens(line: &str) -> Result<Vec<Token>, Mistake> {
    let mut rest = line.split('#').next().unwrap_or_default().trim_end();
    let (mut tokens, mut column) = (Vec::new(), 1);
    while let Some(first) = rest.chars().next() {
        let span = |belongs: fn(char) -> bool| &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        let mut push = |kind| tokens.push(Token { kind, column });
        let length = if is_blank(first) {
            first.len_utf8()
        } else if let Some((sign, length)) = sign(rest) {
            push(Kind::Sign(sign));
            length
        } else if first.is_ascii_digit() {
            let digits = span(|c| c.is_ascii_digit());
            push(number(digits, column)?);
            digits.len()
        } else if SUPERSCRIPTS.contains(&first) {
            let raised = span(|c| SUPERSCRIPTS.contains(&c));
            let digit = |c| SUPERSCRIPTS.iter().zip('0'..).find(|(raised, _)| **raised == c);
            push(Kind::Sign("^"));
            push(number(
                &raised.chars().filter_map(digit).map(|(_, digit)| digit).collect::<String>(),
                column,
            )?);
            raised.len()
        } else if first.is_alphabetic() {
            let word = span(|c| {
                c.is_alphanumeric() && !SUPERSCRIPTS.contains(&c) && c != 'ˆ'
                    || matches!(c, '_' | '\'' | '′' | '\u{300}')
            });
            push(Kind::Word(if word.len() == first.len_utf8() {
                word.to_owned()
            } else {
                word.to_lowercase()
            }));
            word.len()
        } else {
            return mistake(column, stray(first));
        };
        column += rest[..length].chars().count();
        rest = &rest[length..];
    }
    tokens.push(Token { kind: Kind::End, column });
    Ok(tokens)
}

fn number(digits: &str, column: usize) -> Result<Kind, Mistake> {
    if digits.len() > 1 && digits.starts_with('0') {
        return mistake(column, "a number does not start with 0; write a thousand as 1000");
    }
    digits.parse().map(Kind::Number).or_else(|_| mistake(column, "this number does not fit 64 bits"))
}

pub fn stray(c: char) -> String {
    let hint = match c {
        '.' => "; numbers are whole, and a range is written 1..5",
        '&' => "; write `and`",
        ';' => "; each rule has a line of its own, and commas part the piles",
        '⌊' | '⌋' => "; write floor(a / 2)",
        '\0' | '\u{fffd}' => "; save the file as UTF-8 text",
        _ => "",
    };
    format!("unexpected character `{c}`{hint}")
}
