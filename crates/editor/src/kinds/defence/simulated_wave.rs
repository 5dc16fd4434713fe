//! One wave against one layout of towers, and its simulated outcome.

use std::sync::Arc;

use levelwright_core::Cancel;
use levelwright_defence::{
    Answer, Battle, Layout, Params, Placed, Spawn, Tally, TowerCoverage, Walker, WaveRequest, WavesGenerator, World,
    battle_stream, choice_stream,
};
use levelwright_runtime::{Level, Recipe};

pub(super) struct SimulatedWave {
    pub level: Arc<Level>,
    pub world: Arc<World>,
    pub request: WaveRequest,
    pub layout: Layout,
    /// The director's proposal, even if the wave is pinned to other spawns.
    pub answer: Answer,
    pub spawns: Vec<Spawn>,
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
        let mut answer = planner.answer(request, &layout, choice_stream(seed, request.wave));
        let spawns = if towers.is_none() || wave.pinned {
            (answer.predicted, answer.in_reach) = (wave.predicted, wave.in_reach);
            wave.spawns.clone()
        } else {
            Spawn::all(&answer.arrivals, &world)
        };
        let start = Battle::new(
            &TowerCoverage::new(&world, &layout),
            Spawn::arrivals(&spawns, &world),
            battle_stream(seed, request.wave),
        );
        let (mut battle, mut fallen) = (start.clone(), Vec::new());
        while !battle.is_over() && !cancel.is_cancelled() {
            battle.skip_lull();
            battle.step();
            fallen.extend(&battle.fallen);
        }
        Some(Self { tally: battle.tally(), level, world, request, layout, answer, spawns, start, fallen })
    }
}
