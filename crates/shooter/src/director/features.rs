//! What the director looks at in a dungeon, and how to say it in words.

use levelwright_core::{Span, rounded};

use crate::dungeon::{Dungeon, ObjectKind, Tile};

/// The keys of the fourteen inputs in the paper by Prins.
pub const PAPER_INPUTS: [&str; 14] = [
    "floor_percent",
    "wall_percent",
    "empty_percent",
    "longest_horizontal_floor",
    "longest_horizontal_wall",
    "longest_vertical_floor",
    "longest_vertical_wall",
    "largest_square",
    "tiles_per_obstacle",
    "tiles_per_chest",
    "tiles_per_enemy",
    "tiles_per_buff",
    "tiles_per_nest",
    "door_distance",
];
pub const THREAT_INPUT: &str = "enemy_threat";
/// The route and the threat, which a new model looks at beside the paper's inputs.
pub const FURTHER_INPUTS: [&str; 2] = ["path_length", THREAT_INPUT];

/// Estimates an input that is normally a parameter from the content, for a level that lacks that parameter.
pub fn input_from_content(dungeon: &Dungeon, key: &str) -> Option<f64> {
    let tiles = &dungeon.tiles;
    let objects = |kinds: &[ObjectKind]| dungeon.objects.iter().filter(|object| kinds.contains(&object.kind)).count();
    let count = match key {
        "tiles_per_obstacle" => objects(&[ObjectKind::Obstacle]),
        "tiles_per_chest" => objects(&[ObjectKind::Chest]),
        "tiles_per_buff" => objects(&[ObjectKind::Health, ObjectKind::Ammo]),
        "tiles_per_nest" => objects(&[ObjectKind::Nest]),
        "tiles_per_enemy" => dungeon.enemies.len(),
        "door_distance" => {
            let doors = tiles.iter().filter(|&(_, tile)| tile == Tile::Door);
            let doors: Vec<glam::DVec2> = doors.map(|(at, _)| glam::dvec2(at.x.into(), at.y.into())).collect();
            let apart = doors
                .iter()
                .enumerate()
                .flat_map(|(index, door)| doors[..index].iter().map(|other| door.distance(*other)));
            return Some(apart.fold(glam::dvec2(tiles.width().into(), tiles.height().into()).length(), f64::min));
        }
        _ => return None,
    };
    Some(tiles.iter().filter(|(_, tile)| tile.is_walkable()).count() as f64 / count.max(1) as f64)
}

/// Turns any key into words, such as "floor share" or "tiles per enemy".
pub fn label_of(key: &str) -> String {
    key.replace("_percent", " share")
        .replace("longest_horizontal", "horizontal")
        .replace("longest_vertical", "vertical")
        .replace('_', " ")
}

/// Says that a value is above the span's low end and at most its high end. One end may be infinite.
pub(super) fn phrase(key: &str, span: Span) -> String {
    let [low, high] = [span.low, span.high].map(|end| end.is_finite().then(|| rounded(end)));
    if let Some(thing) = key.strip_prefix("tiles_per_") {
        return match (low, high) {
            (Some(low), Some(high)) => format!("one {thing} in {low} to {high} tiles"),
            (Some(low), None) => format!("fewer than one {thing} in {low} tiles"),
            (None, high) => format!("at least one {thing} in {} tiles", high.unwrap_or_default()),
        };
    }
    let (name, unit) = match key.strip_suffix("_percent") {
        Some(name) => (name.replace('_', " "), "%"),
        None if key.starts_with("longest_") => (format!("a {} run", label_of(key)), " tiles"),
        None => (label_of(key), if PAPER_INPUTS.contains(&key) { " tiles" } else { "" }),
    };
    match (low, high) {
        (Some(low), Some(high)) => format!("{name} from {low} to {high}{unit}"),
        (Some(low), None) => format!("{name} above {low}{unit}"),
        (None, high) => format!("{name} up to {}{unit}", high.unwrap_or_default()),
    }
}
