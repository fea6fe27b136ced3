//! Gives each rule, on each choice of digits, the best method that its shape allows.

use std::collections::HashSet;
use std::sync::Arc;

use heapbase_core::game::rules::{Cone, Floors, Leg, Prepared, Takes};
use heapbase_core::{Game, Order, Rules};

use super::digits::Lattice;
use super::lanes::Lanes;
use super::pushes::{FEWEST_STEPS, Pushes};

/// The most choices of digits for one rule, and the most lanes in all.
const MAX_SITES: usize = 2048;
const MAX_STEPS: u64 = 1 << 16;
const MAX_LISTED: u64 = 1 << 22;

/// A rule with a digit for each name.
pub struct Site {
    pub digits: Vec<usize>,
    /// The digits but x, descending, and for each whether the next digit is a heap that no name has.
    pub heaps: Vec<(usize, bool)>,
    pub origin: Origin,
}

impl Site {
    fn new(digits: Vec<usize>, lattice: &Lattice, origin: Origin) -> Self {
        let heaps = (1..lattice.len()).rev().filter(|j| lattice.sorted && digits.contains(j));
        let heaps = heaps.map(|j| (j, j + 1 < lattice.len() && !digits.contains(&(j + 1)))).collect();
        Self { digits, heaps, origin }
    }

    /// Whether the site has an empty heap, or a heap for which a later digit of the same size will do.
    #[inline(always)]
    pub fn is_idle(&self, digits: &[u32]) -> bool {
        let mut idle = false;
        for &(j, spare_follows) in &self.heaps {
            idle |= digits[j] == 0 || spare_follows && digits[j + 1] == digits[j];
        }
        idle
    }
}

/// Where a site's moves come from.
#[derive(Clone, Copy)]
pub enum Origin {
    /// One of the lists of steps.
    Steps(usize),
    /// The list of what each size of one pile becomes.
    Listed,
    /// The interpreter, on this rule.
    Rule(usize),
}

/// A reason to read a lane, where a rule's guards hold.
pub struct Guard {
    pub lane: usize,
    pub rule: Arc<Prepared>,
    pub places: Vec<usize>,
    /// Whether x has a say.
    pub varies: bool,
    /// The guards, if they are linear along a row.
    pub floors: Option<Floors>,
}

/// For each size of a pile, the sizes that rules for one pile leave.
#[derive(Default)]
pub struct Listed {
    pub children: Vec<Vec<u32>>,
    /// The least that this size or any greater one leaves.
    pub lowest: Vec<u32>,
}

impl Listed {
    #[inline(always)]
    pub fn lefts(&self, size: u32) -> &[u32] {
        self.children.get(size as usize).map_or(&[], |lefts| lefts)
    }
}

/// What a table can afford.
pub struct Allowance<'a> {
    pub positions: u64,
    /// Whether there is room for so many lines.
    pub lines: &'a dyn Fn(u64) -> bool,
    /// Whether the table is of outcomes, and there is room for a mark on each position.
    pub pushes: bool,
}

pub struct Methods {
    pub rules: Rules,
    pub lattice: Lattice,
    pub lanes: Lanes,
    /// The most legs of any lane.
    pub depth: usize,
    /// For each lane, whether every position has its moves.
    pub open: Vec<bool>,
    pub guards: Vec<Guard>,
    /// Each list is ascending.
    pub steps: Vec<Vec<Takes>>,
    /// What the steps that move x alone take, ascending, by how many other heaps there are.
    takes: Vec<Vec<u32>>,
    pub listed: Listed,
    pub pushes: Vec<Pushes>,
    /// The sites without digits 0 and 1, which take a sheet to a sheet.
    pub sheet_sites: Vec<Site>,
    /// The sites without digit 0, which take a row to a row.
    pub row_sites: Vec<Site>,
    /// The steps that move x too, which take a row to a shifted row.
    pub shifting_sites: Vec<Site>,
    /// What is left to the interpreter at each position: a rule on some places, or on all.
    pub singles: Vec<(usize, Option<Vec<usize>>)>,
}

impl Methods {
    /// For rules whose children fit under their parents.
    pub fn new(rules: Rules, lattice: Lattice, allowance: &Allowance) -> Self {
        let mut methods = Self {
            rules: rules.clone(),
            lattice,
            lanes: Lanes::default(),
            depth: 0,
            open: Vec::new(),
            guards: Vec::new(),
            steps: Vec::new(),
            takes: vec![Vec::new()],
            listed: Listed::default(),
            pushes: Vec::new(),
            sheet_sites: Vec::new(),
            row_sites: Vec::new(),
            shifting_sites: Vec::new(),
            singles: Vec::new(),
        };
        for (number, rule) in rules.prepared().iter().enumerate() {
            match methods.choices(rule) {
                Some(choices) if choices.is_empty() => {}
                Some(choices) if methods.by_rays(rule, &choices, allowance) => {}
                Some(choices) if rule.traits.local => methods.by_runs(number, choices, allowance),
                _ => methods.singles.push((number, None)),
            }
        }
        methods.depth = methods.lanes.all.iter().map(|lane| lane.depth).max().unwrap_or(0);
        methods.list_lowest();
        methods
    }

