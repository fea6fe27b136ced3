//! The bytes of a header, as `docs/reference/format.md` specifies them.

use std::ops::Range;

use heapbase_core::domain::{Index, MAX_HEIGHT, MAX_PILES, MAX_POSITIONS, Scheme};
use heapbase_core::game::Origin;
use heapbase_core::game::rules::MAX_RULE_BYTES;
use heapbase_core::text::acts_on_terminal;
use heapbase_core::value::Encoding;
use heapbase_core::{Bounds, BuiltIn, Domain, Game, Metric, Order, Play};

use super::header::{FORMAT_VERSION, Header, Storage};
use super::identity::Identity;
use super::layout::{BLOCK_BYTES, HEADER_BYTES};

/// The longest header with its annex.
pub const MAX_HEADER_BYTES: usize = HEADER_BYTES + MAX_ANNEX_BYTES.next_multiple_of(BLOCK_BYTES);
const MAX_ANNEX_BYTES: usize = 4 * MAX_PILES as usize + MAX_RULE_BYTES;
const MAX_PAYLOAD_BYTES: u64 = 1 << 60;

const MAGIC: [u8; 8] = *b"\x89HBT\r\n\x1a\n";
/// The header holds its record twice, so that a damaged table can still say what it was.
const COPY_BYTES: usize = HEADER_BYTES / 2;
/// Where the fields start, after the magic, the version and the record's length.
const FIELDS_OFFSET: usize = 16;
/// Where the game's name starts, in each version.
const TEXT_OFFSETS: [usize; 2] = [88, 108];

// The code of each of these is its place in the list, counting from 1.
const SCHEMES: [Scheme; 4] = [Scheme::Box, Scheme::Staircase, Scheme::Dictionary, Scheme::Grid];
const STORAGES: [Storage; 6] = [
    Storage::Plain,
    Storage::Blocks,
    Storage::Diagram,
    Storage::Reachable,
    Storage::Automaton,
    Storage::Quotient,
];
const PLAYS: [Play; 3] = [Play::Misere, Play::Normal, Play::Score];
const ORDERS: [Order; 7] =
    [Order::Heaps, Order::Row, Order::Line, Order::Ring, Order::FixedHeaps, Order::FreeRow, Order::Tuple];
/// Each with whether the game has a version.
const ORIGINS: [(Origin, bool); 4] =
    [(Origin::BuiltIn, false), (Origin::Program, false), (Origin::RuleFile, false), (Origin::Program, true)];
const SPLITS: u64 = 1;
const HEAPWISE: u64 = 2;

/// Why the start of a file is no usable header.
#[derive(Debug)]
pub enum Unreadable {
    NotATable,
    /// With what the header was, if a copy of its record and its annex survive.
    Damaged(Option<Box<Header>>),
    Unsupported(String),
}

impl Header {
    /// All the bytes before the blocks, in the newest format version. The identity must have no
    /// [fault](Identity::fault).
    pub fn encode(&self) -> Vec<u8> {
        let mut record = MAGIC.to_vec();
        record.extend(
            [FORMAT_VERSION, self.record_bytes(FORMAT_VERSION) as u32].map(u32::to_le_bytes).concat(),
        );
        record.extend(self.fields());
        record.extend(self.game.name.bytes().chain(self.game.parameters.bytes()));
        record.extend(crc32c::crc32c(&record).to_le_bytes());
        self.around(&record)
    }

    /// Where the file that the header was read from has the checksum of its record, which covers all the header.
    pub fn checksum_offset(&self) -> usize {
        self.record_bytes(self.format_version) - 4
    }

    fn record_bytes(&self, version: u32) -> usize {
        TEXT_OFFSETS[version as usize - 1] + self.game.name.len() + self.game.parameters.len() + 4
    }

    /// All the bytes before the blocks, given the record.
    fn around(&self, record: &[u8]) -> Vec<u8> {
        let padding = vec![0; COPY_BYTES - record.len()];
        let mut bytes = [record, &padding, record, &padding, &self.annex()].concat();
        bytes.resize(self.layout.cells_offset as usize, 0);
        bytes
    }

