//! The analysis of a dungeon that its overlays and hover details show.

use egui::Ui;
use levelwright_core::rounded;
use levelwright_runtime::Recipe;
use levelwright_shooter::dungeon::{Dungeon, Effect, EffectKind, Enemy, Gates, Position, Room, Rooms, Tile, Walk};
use levelwright_shooter::species::Traits;
use levelwright_tools::picture::Palette;
use levelwright_tools::picture::dungeon::{Mark, gate_mark, marks};

use crate::ui::theme;

pub(super) struct Analysis {
    pub rooms: Rooms,
    pub room_facts: Vec<RoomFacts>,
    walk: Walk,
    /// Walkable tiles that the entrance does not lead to, sorted.
    pub cut_off: Vec<Position>,
    pub route: Vec<Position>,
    gates: Gates,
    /// For each region of a level of a graph, the index of its room.
    listed: Vec<Option<usize>>,
}

pub(super) struct RoomFacts {
    /// Its first tile in reading order, and the one nearest to its centre.
    pub first: Position,
    pub middle: Position,
    pub area: usize,
}

impl RoomFacts {
    fn of(tiles: &[Position]) -> Self {
        let point = |at: &Position| egui::vec2(at.x.into(), at.y.into());
        let centre = tiles.iter().map(point).fold(egui::Vec2::ZERO, |sum, at| sum + at) / tiles.len() as f32;
        let middle =
            tiles.iter().min_by(|a, b| (point(a) - centre).length_sq().total_cmp(&(point(b) - centre).length_sq()));
        Self { first: tiles[0], middle: *middle.unwrap_or(&tiles[0]), area: tiles.len() }
    }
}

impl Analysis {
    pub fn of(dungeon: &Dungeon) -> Self {
        let (rooms, walk) = (Rooms::of(&dungeon.tiles), Walk::from(&dungeon.tiles, dungeon.entrance));
        let mut floors = vec![Vec::new(); rooms.count()];
        for (at, _) in dungeon.tiles.iter().filter(|(_, tile)| *tile == Tile::Floor) {
            rooms.at(at).into_iter().for_each(|room| floors[room].push(at));
        }
        let room_facts = floors.iter().map(|tiles| RoomFacts::of(tiles)).collect();
        let unreached = dungeon.tiles.iter().filter(|&(at, tile)| tile.is_walkable() && walk.steps_to(at).is_none());
        let mut cut_off: Vec<Position> = unreached.map(|(at, _)| at).collect();
        cut_off.sort();
        let route = if dungeon.is_planned() { dungeon.winning_walk().tiles } else { walk.way_back(dungeon.exit) };
        Self { listed: dungeon.listed_rooms(&rooms), gates: dungeon.gates(), rooms, room_facts, cut_off, route, walk }
    }

    /// A region's name in its graph, or else its number. A corridor has neither.
    pub fn name_of(&self, dungeon: &Dungeon, region: usize) -> Option<String> {
        if dungeon.is_planned() { dungeon.rooms[self.listed[region]?].name() } else { Some((region + 1).to_string()) }
    }

    pub fn gate_marks<'a>(&'a self, palette: &'a Palette) -> impl Iterator<Item = Mark<'a>> {
        let keys = Vec::from_iter(self.gates.keys.iter().map(|(name, _)| &**name));
        self.gates.gates.iter().map(move |gate| gate_mark(gate, &keys, palette))
    }
}

