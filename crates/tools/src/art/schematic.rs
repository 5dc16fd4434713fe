//! The tile set that a map has without any art: one tile for each meaning, as the schematic view draws it.

use std::sync::LazyLock;

use levelwright_core::Stream;
use levelwright_shooter::dungeon::{Dungeon, Object, ObjectKind, Position, Tile, Tiles};
use levelwright_shooter::species::Species;

use super::{Art, Image, TileSet, TileUse, Use};
use crate::picture::{self, Palette};

pub(crate) const FILE: &str = "levelwright-tiles.png";
pub(crate) const SIDE: u32 = 32;
/// The tiles' classes, in order. A map counts them from 1.
pub(crate) const CLASSES: [&str; 12] =
    ["wall", "floor", "door", "entrance", "exit", "obstacle", "chest", "health", "ammo", "nest", "enemy", "object"];

pub(crate) fn id_of_class(class: &str) -> u32 {
    (1..).zip(CLASSES).find(|&(_, known)| known == class).map_or(0, |(id, _)| id)
}

pub(crate) fn id_of(tile: Tile) -> u32 {
    (1..).zip([Tile::Wall, Tile::Floor, Tile::Door]).find(|&(_, known)| known == tile).map_or(0, |(id, _)| id)
}

pub(crate) fn tile_set() -> &'static TileSet {
    static SET: LazyLock<TileSet> = LazyLock::new(|| {
        let at = |class: &str| Position::new(id_of_class(class) as u16 - 1, 0);
        let mut sheet = Dungeon::bare(Tiles::empty(CLASSES.len(), 1), at("entrance"), at("exit"));
        CLASSES.into_iter().for_each(|class| sheet.tiles.set(at(class), Tile::Floor));
        sheet.tiles.set(at("wall"), Tile::Wall);
        sheet.tiles.set(at("door"), Tile::Door);
        let kinds = ObjectKind::BUILT_IN.into_iter().chain([ObjectKind::Own("object".into())]);
        sheet.objects.extend(kinds.map(|kind| Object::plain(kind.clone(), at(kind.name()))));
        sheet.enemies.push(Species::shipped("enemy").spawn(0, at("enemy"), Stream::new(0)));
        let image = picture::dungeon::draw(&sheet, &Art::default(), &Palette::DARK, SIDE * CLASSES.len() as u32);
        TileSet {
            uses: (0..3).zip(CLASSES).map(|(tile, class)| TileUse::plain(tile, Use::of_class(class))).collect(),
            tiled_details: (0..)
                .zip(CLASSES)
                .map(|(id, class): (u32, _)| format!("  <tile id=\"{id}\" type=\"{class}\"/>\n"))
                .collect(),
            ..TileSet::bare("levelwright", Image::of(image), SIDE)
        }
    });
    &SET
}
