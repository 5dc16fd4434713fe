//! Sharing the pool's enemies out among the rooms, so that each room's threat meets its threshold.

use levelwright_core::{Checks, Key, Stream};
use levelwright_learn::genetic::{GeneticProblem, evolve};

use super::duels::Duels;
use super::params::{Enemies, Params};
use crate::dungeon::{Dungeon, Enemy, Position, Room, Rooms, Site, Tile, Tiles, Walk};

/// A room that is to be filled.
#[derive(Clone, Debug)]
pub(super) struct RoomTarget {
    pub threshold: f64,
    /// The threat of the enemies that pins and pieces put in the room.
    pub threat: f64,
    /// The tiles where more enemies can stand.
    pub tiles: Vec<Position>,
}

/// The search for an assignment of enemies to rooms. Each enemy has a gene, which is its room or none.
pub(super) struct Assignment {
    targets: Vec<RoomTarget>,
    threats: Vec<f64>,
    /// The chance that a drawn gene has a room.
    used: f64,
    totals: Vec<(f64, usize)>,
}

impl Assignment {
    pub fn new(targets: Vec<RoomTarget>, threats: Vec<f64>) -> Self {
        let lacking: f64 = targets.iter().map(|target| (target.threshold - target.threat).max(0.0)).sum();
        let used = (lacking / threats.iter().sum::<f64>().max(1.0)).clamp(0.05, 0.95);
        Self { targets, threats, used, totals: Vec::new() }
    }
}

impl GeneticProblem for Assignment {
    type Gene = Option<u16>;

    fn gene_count(&self) -> usize {
        self.threats.len()
    }

    fn draw_gene(&self, stream: &mut Stream) -> Option<u16> {
        stream.chance(self.used).then(|| stream.below(self.targets.len() as u64) as u16)
    }

    /// This is the paper's fitness. An enemy for which its room has no tile left is unused.
    fn fitness(&mut self, genes: &[Option<u16>]) -> f64 {
        self.totals.clear();
        self.totals.extend(self.targets.iter().map(|target| (target.threat, target.tiles.len())));
        for (gene, threat) in genes.iter().zip(&self.threats) {
            if let Some((total, free @ 1..)) = gene.map(|room| &mut self.totals[usize::from(room)]) {
                (*total, *free) = (*total + threat, *free - 1);
            }
        }
        let misses = self.targets.iter().zip(&self.totals).map(|(target, (total, _))| (target.threshold - total).abs());
        1.0 - misses.sum::<f64>() / self.targets.iter().map(|target| target.threshold).sum::<f64>()
    }
}

/// Lists the rooms that have a threshold, and some free tile that `is_allowed`.
pub(super) fn targets(
    site: &Site,
    rooms: &Rooms,
    params: &Enemies,
    duels: &Duels,
    is_allowed: impl Fn(Position) -> bool,
) -> Vec<RoomTarget> {
    let thresholds = thresholds(&site.tiles, site.entrance, rooms, params).into_iter();
    let mut targets: Vec<_> = thresholds
        .map(|threshold| Some(RoomTarget { threshold: threshold?, threat: 0.0, tiles: Vec::new() }))
        .collect();
    for at in site.tiles_for_enemies().into_iter().filter(|&at| is_allowed(at)) {
        rooms.at(at).and_then(|room| targets[room].as_mut()).into_iter().for_each(|target| target.tiles.push(at));
    }
    for enemy in &site.enemies {
        rooms
            .at(enemy.at)
            .and_then(|room| targets[room].as_mut())
            .into_iter()
            .for_each(|target| target.threat += params.threat_of(enemy, duels));
    }
    targets.into_iter().flatten().filter(|target| !target.tiles.is_empty()).collect()
}

pub(super) fn place(
    site: &mut Site,
    targets: Vec<RoomTarget>,
    pool: &[Enemy],
    params: &Params,
    duels: &Duels,
    checks: &Checks,
) {
    let (measure, stream) = (params.enemies.threat, Stream::new(params.enemies.enemies_seed));
    if targets.is_empty() {
        return;
    }
    let pool: Vec<&Enemy> = pool.iter().filter(|enemy| !site.held_ids.contains(&enemy.id)).collect();
    let mut assignment = Assignment::new(targets, pool.iter().map(|enemy| measure.of(enemy, duels)).collect());
    let evolution = evolve(
        &mut assignment,
        &params.search.for_enemies(pool.len()),
        stream.branch(const { Key::new("evolution") }),
        || checks.is_cancelled(),
    );
    for (enemy, gene) in pool.into_iter().zip(evolution.best()) {
        if let Some(tiles) =
            gene.map(|room| &mut assignment.targets[usize::from(room)].tiles).filter(|tiles| !tiles.is_empty())
        {
            let index = stream.branch(const { Key::new("places") }).nth(enemy.id as usize).below(tiles.len() as u64);
            site.add_enemy(Enemy { at: tiles.swap_remove(index as usize), ..enemy.clone() });
        }
    }
}

/// The threshold of each room but the entrance's. It rises with the walk to the room's nearest tile.
fn thresholds(tiles: &Tiles, entrance: Position, rooms: &Rooms, params: &Enemies) -> Vec<Option<f64>> {
    let (walk, mut steps) = (Walk::from(tiles, entrance), vec![None; rooms.count()]);
    for (room, walked) in tiles.iter().filter_map(|(at, _)| Some((rooms.at(at)?, walk.steps_to(at)?))) {
        steps[room] = Some(steps[room].map_or(walked, |known: u32| known.min(walked)));
    }
    let others = steps.iter().flatten().filter(|&&steps| steps > 0);
    let [nearest, farthest] = [others.clone().min(), others.max()].map(|steps| steps.copied().unwrap_or(0));
    let threshold = |(room, steps): (usize, &Option<u32>)| {
        let share =
            f64::from(steps.unwrap_or(farthest).saturating_sub(nearest)) / f64::from((farthest - nearest).max(1));
        (rooms.at(entrance) != Some(room))
            .then(|| (params.room_threshold * (1.0 + share * params.threshold_rise / 100.0)).round())
    };
    steps.iter().enumerate().map(threshold).collect()
}

/// Lists a level's rooms with their threats, and tells each enemy its room. A room that `is_ruled` has no threshold.
pub(super) fn list_rooms(dungeon: &mut Dungeon, rooms: &Rooms, params: &Enemies, duels: &Duels, is_ruled: &[bool]) {
    let thresholds = thresholds(&dungeon.tiles, dungeon.entrance, rooms, params);
    let thresholds = thresholds.into_iter().zip(is_ruled).map(|(threshold, is_ruled)| threshold.filter(|_| !is_ruled));
    dungeon.rooms = (1..).zip(thresholds).map(|(id, threshold)| Room::plain(id, threshold)).collect();
    for (at, _) in dungeon.tiles.iter().filter(|&(_, tile)| tile == Tile::Floor) {
        rooms.at(at).into_iter().for_each(|room| dungeon.rooms[room].tiles.push(at));
    }
    for enemy in &mut dungeon.enemies {
        let room = rooms.at(enemy.at).map(|room| &mut dungeon.rooms[room]);
        enemy.room = room.as_ref().map(|room| room.id);
        room.into_iter().for_each(|room| room.threat += params.threat_of(enemy, duels));
    }
}