    /// The record from [`FIELDS_OFFSET`] up to the game's name. Version 1 has only the first of these fields.
    fn fields(&self) -> Vec<u8> {
        let (game, layout) = (&self.game, &self.layout);
        let mut bytes = vec![
            code(&SCHEMES, self.domain.scheme()),
            code(&STORAGES, self.storage),
            self.encoding.bits as u8,
            self.encoding.metric.code(),
            code(&PLAYS, self.encoding.play),
            code(&PLAYS, game.default_play),
            code(&ORDERS, game.order),
            code(&ORIGINS, (game.origin(), game.version.is_some())),
        ];
        bytes.extend([self.bounds().piles(), self.bounds().height()].map(u32::to_le_bytes).concat());
        let offsets = [layout.cells_offset, layout.cell_bytes, layout.checksums_offset, layout.file_bytes];
        let wide = [layout.positions].into_iter().chain(offsets).chain([game.fingerprint]);
        bytes.extend(wide.flat_map(u64::to_le_bytes));
        bytes.extend([BLOCK_BYTES as u32].map(u32::to_le_bytes).concat());
        bytes.extend([game.name.len() as u16, game.parameters.len() as u16].map(u16::to_le_bytes).concat());
        let since_version_2 = [
            self.domain.total().unwrap_or(0),
            self.annex_extent().len() as u32 / 4,
            self.annex_text().len() as u32,
            crc32c::crc32c(&self.annex()),
            (SPLITS * u64::from(game.splits) + HEAPWISE * u64::from(game.heapwise)) as u32,
        ];
        bytes.extend(since_version_2.map(u32::to_le_bytes).concat());
        bytes
    }

    /// Reads the header at the start of `file`, which may be of any length. Only a box's positions are
    /// counted here; those of another domain are taken from the record.
    pub fn decode(file: &[u8]) -> Result<Self, Unreadable> {
        let copies = [file, file.get(COPY_BYTES..).unwrap_or_default()];
        let Some(record) = copies.into_iter().find_map(intact_record) else {
            let ours = MAGIC.starts_with(file) || copies.iter().any(|copy| copy.starts_with(&MAGIC));
            return Err(if ours { Unreadable::Damaged(None) } else { Unreadable::NotATable });
        };
        let record = Record::new(record).map_err(Unreadable::Unsupported)?;
        let annex = record.annex(file).map_err(Unreadable::Unsupported)?.ok_or(Unreadable::Damaged(None))?;
        let header = record.header(annex).map_err(Unreadable::Unsupported)?;
        let header = Self { format_version: record.version as u32, ..header };
        let stored_fields = &record.bytes[FIELDS_OFFSET..TEXT_OFFSETS[record.version - 1]];
        if !header.fields().starts_with(stored_fields)
            || record.bytes.len() != header.record_bytes(header.format_version)
        {
            let (domain, bytes) = (&header.domain, header.layout.file_bytes);
            let fault = format!("its lengths and offsets are not those of a {domain} table of {bytes} bytes");
            return Err(Unreadable::Unsupported(fault));
        }
        if file.starts_with(&header.around(record.bytes)) {
            Ok(header)
        } else {
            Err(Unreadable::Damaged(Some(Box::new(header))))
        }
    }
}

/// A record whose checksum holds, and of which nothing else is known.
struct Record<'a> {
    bytes: &'a [u8],
    version: usize,
}

/// The piles of a ceiling or a scope, and a rule file or a program's version.
type Annex<'a> = (&'a [u8], &'a [u8]);

