//! Getting out of the way of bullets.

use glam::Vec2;

use crate::BODY_RADIUS;
use crate::arena::{Input, Sight, Sighting};
use crate::gun::BULLET_RADIUS;

const LOOKAHEAD_SECONDS: f32 = 0.6;
/// A bullet that would pass nearer than this to the centre counts as a danger.
const CLEARANCE: f32 = BODY_RADIUS + BULLET_RADIUS + 0.15;
/// A hit that is this near in time can only be rolled through.
const ROLL_SECONDS: f32 = 0.25;

pub(super) struct Dodge {
    pub heading: Vec2,
    /// Whether even the best heading leads to a hit soon.
    pub needs_roll: bool,
}

/// The heading nearest to `wanted` that keeps clear of `bullets`, taken to fly straight on.
pub(super) fn dodge(sight: Sight, bullets: &[Sighting], wanted: Vec2) -> Dodge {
    let (at, speed) = (sight.player().body.at, sight.player().speed);
    let danger = |velocity: Vec2, horizon: f32| -> f32 {
        let of = |bullet: &Sighting| {
            let (offset, closing) = (bullet.at - at, bullet.velocity - velocity);
            let seconds = (-offset.dot(closing) / closing.length_squared().max(1e-6)).clamp(0.0, horizon);
            (1.0 - (offset + closing * seconds).length() / CLEARANCE).max(0.0) * (1.5 - seconds / LOOKAHEAD_SECONDS)
        };
        // A volley is as bad as its nearest bullet, however many it has.
        bullets.chunk_by(|a, b| a.id == b.id).map(|volley| volley.iter().map(of).fold(0.0, f32::max)).sum()
    };
    // Walls can stop a sidestep short.
    let velocity = |heading: Vec2| (sight.scenery().map.slide(at, heading * speed * ROLL_SECONDS) - at) / ROLL_SECONDS;
    if bullets.is_empty() || danger(velocity(wanted), LOOKAHEAD_SECONDS) == 0.0 {
        return Dodge { heading: wanted, needs_roll: false };
    }
    let scored = (0..9).map(|keys| {
        let heading = Input::default().walking(Vec2::new((keys % 3 - 1) as f32, (keys / 3 - 1) as f32)).heading();
        (danger(velocity(heading), LOOKAHEAD_SECONDS) + 0.05 * heading.distance(wanted), heading)
    });
    let heading = scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(wanted, |(_, heading)| heading);
    Dodge { heading, needs_roll: danger(velocity(heading), ROLL_SECONDS) > 0.3 }
}
