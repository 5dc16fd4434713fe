//! Draws an encounter: each enemy's stats are a hexagon in the colours of its types, over the player's hexagon. The
//! derivation tree of another game's grammar is drawn as a tree.

use glam::Vec2;
use levelwright_core::{Key, PlaneMath, Stream};
use levelwright_rpg::{Encounter, Npc, Stat, Tree};
use resvg::tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Stroke, Transform};

use super::{Palette, Pixmap, Rgb, blank, colour};

/// The size of the picture in drawing units, before it is scaled to pixels.
const SIZE: Vec2 = Vec2::new(120.0, 80.0);
const MAX_PIXELS: u32 = 960;
const MAX_NODES: usize = 2000;

/// Each shipped type has a colour that suits it, and any other type gets one from a hash of its name.
pub fn type_colour(name: &str, palette: &Palette) -> Rgb {
    let [sky, amber, green, pink, yellow, violet, orange] = palette.series;
    match name.to_lowercase().as_str() {
        "ember" => orange,
        "tide" => sky.mixed(violet, 0.4),
        "briar" => green,
        "storm" => yellow,
        "crag" => palette.cover.mixed(amber, 0.3),
        "rime" => sky.mixed(palette.own, 0.45),
        "gale" => sky.mixed(green, 0.5),
        "blight" => pink,
        "gloom" => violet.mixed(pink, 0.25),
        "halo" => amber,
        other => {
            let mut stream = Stream::new(0).branch(Key::new(other));
            let [first, second] = stream.pair_below(palette.series.len(), palette.series.len());
            palette.series[first].mixed(palette.series[second], 0.3)
        }
    }
}

struct Canvas<'a> {
    pixmap: Pixmap,
    scale: f32,
    palette: &'a Palette,
}

pub(super) fn draw(encounter: &Encounter, palette: &Palette, pixels: u32) -> Pixmap {
    let scale = pixels.min(MAX_PIXELS) as f32 / SIZE.x;
    let mut canvas = Canvas { pixmap: blank((SIZE.x * scale) as u32, (SIZE.y * scale) as u32), scale, palette };
    canvas.pixmap.fill(colour(palette.void, 255));
    let rows = encounter.npcs.len().div_ceil(2);
    let cell = SIZE / Vec2::new(encounter.npcs.len().min(2) as f32, rows as f32);
    for (index, npc) in encounter.npcs.iter().enumerate() {
        let centre = cell * (Vec2::new((index % 2) as f32, (index / 2) as f32) + 0.5);
        canvas.npc(npc, encounter.player.as_deref().unwrap_or(npc), centre, cell.min_element() * 0.45);
    }
    encounter.tree.iter().for_each(|tree| canvas.tree(tree));
    canvas.pixmap
}

impl Canvas<'_> {
    /// Each stat is drawn as a share of the player's, which reach four fifths of the way out.
    fn npc(&mut self, npc: &Npc, player: &Npc, centre: Vec2, radius: f32) {
        let hexagon = |reach: &dyn Fn(Stat) -> f32| {
            let mut path = PathBuilder::new();
            for (index, &stat) in Stat::ALL.iter().enumerate() {
                let direction = Vec2::at_angle(index as f32 * std::f32::consts::FRAC_PI_3).turned_by(Vec2::NEG_Y);
                let Vec2 { x, y } = centre + direction * radius * reach(stat).min(1.0);
                if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
            path.close();
            path.finish()
        };
        let reach = |npc: &Npc, stat| 0.8 * npc.stats[stat] as f32 / player.stats[stat] as f32;
        let [first, last] =
            [&npc.types[0], &npc.types[npc.types.len() - 1]].map(|name| type_colour(name, self.palette));
        self.paint(hexagon(&|_| 1.0), self.palette.floor, 255, None);
        self.paint(hexagon(&|stat| reach(player, stat)), self.palette.wall, 255, Some(0.5));
        self.paint(hexagon(&|stat| reach(npc, stat)), first, 190, None);
        self.paint(hexagon(&|stat| reach(npc, stat)), last, 255, Some(1.6));
        for index in 0..npc.affixes.len() {
            let at = centre + Vec2::new(0.85 - 0.25 * index as f32, 0.95) * radius;
            self.paint(PathBuilder::from_circle(at.x, at.y, radius * 0.09), self.palette.treasure, 255, None);
        }
    }

    /// Each node gets a share of its parent's width.
    fn tree(&mut self, root: &Tree) {
        const ROWS: f32 = 5.0;
        let mut open = std::collections::VecDeque::from([(root, 0.0, SIZE.x, 0.0_f32, None::<Vec2>)]);
        let mut dots = Vec::new();
        while let Some((tree, left, width, depth, parent)) = open.pop_front().filter(|_| dots.len() < MAX_NODES) {
            let at = Vec2::new(left + width / 2.0, SIZE.y * (depth.min(ROWS - 1.0) + 0.5) / ROWS);
            let mut edge = PathBuilder::new();
            edge.move_to(at.x, at.y);
            parent.into_iter().for_each(|parent| edge.line_to(parent.x, parent.y));
            self.paint(edge.finish(), self.palette.wall, 255, Some(0.6));
            dots.push((at, tree.text().map_or(self.palette.wall, |text| type_colour(text, self.palette))));
            let share = width / tree.children.len() as f32;
            let children = tree.children.iter().enumerate();
            open.extend(
                children.map(|(index, child)| (child, left + share * index as f32, share, depth + 1.0, Some(at))),
            );
        }
        dots.into_iter().for_each(|(at, rgb)| self.paint(PathBuilder::from_circle(at.x, at.y, 2.2), rgb, 255, None));
    }

    fn paint(&mut self, path: Option<Path>, rgb: Rgb, alpha: u8, width: Option<f32>) {
        let (Some(path), mut paint) = (path, Paint::default()) else { return };
        let transform = Transform::from_scale(self.scale, self.scale);
        paint.set_color(colour(rgb, alpha));
        match width.map(|width| Stroke { width, line_join: LineJoin::Round, ..Stroke::default() }) {
            Some(stroke) => self.pixmap.stroke_path(&path, &paint, &stroke, transform, None),
            None => self.pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None),
        }
    }
}
