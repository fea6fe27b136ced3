//! An automaton in the files of other programs: Graphviz, which draws it, and Walnut, which proves more about it.

use std::collections::BTreeMap;
use std::fmt::Write;

use heapbase_automata::Numeration;
use heapbase_core::text::printable;

use super::reading::Reading;
use crate::kinds::automaton::Proved;
use crate::table::Table;

impl Reading {
    /// The same states and steps, in Graphviz's language.
    pub fn dot(&self) -> String {
        let caption = [&self.title].into_iter().chain(&self.instructions);
        let mut dot = format!("digraph automaton {{\n  rankdir = LR;\n  label = {};\n", quoted(caption));
        dot += "  node [shape = circle];\n";
        if !self.states.is_empty() {
            dot += "  start [shape = point];\n  start -> 0;\n";
        }
        for (number, state) in self.states.iter().enumerate() {
            if state.accepts {
                _ = writeln!(
                    dot,
                    "  {number} [shape = doublecircle, label = \"{number}\\n{}\"];",
                    self.accepting
                );
            }
            let mut edges = BTreeMap::<usize, Vec<&String>>::new();
            state.steps.iter().for_each(|(columns, next)| edges.entry(*next).or_default().push(columns));
            for (next, columns) in edges {
                _ = writeln!(dot, "  {number} -> {next} [label = {}];", quoted(columns));
            }
        }
        dot + "}\n"
    }
}

/// A label of these `lines`. Graphviz reads escapes and HTML entities in a label, so neither is left in the text.
fn quoted<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let escaped = |line| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", Vec::from_iter(lines.into_iter().map(escaped)).join("\\n"))
}

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// The table's automaton, if it has one, as a file for Walnut's `Automata Library`; and what Walnut needs first,
    /// if it does not come with the numeration.
    pub fn walnut(&self) -> Option<(String, Option<String>)> {
        let automaton = &self.kind::<Proved>()?.proof().automaton;
        let (system, advice) = walnut_system(automaton.numeration());
        let (tracks, dead) = (automaton.tracks().len(), automaton.dead());
        let mut text = vec![system; tracks].join(" ") + "\n";
        // Walnut starts in the first state, and rejects where there is no step.
        let number = |state: u32| state - u32::from(dead.is_some_and(|dead| dead < state));
        for state in (0..automaton.states() as u32).filter(|&state| state == 0 || Some(state) != dead) {
            _ = writeln!(text, "\n{} {}", number(state), u8::from(automaton.accepts(state)));
            for (letter, &next) in
                automaton.row(state).iter().enumerate().filter(|step| Some(*step.1) != dead)
            {
                (0..tracks).for_each(|track| _ = write!(text, "{} ", automaton.digit(letter, track)));
                _ = writeln!(text, "-> {}", number(next));
            }
        }
        Some((text, advice))
    }
}

/// With C = 1 the places are the denominators of the continued fraction [0; A + 1, A, A, ...], which is an Ostrowski
/// numeration. Walnut has no arithmetic for a greater C, so its file names just the digits.
fn walnut_system(numeration: Numeration) -> (String, Option<String>) {
    match numeration.recurrence() {
        (base, 0) => (format!("msd_{base}"), None),
        (1, 1) => ("msd_fib".to_owned(), None),
        (a, 1) => {
            let advice =
                format!("in Walnut, define the numeration first: ost recurrence{a} [0 {}] [{a}];", a + 1);
            (format!("msd_recurrence{a}"), Some(advice))
        }
        (a, _) => {
            let digits = Vec::from_iter((0..=a).map(|digit| digit.to_string())).join(",");
            let advice = format!("Walnut does not come with {numeration}, so the file names only its digits");
            (format!("{{{digits}}}"), Some(advice))
        }
    }
}
