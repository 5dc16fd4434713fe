//! A platformer level, as games and files see it. Lengths are in metres, and Y is up.

use glam::{DVec2, DVec3};
use levelwright_core::{Properties, choices};
use serde::{Deserialize, Serialize};

use super::Character;
use super::shape::Shape;

pub(crate) const MOST_PLATFORMS: usize = 5000;
pub(crate) const MOST_KEYS: usize = 8;

/// Platforms, and the ways between them. A number that stands for a platform is its place in `platforms`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Platformer {
    /// What the links were worked out for.
    pub character: Character,
    /// The share of the reach that is left as room for error.
    pub(crate) margin: f64,
    /// At least two.
    pub platforms: Vec<Platform>,
    /// Where the player begins, and comes back to until a checkpoint is touched.
    pub start: usize,
    /// Landing on it ends the level.
    pub goal: usize,
    /// The platform that each key lies on. Landing there takes it, for good.
    #[serde(default)]
    pub keys: Vec<usize>,
    /// The platforms that hold a reward.
    #[serde(default)]
    pub rewards: Vec<usize>,
    /// The pairs of teleporter platforms.
    #[serde(default)]
    pub teleporters: Vec<Teleporter>,
    /// Every way from one platform to another.
    #[serde(default)]
    pub links: Vec<Link>,
    /// The fewest platforms from the start to the goal, by links within the margin. Empty if there is no way.
    #[serde(default)]
    pub route: Vec<usize>,
    /// Checkpoints that can be reached, and from which the goal is lost however often the player respawns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub stranded: Vec<usize>,
    /// One for each platform.
    #[serde(default)]
    pub guidance: Vec<Guidance>,
}

/// A convex slab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Platform {
    /// Unlike its place, this stays when others are added or deleted.
    pub id: u32,
    /// What it does.
    pub kind: PlatformKind,
    /// The height of its surface.
    pub top: f64,
    /// How far it goes down from there.
    pub thickness: f64,
    /// Its corners as `[x, z]`, where it is at rest.
    pub outline: Vec<[f64; 2]>,
    /// The side path that it was laid for, from 1. The main path is 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub branch: u32,
    /// For a moving platform: the offset `[x, y, z]` to its far end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub travel: Option<[f64; 3]>,
    /// The seconds that a moving platform takes there and back, or that a rotating one takes to turn
    /// once, from +x towards +z, about the mean of its corners.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<f64>,
    /// The seconds of its period that a moving platform waits at each end. In between its speed is even.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pause: Option<f64>,
    /// Whether a moving platform begins with the wait at its far end, and not the one where it is at rest.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub starts_far: bool,
    /// A hidden platform is always solid, and shows while the player is within this distance of its outline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reveal_distance: Option<f64>,
    /// The piece of the designer's kit that it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub footprint: Option<Footprint>,
    /// The designer's own.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

choices! {
    /// What a platform does.
    #[non_exhaustive]
    pub enum PlatformKind {
        /// Nothing.
        Static = "static",
        /// It shuttles between two ends.
        Moving = "moving",
        /// It turns on the spot.
        Rotating = "rotating",
        /// It appears when the player is near.
        Hidden = "hidden",
        /// After a fall the player comes back to the last one touched.
        Checkpoint = "checkpoint",
        /// It is one end of a [`Teleporter`].
        Teleporter = "teleporter",
        /// It ends the level.
        Goal = "goal",
    }
}

/// A row of the `footprints` table, centred on the mean of a platform's corners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Footprint {
    /// The row's.
    pub name: String,
    /// How far it is turned, in degrees from +x towards +z. At 0 its width lies along x.
    pub facing: f64,
}

/// Two platforms that the player can pass between, both ways.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Teleporter {
    /// The two platforms.
    pub ends: [usize; 2],
    /// The key that it needs, as a place in [`Platformer::keys`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<usize>,
}

/// A way from one platform to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Link {
    /// Where it starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// How it is taken.
    pub kind: LinkKind,
    /// The gap over the reach, to four decimals. A teleport has 0.
    #[serde(default)]
    pub tightness: f64,
    /// Whether it is tighter than the margin allows. The route leaves such a shortcut to experts.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub expert: bool,
    /// The key that a teleport needs, as a place in [`Platformer::keys`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<usize>,
}

choices! {
    /// How a link is taken.
    #[non_exhaustive]
    pub enum LinkKind {
        /// Through the air.
        Jump = "jump",
        /// Through a [`Teleporter`].
        Teleport = "teleport",
    }
}

/// Where to head from a platform, for a player with the keys that the shortest way there gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Guidance {
    /// What comes next.
    pub objective: Objective,
    /// The platform where that is.
    pub target: usize,
    /// Where a camera can stand, as `[x, y, z]`.
    pub camera: [f64; 3],
    /// Looking here, with a field of view of 60°, it has both platforms in sight.
    pub look_at: [f64; 3],
}

choices! {
    /// What a player heads for.
    #[non_exhaustive]
    pub enum Objective {
        /// A key to take.
        Key = "key",
        /// A teleporter to pass through.
        Teleporter = "teleporter",
        /// The end.
        Goal = "goal",
    }
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// To the millimetre, so that files stay readable.
pub(crate) fn tidy(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

impl Platformer {
    /// With nothing worked out yet.
    pub(super) fn new(character: Character, margin: f64, platforms: Vec<Platform>, [start, goal]: [usize; 2]) -> Self {
        let (keys, rewards, teleporters, links, route, stranded, guidance) = Default::default();
        Self { character, margin, platforms, start, goal, keys, rewards, teleporters, links, route, stranded, guidance }
    }

    #[doc(hidden)]
    pub fn find(&self, id: u32) -> Option<usize> {
        self.platforms.iter().position(|platform| platform.id == id)
    }

    /// The place in `teleporters` of the pair that a platform belongs to.
    #[doc(hidden)]
    pub fn pair_of(&self, platform: usize) -> Option<usize> {
        self.teleporters.iter().position(|pair| pair.ends.contains(&platform))
    }

    pub(crate) fn partner_of(&self, platform: usize) -> Option<usize> {
        self.teleporters[self.pair_of(platform)?].ends.into_iter().find(|&end| end != platform)
    }
}

impl Platform {
    /// How far it is from where it rests, as `[x, y, z]`, so many seconds after the level began. Only a moving one is ever elsewhere.
    pub fn offset_at(&self, seconds: f64) -> [f64; 3] {
        super::solid::Solid::of(self).offset(seconds).to_array()
    }

    pub(super) fn new(corners: impl IntoIterator<Item = DVec2>, top: f64, thickness: f64) -> Self {
        Self {
            id: 0,
            kind: PlatformKind::Static,
            top: tidy(top),
            thickness,
            outline: corners.into_iter().map(|corner| corner.to_array().map(tidy)).collect(),
            branch: 0,
            travel: None,
            period: None,
            pause: None,
            starts_far: false,
            reveal_distance: None,
            footprint: None,
            properties: Properties::default(),
        }
    }

    #[doc(hidden)]
    pub fn corners(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.outline.iter().copied().map(DVec2::from)
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape::polygon(self.corners().collect())
    }

    /// The middle of its surface, at rest.
    #[doc(hidden)]
    pub fn centre(&self) -> DVec3 {
        let centre = self.corners().sum::<DVec2>() / self.outline.len() as f64;
        DVec3::new(centre.x, self.top, centre.y)
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        let [across, up, along] = by.to_array().map(tidy);
        self.top = tidy(self.top + up);
        self.outline.iter_mut().for_each(|[x, z]| (*x, *z) = (tidy(*x + across), tidy(*z + along)));
    }
}
