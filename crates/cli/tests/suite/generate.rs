//! `heapbase generate`, as a real process that is killed, limited and run twice at once.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::time::Duration;

use crate::common::{Desk, NIM, Ran};

/// Small stages and a pause make a small table last about three seconds.
const SLOWLY: &str = "--stage 2000 --pause-ms 30";

/// Waits until the run has saved a checkpoint that differs from `old`, and gives it.
fn next_checkpoint(desk: &Desk, child: &mut Child, old: &[u8]) -> Vec<u8> {
    loop {
        match std::fs::read(desk.path("t.hbt.checkpoint")) {
            Ok(new) if new != old => return new,
            _ => assert!(child.try_wait().unwrap().is_none(), "the run ended before it could be stopped"),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn it_says_what_it_will_write_and_keeps_what_is_there() {
    let desk = Desk::new();
    let first = desk
        .run("generate Nim --piles 3 --height 30 --play MISERE")
        .fails(0, "5,456 positions, 12,296 bytes");
    assert!(
        first.out.starts_with("wrote ") && first.out.lines().count() == 1 && first.err.lines().count() == 1
    );
    assert!(desk.run("generate nim --from 30 0 1 1").ok().out.contains("already there"));
    desk.run(&format!("generate waldo --piles 3 --height 30 --output {NIM}")).fails(1, "--force");
    desk.run("generate waldo --from 1,2").fails(1, "rises");
    desk.run("generate wythoff --piles 3 --height 3").fails(1, "at most 2 piles");
    desk.run("generate nim --piles 0 --height 3").fails(1, "at least 1");
    for usage in
        ["nim", "nim --piles 3", "nim --from 3 --piles 3", "hopscotch --from 3", "nim --from 3 --threads 0"]
    {
        desk.run(&format!("generate {usage}")).fails(2, "error");
    }
}

#[test]
fn it_takes_any_domain_and_a_rule_file() {
    let desk = Desk::new();
    std::fs::write(desk.path("one.game"), "a -> a - 1").unwrap();
    for (request, positions) in [
        ("chomp --under 1000 3 2 1 1", 18_980),
        ("kayles --total 5 --play misere", 19),
        ("nim --total 5 --piles 2 --height 3", 9),
        ("one.game --piles 2 --height 3", 10),
    ] {
        let done = desk.run(&format!("generate {request} --json")).ok().json();
        assert!(done["positions"] == positions && done["solved"] == positions, "{request}: {done}");
        assert_eq!(done["bytes"], desk.read(done["path"].as_str().unwrap()).len());
        assert_eq!(desk.run(&format!("generate {request} --json")).ok().json()["solved"], 0);
    }
    std::fs::write(desk.path("nim.game"), "a -> a - 2").unwrap();
    assert!(desk.run("generate nim.game --from 3").ok().err.contains("to reach this table, give nim.game"));
    desk.run("probe nim.game 3").ok();
    desk.run("generate kayles --from 9").ok();
    assert!(desk.path("tablebases/kayles-1x9-normal-grundy.hbt").exists());
    desk.run("generate missing.game --from 3").fails(1, "cannot read missing.game");
    desk.run("generate chomp --from 1000 3 2 1 1")
        .fails(1, "--under in place of --from takes only the 18,980");
}

#[test]
fn a_dry_run_writes_nothing_and_never_fails() {
    let desk = Desk::new();
    let plan = |request: &str| desk.run(&format!("generate {request} --dry-run --json")).ok().json();
    let small = plan("nim --piles 3 --height 30");
    assert!(small["positions"] == 5456 && small["bytes"] == 12_296 && small["refused"].is_null(), "{small}");
    assert!(small["memory"].is_u64() && small["seconds"].is_f64() && small["method"].is_string(), "{small}");
    for (request, reason) in [
        ("waldo --piles 24 --height 24", "disk space"),
        ("nim --piles 6 --height 63 --memory 100kB", "of working memory, and 100.0 kB is available"),
        ("wythoff --piles 3 --height 3", "at most 2 piles"),
        ("waldo --from 1 2", "rises"),
    ] {
        assert!(plan(request)["refused"].as_str().unwrap().contains(reason), "{request}");
        desk.run(&format!("generate {request}")).fails(1, reason);
    }
    // With no room for lines, a slower kernel serves.
    assert_eq!(plan("nim --piles 6 --height 63 --memory 2MB")["method"], "runs");
    let huge = desk.run("generate waldo --piles 40 --height 40 --dry-run --json").ok().out;
    assert!(huge.contains(r#""positions":107507208733336176461620,"bytes":null"#), "{huge}");
    assert!(desk.run("generate nim --from 3 --dry-run").ok().out.contains("about 0.0"));
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

/// These have 2 x 10^12 and about 10^17 moves. No machine makes one in under a tenth of a nanosecond.
#[test]
fn an_estimate_follows_the_moves() {
    let seconds = |request: &str| {
        let plan = Desk::new().run(&format!("generate {request} --general --dry-run --json")).ok().json();
        plan["seconds"].as_f64().unwrap()
    };
    assert!(seconds("nim --piles 1 --height 2000000 --metric grundy") > 200.0);
    assert!(seconds("moore:10 --piles 14 --height 14 --threads 1") > 1e7);
}

#[test]
fn a_kernel_that_can_do_with_less_memory_does() {
    let plan = |limit: &str| {
        Desk::new()
            .run(&format!("generate waldo --from 16x16 --threads 1 --dry-run --json {limit}"))
            .ok()
            .json()
    };
    let (usual, limited) = (plan(""), plan("--memory 0.1G"));
    assert!(usual["memory"].as_u64() > Some(200_000_000) && limited["memory"].as_u64() <= Some(100_000_000));
    Desk::new().run("generate nim --from 3 --memory lots").fails(2, "such as 500MB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_in_memory_is_charged_to_it() {
    let (desk, folder) = (Desk::new(), tempfile::tempdir_in("/dev/shm").unwrap());
    let request =
        format!("generate nim --piles 3 --height 500 --memory 30MB --dir {}", folder.path().display());
    desk.run(&request).fails(1, "since its folder is in memory");
}

/// `script` gives the shell a terminal, and types Ctrl-C on it.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_on_a_terminal_ends_a_shell_loop() {
    let desk = Desk::new();
    let each =
        format!("for t in t u; do heapbase generate waldo --from 11x10 --output $t.hbt {SLOWLY}; done");
    std::fs::write(desk.path("loop"), each).unwrap();
    let keys = r"until [ -e t.hbt.checkpoint ]; do sleep 0.05; done; printf '\003'";
    // A test run in the background inherits SIGINT ignored, and bash would keep it so.
    let ran =
        desk.shell(&format!("({keys}) | env --default-signal=INT script -qec 'exec bash loop' /dev/null"));
    assert!(ran.out.contains("run the same command") && !ran.out.contains("u.hbt"), "{ran:?}");
    desk.run("generate waldo --from 11x10 --output t.hbt").fails(0, "resuming");
}

#[test]
fn a_killed_run_carries_on_to_the_same_bytes() {
    std::thread::scope(|scope| {
        for table in
            ["nim", "waldo", "nim --metric outcome", "waldo --metric outcome", "chomp --metric grundy"]
        {
            scope.spawn(move || {
                let request = format!("{table} --piles 10 --height 11 --output t.hbt");
                let (desk, mut checkpoint) = (Desk::new(), Vec::new());
                for wait in [0, 40, 170] {
                    let mut child = desk.spawn(&format!("generate {request} {SLOWLY}"));
                    next_checkpoint(&desk, &mut child, &checkpoint);
                    std::thread::sleep(Duration::from_millis(wait));
                    child.kill().unwrap();
                    let ran = Ran::from(child.wait_with_output().unwrap());
                    assert_eq!(ran.err.contains("resuming"), !checkpoint.is_empty(), "{ran:?}");
                    assert!(!desk.path("t.hbt").exists());
                    checkpoint = desk.read("t.hbt.checkpoint");
                }
                desk.run(&format!("generate {request}")).fails(0, "resuming from a checkpoint");
                assert!(desk.read("t.hbt") == Desk::with(&[&request]).read("t.hbt"), "{table}");
                assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
            });
        }
    });
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_a_checkpoint_and_force_ignores_it() {
    let request = "generate waldo --piles 10 --height 11 --output t.hbt";
    for (flag, resumes) in [("", true), ("--force", false)] {
        let desk = Desk::new();
        let mut child = desk.spawn(&format!("{request} {SLOWLY}"));
        next_checkpoint(&desk, &mut child, &[]);
        desk.shell(&format!("kill -INT {}", child.id())).ok();
        Ran::from(child.wait_with_output().unwrap()).fails(130, "run the same command");
        assert_eq!(desk.run(&format!("{request} {flag}")).ok().err.contains("resuming"), resumes);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_what_has_no_checkpoint() {
    let desk = Desk::new();
    let mut child = desk.spawn("generate waldo --piles 100 --height 100 --metric outcome --output t.hbt");
    while !desk.path("t.hbt.partial").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    desk.shell(&format!("kill -INT {}", child.id())).ok();
    Ran::from(child.wait_with_output().unwrap()).fails(130, "solving as a diagram keeps no checkpoint");
}

#[test]
fn a_second_run_waits_and_takes_over_when_the_first_dies() {
    let (desk, request) = (Desk::new(), "nim --piles 10 --height 11 --output t.hbt");
    let mut first = desk.spawn(&format!("generate {request} --stage 200 --pause-ms 30"));
    next_checkpoint(&desk, &mut first, &[]);
    let mut second = desk.spawn(&format!("generate {request}"));
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().contains("waiting"));
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(said.any(|line| line.contains("resuming")) && second.wait().unwrap().success());
    assert!(desk.read("t.hbt") == Desk::with(&[request]).read("t.hbt"));
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_fit_is_refused_with_both_sizes_under_a_memory_cap() {
    let desk = Desk::new();
    let refusals = [
        ("waldo --piles 40 --height 40", "needs 2.2e23 bytes of disk space"),
        ("waldo --piles 24 --height 24", "needs 64.6 TB of disk space"),
        ("nim --piles 1000000000 --height 1", "at most 1000 piles"),
        ("nim --piles 99999999999999999999 --height 99999999999999999999", "more than 1e308 bytes"),
        ("nim --piles 1 --height 4294967295", "height of at most 2000000"),
        ("nim --piles 2 --height 2000000", "needs 8.0 TB of disk space"),
    ];
    for (request, message) in refusals {
        desk.shell(&format!("ulimit -v 2000000; heapbase generate {request}"))
            .fails(1, message)
            .fails(1, "is available");
    }
    let lines = desk.shell("ulimit -v 200000; heapbase generate nim --piles 65 --height 6 --threads 1");
    lines.fails(1, "of address space (ulimit -v), and 204.8 MB is available");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_place_that_cannot_be_written_is_an_error_and_no_signal() {
    let desk = Desk::new();
    desk.shell("ulimit -f 64; heapbase generate waldo --from 10x10 --output t.hbt")
        .fails(1, "cannot reserve space");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
    desk.shell("touch file; heapbase generate nim --from 3 --dir file/tables")
        .fails(1, "cannot make the folder");
    // The superuser can write in a read-only folder.
    if desk.shell("mkdir locked; chmod a-w locked; touch locked/file").status != Some(0) {
        desk.run("generate nim --from 3 --dir locked").fails(1, "cannot write a table in the folder locked");
    }
}

#[test]
fn the_stated_limits_are_reached() {
    let desk = Desk::with(&[
        "nim --piles 1000 --height 1",
        "waldo --piles 255 --height 2",
        "subtract:1,2 --from 2000000",
    ]);
    desk.run("generate nim --piles 1 --height 2000000").ok();
    for (probe, outcome) in [("nim 999x1", "loss"), ("nim 2000000", "win"), ("subtract:1,2 1999998", "loss")]
    {
        let (game, position) = probe.split_once(' ').unwrap();
        assert_eq!(desk.feed(&format!("probe {game}"), position.as_bytes()).ok().json()["outcome"], outcome);
    }
    desk.run("check tablebases/waldo-255x2-misere-margin.hbt --sample 500").ok();
}

/// The pause after a stage looks at no signal.
#[cfg(unix)]
#[test]
fn a_second_signal_ends_a_run_that_does_not_stop() {
    let start = "heapbase generate waldo --from 11x10 --stage 2000 --pause-ms 60000 2>log & run=$!";
    let signals =
        "until grep -qs generating log; do sleep 0.05; done; sleep 0.3; kill $run; sleep 0.3; kill $run";
    assert_eq!(Desk::new().shell(&format!("{start}; {signals}; wait $run; echo $?")).out, "143\n");
}
