//! A gun: its parameters, which are also its content, and the arithmetic of its rate of fire.
//!
//! The default ranges are the paper's wherever it gives one.

use levelwright_core::{Declaration, Range, Scope, Subset, choices, parameters};
use serde::{Deserialize, Serialize};

choices! {
    /// How a gun's damage was set.
    #[non_exhaustive]
    pub enum Balance {
        /// The gun deals `target_dps` when every bullet hits.
        Dps = "dps",
        /// The gun deals `target_dps` at `balance_distance`, with its misses counted.
        Effective = "effective",
        /// The damage was given directly, and is not balanced.
        None = "none",
    }
}

fn pattern() -> Scope {
    Scope::layer(1)
}

fn pattern_with(flag: &'static str) -> Scope {
    pattern().used_when(flag, Range::only(true.into()))
}

fn power_with(balances: &[Balance]) -> Scope {
    let subset = Subset::of(balances.iter().map(|&balance| balance as u8)).expect("it lists at least one");
    Scope::layer(2).used_when("balance", Range::Among(subset))
}

fn seconds(label: &'static str, least: f64, most: f64) -> Declaration {
    Declaration::real(label, least, most).unit("s")
}

fn channel(label: &'static str) -> Declaration {
    Declaration::real(label, 0, 1).range(0.5, 1).within(Scope::layer(3))
}

parameters! {
    /// A gun. Distances are in tiles, times in seconds and angles in degrees.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Gun {
        /// Describes its colour, its strongest trait and its pattern.
        #[serde(default)]
        name: String,
        /// How fast its bullets fly.
        bullet_speed: f64 = Declaration::real("Bullet speed", 1, 200).unit("tiles/s").range(4, 10).track_to(30),
        /// The wait after a trigger pull's last volley.
        fire_delay: f64 = seconds("Fire delay", 0.02, 10.0).range(0.2, 0.7).track_to(1.5),
        /// How long a reload takes.
        reload_delay: f64 = seconds("Reload delay", 0.02, 30.0).range(1, 3).track_to(5),
        /// Rounds between reloads. A trigger pull costs one.
        magazine: u32 = Declaration::whole("Magazine", 1, 500).unit("rounds").at(10).track_to(40),
        /// Bullets in each volley.
        bullets_per_shot: u32 = Declaration::whole("Bullets per shot", 1, 24).range(1, 4).track_to(12),
        /// The most that a bullet strays to either side of the aim. A star strays as a whole.
        spread: f64 = Declaration::real("Spread", 0, 180).unit("°").range(2, 7).track_to(30),
        /// The speed at which each volley pushes the shooter back. It fades within half a second.
        recoil: f64 = Declaration::real("Recoil", 0, 30).unit("tiles/s").range(0.1, 3).track_to(8),
        /// Whether a trigger pull fires several volleys for its one round.
        burst: bool = Declaration::flag("Burst").within(pattern()),
        /// Volleys in a burst.
        burst_shots: u32 = Declaration::whole("Burst shots", 1, 10).range(2, 3).within(pattern_with("burst")),
        /// The time between a burst's volleys.
        burst_delay: f64 =
            seconds("Burst delay", 0.01, 2.0).range(0.08, 0.15).track_to(0.4).within(pattern_with("burst")),
        /// Whether a volley's bullets stand evenly on a growing circle that travels along the aim.
        star: bool = Declaration::flag("Star").within(pattern()),
        /// How fast the star's diameter grows.
        star_separation: f64 = Declaration::real("Star growth", 0, 20)
            .unit("tiles/s").range(0.1, 3).track_to(6).within(pattern_with("star")),
        /// Whether the star turns as it flies.
        star_rotates: bool = Declaration::flag("Star rotates").within(pattern_with("star")),
        /// How fast a rotating star turns.
        star_rotation: f64 = Declaration::real("Star rotation", 0, 1440)
            .unit("°/s").range(90, 720).within(pattern_with("star_rotates")),
        /// How far bullets weave to each side. It needs a wave frequency too.
        wave_amplitude: f64 = Declaration::real("Wave size", 0, 5).unit("tiles").at(0).track_to(2).within(pattern()),
        /// How often bullets weave from side to side and back.
        wave_frequency: f64 = Declaration::real("Wave frequency", 0, 10).unit("Hz").at(0).track_to(4).within(pattern()),
        /// How damage is set. `dps`: the target is dealt if every bullet hits. `effective`: it is
        /// dealt at a distance, with misses counted. `none`: the damage is given.
        balance: Balance = Declaration::choice("Balance", Balance::NAMES).at(Balance::Dps).ranged_constant().within(Scope::layer(2)),
        /// The damage a second that a balanced gun deals in the long run, reloads included.
        target_dps: f64 = Declaration::real("Target damage", 0, 1000).ranged_constant()
            .unit("/s").at(20).track_to(100).within(power_with(&[Balance::Dps, Balance::Effective])),
        /// Where effective balance makes guns equal.
        balance_distance: f64 = Declaration::real("Balanced at", 1, 20).ranged_constant()
            .unit("tiles").at(5).within(power_with(&[Balance::Effective])),
        /// The damage of one bullet. Unless `balance` is `none`, it is worked out and not drawn.
        damage: f64 = Declaration::real("Own damage", 0, 1_000_000).at(10).track_to(60).within(power_with(&[Balance::None])),
        /// The red in its bullets' colour.
        red: f64 = channel("Red"),
        /// The green in its bullets' colour.
        green: f64 = channel("Green"),
        /// The blue in its bullets' colour.
        blue: f64 = channel("Blue"),
    }
}

impl Gun {
    /// The volleys that one trigger pull fires.
    pub(crate) fn volleys(&self) -> u32 {
        if self.burst { self.burst_shots } else { 1 }
    }

    /// The time from one trigger pull to the next.
    fn pull_seconds(&self) -> f64 {
        self.fire_delay + f64::from(self.volleys() - 1) * self.burst_delay
    }

    /// The time from one full magazine to the next.
    pub(crate) fn cycle_seconds(&self) -> f64 {
        f64::from(self.magazine) * self.pull_seconds() + self.reload_delay
    }

    /// The rate of fire in the long run, with the trigger held and reloads included.
    pub fn bullets_per_second(&self) -> f64 {
        f64::from(self.magazine * self.volleys() * self.bullets_per_shot) / self.cycle_seconds()
    }

    /// The time at which this volley leaves, with the trigger held. Volley 0 leaves at time 0.
    pub fn volley_seconds(&self, volley: u32) -> f64 {
        let (pull, in_burst) = (volley / self.volleys(), volley % self.volleys());
        f64::from(pull) * self.pull_seconds()
            + f64::from(pull / self.magazine) * self.reload_delay
            + f64::from(in_burst) * self.burst_delay
    }

    #[doc(hidden)]
    pub fn rgb(&self) -> [u8; 3] {
        [self.red, self.green, self.blue].map(|channel| (channel * 255.0).round() as u8)
    }
}
