//! The Diverse panel: a contact sheet of levels that span the recipe's metrics, to open and to rate.

use std::sync::Arc;

use egui::{DragValue, ScrollArea, Ui, Vec2, vec2};
use levelwright_core::Cancel;
use levelwright_runtime::Level;
use levelwright_tools::explore::Selection;

use super::rating_ui;
use crate::model::{Action, Edit, FrameContext, Query, ThumbnailSource, Thumbnails};
use crate::panels::progress;
use crate::ui::{Symbol, reading, theme, widgets};

const GAP: f32 = 5.0;
const RATING_HEIGHT: f32 = 14.0;
const MIN_SIZE: Vec2 = vec2(84.0, 52.0);

pub(crate) struct ContactSheet {
    count: u32,
    /// The input is the sample's revision, and the number of levels to pick from that sample.
    query: Query<(u64, u32), Vec<Arc<Level>>>,
    levels: Vec<Arc<Level>>,
}

impl Default for ContactSheet {
    fn default() -> Self {
        Self { count: Selection::USUAL_SIZE, query: Query::default(), levels: Vec::new() }
    }
}

impl ContactSheet {
    /// Returns whether the levels are those of the open recipe.
    fn update(&mut self, ctx: &egui::Context, context: &FrameContext) -> bool {
        self.query.poll();
        self.levels = self.query.answer.take().unwrap_or_else(|| std::mem::take(&mut self.levels));
        self.levels.retain(|level| level.kind == context.recipe().kind());
        let Some(plotted) = context.sampler.complete() else {
            return false;
        };
        self.query.ask(ctx, (plotted.revision, self.count), || {
            let (recipe, seeds, columns, count) =
                (plotted.recipe.clone(), plotted.sample.seeds.clone(), plotted.sample.columns.clone(), self.count);
            move |cancel: &Cancel| {
                let mut selection = Selection::new(recipe.schema(), count as usize);
                for (index, &seed) in seeds.iter().enumerate() {
                    selection.offer(seed, columns.iter().map(|column| column[index]), cancel);
                }
                let levels = selection.into_seeds(cancel).into_iter().flat_map(|seed| recipe.roll(seed, cancel).level);
                levels.map(Arc::new).collect()
            }
        });
        !self.query.is_busy()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.query.is_busy()
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let is_current = self.update(ui.ctx(), context);
        if self.levels.is_empty() {
            return widgets::hint_ui(
                ui,
                if is_current {
                    "This recipe gives nothing to pick from."
                } else {
                    "The set is picked once the plots are full."
                },
            );
        }
        ui.multiply_opacity(if is_current { 1.0 } else { 0.45 });
        // The column count is the one that gives the largest thumbnails while showing them all.
        let (room, count) = (ui.available_size() - vec2(8.0, 0.0), self.levels.len());
        let size_with = |columns: usize| {
            (room + Vec2::splat(GAP)) / vec2(columns as f32, count.div_ceil(columns) as f32)
                - vec2(GAP, GAP + RATING_HEIGHT + 2.0)
        };
        let most = ((room.x / (MIN_SIZE.x + GAP)) as usize).max(1);
        let columns = (1..=most)
            .max_by_key(|&columns| (1000.0 * (size_with(columns) / MIN_SIZE).min_elem()) as i32)
            .unwrap_or(most);
        let size = size_with(columns).max(MIN_SIZE).min(Vec2::splat(240.0)).floor();
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            size.y + RATING_HEIGHT + 2.0,
            count.div_ceil(columns),
            |ui, visible| {
                for row in self.levels.chunks(columns).take(visible.end).skip(visible.start) {
                    ui.horizontal_top(|ui| {
                        row.iter().for_each(|level| {
                            drop(ui.vertical(|ui| card_ui(ui, context, level, size, thumbnails, actions)))
                        })
                    });
                }
            },
        );
    }

    /// Draws the panel's status in the tab row, from right to left.
    pub fn status_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let Some(plotted) = context.sampler.complete() else {
            return progress::sample_ui(ui, context, actions);
        };
        if ui
            .add_enabled(
                !self.query.is_busy() && !self.levels.is_empty(),
                widgets::button(ui, Symbol::Keep, "Keep all"),
            )
            .clicked()
        {
            actions.push(Edit::KeepAll(self.levels.clone()).into());
        }
        ui.label(theme::note(format!(
            "{}s, as unlike each other as can be, out of {}",
            context.noun(),
            widgets::thousands(plotted.sample.seeds.len())
        )));
        ui.add(DragValue::new(&mut self.count).range(1..=200).speed(0.2).update_while_editing(false))
            .accessible_name("How many to pick");
    }
}

fn card_ui(
    ui: &mut Ui,
    context: &FrameContext,
    level: &Arc<Level>,
    size: Vec2,
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let (name, is_shown) =
        (format!("seed {}", level.seed), context.screen.level.as_ref().is_some_and(|shown| shown.id == level.id));
    let picture = thumbnails.ui(ui, ThumbnailSource::Level(level.clone()), size, is_shown, &format!("Open {name}"));
    let details_ui = |ui: &mut Ui| {
        ui.label(theme::bold(widgets::sentence(&name)));
        for (metric, &value) in context.recipe().schema().metrics.iter().zip(level.metrics.values()).take(5) {
            ui.label(format!("{}: {}", metric.label, reading(value, metric)));
        }
    };
    actions.extend(picture.on_hover_ui(details_ui).clicked().then(|| Edit::ShowSeed(level.seed).into()));
    actions.extend(rating_ui(ui, &context.document.now.project.ratings, level, &name, vec2(size.x, RATING_HEIGHT)));
}
