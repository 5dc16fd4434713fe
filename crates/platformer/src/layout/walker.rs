//! Laying a run of platforms, each a jump from the last, and backing up when boxed in.

use glam::{DVec2, Vec3Swizzles};
use levelwright_core::{Key, PlaneMath, Span, Stream, VectorMath, turn_towards};

use super::site::{Mark, Passage, Site};
use crate::content::round3;
use crate::footprints::Kit;
use crate::params::Params;
use crate::solid::at_height;
use crate::{Platform, PlatformKind};

const TRIES: usize = 14;
/// From this try on, a platform that would move or turn stands still, and so needs less room.
const TRIES_IN_MOTION: usize = 10;
/// From this try on, a platform may make a shortcut.
const TRIES_APART: usize = 8;
/// The most that one step rises, as a share of the character's greatest rise.
const STEEPEST: f64 = 0.85;
/// Rounding to millimetres moves a gap by less than this.
const ROUNDING: f64 = 0.004;

/// What a plan asks for next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    To(PlatformKind),
    /// The next platform is the other end of the teleporter that was just laid.
    Teleport,
}

pub(super) struct Walker<'a> {
    pub site: &'a mut Site,
    pub params: &'a Params,
    pub kit: &'a Kit,
    pub branch: u32,
    pub passage: Passage,
    pub stream: Stream,
}

/// The last platform of a run, and the direction in which the run is going.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub platform: usize,
    pub heading: DVec2,
}

impl Walker<'_> {
    /// Lays as much of the plan as it can.
    pub fn wander(&mut self, from: Head, plan: &[Step]) -> Head {
        self.run(from, plan.len(), |walker, head, done, stream| {
            Progress::of(walker.step(head, plan[done], None, stream))
        })
        .0
    }

    /// Lays at most `most` platforms towards `target`, and says whether they link to it.
    pub fn walk_to(&mut self, from: Head, target: usize, most: usize) -> (Head, bool) {
        self.run(from, most + 1, |walker, head, done, mut stream| {
            if walker.site.join(head.platform, target, Passage::Jump) {
                return Progress::Arrived;
            }
            let is_far = walker.steps_needed(head.platform, target) > 3.0;
            let kind = if is_far { walker.params.draw_kind(&mut stream) } else { PlatformKind::Static };
            Progress::of((done < most).then(|| walker.step(head, Step::To(kind), Some(target), stream)).flatten())
        })
    }

    /// About how many jumps it takes from one platform to another.
    pub fn steps_needed(&self, from: usize, to: usize) -> f64 {
        let offset = self.site.offset(from, to);
        let edges = self.site.solids[from].inradius + self.site.solids[to].inradius;
        let (size, rises) = (self.kit.usual_size(&self.params.shapes), self.rises());
        let along = (offset.xz().length() - edges + size) / self.stride();
        along.max(offset.y / rises.high).max(offset.y / rises.low).max(1.0)
    }

    fn run(
        &mut self,
        from: Head,
        most: usize,
        mut advance: impl FnMut(&mut Self, Head, usize, Stream) -> Progress,
    ) -> (Head, bool) {
        let (mut head, mut trail) = (from, Vec::<(Mark, Head)>::new());
        let (mut setbacks, mut furthest, mut retreat) = (0, 0, 0);
        while trail.len() < most {
            let mark = self.site.mark();
            match advance(self, head, trail.len(), self.stream.nth(trail.len()).nth(setbacks)) {
                Progress::Arrived => return (head, true),
                Progress::Laid(next) => trail.push((mark, std::mem::replace(&mut head, next))),
                Progress::Stuck if setbacks >= 4 + most / 4 => break,
                Progress::Stuck => {
                    // When the walker is stuck again without getting further, it backs up by more.
                    retreat = if trail.len() > furthest { 1 } else { 2 * retreat + 1 }.min(64);
                    (setbacks, furthest) = (setbacks + 1, furthest.max(trail.len()));
                    if let Some((mark, earlier)) = trail.drain(trail.len().saturating_sub(retreat)..).next() {
                        self.site.back_to(mark);
                        head = earlier;
                    }
                }
            }
        }
        (head, false)
    }

    fn rises(&self) -> Span {
        let character = &self.params.jumper.character;
        let up = STEEPEST * character.greatest_rise();
        let down = if self.passage == Passage::JumpBothWays { up } else { 2.0 * up }.min(0.95 * character.max_drop);
        Span::new(-down, if self.passage == Passage::JumpBothWays { down } else { up })
    }

    /// Turns a path that has strayed back by up to 50°. The allowed range grows like that of a self-avoiding walk.
    fn steered_back(&mut self, head: Head) -> Head {
        // Only the platforms since the last teleporter count, as they form an island of their own.
        let island = self.site.teleporters.last().map_or(0, |pair| pair.ends[1]);
        let (count, slack) = ((self.site.solids.len() - island) as f64, 1.0 - self.params.path.compactness);
        let to_centre = self.site.centre_from(island) - self.site.solids[head.platform].outline.centre;
        let range = 0.3 * slack / (1.0 - slack) * (count * count.sqrt()).sqrt() * self.stride();
        if to_centre.length() > range {
            Head { heading: turn_towards(head.heading, to_centre, 50_f64.to_radians()), ..head }
        } else {
            head
        }
    }

    /// The typical distance from the middle of one platform to the middle of the next.
    fn stride(&self) -> f64 {
        let Params { jumper, path, shapes, .. } = self.params;
        (1.0 - jumper.margin) * jumper.character.level_reach() * (1.0 - path.gap_variation / 2.0)
            + self.kit.usual_size(shapes)
    }

    fn step(&mut self, head: Head, step: Step, target: Option<usize>, stream: Stream) -> Option<Head> {
        let head =
            if target.is_some() || self.branch > 0 || step == Step::Teleport { head } else { self.steered_back(head) };
        let keeps_apart =
            target.is_none() && !stream.branch(const { Key::new("shortcut") }).chance(self.params.path.shortcuts);
        (0..TRIES).find_map(|attempt| {
            let (platform, heading) = self.propose(head, step, target, attempt, stream.nth(attempt));
            if keeps_apart && attempt < TRIES_APART && self.site.may_be_shortcut(&platform, head.platform) {
                return None;
            }
            let passage = if step == Step::Teleport { Passage::Teleport } else { self.passage };
            Some(Head { platform: self.site.lay(platform, head.platform, passage)?, heading })
        })
    }

    fn propose(
        &self,
        head: Head,
        step: Step,
        target: Option<usize>,
        attempt: usize,
        mut stream: Stream,
    ) -> (Platform, DVec2) {
        let Params { jumper, path, shapes, .. } = self.params;
        let character = &jumper.character;
        let mut platform =
            Platform { branch: self.branch, ..self.kit.cut(shapes, stream.branch(const { Key::new("shape") })) };
        let kind = match step {
            Step::To(PlatformKind::Moving | PlatformKind::Rotating) if attempt >= TRIES_IN_MOTION => {
                PlatformKind::Static
            }
            Step::To(kind) => kind,
            Step::Teleport => PlatformKind::Teleporter,
        };
        self.params.set_kind(&mut platform, kind);

        let (ahead, turn, climb) = match target {
            Some(target) => {
                let climb =
                    self.site.offset(head.platform, target).y / self.steps_needed(head.platform, target).max(2.0);
                (self.site.heading(head.platform, target), path.turn.min(40.0), climb)
            }
            None => (head.heading, path.turn, path.climb * character.jump_height()),
        };
        let mut signed = || f64::from(stream.signed());
        let widened = turn + (180.0 - turn) * (attempt.saturating_sub(2) as f64 / TRIES as f64);
        let heading = DVec2::at_angle((widened * signed()).to_radians()).turned_by(ahead).unit_or_zero();
        let unevenness = path.height_variation * character.jump_height() * if target.is_some() { 0.4 } else { 1.0 };
        let [rise, lift] = [(); 2].map(|()| round3(self.rises().clamp(climb + unevenness * signed())));
        let share = (signed() + 1.0) / 2.0;
        let reach =
            character.reach(if self.passage == Passage::JumpBothWays { rise.abs() } else { rise }).unwrap_or_default();

        if step == Step::Teleport {
            // The far end is higher and too far to jump to, so that a lock can seldom be bypassed.
            let gap = character.level_reach() * (1.7 + 0.6 * share + 0.2 * attempt as f64) + path.min_gap;
            self.site.position(&mut platform, head.platform, heading, gap, rise + character.jump_height());
            return (platform, heading);
        }
        let widest = (1.0 - jumper.margin) * reach - ROUNDING;
        let gap = (widest * (1.0 - path.gap_variation * share)).max(path.min_gap + ROUNDING);
        self.site.position(&mut platform, head.platform, heading, gap, rise);
        if kind == PlatformKind::Moving {
            platform.travel = Some(at_height(heading * self.params.travel(), lift).to_array().map(round3));
            // After another moving platform, it waits here while that one does.
            platform.starts_far =
                self.site.solids[head.platform].shuttle().map_or(signed() > 0.0, |before| !before.starts_far);
        }
        (platform, heading)
    }
}

