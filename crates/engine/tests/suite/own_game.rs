//! Games from outside: the contract, the fingerprint, and the example in the manual.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use heapbase_engine::{
    Bounds, BuiltIn, Compressor, Error, Event, Game, Generator, Metric, Order, Play, Rules, Sink, Table,
};
use heapbase_lookup::{ErrorKind, Folder, Query};

use crate::common;

#[path = "../../examples/euler260.rs"]
#[allow(dead_code)]
mod euler260;

#[derive(Clone, Copy)]
struct Own(&'static str, Order, fn(&[u32], &mut Sink));

impl Game for Own {
    fn name(&self) -> &str {
        self.0
    }

    fn order(&self) -> Order {
        self.1
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        (self.2)(position, sink);
    }
}

const NIM: Own = Own("nim", Order::Heaps, |position, sink| BuiltIn::NIM.moves(position, sink));
/// The same name, after an edit: the largest heap may not be emptied.
const EDITED: Own = Own("nim", Order::Heaps, |position, sink| {
    BuiltIn::NIM.moves(position, &mut |child| {
        if child[0] > 0 {
            sink(child)
        }
    });
});

/// A box with more positions than the fingerprint samples.
const LARGE: Bounds = Bounds::new(3, 40);
const POSITIONS: u64 = 12_341;

/// An edit that the fingerprint of [`LARGE`] misses: one position has no move.
const SLIPPED: Own = Own("nim", Order::Heaps, |position, sink| {
    if position != [40, 39, 37] {
        BuiltIn::NIM.moves(position, sink);
    }
});

#[derive(Clone, Copy)]
struct Versioned(Own, &'static str);

impl Game for Versioned {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn version(&self) -> Option<String> {
        Some(self.1.to_owned())
    }

    fn order(&self) -> Order {
        self.0.order()
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        self.0.moves(position, sink);
    }
}

fn interrupt(request: &Generator) {
    let midway = |event: Event| match event {
        Event::Progress { solved: 5000.., .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    assert!(matches!(request.clone().tuning(common::small(1000)).run_with(midway), Err(Error::Interrupted)));
}

fn files_in(folder: impl AsRef<Path>) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    files.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Project Euler's problem 260 gives this sum for heaps up to 100.
#[test]
fn the_example_gives_the_published_sum() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(euler260::sum_of_losses(100, folder.path()).unwrap(), 173_895);
}

#[test]
fn a_fingerprint_stored_by_version_1_still_matches() {
    let fixture = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../lookup/tests/fixtures/v1/user-euler260-3x6-normal-margin.hbt"
    );
    let table = Table::open(fixture).unwrap().with_game(euler260::Stones).unwrap();
    assert_eq!(table.moves(&[1, 1, 1]).unwrap().len(), 7);
    // A box too large to be sampled whole.
    let index = heapbase_core::domain::Ranking::new(&Bounds::new(3, 100).into()).unwrap();
    assert_eq!(heapbase_core::game::fingerprint(&euler260::Stones, &index), Ok(6_738_935_231_646_301_641));
}

#[test]
fn a_version_is_stored_as_the_fixture_has_it() {
    let fixture = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../lookup/tests/fixtures/v2/user-euler260-3x6-normal-margin.hbt"
    );
    assert_eq!(Table::open(fixture).unwrap().info().game_version(), Some("1"));
    assert!(
        fs::read(fixture).unwrap() == common::bytes(Generator::new(&euler260::Stones, Bounds::new(3, 6)))
    );
}

#[test]
fn an_illegal_move_is_named_and_leaves_no_file() {
    let cases = [
        (
            Own("pass", Order::Heaps, |p, sink| {
                if p == [3, 1] {
                    sink(&[1, 0, 3])
                }
            }),
            "a move takes nothing; one such move is from 3 1 to 3 1",
        ),
        (
            Own("grow", Order::Heaps, |p, sink| {
                if p == [3, 1] {
                    sink(&[2, 2])
                }
            }),
            "a move makes a pile grow; one such move is from 3 1 to 2 2",
        ),
        (
            Own("split", Order::Heaps, |p, sink| {
                if p == [3] {
                    sink(&[1, 1])
                }
            }),
            "a move makes a pile grow; one such move is from 3 to 1 1",
        ),
        (
            Own("wrap", Order::Row, |p, sink| {
                if p == [2] {
                    sink(&[u32::MAX])
                }
            }),
            "a move makes a pile grow; one such move is from 2 to 4294967295",
        ),
        (
            Own("rise", Order::Row, |p, sink| {
                if p == [3, 2] {
                    sink(&[1, 2])
                }
            }),
            "a move makes the row rise; one such move is from 3 2 to 1 2",
        ),
        (
            Own("void", Order::Row, |p, sink| {
                if p.is_empty() {
                    sink(&[])
                }
            }),
            "a move takes nothing; one such move is from 0 to 0",
        ),
        // Outside the fingerprint's sample, so it is found while solving.
        (
            Own("late", Order::Row, |p, sink| {
                if p == [99, 98, 97] {
                    sink(p)
                }
            }),
            "a move takes nothing; one such move is from 99 98 97 to 99 98 97",
        ),
    ];
    for (game, message) in cases {
        let folder = tempfile::tempdir().unwrap();
        let error = Generator::new(&game, Bounds::new(3, 100)).folder(&folder).run().unwrap_err();
        assert!(matches!(error, Error::BrokenRules { .. }) && error.to_string().contains(message), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn with_no_version_a_game_is_solved_again_and_a_table_of_other_values_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hbt");
    let request = |game| Generator::new(game, LARGE).output(&path);
    let old = request(&NIM).run().unwrap();
    let (bytes, wrong) = (fs::read(&path).unwrap(), old.open().unwrap().with_game(EDITED).unwrap_err());
    assert_eq!(wrong.kind(), ErrorKind::WrongGame);
    // A table that is named is known by the sample alone, which this edit slips past.
    old.open().unwrap().with_game(SLIPPED).unwrap();

    interrupt(&request(&NIM));
    assert_eq!(
        (request(&NIM).run().unwrap().solved(), files_in(&folder)),
        (POSITIONS, vec!["t.hbt".to_owned()])
    );
    let new = request(&SLIPPED).run().unwrap();
    assert_eq!(new.open().unwrap().probe(&[40, 39, 37]).unwrap().margin(), Some(0));
    assert!(fs::read(folder.path().join("t.hbt.old1")).unwrap() == bytes);
}

#[test]
fn a_table_or_checkpoint_is_reused_just_where_its_version_matches() {
    let folder = tempfile::tempdir().unwrap();
    let request = |game| Generator::new(game, LARGE).folder(&folder);
    let (first, second): (&dyn Game, &dyn Game) = (&Versioned(NIM, "1"), &Versioned(SLIPPED, "2"));
    interrupt(&request(first));
    for other in [second, &NIM, &Versioned(EDITED, "1")] {
        assert!(matches!(request(other).run(), Err(Error::Occupied { .. })));
    }
    let old = request(first).run().unwrap();
    assert!((1..POSITIONS).contains(&old.solved()) && request(first).run().unwrap().solved() == 0);
    assert_eq!(old.open().unwrap().with_game(NIM).unwrap().info().game_version(), Some("1"));
    assert_eq!(old.open().unwrap().with_game(Versioned(NIM, "2")).unwrap_err().kind(), ErrorKind::WrongGame);

    let bytes = fs::read(old.path()).unwrap();
    assert_eq!(request(second).run().unwrap().solved(), POSITIONS);
    assert!(fs::read(old.path().with_extension("hbt.old1")).unwrap() == bytes);
    assert_eq!(request(&SLIPPED).run().unwrap().solved(), POSITIONS);
    assert_eq!(files_in(&folder).len(), 2);
}

#[test]
fn a_named_output_of_another_game_is_replaced_only_by_force() {
    let rules = |text| Rules::parse("nim", text).unwrap();
    let games: [&dyn Game; 4] = [&rules("a -> a - k"), &rules("a -> a - 1"), &Versioned(NIM, "1"), &EDITED];
    let folder = tempfile::tempdir().unwrap();
    let request = |game, name| {
        Generator::new(game, Bounds::new(2, 9)).metric(Metric::Grundy).output(folder.path().join(name))
    };
    for (i, &there) in games.iter().enumerate() {
        let path = request(there, "t.hbt").force(true).run().unwrap().path().to_owned();
        for (j, &other) in games.iter().enumerate() {
            let bytes = fs::read(&path).unwrap();
            let copy =
                Compressor::new(request(other, "other.hbt").force(true).run().unwrap().path()).output(&path);
            let refused = [request(other, "t.hbt").run().err(), copy.run().err()];
            assert_eq!(
                refused.map(|error| error.map(|error| error.code())),
                [(i != j).then_some("occupied"); 2]
            );
            assert!(i == j || fs::read(&path).unwrap() == bytes, "{i} {j}");
        }
    }
    let [slipped, nim] = [(&SLIPPED, "t.hbt"), (&NIM, "other.hbt")].map(|(game, name)| {
        Generator::new(game, LARGE).output(folder.path().join(name)).force(true).run().unwrap()
    });
    assert!(matches!(Compressor::new(nim.path()).output(slipped.path()).run(), Err(Error::Occupied { .. })));
}

#[test]
fn a_checkpoint_of_a_rule_file_outlives_a_new_comment_and_is_kept_from_other_rules() {
    let folder = tempfile::tempdir().unwrap();
    let games = ["a -> a - k", "# Nim\na->a-k", "a -> a - 1"].map(|text| Rules::parse("t", text).unwrap());
    let [first, commented, other] = games.each_ref().map(|game| Generator::new(game, LARGE).folder(&folder));
    interrupt(&first);
    assert!(matches!(other.run(), Err(Error::Occupied { .. })));
    let resumed = commented.run().unwrap();
    assert!((1..POSITIONS).contains(&resumed.solved()) && first.run().unwrap().solved() == 0);
    assert!(fs::read(resumed.path()).unwrap() == common::bytes(commented));
}

#[test]
fn a_name_answers_only_while_all_its_tables_are_of_one_game() {
    let mine = |rules: Own| Own("mine", rules.1, rules.2);
    let rules = |name, text| Rules::parse(name, text).unwrap();
    let pairs: [(&dyn Game, &dyn Game, bool); 8] = [
        (&mine(NIM), &mine(NIM), true),
        (&mine(NIM), &Versioned(mine(NIM), "1"), true),
        (&rules("mine", "a -> a - k"), &rules("mine", "a->a-k # Nim"), true),
        (&mine(NIM), &mine(EDITED), false),
        (&Versioned(mine(NIM), "1"), &Versioned(mine(NIM), "2"), false),
        (&rules("mine", "a -> a - k"), &rules("mine", "a -> a - 1"), false),
        (&rules("mine", "a -> a - k"), &mine(EDITED), false),
        (&rules("Mine", "a -> a - k"), &rules("MINE", "a -> a - 1"), false),
    ];
    for (first, second, are_one) in pairs {
        let folder = tempfile::tempdir().unwrap();
        for (game, height) in [(first, 5), (second, 9)] {
            let output = folder.path().join(format!("{height}.hbt"));
            Generator::new(game, Bounds::new(2, height)).output(output).run().unwrap();
        }
        let error = Folder::open(&folder).unwrap().probe(&Query::new("mine"), &[4]).err();
        assert_eq!(error.map(|error| error.kind()), (!are_one).then_some(ErrorKind::AmbiguousGame));
    }
}

#[test]
fn a_lookup_by_name_never_answers_from_old_rules_or_another_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    let generate = |name, rules: Own, height| {
        let game: Box<dyn Game> = Box::new(Own(name, rules.1, rules.2));
        let generated = Generator::new(&game, Bounds::new(1, height)).folder(&folder).run().unwrap();
        generated.open().unwrap().with_game(game).unwrap();
    };
    generate("mine", NIM, 5);
    generate("Mine", NIM, 5);
    generate("mine", EDITED, 8);
    generate("mine", EDITED, 9);
    let tables = Folder::open(&folder).unwrap();
    let margin = |name| tables.probe(&Query::new(name), &[4]).unwrap().margin();
    assert_eq!((margin("mine"), margin("Mine")), (Some(3), Some(4)));
    assert_eq!((tables.tables().len(), folder.path().read_dir().unwrap().count()), (3, 4));
}

#[test]
fn a_users_game_never_stands_in_for_a_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let generated = Generator::new(&NIM, Bounds::new(2, 5)).play(Play::Misere).folder(&folder).run().unwrap();
    let error = Folder::open(&folder).unwrap().probe(&Query::new("nim"), &[1]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoTable);
    assert_eq!(generated.open().unwrap().with_game(BuiltIn::NIM).unwrap_err().kind(), ErrorKind::WrongGame);
}

#[test]
fn children_may_be_sorted_shortened_or_repeated() {
    let untidy = Own("untidy", Order::Heaps, |position, sink| {
        BuiltIn::NIM.moves(position, &mut |child| {
            let mut heaps: Vec<u32> = child.iter().copied().filter(|&heap| heap > 0).collect();
            heaps.sort_unstable();
            (0..2).for_each(|_| sink(&[&heaps[..], &[0; 5]].concat()));
        });
    });
    let file = common::bytes(common::request(&untidy, (3, 6), Play::Normal, Metric::Margin));
    let own = Table::from_bytes(file).unwrap().with_game(untidy).unwrap();
    let nim = common::table("nim", (3, 6), Play::Normal, Metric::Margin);
    for entry in &nim {
        let heaps = entry.unwrap().0;
        assert_eq!(own.moves(&heaps).unwrap(), nim.moves(&heaps).unwrap());
    }
}

#[test]
fn file_names_are_valid_on_windows_and_differ_between_games() {
    let folder = tempfile::tempdir().unwrap();
    let long = |last: u32| {
        common::game(&format!(
            "subtract:{},{last}",
            (1..40).map(|n| n.to_string()).collect::<Vec<_>>().join(",")
        ))
    };
    let own = ["a/b", "a?b", "A_b", "a_b", "con", "игра"].map(|name| Own(name, NIM.1, NIM.2));
    let built_in = [long(50), long(51), common::game("moore:2")];
    let games = own.iter().map(|game| game as &dyn Game).chain(built_in.iter().map(|game| game as &dyn Game));
    let mut names = std::collections::BTreeSet::new();
    for game in games {
        let generated = Generator::new(game, Bounds::new(1, 3)).folder(&folder).run().unwrap();
        let name = generated.path().strip_prefix(&folder).unwrap().to_str().unwrap().to_lowercase();
        assert!(
            name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) && name.len() < 100,
            "{name}"
        );
        assert!(names.insert(name));
    }
    let unnamed = Generator::new(&Own("", NIM.1, NIM.2), Bounds::new(1, 3)).folder(&folder).run();
    assert!(matches!(unnamed, Err(Error::Invalid { .. })));
}
