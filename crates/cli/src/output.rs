//! Standard output and standard error. Neither may panic when its pipe closes, and neither passes
//! on a character that a terminal would act on, whoever's text it is in.

use std::fmt;
use std::io::{self, BufWriter, StdoutLock, Write};

use heapbase_core::text::{acts_on_terminal, printable};

/// What a command gives: its exit status, or an error to print.
pub type Status = anyhow::Result<u8>;

/// Prints a line to standard error, if anybody is listening. Further lines must be indented.
macro_rules! note {
    ($($words:tt)*) => {
        $crate::output::write_note(format_args!($($words)*))
    };
}
pub(crate) use note;

pub fn write_note(words: fmt::Arguments) {
    let lines: Vec<String> = words.to_string().split("\n ").map(printable).collect();
    _ = writeln!(io::stderr(), "{}", lines.join("\n "));
}

/// Buffered standard output. End with [`finish`].
pub fn stdout() -> BufWriter<Guarded<StdoutLock<'static>>> {
    BufWriter::with_capacity(1 << 16, Guarded(io::stdout().lock()))
}

/// Writes text with all controls but line ends and tabs escaped. Each write is of whole characters.
pub struct Guarded<W>(W);

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\t');
        // With no early end, this runs on vectors.
        if bytes.iter().fold(true, |all, &byte| all & plain(byte)) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let mut text = String::with_capacity(bytes.len());
        for c in String::from_utf8_lossy(bytes).chars() {
            if acts_on_terminal(c) && !matches!(c, '\n' | '\t') {
                text += &printable(c)
            } else {
                text.push(c)
            }
        }
        self.0.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Standard output for a command whose status is a verdict. If the pipe closes, the command runs
/// on unheard, so that a failure is never taken for success.
pub struct Report;

impl Write for Report {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(Guarded(io::stdout()).write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush())
    }
}

/// Drops the error of a closed pipe.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Flushes `out`, and gives the status of success or failure.
pub fn finish(mut out: impl Write, succeeded: bool) -> Status {
    unless_closed(out.flush())?;
    Ok(u8::from(!succeeded))
}

/// Writes one line of JSON.
pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// `1 move`, `2 moves`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match (count, noun.ends_with('s')) {
        (1, _) => "",
        (_, true) => "es",
        (_, false) => "s",
    };
    format!("{} {noun}{ending}", heapbase_core::text::grouped(count))
}
