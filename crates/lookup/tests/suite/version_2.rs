//! Decodes the version 2 fixtures by `docs/reference/format.md` alone; then damages them, and forges absurd ones.

use heapbase_lookup::internal::diagram::{self, Node};
use heapbase_lookup::internal::packing::{self, Filter as Packing};
use heapbase_lookup::internal::{Header, Identity, Storage, seal};
use heapbase_lookup::{Bounds, Error, ErrorKind, Filter, Folder, Outcome, Table};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2");
const OUTCOMES: &str = "waldo-12x600-misere-outcome.hbt";
const MARGINS: &str = "nim-8x8-misere-margin.hbt";
const BLOCKS: &str = "nim-2x260-misere-margin.hbt";
const WITH_ANNEX: &str = "chomp-under12_11_9_9_5_2-normal-grundy.hbt";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

/// The little-endian number in `count` bits from bit `at`.
fn bits(bytes: &[u8], at: usize, count: usize) -> usize {
    (0..count).map(|i| usize::from(bytes[(at + i) / 8] >> ((at + i) % 8) & 1) << i).sum()
}

fn number(bytes: &[u8], at: usize, length: usize) -> usize {
    bits(bytes, 8 * at, 8 * length)
}

/// Checks the layout, and gives the payload.
fn payload(file: &[u8]) -> &[u8] {
    let field = |at, length| number(file, at, length);
    let checksum = |bytes| crc32c::crc32c(bytes) as usize;
    let (length, annex) = (field(12, 4), 4 * field(92, 4) + field(96, 4));
    assert_eq!((field(8, 4), length), (2, 108 + field(84, 2) + field(86, 2) + 4));
    assert_eq!(field(length - 4, 4), checksum(&file[..length - 4]));
    assert_eq!((field(100, 4), &file[..2048]), (checksum(&file[4096..][..annex]), &file[2048..4096]));
    let (start, blocks) = (4096 + annex.next_multiple_of(4096), field(48, 8).div_ceil(4096));
    let end = start + 4096 * blocks;
    assert_eq!([40, 56, 64].map(|at| field(at, 8)), [start, end, file.len()]);
    assert!(file[start..end].chunks(4096).map(checksum).eq((0..blocks).map(|i| field(end + 4 * i, 4))));
    &file[start..][..field(48, 8)]
}

fn unpacked(payload: &[u8], blocks: usize, width: usize) -> Vec<u8> {
    let (list, mut cells) = (payload.len() - 8 * (blocks + 2), Vec::new());
    for block in 0..blocks {
        let [start, end] = [block, block + 1].map(|i| number(payload, list + 8 * i, 8));
        let planes = miniz_oxide::inflate::decompress_to_vec(&payload[start..end]).unwrap();
        let (count, mut cell) = (4096 / width, 0);
        assert_eq!(planes.len(), 4096);
        for i in 0..count {
            let z: i64 = (0..width).map(|p| i64::from(planes[p * count + i]) << (8 * p)).sum();
            let difference = if z % 2 == 0 { z / 2 } else { -(z + 1) / 2 };
            cell = if payload[payload.len() - 8] == 1 { z } else { cell + difference };
            cells.extend(&cell.to_le_bytes()[..width]);
        }
    }
    cells
}

/// The number at IN, from the root at byte `root`.
fn follow(payload: &[u8], root: usize, ascending: &[u32]) -> Option<usize> {
    let [r, s, least, mut reference, mut sum] = [4, 8, 12, root, root + 4].map(|at| number(payload, at, 4));
    let (mut i, mut level) = (0, 0);
    while reference > 1 {
        let node = 8 * 32 + (reference - 2) * (2 * r + s);
        if ascending[i] == level {
            (reference, i) = (bits(payload, node, r), i + 1);
        } else {
            (reference, level) = (bits(payload, node + r, r), level + 1);
            sum = (sum + least + bits(payload, node + 2 * r, s)) % (1 << 32);
        }
    }
    (reference == 1).then_some(sum)
}

fn ascending(file: &[u8], piles: &[u32]) -> Vec<u32> {
    let zeros = std::iter::repeat_n(0, number(file, 24, 4) - piles.len());
    zeros.chain(piles.iter().rev().copied()).collect()
}

/// What the index scheme sorts positions by.
fn key(file: &[u8], piles: &[u32]) -> (Vec<u32>, u32, Vec<u32>) {
    let small = if number(file, 24, 4) >= number(file, 88, 4) { 6 } else { 0 };
    let (large, others): (Vec<u32>, Vec<u32>) = piles.iter().partition(|&&heap| heap > small);
    match file[16] {
        1 | 2 => (ascending(file, piles), 0, vec![]),
        3 => (large, others.iter().sum(), others),
        _ => (piles.to_vec(), 0, vec![]),
    }
}