    /// Every way to give the names digits, unless there are too many.
    fn choices(&self, rule: &Prepared) -> Option<Vec<Vec<usize>>> {
        let (names, length) = (rule.rule.names, self.lattice.len());
        let neighbours =
            |start: usize| (start..start + names).map(|place| self.lattice.place(place % length)).collect();
        match self.rules.order() {
            _ if names > length => Some(Vec::new()),
            Order::Line => Some((0..=length - names).map(neighbours).collect()),
            Order::Ring => Some((0..length).map(neighbours).collect()),
            _ => (0..names).try_fold(vec![Vec::new()], |begun: Vec<Vec<usize>>, name| {
                let longer = begun.iter().flat_map(|digits| {
                    let end = if rule.mirrors[name] { digits[name - 1] } else { length };
                    (0..end)
                        .filter(|digit| !digits.contains(digit))
                        .map(|digit| [digits, &[digit][..]].concat())
                });
                Some(longer.take(MAX_SITES + 1).collect::<Vec<_>>()).filter(|all| all.len() <= MAX_SITES)
            }),
        }
    }

    fn by_rays(&mut self, rule: &Prepared, choices: &[Vec<usize>], allowance: &Allowance) -> bool {
        let (lattice, Some((rule, cones))) = (&self.lattice, rule.cones(self.rules.order())) else {
            return false;
        };
        let (rule, mut lanes, mut found) = (Arc::new(rule), self.lanes.clone(), Vec::new());
        for (cone, digits) in cones.iter().flat_map(|cone| choices.iter().map(move |digits| (cone, digits))) {
            match lanes.lane(lattice, cone, cone.legs.len(), digits).filter(|_| lanes.all.len() <= MAX_SITES)
            {
                Some(lane) => found.push((lane, cone, digits)),
                None => return false,
            }
        }
        if !(allowance.lines)(lanes.lines) {
            return false;
        }
        // The legs in another order give the same children, so the lane that is cheapest to read will do.
        found.sort_by_key(|&(lane, ..)| {
            (lanes.all[lane].stride.is_lengthwise(), !lanes.all[lane].stride.is_contiguous())
        });
        self.open.resize(lanes.all.len(), false);
        let mut read = HashSet::new();
        for (lane, cone, digits) in found {
            // A heap that is matched must be there, even if the move leaves that heap alone.
            let all_move = (0..digits.len()).all(|name| cone.legs.iter().any(|leg| leg.takes[name] > 0));
            if rule.guards().is_empty() && (all_move || !lattice.sorted) {
                self.open[lane] |= !cone.landing.is_anywhere() || read.insert(on_digits(cone, digits));
            } else {
                let places = digits.iter().map(|&digit| lattice.place(digit)).collect();
                let name_of_x = digits.iter().position(|&digit| digit == 0);
                let (varies, floors) = (rule.guards_see(name_of_x), rule.guard_floors(self.rules.order()));
                self.guards.push(Guard { lane, rule: Arc::clone(&rule), places, varies, floors });
            }
        }
        self.lanes = lanes;
        true
    }

    fn by_runs(&mut self, number: usize, choices: Vec<Vec<usize>>, allowance: &Allowance) {
        let rules = self.rules.clone();
        let (rule, listed_before) = (&rules.prepared()[number], !self.listed.children.is_empty());
        let origin = if let Some(mut steps) = rule.steps(self.lattice.height(), MAX_STEPS) {
            let scatters = |takes: &Takes| self.lattice.sorted && takes.len() > 1 && !takes.contains(&0);
            if allowance.pushes && steps.iter().filter(|takes| scatters(takes)).count() >= FEWEST_STEPS {
                self.pushes.push(Pushes::new(
                    steps.extract_if(.., |takes| scatters(takes)).collect(),
                    choices.clone(),
                ));
            }
            if steps.is_empty() {
                return;
            }
            steps.reverse();
            self.steps.push(steps);
            Origin::Steps(self.steps.len() - 1)
        } else if self.list(rule, allowance.positions).is_none() {
            Origin::Rule(number)
        } else if listed_before {
            return;
        } else {
            Origin::Listed
        };
        for digits in choices {
            let sites = match (digits.iter().min(), origin) {
                (Some(0), Origin::Listed) => continue,
                (Some(0), Origin::Rule(_)) => {
                    self.singles.push((
                        number,
                        Some(digits.iter().map(|&digit| self.lattice.place(digit)).collect()),
                    ));
                    continue;
                }
                (Some(0), Origin::Steps(list)) if !self.add_takes(list, &digits) => continue,
                (Some(0), _) => &mut self.shifting_sites,
                (Some(1), _) => &mut self.row_sites,
                _ => &mut self.sheet_sites,
            };
            sites.push(Site::new(digits, &self.lattice, origin));
        }
    }

