//! Painting a lane with its towers, and a battle on it.

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use levelwright_core::{Colour, Icon};
use levelwright_defence::{Battle, DamageType, Layout, Tower, Walker, World};

use super::{colour_of, symbol_of};
use crate::ui::{Camera, Symbol, art, theme};

/// The sizes of the road, a slot and a unit are in tiles.
const ROAD_WIDTH: f32 = 0.8;
const SLOT_SIZE: f32 = 0.92;
const UNIT_SIZE: f32 = 0.62;
const BOSS_SIZE: f32 = 1.1;
/// The tiles between the marks that show which way a road goes.
const CHEVRON_GAP: f32 = 3.0;

pub(super) struct Board<'a> {
    pub world: &'a World,
    pub painter: Painter,
    pub response: Response,
    to_screen: TSTransform,
    colours: &'static theme::Colours,
}

pub(super) fn to_pos2([x, y]: [f64; 2]) -> Pos2 {
    pos2(x as f32, y as f32)
}

/// The bounding box of the lanes and the slots, in tiles, grown by `margin`.
pub(super) fn bounds(world: &World, margin: f32) -> Rect {
    let points: Vec<Pos2> = world.lane.drawn_paths().flatten().chain(&world.lane.slots).copied().map(to_pos2).collect();
    Rect::from_points(&points).expand(margin)
}

impl<'a> Board<'a> {
    /// Creates a board that fills the space left in `ui`.
    pub fn new(ui: &mut Ui, world: &'a World, bounds: Rect, camera: &mut Camera) -> Self {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Lane"));
        let to_screen =
            camera.follow(ui, &response, bounds.size()) * TSTransform::from_translation(-bounds.min.to_vec2());
        Self { world, painter, response, to_screen, colours: theme::colours(ui.ctx()) }
    }

    pub fn point(&self, position: [f64; 2]) -> Pos2 {
        self.to_screen * to_pos2(position)
    }

    pub fn to_tiles(&self, point: Pos2) -> [f64; 2] {
        let Pos2 { x, y } = self.to_screen.inverse() * point;
        [x.into(), y.into()]
    }

    /// The side of one tile on screen, in points.
    pub fn tile(&self) -> f32 {
        self.to_screen.scaling
    }

    fn on_path(&self, along: f64) -> Pos2 {
        self.point(self.world.track.place(along).to_array())
    }

    pub fn slot_rect(&self, slot: usize) -> Rect {
        Rect::from_center_size(self.point(self.world.lane.slots[slot]), Vec2::splat((SLOT_SIZE * self.tile()).max(6.0)))
    }

    pub fn paint_lane(&self, layout: &Layout) {
        let (palette, tile) = (self.colours.content, self.tile());
        self.paint_roads();
        for (slot, built) in layout.towers().filter(|(_, built)| built.stats(self.world).slow > 0.0) {
            let radius = built.stats(self.world).range as f32 * tile;
            self.painter.circle_filled(self.slot_rect(slot).center(), radius, self.colours.accent.gamma_multiply(0.07));
        }
        self.paint_ends();
        for (slot, built) in layout.0.iter().enumerate() {
            let (rect, radius) = (self.slot_rect(slot), 0.18 * tile);
            let Some(built) = built else {
                let stroke = Stroke::new(1.0, theme::colour(palette.wall).gamma_multiply(0.6));
                self.painter.rect_stroke(rect.shrink(0.08 * tile), radius, stroke, egui::StrokeKind::Inside);
                continue;
            };
            let stats = built.stats(self.world);
            self.painter.rect_filled(rect, radius, self.colours.hovered);
            art::paint(
                &self.painter,
                &stats.name,
                symbol_of(&stats.icon),
                rect.shrink(0.14 * tile),
                self.tower_colour(stats),
            );
            for pip in 0..built.upgrades {
                let centre = rect.right_top() + vec2(-0.06 - 0.24 * pip as f32, 0.06) * tile;
                self.painter.circle(
                    centre,
                    (0.11 * tile).max(2.0),
                    self.colours.marker,
                    Stroke::new(1.0, self.colours.sunken),
                );
            }
        }
    }

    fn road_width(&self) -> f32 {
        (ROAD_WIDTH * self.tile()).max(3.0)
    }

    fn paint_roads(&self) {
        let (palette, width, tile) = (self.colours.content, self.road_width(), self.tile());
        let legs = || {
            self.world
                .lane
                .drawn_paths()
                .flat_map(|path| path.windows(2))
                .map(|ends| [self.point(ends[0]), self.point(ends[1])])
        };
        for [from, to] in legs() {
            self.painter.line_segment([from, to], Stroke::new(width, theme::colour(palette.floor)));
            self.painter.circle_filled(to, width / 2.0, theme::colour(palette.floor));
        }
        let stroke = Stroke::new(1.2, theme::colour(palette.wall).gamma_multiply(0.55));
        for [from, to] in legs().filter(|_| tile > 8.0) {
            let (count, back) =
                (((to - from).length() / (CHEVRON_GAP * tile)).round(), (from - to).normalized() * 0.14 * tile);
            for tip in (0..count as u32).map(|nth| from.lerp(to, (nth as f32 + 0.5) / count)) {
                self.painter.line(vec![tip + back + back.rot90(), tip, tip + back - back.rot90()], stroke);
            }
        }
    }

