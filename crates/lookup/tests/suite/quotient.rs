//! Decodes the fixture of a quotient by `docs/reference/format.md` alone, and forges absurd ones.

use heapbase_lookup::internal::kinds::quotient::QuotientTable;
use heapbase_lookup::internal::{Storage, seal_as};
use heapbase_lookup::{ErrorKind, Outcome, Position, Table};

const FILE: &[u8] = include_bytes!("../fixtures/quotient/octal_0_123-sums_of_any_heaps-misere-outcome.hbt");

fn numbers() -> Vec<u32> {
    let all = Vec::from_iter(FILE[8192..].as_chunks().0.iter().copied().map(u32::from_le_bytes));
    all[..5 + ((all[1] + 1) * all[0] + all[2]) as usize].to_vec()
}

#[test]
fn the_fixture_has_its_values() {
    let (table, numbers) = (Table::from_bytes(FILE).unwrap(), numbers());
    assert_eq!(table.info().to_string(), "octal:0.123 sums of any heaps misere outcome");
    assert_eq!(numbers[..5], [20, 4, 10, 5, 5]);
    let (products, losses, heaps) = (&numbers[5..85], &numbers[85..105], &numbers[105..]);
    let (mut words, mut next) = (vec![Vec::new()], 0);
    for generator in 0..4 {
        while next < words.len() {
            if products[20 * generator + next] as usize == words.len() {
                words.push([&words[next][..], &[generator]].concat());
            }
            next += 1;
        }
        next = 0;
    }
    let word = |heap: i64| &words[heaps[if heap < 5 { heap } else { 5 + (heap - 5) % 5 } as usize] as usize];
    for number in 0..12 * 12 * 12 {
        let piles = [number % 12, number / 12 % 12, i64::MAX - number / 144];
        let value = piles
            .into_iter()
            .flat_map(word)
            .fold(0, |value, generator| products[20 * generator + value] as usize);
        assert_eq!(
            table.probe_at(&Position::new(piles)).unwrap().outcome() == Outcome::Loss,
            losses[value] == 1
        );
    }
    let single = (1..17).filter(|&heap| table.probe(&[heap]).unwrap().outcome() == Outcome::Loss);
    assert_eq!(Vec::from_iter(single), [1, 5, 6, 10, 11, 15, 16]);
}

#[test]
fn a_forged_quotient_is_refused_or_answers_without_harm() {
    let (header, right) = (Table::from_bytes(FILE).unwrap().info().header().clone(), numbers());
    let open = |numbers: &[u32]| {
        let payload = Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
        Table::from_bytes(seal_as(header.clone(), Storage::Quotient, &payload))
    };
    for place in 0..right.len() {
        assert!(open(&right[..place]).is_err());
        for number in [0, 1, 7, 19, 20, u32::MAX].into_iter().filter(|&number| number != right[place]) {
            let mut wrong = right.clone();
            wrong[place] = number;
            match open(&wrong) {
                Err(error) => assert_eq!(error.kind(), ErrorKind::Damaged),
                Ok(table) => {
                    assert!(place >= 5 && number < 20, "{place} {number}");
                    table.winning_at(&Position::new([i64::MAX, 9, 4])).unwrap();
                    assert!(table.kind::<QuotientTable>().unwrap().text().contains("order 20"));
                }
            }
        }
    }
    // With no period, the header must name the last heap.
    assert!(open(&[&right[..3], &[0, 0], &right[5..]].concat()).is_err());
}
