//! No damage gives a wrong value, and no header is trusted.

mod common;

use std::fs;

use common::{NIM, fixture, with_field};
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
        (19, &[5], "metric 5"),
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
