//! The geometry of a level: a main path through the pins, and side paths.

mod site;
mod walker;

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3};
use levelwright_core::{Check, Checks, Key, PlaneMath, Rejected, Span, Stream};

use self::site::{Passage, Site};
use self::walker::{Head, Step, Walker};
use super::content::MAX_PLATFORMS;
use super::footprints::Kit;
use super::params::{GEOMETRY_KEYS, JUMP_KEYS, Params};
use super::solid::Solid;
use super::{Pin, PlatformKind, Platformer};

static WIDEST_GAP: Check =
    Check { subject: "the widest level gap that the jump clears within the margin", unit: " m", bears_on: JUMP_KEYS };
static PLATFORMS: Check =
    Check { subject: "the number of platforms", unit: "", bears_on: &["path_length", "branches", "branch_length"] };
static PATH: Check = Check { subject: "the main path that fits", unit: " platforms", bears_on: GEOMETRY_KEYS };
static BRANCHES: Check = Check { subject: "the number of branches that fit", unit: "", bears_on: GEOMETRY_KEYS };
static PINS: Check = Check { subject: "the number of pins that no path can join", unit: "", bears_on: GEOMETRY_KEYS };
static PAIRS: Check = Check {
    subject: "the number of teleporter pairs that the main path has room for",
    unit: "",
    bears_on: &["keys", "path_length"],
};

const NONE: Span = Span::new(0.0, 0.0);
/// The number of platforms of the main path that a side path is tried from.
const ROOT_TRIES: usize = 8;

/// Lays out a level whose first platforms are the pins. It has no keys, links, route or guidance yet.
pub(super) fn build(params: &Params, kit: &Kit, pins: &[Pin], checks: &mut Checks) -> Result<Platformer, Rejected> {
    let Params { jumper, path, .. } = params;
    checks.require(
        &WIDEST_GAP,
        (1.0 - jumper.margin) * jumper.character.level_reach(),
        Span::at_least(path.min_gap),
    )?;
    let stream = Stream::new(path.layout_seed);
    let longest = ((path.branch_length * path.path_length as f64) as u64).max(1);
    let length = |branch| 1 + stream.branch(const { Key::new("lengths") }).nth(branch).below(longest) as usize;
    let lengths: Vec<usize> = (0..path.branches).map(length).collect();
    let total = pins.len() + path.path_length + lengths.iter().sum::<usize>();
    checks.require(&PLATFORMS, total as f64, Span::new(0.0, MAX_PLATFORMS as f64))?;

    let site = Site::new(*jumper, path.min_gap);
    let mut layout = Layout { site, params, kit, pins, stream, main: Vec::new(), rewards: Vec::new(), branches: 0 };
    layout.lay_main_path(checks)?;
    layout.join_side_pins(checks)?;
    for (branch, &length) in lengths.iter().enumerate().skip(layout.branches as usize) {
        if !layout.grow_branch(length, stream.branch(const { Key::new("branches") }).nth(branch)) {
            break;
        }
    }
    checks.require(&BRANCHES, layout.branches.into(), Span::at_least(path.branches as f64))?;
    Ok(layout.finish())
}

struct Layout<'a> {
    site: Site,
    params: &'a Params,
    kit: &'a Kit,
    pins: &'a [Pin],
    stream: Stream,
    /// The indices of the main path's platforms, from start to goal.
    main: Vec<usize>,
    rewards: Vec<usize>,
    branches: u32,
}

