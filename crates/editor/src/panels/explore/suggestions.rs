//! The strip under the canvas: six levels near the one on screen.

use std::sync::Arc;

use egui::{Label, Sense, Ui, vec2};
use levelwright_runtime::{ContentHash, Level, Recipe};
use levelwright_tools::explore::{Freedom, Suggestion, suggest};

use crate::model::{Action, Edit, FrameContext, Query, ThumbnailSource, Thumbnails};
use crate::ui::{reading, theme, widgets, worded};

#[derive(Default)]
pub(crate) struct SuggestionStrip {
    pub is_shown: bool,
    pub latest: Query<(Recipe, ContentHash), SuggestionSet>,
}

pub(crate) struct SuggestionSet {
    /// The content hash of the level for which the suggestions were made.
    near: ContentHash,
    recipe: Recipe,
    suggestions: Vec<(Arc<Level>, Suggestion)>,
}

impl SuggestionStrip {
    pub const HEIGHT: f32 = 58.0;
    /// Nobody asked for suggestions, so they get this small share of a slow program's budget.
    const BUDGET_SHARE: f64 = 0.1;
    /// In a card narrower than this, a caption would break inside its words.
    const MIN_CARD_WIDTH: f32 = 106.0;

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let Some(level) = &context.screen.level else { return };
        if level.is_edited {
            return widgets::hint_ui(
                ui,
                &worded(ui, "Suggestions change a level's values, so an edited level has none."),
            );
        }
        // A drag would restart the search in every frame, so the search waits until it ends.
        if context.screen.is_current && ui.ctx().dragged_id().is_none() {
            self.latest.ask(ui.ctx(), (context.recipe().clone(), level.content_hash), || {
                let (recipe, level, values) = (context.recipe().clone(), level.clone(), context.screen.values.clone());
                move |cancel: &_| {
                    let suggestions =
                        suggest(&recipe, &Freedom::default(), &level, &values, &cancel.with_share(Self::BUDGET_SHARE))
                            .into_iter()
                            .map(|one| (one.level.clone().into(), one));
                    SuggestionSet { near: level.content_hash, suggestions: suggestions.collect(), recipe }
                }
            });
        }
        let Some(found) = self.latest.answer.as_ref().filter(|found| found.recipe.is_of_same_game(context.recipe()))
        else {
            return widgets::hint_ui(ui, &worded(ui, "Looking for levels near this one…"));
        };
        if found.suggestions.is_empty() && self.latest.work().is_some_and(|work| work.token.gave_up().is_some()) {
            return widgets::hint_ui(ui, "Suggestions need answers from the program.");
        } else if found.suggestions.is_empty() {
            return widgets::hint_ui(ui, "Nothing to suggest. Unlock a parameter, or widen a range.");
        }
        let is_current = found.near == level.content_hash && found.recipe == *context.recipe();
        ui.add_enabled_ui(is_current, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.columns(((ui.available_width() / Self::MIN_CARD_WIDTH) as usize).clamp(1, 6), |cards| {
                for (ui, (level, suggestion)) in cards.iter_mut().zip(&found.suggestions) {
                    if ui.horizontal_top(|ui| card_ui(ui, level, suggestion, thumbnails)).inner {
                        actions.extend(
                            suggestion.cell.iter().map(|cell| Edit::UseTuned(cell.recipe.clone().into()).into()),
                        );
                        actions.push(Edit::Adopt { seed: level.seed, values: suggestion.values.clone() }.into());
                    }
                }
            });
        });
    }
}

/// Returns whether the card was clicked.
fn card_ui(ui: &mut Ui, level: &Arc<Level>, suggestion: &Suggestion, thumbnails: &mut Thumbnails) -> bool {
    let (name, subject) = (format!("Suggestion: {}", suggestion.name), ThumbnailSource::Level(level.clone()));
    let picture = thumbnails.ui(ui, subject.clone(), vec2(44.0, 50.0), false, &name);
    let mut words = ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap()));
    words.shrink_clip_rect(words.max_rect().with_max_y(picture.rect.bottom()));
    // If the name needs more than three lines, the caption is its first half, and the tooltip has all of it.
    let fits = words
        .painter()
        .layout(
            suggestion.name.clone(),
            egui::FontId::proportional(10.5),
            egui::Color32::WHITE,
            words.available_width(),
        )
        .rows
        .len()
        <= 3;
    let caption = suggestion.name.split(", ").next().filter(|_| !fits).unwrap_or(&suggestion.name);
    let words = words.add(Label::new(egui::RichText::new(caption).size(10.5)).wrap().sense(Sense::CLICK));
    let details_ui = |ui: &mut Ui| {
        thumbnails.ui(ui, subject, vec2(240.0, 200.0), false, "Preview");
        ui.label(theme::bold(widgets::sentence(&suggestion.name)));
        for change in &suggestion.changes {
            ui.label(format!(
                "{}: {}, from {}",
                change.metric.label,
                reading(change.to, &change.metric),
                reading(change.from, &change.metric)
            ));
        }
        ui.label(theme::note(suggestion.cell.as_ref().map_or("Click to adopt it.".to_owned(), |cell| {
            let to = cell.param.write_range(cell.to).replace("..", " to ");
            format!("Click to adopt it. That changes a table: {} becomes {to}.", cell.param.label)
        })));
    };
    (picture | words).on_hover_ui(details_ui).clicked()
}
