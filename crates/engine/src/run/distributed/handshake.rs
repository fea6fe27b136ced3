//! What the members settle before any work: their resources, and that they have the same request.

use heapbase_solver::kernels::waldo;

use crate::cluster::{Team, TeamResources};
use crate::error::Error;
use crate::memory;
use crate::plan::Plan;
use crate::run::generator::Generator;

impl Generator<'_> {
    /// The plan or its refusal, once all members are known to have the same.
    pub(super) fn same_plan(&self, team: &Team) -> Result<Result<Plan, Error>, Error> {
        let plan = Plan::new(self);
        let shared =
            plan.as_ref().ok().map(|plan| (plan.header.encode(), waldo::shards(plan, self.game).is_some()));
        let request =
            format!("{:?}", (shared, self.compress, self.force, self.tuning.stage, self.tuning.grain));
        team.same(request.as_bytes(), "other rules or flags")?;
        Ok(plan)
    }

    /// The request with this member's part of its machine, where it names no threads or memory. Also the
    /// team's resources, and the name of the member with the least memory.
    pub(super) fn handshake(&self, team: &Team) -> Result<(Self, TeamResources, String), Error> {
        let host = team.link.host();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let cores = status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or_default();
        let (on_host, on_cores) = (team.alike(&host)?, team.alike(&format!("{host} {cores}"))?);
        let threads = self.threads.unwrap_or_else(|| {
            (std::thread::available_parallelism().map_or(1, usize::from) / on_cores).max(1)
        });
        let memory = self.memory.unwrap_or_else(|| memory::share(on_host));
        let all_threads = team.numbers(Ok(threads as u64))?.iter().sum::<u64>() as usize;
        let (memories, names) = (team.numbers(Ok(memory))?, team.pool(Ok(team.name().into()))?);
        let (memory, poorest) =
            memories.into_iter().zip(names).min_by_key(|&(memory, _)| memory).unwrap_or_default();
        let resources = TeamResources { members: team.members(), threads: all_threads, memory };
        Ok((
            self.clone().threads(threads).memory(memory),
            resources,
            String::from_utf8_lossy(&poorest).into_owned(),
        ))
    }
}
