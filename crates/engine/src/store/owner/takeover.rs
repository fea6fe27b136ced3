//! How a run gets the owner file: by creating it, or by taking it from a run that is dead.
//!
//! Several runs may find the owner dead at once. Only the run that gets `NAME.owner.next` may rename that
//! file over `NAME.owner`, and only while `NAME.owner` is still the dead run's. That run can die too, so
//! `NAME.owner.next` is itself an owner file, and is got in the same way.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::read_text;
use super::record::Record;
use crate::store::checkpoint::with_suffix;

/// A run that wants an owner file.
pub struct Contender<'a> {
    me: &'a Record,
    /// For each file, its text at the last look, and since when it has had that text. Only this host's clock
    /// is read, so the hosts' clocks need not agree.
    seen: HashMap<PathBuf, (String, Instant)>,
    /// Whether a run was displaced that is only silent, and so may be alive.
    pub displaced_silent_run: bool,
}

impl<'a> Contender<'a> {
    pub fn new(me: &'a Record) -> Self {
        Self { me, seen: HashMap::new(), displaced_silent_run: false }
    }

    /// The run that had the file at the last look.
    pub fn rival(&self, path: &Path) -> Option<Record> {
        Record::parse(&self.seen.get(path)?.0)
    }

    /// Tries once, and gives whether the file is now this run's.
    pub fn try_for(&mut self, path: &Path) -> io::Result<bool> {
        match File::create_new(path) {
            Ok(mut file) => {
                let written = file.write_all(self.me.text(0).as_bytes());
                return written.map(|()| true).inspect_err(|_| _ = fs::remove_file(path));
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
        let Some(text) = read_text(path)? else { return Ok(false) };
        if self.me.is_in(&text) {
            return Ok(true);
        }
        let rival = Record::parse(&text);
        let has_ended = rival.as_ref().is_some_and(|rival| rival.is_beside(self.me) && rival.has_ended());
        let is_silent =
            self.unchanged_since(path, &text).elapsed() > rival.as_ref().unwrap_or(self.me).patience;
        let next = with_suffix(path, ".next");
        if !(has_ended || is_silent) || !self.try_for(&next)? {
            return Ok(false);
        }
        if read_text(path)? != Some(text) {
            _ = fs::remove_file(&next);
            return Ok(false);
        }
        self.displaced_silent_run |= !has_ended;
        match fs::rename(&next, path) {
            // This run was suspended here, and another has taken `next`.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            renamed => renamed.map(|()| true),
        }
    }

    fn unchanged_since(&mut self, path: &Path, text: &str) -> Instant {
        let now = (text.to_owned(), Instant::now());
        let seen = self.seen.entry(path.to_owned()).or_insert_with(|| now.clone());
        if seen.0 != text {
            *seen = now;
        }
        seen.1
    }
}
