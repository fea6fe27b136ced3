//! "A Match Mystery", by H. E. Dudeney: misère Nim with thirty matches in three unequal heaps.

use heapbase_core::game::rules::query::Query;
use heapbase_core::text::{grouped, spaced};
use heapbase_lookup::{Bounds, Error, Filter, Outcome, Table};

use super::claim::Claim;
use crate::automaton::prove_losses;
use crate::error::Error as Wrong;

/// The box of the puzzle.
pub const THREE_HEAPS: Bounds = Bounds::new(3, 30);
/// A box with more heaps, for the binary rule.
pub const MANY_HEAPS: Bounds = Bounds::new(7, 15);

/// The binary rule with its exception, for three heaps.
const BINARY_RULE: &str = "largest > 1 and xor(a, b, c) = 0 or largest <= 1 and xor(a, b, c) != 0";

const PUBLISHED_LAYOUTS: [[u32; 3]; 13] = [
    [15, 14, 1],
    [15, 13, 2],
    [15, 12, 3],
    [15, 11, 4],
    [15, 10, 5],
    [15, 9, 6],
    [15, 8, 7],
    [14, 13, 3],
    [14, 11, 5],
    [14, 9, 7],
    [13, 11, 6],
    [13, 10, 7],
    [12, 11, 7],
];

const SAMPLE_GAME: [[u32; 3]; 11] = [
    [14, 11, 5],
    [8, 11, 5],
    [8, 11, 3],
    [8, 5, 3],
    [6, 5, 3],
    [4, 5, 3],
    [4, 5, 1],
    [4, 3, 1],
    [2, 3, 1],
    [2, 1, 1],
    [1, 1, 1],
];

/// What the tables say of the puzzle.
#[derive(Debug, serde::Serialize)]
pub struct Report {
    /// The layouts that the player to move loses.
    pub groupings: Vec<Vec<u32>>,
    /// How many layouts there are.
    pub layouts: usize,
    pub claims: Vec<Claim>,
}

/// Checks the claims against misère Nim tables of [`THREE_HEAPS`] and [`MANY_HEAPS`].
pub fn check(three: &Table, many: &Table) -> Result<Report, Error> {
    let layouts = three.select(Filter::new().total(30).piles(3).distinct()).collect::<Result<Vec<_>, _>>()?;
    let losses = layouts.iter().filter(|(_, value)| value.outcome() == Outcome::Loss);
    let mut groupings: Vec<Vec<u32>> = losses.map(|(heaps, _)| heaps.clone()).collect();
    groupings.sort_by(|a, b| b.cmp(a));
    let (count, layouts) = (groupings.len(), layouts.len());
    let as_published = groupings == PUBLISHED_LAYOUTS;

    let mut claims = vec![
        Claim::new(
            "thirteen_layouts",
            "Exactly the thirteen published layouts, of all 61, win for the second player.",
            as_published && layouts == 61,
            format!("{count} of {layouts} layouts, {}as published", if as_published { "" } else { "not " }),
        ),
        defence(
            three,
            "reply_to_14",
            "From 14 11 5, taking the whole 14 is punished by taking 6 from the 11.",
            &[[14, 11, 5], [0, 11, 5], [0, 5, 5]],
        )?,
        two_heaps(three)?,
        defence(
            three,
            "sample_game",
            "In the sample game from 14 11 5, the second player never lets go.",
            &SAMPLE_GAME,
        )?,
        defence(
            three,
            "reply_to_7",
            "From 12 11 7, taking 7 from the 12 is answered by taking 9 from the 11.",
            &[[12, 11, 7], [5, 11, 7], [5, 2, 7]],
        )?,
    ];
    claims.extend(binary_rule(&[three, many])?);
    claims.push(Claim::proof("nim_tables", &[three, many])?);
    Ok(Report { groupings, layouts, claims })
}

