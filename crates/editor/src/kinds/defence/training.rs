//! The Training panel: fitness and species by generation, and the champion's network.

use std::collections::BTreeMap;

use egui::{Button, Color32, Label, Shape, Stroke, Ui, vec2};
use levelwright_core::{Span, rounded};
use levelwright_defence::TRAINING;
use levelwright_defence::train::{History, Side, Trial};
use levelwright_learn::neat::GenerationStats;
use levelwright_tools::files::csv::PlotData;

use super::network;
use super::trainer::{DirectorStatus, WaveTrainer};
use crate::model::{Action, Command, Export, FrameContext};
use crate::ui::{Axis, Chart, figure, theme, widgets};

/// A chart samples at most this many generations of a long training.
const MAX_POINTS: usize = 200;

pub(super) struct TrainingPanel {
    side: Side,
}

impl Default for TrainingPanel {
    fn default() -> Self {
        Self { side: Side::Hardest }
    }
}

fn label(side: Side) -> &'static str {
    match side {
        Side::Hardest => "Hardest waves",
        Side::Towers => "Towers",
        Side::Follower => "Following a curve",
    }
}

fn help(side: Side) -> &'static str {
    match side {
        Side::Hardest => {
            "Its fitness is the share of the lane that its waves cover. New lanes from the towers can lower it."
        }
        Side::Towers => {
            "The curriculum: a population that builds towers against the hardest waves, with a rising budget. Its fitness is the share of the lane that they do not cover."
        }
        Side::Follower => {
            "Its fitness is 100 less how far its waves miss their targets, and less the penalty for leaks."
        }
    }
}

fn colour(ui: &Ui, side: Side) -> Color32 {
    theme::colours(ui.ctx()).series[side as usize]
}

/// Shows the training's button and status, in a row that is laid out from right to left.
pub(super) fn status_ui(ui: &mut Ui, context: &FrameContext, trainer: &mut WaveTrainer) {
    let (colours, ctx) = (theme::colours(ui.ctx()), &ui.ctx().clone());
    let progress =
        trainer.run().and_then(|run| run.progress.as_ref()).map(|progress| [progress.done, progress.planned]);
    if trainer.is_running() {
        let [done, planned] = progress.unwrap_or([0, 1]);
        if ui.button("Stop").accessible_name("Stop training").clicked() {
            trainer.stop();
        }
        ui.add(widgets::bar(ui, done as f32 / planned as f32).desired_width(110.0)).accessible_name("Training so far");
        ui.add(Label::new(theme::note(if done == planned { "Judging" } else { "Training" })).truncate());
        return;
    }
    let status = trainer.status();
    let (button, resumes) = match (progress, status) {
        (Some([done, planned]), _) if done < planned && trainer.can_resume() => (Button::new("Resume"), true),
        (_, DirectorStatus::Stale | DirectorStatus::Unfit) => (widgets::primary_button(ui, None, "Retrain"), false),
        _ => (Button::new("Train more"), trainer.can_resume()),
    };
    if ui.add_enabled(status != DirectorStatus::Blocked, button).clicked() {
        if resumes { trainer.resume(ctx) } else { trainer.start(ctx, true) }
    }
    let (text, colour) = match (trainer.run().and_then(|run| run.error.as_deref()), status) {
        (Some(error), _) => (error, colours.error),
        (None, DirectorStatus::Current)
            if context.recipe().wave_director().is_some_and(|own| own.shipped_name().is_some()) =>
        {
            ("The director that ships", colours.weak)
        }
        (None, DirectorStatus::Current) => ("The director is up to date", colours.weak),
        (None, DirectorStatus::Stale) => ("The director is stale", colours.marker),
        (None, DirectorStatus::Unfit) => ("The director does not fit", colours.error),
        (None, DirectorStatus::Blocked) => ("The tables have a fault", colours.error),
    };
    ui.add(Label::new(theme::note(text).color(colour)).truncate());
}

fn trial_ui(ui: &mut Ui, Trial { director, even, random, best_fixed, search, layouts }: Trial) {
    ui.label(theme::note(format!("Hardest: {director:.0}% of the lane, of {search:.0}%"))).on_hover_text(format!(
        "On {layouts} layouts that it was not trained on, the director's hardest waves cover {director:.1}% of the lane. \
         Even priorities cover {even:.1}%, random ones {random:.1}%, the best fixed ones {best_fixed:.1}%, \
         and a search on each layout {search:.1}%."
    ));
}

