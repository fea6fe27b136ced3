//! The sparse space method (Gangolli and Plambeck, 1989).
//!
//! Under a mask, call a heap *common* if its value has an odd number of the mask's bits, and *rare*
//! if not. The xor of two common heaps' values is even, so an odd value can only come from a split
//! with a rare part. Many games have a mask under which few heaps are rare. Trying just their splits
//! then settles every odd value, the heap's own usually among them, and the even values below it
//! soon turn up among the other splits.
//!
//! Where all splits take amounts of one parity, the parity of the counters that a split would leave
//! may count as one more bit, since it too adds up over the parts.
//!
//! The mask decides only the speed: the values are the same under any.

pub struct Sparse {
    /// Bit 0 is for the parity, and the others for the value.
    mask: u32,
    /// The parity of the splits' takes, if they have but one.
    takes: Option<u32>,
    /// The rare heaps, ascending, with their values.
    rare: Vec<(u32, u16)>,
}

impl Sparse {
    pub fn new(takes: &[u32]) -> Self {
        let first = takes.first().map(|take| take % 2);
        Self {
            mask: 0,
            takes: first.filter(|&first| takes.iter().all(|take| take % 2 == first)),
            rare: Vec::new(),
        }
    }

    fn key(&self, heap: usize, value: u32) -> u32 {
        value << 1 | self.takes.map_or(0, |takes| (heap as u32 ^ takes) & 1)
    }

    /// Whether `heap` would be common with this value, so that only a rare part can give it.
    #[inline(always)]
    pub fn is_common(&self, heap: usize, value: u32) -> bool {
        (self.key(heap, value) & self.mask).count_ones() % 2 == 1
    }

    /// The rare heaps that are less than `limit`.
    #[inline(always)]
    pub fn below(&self, limit: usize) -> &[(u32, u16)] {
        let beyond = self.rare.iter().rev().take_while(|&&(heap, _)| heap as usize >= limit).count();
        &self.rare[..self.rare.len() - beyond]
    }

    pub fn learn(&mut self, heap: usize, value: u16) {
        if heap > 0 && !self.is_common(heap, value.into()) {
            self.rare.push((heap as u32, value));
        }
    }

    /// Takes the mask under which the fewest of `values` are rare. The Walsh-Hadamard transform of
    /// their counts gives the rare less the common, for all masks at once.
    pub fn choose_mask(&mut self, values: &[u16]) {
        let keys = || values.iter().enumerate().map(|(heap, &value)| self.key(heap, value.into()) as usize);
        let mut excess = vec![0i32; (keys().max().unwrap_or(0) + 1).next_power_of_two()];
        keys().for_each(|key| excess[key] += 1);
        for half in (0..excess.len().ilog2()).map(|bit| 1 << bit) {
            for pair in excess.chunks_exact_mut(2 * half) {
                let (without, with) = pair.split_at_mut(half);
                without.iter_mut().zip(with).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let best = (0..excess.len()).min_by_key(|&mask| excess[mask]).unwrap_or(0) as u32;
        if std::mem::replace(&mut self.mask, best) != best {
            self.rare.clear();
            values.iter().enumerate().for_each(|(heap, &value)| self.learn(heap, value));
        }
    }
}
