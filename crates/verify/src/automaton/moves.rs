//! The moves of one rule in one matching, as a formula about a position and its child.

use std::cmp::Ordering;

use heapbase_core::Side;
use heapbase_core::game::rules::{Condition, Expression, FIRST_NAME, Free, INDEX, LENGTH, Range, Rule, SIZE};

use super::formula::{Formula, Sum};
use super::machine::Track;
use super::matching::{Matching, arrangements};
use super::stored::Layout;
use super::terms::{NotLinear, Scope};

/// The most ways in which free names are given their values one by one.
const MOST_TRIED: usize = 1 << 12;

/// Some of a rule's moves. A child that equals its parent is still among them.
pub struct Moves {
    /// The free names, and the child's numbers that differ from the parent's.
    unknowns: Vec<Track>,
    /// That the unknowns are a move.
    is_move: Formula,
    /// The tracks of the piles that are matched.
    pub matched: Vec<Track>,
    /// For each track of a position, the track of the child's number.
    pub child: Vec<Track>,
    /// That the rule meets a number with no value, or takes the state below its floor.
    pub faults: Formula,
}

impl Moves {
    /// That the position has one of these moves of which `statement` holds.
    pub fn with(&self, statement: Formula) -> Formula {
        Formula::exists(self.unknowns.clone(), Formula::all([self.is_move.clone(), statement]))
    }

    /// That the child's number on the position's `track` is as `signs` says, against the parent's.
    pub fn changes(&self, track: Track, signs: &[Ordering]) -> Formula {
        Sum::track(self.child[track]).is(signs, &Sum::track(track))
    }

    /// The same of the total.
    pub fn changes_total(&self, signs: &[Ordering]) -> Formula {
        Sum::total(self.results()).is(signs, &Sum::total(self.matched.iter().copied()))
    }

    pub fn results(&self) -> Vec<Track> {
        self.matched.iter().map(|&track| self.child[track]).collect()
    }

    /// That the child has the parent's piles, in some order.
    pub fn permutes(&self) -> Formula {
        let (size, results) = (self.matched.len(), self.results());
        let in_order = |order: Vec<usize>| {
            Formula::all(
                order
                    .iter()
                    .zip(&results)
                    .map(|(&from, &result)| Sum::track(self.matched[from]).equals(&Sum::track(result))),
            )
        };
        Formula::any(arrangements(size, size).into_iter().map(in_order))
    }
}

/// The moves of `rule` in one `matching`. Where the arithmetic needs it, free names take their values one by one.
pub fn moves_of(
    rule: &Rule,
    matching: &Matching,
    layout: &Layout,
    scope: &Scope,
) -> Result<Vec<Moves>, NotLinear> {
    let mut scope = scope.clone();
    let number = |number: usize| Sum::number(number as i64);
    scope.names.insert(SIZE, number(matching.tracks.len()));
    scope.names.extend(
        matching
            .place
            .into_iter()
            .flat_map(|[index, length]| [(INDEX, number(index)), (LENGTH, number(length))]),
    );
    scope.names.extend(rule.name_slots().zip(matching.tracks.iter().map(|&track| Sum::track(track))));
    let (mut waiting, mut found) = (vec![scope], Vec::new());
    while let Some(scope) = waiting.pop() {
        if let Ok(moves) = translate(rule, matching, layout, scope.clone()) {
            found.push(moves);
            continue;
        }
        let unset = rule.free.iter().filter(|free| !scope.names.contains_key(&free.slot));
        let choices = unset.filter_map(|free| Some((free.slot, few_values(free, rule, &scope)?)));
        let (slot, values) = choices.min_by_key(|(_, values)| values.len()).ok_or(NotLinear)?;
        for value in values {
            let mut scope = scope.clone();
            scope.names.insert(slot, Sum::number(value));
            waiting.push(scope);
        }
        if found.len() + waiting.len() > MOST_TRIED {
            return Err(NotLinear);
        }
    }
    Ok(found)
}

