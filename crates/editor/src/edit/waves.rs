//! Edits to a recipe of waves: its lane, its curves, its director and its pinned waves.

use std::sync::Arc;

use levelwright_core::Error;
use levelwright_defence::{CurveShape, Lane, Pin, Placed, Spawn, WaveDirector, WaveInputs};
use levelwright_runtime::Pins;
use levelwright_tools::project::Bench;

use super::Edit;
use super::draft::{is_kept, latest, rebuild, show_edited};
use super::values::tweak;
use crate::document::State;
use crate::live::OnScreen;
use crate::scene::Action;

#[derive(Clone, Debug)]
pub(crate) enum WaveEdit {
    SetLane(Lane),
    /// These have a value for each wave.
    DrawTarget(Vec<f64>),
    DrawBudget(Vec<u32>),
    SetDirector {
        bench: usize,
        director: WaveDirector,
    },
    /// A director that the editor trained unasked, to follow an edit.
    Retrained {
        bench: usize,
        director: WaveDirector,
    },
    /// With no spawns, it frees the wave.
    Pin {
        wave: u32,
        spawns: Option<Vec<Spawn>>,
    },
    /// It pins the wave, unless the level is kept.
    SetSpawns {
        wave: u32,
        spawns: Vec<Spawn>,
    },
    UnpinAll,
    /// With none, the reference defender's are back.
    TryTowers(Option<Arc<[Placed]>>),
}

impl From<WaveEdit> for Edit {
    fn from(edit: WaveEdit) -> Self {
        Self::Waves(edit)
    }
}

impl From<WaveEdit> for Action {
    fn from(edit: WaveEdit) -> Self {
        Self::Edit(edit.into())
    }
}

impl WaveEdit {
    pub(super) fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let bench = state.bench_mut();
        match self {
            Self::SetLane(lane) => {
                bench.recipe.change_own(|own: &mut WaveInputs| own.lane = lane)?;
                rebuild(bench, screen);
            }
            Self::DrawTarget(target) => draw(bench, screen, "target_shape", |own| own.curves.target = target)?,
            Self::DrawBudget(budget) => draw(bench, screen, "budget_shape", |own| own.curves.budget = budget)?,
            Self::SetDirector { bench, director } => state.project.benches[bench].recipe.set_wave_director(director)?,
            Self::Pin { wave, spawns } => {
                bench.recipe.pins = Pin::replaced(bench.recipe.pins.of::<Pin>(), wave, spawns).into();
                rebuild(bench, screen);
            }
            Self::Retrained { bench, director } => {
                state.project.benches[bench].recipe.set_wave_director(director.clone())?;
                state.retrained = Some(director);
            }
            Self::SetSpawns { wave, spawns } => {
                let kept = latest(bench, screen).filter(|level| is_kept(level));
                let Some((level, schedule)) =
                    kept.as_ref().and_then(|level| Some((level, level.content.as_schedule()?)))
                else {
                    return Self::Pin { wave, spawns: Some(spawns) }.apply(state, screen);
                };
                let mut schedule = schedule.clone();
                if let Some(edited) = schedule.waves.get_mut(wave as usize - 1) {
                    (edited.spawns, edited.pinned) = (spawns, true);
                }
                show_edited(bench, level, schedule.into(), false);
            }
            Self::UnpinAll => {
                bench.recipe.pins = Pins::default();
                rebuild(bench, screen);
            }
            Self::TryTowers(towers) => bench.trial_towers = towers,
        }
        Ok(())
    }
}

fn draw(bench: &mut Bench, screen: &OnScreen, shape: &str, draw: impl FnOnce(&mut WaveInputs)) -> Result<(), Error> {
    let shape = bench.recipe.schema().find_param(shape)?;
    bench.recipe.change_own(draw)?;
    tweak(bench, screen, shape, CurveShape::Drawn.into());
    Ok(())
}
