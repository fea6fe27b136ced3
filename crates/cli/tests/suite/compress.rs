//! `compress`, `generate --compress`, and the other commands on what they make.

use crate::common::Desk;

const LARGE: &str = "waldo --piles 40 --height 40 --metric outcome --output w.hbt";

#[test]
fn a_compressed_table_answers_as_the_plain_one() {
    for (table, storage) in [("nim --piles 8 --height 8", "diagram"), ("nim --total 24", "blocks")] {
        let desk = Desk::with(&[&format!("{table} --output a.hbt")]);
        let (plain, smaller) = (desk.read("a.hbt"), format!("({storage})"));
        assert!(desk.run("compress a.hbt --output b.hbt").ok().out.contains(&smaller));
        assert!(desk.read("a.hbt") == plain && desk.read("b.hbt").len() < plain.len());
        assert_eq!(desk.run("info b.hbt --json").ok().json()["storage"], storage);
        for command in
            ["probe FILE 5 3 3 1 --moves --line", "list FILE --outcome loss --total 17", "stats FILE"]
        {
            let [a, b] = ["a.hbt", "b.hbt"].map(|file| desk.run(&command.replace("FILE", file)).ok());
            assert_eq!((a.out, a.err), (b.out, b.err), "{command}");
        }
        assert!(desk.run("check b.hbt --deep").ok().out.contains("checked against the rules, and against"));

        desk.run(&format!("generate {table} --compress --output c.hbt")).ok();
        desk.run(&format!("generate {table} --compress --output a.hbt")).ok();
        assert!(desk.run("compress a.hbt").ok().out.contains("is compressed already; it is kept"));
        assert!(desk.run(&format!("generate {table} --output a.hbt")).ok().out.contains("already there"));
        assert!(desk.read("a.hbt") == desk.read("b.hbt") && desk.read("c.hbt") == desk.read("b.hbt"));
        assert_eq!(desk.path("").read_dir().unwrap().count(), 3);
    }
}

#[test]
fn compress_replaces_nothing_else_unless_forced() {
    let desk = Desk::with(&["nim --piles 3 --height 30 --output a.hbt"]);
    std::fs::write(desk.path("notes.txt"), "text").unwrap();
    desk.run("compress a.hbt --output notes.txt").fails(1, "is not a heapbase table");
    desk.run("compress notes.txt").fails(1, "not a heapbase table");
    assert_eq!(desk.read("notes.txt"), b"text");
    desk.run("compress a.hbt --output notes.txt --force").ok();
    desk.run("check notes.txt").ok();
}

/// The count of losses is from an independent solver.
#[test]
fn a_box_past_64_bits_is_a_table_like_any_other() {
    let (desk, positions, losses) = (Desk::new(), "107507208733336176461620", "18467190285630013666536");
    let planned = desk.run(&format!("generate {LARGE} --dry-run --json")).ok();
    assert!(planned.out.contains(positions) && planned.json()["refused"].is_null());
    assert!(
        desk.run(&format!("generate {LARGE} --json")).ok().out.contains(&format!("\"solved\":{positions}"))
    );
    assert!(desk.run("info w.hbt --json").ok().out.contains(&format!("\"positions\":{positions},")));
    assert!(desk.run("stats w.hbt --json").ok().out.contains(&format!("\"losses\":{losses},")));
    assert_eq!(desk.run("list w.hbt --outcome loss --count").ok().out.trim(), losses);
    assert_eq!(desk.run("probe w.hbt 40x40 --line --json").ok().json()["outcome"], "loss");
    assert!(
        desk.run("check w.hbt --deep")
            .ok()
            .out
            .contains("all 107,507,208,733,336,176,461,620 positions checked")
    );
    #[cfg(unix)]
    assert_eq!(
        desk.shell("heapbase list w.hbt --outcome loss --piles 40 | head -n 3").ok().out.lines().count(),
        3
    );
}

#[test]
fn what_the_machine_cannot_take_is_refused_at_once() {
    let desk = Desk::new();
    desk.run("generate waldo --piles 1000 --height 1000 --metric outcome").fails(1, "of working memory");
    desk.run("generate waldo --piles 100 --height 100 --metric outcome --memory 50MB")
        .fails(1, "of working memory");
    desk.run("generate waldo --piles 28 --height 28 --metric outcome").fails(1, "with --compress");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn the_note_on_totals_stands_beside_the_totals() {
    let desk = Desk::with(&["nim --piles 3 --height 9 --output box.hbt", "nim --total 9 --output all.hbt"]);
    let stats = desk.run("stats box.hbt").ok();
    assert!(
        stats.err.is_empty() && stats.out.lines().last().unwrap().contains("cuts off every total above 3")
    );
    assert!(desk.run("stats all.hbt --json").ok().err.is_empty());
}

/// Limits from just too little for the table's counts, to enough for them but not for a second thread's.
#[cfg(target_os = "linux")]
#[test]
fn stats_refuses_what_ulimit_forbids() {
    let desk = Desk::with(&["subtract:1,2 --piles 1 --height 2000000 --output s.hbt"]);
    let run = |megabytes: u32| desk.shell(&format!("ulimit -v {}; heapbase stats s.hbt", megabytes << 10));
    let runs = [80, 100, 130, 160, 200, 400].map(run);
    assert!(
        runs.iter().all(|ran| ran.status == Some(0) || ran.err.contains("needs more memory")),
        "{runs:#?}"
    );
    assert_eq!((runs[0].status, runs[5].status), (Some(1), Some(0)));
}

#[cfg(target_os = "linux")]
#[test]
fn probe_gives_the_value_where_ulimit_forbids_the_moves() {
    let desk = Desk::with(&["nim --piles 1 --height 1999999 --output n.hbt"]);
    let ran = desk.shell("ulimit -v 100000; heapbase probe n.hbt 1999999");
    assert!(ran.out.contains("wins") && ran.err.contains("no memory for a list"), "{ran:#?}");
}
