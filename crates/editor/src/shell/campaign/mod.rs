//! The Campaign page: a directed run of the open recipe, to draw, inspect and play.

mod builder;
mod curve_plot;
mod drawing;
mod grid;
mod preference;
mod run;
mod settings;
mod stage_menu;
mod stage_plots;

use std::sync::Arc;

use egui::{Panel, Ui};
use levelwright_runtime::{Intensity, Kind, Stage};
use levelwright_tools::directing::{Choice, Preferences, Runs};
use levelwright_tools::project::LoggedPlay;

use self::builder::{Built, CampaignBuilder};
pub(crate) use self::run::Run;
use self::settings::Settings;
use crate::model::{Action, FrameContext, Thumbnails, Watch};
use crate::panels::play::StartPlay;
use crate::panels::playtest::boxes::{BoxPlots, Clicked, PlayEntry, PlayerKind, PlayerRow};
use crate::panels::progress;
use crate::ui::{theme, widgets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    ByStage,
    ByIntensity,
    ByDifficulty,
    Preference,
}

#[derive(Default)]
pub(crate) struct CampaignPage {
    builder: CampaignBuilder,
    tab: Tab,
    pub suspended_run: Option<Run>,
    settings: Settings,
    /// Whether the preference view shows people's picks or bots'. `None` means people's, if there are any.
    shows_people: Option<bool>,
    /// The people's preferences, cached with the plays that they were computed from.
    peoples_preferences: Option<(Arc<Vec<Arc<LoggedPlay>>>, Preferences)>,
}

impl CampaignPage {
    /// Resumes the run that was left if its stages are unchanged, or starts one. Returns `None` until stages are built.
    pub fn start_run(&mut self, starter_of: impl FnMut(Kind) -> Option<StartPlay>) -> Option<Run> {
        let runner = &self.builder.built()?.runner;
        let left = self.suspended_run.take().and_then(|run| run.resumed(&runner.stages));
        left.or_else(|| Some(Run::new(runner.clone(), starter_of)))
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.builder.is_busy() || self.settings.is_busy()
    }

    pub fn stop(&mut self) {
        self.builder.stop();
    }

    pub fn resume(&mut self) {
        self.builder.resume();
    }

    /// Shows the toolbar and the plots around the stages. Each bot plays the campaign `runs` times.
    pub fn panels_ui(&mut self, ui: &mut Ui, context: &FrameContext, runs: u32, actions: &mut Vec<Action>) {
        let state = &context.document.now;
        self.builder.update(ui.ctx(), state, runs);
        let frame = theme::panel_frame(ui);
        Panel::top("campaign").frame(frame.inner_margin(egui::Margin::symmetric(10, 5))).show(ui, |ui| {
            self.settings.ui(ui, context, self.builder.built().is_some(), actions);
        });
        if !state.slot().has_campaign() {
            return;
        }
        let height = (ui.available_height() * 0.34).clamp(200.0, 380.0);
        Panel::bottom("campaign plots")
            .frame(frame)
            .resizable(true)
            .default_size(height)
            .size_range(190.0..=520.0)
            .show(ui, |ui| {
                ui.horizontal(|ui| self.tabs_ui(ui, context, runs, actions));
                self.plots_ui(ui, context, actions);
                ui.take_available_space();
            });
    }

    pub fn stages_ui(
        &self,
        ui: &mut Ui,
        context: &FrameContext,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        let slot = context.document.now.slot();
        if !slot.has_campaign() {
            let hint = format!(
                "{} has no campaign yet. Choose a metric above, such as a novice's deaths, and then draw its curve.",
                slot.name
            );
            return widgets::hint_ui(ui, &hint);
        }
        grid::ui(ui, context, &self.builder, self.settings.usual_span(), thumbnails, actions);
    }

    fn tabs_ui(&mut self, ui: &mut Ui, context: &FrameContext, runs: u32, actions: &mut Vec<Action>) {
        let plan = &context.document.now.slot().campaign;
        let has_runs =
            self.builder.shown().map_or(context.recipe().director().is_some(), |built| built.runs().is_some());
        let tabs = [
            (Tab::ByStage, "Along the run", true),
            (Tab::ByIntensity, "By intensity", has_runs && !plan.has_curve()),
            (Tab::ByDifficulty, "By difficulty", has_runs && !plan.has_curve()),
            (Tab::Preference, "Gun preference", has_runs),
        ];
        for (tab, label, is_offered) in tabs {
            if is_offered {
                ui.selectable_value(&mut self.tab, tab, theme::bold(label));
            } else if self.tab == tab {
                self.tab = Tab::ByStage;
            }
        }
        let stages = (0..plan.stages.len()).filter(|&index| self.builder.stage(index).is_some()).count();
        let played = self.builder.built().and_then(Built::runs);
        let (done, wanted, text) = match played {
            Some(Runs { info, stages, plays }) => {
                let text = format!("{}, bot-played", widgets::counted(plays.len(), "play"));
                (plays.len(), info.bots.len() * stages.len() * runs as usize, text)
            }
            // Measuring the stages is the last step.
            None => (
                stages + usize::from(self.builder.built().is_some()),
                plan.stages.len() + 1,
                widgets::counted(stages, "stage"),
            ),
        };
        widgets::from_right_ui(ui, |ui| match done < wanted && self.builder.error().is_none() {
            true => progress::ui(ui, self.builder.is_busy(), done as f32 / wanted as f32, &text, actions),
            false if played.is_some() => {
                drop(ui.label(theme::note(format!("{text}. A bot that dies starts the next stage afresh."))))
            }
            false => {}
        });
    }

