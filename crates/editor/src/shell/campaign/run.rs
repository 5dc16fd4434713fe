//! A person playing a campaign through: pick a level and perhaps a gun, play, and carry on.

use std::sync::Arc;

use egui::{CentralPanel, Key, Panel, Ui, vec2};
use levelwright_runtime::{Kind, Recipe, Stage};
use levelwright_shooter::arena::Outcome;
use levelwright_tools::directing::{self, CampaignRunner};
use levelwright_tools::project::{LoggedPlay, Pick};

use super::grid::describe;
use crate::model::{Action, State, ThumbnailSource, Thumbnails};
use crate::panels::play::{AfterFrame, Play, StartPlay};
use crate::ui::{theme, widgets};

pub(crate) struct Run {
    runner: CampaignRunner,
    /// How each stage's game starts. A stage that has none can only be looked at.
    starters: Vec<Option<StartPlay>>,
    stage_index: usize,
    /// The recipe of the last dungeon that was completed, with the upgrades and gems that the player has so far.
    carried: Option<Recipe>,
    /// The indices of the picked level and gun. A choice has no default, which would bias the log.
    picks: [Option<usize>; 2],
    play: Option<Play>,
    /// A message that says what was carried over, or how the campaign ended.
    message: String,
    is_over: bool,
}

impl Run {
    pub(super) fn new(runner: CampaignRunner, mut starter_of: impl FnMut(Kind) -> Option<StartPlay>) -> Self {
        let message = match runner.stages[0].guns.is_empty() {
            true => "Complete a stage to go on to the next.",
            false => "Pick a dungeon and a gun. Upgrades and gems carry over, and a death ends the campaign.",
        };
        let starters = runner.stages.iter().map(|stage| starter_of(stage.levels()[0].kind)).collect();
        Self {
            runner,
            starters,
            stage_index: 0,
            carried: None,
            picks: [None; 2],
            play: None,
            message: message.to_owned(),
            is_over: false,
        }
    }

    /// Returns the run at the start of the stage that it had reached, unless it is over or the stages have changed.
    pub(super) fn resumed(mut self, stages: &[Arc<Stage>]) -> Option<Self> {
        if self.play.as_ref().is_some_and(|play| play.logged.as_ref().is_some_and(|play| !play.was_abandoned())) {
            self.finish_stage();
        }
        (!self.is_over && self.runner.stages == stages).then_some(Self { play: None, picks: [None; 2], ..self })
    }

    /// Returns `false` when the player leaves the run.
    pub fn ui(&mut self, ui: &mut Ui, state: &State, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) -> bool {
        match self.play.as_mut().map(|play| play.ui(ui, state, actions)) {
            Some(AfterFrame::Stay) => true,
            Some(AfterFrame::Leave) => false,
            Some(AfterFrame::Next) => {
                self.finish_stage();
                ui.ctx().request_repaint();
                true
            }
            None => self.between_ui(ui, state, thumbnails),
        }
    }

    fn finish_stage(&mut self) {
        let Some(play) = self.play.take().and_then(|play| play.logged) else { return };
        if play.level.content.as_dungeon().is_some() {
            self.finish_dungeon(&play);
        } else if play.results.get("completed") == Some(&1.0) {
            self.go_on(format!("You completed stage {}.", self.stage_index + 1));
        } else {
            self.message = "You did not complete it. Try again, or skip it.".to_owned();
        }
    }

    fn finish_dungeon(&mut self, play: &LoggedPlay) {
        let end = play.replayed().filter(|arena| arena.outcome == Some(Outcome::Completed));
        match end.and_then(|end| Some((directing::carried_over(&play.recipe, &end).ok()?, end.player))) {
            Some((recipe, player)) => {
                self.carried = Some(recipe);
                self.go_on(format!(
                    "Any upgrades carry over. Gems: {}. Health: {:.0}.",
                    player.gems, player.body.full_health
                ));
            }
            None => {
                self.message =
                    format!("The campaign ended at stage {} of {}.", self.stage_index + 1, self.runner.stages.len());
                self.is_over = true;
            }
        }
    }

