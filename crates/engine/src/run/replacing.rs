//! How a run gets the right to write its table, and what becomes of the tables that were there before.
//!
//! | The file that has the table's name | In a table folder | As the named output |
//! |---|---|---|
//! | The same table | It is kept, or replaced if it is damaged | Likewise |
//! | A program's, where no version vouches for it | It is solved again, and set aside if a value differs | Likewise |
//! | Of earlier rules under the same name | It is set aside | The run is refused |
//! | Anything else | The run is refused | Likewise |
//!
//! With `force`, the file is replaced in every case.

use std::path::Path;

use heapbase_lookup::internal::note_rule_file;

use super::generator::{Generator, Target};
use super::planning::Demand;
use crate::event::{Event, Observer};
use crate::plan::Plan;
use crate::store::checkpoint::Stamp;
use crate::store::outdated::{SetAside, other_rule_file, report_unnoted, set_aside_outdated};
use crate::store::{self, Existing, Partial};
use crate::{Error, Table};

/// The right to write a table.
pub struct Claim {
    pub partial: Partial,
    /// What has the table's name meanwhile.
    pub existing: Existing,
}

impl Generator<'_> {
    /// Takes the right to write the table; `None` if the table is already there.
    pub(super) fn claim<I>(
        &self,
        plan: &Plan<I>,
        demand: Demand,
        observer: &mut Observer,
    ) -> Result<Option<Claim>, Error> {
        // Looking before taking the lock lets a read-only folder keep its table.
        let mut seen = None;
        if plan.path.exists() && !self.force {
            let stamp = Stamp::of(&plan.path);
            match self.inspect(plan, observer)? {
                Existing::Intact => return Ok(None),
                Existing::Nothing => {}
                existing => seen = Some((stamp, existing)),
            }
            plan.check_disk_and_memory(demand)?;
        }

        let partial = Partial::lock(&plan.path, observer)?;
        let existing = match seen {
            Some((stamp, existing)) if stamp == partial.replaces => existing,
            _ if self.force => Existing::Nothing,
            _ => self.inspect(plan, observer)?,
        };
        if matches!(existing, Existing::Intact) {
            return Ok(None);
        } else if !self.force {
            store::refuse_other_run(&plan.path, &plan.header)?;
        }
        let path = plan.path.display();
        match &existing {
            Existing::Replaceable(why) => {
                observer.tell(Event::Discarded { reason: &format!("{path} {why}; generating it again") })?;
            }
            Existing::Unvouched(why) => {
                observer.tell(Event::Notice { text: &format!("{path} is solved again, since {why}") })?;
            }
            Existing::Nothing | Existing::Intact | Existing::OtherRules(_) => {}
        }
        Ok(Some(Claim { partial, existing }))
    }

    /// What has the table's name. It fails if that may be neither replaced nor set aside.
    fn inspect<I>(&self, plan: &Plan<I>, observer: &mut Observer) -> Result<Existing, Error> {
        let existing = store::inspect(&plan.path, &plan.header, observer)?;
        let Existing::OtherRules(found) = &existing else { return Ok(existing) };
        let Target::Folder(folder) = &self.target else {
            return Err(store::of_other_rules(&plan.path, found));
        };
        match other_rule_file(folder, found, self.game) {
            Some(file) => {
                let reason = format!("holds the table of another game of that name, from {}", file.display());
                Err(Error::Occupied { path: plan.path.clone(), reason })
            }
            None => Ok(existing),
        }
    }

    /// Notes the rule file of a user's table that is whole, and sets the folder's outdated tables aside.
    pub(super) fn tidy_after<I>(&self, plan: &Plan<I>, observer: &mut Observer) -> Result<(), Error> {
        if plan.header.game.built_in.is_some() {
            return Ok(());
        }
        let table = Table::open(&plan.path)?;
        let folder = match &self.target {
            Target::Folder(folder) => folder,
            Target::File(file) => file.parent().unwrap_or(Path::new("")),
        };
        let noted = |file: &str| {
            note_rule_file(&Path::new(".").join(folder), &table.info().header().game, file.as_ref())
        };
        if let Some(Err(cause)) = self.game.rule_file().map(noted) {
            report_unnoted(&cause, observer)?;
        }
        match &self.target {
            Target::Folder(folder) => set_aside_outdated(&table, self.game, folder, observer),
            Target::File(_) => Ok(()),
        }
    }
}

impl Claim {
    /// Gives the sealed file the table's name. A table of other values that had the name is set aside.
    pub fn finish<I>(self, plan: &Plan<I>, observer: &mut Observer) -> Result<(), Error> {
        let is_worth_keeping = match self.existing {
            Existing::OtherRules(_) => true,
            Existing::Unvouched(_) => {
                self.partial.write_at(&plan.header.encode(), 0)?;
                !store::has_same_values(&plan.path, &Table::open(&self.partial.path)?)
            }
            Existing::Nothing | Existing::Intact | Existing::Replaceable(_) => false,
        };
        self.partial.confirm_owner()?;
        let aside =
            (is_worth_keeping && plan.path.exists()).then(|| SetAside::rename(&plan.path)).transpose()?;
        let finished = self.partial.finish(&plan.header);
        finished.and(aside.map_or(Ok(()), |aside| aside.report(observer)))
    }
}