    /// Marks each lane's entrance and exit. Among several lanes, each has its number where its own road starts.
    fn paint_ends(&self) {
        let (palette, width, dead_ends) = (self.colours.content, self.road_width(), self.world.lane.dead_ends());
        for (index, course) in self.world.track.lanes.iter().enumerate() {
            let exit = if dead_ends.contains(&index) { Symbol::Warning } else { Symbol::Content(Icon::Gem) };
            for (along, symbol, colour) in
                [(course.start, Symbol::Content(Icon::Arch), palette.start), (course.end, exit, palette.enemy)]
            {
                let end = self.on_path(along);
                self.painter.circle_filled(end, width * 0.72, theme::colour(palette.floor));
                symbol.paint(&self.painter, Rect::from_center_size(end, Vec2::splat(width)), theme::colour(colour));
            }
        }
        for (number, path) in (1..).zip(self.world.lane.drawn_paths()).filter(|_| self.world.lane_count() > 1) {
            let start = self.point(path[0]);
            let place = start + (self.point(path[1]) - start).normalized() * 1.25 * width;
            self.painter.circle_filled(place, 0.45 * width, theme::colour(palette.floor));
            let font = FontId::proportional((0.7 * width).clamp(9.0, 18.0));
            self.painter.text(place, Align2::CENTER_CENTER, format!("{number}"), font, theme::colour(palette.start));
        }
    }

    fn tower_colour(&self, stats: &Tower) -> Color32 {
        let palette = self.colours.content;
        match stats.damage_type {
            _ if stats.colour != Colour::Usual => theme::colour(palette.shade(stats.colour, palette.own)),
            _ if !stats.does_damage() => self.colours.weak,
            DamageType::Electric => theme::colour(palette.goal),
            _ => self.colours.text,
        }
    }

    pub fn paint_range(&self, slot: usize, stats: &Tower) {
        let (centre, colour) = (self.slot_rect(slot).center(), self.colours.accent);
        self.painter.circle(
            centre,
            stats.range as f32 * self.tile(),
            colour.gamma_multiply(0.08),
            Stroke::new(1.0, colour),
        );
    }

    /// Returns a unit's point on screen. Unit types are offset sideways, so that they stay visible when they pass.
    fn walker_point(&self, walker: &Walker, blend: f32) -> Pos2 {
        let aside = (walker.unit % 3) as f32 - 1.0;
        self.on_path(walker.along - walker.stride * f64::from(1.0 - blend)) + Vec2::splat(0.13 * aside * self.tile())
    }

    pub fn paint_deaths(&self, ui: &Ui, fallen: &[Walker]) {
        for walker in fallen {
            self.painter.circle_filled(
                self.walker_point(walker, 1.0),
                (0.085 * self.tile()).max(1.5),
                colour_of(ui, &self.world.units, walker.unit).gamma_multiply(0.75),
            );
        }
    }

    /// `blend` goes from the last tick (0) to this one (1).
    pub fn paint_battle(&self, ui: &Ui, layout: &Layout, battle: &Battle, blend: f32) {
        let tile = self.tile();
        for (shot, built) in battle.shots.iter().filter_map(|shot| Some((shot, layout.0[shot.slot]?))) {
            let (stats, hit) = (built.stats(self.world), self.on_path(shot.along));
            let colour = self.tower_colour(stats).gamma_multiply(0.9 - 0.5 * blend);
            self.painter.line_segment([self.slot_rect(shot.slot).center(), hit], Stroke::new(1.5, colour));
            self.painter.circle_filled(hit, stats.splash as f32 * tile, colour.gamma_multiply(0.25));
        }
        for walker in battle.walkers.iter().rev() {
            let (unit, centre, colour) = (
                &self.world.units[walker.unit],
                self.walker_point(walker, blend),
                colour_of(ui, &self.world.units, walker.unit),
            );
            for (_, range) in [(unit.aura, unit.aura_range), (unit.heal, unit.heal_range)]
                .into_iter()
                .filter(|&(strength, _)| strength > 0.0)
            {
                self.painter.circle_stroke(centre, range as f32 * tile, Stroke::new(1.0, colour.gamma_multiply(0.25)));
            }
            let size = if unit.boss { BOSS_SIZE } else { UNIT_SIZE };
            let rect = Rect::from_center_size(centre, Vec2::splat((size * tile).max(6.0)));
            art::paint(&self.painter, &unit.name, symbol_of(&unit.icon), rect, colour);
            let full_health = battle.full_health(walker) as f32;
            if ((walker.health + walker.shield) as f32) < full_health {
                let bar =
                    Align2::CENTER_BOTTOM.anchor_size(rect.center_top() - vec2(0.0, 1.0), vec2(rect.width(), 2.5));
                let part = |amount: f64| bar.with_max_x(bar.left() + bar.width() * amount as f32 / full_health);
                self.painter.rect_filled(bar, 0, self.colours.sunken);
                self.painter.rect_filled(part(walker.health + walker.shield), 0, self.colours.accent);
                self.painter.rect_filled(part(walker.health), 0, theme::colour(self.colours.content.health));
            }
            for (ticks, icon, corner) in [
                (walker.stun_ticks, Icon::Bolt, rect.left_bottom()),
                (walker.burn_ticks, Icon::Torch, rect.right_bottom()),
            ] {
                if ticks > 0 {
                    Symbol::Content(icon).paint(
                        &self.painter,
                        Rect::from_center_size(corner, rect.size() * 0.5),
                        self.colours.error,
                    );
                }
            }
        }
    }
}
