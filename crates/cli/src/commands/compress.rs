//! `heapbase compress`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use heapbase_core::text::printable;
use heapbase_engine::Compressor;
use heapbase_engine::internal::{MAX_THREADS, size};

use crate::output::{self, Status};
use crate::progress;
use crate::source::open_table;

const EXAMPLES: &str = "\
Examples:
  heapbase compress tablebases/waldo-10x10-misere-margin.hbt
  heapbase compress nim.hbt --output small.hbt

The original is replaced only once the new file is whole and has been read back against it.";

/// Make a table smaller; it is still probed in place
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A table file
    file: PathBuf,

    /// Keep the original, and write this file [default: replace the original]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,

    /// Replace whatever file has the output's name
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Status {
        let (started, was_compressed) = (Instant::now(), open_table(&self.file)?.info().is_compressed());
        let request =
            Compressor::new(&self.file).threads(self.threads.map_or(0, usize::from)).force(self.force);
        let request = self.output.iter().fold(request, Compressor::output);
        let done = progress::watch(|observer| request.run_with(observer))?;

        let (path, table, mut out) = (printable(done.path().display()), done.open()?, output::stdout());
        let (before, after) = (done.original_bytes() as f64, done.bytes() as f64);
        if table.info().is_compressed() && !was_compressed {
            let (storage, seconds) = (table.info().header().storage.name(), started.elapsed().as_secs_f64());
            let sizes = format!("{}, {:.1} times smaller than {}", size(after), before / after, size(before));
            writeln!(out, "wrote {path} ({storage}): {sizes}, in {seconds:.2} s")?;
        } else {
            let why = match table.info().header().storage.has_domain() {
                false => format!("has no cells to compress, since it is stored {}", table.storage_in_words()),
                true if was_compressed => "is compressed already".to_owned(),
                true => "would get no smaller".to_owned(),
            };
            let result =
                if self.output.is_some() { format!("{path} is a copy") } else { "it is kept".to_owned() };
            writeln!(out, "{} ({}) {why}; {result}", printable(self.file.display()), size(before))?;
        }
        output::finish(out, true)
    }
}
