//! How the members stay in step. A failure of one is a failure of all at the next agreement, so that
//! none is left waiting.

use std::cell::Cell;

use super::link::Link;
use crate::error::Error;

/// The first byte of what a member tells the others.
const FINE: u8 = 0;
const INTERRUPTED: u8 = 1;
const BROKEN_RULES: u8 = 2;
const FAILED: u8 = 3;

/// Fewer bytes than this are quicker to copy than to send by themselves.
const SHORT: usize = 4096;

/// One member's view of its team.
pub struct Team<'a> {
    pub(crate) link: &'a dyn Link,
    sent: Cell<u64>,
}

impl<'a> Team<'a> {
    /// The team at the other end of `link`.
    pub fn new(link: &'a dyn Link) -> Self {
        Self { link, sent: Cell::new(0) }
    }

    /// Whether this is member 0.
    pub fn leads(&self) -> bool {
        self.link.me() == 0
    }

    /// How many members there are.
    pub fn members(&self) -> usize {
        self.link.members()
    }

    /// This member, as messages call it.
    pub(crate) fn name(&self) -> String {
        format!("rank {} on {}", self.link.me(), self.link.host())
    }

    /// How many members give the same `name` as this one does. Collective.
    pub(crate) fn alike(&self, name: &str) -> Result<usize, Error> {
        Ok(self.pool(Ok(name.into()))?.iter().filter(|other| *other == name.as_bytes()).count())
    }

    /// Every member's bytes, or the failure of the first member that has one. Collective.
    pub fn pool(&self, mine: Result<Vec<u8>, Error>) -> Result<Vec<Vec<u8>>, Error> {
        let (mut message, state, failure) = match mine {
            Ok(bytes) => (bytes, FINE, None),
            Err(Error::Interrupted) => (Vec::new(), INTERRUPTED, None),
            Err(Error::BrokenRules { reason, .. }) => (reason.into_bytes(), BROKEN_RULES, None),
            Err(error) => {
                let told = format!("{}: {error}", self.name());
                (told.into_bytes(), FAILED, Some(error))
            }
        };
        message.push(state);
        self.sent.set(self.sent.get() + (message.len() * (self.link.members() - 1)) as u64);
        let mut all = self.link.share(&message);
        let states: Vec<u8> = all.iter_mut().map(|message| message.pop().unwrap_or(FAILED)).collect();
        // An interruption promises a checkpoint, so any other failure comes first.
        let failed = states.iter().position(|&state| state > INTERRUPTED);
        let Some(failed) = failed else {
            return if states.contains(&INTERRUPTED) { Err(Error::Interrupted) } else { Ok(all) };
        };
        let reason = String::from_utf8_lossy(&all[failed]).into_owned();
        Err(match (states[failed], failure) {
            (BROKEN_RULES, _) => Error::BrokenRules { position: Vec::new(), child: Vec::new(), reason },
            (_, Some(own)) if failed == self.link.me() => own,
            _ => Error::invalid(reason),
        })
    }

    /// This member's result, unless any has failed. Collective.
    pub fn agree<T>(&self, mine: Result<T, Error>) -> Result<T, Error> {
        let mut kept = None;
        self.pool(mine.map(|value| kept = Some(value)).map(|()| Vec::new()))?;
        kept.ok_or(Error::Interrupted)
    }

    /// Every member's number, unless any has failed. Collective.
    pub fn numbers(&self, mine: Result<u64, Error>) -> Result<Vec<u64>, Error> {
        let all = self.pool(mine.map(|number| number.to_le_bytes().to_vec()))?;
        Ok(all.iter().map(|bytes| bytemuck::pod_read_unaligned(bytes)).collect())
    }

    /// Fails unless every member has the bytes that member 0 has, and says that it has `another`.
    /// Collective.
    pub fn same(&self, mine: &[u8], another: &str) -> Result<(), Error> {
        let differs = self.pool(Ok(mine.to_vec()))?[0] != mine;
        self.agree(if differs {
            Err(Error::invalid(format!("it has {another} than rank 0")))
        } else {
            Ok(())
        })
    }

    /// As [`Link::exchange`], with all the short parts for one member packed into one message.
    pub(super) fn exchange(&self, sends: Vec<(usize, &[u8])>, receives: Vec<(usize, &mut [u8])>) {
        self.sent.set(self.sent.get() + sends.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>());
        let (short, mut sends): (Vec<_>, Vec<_>) =
            sends.into_iter().partition(|(_, part)| part.len() < SHORT);
        let (awaited, mut receives): (Vec<_>, Vec<_>) =
            receives.into_iter().partition(|(_, part)| part.len() < SHORT);
        let (mut outgoing, mut lengths) = (vec![Vec::new(); self.members()], vec![0; self.members()]);
        short.iter().for_each(|&(receiver, part)| outgoing[receiver].extend_from_slice(part));
        awaited.iter().for_each(|(sender, part)| lengths[*sender] += part.len());
        let mut incoming: Vec<_> = lengths.into_iter().map(|length| vec![0; length]).collect();

        sends.extend(outgoing.iter().map(Vec::as_slice).enumerate().filter(|(_, pack)| !pack.is_empty()));
        receives.extend(
            incoming.iter_mut().map(Vec::as_mut_slice).enumerate().filter(|(_, pack)| !pack.is_empty()),
        );
        self.link.exchange(sends, receives);

        let mut packs: Vec<_> = incoming.iter().map(Vec::as_slice).collect();
        for (sender, part) in awaited {
            part.copy_from_slice(packs[sender].split_off(..part.len()).unwrap_or_default());
        }
    }

    /// The bytes that all members have sent. Collective.
    pub(crate) fn sent(&self) -> Result<u64, Error> {
        Ok(self.numbers(Ok(self.sent.get()))?.iter().sum())
    }
}
