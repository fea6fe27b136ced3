//! Random damage under valid checksums, to the kinds of table that have no cells: errors, and never a panic.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use heapbase_core::domain::mix;
use heapbase_core::{Outcome, Position};
use heapbase_engine::{BuiltIn, Metric, Play, QuotientFinder, Table};
use heapbase_lookup::Filter;
use heapbase_lookup::internal::seal_as;
use heapbase_verify::{Error, Proof};

use crate::automata::proved;
use crate::searched::searched;

/// `table` with a few bytes of its payload changed, taken out or put in, or with another count of positions.
fn damaged(table: &Table, seed: u64) -> Vec<u8> {
    let (mut header, mut payload, mut dice) =
        (table.info().header().clone(), table.payload().unwrap().to_vec(), seed);
    let mut below = |end: usize| {
        dice = mix(dice + 1) >> 1;
        dice as usize % end.max(1)
    };
    for _ in 0..1 + below(3) {
        // The first bytes say how the others are read.
        let reach = if below(3) == 0 { payload.len().min(48) } else { payload.len() };
        let at = below(reach);
        match below(12) {
            _ if payload.is_empty() => {}
            0 => payload.truncate(at),
            1 => payload.insert(at, below(256) as u8),
            2 => _ = payload.remove(at),
            3 if !table.info().is_unbounded() => {
                header.layout.positions = below(2 * table.info().positions() as usize) as u64
            }
            4 | 5 => payload[at] = [0x7f, 0x80, 0xf8, 0xff][below(4)],
            6..=8 => payload[at] ^= 1 << below(8),
            _ => payload[at / 4 * 4] = below(5) as u8,
        }
    }
    seal_as(header, table.info().header().storage, &payload)
}

/// Breaks after a few reports.
fn impatient() -> impl Fn() -> ControlFlow<()> {
    let reports = AtomicU32::new(0);
    move || {
        if reports.fetch_add(1, Relaxed) < 30 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// Asks `table` everything, and follows the line from the first position. Gives whether the deep check finds it wrong.
fn question(table: &Table, positions: &[Position]) -> bool {
    _ = (table.check(), table.storage_in_words());
    for position in positions {
        _ = (table.probe_at(position), table.move_list(position, 50));
    }
    _ = table.best_line_at_with(&positions[0], impatient());
    let (losses, go_on) = (Filter::new().outcome(Outcome::Loss).total(6), impatient());
    _ = (table.count(losses.clone()), table.select(losses).take(5).count());
    Proof::new(table).run_with(|_, _| go_on()).is_err_and(|error| !matches!(error, Error::Interrupted))
}

#[test]
fn no_damage_to_any_kind_panics() {
    let folder = tempfile::tempdir().unwrap();
    let kayles = QuotientFinder::new(&"kayles".parse::<BuiltIn>().unwrap())
        .folder(&folder)
        .run()
        .unwrap()
        .open()
        .unwrap();
    let sides = "state: passes = 1\nleft: a -> a - 1\nright: a -> a - 2\npass if passes > 0 then passes = 0";
    let tables: [(Table, &[i64], &[i64]); 6] = [
        (searched(sides, &[6, 3], Metric::Remoteness), &[6, 3], &[1]),
        (
            searched(
                "piles: row\nplay: score\na -> 0 if index = 1 or index = length",
                &[3, 900, 1, 2, 7],
                Metric::Lead,
            ),
            &[3, 900, 1, 2, 7],
            &[1, 2],
        ),
        (
            proved(("a -> a - k\na, b -> a - k, b - k", 2, "fibonacci"), Play::Normal, Metric::Outcome),
            &[5, 4],
            &[i64::MAX, 1 << 60],
        ),
        (proved(("a -> a - k for k in 1..3", 1, "base:2"), Play::Misere, Metric::Grundy), &[7], &[i64::MAX]),
        (proved((sides, 1, "base:2"), Play::Normal, Metric::Outcome), &[7], &[i64::MAX]),
        (kayles, &[5, 4, 1], &[200, 3]),
    ];
    for (table, small, large) in tables {
        let positions = [small, large].map(Position::new);
        assert!(Proof::new(&table).run().is_ok() && !question(&table, &positions), "{}", table.info());
        let opened = (0..2000).filter_map(|seed| Table::from_bytes(damaged(&table, seed)).ok()).take(40);
        let found_wrong = opened.filter(|table| question(table, &positions)).count();
        assert!(found_wrong >= 3, "{}: {found_wrong}", table.info());
    }
}
