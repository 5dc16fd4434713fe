//! The window that fits the Bots table to people's plays, and shows the error before and after.

use std::sync::Arc;

use egui::{Button, Grid, Label, ScrollArea, Ui};
use levelwright_core::{Error, rounded};
use levelwright_runtime::Recipe;
use levelwright_tools::directing::{self, BotFit, BotsFit, Choices, PlayLog, Verdict};
use levelwright_tools::project::KnownLevels;
use levelwright_tools::sheet::Sheet;

use crate::model::{Action, Command, Edit, FrameContext, Task};
use crate::ui::{Symbol, theme, widgets};

#[derive(Default)]
pub(crate) struct FitBotsWindow {
    /// The name and the rows of a file that stands in for the plays that were made in the editor.
    file: Option<(String, Arc<Sheet>)>,
    /// The recipe that the task and the result belong to.
    asked: Option<Recipe>,
    task: Option<Task<Result<BotsFit, Error>>>,
    result: Option<Result<BotsFit, Error>>,
}

impl FitBotsWindow {
    pub fn take(&mut self, name: String, sheet: Sheet) {
        *self = Self { file: Some((name, sheet.into())), ..Self::default() };
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Returns whether the window stays open.
    pub fn ui(&mut self, ctx: &egui::Context, context: &FrameContext, actions: &mut Vec<Action>) -> bool {
        let Ok(index) = directing::bots_table(context.recipe()) else { return false };
        self.result = Task::poll(&mut self.task).pop().or(self.result.take());
        let is_in_use = matches!(&self.result, Some(Ok(fit)) if fit.table == context.recipe().tables()[index]);
        // A fit to other tables must not pass for one to today's.
        if !is_in_use && self.asked.take_if(|asked| asked.inputs() != context.recipe().inputs()).is_some() {
            (self.task, self.result) = (None, None);
        }
        let mut is_open = true;
        let window =
            egui::Window::new("Fit the bots to people").default_pos([310.0, 70.0]).collapsible(false).resizable(false);
        window.open(&mut is_open).show(ctx, |ui| {
            ui.set_width(430.0);
            ui.label(theme::note(
                "Each player is given to the nearest bot, whose skills then move to match them. A locked cell stays.",
            ));
            ui.horizontal(|ui| self.source_ui(ui, context, actions));
            ui.horizontal(|ui| {
                self.button_ui(ui, context);
                if let Some(Ok(fit)) =
                    self.result.as_ref().filter(|result| result.as_ref().is_ok_and(BotsFit::has_changes))
                    && ui
                        .add_enabled(!is_in_use, Button::new(if is_in_use { "In use" } else { "Use these bots" }))
                        .clicked()
                {
                    actions.push(Edit::SetTable { index, table: fit.table.clone() }.into());
                }
            });
            match &self.result {
                None => {}
                Some(Err(error)) => drop(
                    ui.add(
                        Label::new(
                            egui::RichText::new(widgets::sentence(&error.labelled())).color(ui.visuals().warn_fg_color),
                        )
                        .wrap(),
                    ),
                ),
                Some(Ok(fit)) => {
                    let height = ctx.content_rect().height() - 220.0;
                    ScrollArea::vertical()
                        .max_height(height)
                        .min_scrolled_height(height)
                        .show(ui, |ui| result_ui(ui, fit));
                }
            }
        });
        is_open
    }

    fn source_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let plays = context.document.now.project.plays_of(context.recipe().kind()).len();
        if ui.selectable_label(self.file.is_none(), format!("Plays in this editor ({plays})")).clicked() {
            *self = Self::default();
        }
        Command::Open.control_ui(ui, context, actions, Button::selectable(self.file.is_some(), "A CSV file…"));
        ui.add(
            Label::new(theme::note(self.file.as_ref().map_or("or drop one on the window", |(name, _)| name)))
                .truncate(),
        );
    }

    fn button_ui(&mut self, ui: &mut Ui, context: &FrameContext) {
        if self.task.is_some() {
            self.task.take_if(|_| ui.button("Stop").clicked());
            ui.spinner();
            ui.label(theme::note("The bots are playing the people's levels."));
        } else if ui
            .add(widgets::primary_button(ui, Some(Symbol::Play), "Fit"))
            .accessible_name("Fit the bots")
            .clicked()
        {
            let (project, recipe) = (&context.document.now.project, context.recipe().clone());
            let (known, plays, file) = (KnownLevels::of(project), project.plays_of(recipe.kind()), self.file.clone());
            (self.asked, self.result) = (Some(recipe.clone()), None);
            self.task = Some(Task::spawn(ui.ctx(), move |reporter| {
                let log = match file {
                    Some((_, sheet)) => PlayLog::read(&sheet, &Choices::default(), &known, &recipe, &reporter.cancel),
                    None => PlayLog::of_editor(&plays, &recipe),
                };
                reporter.send(log.and_then(|log| directing::fit_bots(&log, &recipe, &reporter.cancel)));
            }));
        }
    }
}

fn result_ui(ui: &mut Ui, fit: &BotsFit) {
    fit.notes.iter().for_each(|note| drop(ui.label(theme::note(widgets::sentence(note) + "."))));
    for bot in &fit.bots {
        ui.separator();
        ui.push_id(&bot.bot, |ui| bot_ui(ui, bot));
    }
    ui.separator();
    ui.label(theme::note(
        "An error is the typical gap between the players' means and the bot's, in standard deviations of one play.",
    ));
}

fn bot_ui(ui: &mut Ui, bot: &BotFit) {
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::bold(&bot.bot));
        ui.label(theme::note(format!("is nearest to {}", bot.whose())));
    });
    let sentence = egui::RichText::new(bot.sentence());
    let is_doubtful = matches!(bot.verdict, Verdict::TooLittleData | Verdict::NoBetter);
    ui.label(if is_doubtful { sentence.color(ui.visuals().warn_fg_color) } else { sentence });
    if !bot.skills.is_empty() {
        ui.label(theme::note(bot.skills.iter().map(ToString::to_string).collect::<Vec<_>>().join(". ") + "."));
    }
    let Some(held_out) = &bot.held_out else { return };
    ui.collapsing("Means on the held-out levels", |ui| {
        Grid::new("means").striped(true).show(ui, |ui| {
            ["", "Players", "Bot before", "Bot after"].into_iter().for_each(|heading| drop(ui.weak(heading)));
            for result in &held_out.results {
                ui.end_row();
                ui.label(&result.label);
                [result.people, result.before, result.after].into_iter().for_each(|mean| drop(ui.label(rounded(mean))));
            }
        });
    });
}
