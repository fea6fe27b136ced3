//! A table's losses, in all and by total, however many they are.

use std::ops::ControlFlow;

use heapbase_lookup::{Count, ErrorKind, Filter, Outcome, Table};

use crate::error::Error;
use crate::survey::{Progress, Survey};

/// The losses with each total, from 0 to the greatest in the table.
#[derive(Clone, Debug)]
pub enum ByTotal {
    Read(Vec<u64>),
    Counted(Vec<Count>),
}

impl ByTotal {
    pub fn iter(&self) -> Box<dyn ExactSizeIterator<Item = Count> + '_> {
        match self {
            Self::Read(counts) => Box::new(counts.iter().copied().map(Count::from)),
            Self::Counted(counts) => Box::new(counts.iter().cloned()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Losses {
    pub all: Count,
    /// `None` for a diagram with too many totals to count them all.
    pub by_total: Option<ByTotal>,
}

impl Losses {
    /// Counts the losses without visiting them where the table can do that, and else reads every cell.
    pub fn of(table: &Table, progress: Progress) -> Result<Self, Error> {
        let tell = |share| {
            progress(share);
            ControlFlow::Continue(())
        };
        match table.losses_by_total(tell) {
            Ok(None) => Ok(Self::read(Survey::with_progress(table, progress)?.losses_by_total)),
            Ok(Some(counts)) => {
                Ok(Self { all: counts.iter().sum(), by_total: Some(ByTotal::Counted(counts)) })
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(Self {
                all: table.count_with(Filter::new().outcome(Outcome::Loss), tell)?,
                by_total: None,
            }),
            Err(error) => Err(error.into()),
        }
    }

    /// From those of a survey.
    pub fn read(by_total: Vec<u64>) -> Self {
        Self { all: by_total.iter().sum::<u64>().into(), by_total: Some(ByTotal::Read(by_total)) }
    }
}
