//! What a game does with Levelwright: load an exported level, or generate one from a recipe.
//!
//!     cargo run --no-default-features --example load_level [LEVEL.ron]

use std::process::ExitCode;

use levelwright::dungeon::{Dungeon, ObjectKind, Position};
use levelwright::{Error, Level, Recipe};

fn main() -> ExitCode {
    let level = match std::env::args_os().nth(1).map_or_else(generate, Level::load) {
        Ok(level) => level,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    println!("{} {}, from seed {}", level.kind().name(), level.id(), level.seed());
    if let Some(dungeon) = level.content().as_dungeon() {
        show(dungeon);
    }
    ExitCode::SUCCESS
}

/// Goes through RON, as a level does on its way from the editor.
fn generate() -> Result<Level, Error> {
    let mut recipe = Recipe::preset("dungeon/halls")?;
    recipe.set("tiles_per_enemy", "40..60")?;
    Level::from_ron(recipe.generate(7)?.to_ron())
}

fn show(dungeon: &Dungeon) {
    for y in 0..dungeon.tiles.height() {
        let row: String = (0..dungeon.tiles.width()).map(|x| symbol(dungeon, Position::new(x, y))).collect();
        println!("{row}");
    }
    for enemy in &dungeon.enemies {
        let prefab = enemy.properties.get("prefab").unwrap_or(&enemy.species);
        println!("spawn {prefab} at {}, {}", enemy.at.x, enemy.at.y);
    }
}

fn symbol(dungeon: &Dungeon, at: Position) -> char {
    match dungeon.objects.iter().find(|object| object.at == at).map(|object| &object.kind) {
        Some(ObjectKind::Obstacle) => 'o',
        Some(ObjectKind::Chest) => '$',
        Some(_) => '*',
        None if at == dungeon.entrance => '<',
        None if at == dungeon.exit => '>',
        None if dungeon.enemies.iter().any(|enemy| enemy.at == at) => 'e',
        None => dungeon.tiles.get(at).symbol(),
    }
}