/// Numbers among which are all the values of a free name, if they are few and the same in every position.
fn few_values(free: &Free, rule: &Rule, scope: &Scope) -> Option<Vec<i128>> {
    let constant = |number: &Expression| scope.term(number).ok()?.as_sum()?.as_number();
    let (mut low, mut high) = match &free.range {
        Range::Among(members) => return members.iter().map(constant).collect(),
        Range::Between([low, high]) => (constant(low), constant(high)),
        Range::Divisors(number) => {
            let number = constant(number).filter(|&number| number < 1 << 48)?.max(0);
            let lesser = (1..=number.isqrt()).filter(|divisor| number % divisor == 0);
            return Some(lesser.flat_map(|divisor| [divisor, number / divisor]).collect());
        }
    };
    for floor in rule.floors() {
        let Some(linear) = floor.linear() else { continue };
        let [(slot, factor)] = linear.terms[..] else { continue };
        let reach = i128::from(linear.constant).div_euclid(i128::from(factor).abs());
        match factor {
            _ if slot != free.slot => {}
            1.. => low = low.max(Some(-reach)),
            _ => high = Some(high.map_or(reach, |high| high.min(reach))),
        }
    }
    let (low, high) = low.zip(high)?;
    (high - low < MOST_TRIED as i128).then(|| (low..=high).collect())
}

fn translate(
    rule: &Rule,
    matching: &Matching,
    layout: &Layout,
    mut scope: Scope,
) -> Result<Moves, NotLinear> {
    if rule.results.len() > rule.names {
        return Err(NotLinear);
    }
    let mut unknowns = Vec::new();
    for free in &rule.free {
        if scope.names.contains_key(&free.slot) {
            continue;
        }
        // A track has no number below 0, so a name is its least value and a track, or else the difference of two tracks.
        let least = match &free.range {
            Range::Between([low, _]) => scope.term(low)?.as_sum().cloned(),
            range => range.least().map(Sum::number),
        };
        let mut new = || {
            unknowns.push(scope.new_track());
            Sum::track(unknowns[unknowns.len() - 1])
        };
        let value = least.unwrap_or_else(|| new().times(-1)).plus(1, &new());
        scope.names.insert(free.slot, value);
    }
    // The name of an `each` rule stands for each matched pile in turn.
    let member = |&track: &Track| {
        let mut scope = scope.clone();
        scope.names.insert(FIRST_NAME, Sum::track(track));
        scope
    };
    let members = if rule.each { matching.tracks.iter().map(member).collect() } else { vec![scope.clone()] };
    let for_each_member = |formula: &dyn Fn(&Scope) -> Result<Formula, NotLinear>| {
        members.iter().map(formula).collect::<Result<Vec<_>, _>>()
    };
    let ranges = Condition::All(rule.free.iter().map(Free::in_range).collect());
    let conditions = Condition::All(rule.conditions.clone());
    let is_on_turn = layout
        .side
        .zip(rule.side)
        .map(|(track, side)| Sum::track(track).equals(&Sum::number(side == Side::Right)));
    let is_tried = Formula::all(
        for_each_member(&|scope| scope.holds(&ranges))?
            .into_iter()
            .chain(is_on_turn)
            .chain([matching.guard.clone()]),
    );
    let mut is_move =
        Formula::all([is_tried.clone(), Formula::all(for_each_member(&|scope| scope.holds(&conditions))?)]);
    let mut faults = vec![Formula::all([
        is_tried,
        Formula::any(for_each_member(&|scope| scope.is_undefined(&conditions))?),
    ])];

    let mut child = Vec::from_iter(0..layout.tracks());
    let mut new_number = |track: Track| {
        child[track] = scope.new_track();
        unknowns.push(child[track]);
        Sum::track(child[track])
    };
    for (place, &track) in matching.tracks.iter().enumerate() {
        let result = match rule.each {
            true => members[place].term(&rule.results[0])?,
            false => {
                rule.results.get(place).map_or(Ok(Sum::default().into()), |result| scope.term(result))?
            }
        };
        let pile = new_number(track);
        faults.push(Formula::all([is_move.clone(), result.is_undefined()]));
        is_move = Formula::all([is_move, result.such_that(|result| result.equals(&pile))]);
    }
    let mut effects = Vec::new();
    for (place, value) in &rule.then {
        // Of the members, the last has its say.
        let (value, floor) = (members[members.len() - 1].term(value)?, Sum::number(layout.floors[*place]));
        let state = new_number(layout.piles + place).plus(1, &floor);
        faults.push(Formula::all([is_move.clone(), value.such_that(|value| floor.is_at_most(value)).not()]));
        effects.push(value.such_that(|value| value.equals(&state)));
    }
    effects.extend(
        layout.side.map(|track| new_number(track).plus(1, &Sum::track(track)).equals(&Sum::number(1))),
    );
    let faults = Formula::any(faults.into_iter().map(|fault| Formula::exists(unknowns.clone(), fault)));
    Ok(Moves {
        unknowns,
        is_move: Formula::all([is_move, Formula::all(effects)]),
        matched: matching.tracks.clone(),
        child,
        faults,
    })
}
