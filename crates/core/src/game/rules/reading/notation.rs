//! Rewrites mathematics as the grammar's arithmetic, and refuses notation that has two readings.

use super::clauses::is_condition;
use super::line::{Line, RELATIONS, Rewrite, Step};
use super::print::{dash, equation_number, line_break};
use super::words::{kind, phrases, unknown_kind};
use crate::game::rules::formula::FUNCTION_NAMES;

pub const BEFORE_CLAUSES: &[Step] = &[
    line_break,
    thousands,
    phrases,
    kind,
    unknown_kind,
    equation_number,
    dash,
    absolute_value,
    fraction,
    root,
    rounding,
    bracketed_modulus,
];
pub const AFTER_CLAUSES: &[Step] = &[
    unknown_signs,
    missing_side,
    divides,
    congruence,
    remainder_of_sum,
    exponent,
    product,
    unequal_chain,
    equation_number,
];

const EQUALITIES: &[&str] = &["=", "!=", "≡", "≢"];

/// `a - 1,500` would be the two results `a - 1` and `500`.
fn thousands(line: &Line, at: usize) -> Rewrite {
    let (before, after) = (line.back(at, 1), line.at(at + 1));
    let tight = line[at].is(",") && line[at].joined && after.joined;
    if !(tight && before.is_number() && before.text.len() <= 3 && after.is_number() && after.text.len() == 3)
    {
        return Ok(None);
    }
    let (start, padded) = (line.since(at, &[]), after.text.starts_with('0'));
    let spaced = |comma: &usize| !line.at(comma + 1).joined;
    let is_list = line.back(start, 1).is("{") && !line.find(start..line.len(), &[","]).iter().any(spaced);
    if before.is("0") || is_list && !padded {
        return Ok(None);
    }
    let one_number = line.with(at - 1..at + 2, &format!("{}{}", before.text, after.text), &[]);
    let corrections = [one_number, line.clone()];
    let reason = "a comma parts two numbers, and has a space after it here; write a thousand as 1000";
    line.refuse(at + 1, reason, &corrections[..2 - usize::from(padded)])
}

/// `|a - b|`. A bar after an operand is left for [`divides`].
fn absolute_value(line: &Line, at: usize) -> Rewrite {
    if !line[at].is("|") || line.back(at, 1).ends_operand() {
        return Ok(None);
    }
    let close = line.until(at + 1, &["|"]);
    let closed = line.at(close).is("|") && line[close - 1].ends_operand();
    Ok(closed.then(|| line.with(at..close + 1, "abs ( $0 )", std::slice::from_ref(&(at + 1..close)))))
}

/// `\frac{a}{2}`, which arrives as `\frac ( a ) \over ( 2 )`.
pub fn fraction(line: &Line, at: usize) -> Rewrite {
    if !line[at].is("\\frac") {
        return Ok(None);
    }
    let over = line.operand_end(at + 1);
    if !(line.at(over).is("\\over") && line.at(over + 1).is("(")) {
        return line.refuse(at, "a fraction has braces around both its parts, as in \\frac{a}{2}", &[]);
    }
    let end = line.operand_end(over + 1);
    let (before, after) = (line.back(at, 1), line.at(end));
    if before.is_number() && line[at + 1..end].iter().all(|piece| !piece.is_word()) {
        return line.refuse(at, "this may be a mixed number or a product: write one fraction", &[]);
    }
    let bound = before.is_any(&["/", "//", "%", "mod", "^"]) || after.is("^");
    let times = |needed: bool| if needed { "*" } else { "" };
    let quotient = if bound { "( (0) / (1) )" } else { "(0) / (1)" };
    let multiplied = before.ends_operand() && !before.is_any(&["floor", "ceil"]);
    let template = format!("{} {quotient} {}", times(multiplied), times(after.starts_operand()));
    Ok(Some(line.with(at..end, &template, &[at + 1..over, over + 1..end])))
}

