//! The legend: what the colours and icons mean, and how to move the camera.

use egui::{Color32, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use levelwright_platformer::PlatformKind;
use levelwright_tools::picture::platformer::{Thing, kind_colour, platform_colour, tightness_colour};

use super::screen::paint_thing;
use super::{Mode, ViewState};
use crate::ui::theme;

pub(super) fn ui(ui: &mut Ui, view: &ViewState, mode: Mode) {
    let (level, colours) = (view.level, theme::colours(ui.ctx()));
    ui.spacing_mut().item_spacing = vec2(6.0, 1.0);
    ui.spacing_mut().interact_size.y = 16.0;
    let thing_row_ui = |ui: &mut Ui, fill: Color32, thing: Option<Thing>, name: String| {
        row_ui(ui, &name, |ui, rect| {
            ui.painter().rect_filled(rect, 3, fill);
            thing.into_iter().for_each(|thing| {
                paint_thing(ui.painter(), Rect::from_center_size(rect.center(), Vec2::splat(11.0)), thing, false)
            });
        });
    };
    thing_row_ui(
        ui,
        theme::colour(platform_colour(level, level.start, colours.content)),
        Some(Thing::Start),
        "start".to_owned(),
    );
    for (&kind, name) in PlatformKind::ALL.iter().zip(PlatformKind::NAMES) {
        let thing = match kind {
            PlatformKind::Hidden => Some(Thing::Hidden),
            PlatformKind::Checkpoint => Some(Thing::Checkpoint),
            PlatformKind::Teleporter => Some(Thing::Teleporter(None)),
            PlatformKind::Goal => Some(Thing::Goal),
            _ => None,
        };
        let count = level.platforms.iter().filter(|platform| platform.kind == kind).count();
        if count > 0 {
            thing_row_ui(ui, theme::colour(kind_colour(kind, colours.content)), thing, format!("{name}  {count}"));
        }
    }
    for (thing, name, count) in
        [(Thing::Key(0), "key", level.keys.len()), (Thing::Reward, "reward", level.rewards.len())]
    {
        if count > 0 {
            thing_row_ui(ui, Color32::TRANSPARENT, Some(thing), format!("{name}  {count}"));
        }
    }

    ui.add_space(6.0);
    let line_row_ui = |ui: &mut Ui, name: &str, stroke: Stroke, is_dashed: bool| {
        let dash = if is_dashed { 3.0 } else { 99.0 };
        row_ui(ui, name, |ui, rect| {
            ui.painter().extend(Shape::dashed_line(&[rect.left_center(), rect.right_center()], stroke, dash, 2.5))
        });
    };
    let tint = |tightness| theme::colour(tightness_colour(tightness, colours.content));
    for (tightness, name) in [(0.4, "40% of the reach"), (0.7, "70%"), (1.0, "100%")] {
        line_row_ui(ui, name, Stroke::new(1.5, tint(tightness)), false);
    }
    line_row_ui(ui, "best route", Stroke::new(3.0, colours.text), false);
    line_row_ui(ui, "expert shortcut", Stroke::new(1.5, tint(0.9)), true);
    if !view.analysis.broken.is_empty() {
        line_row_ui(ui, "broken link", Stroke::new(2.0, colours.error), true);
    }
    ui.add_space(6.0);
    ui.label(theme::note(match mode {
        Mode::Solid => "Drag to orbit, and right-drag to pan. Click a platform to edit it.",
        Mode::Top | Mode::Graph => "Drag to pan. Click a platform to edit it.",
    }));
}

fn row_ui(ui: &mut Ui, name: &str, paint: impl FnOnce(&Ui, Rect)) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(18.0, 14.0), Sense::hover());
        paint(ui, rect);
        ui.label(theme::note(name));
    });
}
