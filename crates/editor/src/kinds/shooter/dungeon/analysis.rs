//! The analysis of a dungeon that its overlays and hover details show.

use egui::Ui;
use levelwright_core::rounded;
use levelwright_shooter::dungeon::{Dungeon, Enemy, Position, Rooms, Tile, Walk};
use levelwright_tools::picture::dungeon::marks;

use crate::ui::theme;

pub(super) struct Analysis {
    pub rooms: Rooms,
    /// For each room, its first tile in reading order and its area.
    pub room_facts: Vec<(Position, usize)>,
    walk: Walk,
    /// Walkable tiles that the entrance does not lead to, sorted.
    pub cut_off: Vec<Position>,
    pub route: Vec<Position>,
}

impl Analysis {
    pub fn of(dungeon: &Dungeon) -> Self {
        let (rooms, walk) = (Rooms::of(&dungeon.tiles), Walk::from(&dungeon.tiles, dungeon.entrance));
        let mut room_facts: Vec<(Position, usize)> = Vec::new();
        for (at, room) in dungeon
            .tiles
            .iter()
            .filter(|(_, tile)| *tile == Tile::Floor)
            .filter_map(|(at, _)| Some((at, rooms.at(at)?)))
        {
            if room == room_facts.len() {
                room_facts.push((at, 0));
            }
            room_facts[room].1 += 1;
        }
        let unreached = dungeon.tiles.iter().filter(|&(at, tile)| tile.is_walkable() && walk.steps_to(at).is_none());
        let mut cut_off: Vec<Position> = unreached.map(|(at, _)| at).collect();
        cut_off.sort();
        Self { rooms, room_facts, cut_off, route: walk.way_back(dungeon.exit), walk }
    }
}

pub(super) fn details_ui(ui: &mut Ui, dungeon: &Dungeon, analysis: &Analysis, at: Position) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for mark in marks(dungeon, theme::colours(ui.ctx()).content).filter(|mark| mark.at == at) {
        ui.label(theme::bold(mark.name));
        for (key, text) in mark.properties.iter().flat_map(|properties| properties.iter()) {
            ui.label(format!("{key}: {text}"));
        }
    }
    for enemy @ Enemy { stats, .. } in dungeon.enemies.iter().filter(|enemy| enemy.at == at) {
        let [health, speed] = [stats.health, stats.move_speed].map(|stat| rounded(stat * dungeon.difficulty));
        ui.label(format!("{health} health, {speed} tiles/s"));
        ui.label(weapon_of(enemy, dungeon.difficulty));
    }
    let tile = match dungeon.tiles.get(at) {
        Tile::Door => "Door",
        Tile::Floor => "Floor",
        _ => "Wall",
    };
    ui.label(format!("{tile} at [{}, {}]", at.x, at.y));
    if let Some(room) = analysis.rooms.at(at) {
        ui.weak(format!("Room {}, of {} tiles", room + 1, analysis.room_facts[room].1));
        dungeon.rooms.get(room).into_iter().for_each(|room| drop(ui.weak(super::graph::threat_of(room))));
    }
    if let Some(steps) = analysis.walk.steps_to(at) {
        ui.weak(format!("{steps} {} from the entrance", if steps == 1 { "step" } else { "steps" }));
    }
}

pub(super) fn weapon_of(enemy: &Enemy, difficulty: f64) -> String {
    match (&enemy.gun, enemy.attributes) {
        (Some(gun), _) => format!("{}, fired within {} tiles", gun.name, rounded(enemy.stats.attack_distance)),
        (None, Some(strikes)) => format!(
            "Strikes for {} every {} s",
            rounded(strikes.blow() * difficulty),
            rounded(strikes.seconds_per_blow())
        ),
        (None, None) => "Unarmed".to_owned(),
    }
}
