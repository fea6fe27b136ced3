//! The claims of `docs/reference/puzzles.md`.

use heapbase_core::text::widened;
use heapbase_core::text::{grouped, spaced};
use heapbase_lookup::{Bounds, BuiltIn, Filter, Game, Outcome, Table};

use super::claim::Claim;
use crate::error::Error;
use crate::proof::Proof;

/// A box that reaches the rule's odd case, which first shows at 18 piles.
pub const LARGE_BOX: Bounds = Bounds::new(30, 30);

/// The rule, and the margin of n piles of m, in a misère table of margins.
pub fn check(table: &Table) -> Result<[Claim; 2], heapbase_lookup::Error> {
    let (mut faults, mut losses, theorem) = (Vec::new(), 0u64, BuiltIn::WALDO.facts().theorem);
    for entry in table {
        let (row, value) = entry?;
        losses += u64::from(value.outcome() == Outcome::Loss);
        if theorem.map(|theorem| (theorem.outcome)(&widened(&row), table.info().play()))
            != Some(value.outcome())
        {
            faults.push(format!("{} is a {}", spaced(&row), value.outcome()));
        }
    }
    let found = format!("all {} losses, and nothing else", grouped(losses));
    let rule =
        Claim::without("complete_rule", "The complete rule gives every loss in the box.", &faults, found);

    let (mut faults, bounds) = (Vec::new(), table.info().bounds());
    for (n, m) in (1..=bounds.piles()).flat_map(|n| (1..=bounds.height()).map(move |m| (n, m))) {
        let expected = if n < m { n * m - n * (n + 1) / 2 } else { m * (n - m) };
        let value = table.probe(&vec![m; n as usize])?;
        if (value.outcome() == Outcome::Loss, value.margin()) != (n == m, Some(expected.into())) {
            faults.push(format!("{n} piles of {m} are \"{value}\", and the formula gives {expected}"));
        }
    }
    let claim = "The margin of n piles of m is nm - n(n+1)/2 for n < m, and otherwise m(n-m).";
    let found = format!("so it is, up to {} piles of {}", bounds.piles(), bounds.height());
    Ok([rule, Claim::without("equal_piles_margin", claim, &faults, found)])
}

/// The rule in tables of [`LARGE_BOX`], which are checked against the rules of the game too.
pub fn check_large(tables: &[Table]) -> Result<Claim, heapbase_lookup::Error> {
    let (mut faults, mut found) = (Vec::new(), Vec::new());
    for table in tables {
        match Proof::new(table).run() {
            Ok(_) => {
                let losses = table.count(Filter::new().outcome(Outcome::Loss))?;
                found.push(format!("{} {} losses", losses.grouped(), table.info().play()));
            }
            Err(Error::Lookup(error)) => return Err(error),
            Err(wrong) => faults.push(format!("in {}, {wrong}", table.info())),
        }
    }
    let claim = format!("The rule holds throughout {LARGE_BOX}, where its odd case shows, under both plays.");
    Ok(Claim::without("complete_rule_in_a_large_box", claim, &faults, found.join(", and ")))
}
