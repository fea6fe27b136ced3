//! One rule on one choice of piles, as an automaton.
//!
//! Each range, condition and result is a *part*, and the moves are where all the parts hold for some values of the free
//! names. A free name that a result fixes, as `a - k` fixes k, is put in terms of the child and needs no track.

use heapbase_core::game::rules::{Expression, FIRST_NAME, Free, INDEX, Operator, Range, Rule, SIZE};
use heapbase_core::{Order, Side};

use super::relation::child;
use super::survey::{needs_values, values};
use super::tracks::Tracks;
use crate::automaton::{Automaton, Track};
use crate::builder::Builder;
use crate::error::Error;
use crate::formula::{Names, Truth};
use crate::linear::Sum;
use crate::term::Term;

/// The tracks from this one on are those of free names.
const FIRST_FREE: Track = 1 << 12;

/// What a rule's moves depend on, but for the piles that it matches.
pub(super) struct Setting<'a> {
    pub order: Order,
    pub tracks: &'a Tracks,
    /// The words that look at the whole position, and the state.
    pub names: &'a Names,
    /// The positions at which no condition has ended the game.
    pub open: &'a Automaton,
}

/// The moves of `rule` with its names on these `places`.
pub(super) fn moves(
    builder: &mut Builder,
    setting: &Setting,
    rule: &Rule,
    places: &[Track],
) -> Result<Automaton, Error> {
    let (order, tracks) = (setting.order, setting.tracks);
    let mut parts = vec![setting.open.clone()];
    let mut names = setting.names.clone();
    let first = places.first().copied().unwrap_or(0);
    let before = match order {
        Order::FreeRow if rule.survey().reads(INDEX) => builder.count(&Vec::from_iter(0..first))?,
        _ => builder.term_of(Sum::number(first)),
    };
    names.values.insert(INDEX, builder.apply(Operator::Add, &before, &builder.term_of(Sum::number(1)))?);
    names.values.insert(SIZE, builder.term_of(Sum::number(places.len() as i128)));
    for track in 0..tracks.piles as Track {
        if places.contains(&track) && !order.keeps_zeros() {
            parts.push(builder.is_filled(track)?);
        } else if order == Order::FreeRow && (first..places.last().copied().unwrap_or(0)).contains(&track) {
            parts.push(builder.is_empty(track)?);
        }
    }
    if let Some(side) = tracks.side() {
        parts.push(builder.equal(&Sum::of([side, child(side)]), &Sum::number(1))?);
        if let Some(mover) = rule.side {
            parts.push(builder.equal(&Sum::track(side), &Sum::number(mover == Side::Right))?);
        }
    }
    let groups = if rule.each { places.chunks(1).collect() } else { vec![places] };
    let group = |places| {
        let mut group = Group { places, names: names.clone() };
        let piles = places.iter().map(|&place| builder.term_of(Sum::track(place)));
        group.names.values.extend((FIRST_NAME..).zip(piles));
        group
    };
    let draft = Draft { groups: groups.into_iter().map(group).collect(), parts };
    let translation = Translation { rule, tracks, by_value: needs_values(rule) };
    let moves = translation.with_free_names(builder, draft, 0)?;
    if rule.is_pass() || moves.is_empty() {
        return Ok(moves);
    }
    let mut idle = builder.keeping_piles(&moves, places, order)?;
    for &(place, _) in &rule.then {
        let same =
            builder.equal(&Sum::track(tracks.state(place)), &Sum::track(child(tracks.state(place))))?;
        idle = builder.and(&idle, &same)?;
    }
    Ok(builder.minus(&moves, &idle)?)
}

/// Piles to which the rule's text applies once. An `each` rule has a group for each pile, and any other rule one group.
#[derive(Clone)]
struct Group<'a> {
    places: &'a [Track],
    names: Names,
}

/// A translation as far as it has got.
#[derive(Clone)]
struct Draft<'a> {
    groups: Vec<Group<'a>>,
    /// In the order in which the rule is tried.
    parts: Vec<Automaton>,
}

impl Draft<'_> {
    /// Fails for this `reason` if the parts so far ever hold together with `fault`.
    fn rule_out(&self, builder: &mut Builder, fault: &Automaton, reason: &str) -> Result<(), Error> {
        if fault.is_empty() || builder.all(std::iter::once(fault).chain(&self.parts))?.is_empty() {
            return Ok(());
        }
        Err(Error::OutOfReach(reason.to_owned()))
    }

    fn add(&mut self, builder: &mut Builder, part: Truth) -> Result<(), Error> {
        self.rule_out(builder, &part.undefined, UNDEFINED)?;
        self.parts.push(part.holds);
        Ok(())
    }

    /// The value of a `number` in a `group`.
    fn term(&self, builder: &mut Builder, number: &Expression, group: usize) -> Result<Term, Error> {
        let term = builder.term(number, &self.groups[group].names)?;
        let undefined = builder.undefined(number, &term)?;
        self.rule_out(builder, &undefined, UNDEFINED).map(|()| term)
    }
}

