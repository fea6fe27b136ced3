//! Any bytes as a table; then as a header's record under a valid checksum, with a payload behind it.

#![no_main]

mod scoped;

use heapbase_lookup::internal::{Header, seal};
use heapbase_lookup::{Filter, Table};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = Table::from_bytes(data.to_vec());

    let Some(length) = data.get(12..14).map(|length| usize::from(u16::from_le_bytes([length[0], length[1]])))
    else {
        return;
    };
    let Some((body, rest)) = data.split_at_checked(length.saturating_sub(4)) else { return };
    let mut copy = [body, &crc32c::crc32c(body).to_le_bytes()].concat();
    copy.resize(2048, 0);
    let file = [&copy, &copy, rest].concat();
    let Ok(header) = Header::decode(&file) else { return };
    assert!(file.starts_with(&header.encode()));
    if header.layout.file_bytes > 1 << 16 || header.scope.is_none() && header.domain.largest_total() > 1 << 12
    {
        return;
    }
    let Ok(table) = Table::from_bytes(seal(&header, rest)) else { return };
    if header.scope.is_some() {
        return scoped::question(&table, rest.len() as u8);
    }
    for (position, value) in table.select(Filter::new().total(rest.len() as u64 % 16)).take(3).flatten() {
        assert_eq!(table.probe(&position).unwrap(), value);
        _ = (table.moves(&position), table.best_line(&position));
    }
});
