//! Project Euler 260: take the same number from any one, two or three of three heaps.

use heapbase_engine::{Bounds, Game, Generator, Metric, Order, Outcome, Sink};
use heapbase_lookup::Filter;

struct Stones;

impl Game for Stones {
    fn name(&self) -> &str {
        "euler260"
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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let table = Generator::new(&Stones, Bounds::new(3, 100)).metric(Metric::Outcome).run()?.open()?;
    let table = table.with_game(Stones)?;
    let mut sum = 0;
    for entry in table.select(Filter::new().outcome(Outcome::Loss)) {
        sum += entry?.0.iter().sum::<u32>();
    }
    println!("the totals of all losses add to {sum}");
    Ok(())
}
