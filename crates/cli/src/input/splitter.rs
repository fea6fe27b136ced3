//! Parting a row into cells.

use std::collections::VecDeque;

use csv::StringRecord;
use heapbase_core::text::cells::DELIMITERS;

/// Parts rows at one delimiter.
pub struct Splitter {
    delimiter: char,
    reader: csv::Reader<VecDeque<u8>>,
}

impl Splitter {
    pub fn new(delimiter: char) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true);
        Self { delimiter, reader: builder.from_reader(VecDeque::new()) }
    }

    pub fn delimiter(&self) -> char {
        self.delimiter
    }

    pub fn split(&mut self, row: &str, cells: &mut StringRecord) {
        self.reader.get_mut().extend(row.as_bytes());
        self.reader.get_mut().push_back(b'\n');
        let start = self.reader.position().byte();
        let read = self.reader.read_record(cells).unwrap_or(false);
        // Nothing of a row that is empty, or has stray quotes, may reach the next one.
        if !read || self.reader.position().byte() - start <= row.len() as u64 {
            *self = Self::new(self.delimiter);
        }
        if self.delimiter == ' ' {
            // A # between spaces starts a comment.
            let words = cells.iter().filter(|cell| !cell.is_empty());
            *cells = words.take_while(|&word| word != "#").collect();
        }
    }
}

/// The delimiter that a row has outside its quotes. A space does not count.
pub fn delimiter_of(row: &str) -> Option<char> {
    let bare = row.split('"').step_by(2).collect::<String>().replace(",\t", ",").replace(";\t", ";");
    DELIMITERS.into_iter().find(|&delimiter| delimiter != ' ' && bare.contains(delimiter))
}
