//! Cuts a user's line into pieces, each in one spelling, whether it was typed, pasted from a page, or is LaTeX.

use super::line::{Line, Piece};
use super::print::check_comment;
use crate::game::rules::error::{Mistake, mistake};
use crate::game::rules::tokens::{is_blank, sign, stray};

const RAISED: (&str, &str) = (
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃªᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
    "0123456789+-()aabcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
);
const LOWERED: (&str, &str) = ("₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789+-aehijklmnoprstuvx");
/// Cyrillic, Greek and other letters that look like Latin letters, and marks that look like a prime.
const LOOK_ALIKES: (&str, &str) = (
    "асеорхуіјѕкԁАВСЕНКМОРТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧℎℓ\u{212a}ɑɡ′’ʹʼ´",
    "aceopxyijskdABCEHKMOPTXIJSoABEZHIKMNOPTYXhlKag'''''",
);
const LATIN: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Spellings that the grammar lacks or does not keep apart, and their pieces. A spelling comes before any that it
/// starts with.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("//", "//"), ("**", "**"), (":=", "="), ("≔", "="), ("==>", "->"), ("=>", "->"), ("⟹", "->"), ("⇨", "->"), ("➝", "->"), ("➞", "->"),
    ("..<", ".. <"), ("..=", ".."), ("⋯", ".."), ("···", ".."), (". . .", ".."), ("s.t.", "if"), ("≡\u{338}", "≢"),
    ("∣", "|"), ("⁄", "/"), ("∙", "*"), ("✕", "*"), ("﹣", "-"), ("‒", "-"), ("∀", "for all"), ("∃", "for"),
    ("½", "1 / 2"), ("⅓", "1 / 3"), ("⅔", "2 / 3"), ("¼", "1 / 4"), ("¾", "3 / 4"), ("∅", "0"),
    ("⟨", "("), ("⟩", ")"), ("\\\\", "\\\\"), ("\\,", ""), ("\\;", ""), ("\\:", ""), ("\\!", ""), ("\\ ", ""),
    ("\\(", ""), ("\\)", ""), ("\\[", ""), ("\\]", ""), ("\\{", "{"), ("\\}", "}"), ("\\%", "%"), ("$", ""),
];
/// Signs that are pieces as they stand. Later steps rewrite or refuse them.
const OTHER_SIGNS: &str = "≡≢|∤∉⌊⌋⌈⌉∞ℕℤ!⊕±√;.";

/// Pieces, and the LaTeX commands that print them.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str)] = &[
    ("->", "to rightarrow longrightarrow mapsto longmapsto Rightarrow Longrightarrow leadsto"),
    ("<=", "le leq leqslant leqq"), (">=", "ge geq geqslant geqq"), ("!=", "ne neq"), ("<", "lt"), (">", "gt"),
    ("*", "cdot times ast"), ("/", "div"), ("..", "dots ldots cdots dotsc"), (":", "colon"), ("±", "pm"),
    ("and", "land wedge"), ("or", "lor vee"), ("not", "not lnot neg"), ("in", "in"), ("∉", "notin"),
    ("≡", "equiv"), ("mod", "mod bmod"), ("pmod", "pmod"), ("|", "mid vert lvert rvert"), ("∤", "nmid"),
    ("⌊", "lfloor"), ("⌋", "rfloor"), ("⌈", "lceil"), ("⌉", "rceil"), ("(", "langle"), (")", "rangle"),
    ("{", "lbrace"), ("}", "rbrace"), ("\\frac", "frac tfrac dfrac"), ("for all", "forall"), ("for", "exists"),
    ("min", "min"), ("max", "max"), ("gcd", "gcd"), ("lcm", "lcm"), ("√", "sqrt"), ("⊕", "oplus"), ("∞", "infty"), ("l", "ell"),
    ("α", "alpha"), ("β", "beta"), ("γ", "gamma"), ("δ", "delta"), ("λ", "lambda"), ("μ", "mu"), ("π", "pi"),
    ("φ", "phi varphi"), ("0", "emptyset varnothing"),
    ("", "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr quad qquad displaystyle textstyle item"),
];
/// Commands that only choose a typeface for what is in their braces.
const TYPEFACES: &str = "text textrm textit textbf mbox mathrm mathit mathbf mathsf mathtt operatorname";
/// After these pieces, braces only group.
const BEFORE_GROUPS: &[&str] = &["^", "\\frac", "mod", "pmod", "min", "max", "gcd", "lcm", "√"];

/// The pieces of `code`, which is a line without its comment.
pub fn pieces(code: &str) -> Result<Line, Mistake> {
    let code = code.trim_end();
    check_comment(code)?;
    let (text, columns) = plain_characters(code);
    let mut cutter =
        Cutter { pieces: Vec::new(), braces: Vec::new(), column: 1, joined: false, typeface: false };
    let mut done = 0;
    while done < text.len() {
        cutter.column = columns[done];
        done += cutter.cut(&text[done..])?;
    }
    let mut pieces = cutter.pieces;
    while pieces.pop_if(|last| last.is_any(&[".", ";", ",", "\\\\"])).is_some() {}
    fold_case(&mut pieces)?;
    Ok(Line::new(pieces, code.chars().count() + 1, [].into()))
}

