//! The bot-played experiments behind the figures in the manual.

use glam::Vec2;
use levelwright_core::{Cancel, PlaySeed, Playable, Stream, VectorMath};

use super::duels::{Duels, melee_enemy, square_room};
use super::params::Threat;
use crate::TICK;
use crate::arena::{Input, ticks_in};
use crate::dungeon::{Dungeon, Goal, PlayRules, Position, Rooms, Stroke, Tile, rectangle};
use crate::game::Game;

/// A pursuit that lasts longer counts as this long.
pub(crate) const LONGEST_PURSUIT: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Visited {
    pub sum: f64,
    pub measured: f64,
    /// The damage taken in the room, as a mean over the bots that entered it.
    pub damage: f64,
}

/// Every bot plays once. A room counts if it is not the entrance's, and some bot entered it.
pub fn damage_by_room(game: &Game, dungeon: &Dungeon, seed: u32) -> Vec<Visited> {
    let rooms = Rooms::of(&dungeon.tiles);
    let (mut visited, mut visitors) = (vec![Visited::default(); rooms.count()], vec![0.0; rooms.count()]);
    for bot in 0..Playable::info(game).bots.len() {
        let (mut room, mut taken, mut entered) = (0, 0.0, vec![false; rooms.count()]);
        game.run(dungeon, bot, PlaySeed { seed, run: 0 }, &Cancel::default(), |_, arena| {
            let at = arena.player.body.at;
            room = rooms.at(Position::new(at.x as u16, at.y as u16)).unwrap_or(room);
            entered[room] = true;
            if arena.player.body.last_hit == Some(arena.tick) {
                visited[room].damage +=
                    arena.report().damage_taken - std::mem::replace(&mut taken, arena.report().damage_taken);
            }
        });
        visitors.iter_mut().zip(entered).for_each(|(visitors, entered)| *visitors += f64::from(entered));
    }
    for (enemy, room) in dungeon.enemies.iter().filter_map(|enemy| Some((enemy, rooms.at(enemy.at)?))) {
        visited[room].sum += Threat::Sum.of(enemy, &Duels::default());
        visited[room].measured += Threat::Measured.of(enemy, &Duels::default());
    }
    let counted = (0..rooms.count()).filter(|&room| visitors[room] > 0.0 && rooms.at(dungeon.entrance) != Some(room));
    counted.map(|room| Visited { damage: visited[room].damage / visitors[room], ..visited[room] }).collect()
}

/// The seconds until the first of six enemies comes within striking distance, in a pillared room of 29 by 29. They
/// start along its walls, and are four fifths as fast as the player, who stands in the middle or walks round it.
pub fn pursuit_seconds(game: &Game, rules: PlayRules, player_moves: bool, seed: u32) -> f32 {
    let (mut room, mut stream) = (square_room(29, PlayRules { goal: Goal::KillAll, ..rules }), Stream::new(seed));
    for corner in [[4, 4], [25, 4], [4, 25], [25, 25], [12, 11], [17, 18]].map(Position::from) {
        let pillar = Stroke::Lay { tile: Tile::Wall, area: rectangle([corner, corner.offset(1, 1)]) };
        room.paint(pillar, &mut Default::default()).expect("it only lays tiles");
    }
    room.enemies.extend((0..6).map(|nth| {
        let (along, wall) = (1 + stream.below(29) as u16, [1, 29][nth % 2]);
        melee_enemy([50, 50, 31, 50], if nth % 4 < 2 { Position::new(along, wall) } else { Position::new(wall, along) })
    }));
    let mut arena = game.arena(&room, PlaySeed { seed, run: 0 });
    let is_reached = (0..ticks_in(LONGEST_PURSUIT)).position(|_| {
        let from_middle = arena.player.body.at - Vec2::splat(15.5);
        let (outward, radius) = (from_middle.unit_or(Vec2::X), from_middle.length());
        let heading = (outward.perp() + outward * (8.0 - radius).clamp(-2.0, 2.0)).unit_or_zero();
        arena.step(Input::default().walking(if player_moves { heading } else { Vec2::ZERO }));
        arena
            .foes
            .iter()
            .any(|foe| foe.body.at.distance(arena.player.body.at) <= foe.enemy.stats.attack_distance as f32)
    });
    is_reached.map_or(LONGEST_PURSUIT, |ticks| ticks as f32 * TICK)
}
