//! A tuning's result: its figures and moves, the question before a far move, and the trade-off between targets.

use std::sync::Arc;

use egui::{Button, Grid, Label, RichText, ScrollArea, Ui, Vec2};
use levelwright_core::{Cancel, Schema, rounded};
use levelwright_runtime::Level;
use levelwright_tools::explore::tune::{ExampleLevel, Move, Standing, Target, Tuned, Tuning};

use super::targets::{label_of, number_of};
use crate::model::{Action, Edit, ThumbnailSource, Thumbnails};
use crate::ui::{theme, widgets, worded};

/// The recipes that a tuning offers, and which of them is shown.
pub(super) struct Offers {
    near: Offer,
    far: Option<Offer>,
    trade_offs: Vec<Offer>,
    shown: Shown,
}

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Near,
    Far,
    TradeOff(usize),
}

struct Offer {
    tuned: Tuned,
    samples: Vec<(ExampleLevel, Arc<Level>)>,
}

impl Offers {
    /// Builds the sample levels too, so this belongs in the background.
    pub fn of(Tuning { near, far, trade_offs, .. }: Tuning, cancel: &Cancel) -> Self {
        let offer = |tuned: Tuned| {
            let sample = |example: &ExampleLevel| {
                Some((example.clone(), tuned.recipe.roll(example.seed, cancel).level.ok()?.into()))
            };
            Offer { samples: tuned.examples.iter().filter_map(sample).collect(), tuned }
        };
        let shown = trade_offs.iter().position(|point| point.moves == near.moves).map_or(Shown::Near, Shown::TradeOff);
        Self { near: offer(near), far: far.map(offer), trade_offs: trade_offs.into_iter().map(offer).collect(), shown }
    }

    fn offer(&self) -> &Offer {
        match self.shown {
            Shown::Near => &self.near,
            Shown::Far => self.far.as_ref().unwrap_or(&self.near),
            Shown::TradeOff(index) => &self.trade_offs[index],
        }
    }

    /// Returns whether the designer accepted or discarded the result.
    pub fn ui(&mut self, ui: &mut Ui, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) -> bool {
        samples_ui(ui, &self.offer().samples, thumbnails);
        let is_done = ui.horizontal(|ui| decision_ui(ui, &self.offer().tuned, actions)).inner;
        ScrollArea::vertical().id_salt("moves").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            self.far_ui(ui);
            self.trade_offs_ui(ui);
            let tuned = &self.offer().tuned;
            // The trade-off's rows say already what is missed.
            let misses = if matches!(self.shown, Shown::TradeOff(_)) { Vec::new() } else { tuned.misses() };
            for miss in misses.into_iter().chain(tuned.caution()) {
                let plain = miss.replace('`', "").replace('_', " ").replace('=', " of ").replace("..", " to ");
                ui.colored_label(ui.visuals().warn_fg_color, widgets::sentence(&plain));
            }
            if tuned.is_hopeless() && self.far.is_none() && self.trade_offs.is_empty() {
                ui.label(theme::note(
                    "It may take a game constant or a table's cell. Free one under May move, or give a cell a range.",
                ));
            }
            figures_ui(ui, tuned);
        });
        is_done
    }

    fn far_ui(&mut self, ui: &mut Ui) {
        let Some(far) = &self.far else { return };
        if self.shown == Shown::Far {
            if ui.button("Stay near my ranges").clicked() {
                self.shown = Shown::Near;
            }
            return;
        }
        let far_moves = far.tuned.moves.iter().filter(|step| step.is_far);
        let named: Vec<String> =
            far_moves.map(|step| format!("{} to {}", step.param.full_label(), texts(step)[1])).collect();
        let more = if named.len() > 2 { format!(", and {} more", named.len() - 2) } else { String::new() };
        ui.add(
            Label::new(format!("The targets need a far move: {}{more}.", named[..named.len().min(2)].join(", ")))
                .wrap(),
        );
        if ui.button("Go that far").on_hover_text("Shows that recipe. Nothing changes until you accept it.").clicked() {
            self.shown = Shown::Far;
        }
    }

    /// Draws a row for each point, with a bar for how well it serves each target.
    fn trade_offs_ui(&mut self, ui: &mut Ui) {
        if self.trade_offs.is_empty() || self.shown == Shown::Far {
            return;
        }
        let Tuned { targets, recipe, .. } = &self.near.tuned;
        let width = ((ui.available_width() - 90.0) / targets.len() as f32 - 8.0).clamp(50.0, 150.0);
        ui.label("The targets conflict. Pick a point:");
        Grid::new("trade-offs").spacing([8.0, 2.0]).max_col_width(width.max(70.0)).show(ui, |ui| {
            ui.label("");
            for target in targets {
                ui.add(Label::new(theme::note(label_of(recipe.schema(), target))).truncate());
            }
            ui.end_row();
            for (index, Offer { tuned, .. }) in self.trade_offs.iter().enumerate() {
                ui.radio_value(&mut self.shown, Shown::TradeOff(index), format!("Point {}", index + 1));
                targets
                    .iter()
                    .zip(&tuned.after.standings)
                    .for_each(|(target, standing)| standing_ui(ui, recipe.schema(), target, standing, width));
                ui.end_row();
            }
        });
    }
}

