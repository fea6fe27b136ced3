//! The unfinished file, as every member sees it.

use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use crate::cluster::Team;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::checkpoint::with_suffix;
use crate::store::checksums::{BATCH_BLOCKS, of_blocks};
use crate::store::{self, Checksums, Partial, read_at};

/// Leaves a token where the header will be, so that the other members can tell this file from another file
/// of the same name.
pub fn mark(partial: &Partial) -> Result<Vec<u8>, Error> {
    let token = format!("{:?} {}", SystemTime::now(), std::process::id()).into_bytes();
    partial.write_at(&token, 0)?;
    Ok(token)
}

/// Opens the file that member 0 has marked with `token`. Collective.
pub fn open(team: &Team, path: &Path, token: Option<Result<Vec<u8>, Error>>) -> Result<File, Error> {
    let token = team.pool(token.unwrap_or(Ok(Vec::new())))?.swap_remove(0);
    let is_marked = |file: &File| read_at(file, token.len(), 0).is_ok_and(|found| found == token);
    team.agree(File::open(path).ok().filter(is_marked).ok_or_else(|| {
        let path = path.display();
        Error::invalid(format!("it does not see rank 0's {path}; all ranks must share its folder"))
    }))
}

/// As [`Partial::read_back`], with each member reading a part. Only member 0 has the file and the number of
/// blocks, and gets the checksums. Collective.
pub fn read_back(
    team: &Team,
    plan: &Plan,
    output: Option<(&Partial, u64)>,
    observer: &mut Observer,
) -> Result<Checksums, Error> {
    let (path, (partial, blocks)) = (with_suffix(&plan.path, ".partial"), output.unzip());
    // NFS shows other hosts only what is synced or closed.
    let synced = |partial: &Partial| {
        let token = mark(partial)?;
        store::sync(&partial.file).map(|()| token).map_err(Error::io("sync", &path))
    };
    let file = open(team, &path, partial.map(synced))?;
    let blocks = team.numbers(Ok(blocks.unwrap_or(0)))?[0];
    let (each, mut checksums) =
        (BATCH_BLOCKS.min(blocks.div_ceil(team.members() as u64)), Checksums::default());
    for first in (0..blocks).step_by(each.max(1) as usize * team.members()) {
        let start = blocks.min(first + each * team.link.me() as u64);
        let sums = of_blocks(&file, &plan.header.layout, start..blocks.min(start + each));
        let sums = sums.map(Vec::into_flattened).map_err(Error::io("read", &path));
        for sums in team.pool(observer.tell(Event::Checking).and(sums))?.iter().filter(|_| team.leads()) {
            checksums.enter(sums.as_chunks().0);
        }
    }
    Ok(checksums)
}
