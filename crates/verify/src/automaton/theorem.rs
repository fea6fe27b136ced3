//! The statements that together make the automaton the game's.

use std::cell::Cell;
use std::cmp::Ordering::{Equal, Greater, Less};

use heapbase_core::game::rules::query::{Query, Subject};
use heapbase_core::game::rules::{Condition, Prepared};
use heapbase_core::game::rules_of;
use heapbase_lookup::{Order, Outcome, Play, Rules, Table};

use super::deciding::Decider;
use super::formula::{Formula, Sum};
use super::machine::{Machine, Track, Workshop};
use super::matching::{Matchings, matchings};
use super::measures::{Measure, descends};
use super::moves::{Moves, moves_of};
use super::stored::{Layout, Stored};
use super::terms::{NotLinear, Scope};
use crate::error::Error;

/// The most memory that one machine may take while it is built. A few finished ones, each a third of that at most, are
/// held beside it.
const MOST_BYTES: usize = 1 << 30;

/// Proves `table`. `report` is told the share of the statements that are proved, and may end the work.
pub fn prove(table: &Table, report: &dyn Fn(f64) -> Result<(), Error>) -> Result<(), Error> {
    prove_losses(table, None, report)
}

/// The same, and that the losses are just the piles that meet a condition, if one is given.
pub fn prove_losses(
    table: &Table,
    losses: Option<&Query<Condition>>,
    report: &dyn Fn(f64) -> Result<(), Error>,
) -> Result<(), Error> {
    prove_in_turn(table, losses, report).map_err(|error| match error {
        Error::TooLarge => Error::OutOfReach(format!(
            "a step needs more than {} GiB of memory, or than there is",
            MOST_BYTES >> 30
        )),
        other => other,
    })
}

fn prove_in_turn(
    table: &Table,
    losses: Option<&Query<Condition>>,
    report: &dyn Fn(f64) -> Result<(), Error>,
) -> Result<(), Error> {
    let no_rules =
        || Error::Refuted("no rule text states its game, so nothing can have proved it".to_owned());
    let rules = rules_of(table.game()?).ok_or_else(no_rules)?;
    let Stored { layout, measures, accepts, next } = Stored::read(table, &rules)?;
    let measures: Option<Vec<_>> = measures.iter().map(|&code| Measure::from_code(code, &layout)).collect();
    let measures = measures.ok_or_else(|| Error::Refuted("it has an unknown measure".to_owned()))?;

    let (share, unused) = (Cell::new(0.0), Cell::new(layout.tracks()));
    let go_on = || report(share.get());
    let workshop = Workshop { numeration: layout.numeration, most_bytes: MOST_BYTES, go_on: &go_on };
    let stored = workshop.tabulated(layout.tracks(), &accepts, &next)?;
    let theorem = Theorem {
        rules: &rules,
        layout: &layout,
        scope: Scope::new(&layout, &unused),
        decider: Decider { workshop, stored },
    };
    theorem.reads_positions()?;
    losses.map_or(Ok(()), |losses| theorem.has_losses(losses))?;
    let [won, lost] = theorem.ends()?;
    let in_play =
        theorem.machine(&Formula::all([won.clone().not(), lost.clone().not(), theorem.has_side()]))?;
    theorem.play_ends(&measures, &in_play)?;
    theorem.has_the_values(table.info().play(), [won, lost], &|done| {
        share.set(done);
        go_on()
    })
}

struct Theorem<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    scope: Scope<'a>,
    decider: Decider<'a>,
}

