//! One play of a level: what the character has touched and taken, and its falls.

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::metrics;

use super::body::Body;
use super::{Input, TICK};
use crate::course::Course;
use crate::guide::Guide;
use crate::solve::State;

metrics! {
    pub struct Report {
        /// Whether the player reached the goal.
        completed: ("Completed", "of 1"),
        /// The falls.
        deaths: ("Deaths", "deaths"),
        /// From the start until the goal, or until the player gave up.
        time: ("Time", "s"),
        /// The share of the platforms that were touched.
        explored: ("Explored", "share"),
        /// The time spent standing still, rides on moving platforms included.
        idle_time: ("Idle time", "s"),
        /// The progress along the best route that falls cost, in jumps and teleports, summed.
        fallback: ("Fallback", "moves"),
        /// The jumps, those in the air included.
        jumps: ("Jumps", "jumps"),
        /// The rewards that were taken.
        rewards_taken: ("Rewards taken", "rewards"),
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub body: Body,
    pub tick: u32,
    /// The platform where the character last stood, and the keys that it holds.
    pub state: State,
    pub checkpoint: usize,
    pub touched: Vec<bool>,
    /// Counts every landing, teleport and respawn.
    pub arrivals: u32,
    pub falls: Vec<Spot>,
    pub is_complete: bool,
    stood_at: f64,
    /// Where the character sank below the platform that it left.
    sank_at: DVec2,
    idle_ticks: u32,
    fallback: u32,
    jumps: u32,
}

/// A position relative to a platform, which follows that platform when it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub platform: usize,
    /// The offset from the middle of the platform at rest.
    pub offset: DVec2,
}

impl Spot {
    /// The side of the squares that heat maps count in, in metres.
    pub const CELL: f64 = 0.5;

    /// Packs the spot for a [`Trail`](levelwright_core::Trail): nine bits for each axis, and the rest for the platform.
    pub fn pack(self) -> u32 {
        let [x, z] = (self.offset / Self::CELL + 256.5).to_array().map(|cell| (cell as u32).min(511));
        (self.platform as u32) << 18 | x << 9 | z
    }

    pub fn unpack(packed: u32) -> Self {
        let cell = DVec2::new((packed >> 9 & 511).into(), (packed & 511).into());
        Self { platform: (packed >> 18) as usize, offset: (cell - 256.0) * Self::CELL }
    }

    /// The spot's world position with its platform at rest, at the height of the surface.
    pub fn position(self, course: &Course) -> DVec3 {
        course.solids[self.platform].centre() + DVec3::new(self.offset.x, 0.0, self.offset.y)
    }
}

impl Run {
    pub fn new(course: &Course) -> Self {
        let body = Body::standing(course, course.start, 0.0);
        let mut run = Self {
            stood_at: body.at.y,
            sank_at: body.at.xz(),
            body,
            tick: 0,
            state: course.beginning(),
            checkpoint: course.start,
            touched: vec![false; course.solids.len()],
            arrivals: 0,
            falls: Vec::new(),
            is_complete: false,
            idle_ticks: 0,
            fallback: 0,
            jumps: 0,
        };
        run.arrive(course, course.start);
        run
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.tick) * TICK
    }

    #[inline]
    pub fn step(&mut self, course: &Course, guide: &Guide, input: Input) {
        if self.is_complete {
            return;
        }
        self.tick += 1;
        let (ground, now) = (self.body.ground, self.seconds());
        self.idle_ticks += u32::from(ground.is_some() && input == Input::default());
        if input.teleports()
            && let Some((exit, key)) = ground.and_then(|ground| course.teleport_from(ground))
            && key.is_none_or(|key| self.state.keys.has(key))
        {
            return self.put_on(course, exit);
        }
        self.jumps += u32::from(self.body.step(course, input, now));
        match self.body.ground {
            Some(platform) => {
                self.stood_at = self.body.at.y;
                if ground != Some(platform) {
                    self.arrive(course, platform);
                }
            }
            None if self.body.at.y < self.stood_at - course.jumper.character.max_drop => {
                return self.die(course, guide);
            }
            None => {}
        }
        if self.body.was_at.y >= self.stood_at {
            self.sank_at = self.body.at.xz();
        }
    }

    fn die(&mut self, course: &Course, guide: &Guide) {
        let State { platform, keys } = self.state;
        self.falls.push(Spot { platform, offset: self.sank_at - course.solids[platform].outline.centre });
        let moves_left = |state| guide.advice(state).map(|advice| advice.moves_left);
        let lost = moves_left(course.arrive(self.checkpoint, keys)).zip(moves_left(self.state));
        self.fallback += lost.map_or(0, |(again, before)| again.saturating_sub(before));
        self.put_on(course, self.checkpoint);
    }

    fn put_on(&mut self, course: &Course, platform: usize) {
        self.body = Body::standing(course, platform, self.seconds());
        self.stood_at = self.body.at.y;
        self.arrive(course, platform);
    }

    fn arrive(&mut self, course: &Course, platform: usize) {
        self.state = course.arrive(platform, self.state.keys);
        self.touched[platform] = true;
        self.arrivals += 1;
        self.is_complete = platform == course.goal;
        if course.site(platform).is_checkpoint {
            self.checkpoint = platform;
        }
    }

    /// Where the character stands, or `None` while it is in the air.
    pub fn spot(&self, course: &Course) -> Option<Spot> {
        let (platform, solid) = self.body.ground.map(|ground| (ground, &course.solids[ground]))?;
        Some(Spot {
            platform,
            offset: solid.to_rest(solid.pose(self.seconds()), self.body.at.xz()) - solid.outline.centre,
        })
    }

    pub fn report(&self, course: &Course) -> Report {
        let touched = || (0..self.touched.len()).filter(|&platform| self.touched[platform]);
        let seconds = |ticks: u32| f64::from(ticks) / f64::from(super::TICKS_PER_SECOND);
        Report {
            completed: self.is_complete.into(),
            deaths: self.falls.len() as f64,
            time: seconds(self.tick),
            explored: touched().count() as f64 / self.touched.len() as f64,
            idle_time: seconds(self.idle_ticks),
            fallback: self.fallback.into(),
            jumps: self.jumps.into(),
            rewards_taken: touched().filter(|&platform| course.site(platform).has_reward).count() as f64,
        }
    }
}
