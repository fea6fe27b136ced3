//! Primes and divisors, exact and quick on all 64-bit numbers.

/// No composite number below 2^64 is a strong probable prime to all these bases (Sorenson and Webster, 2015).
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// The first three bases are enough below this number.
const THREE_BASES_BELOW: u64 = 25_326_001;
/// The first odd primes, which reach past 2^10, are tried as factors.
static SMALL_PRIMES: [SmallPrime; 172] = small_primes();
/// Pollard's method multiplies this many differences before it takes a greatest common divisor.
const BATCH: u64 = 64;

/// An odd prime, with what tests for that factor by one multiplication: a multiple of the prime, times the inverse,
/// is the quotient, and any other number gives more than the greatest quotient.
#[derive(Clone, Copy)]
struct SmallPrime {
    prime: u64,
    /// Modulo 2^64.
    inverse: u64,
    greatest_quotient: u64,
}

const fn small_primes<const COUNT: usize>() -> [SmallPrime; COUNT] {
    let mut primes = [SmallPrime { prime: 0, inverse: 0, greatest_quotient: 0 }; COUNT];
    let (mut found, mut candidate, mut tried) = (0, 3u64, 0);
    while found < COUNT {
        if tried == found {
            // The odd numbers modulo 2^64 are a group in which every order divides 2^62.
            let (mut inverse, mut bits) = (1u64, 0);
            while bits < 62 {
                (inverse, bits) = (inverse.wrapping_mul(inverse).wrapping_mul(candidate), bits + 1);
            }
            primes[found] = SmallPrime { prime: candidate, inverse, greatest_quotient: u64::MAX / candidate };
            (found, candidate, tried) = (found + 1, candidate + 2, 0);
        } else if candidate.is_multiple_of(primes[tried].prime) {
            (candidate, tried) = (candidate + 2, 0);
        } else {
            tried += 1;
        }
    }
    primes
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn product(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(small) => small % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

fn power(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = product(result, base, modulus);
        }
        (base, exponent) = (product(base, base, modulus), exponent >> 1);
    }
    result
}

/// By the test of Miller and Rabin.
pub fn is_prime(number: u64) -> bool {
    if let Some(&factor) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return number == factor;
    } else if number < 41 * 41 {
        return number > 1;
    }
    let twos = (number - 1).trailing_zeros();
    let passes = |&base: &u64| {
        let first = power(base, (number - 1) >> twos, number);
        let squares = std::iter::successors(Some(first), |&last| Some(product(last, last, number)));
        first == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    };
    BASES[..if number < THREE_BASES_BELOW { 3 } else { BASES.len() }].iter().all(passes)
}

/// Adds the divisors of `number` to `list`, in no order. 0 has none. Gives the multiplications that this took, roughly.
pub fn add_divisors(number: u64, list: &mut Vec<u64>) -> u64 {
    if number == 0 {
        return 0;
    }
    let (start, twos) = (list.len(), number.trailing_zeros());
    list.extend((0..=twos).map(|exponent| 1 << exponent));
    let (mut rest, mut work, mut untried) = (number >> twos, 0, SMALL_PRIMES.iter());
    while rest > 1 {
        let ends_trials = |it: &&SmallPrime| {
            it.prime * it.prime > rest || rest.wrapping_mul(it.inverse) <= it.greatest_quotient
        };
        let prime = match untried.find(ends_trials) {
            Some(small) if small.prime * small.prime > rest => rest,
            Some(small) => small.prime,
            None => prime_factor(rest, &mut work),
        };
        let without_prime = list.len() - start;
        while rest.is_multiple_of(prime) {
            rest /= prime;
            for at in list.len() - without_prime..list.len() {
                list.push(list[at] * prime);
            }
        }
    }
    work + (SMALL_PRIMES.len() - untried.len()) as u64
}

fn prime_factor(mut number: u64, work: &mut u64) -> u64 {
    let mut increment = 0;
    while !is_prime(number) {
        increment += 1;
        number = factor_by_rho(number, increment, work);
    }
    number
}

/// A factor above 1, by Pollard's rho method with Brent's search for the cycle. With bad luck it is `number` itself.
fn factor_by_rho(number: u64, increment: u64, work: &mut u64) -> u64 {
    let next = |last: u64| (product(last, last, number) + increment) % number;
    let (mut runner, mut lap) = (2, BATCH);
    loop {
        let mark = runner;
        *work += 2 * lap;
        for _ in 0..lap / BATCH {
            let (before, mut differences) = (runner, 1);
            for _ in 0..BATCH {
                runner = next(runner);
                differences = product(differences, runner.abs_diff(mark), number);
            }
            if gcd(differences, number) > 1 {
                let again = std::iter::successors(Some(next(before)), |&last| Some(next(last)));
                let mut factors = again.map(|runner| gcd(runner.abs_diff(mark), number));
                return factors.find(|&factor| factor > 1).unwrap_or(number);
            }
        }
        lap *= 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divisors(number: u64) -> Vec<u64> {
        let mut list = vec![0];
        add_divisors(number, &mut list);
        list.sort_unstable();
        list.split_off(1)
    }

    #[test]
    fn small_numbers_agree_with_trial_division() {
        for number in (0..2500).chain([1021 * 1031, 1033 * 1033, 1033 * 1039]) {
            let by_trial = Vec::from_iter((1..=number).filter(|divisor| number % divisor == 0));
            assert_eq!((is_prime(number), divisors(number)), (by_trial.len() == 2, by_trial), "{number}");
        }
    }

    #[test]
    fn strong_pseudoprimes_are_no_primes_and_large_numbers_have_their_factors() {
        for liar in [2047, 1_373_653, THREE_BASES_BELOW, 3_215_031_751, 341_550_071_728_321] {
            assert!(!is_prime(liar), "{liar}");
        }
        assert_eq!(divisors(3_825_123_056_546_413_051)[1..4], [149_491, 747_451, 34_233_211]);
        assert!(is_prime((1 << 61) - 1) && is_prime((1 << 63) - 25));
        let (p, q) = (3_037_000_453, 3_037_000_493);
        assert_eq!(divisors(p * q), [1, p, q, p * q]);
        assert_eq!(divisors(q * q), [1, q, q * q]);
        assert_eq!(divisors(10u64.pow(18)).len(), 19 * 19);
    }
}
