//! A gun in someone's hands: its magazine and its timers.

use super::Gun;
use crate::TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trigger {
    /// The rounds in the magazine.
    pub rounds: u32,
    /// Rounds to reload from.
    pub spare: u32,
    /// Divides the reload delay.
    pub reload_speed: f64,
    /// Seconds until the gun can act. It carries what a tick leaves over, so that the rate of fire
    /// does not depend on the tick's length.
    wait: f64,
    volleys_left: u32,
    reload: Reload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reload {
    No,
    Asked,
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shot {
    Pull,
    /// A volley left `age` seconds before the end of the tick.
    Volley {
        age: f32,
    },
    Reload,
}

impl Trigger {
    pub const EMPTY: Self =
        Self { rounds: 0, spare: 0, reload_speed: 1.0, wait: 0.0, volleys_left: 0, reload: Reload::No };

    pub fn loaded(gun: &Gun, spare: u32) -> Self {
        Self { rounds: gun.magazine, spare, ..Self::EMPTY }
    }

    pub fn endless(gun: &Gun) -> Self {
        Self::loaded(gun, u32::MAX)
    }

    /// Asks for an early reload. An empty magazine is reloaded without asking.
    pub fn ask_for_reload(&mut self, gun: &Gun) {
        if self.reload == Reload::No && self.rounds < gun.magazine && self.spare > 0 {
            self.reload = Reload::Asked;
        }
    }

    /// How far a running reload has come, from 0 to 1.
    pub fn reload_progress(&self, gun: &Gun) -> Option<f32> {
        let left = self.wait * self.reload_speed / gun.reload_delay;
        (self.reload == Reload::Running).then(|| (1.0 - left as f32).clamp(0.0, 1.0))
    }

    /// Whether holding the trigger in the next tick would fire.
    pub fn is_ready(&self) -> bool {
        self.wait < 1.0 / f64::from(TICKS_PER_SECOND)
            && self.volleys_left == 0
            && self.reload == Reload::No
            && self.rounds > 0
    }

    pub fn is_spent(&self) -> bool {
        self.rounds == 0 && self.spare == 0 && self.volleys_left == 0
    }

    #[inline]
    pub fn tick(&mut self, gun: &Gun, is_held: bool, mut happens: impl FnMut(Shot)) {
        self.wait -= 1.0 / f64::from(TICKS_PER_SECOND);
        while self.wait < 0.0 {
            if self.volleys_left > 0 {
                happens(Shot::Volley { age: -self.wait as f32 });
                self.volleys_left -= 1;
                self.wait += if self.volleys_left > 0 { gun.burst_delay } else { gun.fire_delay };
            } else if self.reload == Reload::Running {
                let taken = (gun.magazine - self.rounds).min(self.spare);
                (self.rounds, self.spare, self.reload) = (self.rounds + taken, self.spare - taken, Reload::No);
            } else if self.reload == Reload::Asked || self.rounds == 0 && self.spare > 0 {
                happens(Shot::Reload);
                self.reload = Reload::Running;
                self.wait += gun.reload_delay / self.reload_speed;
            } else if is_held && self.rounds > 0 {
                happens(Shot::Pull);
                (self.rounds, self.volleys_left) = (self.rounds - 1, gun.volleys());
            } else {
                self.wait = 0.0;
            }
        }
    }
}
