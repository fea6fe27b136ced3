//! Runs that are stopped, run out of disk, or meet what another run left. The command's tests
//! kill real processes.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::common::{METRICS, bytes, game, request, small};
use heapbase_engine::internal::{Faults, KernelChoice, Tuning};
use heapbase_engine::{BuiltIn, Compressor, Error, Event, Generator, Metric, Play};

fn stop_after(request: &Generator, positions: u64) {
    let stopped = request.run_with(|event| match event {
        Event::Progress { solved, .. } if solved >= positions => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert!(matches!(stopped, Err(Error::Interrupted)), "{stopped:?}");
}

/// Runs to the end. Gives the positions solved, and what was said to be discarded.
fn finish(request: &Generator) -> (u64, String) {
    let mut discarded = String::new();
    let generated = request.run_with(|event| {
        if let Event::Discarded { reason, .. } = event {
            discarded += reason;
        }
        ControlFlow::Continue(())
    });
    (generated.unwrap().solved(), discarded)
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    format!("{}.{suffix}", path.display()).into()
}

/// Puts another file in the place of `path`, which may be a read-only table.
fn put(path: &Path, bytes: impl AsRef<[u8]>) {
    _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
}

fn flip(path: &Path, at: usize) {
    let mut bytes = fs::read(path).unwrap();
    bytes[at] ^= 1;
    put(path, bytes);
}

#[test]
fn every_kernel_resumes_to_the_same_bytes() {
    let kernels = [
        ("nim", (4, 33), None),
        ("nim", (9, 9), None),
        ("waldo", (9, 9), None),
        ("waldo", (3, 70), Some(KernelChoice::Lines)),
        ("chomp", (9, 9), None),
    ];
    for (name, size, method) in kernels {
        for metric in [Metric::Margin, Metric::Outcome] {
            let (game, folder) = (game(name), tempfile::tempdir().unwrap());
            let (plain, path) = (request(&game, size, Play::Misere, metric), folder.path().join("t.hbt"));
            let broken = plain.clone().output(&path).tuning(Tuning { kernel: method, ..small(1237) });
            for (threads, positions) in [(1, 1), (3, 40), (2, 9000), (1, 33_000), (2, 40_000)] {
                stop_after(&broken.clone().threads(threads), positions);
                assert!(!path.exists());
            }
            let (solved, discarded) = finish(&broken);
            assert!(
                (1..27_000).contains(&solved) && discarded.is_empty(),
                "{name} {metric}: {solved} {discarded}"
            );
            assert!(fs::read(&path).unwrap() == bytes(plain), "{name} {size:?} {metric}");
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        }
    }
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    for game in [BuiltIn::NIM, BuiltIn::WALDO] {
        let folder = tempfile::tempdir().unwrap();
        let (plain, path) =
            (request(&game, (9, 9), Play::Misere, Metric::Margin), folder.path().join("t.hbt"));
        let error = plain
            .clone()
            .output(&path)
            .tuning(small(1000))
            .faults(Faults { disk_bytes: Some(30_000), ..Faults::default() })
            .run()
            .unwrap_err();
        assert!(
            matches!(&error, Error::Io { cause, .. } if cause.kind() == std::io::ErrorKind::StorageFull),
            "{error}"
        );
        assert!(!path.exists());
        assert!(finish(&plain.clone().output(&path)).0 < 48_620 - 29_000);
        assert!(fs::read(&path).unwrap() == bytes(plain));
    }
}

#[test]
fn a_checkpoint_that_does_not_hold_is_reported_and_the_run_starts_again() {
    let plain = request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin);
    type Spoil<'a> = &'a dyn Fn(&Path);
    let spoils: [(Spoil, &str); 4] = [
        (&|path| flip(&beside(path, "checkpoint"), 100), "is damaged"),
        (&|path| fs::write(beside(path, "checkpoint"), "").unwrap(), "is damaged"),
        (&|path| flip(&beside(path, "partial"), 5000), "cells that are damaged"),
        (&|path| fs::remove_file(beside(path, "partial")).unwrap(), "cells that are missing"),
    ];
    for (spoil, reason) in spoils {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.hbt");
        stop_after(&plain.clone().output(&path), 20_000);
        spoil(&path);
        let (solved, discarded) = finish(&plain.clone().output(&path));
        assert!(solved == 48_620 && discarded.contains(reason), "{reason}: {discarded}");
        assert!(fs::read(&path).unwrap() == bytes(plain.clone()));
    }
}

#[test]
fn an_interrupted_run_is_kept_from_another_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hbt");
    let meant = request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin).output(&path);
    stop_after(&meant, 20_000);
    for mistyped in
        [meant.clone().play(Play::Normal), request(&BuiltIn::NIM, (2, 2), Play::Misere, Metric::Margin)]
    {
        let error = mistyped.output(&path).run().unwrap_err();
        assert!(
            error.code() == "occupied" && error.to_string().contains("waldo 9x9 misere margin"),
            "{error}"
        );
    }
    assert!((1..29_000).contains(&finish(&meant).0));
    assert!(fs::read(&path).unwrap() == bytes(meant.clone()));

    fs::remove_file(&path).unwrap();
    stop_after(&meant, 20_000);
    assert_eq!(finish(&meant.play(Play::Normal).force(true)).0, 48_620);
}