/// `√a`. In print a root is exact, so it becomes `sqrt` only where rounding down is asked for or changes nothing.
fn root(line: &Line, at: usize) -> Rewrite {
    if !line[at].is("√") {
        return Ok(None);
    }
    let (operand, phrase) = (line.at(at + 1), line.phrase(at));
    if !operand.starts_operand() || operand.is("[") || line.declares("sqrt") {
        return line.refuse(at, "the only root is the square root, as in sqrt(a)", &[]);
    }
    let of =
        |end: usize| line.with(at..end, "sqrt ( $0 )", std::slice::from_ref(&line.unwrapped(at + 1..end)));
    let (before, end) = (line.back(at, 1), line.operand_end(at + 1));
    let (next, ends_phrase) = (line.at(end), end == phrase.end);
    if !operand.opens() && next.joined && (next.starts_operand() || next.is_any(&["+", "-", "*", "/", "^"])) {
        return line.refuse(end, "it is not clear where the root ends", &[of(phrase.end), of(end)]);
    }
    let is_rounded = before.is_any(&["⌊", "⌈"])
        || before.is("(") && line.back(at, 2).is_any(&["floor", "ceil", "ceiling"]);
    let is_term_of_result =
        at < line.results_end() && line.is_outermost(at) && before.is_any(&["->", ",", "+", "-"]);
    let is_harmless = ends_phrase && (is_rounded || is_term_of_result || before.is_any(&["<=", ">", ".."]))
        || at == phrase.start && next.is_any(&[">=", "<"]);
    if is_harmless {
        return Ok(Some(of(end)));
    }
    line.refuse(
        at,
        "a printed root is exact, but `sqrt` rounds down: square the other side, or write `sqrt` to round",
        &[of(end)],
    )
}

/// `⌊a / 2⌋` and `ceil(a / 2)`, the innermost first. `//` is a division that is known to round down.
pub fn rounding(line: &Line, close: usize) -> Rewrite {
    if !line[close].is_any(&["⌋", "⌉", ")"]) {
        return Ok(None);
    }
    let inner = line.since(close, &[])..close;
    let (open, function) = (line.back(inner.start, 1), line.back(inner.start, 2));
    let (up, start) = match (open.text.as_str(), line[close].text.as_str(), function.text.as_str()) {
        ("⌊", "⌋", _) | ("⌈", "⌉", _) => (open.is("⌈"), inner.start - 1),
        ("(", ")", "floor" | "ceil" | "ceiling") if !line.declares(&function.text) => {
            (!function.is("floor"), inner.start - 2)
        }
        _ => return Ok(None),
    };
    let inner = line.unwrapped(inner);
    let slashes: Vec<usize> = inner.clone().filter(|&at| line[at].is("/")).collect();
    let operators = line.find(inner.clone(), &["+", "-", "*", "/", "//", "%", "mod"]);
    let is_one_fraction = |slash: usize| {
        operators.last() == Some(&slash) && operators.iter().all(|&at| at == slash || line[at].is("*"))
    };
    let has_root = line[inner.clone()].iter().any(|piece| piece.is("sqrt") && !piece.is_name());
    let is_one_root =
        line.at(inner.start).is("sqrt") && line.operand_end(inner.start) == inner.end && slashes.is_empty();
    match slashes[..] {
        _ if has_root && is_one_root && up => Ok(Some(line.with(
            start..close + 1,
            "( sqrt ( max ( $0 - 1 , 0 ) ) + min ( $0 , 1 ) )",
            std::slice::from_ref(&(inner.start + 2..inner.end - 1)),
        ))),
        _ if has_root && !is_one_root => line.refuse(
            start,
            "`sqrt` rounds down at once, so round nothing but the root: write floor(2*sqrt(a)) as sqrt(4*a)",
            &[],
        ),
        [] => Ok(Some(line.with(start..close + 1, "( $0 )", &[inner]))),
        [slash] if is_one_fraction(slash) && line.power_end(slash + 1) == inner.end => {
            let template = if up { "( ( $0 + $1 - 1 ) // (1) )" } else { "( $0 // (1) )" };
            Ok(Some(line.with(start..close + 1, template, &[inner.start..slash, slash + 1..inner.end])))
        }
        _ => {
            line.refuse(start, "write what is rounded as one fraction, such as floor((3*a + 1) / (2*k))", &[])
        }
    }
}

/// `(mod k)` is LaTeX's `\pmod{k}`.
fn bracketed_modulus(line: &Line, at: usize) -> Rewrite {
    Ok((line[at].is("(") && line.at(at + 1).is("mod")).then(|| line.with(at..at + 2, "pmod (", &[])))
}

