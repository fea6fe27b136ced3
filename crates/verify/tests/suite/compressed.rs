//! Compressed tables against their plain twins, diagrams that were solved as such, and faults planted in them.

use std::ops::ControlFlow;

use heapbase_core::domain::mix;
use heapbase_engine::internal::{Machine, solve_in_memory};
use heapbase_engine::{
    Bounds, BuiltIn, Compressor, Domain, Event, Filter, Game, Generator, Metric, Outcome, Play, Table,
};
use heapbase_lookup::Count;
use heapbase_lookup::internal::diagram::{self, Edge, IN, Node, OUT};
use heapbase_lookup::internal::{Storage, seal};
use heapbase_verify::puzzles::waldo_rule;
use heapbase_verify::{Error, Proof};

const PLAYS: [Play; 2] = [Play::Misere, Play::Normal];

fn load(path: &std::path::Path) -> Table {
    Table::from_bytes(std::fs::read(path).unwrap()).unwrap()
}

/// The plain table and the compressed one.
fn twins(request: Generator) -> [Table; 2] {
    let folder = tempfile::tempdir().unwrap();
    let path = request.folder(&folder).run().unwrap().path().to_owned();
    let plain = load(&path);
    [plain, load(Compressor::new(&path).run().unwrap().path())]
}

fn solved(piles: u32, height: u32, play: Play) -> Table {
    solve_in_memory(&Machine::new(1), &BuiltIn::WALDO, Bounds::new(piles, height), play).unwrap()
}

fn listed(table: &Table, filter: &Filter) -> Vec<(Vec<u32>, heapbase_lookup::Value)> {
    table.select(filter.clone()).map(Result::unwrap).collect()
}

/// Seeded filters, with each kind of limit about half the time.
fn filters(count: u64, bounds: Bounds) -> impl Iterator<Item = Filter> {
    (0..count).map(move |seed| {
        let draw = |salt, choices: u32| mix(mix(seed) ^ salt) % u64::from(choices);
        let filter = if draw(0, 3) == 0 { Filter::new().distinct() } else { Filter::new() };
        let filter = [Outcome::Loss, Outcome::Win]
            .get(draw(1, 3) as usize)
            .copied()
            .into_iter()
            .fold(filter, Filter::outcome);
        let total = (draw(2, 2) == 0).then(|| draw(3, bounds.piles() * bounds.height() + 3));
        let piles = (draw(4, 2) == 0).then(|| draw(5, bounds.piles() + 2) as u32);
        piles.into_iter().fold(total.into_iter().fold(filter, Filter::total), Filter::piles)
    })
}

