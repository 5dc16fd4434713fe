//! Edits to a recipe of waves: its lane, its curves, its director and its pinned waves.

use std::sync::Arc;

use levelwright_core::{Error, KindPin};
use levelwright_defence::{CurveShape, Lane, Pin, Placed, WaveDirector, WaveInputs, World};
use levelwright_runtime::Pins;
use levelwright_tools::project::RecipeSlot;

use crate::model::edit::draft::{is_kept, latest, rebuild, show_edited};
use crate::model::edit::values::tweak;
use crate::model::{KindEdit, OnScreen, RecipeChange, State};

#[derive(Clone, Debug)]
pub(crate) enum WaveEdit {
    SetLane(Lane),
    /// Deletes the lane at this index. What was pinned on it moves to the first lane.
    DeleteLane(usize),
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
    /// Replaces a wave's pin, or takes it away.
    Pin {
        wave: u32,
        pin: Option<Pin>,
    },
    /// Changes a wave of a kept level to the pin's units. On any other level, it sets the pin.
    SetWave(Pin),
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
            Self::DeleteLane(index) => {
                slot.recipe.change_kind_inputs(|own: &mut WaveInputs| own.lane = own.lane.redrawn(index, None))?;
                let mut pins = slot.recipe.pins.of::<Pin>().to_vec();
                pins.iter_mut().for_each(|pin| pin.leave_lane(index as u32 + 1));
                slot.recipe.pins = pins.into();
                rebuild(slot, screen);
            }
            Self::DrawTarget(target) => draw(slot, screen, "target_shape", |own| own.curves.target = target)?,
            Self::DrawBudget(budget) => draw(slot, screen, "budget_shape", |own| own.curves.budget = budget)?,
            Self::SetDirector { slot, director } => state.project.slots[slot].recipe.set_wave_director(director)?,
            Self::Pin { wave, pin } => {
                let mut pins = Pin::replaced(slot.recipe.pins.of::<Pin>(), wave, pin);
                Pin::validate_all(&mut pins)?;
                slot.recipe.pins = pins.into();
                rebuild(slot, screen);
            }
            Self::Retrained { slot, director } => {
                let recipe = &mut state.project.slots[slot].recipe;
                let before = recipe.clone();
                recipe.set_wave_director(director)?;
                state.automatic_change = Some(Arc::new(RecipeChange { before, after: recipe.clone() }));
            }
            Self::SetWave(mut pin) => {
                Pin::validate_all(std::slice::from_mut(&mut pin))?;
                let kept = latest(slot, screen).filter(|level| is_kept(level));
                let Some((level, schedule)) =
                    kept.as_ref().and_then(|level| Some((level, level.content.as_schedule()?)))
                else {
                    return Self::Pin { wave: pin.wave, pin: Some(pin) }.apply(state, screen);
                };
                let (world, mut schedule) = (World::of(schedule), schedule.clone());
                if let Some(edited) = schedule.waves.get_mut(pin.wave as usize - 1) {
                    *edited = edited.sending(&pin.formation(&world), &world);
                    edited.pinned = true;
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
