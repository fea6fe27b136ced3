//! The language of rule files: what a text means, what is refused, and what is told from its shape.

mod random;
mod reading;
mod wide;

use std::collections::BTreeSet;

use heapbase_core::game::{Length, complete, describe_move, steps};
use heapbase_core::{Game, Order, Play, Position, Rules};
use proptest::prelude::*;

fn rules(text: &str) -> Rules {
    Rules::parse("test", text).unwrap_or_else(|error| panic!("{error}"))
}

fn stored(text: &str) -> Rules {
    Rules::stored("test", text).unwrap_or_else(|error| panic!("{error}"))
}

fn plain(order: Order, piles: &[u32]) -> Vec<u32> {
    let mut piles = piles.to_vec();
    if order == Order::Heaps {
        piles.retain(|&heap| heap > 0);
        piles.sort_unstable_by(|a, b| b.cmp(a));
    }
    piles
}

fn children(game: &Rules, position: &[u32]) -> BTreeSet<Vec<u32>> {
    let mut children = BTreeSet::new();
    game.try_moves(position, &mut |child| _ = children.insert(plain(game.order(), child))).unwrap();
    children
}

#[test]
fn moves_are_those_of_the_language() {
    type Piles = &'static [u32];
    let cases: &[(&str, Piles, &[Piles])] = &[
        ("a -> a - k", &[2, 2], &[&[2], &[2, 1]]),
        ("a, b -> a - k, b - k", &[3], &[]),
        ("a, b -> a - k*b, b if k*b < a", &[7, 2], &[&[2, 1], &[3, 2], &[5, 2]]),
        ("a -> b, a - b if 2*b < a", &[6], &[&[4, 2], &[5, 1]]),
        ("a -> b, a - b for b in 0..a", &[2], &[&[1, 1]]),
        ("a, b -> b, a", &[2, 1], &[]),
        ("a, b -> a", &[3, 2, 2], &[&[2, 2], &[3, 2]]),
        ("a -> () if a = 2k", &[3, 2], &[&[3]]),
        ("a -> a - 2^k", &[100], &[&[36], &[68], &[84], &[92], &[96], &[98]]),
        ("a -> a - k if a = largest and k <= count", &[5, 1], &[&[3, 1], &[4, 1]]),
        ("a -> a - k if not has(a - k)", &[3, 1], &[&[1], &[2, 1], &[3]]),
        ("a -> a / k", &[2], &[&[1]]),
        ("a -> a / k", &[2, 2], &[&[2], &[2, 1]]),
        ("a -> a - k for k in {1, total - 3} if 1 <= k < 3 or k = 9", &[5], &[&[3], &[4]]),
        ("a -> a + -7 // 2 + (7 % -3) + -7 % 3", &[10], &[&[6]]),
        ("a -> -2^2 + 2^3^2 // 100 + abs(1 - a) - gcd(a, 6, 4) - xor(1, 2)", &[10], &[&[5]]),
        ("a -> max(1, 2, min(a, 3))", &[10], &[&[3]]),
        ("a -> a - j - k for j in 0..k if k < 2", &[5], &[&[3], &[4]]),
        ("piles: line\na, b -> a - k, b + k", &[1, 0, 1], &[&[0, 1, 1]]),
        ("piles: line\na -> a - 1 if index = length", &[1, 0, 1], &[&[1, 0, 0]]),
        ("piles: ring\na, b -> a - 1, b - 1", &[1, 0, 1], &[&[0, 0, 0]]),
        ("piles: ring\na, b -> 0, 0", &[1], &[]),
        ("piles: line\na -> 0 if has(0)", &[2, 0], &[&[0, 0]]),
    ];
    for (text, position, expected) in cases {
        assert_eq!(Vec::from_iter(children(&rules(text), position)), *expected, "{text}");
    }
}

