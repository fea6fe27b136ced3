use std::path::{Path, PathBuf};

pub const NIM: &str = "nim-3x30-misere-margin.hbt";

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1")
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join(name)).unwrap()
}

/// `file` with `bytes` at `offset` of its header's record, and the header made valid again.
pub fn with_field(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    let body = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize - 4;
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    let checksum = crc32c::crc32c(&file[..body]);
    file[body..][..4].copy_from_slice(&checksum.to_le_bytes());
    file.copy_within(..2048, 2048);
    file
}
