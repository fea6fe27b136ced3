//! What an owner file says:
//!
//! ```text
//! heapbase run 5f0c1e7a9b3d2c48      tells this run from every other
//! host node17
//! system 7d1e... pid:[4026531836]    on Linux, the boot and the namespace in which `process` has a meaning
//! process 81234
//! patience 30000                     the milliseconds of silence after which the run may be taken over
//! beat 412                           the heartbeat
//! ```

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

#[derive(Clone)]
pub struct Record {
    pub run: String,
    pub host: String,
    pub system: String,
    pub process: u32,
    pub patience: Duration,
}

impl Record {
    /// The record of a new run in this process.
    pub fn new(patience: Duration) -> Self {
        let (host, process) = (System::host_name().unwrap_or_default(), std::process::id());
        let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
        let namespace = fs::read_link("/proc/self/ns/pid").unwrap_or_default();
        let run = format!("{:016x}", RandomState::new().hash_one((SystemTime::now(), process)));
        Self { run, host, system: format!("{} {}", boot.trim(), namespace.display()), process, patience }
    }

    /// Only the last line changes with `beat`, and that line never gets shorter.
    pub fn text(&self, beat: u64) -> String {
        let (Self { run, host, system, process, .. }, patience) = (self, self.patience.as_millis());
        format!(
            "heapbase run {run}\nhost {host}\nsystem {system}\nprocess {process}\npatience {patience}\nbeat {beat}\n"
        )
    }

    /// `None` if the text is damaged, or not yet whole.
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let mut field = |name: &str| Some(lines.next()?.strip_prefix(name)?.strip_prefix(' ')?.to_owned());
        let (run, host, system) = (field("heapbase run")?, field("host")?, field("system")?);
        let process = field("process")?.parse().ok()?;
        let patience = Duration::from_millis(field("patience")?.parse().ok()?);
        field("beat").map(|_| Self { run, host, system, process, patience })
    }

    /// Whether an owner file with this text belongs to this run.
    pub fn is_in(&self, text: &str) -> bool {
        Self::parse(text).is_some_and(|found| found.run == self.run)
    }

    /// Whether the two runs can see each other's processes.
    pub fn is_beside(&self, other: &Self) -> bool {
        (&self.host, &self.system) == (&other.host, &other.system)
    }

    /// Whether the run's process, which must be on this host, is certainly gone.
    pub fn has_ended(&self) -> bool {
        // A host may hide other users' processes from the list, but still refuses a signal for them.
        #[cfg(unix)]
        if let Some(process) = i32::try_from(self.process).ok().and_then(rustix::process::Pid::from_raw)
            && rustix::process::test_kill_process(process) == Err(rustix::io::Errno::PERM)
        {
            return false;
        }
        let (mut system, process) = (System::new(), Pid::from_u32(self.process));
        let details = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), true, details);
        let is_over = |found: &sysinfo::Process| found.status() == ProcessStatus::Zombie;
        sysinfo::IS_SUPPORTED_SYSTEM && system.process(process).is_none_or(is_over)
    }
}
