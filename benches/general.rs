//! The engine for any game, written and synced, beside the plain solver on the same box.

mod plain;
mod timing;

use heapbase_engine::internal::{KernelChoice, Tuning};
use heapbase_engine::{Bounds, BuiltIn, Generator};

fn main() {
    // With each box, its sum of margins from an independent solver.
    let cases = [
        (BuiltIn::WALDO, Bounds::new(12, 12), 101_546_737),
        (BuiltIn::NIM, Bounds::new(3, 255), 337_141_425),
        (BuiltIn::NIM, Bounds::new(6, 31), 85_702_225),
        (BuiltIn::NIM, Bounds::new(14, 10), 65_060_978),
    ];
    for (game, bounds, sum) in
        cases.into_iter().filter(|(game, bounds, _)| timing::is_wanted(&format!("{game} {bounds}")))
    {
        let request = Generator::new(&game, bounds)
            .tuning(Tuning { kernel: Some(KernelChoice::General), ..Tuning::default() });
        let on = |threads| timing::generation(&request.clone().threads(threads));
        let mut plain = || timing::seconds(|| assert_eq!(plain::solve(&game, bounds), sum));
        let times = timing::race(3, &mut [&mut plain, &mut || on(1), &mut || on(2)]);
        let (rate, one, two) =
            (timing::millions(bounds) / times[0], times[0] / times[1], times[0] / times[2]);
        println!(
            "{game} {bounds}: plain {rate:.2} M positions/s; general {one:.2}x that on one thread, {two:.2}x on two"
        );
    }
}
