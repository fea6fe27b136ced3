//! A bound as people type it: `10^18`, `7^17 - 1`, `1e6` or `1,000,000`.

use heapbase_core::game::rules::SLOTS;
use heapbase_core::game::rules::query::Query;
use heapbase_core::text::parse_saved;

/// A whole number from 0 to 2^63 - 1.
pub fn parse(text: &str) -> Result<u64, String> {
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    let groups = Vec::from_iter(text.trim().split([',', '_', ' ', '\'']));
    let in_thousands =
        groups.iter().all(|group| is_digits(group)) && groups[1..].iter().all(|group| group.len() == 3);
    let mut saved: Vec<i64> = Vec::new();
    let number = match Query::number(text, 0, &[]) {
        _ if in_thousands => groups.concat().parse().ok(),
        Ok(query) if query.formula.survey().slots == 0 => query.formula.value(&[0; SLOTS]).ok(),
        Ok(_) => None,
        Err(_) => parse_saved(text, &mut saved).ok().filter(|()| saved.len() == 1).map(|()| saved[0]),
    };
    let refusal = || "write a whole number from 0 to 2^63 - 1, such as 1000, 10^18 or 7^17 - 1".to_owned();
    number.and_then(|number: i64| number.try_into().ok()).ok_or_else(refusal)
}
