//! Draws a dungeon. The editor's canvas uses the same marks and colours.

use levelwright_shooter::BODY_RADIUS;
use std::collections::HashMap;

use levelwright_core::{Colour, Icon, Properties, is_same_name};
use levelwright_shooter::dungeon::{Dungeon, Enemy, Gate, Object, ObjectKind, Position, Thing, Tile, Tiles};
use resvg::tiny_skia::{ColorU8, PremultipliedColorU8};

use super::{Palette, Pixmap, Rgb, blank, icons};
use crate::art::{self, Art, Stamps};

/// Below this many pixels per tile, an icon is illegible and a dot is drawn instead.
const MIN_ICON_PIXELS: u32 = 9;
const MAX_TILE_PIXELS: u32 = 32;

#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub name: &'a str,
    pub at: Position,
    pub icon: Icon,
    pub colour: Rgb,
    /// A landmark is drawn as a filled tile with the icon cut out, so that it stands out.
    pub is_landmark: bool,
    /// Its width in tiles, which is 1 for all but large and small enemies.
    pub scale: f32,
    pub properties: Option<&'a Properties>,
    /// The name of the placement rule that put it there.
    pub rule: Option<&'a str>,
}

impl<'a> Mark<'a> {
    fn of_ends(entrance: Position, exit: Position, palette: &Palette) -> [Self; 2] {
        let landmark = |name, at, icon, colour| Self {
            name,
            at,
            icon,
            colour,
            is_landmark: true,
            scale: 1.0,
            properties: None,
            rule: None,
        };
        [landmark("entrance", entrance, Icon::Arch, palette.start), landmark("exit", exit, Icon::Ladder, palette.goal)]
    }

    pub fn of_object(Object { kind, at, icon, properties, colour, rule, .. }: &'a Object, palette: &Palette) -> Self {
        let (usual, usual_colour) = look(kind, palette);
        Self {
            name: kind.name(),
            at: *at,
            icon: icon.unwrap_or(usual),
            colour: palette.shade(*colour, usual_colour),
            is_landmark: false,
            scale: 1.0,
            rule: rule.as_deref(),
            properties: Some(properties),
        }
    }

    pub fn of_enemy(enemy @ Enemy { species, at, icon, properties, rule, .. }: &'a Enemy, palette: &Palette) -> Self {
        Self {
            name: species,
            at: *at,
            icon: *icon,
            colour: palette.shade(enemy.traits().colour, palette.enemy),
            is_landmark: false,
            // An icon has a margin round the body, which stays the same at any size.
            scale: enemy.traits().size as f32 + 1.0 - 2.0 * BODY_RADIUS,
            rule: rule.as_deref(),
            properties: Some(properties),
        }
    }
}

pub fn marks<'a>(dungeon: &'a Dungeon, palette: &'a Palette) -> impl Iterator<Item = Mark<'a>> {
    let keys = dungeon.key_names();
    let objects = dungeon.objects.iter().map(move |object| match &object.key {
        Some(name) => Mark {
            name,
            icon: Icon::Key,
            colour: key_colour(&keys, name, palette),
            is_landmark: true,
            ..Mark::of_object(object, palette)
        },
        None => Mark::of_object(object, palette),
    });
    let enemies = dungeon.enemies.iter().map(|enemy| Mark::of_enemy(enemy, palette));
    Mark::of_ends(dungeon.entrance, dungeon.exit, palette).into_iter().chain(objects).chain(enemies)
}

