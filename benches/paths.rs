//! Generation by the tuned kernels, on each vector path and thread count.

mod timing;

use heapbase_engine::internal::{Tuning, Vectors};
use heapbase_engine::{Bounds, BuiltIn, Generator, Metric};

fn main() {
    let cases = [
        (BuiltIn::WALDO, 16, 16, Metric::Margin),
        (BuiltIn::NIM, 3, 1535, Metric::Margin),
        (BuiltIn::NIM, 6, 63, Metric::Margin),
        (BuiltIn::NIM, 14, 15, Metric::Margin),
        (BuiltIn::WALDO, 17, 17, Metric::Outcome),
        (BuiltIn::NIM, 3, 2047, Metric::Outcome),
    ];
    let threads = timing::thread_counts();
    println!("million positions a second, written and synced, on {threads:?} threads");
    for (game, piles, height, metric) in cases {
        let bounds = Bounds::new(piles, height);
        let (name, millions) = (format!("{game} {bounds} {metric}"), timing::millions(bounds));
        // The one-bit Nim kernel has no vector code.
        let paths = if (&game, metric) == (&BuiltIn::NIM, Metric::Outcome) {
            vec![Vectors::Portable]
        } else {
            Vectors::available()
        };
        for vectors in paths.into_iter().filter(|vectors| timing::is_wanted(&format!("{name} {vectors}"))) {
            let request = Generator::new(&game, bounds)
                .metric(metric)
                .tuning(Tuning { vectors: Some(vectors), ..Tuning::default() });
            let requests: Vec<Generator> =
                threads.iter().map(|&threads| request.clone().threads(threads)).collect();
            let mut rivals: Vec<_> = requests.iter().map(|request| || timing::generation(request)).collect();
            let times = timing::race(3, &mut rivals.iter_mut().map(|rival| rival as _).collect::<Vec<_>>());
            let rates: String = times.iter().map(|seconds| format!("{:8.0}", millions / seconds)).collect();
            println!("{name:24}{vectors:9}{rates}");
        }
    }
}