#[test]
fn every_game_metric_and_domain_reads_back() {
    let boxed = |piles, height| Domain::from(Bounds::new(piles, height));
    let cases = [
        ("waldo", boxed(8, 8)),
        ("waldo", boxed(70, 2)),
        ("nim", boxed(6, 9)),
        ("nim", boxed(2, 260)),
        ("nim", boxed(1, 33_000)),
        ("chomp", Domain::under(&[12, 11, 9, 9, 5, 2])),
        ("subtract:2,3", Domain::up_to(24)),
    ];
    let mut storages = Vec::new();
    for ((name, domain), play) in cases.into_iter().zip(PLAYS.into_iter().cycle()) {
        let game: BuiltIn = name.parse().unwrap();
        let slow = domain.bounds().height() > 1000;
        for metric in [Metric::Margin, Metric::Outcome, Metric::Remoteness, Metric::Grundy]
            .into_iter()
            .take(if slow { 2 } else { 4 })
        {
            let [plain, small] = twins(Generator::over(&game, domain.clone()).play(play).metric(metric));
            let (info, header) = (small.info(), small.info().header());
            assert!(info.bytes() <= plain.info().bytes(), "{info}");
            storages.push((header.storage, header.encoding.bits));
            small.check().unwrap();
            for filter in filters(6, info.bounds()).chain([Filter::new()]) {
                let expected = listed(&plain, &filter);
                assert!(listed(&small, &filter) == expected, "{info}: {filter:?}");
                assert_eq!(small.count(filter).unwrap(), expected.len() as u64, "{info}");
            }
            let (positions, values): (Vec<_>, Vec<_>) = plain.iter().step_by(7).map(Result::unwrap).unzip();
            let mut found = Vec::new();
            small.probe_batch(&positions, &mut found).unwrap();
            assert!(found == values, "{info}");
            let last = &positions[positions.len() - 1];
            assert_eq!(small.moves(last).unwrap(), plain.moves(last).unwrap());
            assert_eq!(
                Proof::new(&small).sample(if slow { 3 } else { 40 }).run().unwrap(),
                if slow { 3 } else { 40 }
            );
        }
    }
    for wanted in [(Storage::Diagram, 1), (Storage::Diagram, 8), (Storage::Diagram, 16)] {
        assert!(storages.contains(&wanted), "{wanted:?}");
    }
    for bits in [1, 8, 16, 32] {
        assert!(storages.contains(&(Storage::Blocks, bits)), "{bits}: {storages:?}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    for (game, bounds) in [(BuiltIn::WALDO, Bounds::new(12, 12)), (BuiltIn::NIM, Bounds::new(2, 1500))] {
        let folder = tempfile::tempdir().unwrap();
        let plain = Generator::new(&game, bounds).folder(&folder).run().unwrap();
        let [one, three] = [1, 3].map(|threads| {
            let request =
                Compressor::new(plain.path()).output(folder.path().join("small.hbt")).threads(threads);
            std::fs::read(request.run().unwrap().path()).unwrap()
        });
        assert!(one == three && one.len() < plain.open().unwrap().info().bytes() as usize / 4);
    }
}

#[test]
fn the_original_survives_an_interruption_at_any_step_and_its_own_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path =
        Generator::new(&BuiltIn::NIM, Bounds::new(3, 60)).folder(&folder).run().unwrap().path().to_owned();
    let mut original = std::fs::read(&path).unwrap();
    let untouched = |bytes: &[u8]| {
        std::fs::read(&path).unwrap() == bytes && folder.path().read_dir().unwrap().count() == 1
    };
    for step in ["building a diagram", "packing blocks", "reading it back"] {
        let stop = |event: Event| match event {
            Event::Working { task, .. } if task == step => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        assert_eq!(Compressor::new(&path).run_with(stop).unwrap_err().code(), "interrupted");
        assert!(untouched(&original));
    }
    original[50_000] ^= 1;
    std::fs::remove_file(&path).unwrap();
    std::fs::write(&path, &original).unwrap();
    assert_eq!(Compressor::new(&path).run().unwrap_err().code(), "damaged");
    assert!(untouched(&original));
}

/// The margins come from a kernel that shares nothing with the solver of diagrams.
#[test]
fn a_solved_diagram_has_the_outcomes_of_the_cells() {
    for (piles, height) in [(1, 1), (1, 9), (9, 1), (2, 2), (7, 7), (3, 40), (20, 3), (10, 4)] {
        for play in PLAYS {
            let (bounds, folder) = (Bounds::new(piles, height), tempfile::tempdir().unwrap());
            let plain = Generator::new(&BuiltIn::WALDO, bounds).play(play).folder(&folder).run().unwrap();
            let (plain, table) = (plain.open().unwrap(), solved(piles, height, play));
            for filter in filters(40, bounds).chain([Filter::new()]) {
                let [expected, found] = [&plain, &table].map(|table| {
                    listed(table, &filter)
                        .into_iter()
                        .map(|(row, value)| (row, value.outcome()))
                        .collect::<Vec<_>>()
                });
                assert!(found == expected, "{bounds} {play}: {filter:?}");
                assert_eq!(
                    table.count(filter.clone()).unwrap(),
                    found.len() as u64,
                    "{bounds} {play}: {filter:?}"
                );
            }
            assert_eq!(Proof::new(&table).run().unwrap(), plain.info().positions());
        }
    }
}

/// The counts are from an independent solver.
#[test]
fn counts_past_64_bits() {
    let losses = || Filter::new().outcome(Outcome::Loss);
    assert_eq!(solved(24, 24, Play::Misere).count(losses()).unwrap(), 5_569_386_569_974);
    let table = solved(40, 40, Play::Misere);
    assert_eq!(table.count(losses()).unwrap().to_string(), "18467190285630013666536");
    assert_eq!(table.info().exact_positions().to_string(), "107507208733336176461620");
    assert_eq!(
        (table.info().positions(), table.count(Filter::new()).unwrap()),
        (u64::MAX, table.info().exact_positions())
    );
    assert_eq!(Proof::new(&table).sample(300).run().unwrap(), 300);

    // Only pruning can reach these.
    let rule = BuiltIn::WALDO.facts().theorem.unwrap().outcome;
    let found: Vec<_> = table.select(losses().total(1234).piles(38)).take(50).map(Result::unwrap).collect();
    assert_eq!(found.len(), 50);
    for (row, _) in found {
        assert_eq!(
            (row.len(), row.iter().sum(), rule(&heapbase_core::text::widened(&row), Play::Misere)),
            (38, 1234, Outcome::Loss)
        );
    }
    assert_eq!(
        listed(&table, &losses().total(1590)).len() as u64,
        table.count(losses().total(1590)).unwrap().to_u64().unwrap()
    );
}

#[test]
fn counts_by_total_add_up_past_128_bits() {
    let table = solved(22, 700, Play::Normal);
    let (by_total, losses) = (
        table.losses_by_total(|_| ControlFlow::Continue(())).unwrap().unwrap(),
        Filter::new().outcome(Outcome::Loss),
    );
    assert!(table.count(losses.clone()).unwrap().to_f64() > 2f64.powi(128));
    assert_eq!(by_total.iter().sum::<Count>(), table.count(losses.clone()).unwrap());
    assert_eq!(by_total[30], listed(&table, &losses.total(30)).len() as u64);
}

#[test]
fn the_rule_holds_where_its_odd_case_shows() {
    let tables = PLAYS.map(|play| solved(30, 30, play));
    assert!(waldo_rule::check_large(&tables).unwrap().holds);
    assert!(!waldo_rule::check_large(&[planted(&tables[0], 5)]).unwrap().holds);
    for (piles, height) in [(40, 8), (19, 500)] {
        Proof::new(&solved(piles, height, Play::Normal)).run().unwrap();
    }
}

/// The table with one branch to a leaf turned to the other leaf, under valid checksums.
fn planted(table: &Table, seed: u64) -> Table {
    let mut nodes = vec![Node::default(); 2];
    let root = table.each_node(|node| {
        nodes.push(node);
        Ok::<(), Error>(())
    });
    let count = nodes.len() as u64 - 2;
    let at = (0..)
        .map(|i| 2 + (mix(seed << 20 | i) % count) as usize)
        .find(|&at| nodes[at].low.min(nodes[at].high) <= IN);
    let node = &mut nodes[at.unwrap()];
    *(if node.low <= IN { &mut node.low } else { &mut node.high }) ^= IN ^ OUT;
    let losses = Edge { node: root.unwrap(), number: 0 };
    let payload = diagram::encode(|at| nodes[at as usize], nodes.len(), losses, Edge::default());
    Table::from_bytes(seal(
        &table.info().header().clone().stored_as(Storage::Diagram, payload.len() as u64),
        &payload,
    ))
    .unwrap()
}

#[test]
fn the_proof_names_a_position_under_any_wrong_node() {
    for (piles, height, play) in [(19, 19, Play::Misere), (12, 5, Play::Normal), (6, 90, Play::Misere)] {
        let table = solved(piles, height, play);
        for seed in 0..25 {
            let wrong = planted(&table, seed);
            wrong.check().unwrap();
            let Err(Error::WrongValue { position, stored, derived, .. }) = Proof::new(&wrong).run() else {
                panic!("{} with seed {seed}", table.info())
            };
            assert_eq!([stored, derived], [&wrong, &table].map(|table| table.probe(&position).unwrap()));
        }
    }
    let stopped = Proof::new(&solved(9, 9, Play::Misere)).run_with(|_, _| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(Error::Interrupted)));
}
