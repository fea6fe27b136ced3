//! No damage gives a wrong value, and no header is trusted.

use std::fs;

use crate::common::{NIM, fixture, with_field};
use heapbase_lookup::{Error, ErrorKind, Folder, Query, Table};

/// Writes each damaged copy in turn. A probe must be right or say how to mend the file, and a
/// check must fail.
fn assert_all_detected(copies: impl Iterator<Item = Vec<u8>>) {
    let intact = Table::from_bytes(fixture(NIM)).unwrap();
    let expected: Vec<_> =
        intact.iter().step_by(61).chain(intact.iter().last()).map(Result::unwrap).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(NIM);
    let assert_helpful = |error: Error| {
        let message = error.to_string();
        assert_eq!((error.kind(), error.path()), (ErrorKind::Damaged, Some(&*path)), "{message}");
        assert!(
            message.contains(NIM) && message.contains("heapbase generate nim --piles 3 --height 30 --output"),
            "{message}"
        );
    };
    for copy in copies {
        // A new file each time: some file systems flush one that is cut and written again.
        _ = fs::remove_file(&path);
        fs::write(&path, copy).unwrap();
        let Ok(table) = Table::open(&path).map_err(assert_helpful) else { continue };
        for (piles, value) in &expected {
            table.probe(piles).map_or_else(assert_helpful, |found| assert_eq!(found, *value));
        }
        let mut values = Vec::new();
        assert_helpful(table.probe_batch(expected.iter().map(|(piles, _)| piles), &mut values).unwrap_err());
        assert!(values.iter().eq(expected[..values.len()].iter().map(|(_, value)| value)));
        assert_helpful(table.check().unwrap_err());
    }
}

#[test]
fn a_table_cut_at_any_length_or_extended() {
    let file = fixture(NIM);
    assert_all_detected(
        (0..file.len()).map(|length| file[..length].to_vec()).chain([[&file[..], &[0]].concat()]),
    );
}

#[test]
fn a_bit_flipped_in_any_byte() {
    let file = fixture(NIM);
    assert_all_detected((0..file.len()).map(|at| {
        let mut copy = file.clone();
        copy[at] ^= 1 << (at % 8);
        copy
    }));
}

#[test]
fn iteration_ends_at_the_damage() {
    let mut file = fixture(NIM);
    file[8192] ^= 1;
    let results: Vec<_> = Table::from_bytes(file).unwrap().iter().collect();
    assert_eq!((results.len(), results.iter().position(Result::is_err)), (4097, Some(4096)));
}

#[test]
fn an_absurd_header_is_refused_by_name() {
    let fields: [(usize, &[u8], &str); 17] = [
        (8, &[2], "format version 2"),
        (16, &[9], "index scheme 9"),
        (17, &[2], "cell encoding 2"),
        (18, &[7], "cell width of 7"),
        (19, &[6], "metric 6"),
        (20, &[0], "play 0"),
        (22, &[2], "built-in game nim"),
        (23, &[3], "origin of the game 3"),
        (24, &[255; 8], "box 4294967295x4294967295"),
        (24, &[40, 0, 0, 0, 40], "box 40x40"),
        (24, &[0], "box 0x30"),
        (28, &[50], "cell width of 8"),
        (32, &[255; 8], "lengths"),
        (56, &[255; 16], "lengths"),
        (84, &[255; 4], "overruns"),
        (88, b"kim", "unknown game \"kim\""),
        (88, b"\x1b[m", "control characters"),
    ];
    for (offset, bytes, name) in fields {
        let error = Table::from_bytes(with_field(&fixture(NIM), offset, bytes)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.to_string().contains(name),
            "{name}: {error}"
        );
    }
}