#[test]
fn a_wrong_cell_is_caught_before_the_table_gets_its_name() {
    for (name, metric) in
        ["nim", "waldo", "chomp"].into_iter().flat_map(|name| METRICS.map(|metric| (name, metric)))
    {
        let (game, folder) = (game(name), tempfile::tempdir().unwrap());
        let request = request(&game, (7, 8), Play::Misere, metric).folder(&folder);
        let error = request
            .tuning(small(300))
            .faults(Faults { flip_every: Some(1), ..Faults::default() })
            .run()
            .unwrap_err();
        assert!(matches!(error, Error::Miscomputed { .. }), "{name} {metric}: {error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn only_the_same_table_is_replaced_without_force() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hbt");
    let wanted = request(&BuiltIn::NIM, (3, 30), Play::Misere, Metric::Margin).output(&path);
    let table = bytes(wanted.clone());
    let flipped = |at: usize| [&table[..at], &[!table[at]], &table[at + 1..]].concat();

    fs::write(&path, &table).unwrap();
    assert_eq!(finish(&wanted), (0, String::new()));
    assert_eq!(finish(&wanted.clone().force(true)).0, 5456);
    for damaged in [
        flipped(0),
        flipped(25),
        flipped(3000),
        flipped(9000),
        flipped(12_295),
        vec![],
        table[..50].to_vec(),
        table[..9000].to_vec(),
    ] {
        put(&path, damaged);
        assert!(finish(&wanted).1.contains("generating it again"));
        assert!(fs::read(&path).unwrap() == table);
    }
    for other in [b"a thesis".to_vec(), bytes(wanted.clone().play(Play::Normal))] {
        put(&path, &other);
        assert!(matches!(wanted.run(), Err(Error::Occupied { .. })));
        assert!(fs::read(&path).unwrap() == other);
        wanted.clone().force(true).run().unwrap();
        assert!(fs::read(&path).unwrap() == table);
    }
    assert!(matches!(wanted.output(&folder).force(true).run(), Err(Error::Invalid { .. })));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_forced_run_resumes_over_the_file_it_was_to_replace_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hbt");
    let wanted = request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin).output(&path);
    for old in [b"a draft".to_vec(), bytes(wanted.clone())] {
        put(&path, old);
        stop_after(&wanted.clone().force(true), 20_000);
        assert!((1..30_000).contains(&finish(&wanted).0));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
    stop_after(&wanted.clone().force(true), 20_000);
    put(&path, "a thesis");
    assert!(matches!(wanted.run(), Err(Error::Occupied { .. })));
}

#[cfg(unix)]
#[test]
fn a_table_is_mended_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("t.hbt"), folder.path().join("link.hbt"));
    let wanted = request(&BuiltIn::NIM, (3, 30), Play::Misere, Metric::Margin);
    wanted.clone().output(&path).run().unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    flip(&path, 5000);
    wanted.clone().output(&link).run().unwrap();
    assert!(link.is_symlink() && fs::read(&path).unwrap() == bytes(wanted));
}

#[cfg(unix)]
#[test]
fn an_open_table_outlives_its_replacement() {
    let folder = tempfile::tempdir().unwrap();
    let first =
        request(&BuiltIn::NIM, (3, 30), Play::Misere, Metric::Margin).output(folder.path().join("t.hbt"));
    let open = first.run().unwrap().open().unwrap();
    first.metric(Metric::Outcome).force(true).run().unwrap();
    open.check().unwrap();
    assert_eq!(open.probe(&[2, 1, 1]).unwrap().margin(), Some(2));
}

