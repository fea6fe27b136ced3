//! Builds the diagram of a box from its plain cells.
//!
//! A block's *pair* is its losses and its wins, each as a set whose first member has the number 0, and that
//! member's real number. Pairs are joined by Pascal's rule, from single cells up to the box. Threads take
//! *shares* of the box, and keep one table of nodes between them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use heapbase_core::domain::{Block, Blocks, Index, Totals, mix};
use heapbase_core::value::{Encoding, read_cell};
use heapbase_lookup::internal::diagram::{Edge, IN, Node, OUT, encode};
use heapbase_solver::Host;
use heapbase_solver::diagram::{Unique, hash};
use rayon::prelude::*;

use crate::error::Error;
use crate::{Metric, Outcome};

/// The bits of cells in a share, at most.
const SHARE_BITS: usize = 8 << 20;
/// Blocks of at most this many cells are recognised by a digest, and most have been met before.
const SMALL: usize = 64;
/// How many of those a thread remembers.
const REMEMBERED: usize = 1 << 18;
const SHARDS: usize = 64;

type Pair = [Edge; 2];
/// A small block's digest, and the nodes of its pair.
type Known = (u128, [u32; 2]);

pub struct Builder<'a> {
    index: &'a Index,
    encoding: Encoding,
    shares: Blocks<'a>,
    small: Blocks<'a>,
    totals: Totals,
    shards: Vec<Mutex<Unique<'a>>>,
    next: AtomicU32,
    /// For each thread, the small blocks that it has met.
    remembered: Vec<Mutex<Vec<Known>>>,
}

/// A block that one thread builds: its ranks, its piles and its headroom.
pub struct Share(pub std::ops::Range<u64>, usize, u32);

impl<'a> Builder<'a> {
    /// For the pool that it is made in.
    pub fn new(host: &'a dyn Host, index: &'a Index, encoding: Encoding) -> Result<Self, Error> {
        let small = Blocks::new(index, SMALL);
        Ok(Self {
            index,
            encoding,
            shares: Blocks::new(index, SHARE_BITS / encoding.bits as usize),
            totals: small.totals(),
            small,
            shards: (0..SHARDS).map(|_| Unique::new(host).map(Mutex::new)).collect::<Result<_, _>>()?,
            next: AtomicU32::new(IN + 1),
            remembered: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
        })
    }

    /// All the shares, in order.
    pub fn shares(&self) -> Vec<Share> {
        let mut walk = self.shares.walk(0..self.index.positions(), usize::MAX);
        let share =
            |block: Block| Share(block.start..block.start + block.part.end as u64, block.free, block.rise);
        std::iter::from_fn(|| walk.next_block().map(share)).collect()
    }

    /// The nodes so far, all of which the finished diagram has.
    pub fn nodes(&self) -> u64 {
        u64::from(self.next.load(Relaxed) - IN - 1)
    }

    /// The pairs of some shares of the table's `cells`.
    pub fn build(&self, shares: &[Share], cells: &[u8]) -> Result<Vec<Pair>, Error> {
        let build = |share| {
            if self.encoding.bits == 1 { self.of_bits(share, cells) } else { self.of_cells(share, cells) }
        };
        shares.par_iter().with_max_len(1).map(build).collect()
    }

    /// The payload, from the pairs of all shares.
    pub fn finish(self, pairs: Vec<Pair>) -> Result<Vec<u8>, Error> {
        let mut pairs = pairs.into_iter();
        let mut share = |k, h| Ok((h <= self.shares.max_rise(k)).then(|| pairs.next().unwrap_or_default()));
        let [losses, wins] = self.fold(self.index.piles(), self.index.height(), &mut share)?;
        let mut nodes = vec![Node::default(); self.next.into_inner() as usize];
        for shard in self.shards {
            for [low, high, step, reference] in lock(&shard).entries() {
                nodes[reference as usize] = Node { low, high, step };
            }
        }
        Ok(encode(|reference| nodes[reference as usize], nodes.len(), losses, wins))
    }

    /// Splits a block until `whole` gives a part's pair. It meets the parts in the order of their ranks.
    fn fold(
        &self,
        k: usize,
        h: u32,
        whole: &mut impl FnMut(usize, u32) -> Result<Option<Pair>, Error>,
    ) -> Result<Pair, Error> {
        if let Some(pair) = whole(k, h)? {
            return Ok(pair);
        }
        let (low, high) = (self.fold(k - 1, h, whole)?, self.fold(k, h - 1, whole)?);
        Ok([self.join(low[0], high[0])?, self.join(low[1], high[1])?])
    }

    #[inline(always)]
    fn join(&self, low: Edge, high: Edge) -> Result<Edge, Error> {
        if low == high && low.node <= IN {
            return Ok(low);
        }
        let number = if low.node == OUT { high.number } else { low.number };
        let key = [low.node, high.node, if high.node == OUT { 0 } else { high.number.wrapping_sub(number) }];
        let mut shard = lock(&self.shards[(hash(key) >> 16) as usize % SHARDS]);
        Ok(Edge { node: shard.get_or(key, || Ok(self.next.fetch_add(1, Relaxed)))?, number })
    }

