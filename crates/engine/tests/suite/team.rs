//! Teams whose members are threads. `scripts/test-mpi.sh` runs real processes over MPI.
#![cfg(unix)]

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use std::{io, thread};

use crate::common::{METRICS, PLAYS, bytes, game, request, seeded, small};
use heapbase_engine::internal::{Faults, KernelChoice, Link, SharedFile, Team, Teamwork, Tuning};
use heapbase_engine::{Bounds, BuiltIn, Domain, Error, Event, Generator, Metric, Play, Rules};
use proptest::prelude::*;
use proptest::sample::select;

struct Channels {
    me: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Receiver<Vec<u8>>>,
}

impl Channels {
    fn receive(&self, sender: usize) -> Vec<u8> {
        self.from[sender].recv_timeout(Duration::from_secs(300)).expect("a member is left waiting")
    }
}

impl Link for Channels {
    fn me(&self) -> usize {
        self.me
    }

    fn members(&self) -> usize {
        self.to.len()
    }

    fn host(&self) -> String {
        "here".to_owned()
    }

    fn exchange(&self, sends: Vec<(usize, &[u8])>, receives: Vec<(usize, &mut [u8])>) {
        sends.into_iter().for_each(|(receiver, bytes)| self.to[receiver].send(bytes.to_vec()).unwrap());
        receives.into_iter().for_each(|(sender, bytes)| bytes.copy_from_slice(&self.receive(sender)));
    }

    fn share(&self, mine: &[u8]) -> Vec<Vec<u8>> {
        self.to.iter().for_each(|to| to.send(mine.to_vec()).unwrap());
        (0..self.members()).map(|sender| self.receive(sender)).collect()
    }

    fn await_first(&self, mine: u64) -> u64 {
        u64::from_le_bytes(self.share(&mine.to_le_bytes())[0][..].try_into().unwrap())
    }

