//! Reads numbers and conditions, from the loosest binding to the tightest:
//!
//! ```text
//! or   and   not   = != < <= > >=   + -   * / %   a sign   ^
//! ```

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::error::{Mistake, mistake};
use super::expression::{
    COUNT, Condition, Expression, FIRST_NAME, FIRST_PARAMETER, FIRST_STATE, INDEX, LARGEST, LENGTH,
    MAX_NAMES, Operator, SIZE, SMALLEST, Slot, TOTAL,
};
use super::rule::{Opening, Parameter};
use super::tokens::{Kind, Token};
use crate::value::Order;

/// The most brackets, or operations, one inside another.
pub const MAX_NESTING: usize = 64;

pub const WORDS: [(&str, Slot); 7] = [
    ("total", TOTAL),
    ("count", COUNT),
    ("largest", LARGEST),
    ("index", INDEX),
    ("length", LENGTH),
    ("smallest", SMALLEST),
    ("size", SIZE),
];
/// The functions of two numbers or more.
const FUNCTIONS: [(&str, Operator); 5] = [
    ("min", Operator::Min),
    ("max", Operator::Max),
    ("gcd", Operator::Gcd),
    ("lcm", Operator::Lcm),
    ("xor", Operator::Xor),
];
pub const FUNCTION_NAMES: &str = "min, max, abs, gcd, lcm, xor, sqrt, ones, prime and has";
/// Words that have their meaning only where nothing has them as its name. Stored texts have such names.
pub const SOFT_WORDS: [&str; 7] = ["smallest", "size", "lcm", "sqrt", "ones", "prime", "divisors"];
/// The soft words that start a part of a rule.
pub const SOFT_KEYWORDS: [&str; 2] = ["then", "score"];
pub const KEYWORDS: [&str; 7] = ["for", "in", "if", "and", "or", "not", "mod"];
pub const COMPARISONS: [(&str, [Ordering; 2]); 6] = [
    ("=", [Equal, Equal]),
    ("!=", [Less, Greater]),
    ("<", [Less, Less]),
    ("<=", [Less, Equal]),
    (">", [Greater, Greater]),
    (">=", [Equal, Greater]),
];
const SUMS: &[(&str, Operator)] = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: &[(&str, Operator)] = &[
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
    ("mod", Operator::Remainder),
];

/// Whether nothing may have `word` as its name.
pub fn is_reserved(word: &str) -> bool {
    let words = WORDS.map(|word| word.0).into_iter().chain(FUNCTIONS.map(|function| function.0));
    !SOFT_WORDS.contains(&word)
        && words.chain(KEYWORDS).chain(["abs", "has"]).any(|reserved| reserved == word)
}

/// Whether `word` is one letter, perhaps with a number below it or with primes: `k`, `k_1` or `a'`.
fn is_marked_letter(word: &str) -> bool {
    let marks = word.char_indices().nth(1).map_or("", |(at, _)| &word[at..]).trim_end_matches('\'');
    marks.is_empty() || marks.strip_prefix('_').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// What brackets may hold.
enum Formula {
    Number(Expression),
    Truth(Condition),
}

/// The column of a `/`, and the numbers on its two sides.
pub type Quotient = (usize, [Expression; 2]);

/// Where a formula stands, which decides what the formula may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// A parameter's value.
    Constant,
    /// An end, or the state at the opening.
    Position,
    Pass,
    Rule,
    Each,
}

/// The tokens of one line, and the names met so far.
pub struct Reader<'a> {
    /// The last is [`Kind::End`], and stays.
    pub rest: &'a [Token],
    /// In the order of their slots.
    pub names: Vec<&'a str>,
    /// Those that a `for` anywhere in the rule gives.
    pub stated: Vec<&'a str>,
    pub context: Context,
    order: Order,
    state: &'a [Opening],
    parameters: &'a [Parameter],
    nesting: usize,
    pub quotients: Vec<Quotient>,
}

type Read<T> = Result<T, Mistake>;

impl<'a> Reader<'a> {
    pub fn new(
        tokens: &'a [Token],
        order: Order,
        state: &'a [Opening],
        parameters: &'a [Parameter],
        context: Context,
    ) -> Self {
        let stated = tokens.windows(2).filter(|pair| pair[0].is("for")).map(|pair| pair[1].text()).collect();
        Self {
            rest: tokens,
            names: Vec::new(),
            stated,
            context,
            order,
            state,
            parameters,
            nesting: 0,
            quotients: Vec::new(),
        }
    }

    /// The slot of the state or the parameter that has this `name`.
    pub fn named_number(&self, name: &str) -> Option<Slot> {
        let state = self.state.iter().position(|known| &*known.name == name).map(|at| FIRST_STATE + at);
        state.or_else(|| Some(FIRST_PARAMETER + self.parameters.iter().position(|known| known.name == name)?))
    }

    /// Whether `word` is a name that the file or this rule has given.
    pub fn declares(&self, word: &str) -> bool {
        self.names.contains(&word) || self.stated.contains(&word) || self.named_number(word).is_some()
    }

