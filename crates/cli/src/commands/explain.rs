//! `heapbase explain`.

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::{Result, bail};
use heapbase_core::domain::sort_largest_first;
use heapbase_core::game::{Contract, describe_move};
use heapbase_core::text::{compact, grouped, total};
use heapbase_engine::internal::game_named;
use heapbase_lookup::internal::{Identity, illegal};
use heapbase_lookup::{BuiltIn, Game, Order, Play, Rules, parse_position};
use serde::Serialize;

use crate::output::{self, Status, counted};

const EXAMPLES: &str = "\
Examples:
  heapbase explain games/doubles.game
  heapbase explain games/queens.game 3 2 --json";

/// The most moves that are listed, and the most that are shown in text.
const LISTED: u64 = 100_000;
const SHOWN: usize = 24;
/// The example position's piles are at most this.
const HIGHEST_EXAMPLE: u32 = 40;

const FROM_ONE: &str = "A free name with no `for` starts at 1, so `a - 2^k` never takes 1. \
    To start at 0, write `for k in 0..a` or `if k >= 0`.";
const EMPTY_HEAPS: &str = "An empty heap is gone, so no name matches it, and `a, b -> a - k, b` cannot move on the last heap. \
    To keep empty places, set `piles: line`.";
const EMPTY_PLACES: &str =
    "An empty heap is gone, but these piles are places: an empty place stays, and a name matches it.";

/// Show how a rule file is read: each rule in words, the range of each name, and a position's moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule file, or a built-in game
    #[arg(value_name = "FILE")]
    game: String,

    /// The position whose moves to list [default: a small one in which the rules apply]
    #[arg(value_name = "PILE", allow_negative_numbers = true)]
    piles: Vec<String>,

    /// Print one JSON object, with every move
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    game: String,
    order: &'static str,
    play: &'static str,
    /// A built-in game's rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<String>,
    rules: Vec<Rule>,
    piles: Vec<u32>,
    moves: Vec<Move>,
    conventions: Vec<&'static str>,
}

#[derive(Serialize)]
struct Rule {
    line: usize,
    rule: String,
    words: String,
    names: Vec<Name>,
}

#[derive(Serialize)]
struct Name {
    name: String,
    pile: bool,
    range: String,
}

#[derive(Serialize)]
struct Move {
    /// The line of the first rule that gives this move.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    words: String,
    to: Vec<u32>,
    /// Why no table can hold this move.
    #[serde(skip_serializing_if = "Option::is_none")]
    illegal: Option<String>,
}

impl Args {
    pub fn run(self) -> Status {
        let game = game_named(&self.game)?;
        let rules = game.rule_text().map(|text| Rules::stored(game.name(), &text)).transpose()?;
        let subject = Subject { game: &*game, rules };
        let typed = (!self.piles.is_empty()).then(|| parse_position(&self.piles.join(" "))).transpose()?;
        let (report, mut out) = (subject.report(typed)?, output::stdout());
        if self.json {
            output::json_line(&mut out, &report)?;
        } else {
            report.write(&mut out, &*game)?;
        }
        output::finish(out, true)
    }
}

/// A game, and its rules in the language of rule files if it has them so.
struct Subject<'a> {
    game: &'a dyn Game,
    rules: Option<Rules>,
}

