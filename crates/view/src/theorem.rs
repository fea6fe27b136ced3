//! A theorem as the explorer shows it.

use heapbase_lookup::Table;
use heapbase_lookup::internal::kinds::automaton::Proved;
use heapbase_lookup::internal::kinds::quotient::QuotientTable;
use serde::Serialize;

/// A larger automaton is not spelled out.
const MOST_SHOWN_STATES: usize = 200;

#[derive(Serialize)]
pub struct Theorem {
    pub found: bool,
    /// `automaton`, `quotient` or `period`.
    pub kind: &'static str,
    /// What is proved, or what was tried.
    pub summary: String,
    /// Preformatted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Theorem {
    /// What `table` proves, if the table is an automaton or a quotient.
    pub fn of_table(table: &Table) -> Option<Self> {
        if let Some(quotient) = table.kind::<QuotientTable>() {
            let (summary, text) = (quotient.summary(), Some(quotient.text()));
            return Some(Self { found: true, kind: "quotient", summary, text });
        }
        let (automaton, info) = (&table.kind::<Proved>()?.proof().automaton, table.info());
        let summary = format!(
            "Proved for {} under {} play: an automaton of {} states in {} gives the {}.",
            info.extent(),
            info.play(),
            automaton.size(),
            automaton.numeration(),
            info.metric().in_words(info.play()),
        );
        let reading = (automaton.size() <= MOST_SHOWN_STATES).then(|| table.reading()).flatten();
        Some(Self {
            found: true,
            kind: "automaton",
            summary,
            text: reading.map(|reading| reading.to_string()),
        })
    }
}
