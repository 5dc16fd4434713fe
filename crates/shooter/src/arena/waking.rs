//! Which enemies are near enough to the player to act.

use glam::Vec2;

use super::Foe;

/// Enemies further than this from the player wait, which spares most of the work in a huge dungeon.
/// It is more than anyone's vision.
const WAKING_DISTANCE: f32 = 44.0;
/// The enemies nearby are looked up again after the player has gone this far.
const STROLL: f32 = 4.0;

/// Its lists hold places among the arena's enemies, in order.
#[derive(Clone, Default)]
pub(super) struct Waking {
    pub awake: Vec<usize>,
    /// Those that a stroll could wake. The others stand still, so they need no look.
    nearby: Vec<usize>,
    looked_from: Option<Vec2>,
}

impl Waking {
    /// For when enemies have come or gone.
    pub fn forget(&mut self) {
        self.looked_from = None;
    }

    pub fn update(&mut self, foes: &[Foe], player: Vec2) {
        let is_within = |at: Vec2, distance: f32| at.distance_squared(player) < distance * distance;
        if !self.looked_from.is_some_and(|from| is_within(from, STROLL)) {
            self.looked_from = Some(player);
            self.nearby.clear();
            self.nearby.extend(
                (0..foes.len()).filter(|&place| is_within(foes[place].body.at, WAKING_DISTANCE + STROLL + 1.0)),
            );
        }
        self.awake.clone_from(&self.nearby);
        self.awake.retain(|&place| is_within(foes[place].body.at, WAKING_DISTANCE));
    }
}
