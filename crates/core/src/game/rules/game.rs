//! A rule file as a game.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::error::{Mistake, RuleError};
use super::explanation::{Explanation, explain};
use super::expression::Expression;
use super::interpreter::{Halt, MAX_STEPS};
use super::mover::RuleMover;
use super::narrow::{COUNTING_STEPS, Interpreter};
use super::one_heap::take_and_break;
use super::parse::{Parsed, parse};
use super::prepared::Prepared;
use super::reading::normalise;
use super::rule::{End, Opening, Parameter};
use super::settings::Settings;
use crate::game::describe::listed;
use crate::game::{Facts, Fault, Features, Game, Length, Mover, Origin, Sink, TakeAndBreak};
use crate::position::Position;
use crate::text::spaced;
use crate::value::{Metric, Order, Play};

/// A game written in the language of rule files.
///
/// ```
/// use heapbase_core::{Game, Rules};
///
/// let squares = Rules::parse("squares", "a -> a - k^2")?;
/// let mut children = Vec::new();
/// squares.try_moves(&[10], &mut |child| children.push(child.to_vec()))?;
/// assert_eq!(children, [[9], [6], [1]]);
/// assert!(squares.heapwise() && !squares.splits());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Two are equal if they have the same name, settings and rules, whatever their comments and spacing.
/// A rule can divide by zero or overflow, so ask for the moves with [`Game::try_moves`], which reports that.
/// That call also fails for a game whose positions are more than a list of piles, which only a search solves.
#[derive(Clone, Debug)]
pub struct Rules {
    name: String,
    /// The path of the rule file, if the text came from one.
    file: Option<String>,
    text: Arc<str>,
    order: Order,
    /// Whether the game has no state, sides, passes or ends.
    piles_alone: bool,
    shared: Arc<Shared>,
}

/// What the copies of a game share.
#[derive(Debug)]
struct Shared {
    settings: Settings,
    features: Features,
    program: Program,
    /// This and the next are worked out when they are first asked for.
    without_total: OnceLock<Program>,
    take_and_break: OnceLock<Option<TakeAndBreak>>,
}

impl Shared {
    fn new(settings: Settings, features: Features, program: Program) -> Arc<Self> {
        Arc::new(Self {
            settings,
            features,
            program,
            without_total: OnceLock::new(),
            take_and_break: OnceLock::new(),
        })
    }
}

/// The lines that have formulas, with the parameters' values in place of their names.
#[derive(Clone, Debug)]
pub(super) struct Program {
    pub rules: Vec<Prepared>,
    pub ends: Vec<End>,
    pub openings: Vec<Opening>,
}

impl Rules {
    /// The game called `name` whose rules are `text`, as typed or as pasted from a paper. A rule with two readings,
    /// or with a likely slip, is an error that shows the corrected line.
    pub fn parse(name: &str, text: &str) -> Result<Self, RuleError> {
        Self::from_grammar(None, name, normalise(name, &with_plain_line_ends(text))?)
    }

