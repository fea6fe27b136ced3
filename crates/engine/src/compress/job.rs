//! Compresses one open table: chooses its storage, writes that, and reads it back.

use std::ops::Range;

use heapbase_core::value::read_cell;
use heapbase_lookup::internal::packing::{self, Block, Filter, Packer};
use heapbase_lookup::internal::{BLOCK_BYTES, Storage};
use heapbase_solver::size;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::output::Output;
use crate::Table;
use crate::diagram::Builder;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::machine::Machine;

/// The blocks by which the filter is chosen, and the size of all is judged.
const SAMPLE_BLOCKS: u64 = 256;
/// The blocks that a thread takes at a time, and how many times it does so between reports.
const SHARE_BLOCKS: usize = 256;
const ROUND_SHARES: usize = 16;
/// The longest path of a diagram that is tried: of outcomes, and of numbers, which share less.
const MAX_STEPS: [u32; 2] = [4096, 256];
/// The memory that a node takes at the worst moment of building.
const NODE_BYTES: u64 = 64;

pub struct Job<'a> {
    pub table: &'a Table,
    pub pool: &'a ThreadPool,
    /// The memory that it may take.
    pub memory: u64,
}

impl Job<'_> {
    /// Puts the table in the output under its smallest storage, and gives the size of the file.
    /// With `in_place`, a table that would stay as it is is left alone.
    pub fn run(&self, mut output: Output, in_place: bool, observer: &mut Observer) -> Result<u64, Error> {
        let header = self.table.info().header();
        if header.storage == Storage::Plain {
            let room = header.layout.blocks * BLOCK_BYTES as u64;
            let (filter, packed) = self.pool.install(|| self.sample())?;
            let storage =
                match self.diagram(room.min(packed.next_multiple_of(BLOCK_BYTES as u64)), observer)? {
                    Some(payload) => output.append(&payload).map(|()| Storage::Diagram)?,
                    None => self.pack(filter, &mut output, observer).map(|()| Storage::Blocks)?,
                };
            if output.length() <= room {
                return output.finish(storage, |written| self.read_back(written, observer));
            }
            output = output.rewind()?;
        }
        observer.check(self.table)?;
        if in_place {
            return Ok(header.layout.file_bytes);
        }
        let payload = self.table.payload()?;
        for (done, part) in payload.chunks(1 << 26).enumerate() {
            observer.tell(Event::Working {
                task: "copying",
                share: (done << 26) as f64 / payload.len() as f64,
            })?;
            output.append(part)?;
        }
        output.finish(header.storage, |written| {
            if written.payload()? == payload { Ok(()) } else { Err(self.differs()) }
        })
    }

    /// The better filter, and about the payload that it would give.
    fn sample(&self) -> Result<(Filter, u64), Error> {
        let blocks = self.table.info().header().layout.blocks;
        let count = blocks.min(SAMPLE_BLOCKS);
        let sample = (0..count).map(|i| (2 * i + 1) * blocks / (2 * count)).map(|at| self.blocks(at..at + 1));
        let sample = sample.collect::<Result<Vec<_>, _>>()?.concat();
        let sizes = Filter::ALL.map(|filter| (filter, self.streams(filter, &sample).0.len() as u64));
        let (filter, bytes) = if sizes[1].1 < sizes[0].1 { sizes[1] } else { sizes[0] };
        Ok((filter, bytes * blocks / count + packing::trailer_bytes(blocks)))
    }

    /// The diagram's payload, if the table has one of at most `room` bytes.
    fn diagram(&self, room: u64, observer: &mut Observer) -> Result<Option<Vec<u8>>, Error> {
        let encoding = self.table.info().header().encoding;
        let Some(index) = self.table.index().as_box() else { return Ok(None) };
        if index.piles() as u32 + index.height() > MAX_STEPS[usize::from(encoding.bits > 1)] {
            return Ok(None);
        }
        // A node takes over 2 bytes, except in a diagram that is under one block anyway.
        let most = (index.positions() / 64).clamp(1 << 20, 1 << 31).min(room / 2);
        let host = Machine::new(self.pool.current_num_threads());
        let builder = self.pool.install(|| Builder::new(&host, index, encoding))?;
        let (shares, mut pairs) = (builder.shares(), Vec::new());
        for round in shares.chunks(ROUND_SHARES * self.pool.current_num_threads()) {
            let ranks = round[0].0.start..round[round.len() - 1].0.end;
            self.tell("building a diagram", ranks.start, observer)?;
            let cells = self.table.scan(ranks)?;
            pairs.extend(self.pool.install(|| builder.build(round, cells))?);
            if builder.nodes() > most {
                return Ok(None);
            }
            if builder.nodes() * NODE_BYTES > self.memory {
                let (info, memory) = (self.table.info(), size(self.memory as f64));
                let reason =
                    format!("compressing {info} needs more than the {memory} of memory that is available");
                return Err(Error::TooLarge { reason });
            }
        }
        Ok(Some(builder.finish(pairs)?).filter(|payload| payload.len() as u64 <= room))
    }

    fn pack(&self, filter: Filter, output: &mut Output, observer: &mut Observer) -> Result<(), Error> {
        let mut offsets = vec![0];
        for round in self.rounds() {
            self.tell("packing blocks", self.ranks(round.clone()).start, observer)?;
            let shares = self.blocks(round)?.par_chunks(SHARE_BLOCKS).with_max_len(1);
            let shares: Vec<_> =
                self.pool.install(|| shares.map(|blocks| self.streams(filter, blocks)).collect());
            for (streams, ends) in shares {
                offsets.extend(ends.into_iter().map(|end| output.length() + end));
                output.append(&streams)?;
            }
        }
        output.append(&packing::trailer(&offsets, filter).collect::<Vec<u8>>())
    }

    /// The streams of some blocks, and where each ends.
    fn streams(&self, filter: Filter, blocks: &[Block]) -> (Vec<u8>, Vec<u64>) {
        let (mut packer, mut streams) = (Packer::new(filter, self.bits()), Vec::new());
        let pack = |block| {
            packer.pack(block, &mut streams);
            streams.len() as u64
        };
        let ends = blocks.iter().map(pack).collect();
        (streams, ends)
    }

    fn read_back(&self, written: &Table, observer: &mut Observer) -> Result<(), Error> {
        let (bits, bytes) = (self.bits(), |cells: u64| (cells * u64::from(self.bits()) / 8) as usize);
        let compare = |buffer: &mut Vec<u8>, ranks: Range<u64>| {
            let original = &self.table.scan(ranks.clone())?[bytes(ranks.start)..];
            let (cells, first) = written.cells(ranks.clone(), buffer)?;
            let (cells, count) = (&cells[bytes(ranks.start - first)..], ranks.end - ranks.start);
            let same = |rank| read_cell(cells, bits, rank) == read_cell(original, bits, rank);
            let equal = cells[..bytes(count)] == original[..bytes(count)] && (count / 8 * 8..count).all(same);
            if equal { Ok(()) } else { Err(self.differs()) }
        };
        for round in self.rounds() {
            self.tell("reading it back", self.ranks(round.clone()).start, observer)?;
            let share = |first: u64| self.ranks(first..round.end.min(first + SHARE_BLOCKS as u64));
            let shares: Vec<Range<u64>> = round.clone().step_by(SHARE_BLOCKS).map(share).collect();
            self.pool
                .install(|| shares.into_par_iter().with_max_len(1).try_for_each_init(Vec::new, compare))?;
        }
        Ok(())
    }

    fn differs(&self) -> Error {
        let path = self.table.path().unwrap_or("".as_ref());
        let cause = std::io::Error::other("the new file does not read back as the original, which is kept");
        Error::io("compress", path)(cause)
    }

    /// The blocks between one report and the next.
    fn rounds(&self) -> impl Iterator<Item = Range<u64>> {
        let blocks = self.table.info().header().layout.blocks;
        let length = SHARE_BLOCKS * ROUND_SHARES * self.pool.current_num_threads();
        (0..blocks).step_by(length).map(move |first| first..blocks.min(first + length as u64))
    }

    fn blocks(&self, blocks: Range<u64>) -> Result<&[Block], Error> {
        let cells = self.table.scan(self.ranks(blocks.clone()))?;
        Ok(&cells.as_chunks().0[blocks.start as usize..blocks.end as usize])
    }

    fn ranks(&self, blocks: Range<u64>) -> Range<u64> {
        let cells = 8 * BLOCK_BYTES as u64 / u64::from(self.bits());
        blocks.start * cells..self.table.info().positions().min(blocks.end * cells)
    }

    fn bits(&self) -> u32 {
        self.table.info().header().encoding.bits
    }

    fn tell(&self, task: &str, rank: u64, observer: &mut Observer) -> Result<(), Error> {
        observer.tell(Event::Working { task, share: rank as f64 / self.table.info().positions() as f64 })
    }
}
