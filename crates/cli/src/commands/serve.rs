//! `heapbase serve`.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use heapbase_lookup::{Bounds, Query};
use heapbase_server::{Origin, Server};

use crate::output::{self, Status, counted, note};
use crate::source::open_folder;

const EXAMPLES: &str = "\
Examples:
  heapbase serve                  then open http://127.0.0.1:8421/ and play
  heapbase serve --port 0         on any free port
  heapbase serve --host 0.0.0.0   to other machines too
  curl 'http://127.0.0.1:8421/v1/probe?game=nim&piles=14,11,5'";

/// The tables that the explorer's two puzzles need.
const PUZZLES: [(&str, Bounds); 2] = [("nim", Bounds::new(3, 30)), ("waldo", Bounds::new(10, 10))];

/// Serve the table folder over HTTP, with a page to play against it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The port; 0 takes any free one
    #[arg(long, value_name = "P", default_value_t = 8421)]
    port: u16,

    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1")]
    host: String,

    /// Let pages from this site, such as https://example.org, or from * read the replies; may be repeated
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',')]
    #[allow(rustdoc::bare_urls, reason = "this is the help's text")]
    allow_origin: Vec<Origin>,
}

impl Args {
    pub fn run(self, dir: &Path) -> Status {
        let Self { port, host, allow_origin } = self;
        let folder = open_folder(dir)?;
        let server = Server::bind((host.trim_matches(['[', ']']), port))
            .with_context(|| format!("cannot listen on --host {host} --port {port}"))?
            .allow_origins(allow_origin);
        let signal = server.signal()?;
        if folder.tables().len() == 0 {
            note!("warning: {} has no tables; for the two puzzles, run these:", dir.display());
            for (game, bounds) in PUZZLES {
                note!("  {}", folder.command_for(&Query::new(game), bounds).unwrap_or_default());
            }
        }
        let tables = counted(folder.tables().len() as u64, "table");
        note!("serving {tables} from {}; Ctrl-C stops", dir.display());
        let mut out = output::stdout();
        writeln!(out, "http://{}/", server.address())?;
        out.flush()?;
        server.run(folder, signal);
        output::finish(out, true)
    }
}
