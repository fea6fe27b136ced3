//! Decodes the version 1 fixtures by `docs/reference/format.md` alone, and holds the reader to the result.

use heapbase_lookup::{Folder, Outcome, Table};

use crate::common;

fn crc32c(bytes: &[u8]) -> u64 {
    let step = |crc: u32, _| crc >> 1 ^ if crc & 1 == 1 { 0x82f6_3b78 } else { 0 };
    (!bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))).into()
}

fn size(k: u64, h: u64) -> u64 {
    (1..=k).fold(1, |count, i| count * (h + i) / i)
}

struct File(Vec<u8>);

impl File {
    fn number(&self, offset: u64, bytes: usize) -> u64 {
        self.0[offset as usize..][..bytes].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    /// Checks the layout, and gives the game's name and parameters.
    fn check(&self) -> (&str, &str) {
        let (file, length) = (&self.0, self.number(12, 4) as usize);
        assert_eq!((&file[..8], self.number(8, 4)), (&b"\x89HBT\r\n\x1a\n"[..], 1));
        assert_eq!(self.number(length as u64 - 4, 4), crc32c(&file[..length - 4]));
        assert!(file[length..2048].iter().all(|&byte| byte == 0) && file[..2048] == file[2048..4096]);
        assert_eq!((file[16], file[17], self.number(40, 8), self.number(80, 4)), (1, 1, 4096, 4096));

        let positions = size(self.number(24, 4), self.number(28, 4));
        let cell_bytes = (positions * u64::from(file[18])).div_ceil(8);
        let blocks = cell_bytes.div_ceil(4096);
        let checksums = 4096 + 4096 * blocks;
        assert_eq!(
            [32, 48, 56, 64].map(|at| self.number(at, 8)),
            [positions, cell_bytes, checksums, checksums + 4 * blocks]
        );
        assert_eq!(file.len() as u64, checksums + 4 * blocks);
        assert!(file[4096 + cell_bytes as usize..checksums as usize].iter().all(|&byte| byte == 0));
        for (block, number) in file[4096..checksums as usize].chunks(4096).zip(0..) {
            assert_eq!(crc32c(block), self.number(checksums + 4 * number, 4));
        }
        let text = std::str::from_utf8(&file[88..length - 4]).unwrap();
        assert_eq!(text.len() as u64, self.number(84, 2) + self.number(86, 2));
        text.split_at(self.number(84, 2) as usize)
    }

    /// Whether the position is a win, and the metric's value.
    fn value(&self, piles: &[u32]) -> (bool, Option<u64>) {
        let (n, height, bits) = (self.number(24, 4), self.number(28, 4), u64::from(self.0[18]));
        let mut x: Vec<u64> = piles.iter().copied().map(u64::from).collect();
        x.resize(n as usize, 0);
        x.sort_unstable();
        let later: u64 = (0..)
            .zip(&x)
            .filter(|&(_, &pile)| pile < height)
            .map(|(i, pile)| size(n - i, height - pile - 1))
            .sum();
        let rank = size(n, height) - 1 - later;
        let cell = match bits {
            1 => self.number(4096 + rank / 8, 1) >> (rank % 8) & 1,
            _ => self.number(4096 + rank * bits / 8, bits as usize / 8),
        };
        let win = 1 << (bits - 1);
        match self.0[19] {
            1 if cell >= win => (true, Some(cell - win)),
            1 => (false, Some(x.iter().sum::<u64>() - cell)),
            2 => (cell == 1, None),
            3 => ((cell % 2 == 1) == (self.0[20] == 2), Some(cell)),
            _ => (cell != 0, Some(cell)),
        }
    }
}

#[test]
fn the_specification_decodes_every_fixture() {
    let folder = Folder::open(common::fixtures()).unwrap();
    assert_eq!((folder.tables().len(), folder.skipped().len()), (7, 0));
    for table in folder.tables() {
        table.check().unwrap();
        let file = File(std::fs::read(table.path().unwrap()).unwrap());
        let (name, parameters) = file.check();
        assert_eq!(format!("{name}:{parameters}").trim_end_matches(':'), table.info().game());
        assert_eq!(file.0[23] == 1, table.info().built_in().is_some());
        for entry in table {
            let (piles, value) = entry.unwrap();
            assert_eq!(
                file.value(&piles),
                (value.outcome() == Outcome::Win, value.amount()),
                "{piles:?} in {table:?}"
            );
        }
    }
}

/// The figures are from an independent solver.
#[test]
fn the_nim_fixture_has_its_known_values_at_any_alignment() {
    let file = include_bytes!("../fixtures/v1/nim-3x30-misere-margin.hbt");
    Table::from_bytes(file).unwrap().check().unwrap();
    for shift in 0..8 {
        let bytes: &'static [u8] = [&[0; 8][..shift], file].concat().leak();
        let table = Table::from_bytes(&bytes[shift..]).unwrap();
        let values: Vec<_> = table.iter().map(|entry| entry.unwrap().1).collect();
        let losses = values.iter().filter(|value| value.outcome() == Outcome::Loss).count();
        assert_eq!(
            (values.len(), losses, values.iter().flat_map(|value| value.margin()).sum()),
            (5456, 171, 108_976u64)
        );
    }
}

/// A sparse file stands in for the 18 GB table: only the header and the blocks probed are written.
#[cfg(unix)]
#[test]
fn cells_are_found_beyond_2_to_the_32() {
    use std::os::unix::fs::FileExt;

    let (positions, path) = (size(18, 18), tempfile::NamedTempFile::new().unwrap());
    let checksums = 4096 + (2 * positions).next_multiple_of(4096);
    let length = checksums + 4 * (2 * positions).div_ceil(4096);
    let sizes = [18 | 18 << 32, positions, 4096, 2 * positions, checksums, length].map(u64::to_le_bytes);
    let header = common::with_field(
        &common::fixture("waldo-2x64-misere-margin.hbt")[..4096],
        24,
        sizes.as_flattened(),
    );
    let file = path.as_file();
    file.set_len(length).unwrap();
    file.write_all_at(&header, 0).unwrap();

    // The last position, and the first with 18 piles.
    let planted = [(positions - 1, [18; 18], 77u16), (size(17, 18), [1; 18], 9)];
    for (rank, _, margin) in planted {
        assert!(rank > 1 << 32);
        let (number, mut block) = (2 * rank / 4096, [0; 4096]);
        block[(2 * rank % 4096) as usize..][..2].copy_from_slice(&(0x8000 + margin).to_le_bytes());
        file.write_all_at(&block, 4096 + 4096 * number).unwrap();
        file.write_all_at(&crc32c(&block).to_le_bytes()[..4], checksums + 4 * number).unwrap();
    }
    let table = Table::open(&path).unwrap();
    for (_, piles, margin) in planted {
        assert_eq!(table.probe(&piles).unwrap().margin(), Some(margin.into()));
    }
}
