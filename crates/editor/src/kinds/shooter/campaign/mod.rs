//! The Campaign page: a directed run of the open dungeon recipe, to draw, inspect and play.

mod builder;
mod grid;
mod preference;
mod run;
mod stage_plots;

use std::sync::Arc;

use egui::{ComboBox, DragValue, Panel, Ui};
use levelwright_runtime::{Kind, Plan, Stage};
use levelwright_shooter::director::Intensity;
use levelwright_tools::directing::{Choice, Preferences, Runs};
use levelwright_tools::project::LoggedPlay;

use self::builder::{Built, CampaignBuilder};
pub(crate) use self::run::Run;
use super::director::card;
use crate::model::{Action, Command, Edit, FrameContext, Thumbnails, Watch};
use crate::panels::playtest::boxes::{BoxPlots, Clicked, PlayEntry, PlayerKind, PlayerRow};
use crate::panels::{params, progress};
use crate::ui::{Symbol, theme, widgets};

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
    /// The plan before the number of stages was dragged, so that dragging back loses no stage.
    before_drag: Option<Plan>,
    /// Whether the preference view shows people's picks or bots'. `None` means people's, if there are any.
    shows_people: Option<bool>,
    /// The people's preferences, cached with the plays that they were computed from.
    peoples_preferences: Option<(Arc<Vec<Arc<LoggedPlay>>>, Preferences)>,
}

impl CampaignPage {
    /// Resumes the run that was left if its stages are unchanged, or starts one. Returns `None` until stages are built.
    pub fn start_run(&mut self) -> Option<Run> {
        let built = self.builder.built()?;
        let left = self.suspended_run.take().and_then(|run| run.resumed(&built.runner.stages));
        left.or_else(|| Some(Run::new(built.runner.campaign.dungeons.clone(), built.runner.stages.clone())))
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.builder.is_busy()
    }

    pub fn stop(&mut self) {
        self.builder.stop();
    }

    pub fn resume(&mut self) {
        self.builder.forget_input();
    }

