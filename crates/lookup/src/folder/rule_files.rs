//! Where the rule file of a table is, and what that file says now.
//!
//! A table holds no path, so that the same request gives the same bytes everywhere. Instead `generate` leaves a
//! *note* for each text of rules, in the hidden folder `.rule-files` beside the table. A note is the path from the
//! table's folder to the rule file, which still holds when both are moved together.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use heapbase_core::game::rules::MAX_RULE_BYTES;

use crate::format::identity::Identity;

const NOTES: &str = ".rule-files";

/// The text of a rule file, or enough of it to be past the limit in any encoding.
pub fn read_rule_text(path: &Path) -> io::Result<String> {
    let (file, mut text) = (File::open(path)?.take(8 * MAX_RULE_BYTES as u64), String::new());
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file).read_to_string(&mut text)?;
    Ok(text)
}

/// The same for a file that nobody named, which must be a regular one: a named pipe would wait for a writer.
pub fn read_if_regular(path: &Path) -> Option<String> {
    path.is_file().then(|| read_rule_text(path).ok())?
}

/// Where the note for the rules of `game` goes; `None` for a game that has no rule file.
pub fn note_path(folder: &Path, game: &Identity) -> Option<PathBuf> {
    let digest = crc32c::crc32c_append(crc32c::crc32c(game.name.as_bytes()), game.rules.as_ref()?.as_bytes());
    Some(folder.join(NOTES).join(format!("{digest:08x}")))
}

/// The rule file from which `folder`'s tables of `game` were generated, if a note names one. It may be gone.
pub fn noted_rule_file(folder: &Path, game: &Identity) -> Option<PathBuf> {
    let file = folder.join(read_if_regular(&note_path(folder, game)?)?);
    Some(without_links(&file).unwrap_or(file))
}

/// Notes that `folder`'s tables of `game` are generated from `file`.
pub fn note_rule_file(folder: &Path, game: &Identity, file: &Path) -> io::Result<()> {
    let (Some(note), file) = (note_path(folder, game), without_links(file)?) else { return Ok(()) };
    if noted_rule_file(folder, game).as_ref() == Some(&file) {
        return Ok(());
    }
    fs::create_dir_all(folder.join(NOTES))?;
    // An old note may be a link, which must not be written through.
    _ = fs::remove_file(&note);
    fs::write(note, relative(&folder.canonicalize()?, &file).to_string_lossy().as_bytes())
}

/// The full path of `file`, with no link or `..` in its folder. The file itself may be a link.
pub fn without_links(file: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    Ok(file.parent().unwrap_or(&file).canonicalize()?.join(file.file_name().unwrap_or_default()))
}

/// The way from `folder` to `file`, both full paths. On another drive that is the full path.
fn relative(folder: &Path, file: &Path) -> PathBuf {
    let mut ways = folder.ancestors().enumerate().filter_map(|(up, shared)| {
        Some(
            std::iter::repeat_n(Component::ParentDir, up)
                .chain(file.strip_prefix(shared).ok()?.components())
                .collect(),
        )
    });
    ways.next().unwrap_or_else(|| file.to_owned())
}
