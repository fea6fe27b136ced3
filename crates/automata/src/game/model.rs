//! All the rules of a game, as automata.

use heapbase_core::budget::Spent;
use heapbase_core::game::rules::{FIRST_STATE, LENGTH, Rule};
use heapbase_core::{Game, Order, Outcome, Rules};
use rustc_hash::FxHashSet;

use super::arrangements::each_choice;
use super::relation::{Relation, child};
use super::rule::{self, Setting, UNDEFINED};
use super::survey::{at, survey};
use super::tracks::{Proof, Tracks};
use crate::automaton::{Automaton, Track};
use crate::builder::Builder;
use crate::error::Error;
use crate::formula::{Names, Truth};
use crate::linear::Sum;
use crate::term::Term;

/// A game of a fixed number of piles.
pub struct Model {
    pub order: Order,
    pub tracks: Tracks,
    /// Every move of every position that no condition has ended, on every choice of piles.
    pub moves: Vec<Relation>,
    /// Where a condition has ended the game, in a win for the player to move; and in a loss.
    pub won: Automaton,
    pub lost: Automaton,
}

impl Model {
    pub fn new(builder: &mut Builder, rules: &Rules, tracks: &Tracks) -> Result<Self, Error> {
        survey(rules, tracks.piles)?;
        for ((value, &floor), opening) in
            builder.opening_state(rules, tracks.piles)?.iter().zip(&tracks.floors).zip(rules.openings())
        {
            if !builder.where_term(value, |builder, sum| builder.less(sum, &Sum::number(floor)))?.is_empty() {
                return Err(at(opening.line)(&format!(
                    "the state can open below {floor}, and an automaton needs a least value"
                )));
            }
        }
        let (order, mut names) = (rules.order(), words(builder, rules.order(), tracks.piles)?);
        let state = (0..tracks.floors.len()).map(|place| builder.term_of(tracks.state_value(place)));
        names.values.extend((FIRST_STATE..).zip(state));
        let (won, lost) = (builder.constant(false), builder.constant(false));
        let (mut model, mut open) =
            (Self { order, tracks: tracks.clone(), moves: Vec::new(), won, lost }, builder.constant(true));
        for end in rules.ends() {
            let Truth { holds, undefined } =
                builder.condition(&end.condition, &names).map_err(on(end.line))?;
            if !builder.and(&open, &undefined)?.is_empty() {
                return Err(at(end.line)(UNDEFINED));
            }
            let (ended, all) = (
                builder.and(&open, &holds)?,
                if end.outcome == Outcome::Win { &mut model.won } else { &mut model.lost },
            );
            (*all, open) = (builder.or(all, &ended)?, builder.minus(&open, &ended)?);
        }
        let (setting, held) = (Setting { order, tracks, names: &names, open: &open }, builder.held);
        let mut known = FxHashSet::default();
        for prepared in rules.prepared() {
            let mut keep = |builder: &mut Builder, set: Automaton, is_renamed: bool| {
                if !set.is_empty() && known.insert(set.clone()) {
                    builder.held += 2 * set.bytes();
                    model.moves.push(Relation { set, line: prepared.line, is_renamed });
                }
            };
            each_relation(builder, &setting, &prepared.rule, &mut keep).map_err(on(prepared.line))?;
        }
        builder.held = held;
        Ok(model)
    }

    pub fn bytes(&self) -> usize {
        self.moves.iter().map(|relation| relation.set.bytes()).sum()
    }

    /// The tuples that are positions.
    pub fn positions(&self, builder: &mut Builder) -> Result<Automaton, Spent> {
        match self.tracks.side() {
            Some(side) => builder.at_most(&Sum::track(side), &Sum::number(1)),
            None => Ok(builder.constant(true)),
        }
    }

    /// The positions with no move.
    pub fn stuck(&self, builder: &mut Builder) -> Result<Automaton, Spent> {
        self.moves.iter().try_fold(builder.constant(true), |stuck, relation| {
            let moving = builder.exists(&relation.set, |track| track >= child(0))?;
            builder.minus(&stuck, &moving)
        })
    }
}

