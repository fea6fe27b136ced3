//! A rule file as a game.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::error::RuleError;
use super::explanation::Explanation;
use super::interpreter::{COUNTING_STEPS, Halt, Interpreter, MAX_STEPS, Prepared};
use super::one_heap::take_and_break;
use super::parse::parse;
use super::reading::normalise;
use crate::game::{Facts, Fault, Game, Length, Origin, Sink, TakeAndBreak};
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
#[derive(Clone, Debug)]
pub struct Rules {
    name: String,
    /// The path of the rule file, if the text came from one.
    file: Option<String>,
    text: Arc<str>,
    order: Order,
    play: Play,
    rules: Arc<[Prepared]>,
    /// Worked out when it is first asked for.
    take_and_break: Arc<OnceLock<Option<TakeAndBreak>>>,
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
        let parsed = parse(file.unwrap_or(name), &text)?;
        let (order, play) = (parsed.settings.order(), parsed.settings.play());
        let rules = parsed
            .rules
            .into_iter()
            .map(|(line, written)| Prepared::new(line, written.rule, order))
            .collect();
        Ok(Self {
            name: name.to_owned(),
            file: file.map(String::from),
            text: text.into(),
            order,
            play,
            rules,
            take_and_break: Arc::default(),
        })
    }

    /// The rules as a table stores them, with LF between the lines. Each line is as it was written, unless it used
    /// notation that had to be spelled out.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn prepared(&self) -> &[Prepared] {
        &self.rules
    }

    /// How each rule was read. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn explanations(&self) -> Vec<Explanation> {
        let rules = parse(&self.name, &self.text).into_iter().flat_map(|parsed| parsed.rules);
        rules.map(|(line, written)| Explanation::of(line, &written, self.order)).collect()
    }

    /// The children of `position`, each with the line of a rule that gives it. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn children_by_line(&self, position: &[u32]) -> Result<Vec<(usize, Vec<u32>)>, Fault> {
        let mut children = Vec::new();
        for rule in self.rules.iter() {
            let sink: &mut Sink = &mut |child| children.push((rule.line, child.to_vec()));
            let tried = Interpreter::new(self.order, position, MAX_STEPS, Some(sink)).everywhere(rule);
            tried.map_err(|halt| self.fault(rule, position, halt))?;
        }
        Ok(children)
    }

    fn whereabouts(&self, rule: &Prepared) -> String {
        format!("{}, line {}", self.rule_file().unwrap_or(&self.name), rule.line)
    }

    fn fault(&self, rule: &Prepared, position: &[u32], halt: Halt) -> Fault {
        Fault(format!("{}: {halt}, at the position {}", self.whereabouts(rule), spaced(position)))
    }

    fn all(&self, holds: impl Fn(&Prepared) -> bool) -> bool {
        self.rules.iter().all(holds)
    }
}

fn with_plain_line_ends(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.order, self.play) == (&other.name, other.order, other.play)
            && self.rules.iter().map(|rule| &rule.rule).eq(other.rules.iter().map(|rule| &rule.rule))
    }
}

impl Eq for Rules {}

impl Game for Rules {
    fn name(&self) -> &str {
        &self.name
    }

    fn order(&self) -> Order {
        self.order
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        _ = self.try_moves(position, sink);
    }

    fn default_play(&self) -> Play {
        self.play
    }

    fn default_metric(&self) -> Metric {
        Metric::Grundy
    }

    fn splits(&self) -> bool {
        !self.all(|rule| rule.traits.fits)
    }

    fn heapwise(&self) -> bool {
        self.order == Order::Heaps && self.all(|rule| rule.rule.names == 1 && rule.traits.local)
    }

    fn facts(&self) -> Facts {
        // A rule that merged heaps would let them be split all over again.
        let length = if self.all(|rule| rule.traits.takes) {
            Length::Total
        } else if self.order == Order::Heaps && self.all(|rule| rule.traits.fits || rule.rule.names == 1) {
            Length::TwiceTotal
        } else {
            Length::Unbounded
        };
        let raises_total = self.order.has_places() && !self.all(|rule| rule.traits.keeps);
        Facts { origin: Origin::RuleFile, length, raises_total, ..Facts::default() }
    }

    fn try_moves(&self, position: &[u32], sink: &mut Sink) -> Result<(), Fault> {
        let mut interpreter = Interpreter::new(self.order, position, MAX_STEPS, Some(sink));
        self.rules.iter().try_for_each(|rule| {
            interpreter.everywhere(rule).map_err(|halt| self.fault(rule, position, halt))
        })
    }

    fn most_moves(&self, position: &[u32]) -> Option<u64> {
        let mut counter = Interpreter::new(self.order, position, COUNTING_STEPS, None);
        self.rules.iter().try_for_each(|rule| counter.everywhere(rule)).ok().map(|()| counter.tries)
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
        self.rules.iter().find(gives).map(|rule| self.whereabouts(rule))
    }

    fn take_and_break(&self) -> Option<TakeAndBreak> {
        let find = || self.heapwise().then(|| take_and_break(self.rules.iter().map(|rule| &rule.rule)))?;
        self.take_and_break.get_or_init(find).clone()
    }

    fn rule_file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    fn rule_text(&self) -> Option<Cow<'_, str>> {
        Some(self.text().into())
    }
}
