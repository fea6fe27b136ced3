//! Counts as a chart in text.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use heapbase_lookup::Count;

/// A longer list of counts is shown in ranges.
const ROWS: u128 = 32;
const BAR_WIDTH: f64 = 40.0;

/// `5,456 (12.50%)`.
pub fn with_share(count: &Count, all: &Count) -> String {
    format!("{} ({:.2}%)", count.grouped(), 100.0 * count.share_of(all))
}

/// Writes a bar for each few of the `numbers`, with the sum of their counts.
pub fn write_counts(
    out: &mut impl Write,
    numbers: RangeInclusive<i64>,
    counts: impl Iterator<Item = (i64, Count)>,
) -> io::Result<()> {
    let (least, greatest) = (i128::from(*numbers.start()), i128::from(*numbers.end()));
    let length = greatest.abs_diff(least) + 1;
    let step = length.div_ceil(ROWS);
    let mut rows = vec![Count::default(); length.div_ceil(step) as usize];
    counts.for_each(|(number, count)| rows[(least.abs_diff(number.into()) / step) as usize] += &count);
    let most = rows.iter().max().cloned().unwrap_or_default();
    let (digits, to) =
        ((greatest + 1).to_string().len().max(least.to_string().len()), if least < 0 { " to " } else { "-" });
    let (label_width, count_width) = (2 * digits + to.len(), most.grouped().len());
    for (count, row) in rows.iter().zip(0..) {
        let first = least + row * step as i128;
        let last = greatest.min(first + step as i128 - 1);
        let label = if first == last { first.to_string() } else { format!("{first}{to}{last}") };
        let bar =
            "#".repeat(((BAR_WIDTH * count.share_of(&most)).ceil() as usize).max(usize::from(*count != 0)));
        writeln!(
            out,
            "{}",
            format!("  {label:>label_width$}  {:>count_width$}  {bar}", count.grouped()).trim_end()
        )?;
    }
    Ok(())
}