/// Puts this `line` before the reason of an error.
fn on(line: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::OutOfReach(reason) => at(line)(&reason),
        spent => spent,
    }
}

/// The words that look at the whole position.
fn words(builder: &mut Builder, order: Order, piles: usize) -> Result<Names, Error> {
    let mut names = Names::new(piles, order.keeps_zeros());
    let length = match order {
        Order::FreeRow => builder.count(&names.piles)?,
        _ => builder.term_of(Sum::number(piles as i128)),
    };
    names.values.insert(LENGTH, length);
    Ok(names)
}

/// Hands `keep` the moves of `rule` on each choice of piles, and whether they were renamed from another choice.
fn each_relation(
    builder: &mut Builder,
    setting: &Setting,
    rule: &Rule,
    keep: &mut dyn FnMut(&mut Builder, Automaton, bool),
) -> Result<(), Error> {
    let (order, piles) = (setting.order, setting.tracks.piles as Track);
    let mut on_places = |builder: &mut Builder, places: &[Track]| {
        let moves = rule::moves(builder, setting, rule, places)?;
        keep(builder, moves.clone(), false);
        if !order.is_of_heaps() || moves.is_empty() {
            return Ok(());
        }
        each_choice((piles, places.len(), rule.each), &mut Vec::new(), &mut |chosen| {
            let names = Vec::from_iter(
                chosen.iter().copied().chain((0..piles).filter(|track| !chosen.contains(track))),
            );
            let name = |track: Track| names.get(track as usize).copied().unwrap_or(track);
            let renamed = builder.renamed(&moves, Relation::renaming(name))?;
            keep(builder, renamed, true);
            Ok::<(), Error>(())
        })
    };
    let most = if rule.each { piles } else { piles.min(rule.names as Track) };
    for count in rule.names as Track..=most {
        let starts = match order {
            Order::FreeRow => {
                each_choice((piles, count as usize, true), &mut Vec::new(), &mut |places| {
                    on_places(builder, places)
                })?;
                continue;
            }
            Order::Line if count > 0 => piles + 1 - count,
            Order::Ring if count > 0 => piles,
            _ => 1,
        };
        (0..starts).try_for_each(|start| {
            on_places(builder, &Vec::from_iter((start..start + count).map(|place| place % piles)))
        })?;
    }
    Ok(())
}

impl Builder<'_, '_> {
    /// The state at the opening, in terms of so many `piles`.
    pub fn opening_state(&mut self, rules: &Rules, piles: usize) -> Result<Vec<Term>, Error> {
        let (mut names, mut state) = (words(self, rules.order(), piles)?, Vec::new());
        for (slot, opening) in (FIRST_STATE..).zip(rules.openings()) {
            let value = self.term(&opening.value, &names).map_err(on(opening.line))?;
            if !self.undefined(&opening.value, &value)?.is_empty() {
                return Err(at(opening.line)(UNDEFINED));
            }
            names.values.insert(slot, value.clone());
            state.push(value);
        }
        Ok(state)
    }

    /// The losses of a `proof`, on all the tracks of a position.
    pub fn losses(&mut self, proof: &Proof) -> Result<Automaton, Spent> {
        self.at_zero(&proof.automaton, |track| Some(track) == proof.tracks.value())
    }

    /// The piles that are a loss at the opening, in every arrangement.
    pub fn lost_openings(&mut self, rules: &Rules, proof: &Proof) -> Result<Automaton, Error> {
        let tracks = &proof.tracks;
        let mut losses =
            self.at_zero(&proof.automaton, |track| track >= tracks.state(tracks.floors.len()))?;
        for (place, value) in self.opening_state(rules, tracks.piles)?.iter().enumerate() {
            let opens =
                self.where_term(value, |builder, sum| builder.equal(sum, &tracks.state_value(place)))?;
            let opened = self.and(&losses, &opens)?;
            losses = self.exists(&opened, |track| track == tracks.state(place))?;
        }
        Ok(self.on_tracks(&losses, (0..tracks.piles as Track).collect())?)
    }
}
