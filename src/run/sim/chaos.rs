//! Interrupts that nothing asked for, at instructions that a seed chooses.

/// Gaps are spread evenly over the powers of two up to this one, so that some interrupts come close together.
const LONGEST_GAP_BITS: u32 = 12;

pub struct Chaos {
    random: fastrand::Rng,
    /// The step from which an interrupt is due. It stays due until one can be taken.
    due: u64,
}

impl Chaos {
    pub fn new(seed: u64) -> Chaos {
        let mut chaos = Chaos { random: fastrand::Rng::with_seed(seed), due: 0 };
        chaos.due = chaos.gap();
        chaos
    }

    /// In instructions.
    pub fn gap(&mut self) -> u64 {
        let bits = self.random.u32(..=LONGEST_GAP_BITS);
        self.random.u64(1..=1 << bits)
    }

    pub fn steps_until_due(&self, steps: u64) -> u64 {
        self.due.saturating_sub(steps)
    }

    /// A handler has returned. The next gap counts from here, so the program itself always gets on.
    pub fn resume(&mut self, steps: u64) {
        self.due = steps + self.gap();
    }

    pub fn hurry(&mut self) {
        self.due = 0;
    }

    /// One of the bits of `enabled`, if an interrupt is due.
    pub fn fire(&mut self, steps: u64, enabled: u64) -> Option<u64> {
        if steps < self.due || enabled == 0 {
            return None;
        }
        self.resume(steps);
        let bits = (0..u64::BITS).map(|bit| 1 << bit).filter(|bit| enabled & bit != 0);
        self.random.choice(bits.collect::<Vec<u64>>())
    }
}
