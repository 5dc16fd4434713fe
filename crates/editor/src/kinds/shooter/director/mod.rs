//! The Director page: what to train on, one button, and how good the result is.

pub(crate) mod card;
mod imported;
mod results;
mod trainer;

use egui::{Button, CentralPanel, ComboBox, Label, Panel, ScrollArea, Ui};
use levelwright_core::Basis;
use levelwright_learn::Learner;
use levelwright_shooter::director::{Director, FURTHER_INPUTS, PAPER_INPUTS, label_of};
use levelwright_tools::directing::Choices;
use levelwright_tools::sheet::Sheet;

use self::imported::Imported;
use self::trainer::{Comparer, Plays, Trainer};
use super::edit::ShooterEdit;
use crate::model::{Action, Command, Edit, Export, FrameContext, State};
use crate::panels::{params, program};
use crate::ui::{Symbol, theme, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Bots,
    People,
    File,
}

pub(crate) struct DirectorPage {
    source: Source,
    levels: u32,
    /// The training choices for plays made in the editor. An imported file has its own.
    choices: Choices,
    imported: Option<Imported>,
    trainer: Trainer,
    comparer: Comparer,
    /// The recipe's director as last seen. When it changes, the page shows it in place of an unusable model.
    in_use: Option<Director>,
}

impl Default for DirectorPage {
    fn default() -> Self {
        let choices = Choices {
            inputs: Some(PAPER_INPUTS.into_iter().chain(FURTHER_INPUTS).map(str::to_owned).collect()),
            ..Choices::default()
        };
        Self {
            source: Source::Bots,
            levels: 600,
            choices,
            imported: None,
            trainer: Trainer::default(),
            comparer: Comparer::default(),
            in_use: None,
        }
    }
}

impl DirectorPage {
    pub fn import(&mut self, name: String, sheet: Sheet, state: &State) {
        self.imported = Some(Imported::new(name, sheet, state));
        (self.source, self.trainer) = (Source::File, Trainer::default());
    }

    pub fn forget_training(&mut self) {
        self.trainer = Trainer::default();
    }

    pub fn update(&mut self, state: &State) -> Option<Edit> {
        let in_use = state.slot().recipe.director();
        if self.in_use.as_ref() != in_use {
            (self.in_use, self.trainer.why_unused) = (in_use.cloned(), None);
        }
        self.trainer.update(state)
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.trainer.is_busy() || self.comparer.is_busy()
    }