    /// Shows the toolbar and the plots around the stages. Each bot plays the campaign `runs` times.
    pub fn panels_ui(&mut self, ui: &mut Ui, context: &FrameContext, runs: u32, actions: &mut Vec<Action>) {
        let state = &context.document.now;
        self.builder.update(ui.ctx(), &state.project.campaign_of(state.slot()), runs);
        let frame = theme::panel_frame(ui);
        Panel::top("campaign").frame(frame.inner_margin(egui::Margin::symmetric(10, 5))).show(ui, |ui| {
            ui.horizontal(|ui| self.toolbar_ui(ui, context, actions));
        });
        let height = (ui.available_height() * 0.36).clamp(200.0, 380.0);
        Panel::bottom("campaign plots")
            .frame(frame)
            .resizable(true)
            .default_size(height)
            .size_range(190.0..=520.0)
            .show(ui, |ui| {
                ui.horizontal(|ui| self.tabs_ui(ui, runs, actions));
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
        if let Some(error) = &self.builder.error().map(|error| widgets::sentence(&error.labelled())) {
            ui.add(egui::Label::new(egui::RichText::new(error).color(ui.visuals().error_fg_color)).wrap());
        }
        grid::ui(ui, context, &self.builder, thumbnails, actions);
    }

    fn toolbar_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let (project, planned) = (&context.document.now.project, &*context.document.now.slot().campaign);
        let (mut plan, mut count) = (planned.clone(), planned.stages.len());
        Command::Reroll.control_ui(ui, context, actions, widgets::primary_button(ui, Some(Symbol::Dice), "Reroll"));
        ui.add_enabled_ui(self.builder.built().is_some(), |ui| {
            Command::Play.control_ui(ui, context, actions, widgets::button(ui, Symbol::Play, "Play it through"));
        });
        ui.add(DragValue::new(&mut plan.seed).speed(0.1).prefix("Seed ").update_while_editing(false))
            .accessible_name("Campaign seed");
        let stages = DragValue::new(&mut count).range(1..=Plan::MAX_STAGES).speed(0.05).suffix(" stages");
        let stages = ui.add(stages.update_while_editing(false)).accessible_name("Number of stages");
        if stages.changed() {
            plan = self.before_drag.get_or_insert_with(|| planned.clone()).clone();
            plan.resize(count);
        }
        self.before_drag.take_if(|_| !stages.dragged());
        let pool = DragValue::new(&mut plan.pool).range(1..=Plan::MAX_POOL).speed(0.2).prefix("Pool ");
        ui.add(pool.update_while_editing(false))
            .accessible_name("Pool")
            .on_hover_text("The director picks each dungeon from this many.");
        ui.allocate_ui(egui::vec2(200.0, 22.0), |ui| params::recipe_choice_ui(ui, context, actions));
        ui.weak("Guns");
        let guns = project.guns_of(planned).map_or("default", |slot| &slot.name);
        let list = |ui: &mut Ui| {
            for slot in project.slots.iter().filter(|slot| slot.recipe.kind() == Kind::Gun) {
                if ui.selectable_label(slot.name == guns, &slot.name).clicked() {
                    plan.guns.clone_from(&slot.name);
                }
            }
        };
        ComboBox::from_id_salt("guns")
            .width(100.0)
            .truncate()
            .selected_text(guns)
            .show_ui(ui, list)
            .response
            .accessible_name("The campaign's gun recipe");
        if let Some(director) = context.recipe().director() {
            let stale = if context.recipe().has_stale_director() { ", stale" } else { "" };
            let text = theme::note(format!("Director: {}{stale}", card::trained_by(&director.0)));
            let text = if stale.is_empty() { text } else { text.color(ui.visuals().warn_fg_color) };
            widgets::from_right_ui(ui, |ui| {
                ui.add(egui::Label::new(text).truncate())
                    .on_hover_text(format!("It was {}.", director.0.source.describe()))
            });
        }
        if plan != *planned {
            actions.push(Edit::SetPlan(plan).into());
        }
    }

    fn tabs_ui(&mut self, ui: &mut Ui, runs: u32, actions: &mut Vec<Action>) {
        let tabs = [
            (Tab::ByStage, "Along the run"),
            (Tab::ByIntensity, "By intensity"),
            (Tab::ByDifficulty, "By difficulty"),
            (Tab::Preference, "Gun preference"),
        ];
        tabs.into_iter().for_each(|(tab, label)| drop(ui.selectable_value(&mut self.tab, tab, theme::bold(label))));
        let played = self.builder.built().map(Built::runs);
        let (done, wanted) = played.map_or((0, 1), |played| {
            (played.plays.len(), played.info.bots.len() * played.stages.len() * runs as usize)
        });
        let text = format!("{}, bot-played", widgets::counted(done, "play"));
        widgets::from_right_ui(ui, |ui| match done < wanted && self.builder.error().is_none() {
            true => progress::ui(ui, self.builder.is_busy(), done as f32 / wanted as f32, &text, actions),
            false => drop(ui.label(theme::note(format!("{text}. A bot that dies starts the next stage afresh.")))),
        });
    }

    fn plots_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        if self.tab == Tab::Preference {
            return self.preference_ui(ui, context);
        }
        let Some(runs) = self.builder.shown().map(Built::runs) else {
            return widgets::hint_ui(ui, "The bots play as soon as there are stages.");
        };
        if self.builder.built().is_none() {
            ui.multiply_opacity(0.45);
        }
        if self.tab == Tab::ByDifficulty {
            ui.label(theme::note("Rows compare fairly only when each difficulty has the same mix of intensities."));
        }
        match self.tab {
            Tab::ByIntensity => boxes_ui(
                ui,
                context,
                runs,
                |stage| f64::from(stage.intensity as u8),
                |value| format!("{} intensity", Intensity::NAMES[value as usize]),
                actions,
            ),
            Tab::ByDifficulty => {
                boxes_ui(ui, context, runs, |stage| stage.difficulty, |value| format!("difficulty {value:.2}"), actions)
            }
            _ => stage_plots::ui(ui, runs),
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
