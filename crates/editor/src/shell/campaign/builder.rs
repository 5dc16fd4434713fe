//! Building a campaign's stages in the background, and letting the bots play them.

use std::sync::Arc;

use levelwright_core::Error;
use levelwright_runtime::{Campaign, Stage};
use levelwright_tools::directing::{CampaignRunner, Choice, CurveCheck, PartlyBuilt, Preferences, Runs, StagePlay};
use levelwright_tools::project::Project;

use crate::model::{Query, Reporter, State};

#[derive(Default)]
pub(super) struct CampaignBuilder {
    query: Query<Arc<Campaign>, Progress>,
    /// The project and the index of the slot that the campaign was last gathered from.
    seen: Option<(Project, usize)>,
    /// The stages of the current campaign that there are so far.
    stages: Option<PartlyBuilt>,
    /// The last campaign that was built whole. Its plots stay on screen until there are new ones.
    last: Option<Arc<Built>>,
}

enum Progress {
    Building(PartlyBuilt),
    Built(Arc<Built>),
    Failed(Error),
}

#[derive(Clone)]
pub(super) struct Built {
    pub runner: CampaignRunner,
    pub check: Option<CurveCheck>,
    /// There is an entry for each stage.
    pub caveats: Vec<Option<&'static str>>,
    pub plays: Vec<StagePlay>,
    pub bots_preferences: Preferences,
}

impl Built {
    /// Returns the bots' runs, if they can play this campaign through.
    pub fn runs(&self) -> Option<Runs<'_>> {
        self.runner.is_of_dungeons().then(|| self.runner.runs(&self.plays))
    }
}

impl CampaignBuilder {
    /// Each bot plays a campaign of dungeons through `runs` times.
    pub fn update(&mut self, ctx: &egui::Context, state: &State, runs: u32) {
        if self.query.poll() {
            match self.query.current() {
                Some(Progress::Building(stages)) => self.stages = Some(stages.clone()),
                Some(Progress::Built(built)) => {
                    let CampaignRunner { campaign, stages } = built.runner.clone();
                    self.stages = Some(PartlyBuilt { campaign, stages: stages.into_iter().map(Some).collect() });
                    self.last = Some(built.clone());
                }
                Some(Progress::Failed(_)) | None => {}
            }
        }
        if self.seen.as_ref().is_some_and(|(project, open)| *project == state.project && *open == state.open) {
            return;
        }
        self.last.take_if(|_| self.seen.as_ref().is_some_and(|(_, open)| *open != state.open));
        self.seen = Some((state.project.clone(), state.open));
        if !state.slot().has_campaign() {
            (self.query, self.last) = Default::default();
            return;
        }
        let campaign = Arc::new(state.project.campaign_of(state.slot()));
        self.query.ask_in_parts(ctx, campaign.clone(), |_| {
            let stages = self.stages.insert(PartlyBuilt::new(campaign)).clone();
            move |reporter: &Reporter<_>| {
                build_and_play(stages, runs, reporter).unwrap_or_else(|error| reporter.send(Progress::Failed(error)));
            }
        });
    }

    pub fn campaign(&self) -> Option<&Campaign> {
        self.query.input().map(|campaign| &**campaign)
    }

    /// Returns a stage of the current campaign, once it is built.
    pub fn stage(&self, index: usize) -> Option<&Stage> {
        self.stages.as_ref()?.stages.get(index)?.as_deref()
    }

    /// Returns what the plots show, which may belong to an earlier version of the campaign.
    pub fn shown(&self) -> Option<&Built> {
        self.last.as_deref()
    }

    /// Returns the current campaign, once all its stages are built.
    pub fn built(&self) -> Option<&Built> {
        if let Progress::Built(built) = self.query.current()? { Some(built) } else { None }
    }

    pub fn error(&self) -> Option<&Error> {
        if let Progress::Failed(error) = self.query.current()? { Some(error) } else { None }
    }

    pub fn is_busy(&self) -> bool {
        self.query.is_busy()
    }

    pub fn stop(&mut self) {
        self.query.stop();
    }

    pub fn resume(&mut self) {
        self.query.forget_input();
        self.seen = None;
    }
}

fn build_and_play(stages: PartlyBuilt, runs: u32, reporter: &Reporter<Progress>) -> Result<(), Error> {
    let cancel = &reporter.cancel;
    let runner = stages.finish(cancel, |stages| reporter.send(Progress::Building(stages.clone())))?;
    let check = runner.campaign.plan.has_curve().then(|| runner.check_curve(cancel)).transpose()?;
    let caveats = (0..runner.stages.len()).map(|index| runner.campaign.caveat(index)).collect();
    let mut built = Built { runner, check, caveats, plays: Vec::new(), bots_preferences: Preferences::default() };
    reporter.send(Progress::Built(built.clone().into()));
    let Some(bots) = built.runs().map(|runs| runs.info.every_bot()) else { return Ok(()) };
    for run in (0..runs).take_while(|_| !cancel.is_cancelled()) {
        built.plays.extend(built.runner.play_round(&bots, run, cancel)?);
        built.bots_preferences = Preferences::of(Choice::of_bots(built.runner.runs(&built.plays)));
        reporter.send(Progress::Built(built.clone().into()));
    }
    Ok(())
}
