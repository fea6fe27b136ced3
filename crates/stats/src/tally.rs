//! One thread's counts.

use std::collections::TryReserveError;

use heapbase_core::value::Encoding;
use heapbase_lookup::internal::Header;
use heapbase_lookup::{Metric, Play};

/// Cells are searched for losses this many at a time.
const GROUP: usize = 64;
const LONG_GAME: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct Bucket {
    pub count: u64,
    /// The first rank counted.
    pub first: u64,
}

/// Each list of buckets ends with one for whatever is out of range.
pub struct Tally {
    encoding: Encoding,
    pub losses_by_total: Vec<u64>,
    /// By remoteness or Grundy value, or by the margin of a win.
    pub amounts: Vec<Bucket>,
    pub lost_margins: Vec<Bucket>,
}

#[inline(always)]
fn add(buckets: &mut [Bucket], amount: u32, rank: u64) {
    let Some(last) = buckets.len().checked_sub(1) else { return };
    let bucket = &mut buckets[last.min(amount as usize)];
    if bucket.count == 0 {
        note_first(bucket, rank);
    }
    bucket.count += 1;
}

#[cold]
fn note_first(bucket: &mut Bucket, rank: u64) {
    bucket.first = rank;
}

fn zeros<T: Clone + Default>(length: usize) -> Result<Vec<T>, TryReserveError> {
    let mut zeros = Vec::new();
    zeros.try_reserve_exact(length)?;
    zeros.resize(length, T::default());
    Ok(zeros)
}

/// Plain cells, and the rank of the first, which is a multiple of 64.
pub type PlainWords<'a> = (&'a [u8], u64);

impl Tally {
    pub fn new(header: &Header) -> Result<Self, TryReserveError> {
        let (encoding, totals) = (header.encoding, header.domain.largest_total() as usize + 1);
        // Where a move need not take a counter, a game can be longer than its total.
        let long = header.game.splits || header.game.order.has_places();
        let longest = if long { (2 * totals).max(LONG_GAME) } else { totals + 1 };
        let buckets = |amounts: usize, needed: bool| zeros(if needed { amounts + 1 } else { 1 });
        let margins = encoding.metric == Metric::Margin;
        let tally = Self {
            encoding,
            losses_by_total: zeros(totals)?,
            amounts: buckets(if margins { totals } else { longest }, encoding.metric.has_amount())?,
            lost_margins: buckets(totals, margins)?,
        };
        // Other steps take a few bytes for each total too, and cannot refuse. Their room is made sure of here.
        std::hint::black_box(zeros::<u64>(2 * totals)?);
        Ok(tally)
    }

    /// Counts the cells from `rank`, whose totals exceed `total` by `extra`. Ranks must ascend.
    pub fn count(&mut self, cells: PlainWords, rank: u64, total: u32, extra: &[u32]) {
        match self.encoding.bits {
            1 => self.count_bits(cells, rank, total, extra),
            8 => self.count_cells(cells, rank, total, extra, u8::from_le_bytes),
            16 => self.count_cells(cells, rank, total, extra, u16::from_le_bytes),
            _ => self.count_cells(cells, rank, total, extra, u32::from_le_bytes),
        }
    }

    fn count_bits(&mut self, (cells, first): PlainWords, rank: u64, total: u32, extra: &[u32]) {
        let rank = rank - first;
        let (losses, end) = (&mut self.losses_by_total[total as usize..], rank + extra.len() as u64);
        let words = &cells.as_chunks().0[(rank / 64) as usize..end.div_ceil(64) as usize];
        for (&word, at) in words.iter().zip((rank - rank % 64..).step_by(64)) {
            let mut lost = !u64::from_le_bytes(word);
            while lost != 0 {
                // The first and last words also hold cells of other blocks.
                if let Some(&extra) =
                    extra.get((at + u64::from(lost.trailing_zeros())).wrapping_sub(rank) as usize)
                {
                    losses[extra as usize] += 1;
                }
                lost &= lost - 1;
            }
        }
    }

    fn count_cells<const BYTES: usize, T>(
        &mut self,
        (cells, first): PlainWords,
        rank: u64,
        total: u32,
        extra: &[u32],
        read: impl Fn([u8; BYTES]) -> T + Copy,
    ) where
        T: Copy + Into<u32>,
    {
        let cells = &cells.as_chunks().0[(rank - first) as usize..][..extra.len()];
        // A cell is a loss when its bits under `mask` are `lost`.
        let (mask, lost, flip) = match self.encoding.metric {
            Metric::Margin => (self.encoding.win(), 0, self.encoding.win()),
            Metric::Remoteness => (1, u32::from(self.encoding.play == Play::Misere), 0),
            _ => (u32::MAX, 0, 0),
        };
        let amounts = &mut self.amounts[..];
        let mut places = [0u8; GROUP];
        for (number, group) in cells.chunks(GROUP).enumerate() {
            let first = number * GROUP;
            let mut losses = 0;
            for (place, &cell) in group.iter().enumerate() {
                let cell = read(cell).into();
                add(amounts, cell ^ flip, rank + (first + place) as u64);
                places[losses % GROUP] = place as u8;
                losses += usize::from(cell & mask == lost);
            }
            for at in places[..losses].iter().map(|&place| first + usize::from(place)) {
                let total = total + extra[at];
                self.losses_by_total[total as usize] += 1;
                add(&mut self.lost_margins, total.wrapping_sub(read(cells[at]).into()), rank + at as u64);
            }
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.losses_by_total.iter_mut().zip(other.losses_by_total).for_each(|(sum, more)| *sum += more);
        let pairs = self
            .amounts
            .iter_mut()
            .zip(other.amounts)
            .chain(self.lost_margins.iter_mut().zip(other.lost_margins));
        for (bucket, more) in pairs.filter(|(_, more)| more.count > 0) {
            bucket.first = if bucket.count == 0 { more.first } else { bucket.first.min(more.first) };
            bucket.count += more.count;
        }
        self
    }
}
