use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::*;
use crate::store::checkpoint::with_suffix;

const MOMENT: Duration = Duration::from_millis(50);
const AGES: Duration = Duration::from_secs(3600);
const QUICK: Timing =
    Timing { poll: Duration::from_millis(1), beat: Duration::from_millis(5), lease: MOMENT, patience: AGES };

/// `None` if the run would still be waiting after `limit`.
fn acquire(path: &Path, timing: Timing, limit: Duration) -> Option<Owner> {
    let started = Instant::now();
    let mut watch =
        |_: Event| if started.elapsed() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    match Owner::acquire(path.to_owned(), timing, &mut Observer(&mut watch)) {
        Err(Error::Interrupted) => None,
        acquired => Some(acquired.unwrap()),
    }
}

/// A run on this host whose process has ended.
fn ended() -> Record {
    let mut child =
        Command::new(std::env::current_exe().unwrap()).arg("--list").stdout(Stdio::null()).spawn().unwrap();
    child.wait().unwrap();
    Record { process: child.id(), ..Record::new(AGES) }
}

fn elsewhere(patience: Duration) -> Record {
    Record { host: "elsewhere".to_owned(), patience, ..ended() }
}

#[test]
fn a_run_that_ended_on_this_host_is_taken_over_at_once_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.owner");
    for waited_for in
        [elsewhere(AGES), Record { system: "a container".to_owned(), ..ended() }, Record::new(AGES)]
    {
        fs::write(&path, waited_for.text(7)).unwrap();
        // The file's own time comes from another clock, and says nothing.
        File::options().write(true).open(&path).unwrap().set_modified(SystemTime::now() - 9 * AGES).unwrap();
        assert!(acquire(&path, QUICK, MOMENT).is_none());
    }
    // Also when runs have died in the middle of taking over.
    for suffix in ["", ".next", ".next.next"] {
        fs::write(with_suffix(&path, suffix), ended().text(7)).unwrap();
    }
    acquire(&path, QUICK, Duration::ZERO).unwrap().confirm().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_silent_or_damaged_owner_is_taken_over_and_a_beating_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let (path, patience) = (folder.path().join("t.owner"), Duration::from_secs(1));
    for silent in [elsewhere(MOMENT).text(7).as_bytes(), b"", b"\xff\0"] {
        fs::write(&path, silent).unwrap();
        acquire(&path, Timing { patience: MOMENT, ..QUICK }, AGES).unwrap().confirm().unwrap();
    }
    let beating = acquire(&path, Timing { patience, ..QUICK }, AGES).unwrap();
    assert!(acquire(&path, QUICK, patience * 3 / 2).is_none());
    beating.confirm().unwrap();
}

#[test]
fn of_many_takers_one_wins_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let (path, owners, dead) = (folder.path().join("t.owner"), AtomicUsize::new(0), ended());
    for _ in 0..30 {
        fs::write(&path, dead.text(7)).unwrap();
        let start = std::sync::Barrier::new(6);
        std::thread::scope(|scope| {
            for _ in 0..6 {
                scope.spawn(|| {
                    start.wait();
                    let owner = acquire(&path, QUICK, AGES).unwrap();
                    assert_eq!(owners.fetch_add(1, SeqCst), 0);
                    sleep(QUICK.poll);
                    owner.confirm().unwrap();
                    owners.fetch_sub(1, SeqCst);
                });
            }
        });
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn an_owner_that_was_displaced_has_no_lease_left_and_leaves_the_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.owner");
    let silent = acquire(&path, Timing { beat: AGES, patience: Duration::ZERO, ..QUICK }, AGES).unwrap();
    silent.confirm().unwrap();
    let taker = acquire(&path, QUICK, AGES).unwrap();
    assert!(silent.confirm().unwrap_err().to_string().contains("taken over"));
    beat(&path, &silent.me, 1).unwrap();
    drop(silent);
    taker.confirm().unwrap();
}
