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

/// Each `$` line of a page runs in one folder, and prints the lines after it if there are any.
#[cfg(unix)]
#[test]
fn console_examples_print_what_they_show() {
    // These need a server or MPI, and their own scripts run them.
    let others = ["http.md", "explorer.md", "cluster.md"];
    let pages =
        root().join("docs").read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let pages = pages.filter(|name| name.ends_with(".md") && !others.contains(&name.as_str()));
    let mut examples = 0;
    for name in pages.map(|name| format!("docs/{name}")).chain(["README.md".to_owned()]) {
        let (page, desk) = (read(&name), crate::common::Desk::new());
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
        ("docs/rust.md", "crates/lookup/examples/best_play.rs"),
    ] {
        assert_eq!(blocks(&read(page), "rust").next(), Some(read(example).as_str()), "{page}");
    }
}
