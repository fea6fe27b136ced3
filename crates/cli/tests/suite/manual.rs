//! The manual's examples are what the product does.

use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The path of each page, from the root.
fn pages() -> Vec<String> {
    let mut pages = vec!["README.md".to_owned(), "CHANGELOG.md".to_owned()];
    for folder in ["docs", "docs/reference"] {
        for file in root().join(folder).read_dir().unwrap() {
            pages.push(format!("{folder}/{}", file.unwrap().file_name().to_str().unwrap()));
        }
    }
    pages.retain(|name| name.ends_with(".md"));
    pages
}

/// A page without its fenced blocks.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    anchor
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut links = 0;
    for name in pages() {
        let (path, page) = (root().join(&name), prose(&read(&name)));
        let targets = page.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for target in targets.filter(|target| !target.starts_with("https://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(file.exists(), "{name} links to {target}, which is no file");
            if !anchor.is_empty() {
                let linked = prose(&std::fs::read_to_string(file).unwrap());
                let found = linked.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor);
                assert!(found, "{name} links to {target}, which is no heading");
            }
            links += 1;
        }
    }
    assert!(links > 100);
}

/// Each `$` line of a page runs in one folder, and prints the lines after it if there are any.
#[cfg(unix)]
#[test]
fn console_examples_print_what_they_show() {
    let mut examples = 0;
    // The examples that are left out need a server, and scripts/test-browser.sh runs them.
    for name in pages().into_iter().filter(|name| name != "docs/programs.md") {
        let (page, desk) = (read(&name), crate::common::Desk::new());
        std::os::unix::fs::symlink(root().join("games"), desk.path("games")).unwrap();
        let steps: Vec<&str> = blocks(&page, "console").flat_map(|block| block[2..].split("\n$ ")).collect();
        examples += steps.len();
        for step in steps {
            match step.trim_end().split_once('\n') {
                Some((line, shown)) => assert_eq!(desk.shell(line).out.trim_end(), shown, "{name}: {line}"),
                None => _ = desk.shell(step).ok(),
            }
        }
    }
    assert!(examples > 20);
}

#[test]
fn the_rust_examples_are_those_that_are_compiled() {
    for (page, example) in [
        ("docs/own-game.md", "crates/engine/examples/euler260.rs"),
        ("docs/programs.md", "crates/lookup/examples/best_play.rs"),
    ] {
        assert_eq!(blocks(&read(page), "rust").next(), Some(read(example).as_str()), "{page}");
    }
}