fn standing_ui(ui: &mut Ui, schema: &Schema, target: &Target, standing: &Standing, width: f32) {
    let (colours, mean) = (theme::colours(ui.ctx()), standing.mean);
    let (share, text) = if target.is_mean {
        let edge = target.band.clamp(mean);
        let share = if edge == mean { 1.0 } else { 1.0 - (edge - mean).abs() / edge.abs().max(mean.abs()) };
        (share, format!("mean {}", number_of(schema, target, mean)))
    } else {
        (standing.hit_rate, format!("{:.0}% of {}", 100.0 * standing.hit_rate, worded(ui, "levels")))
    };
    let (rect, response) = ui.allocate_exact_size(egui::vec2(width, 16.0), egui::Sense::hover());
    let (colour, verdict) =
        if target.is_met(standing) { (colours.accent, "met") } else { (ui.visuals().warn_fg_color, "missed") };
    ui.painter().rect_filled(rect, 3, colours.hovered);
    let filled = rect.with_max_x(rect.left() + width * if share > 0.0 { share as f32 } else { 0.0 });
    ui.painter().rect_filled(filled, 3, colour.gamma_multiply(0.35));
    ui.painter_at(rect).text(
        rect.left_center() + egui::vec2(4.0, 0.0),
        egui::Align2::LEFT_CENTER,
        &text,
        theme::small_font(),
        colours.text,
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{text}, {verdict}")));
    response.on_hover_text(format!("This target is {verdict}."));
}

/// Returns whether the designer accepted or discarded the result.
fn decision_ui(ui: &mut Ui, tuned: &Tuned, actions: &mut Vec<Action>) -> bool {
    let accept =
        if tuned.is_hopeless() { Button::new("Accept anyway") } else { widgets::primary_button(ui, None, "Accept") };
    let accepts = ui.add_enabled(!tuned.moves.is_empty(), accept).clicked();
    actions.extend(accepts.then(|| Edit::UseTuned(tuned.recipe.clone().into()).into()));
    let discards = ui.button("Discard").clicked();
    accepts || discards
}

fn figures_ui(ui: &mut Ui, tuned: &Tuned) {
    if tuned.targets.iter().any(|target| !target.is_mean) {
        let [before, after] = [&tuned.before, &tuned.after].map(|score| 100.0 * score.hit_rate);
        let [low, high] = tuned.hit_rate_interval().map(|share| 100.0 * share);
        let help = format!(
            "On all seeds, {low:.0}% to {high:.0}% would be hits (95% interval). One with a warning is never a hit."
        );
        ui.label(theme::bold(format!("{before:.0}% met them, and now {after:.0}%"))).on_hover_text(help);
    }
    let retrained = if tuned.is_retrained { ", with the director trained again" } else { "" };
    ui.label(theme::note(format!(
        "Measured on {}{retrained}.",
        widgets::counted(tuned.confirmed_on as usize, &worded(ui, "fresh level"))
    )));
    Grid::new("moves").max_col_width((ui.available_width() - 24.0) / 3.0).spacing([12.0, 2.0]).show(ui, |ui| {
        let standings = tuned.before.standings.iter().zip(&tuned.after.standings);
        for (target, (before, after)) in tuned.targets.iter().zip(standings) {
            ui.label(format!("Mean of {}", label_of(tuned.recipe.schema(), target)));
            let number = |value| number_of(tuned.recipe.schema(), target, value);
            ui.weak(format!("was {}", number(before.mean)));
            let verdict = if target.is_met(after) { "met" } else { "missed" };
            ui.label(format!("{} ± {}, {verdict}", number(after.mean), number(after.margin)));
            ui.end_row();
        }
        for step in &tuned.moves {
            let [from, to] = texts(step);
            ui.label(step.param.full_label());
            ui.weak(format!("was {from}"));
            ui.label(if step.is_far {
                RichText::new(format!("{to} (far)")).color(ui.visuals().warn_fg_color)
            } else {
                to.into()
            });
            ui.end_row();
        }
    });
}

pub(super) fn texts(step: &Move) -> [String; 2] {
    step.texts().map(|text| text.replace("..", " to ").replace(',', " or "))
}

/// Draws the sample levels in two rows, each over a caption that says why it was picked.
fn samples_ui(ui: &mut Ui, samples: &[(ExampleLevel, Arc<Level>)], thumbnails: &mut Thumbnails) {
    const CAPTION_HEIGHT: f32 = 28.0;
    let (columns, width) = (samples.len().div_ceil(2).max(1), (ui.available_width() / 7.5).clamp(56.0, 110.0));
    let size = egui::vec2(width, (ui.available_height() / 2.0 - CAPTION_HEIGHT - 4.0).clamp(24.0, width));
    widgets::right_column("tuned samples", columns as f32 * (width + 4.0) + 14.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 0.0);
        for (row, samples) in samples.chunks(columns).enumerate() {
            ui.horizontal_top(|ui| {
                for (column, (example, level)) in samples.iter().enumerate() {
                    let (subject, why) =
                        (ThumbnailSource::Level(level.clone()), widgets::sentence(&example.describe()));
                    let name = format!("Tuned sample {}: {why}", row * columns + column + 1);
                    ui.vertical(|ui| {
                        ui.set_width(width);
                        ui.set_min_height(size.y + CAPTION_HEIGHT);
                        thumbnails.ui(ui, subject.clone(), size, false, &name).on_hover_ui(|ui| {
                            thumbnails.ui(ui, subject, Vec2::splat(320.0), false, "Preview");
                            ui.label(format!("{why}."));
                        });
                        for line in caption(example) {
                            ui.add(Label::new(theme::note(line).size(10.5)).truncate());
                        }
                    });
                }
            });
        }
    });
}

fn caption(example: &ExampleLevel) -> Vec<String> {
    example.extreme.as_ref().map_or(vec!["Typical".to_owned()], |extreme| {
        let end = if extreme.is_highest { "up to" } else { "down to" };
        vec![extreme.metric.label.clone(), format!("{end} {}", rounded(extreme.value))]
    })
}