impl<'a> Record<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self, String> {
        let version = number(bytes, 8..12).unwrap_or(0);
        if !(1..=FORMAT_VERSION.into()).contains(&version) {
            return Err(format!(
                "it has format version {version}, and this heapbase reads versions up to {FORMAT_VERSION}"
            ));
        } else if bytes.len() <= TEXT_OFFSETS[version as usize - 1] + 4 {
            return Err(format!("its header is too short for format version {version}"));
        }
        Ok(Self { bytes, version: version as usize })
    }

    /// A field; 0 for one that this version lacks.
    fn field(&self, at: Range<usize>) -> u64 {
        number(&self.bytes[..TEXT_OFFSETS[self.version - 1]], at).unwrap_or(0)
    }

    /// The item of `list` whose code is at `at`. Version 1 knows only the first `old` of them.
    fn coded<T: Copy>(&self, at: usize, list: &[T], old: usize, what: &str) -> Result<T, String> {
        let (code, known) =
            (usize::from(self.bytes[at]), if self.version == 1 { &list[..old] } else { list });
        known.get(code.wrapping_sub(1)).copied().ok_or_else(|| format!("it has the unknown {what} {code}"))
    }

    /// The annex, if `file` has it intact.
    fn annex<'f>(&self, file: &'f [u8]) -> Result<Option<Annex<'f>>, String> {
        let (caps, rules) = (self.field(92..96), self.field(96..100));
        if caps > MAX_PILES.into() || rules > MAX_RULE_BYTES as u64 {
            return Err(format!("its annex of {caps} piles and {rules} bytes of rules is past the limits"));
        }
        let annex = file.get(HEADER_BYTES..).unwrap_or_default().get(..(4 * caps + rules) as usize);
        let annex = annex.filter(|annex| u64::from(crc32c::crc32c(annex)) == self.field(100..104));
        Ok(annex.map(|annex| annex.split_at(4 * caps as usize)))
    }

    fn header(&self, (caps, text): Annex) -> Result<Header, String> {
        let scheme = self.coded(16, &SCHEMES, 1, "index scheme")?;
        let storage = self.coded(17, &STORAGES, 1, "cell encoding")?;
        let metric = Metric::from_code(self.bytes[19])
            .ok_or_else(|| format!("it has the unknown metric {}", self.bytes[19]))?;
        let play = self.coded(20, &PLAYS, 2, "play")?;
        let game = self.game(text)?;
        let bytes = self.field(48..56);
        if storage != Storage::Plain && !(1..MAX_PAYLOAD_BYTES).contains(&bytes) {
            return Err(format!("its lengths allow no payload of {bytes} bytes"));
        } else if !storage.has_domain() {
            let scope = str::from_utf8(caps).map_err(|_| "its scope is not UTF-8")?.trim_end_matches('\0');
            if scope.contains(acts_on_terminal) {
                return Err("its scope has a control character".to_owned());
            }
            let header = Header::with_scope(game, scope, self.bounds(), (play, metric), self.field(32..40));
            return Ok(header.stored_as(storage, bytes));
        } else if play == Play::Score || game.order.is_unranked() {
            return Err("it has a domain, which its play or its order of piles rules out".to_owned());
        }
        let domain = self.domain(&game, caps)?;
        if domain.scheme() != scheme {
            return Err(format!("its index scheme does not suit {} in {domain}", game.label()));
        }
        if storage == Storage::Diagram && scheme != Scheme::Box {
            return Err(format!("it is a diagram, but {domain} is no box"));
        } else if (storage, metric, game.origin()) == (Storage::Diagram, Metric::Outcome, Origin::BuiltIn) {
            return Ok(Header::of_diagram(game, domain.bounds(), play, bytes));
        }
        let positions = match scheme {
            Scheme::Box => Index::count(domain.bounds()),
            _ => Some(self.field(32..40)).filter(|positions| (1..MAX_POSITIONS).contains(positions)),
        };
        let positions = positions.ok_or_else(|| past_the_limits(domain.bounds()))?;

        let (bits, total) = (self.field(18..19) as u32, domain.largest_total());
        let moves = if game.splits || game.order.has_places() { 0 } else { total };
        if !metric.cell_widths().contains(&bits)
            || bits < Encoding::narrowest(metric, play, total, moves).bits
        {
            return Err(format!("a cell width of {bits} bits does not suit {metric} in {domain}"));
        }
        let header = Header::plain(game, domain, Encoding { metric, play, bits }, positions);
        Ok(if storage == Storage::Plain { header } else { header.stored_as(storage, bytes) })
    }

    fn game(&self, annex_text: &[u8]) -> Result<Identity, String> {
        let text = |bytes: Option<&[u8]>| {
            let bytes = bytes.ok_or("the game's name overruns the header")?;
            String::from_utf8(bytes.to_vec()).map_err(|_| "the game's name or rules are not UTF-8")
        };
        let name = TEXT_OFFSETS[self.version - 1];
        let parameters = name + self.field(84..86) as usize;
        let (origin, has_version) = self.coded(23, &ORIGINS, 2, "origin of the game")?;
        let game = Identity {
            name: text(self.bytes.get(name..parameters))?,
            parameters: text(self.bytes.get(parameters..parameters + self.field(86..88) as usize))?,
            order: self.coded(22, &ORDERS, 2, "pile order")?,
            default_play: self.coded(21, &PLAYS, 2, "default play")?,
            built_in: None,
            rules: (origin == Origin::RuleFile).then(|| text(Some(annex_text))).transpose()?,
            version: has_version.then(|| text(Some(annex_text))).transpose()?,
            fingerprint: self.field(72..80),
            splits: self.field(104..108) & SPLITS != 0,
            heapwise: self.field(104..108) & HEAPWISE != 0,
        };
        game.fault().map_or(Ok(()), Err)?;
        if origin != Origin::BuiltIn {
            return Ok(game);
        }
        let built_in: BuiltIn = game.label().parse().map_err(|error| format!("{error}"))?;
        let known = Identity::of(&built_in);
        let terms = |game: &Identity| (game.label(), game.order, game.default_play, game.fingerprint);
        let piles = self.field(24..28);
        if terms(&game) != terms(&known) || built_in.max_piles().is_some_and(|most| piles > most.into()) {
            return Err(format!("its header does not describe the built-in game {built_in}"));
        }
        // The stored flags govern. Version 1 has none, and there a built-in game has its own.
        Ok(if self.version == 1 { known } else { Identity { built_in: known.built_in, ..game } })
    }

    fn bounds(&self) -> Bounds {
        Bounds::new(self.field(24..28) as u32, self.field(28..32) as u32)
    }

    fn domain(&self, game: &Identity, caps: &[u8]) -> Result<Domain, String> {
        let bounds = self.bounds();
        let caps: Vec<u32> = caps.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let domain = match self.field(88..92) as u32 {
            _ if !caps.is_empty() => Domain::under(&caps),
            0 => bounds.into(),
            total => Domain::up_to(total).piles(bounds.piles()).height(bounds.height()),
        };
        let domain = domain.settle(game.order, game.splits, None)?;
        if domain.is_within_limits() { Ok(domain) } else { Err(past_the_limits(bounds)) }
    }
}