/// `keys` are the names of all of a level's or a graph's keys. A key has the colour that its name suggests or else
/// hashes to, unless an earlier name in the alphabet has taken that.
pub fn key_colour(keys: &[&str], name: &str, palette: &Palette) -> Rgb {
    const SHADES: [(Colour, &[&str]); 8] = [
        (Colour::Yellow, &["yellow", "gold"]),
        (Colour::Grey, &["grey", "silver", "small"]),
        (Colour::Red, &["red", "ruby", "boss"]),
        (Colour::Green, &["green", "jade"]),
        (Colour::Blue, &["blue"]),
        (Colour::Pink, &["pink"]),
        (Colour::Purple, &["purple"]),
        (Colour::Teal, &["teal"]),
    ];
    let suggested = |key: &str| SHADES.iter().position(|(_, words)| words.iter().any(|word| is_same_name(word, key)));
    let (mut keys, mut taken) = (keys.to_vec(), Vec::new());
    keys.sort_by_key(|key| (suggested(key).is_none(), *key));
    for key in keys {
        let wanted = suggested(key).unwrap_or_else(|| key.bytes().map(usize::from).sum::<usize>() % SHADES.len());
        let shade =
            (wanted..wanted + SHADES.len()).map(|shade| shade % SHADES.len()).find(|shade| !taken.contains(shade));
        if is_same_name(key, name) {
            return palette.shade(SHADES[shade.unwrap_or(wanted)].0, palette.treasure);
        }
        taken.extend(shade);
    }
    palette.treasure
}

/// Returns a mark for each door that is locked, secret or one-way. A one-way door's arrow points from its side.
pub fn gate_marks<'a>(dungeon: &'a Dungeon, palette: &'a Palette) -> impl Iterator<Item = Mark<'a>> {
    let keys = dungeon.key_names();
    dungeon.gates().gates.into_iter().map(move |gate| gate_mark(&gate, &keys, palette))
}

pub fn gate_mark(gate: &Gate, keys: &[&str], palette: &Palette) -> Mark<'static> {
    let arrows = [Icon::ArrowLeft, Icon::ArrowUp, Icon::ArrowRight, Icon::ArrowDown];
    let arrow =
        gate.at.neighbours().into_iter().zip(arrows).find(|&(side, _)| Some(side) == gate.from).map(|(_, arrow)| arrow);
    let (name, icon, colour) = match (gate.lock, arrow) {
        (Some(key), _) => ("locked door", arrow.unwrap_or(Icon::Padlock), key_colour(keys, keys[key], palette)),
        _ if gate.is_secret => ("secret door", arrow.unwrap_or(Icon::Eye), palette.spin),
        _ => ("one-way door", arrow.unwrap_or(Icon::Arch), palette.door),
    };
    Mark { name, at: gate.at, icon, colour, is_landmark: true, scale: 1.0, properties: None, rule: None }
}

pub fn mark_of<'a>(thing: &'a Thing, palette: &Palette) -> Mark<'a> {
    let [entrance, exit] = Mark::of_ends(Position::new(0, 0), Position::new(0, 0), palette);
    match thing {
        Thing::Entrance => entrance,
        Thing::Exit => exit,
        Thing::Object(object) => Mark::of_object(object, palette),
        Thing::Enemy(enemy) => Mark::of_enemy(enemy, palette),
    }
}

pub fn look(kind: &ObjectKind, palette: &Palette) -> (Icon, Rgb) {
    match kind {
        ObjectKind::Obstacle => (Icon::Crate, palette.cover),
        ObjectKind::Chest => (Icon::Chest, palette.treasure),
        ObjectKind::Health => (Icon::Cross, palette.health),
        ObjectKind::Ammo => (Icon::Bullets, palette.ammo),
        ObjectKind::Nest => (Icon::Eggs, palette.spawner),
        _ => (Icon::Star, palette.own),
    }
}

pub fn tile_colour(tile: Tile, palette: &Palette) -> Rgb {
    match tile {
        Tile::Wall => palette.wall,
        Tile::Floor => palette.floor,
        Tile::Door => palette.door,
        _ => palette.void,
    }
}