#[test]
fn pasted_text_reads_the_same() {
    let clean = rules("piles: ring\nplay: misere\na, b -> a - 2*k, b - k^2 if 1 <= k != 3 and a >= b = 2");
    assert_eq!((clean.order(), clean.default_play()), (Order::Ring, Play::Misere));
    for text in [
        "\u{feff}Piles : RING\r\nPLAY: Misère # so\r\n\r\n(a, b) → (a − 2k, b − k²) if 1 ≤ k ≠ 3 and a ≥ b == 2\r\n",
        "[a,b]->[a–2×k,b-k**2], IF 1⩽k<>3 && a>=b=2\rplay = mise\u{300}re\rpiles:\u{a0}ring",
        "piles: ring\nplay: misere\n\tx₁, x₂ ↦ (x₁ - 2·n), (x₂ - n^2) if 1 <= n != 3 if x₁ >= x₂ = 2",
    ] {
        assert_eq!(rules(text), clean, "{text}");
    }
    assert_eq!(rules("\u{feff}a -> 0\r\n").text(), "a -> 0\n");
    assert_ne!(rules("a -> a - 1"), rules("a -> a - 2"));
}

#[test]
fn a_mistake_is_shown_in_its_line() {
    let error = Rules::parse("nim.game", "# Nim\n\ta → a − * k").unwrap_err();
    let shown = "nim.game, line 2, column 10: expected a number, a name or `(`, but found `*`";
    assert_eq!(error.to_string(), format!("{shown}\n     a → a − * k\n             ^"));

    let (brackets, products) = (format!("a -> {}", "(".repeat(9999)), format!("a -> a{}", "*a".repeat(9999)));
    let (many, long) = ("a -> 0\n".repeat(257), "#".repeat(65537));
    for (text, line, column, reason) in [
        ("", 1, 1, "no rule"),
        ("a a - k", 1, 3, "expected `->`"),
        ("a ->", 1, 5, "such as 0"),
        ("a, a -> a", 1, 4, "named twice"),
        ("total -> 0", 1, 1, "cannot be a name"),
        ("a, b -> a - kb, b", 1, 13, "unknown name `kb`"),
        ("a -> log(a)", 1, 6, "no function"),
        ("a -> min(a)", 1, 6, "two numbers"),
        ("a -> (a - k", 1, 12, "expected `)`"),
        ("a -> a - 1,000", 1, 12, "1000"),
        ("a -> a - 1.5", 1, 11, "whole"),
        ("a -> a - 99999999999999999999", 1, 10, "64 bits"),
        ("a -> a - k if a % 2", 1, 15, "expected a condition"),
        ("a -> a < 2", 1, 6, "expected a number"),
        ("a -> 0 for a in 1..2", 1, 12, "already"),
        ("a -> j for j in 1..k for k in 1..2", 1, 17, "before it"),
        ("a -> 0 if index = 1", 1, 11, "piles: line"),
        ("a -> 0, 0\npiles: line", 1, 6, "as many results"),
        ("piles: grid", 1, 8, "heaps, line, ring"),
        ("piles: line\npiles: ring", 2, 1, "twice"),
        ("order: line", 1, 1, "unknown setting"),
        ("a -> \u{1b}", 1, 6, "`\\u001b`"),
        (&brackets, 1, 71, "64 deep"),
        (&products, 1, 6, "64 deep"),
        (&many, 257, 1, "256 rules"),
        (&long, 1, 1, "64 KiB"),
    ] {
        let error = Rules::parse("test", text).unwrap_err();
        assert_eq!((error.line(), error.column()), (line, column), "{error}");
        assert!(error.to_string().contains(reason) && error.to_string().len() < 400, "{error}");
    }
}

#[test]
fn a_fault_names_the_line_and_the_position() {
    for (text, cause) in [
        ("a -> a / (a - 5)", "division by zero"),
        ("a -> a - 1 if a^a^a > 0", "overflow"),
        ("a -> a * 4000000000", "overflow"),
        ("a -> 2^(1 - a)", "negative power"),
        ("a -> k % 2 for k in 1..10^15", "steps of work"),
    ] {
        let fault = rules(&format!("\n{text}")).try_moves(&[5, 2], &mut |_| {}).unwrap_err().to_string();
        assert!(
            fault.starts_with("test, line 2: ") && fault.contains(cause) && fault.ends_with("5 2"),
            "{fault}"
        );
    }
    let game = rules("a -> a - 1\na -> a + 1");
    assert_eq!(game.blame(&[2, 2], &[3, 2]).as_deref(), Some("test, line 2"));
    assert_eq!(game.blame(&[2, 2], &[2]), None);
}

