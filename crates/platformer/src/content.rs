//! A platformer level, as games and files see it. Lengths are in metres, and Y is up.

use glam::{DVec2, DVec3};
use levelwright_core::{Properties, choices};
use serde::{Deserialize, Serialize};

use super::Character;
use super::shape::Shape;

pub(crate) const MAX_PLATFORMS: usize = 5000;
pub(crate) const MAX_KEYS: usize = 8;

/// Platforms and the links between them. Other fields refer to a platform by its index in `platforms`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Platformer {
    /// The character that the links were computed for.
    pub character: Character,
    /// The share of the reach that is left as room for error.
    pub(crate) margin: f64,
    /// The level's platforms, of which there are at least two.
    pub platforms: Vec<Platform>,
    /// The platform where the player begins, and respawns until a checkpoint is touched.
    pub start: usize,
    /// The platform that ends the level when the player lands on it.
    pub goal: usize,
    /// The platform that each key lies on. The player takes the key by landing there, and never loses it.
    #[serde(default)]
    pub keys: Vec<usize>,
    /// The platforms that hold a reward.
    #[serde(default)]
    pub rewards: Vec<usize>,
    /// The pairs of teleporter platforms.
    #[serde(default)]
    pub teleporters: Vec<Teleporter>,
    /// Every jump and teleport from one platform to another.
    #[serde(default)]
    pub links: Vec<Link>,
    /// The shortest sequence of platforms from start to goal, by links within the margin. It is empty if none exists.
    #[serde(default)]
    pub route: Vec<usize>,
    /// Checkpoints that can be reached, and from which the goal is lost however often the player respawns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub stranded: Vec<usize>,
    /// The guidance for each platform, in the order of `platforms`.
    #[serde(default)]
    pub guidance: Vec<Guidance>,
}

/// A platform, which is a convex slab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Platform {
    /// An identifier that, unlike the platform's index, stays the same when others are added or deleted.
    pub id: u32,
    /// How the platform behaves.
    pub kind: PlatformKind,
    /// The height of the platform's surface.
    pub top: f64,
    /// How far the platform extends below its surface.
    pub thickness: f64,
    /// The platform's corners as `[x, z]`, in its rest position.
    pub outline: Vec<[f64; 2]>,
    /// The number of the side path that the platform belongs to, from 1. The main path is 0.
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
    /// The piece of the designer's art kit that the platform was made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub footprint: Option<Footprint>,
    /// The designer's custom properties.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

choices! {
    /// What a platform does.
    #[non_exhaustive]
    pub enum PlatformKind {
        /// The platform stays still.
        Static = "static",
        /// The platform shuttles between two ends.
        Moving = "moving",
        /// The platform turns on the spot.
        Rotating = "rotating",
        /// The platform appears when the player is near.
        Hidden = "hidden",
        /// After a fall the player respawns on the last checkpoint touched.
        Checkpoint = "checkpoint",
        /// The platform is one end of a [`Teleporter`].
        Teleporter = "teleporter",
        /// The platform ends the level.
        Goal = "goal",
    }
}

/// A row of the `footprints` table, centred on the mean of a platform's corners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Footprint {
    /// The name of the row in the `footprints` table.
    pub name: String,
    /// The footprint's rotation, in degrees from +x towards +z. At 0 its width lies along x.
    pub facing: f64,
}

/// Two platforms that the player can pass between, both ways.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Teleporter {
    /// The indices of the two platforms.
    pub ends: [usize; 2],
    /// The key that unlocks the teleporter, as an index into [`Platformer::keys`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<usize>,
}

/// A jump or a teleport from one platform to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Link {
    /// The index of the platform where the link starts.
    pub from: usize,
    /// The index of the platform where the link ends.
    pub to: usize,
    /// Whether the link is a jump or a teleport.
    pub kind: LinkKind,
    /// The gap divided by the character's reach, to four decimals. A teleport has 0.
    #[serde(default)]
    pub tightness: f64,
    /// Whether the jump is tighter than the margin allows. The route never uses such a link.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub expert: bool,
    /// The key that a teleport needs, as an index into [`Platformer::keys`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<usize>,
}

choices! {
    /// How a link is taken.
    #[non_exhaustive]
    pub enum LinkKind {
        /// The player jumps.
        Jump = "jump",
        /// The player passes through a [`Teleporter`].
        Teleport = "teleport",
    }
}

/// Where to head from a platform, for a player with the keys that the shortest way there gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Guidance {
    /// What the player should head for next.
    pub objective: Objective,
    /// The index of the platform that holds the objective.
    pub target: usize,
    /// Where a camera can stand, as `[x, y, z]`.
    pub camera: [f64; 3],
    /// The point to aim the camera at. A field of view of 60° then shows both this platform and the target.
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
        /// The platform that ends the level.
        Goal = "goal",
    }
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Rounds to three decimals (a millimetre, for lengths), so that files stay readable.
pub(crate) fn round3(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

impl Platformer {
    /// Makes a level whose links, route and guidance are not computed yet.
    pub(super) fn new(character: Character, margin: f64, platforms: Vec<Platform>, [start, goal]: [usize; 2]) -> Self {
        let (keys, rewards, teleporters, links, route, stranded, guidance) = Default::default();
        Self { character, margin, platforms, start, goal, keys, rewards, teleporters, links, route, stranded, guidance }
    }

    #[doc(hidden)]
    pub fn find(&self, id: u32) -> Option<usize> {
        self.platforms.iter().position(|platform| platform.id == id)
    }

    /// The index in `teleporters` of the pair that a platform belongs to.
    #[doc(hidden)]
    pub fn pair_of(&self, platform: usize) -> Option<usize> {
        self.teleporters.iter().position(|pair| pair.ends.contains(&platform))
    }

    pub(crate) fn partner_of(&self, platform: usize) -> Option<usize> {
        self.teleporters[self.pair_of(platform)?].ends.into_iter().find(|&end| end != platform)
    }
}

impl Platform {
    /// The offset `[x, y, z]` from the rest position, `seconds` into the level. It is zero unless the platform moves.
    pub fn offset_at(&self, seconds: f64) -> [f64; 3] {
        super::solid::Solid::of(self).offset(seconds).to_array()
    }

    pub(super) fn new(corners: impl IntoIterator<Item = DVec2>, top: f64, thickness: f64) -> Self {
        Self {
            id: 0,
            kind: PlatformKind::Static,
            top: round3(top),
            thickness,
            outline: corners.into_iter().map(|corner| corner.to_array().map(round3)).collect(),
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

    /// The middle of the platform's surface, at rest.
    #[doc(hidden)]
    pub fn centre(&self) -> DVec3 {
        let centre = self.corners().sum::<DVec2>() / self.outline.len() as f64;
        DVec3::new(centre.x, self.top, centre.y)
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        let [across, up, along] = by.to_array().map(round3);
        self.top = round3(self.top + up);
        self.outline.iter_mut().for_each(|[x, z]| (*x, *z) = (round3(*x + across), round3(*z + along)));
    }
}