fn unknown_signs(line: &Line, at: usize) -> Rewrite {
    let (before, after) = (line.back(at, 1), line.at(at + 1));
    let as_xor = || line.with(at - 1..at + 2, "xor ( $0 , $1 )", &[at - 1..at, at + 1..at + 2]);
    match line[at].text.as_str() {
        "!" => line.refuse(at, "there is no factorial: list the values, as in `for k in {1, 2, 6, 24}`", &[]),
        "±" => {
            let signs = [line.with_piece(at, "+"), line.with_piece(at, "-")];
            line.refuse(at, "`±` stands for two rules, and each has a line of its own", &signs)
        }
        "⊕" if at < line.results_end() && line.is_free(before) => {
            line.refuse(at, "commas part the heaps of a split", &[line.with_piece(at, ",")])
        }
        "⊕" | "xor" if before.ends_operand() => {
            let simple = !before.closes() && (after.is_name() || after.is_number());
            line.refuse(at, "the nim-sum is written xor(a, b)", &Vec::from_iter(simple.then(as_xor)))
        }
        "^" if !line[at].joined && line.is_pile(before) && line.is_pile(after) => line.refuse(
            at,
            "`^` is a power, and programs use it for the nim-sum",
            &[as_xor(), line.with_piece(at, "**")],
        ),
        _ => Ok(None),
    }
}

/// `k > 2 and is odd`. Rewritten, the remains of such a relation could pass for a whole condition.
fn missing_side(line: &Line, at: usize) -> Rewrite {
    let has_modulus = || !line.find(at..line.phrase(at).end, &["mod", "pmod"]).is_empty();
    let is_rewritten = line[at].is_any(&["|", "∤"]) || line[at].is_any(EQUALITIES) && has_modulus();
    if !is_rewritten || line.phrase(at).start < at && !line.at(at + 1).is_any(&["mod", "pmod"]) {
        return Ok(None);
    }
    line.refuse(at, "each condition names what it tests, as in `if k > 2 and k is odd`", &[])
}

/// `k | a`.
fn divides(line: &Line, at: usize) -> Rewrite {
    if !line[at].is_any(&["|", "∤"]) {
        return Ok(None);
    }
    let (phrase, relation) = (line.phrase(at), if line[at].is("|") { "=" } else { "!=" });
    if at < line.results_end() || line.find(phrase.clone(), RELATIONS).len() > 1 {
        let meant = if at < line.results_end() { "if" } else { "or" };
        let reason = "`k | a` says that k divides a, and stands by itself after `if`";
        let corrected = is_condition(line, at + 1..phrase.end).then(|| line.with_piece(at, meant));
        return line.refuse(at, reason, corrected.as_slice());
    }
    Ok(Some(line.with(
        phrase.clone(),
        &format!("(1) % (0) {relation} 0"),
        &[phrase.start..at, at + 1..phrase.end],
    )))
}

