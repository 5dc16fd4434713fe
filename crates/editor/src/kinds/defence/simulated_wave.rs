//! One wave against one layout of towers, and its simulated outcome.

use std::borrow::Cow;
use std::sync::Arc;

use levelwright_core::Cancel;
use levelwright_defence::{
    Answer, Battle, Layout, Params, Pin, Placed, Spawn, Tally, TowerCoverage, Walker, Wave, WaveRequest,
    WavesGenerator, World, battle_stream, choice_stream,
};
use levelwright_runtime::{Level, Recipe};

use crate::model::FrameContext;

pub(super) struct SimulatedWave {
    pub level: Arc<Level>,
    pub world: Arc<World>,
    pub request: WaveRequest,
    pub layout: Layout,
    /// The wave from which each spawn option is for sale, if it is in this schedule.
    pub on_sale_from: Vec<Option<u32>>,
    /// The director's proposal, even if the wave is pinned to other spawns.
    pub answer: Answer,
    /// The wave that is sent, which answers the towers that are being tried if there are any.
    pub wave: Wave,
    pub start: Battle,
    pub tally: Tally,
    pub fallen: Vec<Walker>,
}

impl SimulatedWave {
    pub fn of(
        recipe: &Recipe,
        level: Arc<Level>,
        index: usize,
        towers: Option<Arc<[Placed]>>,
        cancel: &Cancel,
    ) -> Option<Self> {
        let schedule = level.content.as_schedule()?;
        let (planner, wave) =
            (recipe.generator::<WavesGenerator>().ok()?.planner_for(schedule), schedule.waves.get(index)?);
        let (world, seed) =
            (planner.world.clone(), Params::read(&mut recipe.values_of(&level).into_iter()).drawing.waves_seed);
        let layout =
            towers.as_deref().map_or_else(|| schedule.layout_at(index, &world), |towers| Layout::of(towers, &world));
        let request = WaveRequest {
            wave: index as u32 + 1,
            budget: wave.budget,
            target: wave.target,
            lives_lost: schedule.lives_lost_before(index),
        };
        let pinned: Vec<_> = wave.arrival_groups(&world).into_iter().filter(|group| group.pinned).collect();
        let mut answer = planner.answer(request, &pinned, &layout, choice_stream(seed, request.wave));
        let wave = if towers.is_none() || wave.pinned {
            (answer.predicted, answer.in_reach) = (wave.predicted, wave.in_reach);
            wave.clone()
        } else {
            wave.sending(&answer.formation, &world)
        };
        let (coverage, arrivals) = (TowerCoverage::new(&world, &layout), Spawn::arrivals(&wave.spawns, &world));
        let start = Battle::new(&coverage, arrivals, request.wave, battle_stream(seed, request.wave));
        let (mut battle, mut fallen) = (start.clone(), Vec::new());
        while !battle.is_over() && !cancel.is_cancelled() {
            battle.skip_lull();
            battle.step();
            fallen.extend(&battle.fallen);
        }
        let on_sale_from = planner.outline.on_sale_from.clone();
        Some(Self { tally: battle.tally(), level, world, request, layout, on_sale_from, answer, wave, start, fallen })
    }

    /// Returns the recipe's pin for this wave.
    pub fn pin<'a>(&self, context: &'a FrameContext) -> Option<&'a Pin> {
        context.recipe().pins.of::<Pin>().iter().find(|pin| pin.wave == self.request.wave)
    }

    /// Whether the level on screen is the one that was simulated, and has caught up with every edit.
    pub fn is_current(&self, context: &FrameContext) -> bool {
        let is_shown = |level: &Arc<Level>| level.content_hash == self.level.content_hash;
        context.screen.is_current && context.screen.level.as_ref().is_some_and(is_shown)
    }

    /// Returns the wave as the designer last edited it. A pin changes before the level is rebuilt and simulated.
    pub fn latest_wave(&self, context: &FrameContext) -> Cow<'_, Wave> {
        match self.pin(context).filter(|pin| !pin.fill && self.level.name.is_empty() && !self.is_current(context)) {
            Some(pin) => Cow::Owned(self.wave.sending(&pin.formation(&self.world), &self.world)),
            None => Cow::Borrowed(&self.wave),
        }
    }
}
