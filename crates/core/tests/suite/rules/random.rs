//! Seeded random games with every feature of the language, and a literal reading of their moves, which shares nothing
//! with the parser or the interpreter. The tests of other crates include this file by its path.

#![allow(dead_code, reason = "each test program uses a part")]

use std::collections::BTreeSet;

/// No move makes more piles than this, or a larger total, so every game has finitely many positions.
const MOST_PILES: i64 = 4;
const MOST_COUNTERS: i64 = 12;

pub struct Dice(pub u64);

impl Dice {
    /// A number below `end`, by SplitMix64.
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

type Name = &'static str;
/// The value of each name and word. A later entry hides an earlier one.
type Known = Vec<(Name, i64)>;

/// A number, or a condition whose value is 1 or 0.
#[derive(Clone)]
enum Term {
    Number(i64),
    Name(Name),
    Infix(Box<Term>, &'static str, Box<Term>),
    Call(&'static str, Vec<Term>),
}

fn infix(a: Term, sign: &'static str, b: Term) -> Term {
    Term::Infix(Box::new(a), sign, Box::new(b))
}

fn listed(terms: &[Term]) -> String {
    Vec::from_iter(terms.iter().map(Term::text)).join(", ")
}

impl Term {
    /// A number that always has a value.
    fn number(dice: &mut Dice, names: &[Name], depth: usize) -> Self {
        let inner = |dice: &mut Dice| Self::number(dice, names, depth - 1);
        let constant = |dice: &mut Dice| Self::Number(dice.pick(&[1, 1, 2, 2, 3]));
        match if depth == 0 { dice.below(4) } else { dice.below(12) } {
            0 => Self::Number(dice.below(4) as i64),
            // The latest names are the rule's own, and matter most.
            1 | 2 => Self::Name(dice.pick(&names[names.len().saturating_sub(3)..])),
            3 | 4 => Self::Name(dice.pick(names)),
            5..=7 => infix(inner(dice), dice.pick(&["+", "-", "-", "*"]), inner(dice)),
            8 | 9 => infix(inner(dice), dice.pick(&["//", "%", "*", "^"]), constant(dice)),
            10 => Self::Call(dice.pick(&["min", "max", "gcd", "lcm", "xor"]), vec![inner(dice), inner(dice)]),
            _ => Self::Call(dice.pick(&["sqrt", "ones"]), vec![Self::Call("abs", vec![inner(dice)])]),
        }
    }

    fn condition(dice: &mut Dice, names: &[Name]) -> Self {
        match dice.below(12) {
            0 => infix(
                Self::condition(dice, names),
                dice.pick(&["or", "or", "and"]),
                Self::comparison(dice, names),
            ),
            1 => Self::Call("not ", vec![Self::condition(dice, names)]),
            2 => Self::Call(dice.pick(&["has", "prime"]), vec![Self::number(dice, names, 1)]),
            _ => Self::comparison(dice, names),
        }
    }

    fn comparison(dice: &mut Dice, names: &[Name]) -> Self {
        let sign = dice.pick(&["<", "<=", "<=", ">=", ">=", ">", "!=", "="]);
        infix(Self::number(dice, names, 1), sign, Self::number(dice, names, 1))
    }

    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Name(name) => (*name).to_owned(),
            Self::Infix(a, sign, b) => format!("({} {sign} {})", a.text(), b.text()),
            Self::Call(function, arguments) => format!("{function}({})", listed(arguments)),
        }
    }