#[test]
fn bad_files_hide_no_good_table() {
    let folder = tempfile::tempdir().unwrap();
    let file = fixture(NIM);
    for (name, bytes) in
        [("a.hbt", &b"text"[..]), ("b.hbt", &file[..5000]), ("m.HBT", &file), ("notes.txt", b"text")]
    {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::create_dir(folder.path().join("z.hbt")).unwrap();
    let folder = Folder::open(&folder).unwrap();
    let kinds: Vec<ErrorKind> = folder.skipped().iter().map(Error::kind).collect();
    assert_eq!(kinds, [ErrorKind::NotATable, ErrorKind::Damaged, ErrorKind::Io]);
    assert_eq!(folder.probe(&Query::new("nim"), &[2, 1, 1]).unwrap().margin(), Some(2));
}

/// `fs::write` cuts the file and writes into it, as `cp` does. On Windows a mapped file cannot be cut.
#[cfg(unix)]
#[test]
fn a_table_that_is_copied_over_gives_an_error_at_the_next_probe() {
    // One is longer than the open table, and one is shorter, so that its last cells are gone.
    for other in ["nim-1x32768-normal-margin.hbt", "wythoff-2x20-normal-outcome.hbt"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(NIM);
        fs::write(&path, fixture(NIM)).unwrap();
        let [probed, walked] = [(); 2].map(|()| Table::open(&path).unwrap());
        let tables = Folder::open(&folder).unwrap();
        probed.check().unwrap();
        let mut positions = walked.iter();
        assert!(positions.next().unwrap().is_ok() && !probed.changed());

        fs::write(&path, fixture(other)).unwrap();
        assert_eq!(probed.probe(&[30, 30, 29]).unwrap_err().kind(), ErrorKind::Changed);
        assert_eq!(positions.next().unwrap().unwrap_err().kind(), ErrorKind::Changed);
        assert_eq!(tables.probe(&Query::new("nim"), &[30, 30, 29]).unwrap_err().kind(), ErrorKind::Changed);
        assert!(probed.changed() && positions.next().is_none());
    }
}

#[cfg(unix)]
#[test]
fn every_call_about_many_positions_notices_a_cut_or_a_write_under_the_same_header() {
    use std::os::unix::fs::FileExt;

    const LAST: &[u32] = &[30, 30, 30];
    let calls: [fn(&Table) -> Option<Error>; 6] = [
        |table| table.check_unchanged().err(),
        |table| table.probe_batch([LAST], &mut Vec::new()).err(),
        |table| table.best_line(LAST).err(),
        |table| table.count(heapbase_lookup::Filter::new()).err(),
        |table| table.iter().next()?.err(),
        |table| table.check().err(),
    ];
    let changes: [fn(&fs::File); 3] = [
        |file| file.set_len(0).unwrap(),
        |file| file.set_len(4096).unwrap(),
        |file| file.write_all_at(&[0; 2000], 8192).unwrap(),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (number, (call, change)) in
        calls.iter().flat_map(|call| changes.map(|change| (call, change))).enumerate()
    {
        let path = folder.path().join(number.to_string());
        let file = fs::File::create(&path).unwrap();
        file.write_all_at(&fixture(NIM), 0).unwrap();
        // A file's time moves in steps, so that a write at once might not show.
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        let table = Table::open(&path).unwrap();
        assert!(table.check().is_ok() && call(&table).is_none());
        change(&file);
        let kinds = [call(&table), table.probe(LAST).err()].map(|error| error.map(|error| error.kind()));
        assert_eq!(kinds, [Some(ErrorKind::Changed); 2], "{number}");
    }
}

#[cfg(unix)]
#[test]
fn a_folder_says_when_it_should_be_reloaded() {
    let (place, nim) = (tempfile::tempdir().unwrap(), Query::new("nim"));
    let at = |name: &str| place.path().join(name);
    let (table, other) = (fixture(NIM), fixture("wythoff-2x20-normal-outcome.hbt"));
    let steps: [(&dyn Fn() -> std::io::Result<()>, usize); 5] = [
        (&|| fs::write(at("t.hbt"), &table[..5000]), 0),
        (&|| fs::write(at("t.hbt"), &table), 1),
        (&|| fs::write(at("new"), &table).and_then(|()| fs::rename(at("new"), at("t.hbt"))), 1),
        (&|| fs::write(at("t.hbt"), &other), 1),
        (&|| fs::remove_file(at("t.hbt")), 0),
    ];
    let mut folder = Folder::open(&place).unwrap();
    for (step, tables) in steps {
        assert!(!folder.changed() && !folder.changed_for(&nim));
        step().unwrap();
        assert!(folder.changed() && folder.changed_for(&nim));
        // With an old time the folder is at rest, and only its own stamp shows that a name has changed.
        fs::File::open(&place).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        folder = folder.reload().unwrap();
        assert_eq!(folder.tables().len(), tables);
    }
}