    /// Whether `token` is `for`, `if`, `then` or `score`, and is no name.
    pub fn starts_clause(&self, token: &Token) -> bool {
        token.is("for")
            || token.is("if")
            || SOFT_KEYWORDS.contains(&token.text()) && !self.declares(token.text())
    }

    pub fn next(&self) -> &'a Token {
        &self.rest[0]
    }

    pub fn advance(&mut self) {
        self.rest = &self.rest[usize::from(self.rest.len() > 1)..];
    }

    /// Passes the next token if it is `text`.
    pub fn accept(&mut self, text: &str) -> bool {
        let found = self.next().is(text);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    pub fn expect(&mut self, text: &str) -> Read<()> {
        if self.accept(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn expected<T>(&self, what: &str) -> Read<T> {
        mistake(self.next().column, format!("expected {what}, but found {}", self.next().in_words()))
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|choice| self.accept(choice.0)).map(|choice| choice.1)
    }

    /// The slot of `name`, which is new unless it was met before.
    pub fn slot(&mut self, name: &'a str, column: usize) -> Read<Slot> {
        let known = self.names.iter().position(|&known| known == name);
        if known.is_none() && self.names.len() == MAX_NAMES {
            return mistake(column, format!("a rule has at most {MAX_NAMES} names"));
        }
        self.names.extend(known.is_none().then_some(name));
        Ok(FIRST_NAME + known.unwrap_or(self.names.len() - 1))
    }

    pub fn number(&mut self) -> Read<Expression> {
        self.number_by(Self::either)
    }

    pub fn condition(&mut self) -> Read<Condition> {
        self.truth_by(Self::either)
    }

    /// Numbers with commas between them. A comma before a clause ends the list.
    pub fn numbers(&mut self) -> Read<Vec<Expression>> {
        let mut numbers = vec![self.number()?];
        while self.accept(",") && !self.starts_clause(self.next()) {
            numbers.push(self.number()?);
        }
        Ok(numbers)
    }

    fn number_by(&mut self, read: fn(&mut Self) -> Read<Formula>) -> Read<Expression> {
        let column = self.next().column;
        read(self)?.number(column)
    }

    fn truth_by(&mut self, read: fn(&mut Self) -> Read<Formula>) -> Read<Condition> {
        let column = self.next().column;
        read(self)?.truth(column)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.nesting += 1;
        let inner = if self.nesting > MAX_NESTING { too_deep(self.next().column) } else { read(self) };
        self.nesting -= 1;
        inner
    }

    fn either(&mut self) -> Read<Formula> {
        self.joined("or", Condition::Any, |reader| reader.joined("and", Condition::All, Self::negation))
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Condition>) -> Condition,
        read: fn(&mut Self) -> Read<Formula>,
    ) -> Read<Formula> {
        let (column, first) = (self.next().column, read(self)?);
        if !self.next().is(word) {
            return Ok(first);
        }
        let mut parts = vec![first.truth(column)?];
        while self.accept(word) {
            parts.push(self.truth_by(read)?);
        }
        Ok(Formula::Truth(join(parts)))
    }

    fn negation(&mut self) -> Read<Formula> {
        if !self.accept("not") {
            return self.comparison();
        }
        let inner = self.nested(|reader| reader.truth_by(Self::negation))?;
        Ok(Formula::Truth(Condition::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Read<Formula> {
        let (column, mut left) = (self.next().column, self.sum()?);
        let mut links = Vec::new();
        while let Some(allowed) = self.one_of(&COMPARISONS) {
            let right = self.number_by(Self::sum)?;
            links.push(Condition::Sign(left.number(column)?.minus(right.clone()), allowed));
            left = Formula::Number(right);
        }
        Ok(if links.is_empty() { left } else { Formula::Truth(Condition::All(links)) })
    }

    fn sum(&mut self) -> Read<Formula> {
        self.chain(SUMS, |reader| reader.chain(PRODUCTS, Self::signed))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        read: fn(&mut Self) -> Read<Formula>,
    ) -> Read<Formula> {
        let (column, mut left) = (self.next().column, read(self)?);
        while let (sign, Some(operator)) = (self.next().column, self.one_of(operators)) {
            let (a, b) = (left.number(column)?, self.number_by(read)?);
            self.quotients.extend((operator == Operator::Divide).then(|| (sign, [a.clone(), b.clone()])));
            left = apply(operator, a, b, column)?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Read<Formula> {
        let column = self.next().column;
        let operand = |reader: &mut Self| reader.nested(|reader| reader.number_by(Self::signed));
        if let Some(operator) = self.one_of(SUMS) {
            return apply(operator, Expression::number(0), operand(self)?, column);
        }
        // A number right before a name or a bracket multiplies it, as in 2k.
        if let [Token { kind: Kind::Number(factor), .. }, after, ..] = self.rest
            && after.column == column + factor.to_string().len()
            && (after.is("(") || matches!(&after.kind, Kind::Word(word) if !KEYWORDS.contains(&&**word)))
            && !self.starts_clause(after)
        {
            self.advance();
            return apply(Operator::Multiply, Expression::number(*factor), operand(self)?, column);
        }
        let base = self.nested(Self::atom)?;
        if self.accept("^") {
            apply(Operator::Power, base.number(column)?, operand(self)?, column)
        } else {
            Ok(base)
        }
    }

    fn atom(&mut self) -> Read<Formula> {
        let token = self.next();
        match &token.kind {
            Kind::Number(number) => {
                self.advance();
                Ok(Formula::Number(Expression::number(*number)))
            }
            Kind::Word(word) if !KEYWORDS.contains(&&**word) && !self.starts_clause(token) => {
                self.advance();
                self.word(word, token.column)
            }
            _ if self.accept("(") => {
                let inner = self.either()?;
                self.expect(")").map(|()| inner)
            }
            _ => self.expected("a number, a name or `(`"),
        }
    }

    fn word(&mut self, word: &'a str, column: usize) -> Read<Formula> {
        let has_meaning = is_reserved(word) || SOFT_WORDS.contains(&word) && !self.declares(word);
        let slot = match WORDS.iter().find(|known| known.0 == word) {
            Some(&(_, slot)) if has_meaning => match self.why_absent(word, slot) {
                Some(reason) => return mistake(column, reason),
                None => slot,
            },
            _ if has_meaning => return self.call(word, column),
            _ if self.next().is("(") => {
                let reason =
                    format!("the functions are {FUNCTION_NAMES}, and a product is written k*(a + b)");
                return mistake(column, format!("`{word}` is no function: {reason}"));
            }
            _ => self.name(word, column)?,
        };
        Ok(Formula::Number(Expression::slot(slot)))
    }

    /// Why the `word` in `slot` has no value here.
    fn why_absent(&self, word: &str, slot: Slot) -> Option<String> {
        Some(match (slot, self.context) {
            (_, Context::Constant) => {
                format!("a parameter is a plain number; what depends on `{word}` belongs in `state:`")
            }
            (INDEX | LENGTH, _) if self.order.is_of_heaps() => {
                format!("heaps have no `{word}`; it needs `piles: line`, `piles: ring` or `piles: row`")
            }
            (INDEX, Context::Position | Context::Pass) => {
                "`index` is the place of a matched pile, and none is matched here".to_owned()
            }
            (SIZE, context) if context != Context::Each => {
                "`size` is how many piles an `each` rule matches; `count` is how many the position has"
                    .to_owned()
            }
            _ => return None,
        })
    }

    fn name(&mut self, word: &'a str, column: usize) -> Read<Slot> {
        let reason = match (self.named_number(word), self.context) {
            (_, Context::Constant) => {
                return mistake(column, "a parameter is a plain number, such as 3 or 10^6");
            }
            (Some(slot), _) => return Ok(slot),
            (None, Context::Position) => {
                "no pile is matched here, so use `total`, `count`, `largest`, `smallest`, `has(x)`, a parameter or state that is already given"
            }
            _ if is_marked_letter(word) || self.declares(word) => return self.slot(word, column),
            _ => {
                "a free name is a single letter, and a product is written k*b; `state:` and `parameters:` give other names"
            }
        };
        mistake(column, format!("unknown name `{word}`: {reason}"))
    }

    fn call(&mut self, function: &str, column: usize) -> Read<Formula> {
        if function == "divisors" {
            return mistake(column, "`divisors` gives a name its values, as in `for d in divisors(a)`");
        }
        self.expect("(")?;
        let mut arguments = self.numbers()?;
        self.expect(")")?;
        let first = arguments.remove(0);
        let of_one = |operator, first| apply(operator, first, Expression::number(0), column);
        match (FUNCTIONS.iter().find(|known| known.0 == function), arguments.is_empty()) {
            (Some(_), true) => mistake(column, format!("`{function}` takes two numbers or more")),
            (None, false) => mistake(column, format!("`{function}` takes one number")),
            (Some(&(_, operator)), false) => {
                arguments.into_iter().try_fold(Formula::Number(first), |left, right| {
                    apply(operator, left.number(column)?, right, column)
                })
            }
            (None, true) => match function {
                "has" => Ok(Formula::Truth(Condition::Has(first))),
                "prime" => Ok(Formula::Truth(Condition::Prime(first))),
                "sqrt" => of_one(Operator::Sqrt, first),
                "ones" => of_one(Operator::Ones, first),
                _ => of_one(Operator::Distance, first),
            },
        }
    }
}

impl Formula {
    fn number(self, column: usize) -> Read<Expression> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Truth(_) => {
                mistake(column, "expected a number, but found a condition, which belongs after `if`")
            }
        }
    }

    fn truth(self, column: usize) -> Read<Condition> {
        match self {
            Self::Truth(condition) => Ok(condition),
            Self::Number(_) => mistake(column, "expected a condition, such as `k < a`, but found a number"),
        }
    }
}

fn apply(operator: Operator, a: Expression, b: Expression, column: usize) -> Read<Formula> {
    let applied = Expression::apply(operator, a, b);
    if applied.survey().depth > MAX_NESTING { too_deep(column) } else { Ok(Formula::Number(applied)) }
}

fn too_deep<T>(column: usize) -> Read<T> {
    mistake(column, format!("brackets and operations nest at most {MAX_NESTING} deep"))
}
