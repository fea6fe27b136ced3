//! Conditions and numbers about one position.

use heapbase_core::game::rules::query::Query;

#[test]
fn a_condition_is_read_as_it_is_typed_or_pasted() {
    let spellings = [
        "a > b and a % 3 = 1",
        "A > B, a ≡ 1 (mod 3)",
        r"$a \gt b \land a \equiv 1 \pmod{3}$",
        "if a>b && 3 | a - 1",
        "total - b > b and not (largest % 3 != 1) and c = 0",
    ];
    for text in spellings {
        let query = Query::condition(text, 3, &[]).unwrap();
        for (a, b) in (0..12).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            assert_eq!(query.holds(&[a, b], &[]), Ok(a > b && a % 3 == 1), "{text} at {a} {b}");
        }
    }
}

#[test]
fn a_number_reads_piles_and_state() {
    let value = |text| Query::number(text, 2, &["limit"]).unwrap().value(&[7, 3], &[5]);
    assert_eq!(value("2a - b^2 + limit"), Ok(10));
    assert_eq!(value("(a + b)(a - b)"), Ok(40));
    assert_eq!(value("10^18 - 1"), Ok(999_999_999_999_999_999));
    assert_eq!(value("count"), Ok(2));
}

#[test]
fn a_mistake_is_shown_in_the_users_own_text() {
    let refusal = |text| Query::condition(text, 2, &[]).unwrap_err().to_string();
    assert!(refusal("a = 2k").contains("column 6: unknown name `k`: the piles are a and b"));
    assert!(refusal("a + b").contains("expected a condition"));
    assert!(refusal("").contains("nothing to read"));
    assert!(refusal("a -> b").contains("only in a rule"));
    assert!(refusal("a ⊕ b = 0").ends_with("write: xor(a, b) = 0"));
    assert!(refusal("b > a/2 + 1 or b = a/2").contains("rounds down"));
    for text in ["a, b", "a if b > 0", "()", "a > b"] {
        assert!(Query::number(text, 2, &[]).is_err(), "{text}");
    }
}