#[test]
fn the_shape_tells_what_holds() {
    use Length::{Total, TwiceTotal, Unbounded};
    for (text, splits, heapwise, length, raises) in [
        ("a -> a - k", false, true, Total, false),
        ("a -> a - k*(k + 1)/2\na -> a - 2^k\na -> a - k^2", false, true, Total, false),
        ("a -> k if k < a\na -> a / 2\na -> max(a - 5, 0)", false, true, Total, false),
        ("a -> a / k", false, false, Total, false),
        ("a -> a - k if a = largest", false, false, Total, false),
        ("a, b -> b, a - k*b", false, false, Total, false),
        ("a, b -> a % b, gcd(a, b)", false, false, Total, false),
        ("a -> b, a - b - k for k in {1, 2} for b in 0..a", true, true, Total, false),
        ("a -> b, a - b if 2*b < a", true, true, TwiceTotal, false),
        ("a, b -> a - k, b + k if b + k < a", true, false, Unbounded, false),
        ("piles: ring\na, b -> a - j, b - k for j in 0..a for k in 0..b", false, false, Total, false),
        ("piles: line\na, b -> a - k, b + k", true, false, Unbounded, false),
        ("piles: line\nn, m -> n - k, min(2*k, n - k) for k in 1..m", true, false, Unbounded, false),
        ("piles: line\na, b -> a - k, b + 2*k", true, false, Unbounded, true),
    ] {
        let game = rules(text);
        let told = (game.splits(), game.heapwise(), game.facts().length, game.facts().raises_total);
        assert_eq!(told, (splits, heapwise, length, raises), "{text}");
    }
    assert_eq!(rules("a -> a - k").most_moves(&[5, 0, 1_000_000_000]), Some(1_000_000_005));
}

#[test]
fn each_example_has_a_move() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    for file in folder.read_dir().unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let game = rules(&text);
        let position = complete(&game, &Position::new([7, 4])).unwrap();
        assert!(steps(&game, &position, 1000).unwrap().is_some_and(|moves| !moves.is_empty()), "{text}");
    }
}

#[test]
fn moves_have_words() {
    let (heaps, line) = (rules("a -> 0"), rules("piles: line\na -> 0"));
    for (game, to, words) in [
        (&heaps, &[4, 2][..], "take 3 from the heap of 7"),
        (&heaps, &[4, 2, 3], "split the heap of 7 into 4 and 3"),
        (&heaps, &[4, 2, 1], "take 2 from the heap of 7 and split the rest into 4 and 1"),
        (&heaps, &[5, 4], "move 2 from the heap of 7 to the heap of 2"),
        (&heaps, &[0, 2, 5], "take 2 from the heap of 7"),
        (&line, &[5, 4], "move 2 from pile 1 to pile 2"),
        (&line, &[6, 4], "take 1 from pile 1, and add 2 to pile 2"),
    ] {
        assert_eq!(describe_move(game, &[7, 2], to), words);
    }
}

/// An expression in `a`, `b`, `j` and `k`.
#[derive(Clone, Debug)]
enum Term {
    Name(usize),
    Number(i64),
    Pair(&'static str, Box<(Term, Term)>),
}

impl Term {
    fn any() -> impl Strategy<Value = Self> {
        let leaf = prop_oneof![3 => (0..4usize).prop_map(Self::Name), 1 => (0..4i64).prop_map(Self::Number)];
        let signs = &["-", "-", "-", "+", "*", "/", "%", "^", "min", "max", "xor"][..];
        leaf.prop_recursive(3, 6, 2, move |inner| {
            (prop::sample::select(signs), inner.clone(), inner)
                .prop_map(|(sign, a, b)| Self::Pair(sign, Box::new((a, b))))
        })
    }