pub(super) fn details_ui(ui: &mut Ui, recipe: &Recipe, dungeon: &Dungeon, analysis: &Analysis, at: Position) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for mark in marks(dungeon, theme::colours(ui.ctx()).content).filter(|mark| mark.at == at) {
        ui.label(theme::bold(mark.name));
        if let Some(name) = mark.rule {
            let rule = recipe.placement_rules().unwrap_or_default().iter().find(|rule| rule.name == name);
            let help = if rule.is_some() { "Click to see it." } else { "The recipe no longer has it." };
            ui.label(
                theme::note(format!("Placed by the rule \"{name}\". {help}")).color(theme::colours(ui.ctx()).marker),
            );
        }
        for (key, text) in mark.properties.iter().flat_map(|properties| properties.iter()) {
            ui.label(format!("{key}: {text}"));
        }
    }
    for enemy @ Enemy { stats, .. } in dungeon.enemies.iter().filter(|enemy| enemy.at == at) {
        let [health, speed] =
            [stats.health * enemy.strength, stats.move_speed].map(|stat| rounded(stat * dungeon.difficulty));
        let speed = if enemy.traits().stands_still { "stands still".to_owned() } else { format!("{speed} tiles/s") };
        ui.label(format!("{health} health, {speed}, threat {}", rounded(enemy.threat())));
        ui.label(weapon_of(enemy, dungeon.difficulty * enemy.strength));
        traits_of(enemy).into_iter().for_each(|line| drop(ui.label(line)));
    }
    let effects = dungeon.objects.iter().filter(|object| object.at == at).filter_map(|object| object.effect);
    effects.for_each(|effect| drop(ui.label(effect_text(effect))));
    for door in dungeon.doors.iter().filter(|door| door.at == at) {
        let from = dungeon.rooms.iter().find(|room| Some(room.id) == door.one_way_from).and_then(Room::name);
        let lines = [
            door.lock.as_ref().map(|key| format!("Locked: it needs the key {key}")),
            door.secret.then(|| "Secret".to_owned()),
        ];
        lines
            .into_iter()
            .chain([from.map(|room| format!("It opens only from {room}"))])
            .flatten()
            .for_each(|line| drop(ui.label(theme::bold(line))));
    }
    let tile = match dungeon.tiles.get(at) {
        Tile::Door => "Door",
        Tile::Floor => "Floor",
        _ => "Wall",
    };
    ui.label(format!("{tile} at [{}, {}]", at.x, at.y));
    if let Some(room) = analysis.rooms.at(at) {
        let name = analysis.name_of(dungeon, room).map_or("A corridor".to_owned(), |name| format!("Room {name}"));
        ui.weak(format!("{name}, of {} tiles", analysis.room_facts[room].area));
        match analysis.listed[room].map(|room| &dungeon.rooms[room]) {
            Some(Room { role: Some(role), threat, .. }) => {
                drop(ui.weak(format!("Its role is {role}, and its threat {}", rounded(*threat))))
            }
            _ if dungeon.is_planned() => {}
            _ => dungeon.rooms.get(room).into_iter().for_each(|room| drop(ui.weak(super::graph::threat_of(room)))),
        }
    }
    if let Some(steps) = analysis.walk.steps_to(at) {
        ui.weak(format!("{steps} {} from the entrance", if steps == 1 { "step" } else { "steps" }));
    }
}

/// `factor` multiplies the damage.
pub(super) fn weapon_of(enemy: &Enemy, factor: f64) -> String {
    let blow = |damage: f64, seconds| format!("Strikes for {} every {} s", rounded(damage * factor), rounded(seconds));
    let shots = enemy.gun.iter().map(|gun| {
        format!(
            "{}: {} a bullet, within {} tiles",
            gun.name,
            rounded(gun.damage * factor),
            rounded(enemy.stats.attack_distance)
        )
    });
    let of_pool = enemy.attributes.map(|attributes| blow(attributes.blow(), attributes.seconds_per_blow()));
    let of_species = enemy.strike.map(|strike| blow(strike.damage, strike.wind_up + strike.delay));
    shots.chain(of_pool).chain(of_species).collect::<Vec<_>>().join("\n")
}

fn traits_of(enemy: &Enemy) -> Vec<String> {
    let Traits { tags, drops, summons, phase, .. } = enemy.traits();
    let lines = [
        (!tags.is_empty()).then(|| format!("Tags: {}", tags.join(", "))),
        drops.as_ref().map(|drops| format!("Drops {} ({}%)", drops.things.join(", "), rounded(drops.chance))),
        summons
            .as_ref()
            .map(|own| format!("Summons {} × {} every {} s", own.count, own.species.join(" or "), rounded(own.delay))),
        phase.map(|phase| format!("Changes below {}% of its health", rounded(phase.health))),
    ];
    lines.into_iter().flatten().collect()
}

pub(super) fn effect_text(Effect { kind, amount, delay, price, hidden, .. }: Effect) -> String {
    let amount = rounded(amount);
    let does = match kind {
        EffectKind::Damage if delay > 0.0 => format!("{amount} damage every {} s", rounded(delay)),
        EffectKind::Damage => format!("{amount} damage, once"),
        EffectKind::Slow => format!("{amount}% slower"),
        EffectKind::Heal => format!("{amount} health"),
        EffectKind::Ammo => format!("{amount} rounds"),
        _ => format!("An upgrade of {amount}%"),
    };
    let price = if price > 0 { format!(" for {price} gems") } else { String::new() };
    format!("{does}{price}{}", if hidden { ", hidden" } else { "" })
}
