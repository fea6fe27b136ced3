//! Gives each thread its view of the lines and of the stage's cells.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::Range;

use super::order::{Share, SolveOrder};
use crate::simd::Shared;

impl SolveOrder<'_> {
    /// Calls `solve` on each share of `stage`, with all the `lines` and all the cells of the stage. A share touches
    /// only its own cells, and the lines that its walk names.
    pub(super) fn each_share_with<L: Send, C: Send>(
        &self,
        stage: Range<u64>,
        (lines, cells): (&mut [L], &mut [C]),
        solve: impl Fn(Share, &[Cell<L>], &[Cell<C>]) + Sync,
    ) {
        let (lines, cells) = (Shared::new(lines), Shared::new(cells));
        // SAFETY: a walk names only the lines of its share's positions. The shares in hand at once have no position
        // and no line in common, and are joined before any others begin.
        self.each_share(stage, &|share| unsafe { solve(share, lines.view(), cells.view()) });
    }
}
