//! What `generate` prints: a table that is done, or what one would take.

use std::io::{self, Write};
use std::time::Duration;

use heapbase_core::text::{grouped, printable};
use heapbase_engine::internal::size;
use heapbase_engine::{Estimate, Generated};
use heapbase_lookup::Count;
use serde::Serialize;

use crate::output::{counted, json_line};
use crate::progress::{duration, rate};

/// What a plan for many machines adds.
#[derive(Clone, Copy, Serialize)]
pub struct Ranks {
    pub ranks: usize,
    pub fewest_ranks: Option<usize>,
    #[serde(skip)]
    pub alone: bool,
}

/// What a run on many machines adds.
#[derive(Clone, Copy, Serialize)]
pub struct Traffic {
    pub ranks: usize,
    pub sent: u64,
}

#[derive(Serialize)]
struct Planned<'a> {
    path: Option<String>,
    positions: &'a Option<Count>,
    bytes: Option<u64>,
    memory: Option<u64>,
    seconds: Option<f64>,
    method: &'a Option<String>,
    refused: Option<String>,
    #[serde(flatten)]
    ranks: Option<Ranks>,
}

#[derive(Serialize)]
struct Done<'a> {
    path: String,
    positions: &'a Count,
    bytes: u64,
    solved: Count,
    seconds: f64,
    #[serde(flatten)]
    traffic: Option<Traffic>,
}

pub fn planned(
    out: &mut impl Write,
    estimate: &Estimate,
    ranks: Option<Ranks>,
    json: bool,
) -> io::Result<()> {
    let &Estimate { ref positions, bytes, memory, seconds, ref method, .. } = estimate;
    let path = estimate.path.as_ref().map(|path| path.display().to_string());
    let refused = estimate.refused.as_ref().map(ToString::to_string);
    if json {
        return json_line(out, &Planned { path, positions, bytes, memory, seconds, method, refused, ranks });
    }
    let each = ranks.map_or(String::new(), |Ranks { ranks, alone, .. }| match alone {
        true => " for rank 0".to_owned(),
        false => format!(" for each of {}", counted(ranks as u64, "rank")),
    });
    let fewest =
        |ranks: Ranks| ranks.fewest_ranks.map_or("no number is enough".to_owned(), |few| format!("{few}"));
    let lines = [
        ("table", path.map(|path| printable(path).to_string())),
        ("positions", positions.as_ref().map(Count::grouped)),
        ("file", bytes.map(|bytes| format!("{} ({} bytes)", size(bytes as f64), grouped(bytes)))),
        ("memory", memory.map(|bytes| format!("{}{each}", size(bytes as f64)))),
        ("fewest ranks", ranks.filter(|_| memory.is_some()).map(fewest)),
        ("time", seconds.map(|seconds| format!("about {}", duration(seconds)))),
        ("method", method.clone()),
        ("refused", refused),
    ];
    lines
        .iter()
        .try_for_each(|(name, text)| text.iter().try_for_each(|text| writeln!(out, "{name:<13}{text}")))
}

pub fn done(
    out: &mut impl Write,
    generated: &Generated,
    took: Duration,
    traffic: Option<Traffic>,
    json: bool,
) -> anyhow::Result<()> {
    let (path, solved, seconds) = (generated.path().display(), generated.solved(), took.as_secs_f64());
    let (bytes, positions) = (generated.path().metadata()?.len(), generated.positions());
    if json {
        let solved = if solved == u64::MAX { positions.clone() } else { solved.into() };
        return Ok(json_line(
            out,
            &Done { path: path.to_string(), positions, bytes, solved, seconds, traffic },
        )?);
    }
    let path = printable(path);
    if solved == 0 {
        return Ok(writeln!(
            out,
            "{path} is already there and its checksums pass; --force generates it afresh"
        )?);
    }
    write!(out, "wrote {path} ({}): ", size(bytes as f64))?;
    match solved as f64 / seconds {
        // A diagram's positions are not solved one by one.
        1e12.. => write!(out, "{} positions solved in {seconds:.2} s", positions.grouped())?,
        pace => write!(out, "{} solved in {seconds:.2} s, {}", counted(solved, "position"), rate(pace))?,
    }
    if let Some(Traffic { ranks, sent }) = traffic {
        let each = sent as f64 / solved as f64;
        write!(out, "; {} sent {each:.2} bytes for each position", counted(ranks as u64, "rank"))?;
    }
    Ok(writeln!(out)?)
}
