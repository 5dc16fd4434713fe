//! What each colour and icon on the canvas stands for, and how many this level has.

use egui::{Label, Rect, RichText, ScrollArea, Sense, Ui, Vec2, vec2};
use levelwright_shooter::dungeon::Dungeon;
use levelwright_tools::picture::dungeon::{Mark, gate_marks, marks};

use super::board::paint_mark;
use crate::ui::{theme, widgets};

pub(super) fn ui(ui: &mut Ui, dungeon: &Dungeon) {
    let palette = theme::colours(ui.ctx()).content;
    let mut kinds: Vec<(Mark, usize)> = Vec::new();
    for mark in marks(dungeon, palette).chain(gate_marks(dungeon, palette)) {
        match kinds.iter_mut().rfind(|(kind, _)| kind.name == mark.name && kind.colour == mark.colour) {
            Some((_, count)) => *count += 1,
            None => kinds.push((mark, 1)),
        }
    }
    let is_enemy =
        |kind: &Mark| dungeon.enemies.iter().any(|enemy| enemy.at == kind.at && *enemy.species == *kind.name);
    kinds.sort_by_cached_key(|(kind, _)| (!kind.is_landmark, is_enemy(kind), kind.name));

    ScrollArea::vertical().show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 3.0);
        ui.spacing_mut().interact_size.y = 16.0;
        let ground = [("floor", palette.floor, 0.0), ("wall", palette.wall, 0.0), ("door", palette.door, 4.0)];
        let is_schematic = crate::ui::art::current(ui.ctx()).tiles.is_none();
        for (name, colour, thin) in ground.into_iter().filter(|_| is_schematic) {
            entry_ui(ui, name, None, |ui, rect| {
                ui.painter().rect_filled(rect.shrink2(vec2(1.0, 1.0 + thin)), 2, theme::colour(colour));
            });
        }
        for (mark, count) in &kinds {
            entry_ui(ui, mark.name, (!mark.is_landmark).then_some(*count), |ui, rect| {
                paint_mark(ui.painter(), rect, mark)
            });
        }
    });
}

fn entry_ui(ui: &mut Ui, name: &str, count: Option<usize>, paint: impl FnOnce(&Ui, Rect)) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(15.0), Sense::hover());
        paint(ui, rect);
        widgets::from_right_ui(ui, |ui| {
            if let Some(count) = count {
                ui.label(theme::note(widgets::thousands(count)));
            }
            widgets::from_left_ui(ui, |ui| ui.add(Label::new(RichText::new(widgets::spaced(name)).small()).truncate()));
        });
    });
}
