//! The platformer's parameters, layer by layer.

use std::sync::LazyLock;

use levelwright_core::{Declaration, Param, Range, Scope, Source, TableSchema, ToValues, Value, choices, parameters};

use super::content::{MAX_KEYS, MAX_PLATFORMS, round3};
use super::{Character, Platform, PlatformKind};
use crate::jump_arc::Jumper;

/// The keys of the parameters that set the reach.
pub(super) const JUMP_KEYS: &[&str] = &[
    "jump_speed",
    "gravity",
    "run_speed",
    "margin",
    "min_gap",
    "jump_height",
    "time_to_apex",
    "fall_gravity",
    "air_jumps",
    "jump_from",
];
/// The keys of the parameters that affect whether platforms fit and link.
pub(super) const GEOMETRY_KEYS: &[&str] = &[
    "path_length",
    "platform_size",
    "turn",
    "margin",
    "min_gap",
    "jump_speed",
    "gravity",
    "run_speed",
    "jump_height",
    "time_to_apex",
    "fall_gravity",
    "air_jumps",
    "character_radius",
    "character_height",
    "max_drop",
    "thickness",
    "climb",
    "height_variation",
    "branches",
    "compactness",
    "keys",
];

choices! {
    pub(super) enum JumpFrom {
        Speed = "speed",
        Height = "height",
    }
}

choices! {
    pub enum CourseKind {
        Generated = "generated",
        Calibration = "calibration",
    }
}

fn when_jump_from(given: JumpFrom) -> Scope {
    Scope::default().used_when("jump_from", Range::only(Value::from(given)))
}

parameters! {
    pub(super) struct JumpParams {
        /// How you give your game's jump: by its speed and gravity, or by its height and the time to its apex.
        jump_from: JumpFrom = Declaration::choice("Given by", JumpFrom::NAMES).at(JumpFrom::Speed).constant(),
        /// The upward speed at the start of a jump.
        jump_speed: f64 = Declaration::real("Jump speed", 0.01, 200).unit("m/s").at(10).track_to(25).constant().computed().within(when_jump_from(JumpFrom::Speed)),
        /// The pull downward while the character rises.
        gravity: f64 = Declaration::real("Gravity", 0.1, 1000).unit("m/s²").at(25).track_to(80).constant().computed().within(when_jump_from(JumpFrom::Speed)),
        /// How high one jump lifts the feet.
        jump_height: f64 = Declaration::real("Jump height", 0.01, 100).unit("m").at(2).track_to(6).constant().computed().within(when_jump_from(JumpFrom::Height)),
        /// From the take-off to the top of a jump.
        time_to_apex: f64 = Declaration::real("Time to apex", 0.02, 10).unit("s").at(0.4).track_to(1.2).constant().computed().within(when_jump_from(JumpFrom::Height)),
        /// The speed along the ground, and sideways in the air.
        run_speed: f64 = Declaration::real("Run speed", 0.1, 200).unit("m/s").at(7).track_to(20).constant(),
        /// What gravity is multiplied by while the character falls.
        fall_gravity: f64 = Declaration::real("Fall gravity", 0.1, 10).unit("×").at(1).track_to(4).constant(),
        /// The jumps that can be added before landing. 1 is a double jump.
        air_jumps: u32 = Declaration::whole("Air jumps", 0, 5).at(0).constant(),
        /// The room for error: no gap on the route is wider than the reach less this share of it. At 0 a
        /// jump must be perfect.
        margin: f64 = Declaration::real("Margin", 0, 1).range(0.1, 0.4),
    }
}

parameters! {
    pub(super) struct BodyParams {
        /// The character is an upright cylinder. Its arcs keep this far from what they pass, and its width
        /// never adds to its reach.
        character_radius: f64 = Declaration::real("Radius", 0.05, 10).unit("m").at(0.35).track_to(1.5).constant(),
        /// From its feet to the top of its head. Platforms have room for this above the top of a jump.
        character_height: f64 = Declaration::real("Height", 0.1, 30).unit("m").at(1.7).track_to(4).constant(),
        /// A longer fall is a death, and no link drops further.
        max_drop: f64 = Declaration::real("Longest drop", 0.1, 1000).unit("m").at(8).track_to(40).constant(),
        /// How long after running off an edge a jump still works. It never adds to the reach.
        coyote_time: f64 = Declaration::real("Coyote time", 0, 1).unit("s").at(0.1).track_to(0.3).constant(),
        /// How long before landing a press of the jump button still counts.
        jump_buffer: f64 = Declaration::real("Jump buffer", 0, 1).unit("s").at(0.1).track_to(0.3).constant(),
    }
}

