//! The director's prediction for the level on screen, beside what the bots did in it.

use egui::{Align2, Label, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use levelwright_core::rounded;
use levelwright_learn::stats::Summary;
use levelwright_runtime::{Level, Recipe};
use levelwright_shooter::director::{Director, Intensity, Model, PlayedBy, label_of};

use crate::model::{Action, Command, FrameContext, Page};
use crate::panels::directing::player_ui;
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
    let (is_stale, played) = (context.recipe().has_stale_director(), BotScores::of(context, level, model));
    // A stale model's thirds are those of other tables, and people's are not the bots'.
    let shares =
        played.as_ref().filter(|_| !is_stale && model.source.played_by == PlayedBy::Bots).and_then(BotScores::shares);
    for &intensity in Intensity::ALL {
        let bar = Bar {
            intensity,
            chance: prediction.probability(intensity),
            played: shares.map(|shares| shares[intensity as usize]),
            is_likeliest: prediction.intensity() == intensity && !is_stale,
            is_stale,
        };
        Command::Direct(intensity).control_ui(ui, context, actions, |ui: &mut Ui| bar.ui(ui, model));
    }
    ui.horizontal(|ui| {
        ui.label(theme::note("A click picks for"));
        player_ui(ui, &context.document.now, "Pick for");
    });
    played_ui(ui, played.as_ref());
    let mut cautions = cautions(context.recipe());
    let outside = Vec::from_iter(director.outside_experience(&values).into_iter().map(label_of));
    cautions.extend((!is_stale && !outside.is_empty()).then(|| Remark {
        brief: "Unlike its training",
        full: format!("Outside its experience: {}.", outside.join(", ")),
    }));
    // These share one line that is always there, so that the histograms below never move.
    ui.horizontal(|ui| {
        if !is_stale {
            let lead = if model.forest.is_empty() { "Because of" } else { "A forest. A single tree goes by" };
            Remark { brief: "Why?", full: format!("{lead}: {}.", director.reasons(&values)) }
                .ui(ui, ui.visuals().hyperlink_color);
        }
        if let Some(first) = cautions.first() {
            let full = Vec::from_iter(cautions.iter().map(|caution| &*caution.full)).join(" ");
            Remark { brief: first.brief, full }.ui(ui, ui.visuals().warn_fg_color);
        }
    });
}

/// A few words, with the whole sentence in their tooltip.
struct Remark {
    brief: &'static str,
    full: String,
}

impl Remark {
    fn ui(self, ui: &mut Ui, colour: egui::Color32) {
        let response = ui.add(Label::new(theme::note(self.brief).color(colour)).truncate());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &self.full));
        response.on_hover_text(self.full);
    }
}

/// The bots' completed plays of a level, by the column that the model predicts.
struct BotScores {
    scores: Summary,
    /// The number of them in each third of their bot's plays.
    thirds: [u32; 3],
    /// This counts the failed plays too.
    plays: usize,
}

impl BotScores {
    fn of(context: &FrameContext, level: &Level, model: &Model) -> Option<Self> {
        let tested = context.tester.of(level).filter(|_| context.tester.current().is_some())?;
        let info = tested.recipe.schema().play.as_ref()?;
        let column = info.find_column(&model.target).or_else(|| info.find_column("intensity_score"))?;
        let completed = info.find_column("completed").filter(|_| !["completed", "died"].contains(&&*model.target));
        let counted =
            tested.plays.iter().filter(|play| completed.is_none_or(|column| play.played.results[column] != 0.0));
        let mut thirds = [0; 3];
        for play in counted.clone().filter(|_| info.columns[column].key == model.target) {
            thirds[model
                .bounds_of(&info.bots[play.bot])
                .iter()
                .filter(|&&bound| play.played.results[column] > bound)
                .count()] += 1;
        }
        Some(Self {
            scores: Summary::of(counted.map(|play| play.played.results[column])),
            thirds,
            plays: tested.plays.len(),
        })
    }

    fn shares(&self) -> Option<[f64; 3]> {
        let total: u32 = self.thirds.iter().sum();
        (total > 0).then(|| self.thirds.map(|plays| f64::from(plays) / f64::from(total)))
    }
}

