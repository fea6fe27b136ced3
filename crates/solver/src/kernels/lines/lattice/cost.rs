//! About how long the methods take on one thread, from a sample of positions.

use heapbase_core::Game;

use super::lanes::Lane;
use super::least::PIECE;
use super::methods::{Guard, Methods, Origin, Site};

const SAMPLES: u64 = 32;

/// The nanoseconds for one position, on average. `sets` is whether the position gets a Grundy value.
pub fn nanoseconds(methods: &Methods, positions: u64, sets: bool) -> f64 {
    let rank = |i: u64| (u128::from(positions) * u128::from(2 * i + 1) / u128::from(2 * SAMPLES)) as u64;
    let samples = (0..SAMPLES).map(|i| Sample::new(methods, methods.lattice.digits(rank(i)), sets));
    samples.map(|sample| sample.rays() + sample.runs() + sample.others()).sum::<f64>() / SAMPLES as f64
}

/// One position, which bears its share of what is done once for its row or its sheet.
struct Sample<'a> {
    methods: &'a Methods,
    digits: Vec<u32>,
    sets: bool,
    row: f64,
    /// The time to rank a child.
    rank: f64,
}

impl<'a> Sample<'a> {
    fn new(methods: &'a Methods, digits: Vec<u32>, sets: bool) -> Self {
        let (row, rank) = (methods.lattice.values(&digits, 0).len() as f64, 4.0 + 1.5 * digits.len() as f64);
        Self { methods, digits, sets, row, rank }
    }

    fn rays(&self) -> f64 {
        let (start, search) = (8.0 + self.digits.len() as f64, f64::from(self.digits[0]) / 200.0);
        let set_words = f64::from(self.digits.iter().sum::<u32>()) / 64.0;
        let each = |lane: &Lane| match self.sets {
            true => 5.0 + search.min(15.0) + if lane.depth > 1 { set_words } else { 0.0 },
            false if lane.stride.is_contiguous() => 0.2,
            false => 1.0,
        };
        let guard =
            |guard: &Guard| if guard.varies && guard.floors.is_none() { 15.0 } else { 15.0 / self.row };
        let lanes = self.methods.lanes.all.iter().map(|lane| start / self.row + each(lane));
        lanes.chain(self.methods.guards.iter().map(guard)).sum()
    }

    fn runs(&self) -> f64 {
        let (Methods { lattice, listed, .. }, x) = (self.methods, self.digits[0]);
        let mut first = self.digits.clone();
        if first.len() > 1 {
            lattice.set(&mut first, 1, lattice.values(&self.digits, 1).start);
        }
        let sheet = (lattice.sheet_left(&first) as f64).max(self.row).min(PIECE as f64);
        let lane = if self.sets { 3.0 } else { 0.2 };
        let moves = |sites: &[Site]| sites.iter().map(|site| self.moves(site)).sum::<f64>();
        let scattered = if lattice.sorted { self.rank / 3.0 } else { 0.0 };

        let takes = self.methods.takes(&self.digits);
        let inward = listed.lefts(x).len() as f64 + takes.partition_point(|&take| take <= x) as f64 * lane;
        let recalled = takes.last().map_or(0, |&take| take.min(lattice.values(&self.digits, 0).start));
        moves(&self.methods.sheet_sites) * (lane + self.rank / sheet)
            + moves(&self.methods.row_sites) * (lane + self.rank / self.row)
            + moves(&self.methods.shifting_sites) * (lane + self.rank / self.row + scattered)
            + f64::from(recalled) * self.rank / self.row
            + inward
    }

    fn others(&self) -> f64 {
        let pushes = self.methods.pushes.iter().map(|pushes| 0.8 * pushes.parents() as f64);
        let singles = self
            .methods
            .singles
            .iter()
            .map(|(rule, places)| 150.0 + self.tries(*rule, places.as_deref()) * (8.0 + self.rank));
        pushes.chain(singles).sum::<f64>() + 40.0 / self.row + if self.sets { 6.0 } else { 1.5 }
    }

    fn moves(&self, site: &Site) -> f64 {
        let fit =
            |takes: &&Vec<u32>| site.digits.iter().zip(*takes).all(|(&j, &take)| take <= self.digits[j]);
        let places = || Vec::from_iter(site.digits.iter().map(|&j| self.methods.lattice.place(j)));
        match site.origin {
            _ if site.is_idle(&self.digits) => 0.0,
            Origin::Steps(list) => self.methods.steps[list].iter().filter(fit).count() as f64,
            Origin::Listed => self.methods.listed.lefts(self.digits[site.digits[0]]).len() as f64,
            Origin::Rule(rule) => self.tries(rule, Some(&places())),
        }
    }

    fn tries(&self, rule: usize, places: Option<&[usize]>) -> f64 {
        let (rules, mut piles) = (&self.methods.rules, Vec::new());
        self.methods.lattice.arrange(&self.digits, &mut piles);
        rules.prepared()[rule].tries(rules.order(), &piles, places) as f64
    }
}
