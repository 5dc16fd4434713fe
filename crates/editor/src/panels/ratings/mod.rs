//! The Ratings panel: each rated level's mean, the survey's cleaning, and how well ratings can be predicted.

mod contact_sheet;
mod control;
mod means;

use std::sync::Arc;

use egui::{Grid, Label, Ui, vec2};
use levelwright_learn::Method;
use levelwright_runtime::Recipe;
use levelwright_tools::project::RatedLevel;
use levelwright_tools::rating::{self, Findings, Options, Rule, Study};

pub(crate) use self::contact_sheet::ContactSheet;
pub(crate) use self::control::rating_ui;
use super::playtest;
use crate::model::{Action, Command, Edit, Export, FrameContext, Task, Thumbnails};
use crate::ui::{Symbol, theme, widgets, worded};

#[derive(Default)]
pub(crate) struct RatingsPanel {
    options: Options,
    asked: Option<StudyRequest>,
    task: Option<Task<(Arc<Study>, Findings)>>,
    /// The study for `asked`. It is cached so that a change of options needs no new plays.
    study: Option<Arc<Study>>,
    findings: Option<Findings>,
}

struct StudyRequest {
    levels: Vec<Arc<RatedLevel>>,
    recipe: Recipe,
    options: Options,
}

impl RatingsPanel {
    fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, levels: &[Arc<RatedLevel>]) {
        if let Some((study, findings)) = Task::poll(&mut self.task).pop() {
            (self.study, self.findings) = (Some(study), Some(findings));
        }
        let same =
            self.asked.as_ref().filter(|asked| asked.levels == levels && asked.recipe.inputs() == recipe.inputs());
        if same.is_some_and(|asked| asked.options == self.options) {
            return;
        }
        let study = self.study.take().filter(|_| same.is_some());
        self.findings.take_if(|_| self.asked.as_ref().is_some_and(|asked| !asked.recipe.is_of_same_game(recipe)));
        let (levels, recipe, options) = (levels.to_vec(), recipe.clone(), self.options.clone());
        self.asked = Some(StudyRequest { levels: levels.clone(), recipe: recipe.clone(), options: options.clone() });
        self.task = Some(Task::spawn(ctx, move |reporter| {
            match study.map_or_else(|| Study::of_levels(&levels, &recipe, &reporter.cancel).map(Arc::new), Ok) {
                Ok(study) => reporter.send((study.clone(), study.analyse(&options, &reporter.cancel))),
                Err(error) => reporter.fail(error),
            }
        }));
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let levels = context.document.now.project.ratings.of_kind(context.recipe().kind());
        self.update(ui.ctx(), context.recipe(), &levels);
        widgets::side_column("survey", 244.0).show(ui, |ui| self.options_ui(ui, context, actions));
        if levels.is_empty() && context.recipe().rating_model().is_none() {
            let hint = "Nothing is rated yet. Give ratings from 1 to 6, here or under Diverse, or import a CSV file with the columns id or seed, player and rating.";
            return widgets::hint_ui(ui, hint);
        }
        let fits = widgets::right_column("fits", 232.0);
        fits.show(ui, |ui| self.fits_ui(ui, context, actions));
        if let Some(findings) = &self.findings {
            means::ui(ui, context, &findings.means, &levels, thumbnails, actions);
        }
    }

    fn options_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
        if let Some(level) = &context.screen.level {
            ui.horizontal(|ui| {
                widgets::caption_ui(ui, &worded(ui, "This level"), 62.0);
                actions.extend(rating_ui(
                    ui,
                    &context.document.now.project.ratings,
                    level,
                    &worded(ui, "this level"),
                    vec2(150.0, 20.0),
                ));
            });
        }
        playtest::player_name_ui(ui, 62.0);
        ui.add_space(3.0);
        ui.spacing_mut().interact_size.y = 17.0;
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, ui.visuals().weak_text_color());
        for &rule in Rule::ALL {
            let mut is_on = self.options.rules.contains(&rule);
            let dropped = self.findings.iter().flat_map(|findings| &findings.dropped).find(|(other, _)| *other == rule);
            let text = format!(
                "Drop {}{}",
                worded(ui, rule.description()),
                dropped.map(|(_, rows)| format!(" ({rows})")).unwrap_or_default()
            );
            if ui.checkbox(&mut is_on, egui::RichText::new(text).small()).changed() {
                self.options.rules.retain(|&other| other != rule);
                self.options.rules.extend(is_on.then_some(rule));
            }
        }
        let mut normalises = !self.options.is_raw;
        ui.checkbox(&mut normalises, egui::RichText::new("Normalise each player").small()).on_hover_text(
            "Each player's lowest rating becomes 1 and their highest 6, so that a harsh one and a kind one can agree.",
        );
        self.options.is_raw = !normalises;
    }

    fn fits_ui(&self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        ui.spacing_mut().item_spacing.y = 3.0;
        let (in_use, fits) = (context.recipe().rating_model(), self.findings.as_ref().map(|findings| &findings.fits));
        match fits {
            None => drop(ui.spinner()),
            Some(Err(problem)) => drop(
                ui.add(Label::new(theme::note(format!("{}.", widgets::sentence(problem).replace('`', "")))).wrap()),
            ),
            Some(Ok(fits)) => {
                Grid::new("fits").min_row_height(15.0).spacing([14.0, 1.0]).show(ui, |ui| {
                    ui.label(theme::note("Held-out R²")).on_hover_text("How much of the ratings' variance a fit explains on levels that it never saw: 1 is all, and 0 none.");
                    ["metrics", "with bots"].into_iter().take(fits.len()).for_each(|heading| drop(ui.label(theme::note(heading))));
                    ui.end_row();
                    for &method in Method::ALL {
                        ui.label(Method::NAMES[method as usize]);
                        for fit in fits {
                            let text = format!("{:.2}", fit.scores[method as usize].1);
                            ui.label(if fit.model.method == method { theme::bold(text) } else { text.into() });
                        }
                        ui.end_row();
                    }
                });
                if let Some(caution) = fits[0].caution() {
                    ui.add(
                        Label::new(
                            theme::note(format!("{}.", widgets::sentence(&caution))).color(ui.visuals().warn_fg_color),
                        )
                        .wrap(),
                    );
                }
            }
        }
        ui.horizontal(|ui| {
            if let Some(Ok(fits)) = fits.filter(|_| self.task.is_none())
                && in_use != Some(&fits[0].model)
            {
                let button =
                    widgets::primary_button(ui, None, if in_use.is_some() { "Update" } else { "Predict ratings" });
                let help = "Gives this recipe the metric Predicted rating, by the best fit from metrics alone.";
                actions.extend(
                    ui.add(button)
                        .on_hover_text(help)
                        .clicked()
                        .then(|| Edit::SetRatingModel(Some(fits[0].model.clone())).into()),
                );
            }
            if let Some(model) = in_use {
                actions.extend(
                    ui.button("Stop predicting")
                        .on_hover_text(format!("The model in use was {}.", model.describe()))
                        .clicked()
                        .then(|| Edit::SetRatingModel(None).into()),
                );
                actions.extend(widgets::icon_button_ui(ui, Symbol::Export, "Export the rating model").clicked().then(
                    || {
                        let model = model.clone();
                        Action::Export(Export::file("Export this rating model", "rating.ron", move || model.to_ron()))
                    },
                ));
            }
        });
    }

    /// Draws the panel's status in the tab row, from right to left.
    pub fn status_ui(&self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let levels = context.document.now.project.ratings.of_kind(context.recipe().kind());
        if ui.add_enabled(!levels.is_empty(), widgets::button(ui, Symbol::Export, "Export ratings")).clicked() {
            actions.push(Action::Export(Export::file("Export the ratings as CSV", "ratings.csv", move || {
                rating::to_csv(&levels)
            })));
        }
        actions.extend(ui.button("Import ratings…").clicked().then_some(Command::Open.into()));
        if let Some(source) = self.findings.as_ref().map(|findings| findings.source).filter(|source| source.rows > 0) {
            let people = if source.players == 1 { "1 person".to_owned() } else { format!("{} people", source.players) };
            ui.label(theme::note(format!(
                "{} of {} by {people}",
                widgets::counted(source.rows, "rating"),
                widgets::counted(source.levels, &worded(ui, "level"))
            )));
        }
    }
}