/// Always takes one line, so that nothing moves while the plays come in.
fn played_ui(ui: &mut Ui, played: Option<&BotScores>) {
    let quartiles = played.and_then(|played| {
        Some([played.scores.quantile(0.25)?, played.scores.quantile(0.5)?, played.scores.quantile(0.75)?])
    });
    let (Some(played), Some([low, median, high])) = (played, quartiles.map(|quartiles| quartiles.map(rounded))) else {
        let text = if played.is_some_and(|played| played.plays > 0) {
            "Bots: none has completed it"
        } else {
            "Bots: no plays yet"
        };
        return drop(ui.add(Label::new(theme::note(text)).truncate()));
    };
    let text = egui::RichText::new(format!("Bots scored {median} ({low}–{high})")).small();
    ui.add(Label::new(text).truncate()).on_hover_text(format!(
        "Bot-played: the median and the middle half of the {} plays that were completed, of {}.",
        played.scores.count(),
        played.plays
    ));
}

pub(crate) fn trained_by(model: &Model) -> &'static str {
    match model.source.played_by {
        PlayedBy::Bots => "bot-trained",
        PlayedBy::People => "trained on people",
        PlayedBy::Both => "trained on bots and people",
    }
}

/// Lists the reasons not to trust the recipe's director on any level.
fn cautions(recipe: &Recipe) -> Vec<Remark> {
    let Some(model) = recipe.director().map(|director| &director.0) else { return Vec::new() };
    let stale = recipe.has_stale_director().then(|| {
        let cause = match (recipe.program(), &model.source.simulator[..]) {
            (Some(program), _) => format!("it did not learn from {} as that is now", program.description.name),
            (None, "") => "the tables have changed since it was trained".to_owned(),
            (None, simulator) => format!("it learned from {simulator}, and our bots play now"),
        };
        Remark { brief: "Stale: train it again", full: format!("Stale: {cause}.") }
    });
    let full = "It predicts little or no better than chance.".to_owned();
    stale
        .into_iter()
        .chain(model.quality.is_near_chance().then_some(Remark { brief: "No better than chance", full }))
        .collect()
}

pub(crate) fn stale_ui(ui: &mut Ui, context: &FrameContext) {
    cautions(context.recipe()).iter().for_each(|caution| warning_ui(ui, &caution.full));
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

/// One intensity's row: the model's chance, and under it the share of the bots' plays that landed there.
#[derive(Clone, Copy)]
struct Bar {
    intensity: Intensity,
    chance: f64,
    played: Option<f64>,
    is_likeliest: bool,
    is_stale: bool,
}

impl Bar {
    /// The height of the bots' strip, in points.
    const STRIP: f32 = 3.0;

    fn ui(self, ui: &mut Ui, model: &Model) -> egui::Response {
        let (colours, Self { intensity, chance, played, is_likeliest, is_stale }) = (theme::colours(ui.ctx()), self);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 19.0), Sense::click());
        let (name, percent) = (intensity.name(), format!("{:.0}%", 100.0 * chance));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Predicted {name}: {percent}")));
        let (painter, colour) = (ui.painter(), colours.intensities[intensity as usize]);
        painter.rect_filled(rect, 3, if response.hovered() { colours.hovered } else { colours.sunken });
        let (upper, strip) = rect.split_top_bottom_at_y(rect.bottom() - Self::STRIP);
        let part = |rect: Rect, share: f64| rect.with_max_x(rect.left() + rect.width() * share as f32);
        let strength = if is_likeliest {
            0.6
        } else if is_stale {
            0.12
        } else {
            0.3
        };
        painter.rect_filled(part(upper, chance), 3, colours.panel.lerp_to_gamma(colour, strength));
        painter.rect_filled(part(strip, played.unwrap_or(0.0)), 1, colours.text.gamma_multiply(0.8));

        let font = if is_likeliest { theme::bold_font(11.5) } else { egui::FontId::proportional(11.5) };
        let (inner, ink) = (upper.shrink2(vec2(5.0, 0.0)), if is_stale { colours.weak } else { colours.text });
        painter.text(inner.left_center(), Align2::LEFT_CENTER, format!("{name}  {percent}"), font, ink);
        if let Some(played) = played {
            painter.text(
                inner.right_center(),
                Align2::RIGHT_CENTER,
                format!("bots {:.0}%", 100.0 * played),
                theme::small_font(),
                ink,
            );
        }
        let scores = scores_of(intensity, model.bounds);
        response.on_hover_text(format!(
            "The model gives {percent} to a play in a player's {name} third, which for the median player is {scores}."
        ))
    }
}
