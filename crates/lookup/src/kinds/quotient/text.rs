//! A quotient as papers print it.
//!
//! The word of each element is the least in dictionary order, where a later generator outweighs any power of an earlier
//! one. The relations rewrite each least word that is no element's, so they bring any word to that of its element.

use std::fmt::Write;

use heapbase_core::quotient::{Element, IDENTITY, Monoid, Quotient};
use heapbase_core::text::grouped;

const WIDTH: usize = 100;
/// The table of heaps has a whole number of periods in each row, where so many columns allow that.
const MOST_COLUMNS: usize = 12;
const USUAL_COLUMNS: usize = 10;

pub fn summary(quotient: &Quotient) -> String {
    let [order, losses] =
        [quotient.monoid.order(), quotient.count_losses()].map(|count| grouped(count as u64));
    let reach = match quotient.period {
        Some(period) => format!("for every heap, with a {period}"),
        None => format!("to heap {}, with no period", grouped(quotient.heaps.len() as u64 - 1)),
    };
    format!("The misère quotient has order {order}, and P has size {losses}. It is proved {reach}.")
}

pub fn whole(quotient: &Quotient) -> String {
    let monoid = &quotient.monoid;
    let mut presentation = separated((0..monoid.products().len()).map(letter));
    presentation.push("|".to_owned());
    presentation.extend(separated(relations(monoid)));
    let losses = (0..).zip(&quotient.losses).filter(|(_, is_loss)| **is_loss);
    let losses = separated(losses.map(|(element, _)| spelled(monoid.word(element))));
    let (presentation, losses) = (wrapped("Q = <", presentation, ">"), wrapped("P = {", losses, "}"));
    format!("{}\n\n{presentation}\n{losses}\n\n{}", summary(quotient), table_of_heaps(quotient))
}

/// a to z, then a1 to z1, and so on.
fn letter(generator: usize) -> String {
    let letter = char::from(b'a' + (generator % 26) as u8);
    if generator < 26 { letter.into() } else { format!("{letter}{}", generator / 26) }
}

/// `ab^2`, for a word that comes last generator first.
fn spelled(word: impl Iterator<Item = usize>) -> String {
    let power = |run: &[usize]| match run.len() {
        1 => letter(run[0]),
        power => format!("{}^{power}", letter(run[0])),
    };
    let word = Vec::from_iter(word);
    if word.is_empty() { "1".to_owned() } else { word.chunk_by(usize::eq).rev().map(power).collect() }
}

fn relations(monoid: &Monoid) -> Vec<String> {
    let mut relations = Vec::new();
    for (generator, products) in monoid.products().iter().enumerate() {
        let extends_word =
            |element: Element| monoid.origin(products[element as usize]) == Some((element, generator));
        let ends_no_later =
            |&element: &Element| monoid.origin(element).is_none_or(|(_, last)| last <= generator);
        for element in
            (0..monoid.order() as Element).take_while(ends_no_later).filter(|&at| !extends_word(at))
        {
            let word = Vec::from_iter(monoid.word(element));
            let without = |place: usize| {
                let others = word[..place].iter().chain(&word[place + 1..]);
                others.fold(IDENTITY, |product, &other| monoid.products()[other][product as usize])
            };
            let mut places = (0..word.len()).filter(|&place| place == 0 || word[place - 1] != word[place]);
            if places.all(|place| extends_word(without(place))) {
                let left = spelled([generator].into_iter().chain(word));
                relations.push(format!("{left} = {}", spelled(monoid.word(products[element as usize]))));
            }
        }
    }
    relations
}

/// The items, with a comma after each but the last.
fn separated(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut items = Vec::from_iter(items);
    items.iter_mut().rev().skip(1).for_each(|item| item.push(','));
    items
}

/// The `items` between two brackets, on as many lines as they need.
fn wrapped(opening: &str, items: Vec<String>, closing: &str) -> String {
    let (mut text, mut column) = (opening.to_owned(), opening.len());
    for (number, item) in items.iter().enumerate() {
        if number > 0 && column + item.len() + 2 > WIDTH {
            column = opening.len();
            _ = write!(text, "\n{:column$}", "");
        } else if number > 0 {
            column += 1;
            text.push(' ');
        }
        column += item.len();
        text += item;
    }
    text + closing
}

/// The value of heap `row + column` stands in the row `row+`.
fn table_of_heaps(quotient: &Quotient) -> String {
    let word = |heap: usize| quotient.value(heap as i64).map(|value| spelled(quotient.monoid.word(value)));
    let last = quotient.heaps.len() - 1;
    let widest = (1..=last).filter_map(word).map(|word| word.len()).max().unwrap_or(0).max(2);
    let label_width = (last.to_string().len() + 1).max("heap".len());
    let fitting = ((WIDTH - label_width) / (widest + 2)).clamp(1, MOST_COLUMNS);
    let columns = match quotient.period.map(|period| period.length as usize) {
        Some(length) if length <= fitting => fitting / length * length,
        Some(_) => fitting.min(USUAL_COLUMNS),
        None => fitting.min(USUAL_COLUMNS).min(last),
    };
    let line = |label: &str, cells: &mut dyn Iterator<Item = String>| {
        let cells: String =
            cells.map(|cell| format!("  {cell}{}", " ".repeat(widest - cell.len()))).collect();
        format!("{label:>label_width$}{}\n", cells.trim_end())
    };
    let mut text = line("heap", &mut (1..=columns).map(|column| column.to_string()));
    for row in (0..last).step_by(columns) {
        text += &line(&format!("{row}+"), &mut (row + 1..=row + columns).filter_map(word));
    }
    text
}
