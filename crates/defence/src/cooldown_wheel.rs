//! Which guns are cooling down, so that a tick need not ask each of them.

/// The longest rest. A slower gun is woken early, and sent to rest again.
const TICKS: usize = 64;

/// A bit for each of up to [`Self::GUNS`] guns. One that is ready is always awake.
#[derive(Clone, Debug)]
pub(super) struct CooldownWheel {
    all: u64,
    awake: u64,
    /// The guns to wake in each of the coming ticks, as a ring.
    alarms: [u64; TICKS],
}

impl CooldownWheel {
    pub const GUNS: usize = 64;

    /// There is at least one gun.
    pub fn new(guns: usize) -> Self {
        let all = u64::MAX >> (Self::GUNS - guns);
        Self { all, awake: all, alarms: [0; TICKS] }
    }

    /// It must be asked in every tick, or else be told to [wake all](Self::wake_all).
    #[inline]
    pub fn awake_in(&mut self, tick: u32) -> u64 {
        self.awake |= std::mem::take(&mut self.alarms[tick as usize % TICKS]);
        self.awake
    }

    pub fn wake_all(&mut self) {
        self.awake = self.all;
    }

    /// For a gun that is ready `ticks` after this `tick`.
    #[inline]
    pub fn rest(&mut self, gun: usize, tick: u32, ticks: f64) {
        // Rounds up, or else errs on the early side.
        let ticks = ((ticks + 0.999) as u32 as usize).clamp(1, TICKS - 1);
        self.awake &= !(1 << gun);
        self.alarms[(tick as usize + ticks) % TICKS] |= 1 << gun;
    }
}
