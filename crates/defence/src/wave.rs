//! One wave, as games and files see it.

use std::sync::Arc;

use levelwright_core::Problem;
use serde::{Deserialize, Serialize};

use crate::composition::Brief;
use crate::defaults::{is_default, is_one, one};
use crate::formation::Formation;
use crate::spawn_options::Arrival;
use crate::world::MAX_UNITS;
use crate::{ArrivalGroup, Group, Layout, Role, Unit, WaveRequest, World};

/// The latest time of a spawn, in seconds from the start of its wave.
pub(crate) const LATEST_SPAWN: f64 = 1e6;

/// One wave of attacking units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Wave {
    /// The amount that the director could spend. A pinned wave may cost more.
    pub budget: u32,
    /// The percentage of the lane that the wave should cover, or of the lives that should be lost by its end, as the
    /// [objective](crate::Schedule::objective) says. For the hardest waves it is 100.
    pub target: f64,
    /// The result of the director's own simulation, in the same terms as `target`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predicted: Option<f64>,
    /// The lowest and highest results of the director's proposals, if the target was out of their reach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub in_reach: Option<[f64; 2]>,
    /// Whether the designer locked or edited this wave.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[doc(hidden)]
    pub pinned: bool,
    /// The part that the wave plays in its schedule.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    /// The name of the wave's boss, new unit or theme, if its role has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Arc<str>>,
    /// What its units' health, shield, healing and regeneration are multiplied by.
    #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
    #[serde(default = "one::<f64>", skip_serializing_if = "is_one")]
    pub health_factor: f64,
    /// What the pay for a kill is multiplied by, on top of [`Rules::bounty`](crate::Rules::bounty).
    #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
    #[serde(default = "one::<f64>", skip_serializing_if = "is_one")]
    pub bounty_factor: f64,
    /// The same units as in `spawns`, as groups sorted by their start. This is empty for a plain line of units on the
    /// only lane.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// The units that enter the lanes, sorted by time.
    #[serde(default)]
    pub spawns: Vec<Spawn>,
    /// The wave's result against the reference defender, which is a bot. Every wave of a schedule has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reference: Option<Outcome>,
}

/// A unit that enters a lane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spawn {
    /// The name of a [`Unit`].
    pub unit: Arc<str>,
    /// The time at which the unit enters, in seconds from the start of its wave.
    pub time: f64,
    /// The number of the lane, counting from 1.
    #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
    #[serde(default = "one::<u32>", skip_serializing_if = "is_one")]
    pub lane: u32,
}

/// A wave's result against the reference defender, with other random rolls than the director's own simulation had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    /// The mean percentage of the lane that the wave's spawns covered.
    pub completion: f64,
    /// The number of units that reached the exit.
    pub leaks: u32,
    /// The lives that those units took, if that is not one for each.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lives_lost: Option<u32>,
    /// The money that the defender earned in the wave.
    pub earned: u32,
    /// The money that the defender had after the wave.
    pub money: u32,
    /// The towers that the defender built, upgraded or replaced just before the wave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub builds: Vec<Placed>,
}

/// A tower in a slot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Placed {
    /// An index into [`Lane::slots`](crate::Lane::slots).
    pub slot: usize,
    /// The name of a [`Tower`](crate::Tower).
    pub tower: Arc<str>,
    /// The number of upgrades that the tower has had.
    #[serde(default)]
    pub upgrades: usize,
}

impl Spawn {
    #[doc(hidden)]
    pub fn all(arrivals: &[Arrival], world: &World) -> Vec<Self> {
        arrivals
            .iter()
            .map(|arrival| Self {
                unit: world.units[arrival.unit].name.clone(),
                time: arrival.time,
                lane: arrival.lane as u32 + 1,
            })
            .collect()
    }

    /// Converts spawns to arrivals, and leaves out those whose unit or lane the world lacks.
    #[doc(hidden)]
    pub fn arrivals(spawns: &[Self], world: &World) -> Vec<Arrival> {
        spawns.iter().filter_map(|spawn| spawn.resolve(world).ok()).collect()
    }

    pub(crate) fn resolve(&self, world: &World) -> Result<Arrival, Problem> {
        Ok(Arrival { unit: world.find_unit(&self.unit)?, lane: world.find_lane(self.lane)?, time: self.time })
    }

    /// Sorts the spawns by time. It is an error if there are too many, or if a time is out of range.
    pub(super) fn validate_all(spawns: &mut [Self]) -> Result<(), Problem> {
        if spawns.len() > MAX_UNITS {
            return Err(Problem::Invalid(format!("it is past the limit of {MAX_UNITS} units")));
        }
        if let Some(wrong) = spawns.iter().find(|spawn| !(0.0..=LATEST_SPAWN).contains(&spawn.time)) {
            let allowed = format!("a number from 0 to {LATEST_SPAWN}");
            return Err(Problem::NotAllowed { key: "time".to_owned(), found: wrong.time.to_string(), allowed });
        }
        spawns.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(())
    }
}

impl Outcome {
    pub fn lives_lost(&self) -> u32 {
        self.lives_lost.unwrap_or(self.leaks)
    }
}

impl Wave {
    pub(crate) fn new(request: WaveRequest, formation: &Formation, brief: &Brief) -> Self {
        let (world, billing) = (&*brief.world, brief.billing(&formation.arrivals));
        Self {
            budget: request.budget,
            target: request.target,
            predicted: None,
            in_reach: None,
            pinned: false,
            role: billing.role,
            subject: billing.subject,
            health_factor: world.rules.health_factor(request.wave),
            bounty_factor: world.rules.bounty_factor(request.wave),
            groups: Group::all(&formation.groups, world),
            spawns: Spawn::all(&formation.arrivals, world),
            reference: None,
        }
    }

