//! `heapbase generate`, on one machine or on many.

mod flags;
mod report;

use std::path::{Path, PathBuf};
use std::time::Instant;

use heapbase_engine::internal::{Team, TeamEstimate, Teamwork};
use heapbase_engine::{Estimate, Game};
use heapbase_lookup::Folder;

pub use self::flags::Args;
use self::report::{Ranks, Traffic};
use crate::output::{self, Status, note};
use crate::progress;

impl Args {
    pub(crate) fn run(self, dir: &Path) -> Status {
        let (started, mut out) = (Instant::now(), output::stdout());
        let game = self.parameters.game(&self.game).inspect(|game| self.advise(&**game));
        if self.dry_run {
            let estimate = game.and_then(|game| Ok(self.request(&*game, dir)?.estimate()));
            report::planned(&mut out, &estimate.unwrap_or_else(Estimate::refusal), None, self.json)?;
        } else {
            let generated = progress::generate(&self.request(&*game?, dir)?)?;
            report::done(&mut out, &generated, started.elapsed(), None, self.json)?;
        }
        output::finish(out, true)
    }

    /// The same on every member of a team, of which only the first prints. A dry run is for `planned`
    /// members, if that is given.
    pub fn run_distributed(self, team: &Team, dir: Option<PathBuf>, planned: Option<usize>) -> Status {
        let (started, mut out) = (Instant::now(), output::stdout());
        let dir = &dir.unwrap_or_else(Folder::default_path);
        team.same(&[self.dry_run.into()], "other flags")?;
        let game = team.agree(self.parameters.game(&self.game));
        game.iter().filter(|_| team.leads()).for_each(|game| self.advise(&**game));
        if self.dry_run {
            let plan = game
                .and_then(|game| team.agree(self.request(&*game, dir))?.estimate_distributed(team, planned));
            let (estimate, ranks) = match plan {
                _ if !team.leads() => return Ok(0),
                Ok(TeamEstimate { estimate, members, fewest, alone }) => {
                    (estimate, Some(Ranks { ranks: members, fewest_ranks: fewest, alone }))
                }
                Err(error) => (Estimate::refusal(error), None),
            };
            report::planned(&mut out, &estimate, ranks, self.json)?;
        } else {
            let game = game?;
            let request = team.agree(self.request(&*game, dir))?;
            if !team.leads() {
                progress::bear_size_limit()?;
                return Ok(request.assist(team).map(|()| 0)?);
            }
            let Teamwork { generated, sent } = progress::watch(|observer| request.lead(team, observer))?;
            let traffic = Traffic { ranks: team.members(), sent };
            report::done(&mut out, &generated, started.elapsed(), Some(traffic), self.json)?;
        }
        output::finish(out, true)
    }

    fn advise(&self, game: &dyn Game) {
        self.advice(game).iter().chain(&self.shadowed(game)).for_each(|advice| note!("{advice}"));
    }
}
