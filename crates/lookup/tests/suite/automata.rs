//! Stored automata: their values at the largest piles, and forged payloads.

use heapbase_lookup::internal::{Storage, automaton, seal_as};
use heapbase_lookup::{ErrorKind, Outcome, Position, Table};

const WYTHOFF: &str = "wythoff-2_piles_of_any_size-normal-outcome.hbt";
const GRUNDY: &str = "nim-2_piles_of_any_size-normal-grundy.hbt";
const WITH_STATE: &str = "user-fibonacci_nim-e766d6ff-1_pile_of_any_size-normal-outcome.hbt";

fn fixture(name: &str) -> Table {
    Table::open(format!("{}/tests/fixtures/automata/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn left(table: &Table, position: &Position) -> Vec<String> {
    table.winning_at(position).unwrap().iter().map(|made| made.to().to_string()).collect()
}

#[test]
fn wythoffs_losses_are_those_of_the_golden_ratio() {
    let table = fixture(WYTHOFF);
    for gap in [1u128, 2, 3, 4, 1000, 10u128.pow(18), 3_500_000_000_000_000_000] {
        let low = ((gap + (5 * gap * gap).isqrt()) / 2) as i64;
        let outcome = |high: i64| table.probe_at(&Position::new([low, 0, high])).unwrap().outcome();
        assert_eq!(
            [-1, 0, 1].map(|more| outcome(low + gap as i64 + more)),
            [Outcome::Win, Outcome::Loss, Outcome::Win]
        );
    }
    let winning = table.winning_at(&Position::new([i64::MAX, 0, 10])).unwrap();
    assert_eq!(Vec::from_iter(winning.iter().map(|made| made.to().piles())), [[6, 0, 10]]);
    assert_eq!(table.probe(&[3, 2, 1]).unwrap_err().kind(), ErrorKind::BadPosition);
}

#[test]
fn a_grundy_value_may_be_as_large_as_a_pile() {
    let (table, position) = (fixture(GRUNDY), Position::new([i64::MAX, 5]));
    assert_eq!(table.probe_at(&position).unwrap().grundy(), Some(i64::MAX as u64 - 5));
    assert_eq!(left(&table, &position), ["5 5"]);
    assert_eq!(table.probe(&[3, 2, 1]).unwrap_err().kind(), ErrorKind::OutsideTable);
}

#[test]
fn the_state_is_read_with_the_piles() {
    let (table, fibonacci) = (fixture(WITH_STATE), 7_540_113_804_746_346_429);
    assert_eq!(table.probe_at(&Position::new([fibonacci])).unwrap().outcome(), Outcome::Loss);
    assert_eq!(table.probe(&[]).unwrap().outcome(), Outcome::Loss);
    assert_eq!(left(&table, &Position::new([fibonacci + 5])), [format!("{fibonacci} with limit = 10")]);
    assert!(!table.holds_at(&Position::new([5]).with_state("limit", -2)));
}

#[test]
fn a_forged_payload_is_refused_or_answers_with_no_panic() {
    for name in [WYTHOFF, GRUNDY, WITH_STATE] {
        let table = fixture(name);
        let header = table.info().header();
        let payload =
            &table.file_bytes()[header.layout.cells_offset as usize..][..header.layout.cell_bytes as usize];
        assert_eq!(automaton::payload(&automaton::read(payload).unwrap()), payload);
        let open = |payload: &[u8]| Table::from_bytes(seal_as(header.clone(), Storage::Automaton, payload));
        assert!((1..payload.len()).all(|length| open(&payload[..length]).is_err()));
        let mut refused = 0;
        for (at, change) in (0..payload.len()).flat_map(|at| [1, 0x80].map(|change| (at, change))) {
            let mut forged = payload.to_vec();
            forged[at] ^= change;
            match open(&forged) {
                // A forged floor makes the automata of the moves large.
                Ok(table) if name == WITH_STATE => _ = table.probe_at(&Position::new([1 << 40])),
                Ok(table) => _ = table.move_list(&Position::new([1 << 40]), 0),
                Err(error) => refused += usize::from(error.kind() == ErrorKind::Damaged),
            }
        }
        assert!(refused > payload.len());
    }
}
