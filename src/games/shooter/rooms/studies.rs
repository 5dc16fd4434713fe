//! The bot-played experiments behind the measured threat and the figures in the manual.

use glam::Vec2;

use super::params::Threat;
use super::threat::TRIED;
use crate::games::shooter::TICK;
use crate::games::shooter::arena::{Input, ticks_in};
use crate::games::shooter::dungeon::{
    Dungeon, Enemy, Goal, PlayRules, Position, Rooms, Stroke, Tile, Tiles, rectangle,
};
use crate::games::shooter::game::Game;
use crate::games::shooter::melee::Attributes;
use crate::games::shooter::species::Species;
use crate::recipe::{Bots, Cancel, Stream, Turn};

const REFERENCE_BOT: &str = "fighter-average";
const DUELS_EACH: u32 = 60;
/// A pursuit that lasts longer counts as this long.
pub(crate) const LONGEST_PURSUIT: f32 = 60.0;

/// A bare square room with the entrance in its middle.
fn hall(side: u16, rules: PlayRules) -> Dungeon {
    let (middle, size) = (Position::new(side / 2 + 1, side / 2 + 1), usize::from(side) + 2);
    let mut hall = Dungeon { rules, ..Dungeon::bare(Tiles::empty(size, size), middle, Position::new(1, 1)) };
    hall.paint(Stroke::Room([Position::new(0, 0), Position::new(side + 1, side + 1)]), &mut Default::default())
        .expect("it only lays tiles");
    hall
}

pub(crate) fn striker(attributes: [u32; 4], at: Position) -> Enemy {
    let attributes = Attributes::read(&mut attributes.into_iter().map(Into::into));
    Enemy {
        gun: None,
        stats: attributes.stats(),
        attributes: Some(attributes),
        ..Species::shipped("striker").spawn(0, at, Stream::new(0))
    }
}

/// The damage that the `mix`-th mix of tried attributes adds to the reference bot's fight with one average enemy.
///
/// With that second, an enemy that only soaks up bullets counts for the time that it buys. Both start 3 tiles away in
/// a room of 7 by 7, which is about how a fight begins when a door opens.
pub(crate) fn duel(game: &Game, mix: usize) -> f64 {
    let mut room = hall(7, PlayRules { goal: Goal::KillAll, ..PlayRules::default() });
    let bot = game.about().bots.iter().position(|name| name == REFERENCE_BOT).expect("it ships");
    let enemies = [
        striker([50; 4], Position::new(7, 3)),
        striker([64, 16, 4, 1].map(|place| TRIED[mix / place % 4]), Position::new(7, 4)),
    ];
    let [alone, together] = enemies.map(|enemy| {
        room.enemies.push(enemy);
        let damage =
            |seed| game.run(&room, bot, Turn { seed, run: 0 }, &Cancel::default(), |_, _| {}).report().damage_taken;
        (0..DUELS_EACH).map(damage).sum::<f64>() / f64::from(DUELS_EACH)
    });
    ((together - alone).max(0.0) * 100.0).round() / 100.0
}

/// One room of a played level.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Visited {
    pub sum: f64,
    pub measured: f64,
    /// Taken while in it, as a mean over the bots that entered it.
    pub damage: f64,
}

/// Every bot plays once. A room counts if it is not the entrance's, and some bot entered it.
pub(crate) fn damage_by_room(game: &Game, dungeon: &Dungeon, seed: u32) -> Vec<Visited> {
    let rooms = Rooms::of(&dungeon.tiles);
    let (mut visited, mut visitors) = (vec![Visited::default(); rooms.count()], vec![0.0; rooms.count()]);
    for bot in 0..game.about().bots.len() {
        let (mut room, mut taken, mut entered) = (0, 0.0, vec![false; rooms.count()]);
        game.run(dungeon, bot, Turn { seed, run: 0 }, &Cancel::default(), |_, arena| {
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
        visited[room].sum += Threat::Sum.of(enemy);
        visited[room].measured += Threat::Measured.of(enemy);
    }
    let counted = (0..rooms.count()).filter(|&room| visitors[room] > 0.0 && rooms.at(dungeon.entrance) != Some(room));
    counted.map(|room| Visited { damage: visited[room].damage / visitors[room], ..visited[room] }).collect()
}

/// The seconds until the first of six enemies comes within striking distance, in a pillared room of 29 by 29. They
/// start along its walls, and are four fifths as fast as the player, who stands in the middle or walks round it.
pub(crate) fn pursuit_seconds(game: &Game, rules: PlayRules, player_moves: bool, seed: u32) -> f32 {
    let (mut room, mut stream) = (hall(29, PlayRules { goal: Goal::KillAll, ..rules }), Stream::new(seed));
    for corner in [[4, 4], [25, 4], [4, 25], [25, 25], [12, 11], [17, 18]].map(Position::from) {
        let pillar = Stroke::Lay { tile: Tile::Wall, area: rectangle([corner, corner.offset(1, 1)]) };
        room.paint(pillar, &mut Default::default()).expect("it only lays tiles");
    }
    room.enemies.extend((0..6).map(|nth| {
        let (along, wall) = (1 + stream.below(29) as u16, [1, 29][nth % 2]);
        striker([50, 50, 31, 50], if nth % 4 < 2 { Position::new(along, wall) } else { Position::new(wall, along) })
    }));
    let mut arena = game.start(&room, Turn { seed, run: 0 });
    let is_reached = (0..ticks_in(LONGEST_PURSUIT)).position(|_| {
        let from_middle = arena.player.body.at - Vec2::splat(15.5);
        let (outward, radius) = (from_middle.normalize_or(Vec2::X), from_middle.length());
        let heading = (outward.perp() + outward * (8.0 - radius).clamp(-2.0, 2.0)).normalize_or_zero();
        arena.step(Input::default().walking(if player_moves { heading } else { Vec2::ZERO }));
        arena
            .foes
            .iter()
            .any(|foe| foe.body.at.distance(arena.player.body.at) <= foe.enemy.stats.attack_distance as f32)
    });
    is_reached.map_or(LONGEST_PURSUIT, |ticks| ticks as f32 * TICK)
}
