//! How each metric follows from a position's children, for a solver to match on.

use super::metric::Metric;

/// A form of the recurrence. Unlike [`Metric`] this list is closed, so a solver does not compile until it has dealt
/// with a new form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recurrence {
    /// The best child has the least cell, and the parent's cell is the top bit less that cell. If the counters are
    /// `counted`, the parent's total is added.
    LeastCell { counted: bool },
    /// One more than the least lost child, or if there is none than the greatest child.
    QuickestWin,
    /// The least number that no child has.
    Mex,
    /// The greatest of each move's points less the lead that the move leaves. Only the search has this form.
    GreatestLead,
}

impl Recurrence {
    pub fn of(metric: Metric) -> Self {
        match metric {
            Metric::Margin => Self::LeastCell { counted: true },
            Metric::Outcome => Self::LeastCell { counted: false },
            Metric::Remoteness => Self::QuickestWin,
            Metric::Grundy => Self::Mex,
            Metric::Lead => Self::GreatestLead,
        }
    }
}
