//! The engine's link between ranks, over MPI.

use std::io;
use std::path::Path;
use std::time::Duration;

use heapbase_engine::internal::{Link, SharedFile};
use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Root, Source};

use crate::file::{MOST_BYTES, MpiFile};
use crate::watchdog::{Awaited, Watchdog};

/// How often a rank that has nothing to do looks for word from rank 0.
const IDLE_POLL: Duration = Duration::from_millis(2);

pub struct World {
    ranks: SimpleCommunicator,
    pub watchdog: Watchdog,
}

impl World {
    pub fn new(ranks: SimpleCommunicator, limit: Duration) -> Self {
        Self { watchdog: Watchdog::start(ranks.rank() as u32, limit), ranks }
    }
}

impl Link for World {
    fn me(&self) -> usize {
        self.ranks.rank() as usize
    }

    fn members(&self) -> usize {
        self.ranks.size() as usize
    }

    fn host(&self) -> String {
        mpi::environment::processor_name().unwrap_or_default()
    }

    fn exchange(&self, sends: Vec<(usize, &[u8])>, receives: Vec<(usize, &mut [u8])>) {
        let rank = |member: usize| self.ranks.process_at_rank(member as i32);
        self.watchdog.guard(Awaited::Ranks, || {
            mpi::request::multiple_scope(sends.len() + receives.len(), |scope, requests| {
                for (sender, bytes) in receives {
                    for part in bytes.chunks_mut(MOST_BYTES) {
                        requests.add(rank(sender).immediate_receive_into(scope, part));
                    }
                }
                for (receiver, bytes) in sends {
                    for part in bytes.chunks(MOST_BYTES) {
                        requests.add(rank(receiver).immediate_send(scope, part));
                    }
                }
                requests.wait_all(&mut Vec::new());
            });
        });
    }

    /// The engine shares at most a stage, which is far below 2^31 bytes.
    fn share(&self, mine: &[u8]) -> Vec<Vec<u8>> {
        self.watchdog.guard(Awaited::Ranks, || {
            let mut lengths = vec![0i32; self.members()];
            self.ranks.all_gather_into(&(mine.len() as i32), &mut lengths[..]);
            let starts: Vec<i32> =
                lengths.iter().scan(0, |at, length| Some(std::mem::replace(at, *at + length))).collect();
            let mut all = vec![0u8; lengths.iter().sum::<i32>() as usize];
            self.ranks.all_gather_varcount_into(
                mine,
                &mut PartitionMut::new(&mut all[..], &lengths[..], &starts[..]),
            );
            starts
                .iter()
                .zip(&lengths)
                .map(|(&start, &length)| all[start as usize..][..length as usize].to_vec())
                .collect()
        })
    }

    fn await_first(&self, mut mine: u64) -> u64 {
        let first = self.ranks.process_at_rank(0);
        mpi::request::scope(|scope| {
            let mut request = first.immediate_broadcast_into(scope, &mut mine);
            if self.me() == 0 {
                self.watchdog.guard(Awaited::Ranks, || request.wait());
                return;
            }
            // A blocking call would spin, on cores that rank 0 may need.
            while let Err(pending) = request.test() {
                request = pending;
                std::thread::sleep(IDLE_POLL);
            }
        });
        mine
    }

    fn xor_into_first(&self, words: &mut [u32]) {
        let (first, xor) = (self.ranks.process_at_rank(0), SystemOperation::bitwise_xor());
        for part in words.chunks_mut(MOST_BYTES / 4) {
            let mine = part.to_vec();
            self.watchdog.guard(Awaited::Ranks, || match self.me() {
                0 => first.reduce_into_root(&mine[..], part, xor),
                _ => first.reduce_into(&mine[..], xor),
            });
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn SharedFile>> {
        Ok(Box::new(MpiFile::open(path)?))
    }
}