    fn go_on(&mut self, message: String) {
        let count = self.runner.stages.len();
        self.is_over = self.stage_index + 1 == count;
        if self.is_over {
            self.message = format!("You reached the end of all {count} stages.");
        } else {
            (self.message, self.stage_index, self.picks) = (message, self.stage_index + 1, [None; 2]);
        }
    }

    fn between_ui(&mut self, ui: &mut Ui, state: &State, thumbnails: &mut Thumbnails) -> bool {
        let stage = self.runner.stages[self.stage_index].clone();
        let offers = [stage.levels(), &stage.guns[..]];
        offers.iter().zip(&mut self.picks).filter(|(offers, _)| offers.len() < 2).for_each(|(_, pick)| *pick = Some(0));
        let mut leaves = ui.input(|input| input.key_pressed(Key::Escape));
        let index = self.stage_index;
        Panel::top("stage").frame(theme::panel_frame(ui)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.heading(format!("Stage {} of {}", index + 1, self.runner.stages.len()));
                if !self.runner.campaign.plan.has_curve() {
                    ui.label(format!("{} intensity, difficulty {:.2}", stage.intensity.name(), stage.difficulty));
                }
                widgets::from_right_ui(ui, |ui| {
                    leaves |= ui.button("Back to the editor (Esc)").clicked();
                    self.buttons_ui(ui, state, &stage);
                });
            });
        });
        CentralPanel::no_frame().frame(theme::panel_frame(ui)).show(ui, |ui| {
            if self.is_over {
                return widgets::hint_ui(ui, &self.message);
            } else if index != self.stage_index {
                return ui.ctx().request_repaint();
            }
            ui.label(&self.message);
            let (height, shares) =
                (ui.available_height() - 60.0, if stage.guns.is_empty() { [1.0, 0.0] } else { [0.6, 0.4] });
            for ((offers, picked), share) in
                offers.into_iter().zip(&mut self.picks).zip(shares).filter(|(_, share)| *share > 0.0)
            {
                ui.columns(offers.len(), |columns| {
                    for (index, (ui, level)) in columns.iter_mut().zip(offers).enumerate() {
                        let (size, name) = (
                            vec2(ui.available_width(), height * share),
                            format!("Pick {} {}", level.kind.name(), index + 1),
                        );
                        if thumbnails
                            .ui(ui, ThumbnailSource::Level(level.clone().into()), size, *picked == Some(index), &name)
                            .clicked()
                        {
                            *picked = Some(index);
                        }
                        ui.vertical_centered(|ui| ui.add(egui::Label::new(describe(level)).truncate()));
                    }
                });
            }
        });
        !leaves
    }

    fn buttons_ui(&mut self, ui: &mut Ui, state: &State, stage: &Stage) {
        let picks = self.picks[0].zip(self.picks[1]).zip(self.starters[self.stage_index]).filter(|_| !self.is_over);
        let starts = ui.add_enabled(picks.is_some(), widgets::primary_button(ui, None, "Start the stage")).clicked();
        if let Some(((level, gun), starter)) =
            picks.filter(|_| starts || ui.input(|input| input.key_pressed(Key::Enter)))
        {
            self.play = self.start(ui.ctx(), state, stage, [level, gun], starter);
        }
        if ui.add_enabled(!self.is_over, egui::Button::new("Skip")).clicked() {
            self.go_on(format!("You skipped stage {}.", self.stage_index + 1));
        }
    }

    fn start(
        &self,
        ctx: &egui::Context,
        state: &State,
        stage: &Stage,
        [level, gun]: [usize; 2],
        starter: StartPlay,
    ) -> Option<Play> {
        let level = &stage.levels()[level];
        let (mut recipe, mut pick) = (self.runner.campaign.rules_of(level).into_owned(), None);
        if !stage.guns.is_empty() {
            let offered_guns: Vec<_> = stage.guns.iter().filter_map(|level| level.content.as_gun().cloned()).collect();
            let carried = directing::with_player_of(&recipe, self.carried.as_ref().unwrap_or(&recipe)).ok()?;
            recipe = directing::equipped(&carried, offered_guns.get(gun)).ok()?;
            pick = Some(Pick { stage: self.stage_index, intended: stage.intensity, offered_guns, gun });
        }
        ctx.request_repaint();
        let mut play = Play::start(ctx, state, level, recipe, pick, starter)?;
        play.goes_on = true;
        Some(play)
    }
}