impl TrainingPanel {
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, trainer: &mut WaveTrainer, actions: &mut Vec<Action>) {
        widgets::side_column("training options", 186.0).show(ui, |ui| self.options_ui(ui, context, trainer, actions));
        let progress = trainer.run().and_then(|run| run.progress.as_ref());
        let width = ui.available_width();
        widgets::right_column("champion", width * 0.36).show(ui, |ui| {
            let live_progress = progress.filter(|_| trainer.is_running() || self.side == Side::Towers);
            network::ui(
                ui,
                context,
                self.side,
                live_progress.and_then(|progress| progress.champions[self.side as usize].as_ref()),
            );
        });
        match progress.map(|progress| &progress.history) {
            Some(history) => ui.columns_const(|[fitness, species]| {
                self.fitness_ui(fitness, history);
                self.species_ui(species, history.of(self.side));
            }),
            None if trainer.is_running() => widgets::hint_ui(ui, "Laying out the lanes…"),
            None => widgets::hint_ui(
                ui,
                "Change a unit, a tower or the path, or press Train more, to watch the director learn.",
            ),
        }
    }

    fn options_ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        trainer: &mut WaveTrainer,
        actions: &mut Vec<Action>,
    ) {
        ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
        for side in Side::ALL {
            let text = egui::RichText::new(label(side)).color(colour(ui, side));
            ui.selectable_value(&mut self.side, side, text).on_hover_text(help(side));
        }
        trainer.run().and_then(|run| run.trial).into_iter().for_each(|trial| trial_ui(ui, trial));
        ui.checkbox(&mut trainer.retrains, "Retrain after an edit");
        ui.horizontal_wrapped(|ui| {
            let afresh = ui.add_enabled(
                !trainer.is_running() && trainer.status() != DirectorStatus::Blocked,
                Button::new("Train afresh"),
            );
            if afresh.on_hover_text("Starts from nothing, and takes five times as long as retraining.").clicked() {
                trainer.start(ui.ctx(), false);
            }
            if let Ok(index) = context.recipe().tables().find_table(&TRAINING.key) {
                Command::EditTable(index).control_ui(ui, context, actions, Button::new("Options…"));
            }
            if ui.button("Export director…").clicked() {
                actions.extend(
                    context
                        .recipe()
                        .wave_director()
                        .cloned()
                        .map(|director| {
                            Export::file("Export this director", "wave-director.ron", move || director.to_ron())
                        })
                        .map(Action::Export),
                );
            }
        });
    }

    fn fitness_ui(&self, ui: &mut Ui, history: &History) {
        figure::title_ui(ui, "Fitness", "The thin line is the mean.", || {
            let sides =
                Side::ALL.into_iter().flat_map(|side| (1..).zip(history.of(side)).map(move |census| (side, census)));
            sides.fold(
                PlotData::new(["Population", "Generation", "Best fitness", "Mean fitness"]),
                |rows, (side, (nth, census))| rows.and(&[label(side)], [f64::from(nth), census.best, census.mean]),
            )
        });
        let longest = Side::ALL.map(|side| history.of(side).len()).into_iter().fold(2, usize::max);
        let chart = Chart::ui(
            ui,
            "Fitness by generation",
            &Axis::new("Generation", 1.0, longest as f64),
            &Axis::new("points", 0.0, 102.0),
        );
        for side in Side::ALL {
            let line = |value: fn(&GenerationStats) -> f64, width| {
                let points =
                    sampled(history.of(side)).map(|(generation, census)| chart.point(generation, value(census)));
                Shape::line(points.collect(), Stroke::new(width, colour(ui, side)))
            };
            chart.painter.add(line(|census| census.best, if side == self.side { 2.2 } else { 1.3 }));
            chart.painter.extend((side == self.side).then(|| line(|census| census.mean, 0.6)));
        }
        hover_ui(&chart, |ui, index| {
            for (side, census) in Side::ALL.into_iter().filter_map(|side| Some((side, history.of(side).get(index)?))) {
                ui.colored_label(
                    colour(ui, side),
                    format!("{}: {}, and a mean of {}", label(side), rounded(census.best), rounded(census.mean)),
                );
            }
        });
    }

    fn species_ui(&self, ui: &mut Ui, censuses: &[GenerationStats]) {
        figure::title_ui(ui, "Species", &label(self.side).to_lowercase(), || {
            let all =
                (1..).zip(censuses).flat_map(|(nth, census)| census.species.iter().map(move |species| (nth, species)));
            all.fold(PlotData::new(["Generation", "Species", "Networks"]), |rows, (nth, species)| {
                rows.and(&[], [nth, species.id, species.members].map(f64::from))
            })
        });
        let Some(first) = censuses.first() else {
            return widgets::hint_ui(ui, "This population has had no turn. Pick another on the left.");
        };
        let size = f64::from(first.species.iter().map(|species| species.members).sum::<u32>());
        let across = Axis::new("Generation", 1.0, censuses.len() as f64 + 1.0);
        let chart = Chart::ui(ui, "Species by generation", &across, &Axis::new("networks", 0.0, size));
        let (series, step) = (theme::colours(ui.ctx()).series, censuses.len().div_ceil(MAX_POINTS) as f64);
        let mut bands = egui::Mesh::default();
        for (generation, census) in sampled(censuses) {
            let (by_age, mut top) =
                (census.species.iter().map(|species| (species.id, species.members)).collect::<BTreeMap<_, _>>(), 0.0);
            for (id, members) in by_age {
                let band =
                    chart.rect(Span::new(generation, generation + step), Span::new(top, top + f64::from(members)));
                bands.add_colored_rect(band, series[id as usize % series.len()].gamma_multiply(0.7));
                top += f64::from(members);
            }
        }
        chart.painter.add(bands);
        hover_ui(&chart, |ui, index| {
            censuses
                .get(index)
                .into_iter()
                .for_each(|census| drop(ui.label(format!("{} species", census.species.len()))))
        });
    }
}

/// Samples at most `MAX_POINTS` censuses, each with its generation's number.
fn sampled(censuses: &[GenerationStats]) -> impl Iterator<Item = (f64, &GenerationStats)> {
    (1..).map(f64::from).zip(censuses).step_by(censuses.len().div_ceil(MAX_POINTS).max(1))
}

fn hover_ui(chart: &Chart, details_ui: impl FnOnce(&mut Ui, usize)) {
    let Some(pointer) = chart.response.hover_pos() else { return };
    let generation = (chart.values_at(pointer)[0].round() as usize).max(1);
    chart.response.clone().on_hover_ui_at_pointer(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.label(theme::bold(format!("Generation {generation}")));
        details_ui(ui, generation - 1);
    });
}
