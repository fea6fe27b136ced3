//! An automaton as a rule that a person can read.
//!
//! If the piles' order does not matter, a state treats some piles *alike*: exchanging two of them changes nothing from
//! there on. Only how many of those piles have each digit counts, so the columns fall into few groups. And the piles may
//! be named so that their digits fall, which leaves out the states that differ from others only in those names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use heapbase_automata::game::Proof;
use heapbase_automata::{Automaton, Numeration};
use heapbase_core::game::rules::query::pile_letter;
use heapbase_core::text::printable;
use heapbase_core::{Game, Order};

use crate::kinds::automaton::Proved;
use crate::table::Table;

/// A rule of more lines than this is not small.
const MOST_LINES: usize = 40;
/// Prose is broken into lines of at most so many characters.
const WIDTH: usize = 100;
const NUMBER_WORDS: [&str; 13] =
    ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// An automaton in words, without its dead state. It displays as the rule, and then each state with its steps.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The table's name.
    pub title: String,
    /// How to read a position, in lines.
    pub instructions: Vec<String>,
    /// What a state that accepts is called: "loss", or "right" of a Grundy value.
    pub accepting: &'static str,
    /// The first is the start. There are none if nothing is accepted.
    pub states: Vec<ReadingState>,
}

#[derive(Clone, Debug)]
pub struct ReadingState {
    pub accepts: bool,
    /// Some columns in words, and the state that they lead to.
    pub steps: Vec<(String, usize)>,
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// The table's automaton in words, if it has one.
    pub fn reading(&self) -> Option<Reading> {
        let proved = self.kind::<Proved>()?;
        Some(Reading::new(self.info().to_string(), proved.proof(), proved.rules()))
    }

    /// The same as text, if the automaton is small enough to read a rule off it.
    pub fn short_reading(&self) -> Option<String> {
        let is_huge = self.kind::<Proved>()?.proof().automaton.states() > 100 * MOST_LINES;
        let reading = if is_huge { None } else { self.reading() }?;
        let lines: usize = reading.states.iter().map(|state| state.steps.len().max(1)).sum();
        (lines <= MOST_LINES).then(|| reading.to_string())
    }
}

impl Reading {
    fn new(title: String, proof: &Proof, game: &dyn Game) -> Self {
        let (automaton, tracks) = (&proof.automaton, &proof.tracks);
        let exchanges = Exchanges::of(automaton, tracks.piles);
        let letter = |pile: usize| pile_letter(pile).map_or(format!("pile {}", pile + 1), String::from);
        let mut names = Vec::from_iter((0..tracks.piles).map(letter));
        names.extend(game.features().state.iter().zip(&tracks.floors).map(|(name, floor)| match floor {
            0 => printable(name),
            _ => format!("{} + {}", printable(name), floor.unsigned_abs()),
        }));
        names.extend(tracks.sides.then(|| "turn".to_owned()));
        names.extend(tracks.grundy.then(|| "value".to_owned()));

        let dead = automaton.dead();
        let (mut shown, mut states) = (Vec::from_iter(Some(0).filter(|_| dead != Some(0))), Vec::new());
        let (mut numbers, mut tells_apart) = (BTreeMap::from([(0, 0)]), false);
        while let Some(&state) = shown.get(states.len()) {
            let groups = exchanges.alike(state, names.len());
            tells_apart |= !exchanges.0.is_empty() && groups[0].len() < tracks.piles;
            let mut columns = BTreeMap::<usize, Vec<Columns>>::new();
            for (letter, &next) in
                automaton.row(state).iter().enumerate().filter(|step| Some(*step.1) != dead)
            {
                let digits = |group: &Vec<usize>| {
                    Vec::from_iter(group.iter().map(|&track| automaton.digit(letter, track)))
                };
                if groups.iter().all(|group| digits(group).is_sorted_by(|a, b| a >= b)) {
                    let number = *numbers.entry(next).or_insert_with(|| {
                        shown.push(next);
                        shown.len() - 1
                    });
                    columns
                        .entry(number)
                        .or_default()
                        .push(groups.iter().map(|group| [digits(group)].into()).collect());
                }
            }
            let words = Words { groups: &groups, names: &names, radix: automaton.numeration().radix() };
            let steps = columns.into_iter().flat_map(|(next, columns)| {
                words.of(columns).into_iter().map(move |columns| (columns, next))
            });
            states.push(ReadingState { accepts: automaton.accepts(state), steps: steps.collect() });
        }
        let instructions = wrapped(&instructions(proof, game.order(), &names, tells_apart));
        Self { title, instructions, accepting: if tracks.grundy { "right" } else { "loss" }, states }
    }
}

