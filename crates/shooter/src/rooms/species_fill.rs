//! Fills the rooms from the Species table, by weight and with repeats, so that each room's threat meets its threshold.

use levelwright_core::{Key, Stream};

use super::duels::Duels;
use super::params::Enemies;
use super::placement::RoomTarget;
use crate::dungeon::placement::{Guide, Sort};
use crate::dungeon::{Enemy, IDS_PER_BATCH, Site};
use crate::species::Bestiary;

/// Each room gets the best of this many random mixes.
const MIXES: usize = 12;
/// A mix that misses by less than this share of the threshold is good enough. Looking further would favour cheap species.
const TOLERANCE: f64 = 0.1;
/// A mix is done once this many draws were too strong for what the room still lacks.
const MAX_TOO_STRONG: usize = 3;

pub(super) fn fill(
    site: &mut Site,
    targets: &[RoomTarget],
    bestiary: &Bestiary,
    params: &Enemies,
    duels: &Duels,
    guide: &Guide,
) {
    let mut next_id = IDS_PER_BATCH;
    for (index, target) in targets.iter().enumerate() {
        let stream = Stream::new(params.enemies_seed).branch(const { Key::new("species") }).nth(index);
        let (mut best, mut least_miss) = (Vec::new(), f64::INFINITY);
        for attempt in 0..MIXES {
            let (mix, miss) =
                draw_mix(target, bestiary, |enemy| params.threat_of(enemy, duels), guide, stream.nth(attempt));
            if miss < least_miss {
                (best, least_miss) = (mix, miss);
            }
            if miss <= TOLERANCE * target.threshold {
                break;
            }
        }
        for enemy in best {
            let id =
                (next_id..).find(|id| !site.held_ids.contains(id)).expect("a block has more ids than a grid has tiles");
            next_id = id + 1;
            site.add_enemy(Enemy { id, ..enemy });
        }
    }
}

/// Draws enemies while each brings the room nearer to its threshold, and returns them with the miss that is left.
fn draw_mix(
    target: &RoomTarget,
    bestiary: &Bestiary,
    threat_of: impl Fn(&Enemy) -> f64,
    guide: &Guide,
    mut stream: Stream,
) -> (Vec<Enemy>, f64) {
    let (mut mix, mut tiles, mut lacking) = (Vec::new(), target.tiles.clone(), target.threshold - target.threat);
    let mut too_strong = 0;
    while !tiles.is_empty() && too_strong < MAX_TOO_STRONG {
        let at = tiles.swap_remove(stream.below(tiles.len() as u64) as usize);
        let is_allowed = |species: usize| guide.allows(Sort::Enemy(&bestiary.all()[species].name), at);
        let drawn = bestiary.spawn_among(is_allowed, guide.depth(at), at, Stream::new(stream.bits() as u32));
        let Some(enemy) = drawn.filter(|enemy| threat_of(enemy) < 2.0 * lacking) else {
            too_strong += 1;
            continue;
        };
        lacking -= threat_of(&enemy);
        mix.push(enemy);
    }
    (mix, lacking.abs())
}
