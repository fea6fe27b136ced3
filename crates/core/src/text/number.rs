//! Whole numbers as spreadsheets and programs write them.

/// The spaces that part a number's thousands in print.
pub const NARROW_SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2009}', '\u{2007}'];

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The one of `marks` that parts `text` into thousands, as the comma does 12,000.
pub fn in_thousands(text: &str, marks: &[char]) -> Option<char> {
    let mark = text.chars().take(4).find(|c| marks.contains(c))?;
    let (first, rest) = text.split_once(mark)?;
    let grouped = rest.split(mark).all(|group| group.len() == 3 && is_digits(group));
    (grouped && is_digits(first) && !first.starts_with('0')).then_some(mark)
}

/// The digits of `14.0`, `14,00`, `1.4e+01` or `1'400`. There are none for `14.000`, which may be 14000,
/// or for `14.`, which may number a list.
pub fn whole_number(text: &str) -> Option<String> {
    if let Some(mark) = in_thousands(text, &NARROW_SPACES).or_else(|| in_thousands(text, &['\'', '’'])) {
        return Some(text.replace(mark, ""));
    }
    if in_thousands(text, &['.', ',']).is_some() {
        return None;
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    if mantissa.ends_with(['.', ',']) && mantissa == text {
        return None;
    }
    let places = usize::from(exponent.parse::<u8>().ok()?);
    let fraction = format!("{fraction:0<places$}");
    let (more, zeros) = fraction.split_at_checked(places)?;
    let digits = format!("{whole}{more}");
    (is_digits(whole) && is_digits(&digits) && zeros.bytes().all(|byte| byte == b'0')).then_some(digits)
}

/// A line of a numbered list without its number: `1.` or `1)`, and then a space.
pub fn without_list_number(line: &str) -> &str {
    let is_list_number = |word: &str| word.strip_suffix(['.', ')']).is_some_and(is_digits);
    let parted = line.trim().split_once(char::is_whitespace);
    parted.filter(|(word, _)| is_list_number(word)).map_or(line, |(_, rest)| rest.trim_start_matches(' '))
}

/// `text` with 14 for `１４`, which East Asian keyboards type.
pub fn narrow_digits(text: &str) -> String {
    let narrow =
        |c: char| ('０'..='９').zip('0'..='9').find(|&(wide, _)| wide == c).map_or(c, |(_, digit)| digit);
    text.chars().map(narrow).collect()
}
