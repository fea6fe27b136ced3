//! A user's text means what a reader takes it to mean, and a stored text means what it always did.

use heapbase_core::game::{complete, steps};
use heapbase_core::{Game, Position, Rules};
use proptest::prelude::*;

use super::random::Dice;
use super::{children, rules, stored};

/// What must hold of any text that is taken.
fn check_stored_form(game: &Rules) {
    assert_eq!(stored(game.text()), *game, "{}", game.text());
    assert_eq!(rules(game.text()).text(), game.text());
}

/// The heaps up to 12 that are losses, in a game that never splits a heap.
fn losses(game: &Rules) -> Vec<u32> {
    let mut losses = vec![0];
    for heap in 1..=12 {
        if !children(game, &[heap]).iter().any(|child| losses.contains(child.first().unwrap_or(&0))) {
            losses.push(heap);
        }
    }
    losses
}

/// Each line of a table, cut at `::`.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.trim().lines().map(|line| line.split("::").map(str::trim).collect())
}

/// A pasted rule, and the same game in the grammar's own words.
const READINGS: &str = r"
a -> a - 2ⁿ for n in 0..a                           :: a -> a - 2^n for n in 0..a
𝑎 → a − 1                                           :: a -> a - 1
а -> a - 1                                          :: a -> a - 1
ａ －＞ ａ － 𝟐                                     :: a -> a - 2
𝛼 => α - 𝑘 if k ⩽ ２.                               :: a -> a - k for k in 1..2
a -> a - 2ᵏ⁻¹                                       :: a -> a - 2^(k - 1)
a, b -> a - k²b, b                                  :: a, b -> a - k*k*b, b
a -> a - 2^{k+1} + 1                                :: a -> a + 1 - 2*2^k
a-> a-2^k-1                                         :: a -> a - 1 - 2^k
a -> -k^2 + a                                       :: a -> a - k*k
a -> a - k if a = 0 mod k                           :: a -> a - k if a % k = 0
a -> a - k if k ≡ 1 (mod 3)                         :: a -> a - k if k % 3 = 1
a -> a - k if k = -1 mod 3                          :: a -> a - k if k % 3 = 2
a -> a - k if k != 0 mod 3                          :: a -> a - k if k % 3 > 0
$a \to a-k$ \text{ if } k \not\equiv a \pmod{2+1}   :: a -> a - k if (a - k) % 3 > 0
a, b -> a - 1, b - 1 if a ≡ b ≡ 1 \pmod 2           :: a, b -> a - 1, b - 1 if a*b % 2 = 1
a -> a - k if a mod 2 = k mod 2                     :: a -> a - k if (a + k) % 2 = 0
a -> a - a mod 3                                    :: a -> a - a % 3
a -> a - k, where k | a and k < a                   :: a -> a - k if a % k = 0 and k < a
a -> a - k if k + 1 divides a - 1                   :: a -> a - k if (a - 1) % (k + 1) = 0
a \mapsto a - k, \quad k \nmid a \\                 :: a -> a - k if a % k > 0
a -> a / 2 when a is even                           :: a -> a / 2 if a % 2 = 0
a -> a - k, k odd                                   :: a -> a - 2k + 1
a -> a - k if a is a multiple of 2k                 :: a -> a - k if a % (2*k) = 0
a -> b if 0 <= b < a                                :: a -> a - k
n → n′ (0 ≤ n′ < n)                                 :: a -> a - k
a -> {b : a > b >= 0}                               :: a -> a - k
a -> a - 2^k for all k ≥ 0                          :: a -> a - 2^k for k in 0..a
a -> a - 2^k, k \in \mathbb{N}_0                    :: a -> a - 2^k for k in 0..a
a -> a - 2^k if k = 0 or a > 6                      :: a -> a - 2^k for k in 0..a if k = 0 or a > 6
a -> a - 3 + d if |d| <= 1                          :: a -> a - k for k in 2..4
a -> j, k if 0 <= j <= k and j + k = a - 1          :: a -> j, a - 1 - j for j in 0..a
a, b -> a - j, b - k if j, k >= 0, j + k > 0        :: a, b -> a - j, b - k for j in 0..a for k in 0..b
a -> a / k if 2 <= k <= 6                           :: a -> a / k for k in 2..6
a -> a / k if 2 <= k <= a + 1                       :: a -> a / k for k in 2..a + 1
a -> a - k if k = n^2 for some n                    :: a -> a - k^2
a -> a - k if k = 2n + 1, n >= 0                    :: a -> a - 2k + 1
N -> N - n                                          :: a -> a - k
(x_{1}, x₂) \rightarrow (x_1 - k_1, x_2 - k_{2})    :: a, b -> a - j, b - k
a_i, a_{i+1} &\to a_i - \ell, a_{i+1} - l           :: a, b -> a - k, b - k
{\displaystyle n\to n-2\cdot k}                     :: a -> a - 2*k
n → n − 2 k                                         :: a -> a - 2*k
a -> a - \frac{k(k+1)}{2}                           :: a -> a - k*(k + 1)/2
a -> a - k if k = (n + 1)(n + 2)/2, n >= 0          :: a -> a - k*(k + 1)/2
a \to \left\lfloor \frac{2a}{3} \right\rfloor       :: a -> 2*a / 3
a -> a - ⌈a/3⌉                                      :: a -> 2*a / 3
a -> a - k if k < floor(a/2)                        :: a -> a - k if 2*k + 2 <= a
a -> a - k if k <= a/2                              :: a -> a - k if 2*k <= a
a -> a - k if k > \min\{a/2, 3\}                    :: a -> a - k if 2*k > a or k > 3
a -> a - k for k ∈ {1, …, 5}                        :: a -> a - k for k in 1..5
a -> a - k, k = 1, 2, \ldots, a - 1                 :: a -> a - k if k < a
a -> a - k for k in {2, 3, 4, ...}                  :: a -> a - k if k > 1
a -> a - k, k \in \{1,3,4,100\}                     :: a -> a - k for k in {1, 3, 4}
a -> a - k for k = 1, 3 and a > 4                   :: a -> a - k for k in {1, 3} if a > 4
a -> a - k for 1 <= k <= 3                          :: a -> a - k for k in 1..3
a -> b for b in 0..<a-1                             :: a -> a - k if k > 1
a -> b for b in [0, a - 1)                          :: a -> a - k if k > 1
a, b -> a - j, b - k for j, k in 0..1               :: a, b -> a - j, b - k for j in 0..1 for k in 0..1
a -> a - k if a % 4 in {1, 2} and k ∉ {2, 3}        :: a -> a - k if 0 < a % 4 < 3 and (k = 1 or k > 3)
(x, y) → (x − k, y − ℓ), k, ℓ > 0, |k − ℓ| < 2      :: a, b -> a - k, b - l if -2 < k - l < 2
a -> b if not b < 0 and b < a                       :: a -> a - k
a -> a - k for k from 2 to 4 if 0 = a mod k         :: a -> a - k for k in 2..4 if a % k = 0
a -> b, c if b + c = a - 2 and b, c ≥ 0             :: a -> b, a - b - 2 for b in 0..a
a -> a - k for odd k                                :: a -> a - 2k + 1
a -> a - k, odd k                                   :: a -> a - 2k + 1
a -> a - k for even k                               :: a -> a - 2k
a -> a - k for all odd k ≤ 5                        :: a -> a - k for k in {1, 3, 5}
a -> a - k for even k from 1 to 5                   :: a -> a - k for k in {2, 4}
a -> a - 1 for odd a                                :: a -> a - 1 if a % 2 = 1
a -> a - 1 if odd(a)                                :: a -> a - 1 if a % 2 = 1
a -> a - k if not even(a + k)                       :: a -> a - k if (a + k) % 2 = 1
a -> a - k if k is not odd                          :: a -> a - 2k
a -> a - k, k ∈ [a/2, a)                            :: a -> a - k if a <= 2k and k < a
a -> a - k, k ∈ (a/2, a]                            :: a -> a - k if a < 2k
a -> a - k, k ∈ [1, a/2)                            :: a -> a - k if 2k < a
a -> a - k, k ∈ [a - a/3, a)                        :: a -> a - k if 2a <= 3k and k < a
a -> a - k for k in 1..<a/2 + 1                     :: a -> a - k if 2k < a + 2
a -> a - k for k in 1..a/2                          :: a -> a - k if 2k <= a
a -> a - k, k = 1 or 2                              :: a -> a - k for k in 1..2
a -> a - k, k = 1, 2 or 4                           :: a -> a - k for k in {1, 2, 4}
a -> a - k if a > 4 and k = 1, 2, or 4              :: a -> a - k for k in {1, 2, 4} if a > 4
a -> a - k, k ≠ 1, 2                                :: a -> a - k if k > 2
a -> a - 1 if a % 3 = 1 or 2                        :: a -> a - 1 if a % 3 > 0
$a \to a - a % 3$                                   :: a -> a - a % 3
a → a–1                                             :: a -> a - 1
with, odd -> with - even, odd for even in {2, 4}    :: a, b -> a - k, b for k in {2, 4}
";

