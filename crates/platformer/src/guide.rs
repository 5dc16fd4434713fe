//! What to head for from anywhere, and a camera that shows it.

use std::collections::VecDeque;

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::{VectorMath, turn_towards};
use petgraph::Direction::Incoming;

use super::content::round3;
use super::course::{Course, Keys, Move};
use super::solid::at_height;
use super::solve::{ByState, State};
use super::{Character, Guidance, Objective};

/// A camera hint keeps its two subjects within this angle of each other: the cosine of 45°.
const FRAMED_COSINE: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// The best next move from every state from which the goal can be reached.
#[derive(Clone, Debug)]
pub struct Guide(ByState<Option<Advice>>);

#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub moves_left: u32,
    pub objective: Objective,
    target: u16,
    next: u16,
}

impl Advice {
    /// The objective's platform.
    pub fn target(self) -> usize {
        self.target.into()
    }

    /// The platform to go to now.
    pub fn next(self) -> usize {
        self.next.into()
    }
}

impl Guide {
    /// Builds the guide by a breadth-first search backwards from the goal.
    pub fn of(course: &Course) -> Self {
        let (mut table, mut queue) = (ByState::new(course, None), VecDeque::new());
        let arrived =
            Advice { moves_left: 0, objective: Objective::Goal, target: course.goal as u16, next: course.goal as u16 };
        for keys in 0..1_u16 << course.key_count {
            let state = course.arrive(course.goal, Keys(keys as u8));
            queue.extend(table.get_mut(state).replace(arrived).is_none().then_some((state, arrived)));
        }
        while let Some((state, later)) = queue.pop_front() {
            let keys_here = course.site(state.platform).keys.0;
            // Any of the keys that lie here may have been held before.
            for taken in (0..=keys_here).filter(|taken| taken & !keys_here == 0) {
                let keys = Keys(state.keys.0 & !taken);
                for way in course.open_edges(state.platform, Incoming, keys) {
                    let before = State { platform: way.from, keys };
                    if course.arrive(way.from, keys) == before && table.get(before).is_none() {
                        let (objective, target) = match way.by {
                            Move::Teleport { .. } => (Objective::Teleporter, way.from as u16),
                            Move::Jump(_) if taken != 0 => (Objective::Key, way.to as u16),
                            Move::Jump(_) => (later.objective, later.target),
                        };
                        let advice =
                            Advice { moves_left: later.moves_left + 1, objective, target, next: way.to as u16 };
                        *table.get_mut(before) = Some(advice);
                        queue.push_back((before, advice));
                    }
                }
            }
        }
        Self(table)
    }

    /// Returns `None` where the goal cannot be reached without a fall.
    pub fn advice(&self, state: State) -> Option<Advice> {
        *self.0.get(state)
    }

    /// Where the goal cannot be reached, the guidance points straight at it.
    pub fn guidance(&self, course: &Course, state: State) -> Guidance {
        let (objective, target) =
            self.advice(state).map_or((Objective::Goal, course.goal), |advice| (advice.objective, advice.target()));
        let next = self.advice(state).map_or(target, Advice::next);
        // When the player stands on the objective, the camera shows the platform that it leads to.
        let ahead = if target == state.platform { next } else { target };
        let [here, next, ahead] = [state.platform, next, ahead].map(|platform| course.solids[platform].centre());
        let [camera, look_at] = frame(&course.jumper.character, here, next, ahead);
        Guidance { objective, target, camera: camera.to_array().map(round3), look_at: look_at.to_array().map(round3) }
    }
}

/// A camera behind and above `here`, far enough back to see `there` too, and the point that it looks at.
/// The view leans a little towards `next`.
fn frame(character: &Character, here: DVec3, next: DVec3, there: DVec3) -> [DVec3; 2] {
    let heading = |to: DVec3| (to - here).xz().unit_or(DVec2::X);
    let back = at_height(-turn_towards(heading(there), heading(next), 20_f64.to_radians()), 0.65);
    let mut distance = (2.2 * character.level_reach()).max(6.0 * character.height);
    loop {
        let camera = here + back * distance;
        let [near, far] = [here, there].map(|subject| (subject - camera).unit_or(DVec3::NEG_Y));
        if near.dot(far) >= FRAMED_COSINE {
            return [camera, camera + (near + far).unit_or_zero() * distance];
        }
        distance *= 1.3;
    }
}