impl Layout<'_> {
    fn walker(&mut self, branch: u32, passage: Passage, stream: Stream) -> Walker<'_> {
        Walker { site: &mut self.site, params: self.params, kit: self.kit, branch, passage, stream }
    }

    /// How many more platforms the level can take, with one kept for the goal.
    fn room(&self) -> usize {
        (MAX_PLATFORMS - 1).saturating_sub(self.site.platforms.len())
    }

    fn partner_of(&self, pin: usize) -> Option<usize> {
        self.pins.iter().position(|other| Some(other.platform.id) == self.pins[pin].partner)
    }

    fn lay_main_path(&mut self, checks: &mut Checks) -> Result<(), Rejected> {
        let (pins, path, mut stream) = (self.pins, &self.params.path, self.stream.branch(const { Key::new("main") }));
        for (index, pin) in pins.iter().enumerate() {
            self.site.put(pin.platform.clone());
            if let Some(partner) = self.partner_of(index).filter(|&partner| partner < index) {
                self.site.join(partner, index, Passage::Teleport);
            }
        }
        let start = pins.iter().position(|pin| pin.is_start).unwrap_or_else(|| self.put_anywhere(DVec3::ZERO));
        let mut head = Head { platform: start, heading: DVec2::at_angle(TAU * stream.unit()) };
        self.main.push(start);

        let goal = pins.iter().position(Pin::is_goal);
        let stops = (0..pins.len()).filter(|&pin| pins[pin].platform.branch == 0 && pin != start && Some(pin) != goal);
        let mut unjoined = 0;
        for stop in stops.chain(goal) {
            if Some(stop) == goal {
                head = self.use_up_slack(head, stop, stream);
            }
            let (first, most) = (self.site.platforms.len(), (2 * path.path_length).saturating_sub(self.main.len()));
            let is_teleported = self.partner_of(stop).is_some_and(|partner| self.main.contains(&partner));
            unjoined += usize::from(!is_teleported && !self.join(head, stop, most, 0, stream.nth(stop)));
            checks.reject_early(&PINS, unjoined as f64, NONE)?;
            self.main.extend(first..self.site.platforms.len());
            head = Head { platform: stop, heading: self.site.heading(self.main[self.main.len() - 1], stop) };
            self.main.push(stop);
        }
        checks.require(&PINS, unjoined as f64, NONE)?;

        if goal.is_none() {
            let pairs = self.pairs_lacking();
            let least = if pins.is_empty() { 0 } else { 2 * pairs };
            let count = path.path_length.saturating_sub(self.main.len() + 1).max(least).min(self.room());
            let mut plan = self.params.plan(count, pairs, stream.branch(const { Key::new("plan") }));
            plan.push(Step::To(PlatformKind::Goal));
            let wanted = self.main.len() + plan.len();
            head = self.extend_main(head, &plan, stream);
            checks.require(&PATH, self.main.len() as f64, Span::at_least(wanted as f64))?;
            if self.main.len() < wanted {
                let goal = self.put_anywhere(self.site.solids[head.platform].centre());
                self.params.set_kind(&mut self.site.platforms[goal], PlatformKind::Goal);
                self.main.push(goal);
            }
        }
        checks.require(&PAIRS, (path.keys - self.pairs_lacking()) as f64, Span::at_least(path.keys as f64))
    }

    /// The number of teleporter pairs that the keys still need on the main path.
    fn pairs_lacking(&self) -> usize {
        let on_main = self.site.teleporters.iter().filter(|pair| self.site.platforms[pair.ends[0]].branch == 0);
        self.params.path.keys.saturating_sub(on_main.count())
    }

    fn extend_main(&mut self, from: Head, plan: &[Step], stream: Stream) -> Head {
        let first = self.site.platforms.len();
        let head = self.walker(0, Passage::Jump, stream).wander(from, plan);
        self.main.extend(first..self.site.platforms.len());
        head
    }

    /// Before a pinned goal, wanders off for half of the platforms that going straight would leave over.
    fn use_up_slack(&mut self, from: Head, goal: usize, stream: Stream) -> Head {
        let needed = self.walker(0, Passage::Jump, stream).steps_needed(from.platform, goal) as usize;
        let (slack, pairs) =
            (self.params.path.path_length.saturating_sub(self.main.len().saturating_add(needed)), self.pairs_lacking());
        let plan = self.params.plan((slack / 2).max(2 * pairs).min(self.room()), pairs, stream);
        self.extend_main(from, &plan, stream)
    }

    /// Lays at most `most` platforms that lead to a pin, or none if they do not get there.
    fn join(&mut self, from: Head, pin: usize, most: usize, branch: u32, stream: Stream) -> bool {
        let (mark, most) = (self.site.mark(), most.min(self.room()));
        let mut walker = self.walker(branch, Passage::Jump, stream);
        let needed = walker.steps_needed(from.platform, pin);
        let is_joined = needed <= (most + 1) as f64 && walker.walk_to(from, pin, most.min(2 * needed as usize + 6)).1;
        if !is_joined {
            self.site.back_to(mark);
        }
        is_joined
    }

    fn join_side_pins(&mut self, checks: &mut Checks) -> Result<(), Rejected> {
        let (mut joined, mut unjoined) = (self.main[..self.main.len() - 1].to_vec(), 0);
        for pin in 0..self.pins.len() {
            if self.main.contains(&pin) {
                self.site.platforms[pin].branch = 0;
                continue;
            }
            let partner = self.partner_of(pin).filter(|partner| joined.contains(partner));
            let distance = |&from: &usize| self.site.offset(from, pin).length_squared();
            let nearest = joined.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let Some(from) = partner.or(nearest) else { continue };
            if self.site.platforms[from].branch == 0 {
                self.branches += 1;
            }
            let branch = Some(self.site.platforms[from].branch).filter(|&branch| branch > 0).unwrap_or(self.branches);
            let (first, head) = (self.site.platforms.len(), Head { platform: from, heading: DVec2::X });
            let stream = self.stream.branch(const { Key::new("pins") }).nth(pin);
            unjoined +=
                usize::from(partner.is_none() && !self.join(head, pin, self.params.path.path_length, branch, stream));
            checks.reject_early(&PINS, unjoined as f64, NONE)?;
            self.site.platforms[pin].branch = branch;
            self.rewards.retain(|&end| end != from);
            self.rewards.push(pin);
            joined.extend((first..self.site.platforms.len()).chain([pin]));
        }
        checks.require(&PINS, unjoined as f64, NONE)
    }

    /// Adds a side path, and returns whether any of it found room.
    fn grow_branch(&mut self, length: usize, stream: Stream) -> bool {
        let length = length.min(self.room());
        (0..ROOT_TRIES).filter(|_| length > 0).any(|attempt| {
            let mut stream = stream.nth(attempt);
            let root = stream.below(self.main.len() as u64 - 1) as usize;
            let side = DVec2::at_angle(if stream.chance(0.5) { FRAC_PI_2 } else { -FRAC_PI_2 });
            let head = Head {
                platform: self.main[root],
                heading: side.turned_by(self.site.heading(self.main[root], self.main[root + 1])),
            };
            let rejoins = stream.chance(self.params.path.rejoin_share);
            let has_grown =
                rejoins && self.rejoin(head, root, length, stream) || self.end_in_reward(head, length, stream);
            self.branches += u32::from(has_grown);
            has_grown
        })
    }

    /// Goes out to the side, and back to the main path further on, though never past a teleporter.
    fn rejoin(&mut self, from: Head, root: usize, length: usize, stream: Stream) -> bool {
        let is_open = |&&platform: &&usize| self.site.platforms[platform].kind != PlatformKind::Teleporter;
        let ahead = self.main[root..].iter().take_while(is_open).skip(1).take(length.div_ceil(2) + 1);
        let Some(&target) = ahead.last() else { return false };
        let (mark, first, out) = (self.site.mark(), self.site.platforms.len(), length.div_ceil(3));
        let plan: Vec<Step> = (0..out).map(|step| Step::To(self.params.draw_kind(&mut stream.nth(step)))).collect();
        let most = (length + 1).min(self.params.path.path_length).min(self.room()).saturating_sub(out);
        let mut walker = self.walker(self.branches + 1, Passage::Jump, stream);
        let head = walker.wander(from, &plan);
        let has_rejoined = head.platform >= first && walker.walk_to(head, target, most).1;
        if !has_rejoined {
            self.site.back_to(mark);
        }
        has_rejoined
    }

    fn end_in_reward(&mut self, from: Head, length: usize, stream: Stream) -> bool {
        let mut plan = self.params.plan(length - 1, 0, stream);
        plan.push(Step::To(PlatformKind::Static));
        let end = self.walker(self.branches + 1, Passage::JumpBothWays, stream).wander(from, &plan).platform;
        self.rewards.extend((end != from.platform).then_some(end));
        end != from.platform
    }

    /// Adds a static platform at `near`, or else further along x where there is room.
    fn put_anywhere(&mut self, near: DVec3) -> usize {
        let mut platform = self.kit.cut(&self.params.shapes, self.stream.branch(const { Key::new("start") }));
        platform.shift(near);
        let mut stride = self.params.path.min_gap.max(1.0);
        while !self.site.has_room_for(&Solid::of(&platform)) {
            platform.shift(DVec3::X * stride);
            stride *= 1.5;
        }
        self.site.put(platform)
    }

    fn finish(mut self) -> Platformer {
        let Site { mut platforms, teleporters, .. } = self.site;
        let taken: BTreeSet<u32> = self.pins.iter().map(|pin| pin.platform.id).collect();
        let paired: BTreeSet<usize> = teleporters.iter().flat_map(|pair| pair.ends).collect();
        let laid = platforms.iter_mut().enumerate().skip(self.pins.len());
        for ((index, platform), id) in laid.zip((0..).filter(|id| !taken.contains(id))) {
            // A run that was boxed in can end after the first teleporter of a pair.
            let is_lone = platform.kind == PlatformKind::Teleporter && !paired.contains(&index);
            (platform.id, platform.kind) = (id, if is_lone { PlatformKind::Static } else { platform.kind });
        }
        for pin in (0..self.pins.len()).filter(|&pin| self.pins[pin].has_reward) {
            self.rewards.retain(|&other| other != pin);
            self.rewards.push(pin);
        }
        let (jumper, ends) = (self.params.jumper, [self.main[0], self.main[self.main.len() - 1]]);
        Platformer {
            rewards: self.rewards,
            teleporters,
            ..Platformer::new(jumper.character, jumper.margin, platforms, ends)
        }
    }
}
