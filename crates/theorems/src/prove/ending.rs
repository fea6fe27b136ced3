//! Proves that play ends.
//!
//! A measure that no move raises cannot fall for ever, so in an endless game the moves that lower it stop coming. Set those
//! moves aside, and look for another measure, until no move is left.

use heapbase_automata::game::{Measure, Model, Relation, child};
use heapbase_automata::{Automaton, Builder, Error, Sum, Term, Track};
use heapbase_core::game::rules::Operator;
use heapbase_core::{Order, Side};

/// Measures of which each move keeps the first few and lowers the next.
pub fn measures(builder: &mut Builder, model: &Model) -> Result<Vec<Measure>, Error> {
    let (tracks, mut measures) = (&model.tracks, Vec::new());
    let mut candidates = vec![Measure::Total];
    candidates.extend(model.order.is_of_heaps().then_some(Measure::Heaps));
    candidates.extend((0..tracks.piles as Track).filter(|_| model.order.has_places()).map(Measure::Track));
    candidates.extend((0..tracks.floors.len()).map(|place| Measure::Track(tracks.state(place))));
    candidates.push(Measure::Count);
    candidates.extend([Side::Left, Side::Right].into_iter().filter(|_| tracks.sides).map(Measure::Turn));
    let originals = model.moves.iter().filter(|relation| !relation.is_renamed);
    let mut left = Vec::from_iter(originals.map(|relation| (relation, relation.set.clone())));
    'rounds: while let Some(&(first, _)) = left.first() {
        let mut culprit = first;
        'candidates: for (place, &measure) in candidates.iter().enumerate() {
            let (mut kept, mut lowers_some) = (Vec::new(), false);
            for &(relation, ref moves) in &left {
                let lowering = lowering(builder, model, relation, measure)?;
                let others = builder.minus(moves, &lowering)?;
                lowers_some |= !builder.and(moves, &lowering)?.is_empty();
                if others.is_empty() {
                    continue;
                }
                let keeping = keeping(builder, model, relation, &others, measure)?;
                if !builder.minus(&others, &keeping)?.is_empty() {
                    culprit = if place == 0 { relation } else { culprit };
                    continue 'candidates;
                }
                kept.push((relation, others));
            }
            if lowers_some {
                measures.push(measure);
                left = kept;
                continue 'rounds;
            }
        }
        return Err(Error::OutOfReach(format!(
            "line {}: play may go on for ever, since nothing was found that this rule lowers and no rule raises",
            culprit.line
        )));
    }
    Ok(measures)
}

/// A measure before and after a move, as far as the move changes the measure.
fn before_and_after(
    builder: &mut Builder,
    model: &Model,
    relation: &Relation,
    measure: Measure,
) -> Result<[Term; 2], Error> {
    let mut read = Vec::from_iter(relation.changed().filter(|&track| match measure {
        Measure::Track(measured) => track == measured,
        Measure::Turn(_) => Some(track) == model.tracks.side(),
        _ => (track as usize) < model.tracks.piles,
    }));
    let mut of = |tracks: &[Track]| match measure {
        Measure::Count => builder.count(tracks),
        Measure::Heaps => builder.largest(tracks),
        Measure::Turn(Side::Left) => {
            Ok(builder.term_of(Sum::number(1).plus(-1, &Sum::of(tracks.iter().copied()))?))
        }
        _ => Ok(builder.term_of(Sum::of(tracks.iter().copied()))),
    };
    let before = of(&read)?;
    read.iter_mut().for_each(|track| *track = child(*track));
    Ok([before, of(&read)?])
}

fn lowering(
    builder: &mut Builder,
    model: &Model,
    relation: &Relation,
    measure: Measure,
) -> Result<Automaton, Error> {
    let [before, after] = before_and_after(builder, model, relation, measure)?;
    let fall = builder.apply(Operator::Subtract, &before, &after)?;
    Ok(builder.where_term(&fall, |builder, fall| builder.less(&Sum::default(), fall))?)
}

/// Some pairs that keep the measure, among which are all such `moves`.
fn keeping(
    builder: &mut Builder,
    model: &Model,
    relation: &Relation,
    moves: &Automaton,
    measure: Measure,
) -> Result<Automaton, Error> {
    if measure == Measure::Heaps {
        let heaps = Vec::from_iter(relation.changed().filter(|&track| (track as usize) < model.tracks.piles));
        return Ok(builder.keeping_piles(moves, &heaps, Order::Heaps)?);
    }
    let [before, after] = before_and_after(builder, model, relation, measure)?;
    let fall = builder.apply(Operator::Subtract, &before, &after)?;
    Ok(builder.where_term(&fall, |builder, fall| builder.equal(&Sum::default(), fall))?)
}
