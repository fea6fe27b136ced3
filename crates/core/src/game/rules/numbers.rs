//! Primes and divisors, exact and quick on all 64-bit numbers.

/// No composite number below 2^64 is a strong probable prime to all these bases (Sorenson and Webster, 2015).
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// The first three bases are enough below this number.
const THREE_BASES_BELOW: u64 = 25_326_001;
/// Factors below this are found by trial.
const TRIED_FACTORS: u64 = 256;
/// Pollard's method multiplies this many differences before it takes a greatest common divisor.
const BATCH: u64 = 64;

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

/// Adds the divisors of `number` to `list`, ascending. 0 has none. Gives the multiplications that this took, roughly.
pub fn add_divisors(number: u64, list: &mut Vec<u64>) -> u64 {
    if number == 0 {
        return 0;
    }
    let (start, mut rest, mut work, mut trial) = (list.len(), number, 0, 2);
    list.push(1);
    while rest > 1 {
        while trial < TRIED_FACTORS && trial * trial <= rest && rest % trial != 0 {
            (trial, work) = (trial + 1 + trial % 2, work + 1);
        }
        let prime = match trial {
            _ if trial * trial > rest => rest,
            ..TRIED_FACTORS => trial,
            _ => prime_factor(rest, &mut work),
        };
        let without_prime = list.len() - start;
        while rest % prime == 0 {
            rest /= prime;
            for at in list.len() - without_prime..list.len() {
                list.push(list[at] * prime);
            }
        }
    }
    list[start..].sort_unstable();
    work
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
        list.split_off(1)
    }

    #[test]
    fn small_numbers_agree_with_trial_division() {
        for number in (0..2500).chain(66_040..66_060).chain([257 * 263, 257 * 257 * 2]) {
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