enum Progress {
    Laid(Head),
    Arrived,
    Stuck,
}

impl Progress {
    fn of(laid: Option<Head>) -> Self {
        laid.map_or(Self::Stuck, Self::Laid)
    }
}

impl Params {
    /// Draws moving, rotating or static, for a platform that is not a teleporter.
    pub(super) fn draw_kind(&self, stream: &mut Stream) -> PlatformKind {
        let (moving, rotating) = (self.path.moving_share, self.path.rotating_share);
        let weights = [moving, rotating, (1.0 - self.path.teleporter_share - moving - rotating).max(0.0)];
        stream.weighted(weights.into_iter()).map_or(PlatformKind::Static, |index| {
            [PlatformKind::Moving, PlatformKind::Rotating, PlatformKind::Static][index]
        })
    }

    /// Plans `count` steps, with at least `least_pairs` pairs of teleporters if they fit.
    pub(super) fn plan(&self, count: usize, least_pairs: usize, mut stream: Stream) -> Vec<Step> {
        let by_share = (self.path.teleporter_share * count as f64 / 2.0 + stream.unit()) as usize;
        let mut pairs = by_share.max(least_pairs).min(count / 2);
        let mut plan = Vec::with_capacity(count + 1);
        for left in (1..=count - pairs).rev() {
            let mut stream = stream.nth(plan.len());
            // A lock right at the start would leave its key nowhere to lie.
            let is_too_soon = plan.len() < 2 && left > pairs;
            if stream.below(left as u64) < pairs as u64 && !is_too_soon {
                pairs -= 1;
                plan.extend([Step::To(PlatformKind::Teleporter), Step::Teleport]);
            } else {
                plan.push(Step::To(self.draw_kind(&mut stream)));
            }
        }
        plan
    }
}
