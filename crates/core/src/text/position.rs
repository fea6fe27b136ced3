//! Positions as people type and save them.

use super::number::{NARROW_SPACES, in_thousands, narrow_digits, whole_number, without_list_number};

/// The longest position, or line of batch input, in bytes.
pub const MAX_LINE_BYTES: usize = 65_536;
/// The most piles in a typed position, empty ones included.
pub const MAX_TYPED_PILES: usize = 10_000;

const SEPARATORS: [char; 2] = [',', ';'];
const QUOTES: [char; 2] = ['"', '\''];

/// Why some text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct PositionError {
    message: String,
    code: &'static str,
}

impl PositionError {
    /// A stable name for the cause: `bad_position`, or `line_too_long`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), code: "bad_position" }
    }

    /// Outside the compatibility promise.
    #[doc(hidden)]
    pub fn too_long() -> Self {
        Self { message: format!("the line is longer than {MAX_LINE_BYTES} bytes"), code: "line_too_long" }
    }
}

/// The type of a pile: `u32` for dense tables, or `i64`. A wide pile may be negative, which only some games allow.
pub trait Pile: Copy + From<u32> + TryFrom<i128> {}

impl Pile for u32 {}
impl Pile for i64 {}

/// Reads a position: `14 11 5`, `14,11,5`, `[14, 11, 5]`, or `10x10` for ten piles of ten.
///
/// Semicolons, tabs, round brackets, quoted cells and trailing empty cells are fine too. The piles
/// stay in the order given. Nothing is ever rounded.
pub fn parse_position(text: &str) -> Result<Vec<u32>, PositionError> {
    parse_typed(text)
}

/// Like [`parse_position`], for piles of either width.
pub fn parse_typed<T: Pile>(text: &str) -> Result<Vec<T>, PositionError> {
    let mut piles = Vec::new();
    parse_into(text, Origin::Typed, &mut piles)?;
    Ok(piles)
}

/// Like [`parse_position`], for text from a file, where a program may have written 14 as `14.0`, and a
/// list may number its lines: `1. 14 11 5`.
pub fn parse_saved<T: Pile>(text: &str, piles: &mut Vec<T>) -> Result<(), PositionError> {
    parse_into(text, Origin::Saved, piles)
}

/// Appends the pile in one cell of a table, or the equal piles of `10x10`.
pub fn parse_cell<T: Pile>(cell: &str, piles: &mut Vec<T>) -> Result<(), PositionError> {
    if let Some(pile) = plain_number(cell.as_bytes()).filter(|_| piles.len() < MAX_TYPED_PILES) {
        piles.push(pile.into());
        return Ok(());
    }
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || QUOTES.contains(&c));
    refuse_thousands(cell, &[',', ' '])?;
    parse_word(cell, Origin::Saved, piles)
}

/// Fails if `text` reads as one number with one of these `marks` between its thousands.
pub fn refuse_thousands(text: &str, marks: &[char]) -> Result<(), PositionError> {
    let Some(mark) = in_thousands(text, marks) else { return Ok(()) };
    let name = match mark {
        ',' => "comma",
        '.' => "point",
        ' ' => "space",
        _ => "no-break space",
    };
    Err(PositionError::new(format!(
        "the {name} in \"{}\" may mark thousands: write a number in digits alone, and several piles in brackets",
        clipped(text)
    )))
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Typed,
    Saved,
}

