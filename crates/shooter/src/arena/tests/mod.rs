//! The arena's rules, tried in small rooms that are drawn in text.

mod bots;
mod fights;
mod gates;
mod guns;
mod melee;
mod rules;
mod species;
mod walls;

use glam::Vec2;
use levelwright_core::testing::TestRecipe;
use levelwright_core::{PlaySeed, Stream};

use super::{Arena, Button, Input};
use crate::dungeon::{Dungeon, Object, ObjectKind, Position, Tiles};
use crate::game::Game;
use crate::species::{Bestiary, TABLE as SPECIES_TABLE};
use crate::{TICKS_PER_SECOND, gun_table};

type Recipe = TestRecipe<crate::dungeon::DungeonGenerator>;

/// Leaves the first species as the only one, and makes it stand still and hold its fire.
const DUMMY: &str = "species.dodger.weight=0 species.shy_inquisitor.weight=0 species.hitman.weight=0 \
    species.dive_bomber.move_speed=0 species.dive_bomber.attack_distance=0";
/// A plain gun that deals 10 a bullet.
const PISTOL: &str = "guns.player.balance=none guns.player.damage=10 guns.player.bullets_per_shot=1 \
    guns.player.burst=off guns.player.star=off guns.player.spread=0 guns.player.recoil=0 guns.player.fire_delay=0.2";

fn recipe(settings: &str) -> Recipe {
    Recipe::of("dungeon", settings)
}

/// Besides the tiles: `@` entrance, `>` exit, `e` enemy, `o` obstacle, `n` nest, `c` chest, `h` health, `a` ammo.
fn dungeon(rows: &[impl AsRef<str>], recipe: &Recipe, seed: u32) -> Dungeon {
    let inputs = &recipe.tables;
    let bestiary = Bestiary::new(inputs.table(&SPECIES_TABLE), inputs.table(&gun_table::TABLE)).unwrap();
    let ground: Vec<String> =
        rows.iter().map(|row| row.as_ref().replace(|symbol| !"# +".contains(symbol), ".")).collect();
    let origin = Position::new(0, 0);
    let tiles = Tiles::from_rows(&ground).unwrap();
    let mut dungeon = Dungeon::bare(tiles, origin, origin);
    for (y, row) in rows.iter().enumerate() {
        for (x, symbol) in row.as_ref().chars().enumerate() {
            let (at, id) = (Position::from_indices([x, y]), (y * 100 + x) as u32);
            let mut put = |kind| dungeon.objects.push(Object { id, ..Object::plain(kind, at) });
            match symbol {
                'o' => put(ObjectKind::Obstacle),
                'n' => put(ObjectKind::Nest),
                'c' => put(ObjectKind::Chest),
                'h' => put(ObjectKind::Health),
                'a' => put(ObjectKind::Ammo),
                '@' => dungeon.entrance = at,
                '>' => dungeon.exit = at,
                'e' => dungeon.enemies.push(bestiary.spawn(id, at, Stream::new(seed).nth(id as usize))),
                _ => {}
            }
        }
    }
    dungeon
}

fn start(dungeon: &Dungeon, recipe: &Recipe, seed: u32) -> Arena {
    Game::new(&recipe.tables).unwrap().arena(dungeon, PlaySeed { seed, run: 0 })
}

/// A corridor between two walls.
fn corridor(row: &str, settings: &str) -> Arena {
    let (wall, recipe) = ("#".repeat(row.len()), recipe(settings));
    start(&dungeon(&[&wall, row, &wall], &recipe, 0), &recipe, 0)
}

/// Holds `buttons` while aiming to the right.
fn hold(arena: &mut Arena, buttons: &[Button], seconds: f32) {
    let input = buttons.iter().fold(Input::default().aimed(Vec2::X), |input, &button| input.with(button, true));
    (0..(seconds * TICKS_PER_SECOND as f32).round() as u32).for_each(|_| arena.step(input));
}