fn past_the_limits(bounds: Bounds) -> String {
    format!(
        "its box {bounds} is past the limits: 1 to {MAX_PILES} piles of 1 to {MAX_HEIGHT}, under 2^56 positions"
    )
}

/// The record at the start of `copy`, if its checksum holds. This much is the same in every version.
fn intact_record(copy: &[u8]) -> Option<&[u8]> {
    let length = number(copy, 12..16)? as usize;
    let record =
        copy.get(..length).filter(|_| copy.starts_with(&MAGIC) && (20..=COPY_BYTES).contains(&length))?;
    let (body, checksum) = record.split_last_chunk()?;
    (crc32c::crc32c(body) == u32::from_le_bytes(*checksum)).then_some(record)
}

fn number(bytes: &[u8], at: Range<usize>) -> Option<u64> {
    Some(bytes.get(at)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

fn code<T: PartialEq>(list: &[T], item: T) -> u8 {
    list.iter().position(|listed| *listed == item).map_or(0, |place| place as u8 + 1)
}

/// The whole file of a table whose `header` has a scope, and whose `payload` has this storage.
pub fn seal_as(header: Header, storage: Storage, payload: &[u8]) -> Vec<u8> {
    seal(&header.stored_as(storage, payload.len() as u64), payload)
}

/// A whole file with valid checksums around any payload.
pub fn seal(header: &Header, payload: &[u8]) -> Vec<u8> {
    let mut file = [&header.encode(), payload].concat();
    file.resize(header.layout.file_bytes as usize, 0);
    seal_in_place(header, &mut file);
    file
}

/// Writes the header and the checksums into a file of the right length.
pub fn seal_in_place(header: &Header, file: &mut [u8]) {
    let (start, rest) = file.split_at_mut(header.layout.cells_offset as usize);
    start.copy_from_slice(&header.encode());
    let (blocks, checksums) = rest.split_at_mut(header.layout.blocks as usize * BLOCK_BYTES);
    for (block, checksum) in blocks.chunks(BLOCK_BYTES).zip(checksums.as_chunks_mut().0) {
        *checksum = crc32c::crc32c(block).to_le_bytes();
    }
}
