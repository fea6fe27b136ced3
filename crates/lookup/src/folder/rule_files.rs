//! Where the rule file of a table is, and what that file says now.
//!
//! A table holds no path, so that the same request gives the same bytes everywhere. Instead `generate` leaves a
//! *note* for each text of rules, in the hidden folder `.rule-files` beside the table. A note has the path from the
//! table's folder to each rule file that gave those rules, which still holds when both are moved together.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use heapbase_core::Rules;
use heapbase_core::game::rules::MAX_RULE_BYTES;

use crate::format::identity::Identity;

const NOTES: &str = ".rule-files";
/// What parts the paths in a note. No path can hold it.
const PATH_END: &str = "\0";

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

/// The rule files from which `folder`'s tables of `game` were generated. They may be gone.
pub fn noted_rule_files(folder: &Path, game: &Identity) -> Vec<PathBuf> {
    let note = note_path(folder, game).and_then(|note| read_if_regular(&note)).unwrap_or_default();
    let files = note.split(PATH_END).filter(|path| !path.is_empty()).map(|path| folder.join(path));
    files.map(|file| without_links(&file).unwrap_or(file)).collect()
}

/// The folders that may have a note for the table at `path`: its own, and that of the file that it is a link to.
pub fn note_folders(path: &Path) -> Vec<PathBuf> {
    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    let files = std::path::absolute(path).into_iter().chain(target);
    files.filter_map(|file| file.parent().map(Path::to_owned)).collect()
}

/// Notes that `folder`'s tables of `game` are generated from `file`, beside the noted files that still exist.
pub fn note_rule_file(folder: &Path, game: &Identity, file: &Path) -> io::Result<()> {
    let (Some(note), file) = (note_path(folder, game), without_links(file)?) else { return Ok(()) };
    let noted = noted_rule_files(folder, game);
    if noted.contains(&file) {
        return Ok(());
    }
    fs::create_dir_all(folder.join(NOTES))?;
    let (folder, files) = (folder.canonicalize()?, noted.iter().filter(|old| old.is_file()).chain([&file]));
    let paths: Vec<String> =
        files.map(|file| relative(&folder, file).to_string_lossy().into_owned()).collect();
    // An old note may be a link, which must not be written through.
    _ = fs::remove_file(&note);
    fs::write(note, paths.join(PATH_END))
}

/// Gives `copy`, a table of `game`, the rule files that are noted for the table `original`.
pub fn copy_note(original: &Path, copy: &Path, game: &Identity) -> io::Result<()> {
    let copy = std::path::absolute(copy)?;
    let files = note_folders(original).into_iter().flat_map(|folder| noted_rule_files(&folder, game));
    files
        .filter(|file| file.is_file())
        .try_for_each(|file| note_rule_file(copy.parent().unwrap_or(&copy), game, &file))
}

/// A rule file other than `ours` that `folder`'s tables of `game` belong to. Such a table is of another game with the
/// same name, and not of an earlier state of `ours`.
///
/// A table that both files gave stays the other file's only while that file has the table's rules.
pub fn other_rule_file(folder: &Path, game: &Identity, ours: Option<&Path>) -> Option<PathBuf> {
    let (noted, ours) = (noted_rule_files(folder, game), ours.and_then(|file| without_links(file).ok()));
    let is_shared = ours.as_ref().is_some_and(|ours| noted.contains(ours));
    let has_the_rules = |file: &Path| {
        let rules = read_if_regular(file).and_then(|text| Rules::parse(&game.name, &text).ok());
        rules.is_some() && rules.map(|rules| game.with_own_parameters(rules)) == game.parsed_rules()
    };
    noted
        .into_iter()
        .find(|file| Some(file) != ours.as_ref() && file.is_file() && (!is_shared || has_the_rules(file)))
}

/// The full path of `file`, with no link or `..` in its folder. The file itself may be a link.
fn without_links(file: &Path) -> io::Result<PathBuf> {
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
