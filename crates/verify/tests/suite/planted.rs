//! Wrong cells under valid checksums: the proof names the position, and `verify` the claim.

use heapbase_core::game::TakeAndBreak;
use heapbase_engine::{Bounds, BuiltIn, Game, Generator, Metric, Order, Play, Sink, Table};
use heapbase_lookup::internal::seal;
use heapbase_verify::puzzles::{Claim, dudeney, waldo};
use heapbase_verify::{Error, Proof};

fn generate(request: Generator) -> Table {
    let folder = tempfile::tempdir().unwrap();
    Table::from_bytes(std::fs::read(request.folder(&folder).run().unwrap().path()).unwrap()).unwrap()
}

fn margins(game: &BuiltIn, bounds: Bounds) -> Table {
    generate(Generator::new(game, bounds))
}

/// `table` with one bit of one position's cell flipped.
fn planted(table: &Table, position: &[u32], bit: u64) -> Table {
    let header = table.info().header();
    let at = table.index().rank(position) * u64::from(header.encoding.bits) + bit;
    let mut cells = table.scan(0..table.info().positions()).unwrap().to_vec();
    cells[(at / 8) as usize] ^= 1 << (at % 8);
    let wrong = Table::from_bytes(seal(header, &cells)).unwrap();
    wrong.check().unwrap();
    wrong
}

