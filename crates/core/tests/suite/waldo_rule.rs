//! The rule of `docs/reference/puzzles.md`: its test rows, its two forms, and its lemmas on short lists.

use heapbase_core::domain::mix;
use heapbase_core::{BuiltIn, Game, Outcome, Play, parse_position};

type Runs = [(u32, u32)];

const PLAYS: [Play; 2] = [Play::Misere, Play::Normal];

fn ruled(row: &[u32], play: Play) -> Outcome {
    (BuiltIn::WALDO.facts().theorem.unwrap().outcome)(&heapbase_core::text::widened(row), play)
}

/// The rule's first form, word for word.
struct Rule {
    misere: bool,
}

impl Rule {
    fn marked(&self, w: &Runs) -> bool {
        w.split_first().map_or(!self.misere, |(&(g, c), v)| g == c && self.a(g, v))
    }

    fn a(&self, p: u32, w: &Runs) -> bool {
        let Some((&(g, c), v)) = w.split_first() else { return self.misere };
        match c % (p + g) {
            _ if c == g => self.d(p, g, v),
            x if x == g => self.b(p, g, v),
            0 => !self.b(g, p, v),
            x => x < g,
        }
    }

    fn b(&self, p: u32, a: u32, w: &Runs) -> bool {
        self.a(p + a, w) || self.d(p, a, w)
    }

    fn d(&self, p: u32, a: u32, w: &Runs) -> bool {
        let Some((&(g, c), v)) = w.split_first() else { return !self.misere };
        let (t, k) = (a + 1, (c - 1) / (a + 1));
        let r = c - k * t;
        let odd = (p, a) == (2, 2)
            && matches!(v, [(1, 3), (1, 4), (1, 3..), ..])
            && (self.misere || v != [(1, 3), (1, 4), (1, 3)]);
        match () {
            _ if g > 1 || c <= p || (r == t && !self.thin(v)) => false,
            _ if c == p + 1 && c <= t + 1 && self.d(a, c, v) => false,
            _ if p > 1 => c <= t || (c == t + 1 && !v.is_empty() && !odd && self.d(p, t, v)),
            _ if k == 0 || k + 2 < r => true,
            _ if k + 2 == r => !self.b(a, 2, v),
            _ => r == 2 && 2 <= k && k <= t && self.a(t + 1, v),
        }
    }

    fn thin(&self, w: &Runs) -> bool {
        w.first().is_none_or(|&(g, c)| c < g || (!self.misere && w == [(g, g)]))
    }
}

fn row_of(w: &Runs) -> Vec<u32> {
    let mut row = Vec::new();
    for &(g, c) in w {
        row.extend(vec![row.last().unwrap_or(&0) + g; c as usize]);
    }
    row.reverse();
    row
}

fn lifts(p: u32, w: &Runs) -> Vec<Vec<(u32, u32)>> {
    let Some((&(g, c), v)) = w.split_first() else { return vec![vec![]] };
    let within = (0..c).map(|i| if i == 0 { vec![(g + p, c)] } else { vec![(g, i), (p, c - i)] });
    let later = lifts(p, v).into_iter().map(|lift| [&[(g, c)], &lift[..]].concat());
    within.map(|start| [&start, v].concat()).chain(later).collect()
}

/// Seeded lists, of the small gaps that keep the rule going; every eighth is near the odd case.
fn lists(count: u64) -> impl Iterator<Item = Vec<(u32, u32)>> {
    (0..count).map(|seed| {
        let draw = |salt: u64, choices: u64| (mix(mix(seed) ^ salt) % choices) as u32;
        let run = |i: u32| {
            let (i, most) = (u64::from(i), if draw(1, 3) == 0 { 14 } else { 5 });
            ([1, 1, 1, 1, 2, 2, 3, 4][draw(10 + i, 8) as usize], 1 + draw(20 + i, most))
        };
        let odd = [(1, 4), (1, 3), (1, 4), (1, 2 + draw(2, 3))];
        let start = if seed % 8 == 0 { &odd[draw(3, 2) as usize..] } else { &[] };
        start.iter().copied().chain((0..draw(0, 6)).map(run)).collect()
    })
}

#[test]
fn the_test_rows_of_the_manual() {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/puzzles.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let lines = manual.lines().filter(|line| line.ends_with("win |") || line.ends_with("loss |"));
    let cells: Vec<&str> = lines.flat_map(|line| line.trim_matches('|').split('|')).map(str::trim).collect();
    assert_eq!(cells.len(), 24 * 3);
    for case in cells.chunks(3) {
        let row = parse_position(&case[0].replace("empty", "0")).unwrap();
        assert_eq!(PLAYS.map(|play| ruled(&row, play).name()), case[1..], "{row:?}");
    }
}

#[test]
fn the_loop_is_the_rule() {
    for (w, start) in lists(60_000).zip([&[(1, 1)][..], &[(2, 2)], &[(2, 2), (2, 2)]].into_iter().cycle()) {
        let w = [start, &w].concat();
        for play in PLAYS {
            let marked = Rule { misere: play == Play::Misere }.marked(&w);
            assert_eq!(ruled(&row_of(&w), play) == Outcome::Loss, marked, "{w:?}, {play}");
        }
    }
}

#[test]
fn the_lemmas_hold_on_short_lists() {
    for (w, rule) in lists(3_000).flat_map(|w| [true, false].map(|misere| (w.clone(), Rule { misere }))) {
        for (p, a) in (1..=4).flat_map(|p| (1..=4).map(move |a| (p, a))) {
            let (lifts, case) = (lifts(p, &w), (p, a, &w, rule.misere));
            assert!(!(rule.a(p + a, &w) && rule.d(p, a, &w)), "lemma 1: {case:?}");
            assert!(!rule.thin(&w) || rule.b(p, a, &w), "lemma 1: {case:?}");
            let first = a == 1 && matches!(&w[..], [(1, 2 | 6), v @ ..] if rule.thin(v));
            let second = a == 2 && matches!(w[..], [(1, 3), (1, 4), ..]) && rule.d(2, 2, &w[1..]);
            assert!(w.is_empty() || first || rule.d(a, 1, &w) == second, "lemma 2: {case:?}");
            assert_eq!(lifts.iter().all(|lift| rule.b(1, a, lift)), rule.thin(&w), "lemma 3: {case:?}");
            assert_eq!(rule.d(p, a, &w), !lifts.iter().any(|lift| rule.a(a, lift)), "lemma 4: {case:?}");
            assert_eq!(rule.a(p, &w), !lifts.iter().any(|lift| rule.marked(lift)), "lemma 5: {case:?}");
        }
    }
}

#[test]
fn huge_piles_and_trailing_zeros() {
    assert_eq!(ruled(&[u32::MAX, 1, 0, 0], Play::Misere), Outcome::Loss);
    assert_eq!(ruled(&[u32::MAX; 3], Play::Normal), Outcome::Win);
}
