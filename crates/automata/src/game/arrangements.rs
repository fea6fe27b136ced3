//! The ways in which one position lies on the tracks of the piles, and in which a rule's names lie on those.

use heapbase_core::Order;
use heapbase_core::budget::Spent;

use super::relation::child;
use crate::automaton::{Automaton, Track};
use crate::builder::Builder;
use crate::linear::Sum;

/// Hands `visit` each list of `count` different tracks out of the first `piles`, or just the `ascending` lists.
pub(super) fn each_choice<E>(
    (piles, count, ascending): (Track, usize, bool),
    chosen: &mut Vec<Track>,
    visit: &mut dyn FnMut(&[Track]) -> Result<(), E>,
) -> Result<(), E> {
    if chosen.len() == count {
        return visit(chosen);
    }
    for track in chosen.last().filter(|_| ascending).map_or(0, |last| last + 1)..piles {
        if !chosen.contains(&track) {
            chosen.push(track);
            each_choice((piles, count, ascending), chosen, visit)?;
            chosen.pop();
        }
    }
    Ok(())
}

impl Builder<'_, '_> {
    pub(super) fn is_empty(&mut self, pile: Track) -> Result<Automaton, Spent> {
        self.equal(&Sum::track(pile), &Sum::default())
    }

    pub(super) fn is_filled(&mut self, pile: Track) -> Result<Automaton, Spent> {
        self.less(&Sum::default(), &Sum::track(pile))
    }

    /// Each position once: heaps largest first, and the piles of a row with the zeros last.
    pub fn as_listed(&mut self, order: Order, piles: usize) -> Result<Automaton, Spent> {
        (1..piles as Track).filter(|_| !order.has_places()).try_fold(self.constant(true), |listed, pile| {
            let in_order = if order == Order::FreeRow {
                let (before, after) = (self.is_filled(pile - 1)?, self.is_empty(pile)?);
                self.or(&before, &after)?
            } else {
                self.at_most(&Sum::track(pile), &Sum::track(pile - 1))?
            };
            self.and(&listed, &in_order)
        })
    }

    /// The positions that are in `set` [as they are listed](Self::as_listed), in every way that they can lie on the
    /// tracks. The set is on all the tracks of the piles, and on no others.
    pub fn in_every_arrangement(&mut self, set: &Automaton, order: Order) -> Result<Automaton, Spent> {
        let piles = set.tracks().len();
        // The positions of a set with a pile and the pile before it exchanged, if that leaves the same position.
        let exchanged = |builder: &mut Self, set: &Automaton, pile: Track| {
            let is_free =
                if order == Order::FreeRow { builder.is_empty(pile)? } else { builder.constant(true) };
            let free = builder.and(set, &is_free)?;
            builder.renamed(&free, |track| {
                if (pile - 1..=pile).contains(&track) { 2 * pile - 1 - track } else { track }
            })
        };
        let mut is_symmetric = order.is_of_heaps();
        for pile in 1..piles as Track {
            is_symmetric = is_symmetric && exchanged(self, set, pile)? == *set;
        }
        if is_symmetric || order.has_places() {
            return Ok(set.clone());
        }
        let listed = self.as_listed(order, piles)?;
        let mut all = self.and(set, &listed)?;
        // Every arrangement comes of making some of the exchanges of a bubble sort.
        for pile in (1..piles as Track).flat_map(|last| (1..=last).rev()) {
            let more = exchanged(self, &all, pile)?;
            all = self.or(&all, &more)?;
        }
        Ok(all)
    }

    /// Those `moves` that leave these `piles` as they were, or in another order if they are heaps.
    pub fn keeping_piles(
        &mut self,
        moves: &Automaton,
        piles: &[Track],
        order: Order,
    ) -> Result<Automaton, Spent> {
        let total = |track: fn(Track) -> Track| {
            piles.iter().try_fold(Sum::default(), |sum, &pile| sum.plus(1, &Sum::track(track(pile))))
        };
        let same_total = self.equal(&total(|pile| pile)?, &total(child)?)?;
        let (suspects, mut keeping) = (self.and(moves, &same_total)?, self.constant(false));
        if suspects.is_empty() {
            return Ok(keeping);
        }
        each_choice(
            (piles.len() as Track, piles.len(), !order.is_of_heaps()),
            &mut Vec::new(),
            &mut |places| {
                let mut same = self.constant(true);
                for (&pile, &place) in piles.iter().zip(places) {
                    let equal = self.equal(&Sum::track(child(pile)), &Sum::track(piles[place as usize]))?;
                    same = self.and(&same, &equal)?;
                }
                let same = self.and(&same, &suspects)?;
                self.or(&keeping, &same).map(|more| keeping = more)
            },
        )?;
        Ok(keeping)
    }
}