parameters! {
    pub(super) struct PathParams {
        /// `calibration` is a fixed course of gaps at known shares of the reach, to try in your own engine.
        course: CourseKind = Declaration::choice("Course", CourseKind::NAMES).at(CourseKind::Generated).constant(),
        /// Picks the path.
        layout_seed: u32 = Declaration::seed("Layout seed"),
        /// The platforms on the main path, the start and the goal included. Joining pins can take up to twice as many.
        path_length: usize = Declaration::whole("Path length", 2, MAX_PLATFORMS as u32).unit("platforms").range(14, 22).track_to(100),
        /// The side paths. Each rejoins the main path, or ends in a reward.
        branches: usize = Declaration::whole("Branches", 0, 500).range(1, 4).track_to(12),
        /// The longest side path, as a share of the path length.
        branch_length: f64 = Declaration::real("Branch length", 0, 1).at(0.5),
        /// The share of the side paths that try to rejoin.
        rejoin_share: f64 = Declaration::real("Rejoining", 0, 1).range(0.3, 0.7),
        /// The most that the path turns at a platform, unless something is in its way.
        turn: f64 = Declaration::real("Turn", 0, 180).unit("°").range(30, 70),
        /// How soon a path that strays from the rest turns back. At 0 it never does, and at 1 it winds round one spot.
        compactness: f64 = Declaration::real("Compactness", 0, 1).range(0.25, 0.5),
        /// The share of the platforms that are laid with no care to keep out of jumping range of earlier ones.
        shortcuts: f64 = Declaration::real("Shortcuts", 0, 1).range(0.1, 0.4),
        /// A level is drawn again if shortcuts make its best route less than this share of the main path.
        min_route: f64 = Declaration::real("Least route", 0, 1).at(0.5).constant(),
        /// Whether a level is drawn again if its goal can be reached without one of its keys.
        keys_needed: bool = Declaration::flag("Keys needed").at(true).constant(),
        /// How much each platform is above the last, in jump heights. Below 0 the path descends.
        climb: f64 = Declaration::real("Climb", -1, 0.8).range(-0.1, 0.3),
        /// How far a step's rise strays from the climb to either side, in jump heights.
        height_variation: f64 = Declaration::real("Unevenness", 0, 1).range(0.2, 0.6),
        /// How much narrower a gap can be than the margin allows, as a share. At 0 all are at the limit.
        gap_variation: f64 = Declaration::real("Gap variation", 0, 1).range(0.2, 0.5),
        /// No two platforms are nearer than this, unless one is well above the other.
        min_gap: f64 = Declaration::real("Least gap", 0.05, 50).unit("m").at(0.8).track_to(4).constant(),
        /// Each key locks a pair of teleporters on the main path, and lies somewhere before it.
        keys: usize = Declaration::whole("Keys", 0, MAX_KEYS as u32).range(0, 1),
        /// The share of the platforms that are teleporters. There is a pair for each key in any case.
        teleporter_share: f64 = Declaration::real("Teleporters", 0, 1).range(0, 0.08),
        /// The share of the platforms that shuttle between the one before and the one after.
        moving_share: f64 = Declaration::real("Moving", 0, 1).range(0.03, 0.2),
        /// The share of the platforms that turn on the spot.
        rotating_share: f64 = Declaration::real("Rotating", 0, 1).range(0, 0.15),
    }
}

parameters! {
    pub(super) struct ShapeParams {
        /// How far a platform measures across, on average. The `footprints` table, if it has rows, sets sizes and shapes instead.
        platform_size: f64 = Declaration::real("Size", 0.5, 100).unit("m").range(3, 5).track_to(12),
        /// How far one platform's size strays from that to either side, as a share.
        size_variation: f64 = Declaration::real("Variation", 0, 0.8).at(0.25),
        /// How far a platform goes down from its surface.
        thickness: f64 = Declaration::real("Thickness", 0.05, 50).unit("m").at(0.8).track_to(5),
        /// How often a platform is a triangle, beside the other shapes.
        triangles: f64 = Declaration::real("Triangles", 0, 1).at(0.3),
        /// How often a platform is a rectangle, beside the other shapes. With all four at 0, every one is.
        rectangles: f64 = Declaration::real("Rectangles", 0, 1).at(1),
        /// How often a platform is a hexagon, beside the other shapes.
        hexagons: f64 = Declaration::real("Hexagons", 0, 1).at(0.7),
        /// How often a platform is an irregular polygon, beside the other shapes.
        irregulars: f64 = Declaration::real("Irregular", 0, 1).at(0.7),
        /// Platforms are turned by multiples of this angle. At 0 they are turned freely.
        facing_step: f64 = Declaration::real("Facing step", 0, 360).unit("°").at(0).track_to(90).constant(),
    }
}