#[test]
fn a_pasted_rule_has_the_readers_meaning() {
    for row in rows(READINGS) {
        let (game, meant) = (rules(row[0]), stored(row[1]));
        for position in (1..14).flat_map(|a| [vec![a], vec![a + 3, 3], vec![a, 1]]) {
            assert_eq!(
                children(&game, &position),
                children(&meant, &position),
                "{}: {position:?}",
                game.text()
            );
        }
        check_stored_form(&game);
    }
    assert!(rules("a -> b if 0 <= b < a").heapwise() && rules("a -> a - 2^k if k >= 0").heapwise());
}

/// A rule with a slip or with two readings, the text that the error points at, and the first corrected line.
const REFUSALS: &str = r"
a -> a - K for k in 1..3                :: K        :: a -> a - k for k in 1..3
a -> a - k for n in 1..3                :: n in     :: a -> a - k for k in 1..3
a -> a - 1 for n in 1..3                :: n in     :: a -> a - 1
A → a − 1                               :: a −      :: A -> A - 1
a, b -> a - k, b - K                    :: k,       :: a, b -> a - K, b - K
n -> a - k                              :: a -      :: n -> n - k
a -> a - k if n <= 3                    :: n <=     :: a -> a - k if k <= 3
a -> a - 1 if n > 3                     :: n >      :: a -> a - 1 if a > 3
n -> a - 1 if n > 2                     :: a -      :: n -> n - 1 if n > 2
a -> b                                  :: b        :: a -> b if 0 <= b < a
a -> a - k for k in 1..m                :: m        :: a -> a - k for k in 1..a
a -> a - k if a % n = 0                 :: n =      :: a -> a - k if a % k = 0
a -> a - k if a == 0 % k                :: %        :: a -> a - k if a = 0 mod k
a, b -> a - kb, b if a > kb             :: kb,      :: a, b -> a - k*b, b if a > k*b
a -> a - k for a in 1..3                :: a in     :: a -> a - k if a in 1..3
a -> a - k for k in 3..1                :: k for    :: a -> a - k for k in 1..3
a -> a - 1 if a = 2k + 1                :: k +      :: a -> a - 1 for k in 0..a if a = 2k + 1
a -> a - k if k = 2^n                   :: n        :: a -> a - k for n in 0..a if k = 2^n
a -> b if a - 3 <= b < a                :: b if     :: a -> b for b in 0..a if a - 3 <= b < a
a, b -> a - j, b - k if j + k > 0       :: j,       :: a, b -> a - j, b - k for j in 0..a for k in 0..b if j + k > 0
a -> a - j - k if 0 <= j, k <= 2        :: , k      :: a -> a - j - k if 0 <= j <= 2 and 0 <= k <= 2
a -> 0 if a != k^2 for all k in 1..a    :: for
n -> a + b if a + b = n - 2             :: a + b if :: n -> a, b if a + b = n - 2
a -> {a - 1, a - 2}                     :: {        :: a -> a - 1
a, b -> a - k b, b                      :: b, b     :: a, b -> a - k*b, b
a -> a - k if k <= 1/2a                 :: a        :: a -> a - k if k <= 1*a / 2
a -> a - k if k <= \frac{2}{3}a         :: \frac    :: a -> a - k if k <= 2*a / 3
a -> a - k if k ≤ (2/3)a                :: /3       :: a -> a - k if k <= 2*a / 3
a -> a - k if k ≤ ½a                    :: a        :: a -> a - k if k <= 1*a / 2
a -> a / 3 * 2                          :: / 3      :: a -> a*2 / 3
a -> a/2k                               :: k        :: a -> a*k / 2
a -> b, a - b if b < a/2                :: /2       :: a -> b, a - b if 2*b < a
a -> a - k if k = a/2                   :: /2       :: a -> a - k if 2*k = a
a -> a - k if k <= a - a/3              :: /3       :: a -> a - k if 3*k <= 2*a
a -> a - 2^k-1                          :: -1       :: a -> a - (2^k - 1)
a -> a - 2^2k                           :: k        :: a -> a - 2^(2k)
a -> a - k if k = a mod 3               :: mod      :: a -> a - k if (k - a) % 3 = 0
a, b -> a if a + b mod 3 = 0            :: mod      :: a, b -> a if (a + b) % 3 = 0
a -> a - k if a mod k+1 = 0             :: +1       :: a -> a - k if a % (k + 1) = 0
a -> 0 if a = 1 or a = 2 mod 5          :: mod      :: a -> 0 if a = 1 mod 5 or a = 2 mod 5
a -> a - k | k <= 3                     :: |        :: a -> a - k if k <= 3
a, b, c -> a if a != b != c             :: != c     :: a, b, c -> a if (a != b and b != c and a != c)
a, b -> a if a ^ b = 1                  :: ^        :: a, b -> a if xor(a, b) = 1
a, b -> a if a ⊕ b = 1                  :: ⊕        :: a, b -> a if xor(a, b) = 1
a -> a - 1,500                          :: 500      :: a -> a - 1500
a -> a - k for k in {1, 1,000}          :: 000      :: a -> a - k for k in {1, 1000}
a -> a - k for k in {1,3,...}           :: ...      :: a -> a - k for k in 1.. if k % 2 = 1
a -> a - k for k in {3-5}               :: -5       :: a -> a - k for k in {3..5}
a -> a - k for k in [1, 3]              :: [        :: a -> a - k for k in 1..3
a -> a - 2^k for k ∈ ℕ                  :: ℕ        :: a -> a - 2^k for k >= 1
a -> a - 3 ± 1                          :: ±        :: a -> a - 3 + 1
a -> a - k for k in {1, 2, 4, ...}      :: ...
a -> a - k if k <= a^1/2                :: /
a -> a - k!                             :: !
a -> a - ⌊kφ⌋                           :: kφ
a -> a - F_n                            :: F_n
a -> a - ⌊a/2 + a/3⌋                    :: ⌊
a -> a - \binom{k}{2}                   :: \binom
a -> a - 2ᶿ                             :: ᶿ
a -> 0 if a = 1, 2 mod 5                :: = 1
a, b -> a - 1, b if b = 0               :: b ->
x_1, x_2 -> x_1 - x_3, x_2              :: x_3
X_1 -> X_1 - x_1                        :: x_1
a -> a - k then limit = 2k              :: limit
a -> a - k if k > 2 and odd             :: odd
a -> a - k if k > 2 and is odd          :: is odd
a -> a - odd k                          :: odd
a → a − k, 1 ≤ k ≤ 3     (2)            :: (2)      :: a -> a - k, 1 <= k <= 3
$a \to a - 1 \qquad (2)$                :: (2)      :: a -> a - 1
a → a − 1,   (2)                        :: (2)      :: a -> a - 1
a → a − 1.   (2.1)                      :: (2.1)    :: a -> a - 1
a → a − 1   (i)                         :: (i)      :: a -> a - 1
a → a − 1   (2b)                        :: (2b)     :: a -> a - 1
a -> a - k, k = 1--3                    :: --3      :: a -> a - k, k in 1..3
a -> a - k, k = 1–3                     :: –3       :: a -> a - k, k in 1..3
a -> a - k, k = 1-3                     :: -3       :: a -> a - k, k in 1..3
a -> a - k, k = 2–a                     :: –a       :: a -> a - k, k in 2..a
a -> a - k, k = 1, 3-5                  :: -5
a -> a -- 1                             :: --       :: a -> a - 1
a -> a - k for k in a/2..a              :: /2       :: a -> a - k for k in ceil(a / 2)..a
a -> a - k for k in 1..a - a/3          :: /3       :: a -> a - k for k in 1..a - ceil(a / 3)
a -> a - k if k <= a/2 + 1/2            :: /2       :: a -> a - k if 2*k <= a + 1
a -> a - k if k <= a/2 + a/3            :: /2       :: a -> a - k if 6*k <= 5*a
a -> a/2 + 1/2                          :: /2
a -> a - 1 if a != k^2                  :: k^2
a -> a - k if not k = n^2               :: n^2
a -> a - k, k = 1, k = 2                :: , k = 1  :: a -> a - k if k = 1 or k = 2
a -> a - k if k = 1 and k = 2           :: if       :: a -> a - k if k = 1 or k = 2
a -> a - 1 if a % 3 = -1                :: -1       :: a -> a - 1 if a % 3 = 2
a -> a - 1 if a % 3 = 3                 :: if
a -> a - k if k > a                     :: if
$a \to a - k$, $k \le 3$ % 2            :: %        :: $a \to a - k$, $k \le 3$ # 2
a \to a - k, k \le 3 % 2                :: %        :: a \to a - k, k \le 3 # 2
left a -> a - 1                         :: a ->     :: left: a -> a - 1
";

#[test]
fn a_slip_is_refused_with_the_corrected_line() {
    for row in rows(REFUSALS) {
        let error = Rules::parse("test", &format!("# A title\n{}", row[0])).expect_err(row[0]);
        let (message, pointed) =
            (error.to_string(), String::from_iter(row[0].chars().skip(error.column() - 1)));
        assert!(error.line() == 2 && pointed.starts_with(row[1]), "{message}");
        let corrections =
            Vec::from_iter(message.lines().skip(3).map(|line| line.split_once(": ").unwrap().1));
        assert_eq!(corrections.first(), row.get(2), "{message}");
        corrections.iter().for_each(|line| check_stored_form(&rules(line)));
    }
}

#[test]
fn a_refusal_gives_its_reason_and_offers_no_other_game() {
    for (text, reason, offered) in [
        ("a -> a - k if k is a square", "list the values", 0),
        ("a -> a - k, k composite", "list the values", 0),
        (r"a -> a - k, k ≤ 3 \\ a -> a - 5", r"`\\` ends a line", 0),
        ("a -> a - 1 if a != k^2", "no square", 0),
        ("a -> a - k if k <= a/2 + 1/2", "divide last", 1),
        ("a -> a - k if k <= a/2 + a/3", "multiply out", 1),
        ("a -> a - k if k <= 2/3 * a", "divide last", 1),
        ("a -> a - k if k < a//2 + a/2", "multiply out", 1),
        (r"a \to \frac{a}{2} \quad (2)", "equation's number", 1),
        ("a -> a - k, k ∈ {1–a}", "write: a -> a - k, k in {1..a}", 2),
        ("a -> a - j - k for odd j, k", "each name", 0),
        ("a -> a - 0", "changes nothing", 0),
        ("a -> a - k if k = 1 and k != 1", "never gives a move", 0),
        ("a -> a - k if k odd and k even", "never gives a move", 1),
        ("a -> a - 1 if a % 2 = 0 and a % 4 = 1", "never gives a move", 1),
        ("a -> a - k if k < 3 and k > 5", "never gives a move", 0),
    ] {
        let message = Rules::parse("test", text).expect_err(text).to_string();
        assert!(message.contains(reason) && message.lines().count() == 3 + offered, "{message}");
    }
}

/// A pasted file with `;;` between its lines, and the same game in the grammar's own words.
const WIDE_READINGS: &str = r"
STATE: Limit = Total − 1 ;; a → a − k, k ≤ LIMIT, Then limit := 2k.    :: state: limit = total - 1 ;; a -> a - k if k <= limit then limit = 2k
state: x = 0; y = ⌊total/2⌋ ;; a -> a - 1 then x = y and y = x mod 2  :: state: x = 0, y = total / 2 ;; a -> a - 1 then x = y, y = x % 2
state: x = 0 ;; $a \to a - k$ then $x = k^{2}$ where k is odd          :: state: x = 0 ;; a -> a - k if (k - 1) % 2 = 0 then x = k^2
state: x = 0 ;; a -> a - k for k = 1, 2 then x = k                     :: state: x = 0 ;; a -> a - k for k in {1, 2} then x = k
state: x = 0 ;; a -> a - k, x ∈ {0, 1}, k ≠ x, then x = min(k, 1)      :: state: x = 0 ;; a -> a - k if (x = 0 or x = 1) and k != x then x = min(k, 1)
state: x = 1 ;; Pass, when x ≥ 1, then x = 0 ;; LEFT : a -> 0          :: state: x = 1 ;; pass if x >= 1 then x = 0 ;; left: a -> 0
state: x = 1 ;; a -> a + k if k ≤ x                                    :: state: x = 1 ;; a -> a + k for k in 1..x if k <= x
state: x = 1 ;; pass if 0 ≤ k < x then x = k                           :: state: x = 1 ;; pass for k in 0..x - 1 if 0 <= k < x then x = k
parameters: m = 0 ;; a -> b if m <= b < a                              :: parameters: m = 0 ;; a -> b for b in m..a if m <= b < a
Parameters: 𝑠 = 10³, t = −1 ;; a -> a - s(t + 2)                       :: parameters: s = 1000, t = -1 ;; a -> a - 1000
parameters: s = 2 t = 3 ;; a -> a + k if k <= s*t/2 and k > s          :: parameters: s = 2, t = 3 ;; a -> a + k for k in 2..3 if k <= 3 and k > 2
state: x = 0, y = 0 ;; a -> a - k then x = k where k > 1, y = 0        :: state: x = 0, y = 0 ;; a -> a - k if k > 1 and y = 0 then x = k
Right: EACH a ↦ a − k, size is even                                    :: right: each a -> a - k if size % 2 = 0
Piles = 2 Heaps ;; (a, b) → (a − 1, 0)                                 :: piles: 2 heaps ;; a, b -> a - 1, 0
Play: Score ;; piles: ROW ;; a, b -> a + b, score a·b                  :: play: score ;; piles: row ;; a, b -> a + b score a*b
play: score ;; a -> a - k score (k + 1), if k < 3                      :: play: score ;; a -> a - k if k < 3 score k + 1
a -> a - 1 ;; Won: total ≡ 1 (mod 3), count = 1 ;; LOST: if largest is prime :: a -> a - 1 ;; won: (total - 1) % 3 = 0 and count = 1 ;; lost: prime(largest)
a -> a - 1 ;; won: total = 1 or 2                                      :: a -> a - 1 ;; won: total = 1 or total = 2
a -> a - p, p prime                                                    :: a -> a - p if prime(p)
a -> a - p for prime p < 10                                            :: a -> a - p if prime(p) and p < 10
a -> a - k if a - k is not prime or k is a prime                       :: a -> a - k if not prime(a - k) or prime(k)
a -> a - k, prime(k + 2)                                               :: a -> a - k if prime(k + 2)
a \to a - \lfloor \sqrt{a} \rfloor^2                                   :: a -> a - sqrt(a)^2
a -> a - k if k ≤ √a                                                   :: a -> a - k if k <= sqrt(a)
a -> a - 1 if a = sqrt(a)^2                                            :: a -> a - 1 if a = sqrt(a)^2
a -> a - ⌈√a⌉                                                          :: a -> a - (sqrt(max(a - 1, 0)) + min(a, 1))
a, b -> \operatorname{lcm}(a, b) - Ones(Smallest)                      :: a, b -> lcm(a, b) - ones(smallest)
a -> a - d, d ∈ divisors(a), d < a                                     :: a -> a - d for d in divisors(a) if d < a
a, b -> a if b ∈ divisors(a)                                           :: a, b -> a if 1 <= b <= a and a % b = 0
";

/// A file, words of the reason why its last line is refused, and the likeliest correction.
const WIDE_REFUSALS: &str = r"
heaps: 2                                      :: `piles: 2 heaps`
piles: 2                                      :: `piles: 2 heaps`
piles: two heaps                              :: `piles: 2 heaps`
piles: 3 line                                 :: its length from the position
piles: 0 heaps                                :: from 1 to
piles 2 heaps                                 :: a colon            :: piles: 2 heaps
params: s = 1                                 :: `parameters:
win: total = 0                                :: `won:
L: a -> a - 1                                 :: `left:`
state limit = 3                               :: a colon            :: state: limit = 3
won if total = 0                              :: a colon            :: won: total = 0
state: limit                                  :: needs a value
state: x = a                                  :: no pile is matched
state: x = y, y = 1                           :: already given
state: total = 1                              :: has a meaning
state: n = 1, N = 2                           :: only in case
parameters: s = 1 ;; state: s = 2             :: twice
parameters: s = total                         :: belongs in `state:`
parameters: s = 1, t = s                      :: plain number
parameters: s = 1/2                           :: a fraction is lost
parameters: s = 1,500                         :: a thousand         :: parameters: s = 1500
parameters: s = 1 ;; s -> s - 1               :: another name
parameters: s = 1 ;; a -> a - 1 then s = 2    :: no move changes
parameters: n = 3 ;; a -> a - k if k <= N     :: case counts        :: a -> a - k if k <= n
a -> a - k for k in 1..m                      :: `parameters: m = 3` :: a -> a - k for k in 1..a
a -> a - k if k <= limit                      :: `state:`
state: x = 1 ;; a -> a - 1 then a = 2         :: no state
state: x = 1 ;; a -> a - 1 then x = 2, x = 3  :: twice
state: x = 1 ;; a -> a - 1 then x += 1        :: expected `=`
state: x = 1 ;; a -> a then x = x             :: changes nothing
state: x = 1 ;; each a -> 0 then x = a        :: several piles
state: x = 1 ;; a -> b if a - x <= b < a      :: could be 0         :: a -> b for b in 0..a if a - x <= b < a
a -> a - 1 score 2                            :: `play: score`
play: score ;; won: total = 0                 :: higher score
won: a = 0                                    :: no pile is matched
won: largest < total/2                        :: multiply out       :: won: 2*largest < total
left: won: total = 0                          :: both players
a -> pass                                     :: in place of the names
pass -> pass - 1 then                         :: a name of the state
piles: row ;; pass if index = 1               :: none is matched
each a, b -> a - 1, b - 1                     :: one name
each a -> 1, a - 1                            :: one result
a -> a - 1 if size = 2                        :: `each`
piles: 2 heaps ;; a -> 1, a - 1               :: fixed
piles: 2 heaps ;; a, b, c -> 0                :: more names
piles: 2 heaps ;; a -> 0 if index = 1         :: heaps have no
a -> a - divisors(a)                          :: `for d in
a -> a - prime(a)                             :: expected a number
a -> a - √a+1                                 :: where the root ends :: a -> a - sqrt(a + 1)
a -> a - ⌊2√a⌋                                :: rounds down
a -> a - k if k < √a                          :: square the other   :: a -> a - k if k < sqrt(a)
a -> a - k if k ≤ 2√a                         :: square the other   :: a -> a - k if k <= 2 sqrt(a)
";

#[test]
fn pasted_state_sides_and_scores_read_the_same() {
    for row in rows(WIDE_READINGS) {
        let [pasted, plain] = [row[0], row[1]].map(|text| text.replace(";;", "\n"));
        assert!(rules(&pasted) == stored(&plain), "{}", rules(&pasted).text());
        check_stored_form(&rules(&pasted));
    }
}

#[test]
fn a_nonsense_file_is_refused_with_the_reason() {
    for row in rows(WIDE_REFUSALS) {
        let text = row[0].replace(";;", "\n");
        let error = Rules::parse("test", &text).map(|game| game.text().to_owned()).expect_err(row[0]);
        assert!(error.line() == text.lines().count() && error.reason().contains(row[1]), "{error}");
        assert_eq!(error.corrections().first().map(String::as_str), row.get(2).copied(), "{error}");
    }
}

#[test]
fn a_mutated_file_is_refused_or_gives_its_moves() {
    let files = rows(WIDE_READINGS).flatten().chain(rows(WIDE_REFUSALS).map(|row| row[0]));
    let files = Vec::from_iter(files.map(|text| text.replace(";;", "\n")));
    let words =
        |text: &'_ String| Vec::from_iter(text.split_inclusive([' ', '(', ')', ':', ',']).map(String::from));
    let (dice, mut accepted) = (&mut Dice(7), 0);
    for _ in 0..3000 {
        let [mut pieces, other] = [(); 2].map(|()| words(&files[dice.below(files.len())]));
        let (at, from) = (dice.below(pieces.len() + 1), dice.below(other.len()));
        let (cut, inserted) = (at..pieces.len().min(at + dice.below(3)), dice.below(4));
        pieces.splice(cut, other.into_iter().skip(from).take(inserted));
        let text = pieces.concat();
        let read = Rules::parse("test", &text).inspect(check_stored_form);
        for game in read.iter().chain(&Rules::stored("test", &text)) {
            accepted += 1;
            assert!(!game.explanations().is_empty());
            if let Ok(position) = complete(game, &Position::new([3, 2])) {
                _ = steps(game, &position, 100);
            }
        }
        assert!(read.err().is_none_or(|error| error.line() <= text.split('\n').count()), "{text}");
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn a_stored_text_keeps_the_meaning_that_it_had() {
    let (nim, thirds, evens): (&[u32], &[u32], &[u32]) = (&[0], &[0, 3, 6, 9, 12], &[0, 2, 4, 6, 8, 10, 12]);
    for (text, as_stored, as_read) in [
        ("a -> a - K for k in 1..3", nim, None),
        ("a -> a - k for n in 1..3", nim, None),
        ("A → a − 1", nim, None),
        ("𝑎 → a − 1", nim, Some(evens)),
        ("a -> a - k if a = 0 mod k", &Vec::from_iter(0..=12), Some(nim)),
        ("a -> b if 0 <= b < a", &[0, 1], Some(nim)),
        ("a -> a - k if k < a/2", &[0, 1, 2, 3, 5, 9], None),
    ] {
        assert_eq!(losses(&stored(text)), as_stored, "{text}");
        assert_eq!(Rules::parse("test", text).ok().map(|game| losses(&game)).as_deref(), as_read, "{text}");
    }
    let powers = "a -> a - 2ⁿ for n in 0..a";
    assert_eq!((losses(&stored(powers)), losses(&rules(powers))), (vec![0, 1], thirds.to_vec()));
}

#[test]
fn a_rule_whose_meaning_stands_is_stored_as_it_was_written() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games")).unwrap();
    let examples = folder.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let texts = [
        "a -> a - k if 0 <= k <= 3",
        "a -> b, a - b if b >= 0",
        "a -> a - 2^k",
        "a -> k if k < a",
        "a -> a / k",
        "a -> a - k if k = 2 or k = 5",
        "a -> a - k^2 if k <= 5",
        "a -> a - 1 if a = k^2",
        "a, b -> a - k, b - l if k <= l < 2k + 2",
        "a, b -> a - k, b - l if k <= l < 2k + 1",
        "a -> b, c if b + c = a - 2",
        "(𝑎, x₁) → (𝑎 − k², x₁) IF 𝑎 mod 3 ≠ 0,  # a comment",
    ];
    for text in examples.chain(texts.map(String::from)) {
        assert_eq!((rules(&text).text(), rules(&text)), (text.as_str(), stored(&text)));
    }
    let pasted = "\\begin{align*}\n# Divisors\na &\\to a - k, k \\mid a  # any\n\\end{align*}\n";
    assert_eq!(rules(pasted).text(), "\n# Divisors\na -> a - k if a % k = 0   # any\n\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(19), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_garbled_rule_is_refused_or_is_stored_as_it_was_read(
        picks in prop::collection::vec(any::<prop::sample::Index>(), 6),
    ) {
        let lines = Vec::from_iter(rows(READINGS).chain(rows(REFUSALS)).map(|row| Vec::from_iter(row[0].chars())));
        let (mut line, other) = (picks[0].get(&lines).clone(), picks[1].get(&lines));
        let (at, from) = (picks[2].index(line.len() + 1), picks[3].index(other.len()));
        let inserted = &other[from..other.len().min(from + picks[4].index(12))];
        line.splice(at..line.len().min(at + picks[5].index(5)), inserted.iter().copied());
        match Rules::parse("test", &String::from_iter(&line)) {
            Ok(game) => check_stored_form(&game),
            Err(error) => prop_assert!(error.column() <= line.len() + 1, "{}", error),
        }
    }
}
