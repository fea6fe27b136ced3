//! The standard names of table files, and the commands that generate them.

use std::fmt::Write;
use std::path::Path;

use heapbase_core::text::acts_on_terminal;
use heapbase_core::value::Encoding;
use heapbase_core::{Bounds, BuiltIn, Domain, Game, Metric, Play};

use crate::format::header::Header;

/// A table's name in a folder: `nim-3x30-misere-margin.hbt`. It is valid on Windows, and differs
/// between games even where letter case does not count.
pub fn file_name(header: &Header) -> String {
    let (game, Encoding { play, metric, .. }) = (&header.game, header.encoding);
    let label = game.label();
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
    let mut stem: String = label.chars().take(48).map(safe).collect();
    let ambiguous = match game.built_in {
        // A range is no list: subtract:1-9 and subtract:1,9 are two games.
        Some(_) => stem.len() < label.len() || game.parameters.contains('-'),
        None => stem != label,
    };
    if ambiguous {
        stem = format!("{stem}-{:08x}", crc32c::crc32c(label.as_bytes()));
    }
    let origin = if game.built_in.is_some() { "" } else { "user-" };
    format!(
        "{origin}{stem}-{}-{play}-{metric}.hbt",
        header.scope.as_deref().map_or_else(|| domain_name(&header.domain), scope_name)
    )
}

/// `3x30`, `total30`, `3x20total30` or `under9_3_1`.
fn domain_name(domain: &Domain) -> String {
    let words = domain.to_string();
    let name = words.replace("under ", "under").replace(" total", "total").replace("total ", "total");
    match name.replace(' ', "_") {
        name if name.len() <= 48 => name,
        name => format!("{name:.40}-{:08x}", crc32c::crc32c(name.as_bytes())),
    }
}

/// `reachable_from_30_40`, with a checksum of a scope that those characters cannot tell from another.
fn scope_name(scope: &str) -> String {
    let words = scope.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join("_").to_lowercase() {
        name if name.len() <= 48 && name == scope.replace(' ', "_") => name,
        name => format!("{name:.40}-{:08x}", crc32c::crc32c(scope.as_bytes())),
    }
}

/// The domain that [`domain_name`] stands for.
fn named_domain(name: &str) -> Option<Domain> {
    if let Some(caps) = name.strip_prefix("under") {
        return Some(Domain::under(
            &caps.split('_').map(|cap| cap.parse().ok()).collect::<Option<Vec<_>>>()?,
        ));
    }
    let (bounds, total) =
        name.split_once("total").map_or((name, None), |(bounds, total)| (bounds, Some(total)));
    let up_to = total.map(str::parse).transpose().ok()?.map(Domain::up_to);
    let Some((piles, height)) = bounds.split_once('x') else { return up_to };
    let (piles, height) = (piles.parse().ok()?, height.parse().ok()?);
    Some(up_to.map_or(Bounds::new(piles, height).into(), |domain| domain.piles(piles).height(height)))
}

/// The command that generates a table into the table folder, without the flags that are defaults.
pub fn generate_command(game: &BuiltIn, domain: impl Into<Domain>, play: Play, metric: Metric) -> String {
    let mut command = format!("heapbase generate {game} {}", domain.into().flags());
    if play != game.default_play() {
        _ = write!(command, " --play {play}");
    }
    if metric != game.default_metric() {
        _ = write!(command, " --metric {metric}");
    }
    command
}

/// The command that makes a damaged table again, in its place. A user's game has none, and nor has a scope.
pub fn repair_command(header: &Header, path: Option<&Path>) -> Option<String> {
    let game = header.game.built_in.as_ref().filter(|_| header.scope.is_none())?;
    let command = generate_command(game, header.domain.clone(), header.encoding.play, header.encoding.metric);
    let command = if header.is_compressed() { format!("{command} --compress") } else { command };
    Some(match path {
        Some(path) => format!("{command} --output {}", quoted(path)),
        None => command,
    })
}

/// The same for a file whose header is gone: from its name if that is standard, else in outline.
pub fn repair_command_from_name(path: &Path) -> String {
    let command = command_for_name(path);
    let command = command.as_deref().unwrap_or("heapbase generate GAME --piles N --height H");
    format!("{command} --output {} --force", quoted(path))
}

/// The command for the table that a standard file name stands for.
pub fn command_for_name(path: &Path) -> Option<String> {
    let parts: Vec<&str> = path.file_name()?.to_str()?.strip_suffix(".hbt")?.split('-').collect();
    let [game, bounds, play, metric] = parts[..] else { return None };
    let spellings = [game.replacen('_', ":", 1).replace('_', ","), game.replace('_', "-")];
    let game = spellings.iter().find_map(|name| name.parse().ok())?;
    Some(generate_command(&game, named_domain(bounds)?, play.parse().ok()?, metric.parse().ok()?))
}

/// A path as one word for the platform's shell.
pub fn quoted(path: &Path) -> String {
    let dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if dashed { Path::new(".").join(path) } else { path.to_owned() };
    let text = path.to_string_lossy();
    if text.chars().all(|c| c.is_alphanumeric() || "/._-:,=".contains(c)) {
        return text.into_owned();
    } else if cfg!(windows) {
        return format!("\"{text}\"");
    }
    let shows = |c: char| !acts_on_terminal(c) && !matches!(c, '\u{fffe}' | '\u{ffff}');
    if path.to_str().is_some_and(|text| text.chars().all(shows)) {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    // Every shell can have printf make the bytes that cannot be shown.
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._- ".contains(&byte);
    let spelled =
        |&byte: &u8| if plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"$(printf '{}')\"", path.as_os_str().as_encoded_bytes().iter().map(spelled).collect::<String>())
}
