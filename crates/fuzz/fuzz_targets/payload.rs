//! Any bytes as the payload of any kind of table but a plain one, under valid checksums.

#![no_main]

mod scoped;

use heapbase_core::value::Encoding;
use heapbase_lookup::internal::diagram::{self, Node};
use heapbase_lookup::internal::packing::{self, Filter as Packing};
use heapbase_lookup::internal::{Header, Identity, Storage, automaton, quotient, seal, seal_as};
use heapbase_lookup::{Bounds, BuiltIn, Filter, Metric, Outcome, Play, Rules, Table};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let &[kind, piles, height, ref rest @ ..] = data else { return };
    if kind >= 128 {
        let file = with_scope(kind, [piles, height], rest);
        return Table::from_bytes(file).into_iter().for_each(|table| scoped::question(&table, height));
    }
    let bounds = Bounds::new(1 + u32::from(piles % 6), 1 + u32::from(height % 6));
    let metric = [Metric::Outcome, Metric::Margin, Metric::Remoteness, Metric::Grundy][usize::from(kind % 4)];
    let encoding =
        Encoding { metric, play: Play::Misere, bits: if kind % 4 == 0 { 1 } else { 8 << (piles / 86) } };
    // Half the inputs get a sound frame, so that their nodes or their stream are read.
    let (storage, payload) = match kind / 4 % 4 {
        0 => (Storage::Diagram, rest.to_vec()),
        1 => (Storage::Blocks, rest.to_vec()),
        2 => (Storage::Diagram, nodes(rest)),
        _ => {
            let (offsets, filter) = ([0, rest.len() as u64], Packing::ALL[usize::from(height / 128)]);
            (Storage::Blocks, rest.iter().copied().chain(packing::trailer(&offsets, filter)).collect())
        }
    };
    let header =
        Header::plain(Identity::of(&BuiltIn::WALDO), bounds.into(), encoding, bounds.positions().unwrap());
    let Ok(table) = Table::from_bytes(seal(&header.stored_as(storage, payload.len() as u64), &payload))
    else {
        return;
    };

    let (sound, unpacked) = (table.check().is_ok(), table.unpacked(1 << 20));
    let filter = Filter::new().outcome(Outcome::Loss).total(u64::from(kind / 8));
    let (count, listed) = (table.count(filter.clone()), table.select(filter).collect::<Result<Vec<_>, _>>());
    if let (true, Ok(listed)) = (sound, listed) {
        assert_eq!(count.unwrap(), listed.len() as u64);
    }
    for (position, value) in table.iter().flatten().step_by(7) {
        assert_eq!(table.probe(&position).unwrap(), value);
        unpacked.iter().flatten().for_each(|plain| assert_eq!(plain.probe(&position).unwrap(), value));
        _ = table.best_move(&position);
    }
});

/// A table from a search, an automaton or a quotient.
fn with_scope(kind: u8, [first, second]: [u8; 2], bytes: &[u8]) -> Vec<u8> {
    let text =
        "state: passes = 1\nleft: a -> a - k for k in 1..3\na -> a - 2\npass if passes > 0 then passes = 0";
    let (rich, plain) = (Identity::of(&Rules::stored("rich", text).unwrap()), Identity::of(&BuiltIn::NIM));
    let game = if first % 2 == 0 { plain } else { rich };
    match kind % 4 {
        0 => {
            let metric = [Metric::Outcome, Metric::Margin, Metric::Remoteness, Metric::Grundy]
                [usize::from(kind / 4 % 4)];
            let header = Header::with_scope(
                game,
                "reachable from 9",
                Bounds::new(2, 9),
                (Play::Normal, metric),
                (second % 40).into(),
            );
            seal_as(header, Storage::Reachable, bytes)
        }
        1 => {
            let kayles = Identity::of(&"kayles".parse::<BuiltIn>().unwrap());
            // The header of a quotient follows from its payload.
            quotient::read(bytes).map(|read| quotient::file(kayles, &read)).unwrap_or_default()
        }
        form => {
            let payload = if form == 2 { bytes.to_vec() } else { transitions([first, second], bytes) };
            seal_as(automaton::header(game, 1, (Play::Normal, Metric::Outcome)), Storage::Automaton, &payload)
        }
    }
}

/// An automaton of one pile in a sound frame, so that its transitions are read. An odd `first` adds state and sides.
fn transitions([first, second]: [u8; 2], bytes: &[u8]) -> Vec<u8> {
    let (extra, states, c) = (u32::from(first % 2), 1 + u32::from(second % 8), u32::from(first / 2 % 2));
    let head = [2 - c, c, 1, extra, extra, 0, 2, states]
        .into_iter()
        .chain(vec![0; 2 * extra as usize])
        .chain([0, 8 + extra]);
    let mut bytes = bytes.iter().copied().chain(std::iter::repeat(0));
    let accepts = Vec::from_iter(bytes.by_ref().take(states as usize).map(|byte| byte % 2));
    let next = [0]
        .into_iter()
        .chain(bytes.map(|byte| u32::from(byte) % states))
        .take((states << (1 + 2 * extra)) as usize);
    head.flat_map(u32::to_le_bytes).chain(accepts).chain(next.flat_map(u32::to_le_bytes)).collect()
}

fn nodes(bytes: &[u8]) -> Vec<u8> {
    let count = bytes.len() as u32 / 3;
    let node = |&[low, high, step]: &[u8; 3]| Node {
        low: u32::from(low) % (count + 2),
        high: u32::from(high) % (count + 2),
        step: step.into(),
    };
    let head = [[count, (count + 1).ilog2() + 1], [8, 0], [count + 1, 0], [count, 1]];
    diagram::write(head, bytes.as_chunks().0.iter().map(node))
}
