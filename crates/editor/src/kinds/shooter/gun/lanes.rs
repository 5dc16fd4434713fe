//! One lane of the firing range: the shooter at the foot, firing up at a target.

use egui::{Align2, Label, Rect, RichText, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use levelwright_core::rounded;
use levelwright_shooter::gun::{BULLET_RADIUS, DISTANCES};
use levelwright_shooter::{BODY_RADIUS, TICK};
use levelwright_tools::picture::gun::bullet_colour;

use super::ComparedGun;
use crate::ui::theme;

/// The lane's length, and the part of it behind the shooter, are in tiles.
const LENGTH: f32 = 12.6;
const BEHIND: f32 = 1.3;
const TRAIL_SECONDS: f32 = 0.25;
const FOOTER_HEIGHT: f32 = 34.0;

pub(super) fn ui(ui: &mut Ui, compared: &ComparedGun, blend: f32) {
    let (colours, lane) = (theme::colours(ui.ctx()), &compared.lane);
    let size = ui.available_size() - vec2(0.0, FOOTER_HEIGHT);
    let (response, painter) = ui.allocate_painter(size.max(egui::Vec2::splat(20.0)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("Lane of {}", compared.name())));
    let (rect, tint) = (response.rect, compared.colour(colours));
    painter.rect(
        rect,
        6,
        theme::colour(colours.content.floor).gamma_multiply(0.6),
        Stroke::new(1.0, tint.gamma_multiply(0.6)),
        StrokeKind::Inside,
    );
    let scale = rect.height() / LENGTH;
    let point = |at: glam::Vec2| pos2(rect.center().x + at.y * scale, rect.bottom() - (at.x + BEHIND) * scale);
    for distance in DISTANCES {
        let y = point(glam::vec2(distance, 0.0)).y;
        painter.hline(rect.x_range().shrink(1.0), y, Stroke::new(1.0, colours.hovered));
        painter.text(
            pos2(rect.left() + 5.0, y - 1.0),
            Align2::LEFT_BOTTOM,
            distance,
            theme::small_font(),
            colours.weak,
        );
    }

    let is_hit = lane.last_hit_seconds.is_some_and(|hit| lane.seconds - hit < 0.1);
    let (target, enemy) =
        (point(lane.target.at(lane.seconds + (blend - 1.0) * TICK)), theme::colour(colours.content.enemy));
    painter.circle(
        target,
        BODY_RADIUS * scale,
        enemy.gamma_multiply(if is_hit { 1.0 } else { 0.2 }),
        Stroke::new(1.5, enemy),
    );
    let colour = theme::colour(bullet_colour(lane.gun.rgb(), colours.content));
    for tracer in &lane.bullets {
        let age = (tracer.age + (blend - 1.0) * TICK).max(0.0);
        let trail = (0..=8).map(|step| point(tracer.flight.at((age - TRAIL_SECONDS * step as f32 / 8.0).max(0.0))));
        let mut trail: Vec<_> = trail.collect();
        // A new bullet's trail repeats the muzzle's point, and a segment of zero length has no direction.
        trail.dedup();
        painter.add(Shape::line(trail, Stroke::new(1.5, colour.gamma_multiply(0.3))));
        painter.circle_filled(point(tracer.flight.at(age)), (1.3 * BULLET_RADIUS * scale).max(2.0), colour);
    }
    painter.circle_stroke(point(glam::Vec2::ZERO), BODY_RADIUS * scale, Stroke::new(1.0, colours.hovered));
    painter.line_segment(
        [point(lane.shooter), point(lane.shooter + lane.aim * 0.65)],
        Stroke::new(0.16 * scale, colours.text),
    );
    painter.circle_filled(point(lane.shooter), BODY_RADIUS * scale, tint);

    let gauge =
        Rect::from_min_size(rect.left_bottom() + vec2(6.0, -9.0), vec2((rect.width() / 2.0 - 22.0).max(8.0), 4.0));
    let reloading = lane.trigger.reload_progress(&lane.gun);
    let share = reloading.unwrap_or(lane.trigger.rounds as f32 / lane.gun.magazine as f32);
    painter.rect_filled(gauge, 1, colours.hovered);
    painter.rect_filled(gauge.with_max_x(gauge.left() + gauge.width() * share), 1, colours.weak);
    let ammo = reloading.map_or(lane.trigger.rounds.to_string(), |_| "reload".to_owned());
    painter.text(gauge.left_top(), Align2::LEFT_BOTTOM, ammo, egui::FontId::proportional(10.0), colours.weak);

    ui.spacing_mut().item_spacing.y = 1.0;
    ui.add_space(-2.0);
    ui.add(Label::new(RichText::new(compared.name()).small().color(tint)).truncate().halign(egui::Align::Min));
    let dealt = rounded((f64::from(lane.hits) * lane.gun.damage).round());
    ui.add(Label::new(theme::note(format!("{dealt} damage in {:.0} s", lane.seconds))).truncate());
}