parameters! {
    pub(super) struct MotionParams {
        /// How far a moving platform goes, in level jumps.
        travel: f64 = Declaration::real("Travel", 0.1, 10).range(0.7, 1.3).track_to(3),
        /// How long a moving platform takes from one end to the other.
        trip_time: f64 = Declaration::real("Trip", 0.2, 60).unit("s").range(1.5, 2.5).track_to(8),
        /// How long it waits at each end. Two in a row need longer than the jump between them takes.
        pause: f64 = Declaration::real("Pause", Platform::MIN_PAUSE, 60).unit("s").at(1.2).track_to(4),
        /// How long a rotating platform takes to turn once.
        spin_time: f64 = Declaration::real("Spin", 1, 120).unit("s").range(5, 9).track_to(20),
    }
}

parameters! {
    pub(super) struct FeatureParams {
        /// Picks where keys, checkpoints and hidden platforms go.
        features_seed: u32 = Declaration::seed("Features seed"),
        /// The share of the platforms that are checkpoints.
        checkpoint_share: f64 = Declaration::real("Checkpoints", 0, 1).range(0.03, 0.15),
        /// The share of the platforms that appear only when the player is near.
        hidden_share: f64 = Declaration::real("Hidden", 0, 1).range(0, 0.15),
        /// From how far a hidden platform shows, in level jumps.
        reveal: f64 = Declaration::real("Shown within", 0.25, 10).at(1.25).track_to(3),
    }
}

impl JumpParams {
    /// Computes jump height and time to apex from jump speed and gravity, or the reverse, as `jump_from` says.
    fn completed(&self) -> Self {
        match self.jump_from {
            JumpFrom::Speed => {
                let time_to_apex = self.jump_speed / self.gravity;
                Self { jump_height: self.jump_speed * time_to_apex / 2.0, time_to_apex, ..*self }
            }
            JumpFrom::Height => {
                let jump_speed = 2.0 * self.jump_height / self.time_to_apex;
                Self { jump_speed, gravity: jump_speed / self.time_to_apex, ..*self }
            }
        }
    }
}

/// Overwrites the unused pair of jump parameters with computed values, within their limits. They lead `values`.
pub(super) fn compute_jump(values: &mut [Value]) {
    static DECLARED: LazyLock<Vec<Param>> =
        LazyLock::new(|| TableSchema::columns_of(|source| JumpParams::read(source)));
    let completed = JumpParams::read(&mut values.iter().copied()).completed().to_values();
    for ((value, real), param) in values.iter_mut().zip(completed).zip(&*DECLARED) {
        *value = param.domain.limits().clamp(real);
    }
}

#[derive(Clone, Debug)]
pub struct Params {
    pub(super) jumper: Jumper,
    pub(super) path: PathParams,
    pub(super) shapes: ShapeParams,
    pub(super) motion: MotionParams,
    pub(super) features: FeatureParams,
}

impl Params {
    pub fn read(source: &mut impl Source) -> Self {
        let jump = JumpParams::read(source);
        let body = source.within(|| Scope::layer(0).group("Character"), BodyParams::read);
        let path = source.within(|| Scope::layer(1), PathParams::read);
        let shapes = source.within(|| Scope::layer(1).group("Shapes"), ShapeParams::read);
        let motion = source.within(|| Scope::layer(1).group("Motion"), MotionParams::read);
        let features = source.within(|| Scope::layer(2), FeatureParams::read);
        let JumpParams { jump_speed, gravity, .. } = jump.completed();
        let character = Character {
            jump_speed,
            gravity,
            run_speed: jump.run_speed,
            fall_gravity: jump.fall_gravity,
            air_jumps: jump.air_jumps,
            radius: body.character_radius,
            height: body.character_height,
            max_drop: body.max_drop,
            coyote_time: body.coyote_time,
            jump_buffer: body.jump_buffer,
        };
        Self { jumper: Jumper { character, margin: jump.margin }, path, shapes, motion, features }
    }

    /// Makes a platform one of `kind`, with the timing that these values give it. A moving one does not travel yet.
    pub(super) fn set_kind(&self, platform: &mut Platform, kind: PlatformKind) {
        let MotionParams { trip_time, pause, spin_time, .. } = self.motion;
        let is = |wanted| kind == wanted;
        platform.kind = kind;
        platform.starts_far = false;
        platform.travel = is(PlatformKind::Moving).then_some([0.0; 3]);
        platform.pause = is(PlatformKind::Moving).then(|| round3(pause));
        platform.period = platform
            .pause
            .map(|pause| round3(2.0 * (pause + trip_time)))
            .or(is(PlatformKind::Rotating).then_some(spin_time));
        platform.reveal_distance =
            is(PlatformKind::Hidden).then(|| round3(self.features.reveal * self.jumper.character.level_reach()));
    }

    /// How far a moving platform travels, in metres.
    pub(super) fn travel(&self) -> f64 {
        self.motion.travel * self.jumper.character.level_reach()
    }
}