    /// Outcomes come in long runs, so a block is whole if the run of its first cell covers it.
    fn of_bits(&self, Share(ranks, k, h): &Share, cells: &[u8]) -> Result<Pair, Error> {
        let (words, mut rank, mut run_end) = (cells.as_chunks().0, ranks.start, 0);
        self.fold(*k, *h, &mut |k, h| {
            let won = u64::from(read_cell(cells, 1, rank));
            run_end = run_end.max(rank);
            let end = rank + self.index.size(k, h);
            while run_end < end {
                let others = (u64::from_le_bytes(words[(run_end / 64) as usize]) ^ won.wrapping_neg())
                    >> (run_end % 64);
                if others & 1 == 1 {
                    return Ok(None);
                }
                run_end += u64::from(others.trailing_zeros()).min(64 - run_end % 64);
            }
            rank = end;
            Ok(Some([Edge { node: if won == 1 { OUT } else { IN }, number: 0 }, Edge::default()]))
        })
    }

    fn of_cells(&self, Share(ranks, k, h): &Share, cells: &[u8]) -> Result<Pair, Error> {
        let mut remembered = lock(&self.remembered[rayon::current_thread_index().unwrap_or(0)]);
        remembered.resize(REMEMBERED.min(self.index.positions() as usize), Default::default());
        let (mut walk, mut marks) = (self.small.walk(ranks.clone(), usize::MAX), Vec::new());
        self.fold(*k, *h, &mut |k, h| {
            let Some(block) = (h <= self.small.max_rise(k)).then(|| walk.next_block()).flatten() else {
                return Ok(None);
            };
            let numbers = match self.encoding.bits {
                8 => self.mark(&block, cells, &mut marks, |bytes| u8::from_le_bytes(bytes).into()),
                16 => self.mark(&block, cells, &mut marks, |bytes| u16::from_le_bytes(bytes).into()),
                _ => self.mark(&block, cells, &mut marks, u32::from_le_bytes),
            };
            let (digest, count) = (digest(&marks, k), remembered.len());
            let (known, nodes) = &mut remembered[digest as usize % count];
            if *known != digest {
                let mut marks = marks.iter();
                let mut cell = |k, h| {
                    let mut pair = Pair::default();
                    let Some(&mark) = (k == 0 || h == 0).then(|| marks.next()).flatten() else {
                        return Ok(None);
                    };
                    pair[(mark >> 32) as usize] = Edge { node: IN, number: mark as u32 };
                    Ok(Some(pair))
                };
                (*known, *nodes) = (digest, self.fold(k, h, &mut cell)?.map(|edge| edge.node));
            }
            Ok(Some([0, 1].map(|set| Edge { node: nodes[set], number: numbers[set] })))
        })
    }

    /// Puts in `marks` each cell's set, over its number less that of the set's first. Gives those two numbers.
    #[inline(always)]
    fn mark<const W: usize>(
        &self,
        block: &Block,
        cells: &[u8],
        marks: &mut Vec<u64>,
        read: impl Fn([u8; W]) -> u32,
    ) -> [u32; 2] {
        let (encoding, extras) = (self.encoding, self.totals.of(block));
        let cells = cells.as_chunks().0[block.start as usize..].iter().map(|&bytes| read(bytes)).zip(extras);
        let mark = |won: bool, number: u32| u64::from(won) << 32 | u64::from(number);
        marks.clear();
        if encoding.metric == Metric::Margin {
            let (win, total) = (encoding.win(), block.total.wrapping_add(encoding.win()));
            let take =
                |cell, extra| if cell >= win { total.wrapping_add(extra).wrapping_sub(cell) } else { cell };
            marks.extend(cells.map(|(cell, &extra)| mark(cell >= win, take(cell, extra))));
        } else {
            marks.extend(
                cells.map(|(cell, _)| mark(encoding.decode(cell, 0).outcome() == Outcome::Win, cell)),
            );
        }
        let first = |set| marks.iter().find(|&&mark| mark >> 32 == set).map_or(0, |&mark| mark as u32);
        let [lost, won] = [first(0), first(1)];
        for entry in marks {
            let is_won = *entry >> 32 == 1;
            *entry = mark(is_won, (*entry as u32).wrapping_sub(if is_won { won } else { lost }));
        }
        [lost, won]
    }
}

/// Two blocks with one digest are taken to be equal. If they ever were not, reading the table back would tell.
fn digest(marks: &[u64], piles: usize) -> u128 {
    let mut lanes = [mix(marks.len() as u64), mix(!(piles as u64))];
    for two in marks.chunks(2) {
        let (a, b) = (two[0], two[two.len() - 1]);
        let product = u128::from(lanes[0] ^ a) * 0xd6e8_feb8_6659_fd93;
        lanes = [(lanes[1] ^ b.rotate_left(29)).wrapping_add((product >> 64) as u64), product as u64];
    }
    u128::from(mix(lanes[0])) << 64 | u128::from(mix(lanes[1] ^ mix(lanes[0])))
}

/// No thread panics while it holds one of these.
fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
