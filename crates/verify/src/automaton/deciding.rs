//! The machine of a formula. It is right wherever each track has a numeral, and may say anything of other words.

use super::formula::{Formula, HUGE, Sum};
use super::machine::{Machine, Track, Workshop, sorted};
use super::numeration::Numeration;
use crate::error::Error;

/// A greater constant is read from a track of its own, since a sum has about as many states as its constant is large.
const SMALL_CONSTANT: i128 = 64;
/// The track of such a constant.
const CONSTANT: Track = Track::MAX;
/// The same holds of factors, which have no such way out.
const LARGEST_FACTOR: i128 = 1 << 24;

pub struct Decider<'a> {
    pub workshop: Workshop<'a>,
    /// On the tracks from 0.
    pub stored: Machine,
}

impl Decider<'_> {
    pub fn machine(&self, formula: &Formula) -> Result<Machine, Error> {
        let workshop = &self.workshop;
        match formula {
            Formula::Sign(sum, allowed) => self.sign(sum, *allowed),
            Formula::Xor(tracks) => self.xor(tracks),
            Formula::Stored(tracks) => workshop.renamed(&self.stored, |track| tracks[track]),
            Formula::Not(inner) => Ok(self.machine(inner)?.not()),
            Formula::All(parts) => self.exists(&[], parts),
            Formula::Any(parts) => parts
                .iter()
                .try_fold(Machine::constant(false), |any, part| workshop.or(&any, &self.machine(part)?)),
            Formula::Exists(tracks, parts) => self.exists(tracks, parts),
        }
    }

    /// Drops one track at a time, from the product of just the parts that read it. The track whose product has the
    /// fewest tracks goes first.
    fn exists(&self, tracks: &[Track], parts: &[Formula]) -> Result<Machine, Error> {
        let mut machines = parts.iter().map(|part| self.machine(part)).collect::<Result<Vec<_>, _>>()?;
        let mut tracks = tracks.to_vec();
        while !machines.iter().any(Machine::is_empty) {
            let width = |&&track: &&Track| {
                let readers = machines.iter().filter(|machine| machine.tracks.contains(&track));
                sorted(readers.flat_map(|machine| &machine.tracks).collect()).len()
            };
            let Some(&track) = tracks.iter().min_by_key(width) else { return self.all(machines) };
            tracks.retain(|&other| other != track);
            let readers = machines.extract_if(.., |machine| machine.tracks.contains(&track)).collect();
            machines.push(self.workshop.exists(track, &self.all(readers)?)?);
        }
        Ok(Machine::constant(false))
    }

    fn all(&self, mut machines: Vec<Machine>) -> Result<Machine, Error> {
        machines.sort_by_key(|machine| machine.tracks.len());
        let mut machines = machines.into_iter();
        let first = machines.next().unwrap_or(Machine::constant(true));
        machines.try_fold(first, |all, machine| self.workshop.and(&all, &machine))
    }

    /// With n letters still to come, the letters that have been read are worth `high` U(n+1) + `low` U(n). That pair is
    /// the state, until no letters could change the sign of the sum. The recurrence has one root above 1 and one inside
    /// the unit circle, so there are only so many such pairs.
    fn sign(&self, sum: &Sum, allowed: [bool; 3]) -> Result<Machine, Error> {
        if sum.constant == HUGE || sum.factors.values().any(|factor| factor.abs() > LARGEST_FACTOR) {
            return Err(Error::TooLarge);
        } else if sum.constant.abs() > SMALL_CONSTANT {
            let apart = Sum { constant: 0, ..sum.clone() }.plus(sum.constant.signum(), &Sum::track(CONSTANT));
            let both =
                self.workshop.and(&self.sign(&apart, allowed)?, &self.constant(sum.constant.abs())?)?;
            return self.workshop.exists(CONSTANT, &both);
        }
        let (numeration @ Numeration { a, c }, constant) = (self.workshop.numeration, sum.constant as i64);
        let tracks = Vec::from_iter(sum.factors.keys().copied());
        let worths = self.workshop.weighed(&tracks, |track| sum.factors[&track] as i64)?;
        let (first, second) = (numeration.radix() as i64, a * numeration.radix() as i64 + c);
        // The letters to come are worth less than U(n) on each track. So `way` times the whole sum is at least f(n) +
        // `against` + `way` times the constant, where f obeys the recurrence, and never falls once it has been 0 or more twice.
        let sure_of = |way: i64| {
            let against: i64 = sum.factors.values().map(|&factor| (-way * factor as i64).max(0)).sum();
            move |high: i64, low: i64| {
                let (high, low) = (way * high, way * low - against);
                let least = (high * first + low).min(high * second + low * first);
                least >= 0 && least + against + way * constant > 0
            }
        };
        let (surely_above, surely_below) = (sure_of(1), sure_of(-1));
        let accepts = |state: &[i64]| match *state {
            [high, low] => allowed[((high * first + low + constant).signum() + 1) as usize],
            _ => allowed[state[0] as usize],
        };
        let machine = self.workshop.explore(tracks.clone(), &[0, 0], accepts, |state, letter, name| {
            let &[high, low] = state else { return name.extend(state) };
            // In a base, U(n+1) is a multiple of U(n), and one number is enough.
            let (high, low) = if c == 0 {
                (0, low * a + worths[letter])
            } else {
                (high * a + low, high * c + worths[letter])
            };
            match (surely_below(high, low), surely_above(high, low)) {
                (true, _) => name.push(0),
                (_, true) => name.push(2),
                _ => name.extend([high, low]),
            }
        })?;
        self.workshop.on_numerals(machine, &tracks)
    }

    /// The state is how many digits of the `number` have been read.
    fn constant(&self, number: i128) -> Result<Machine, Error> {
        let digits = self.workshop.numeration.digits(number);
        self.workshop.explore(
            vec![CONSTANT],
            &[0],
            |state| state == [digits.len() as i64],
            |state, digit, name| match *state {
                [0] if digit == 0 => name.push(0),
                [read] if digits.get(read as usize) == Some(&digit) => name.push(read + 1),
                _ => {}
            },
        )
    }

    fn xor(&self, tracks: &[Track; 3]) -> Result<Machine, Error> {
        let radix = self.workshop.numeration.radix();
        debug_assert!(self.workshop.numeration.reads_xor());
        let machine = self.workshop.explore(
            vec![0, 1, 2],
            &[0],
            |state| state == [0],
            |state, letter, name| {
                name.push(
                    (state != [0]
                        || (letter ^ (letter / radix) ^ (letter / radix / radix)) & (radix - 1) != 0)
                        .into(),
                );
            },
        )?;
        self.workshop.renamed(&machine, |track| tracks[track])
    }
}