    fn text(&self) -> String {
        match self {
            Self::Name(name) => ["a", "b", "j", "k"][*name].to_owned(),
            Self::Number(number) => number.to_string(),
            Self::Pair(sign, pair) if sign.len() > 1 => {
                format!("{sign}({}, {})", pair.0.text(), pair.1.text())
            }
            Self::Pair(sign, pair) => format!("({} {sign} {})", pair.0.text(), pair.1.text()),
        }
    }

    fn value(&self, names: [i64; 4]) -> Option<i64> {
        let (sign, a, b) = match self {
            Self::Name(name) => return Some(names[*name]),
            Self::Number(number) => return Some(*number),
            Self::Pair(sign, pair) => (*sign, pair.0.value(names)?, pair.1.value(names)?),
        };
        let quotient = (b != 0).then(|| (a as f64 / b as f64).floor() as i64);
        let value = match sign {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => quotient?,
            "%" => a - b * quotient?,
            "^" => a.checked_pow(b.try_into().ok()?)?,
            "min" => a.min(b),
            "max" => a.max(b),
            _ => a ^ b,
        };
        (value.abs() < 1 << 20).then_some(value)
    }
}

/// The children under `a, b -> terms[0], terms[1] for j in 0..3 if terms[2] <= terms[3]`, by the definition.
fn by_definition(order: Order, terms: &[Term; 4], position: &[u32]) -> Option<BTreeSet<Vec<u32>>> {
    let (mut children, n) = (BTreeSet::new(), position.len());
    let total = i64::from(position.iter().sum::<u32>());
    let pairs = (0..n * n).map(|pair| (pair / n, pair % n));
    for (a, b) in pairs.filter(|&(a, b)| if order == Order::Heaps { a != b } else { b == a + 1 }) {
        for (j, k) in (0..=3).flat_map(|j| (1..=total).map(move |k| (j, k))) {
            let names = [position[a].into(), position[b].into(), j, k];
            let values: Vec<i64> = terms.iter().map(|term| term.value(names)).collect::<Option<_>>()?;
            if values[0] >= 0 && values[1] >= 0 && values[2] <= values[3] {
                let mut child = position.to_vec();
                (child[a], child[b]) = (values[0] as u32, values[1] as u32);
                children.insert(plain(order, &child));
            }
        }
    }
    children.remove(position);
    Some(children)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(13), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_interpreter_and_the_prover_agree_with_the_definition(
        mut terms in [Term::any(), Term::any(), Term::any(), Term::any()],
        (line, lowering) in any::<(bool, bool)>(),
        positions in prop::collection::vec([0..6u32, 0..4, 1..4], 4),
    ) {
        for (name, term) in terms.iter_mut().enumerate().take(2).filter(|_| lowering) {
            *term = Term::Pair("-", Box::new((Term::Name(name), term.clone())));
        }
        let ([a, b, low, high], piles) = (terms.each_ref().map(Term::text), if line { "line" } else { "heaps" });
        let game = stored(&format!("piles: {piles}\na, b -> {a}, {b} for j in 0..3 if {low} <= {high}"));
        for position in positions.iter().map(|piles| plain(game.order(), piles)) {
            let Some(expected) = by_definition(game.order(), &terms, &position) else { continue };
            prop_assert_eq!(&children(&game, &position), &expected, "{}", game.text());
            prop_assert!(game.most_moves(&position) >= Some(expected.len() as u64));
            let total = |piles: &[u32]| piles.iter().sum::<u32>();
            for child in &expected {
                prop_assert!(game.splits() || child.iter().zip(&position).all(|(now, was)| now <= was));
                prop_assert!(game.facts().length != Length::Total || total(child) < total(&position));
                prop_assert!(!line || game.facts().raises_total || total(child) <= total(&position));
            }
        }
    }
}
