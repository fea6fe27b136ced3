//! The values seen among one heap's children.

/// A set of values that empties in a step.
pub struct Marks {
    /// For each value, the stamp of the last heap that had it. There are at least 2^16.
    stamps: Vec<u8>,
    stamp: u8,
    /// No stamp from here on has been set.
    used: usize,
}

impl Marks {
    pub fn new() -> Self {
        Self { stamps: vec![0; 1 << 16], stamp: 0, used: 0 }
    }

    /// Empties the set, and makes room for any xor of values up to `greatest`.
    pub fn start(&mut self, greatest: u32) {
        self.used = self.used.max((greatest as usize + 1).next_power_of_two());
        self.stamps.resize(self.stamps.len().max(self.used + 1), 0);
        if self.stamp == u8::MAX {
            self.stamps[..self.used].fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline(always)]
    pub fn has(&self, value: u32) -> bool {
        self.stamps[value as usize] == self.stamp
    }

    #[inline(always)]
    pub fn add(&mut self, value: u32) {
        self.stamps[value as usize] = self.stamp;
    }

    /// Adds the narrow value that each of `items` gives.
    ///
    /// A batch of values is read before any is marked. Some processors hold each load until the addresses of all the
    /// stores before are known, and then wait once for each batch, and not for each value.
    #[inline(always)]
    pub fn add_each<T>(&mut self, items: &[T], value: impl Fn(&T) -> u16) {
        let ((stamps, stamp), (batches, rest)) =
            ((&mut self.stamps[..1 << 16], self.stamp), items.as_chunks::<8>());
        for batch in batches {
            batch.each_ref().map(&value).into_iter().for_each(|value| stamps[usize::from(value)] = stamp);
        }
        rest.iter().for_each(|item| stamps[usize::from(value(item))] = stamp);
    }

    /// Adds the xor of each of `a` with its match in `b`, in batches likewise.
    #[inline(always)]
    pub fn add_xors(&mut self, a: &[u16], b: &[u16]) {
        let (stamps, stamp) = (&mut self.stamps[..1 << 16], self.stamp);
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
        for (&a, &b) in a.iter().zip(b) {
            let [a, b]: [[u64; 4]; 2] = bytemuck::cast([a, b]);
            for four in [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]] {
                [0, 16, 32, 48]
                    .into_iter()
                    .for_each(|shift| stamps[usize::from((four >> shift) as u16)] = stamp);
            }
        }
        a_rest.iter().zip(b_rest).for_each(|(a, b)| stamps[usize::from(a ^ b)] = stamp);
    }
}
