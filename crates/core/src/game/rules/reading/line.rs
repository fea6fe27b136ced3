//! A line as a list of pieces, and the means to rewrite it.

use std::fmt;
use std::ops::{Deref, Range};
use std::rc::Rc;

use crate::game::rules::error::{Mistake, mistake};
use crate::game::rules::formula::{KEYWORDS, SOFT_WORDS, is_reserved};
use crate::game::rules::parse::{MAX_RULE_BYTES, Written, rule};
use crate::game::rules::settings::Settings;
use crate::game::rules::tokens::{Token, tokens};

/// The most times that one step may rewrite a line.
const MAX_REWRITES: usize = 256;

/// A piece that starts with this is a keyword that could also be a name. It is printed without the mark.
pub const MARK: char = '`';
/// Before each name of the state that is set, whether the user put `then` or a comma.
pub const THEN: &str = "`then";
/// The equals sign that sets state, which is no relation.
pub const BECOMES: &str = "`=";
pub const SCORE: &str = "`score";
/// What starts a clause.
pub const CLAUSES: &[&str] = &["for", "if", THEN, SCORE];
/// What makes a condition of two numbers.
pub const RELATIONS: &[&str] = &["=", "!=", "<", "<=", ">", ">=", "≡", "≢", "|", "∤", "in", "∉"];
/// What ends a result, a range or a simple condition.
const BOUNDARIES: &[&str] = &["->", ",", ":", "for", "if", "and", "or", "not", THEN, BECOMES, SCORE];

/// A number, a word or a sign.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    /// Where it starts in the user's line, in characters from 1.
    pub column: usize,
    /// Whether it follows the piece before with no space between.
    pub joined: bool,
    /// Whether it is a word such as `size`, which nothing has taken as a name.
    pub has_meaning: bool,
}

impl Piece {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text.as_str())
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Whether it is a word, other than those that join the parts of a rule.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphabetic) && !self.is_any(&KEYWORDS) && !self.is("pmod")
    }

    pub fn is_name(&self) -> bool {
        self.is_word() && !self.has_meaning && !is_reserved(&self.text)
    }

    pub fn opens(&self) -> bool {
        self.is_any(&["(", "[", "{", "⌊", "⌈"])
    }

    pub fn closes(&self) -> bool {
        self.is_any(&[")", "]", "}", "⌋", "⌉"])
    }

    pub fn starts_operand(&self) -> bool {
        self.is_number() || self.is_word() || self.opens()
    }

    pub fn ends_operand(&self) -> bool {
        self.is_number() || self.is_word() || self.closes()
    }
}

/// Looks at one piece of a line, and gives the line rewritten if that piece calls for it.
pub type Step = fn(&Line, usize) -> Rewrite;
pub type Rewrite = Result<Option<Line>, Mistake>;

/// The pieces of one line, without its comment.
#[derive(Clone, Debug)]
pub struct Line {
    pieces: Vec<Piece>,
    /// An empty piece at the end of the user's line. It stands for any piece beyond either end.
    end: Piece,
    /// For each piece, whether it is after the arrow and in no bracket.
    outermost: Vec<bool>,
    /// The names of the file's parameters and state.
    named_numbers: Rc<[String]>,
}

impl Deref for Line {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.pieces
    }
}

impl Line {
    pub fn new(pieces: Vec<Piece>, end_column: usize, named_numbers: Rc<[String]>) -> Self {
        let (mut depth, mut after_arrow) = (0, false);
        let is_outermost = |piece: &Piece| {
            let outermost = after_arrow && depth == 0;
            depth += i32::from(piece.opens()) - i32::from(piece.closes());
            after_arrow |= piece.is("->");
            outermost
        };
        let outermost = pieces.iter().map(is_outermost).collect();
        let end = Piece { text: String::new(), column: end_column, joined: false, has_meaning: false };
        let mut line = Self { pieces, end, outermost, named_numbers };
        let meaningful = Vec::from_iter(SOFT_WORDS.into_iter().filter(|word| !line.declares(word)));
        line.pieces.iter_mut().for_each(|piece| piece.has_meaning = piece.is_any(&meaningful));
        line
    }

    /// The same line, in a file whose parameters and state have these `names`.
    pub fn knowing(&self, names: Rc<[String]>) -> Self {
        Self::new(self.pieces.clone(), self.end.column, names)
    }

    /// The line with other pieces.
    pub fn with_pieces(&self, pieces: Vec<Piece>) -> Self {
        Self::new(pieces, self.end.column, self.named_numbers.clone())
    }

    pub fn is_named_number(&self, word: &str) -> bool {
        self.named_numbers.iter().any(|name| name == word)
    }

    pub fn at(&self, at: usize) -> &Piece {
        self.get(at).unwrap_or(&self.end)
    }

    /// The piece `distance` before the one at `at`.
    pub fn back(&self, at: usize, distance: usize) -> &Piece {
        self.at(at.wrapping_sub(distance))
    }

