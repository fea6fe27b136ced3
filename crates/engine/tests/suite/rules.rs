//! The kernel for rule files against the plain interpreter, and the example games against their theory.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::Path;

use crate::common::{METRICS, PLAYS, bytes, game, seeded, small};
use heapbase_engine::internal::{KernelChoice, Tuning, Vectors, game_named, rule_file};
use heapbase_engine::{
    Bounds, BuiltIn, Domain, Error, Event, Game, Generator, Metric, Outcome, Play, Rules, Table,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

/// Rules of each shape. `#` stands for a small number.
const SHAPES: &[&str] = &[
    "a -> a - #*k",
    "a -> b for b in 0..a - 1",
    "a -> a - k if a = largest",
    "a -> a - #*k if (a + total) % 3 > 0 and not has(#)",
    "a, b -> a - #*k, b - #*k",
    "a, b -> a - k, b - k if a > b + #",
    "a, b -> a - k, b if b > #",
    "a, b -> a, b - #*k",
    "a, b -> a - #*j, b - #*k",
    "a, b -> a - j, b - k for j in 0..a for k in 0..b if j + k > 0",
    "a, b -> a - j - k, b - #*j",
    "a, b, c -> a - k, b - #*k, c - k",
    "a, b, c -> a - i, b - j, c - k",
    "a, b, c -> a - j, b - j - k, c - k for j in 0..a",
    "a -> a - k for k in {#, # + 2, 33 + #}",
    "a -> a - k^2",
    "a, b -> a - #, b - k for k in 0..#",
    "a, b -> a - j, b - k for j in 0..3 for k in 1..3",
    "a, b -> a - k - #, b - k",
    "a, b, c -> a - 1, b, c - #",
    "a -> a - k if 2*k <= a",
    "a -> a / (1 + #)",
    "a -> 0, a - #",
    "a, b -> a - k*b, b",
    "a, b -> b, a % b if b > 0",
    "a, b -> a if b < a",
    "a -> a - j - 2*k",
    "a -> a - count",
    "a -> a - k if a = index or index = length",
    "a -> a - index",
    "a -> b",
    "a -> a - k for k in # + 1..a",
    "a -> a - #*k - # if k < a",
    "a, b -> a - k, b - l if k <= l < #*k + #",
    "a, b -> a - k, b - l for k in 0..a for l in 0..b if abs(k - l) <= #",
    "a, b -> a - k, b - l if k != l",
    "a, b -> a - k, b - k if k < a and k < b",
    "a, b -> a - k, b - #*k if k <= min(a - #, b)",
    "a, b -> a - k, b if a - k >= b + #",
    "a, b -> a - k, b - k if k >= # and a > b",
    "a, b -> a - j, b - k for j in {1, # + 1} if a - j <= 9",
    "a, b -> a - k, b - k if not (k = a or k >= b - #)",
    "a, b -> a - k, b - l if k <= l <= (2 + #)*k // (1 + #)",
    "a, b -> a - k, b - l for l in k..3*k // 2 + #",
    "a, b, c -> a - i, b - j, c - j - # if i <= j or i > 2*j",
    "each a -> a - #*k",
    "each a -> a - k if size = # and a > 1",
    "a -> a - p if prime(p)",
    "a -> a - d for d in divisors(a)",
    "a, b -> a - d, b - k for d in divisors(6*#)",
    "a -> a - k if a = smallest",
    "a -> a - k if a <= smallest + #",
    "a -> a - sqrt(a)",
    "a, b -> a - ones(k), b - lcm(k, #)",
    "parameters: s = # \n a, b -> a - k, b - l if k <= l < s*k + 1",
];

fn any_rules() -> impl Strategy<Value = Rules> {
    let rule = (select(SHAPES), 1..4u32, 1..3u32).prop_map(|(shape, first, other)| {
        shape.replacen('#', &first.to_string(), 1).replace('#', &other.to_string())
    });
    (select(&["heaps", "heaps", "line", "ring"][..]), prop::collection::vec(rule, 1..4)).prop_filter_map(
        "the rules must suit the piles",
        |(piles, rules)| {
            let text = format!("piles: {piles}\n{}", rules.join("\n"));
            Rules::parse("random", &text).ok().filter(|rules| !rules.splits())
        },
    )
}

fn any_domain(places: bool) -> impl Strategy<Value = Domain> {
    let boxes: &[(u32, u32)] = if places {
        &[(1, 300), (2, 40), (3, 9), (4, 4), (6, 2)]
    } else {
        &[(1, 600), (2, 50), (3, 14), (4, 7), (6, 4)]
    };
    (select(boxes), 0..4).prop_map(|((piles, height), kind)| match kind {
        0 => Domain::up_to(height + 3).piles(piles),
        1 => Domain::under(&Vec::from_iter((1..=piles).map(|j| 1 + 2 * height / (j * j)))),
        _ => Bounds::new(piles, height).into(),
    })
}

fn plainly(request: Generator) -> Vec<u8> {
    bytes(request.tuning(Tuning { kernel: Some(KernelChoice::General), ..Tuning::default() }))
}

/// Each case is solved by the kernel for rules, if that kernel makes an offer. Nearly all must have an offer, and
/// each method must have its share of them.
#[test]
fn random_rules_give_the_bytes_of_the_plain_interpreter() {
    const CASES: u32 = 400;
    let cases = (
        any_rules().prop_flat_map(|rules| (Just(rules.clone()), any_domain(rules.order().has_places()))),
        (select(&PLAYS[..]), select(&METRICS[..]), select(Vectors::available())),
        (1..4usize, 100..2000u64, any::<bool>()),
    );
    let methods = RefCell::new(Vec::new());
    let mut runner = TestRunner::new(ProptestConfig { max_shrink_iters: 20, ..seeded(CASES) });
    let result = runner.run(&cases, |((rules, domain), (play, metric, vectors), (threads, stage, stops))| {
        let (request, folder) =
            (Generator::over(&rules, domain).play(play).metric(metric), tempfile::tempdir().unwrap());
        let tuning = Tuning { kernel: Some(KernelChoice::Lattice), vectors: Some(vectors), ..small(stage) };
        let tuned = request.clone().threads(threads).tuning(tuning).folder(&folder);
        methods.borrow_mut().push(tuned.estimate().method.unwrap());
        if stops {
            _ = tuned.run_with(|event| match event {
                Event::Progress { solved, positions, .. } if 2 * solved > positions => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            });
        }
        let fast = std::fs::read(tuned.run().unwrap().path()).unwrap();
        prop_assert!(fast == plainly(request), "{}", rules.text());
        Ok(())
    });
    result.unwrap();
    let share = |is_it: &dyn Fn(&str) -> bool| {
        methods.borrow().iter().filter(|it| is_it(it)).count() as f64 / f64::from(CASES)
    };
    assert!(share(&|method| method == "each move in turn") < 0.25);
    for (method, least) in [("rays", 0.4), ("quadrants", 0.15), ("runs", 0.2), ("for line", 0.05)] {
        assert!(share(&|it| it.contains(method)) > least, "too few cases use {method}");
    }
}

/// However Nim is written, it gets Nim's kernel; and what is nearly Nim does not.
#[test]
fn the_kernel_follows_from_the_moves_and_not_from_a_name() {
    let method =
        |game: &dyn Game| Generator::new(game, Bounds::new(12, 15)).metric(Metric::Margin).estimate().method;
    let of_nim = method(&game("nim"));
    for (text, is_nim) in [
        ("a -> a - k", true),
        ("heap -> left for left in 0..heap - 1", true),
        ("a -> a - 2*k\na -> a - k if k <= a", true),
        ("a -> a - k if k < a", false),
        ("a -> a - k if a > 1", false),
        ("a -> a - k\na, b -> a - 1, b - 1", false),
    ] {
        assert_eq!(method(&Rules::parse("other", text).unwrap()) == of_nim, is_nim, "{text}");
    }
    let one_heap =
        Generator::new(&BuiltIn::NIM, Bounds::new(1, 300_000)).play(Play::Normal).metric(Metric::Grundy);
    assert!(one_heap.estimate().method != of_nim);
}

#[test]
fn a_size_with_which_no_work_is_done_is_refused() {
    let (chomp, none) = (game("chomp"), Tuning::default());
    for tuning in [
        Tuning { block: Some(0), ..none },
        Tuning { grain: Some(0), ..none },
        Tuning { stage: Some(0), ..none },
    ] {
        let folder = tempfile::tempdir().unwrap();
        let error =
            Generator::new(&chomp, Bounds::new(6, 6)).tuning(tuning).folder(&folder).run().unwrap_err();
        assert!(error.to_string().contains("at least 1 position"), "{error}");
    }
}

#[test]
fn the_methods_follow_from_the_shape() {
    let folder = tempfile::tempdir().unwrap();
    let method = |game: &dyn Game, piles, metric, memory| {
        let request = Generator::new(game, Bounds::new(piles, 60)).metric(metric).memory(memory);
        let tuning = Tuning { kernel: Some(KernelChoice::Lattice), ..Tuning::default() };
        request.tuning(tuning).folder(&folder).estimate().method.unwrap()
    };
    let cases = [
        ("a, b -> a - 3*n, b - 2*n if a > b", Metric::Grundy, "rays"),
        ("a -> b for b in 0..a\na -> a - k if k <= a", Metric::Remoteness, "rays"),
        (
            "piles: ring\na, b -> a - j, b - k for j in 0..a for k in 0..b if j + k > 0",
            Metric::Outcome,
            "rays, quadrants",
        ),
        ("a, b -> a - k, b - l if k <= l < 2*k + 2", Metric::Margin, "rays, quadrants"),
        ("a, b -> a - k, b - k if k < a and k < b", Metric::Grundy, "rays"),
        ("a, b -> a - k, b - l if abs(k - l) < 3", Metric::Outcome, "rays"),
        ("a, b -> a - k, b - k if not (k = a or k = b)", Metric::Outcome, "rays"),
        ("a, b -> a - k, b - l if k <= l <= 3*k // 2", Metric::Outcome, "rays, quadrants"),
        ("a -> a - k for k in 3..a", Metric::Margin, "rays"),
        ("a -> a - k^2\na -> a / 2", Metric::Margin, "runs"),
        ("a, b -> a - j^2, b - k^2", Metric::Margin, "runs"),
        ("a, b -> a - j^2, b - k^2", Metric::Outcome, "pushing from losses"),
        ("a -> a - k\na -> a - count", Metric::Margin, "rays, each move in turn for line 2"),
        ("a -> a - count", Metric::Margin, "each move in turn"),
    ];
    let parsed = |text| Rules::parse("shaped", text).unwrap();
    for (text, metric, expected) in cases {
        assert_eq!(method(&parsed(text), 4, metric, 1 << 30), expected, "{text}");
    }
    assert!(method(&parsed(cases[0].0), 4, Metric::Grundy, 1 << 20).starts_with("runs"));
    let band = parsed("a, b -> a - k, b - l if abs(k - l) < 200");
    let wide = Generator::new(&band, Bounds::new(2, 3000)).metric(Metric::Outcome).folder(&folder);
    assert_eq!(wide.estimate().method.unwrap(), "rays");
    assert_eq!(method(&game("wythoff"), 2, Metric::Margin, 1 << 30), "rays");
    assert_eq!(method(&game("moore:2"), 4, Metric::Margin, 1 << 30), "rays, quadrants");
}

#[test]
fn built_in_games_keep_their_bytes() {
    for (name, piles, height) in
        [("wythoff", 2, 40), ("moore:2", 4, 8), ("moore:3", 5, 4), ("subtract:1,3,4", 4, 12)]
    {
        for metric in METRICS {
            let game = game(name);
            let request =
                || Generator::new(&game, Bounds::new(piles, height)).metric(metric).play(Play::Misere);
            assert!(bytes(request().threads(3).tuning(small(300))) == plainly(request()), "{name} {metric}");
        }
    }
}

#[test]
fn the_search_of_large_sets_skips_only_full_words() {
    let wythoff = game("wythoff");
    let request = || Generator::new(&wythoff, Bounds::new(2, 400)).metric(Metric::Grundy);
    assert!(bytes(request().threads(3)) == plainly(request()));

    // One heap of Nim has its size as its value, past the first word of a summary.
    let nim = Rules::parse("nim", "piles: line\na -> a - k").unwrap();
    let table = Table::from_bytes(bytes(Generator::new(&nim, Bounds::new(1, 9000)))).unwrap();
    assert!((0..=9000).all(|heap| table.probe(&[heap]).unwrap().grundy() == Some(heap.into())));
}

#[test]
fn a_fault_stops_a_run_on_any_path() {
    for text in [
        "a -> a - k if 6 / (a - 7) < 9",
        "a -> a - 1\na, b -> a - abs(6 / (a - 7)), b",
        "a -> a - abs(6 / (a - 7))",
    ] {
        let (rules, folder) = (Rules::parse("faulty", text).unwrap(), tempfile::tempdir().unwrap());
        let error = Generator::new(&rules, Bounds::new(3, 9)).folder(&folder).run().unwrap_err().to_string();
        assert!(error.contains("division by zero, at the position 7"), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn the_example_games_agree_with_their_theory() {
    type Losing = fn(&[u32]) -> bool;
    fn xor(heaps: &[u32], value: fn(u32) -> u32) -> u32 {
        heaps.iter().fold(0, |all, &heap| all ^ value(heap))
    }
    fn halves(heap: u32) -> u32 {
        if heap.is_multiple_of(2) { heap / 2 } else { halves(heap / 2) }
    }
    let boxed = |piles, height| Domain::from(Bounds::new(piles, height));
    let theory: [(&str, Domain, Losing); 14] = [
        // Dawson's Kayles, OEIS A002187 moved up by one.
        ("bowling", Domain::up_to(12), |heaps| {
            xor(heaps, |heap| [0, 0, 1, 1, 2, 0, 3, 1, 1, 0, 3, 3, 2][heap as usize]) == 0
        }),
        ("bachet", boxed(2, 30), |heaps| xor(heaps, |heap| heap % 11) == 0),
        ("circular-nim", boxed(4, 4), |at| at[..2] == at[2..]),
        ("discard", boxed(1, 30), |heaps| heaps.iter().sum::<u32>().is_multiple_of(2)),
        ("divisors", boxed(3, 20), |heaps| xor(heaps, u32::trailing_zeros) == 0),
        ("doubles", boxed(3, 20), |heaps| xor(heaps, |heap| heap % 3) == 0),
        // The mover loses where the ratio of the heaps is below the golden ratio.
        ("euclid", boxed(2, 30), |heaps| !matches!(*heaps, [a, b] if a * a > a * b + b * b)),
        ("halves", boxed(3, 20), |heaps| xor(heaps, halves) == 0),
        ("knight", boxed(2, 20), |at| {
            let (near, far) = (at[0].min(at[1]), at[0].max(at[1]));
            near % 3 == 0 || near % 3 == 1 && far == near
        }),
        ("last-match", boxed(1, 30), |heaps| heaps.iter().sum::<u32>() % 4 == 1),
        ("necklace", boxed(2, 12), |at| {
            [[0, 0], [1, 2], [3, 5], [4, 7], [6, 10]].contains(&[at[0].min(at[1]), at[0].max(at[1])])
        }),
        ("primes", boxed(1, 54), |heap| [0, 1, 9, 10, 25, 34, 35, 49].contains(&heap.iter().sum())),
        ("queens", boxed(2, 12), |heaps| [&[][..], &[2, 1], &[5, 3], &[7, 4], &[10, 6]].contains(&heaps)),
        ("steps", Domain::up_to(9).piles(4), |coins| coins[0] == coins[2]),
    ];
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    for (name, domain, losing) in theory {
        let game = game_named(folder.join(format!("{name}.game"))).unwrap();
        assert_eq!(game.name(), name);
        for entry in &Table::from_bytes(bytes(Generator::over(&game, domain))).unwrap() {
            let (position, value) = entry.unwrap();
            assert_eq!(value.outcome() == Outcome::Loss, losing(&position), "{name}: {position:?}");
        }
    }
}

#[test]
fn an_argument_is_a_name_or_a_rule_file() {
    let (folder, text) = (tempfile::tempdir().unwrap(), "play: misère\r\na → a − k");
    let write = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for path in [write("one.GAME", &utf16), write("one.txt", text.as_bytes())] {
        assert_eq!(rule_file(&path).unwrap(), Rules::parse("one", text).ok());
        assert_eq!(game_named(&path).unwrap().default_play(), Play::Misere);
    }
    assert_eq!(game_named("Moore:2").unwrap().parameters(), "2");
    for other in [write("notes.txt", b"some notes"), write("table.hbt", b"a -> 0"), "nim".into()] {
        assert_eq!(rule_file(other).unwrap(), None);
    }
    assert!(matches!(game_named("missing.game"), Err(Error::Io { .. })));
    assert!(game_named("hopscotch").is_err_and(|error| error.to_string().contains("rule file")));
    assert!(
        rule_file(write("bad.game", b"a ->")).unwrap_err().to_string().contains("bad.game, line 1, column 5")
    );
}