impl Subject<'_> {
    fn report(&self, typed: Option<Vec<u32>>) -> Result<Report> {
        let (identity, order) = (Identity::of(self.game), self.game.order());
        if let Some(error) = typed.as_ref().and_then(|piles| illegal(&identity, piles)) {
            return Err(error.into());
        }
        let rules = self.rules.iter().flat_map(Rules::explanations).map(|rule| {
            let names = rule.names.into_iter().map(|name| Name {
                name: name.name,
                pile: name.is_pile,
                range: name.range,
            });
            Rule { line: rule.line, rule: rule.rule, words: rule.words, names: names.collect() }
        });
        let piles = typed.map_or_else(|| self.example(), |piles| tidy(order, &piles));
        let empty = if order.has_places() { EMPTY_PLACES } else { EMPTY_HEAPS };
        Ok(Report {
            game: identity.label(),
            order: order.name(),
            play: self.game.default_play().name(),
            words: identity.built_in.as_ref().map(BuiltIn::rules_in_words),
            rules: rules.collect(),
            moves: self.moves(&piles)?,
            piles,
            conventions: if self.rules.is_some() { vec![FROM_ONE, empty] } else { Vec::new() },
        })
    }

    /// The first of some small positions in which the most rules give a move.
    fn example(&self) -> Vec<u32> {
        let rules = self.rules.as_ref().map_or(&[][..], Rules::prepared);
        let (order, names) = (self.game.order(), rules.iter().map(|rule| rule.rule.names as u32).max());
        let count = names.unwrap_or(if self.game.heapwise() { 1 } else { 2 }) + u32::from(order.has_places());
        let lowest = if count == 1 { 6 } else { 3 };
        let positions = (lowest..=HIGHEST_EXAMPLE).flat_map(|top| {
            [1, 0, 2]
                .map(|step| Vec::from_iter((0..count).map(|pile| top.saturating_sub(step * pile).max(1))))
        });
        let mut best = (0, vec![lowest; count as usize]);
        for position in positions {
            let Ok(moves) = self.moves(&position) else { break };
            let lines = HashSet::<_>::from_iter(moves.iter().map(|made| made.line)).len();
            if lines > best.0 {
                best = (lines, position);
            }
            if best.0 >= rules.len().max(1) {
                break;
            }
        }
        best.1
    }

    /// One move to each child of `position`.
    fn moves(&self, position: &[u32]) -> Result<Vec<Move>> {
        let (game, order) = (self.game, self.game.order());
        if game.most_moves(position).unwrap_or(total(position).saturating_pow(2)) > LISTED {
            bail!("{} may have over {} moves: give a smaller position", compact(position), grouped(LISTED));
        }
        let mut children = Vec::new();
        match &self.rules {
            Some(rules) => {
                children.extend(
                    rules.children_by_line(position)?.into_iter().map(|(line, child)| (Some(line), child)),
                );
            }
            None => game.try_moves(position, &mut |child| children.push((None, child.to_vec())))?,
        }
        let mut seen = HashSet::new();
        children.retain(|(_, child)| seen.insert(tidy(order, child)));
        let explained = |(line, child): (Option<usize>, Vec<u32>)| Move {
            line,
            words: describe_move(game, position, &child),
            illegal: Contract::new(order, true).illegal_move(position, &child).map(|report| report.reason),
            to: tidy(order, &child),
        };
        Ok(children.into_iter().map(explained).collect())
    }
}

/// `piles` as a game takes them.
fn tidy(order: Order, piles: &[u32]) -> Vec<u32> {
    let mut piles = Vec::from_iter(piles.iter().copied().filter(|&pile| pile > 0 || order.has_places()));
    if order == Order::Heaps {
        sort_largest_first(&mut piles);
    }
    piles
}

impl Report {
    fn write(&self, out: &mut impl Write, game: &dyn Game) -> io::Result<()> {
        let last = if game.default_play() == Play::Normal { "wins" } else { "loses" };
        writeln!(
            out,
            "{} ({}; {} play, so whoever moves last {last})",
            self.game,
            game.order().in_words(),
            self.play
        )?;
        self.words.iter().try_for_each(|words| writeln!(out, "{words}"))?;
        for rule in &self.rules {
            writeln!(out, "\nLine {}: {}\n  {}", rule.line, rule.rule, rule.words.replace(". ", ".\n  "))?;
            for Name { name, pile, range } in &rule.names {
                writeln!(out, "  {name} {} {range}.", if *pile { "is" } else { "takes" })?;
            }
        }

        let count = self.moves.len();
        let ending = if count == 0 { '.' } else { ':' };
        writeln!(
            out,
            "\nThe position {} has {}{ending}",
            compact(&self.piles),
            counted(count as u64, "move")
        )?;
        for made in self.moves.iter().take(SHOWN) {
            let line = made.line.map(|line| format!(" (line {line})")).unwrap_or_default();
            let left = if made.to.is_empty() { "nothing".to_owned() } else { compact(&made.to) };
            writeln!(out, "  {}, leaving {left}{line}", made.words)?;
        }
        if count > SHOWN {
            writeln!(out, "  and {} more, which --json lists", grouped((count - SHOWN) as u64))?;
        }
        if let Some(reason) = self.moves.iter().find_map(|made| made.illegal.as_ref()) {
            writeln!(out, "This game cannot be solved: {reason}.")?;
        }

        if !self.conventions.is_empty() {
            writeln!(out, "\nTwo conventions:")?;
        }
        self.conventions
            .iter()
            .try_for_each(|convention| writeln!(out, "  {}", convention.replace(". ", ".\n    ")))
    }
}