/// `a ≡ b (mod k)`, and `a = 1 mod k`. Nobody asks for the remainder of a plain number, but in `a = b mod k` the
/// right side may be a remainder.
fn congruence(line: &Line, at: usize) -> Rewrite {
    if !line[at].is_any(EQUALITIES) {
        return Ok(None);
    }
    let (phrase, marked) = (line.phrase(at), line[at].is_any(&["≡", "≢"]));
    let (left, relations) = (phrase.start..at, line.find(phrase.clone(), RELATIONS));
    let relation = if line[at].is_any(&["=", "≡"]) { "=" } else { "!=" };
    let left_is_remainder = !line.find(line.unwrapped(left.clone()), &["mod", "%"]).is_empty();
    let Some(&word) = line.find(at..phrase.end, &["mod", "pmod"]).last() else {
        return match (marked, left_is_remainder) {
            (false, false) if line.at(at + 1).is_any(&["0", "1"]) && line.at(at + 2).is("%") => {
                let reason = "`%` takes the remainder of the number before it, and makes no congruence";
                line.refuse(at + 2, reason, &[line.with_piece(at + 2, "mod")])
            }
            (false, _) => Ok(None),
            (true, true) => Ok(Some(line.with_piece(at, relation))),
            (true, false) => {
                line.refuse(at, "a congruence has one residue and a modulus, as in a ≡ 1 (mod 3)", &[])
            }
        };
    };
    let certain = marked || line[word].is("pmod");
    let left_is_number = !line[left.clone()].iter().any(|piece| piece.is_word());
    if !certain
        && (left_is_remainder
            || left_is_number
            || relations.iter().any(|&other| at < other && other < word && !line[other].is_any(EQUALITIES)))
    {
        return Ok(None);
    }
    let (right, modulus) = (at + 1..word, word + 1..phrase.end);
    match relations[..] {
        [_] => {}
        // Each link of a chain has the modulus.
        [first, second, ..] if first == at && second < word && line[second].is_any(EQUALITIES) => {
            return Ok(Some(line.with(second..second, "$0 and $1", &[word..phrase.end, at + 1..second])));
        }
        _ => {
            return line.refuse(
                at,
                "a congruence stands by itself: join it to other conditions with `and`",
                &[],
            );
        }
    }
    let is_zero = right.len() == 1 && line[right.start].is("0");
    let template = format!("{} % (2) {relation} 0", if is_zero { "(0)" } else { "( $0 - (1) )" });
    let congruent = line.with(phrase.clone(), &template, &[left.clone(), right.clone(), modulus]);
    if !certain && line[right].iter().any(|piece| piece.is_word()) {
        let reason = "`mod` here may make a congruence, or take the remainder of the right side";
        return line.refuse(word, reason, &[congruent, line.with_piece(word, "%")]);
    }
    // In `a = 1 or a = 2 (mod 3)`, the modulus may be meant for both.
    if line.back(phrase.start, 1).is_any(&["or", "and"]) && line.back(phrase.start, 3).is_any(EQUALITIES) {
        let texts = |part: std::ops::Range<usize>| line[part].iter().map(|piece| &piece.text);
        let end = phrase.start - 1;
        if texts(line.phrase(end - 2).start..end - 2).eq(texts(left)) {
            let both = line.with(end..end, "$0", std::slice::from_ref(&(word..phrase.end)));
            return line.refuse(
                word,
                "the modulus may be meant for the condition before, too",
                &[both, congruent],
            );
        }
    }
    Ok(Some(congruent))
}

/// In print, `a + b mod 3` is the remainder of the sum. In a program it is not.
fn remainder_of_sum(line: &Line, at: usize) -> Rewrite {
    if !line[at].is_any(&["mod", "pmod"]) {
        return Ok(None);
    }
    let start = line
        .find(line.phrase(at).start..at, &[RELATIONS, &[".."]].concat())
        .last()
        .map_or(line.phrase(at).start, |last| last + 1);
    let (end, as_sign) = (line.operand_end(at + 1), line.with_piece(at, "%"));
    let of_all = line.with(start..at + 1, "(0) %", std::slice::from_ref(&(start..at)));
    if line[at].is("pmod") {
        return Ok(Some(of_all));
    }
    let rounds_down = at == start + 3 && line[start + 1].is("-") && line[start].text == line[at - 1].text;
    if !rounds_down && line.find(start..at, &["+", "-"]).iter().any(|&sign| sign > start) {
        return line.refuse(at, "`mod` may take the whole sum, or only its last term", &[of_all, as_sign]);
    }
    if line.at(end).is_any(&["+", "-"]) && line[end].joined {
        let modulus = at + 1..line.operand_end(end + 1);
        let by_sum = line.with(at..modulus.end, "% (0)", &[modulus]);
        return line.refuse(
            end,
            "the modulus may be the whole sum, or only its first term",
            &[by_sum, as_sign],
        );
    }
    Ok(None)
}

