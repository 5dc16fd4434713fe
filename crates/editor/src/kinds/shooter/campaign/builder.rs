//! Building a campaign's stages in the background, and letting the bots play it through.

use std::sync::Arc;

use levelwright_core::Error;
use levelwright_runtime::Campaign;
use levelwright_tools::directing::{CampaignRunner, Choice, Preferences, Runs, StagePlay};

use crate::model::{Query, Reporter};

/// The background build of a campaign. The previous stages stay on screen until the new ones are ready.
pub(super) type CampaignBuilder = Query<Campaign, Result<Built, Error>>;

pub(super) struct Built {
    pub runner: CampaignRunner,
    pub plays: Vec<StagePlay>,
    pub bots_preferences: Preferences,
}

impl Built {
    pub fn runs(&self) -> Runs<'_> {
        self.runner.runs(&self.plays)
    }
}

impl CampaignBuilder {
    /// Each bot plays the campaign through `runs` times.
    pub(super) fn update(&mut self, ctx: &egui::Context, campaign: &Campaign, runs: u32) {
        self.poll();
        self.ask_in_parts(ctx, campaign.clone(), |_| {
            let campaign = Arc::new(campaign.clone());
            move |reporter: &Reporter<_>| {
                build_and_play(campaign, runs, reporter).unwrap_or_else(|error| reporter.send(Err(error)));
            }
        });
    }

    /// The stages on screen, which may belong to an earlier version of the campaign.
    pub(super) fn shown(&self) -> Option<&Built> {
        self.answer.as_ref()?.as_ref().ok()
    }

    /// The stages, if they belong to the current campaign.
    pub(super) fn built(&self) -> Option<&Built> {
        self.current()?.as_ref().ok()
    }

    pub(super) fn error(&self) -> Option<&Error> {
        self.current()?.as_ref().err()
    }
}

fn build_and_play(campaign: Arc<Campaign>, runs: u32, reporter: &Reporter<Result<Built, Error>>) -> Result<(), Error> {
    let (runner, mut plays) = (CampaignRunner::build(campaign, &reporter.cancel)?, Vec::new());
    reporter.send(Ok(Built { runner: runner.clone(), plays: Vec::new(), bots_preferences: Preferences::default() }));
    let bots = runner.runs(&[]).info.every_bot();
    for run in (0..runs).take_while(|_| !reporter.cancel.is_cancelled()) {
        plays.extend(runner.play_round(&bots, run, &reporter.cancel)?);
        let bots_preferences = Preferences::of(Choice::of_bots(runner.runs(&plays)));
        reporter.send(Ok(Built { runner: runner.clone(), plays: plays.clone(), bots_preferences }));
    }
    Ok(())
}