    /// Where the arrow is, or else the end.
    pub fn arrow(&self) -> usize {
        self.iter().position(|piece| piece.is("->")).unwrap_or(self.len())
    }

    /// Where the first clause starts, or else the end.
    pub fn results_end(&self) -> usize {
        self.iter().position(|piece| piece.is_any(CLAUSES)).unwrap_or(self.len())
    }

    /// Whether `piece` is a name to the left of the arrow.
    pub fn is_pile(&self, piece: &Piece) -> bool {
        piece.is_name() && self[..self.arrow()].iter().any(|name| name.text == piece.text)
    }

    pub fn is_free(&self, piece: &Piece) -> bool {
        piece.is_name() && !self.is_pile(piece) && !self.is_named_number(&piece.text)
    }

    /// Whether `word` is the name of a pile, a parameter or state, or has a `for`.
    pub fn declares(&self, word: &str) -> bool {
        self[..self.arrow()].iter().any(|name| name.is(word))
            || self.states(word)
            || self.is_named_number(word)
    }

    /// Whether the line has `for NAME in` with this name.
    pub fn states(&self, name: &str) -> bool {
        self.windows(3).any(|three| three[0].is("for") && three[1].is(name) && three[2].is("in"))
    }

    /// The places among `places` that are in no bracket opened there. A bracket that ends them is the last.
    fn outside(&self, places: impl Iterator<Item = usize>, forwards: bool) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        let walk = places.map_while(move |at| {
            let (before, change) = (depth, i32::from(self[at].opens()) - i32::from(self[at].closes()));
            depth += if forwards { change } else { -change };
            (before >= 0).then_some((at, before == 0))
        });
        walk.filter_map(|(at, outside)| outside.then_some(at))
    }

    /// The places in `part`, outside its brackets, that have one of `texts`.
    pub fn find(&self, part: Range<usize>, texts: &[&str]) -> Vec<usize> {
        self.outside(part, true).filter(|&at| self[at].is_any(texts)).collect()
    }

    /// The first place from `start` with one of `texts` or the close of the bracket around `start`; or else the end.
    pub fn until(&self, start: usize, texts: &[&str]) -> usize {
        let stops = |&at: &usize| self[at].closes() || self[at].is_any(texts);
        self.outside(start..self.len(), true).find(stops).unwrap_or(self.len())
    }

    /// The same backwards from `end`: the place after the piece found, or else 0.
    pub fn since(&self, end: usize, texts: &[&str]) -> usize {
        let stops = |&at: &usize| self[at].opens() || self[at].is_any(texts);
        self.outside((0..end).rev(), false).find(stops).map_or(0, |at| at + 1)
    }

    /// Whether the piece at `at` is after the arrow and in no bracket.
    pub fn is_outermost(&self, at: usize) -> bool {
        self.outermost[at]
    }

    /// The result, range or simple condition that the piece at `at` is in.
    pub fn phrase(&self, at: usize) -> Range<usize> {
        self.since(at, BOUNDARIES)..self.until(at, BOUNDARIES)
    }

    /// Where the number, name, call or bracket that starts at `start` ends.
    pub fn operand_end(&self, start: usize) -> usize {
        let open = start + usize::from(self.at(start).is_word() && self.at(start + 1).is("("));
        self.len().min(1 + if self.at(open).opens() { self.until(open + 1, &[]) } else { start })
    }

    /// The same, with any exponents.
    pub fn power_end(&self, start: usize) -> usize {
        let mut end = self.operand_end(start);
        while self.at(end).is_any(&["^", "**"]) {
            end = self.operand_end(end + 1);
        }
        end
    }

    /// `part` without the round brackets that enclose all of it.
    pub fn unwrapped(&self, mut part: Range<usize>) -> Range<usize> {
        while part.len() > 2 && self[part.start].is("(") && self.until(part.start + 1, &[]) == part.end - 1 {
            part = part.start + 1..part.end - 1;
        }
        part
    }

    /// The items of `part` between its commas.
    pub fn items(&self, part: Range<usize>) -> Vec<Range<usize>> {
        let commas = self.find(part.clone(), &[","]);
        let starts = [part.start].into_iter().chain(commas.iter().map(|comma| comma + 1));
        starts.zip(commas.iter().copied().chain([part.end])).map(|(start, end)| start..end).collect()
    }

    /// The line with `template` in place of the pieces `replaced`. The template is pieces with spaces between them,
    /// in which `$0` is the first of `parts`, and `(0)` is the same with brackets unless it is one operand.
    pub fn with(&self, replaced: Range<usize>, template: &str, parts: &[Range<usize>]) -> Self {
        let new = |text: &str| Piece {
            text: text.into(),
            column: self.at(replaced.start).column,
            ..self.end.clone()
        };
        let mut pieces = self[..replaced.start].to_vec();
        for word in template.split_whitespace() {
            let bracketed = word.strip_prefix('(').and_then(|word| word.strip_suffix(')'));
            let number = bracketed.or(word.strip_prefix('$')).and_then(|number| number.parse::<usize>().ok());
            let Some(part) = number.map(|number| parts[number].clone()) else {
                pieces.push(new(word));
                continue;
            };
            let part = if bracketed.is_some() { self.unwrapped(part) } else { part };
            let brackets = bracketed.is_some() && self.operand_end(part.start) != part.end;
            pieces.extend(brackets.then(|| new("(")));
            pieces.extend(self.get(part).unwrap_or_default().iter().cloned());
            pieces.extend(brackets.then(|| new(")")));
        }
        pieces.extend(self[replaced.end..].iter().cloned());
        self.with_pieces(pieces)
    }

    /// The line with `text` in place of the piece at `at`.
    pub fn with_piece(&self, at: usize, text: &str) -> Self {
        self.with(at..at + 1, text, &[])
    }

    /// The line with `change` made to each piece, which is given with its place.
    pub fn changed(&self, change: impl Fn(usize, &mut Piece)) -> Self {
        let mut pieces = self.pieces.clone();
        pieces.iter_mut().enumerate().for_each(|(at, piece)| change(at, piece));
        self.with_pieces(pieces)
    }

    /// Applies `step` until it has nothing left to rewrite.
    pub fn rewrite(&mut self, step: Step) -> Result<(), Mistake> {
        for _ in 0..=MAX_REWRITES {
            match (0..self.len()).find_map(|at| step(self, at).transpose()).transpose()? {
                Some(rewritten) if rewritten.len() > MAX_RULE_BYTES => break,
                Some(rewritten) => *self = rewritten,
                None => return Ok(()),
            }
        }
        mistake(
            1,
            format!("a rule uses one pasted notation at most {MAX_REWRITES} times; write it with + - * / %"),
        )
    }

    /// Refuses the line for the piece at `at`, and offers `corrections` in its place.
    pub fn refuse<T>(
        &self,
        at: usize,
        reason: impl Into<String>,
        corrections: &[Self],
    ) -> Result<T, Mistake> {
        let corrections = corrections.iter().map(Self::to_string).collect();
        Err(Mistake { column: self.at(at).column, reason: reason.into(), corrections })
    }

    /// The grammar's tokens. Their columns are those of the printed line.
    pub fn tokens(&self) -> Result<Vec<Token>, Mistake> {
        tokens(&self.to_string())
    }

    /// The rule, as the grammar reads the printed line.
    pub fn rule(&self, settings: &Settings) -> Result<Written, Mistake> {
        self.tokens().and_then(|tokens| rule(&tokens, settings)).map_err(|mistake| self.locate(mistake))
    }

    /// The place of the piece at this column of the printed line.
    pub fn place_of(&self, column: usize) -> usize {
        let mut printed = 0;
        let reaches = |&at: &usize| {
            printed += usize::from(self.is_spaced(at)) + self.printed(at).chars().count();
            printed >= column
        };
        (0..self.len()).find(reaches).unwrap_or(self.len())
    }

    /// Moves a mistake from the printed line to the user's.
    pub fn locate(&self, mistake: Mistake) -> Mistake {
        Mistake { column: self.at(self.place_of(mistake.column)).column, ..mistake }
    }

    /// A line with no piles has an arrow, and perhaps an `if` or a `then`, only so that it can be read as a rule is.
    fn printed(&self, at: usize) -> &str {
        let (piece, is_label) =
            (&self[at], |piece: &Piece| piece.text.starts_with(MARK) && piece.text.ends_with(':'));
        let is_side = |piece: &Piece| piece.is_any(&["`left:", "`right:"]);
        let is_setting = |piece: &Piece| is_label(piece) && !is_side(piece);
        match piece.text.as_str() {
            "->" if self.back(at, 1).is("`pass") || is_setting(self.back(at, 1)) => "",
            "if" | THEN if is_setting(self.back(at, 2)) => "",
            THEN if self[..at]
                .iter()
                .rfind(|earlier| earlier.is_any(CLAUSES))
                .is_some_and(|last| last.is(THEN)) =>
            {
                ","
            }
            text => text.strip_prefix(MARK).unwrap_or(text),
        }
    }

    /// Whether a space is printed before the piece at `at`.
    fn is_spaced(&self, at: usize) -> bool {
        let (earlier, before, piece) = (self.back(at, 2), self.back(at, 1), &self[at]);
        let tight = |sign: &Piece| sign.is_any(&["^", "*", ".."]);
        let joins = before.opens()
            || piece.closes()
            || matches!(self.printed(at), "," | "")
            || at == 1 && piece.is(":")
            || tight(piece) && before.ends_operand()
            || piece.starts_operand() && (tight(before) || before.is("-") && !earlier.ends_operand())
            || piece.is("(") && before.is_word()
            || before.is_number() && piece.joined && (piece.is_word() || piece.is("("));
        at > 0 && !joins
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.len())
            .try_for_each(|at| write!(f, "{}{}", if self.is_spaced(at) { " " } else { "" }, self.printed(at)))
    }
}
