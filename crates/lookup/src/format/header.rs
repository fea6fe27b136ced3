//! What a table's header says.

use heapbase_core::domain::Scheme;
use heapbase_core::game::Origin;
use heapbase_core::value::Encoding;
use heapbase_core::{Bounds, Domain, Metric, Play};

use super::identity::{Identity, Likeness};
use super::layout::Layout;

/// The format version in which every table is written.
pub const FORMAT_VERSION: u32 = 2;

/// How the blocks hold the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// A cell for each position, by rank.
    Plain,
    /// Those cells, [packed](super::packing) a block at a time.
    Blocks,
    /// A box as a [diagram](super::diagram).
    Diagram,
    /// The positions that a search met, [each with its value](super::reachable).
    Reachable,
    /// A proved [automaton](super::automaton) for a fixed number of piles.
    Automaton,
    /// A proved misère [quotient](super::quotient).
    Quotient,
}

/// The height of a table whose piles have no bound, and the number of piles of a table that takes any number.
pub const NO_BOUND: u32 = u32::MAX;
/// The most bytes of a [scope](Header::scope).
const MAX_SCOPE_BYTES: usize = 1000;

impl Storage {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Blocks => "blocks",
            Self::Diagram => "diagram",
            Self::Reachable => "reachable",
            Self::Automaton => "automaton",
            Self::Quotient => "quotient",
        }
    }

    /// Whether the table's positions are just those of a domain.
    pub fn has_domain(self) -> bool {
        matches!(self, Self::Plain | Self::Blocks | Self::Diagram)
    }
}

/// Everything that a header says. [`Header::encode`] and [`Header::decode`] give and read its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub game: Identity,
    /// [Settled](Domain::settle) for the game. In a table with a scope, just a box around the positions.
    pub domain: Domain,
    /// Which positions the table has, in words, if they are no domain's: "reachable from 30 40".
    pub scope: Option<String>,
    pub encoding: Encoding,
    pub storage: Storage,
    pub layout: Layout,
    /// The version of the file that the header was read from; else the version that is written.
    pub format_version: u32,
}

impl Header {
    /// The header of a plain table, of fewer than 2^56 positions.
    pub fn plain(game: Identity, domain: Domain, encoding: Encoding, positions: u64) -> Self {
        let (storage, layout) = (Storage::Plain, Layout::new(positions, 0, 0));
        let header =
            Self { game, domain, scope: None, encoding, storage, layout, format_version: FORMAT_VERSION };
        header.stored_as(Storage::Plain, (positions * u64::from(encoding.bits)).div_ceil(8))
    }

    /// The header of a box's outcomes as a diagram of `bytes`. Its count of positions saturates.
    pub fn of_diagram(game: Identity, bounds: Bounds, play: Play, bytes: u64) -> Self {
        let encoding = Encoding { metric: Metric::Outcome, play, bits: 1 };
        let mut header = Self::plain(game, bounds.into(), encoding, 0);
        header.layout.positions = bounds.positions().unwrap_or(u64::MAX);
        header.stored_as(Storage::Diagram, bytes)
    }

    /// The header of a table whose positions are no domain's, and whose payload is yet to come. The `bounds` may be
    /// [`NO_BOUND`], and the `positions` are `u64::MAX` if there is no end to them.
    pub fn with_scope(
        game: Identity,
        scope: &str,
        bounds: Bounds,
        (play, metric): (Play, Metric),
        positions: u64,
    ) -> Self {
        let scope = match scope.len() {
            ..=MAX_SCOPE_BYTES => scope.to_owned(),
            _ => format!("{scope:.200} ... ({:08x})", crc32c::crc32c(scope.as_bytes())),
        };
        let mut header = Self::plain(game, bounds.into(), Encoding { metric, play, bits: 0 }, positions);
        header.scope = Some(scope);
        header
    }

    /// Which positions the table has, in words: `3x30`, or its scope.
    pub fn extent(&self) -> String {
        self.scope.clone().unwrap_or_else(|| self.domain.to_string())
    }

    /// The header of the same table, when its values take `bytes` in this form.
    #[must_use]
    pub fn stored_as(self, storage: Storage, bytes: u64) -> Self {
        let layout = Layout::new(self.layout.positions, self.annex().len(), bytes);
        Self { storage, layout, format_version: FORMAT_VERSION, ..self }
    }

    pub fn bounds(&self) -> Bounds {
        self.domain.bounds()
    }

    pub fn is_compressed(&self) -> bool {
        matches!(self.storage, Storage::Blocks | Storage::Diagram)
    }

    /// Whether this table and the `other` are of one game.
    pub fn likeness(&self, other: &Self) -> Likeness {
        let (ours, theirs) = (&self.game, &other.game);
        let terms = |game: &Identity| (game.label(), game.origin(), game.order);
        let same_if = |same| if same { Likeness::Same } else { Likeness::Different };
        // The sample behind a fingerprint depends on the domain, and its digest on whether heaps split.
        let same_sample = (self.extent(), ours.splits) == (other.extent(), theirs.splits);
        match ours.origin() {
            _ if terms(ours) != terms(theirs) => Likeness::Different,
            Origin::BuiltIn => Likeness::Same,
            Origin::RuleFile => {
                let parse_alike =
                    || ours.parsed_rules().is_some_and(|rules| Some(rules) == theirs.parsed_rules());
                same_if(ours.rules == theirs.rules || parse_alike())
            }
            Origin::Program if same_sample && ours.fingerprint != theirs.fingerprint => Likeness::Different,
            Origin::Program if ours.version.is_none() || theirs.version.is_none() => Likeness::Unknown,
            Origin::Program => same_if(ours.version == theirs.version),
        }
    }

    /// Whether these are the Grundy values of single heaps, whose xor is the value of any position.
    pub fn answers_sums(&self) -> bool {
        let Encoding { metric, play, .. } = self.encoding;
        let single =
            self.scope.is_none() && self.domain.scheme() == Scheme::Box && self.bounds().piles() == 1;
        single && self.game.heapwise && (metric, play) == (Metric::Grundy, Play::Normal)
    }

    /// What is too long for the record: the [extent](Header::annex_extent), and then the [text](Header::annex_text).
    pub(super) fn annex(&self) -> Vec<u8> {
        [&self.annex_extent(), self.annex_text().as_bytes()].concat()
    }

    /// The piles of a ceiling, or the scope with zeros up to a multiple of four bytes.
    pub(super) fn annex_extent(&self) -> Vec<u8> {
        let caps = self.domain.ceiling().unwrap_or_default().iter().flat_map(|cap| cap.to_le_bytes());
        let mut bytes: Vec<u8> = caps.chain(self.scope.iter().flat_map(|scope| scope.bytes())).collect();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes
    }

    /// A rule file, or the version of a program's game.
    pub(super) fn annex_text(&self) -> &str {
        self.game.rules.as_deref().or(self.game.version.as_deref()).unwrap_or_default()
    }
}