    /// The same as [`Rules::parse`], for a text that was read from the path `file`. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn parse_file(file: &str, name: &str, text: &str) -> Result<Self, RuleError> {
        Self::from_grammar(Some(file), name, normalise(file, &with_plain_line_ends(text))?)
    }

    /// The game whose rules a table stores as `text`. A stored text keeps the meaning that it had when the table
    /// was made. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn stored(name: &str, text: &str) -> Result<Self, RuleError> {
        Self::from_grammar(None, name, with_plain_line_ends(text))
    }

    fn from_grammar(file: Option<&str>, name: &str, text: String) -> Result<Self, RuleError> {
        let Parsed { settings, rules, mut ends } = parse(file.unwrap_or(name), &text)?;
        let (order, fill_in) = (settings.order(), |number: &mut Expression| settings.fill_in(number));
        let (mut openings, mut prepared) = (settings.state.clone(), Vec::new());
        openings.iter_mut().for_each(|opening| fill_in(&mut opening.value));
        ends.iter_mut().for_each(|end| end.condition.each_number(&fill_in));
        for (line, mut written) in rules {
            written.rule.each_number(&fill_in);
            prepared.push(Prepared::new(line, written.rule, order));
        }
        let features = Features {
            state: openings.iter().map(|opening| opening.name.clone()).collect(),
            sides: prepared.iter().any(|it| it.rule.side.is_some()),
            special_moves: !ends.is_empty() || prepared.iter().any(|it| it.rule.is_pass()),
        };
        let (piles_alone, program) =
            (features == Features::default(), Program { rules: prepared, ends, openings });
        let shared = Shared::new(settings, features, program);
        Ok(Self {
            name: name.to_owned(),
            file: file.map(String::from),
            text: text.into(),
            order,
            piles_alone,
            shared,
        })
    }

    /// The same rules with other values for some of their parameters. Each choice of values is a game of its own.
    ///
    /// ```
    /// use heapbase_core::{Game, Rules};
    ///
    /// let bachet = Rules::parse("bachet", "parameters: most = 3 \n a -> a - k for k in 1..most")?;
    /// assert_eq!(bachet.with(&[("most", 10)])?.parameters(), "most=10");
    /// # Ok::<(), heapbase_core::RuleError>(())
    /// ```
    pub fn with(&self, values: &[(impl AsRef<str>, i64)]) -> Result<Self, RuleError> {
        let mut parameters = self.named_numbers().to_vec();
        for (name, value) in values {
            let is_named = |known: &&mut Parameter| known.name.to_lowercase() == name.as_ref().to_lowercase();
            parameters.iter_mut().find(is_named).ok_or_else(|| self.no_parameter(name.as_ref()))?.value =
                *value;
        }
        let mut lines = Vec::from_iter(self.text.split('\n').map(String::from));
        for of_line in parameters.chunk_by(|a, b| a.line == b.line) {
            if of_line.iter().all(|parameter| self.named_numbers().contains(parameter)) {
                continue;
            }
            // The least number has no positive twin to write after a minus.
            let number = |value: i64| if value == i64::MIN { "-2^63".to_owned() } else { value.to_string() };
            let pairs =
                Vec::from_iter(of_line.iter().map(|it| format!("{} = {}", it.name, number(it.value))));
            let line = &mut lines[of_line[0].line - 1];
            let comment = line.find('#').map_or("", |start| &line[start..]);
            *line = format!("parameters: {}   {comment}", pairs.join(", ")).trim_end().to_owned();
        }
        Self::from_grammar(self.rule_file(), &self.name, lines.join("\n"))
    }

    fn no_parameter(&self, name: &str) -> RuleError {
        let known = Vec::from_iter(self.named_numbers().iter().map(|known| format!("`{}`", known.name)));
        let reason = if self.openings().iter().any(|state| state.name.to_lowercase() == name.to_lowercase()) {
            format!("`{name}` is no parameter, but state, which is part of a position")
        } else if known.is_empty() {
            format!(
                "there is no parameter `{name}`, since the rules have no line such as `parameters: {name} = 1`"
            )
        } else {
            format!("there is no parameter `{name}`; the rules have {}", listed(&known, "and"))
        };
        RuleError::new(
            self.rule_file().unwrap_or(&self.name),
            0,
            "",
            Mistake { column: 1, reason, corrections: Vec::new() },
        )
    }

    /// The rules as a table stores them, with LF between the lines. Each line is as it was written, unless it used
    /// notation that had to be spelled out.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn prepared(&self) -> &[Prepared] {
        &self.shared.program.rules
    }

    /// The lines `won:` and `lost:`, in their order. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn ends(&self) -> &[End] {
        &self.shared.program.ends
    }

    /// The state. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn openings(&self) -> &[Opening] {
        &self.shared.program.openings
    }

    /// The parameters. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn named_numbers(&self) -> &[Parameter] {
        &self.shared.settings.parameters
    }

    /// How each line with a formula was read. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn explanations(&self) -> Vec<Explanation> {
        parse(&self.name, &self.text).map(|parsed| explain(&parsed)).unwrap_or_default()
    }

    /// The line of each rule, and a game with just that rule's moves and this game's text. Outside the compatibility
    /// promise.
    #[doc(hidden)]
    pub fn each_rule_alone(&self) -> impl Iterator<Item = (usize, impl Game)> {
        self.prepared().iter().map(|rule| {
            let program = Program {
                rules: vec![rule.clone()],
                ends: self.ends().to_vec(),
                openings: self.openings().to_vec(),
            };
            let shared = Shared::new(self.shared.settings.clone(), self.features(), program);
            (rule.line, Self { shared, ..self.clone() })
        })
    }

    /// The lines for a position, by whether its total fits 64 bits.
    #[inline]
    pub(super) fn program(&self, total_fits: bool) -> &Program {
        let Shared { program, without_total, .. } = &*self.shared;
        if total_fits { program } else { without_total.get_or_init(|| program.without_total(self.order)) }
    }

    /// Whether the game has no state, sides, passes or ends.
    pub(super) fn has_piles_alone(&self) -> bool {
        self.piles_alone
    }

    /// Whether the positions are those of a dense table.
    fn is_dense(&self) -> bool {
        self.piles_alone && !self.order.is_unranked()
    }

    fn whereabouts(&self, line: usize) -> String {
        format!("{}, line {line}", self.rule_file().unwrap_or(&self.name))
    }

    pub(super) fn fault(&self, line: usize, halt: Halt, position: &Position) -> Fault {
        let (piles, beyond) = (spaced(position.piles()), position.beyond_piles());
        let reason = format!("{}: {halt}, at the position {piles}{beyond}", self.whereabouts(line));
        if halt == Halt::TooLong { Fault::limit(reason) } else { Fault::new(reason) }
    }

    fn all(&self, holds: impl Fn(&Prepared) -> bool) -> bool {
        self.prepared().iter().all(holds)
    }
}

