//! The game that an argument stands for: a built-in name, or the path of a rule file.

use std::path::Path;
use std::sync::Arc;

use heapbase_core::{BuiltIn, Game, Rules};
use heapbase_lookup::internal::read_rule_text;

use crate::error::Error;

/// A file with one of these in it is taken for a rule file, whatever its name ends in.
const ARROWS: [&str; 6] = ["->", "→", "↦", r"\to", "rightarrow", "mapsto"];

/// The game for a GAME argument. A built-in name comes before a file of that name.
pub fn game_named(argument: impl AsRef<Path>) -> Result<Arc<dyn Game>, Error> {
    let path = argument.as_ref();
    let has_folder = path.parent().is_some_and(|folder| folder != Path::new(""));
    match path.to_string_lossy().parse::<BuiltIn>() {
        Ok(game) => Ok(Arc::new(game)),
        Err(_) if has_folder || has_ending(path, "game") || path.is_file() => Ok(Arc::new(read_rules(path)?)),
        Err(_) if path.with_extension("game").is_file() => {
            let file = path.with_extension("game");
            Err(Error::invalid(format!("unknown game {path:?}: for the rule file, write {}", file.display())))
        }
        Err(unknown) => Err(Error::invalid(format!("{unknown}; or give the path of a rule file"))),
    }
}

/// The rules for an argument that may also be a table or a game's name; `None` if it is no rule file.
pub fn rule_file(argument: impl AsRef<Path>) -> Result<Option<Rules>, Error> {
    let path = argument.as_ref();
    let other = || has_ending(path, "hbt") || path.to_string_lossy().parse::<BuiltIn>().is_ok();
    let like_rules = |text: String| !text.contains('\0') && ARROWS.iter().any(|arrow| text.contains(arrow));
    let is_rule_file =
        has_ending(path, "game") || !other() && path.is_file() && read_rule_text(path).is_ok_and(like_rules);
    is_rule_file.then(|| read_rules(path)).transpose()
}

/// The game in a rule file, whose stem is its name.
pub fn read_rules(path: &Path) -> Result<Rules, Error> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = read_rule_text(path).map_err(Error::io("read", path))?;
    let rules = Rules::parse_file(&path.display().to_string(), &name, &text);
    rules.map_err(|mistake| Error::invalid(mistake.to_string()))
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}