#[test]
fn the_specification_decodes_every_fixture() {
    let (folder, mut kinds) = (Folder::open(FIXTURES).unwrap(), Vec::new());
    assert_eq!(folder.skipped().len(), 0);
    for table in folder.tables() {
        table.check().unwrap();
        let file = std::fs::read(table.path().unwrap()).unwrap();
        let (payload, positions, width) = (payload(&file), number(&file, 32, 8), usize::from(file[18]));
        kinds.push((file[16], file[17], file[23]));
        let cells = match file[17] {
            2 => unpacked(payload, (positions * width).div_ceil(8 * 4096), width.div_ceil(8)),
            _ => payload.to_vec(),
        };
        let filter = if positions == usize::MAX { Filter::new().total(32) } else { Filter::new() };
        let mut entries: Vec<_> = table.select(filter).map(Result::unwrap).collect();
        assert!(entries.len() == positions || (positions == usize::MAX && entries.len() > 1000));
        if let Some(plain) = table.unpacked(1 << 20).unwrap() {
            assert!(plain.iter().map(Result::unwrap).eq(entries.iter().cloned()), "{table:?}");
        }
        entries.sort_by_cached_key(|(piles, _)| key(&file, piles));
        for (rank, (piles, value)) in entries.into_iter().enumerate() {
            let (total, win) = (piles.iter().sum::<u32>() as usize, 1 << (width - 1));
            let (won, amount) = if file[17] == 3 {
                let [lost, won] = [16, 24].map(|root| follow(payload, root, &ascending(&file, &piles)));
                (lost.is_none(), lost.or(won).map_or(0, |sum| if file[19] == 1 { total - sum } else { sum }))
            } else {
                match (file[19], bits(&cells, rank * width, width)) {
                    (1, cell) if cell >= win => (true, cell - win),
                    (1, cell) => (false, total - cell),
                    (3, cell) => ((cell % 2 == 1) == (file[20] == 2), cell),
                    (_, cell) => (cell != 0, cell),
                }
            };
            let expected = (won, (file[19] != 2).then_some(amount as u64));
            assert_eq!((value.outcome() == Outcome::Win, value.amount()), expected, "{piles:?} in {table:?}");
        }
    }
    // The index scheme, the storage and the game's origin.
    kinds.sort_unstable();
    assert_eq!(
        kinds,
        [(1, 1, 4), (1, 2, 1), (1, 3, 1), (1, 3, 1), (2, 1, 1), (2, 2, 1), (3, 1, 1), (4, 1, 3)]
    );
}

#[test]
fn every_cut_and_flipped_bit_gives_an_error_or_the_right_value() {
    for name in [OUTCOMES, MARGINS, BLOCKS, WITH_ANNEX] {
        let file = fixture(name);
        let intact = Table::from_bytes(file.clone()).unwrap();
        let expected: Vec<_> = intact.iter().step_by(4999).take(4).map(Result::unwrap).collect();
        let flipped = |at: usize| [&file[..at], &[file[at] ^ 1 << (at % 8)], &file[at + 1..]].concat();
        let damaged = |error: Error| assert_eq!(error.kind(), ErrorKind::Damaged, "{name}: {error}");
        // The header's zeros are tried for version 1.
        for at in (0..200).chain(4096..file.len()) {
            damaged(Table::from_bytes(file[..at].to_vec()).unwrap_err());
            let Ok(table) = Table::from_bytes(flipped(at)).map_err(damaged) else { continue };
            for (piles, value) in expected.iter().skip(at % 4).take(1) {
                table.probe(piles).map_or_else(damaged, |found| assert_eq!(found, *value));
            }
            damaged(table.check().unwrap_err());
        }
    }
}

/// Everything that reads the forged table must end, and `reason` must be among the errors.
#[track_caller]
fn assert_refused(like: &str, payload: &[u8], reason: &str) {
    let header = Table::from_bytes(fixture(like)).unwrap().info().header().clone();
    let storage = header.storage;
    let errors: Vec<Error> =
        match Table::from_bytes(seal(&header.stored_as(storage, payload.len() as u64), payload)) {
            Err(error) => vec![error],
            Ok(table) => {
                let losses = Filter::new().outcome(Outcome::Loss);
                let probes = [&[][..], &[8, 8], &[2, 1]].map(|piles| table.moves(piles).err());
                let counts = [table.count(losses.clone()).err(), table.count(losses.clone().total(9)).err()];
                let listed = table.select(losses).take(100).find_map(Result::err);
                let whole = [table.check().err(), table.unpacked(1 << 20).err(), listed];
                probes.into_iter().chain(counts).chain(whole).flatten().collect()
            }
        };
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::Damaged), "{errors:?}");
    assert!(errors.iter().any(|error| error.to_string().contains(reason)), "{reason}: {errors:?}");
}

/// A payload of nodes without steps, whose last is the root of the losses.
fn nodes(branches: &[(u32, u32)], wins: [u32; 2]) -> Vec<u8> {
    let last = branches.len() as u32 + 1;
    let head = [[last - 1, last.ilog2() + 1], [0, 0], [last, 0], wins];
    diagram::write(head, branches.iter().map(|&(low, high)| Node { low, high, step: 0 }))
}

