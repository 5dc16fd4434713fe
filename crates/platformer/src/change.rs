//! What a designer can do to a level by hand.

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::{PlaneMath, Problem};

use super::content::{MAX_KEYS, MAX_PLATFORMS, round3};
use super::footprints::rectangle;
use super::params::Params;
use super::solid::{Solid, at_height};
use super::{Pin, Platform, PlatformKind, Platformer, Teleporter};

/// An edit to one platform.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Adds a platform whose surface is centred on this point, or else one that is an easy jump away.
    AddBeside(Option<DVec3>),
    Delete,
    /// Moves the middle of the platform's surface to this point.
    MoveTo(DVec3),
    /// Resizes the platform to this width along x and depth along z.
    Resize(DVec2),
    SetThickness(f64),
    SetKind(PlatformKind),
    SetTravel(DVec3),
    SetTiming {
        period: f64,
        pause: f64,
        starts_far: bool,
    },
    MakeStart,
    SetReward(bool),
    /// Locks a teleporter with a new key, which lies on the start, or unlocks it.
    SetLocked(bool),
    /// Moves the key with this index onto the platform.
    TakeKey(usize),
}

fn refuse<T>(cause: &str) -> Result<T, Problem> {
    Err(Problem::Invalid(cause.to_owned()))
}

impl Platformer {
    /// Returns the level and its pins after a change to the platform `id`. Links and route are not recomputed.
    #[doc(hidden)]
    pub fn changed(&self, id: u32, change: Change, params: &Params, pins: &[Pin]) -> Result<(Self, Vec<Pin>), Problem> {
        let Some(index) = self.find(id) else { return refuse("that platform is gone") };
        let mut level = self.clone();
        level.change(index, change, params)?;
        if level.platforms.len() > MAX_PLATFORMS {
            return refuse(&format!("a level has at most {MAX_PLATFORMS} platforms"));
        }
        level.platforms.iter().try_for_each(Platform::validate)?;

        let (here, elsewhere) = self.split_pins(pins);
        let indices: Vec<usize> = here.into_iter().filter_map(|index| level.find(self.platforms[index].id)).collect();
        let pins = if elsewhere.len() == pins.len() { elsewhere } else { level.pins(indices, &elsewhere) };
        Ok((level, pins))
    }

    /// The id that the next platform to be added gets.
    #[doc(hidden)]
    pub fn free_id(&self) -> u32 {
        let highest = self.platforms.iter().map(|platform| platform.id).max().unwrap_or(0);
        highest.checked_add(1).or_else(|| (0..).find(|&id| self.find(id).is_none())).unwrap_or(0)
    }

    fn change(&mut self, index: usize, change: Change, params: &Params) -> Result<(), Problem> {
        let platform = &mut self.platforms[index];
        let centre = platform.centre();
        match change {
            Change::AddBeside(at) => drop(self.add(index, at, params)),
            Change::Delete if index == self.start || index == self.goal => {
                return refuse("a level needs its start and its goal: give that part to another platform first");
            }
            Change::Delete => self.delete(index),
            Change::MoveTo(to) => platform.shift(to - centre),
            Change::Resize(size) => {
                let scale = size.max(DVec2::splat(0.2)) / platform.size();
                let corners = platform.corners().map(|corner| centre.xz() + (corner - centre.xz()) * scale);
                platform.outline = corners.map(|corner| corner.to_array().map(round3)).collect();
                platform.footprint = None;
            }
            Change::SetThickness(thickness) => (platform.thickness, platform.footprint) = (round3(thickness), None),
            Change::SetKind(kind) => self.set_kind(index, kind, params)?,
            Change::SetTravel(travel) => platform.travel = platform.travel.map(|_| travel.to_array().map(round3)),
            Change::SetTiming { period, pause, starts_far } => {
                (platform.period, platform.starts_far) = (platform.period.map(|_| round3(period)), starts_far);
                platform.pause = platform.pause.map(|_| round3(pause).min(Platform::longest_pause(round3(period))));
            }
            Change::MakeStart if index == self.goal => return refuse("the goal cannot be the start too"),
            Change::MakeStart => self.start = index,
            Change::SetReward(has_one) => {
                self.rewards.retain(|&other| other != index);
                self.rewards.extend(has_one.then_some(index));
            }
            Change::SetLocked(true) if self.keys.len() == MAX_KEYS => {
                return refuse(&format!("a level has at most {MAX_KEYS} keys"));
            }
            Change::SetLocked(is_locked) => {
                let Some(pair) = self.pair_of(index) else { return refuse("only a teleporter can be locked") };
                self.teleporters[pair].key = is_locked.then_some(self.keys.len());
                self.keys.extend(is_locked.then_some(self.start));
                self.drop_unused_keys();
            }
            Change::TakeKey(key) => self.keys.get_mut(key).into_iter().for_each(|lies_on| *lies_on = index),
        }
        Ok(())
    }