fn parse_into<T: Pile>(text: &str, origin: Origin, piles: &mut Vec<T>) -> Result<(), PositionError> {
    if text.len() > MAX_LINE_BYTES {
        return Err(PositionError::too_long());
    }
    piles.clear();
    if parse_plain(text.as_bytes(), piles).is_some() {
        return Ok(());
    }
    piles.clear();
    let text = if origin == Origin::Saved { without_list_number(text) } else { text };
    // 2^63 - 1 is one pile.
    let joined = text.contains('^').then(|| text.replace('−', "-").replace(" - ", "-").replace(" + ", "+"));
    let text = joined.as_deref().unwrap_or(text);
    let (inner, bracketed) = unbracket(text)?;
    if !bracketed && text.trim_start().starts_with(QUOTES) {
        refuse_thousands(inner, &[','])?;
    }
    // Tabs part cells as commas do, unless they only lay the text out.
    let tabbed = !bracketed && inner.contains('\t') && !inner.contains(SEPARATORS);
    let mut quoted = false;
    let cells = inner.split(|c| {
        quoted ^= c == '"';
        !quoted && (SEPARATORS.contains(&c) || (tabbed && c == '\t'))
    });
    // A comma or space beside a semicolon or tab is a decimal or thousands mark: 1,5;2 is not 1 5 2.
    if let Some(cell) = inner.split([';', '\t']).find(|cell| cell.len() < inner.len() && has_mark(cell)) {
        if origin == Origin::Saved && whole_number(cell.trim()).is_some() {
            return inner.split([';', '\t']).try_for_each(|cell| parse_cell(cell, piles));
        }
        return Err(PositionError::new(format!("{:?} is not a whole number", clipped(cell.trim()))));
    }
    let starts_empty = tabbed && text.trim_start_matches(' ').starts_with('\t');
    for cell in starts_empty.then_some("").into_iter().chain(cells) {
        let before = piles.len();
        for words in cell.split([' ', '\t']) {
            refuse_thousands(words.trim_matches(QUOTES), &NARROW_SPACES)?;
        }
        let words = cell.split_whitespace().map(|word| word.trim_matches(QUOTES));
        for word in words.filter(|word| !word.is_empty()) {
            if is_thousands(word.as_bytes()) && !piles.is_empty() {
                return Err(PositionError::new(format!(
                    "{word:?} may belong to the number before it: write numbers without thousands marks or leading zeros"
                )));
            }
            // NumPy prints an array of floats as [14. 11.].
            let float = word.strip_suffix('.').filter(|_| bracketed && origin == Origin::Saved);
            parse_word(float.unwrap_or(word), origin, piles)?;
        }
        if piles.len() == before && !inner.is_empty() {
            return Err(PositionError::new(
                "a cell before the last pile is empty: write 0 for an empty pile",
            ));
        }
        if cell.len() < inner.len() && cell.trim().starts_with(QUOTES) && has_mark(cell) {
            return Err(PositionError::new(format!("{} is not one number", clipped(cell.trim()))));
        }
        // In a file, 1,14 11 5 may be a row's number and then a position.
        let is_one_of_several = origin == Origin::Saved && !bracketed && cell.len() < inner.len();
        if is_one_of_several
            && cell.split_whitespace().filter(|word| word.contains(char::is_numeric)).count() > 1
        {
            return Err(PositionError::new(format!(
                "{:?} is several numbers in one cell of several: part all piles alike, or give the position's column \
                 with --columns",
                clipped(cell.trim())
            )));
        }
    }
    if piles.is_empty() && !bracketed {
        return Err(PositionError::new("no piles were given: write 0 for the empty position"));
    }
    Ok(())
}

/// The usual case, quickly: short numbers with one space between each two, or one comma.
fn parse_plain<T: Pile>(text: &[u8], piles: &mut Vec<T>) -> Option<()> {
    let separator = text.iter().find(|byte| matches!(byte, b' ' | b','));
    for word in text.split(|byte| Some(byte) == separator) {
        if piles.len() == MAX_TYPED_PILES || is_thousands(word) {
            return None;
        }
        piles.push(plain_number(word)?.into());
    }
    Some(())
}

/// A number of at most nine digits, with nothing around it.
fn plain_number(word: &[u8]) -> Option<u32> {
    let digit = |pile: u32, byte: &u8| byte.is_ascii_digit().then(|| pile * 10 + u32::from(byte - b'0'));
    (1..=9).contains(&word.len()).then(|| word.iter().try_fold(0, digit))?
}

/// Nobody writes a pile as 000 or 050, but many write 1,000.
fn is_thousands(word: &[u8]) -> bool {
    matches!(word, [b'0', b'0'..=b'9', b'0'..=b'9'])
}

fn has_mark(cell: &str) -> bool {
    cell.as_bytes()
        .windows(3)
        .any(|w| w[0].is_ascii_digit() && b", ".contains(&w[1]) && w[2].is_ascii_digit())
}

/// Strips trailing empty cells, quotes around the whole position, and one pair of brackets.
fn unbracket(text: &str) -> Result<(&str, bool), PositionError> {
    let mut text = without_empty_cells(text);
    if let Some(inner) = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES))
        && !inner.contains(QUOTES)
    {
        text = without_empty_cells(inner);
    }
    for (open, close) in [('[', ']'), ('(', ')')] {
        if let Some(rest) = text.strip_prefix(open) {
            let unclosed = || PositionError::new(format!("the bracket {open} is not closed at the end"));
            return Ok((without_empty_cells(rest.strip_suffix(close).ok_or_else(unclosed)?), true));
        }
    }
    Ok((text, false))
}

