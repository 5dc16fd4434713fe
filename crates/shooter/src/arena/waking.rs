//! Which enemies are near enough to the player to act.

use glam::Vec2;

use super::Foe;

/// Enemies further than this from the player wait, which spares most of the work in a huge dungeon.
/// The distance exceeds anyone's vision.
const WAKING_DISTANCE: f32 = 44.0;
/// The enemies nearby are looked up again after the player has gone this far.
const REFRESH_DISTANCE: f32 = 4.0;

/// The lists hold indices of the arena's enemies, in ascending order.
#[derive(Clone, Default)]
pub(super) struct Waking {
    pub awake: Vec<usize>,
    /// The enemies that could wake before the next refresh. The others stand still, so they need no test.
    nearby: Vec<usize>,
    refreshed_at: Option<Vec2>,
}

impl Waking {
    /// Forces a refresh. This must be called when enemies are added or removed.
    pub fn forget(&mut self) {
        self.refreshed_at = None;
    }

    pub fn update(&mut self, foes: &[Foe], player: Vec2) {
        let is_within = |at: Vec2, distance: f32| at.distance_squared(player) < distance * distance;
        if !self.refreshed_at.is_some_and(|from| is_within(from, REFRESH_DISTANCE)) {
            self.refreshed_at = Some(player);
            self.nearby.clear();
            self.nearby.extend(
                (0..foes.len())
                    .filter(|&index| is_within(foes[index].body.at, WAKING_DISTANCE + REFRESH_DISTANCE + 1.0)),
            );
        }
        self.awake.clone_from(&self.nearby);
        self.awake.retain(|&index| is_within(foes[index].body.at, WAKING_DISTANCE));
    }
}
