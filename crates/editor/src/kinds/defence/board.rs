//! Painting a lane with its towers, and a battle on it.

use egui::emath::TSTransform;
use egui::{Align2, Color32, Painter, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};
use levelwright_core::Icon;
use levelwright_defence::{Battle, DamageType, Layout, Tower, Walker, World};

use super::{colour_of, symbol_of};
use crate::ui::{Camera, Symbol, theme};

/// The sizes of the road, a slot and a unit are in tiles.
const ROAD_WIDTH: f32 = 0.8;
const SLOT_SIZE: f32 = 0.92;
const UNIT_SIZE: f32 = 0.62;

pub(super) struct Board<'a> {
    pub world: &'a World,
    pub painter: Painter,
    pub response: Response,
    to_screen: TSTransform,
    colours: &'static theme::Colours,
}

fn to_pos2([x, y]: [f64; 2]) -> Pos2 {
    pos2(x as f32, y as f32)
}

/// The bounding box of the path and the slots, in tiles, grown by `margin`.
pub(super) fn bounds(world: &World, margin: f32) -> Rect {
    let points: Vec<Pos2> = world.lane.path.iter().chain(&world.lane.slots).copied().map(to_pos2).collect();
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
        let corners: Vec<Pos2> = self.world.lane.path.iter().map(|&corner| self.point(corner)).collect();
        let (road, width) = (theme::colour(palette.floor), (ROAD_WIDTH * tile).max(3.0));
        for (&from, &to) in corners.iter().zip(corners.iter().skip(1)) {
            self.painter.line_segment([from, to], Stroke::new(width, road));
            self.painter.circle_filled(to, width / 2.0, road);
        }
        for (slot, built) in layout.towers().filter(|(_, built)| built.stats(self.world).slow > 0.0) {
            let radius = built.stats(self.world).range as f32 * tile;
            self.painter.circle_filled(self.slot_rect(slot).center(), radius, self.colours.accent.gamma_multiply(0.07));
        }
        for (&end, icon, colour) in corners
            .first()
            .map(|end| (end, Icon::Arch, palette.start))
            .into_iter()
            .chain(corners.last().map(|end| (end, Icon::Gem, palette.enemy)))
        {
            self.painter.circle_filled(end, width * 0.72, road);
            Symbol::Content(icon).paint(
                &self.painter,
                Rect::from_center_size(end, Vec2::splat(width)),
                theme::colour(colour),
            );
        }
        for (slot, built) in layout.0.iter().enumerate() {
            let (rect, radius) = (self.slot_rect(slot), 0.18 * tile);
            let Some(built) = built else {
                let stroke = Stroke::new(1.0, theme::colour(palette.wall).gamma_multiply(0.6));
                self.painter.rect_stroke(rect.shrink(0.08 * tile), radius, stroke, egui::StrokeKind::Inside);
                continue;
            };
            let stats = built.stats(self.world);
            self.painter.rect_filled(rect, radius, self.colours.hovered);
            symbol_of(&stats.icon).paint(&self.painter, rect.shrink(0.14 * tile), self.tower_colour(stats));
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

    fn tower_colour(&self, stats: &Tower) -> Color32 {
        match stats.damage_type {
            _ if !stats.does_damage() => self.colours.weak,
            DamageType::Electric => theme::colour(self.colours.content.goal),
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
                colour_of(ui, walker.unit).gamma_multiply(0.75),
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
            let (unit, centre, colour) =
                (&self.world.units[walker.unit], self.walker_point(walker, blend), colour_of(ui, walker.unit));
            if unit.aura > 0.0 {
                self.painter.circle_stroke(
                    centre,
                    unit.aura_range as f32 * tile,
                    Stroke::new(1.0, colour.gamma_multiply(0.25)),
                );
            }
            let rect = Rect::from_center_size(centre, Vec2::splat((UNIT_SIZE * tile).max(6.0)));
            symbol_of(&unit.icon).paint(&self.painter, rect, colour);
            let full_health = (unit.health + unit.shield) as f32;
            if walker.health + walker.shield < unit.health + unit.shield {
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
