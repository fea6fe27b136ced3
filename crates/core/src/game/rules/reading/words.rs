//! Rewrites the words of a paper's conditions as signs, and refuses words that the language lacks.

use super::line::{Line, RELATIONS, Rewrite};

/// Words, and the pieces that they stand for. A phrase comes before any that it starts with.
#[rustfmt::skip]
const PHRASES: &[(&str, &str)] = &[
    ("if and only if", "if"), ("only if", "if"), ("iff", "if"), ("such that", "if"), ("where", "if"), ("when", "if"),
    ("whenever", "if"), ("with", "if"), ("provided that", "if"), ("provided", "if"),
    ("for all", "for"), ("for each", "for"), ("for every", "for"), ("for any", "for"), ("for some", "for"),
    ("does not divide", "∤"), ("divides", "|"), ("is a divisor of", "|"), ("not |", "∤"), ("not ≡", "≢"),
    ("from", "in"), ("to", ".."), ("not =", "!="), ("not in", "∉"), ("modulo", "mod"), ("is divisible by", "≡ 0 pmod"),
    ("is not divisible by", "≢ 0 pmod"), ("is a multiple of", "≡ 0 pmod"), ("is not a multiple of", "≢ 0 pmod"),
    ("is even", "≡ 0 pmod 2"), ("is odd", "≡ 1 pmod 2"), ("is not even", "≢ 0 pmod 2"), ("is not odd", "≢ 1 pmod 2"),
    ("is a prime number", "prime"), ("is a prime", "prime"), ("is prime", "prime"), ("is not a prime", "not prime"),
    ("is not prime", "not prime"),
];
const KINDS: &[&str] = &["even", "odd", "prime"];
/// Words that say what kind of number a name is, if they are left when the known phrases have been read.
const UNKNOWN_KINDS: &[&str] = &["is", "are", "primes", "composite", "coprime", "square", "cube"];

/// Whether `word` starts a phrase that stands for `if` or `for`.
pub fn starts_clause(word: &str) -> bool {
    PHRASES
        .iter()
        .any(|(phrase, pieces)| ["if", "for"].contains(pieces) && phrase.split(' ').next() == Some(word))
}

pub fn phrases(line: &Line, at: usize) -> Rewrite {
    if line[at].is("!") && !line.back(at, 1).ends_operand() {
        return Ok(Some(line.with_piece(at, "not")));
    }
    let starts_here = |phrase: &str| phrase.split(' ').zip(at..).all(|(word, at)| line.at(at).is(word));
    // Any of these words may also be a name.
    let has_name = |phrase: &str| phrase.split(' ').any(|word| word.len() > 1 && line.declares(word));
    let found = PHRASES.iter().find(|(phrase, _)| starts_here(phrase) && !has_name(phrase));
    let Some(&(phrase, pieces)) = found.filter(|_| at > line.arrow()) else { return Ok(None) };
    let end = at + phrase.split(' ').count();
    let has_kind = line.at(end).is_any(KINDS) && !line.declares(&line[end].text);
    let (name, rewritten) = (line.at(end + usize::from(has_kind)), line.with(at..end, pieces, &[]));
    let in_results = line[..at.min(line.results_end())].iter().any(|piece| piece.text == name.text);
    if pieces == "for" && phrase != "for some" && name.is_name() && !in_results {
        let reason = format!(
            "a move needs the conditions to hold for some `{}`, and cannot ask that of all",
            name.text
        );
        // Only of an equation can "for all" be a loose way to say "for some".
        let has = |signs: &[&str]| line.iter().any(|piece| piece.is_any(signs));
        let loose = has(&["="]) && !has(&["!=", "not", "≢", "∤", "∉"]);
        return line.refuse(at, reason, loose.then(|| line.with(at..end, "for some", &[])).as_slice());
    }
    Ok(Some(rewritten))
}

/// `k odd`, `odd k`, `odd k < 5` and `odd(a + b)`, and the same with `even` or `prime`.
pub fn kind(line: &Line, at: usize) -> Rewrite {
    let (before, next) = (line.back(at, 1), line.at(at + 1));
    let is_call = line[at].is("prime") && next.is("(") && !before.ends_operand();
    if !line[at].is_any(KINDS) || at <= line.arrow() || line.declares(&line[at].text) || is_call {
        return Ok(None);
    }
    let phrase = line.phrase(at);
    let test = match line[at].text.as_str() {
        "odd" => "$0 ≡ 1 pmod 2",
        "even" => "$0 ≡ 0 pmod 2",
        _ => "prime ( $0 )",
    };
    let ends_at = |end: usize| end == phrase.end || line.at(end).is("(") && !line[end].joined;
    let is_denied = line[at].is("prime") && before.is("not") && line.back(at, 2).ends_operand();
    if (before.ends_operand() || is_denied) && ends_at(at + 1) {
        let end = at - usize::from(is_denied);
        let relation = line.find(line.phrase(end - 1).start..end, RELATIONS);
        let start =
            if line[at].is("prime") && relation.is_empty() { line.phrase(end - 1).start } else { end };
        if !line[at].is("prime") || start < end {
            let template = format!("{} {test}", if is_denied { "not" } else { "" });
            return Ok(Some(line.with(start..at + 1, &template, std::slice::from_ref(&(start..end)))));
        }
    }
    if phrase.start == at && !before.is("->") && (next.is_word() || next.is("(")) {
        let end = if next.is_name() { at + 2 } else { line.operand_end(at + 1) };
        let tested = at + 1..end;
        let with = |more: &str| line.with(at..end, &format!("{test} {more}"), std::slice::from_ref(&tested));
        if line.at(end).is_any(&[",", "and"]) && line.at(end + 1).is_name() && line.phrase(end + 1).len() == 1
        {
            return line.refuse(end + 1, "say it of each name, as in `for odd j and odd k`", &[]);
        }
        if ends_at(end) {
            return Ok(Some(with("")));
        }
        if next.is_word() && line.at(end).is_any(RELATIONS) && !before.is("not") {
            return Ok(Some(with("and $0")));
        }
    }
    let word = &line[at].text;
    line.refuse(at, format!("say what is {word}, as in `if k is {word}` or `if {word}(a + b)`"), &[])
}

/// `k is a square`.
pub fn unknown_kind(line: &Line, at: usize) -> Rewrite {
    if !line[at].is_any(UNKNOWN_KINDS) || at <= line.arrow() || line.declares(&line[at].text) {
        return Ok(None);
    }
    let reason = "words can say only that a number is even, is odd, is prime or is a multiple of another: \
        list the values, as in `for k in {1, 2, 3, 5, 8}`, or write a formula, as in `if k = n^2`";
    line.refuse(at, reason, &[])
}