fn without_empty_cells(mut text: &str) -> &str {
    loop {
        text = text.trim();
        match text.strip_suffix(SEPARATORS).or_else(|| text.strip_suffix("\"\"")) {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

fn parse_word<T: Pile>(word: &str, origin: Origin, piles: &mut Vec<T>) -> Result<(), PositionError> {
    let (count, pile): (u32, T) = match word.split_once(['x', 'X', '×']) {
        // 0x10 would be no piles, and is more likely hexadecimal.
        Some((count, pile)) if !count.starts_with('0') => {
            (parse_number(count, word)?, parse_number(pile, word)?)
        }
        _ if origin == Origin::Saved && !word.bytes().all(|byte| byte.is_ascii_digit()) => {
            refuse_thousands(word, &['.'])?;
            let digits = whole_number(word);
            if digits.as_ref().is_some_and(|digits| may_be_rounded(word, digits)) {
                return Err(PositionError::new(format!(
                    "{:?} may have been rounded: save the number in digits alone, or as a power such as 10^18",
                    clipped(word)
                )));
            }
            (1, parse_number(digits.as_deref().unwrap_or(word), word)?)
        }
        _ => (1, parse_number(word, word)?),
    };
    if count as usize > MAX_TYPED_PILES - piles.len() {
        return Err(PositionError::new(format!("a position has at most {MAX_TYPED_PILES} piles")));
    }
    piles.extend(std::iter::repeat_n(pile, count as usize));
    Ok(())
}

/// Whether a large number that was saved as the float `word` may have lost some of its `digits`. A float holds 15 digits,
/// and a spreadsheet saves fewer of a long number.
fn may_be_rounded(word: &str, digits: &str) -> bool {
    let shown = word.split(['e', 'E']).next().unwrap_or(word).bytes().filter(u8::is_ascii_digit).count();
    word.contains(['.', ',', 'e', 'E'])
        && digits.parse::<u32>().is_err()
        && (digits.len() > 15 || shown < digits.len())
}

/// A power such as `10^18`, perhaps plus or minus a number. One that is too large for any pile may come out smaller.
fn parse_power(text: &str) -> Option<i128> {
    let (base, rest) = text.split_once('^')?;
    let (exponent, offset) = rest.split_once(['+', '-', '−']).unwrap_or((rest, "0"));
    let power = i128::from(base.parse::<u64>().ok()?).saturating_pow(exponent.trim_end().parse().ok()?);
    let offset = i128::from(offset.trim_start().parse::<u64>().ok()?);
    Some(power.saturating_add(if rest.contains(['-', '−']) { -offset } else { offset }))
}

/// A number in digits, or a power such as `10^18` or `2^63-1`.
fn parse_number<T: Pile>(digits: &str, word: &str) -> Result<T, PositionError> {
    let plain = narrow_digits(digits);
    let number = parse_power(&plain).map_or_else(|| plain.parse::<i128>(), Ok);
    let fault = match (number, plain.parse::<f64>()) {
        (Ok(number), _) => match T::try_from(number) {
            Ok(pile) => return Ok(pile),
            Err(_) if number < 0 => "is negative",
            Err(_) => "is too large for a pile",
        },
        (Err(error), _) if *error.kind() == std::num::IntErrorKind::PosOverflow => "is too large for a pile",
        (_, Ok(number)) if number.is_finite() && number.is_sign_negative() => "is negative",
        (_, Ok(number)) if number.is_finite() => "is not a whole number written in digits alone",
        _ => "is not a number",
    };
    Err(PositionError::new(format!("{:?} {fault}", clipped(word))))
}

/// Reads `s=2,t=1`, as `--set` and `--state` take it. Spaces and semicolons may part the pairs too, and a colon may
/// stand for the equals sign. Names are lower-cased, as in rule files.
pub fn parse_named_numbers(text: &str) -> Result<Vec<(String, i64)>, PositionError> {
    let spread = text.to_lowercase().replace(['=', ':'], " = ").replace(SEPARATORS, " ").replace('−', "-");
    let (words, mut pairs) = (Vec::from_iter(spread.split_whitespace()), Vec::<(String, i64)>::new());
    for pair in words.chunks(3) {
        let &[name, "=", number] = pair else {
            return Err(PositionError::new(format!(
                "{:?} is no list of names and whole numbers, such as limit=4 or s=2,t=1",
                clipped(text)
            )));
        };
        if pairs.iter().any(|(known, _)| known == name) {
            return Err(PositionError::new(format!("{:?} is given twice", clipped(name))));
        }
        pairs.push((name.to_owned(), parse_number(number, number)?));
    }
    Ok(pairs)
}

fn clipped(text: &str) -> &str {
    text.char_indices().nth(40).map_or(text, |(end, _)| &text[..end])
}