    fn value(&self, known: &Known, piles: &[i64]) -> i64 {
        let (sign, operands) = match self {
            Self::Number(number) => return *number,
            Self::Name(name) => return known.iter().rfind(|entry| entry.0 == *name).unwrap().1,
            Self::Infix(a, sign, b) => (*sign, vec![&**a, b]),
            Self::Call(function, arguments) => (*function, arguments.iter().collect()),
        };
        let (a, b) = (operands[0].value(known, piles), operands.get(1).map_or(0, |b| b.value(known, piles)));
        let gcd = || (1..=a.abs().max(b.abs())).rfind(|d| a % d == 0 && b % d == 0).unwrap_or(0);
        match sign {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "//" => a.div_euclid(b),
            "%" => a.rem_euclid(b),
            "^" => a.pow(b as u32),
            "min" => a.min(b),
            "max" => a.max(b),
            "gcd" => gcd(),
            "lcm" => (a * b).abs() / gcd().max(1),
            "xor" => a ^ b,
            "abs" => a.abs(),
            "sqrt" => (0..).take_while(|root| root * root <= a).last().unwrap(),
            "ones" => format!("{a:b}").matches('1').count() as i64,
            _ => i64::from(match sign {
                "has" => piles.contains(&a),
                "prime" => a > 1 && (2..a).all(|d| a % d != 0),
                "not " => a == 0,
                "and" => a + b == 2,
                "or" => a + b > 0,
                "<" => a < b,
                "<=" => a <= b,
                ">" => a > b,
                ">=" => a >= b,
                "=" => a == b,
                _ => a != b,
            }),
        }
    }
}

enum Range {
    Unstated,
    Between(Term, Term),
    Among(Vec<Term>),
    Divisors(Term),
}

#[derive(Default)]
struct Rule {
    /// Whether the rule is Right's, if it is one player's.
    right: Option<bool>,
    each: bool,
    /// A pass has none.
    names: Vec<Name>,
    results: Vec<Term>,
    free: Vec<(Name, Range)>,
    conditions: Vec<Term>,
    then: Vec<(usize, Term)>,
    score: Option<Term>,
}

impl Rule {
    /// Adds conditions that bound the total and the number of piles.
    fn keep_finite(&mut self) {
        let gained =
            self.results.iter().cloned().fold(Term::Number(0), |sum, result| infix(sum, "+", result));
        let gained = self.names.iter().fold(gained, |sum, name| infix(sum, "-", Term::Name(name)));
        let gained = if self.each { infix(gained, "*", Term::Name("size")) } else { gained };
        self.conditions.push(infix(
            infix(Term::Name("total"), "+", gained),
            "<=",
            Term::Number(MOST_COUNTERS),
        ));
        let splits = self.results.len() > self.names.len();
        self.conditions.extend(splits.then(|| infix(Term::Name("count"), "<", Term::Number(MOST_PILES))));
    }

