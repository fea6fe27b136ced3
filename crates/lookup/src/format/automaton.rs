//! The payload of a proved automaton, as `docs/reference/format.md` specifies it.

use heapbase_automata::game::{Measure, Proof, Tracks};
use heapbase_automata::{Automaton, Numeration};
use heapbase_core::{Bounds, Metric, Play, Side};

use super::header::{Header, NO_BOUND, Storage};
use super::identity::Identity;
use super::record::seal_as;

/// The code of each of these is its place in the list.
const MEASURES: [Measure; 5] =
    [Measure::Total, Measure::Count, Measure::Heaps, Measure::Turn(Side::Left), Measure::Turn(Side::Right)];
/// The code of the measure that is track 0.
const FIRST_TRACK: u32 = 8;

/// The header of the table of a proof for so many `piles`, whose payload is yet to come.
pub fn header(game: Identity, piles: u32, terms: (Play, Metric)) -> Header {
    let scope = format!("{piles} pile{} of any size", if piles == 1 { "" } else { "s" });
    Header::with_scope(game, &scope, Bounds::new(piles, NO_BOUND), terms, u64::MAX)
}

/// The whole file of a `proof` about `game`.
pub fn file(game: Identity, play: Play, proof: &Proof) -> Vec<u8> {
    let metric = if proof.tracks.grundy { Metric::Grundy } else { Metric::Outcome };
    seal_as(header(game, proof.tracks.piles as u32, (play, metric)), Storage::Automaton, &payload(proof))
}

pub fn payload(Proof { tracks, measures, automaton }: &Proof) -> Vec<u8> {
    let (a, c) = automaton.numeration().recurrence();
    let (sides, grundy) = (tracks.sides.into(), tracks.grundy.into());
    let counts = [tracks.piles, tracks.floors.len(), sides, grundy, measures.len(), automaton.states()];
    let code = |&measure: &Measure| match measure {
        Measure::Track(track) => FIRST_TRACK + track,
        _ => MEASURES.iter().take_while(|&&listed| listed != measure).count() as u32,
    };
    let states = 0..automaton.states() as u32;
    let mut bytes =
        Vec::from_iter([a, c].into_iter().chain(counts.map(|count| count as u32)).flat_map(u32::to_le_bytes));
    bytes.extend(tracks.floors.iter().flat_map(|floor| floor.to_le_bytes()));
    bytes.extend(measures.iter().map(code).flat_map(u32::to_le_bytes));
    bytes.extend(states.clone().map(|state| u8::from(automaton.accepts(state))));
    bytes.extend(states.flat_map(|state| automaton.row(state)).flat_map(|next| next.to_le_bytes()));
    bytes
}

/// What a payload says, unless it is malformed.
pub fn read(mut bytes: &[u8]) -> Option<Proof> {
    let words = |bytes: &[u8]| Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    let flag = |number: u32| (number <= 1).then_some(number == 1);
    let mut take = |count: u32, width: usize| bytes.split_off(..(count as usize).checked_mul(width)?);
    let [a, c, piles, names, sides, grundy, measures, states] = words(take(8, 4)?).try_into().ok()?;
    let floors = Vec::from_iter(take(names, 8)?.as_chunks().0.iter().copied().map(i64::from_le_bytes));
    let measure = |code: u32| match code.checked_sub(FIRST_TRACK) {
        Some(track) => (track < piles.saturating_add(names)).then_some(Measure::Track(track)),
        None => MEASURES.get(code as usize).copied(),
    };
    let measures = words(take(measures, 4)?).into_iter().map(measure).collect::<Option<_>>()?;
    let accepting = take(states, 1)?.iter().map(|&byte| flag(byte.into())).collect::<Option<_>>()?;
    let count = piles.checked_add(names)?.checked_add(sides)?.checked_add(grundy)?;
    let automaton = Automaton::from_parts(Numeration::new(a, c)?, count, words(bytes), accepting)?;
    let is_sound = piles > 0 && bytes.len().is_multiple_of(4) && floors.iter().all(|&floor| floor <= 0);
    let tracks = Tracks { piles: piles as usize, floors, sides: flag(sides)?, grundy: flag(grundy)? };
    is_sound.then_some(Proof { tracks, measures, automaton })
}