    fn add(&mut self, beside: usize, at: Option<DVec3>, params: &Params) -> usize {
        let (size, from) = (params.shapes.platform_size, Solid::of(&self.platforms[beside]));
        let square = |at: DVec3| Platform::new(rectangle(at.xz(), DVec2::splat(size)), at.y, params.shapes.thickness);
        let gap = 0.6 * (1.0 - self.margin) * self.character.level_reach();
        let solids: Vec<Solid> = self.platforms.iter().map(Solid::of).collect();
        let room = |at: &DVec3| {
            solids.iter().map(|other| (other.centre() - *at).length() - other.hull.bound).fold(f64::MAX, f64::min)
        };
        let spots = (0..8).map(|eighth| {
            let heading = DVec2::at_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4);
            let edge = from.outline.extent(heading) - from.outline.centre.dot(heading);
            from.centre() + at_height(heading * (edge + gap + size / 2.0 * heading.abs().element_sum()), 0.0)
        });
        let at = at.or_else(|| spots.max_by(|a, b| room(a).total_cmp(&room(b)))).unwrap_or_default();
        self.platforms.push(Platform { id: self.free_id(), branch: self.platforms[beside].branch, ..square(at) });
        self.platforms.len() - 1
    }

    fn delete(&mut self, index: usize) {
        self.unpair(index);
        self.platforms.remove(index);
        self.rewards.retain(|&other| other != index);
        // A key on the deleted platform moves to the start, because its lock still needs it.
        self.keys.iter_mut().filter(|lies_on| **lies_on == index).for_each(|lies_on| *lies_on = self.start);
        let ends = self.teleporters.iter_mut().flat_map(|pair| &mut pair.ends);
        for other in ends.chain(&mut self.keys).chain(&mut self.rewards).chain([&mut self.start, &mut self.goal]) {
            *other -= usize::from(*other > index);
        }
        self.clear_derived();
    }

    /// Clears the derived data, whose indices are stale after a deletion: the level may be saved before it is revised.
    pub(super) fn clear_derived(&mut self) {
        (self.links, self.route, self.stranded, self.guidance) = Default::default();
    }

    /// A new teleporter is paired with an unpaired one if there is any, and otherwise stays unpaired.
    fn set_kind(&mut self, index: usize, kind: PlatformKind, params: &Params) -> Result<(), Problem> {
        match kind {
            _ if kind == self.platforms[index].kind => return Ok(()),
            _ if index == self.goal => return refuse("a level needs its goal: make another platform the goal first"),
            PlatformKind::Goal if index == self.start => return refuse("the start cannot be the goal too"),
            _ => self.unpair(index),
        }
        let is_waiting =
            |&other: &usize| self.platforms[other].kind == PlatformKind::Teleporter && self.pair_of(other).is_none();
        let waiting = (0..self.platforms.len()).find(is_waiting);
        params.set_kind(&mut self.platforms[index], kind);
        match kind {
            PlatformKind::Goal => {
                params.set_kind(&mut self.platforms[std::mem::replace(&mut self.goal, index)], PlatformKind::Static)
            }
            PlatformKind::Teleporter => {
                self.teleporters.extend(waiting.map(|other| Teleporter { ends: [other, index], key: None }))
            }
            PlatformKind::Moving => {
                self.platforms[index].travel = Some(self.free_travel(index, params.travel()).to_array().map(round3))
            }
            _ => {}
        }
        Ok(())
    }

    /// Tries eight directions at this distance, then at half of it, for a travel that hits nothing. Else it goes up.
    fn free_travel(&self, index: usize, distance: f64) -> DVec3 {
        let others: Vec<Solid> = self
            .platforms
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != index)
            .map(|(_, other)| Solid::of(other))
            .collect();
        let is_free = |travel: &DVec3| {
            let moving = Solid::of(&Platform { travel: Some(travel.to_array()), ..self.platforms[index].clone() });
            !others.iter().any(|other| moving.crowds(other, 2.0 * self.character.radius, self.character.height))
        };
        let heading = |eighth| DVec2::at_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4);
        let mut travels = [1.0, 0.5]
            .into_iter()
            .flat_map(|share| (0..8).map(move |eighth| at_height(heading(eighth) * distance * share, 0.0)));
        travels.find(is_free).unwrap_or(DVec3::Y * self.character.jump_height())
    }

    /// Removes the platform's teleporter pair, which leaves the other end unpaired.
    fn unpair(&mut self, index: usize) {
        self.teleporters.retain(|pair| !pair.ends.contains(&index));
        self.drop_unused_keys();
    }

    fn drop_unused_keys(&mut self) {
        for key in (0..self.keys.len()).rev() {
            if self.teleporters.iter().all(|pair| pair.key != Some(key)) {
                self.keys.remove(key);
                self.clear_derived();
                self.teleporters
                    .iter_mut()
                    .flat_map(|pair| &mut pair.key)
                    .for_each(|other| *other -= usize::from(*other > key));
            }
        }
    }
}

impl Platform {
    /// The platform's width along x and depth along z.
    #[doc(hidden)]
    pub fn size(&self) -> DVec2 {
        self.corners().fold(DVec2::MIN, DVec2::max) - self.corners().fold(DVec2::MAX, DVec2::min)
    }
}
