//! Memory for bodies that come in, or go out, at a client's pace.
//!
//! A slow client may take its time while the budget lasts. When other clients wait, whoever has held a claim
//! longest is *evicted*, once past a fair time. So slow clients cost bounded memory, and delay others
//! by a bounded time.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::timeout;

/// How often a waiter looks for a holder to evict.
const TICK: Duration = Duration::from_millis(50);

pub struct BodyBudget {
    bytes: usize,
    free: Arc<Semaphore>,
    fair_time: Duration,
    /// When each claim was granted, the oldest first. Dropping a claim's sender evicts the claim.
    holders: Mutex<VecDeque<(Instant, oneshot::Sender<()>)>>,
}

/// A part of the budget, until the claim is dropped.
pub struct Claim {
    _bytes: Option<OwnedSemaphorePermit>,
    eviction: oneshot::Receiver<()>,
}

impl BodyBudget {
    pub fn new(bytes: usize, fair_time: Duration) -> Self {
        Self { bytes, free: Arc::new(Semaphore::new(bytes)), fair_time, holders: Mutex::default() }
    }

    /// Waits in line for `bytes`, or for the whole budget if that is less.
    pub async fn claim(&self, bytes: usize) -> Claim {
        let mut granted = pin!(Arc::clone(&self.free).acquire_many_owned(bytes.min(self.bytes) as u32));
        loop {
            let permit = timeout(TICK, &mut granted).await;
            let mut holders = self.holders.lock().await;
            holders.retain(|(_, holder)| !holder.is_closed());
            if let Ok(permit) = permit {
                let (evict, eviction) = oneshot::channel();
                holders.push_back((Instant::now(), evict));
                return Claim { _bytes: permit.ok(), eviction };
            }
            if holders.front().is_some_and(|(since, _)| since.elapsed() >= self.fair_time) {
                holders.pop_front();
            }
        }
    }
}

impl Claim {
    /// Runs `transfer`, and gives `None` if the claim is evicted first. Afterwards the claim cannot be evicted.
    pub async fn during<T>(&mut self, transfer: impl Future<Output = T>) -> Option<T> {
        let done = tokio::select! {
            done = transfer => Some(done),
            _ = &mut self.eviction => None,
        };
        self.eviction.close();
        done
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use super::*;

    fn stall(mut claim: Claim) -> tokio::task::JoinHandle<Option<()>> {
        tokio::spawn(async move { claim.during(pending()).await })
    }

    #[tokio::test]
    async fn only_as_many_are_evicted_as_must_be_and_the_oldest_first() {
        let budget = BodyBudget::new(30, Duration::ZERO);
        let stalled =
            [stall(budget.claim(10).await), stall(budget.claim(10).await), stall(budget.claim(10).await)];
        let _newest = budget.claim(15).await;
        assert_eq!(stalled.each_ref().map(|holder| holder.is_finished()), [true, true, false]);
    }

    #[tokio::test]
    async fn nobody_is_evicted_within_the_fair_time_or_after_the_transfer() {
        let budget = BodyBudget::new(10, Duration::MAX);
        let _stalled = stall(budget.claim(usize::MAX).await);
        assert!(timeout(3 * TICK, budget.claim(1)).await.is_err());

        let budget = BodyBudget::new(20, Duration::ZERO);
        let mut arrived = budget.claim(10).await;
        assert_eq!(arrived.during(ready(7)).await, Some(7));
        let stalled = stall(budget.claim(10).await);
        let _newest = budget.claim(10).await;
        assert!(stalled.is_finished());
    }
}