    fn xor_into_first(&self, words: &mut [u32]) {
        for other in &self.share(bytemuck::cast_slice(words))[1..] {
            bytemuck::cast_slice_mut::<_, u8>(words)
                .iter_mut()
                .zip(other)
                .for_each(|(byte, other)| *byte ^= other);
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn SharedFile>> {
        Ok(Box::new(Plain(File::options().read(true).write(true).open(path)?)))
    }
}

struct Plain(File);

impl SharedFile for Plain {
    fn read_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        self.0.read_exact_at(bytes, offset)
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        self.0.write_all_at(bytes, offset)
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

fn links(members: usize) -> Vec<Channels> {
    let mut links: Vec<_> =
        (0..members).map(|me| Channels { me, to: Vec::new(), from: Vec::new() }).collect();
    for (sender, receiver) in (0..members).flat_map(|a| (0..members).map(move |b| (a, b))) {
        let (to, from) = channel();
        links[sender].to.push(to);
        links[receiver].from.push(from);
    }
    links
}

/// Runs each request on a member of its own, and stops once so many positions are solved. Gives the
/// result and the notices.
fn run(requests: &[Generator], stop: u64) -> (Result<Teamwork, Error>, String) {
    let (mut links, mut notices) = (links(requests.len()), String::new());
    let first = links.remove(0);
    let result = thread::scope(|scope| {
        for (link, request) in links.into_iter().zip(&requests[1..]) {
            scope.spawn(move || request.assist(&Team::new(&link)).is_ok());
        }
        requests[0].lead(&Team::new(&first), &mut |event| {
            match event {
                Event::Progress { solved, .. } if solved >= stop => return ControlFlow::Break(()),
                Event::Notice { text, .. } | Event::Discarded { reason: text, .. } => notices += text,
                _ => {}
            }
            ControlFlow::Continue(())
        })
    });
    (result, notices)
}

/// The file that a team gives, each member with its own number of threads, and its notices.
fn together(request: &Generator, members: usize) -> (Vec<u8>, String) {
    let folder = tempfile::tempdir().unwrap();
    let requests: Vec<_> =
        (0..members).map(|me| request.clone().folder(&folder).threads(1 + me % 2)).collect();
    let (done, notices) = run(&requests, u64::MAX);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    (fs::read(done.unwrap().generated.path()).unwrap(), notices)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn shards_give_the_same_bytes(
        size in prop_oneof![(1..=9u32, 1..=8u32), (1..=3u32, 1..=40u32), (1..=25u32, 1..=3u32)],
        play in select(&PLAYS[..]),
        (bits, members) in (select(&[8, 16][..]), 1..6usize),
        (block, grain, stage, tail) in (1..300usize, 1..200u64, 200..3000u64, 0..400u64),
    ) {
        let tuning = Tuning { bits: Some(bits), block: Some(block), grain: Some(grain), tail: Some(tail), ..small(stage) };
        let request = request(&BuiltIn::WALDO, size, play, Metric::Margin).tuning(tuning);
        prop_assert!(together(&request, members) == (bytes(request), String::new()));
    }

    #[test]
    fn divided_wavefronts_give_the_same_bytes(
        name in select(&["chomp", "moore:2", "subtract:1,3,4", "waldo"][..]),
        domain in select(vec![Bounds::new(5, 6).into(), Bounds::new(2, 50).into(), Domain::under(&[9, 7, 7, 4, 2]), Domain::up_to(15)]),
        (play, metric) in (select(&PLAYS[..]), select(&METRICS[..])),
        (method, members) in (select(&[None, Some(KernelChoice::General)][..]), 2..5usize),
        (grain, stage) in (1..16u64, 100..1000u64),
    ) {
        let (game, tuning) = (game(name), Tuning { kernel: method, grain: Some(grain), ..small(stage) });
        let request = Generator::over(&game, domain).play(play).metric(metric).tuning(tuning);
        let (file, notices) = together(&request, members);
        prop_assert!(file == bytes(request));
        prop_assert!(method.is_none() || notices.is_empty(), "{notices}");
    }

    #[test]
    fn turns_give_the_same_bytes(
        (rules, domain) in select(vec![
            ("piles: ring\na -> a - k\na, b -> a - k, b - k", Bounds::new(4, 6).into()),
            ("piles: line\na, b -> a - k, b + k\na -> a - 2", Domain::up_to(12).piles(4)),
            ("a -> k, a - k - 1\na, b -> a - 1, b - 1", Domain::up_to(20)),
            ("a -> k, a - k if k < a", Domain::up_to(24).height(24)),
        ]),
        (play, metric) in (select(&PLAYS[..]), select(&METRICS[..])),
        (members, grain, stage) in (2..5usize, 1..8u64, 30..1000u64),
    ) {
        let game = Rules::parse("own", rules).unwrap();
        let tuning = Tuning { kernel: Some(KernelChoice::General), grain: Some(grain), ..small(stage) };
        let request = Generator::over(&game, domain).play(play).metric(metric);
        prop_assert!(together(&request.clone().tuning(tuning), members) == (bytes(request), String::new()));
    }
}

/// A machine's speed and free memory have a part in its choice of kernel.
#[test]
fn members_that_would_choose_other_kernels_agree() {
    let (queens, squares) = ("a -> a - k\na, b -> a - k, b - k", "a -> a - k^2");
    for rules in [queens, squares, &format!("piles: ring\n{queens}"), &format!("piles: line\n{squares}")] {
        let (game, folder) = (Rules::parse("own", rules).unwrap(), tempfile::tempdir().unwrap());
        let plain = Generator::new(&game, Bounds::new(3, 24));
        let member = |method| plain.clone().folder(&folder).tuning(Tuning { kernel: method, ..small(900) });
        let (done, notices) =
            run(&[member(Some(KernelChoice::General)), member(None), member(None)], u64::MAX);
        assert!(fs::read(done.unwrap().generated.path()).unwrap() == bytes(plain), "{rules}");
        assert_eq!(notices, "", "{rules}");
    }
}

#[test]
fn what_gains_nothing_is_solved_and_says_so() {
    let (nim, kayles, one) = (game("nim"), game("kayles"), game("subtract:1,2"));
    for request in [
        Generator::new(&nim, Bounds::new(3, 60)),
        Generator::over(&kayles, Domain::up_to(12)),
        Generator::new(&one, Bounds::new(1, 500)),
        Generator::new(&BuiltIn::WALDO, Bounds::new(8, 8)),
        Generator::new(&BuiltIn::WALDO, Bounds::new(600, 2)),
    ] {
        let (file, notices) = together(&request, 2);
        assert!(
            file == bytes(request.clone()) && notices.contains("gains nothing"),
            "{request:?}: {notices}"
        );
    }
}

#[test]
fn a_run_carries_on_with_any_number_of_members() {
    let (waldo, chomp, moore) = (game("waldo"), game("chomp"), game("moore:1"));
    let ring = Rules::parse("ring", "piles: ring\na, b -> a - k, b - total % 3").unwrap();
    for plain in [
        request(&waldo, (9, 9), Play::Misere, Metric::Margin),
        request(&chomp, (9, 9), Play::Misere, Metric::Grundy),
        request(&moore, (9, 9), Play::Misere, Metric::Outcome),
        request(&ring, (6, 5), Play::Misere, Metric::Outcome),
    ] {
        let (name, folder) = (format!("{plain:?}"), tempfile::tempdir().unwrap());
        let path = folder.path().join("t.hbt");
        let request = plain.clone().output(&path).tuning(Tuning { grain: Some(100), ..small(2500) });
        for (members, stop) in [(3, 1), (2, 9000), (4, 30_000)] {
            let (stopped, _) = run(&vec![request.clone(); members], stop);
            assert!(matches!(stopped, Err(Error::Interrupted)) && !path.exists());
        }
        let midway = |event: Event| match event {
            Event::Progress { solved: 41_000.., .. } => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        assert!(matches!(request.run_with(midway), Err(Error::Interrupted)));
        let solved = run(&vec![request; 3], u64::MAX).0.unwrap().generated.solved();
        assert!((1..8000).contains(&solved) && fs::read(&path).unwrap() == bytes(plain), "{name}: {solved}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_fault_of_one_member_ends_all_with_its_message() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let sound =
        request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin).folder(&folder).tuning(small(2500));
    for (faulty, message) in [
        (
            sound.clone().faults(Faults { disk_bytes: Some(9000), ..Faults::default() }),
            "rank 2 on here: cannot write",
        ),
        (sound.clone().folder(&elsewhere), "rank 2 on here: it does not see rank 0's"),
        (sound.clone().play(Play::Normal), "rank 2 on here: it has other rules or flags"),
        (sound.clone().compress(true), "rank 2 on here: it has other rules or flags"),
        (sound.clone().tuning(small(500)), "rank 2 on here: it has other rules or flags"),
        (sound.clone().memory(1000), "rank 2 on here has 1.0 kB of memory"),
    ] {
        let error = run(&[sound.clone(), sound.clone(), faulty], u64::MAX).0.err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
        assert!(
            folder.path().read_dir().unwrap().all(|file| file.unwrap().path().extension().unwrap() != "hbt")
        );
    }
}

#[test]
fn a_rule_that_fails_on_one_member_leaves_nothing() {
    for piles in ["heaps", "line"] {
        let rules = format!("piles: {piles}\na -> a - 1 - 0 / (total - 59)");
        let (rules, folder) = (Rules::parse("late", &rules).unwrap(), tempfile::tempdir().unwrap());
        let tuning = Tuning { kernel: Some(KernelChoice::General), ..small(500) };
        let request = Generator::new(&rules, Bounds::new(3, 30)).folder(&folder).tuning(tuning);
        assert!(matches!(run(&vec![request; 3], u64::MAX).0, Err(Error::BrokenRules { .. })));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn shards_carry_on_after_a_full_disk() {
    let folder = tempfile::tempdir().unwrap();
    let plain = request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin);
    let sound = plain.clone().output(folder.path().join("t.hbt")).tuning(small(300));
    let slow = Faults { pause: Some(Duration::from_millis(40)), disk_bytes: Some(40_000), flip_every: None };
    assert!(run(&[sound.clone(), sound.clone().faults(slow)], u64::MAX).0.is_err());
    let generated = run(&vec![sound; 3], u64::MAX).0.unwrap().generated;
    assert!(generated.solved() < 48_000 && fs::read(generated.path()).unwrap() == bytes(plain));
}

#[test]
fn members_read_a_checkpoints_cells_back() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (plain, path) =
        (request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin), folder.path().join("t.hbt"));
    let request = plain.clone().output(&path).tuning(small(2500));
    for damaged in [None, Some(5000), Some(20_000), Some(38_000)] {
        assert!(matches!(run(&vec![request.clone(); 2], 45_000).0, Err(Error::Interrupted)));
        // A member that lacks the file must not make the cells seem damaged.
        let lost = run(&[request.clone(), request.clone().output(elsewhere.path().join("t.hbt"))], u64::MAX);
        assert!(lost.0.err().unwrap().to_string().contains("does not see") && lost.1.is_empty());

        let partial = File::options().write(true).open(folder.path().join("t.hbt.partial")).unwrap();
        damaged.into_iter().for_each(|at| partial.write_all_at(b"damage", at).unwrap());
        let (done, notices) = run(&vec![request.clone(); 3], u64::MAX);
        assert_eq!(notices.contains("cells that are damaged"), damaged.is_some(), "{damaged:?}");
        assert_eq!(done.unwrap().generated.solved() == 48_620, damaged.is_some());
        assert!(fs::read(&path).unwrap() == bytes(plain.clone()));
        fs::remove_file(&path).unwrap();
    }
}

#[test]
fn members_stop_when_their_run_is_taken_over() {
    let folder = tempfile::tempdir().unwrap();
    let (path, owner) = (folder.path().join("t.hbt"), folder.path().join("t.hbt.owner"));
    let request =
        request(&BuiltIn::WALDO, (9, 9), Play::Misere, Metric::Margin).output(&path).tuning(small(2500));
    let (mut links, mut left) = (links(2), None);
    let (other, unfinished) = (links.remove(1), || fs::read(folder.path().join("t.hbt.partial")).unwrap());
    thread::scope(|scope| {
        let request = &request;
        let helping = scope.spawn(move || request.assist(&Team::new(&other)));
        let led = request.lead(&Team::new(&links[0]), &mut |event| {
            if left.is_none() && matches!(event, Event::Progress { solved: 9000.., .. }) {
                fs::remove_file(&owner).unwrap();
                fs::write(&owner, "another run").unwrap();
                // A run that takes over waits as long for the lease to run out.
                thread::sleep(Duration::from_secs(2));
                left = Some(unfinished());
            }
            ControlFlow::Continue(())
        });
        for error in [led.err().unwrap(), helping.join().unwrap().unwrap_err()] {
            assert!(error.to_string().contains("another run has taken over"), "{error}");
        }
    });
    assert!(left == Some(unfinished()) && owner.exists() && !path.exists());
}

#[test]
fn a_plan_gives_each_share_and_the_fewest_members() {
    let plan = |members, memory| {
        let request =
            request(&BuiltIn::WALDO, (16, 16), Play::Misere, Metric::Margin).threads(1).memory(memory);
        request.estimate_distributed(&Team::new(&links(1)[0]), Some(members)).unwrap()
    };
    let four = plan(4, 400_000_000);
    assert!(four.estimate.memory.unwrap() < four.estimate.bytes.unwrap() * 45 / 100);
    let fewest = four.fewest.unwrap();
    assert!(plan(fewest, 400_000_000).estimate.memory.unwrap() <= 400_000_000);
    assert!(plan(fewest - 1, 400_000_000).estimate.memory.unwrap() > 400_000_000);
    assert_eq!(plan(4, 1000).fewest, None);

    let folder = tempfile::tempdir().unwrap();
    let request = request(&BuiltIn::WALDO, (16, 16), Play::Misere, Metric::Margin).threads(1).folder(&folder);
    let refusal = run(&vec![request.memory(400_000_000); 2], u64::MAX).0.err().unwrap().to_string();
    assert!(refusal.ends_with(&format!("it takes {fewest} ranks")), "{refusal}");
}