#[test]
fn an_absurd_diagram_is_an_error() {
    let chain =
        |length: u32, node: fn(u32) -> (u32, u32)| nodes(&(1..=length).map(node).collect::<Vec<_>>(), [1, 0]);
    for like in [OUTCOMES, MARGINS] {
        assert_refused(like, &nodes(&[(2, 2)], [1, 0]), "to itself or to a later one");
        assert_refused(like, &nodes(&[(3, 3), (2, 2)], [1, 0]), "to itself or to a later one");
        assert_refused(like, &nodes(&[(0, 1), (0, 1), (7, 7)], [1, 0]), "to itself or to a later one");
        assert_refused(like, &nodes(&[(0, 1)], [3, 0]), "roots are out of range");
        assert_refused(like, &nodes(&[(0, 1)], [1, 0])[..35], "lengths");
        assert_refused(like, &[255; 40], "lengths");
        assert_refused(like, &[1], "lengths");
        assert_refused(like, &chain(13, |before| (before, 0)), "runs past the box");
        assert_refused(like, &chain(100_000, |before| (0, before)), "runs past the box");
        assert_refused(like, &chain(100_000, |before| (before, before)), "runs past the box");
    }
    assert_refused(MARGINS, &nodes(&[(0, 1)], [0, 0]), "no value that it can have");
    assert_refused(MARGINS, &nodes(&[(0, 1)], [1, 1000]), "no value that it can have");
}

/// No loss lies under these nodes, but there are over 10^13 ways to find that out.
#[test]
fn a_diagram_that_is_not_reduced_is_searched_in_a_moment() {
    let (mut branches, mut row) = (Vec::new(), vec![0; 61]);
    for _ in 0..12 {
        for h in 1..=60 {
            branches.push((row[h], row[h - 1]));
            row[h] = branches.len() as u32 + 1;
        }
    }
    let (payload, like) = (nodes(&branches, [0, 0]), Table::from_bytes(fixture(OUTCOMES)).unwrap());
    let header = like.info().header().clone().stored_as(Storage::Diagram, payload.len() as u64);
    let table = Table::from_bytes(seal(&header, &payload)).unwrap();
    assert!(table.check().is_ok() && table.select(Filter::new().outcome(Outcome::Loss)).next().is_none());
}

#[test]
fn an_absurd_block_is_an_error() {
    let blocks = (2 * 261 * 262 / 2usize).div_ceil(4096) as u64;
    let repeated = |stream: &[u8]| {
        let offsets: Vec<u64> = (0..=blocks).map(|block| block * stream.len() as u64).collect();
        stream
            .repeat(blocks as usize)
            .into_iter()
            .chain(packing::trailer(&offsets, Packing::Cells))
            .collect::<Vec<u8>>()
    };
    let zeros = |length| miniz_oxide::deflate::compress_to_vec(&vec![0; length], 6);
    for stream in [zeros(4097), zeros(4_000_000), zeros(4095), [zeros(4096), vec![0]].concat(), vec![255; 9]]
    {
        assert_refused(BLOCKS, &repeated(&stream), "does not unpack to 4,096 bytes");
    }
    let sound = repeated(&zeros(4096));
    let (list, end) = (sound.len() - 8 * (blocks as usize + 2), sound.len() - 16);
    for (at, word, reason) in [
        (list, u64::MAX, "out of range"),
        (list + 8, u64::MAX, "out of range"),
        (list + 8, 0, "out of range"),
        (end, 0, "no proper end"),
        (end + 8, 3, "no proper end"),
    ] {
        assert_refused(BLOCKS, &[&sound[..at], &word.to_le_bytes(), &sound[at + 8..]].concat(), reason);
    }
    assert_refused(BLOCKS, &sound[end..], "too short");
}

/// The header's flags are what an earlier or a later analysis of the same rules might find.
#[test]
fn a_table_opens_whatever_its_flags_and_they_govern_it() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance");
    for name in ["user-halves-2x9-normal-grundy.hbt", "nim-3x7-normal-grundy.hbt"] {
        let like = Table::open(format!("{folder}/{name}")).unwrap();
        let header = like.info().header();
        let values: Vec<u8> =
            (0..=7).map(|heap| like.probe(&[heap]).unwrap().grundy().unwrap() as u8).collect();
        for (splits, heapwise) in [(false, false), (false, true), (true, true)] {
            let game = Identity { splits, heapwise, ..header.game.clone() };
            let single_heaps = Header::plain(game, Bounds::new(1, 7).into(), header.encoding, 8);
            let mut table = Table::from_bytes(seal(&single_heaps, &values)).unwrap();
            if let Some(rules) = header.game.parsed_rules() {
                table = table.with_game(rules).unwrap();
            }
            assert_eq!(table.moves(&[7]).unwrap(), like.moves(&[7]).unwrap());
            assert_eq!(table.probe(&[7, 4]).ok(), heapwise.then(|| like.probe(&[7, 4]).unwrap()));
        }
    }
}
