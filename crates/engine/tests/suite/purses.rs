//! Waldo Nim played literally, purses and forfeit included: the margin is the winner's lead.

use std::collections::HashMap;

use heapbase_engine::{Metric, Outcome, Play};

use crate::common;

/// The piles, and the dollars picked up by the player to move and by the other.
type State = (Vec<u32>, u32, u32);

/// By how many half-dollars the player to move ends ahead, both maximising their own lead, and
/// whether that player wins. Among equal leads a player prefers to win.
fn play(state: State, known: &mut HashMap<State, (i64, bool)>) -> (i64, bool) {
    let (piles, mine, theirs) = &state;
    if piles.is_empty() {
        // The other player picked up the last bill, and hands over half.
        let (mine, theirs) = (i64::from(2 * mine + theirs), i64::from(*theirs));
        return (mine - theirs, true);
    }
    if let Some(&result) = known.get(&state) {
        return result;
    }
    let after = |mut child: Vec<u32>| {
        let take = piles.iter().sum::<u32>() - child.iter().sum::<u32>();
        child.retain(|&pile| pile > 0);
        let (lead, won) = play((child, *theirs, mine + take), known);
        (-lead, !won)
    };
    let result = common::naive::children("waldo", piles).into_iter().map(after).max().unwrap();
    known.insert(state, result);
    result
}

#[test]
fn the_margin_is_the_money_lead() {
    let mut known = HashMap::new();
    for entry in &common::table("waldo", (5, 6), Play::Misere, Metric::Margin) {
        let (piles, value) = entry.unwrap();
        let won = value.outcome() == Outcome::Win;
        let lead = 2 * value.margin().unwrap() as i64;
        assert_eq!(
            play((piles.clone(), 0, 0), &mut known),
            (if won { lead } else { -lead }, won),
            "{piles:?}"
        );
    }
}
