//! The survey against a count of one position at a time.

use std::collections::BTreeMap;

use heapbase_engine::{Bounds, BuiltIn, Generator, Metric, Outcome, Play, Table};
use heapbase_stats::{Error, Survey};

#[test]
fn every_count_and_first_position_is_right() {
    let folder = tempfile::tempdir().unwrap();
    for (name, piles, height) in
        [("waldo", 11, 10), ("nim", 1, 1), ("nim", 40, 3), ("subtract:2,5", 3, 99), ("subtract:1", 1, 70_000)]
    {
        let game: BuiltIn = name.parse().unwrap();
        for metric in [Metric::Margin, Metric::Outcome, Metric::Remoteness, Metric::Grundy] {
            for play in [Play::Misere, Play::Normal] {
                let request = Generator::new(&game, Bounds::new(piles, height)).play(play).metric(metric);
                let table = request.folder(&folder).run().unwrap().open().unwrap();
                let (mut losses, mut classes) = (vec![0; (piles * height + 1) as usize], BTreeMap::new());
                for (entry, rank) in table.iter().zip(0..) {
                    let (position, value) = entry.unwrap();
                    let lost = value.outcome() == Outcome::Loss;
                    losses[position.iter().sum::<u32>() as usize] += u64::from(lost);
                    value
                        .amount()
                        .into_iter()
                        .for_each(|amount| classes.entry((amount, lost)).or_insert((0, rank)).0 += 1);
                }
                let survey = Survey::of(&table).unwrap();
                let found = survey
                    .classes
                    .iter()
                    .map(|c| ((c.amount, c.outcome == Outcome::Loss), (c.positions, c.first)));
                assert!(found.eq(classes) && survey.losses_by_total == losses, "{}", table.info());
            }
        }
    }
}

#[test]
fn an_impossible_value_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let table =
        Generator::new(&BuiltIn::NIM, Bounds::new(1, 1)).folder(&folder).run().unwrap().open().unwrap();
    for cells in [[255, 1], [128, 100]] {
        let wrong =
            Table::from_bytes(heapbase_lookup::internal::seal(table.info().header(), &cells)).unwrap();
        assert!(matches!(Survey::of(&wrong), Err(Error::Impossible)));
    }
}
