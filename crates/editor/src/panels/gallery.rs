//! The kept levels, as cards to open, rename, export and remove.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Id, Rect, ScrollArea, Ui, Vec2, vec2};
use levelwright_runtime::{Level, LevelId};

use crate::model::{Action, Command, Edit, Export, FrameContext, Page, ThumbnailSource, Thumbnails};
use crate::ui::{Symbol, fields, reading, theme, widgets};

const CARD_WIDTH: f32 = 168.0;
const CAPTION_HEIGHT: f32 = 27.0;

#[derive(Default)]
pub(crate) struct Gallery {
    /// The ids in the order of their names.
    sorted: Vec<LevelId>,
    /// The cards in the order that they are shown, as indices into `sorted`.
    order: Vec<usize>,
    /// The pass in which the gallery was last shown.
    pass: u64,
}

impl Gallery {
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let levels = Vec::from_iter(context.kept_levels());
        self.arrange(levels.iter().map(|level| level.id).collect(), ui.ctx().cumulative_pass_nr());
        cards_ui(ui, context, &Vec::from_iter(self.order.iter().map(|&index| levels[index])), thumbnails, actions);
    }

    /// A card stays in its place through a rename. The cards are sorted again when the panel is next opened.
    fn arrange(&mut self, sorted: Vec<LevelId>, pass: u64) {
        if std::mem::replace(&mut self.pass, pass) + 1 < pass {
            self.order = (0..sorted.len()).collect();
        } else if sorted != self.sorted {
            let places: HashMap<LevelId, usize> = self.order.iter().map(|&index| self.sorted[index]).zip(0..).collect();
            self.order = (0..sorted.len()).collect();
            self.order.sort_by_key(|&index| places.get(&sorted[index]).copied().unwrap_or(usize::MAX));
        }
        self.sorted = sorted;
    }
}

fn cards_ui(
    ui: &mut Ui,
    context: &FrameContext,
    levels: &[&Arc<Level>],
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) {
    if levels.is_empty() {
        return widgets::hint_ui(
            ui,
            &format!("No {}s are kept yet. When you like one, press Keep, or K.", context.noun()),
        );
    }
    ui.spacing_mut().item_spacing = Vec2::splat(10.0);
    let columns = (ui.available_width() / (CARD_WIDTH + 10.0)).max(1.0) as usize;
    let rows = levels.len().div_ceil(columns);
    // If there is a second row, its top is left visible, so that the first row does not look like the whole list.
    let height = (ui.available_height() - if rows > 1 { 26.0 } else { 2.0 }).clamp(90.0, CARD_WIDTH + CAPTION_HEIGHT);
    let shown = context.kept_as().map(|level| level.id);
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, rows, |ui, visible| {
        for row in levels.chunks(columns).take(visible.end).skip(visible.start) {
            ui.horizontal_top(|ui| {
                for level in row {
                    ui.allocate_ui_with_layout(
                        vec2(CARD_WIDTH, height),
                        egui::Layout::top_down(egui::Align::Min),
                        |ui| {
                            card_ui(ui, context, level, height, shown == Some(level.id), thumbnails, actions);
                            stale_ui(ui, context.stale.contains(&level.id), level, actions);
                        },
                    );
                }
            });
        }
    });
}

fn card_ui(
    ui: &mut Ui,
    context: &FrameContext,
    level: &Arc<Level>,
    height: f32,
    is_shown: bool,
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) {
    let (id, name) = (level.id, &level.name);
    ui.spacing_mut().item_spacing = vec2(1.0, 4.0);
    let size = vec2(CARD_WIDTH, height - CAPTION_HEIGHT);
    let picture = thumbnails.ui(ui, ThumbnailSource::Level(level.clone()), size, is_shown, &format!("Open {name}"));
    if !level.warnings().is_empty() {
        let corner = Rect::from_min_size(picture.rect.min + Vec2::splat(6.0), Vec2::splat(18.0));
        Symbol::Warning.paint(ui.painter(), corner, theme::colours(ui.ctx()).marker);
    }
    if picture.on_hover_ui(|ui| details_ui(ui, context, level)).clicked() {
        actions.push(Edit::ShowKept(id).into());
    }
    ui.horizontal(|ui| {
        if let Some(name) = fields::text_field_ui(
            ui,
            Id::unique(("kept name", id)),
            name,
            CARD_WIDTH - 48.0,
            &format!("Name of {name}"),
        ) {
            actions.push(Edit::RenameKept { id, name }.into());
        }
        if widgets::icon_button_ui(ui, Symbol::Export, &format!("Export {name}")).clicked() {
            actions.push(Action::Export(Export::Level(level.clone())));
        }
        if widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {name}")).clicked() {
            actions.push(Edit::RemoveKept(id).into());
        }
    });
}

/// Draws the "stale" badge over the top right of the card that was just drawn.
fn stale_ui(ui: &mut Ui, is_stale: bool, level: &Level, actions: &mut Vec<Action>) {
    if !is_stale {
        return;
    }
    let corner = Rect::from_min_size(ui.min_rect().right_top() + vec2(-54.0, 6.0), vec2(48.0, 18.0));
    let badge = egui::Button::new(theme::note("stale").color(theme::colours(ui.ctx()).marker)).small();
    let badge = ui.place(corner, badge).accessible_name(format!("{} is stale", level.name));
    if badge
        .on_hover_text(
            "A table, a game constant or its program has changed since it was kept. Click to see what a refresh does.",
        )
        .clicked()
    {
        actions.push(Command::Page(Page::Pack).into());
    }
}

fn details_ui(ui: &mut Ui, context: &FrameContext, level: &Level) {
    ui.label(theme::bold(&level.name));
    ui.label(theme::note(format!("Recipe {}, seed {}, id {}", level.recipe, level.seed, level.id)));
    let metrics = context.recipe().schema().metrics.iter();
    for (metric, value) in metrics.filter_map(|metric| Some((metric, level.metric(&metric.key)?))).take(5) {
        ui.label(format!("{}: {}", metric.label, reading(value, metric)));
    }
    for warning in level.warnings() {
        ui.colored_label(ui.visuals().warn_fg_color, widgets::sentence(warning));
    }
}
