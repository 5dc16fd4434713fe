//! The director's prediction for the level on screen.

use egui::{Align2, Label, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use levelwright_core::rounded;
use levelwright_runtime::Recipe;
use levelwright_shooter::director::{Director, Intensity, Model, PlayedBy, label_of};

use crate::model::{Action, Command, FrameContext, Page};
use crate::ui::{theme, widgets};

pub(crate) fn header_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    if let Some(director) = context.recipe().director() {
        ui.scope(|ui| card_ui(ui, context, director, actions));
    }
}

pub(crate) fn source_note(recipe: &Recipe) -> Option<String> {
    Some(format!("by the director, {}", trained_by(&recipe.director()?.0)))
}

fn card_ui(ui: &mut Ui, context: &FrameContext, director: &Director, actions: &mut Vec<Action>) {
    let model = &*director.0;
    ui.spacing_mut().item_spacing = vec2(5.0, 3.0);
    ui.horizontal(|ui| {
        ui.label(theme::bold(widgets::sentence(&label_of(model.target.trim_end_matches("_score")))));
        widgets::from_right_ui(ui, |ui| {
            Command::Page(Page::Director).control_ui(ui, context, actions, egui::Button::new("Train…"));
            let short_label = match model.source.played_by {
                PlayedBy::Bots => "bots",
                PlayedBy::People => "people",
                PlayedBy::Both => "both",
            };
            let source = widgets::from_left_ui(ui, |ui| widgets::fitted_note_ui(ui, trained_by(model), short_label));
            source.on_hover_text(format!(
                "It predicts {}, and was {}.",
                label_of(&model.target),
                model.source.describe()
            ));
        });
    });
    let Some(level) = &context.screen.level else { return };
    let values = match director.values_in(level) {
        Ok(values) => values,
        Err(problem) => return warning_ui(ui, &widgets::sentence(&problem)),
    };
    let prediction = director.predict_from(|input| values[input]);
    for &intensity in Intensity::ALL {
        let bar = |ui: &mut Ui| {
            bar_ui(ui, model, intensity, prediction.probability(intensity), prediction.intensity() == intensity)
        };
        Command::Direct(intensity).control_ui(ui, context, actions, bar);
    }
    let lead = if model.forest.is_empty() { "Because of" } else { "A forest. A single tree goes by" };
    ui.add(Label::new(theme::note(format!("{lead}: {}.", director.reasons(&values)))).wrap());
    let outside: Vec<String> = director.outside_experience(&values).into_iter().map(label_of).collect();
    if !outside.is_empty() {
        warning_ui(ui, &format!("Outside its experience: {}.", outside.join(", ")));
    }
    stale_ui(ui, context);
}

pub(crate) fn trained_by(model: &Model) -> &'static str {
    match model.source.played_by {
        PlayedBy::Bots => "bot-trained",
        PlayedBy::People => "trained on people",
        PlayedBy::Both => "trained on bots and people",
    }
}

pub(crate) fn stale_ui(ui: &mut Ui, context: &FrameContext) {
    let recipe = context.recipe();
    let Some(model) = recipe.director().map(|director| &director.0) else { return };
    if recipe.has_stale_director() {
        let cause = match (recipe.program(), &model.source.simulator[..]) {
            (Some(program), _) => format!("it did not learn from {} as that is now", program.description.name),
            (None, "") => "the tables have changed since it was trained".to_owned(),
            (None, simulator) => format!("it learned from {simulator}, and our bots play now"),
        };
        warning_ui(ui, &format!("Stale: {cause}."));
    }
    if model.quality.is_near_chance() {
        warning_ui(ui, "It predicts little or no better than chance.");
    }
}

pub(super) fn warning_ui(ui: &mut Ui, text: &str) {
    ui.add(Label::new(theme::note(text).color(ui.visuals().warn_fg_color)).wrap());
}

/// Describes the scores that an intensity stands for. `bounds` are where low ends and where high begins.
pub(super) fn scores_of(intensity: Intensity, bounds: [f64; 2]) -> String {
    let [low, high] = bounds.map(rounded);
    match intensity {
        Intensity::Low => format!("up to {low}"),
        Intensity::Medium => format!("{low} to {high}"),
        _ => format!("over {high}"),
    }
}

fn bar_ui(ui: &mut Ui, model: &Model, intensity: Intensity, chance: f64, is_likeliest: bool) -> egui::Response {
    let colours = theme::colours(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 17.0), Sense::click());
    let (name, percent) = (intensity.name(), format!("{:.0}%", 100.0 * chance));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Predicted {name}: {percent}")));
    ui.painter().rect_filled(rect, 3, if response.hovered() { colours.hovered } else { colours.sunken });
    let fill =
        colours.panel.lerp_to_gamma(colours.intensities[intensity as usize], if is_likeliest { 0.6 } else { 0.3 });
    ui.painter().rect_filled(Rect::from_min_size(rect.min, vec2(rect.width() * chance as f32, rect.height())), 3, fill);
    let font = if is_likeliest { theme::bold_font(11.5) } else { egui::FontId::proportional(11.5) };
    let name = ui.painter().text(
        rect.left_center() + vec2(5.0, 0.0),
        Align2::LEFT_CENTER,
        format!("{name}  {percent}"),
        font,
        colours.text,
    );
    let scores = format!("scores {}", scores_of(intensity, model.bounds));
    let scores = ui.painter().layout_no_wrap(scores, theme::small_font(), colours.text);
    let scores_rect = Align2::RIGHT_CENTER.align_size_within_rect(scores.size(), rect.shrink2(vec2(5.0, 0.0)));
    if scores_rect.left() > name.right() + 5.0 {
        ui.painter().galley(scores_rect.min, scores, colours.text);
    }
    response
}