pub(crate) fn draw(dungeon: &Dungeon, art: &Art, palette: &Palette, pixels: u32) -> Pixmap {
    if let Some(set) = &art.tiles {
        return art::draw(dungeon, art, set, palette, pixels);
    }
    let longer_side = dungeon.tiles.width().max(dungeon.tiles.height());
    let size = (pixels / u32::from(longer_side)).clamp(1, MAX_TILE_PIXELS);
    let mut canvas = Canvas::of(&dungeon.tiles, palette, size);
    let inset = size / 10;
    let (mut stamps, mut sprites) = (HashMap::new(), Stamps::new(art, palette, size));
    for mark in marks(dungeon, palette).chain(gate_marks(dungeon, palette)) {
        if art.sprite(mark.name).is_some() {
            let sprite = sprites.of(&mark);
            art::pixels::blend(&mut canvas.pixmap, sprite.pixmap(), Stamps::corner(mark.at, size, sprite.size()));
            continue;
        }
        if mark.is_landmark || size < MIN_ICON_PIXELS {
            canvas.fill(mark.at, [if mark.is_landmark { 0 } else { size / 5 }; 2], mark.colour);
        }
        if size >= MIN_ICON_PIXELS {
            let colour = if mark.is_landmark { palette.floor } else { mark.colour };
            let side = (size as f32 * mark.scale).round() as u32 - 2 * inset;
            let stamp =
                stamps.entry((mark.icon, colour, side)).or_insert_with(|| icons::tinted(mark.icon, colour, side));
            let [x, y] =
                [mark.at.x, mark.at.y].map(|tile| (u32::from(tile) * size) as i32 + (size as i32 - side as i32) / 2);
            art::pixels::blend(&mut canvas.pixmap, stamp, [x, y]);
        }
    }
    canvas.pixmap
}

struct Canvas {
    pixmap: Pixmap,
    tile_pixels: u32,
}

impl Canvas {
    fn of(tiles: &Tiles, palette: &Palette, tile_pixels: u32) -> Self {
        let pixmap = blank(u32::from(tiles.width()) * tile_pixels, u32::from(tiles.height()) * tile_pixels);
        let mut canvas = Self { pixmap, tile_pixels };
        let (side, width) = (tile_pixels as usize, canvas.pixmap.width() as usize);
        let has_bars = tile_pixels >= MIN_ICON_PIXELS;
        for (y, band) in (0..).zip(canvas.pixmap.pixels_mut().chunks_exact_mut(side * width)) {
            for (x, pixels) in (0..).zip(band[..width].chunks_exact_mut(side)) {
                let tile = Some(tiles.get(Position::new(x, y))).filter(|&tile| tile != Tile::Door || !has_bars);
                pixels.fill(opaque(tile_colour(tile.unwrap_or(Tile::Floor), palette)));
            }
            (1..side).for_each(|row| band.copy_within(..width, row * width));
        }
        let thin = tile_pixels * 3 / 10;
        for (at, _) in tiles.iter().filter(|&(_, tile)| tile == Tile::Door && has_bars) {
            canvas.fill(at, if tiles.door_leads_across(at) { [thin, 0] } else { [0, thin] }, palette.door);
        }
        canvas
    }

    /// Fills a tile, except for a horizontal and a vertical margin in pixels.
    fn fill(&mut self, at: Position, margins: [u32; 2], colour: Rgb) {
        let colour = opaque(colour);
        let stretch = |tile: u16, margin: u32| {
            let start = u32::from(tile) * self.tile_pixels;
            (start + margin) as usize..(start + self.tile_pixels - margin) as usize
        };
        let (columns, rows, width) =
            (stretch(at.x, margins[0]), stretch(at.y, margins[1]), self.pixmap.width() as usize);
        for y in rows {
            self.pixmap.pixels_mut()[y * width..][columns.clone()].fill(colour);
        }
    }
}

fn opaque(colour: Rgb) -> PremultipliedColorU8 {
    let [red, green, blue] = colour.channels();
    ColorU8::from_rgba(red, green, blue, 255).premultiply()
}
