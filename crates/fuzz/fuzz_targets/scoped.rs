//! What the targets ask of a table from a search, an automaton or a quotient.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use heapbase_lookup::{Filter, Position, Table};
use heapbase_verify::Proof;

/// Each answer may be an error, but what a sound table lists is what it gives when it is probed.
pub fn question(table: &Table, seed: u8) {
    let is_sound = table.check().is_ok();
    for (position, value) in table.select(Filter::new().total(u64::from(seed % 8))).take(3).flatten() {
        assert!(!is_sound || table.probe(&position).unwrap() == value);
    }
    for piles in [vec![seed.into()], vec![2, (seed % 16).into()], vec![i64::MAX - i64::from(seed)]] {
        let position = Position::new(piles);
        _ = (table.probe_at(&position), table.move_list(&position, 20));
    }
    let reports = AtomicU32::new(0);
    _ = Proof::new(table).run_with(|_, _| match reports.fetch_add(1, Relaxed) {
        ..20 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
}