    fn file(&self) -> Option<&Imported> {
        self.imported.as_ref().filter(|_| self.source == Source::File)
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let Some(in_use) = context.recipe().director() else { return };
        let (file, state) = (self.imported.as_ref().filter(|_| self.source == Source::File), &context.document.now);
        self.comparer.update(
            ui.ctx(),
            state,
            file.map(|file| &file.sheet),
            file.map_or(&self.choices, |file| &file.choices),
        );
        let frame = theme::panel_frame(ui);
        if let Some(program) = context.recipe().program().filter(|_| self.source == Source::Bots) {
            let strip = Panel::bottom("director's program strip").frame(frame).resizable(false);
            let strip_ui = |ui: &mut Ui| program::strip_ui(ui, context, program, self.trainer.work(), true, actions);
            if strip.show(ui, |ui| ui.horizontal(strip_ui).inner).inner.is_some() {
                self.trainer.start(ui.ctx(), state, Plays::Bots(self.levels), self.choices.clone());
            }
        }
        Panel::left("training").frame(frame).resizable(false).exact_size(300.0).show(ui, |ui| {
            params::recipe_choice_ui(ui, context, actions);
            ui.separator();
            self.source_ui(ui, context, actions);
            self.button_ui(ui, state);
            ui.separator();
            self.choices_ui(ui, context);
        });
        if let Some(file) = self.file() {
            Panel::bottom("preview").frame(frame).resizable(false).exact_size(138.0).show(ui, |ui| file.preview_ui(ui));
        }
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            let unused = self.trainer.last.as_ref().filter(|_| self.trainer.why_unused.is_some());
            let director = unused.map_or(in_use, |trained| &trained.director);
            self.summary_ui(ui, context, director, actions);
            ui.separator();
            results::ui(
                ui,
                context,
                &director.0,
                self.comparer.against.as_ref().filter(|_| !self.comparer.is_busy()),
                actions,
            );
        });
    }

    fn source_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            widgets::caption_ui(ui, "Plays by", 56.0);
            ui.selectable_value(&mut self.source, Source::Bots, "Bots");
            ui.selectable_value(
                &mut self.source,
                Source::People,
                format!("People ({})", context.document.now.project.plays_of(context.recipe().kind()).len()),
            );
            ui.selectable_value(&mut self.source, Source::File, "A CSV file");
        });
        ui.horizontal(|ui| match self.source {
            Source::Bots => {
                ui.add(egui::DragValue::new(&mut self.levels).range(10..=20_000).speed(5.0))
                    .accessible_name("Levels to play");
                let simulator = context.recipe().program().map(|program| &*program.description.name);
                let text = format!("levels, each played by {}", simulator.unwrap_or("every bot"));
                ui.add(Label::new(egui::RichText::new(text).weak()).truncate());
            }
            Source::People => drop(ui.weak("The plays that were made in this editor.")),
            Source::File => {
                Command::Open.control_ui(ui, context, actions, Button::new("Import CSV…"));
                ui.add(
                    Label::new(theme::note(
                        self.imported.as_ref().map_or("or drop one on the window", |file| &file.name),
                    ))
                    .truncate(),
                );
            }
        });
    }

    fn button_ui(&mut self, ui: &mut Ui, state: &State) {
        ui.horizontal(|ui| {
            if self.trainer.is_busy() {
                if ui.button("Stop").clicked() {
                    self.trainer.stop();
                }
                let played = self.trainer.levels_played as f32 / self.levels as f32;
                let (done, text) = if self.trainer.is_playing() {
                    (played, format!("{} played", widgets::counted(self.trainer.levels_played, "level")))
                } else {
                    (1.0, "Training".to_owned())
                };
                ui.add(widgets::bar(ui, done).desired_width(110.0)).accessible_name("Progress");
                ui.label(theme::note(text));
                return;
            }
            let (label, work) = match (self.source, self.file()) {
                (Source::Bots, _) => ("Play and retrain", Some((Plays::Bots(self.levels), &self.choices))),
                (Source::People, _) => ("Retrain", Some((Plays::People, &self.choices))),
                (Source::File, file) => {
                    ("Retrain", file.map(|file| (Plays::Imported(file.sheet.clone()), &file.choices)))
                }
            };
            let work = work.map(|(plays, choices)| (plays, choices.clone()));
            let button = ui.add_enabled(work.is_some(), widgets::primary_button(ui, Some(Symbol::Play), label));
            if let Some((plays, choices)) = work.filter(|_| button.clicked()) {
                self.trainer.start(ui.ctx(), state, plays, choices);
            }
        });
        if let Some(error) = &self.trainer.error {
            ui.add(Label::new(egui::RichText::new(error).color(ui.visuals().error_fg_color)).wrap().selectable(true));
        }
    }

    fn choices_ui(&mut self, ui: &mut Ui, context: &FrameContext) {
        let schema = context.recipe().schema();
        let (choices, targets, offered, keys) = match (self.source, &mut self.imported) {
            (Source::File, None) => return,
            (Source::File, Some(file)) => {
                (&mut file.choices, file.numeric.clone(), file.inputs_offered.clone(), Some(&file.sheet.keys))
            }
            _ => {
                let targets = schema.play.iter().flat_map(|info| &info.columns).map(|column| column.key.clone());
                let first = || PAPER_INPUTS.into_iter().chain(FURTHER_INPUTS).map(str::to_owned);
                let measured = schema
                    .metrics
                    .iter()
                    .filter(|metric| metric.basis == Basis::Measured)
                    .map(|metric| metric.key.to_lowercase());
                let others = measured.filter(|key| first().all(|known| known != *key));
                (
                    &mut self.choices,
                    targets.filter(|key| key != "difficulty").collect(),
                    first().chain(others).collect(),
                    None,
                )
            }
        };
        choices.target = column_ui(ui, "Target", Some(&choices.target), &targets).unwrap_or(choices.target.clone());
        if let Some(keys) = keys {
            choices.player = column_ui(ui, "Player", choices.player.as_ref(), keys).or(choices.player.take());
            choices.level = column_ui(ui, "Level", choices.level.as_ref(), keys).or(choices.level.take());
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            widgets::caption_ui(ui, "Model", 56.0);
            ui.selectable_value(&mut choices.learner, Learner::Tree, "Tree");
            ui.selectable_value(&mut choices.learner, Learner::Forest, "Forest");
        });
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, ui.visuals().weak_text_color());
        ui.checkbox(&mut choices.includes_failed, "Include failed plays");
        let inputs = choices.inputs.get_or_insert_default();
        inputs.retain(|key| *key != choices.target);
        ui.label(theme::bold(format!("Inputs ({})", inputs.len())));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for key in offered.iter().filter(|&key| *key != choices.target) {
                let mut is_used = inputs.contains(key);
                if ui.checkbox(&mut is_used, label_of(key)).on_hover_text(key).changed() {
                    *inputs = offered
                        .iter()
                        .filter(|&other| if other == key { is_used } else { inputs.contains(other) })
                        .cloned()
                        .collect();
                }
            }
        });
    }

    fn summary_ui(&self, ui: &mut Ui, context: &FrameContext, director: &Director, actions: &mut Vec<Action>) {
        let model = &*director.0;
        let (accuracy, baseline) = (100.0 * model.quality.accuracy(), 100.0 * model.quality.baseline());
        ui.horizontal(|ui| {
            ui.heading(format!("{accuracy:.1}% right on held-out levels"));
            ui.label(format!("against a baseline of {baseline:.1}%"))
                .on_hover_text("The baseline always names the commonest intensity.");
            widgets::from_right_ui(ui, |ui| {
                if ui.add(widgets::button(ui, Symbol::Export, "Export director…")).clicked() {
                    let director = director.clone();
                    actions.push(Action::Export(Export::file("Export this director", "director.ron", move || {
                        director.to_ron()
                    })));
                }
                if context.recipe().simulator().is_none() {
                    Command::FitBots.control_ui(ui, context, actions, Button::new("Fit bots…"));
                }
                if ui
                    .add_enabled(
                        context.recipe().director() != Some(&context.recipe().kind().shipped_director()),
                        Button::new("Use the shipped one"),
                    )
                    .clicked()
                {
                    actions.push(
                        ShooterEdit::SetDirector {
                            slot: context.document.now.open,
                            director: context.recipe().kind().shipped_director(),
                        }
                        .into(),
                    );
                }
            });
        });
        let whose = if self.trainer.why_unused.is_some() { "This is" } else { "The recipe's director is" };
        let calibration = model.quality.calibration_verdict();
        let learner = if model.forest.is_empty() { "tree" } else { "forest" };
        let (target, source, r2) =
            (label_of(&model.target), model.source.describe(), 100.0 * model.quality.r2.max(0.0));
        ui.label(theme::note(format!(
            "{whose} a {learner} for the thirds of {target}, {source}. Its inputs explain {r2:.0}% of how a play ranks, and {calibration}."
        )));
        match &self.trainer.why_unused {
            Some(why) => card::warning_ui(ui, &format!("It can be exported, but this recipe cannot use it: {why}.")),
            None => card::stale_ui(ui, context),
        }
        if let Some(trained) =
            self.trainer.last.as_ref().filter(|trained| trained.director == *director && !trained.notes.is_empty())
        {
            let notes: Vec<String> = trained.notes.iter().map(|note| widgets::sentence(note) + ".").collect();
            ui.add(Label::new(egui::RichText::new(notes.join(" ")).small()).wrap());
        }
    }
}

/// Shows a combo box of columns, and returns the one that was picked.
fn column_ui(ui: &mut Ui, caption: &str, shown: Option<&String>, keys: &[String]) -> Option<String> {
    let mut picked = None;
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, caption, 52.0);
        let combo = ComboBox::from_id_salt(caption)
            .width(ui.available_width())
            .truncate()
            .selected_text(shown.map_or("none", |key| key));
        let list = |ui: &mut Ui| {
            for key in keys {
                if ui.selectable_label(Some(key) == shown, key).accessible_name(format!("{caption}: {key}")).clicked() {
                    picked = Some(key.clone());
                }
            }
        };
        combo.show_ui(ui, list).response.accessible_name(format!("{caption} column"));
    });
    picked
}