fn instructions(proof: &Proof, order: Order, names: &[String], tells_apart: bool) -> String {
    let (numeration, tracks) = (proof.automaton.numeration(), &proof.tracks);
    let written = match numeration.recurrence() {
        _ if numeration == Numeration::BINARY => "in binary".to_owned(),
        (base, 0) => format!("in base {base}"),
        _ => {
            let places = Vec::from_iter(numeration.places().take(6).map(|place| place.to_string()));
            format!("greedily in the places {}, ... ({numeration})", places.join(", "))
        }
    };
    let piles = if order.is_of_heaps() { "heaps" } else { "piles" };
    let mut text = format!("Write {} {written}", names.join(", "));
    if !order.keeps_zeros() && tracks.piles > 1 {
        text += &format!(", with 0 for missing {piles}");
    }
    text += if tracks.sides { "; the turn is 0 for Left and 1 for Right. " } else { ". " };
    text += "From state 0, read the columns of digits, most significant first. ";
    text += match tracks.grundy {
        true => {
            "The value is the position's Grundy value just if the last state is marked right. A column that is not \
                 listed shows the value to be wrong."
        }
        false => {
            "The position is a loss just if the last state is marked so. A column that is not listed makes it a win."
        }
    };
    if tells_apart {
        text += &format!(
            " Among {piles} that a step treats alike, those with greater digits take the earlier letters."
        );
    }
    text
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instructions.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        if self.states.is_empty() {
            return write!(f, "\nNo state is marked.");
        }
        let label = |(number, state): (usize, &ReadingState)| match state.accepts {
            true => format!("{number} ({})", self.accepting),
            false => number.to_string(),
        };
        let labels = Vec::from_iter(self.states.iter().enumerate().map(label));
        let margin = labels.iter().map(String::len).fold("state".len(), usize::max);
        write!(f, "\n{:margin$}  next  on columns with", "state")?;
        for (state, label) in self.states.iter().zip(&labels) {
            if state.steps.is_empty() {
                write!(f, "\n{label}")?;
            }
            for (at, (columns, next)) in state.steps.iter().enumerate() {
                write!(f, "\n{:margin$}  {next:>4}  {columns}", if at == 0 { label } else { "" })?;
            }
        }
        Ok(())
    }
}

/// For each pair of piles, the state that each state becomes when the two are exchanged. There are none unless the
/// piles' order never matters.
struct Exchanges(BTreeMap<(usize, usize), Vec<u32>>);

impl Exchanges {
    fn of(automaton: &Automaton, piles: usize) -> Self {
        let pairs = (0..piles).flat_map(|second| (0..second).map(move |first| (first, second)));
        Self(
            pairs
                .map(|pair| Some((pair, Self::images(automaton, pair)?)))
                .collect::<Option<_>>()
                .unwrap_or_default(),
        )
    }

    fn images(automaton: &Automaton, (first, second): (usize, usize)) -> Option<Vec<u32>> {
        let weight = |track: usize| automaton.numeration().radix().pow(track as u32);
        let exchanged = Vec::from_iter((0..automaton.letters()).map(|letter| {
            let (x, y) = (automaton.digit(letter, first), automaton.digit(letter, second));
            letter + y * weight(first) + x * weight(second) - x * weight(first) - y * weight(second)
        }));
        let (mut images, mut unseen) = (vec![u32::MAX; automaton.states()], vec![(0, 0)]);
        images[0] = 0;
        while let Some((state, image)) = unseen.pop() {
            (automaton.accepts(state) == automaton.accepts(image)).then_some(())?;
            for (&next, &letter) in automaton.row(state).iter().zip(&exchanged) {
                let next_image = automaton.next(image, letter);
                match std::mem::replace(&mut images[next as usize], next_image) {
                    u32::MAX => unseen.push((next, next_image)),
                    known if known != next_image => return None,
                    _ => {}
                }
            }
        }
        Some(images)
    }

