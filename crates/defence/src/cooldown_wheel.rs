//! A timing wheel of the guns that are cooling down, so that a tick need not check every gun.

/// The size of the wheel. A gun with a longer cooldown is woken early, and then put to rest again.
const TICKS: usize = 64;

/// Each mask has a bit for each of up to [`Self::GUNS`] guns. A gun that is ready to fire is always awake.
#[derive(Clone, Debug)]
pub(super) struct CooldownWheel {
    all: u64,
    awake: u64,
    /// The guns to wake in each of the coming ticks, as a ring.
    alarms: [u64; TICKS],
}

impl CooldownWheel {
    pub const GUNS: usize = 64;

    /// `guns` must be at least 1.
    pub fn new(guns: usize) -> Self {
        let all = u64::MAX >> (Self::GUNS - guns);
        Self { all, awake: all, alarms: [0; TICKS] }
    }

    /// Returns the guns that are awake. Call this in every tick, or call [`Self::wake_all`] after skipping ticks.
    #[inline]
    pub fn awake_in(&mut self, tick: u32) -> u64 {
        self.awake |= std::mem::take(&mut self.alarms[tick as usize % TICKS]);
        self.awake
    }

    pub fn wake_all(&mut self) {
        self.awake = self.all;
    }

    /// Puts a gun to rest until `ticks` after `tick`.
    #[inline]
    pub fn rest(&mut self, gun: usize, tick: u32, ticks: f64) {
        // This rounds up, except just above a whole number. Waking a gun early does no harm.
        let ticks = ((ticks + 0.999) as u32 as usize).clamp(1, TICKS - 1);
        self.awake &= !(1 << gun);
        self.alarms[(tick as usize + ticks) % TICKS] |= 1 << gun;
    }
}
