//! Project Euler 260: take the same number from any one, two or three of three heaps.

use std::{error::Error, path::Path};

use heapbase_engine::{Bounds, Filter, Game, Generator, Order, Outcome, Sink};

pub(crate) struct Stones;

impl Game for Stones {
    fn name(&self) -> &str {
        "euler260"
    }

    fn version(&self) -> Option<String> {
        Some("1".into()) // Change it whenever you edit the moves.
    }

    fn order(&self) -> Order {
        Order::Heaps
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        for subset in 1..1 << position.len() {
            let chosen: Vec<usize> = (0..position.len()).filter(|i| subset >> i & 1 == 1).collect();
            let mut child = position.to_vec();
            while chosen.iter().all(|&i| child[i] > 0) {
                chosen.iter().for_each(|&i| child[i] -= 1);
                sink(&child);
            }
        }
    }
}

pub(crate) fn sum_of_losses(height: u32, folder: &Path) -> Result<u32, Box<dyn Error>> {
    let table = Generator::new(&Stones, Bounds::new(3, height)).folder(folder).run()?.open()?;
    let losses = table.select(Filter::new().outcome(Outcome::Loss));
    losses.map(|loss| Ok(loss?.0.iter().sum::<u32>())).sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", sum_of_losses(100, Path::new("tablebases"))?);
    Ok(())
}