pub(super) const UNDEFINED: &str = "it has no value at some positions, as after a division by zero";

struct Translation<'a> {
    rule: &'a Rule,
    tracks: &'a Tracks,
    /// Whether short ranges are tried value by value.
    by_value: bool,
}

impl Translation<'_> {
    /// Goes on from where the first `depth` free names have values.
    fn with_free_names(
        &self,
        builder: &mut Builder,
        mut draft: Draft,
        depth: usize,
    ) -> Result<Automaton, Error> {
        // A condition is tried as soon as its names have values, and so guards what comes later.
        let ready = |depth: usize| {
            self.rule.conditions.iter().take_while(move |it| self.rule.free_needed(it.survey()) < depth)
        };
        for condition in ready(depth + 1).skip(ready(depth).count()) {
            for group in 0..draft.groups.len() {
                let part = builder.condition(condition, &draft.groups[group].names)?;
                draft.add(builder, part)?;
            }
        }
        let Some(free) = self.rule.free.get(depth) else { return self.conclude(builder, draft) };
        let listed = values(free, self.by_value);
        let terms = match &listed {
            Some(values) => {
                values.iter().map(|value| draft.term(builder, value, 0)).collect::<Result<_, _>>()?
            }
            None => vec![self.unknown(builder, &draft, depth)?],
        };
        let mut moves = builder.constant(false);
        for term in terms {
            let mut draft = draft.clone();
            draft.groups.iter_mut().for_each(|group| _ = group.names.values.insert(free.slot, term.clone()));
            for group in usize::from(listed.is_some())..draft.groups.len() {
                let part = builder.condition(&free.in_range(), &draft.groups[group].names)?;
                draft.add(builder, part)?;
            }
            let more = self.with_free_names(builder, draft, depth + 1)?;
            moves = builder.or(&moves, &more)?;
        }
        Ok(moves)
    }

    /// A term that can take each value of the free name at `depth`.
    fn unknown(&self, builder: &mut Builder, draft: &Draft, depth: usize) -> Result<Term, Error> {
        let Free { slot, range, .. } = &self.rule.free[depth];
        let Range::Between([low, _]) = range else {
            return Err(Error::OutOfReach("its range is not linear".to_owned()));
        };
        let fixes = |(result, _): &(&Expression, &Track)| {
            result.linear().is_some_and(|linear| linear.factor(*slot).unsigned_abs() == 1)
                && self.rule.free_needed(result.survey()) == depth + 1
        };
        let Some((result, &place)) = self.rule.results.iter().zip(draft.groups[0].places).find(fixes) else {
            let above = builder.term_of(Sum::track(FIRST_FREE + depth as Track));
            let low = draft.term(builder, low, 0)?;
            return builder.apply(Operator::Add, &low, &above);
        };
        let rest = draft.term(builder, &result.substituted(*slot, &Expression::number(0)), 0)?;
        let left = builder.term_of(Sum::track(child(place)));
        let is_added = result.linear().is_some_and(|linear| linear.factor(*slot) == 1);
        if is_added {
            builder.apply(Operator::Subtract, &left, &rest)
        } else {
            builder.apply(Operator::Subtract, &rest, &left)
        }
    }

    fn conclude(&self, builder: &mut Builder, mut draft: Draft) -> Result<Automaton, Error> {
        let zero = Expression::number(0);
        for group in 0..draft.groups.len() {
            for (name, &place) in draft.groups[group].places.iter().enumerate() {
                let result = draft.term(builder, self.rule.results.get(name).unwrap_or(&zero), group)?;
                draft.parts.push(
                    builder
                        .where_term(&result, |builder, sum| builder.equal(sum, &Sum::track(child(place))))?,
                );
            }
        }
        for &(place, ref value) in &self.rule.then {
            let (value, floor) = (draft.term(builder, value, 0)?, self.tracks.floors[place]);
            let below = builder.where_term(&value, |builder, sum| builder.less(sum, &Sum::number(floor)))?;
            draft.rule_out(
                builder,
                &below,
                &format!("it can take the state below {floor}, and an automaton needs a least value"),
            )?;
            let after = Sum { constant: floor.into(), ..Sum::track(child(self.tracks.state(place))) };
            draft.parts.push(builder.where_term(&value, |builder, sum| builder.equal(sum, &after))?);
        }
        let mut parts = draft.parts;
        for track in (0..self.rule.free.len() as Track).rev().map(|depth| FIRST_FREE + depth) {
            let with_track = Vec::from_iter(parts.extract_if(.., |part| part.tracks().contains(&track)));
            let together = builder.all(&with_track)?;
            parts.push(builder.exists(&together, |hidden| hidden == track)?);
        }
        // Small automata first, since the product's letters grow with each track.
        parts.sort_by_key(Automaton::letters);
        Ok(builder.all(&parts)?)
    }
}