impl Theorem<'_> {
    fn machine(&self, formula: &Formula) -> Result<Machine, Error> {
        self.decider.machine(formula)
    }

    /// Fails if `machine` accepts any numerals, and then says of their position what `fault` says of their Grundy value.
    fn refuse(&self, machine: Machine, fault: impl Fn(Option<i128>) -> String) -> Result<(), Error> {
        let (workshop, tracks) = (&self.decider.workshop, machine.tracks.clone());
        let Some(numbers) = workshop.on_numerals(machine, &tracks)?.example(workshop.numeration) else {
            return Ok(());
        };
        let number = |track: Track| numbers.get(&track).copied().unwrap_or(0);
        let position = self.layout.position(self.rules, number);
        Err(Error::Refuted(format!("position {position} {}", fault(self.layout.grundy.map(number)))))
    }

    /// The same for the positions of `among` of which `formula` holds.
    fn refuse_among(&self, among: &Machine, formula: &Formula, fault: &str) -> Result<(), Error> {
        self.refuse(self.decider.workshop.and(&self.machine(formula)?, among)?, |_| fault.to_owned())
    }

    fn has_side(&self) -> Formula {
        Formula::all(self.layout.side.map(|track| Sum::track(track).is_at_most(&Sum::number(1))))
    }

    /// `machine`, with the piles on `track` and the next exchanged.
    fn swapped(&self, machine: &Machine, track: Track) -> Result<Machine, Error> {
        self.decider.workshop.renamed(machine, |own| match own.wrapping_sub(track) {
            0 => track + 1,
            1 => track,
            _ => own,
        })
    }

    /// The automaton accepts nothing but positions, and each in all the ways of writing it or in none.
    fn reads_positions(&self) -> Result<(), Error> {
        let Decider { workshop, stored } = &self.decider;
        let positions = workshop.on_numerals(self.machine(&self.has_side())?, &stored.tracks)?;
        if !stored.ignores_leading_zeros() {
            return Err(Error::Refuted("leading zeros change what its automaton says".to_owned()));
        } else if !workshop.minus(stored, &positions)?.is_empty() {
            return Err(Error::Refuted("its automaton accepts digits that are no position".to_owned()));
        }
        for track in (1..self.layout.piles).filter(|_| !self.layout.order.has_places()) {
            let differ =
                workshop.product(stored, &self.swapped(stored, track - 1)?, |one, other| one != other)?;
            let is_same_position =
                if self.layout.order.is_of_heaps() { Formula::TRUE } else { Formula::is_zero(track) };
            self.refuse_among(
                &differ,
                &is_same_position,
                "has another value when it is written in another way",
            )?;
        }
        Ok(())
    }

    /// The automaton accepts just the positions that meet the condition of `losses`.
    fn has_losses(&self, losses: &Query<Condition>) -> Result<(), Error> {
        let mut scope = self.scope.clone();
        scope.names.extend(losses.names.iter().map(|&(slot, subject)| match subject {
            Subject::Pile(track) => (slot, Sum::track(track)),
            Subject::State(place) => (slot, self.layout.state(place)),
        }));
        let stated = self.machine(&scope.holds(&losses.formula).map_err(|NotLinear| not_linear(1))?)?;
        let differ = self
            .decider
            .workshop
            .product(&self.decider.stored, &stated, |stored, stated| stored != stated)?;
        self.refuse(differ, |_| "is against the rule".to_owned())
    }

    /// That a condition has made the position won, and that one has made it lost.
    fn ends(&self) -> Result<[Formula; 2], Error> {
        let (mut won, mut lost) = (Formula::FALSE, Formula::FALSE);
        for end in self.rules.ends() {
            let is_tried = Formula::any([won.clone(), lost.clone()]).not();
            let [holds, undefined] = [Scope::holds, Scope::is_undefined].map(|statement| {
                let statement =
                    statement(&self.scope, &end.condition).map_err(|NotLinear| not_linear(end.line))?;
                Ok::<_, Error>(Formula::all([is_tried.clone(), statement]))
            });
            self.refuse(self.machine(&undefined?)?, |_| {
                format!("gives line {} of the rules no value", end.line)
            })?;
            let ended = if end.outcome == Outcome::Win { &mut won } else { &mut lost };
            *ended = Formula::any([ended.clone(), holds?]);
        }
        Ok([won, lost])
    }

    /// The moves of a rule, each set with the ways in which its child can differ from the parent.
    fn moves(&self, prepared: &Prepared, wanted: Matchings) -> Result<Vec<(Moves, Vec<Formula>)>, Error> {
        let mut found = Vec::new();
        for matching in matchings(&prepared.rule, self.layout, wanted) {
            (self.decider.workshop.go_on)()?;
            let sets = moves_of(&prepared.rule, &matching, self.layout, &self.scope);
            for moves in sets.map_err(|NotLinear| not_linear(prepared.line))? {
                let differences =
                    if prepared.rule.is_pass() { vec![Formula::TRUE] } else { self.differences(&moves)? };
                found.push((moves, differences));
            }
        }
        Ok(found)
    }

    /// Statements of which one holds just if the child is another position. Each reads as few tracks as it can.
    fn differences(&self, moves: &Moves) -> Result<Vec<Formula>, Error> {
        let never = |statement| Ok::<_, Error>(self.machine(&moves.with(statement))?.is_empty());
        let (differs, piles) =
            (|track| moves.changes(track, &[Less, Greater]), moves.matched.iter().copied());
        if never(moves.changes_total(&[Equal]))? {
            return Ok(vec![Formula::TRUE]);
        }
        let in_state = (0..self.layout.floors.len()).map(|place| differs(self.layout.piles + place));
        // Heaps can change places only if one of them grows.
        let grows = Formula::any(piles.clone().map(|track| moves.changes(track, &[Greater])));
        let may_permute = self.layout.order.is_of_heaps() && !never(grows)?;
        let in_piles = if may_permute { vec![moves.permutes().not()] } else { piles.map(differs).collect() };
        Ok(in_piles.into_iter().chain(in_state).filter(|difference| *difference != Formula::FALSE).collect())
    }

    /// Every move from a position `in_play` is sound, and descends by the `measures`.
    fn play_ends(&self, measures: &[Measure], in_play: &Machine) -> Result<(), Error> {
        let names_a_pile =
            |measure: &Measure| matches!(measure, Measure::Track(track) if *track < self.layout.piles);
        let wanted = if measures.iter().any(names_a_pile) { Matchings::Every } else { Matchings::Typical };
        for prepared in self.rules.prepared() {
            let unsound = format!(
                "gives line {} of the rules no value, or a state that the automaton lacks",
                prepared.line
            );
            let endless =
                format!("has a move by line {} of the rules that brings the end no nearer", prepared.line);
            for (moves, differences) in self.moves(prepared, wanted)? {
                self.refuse_among(in_play, &moves.faults, &unsound)?;
                let lingers = Formula::all([descends(measures, &moves).not(), Formula::any(differences)]);
                self.refuse_among(in_play, &moves.with(lingers), &endless)?;
            }
        }
        Ok(())
    }

    /// Those positions of `machine` that are in it with their heaps in any order. The exchanges are those of a sort that
    /// reverses the heaps, and every ordering is the product of some of them.
    fn in_every_order(&self, mut machine: Machine) -> Result<Machine, Error> {
        for track in
            (1..self.layout.piles).flat_map(|end| (0..end).rev()).filter(|_| self.layout.order.is_of_heaps())
        {
            machine = self.decider.workshop.and(&machine, &self.swapped(&machine, track)?)?;
        }
        Ok(machine)
    }

    /// The automaton has the value of each ended position, and that of any other follows from the children's.
    fn has_the_values(
        &self,
        play: Play,
        [won, lost]: [Formula; 2],
        report: &dyn Fn(f64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (Decider { workshop, stored }, layout) = (&self.decider, self.layout);
        let mut all_moves = Vec::new();
        for prepared in self.rules.prepared() {
            for (moves, differences) in self.moves(prepared, Matchings::Typical)? {
                let to_accepted = |difference: &Formula| {
                    moves.with(Formula::all([difference.clone(), Formula::Stored(moves.child.clone())]))
                };
                all_moves.extend(
                    differences
                        .iter()
                        .map(|difference| (moves.with(difference.clone()), to_accepted(difference))),
                );
            }
        }
        // Of the ways to write a row, one is enough.
        let is_packed =
            |track: Track| Formula::any([Formula::is_zero(track - 1).not(), Formula::is_zero(track)]);
        let packed = (1..layout.piles).filter(|_| layout.order == Order::FreeRow).map(is_packed);
        let positions = self.machine(&Formula::all(packed.chain([self.has_side()])))?;
        let (mut won, lost) = (self.machine(&won)?, self.machine(&lost)?);
        if play == Play::Misere {
            let has_move =
                self.machine(&Formula::any(all_moves.iter().map(|(has_move, _)| has_move.clone())))?;
            won = workshop.or(&won, &workshop.minus(&self.in_every_order(has_move.not())?, &lost)?)?;
        }
        for (ended, value) in [(&won, 1), (&lost, 0)] {
            let right = layout
                .grundy
                .map_or(Formula::of(value == 0), |track| Sum::track(track).equals(&Sum::number(value)));
            let wrong = workshop.product(stored, &self.machine(&right)?, |stored, right| stored != right)?;
            let wrong = workshop.and(&workshop.and(&wrong, ended)?, &positions)?;
            self.refuse(wrong, |_| "ends the game, and the automaton has another value for it".to_owned())?;
        }

        let in_play = workshop.minus(&workshop.minus(&positions, &won)?, &lost)?;
        let accepted = workshop.and(stored, &in_play)?;
        // A position's Grundy value is the least that no child has.
        let has_less = self.machine(&layout.grundy.map_or(Formula::FALSE, |value| {
            let less = self.scope.new_track();
            let position = Formula::Stored((0..value).chain([less]).collect());
            Formula::exists(
                vec![less],
                Formula::all([Sum::track(less).is_below(&Sum::track(value)), position]),
            )
        }))?;
        self.refuse(workshop.and(&accepted, &has_less)?, |_| "has two Grundy values".to_owned())?;
        let mut unexplained = workshop.minus(&workshop.minus(&in_play, stored)?, &has_less)?;
        for (done, (_, to_accepted)) in all_moves.iter().enumerate() {
            report(done as f64 / (all_moves.len() + 1) as f64)?;
            let to_accepted = self.machine(to_accepted)?;
            self.refuse(workshop.and(&accepted, &to_accepted)?, |value| match value {
                Some(value) => format!("has the Grundy value {value}, and so has one of its children"),
                None => "is stored as a loss, but has a move to a loss".to_owned(),
            })?;
            unexplained = workshop.minus(&unexplained, &to_accepted)?;
        }
        self.refuse(self.in_every_order(unexplained)?, |value| match value {
            Some(value) => format!("has no Grundy value up to {value}, which none of its children has"),
            None => "is stored as a win, but has no move to a loss".to_owned(),
        })
    }
}

fn not_linear(line: usize) -> Error {
    Error::OutOfReach(format!(
        "line {line} of its rules adds piles, or has arithmetic that this proof cannot follow"
    ))
}