    /// Whether a result has the free `name`, which then needs no `for` to exist.
    fn has_in_results(&self, name: &str) -> bool {
        listed(&self.results).split(|c: char| !c.is_alphabetic()).any(|word| word == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piles {
    Heaps,
    FixedHeaps(usize),
    Line,
    Ring,
    Row,
}

/// A move: the canonical piles that it leaves, the state, and the points.
pub type Move = (Vec<i64>, Vec<i64>, i64);

pub struct RandomGame {
    pub piles: Piles,
    /// "normal", "misere" or "score".
    pub play: &'static str,
    parameters: Known,
    state: Vec<(Name, Term)>,
    /// Whether the player to move has won, and when.
    ends: Vec<(bool, Term)>,
    rules: Vec<Rule>,
}

impl RandomGame {
    pub fn new(seed: u64) -> Self {
        Self::of(seed, false)
    }

    /// A game on heaps, a line or a ring, with no state, sides, passes, ends or scores, in which no pile grows.
    pub fn dense(seed: u64) -> Self {
        Self::of(seed, true)
    }

    fn of(seed: u64, dense: bool) -> Self {
        let dice = &mut Dice(seed);
        let all = [
            Piles::Heaps,
            Piles::Heaps,
            Piles::Line,
            Piles::Ring,
            Piles::Row,
            Piles::Row,
            Piles::FixedHeaps(2 + dice.below(2)),
        ];
        let (piles, plays) =
            (dice.pick(&all[..if dense { 4 } else { 7 }]), ["normal", "normal", "misere", "score"]);
        let play = dice.pick(&plays[..if dense { 3 } else { 4 }]);
        let parameters =
            Vec::from_iter(["s", "t"][..dice.below(3)].iter().map(|&name| (name, dice.below(4) as i64)));
        let mut game = Self { piles, play, parameters, state: vec![], ends: vec![], rules: vec![] };
        for name in ["limit", "m"].into_iter().take(if dense { 0 } else { dice.pick(&[0, 0, 1, 1, 2]) }) {
            game.state.push((name, Term::number(dice, &game.words(), 1)));
        }
        for _ in 0..if dense || play == "score" { 0 } else { dice.pick(&[0, 0, 0, 1, 2]) } {
            let small = infix(Term::Name("total"), "<", Term::Number(dice.pick(&[1, 3, 5])));
            game.ends.push((dice.one_in(2), infix(small, "and", Term::condition(dice, &game.words()))));
        }
        let has_sides = !dense && dice.one_in(4);
        for _ in 0..=dice.below(3) {
            let right = (has_sides && !dice.one_in(4)).then(|| dice.one_in(2));
            game.rules.push(Rule { right, ..game.rule(dice, dense) });
        }
        game
    }

    fn is_of_heaps(&self) -> bool {
        matches!(self.piles, Piles::Heaps | Piles::FixedHeaps(_))
    }

    /// What any formula may read.
    fn words(&self) -> Vec<Name> {
        let words = ["total", "count", "largest", "smallest"]
            .into_iter()
            .chain((!self.is_of_heaps()).then_some("length"));
        words.chain(self.parameters.iter().map(|it| it.0)).chain(self.state.iter().map(|it| it.0)).collect()
    }

    fn rule(&self, dice: &mut Dice, dense: bool) -> Rule {
        let mut rule = Rule { each: dice.one_in(4), ..Rule::default() };
        let count = if rule.each { 1 } else { dice.pick(&[1, 1, 1, 1, 2, 2, 2, if dense { 3 } else { 0 }]) };
        // Many rules read nothing but their own names, as the rules that have fast methods do.
        let mut names = if dice.one_in(2) { self.words() } else { self.words().split_off(4) };
        names.extend(
            (count > 0 && !self.is_of_heaps())
                .then_some("index")
                .into_iter()
                .chain(rule.each.then_some("size")),
        );
        rule.names = ["a", "b", "c"][..count].to_vec();
        names.extend(if count == 0 { &["total"] } else { &rule.names[..] });
        for name in ["k", "j"].into_iter().take(dice.pick(&[0, 1, 1, 1, 2])) {
            let term = |dice: &mut Dice| Term::number(dice, &names, 0);
            let range = match dice.below(7) {
                0..=2 => Range::Unstated,
                3 | 4 => Range::Between(Term::Number(dice.below(2) as i64), term(dice)),
                5 => Range::Among(vec![term(dice), term(dice)]),
                _ => Range::Divisors(term(dice)),
            };
            rule.free.push((name, range));
            names.push(name);
        }
        let results = match self.piles {
            _ if dense || rule.each || count == 0 => count,
            Piles::Line | Piles::Ring => count,
            Piles::FixedHeaps(_) => dice.pick(&[count, count, 1]),
            Piles::Heaps | Piles::Row => dice.pick(&[count, count, count, 1, count + 1]),
        };
        let mut may_grow = results > count;
        for place in 0..results {
            let own = Term::Name(rule.names[place % count]);
            let (amount, is_positive) = match rule.free.get(place).or(rule.free.first()) {
                Some((name, range)) if !dice.one_in(3) => {
                    (Term::Name(name), !matches!(range, Range::Among(_)))
                }
                _ => (Term::number(dice, &names, 1), false),
            };
            let form = dice.below(8);
            let is_lower = is_positive && form > 1;
            may_grow |= !is_lower;
            let result = match form {
                0 => Term::number(dice, &names, 2),
                1 if !dense => infix(own.clone(), "+", amount),
                _ => infix(own.clone(), "-", amount),
            };
            rule.conditions.extend((dense && !is_lower).then(|| infix(result.clone(), "<=", own)));
            rule.results.push(result);
        }
        rule.conditions.splice(
            0..0,
            Vec::from_iter((0..dice.pick(&[0, 0, 1, 1, 2])).map(|_| Term::condition(dice, &names))),
        );
        if !dense && count > 0 && may_grow {
            rule.keep_finite();
        }
        // The name of `each` stands for several piles.
        names.retain(|&name| !rule.each || name != "a");
        for place in (0..self.state.len()).filter(|_| !dice.one_in(3)).collect::<Vec<_>>() {
            let amount = Term::Name(rule.free.last().map_or("count", |free| free.0));
            let bounded =
                infix(infix(Term::number(dice, &names, 1), "%", Term::Number(4)), "-", Term::Number(1));
            let is_small = rule.free.iter().all(|free| matches!(free.1, Range::Unstated));
            rule.then.push((place, if is_small && dice.one_in(2) { amount } else { bounded }));
        }
        rule.score = (self.play == "score" && dice.one_in(2)).then(|| Term::number(dice, &names, 1));
        rule
    }

    /// The rule file. It may have what a user's file is refused for, such as a rule with no move, so read it with
    /// `Rules::stored`.
    pub fn text(&self) -> String {
        let piles = match self.piles {
            Piles::FixedHeaps(count) => format!("{count} heaps"),
            other => format!("{other:?}").to_lowercase(),
        };
        let mut lines = vec![format!("piles: {piles}"), format!("play: {}", self.play)];
        lines.extend(self.parameters.iter().map(|(name, value)| format!("parameters: {name} = {value}")));
        lines.extend(self.state.iter().map(|(name, value)| format!("state: {name} = {}", value.text())));
        lines.extend(
            self.ends
                .iter()
                .map(|(won, when)| format!("{}: {}", if *won { "won" } else { "lost" }, when.text())),
        );
        for rule in &self.rules {
            let mut line = rule.right.map_or("", |right| if right { "right: " } else { "left: " }).to_owned();
            line += &match (rule.each, rule.names.join(", "), listed(&rule.results)) {
                (true, names, results) => format!("each {names} -> {results}"),
                (_, names, _) if names.is_empty() => "pass".to_owned(),
                (_, names, results) => format!("{names} -> {results}"),
            };
            for (name, range) in &rule.free {
                line += &match range {
                    Range::Unstated if rule.has_in_results(name) => continue,
                    Range::Unstated => format!(" for {name} in 1..total"),
                    Range::Between(low, high) => format!(" for {name} in {}..{}", low.text(), high.text()),
                    Range::Among(members) => format!(" for {name} in {{{}}}", listed(members)),
                    Range::Divisors(number) => format!(" for {name} in divisors({})", number.text()),
                };
            }
            line.extend(rule.conditions.iter().map(|condition| format!(" if {}", condition.text())));
            let then = Vec::from_iter(
                rule.then.iter().map(|(at, value)| format!("{} = {}", self.state[*at].0, value.text())),
            );
            line.extend((!then.is_empty()).then(|| format!(" then {}", then.join(", "))));
            line.extend(rule.score.iter().map(|points| format!(" score {}", points.text())));
            lines.push(line);
        }
        lines.join("\n")
    }

    pub fn has_sides(&self) -> bool {
        self.rules.iter().any(|rule| rule.right.is_some())
    }

    /// The canonical piles of a small position.
    pub fn position(&self, dice: &mut Dice) -> Vec<i64> {
        let count =
            if let Piles::FixedHeaps(count) = self.piles { count } else { dice.pick(&[1, 2, 2, 3, 3, 4]) };
        self.canonical((0..count).map(|_| dice.below(2 + 8 / count) as i64).collect())
    }

    pub fn canonical(&self, mut piles: Vec<i64>) -> Vec<i64> {
        piles.retain(|&pile| pile > 0 || !matches!(self.piles, Piles::Heaps | Piles::Row));
        if self.is_of_heaps() {
            piles.sort_by_key(|&heap| -heap);
        }
        piles
    }

    fn known(&self, piles: &[i64], state: &[i64]) -> Known {
        let words = [
            ("total", piles.iter().sum()),
            ("count", piles.iter().filter(|&&pile| pile > 0).count() as i64),
            ("largest", piles.iter().copied().max().unwrap_or(0)),
            ("smallest", piles.iter().copied().min().unwrap_or(0)),
            ("length", piles.len() as i64),
        ];
        let state = self.state.iter().map(|it| it.0).zip(state.iter().copied());
        words.into_iter().chain(self.parameters.iter().copied()).chain(state).collect()
    }

    /// The state at the opening.
    pub fn opening(&self, piles: &[i64]) -> Vec<i64> {
        let mut state = Vec::new();
        for (_, value) in &self.state {
            state.push(value.value(&self.known(piles, &state), piles));
        }
        state
    }

    /// Whether the player to move has won, if a condition has ended the game.
    pub fn end(&self, piles: &[i64], state: &[i64]) -> Option<bool> {
        self.ends.iter().find(|end| end.1.value(&self.known(piles, state), piles) == 1).map(|end| end.0)
    }

    /// The moves of canonical `piles`, with Right to move or with Left.
    pub fn moves(&self, piles: &[i64], state: &[i64], right: bool) -> BTreeSet<Move> {
        let mut moves = BTreeSet::new();
        let rules =
            self.rules.iter().filter(|rule| rule.right != Some(!right) && self.end(piles, state).is_none());
        for (rule, places) in
            rules.flat_map(|rule| self.choices(rule, piles.len()).into_iter().map(move |it| (rule, it)))
        {
            let mut common = self.known(piles, state);
            common.extend([
                ("size", places.len() as i64),
                ("index", places.first().map_or(0, |&at| at as i64 + 1)),
            ]);
            // An `each` rule is read once for each of its piles, and any other rule once.
            let groups = if rule.each { places.chunks(1).collect() } else { vec![&places[..]] };
            let named = |group: &&[usize]| {
                let own = rule.names.iter().zip(*group).map(|(&name, &place)| (name, piles[place]));
                common.iter().copied().chain(own).collect()
            };
            for readings in assignments(&rule.free, groups.iter().map(named).collect(), piles) {
                let all = |terms: &[Term]| {
                    Vec::from_iter(
                        readings.iter().flat_map(|known| terms.iter().map(|term| term.value(known, piles))),
                    )
                };
                let results = all(&rule.results);
                if all(&rule.conditions).contains(&0) || results.iter().any(|&result| result < 0) {
                    continue;
                }
                let (child, mut after) = (self.replaced(piles, &places, &results), state.to_vec());
                rule.then.iter().for_each(|(at, value)| after[*at] = value.value(&readings[0], piles));
                let taken = piles.iter().sum::<i64>() - child.iter().sum::<i64>();
                if rule.names.is_empty() || child != piles || after != state {
                    moves.insert((
                        child,
                        after,
                        rule.score.as_ref().map_or(taken, |it| it.value(&readings[0], piles)),
                    ));
                }
            }
        }
        moves
    }

    /// Each list of places that the rule can match.
    fn choices(&self, rule: &Rule, length: usize) -> Vec<Vec<usize>> {
        let (mut lists, mut found) = (vec![vec![]], Vec::new());
        for size in 0..=length {
            let follows = |list: &Vec<usize>, next: usize| match (list.last(), self.piles) {
                (None, _) => true,
                (Some(&last), Piles::Ring) => next == (last + 1) % length,
                (Some(&last), Piles::Line | Piles::Row) => next == last + 1,
                (Some(&last), _) => !list.contains(&next) && (!rule.each || next > last),
            };
            if (rule.each && size > 0) || (!rule.each && size == rule.names.len()) {
                found.extend(lists.iter().cloned());
            }
            let longer = lists.iter().flat_map(|list| (0..length).map(move |next| (list, next)));
            lists = longer
                .filter(|(list, next)| follows(list, *next))
                .map(|(list, next)| [list, &[next][..]].concat())
                .collect();
        }
        found
    }

    fn replaced(&self, piles: &[i64], places: &[usize], results: &[i64]) -> Vec<i64> {
        let mut child = piles.to_vec();
        for (name, &place) in places.iter().enumerate() {
            child[place] = results.get(name).copied().unwrap_or(0);
        }
        let after = places.last().map_or(0, |last| last + 1);
        child.splice(after..after, results.iter().skip(places.len()).copied());
        self.canonical(child)
    }
}

/// The `readings` with each choice of values for the `free` names that all the readings allow.
fn assignments(free: &[(Name, Range)], readings: Vec<Known>, piles: &[i64]) -> Vec<Vec<Known>> {
    let Some(((name, range), later)) = free.split_first() else { return vec![readings] };
    let values = |known: &Known| -> Vec<i64> {
        let value = |term: &Term| term.value(known, piles);
        match range {
            Range::Unstated => (1..=piles.iter().sum()).collect(),
            Range::Between(low, high) => (value(low)..=value(high)).collect(),
            Range::Among(members) => members.iter().map(value).collect(),
            Range::Divisors(number) => (1..=value(number)).filter(|d| value(number) % d == 0).collect(),
        }
    };
    let allowed =
        values(&readings[0]).into_iter().filter(|it| readings.iter().all(|known| values(known).contains(it)));
    let with = |value| readings.iter().map(|known| [known, &[(*name, value)][..]].concat()).collect();
    allowed.flat_map(|value| assignments(later, with(value), piles)).collect()
}