    /// Adds those of a list of steps that move x alone. Gives whether there are others.
    fn add_takes(&mut self, list: usize, digits: &[usize]) -> bool {
        let (name, steps) = (digits.iter().position(|&digit| digit == 0).unwrap_or(0), &self.steps[list]);
        let alone = Vec::from_iter(
            steps.iter().filter(|takes| takes[name] == takes.iter().sum::<u32>()).map(|takes| takes[name]),
        );
        let others = if self.lattice.sorted && !alone.is_empty() { digits.len() - 1 } else { 0 };
        self.takes.resize(self.takes.len().max(others + 1), self.takes[self.takes.len() - 1].clone());
        for takes in &mut self.takes[others..] {
            takes.extend(&alone);
            takes.sort_unstable();
            takes.dedup();
        }
        alone.len() < steps.len()
    }

    /// What the steps that move x alone take in the row of `digits`, ascending.
    #[inline(always)]
    pub fn takes(&self, digits: &[u32]) -> &[u32] {
        &self.takes[digits[1..self.takes.len()].iter().filter(|&&heap| heap > 0).count()]
    }

    /// Adds a rule for one pile to the list, if each size comes up often enough, and there is room.
    fn list(&mut self, rule: &Prepared, positions: u64) -> Option<()> {
        let sizes = u64::from(self.lattice.height()) + 1;
        let one_pile = rule.rule.names == 1 && rule.rule.results.len() == 1 && rule.is_blind();
        let room = MAX_LISTED.saturating_sub(self.listed_count()) / sizes;
        let lefts = |size: u32| match size {
            0 => Some(Vec::new()),
            _ => Some(rule.children(&[size], room)?.concat()),
        };
        // An empty place has no child that fits under it, but its rule may still fail.
        let sound = || self.lattice.sorted || rule.children(&[0], room).is_some();
        let mut lists: Vec<Vec<u32>> = (one_pile && positions >= 4 * sizes && sound())
            .then(|| (0..sizes as u32).rev().map(lefts).collect::<Option<_>>())??;
        lists.reverse();
        self.listed.children.resize(lists.len(), Vec::new());
        self.listed.children.iter_mut().zip(lists).for_each(|(all, more)| all.extend(more));
        Some(())
    }

    fn list_lowest(&mut self) {
        let lowest = self.listed.children.iter().rev().scan(u32::MAX, |lowest, lefts| {
            *lowest = lefts.iter().fold(*lowest, |lowest, &left| lowest.min(left));
            Some(*lowest)
        });
        self.listed.lowest = lowest.collect();
        self.listed.lowest.reverse();
    }

    pub fn listed_count(&self) -> u64 {
        self.listed.children.iter().map(|lefts| lefts.len() as u64).sum()
    }

    #[inline]
    pub fn has_runs(&self) -> bool {
        let sites = self.sheet_sites.len() + self.row_sites.len() + self.shifting_sites.len();
        sites + self.listed.children.len() + self.takes[self.takes.len() - 1].len() > 0
    }

    /// Whether any child is read from its cell, and not from a line's entry.
    pub fn reads_cells(&self) -> bool {
        self.has_runs() || !self.singles.is_empty()
    }

    /// Whether a stage leaves something in memory for the next.
    pub fn remembers(&self) -> bool {
        self.depth > 0 || !self.pushes.is_empty()
    }

    /// The methods in use, in words.
    pub fn name(&self) -> String {
        let mut lines: Vec<String> =
            self.singles.iter().map(|single| self.rules.prepared()[single.0].line.to_string()).collect();
        lines.dedup();
        let singles = format!("each move in turn for line {}", lines.join(", "));
        let used = [
            (self.depth > 0, "rays"),
            (self.lanes.all.iter().any(|lane| lane.depth > 1 && lane.repeats), "quadrants"),
            (self.has_runs(), "runs"),
            (!self.pushes.is_empty(), "pushing from losses"),
            (!lines.is_empty(), &singles),
        ];
        used.iter().filter(|method| method.0).map(|method| method.1).collect::<Vec<_>>().join(", ")
    }
}

/// The legs of `cone` in terms of digits, in a standard order.
fn on_digits(cone: &Cone, digits: &[usize]) -> Vec<(bool, Vec<(usize, u32)>)> {
    let moved = |leg: &Leg| {
        let mut moved: Vec<_> =
            digits.iter().copied().zip(leg.takes.iter().copied()).filter(|pair| pair.1 > 0).collect();
        moved.sort_unstable();
        (leg.repeats, moved)
    };
    let mut legs: Vec<_> = cone.legs.iter().map(moved).collect();
    legs.sort_unstable();
    legs
}
