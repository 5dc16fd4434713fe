//! A person playing a campaign through: pick a dungeon and a gun, play, and carry on until the end or a death.

use std::sync::Arc;

use egui::{CentralPanel, Key, Panel, Ui, vec2};
use levelwright_runtime::{Recipe, Stage};
use levelwright_shooter::arena::Outcome;
use levelwright_tools::directing;
use levelwright_tools::project::Pick;

use super::grid::describe;
use crate::kinds::shooter::dungeon::start_play;
use crate::model::{Action, State, ThumbnailSource, Thumbnails};
use crate::panels::play::{AfterFrame, Play};
use crate::ui::{theme, widgets};

pub(crate) struct Run {
    stages: Vec<Arc<Stage>>,
    stage_index: usize,
    /// The dungeon recipe, with the upgrades and gems that the player has so far.
    recipe: Recipe,
    /// The indices of the picked dungeon and gun. Neither has a default, which would bias the log.
    picks: [Option<usize>; 2],
    play: Option<Play>,
    /// A message that says what was carried over, or how the campaign ended.
    message: String,
    is_over: bool,
}

impl Run {
    pub(super) fn new(recipe: Recipe, stages: Vec<Arc<Stage>>) -> Self {
        let message =
            "Pick a dungeon and a gun. Upgrades and gems carry over, and a death ends the campaign.".to_owned();
        Self { stages, stage_index: 0, recipe, picks: [None; 2], play: None, message, is_over: false }
    }

    /// Returns the run at the start of the stage that it had reached, unless it is over or the stages have changed.
    pub(super) fn resumed(mut self, stages: &[Arc<Stage>]) -> Option<Self> {
        if self.play.as_ref().is_some_and(|play| play.logged.as_ref().is_some_and(|play| !play.was_abandoned())) {
            self.finish_stage();
        }
        (!self.is_over && self.stages == stages).then_some(Self { play: None, picks: [None; 2], ..self })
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
        let end = play.replayed().filter(|arena| arena.outcome == Some(Outcome::Completed));
        let carried =
            end.as_ref().and_then(|end| Some((directing::carried_over(&self.recipe, end).ok()?, &end.player)));
        let (number, count) = (self.stage_index + 1, self.stages.len());
        self.is_over = carried.is_none() || number == count;
        self.message = match carried {
            None => format!("The campaign ended at stage {number} of {count}."),
            Some(_) if number == count => format!("You completed all {count} stages."),
            Some((recipe, player)) => {
                (self.recipe, self.stage_index, self.picks) = (recipe, number, [None; 2]);
                format!("Any upgrades carry over. Gems: {}. Health: {:.0}.", player.gems, player.body.full_health)
            }
        };
    }

    fn between_ui(&mut self, ui: &mut Ui, state: &State, thumbnails: &mut Thumbnails) -> bool {
        let stage = self.stages[self.stage_index].clone();
        let mut leaves = ui.input(|input| input.key_pressed(Key::Escape));
        Panel::top("stage").frame(theme::panel_frame(ui)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.heading(format!("Stage {} of {}", self.stage_index + 1, self.stages.len()));
                ui.label(format!("{} intensity, difficulty {:.2}", stage.intensity.name(), stage.difficulty));
                widgets::from_right_ui(ui, |ui| {
                    leaves |= ui.button("Back to the editor (Esc)").clicked();
                    let picks = self.picks[0].zip(self.picks[1]).filter(|_| !self.is_over);
                    let starts =
                        ui.add_enabled(picks.is_some(), widgets::primary_button(ui, None, "Start the stage")).clicked();
                    if let Some((dungeon, gun)) =
                        picks.filter(|_| starts || ui.input(|input| input.key_pressed(Key::Enter)))
                    {
                        self.play = self.start(ui.ctx(), state, &stage, dungeon, gun);
                    }
                });
            });
        });
        CentralPanel::no_frame().frame(theme::panel_frame(ui)).show(ui, |ui| {
            if self.is_over {
                return widgets::hint_ui(ui, &self.message);
            }
            ui.label(&self.message);
            let height = ui.available_height() - 60.0;
            for ((offers, picked), share) in
                [&stage.dungeons, &stage.guns].into_iter().zip(&mut self.picks).zip([0.6, 0.4])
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
                        ui.vertical_centered(|ui| {
                            ui.add(egui::Label::new(describe(level, stage.intensity)).truncate())
                        });
                    }
                });
            }
        });
        !leaves
    }

    fn start(&self, ctx: &egui::Context, state: &State, stage: &Stage, dungeon: usize, gun: usize) -> Option<Play> {
        let offered_guns: Vec<_> = stage.guns.iter().filter_map(|level| level.content.as_gun().cloned()).collect();
        let recipe = directing::equipped(&self.recipe, offered_guns.get(gun)).ok()?;
        let pick = Pick { stage: self.stage_index, intended: stage.intensity, offered_guns, gun };
        ctx.request_repaint();
        Play::start(ctx, state, &stage.dungeons[dungeon], recipe, Some(pick), start_play)
    }
}
