//! The refusal of a question that is out of reach: its cost, and what to ask instead.

use heapbase_core::domain::{MAX_HEIGHT, MAX_PILES};
use heapbase_core::text::{compact, grouped};
use heapbase_core::{Metric, Play};

use super::budget::{MOST_SECONDS, greatest};
use super::induction::{Induction, domain_of};
use super::question::{Question, has_sums};
use super::theorem::ByTheorem;
use crate::error::{Error, duration, size};
use crate::host::Resources;

/// The search for a smaller position starts from this many positions, and then goes by what they cost.
const FIRST_BUDGET: f64 = 1e11;
const TRIES: usize = 10;
/// A table that takes longer is not suggested: a month.
const MOST_FOR_TABLE: f64 = 30.0 * 86_400.0;

pub fn refusal(question: &Question, resources: &Resources, induction: &Induction) -> Error {
    let mut reason = format!("out of reach: solving the {}", induction.extent());
    if induction.seconds.is_finite() {
        reason += &format!(" takes {} and {} of memory", duration(induction.seconds), size(induction.bytes));
    } else {
        reason += &format!(" takes at least {} of memory", size(induction.bytes));
    }
    let available = size(resources.host.free_memory() as f64);
    reason += &format!(", and solve allows {} minutes and the {available} that is free", MOST_SECONDS / 60.0);
    if !induction.domain.is_within_limits() {
        reason += &format!("; a table has at most {} piles of {}", grouped(MAX_PILES), grouped(MAX_HEIGHT));
    }
    for other in other_terms(question, resources, induction.metric).into_iter().chain(smaller(
        question,
        resources,
        induction.metric,
    )) {
        reason += &format!("\n  in reach: {other}");
    }
    if induction.seconds < MOST_FOR_TABLE {
        let (flags, play, metric) = (induction.table_domain().flags(), question.play, induction.metric);
        reason += &format!(
            "\n  generate has no such limits, and resumes: give it {flags} --play {play} --metric {metric}"
        );
    }
    Error::TooLarge(reason)
}

/// The same position in a metric, or else under a play, that is in reach.
fn other_terms(question: &Question, resources: &Resources, refused: Metric) -> Option<String> {
    let at_once = |question: &Question, metric| {
        ByTheorem::new(question.game, question.play, metric).is_some()
            || has_sums(question.game, question.play, metric) && question.largest() <= MAX_HEIGHT
    };
    let outcome = || {
        refused != Metric::Outcome
            && Induction::new(question, resources, Metric::Outcome).is_ok_and(|it| it.in_reach())
    };
    let metric = [Metric::Grundy, Metric::Outcome].into_iter().find(|&metric| at_once(question, metric));
    if at_once(question, refused) {
        return None;
    }
    match metric.or_else(|| outcome().then_some(Metric::Outcome)) {
        Some(metric) => Some(format!("the same position with --metric {metric}")),
        None => at_once(&Question { play: Play::Normal, ..*question }, Metric::Grundy)
            .then(|| "the same position with --play normal --metric grundy".to_owned()),
    }
}

/// The position scaled down until it is in reach.
fn smaller(question: &Question, resources: &Resources, metric: Metric) -> Option<String> {
    let position = &question.position[..question.position.len().min(MAX_PILES as usize)];
    let largest = u64::from(question.largest());
    let scaled = |height: u32| -> Vec<u32> {
        position.iter().map(|&pile| (u64::from(pile) * u64::from(height)).div_ceil(largest) as u32).collect()
    };
    let (mut budget, available) = (FIRST_BUDGET, resources.host.free_memory() as f64);
    for _ in 0..TRIES {
        let fits = |height| {
            let domain = domain_of(&Question { position: &scaled(height), ..*question });
            domain.is_ok_and(|domain| domain.is_within_limits() && domain.estimate() <= budget)
        };
        let position = &scaled(Some(greatest(question.largest(), fits)).filter(|&height| height > 0)?);
        let induction = Induction::new(&Question { position, ..*question }, resources, metric).ok()?;
        // With room to spare, so that a second estimate agrees.
        let excess = 1.5 * (induction.seconds / MOST_SECONDS).max(induction.bytes / available);
        if excess <= 1.0 {
            return Some(format!("the position {}, in {}", compact(position), duration(induction.seconds)));
        }
        // The time may grow as the square of the positions.
        budget = budget.min(induction.positions) / (1.3 * excess.sqrt());
    }
    None
}
