//! The equation that only the true losses satisfy, if play always ends:
//!
//! ```text
//! p is a loss   just when   p has ended in a loss, or p has not ended and no move leads from p to a loss
//! ```
//!
//! A position has the Grundy value v just when it is a loss beside a Nim heap of v, so Grundy values need only one more move.

use heapbase_automata::game::{Model, Relation, child};
use heapbase_automata::{Automaton, Builder, Sum};
use heapbase_core::Play;
use heapbase_core::budget::Spent;

use super::cover::Cover;
use super::machine::Machine;

/// What a claim about the losses has to satisfy.
pub struct Equation {
    /// Where the claim is wrong whatever the moves are: at an end, or at something that is no position.
    wrong: Automaton,
    /// The claimed losses that have not ended, none of which may have a move into the claim.
    losses: Automaton,
    /// The claimed wins that have not ended, each of which must have a move into the claim.
    wins: Automaton,
    /// For each relation, the positions with a move into the claim. They go into the cover when that is first needed.
    machines: Vec<Machine>,
    cover: Option<Cover>,
}

impl Equation {
    /// The `claim` is on all the tracks.
    pub fn new(builder: &mut Builder, model: &Model, play: Play, claim: &Automaton) -> Result<Self, Spent> {
        let mut won = model.won.clone();
        if play == Play::Misere {
            let stuck = model.stuck(builder)?;
            let stuck = builder.minus(&stuck, &model.lost)?;
            won = builder.or(&won, &stuck)?;
        }
        let (ended, mut nim_heap) = (builder.or(&won, &model.lost)?, None);
        let at_ends = match model.tracks.value() {
            None => model.lost.clone(),
            Some(track) => {
                let value = Sum::track(track);
                nim_heap = Some(Relation::new(builder.less(&Sum::track(child(track)), &value)?));
                let (zero, one) =
                    (builder.equal(&value, &Sum::number(0))?, builder.equal(&value, &Sum::number(1))?);
                let (zero, one) = (builder.and(&model.lost, &zero)?, builder.and(&won, &one)?);
                builder.or(&zero, &one)?
            }
        };
        let positions = model.positions(builder)?;
        let open = builder.minus(&positions, &ended)?;
        let (settled, expected) = (builder.minus(claim, &open)?, builder.and(&at_ends, &positions)?);
        let mut machines = Vec::new();
        for relation in model.moves.iter().chain(&nim_heap) {
            machines.push(Machine::reaching(builder, relation, claim)?);
            builder.held += machines.last().map_or(0, Machine::bytes);
        }
        let sets = [
            builder.differing(&settled, &expected)?,
            builder.and(claim, &open)?,
            builder.minus(&open, claim)?,
        ];
        let [wrong, losses, wins] = sets.map(|set| builder.on_tracks(&set, claim.tracks().to_vec()));
        Ok(Self { wrong: wrong?, losses: losses?, wins: wins?, machines, cover: None })
    }

    /// The numbers of some position `within` a set at which the equation fails.
    pub fn failure(&mut self, builder: &mut Builder, within: &Automaton) -> Result<Option<Vec<u128>>, Spent> {
        if within.is_empty() {
            return Ok(None);
        }
        let (wrong, losses) = (builder.and(&self.wrong, within)?, builder.and(&self.losses, within)?);
        if !wrong.is_empty() {
            return Ok(wrong.shortest());
        }
        for machine in self.cover.as_ref().map_or(&self.machines[..], Cover::machines) {
            if let Some(word) = machine.meets(builder, &losses)? {
                return Ok(Some(losses.numbers(&word)));
            }
        }
        let cover = match &mut self.cover {
            Some(cover) => cover,
            none => none.insert(Cover::new(builder, self.wins.clone(), std::mem::take(&mut self.machines))?),
        };
        let wins = builder.and(&self.wins, within)?;
        Ok(cover.missed(builder, &wins)?.map(|word| wins.numbers(&word)))
    }
}