/// `code` in ordinary letters, with raised and lowered text as LaTeX has it; and the user's column for each byte.
fn plain_characters(code: &str) -> (String, Vec<usize>) {
    let (mut text, mut columns, mut level) = (String::new(), Vec::new(), "");
    for (column, c) in (1..).zip(code.chars().chain([' '])) {
        let (raised, lowered) = (translated(RAISED, c), translated(LOWERED, c));
        let now = raised.map(|_| "^{").or(lowered.map(|_| "_{")).unwrap_or("");
        if now != level {
            text += if level.is_empty() { "" } else { "}" };
            text += now;
            level = now;
        }
        text.push(raised.or(lowered).or(translated(LOOK_ALIKES, c)).or(unstyled(c)).unwrap_or(c));
        columns.resize(text.len(), column);
    }
    (text, columns)
}

fn translated((from, to): (&str, &str), c: char) -> Option<char> {
    from.chars().zip(to.chars()).find(|pair| pair.0 == c).map(|pair| pair.1)
}

/// The ordinary form of a full-width character, or of a letter or digit in a mathematical typeface.
fn unstyled(c: char) -> Option<char> {
    match u32::from(c) {
        code @ 0xff01..=0xff5e => char::from_u32(code - 0xfee0),
        code @ 0x1d400..=0x1d6a3 => Some(LATIN[(code - 0x1d400) as usize % LATIN.len()].into()),
        // Each typeface has 58 Greek signs, with the 25 small letters from the 27th.
        code @ 0x1d6a8..=0x1d7c9 => {
            let letter = ((code - 0x1d6a8) % 58).checked_sub(26).filter(|&letter| letter < 25)?;
            char::from_u32(u32::from('α') + letter)
        }
        code @ 0x1d7ce..=0x1d7ff => char::from_digit((code - 0x1d7ce) % 10, 10),
        _ => None,
    }
}

/// Unicode counts as letters many raised, circled and other signs that no reader takes for a name.
fn is_letter(c: char) -> bool {
    c.is_alphabetic()
        && !matches!(c, 'º' | '\u{2b0}'..='\u{2ff}' | '\u{1d2c}'..='\u{1dbf}' | '\u{2070}'..='\u{24ff}' | '\u{1d400}'..='\u{1f1ff}')
}

/// What a pair of braces stands for.
#[derive(Clone, Copy)]
enum Braces {
    Set,
    /// Round brackets, opened at this piece.
    Group(usize),
    Nothing,
}

struct Cutter {
    pieces: Vec<Piece>,
    /// The braces that are open.
    braces: Vec<Braces>,
    column: usize,
    joined: bool,
    /// Whether a typeface's command is waiting for its braces.
    typeface: bool,
}

impl Cutter {
    /// Takes in what `rest` starts with, and gives its length.
    fn cut(&mut self, rest: &str) -> Result<usize, Mistake> {
        let first = rest.chars().next().unwrap_or(' ');
        let own =
            SIGNS.iter().find(|sign| rest.starts_with(sign.0)).map(|&(typed, pieces)| (pieces, typed.len()));
        let (pieces, length) = match own.or(sign(rest)) {
            Some(("{", length)) if rest[length..].trim_start().starts_with("\\displaystyle") => {
                self.typeface = true;
                ("{", length)
            }
            Some(("-", length)) if self.is_range_dash(rest) => ("- -", length),
            Some(sign) => sign,
            None if is_blank(first) || first == '~' && !rest.starts_with("~=") => ("", first.len_utf8()),
            // LaTeX aligns rules at their arrows and conditions with `&`.
            None if first == '&' && rest[1..].trim_start().starts_with(['\\', '-', '→']) => ("", 1),
            None if first == '\\' => return self.command(rest),
            None if is_letter(first) => return Ok(self.word(rest)),
            None if first.is_ascii_digit() => {
                let digits = span(rest, |c| c.is_ascii_digit());
                (digits, digits.len())
            }
            None if OTHER_SIGNS.contains(first) => (&rest[..first.len_utf8()], first.len_utf8()),
            // The subscript of a set, as in ℕ₀.
            None if first == '_' && self.pieces.last().is_some_and(|set| set.is_any(&["ℕ", "ℤ"])) => {
                ("^", 1)
            }
            None => return mistake(self.column, stray(first)),
        };
        self.add(pieces);
        Ok(length)
    }

