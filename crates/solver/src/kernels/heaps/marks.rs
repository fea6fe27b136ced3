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

    /// Adds narrow values, with no check on each.
    #[inline(always)]
    pub fn add_all(&mut self, values: impl Iterator<Item = u16>) {
        let (stamps, stamp) = (&mut self.stamps[..1 << 16], self.stamp);
        for value in values {
            stamps[usize::from(value)] = stamp;
        }
    }
}