/// An exponent that has lost its braces: `2^2k`, and `a - 2^k-1`, whose spaces suggest a grouping.
fn exponent(line: &Line, at: usize) -> Rewrite {
    let (first, next, term) = (line.at(at + 1), line.at(at + 2), line.at(at + 3));
    if !(line[at].is_any(&["^", "**"]) && next.joined && at > 0) {
        return Ok(None);
    }
    let reason = "it is not clear where the exponent ends";
    let raised = |end: usize| line.with(at + 1..end, "( $0 )", std::slice::from_ref(&(at + 1..end)));
    if first.is_number() && (next.is_word() || next.is("(")) {
        return line.refuse(
            at + 2,
            reason,
            &[raised(line.operand_end(at + 2)), line.with(at + 2..at + 2, "*", &[])],
        );
    }
    if first.is("1") && next.is("/") {
        return line.refuse(
            at + 2,
            "a power is a whole number: write `sqrt(a)`, or raise the other side, as in `if k^3 <= a`",
            &[],
        );
    }
    let spaced_before = line.back(at, 2).is_any(&["+", "-"]) && !line[at - 1].joined;
    if first.is_name() && next.is_any(&["+", "-"]) && term.joined && spaced_before {
        let whole = at - 1..line.operand_end(at + 3);
        let grouped = line.with(whole.clone(), "( $0 )", std::slice::from_ref(&whole));
        return line.refuse(at + 2, reason, &[grouped, raised(whole.end), line.clone()]);
    }
    Ok(None)
}

/// Products with no sign: `2 k`, `k(k + 1)` and `(k + 1)(k + 2)`. `kb` may be a word, and `f(a)` a function.
fn product(line: &Line, at: usize) -> Rewrite {
    let (before, piece) = (line.back(at, 1), &line[at]);
    if !(piece.is_word() || piece.is("(")) || at <= line.arrow() {
        return Ok(None);
    }
    let letters = Vec::from_iter(piece.text.chars().map(String::from));
    let known = |letter: &String| line.iter().any(|other| other.is_name() && other.is(letter));
    if letters.len() == 2
        && piece.is_name()
        && piece.text.chars().all(char::is_alphabetic)
        && letters.iter().any(known)
        && !line.declares(&piece.text)
    {
        let reason =
            format!("unknown name `{}`: a free name is a single letter, and a product has a `*`", piece.text);
        let spelled_out = line.changed(|_, other| {
            if other.text == piece.text {
                other.text = letters.join("*");
            }
        });
        return line.refuse(at, reason, &[spelled_out]);
    }
    // A longer word may be a keyword that is misspelt or that the language lacks.
    let is_factor = piece.is("(")
        || !piece.is_name()
        || letters.len() == 1
        || line.declares(&piece.text)
        || piece.text.contains(['_', '\'']);
    if !before.ends_operand() || !is_factor || before.is_any(&["]", "}"]) {
        return Ok(None);
    }
    let multiplied = || line.with(at..at, "*", &[]);
    let after_exponent = line.back(at, 2).is_any(&["^", "**"]);
    if before.is_number() && !after_exponent {
        return Ok((!piece.joined).then(|| line.changed(|place, piece| piece.joined |= place == at)));
    }
    let holds_name = || line[at..line.operand_end(at)].iter().any(|inner| inner.text == before.text);
    match piece.is("(") {
        _ if !before.is_word() || after_exponent => Ok(Some(multiplied())),
        _ if !before.is_name() || before.text.chars().count() > 1 && !line.declares(&before.text) => Ok(None),
        true if line.declares(&before.text) || holds_name() => Ok(Some(multiplied())),
        true => {
            let reason = format!("`{}` is no function: the functions are {FUNCTION_NAMES}", before.text);
            line.refuse(at - 1, reason, &[multiplied()])
        }
        false => line.refuse(at, "a product of two names has a `*`", &[multiplied()]),
    }
}

/// `a != b != c` is often meant to say that all three differ.
fn unequal_chain(line: &Line, at: usize) -> Rewrite {
    if !line[at].is("!=") {
        return Ok(None);
    }
    let phrase = line.phrase(at);
    let [first, second] = line.find(phrase.clone(), RELATIONS)[..] else { return Ok(None) };
    if !(first == at && line[second].is("!=")) {
        return Ok(None);
    }
    let parts = [phrase.start..first, first + 1..second, second + 1..phrase.end];
    let with = |more: &str| line.with(phrase.clone(), &format!("( $0 != $1 and $1 != $2 {more} )"), &parts);
    line.refuse(
        second,
        "a chain of `!=` does not say whether its ends differ",
        &[with("and $0 != $2"), with("")],
    )
}