    fn plots_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        if let Some(error) = self.builder.error().map(|error| widgets::sentence(&error.labelled())) {
            return drop(
                ui.add(egui::Label::new(egui::RichText::new(error).color(ui.visuals().error_fg_color)).wrap()),
            );
        }
        if self.tab == Tab::Preference {
            return self.preference_ui(ui, context);
        }
        let Some(shown) = self.builder.shown() else {
            return widgets::hint_ui(ui, "The bots play as soon as there are stages.");
        };
        if self.builder.built().is_none() {
            ui.multiply_opacity(0.45);
        }
        match (self.tab, &shown.check, shown.runs()) {
            (_, Some(check), _) => curve_plot::ui(ui, check),
            (_, None, None) => widgets::hint_ui(ui, "The bots play a rhythm through only if every stage is a dungeon."),
            (Tab::ByIntensity, _, Some(runs)) => {
                let name = |value| format!("{} intensity", Intensity::NAMES[value as usize]);
                boxes_ui(ui, context, runs, |stage| f64::from(stage.intensity as u8), name, actions);
            }
            (Tab::ByDifficulty, _, Some(runs)) => {
                ui.label(theme::note("Rows compare fairly only when each difficulty has the same mix of intensities."));
                boxes_ui(
                    ui,
                    context,
                    runs,
                    |stage| stage.difficulty,
                    |value| format!("difficulty {value:.2}"),
                    actions,
                );
            }
            (_, _, Some(runs)) => stage_plots::ui(ui, runs),
        }
    }

    fn preference_ui(&mut self, ui: &mut Ui, context: &FrameContext) {
        let plays = &context.document.now.project.plays;
        self.peoples_preferences.take_if(|(known, _)| known != plays);
        let of_people = || (plays.clone(), Preferences::of(plays.iter().filter_map(|play| Choice::of_person(play))));
        let people = &self.peoples_preferences.get_or_insert_with(of_people).1;
        let bots = self.builder.shown().map(|built| &built.bots_preferences);
        let shows_people = self.shows_people.unwrap_or(people.picks > 0);
        widgets::side_column("pickers", 184.0).show(ui, |ui| {
            for (is_people, label) in [
                (true, format!("People's picks ({})", people.picks)),
                (false, format!("Bots' picks ({})", bots.map_or(0, |bots| bots.picks))),
            ] {
                if ui.selectable_label(shows_people == is_people, label).clicked() {
                    self.shows_people = Some(is_people);
                }
            }
            if shows_people && people.stages < 20 {
                ui.label(theme::note("With so few picks, these are mostly chance.").color(ui.visuals().warn_fg_color));
            } else if !shows_people {
                ui.label(theme::note("Bots pick by a fixed rule, so this says nothing of taste."));
            }
        });
        match if shows_people { Some(people) } else { bots }.filter(|preferences| preferences.picks > 0) {
            Some(preferences) => preference::ui(ui, preferences),
            None => widgets::hint_ui(
                ui,
                "Nothing has been picked yet. Play the campaign through, and your picks are logged.",
            ),
        }
    }
}

/// Shows box plots, with a row for each distinct value that `of_stage` gives.
fn boxes_ui(
    ui: &mut Ui,
    context: &FrameContext,
    runs: Runs,
    of_stage: fn(&Stage) -> f64,
    name: fn(f64) -> String,
    actions: &mut Vec<Action>,
) {
    let mut values: Vec<f64> = runs.stages.iter().map(|stage| of_stage(stage)).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let dungeons: Vec<Vec<Arc<_>>> =
        runs.stages.iter().map(|stage| stage.dungeons.iter().cloned().map(Arc::new).collect()).collect();
    let row = |value: f64| {
        let plays = runs.plays.iter().filter(|play| of_stage(&runs.stages[play.stage]) == value).map(|play| {
            let level = dungeons[play.stage][play.dungeon].clone();
            let watch = Watch::Bot {
                recipe: play.recipe.clone(),
                seed: level.seed,
                level: Some(level),
                bot: play.bot,
                run: play.run,
            };
            PlayEntry { watch, results: play.results.clone() }
        });
        PlayerRow { name: name(value), who: PlayerKind::EveryBot, plays: plays.collect() }
    };
    let rows: Vec<PlayerRow> = values.into_iter().map(row).collect();
    let correlations: Vec<_> =
        runs.info.headline_columns().into_iter().map(|column| runs.correlation(column, of_stage)).collect();
    let boxes =
        BoxPlots { info: runs.info, rows: &rows, focus: None, watched: context.watched, correlations: &correlations };
    if let Some(Clicked::Play(watch)) = boxes.ui(ui) {
        actions.push(Action::Watch(watch));
    }
}
