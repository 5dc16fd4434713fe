//! Building a campaign's stages in the background, and letting the bots play it through.

use std::sync::Arc;

use levelwright_core::Error;
use levelwright_runtime::{Campaign, Stage};
use levelwright_tools::directing::{self, Choice, Preferences, Runs, StagePlay};
use rayon::prelude::*;

use crate::task::Task;
use crate::widgets;

enum Update {
    Stages(Result<Vec<Arc<Stage>>, Error>),
    /// With what all the rounds so far say.
    Round(Vec<StagePlay>, Preferences),
}

#[derive(Default)]
pub(super) struct Builder {
    asked: Option<Arc<Campaign>>,
    task: Option<Task<Update>>,
    /// The last campaign's stays on screen until this one's stages come.
    pub built: Option<Built>,
    pub error: Option<String>,
}

pub(super) struct Built {
    pub campaign: Arc<Campaign>,
    pub stages: Vec<Arc<Stage>>,
    pub plays: Vec<StagePlay>,
    pub bots_preferences: Preferences,
}

impl Built {
    pub fn runs(&self) -> Option<Runs<'_>> {
        Some(Runs { about: self.campaign.dungeons.schema().play.as_ref()?, stages: &self.stages, plays: &self.plays })
    }
}

impl Builder {
    /// Each bot plays the campaign through `runs` times.
    pub fn update(&mut self, ctx: &egui::Context, campaign: Campaign, runs: u32) {
        for (update, asked) in Task::poll(&mut self.task).into_iter().zip(self.asked.iter().cycle()) {
            match (update, &mut self.built) {
                (Update::Stages(Ok(stages)), built) => {
                    *built = Some(Built {
                        campaign: asked.clone(),
                        stages,
                        plays: Vec::new(),
                        bots_preferences: Preferences::default(),
                    });
                }
                (Update::Stages(Err(error)), built) => {
                    (*built, self.error) = (None, Some(widgets::sentence(&error.labelled())))
                }
                (Update::Round(plays, preferences), Some(built)) => {
                    built.plays.extend(plays);
                    built.bots_preferences = preferences;
                }
                (Update::Round(..), None) => {}
            }
        }
        if self.asked.as_deref() == Some(&campaign) {
            return;
        }
        let campaign = self.asked.insert(campaign.into()).clone();
        self.error = None;
        self.task = Some(Task::spawn(ctx, move |reporter| {
            let build = |index| campaign.build_stage(index, &reporter.cancel).map(Arc::new);
            let stages: Result<Vec<_>, _> = (0..campaign.plan.stages.len()).into_par_iter().map(build).collect();
            let played = stages.as_ref().ok().cloned().zip(campaign.dungeons.schema().play.as_ref());
            reporter.send(Update::Stages(stages));
            let Some((stages, about)) = played else { return };
            let mut plays = Vec::new();
            for run in (0..runs).take_while(|_| !reporter.cancel.is_cancelled()) {
                let play = |bot| {
                    directing::play_through(&campaign.dungeons, &stages, bot, run, &reporter.cancel).unwrap_or_default()
                };
                let round: Vec<StagePlay> = about.every_bot().into_par_iter().flat_map(play).collect();
                plays.extend_from_slice(&round);
                let preferences = Preferences::of(Choice::of_bots(Runs { about, stages: &stages, plays: &plays }));
                reporter.send(Update::Round(round, preferences));
            }
        }));
    }

    /// The stages, if they are of the campaign as it is now.
    pub fn current(&self) -> Option<&Built> {
        self.built.as_ref().filter(|built| self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(asked, &built.campaign)))
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn stop(&mut self) {
        self.task = None;
    }

    pub fn resume(&mut self) {
        self.asked = None;
    }
}