/// Proves that the losses of an `automaton` of three heaps are those of its game, misère Nim, and of the binary rule.
pub fn prove_every_size(automaton: &Table) -> Result<Claim, Error> {
    let rule = Query::condition(BINARY_RULE, 3, &[]).expect("the rule is a condition on three piles");
    let faults = match prove_losses(automaton, Some(&rule), &|_| Ok(())) {
        Ok(()) => Vec::new(),
        Err(Wrong::Lookup(error)) => return Err(error),
        Err(wrong) => vec![wrong.to_string()],
    };
    let claim = "The binary rule, with that exception, is true of three heaps of every size.";
    Ok(Claim::without(
        "binary_rule_at_every_size",
        claim,
        &faults,
        format!("proved, {}", automaton.storage_in_words()),
    ))
}

/// That each step of `game` is a move, and that the first player always faces a loss.
fn defence(table: &Table, name: &'static str, claim: &str, game: &[[u32; 3]]) -> Result<Claim, Error> {
    let mut faults = Vec::new();
    for step in game.windows(2) {
        if !table.moves(&step[0])?.iter().any(|made| made.to() == step[1]) {
            faults.push(format!("no move leads from {} to {}", spaced(&step[0]), spaced(&step[1])));
        }
    }
    let faced: Vec<&[u32; 3]> = game.iter().step_by(2).collect();
    for &heaps in &faced {
        if table.probe(heaps)?.outcome() != Outcome::Loss {
            faults.push(format!("{} is a win", spaced(heaps)));
        }
    }
    let faced: Vec<String> = faced.into_iter().map(|heaps| spaced(heaps)).collect();
    Ok(Claim::without(
        name,
        claim,
        &faults,
        format!("each step is legal, and these are losses: {}", faced.join(", ")),
    ))
}

fn two_heaps(table: &Table) -> Result<Claim, Error> {
    let (mut faults, mut count) = (Vec::new(), 0);
    for entry in table.select(Filter::new().piles(2)) {
        let (heaps, value) = entry?;
        if (value.outcome() == Outcome::Loss) != (heaps[0] == heaps[1] && heaps[0] > 1) {
            faults.push(format!("{} is a {}", spaced(&heaps), value.outcome()));
        }
        count += 1;
    }
    let claim = "Two heaps are a loss just when they are equal and larger than 1 1.";
    Ok(Claim::without("two_heaps", claim, &faults, format!("true of all {count} pairs")))
}

/// The rule where some heap exceeds 1, and its exception where none does.
fn binary_rule(tables: &[&Table]) -> Result<[Claim; 2], Error> {
    let (mut faults, mut counts) = ([vec![], vec![]], [0u64; 2]);
    for entry in tables.iter().copied().flatten() {
        let (heaps, value) = entry?;
        let only_ones = heaps.iter().all(|&heap| heap <= 1);
        let rule_is_right = (value.outcome() == Outcome::Loss) == is_balanced(&heaps);
        if rule_is_right == only_ones {
            faults[usize::from(only_ones)].push(format!("{} is a {}", spaced(&heaps), value.outcome()));
        }
        counts[usize::from(only_ones)] += 1;
    }
    Ok([
        Claim::without(
            "binary_rule",
            "A position is a loss when every power of two occurs an even number of times in the heaps.",
            &faults[0],
            format!(
                "true of all {} entries with a heap above 1, in boxes {THREE_HEAPS} and {MANY_HEAPS}",
                grouped(counts[0])
            ),
        ),
        Claim::without(
            "binary_rule_exception",
            "The binary rule has an exception, which Dudeney omits: where no heap exceeds 1, the reverse is true.",
            &faults[1],
            format!("reversed in all {} such entries: 1 1 is a win, and 1 1 1 a loss", counts[1]),
        ),
    ])
}

/// Whether every power of two occurs an even number of times in the heaps' binary forms.
fn is_balanced(heaps: &[u32]) -> bool {
    heaps.iter().fold(0, |sum, heap| sum ^ heap) == 0
}