#[test]
fn a_second_run_waits_for_the_first_and_keeps_its_table() {
    let folder = tempfile::tempdir().unwrap();
    let wanted = request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin).folder(&folder);
    let (waiting, is_waiting) = std::sync::mpsc::channel();
    let second = || {
        wanted.run_with(|event| {
            if matches!(event, Event::Waiting) {
                waiting.send(()).unwrap();
            }
            ControlFlow::Continue(())
        })
    };
    std::thread::scope(|scope| {
        let mut waiter = None;
        let first = wanted.run_with(|event| {
            if matches!(event, Event::Started { .. }) {
                waiter = Some(scope.spawn(second));
                is_waiting.recv().unwrap();
            }
            ControlFlow::Continue(())
        });
        assert_eq!((first.unwrap().solved(), waiter.unwrap().join().unwrap().unwrap().solved()), (48_620, 0));
    });
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn every_writer_leaves_a_read_only_table_that_force_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hbt");
    let is_read_only = |path: &Path| path.metadata().unwrap().permissions().readonly();
    let plain = request(&BuiltIn::NIM, (3, 60), Play::Misere, Metric::Margin);
    let diagram = request(&BuiltIn::WALDO, (14, 14), Play::Misere, Metric::Outcome).compress(true);
    for writer in [plain.clone(), plain.clone().compress(true), diagram, plain] {
        // A compression that is killed leaves its unfinished file read-only.
        if path.exists() {
            fs::copy(&path, beside(&path, "partial")).unwrap();
        }
        assert!(writer.output(&path).force(true).run().unwrap().solved() > 0 && is_read_only(&path));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
    let copy = Compressor::new(&path).output(folder.path().join("copy.hbt")).run().unwrap();
    assert!(is_read_only(copy.path()));
}

/// Every file in the folder, with its bytes.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// The first run is held in its observer, as if suspended, while a second takes over and gets halfway.
#[test]
fn a_run_that_was_taken_over_stops_and_changes_nothing() {
    let outcomes = request(&BuiltIn::NIM, (9, 9), Play::Misere, Metric::Outcome).tuning(small(1237));
    let margins = request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin).tuning(small(1237));
    let diagram = request(&BuiltIn::WALDO, (14, 14), Play::Misere, Metric::Outcome).compress(true);
    let compressed = request(&BuiltIn::NIM, (3, 35), Play::Misere, Metric::Margin).compress(true);
    let check = |first: &Generator, second: &Generator, force: bool| {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut left) = (folder.path().join("t.hbt"), None);
        let stopped = first.clone().output(&path).run_with(|event| {
            if left.is_none()
                && matches!(event, Event::Progress { solved: 9000.., .. } | Event::Working { .. })
            {
                let owner = beside(&path, "owner");
                let record = fs::read_to_string(&owner).unwrap();
                put(&owner, record.replace("run ", "run 0").replace("patience 30000", "patience 1"));
                stop_after(&second.clone().output(&path).force(force), 30_000);
                fs::write(owner, record.replace("run ", "run 1").replace("patience 30000", "patience 1"))
                    .unwrap();
                left = Some(contents(folder.path()));
            }
            ControlFlow::Continue(())
        });
        assert!(stopped.unwrap_err().to_string().contains("another run has taken over"), "{first:?}");
        assert!(left == Some(contents(folder.path())), "{first:?}");
        fs::remove_file(beside(&path, "owner")).unwrap();
        assert!(finish(&second.clone().output(&path)).0 < 19_000);
        assert!(fs::read(&path).unwrap() == bytes(second.clone()));
    };
    std::thread::scope(|scope| {
        scope.spawn(|| check(&outcomes, &outcomes, false));
        scope.spawn(|| check(&margins, &outcomes, true));
        scope.spawn(|| check(&diagram, &margins, false));
        scope.spawn(|| check(&compressed, &margins, true));
    });
}

#[test]
fn every_version_1_fixture_is_written_again_with_the_same_cells() {
    let folder =
        heapbase_lookup::Folder::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../lookup/tests/fixtures/v1"))
            .unwrap();
    let built_in = || folder.tables().filter_map(|table| Some((table, table.info().built_in()?)));
    assert_eq!(built_in().count(), 6);
    for (table, game) in built_in() {
        let info = table.info();
        let written = bytes(Generator::new(game, info.bounds()).play(info.play()).metric(info.metric()));
        assert!(written[4096..] == fs::read(table.path().unwrap()).unwrap()[4096..], "{info}");
        let versions = [info, heapbase_lookup::Table::from_bytes(written).unwrap().info()]
            .map(|info| info.format_version());
        assert_eq!(versions, [1, 2]);
    }
}
