//! Power series in q, whose coefficient of q^t counts what has a total of t.
//!
//! The series of a block (k, h) is the Gaussian binomial. With (q)_m = (1 - q)(1 - q^2)...(1 - q^m),
//!
//! ```text
//! G(k, h) = G(h, k) = sum over m <= k of (-1)^m q^(mh + m(m+1)/2) / ((q)_m (q)_(k-m))
//! ```
//!
//! Dividing by 1 - q^i is one running sum, and Horner's rule shares those among all blocks. Coefficients
//! wrap on the way, and are right in the end.

use std::rc::Rc;

use num_bigint::BigUint;

use crate::count::Count;
use crate::storage::{Fault, Progress, filled, report};

/// The most memory that a sum's series may take.
const MAX_BYTES: u64 = 256 << 20;

/// A polynomial. Each coefficient is `width` limbs, the lowest first.
#[derive(Clone)]
pub struct Series {
    width: usize,
    limbs: Rc<Vec<u128>>,
}

impl Series {
    /// The series 1, with room for coefficients of so many bits.
    pub fn one(bits: u64) -> Self {
        let width = bits.div_ceil(128) as usize;
        Self { width, limbs: Rc::new((0..width).map(|limb| u128::from(limb == 0)).collect()) }
    }

    /// The sum, below q^`limit`, of series that are each times a power of q; in the same form.
    pub fn sum<'a>(
        parts: impl Iterator<Item = (&'a Self, u64)> + Clone,
        limit: u64,
    ) -> Result<(Self, u64), Fault> {
        let (width, first, end) = parts.clone().fold((1, limit, 0), |(_, first, end), (part, power)| {
            (part.width, first.min(power), end.max(power + (part.limbs.len() / part.width) as u64))
        });
        let mut limbs = filled(0, (end.min(limit) - first) as usize * width)?;
        parts.for_each(|(part, power)| part.add_to(&mut limbs, width, power - first));
        Ok((Self { width, limbs: Rc::new(limbs) }, first))
    }

    /// Adds this, times q^`power`, to a series whose coefficients are no narrower.
    fn add_to(&self, sum: &mut [u128], width: usize, power: u64) {
        let start = usize::try_from(power * width as u64).unwrap_or(usize::MAX);
        let Some(sum) = sum.get_mut(start..) else { return };
        match (width, self.width) {
            (1, _) => sum.iter_mut().zip(&*self.limbs).for_each(|(sum, &more)| *sum = sum.wrapping_add(more)),
            (2, 1) => sum
                .as_chunks_mut::<2>()
                .0
                .iter_mut()
                .zip(&*self.limbs)
                .for_each(|(sum, &more)| add(sum, &[more])),
            _ => sum
                .chunks_mut(width)
                .zip(self.limbs.chunks(self.width))
                .for_each(|(sum, more)| add(sum, more)),
        }
    }
}

#[inline(always)]
fn add(sum: &mut [u128], more: &[u128]) {
    let mut carry = false;
    for (i, limb) in sum.iter_mut().enumerate() {
        let (part, first) = limb.overflowing_add(more.get(i).copied().unwrap_or(0));
        let (whole, second) = part.overflowing_add(carry.into());
        (*limb, carry) = (whole, first | second);
    }
}

/// `factor` q^`power` G(`sides`).
pub struct Term {
    pub sides: [u32; 2],
    pub factor: Series,
    pub power: u64,
}

/// Room for adding terms up.
pub struct Sum {
    width: usize,
    outer: Vec<u128>,
    inner: Vec<u128>,
}

impl Sum {
    /// For the coefficients below q^`limit`, which have at most so many bits.
    pub fn new(limit: u64, bits: u64) -> Result<Self, Fault> {
        let width = bits.div_ceil(128);
        let (limbs, bytes) = ((limit * width) as usize, limit * width * 32);
        if bytes > MAX_BYTES {
            return Err(Fault::Memory(bytes));
        }
        Ok(Self { width: width as usize, outer: filled(0, limbs)?, inner: filled(0, limbs)? })
    }

    /// The coefficients of the sum of `terms`, from that of q^`first` on.
    pub fn of(self, mut terms: Vec<Term>, first: u64, progress: Progress) -> Result<Vec<Count>, Fault> {
        let Self { width, mut outer, mut inner } = self;
        // The work grows with the square of k, so that is the shorter side.
        terms.iter_mut().for_each(|term| term.sides.sort_unstable());
        terms.sort_by_key(|term| std::cmp::Reverse(term.sides[0]));
        let longest = terms.first().map_or(0, |term| term.sides[0]);
        for m in (0..=longest).rev() {
            inner.fill(0);
            let mut terms = terms.iter().peekable();
            for k in (m..=longest).rev() {
                report(progress, (f64::from(longest - m) / f64::from(longest + 1)).powi(2))?;
                while let Some(Term { sides: [_, h], factor, power }) =
                    terms.next_if(|term| term.sides[0] == k)
                {
                    let m = u64::from(m);
                    factor.add_to(&mut inner, width, power + m * u64::from(*h) + m * (m + 1) / 2);
                }
                divide(&mut inner, width, k - m);
            }
            // The signs alternate: outer = inner - outer.
            for (outer, inner) in outer.chunks_mut(width).zip(inner.chunks(width)) {
                outer.iter_mut().for_each(|limb| *limb = !*limb);
                add(outer, &[1]);
                add(outer, inner);
            }
            divide(&mut outer, width, m);
        }
        let bytes = |limbs: &[u128]| limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<u8>>();
        let wanted = outer.chunks(width).skip(first as usize);
        let mut counts = filled(Count::default(), wanted.len())?;
        counts
            .iter_mut()
            .zip(wanted)
            .for_each(|(count, limbs)| count.0 = BigUint::from_bytes_le(&bytes(limbs)));
        Ok(counts)
    }
}

/// Divides by 1 - q^`power`, unless that is 0.
fn divide(series: &mut [u128], width: usize, power: u32) {
    let back = power as usize * width;
    for at in (back..series.len()).step_by(width).filter(|_| power > 0) {
        let (before, after) = series.split_at_mut(at);
        add(&mut after[..width], &before[at - back..][..width]);
    }
}
