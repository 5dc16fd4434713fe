//! Clicking a slot to build, upgrade or sell: on the workbench, and in a game.

use egui::{Button, Id, Popup, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo};
use levelwright_core::rounded;
use levelwright_defence::{Built, Hits, Layout, Tower, Work};

use super::board::Board;
use super::symbol_of;
use crate::ui::theme;

/// Returns the tower orders that were picked, in order. If `money` is `None`, everything is free.
pub(super) fn ui(ui: &mut Ui, board: &Board, layout: &Layout, money: Option<u32>) -> Vec<Work> {
    let mut picked = Vec::new();
    for (slot, built) in layout.0.iter().enumerate() {
        let rect = board.slot_rect(slot).intersect(board.response.rect);
        let response = ui.interact(rect, Id::unique(("slot", slot)), Sense::click());
        let name = format!("Slot {slot}: {}", built.map_or("empty".to_owned(), |built| title(built, board)));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let is_open = Popup::menu(&response).show(|ui| menu_ui(ui, board, layout, slot, money, &mut picked)).is_some();
        if is_open || response.hovered() || response.has_focus() {
            let stroke = Stroke::new(1.5, theme::colours(ui.ctx()).accent);
            board.painter.rect_stroke(board.slot_rect(slot), 4, stroke, StrokeKind::Outside);
            built.iter().for_each(|built| board.paint_range(slot, built.stats(board.world)));
        }
        if !is_open {
            let facts = built.map_or("Click to build.".to_owned(), |built| describe(built.stats(board.world)));
            response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(format!("{name}\n{facts}"));
        }
    }
    picked
}

fn title(built: Built, board: &Board) -> String {
    format!("{}{}", built.stats(board.world).name, "+".repeat(built.upgrades))
}

fn describe(stats: &Tower) -> String {
    let percent = |share: f64| rounded(100.0 * share);
    let facts = [
        stats.does_damage().then(|| format!("{} {} damage/s", rounded(stats.damage_per_second()), stats.damage_type)),
        (stats.hits != Hits::Both).then(|| format!("{} only", Hits::NAMES[stats.hits as usize])),
        (stats.splash > 0.0).then(|| "splash".to_owned()),
        (stats.stun_chance > 0.0).then(|| format!("{}% to stun", percent(stats.stun_chance))),
        (stats.slow > 0.0).then(|| format!("slows by {}%", percent(stats.slow))),
        (stats.haste > 0.0).then(|| format!("hastens towers by {}%", percent(stats.haste))),
        Some(format!("range {} tiles", rounded(stats.range))),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn menu_ui(ui: &mut Ui, board: &Board, layout: &Layout, slot: usize, money: Option<u32>, picked: &mut Vec<Work>) {
    let (world, built) = (board.world, layout.0[slot]);
    ui.set_min_width(170.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    let is_affordable = |price: u32| money.is_none_or(|money| price <= money);
    if let Some(built) = built {
        if let Some(price) = built.upgrade_price(world) {
            let upgraded = Built { upgrades: built.upgrades + 1, ..built }.stats(world);
            let button = ui.add_enabled(is_affordable(price), Button::new("Upgrade").shortcut_text(price.to_string()));
            picked.extend(button.on_hover_text(describe(upgraded)).clicked().then_some(Work::Upgrade { slot }));
        }
        let sell = match money {
            Some(_) => Button::new("Sell").shortcut_text(format!("+{}", built.refund(world))),
            None => Button::new("Remove"),
        };
        picked.extend(ui.add(sell).clicked().then_some(Work::Sell { slot }));
        if money.is_some() {
            return;
        }
        ui.separator();
    }
    egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for (tower, stats) in world.towers.iter().enumerate() {
            let button = Button::new((symbol_of(&stats.icon).image(ui.ctx(), 15.0), &*stats.name));
            let button = button.image_tint_follows_text_color(true).shortcut_text(stats.cost.to_string());
            let response =
                ui.add_enabled(is_affordable(stats.cost), button).accessible_name(format!("Build {}", stats.name));
            if response.hovered() {
                board.paint_range(slot, stats);
            }
            if response.on_hover_text(describe(stats)).clicked() {
                picked.extend(built.map(|_| Work::Sell { slot }).into_iter().chain([Work::Build { slot, tower }]));
            }
        }
    });
}
