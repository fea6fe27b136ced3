//! The moves that a table lists, against plain enumeration from the position as typed.

use crate::common::naive::{Naive, children};
use crate::common::{METRICS, PLAYS, seeded, table};
use heapbase_engine::{Metric, Order, Outcome};
use proptest::prelude::*;
use proptest::sample::select;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_move_is_listed_best_first(
        name in select(&["nim", "waldo", "chomp", "wythoff", "moore:2", "moore:4", "subtract:2,3"][..]),
        play in select(&PLAYS[..]),
        metric in select(&METRICS[..]),
        mut typed in prop::collection::vec(0..5u32, 0..6),
    ) {
        let most = if name == "wythoff" { 2 } else { 5 };
        let table = table(name, (most, 4), play, metric);
        let is_row = table.info().order() == Order::Row;
        typed.truncate(most as usize);
        let mut start = typed.clone();
        if is_row {
            typed.sort_unstable_by(|a, b| b.cmp(a));
            start = typed.iter().copied().filter(|&pile| pile > 0).collect();
        }

        let mut naive = Naive::new(name, play);
        let mut expected = Vec::new();
        for mut to in children(name, &start) {
            to.retain(|&pile| pile > 0 || !is_row);
            let (left, take) = (naive.solve(&to), u64::from(start.iter().sum::<u32>() - to.iter().sum::<u32>()));
            let (amount, wants_more) = match metric {
                Metric::Margin => (Some(left.margin + if left.win { 0 } else { take }), Some(!left.win)),
                Metric::Remoteness => (Some(left.remoteness + 1), Some(left.win)),
                Metric::Grundy => (Some(left.grundy), None),
                _ => (None, None),
            };
            let cost = wants_more.map(|more| if more { u64::MAX - amount.unwrap() } else { amount.unwrap() });
            expected.push((left.win, cost, take, to, amount));
        }
        expected.sort();
        let expected: Vec<_> = expected.into_iter().map(|(lost, _, take, to, amount)| (lost, take, to, amount)).collect();

        let moves = table.moves(&typed).unwrap();
        let listed = moves.iter().map(|m| (m.value().outcome() == Outcome::Loss, m.take(), m.to().to_vec(), m.value().amount()));
        prop_assert_eq!(listed.collect::<Vec<_>>(), expected);
        prop_assert_eq!(table.best_move(&typed).unwrap(), moves.first().cloned());

        // The line bears the value out.
        let (line, solution) = (table.best_line(&typed).unwrap(), naive.solve(&typed));
        let winners_moves = line.iter().skip(usize::from(!solution.win)).step_by(2);
        match metric {
            Metric::Margin => prop_assert_eq!(winners_moves.map(|made| made.take()).sum::<u64>(), solution.margin),
            Metric::Remoteness => prop_assert_eq!(line.len() as u64, solution.remoteness),
            _ => prop_assert!(winners_moves.into_iter().all(|made| made.value().outcome() == Outcome::Win)),
        }
    }
}