    /// The tracks in groups that `state` treats alike.
    fn alike(&self, state: u32, tracks: usize) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for track in 0..tracks {
            let is_like = |first: usize| {
                self.0.get(&(first, track)).is_some_and(|images| images[state as usize] == state)
            };
            match groups.iter_mut().find(|group| is_like(group[0])) {
                Some(group) => group.push(track),
                None => groups.push(vec![track]),
            }
        }
        groups
    }
}

/// The columns that take any of these lists of digits on each group of tracks.
type Columns = Vec<BTreeSet<Vec<usize>>>;

/// Puts columns in words, in one state.
struct Words<'a> {
    groups: &'a [Vec<usize>],
    names: &'a [String],
    radix: usize,
}

impl Words<'_> {
    /// Single columns, as few phrases.
    fn of(&self, mut columns: Vec<Columns>) -> Vec<String> {
        if self.groups.iter().all(|group| group.len() == 1) {
            let digits = |column: &Columns| Vec::from_iter(column.iter().flatten().flatten().copied());
            let all = BTreeSet::from_iter(columns.iter().map(digits));
            let listed = Vec::from_iter(all.iter().map(|digits| self.spelled(digits))).join(", ");
            let are_letters = self.names.iter().all(|name| name.len() == 1);
            return vec![format!("{} = {listed}", self.names.join(if are_letters { "" } else { " " }))];
        }
        for group in (0..self.groups.len()).rev() {
            let mut merged = BTreeMap::<Columns, BTreeSet<Vec<usize>>>::new();
            for mut column in columns {
                let choices = std::mem::take(&mut column[group]);
                merged.entry(column).or_default().extend(choices);
            }
            let restored = merged.into_iter().map(|(mut column, choices)| {
                column[group] = choices;
                column
            });
            columns = restored.collect();
        }
        let phrase = |column: &Columns| {
            let parts =
                self.groups.iter().zip(column).filter_map(|(group, choices)| self.of_group(group, choices));
            Some(Vec::from_iter(parts).join("; "))
                .filter(|text| !text.is_empty())
                .unwrap_or("any digits".to_owned())
        };
        columns.iter().map(phrase).collect()
    }

    /// `None` if the group may have any digits.
    fn of_group(&self, group: &[usize], choices: &BTreeSet<Vec<usize>>) -> Option<String> {
        let possible = (1..=group.len()).fold(1, |ways, placed| ways * (self.radix - 1 + placed) / placed);
        let names = Vec::from_iter(group.iter().map(|&track| self.names[track].as_str())).join(", ");
        let either =
            |word: &dyn Fn(&Vec<usize>) -> String| Vec::from_iter(choices.iter().map(word)).join(" or ");
        let among = if self.groups.len() == 1 { String::new() } else { format!(" among {names}") };
        let ones = |digits: &Vec<usize>| match digits.iter().sum::<usize>() {
            1 => "a single one".to_owned(),
            ones => {
                format!("{} ones", NUMBER_WORDS.get(ones).map_or(ones.to_string(), |word| (*word).to_owned()))
            }
        };
        (choices.len() < possible).then(|| match (group.len(), self.radix) {
            (1, _) => format!("{names} = {}", either(&|digits| self.spelled(digits))),
            (_, 2) => either(&ones) + &among,
            _ => format!("{} in any order{among}", either(&|digits| self.spelled(digits))),
        })
    }

    fn spelled(&self, digits: &[usize]) -> String {
        Vec::from_iter(digits.iter().map(usize::to_string)).join(if self.radix > 10 { ":" } else { "" })
    }
}