fn culprit(proof: Proof) -> Vec<u32> {
    match proof.run() {
        Err(Error::WrongValue { position, .. }) => position,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_proof_passes_every_table_and_names_a_wrong_cell() {
    for name in ["nim", "waldo", "chomp", "moore:2", "subtract:2,3"] {
        let game: BuiltIn = name.parse().unwrap();
        for metric in [Metric::Margin, Metric::Outcome, Metric::Remoteness, Metric::Grundy] {
            for play in [Play::Misere, Play::Normal] {
                let table = generate(Generator::new(&game, Bounds::new(5, 10)).play(play).metric(metric));
                assert_eq!(Proof::new(&table).run().unwrap(), 3003);
                // The first, one that is off by one, and the last.
                for position in [&[][..], &[9, 7, 4, 4], &[10; 5]] {
                    assert_eq!(
                        culprit(Proof::new(&planted(&table, position, 0))),
                        position,
                        "{}",
                        table.info()
                    );
                }
            }
        }
    }
}

#[test]
fn a_sample_spans_the_table() {
    let table = margins(&BuiltIn::WALDO, Bounds::new(8, 8));
    assert!(matches!(
        Proof::new(&table).run_with(|_, _| std::ops::ControlFlow::Break(())),
        Err(Error::Interrupted)
    ));
    assert_eq!(Proof::new(&table).sample(100).run().unwrap(), 100);
    assert_eq!(Proof::new(&table).sample(1 << 40).run().unwrap(), 12_870);
    for position in [&[][..], &[8; 8]] {
        assert_eq!(culprit(Proof::new(&planted(&table, position, 7)).sample(100)), position);
    }
    // Whether a sample meets one wrong cell depends on the seed, and on nothing else.
    let wrong = planted(&table, &[8, 8, 8, 8, 8, 5, 4, 3], 0);
    let caught =
        || (0..40).map(|seed| Proof::new(&wrong).sample(2000).seed(seed).run().is_err()).collect::<Vec<_>>();
    assert!(caught().contains(&true) && caught().contains(&false) && caught() == caught());
}

/// Every cell says "win", so a sampled position's children bear out a planted loss.
#[test]
fn boutons_rule_catches_what_a_sample_cannot() {
    let table = generate(Generator::new(&BuiltIn::NIM, Bounds::new(1, 7)).metric(Metric::Outcome));
    let wrong = Table::from_bytes(seal(table.info().header(), &[0x7f])).unwrap();
    assert!(
        matches!(Proof::new(&wrong).sample(1).run(), Err(Error::AgainstRule { position, rule: "Bouton's rule", .. }) if position == [7])
    );
}

#[test]
fn a_users_game_is_proved_once_its_rules_are_given() {
    struct Halve;
    impl Game for Halve {
        fn name(&self) -> &str {
            "halve"
        }
        fn order(&self) -> Order {
            Order::Heaps
        }
        fn moves(&self, position: &[u32], sink: &mut Sink) {
            (0..position.len())
                .for_each(|i| sink(&[&position[..i], &[position[i] / 2], &position[i + 1..]].concat()));
        }
    }
    let table = generate(Generator::new(&Halve, Bounds::new(3, 9)));
    assert!(matches!(Proof::new(&table).run(), Err(Error::Lookup(_))));
    assert_eq!(Proof::new(&table.with_game(Halve).unwrap()).run().unwrap(), 220);
}

/// The kernel solves the game that is described, so its cells bear out the description.
#[test]
fn a_wrong_description_of_the_moves_does_not_prove_itself() {
    /// Kayles, but from the heap `changed` on, the whole heap may be taken too.
    #[derive(Clone, Copy)]
    struct Misdescribed {
        changed: u32,
    }
    impl Game for Misdescribed {
        fn name(&self) -> &str {
            "misdescribed"
        }
        fn order(&self) -> Order {
            Order::Heaps
        }
        fn moves(&self, position: &[u32], sink: &mut Sink) {
            self.take_and_break().unwrap().moves(position, sink);
            if position.first().is_some_and(|&heap| heap >= self.changed) {
                sink(&position[1..]);
            }
        }
        fn splits(&self) -> bool {
            true
        }
        fn heapwise(&self) -> bool {
            true
        }
        fn take_and_break(&self) -> Option<TakeAndBreak> {
            "kayles".parse::<BuiltIn>().unwrap().take_and_break()
        }
    }
    for (height, changed, caught) in
        [(200, 3, Some(3)), (200, 200, Some(200)), (200, 201, None), (8000, 5000, Some(8000))]
    {
        let game = Misdescribed { changed };
        let table = generate(Generator::new(&game, Bounds::new(1, height)).metric(Metric::Grundy));
        match Proof::new(&table.with_game(game).unwrap()).run() {
            Err(Error::WrongDescription { heap, .. }) => assert_eq!(Some(heap), caught),
            other => assert_eq!((other.unwrap(), caught), (u64::from(height) + 1, None)),
        }
    }
}

fn failed(claims: Vec<Claim>) -> Vec<&'static str> {
    claims.iter().filter(|claim| !claim.holds).map(|claim| claim.name).collect()
}

#[test]
fn each_of_dudeneys_claims_can_fail() {
    let (three, many) =
        (margins(&BuiltIn::NIM, dudeney::THREE_HEAPS), margins(&BuiltIn::NIM, dudeney::MANY_HEAPS));
    assert_eq!(failed(dudeney::check(&three, &many).unwrap().claims), [""; 0]);
    let cases: [(&[u32], &[&str]); 6] = [
        (&[15, 14, 1], &["thirteen_layouts", "binary_rule"]),
        (&[5, 5], &["reply_to_14", "two_heaps", "binary_rule"]),
        (&[6, 5, 3], &["sample_game", "binary_rule"]),
        (&[7, 5, 2], &["reply_to_7", "binary_rule"]),
        (&[1], &["binary_rule_exception"]),
        (&[30, 30, 30], &["binary_rule"]),
    ];
    for (heaps, claims) in cases {
        assert_eq!(
            failed(dudeney::check(&planted(&three, heaps, 7), &many).unwrap().claims),
            [claims, &["nim_tables"]].concat()
        );
    }
}

#[test]
fn each_of_waldos_claims_can_fail() {
    let table = margins(&BuiltIn::WALDO, waldo::BOX);
    let report = waldo::check(&table).unwrap();
    let mut unfailed: Vec<&str> = report.claims.iter().map(|claim| claim.name).collect();
    assert_eq!((report.winner, report.margin, failed(report.claims)), ("second", 0, vec![]));
    let nines = [&[10][..], &[9; 9]].concat();
    let cases: [(&[u32], u64); 7] =
        [(&[10; 10], 7), (&[], 0), (&[], 7), (&[9; 10], 0), (&nines, 0), (&[9, 3, 3, 3], 7), (&[9, 2, 2], 7)];
    for (row, bit) in cases.into_iter().chain([
        (&[9, 3, 1][..], 7),
        (&[3, 3, 1], 7),
        (&[3, 3], 7),
        (&[3, 1, 1], 7),
        (&[3, 2, 2], 7),
    ]) {
        let failed = failed(waldo::check(&planted(&table, row, bit)).unwrap().claims);
        assert!(failed.contains(&"waldo_table"));
        unfailed.retain(|name| !failed.contains(name));
    }
    assert_eq!(unfailed, [""; 0]);
}
