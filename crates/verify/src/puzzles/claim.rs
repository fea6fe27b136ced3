//! A claim, and what the tables say of it.

use heapbase_lookup::Table;

use crate::error::Error;
use crate::proof::Proof;

/// One claim and its result.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Claim {
    /// A stable name.
    pub name: &'static str,
    pub claim: String,
    pub holds: bool,
    /// What the tables say.
    pub found: String,
}

impl Claim {
    pub(super) fn new(
        name: &'static str,
        claim: impl Into<String>,
        holds: bool,
        found: impl Into<String>,
    ) -> Self {
        Self { name, claim: claim.into(), holds, found: found.into() }
    }

    /// A claim about many cases, which fails with the first of its `faults`.
    pub(super) fn without(
        name: &'static str,
        claim: impl Into<String>,
        faults: &[String],
        otherwise: String,
    ) -> Self {
        let found = match faults {
            [] => otherwise,
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first}, and {} more", rest.len()),
        };
        Self::new(name, claim, faults.is_empty(), found)
    }

    /// That the tables which the other claims rest on follow from the rules.
    pub(super) fn proof(name: &'static str, tables: &[&Table]) -> Result<Self, heapbase_lookup::Error> {
        let (mut faults, mut proved) = (Vec::new(), 0);
        for table in tables {
            match Proof::new(table).run() {
                Ok(positions) => proved += positions,
                Err(Error::Lookup(error)) => return Err(error),
                Err(wrong) => faults.push(format!("in {}, {wrong}", table.info())),
            }
        }
        let proved = format!("{} positions checked", heapbase_core::text::grouped(proved));
        Ok(Self::without(name, "Every value in the tables follows from the rules.", &faults, proved))
    }
}