    /// Returns the same wave with other units.
    #[doc(hidden)]
    #[must_use]
    pub fn sending(&self, formation: &Formation, world: &World) -> Self {
        let (groups, spawns) = (Group::all(&formation.groups, world), Spawn::all(&formation.arrivals, world));
        Self { groups, spawns, ..self.clone() }
    }

    /// Returns a phrase for the wave's role, such as "the boss ogre", unless it is an ordinary wave.
    #[doc(hidden)]
    pub fn caption(&self) -> Option<String> {
        let subject = self.subject.as_deref().unwrap_or_default();
        match self.role {
            Role::Ordinary => None,
            Role::Debut => Some(format!("the first showing of {subject}")),
            Role::Theme => Some(format!("the theme {subject}")),
            Role::Boss => Some(format!("the boss {subject}")),
            Role::Breather => Some("a breather".to_owned()),
        }
    }

    /// Whether the designer pinned the wave or one of its groups.
    #[doc(hidden)]
    pub fn has_pin(&self) -> bool {
        self.pinned || self.groups.iter().any(|group| group.pinned)
    }

    /// Returns the wave's groups, which are worked out from its spawns if it stores none.
    #[doc(hidden)]
    pub fn arrival_groups(&self, world: &World) -> Vec<ArrivalGroup> {
        match self.groups.is_empty() {
            true => ArrivalGroup::covering(&Spawn::arrivals(&self.spawns, world)),
            false => Group::resolved(&self.groups, world),
        }
    }

    pub(crate) fn pinned_groups(&self, world: &World) -> Vec<ArrivalGroup> {
        self.groups.iter().filter(|group| group.pinned).filter_map(|group| group.resolve(world).ok()).collect()
    }

    /// Spells the units as the table does, and takes the growth from the rules. Waves count from 1.
    pub(crate) fn conform(&mut self, number: u32, world: &World) {
        self.spawns = Spawn::all(&Spawn::arrivals(&self.spawns, world), world);
        self.groups = Group::all(&Group::resolved(&self.groups, world), world);
        (self.health_factor, self.bounty_factor) =
            (world.rules.health_factor(number), world.rules.bounty_factor(number));
    }

    /// Returns a sentence if a file's groups or factors disagree with what they follow from.
    pub(crate) fn overruled(&self, number: u32, world: &World) -> Option<String> {
        let mut validated = self.clone();
        validated.validate(number, world).ok()?;
        let groups = Group::resolved(&self.groups, world);
        let is_edited = |own: f64, implied: f64| own != 1.0 && own != implied;
        if !groups.is_empty() && !ArrivalGroup::give(&groups, &Spawn::arrivals(&validated.spawns, world)) {
            Some(format!("the `groups` of wave {number} follow from its `spawns` while it has any"))
        } else if is_edited(self.health_factor, validated.health_factor)
            || is_edited(self.bounty_factor, validated.bounty_factor)
        {
            Some(format!("the factors of wave {number} follow from the growth in the `rules`"))
        } else {
            None
        }
    }

    #[doc(hidden)]
    pub fn outcome(&self) -> &Outcome {
        static NONE: Outcome =
            Outcome { completion: 0.0, leaks: 0, lives_lost: None, earned: 0, money: 0, builds: Vec::new() };
        self.reference.as_ref().unwrap_or(&NONE)
    }

    /// Returns how many of each of `units` the wave has.
    #[doc(hidden)]
    pub fn counts(&self, units: &[Unit]) -> Vec<u32> {
        units.iter().map(|unit| self.spawns.iter().filter(|spawn| spawn.unit == unit.name).count() as u32).collect()
    }

    /// Returns what the wave spends on each of `units`.
    #[doc(hidden)]
    pub fn spending(&self, units: &[Unit]) -> Vec<f64> {
        self.counts(units).into_iter().zip(units).map(|(count, unit)| f64::from(count) * f64::from(unit.cost)).collect()
    }

    /// A wave with groups and no spawns gets its groups' spawns. Where it has both, the spawns decide.
    pub(crate) fn validate(&mut self, number: u32, world: &World) -> Result<(), Problem> {
        Spawn::validate_all(&mut self.spawns).and(Group::validate_all(&self.groups))?;
        let arrivals: Vec<Arrival> = self.spawns.iter().map(|spawn| spawn.resolve(world)).collect::<Result<_, _>>()?;
        let groups: Vec<ArrivalGroup> =
            self.groups.iter().map(|group| group.resolve(world)).collect::<Result<_, _>>()?;
        if arrivals.is_empty() {
            self.spawns = Spawn::all(&ArrivalGroup::arrivals(&groups), world);
        } else if !groups.is_empty() && !ArrivalGroup::give(&groups, &arrivals) {
            self.groups = Group::all(&ArrivalGroup::covering(&arrivals), world);
        }
        self.groups.sort_by(|a, b| a.start.total_cmp(&b.start));
        self.conform(number, world);

        let mut layout = Layout::empty(world);
        let mut figures = self.predicted.into_iter().chain(self.in_reach.into_iter().flatten());
        if !(self.outcome().builds.iter().all(|placed| layout.put(placed, world).is_ok())
            && self.outcome().completion.is_finite()
            && figures.all(f64::is_finite))
        {
            (self.reference, self.predicted, self.in_reach) = (None, None, None);
        }
        match self.target.is_finite() && self.budget <= world.most_budget() {
            true => Ok(()),
            false => Err(Problem::Invalid(format!(
                "its target must be finite, and its budget at most {}",
                world.most_budget()
            ))),
        }
    }
}
