//! Lists the rule files in `games/`, for the gallery.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "game"));
    files.sort();
    let entry =
        |file: &PathBuf| format!("({:?}, include_str!({file:?})),", file.file_stem().unwrap_or_default());
    let list = format!("&[{}]", String::from_iter(files.iter().map(entry)));
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("gallery.rs"), list)
}