fn with_plain_line_ends(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        let terms = |game: &Self| {
            let ends = Vec::from_iter(game.ends().iter().map(|end| (end.outcome, end.condition.clone())));
            let state = Vec::from_iter(game.openings().iter().map(|it| (it.name.clone(), it.value.clone())));
            (game.order, game.max_piles(), game.default_play(), game.parameters(), ends, state)
        };
        self.name == other.name
            && terms(self) == terms(other)
            && self.prepared().iter().map(|it| &it.rule).eq(other.prepared().iter().map(|it| &it.rule))
    }
}

impl Eq for Rules {}

impl Game for Rules {
    fn name(&self) -> &str {
        &self.name
    }

    fn parameters(&self) -> String {
        Vec::from_iter(self.named_numbers().iter().map(|it| format!("{}={}", it.name, it.value))).join(",")
    }

    fn order(&self) -> Order {
        self.order
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        _ = self.try_moves(position, sink);
    }

    fn default_play(&self) -> Play {
        self.shared.settings.play()
    }

    fn max_piles(&self) -> Option<u32> {
        self.shared.settings.fixed_heaps()
    }

    fn default_metric(&self) -> Metric {
        match self.default_play() {
            Play::Score => Metric::Lead,
            _ if self.shared.features.sides => Metric::Outcome,
            _ => Metric::Grundy,
        }
    }

    fn splits(&self) -> bool {
        !self.all(|rule| rule.traits.fits)
    }

    fn heapwise(&self) -> bool {
        self.order == Order::Heaps
            && self.piles_alone
            && self.all(|rule| rule.rule.names == 1 && rule.traits.local)
    }

    fn facts(&self) -> Facts {
        // A rule that merged heaps would let them be split all over again.
        let length = if self.all(|rule| rule.traits.takes) {
            Length::Total
        } else if self.order == Order::Heaps
            && self.piles_alone
            && self.all(|rule| rule.traits.fits || rule.rule.names == 1 && !rule.rule.each)
        {
            Length::TwiceTotal
        } else {
            Length::Unbounded
        };
        let raises_total =
            (self.order.has_places() || !self.is_dense()) && !self.all(|rule| rule.traits.keeps);
        Facts { origin: Origin::RuleFile, length, raises_total, ..Facts::default() }
    }

    fn features(&self) -> Features {
        self.shared.features.clone()
    }

    fn opening(&self, piles: &[i64]) -> Result<Vec<i64>, Fault> {
        self.opening_state(piles)
    }

    fn own_mover(&self) -> Option<Box<dyn Mover + '_>> {
        Some(Box::new(RuleMover::new(self)))
    }

    fn try_moves(&self, position: &[u32], sink: &mut Sink) -> Result<(), Fault> {
        if !self.is_dense() {
            return Err(Fault::new(format!(
                "{} has state, sides, passes, ends, a fixed number of heaps or a row, so only a search gives its moves",
                self.name
            )));
        }
        let mut interpreter = Interpreter::new(self.order, position, MAX_STEPS, Some(sink));
        self.prepared().iter().try_for_each(|rule| {
            interpreter.everywhere(rule).map_err(|halt| self.fault(rule.line, halt, &position.into()))
        })
    }

    fn most_moves(&self, position: &[u32]) -> Option<u64> {
        let mut counter = Interpreter::new(self.order, position, COUNTING_STEPS, None);
        let is_counted =
            self.is_dense() && self.prepared().iter().all(|rule| counter.everywhere(rule).is_ok());
        is_counted.then(|| counter.tries())
    }

    fn blame(&self, position: &[u32], child: &[u32]) -> Option<String> {
        let plain = |piles: &[u32]| {
            let mut piles = piles.to_vec();
            if self.order == Order::Heaps {
                piles.retain(|&heap| heap > 0);
                piles.sort_unstable();
            }
            piles
        };
        let wanted = plain(child);
        let gives = |rule: &&Prepared| {
            let mut found = false;
            let sink: &mut Sink = &mut |given| found = found || plain(given) == wanted;
            _ = Interpreter::new(self.order, position, MAX_STEPS, Some(sink)).everywhere(rule);
            found
        };
        self.prepared().iter().filter(|_| self.is_dense()).find(gives).map(|rule| self.whereabouts(rule.line))
    }

    fn take_and_break(&self) -> Option<TakeAndBreak> {
        let find =
            || self.heapwise().then(|| take_and_break(self.prepared().iter().map(|rule| &rule.rule)))?;
        self.shared.take_and_break.get_or_init(find).clone()
    }

    fn rule_file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    fn rule_text(&self) -> Option<Cow<'_, str>> {
        Some(self.text().into())
    }
}
