//! The input as text, which can be looked at before it is taken.

use std::io::{self, BufRead, BufReader, Chain, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use heapbase_core::text::MAX_LINE_BYTES;
use heapbase_core::text::cells::DELIMITERS;

const CHUNK_BYTES: usize = 1 << 16;

/// UTF-8, or UTF-16 with a byte-order mark, with every line ending in `\n`. It waits for more input
/// only when it cannot answer from what has arrived.
pub struct Stream<R> {
    input: DecodeReaderBytes<Chain<&'static [u8], BufReader<R>>, Vec<u8>>,
    bytes: Vec<u8>,
    text: String,
    /// How much of `text` has been taken.
    taken: usize,
    line: u64,
    after_return: bool,
    ended: bool,
}

impl<R: Read> Stream<R> {
    pub fn new(input: R) -> io::Result<Self> {
        // The decoder waits for three bytes. A space makes them up, so that a first line of one digit gets its answer.
        let mut input = BufReader::with_capacity(CHUNK_BYTES, input);
        let (first, ended) = input.fill_buf().map(|first| (first, first.is_empty()))?;
        let space: &[u8] = if matches!(first, [_, b'\n' | b'\r']) { b" " } else { b"" };
        let input = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build_with_buffer(space.chain(input), vec![0; CHUNK_BYTES])?;
        let (bytes, text) = (vec![0; 4 * CHUNK_BYTES], String::new());
        Ok(Self { input, bytes, text, taken: 0, line: 1, after_return: false, ended })
    }

    /// What has arrived, and has not been taken. Other methods count bytes from its start.
    pub fn rest(&self) -> &str {
        &self.text[self.taken..]
    }

    /// The number of the line that [`Self::rest`] starts in.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn take(&mut self, bytes: usize) {
        self.line += self.rest().as_bytes()[..bytes].iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.taken += bytes;
    }

    /// Takes all up to `end`, and the rest of that line, however long it is.
    pub fn take_line(&mut self, mut end: usize) -> io::Result<()> {
        while self.byte(end)?.is_some_and(|byte| byte != b'\n') {
            self.take(end);
            end = self.line_end(0)?;
        }
        self.take(self.rest().len().min(end + 1));
        Ok(())
    }

    /// The byte at `offset`, unless the input ends before it.
    pub fn byte(&mut self, offset: usize) -> io::Result<Option<u8>> {
        while offset >= self.rest().len() && self.read()? {}
        Ok(self.rest().as_bytes().get(offset).copied())
    }

    /// Where the line at `start` ends; for one that is too long, some place past the limit.
    pub fn line_end(&mut self, start: usize) -> io::Result<usize> {
        let mut searched = start;
        loop {
            if let Some(length) = self.rest()[searched..].find('\n') {
                return Ok(searched + length);
            }
            searched = self.rest().len();
            if searched - start > MAX_LINE_BYTES || !self.read()? {
                return Ok(searched);
            }
        }
    }

    /// Where the row at `start` ends, which is after its line if a quoted cell holds a line end.
    pub fn row_end(&mut self, start: usize) -> io::Result<usize> {
        let first = self.line_end(start)?;
        let mut end = first;
        while self.rest()[start..end].contains('"') && end - start <= MAX_LINE_BYTES {
            match ends_in_quotes(&self.rest()[start..end]) {
                Some(false) => return Ok(end),
                Some(true) if self.byte(end + 1)?.is_some() => end = self.line_end(end + 1)?,
                _ => break,
            }
        }
        Ok(first)
    }

    /// Waits for more input; false at its end.
    fn read(&mut self) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
        let count = self.input.read(&mut self.bytes)?;
        self.ended = count == 0;
        let new = String::from_utf8_lossy(&self.bytes[..count]);
        self.text.drain(..std::mem::take(&mut self.taken));
        let unseen = if self.after_return { new.strip_prefix('\n').unwrap_or(&new) } else { &new };
        if unseen.contains('\r') {
            self.text += &unseen.replace("\r\n", "\n").replace('\r', "\n");
        } else {
            self.text += unseen;
        }
        self.after_return = new.ends_with('\r');
        if self.ended && !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        Ok(true)
    }
}

/// Whether a row ends inside a quoted cell; `None` if its quotes are not those of cells.
fn ends_in_quotes(row: &str) -> Option<bool> {
    let pieces: Vec<&str> = row.split('"').collect();
    let parts = |c: char| DELIMITERS.contains(&c);
    let last = pieces.len() - 1;
    let mut outside = pieces.iter().enumerate().step_by(2).filter(|(_, piece)| !piece.is_empty());
    let of_cells = outside
        .all(|(i, piece)| (i == 0 || piece.starts_with(parts)) && (i == last || piece.ends_with(parts)));
    of_cells.then_some(last % 2 == 1)
}
