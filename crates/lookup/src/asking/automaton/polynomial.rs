//! A number to be summed, as a polynomial in the tracks on each of some sets.

use std::collections::BTreeMap;

use heapbase_automata::{Automaton, Builder, Error, Names, Sum, Track};
use heapbase_core::game::rules::{Expression, Operator};
use num_bigint::{BigInt, Sign};

/// The highest degree, and the most terms, of a polynomial that is summed. A sum's work grows with both.
const MOST_DEGREE: usize = 12;
const MOST_TERMS: usize = 100;

/// A product of tracks, ascending, in which a track comes as often as its power.
pub type Monomial = Vec<Track>;

/// The factor of each monomial.
#[derive(Clone, Debug, Default)]
pub struct Polynomial(pub BTreeMap<Monomial, BigInt>);

impl Polynomial {
    pub fn one() -> Self {
        Self::of(&Sum::number(1))
    }

    fn of(sum: &Sum) -> Self {
        let terms = sum.terms.iter().map(|&(track, factor)| (vec![track], factor.into()));
        Self::gathered(terms.chain([(Vec::new(), sum.constant.into())]))
    }

    fn gathered(terms: impl Iterator<Item = (Monomial, BigInt)>) -> Self {
        let mut factors = BTreeMap::<Monomial, BigInt>::new();
        terms.for_each(|(monomial, factor)| *factors.entry(monomial).or_default() += factor);
        factors.retain(|_, factor| factor.sign() != Sign::NoSign);
        Self(factors)
    }

    fn plus(&self, sign: i8, other: &Self) -> Self {
        let added = other.0.iter().map(|(monomial, factor)| (monomial.clone(), factor * sign));
        Self::gathered(self.0.clone().into_iter().chain(added))
    }

    fn times(&self, other: &Self) -> Result<Self, Error> {
        let pairs = self.0.iter().flat_map(|first| other.0.iter().map(move |second| (first, second)));
        let product = Self::gathered(pairs.map(|(first, second)| {
            let mut monomial = [&first.0[..], second.0].concat();
            monomial.sort_unstable();
            (monomial, first.1 * second.1)
        }));
        if product.0.len() > MOST_TERMS || product.0.keys().any(|monomial| monomial.len() > MOST_DEGREE) {
            return Err(Error::OutOfReach(format!(
                "it has a degree above {MOST_DEGREE}, or over {MOST_TERMS} terms"
            )));
        }
        Ok(product)
    }
}

/// Where a number is one polynomial. The guard gives each of its helper tracks just one number.
pub struct Piece {
    pub guard: Automaton,
    pub polynomial: Polynomial,
}

/// The pieces of `number`, which do not overlap, and leave no position out.
pub fn pieces(builder: &mut Builder, number: &Expression, names: &Names) -> Result<Vec<Piece>, Error> {
    let Expression::Apply(operator, operands) = number else { return linear_pieces(builder, number, names) };
    let [first, second] = &**operands;
    let combine: fn(&Polynomial, &Polynomial) -> Result<Polynomial, Error> =
        match (operator, second.constant()) {
            (Operator::Add, _) => |first, second| Ok(first.plus(1, second)),
            (Operator::Subtract, _) => |first, second| Ok(first.plus(-1, second)),
            (Operator::Multiply, _) => Polynomial::times,
            (Operator::Power, Some(exponent @ 0..=256)) => {
                let raised = |Piece { guard, polynomial }| {
                    let power =
                        (0..exponent).try_fold(Polynomial::one(), |power, _| power.times(&polynomial));
                    Ok(Piece { guard, polynomial: power? })
                };
                return pieces(builder, first, names)?.into_iter().map(raised).collect();
            }
            _ => return linear_pieces(builder, number, names),
        };
    let (firsts, seconds, mut all) =
        (pieces(builder, first, names)?, pieces(builder, second, names)?, Vec::new());
    for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
        let guard = builder.and(&first.guard, &second.guard)?;
        if !guard.is_empty() {
            all.push(Piece { guard, polynomial: combine(&first.polynomial, &second.polynomial)? });
        }
    }
    Ok(all)
}

fn linear_pieces(builder: &mut Builder, number: &Expression, names: &Names) -> Result<Vec<Piece>, Error> {
    let term = builder.term(number, names)?;
    defined_everywhere(&builder.undefined(number, &term)?)?;
    Ok(term
        .cases
        .into_iter()
        .map(|case| Piece { polynomial: Polynomial::of(&case.sum), guard: case.guard })
        .collect())
}

/// Fails unless the set where a formula is `undefined` is empty. A visit then finds whether that matters.
pub fn defined_everywhere(undefined: &Automaton) -> Result<(), Error> {
    if undefined.is_empty() {
        Ok(())
    } else {
        Err(Error::OutOfReach("it has no value at some positions".to_owned()))
    }
}