    /// Whether `rest` starts with a printed dash, as in `1–3` or `k = 1–a`. Elsewhere such a dash is a minus.
    fn is_range_dash(&self, rest: &str) -> bool {
        let (Some(after), [.., before, low]) = (rest.strip_prefix(['–', '—', '‒']), &self.pieces[..])
        else {
            return false;
        };
        let to_number = after.starts_with(|c: char| c.is_ascii_digit()) && !before.is("^");
        self.joined && low.is_number() && (to_number || before.is_any(&["=", "in", "{"]))
    }

    /// Adds pieces that have spaces between them. None at all is a space.
    fn add(&mut self, pieces: &str) {
        match pieces {
            "" => self.joined = false,
            "{" => self.open_braces(),
            "}" => self.close_braces(),
            _ => pieces.split(' ').for_each(|text| self.push(text)),
        }
    }

    fn push(&mut self, text: &str) {
        let joined = std::mem::replace(&mut self.joined, true);
        self.pieces.push(Piece { text: text.to_owned(), column: self.column, joined, has_meaning: false });
    }

    fn open_braces(&mut self) {
        let groups = self.pieces.last().is_some_and(|last| last.is_any(BEFORE_GROUPS) || last.is("\\over"));
        let braces = match std::mem::take(&mut self.typeface) {
            true => Braces::Nothing,
            false if groups => Braces::Group(self.pieces.len()),
            false => Braces::Set,
        };
        self.braces.push(braces);
        match braces {
            Braces::Set => self.push("{"),
            Braces::Group(_) => self.push("("),
            Braces::Nothing => self.joined = false,
        }
    }

    fn close_braces(&mut self) {
        match self.braces.pop().unwrap_or(Braces::Set) {
            Braces::Set => self.push("}"),
            Braces::Group(open) if self.pieces[open - 1].is("^") && self.pieces.len() == open + 2 => {
                self.pieces.remove(open);
                self.joined = false;
            }
            Braces::Group(open) => {
                self.push(")");
                if self.pieces[open - 1].is("\\frac") {
                    self.push("\\over");
                }
            }
            Braces::Nothing => self.joined = false,
        }
    }

    fn command(&mut self, rest: &str) -> Result<usize, Mistake> {
        let name = span(&rest[1..], |c| c.is_ascii_alphabetic());
        let (length, among) = (1 + name.len(), |names: &str| names.split(' ').any(|known| known == name));
        let argument = rest[length..].strip_prefix('{').and_then(|rest| Some(rest.split_once('}')?.0));
        match (COMMANDS.iter().find(|command| among(command.1)), name, argument) {
            (Some((pieces, _)), ..) => self.add(pieces),
            (_, "begin" | "end", Some(argument)) => return Ok(length + argument.len() + 2),
            (_, "mathbb", Some(set @ ("N" | "Z"))) => {
                self.push(if set == "N" { "ℕ" } else { "ℤ" });
                return Ok(length + 3);
            }
            _ if among(TYPEFACES) && argument.is_some() => self.typeface = true,
            _ => return mistake(self.column, format!("the LaTeX `\\{name}` has no meaning in a rule")),
        }
        Ok(length)
    }

    /// A word, with any subscript as `x_1`, and any primes last.
    fn word(&mut self, text: &str) -> usize {
        let (mut word, mut primes, mut rest) = (String::new(), String::new(), text);
        loop {
            let letters = span(rest, |c| is_letter(c) || c.is_ascii_digit() || matches!(c, '_' | '\u{300}'));
            word += letters;
            rest = &rest[letters.len()..];
            let plain =
                |inner: &str| inner.chars().all(|c| is_letter(c) || c.is_ascii_digit() || "+- ".contains(c));
            let subscript = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            if let Some((inner, after)) = subscript.filter(|(inner, _)| word.ends_with('_') && plain(inner)) {
                word += &inner.replace(' ', "").replace('+', "_plus_").replace('-', "_minus_");
                rest = after;
            } else if let Some(after) =
                ["'", "^\\prime", "^{\\prime}"].iter().find_map(|prime| rest.strip_prefix(prime))
            {
                primes.push('\'');
                rest = after;
            } else {
                break;
            }
            if rest.starts_with(is_letter) {
                break;
            }
        }
        self.push(&(word + &primes));
        text.len() - rest.len()
    }
}

fn span(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

/// The grammar ignores the case of all but single letters, so it would take `X_1` and `x_1` for one name.
fn fold_case(pieces: &mut [Piece]) -> Result<(), Mistake> {
    let mut spellings = std::collections::HashMap::new();
    for piece in pieces.iter_mut().filter(|piece| piece.is_word() && piece.text.chars().nth(1).is_some()) {
        let marked = piece.text.chars().nth(1).is_some_and(|second| !second.is_alphabetic());
        let typed = piece.text.clone();
        piece.text = typed.to_lowercase();
        let first = spellings.entry(piece.text.clone()).or_insert_with(|| typed.clone());
        if marked && *first != typed {
            let reason =
                format!("`{first}` and `{typed}` differ only in case: spell them alike, or use two letters");
            return mistake(piece.column, reason);
        }
    }
    Ok(())
}
