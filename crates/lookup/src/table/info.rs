//! What a table is of.

use std::fmt;

use heapbase_core::{Bounds, BuiltIn, Domain, Metric, Order, Play};

use crate::count::Count;
use crate::format::header::{Header, Storage};

/// A table's game, play, metric and extent. It displays as `nim 3x30 misere margin`, where `3x30` is the
/// box of at most 3 piles of at most 30.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Info {
    pub(crate) header: Header,
    label: String,
}

impl Info {
    pub(crate) fn new(header: Header) -> Self {
        Self { label: header.game.label(), header }
    }

    /// The game's name with its parameters, such as `nim` or `subtract:1,3,4`.
    pub fn game(&self) -> &str {
        &self.label
    }

    /// The game, if it is built in; `None` for a user's own.
    pub fn built_in(&self) -> Option<&BuiltIn> {
        self.header.game.built_in.as_ref()
    }

    /// The [version](crate::Game::version) that a program gave its game, if it gave one.
    pub fn game_version(&self) -> Option<&str> {
        self.header.game.version.as_deref()
    }

    /// Whether the order of the piles matters.
    pub fn order(&self) -> Order {
        self.header.game.order
    }

    /// The play that the table was solved for.
    pub fn play(&self) -> Play {
        self.header.encoding.play
    }

    /// What the table stores.
    pub fn metric(&self) -> Metric {
        self.header.encoding.metric
    }

    /// The smallest box that holds all the table's positions. To ask about one position, use
    /// [`Table::holds`](crate::Table::holds), which does not assume that a table fills its box.
    pub fn bounds(&self) -> Bounds {
        self.header.bounds()
    }

    /// The table's positions: a box, those under a position, or those up to a total. For a table from a
    /// search or a proof this is just a box around the positions, with `u32::MAX` where there is no bound.
    pub fn domain(&self) -> &Domain {
        &self.header.domain
    }

    /// Which positions the table has, in words: the box `3x30`, `reachable from 30 40` or
    /// `3 piles of any size`.
    pub fn extent(&self) -> String {
        self.header.extent()
    }

    /// Whether the table is a theorem, which holds positions without end: an automaton or a quotient.
    pub fn is_unbounded(&self) -> bool {
        matches!(self.header.storage, Storage::Automaton | Storage::Quotient)
    }

    /// How many positions the table holds, the empty one included; `u64::MAX` if it holds more.
    pub fn positions(&self) -> u64 {
        self.header.layout.positions
    }

    /// The same, however many that is, unless the table [is unbounded](Info::is_unbounded).
    pub fn exact_positions(&self) -> Count {
        match self.positions() {
            u64::MAX if self.header.scope.is_none() => {
                Count::of_box(self.bounds().piles(), self.bounds().height())
            }
            positions => positions.into(),
        }
    }

    /// Whether the cells are stored in packed blocks, or as a diagram.
    pub fn is_compressed(&self) -> bool {
        self.header.is_compressed()
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.header.layout.file_bytes
    }

    /// The version of the file format.
    pub fn format_version(&self) -> u32 {
        self.header.format_version
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn header(&self) -> &Header {
        &self.header
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {} {}", self.label, self.extent(), self.play(), self.metric())
    }
}
