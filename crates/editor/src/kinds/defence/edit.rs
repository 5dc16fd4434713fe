//! Edits to a recipe of waves: its lane, its curves, its director and its pinned waves.

use std::sync::Arc;

use levelwright_core::Error;
use levelwright_defence::{CurveShape, Lane, Pin, Placed, Spawn, WaveDirector, WaveInputs};
use levelwright_runtime::Pins;
use levelwright_tools::project::RecipeSlot;

use crate::model::edit::draft::{is_kept, latest, rebuild, show_edited};
use crate::model::edit::values::tweak;
use crate::model::{KindEdit, OnScreen, RecipeChange, State};

#[derive(Clone, Debug)]
pub(crate) enum WaveEdit {
    SetLane(Lane),
    /// A drawn target, like a drawn budget, has one value for each wave.
    DrawTarget(Vec<f64>),
    DrawBudget(Vec<u32>),
    SetDirector {
        slot: usize,
        director: WaveDirector,
    },
    /// Sets a director that the editor retrained automatically after an edit.
    Retrained {
        slot: usize,
        director: WaveDirector,
    },
    /// Pins a wave to `spawns`, or unpins it if they are `None`.
    Pin {
        wave: u32,
        spawns: Option<Vec<Spawn>>,
    },
    /// Changes a wave of a kept level. On any other level, it pins the wave to `spawns`.
    SetSpawns {
        wave: u32,
        spawns: Vec<Spawn>,
    },
    UnpinAll,
    /// Sets the towers to try waves against. `None` restores the reference defender's towers.
    TryTowers(Option<Arc<[Placed]>>),
}

impl KindEdit for WaveEdit {
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let slot = state.slot_mut();
        match self {
            Self::SetLane(lane) => {
                slot.recipe.change_kind_inputs(|own: &mut WaveInputs| own.lane = lane)?;
                rebuild(slot, screen);
            }
            Self::DrawTarget(target) => draw(slot, screen, "target_shape", |own| own.curves.target = target)?,
            Self::DrawBudget(budget) => draw(slot, screen, "budget_shape", |own| own.curves.budget = budget)?,
            Self::SetDirector { slot, director } => state.project.slots[slot].recipe.set_wave_director(director)?,
            Self::Pin { wave, spawns } => {
                slot.recipe.pins = Pin::replaced(slot.recipe.pins.of::<Pin>(), wave, spawns).into();
                rebuild(slot, screen);
            }
            Self::Retrained { slot, director } => {
                let recipe = &mut state.project.slots[slot].recipe;
                let before = recipe.clone();
                recipe.set_wave_director(director)?;
                state.automatic_change = Some(Arc::new(RecipeChange { before, after: recipe.clone() }));
            }
            Self::SetSpawns { wave, spawns } => {
                let kept = latest(slot, screen).filter(|level| is_kept(level));
                let Some((level, schedule)) =
                    kept.as_ref().and_then(|level| Some((level, level.content.as_schedule()?)))
                else {
                    return Self::Pin { wave, spawns: Some(spawns) }.apply(state, screen);
                };
                let mut schedule = schedule.clone();
                if let Some(edited) = schedule.waves.get_mut(wave as usize - 1) {
                    (edited.spawns, edited.pinned) = (spawns, true);
                }
                show_edited(slot, level, schedule.into(), false);
            }
            Self::UnpinAll => {
                slot.recipe.pins = Pins::default();
                rebuild(slot, screen);
            }
            Self::TryTowers(towers) => slot.trial_towers = towers,
        }
        Ok(())
    }
}

fn draw(
    slot: &mut RecipeSlot,
    screen: &OnScreen,
    shape: &str,
    draw: impl FnOnce(&mut WaveInputs),
) -> Result<(), Error> {
    let shape = slot.recipe.schema().find_param(shape)?;
    slot.recipe.change_kind_inputs(draw)?;
    tweak(slot, screen, shape, CurveShape::Drawn.into());
    Ok(())
}
