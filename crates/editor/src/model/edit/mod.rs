//! Every change that the designer can make to a project.

pub(crate) mod draft;
pub(crate) mod values;

use std::fmt::Debug;
use std::sync::Arc;

use levelwright_core::{Cell, Error, Range, Row, Table, Value, Values};
use levelwright_runtime::{CellLimit, Formulas, Kind, Level, LevelId, Pins, Plan, RatingModel, Recipe};
use levelwright_tools::art::Art;
use levelwright_tools::explore::tune::Goal;
use levelwright_tools::project::{
    Draft, LoggedPlay, PackSettings, Preview, Project, RatedLevel, RecipeSlot, TableScope,
};

use self::values::{edit_table, follow_ranges, hold_values, show_values, tweak};
use super::command::Command;
use super::context::{Action, FrameContext, Page};
use super::document::State;
use super::preview::OnScreen;

/// A change to the project. Parameters, layers and tables are identified by their index in the open recipe.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Tweak {
        param: usize,
        value: Value,
    },
    /// Shows the level with one value changed, and leaves the recipe as it is.
    Try {
        param: usize,
        value: Value,
    },
    SetRange {
        param: usize,
        range: Range,
    },
    /// Replaces the recipe with one that a tool made from it. A level is drawn, unless the one on screen has hand edits.
    UseTuned(Box<Recipe>),
    /// Shows the level that these values give, and leaves the recipe as it is.
    Adopt {
        seed: u32,
        values: Values,
    },
    SetLocked {
        param: usize,
        locked: bool,
    },
    SetLayerLocked {
        layer: usize,
        locked: bool,
    },
    /// Changes a table for every recipe, apart from what each overrides.
    SetTable {
        index: usize,
        table: Table,
    },
    /// Changes a table for the open recipe alone.
    OverrideTable {
        index: usize,
        table: Table,
    },
    SetFormulas(Formulas),
    /// Renames one of the designer's metrics, in the formulas and the targets that use it too.
    RenameMetric {
        from: String,
        to: String,
    },
    /// Locks cells, or gives them a range that tools may move them within. A limit of `None` removes theirs.
    SetCellLimit {
        cells: Vec<Cell>,
        limit: Option<CellLimit>,
    },
    /// Renames a row or a piece in a recipe slot, or redirects the references to a deleted one to another.
    Rename {
        slot: usize,
        list: String,
        from: String,
        to: String,
    },
    /// Assigns to a recipe slot the levels and campaigns that refer to a deleted recipe.
    AdoptOrphans {
        missing: String,
        slot: usize,
    },
    SetPlan(Plan),
    SetGoal(Goal),
    ClearPins,
    OfKind(Arc<dyn DynKindEdit>),
    LogPlay(Arc<LoggedPlay>),
    ForgetPlay(Arc<LoggedPlay>),
    UsePreset(&'static str),
    ShowSeed(u32),
    ShowKept(LevelId),
    /// Shows a level in a recipe slot of its kind.
    Show(Box<Level>),
    Keep,
    /// Keeps the edited level of a recipe slot, which need not be on screen.
    KeepDraft(usize),
    /// Lets the values that were set by hand in a kept level follow the tables again.
    FollowTables(LevelId),
    KeepAll(Vec<Arc<Level>>),
    /// Sets a player's rating of a level. A rating of `None` removes it.
    Rate {
        level: Arc<Level>,
        player: String,
        rating: Option<u8>,
    },
    AddRatings(Vec<RatedLevel>),
    SetRatingModel(Option<Arc<RatingModel>>),
    /// Keeps levels that came from files, and shows the last.
    Import(Vec<Level>),
    RenameKept {
        id: LevelId,
        name: String,
    },
    RemoveKept(LevelId),
    /// Replaces the kept levels that have the same ids as these.
    ReplaceKept(Vec<Arc<Level>>),
    SetPack(PackSettings),
    /// Puts a recipe into the pack, or leaves it out.
    Tick {
        slot: usize,
        is_ticked: bool,
    },
    SetArt(Art),
    /// Replaces the project with one that has followed its files, or that remembers another import.
    SetProject(Box<Project>),
    AddRecipe {
        name: String,
        recipe: Recipe,
    },
    RenameRecipe(String),
    RemoveRecipe,
}

/// An edit that only one kind has, such as a stroke of paint. Its kind's folder defines it.
pub(crate) trait KindEdit: Clone + Debug + Send + Sync + 'static {
    /// Applies the edit. After an error the state must be unchanged.
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error>;
}

/// The object-safe form of [`KindEdit`].
pub(crate) trait DynKindEdit: Debug + Send + Sync {
    fn apply_copy(&self, state: &mut State, screen: &OnScreen) -> Result<(), Error>;
}

impl<E: KindEdit> DynKindEdit for E {
    fn apply_copy(&self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        self.clone().apply(state, screen)
    }
}

impl<E: KindEdit> From<E> for Edit {
    fn from(edit: E) -> Self {
        Self::OfKind(Arc::new(edit))
    }
}

impl<E: KindEdit> From<E> for Action {
    fn from(edit: E) -> Self {
        Self::Edit(edit.into())
    }
}

impl Edit {
    pub fn of_table(index: usize, table: Table, scope: TableScope) -> Self {
        match scope {
            TableScope::Project => Self::SetTable { index, table },
            TableScope::Recipe => Self::OverrideTable { index, table },
        }
    }

    /// Returns the actions that open a level from a plot on the workbench.
    pub fn open(context: &FrameContext, level: &Level) -> [Action; 2] {
        let kept = context.document.now.project.kept.version_of(level);
        let edit = kept.map_or_else(|| Self::Show(level.clone().into()), |kept| Self::ShowKept(kept.id));
        [edit.into(), Command::Page(Page::Workbench).into()]
    }

    /// Returns the recipe slot in which this edit would drop hand edits that no pin and no kept level holds.
    pub fn draft_at_risk(&self, state: &State, screen: &OnScreen) -> Option<usize> {
        let slots = || state.project.slots.iter().enumerate().filter(|(_, slot)| draft::has_loose_edits(slot));
        if slots().next().is_none()
            || matches!(self, Self::Keep | Self::KeepDraft(_) | Self::Rename { .. } | Self::RenameRecipe(_))
        {
            return None;
        }
        let mut after = state.clone();
        self.clone().apply(&mut after, screen).ok()?;
        let draft_id =
            |slot: &RecipeSlot| if let Preview::Draft(draft) = &slot.preview { Some(draft.level.id) } else { None };
        let survives = |slot: &RecipeSlot| {
            after
                .project
                .find_slot(&slot.name)
                .is_some_and(|index| draft_id(&after.project.slots[index]) == draft_id(slot))
        };
        slots().find(|(_, slot)| !survives(slot)).map(|(index, _)| index)
    }

    /// Whether the edit deletes a recipe or a table row, to which kept levels may refer.
    pub fn removes_names(&self, state: &State) -> bool {
        match self {
            Self::SetTable { index, table } | Self::OverrideTable { index, table } => {
                let is_gone = |old: &Row| table.rows.iter().all(|row| row.name != old.name);
                state.slot().recipe.tables()[*index].rows.iter().any(is_gone)
            }
            other => matches!(other, Self::RemoveRecipe),
        }
    }

    /// Applies the edit. After an error the state is unchanged.
    pub fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let (open, RecipeSlot { name, recipe: before, .. }) = (state.open, state.slot().clone());
        self.apply_to_open_slot(state, screen)?;
        // A recipe holds its own copy of its simulator, which follows the simulator's recipe in the project.
        if let Some(after) =
            state.project.slots.get(open).filter(|slot| slot.name == name).map(|slot| slot.recipe.clone())
        {
            let users = state
                .project
                .slots
                .iter_mut()
                .filter(|slot| slot.recipe.simulator() == Some(&before) && before != after);
            users.for_each(|slot| drop(slot.recipe.set_simulator(Some(after.clone()))));
        }
        Ok(())
    }

    fn apply_to_open_slot(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        match self {
            Self::Tweak { param, value } => tweak(state.slot_mut(), screen, param, value),
            Self::Try { param, value } => {
                let mut values = screen.values.clone();
                values[param] = value;
                show_values(state.slot_mut(), screen.seed, true, &values);
            }
            Self::ClearPins => draft::set_pins(state.slot_mut(), screen, Pins::default()),
            Self::OfKind(edit) => edit.apply_copy(state, screen)?,
            Self::SetRange { param, range } => {
                let slot = state.slot_mut();
                hold_values(slot, screen);
                slot.recipe.set_range(param, range);
                follow_ranges(slot, screen, &[param]);
            }
            Self::UseTuned(recipe) => {
                let (before, slot) = (state.slot().clone(), state.slot_mut());
                slot.recipe = *recipe;
                if draft::has_loose_edits(slot) {
                    slot.refresh_draft();
                } else {
                    slot.preview = Preview::Drawn { seed: screen.seed };
                }
                // A tool looked at one recipe, so its cells reach the project's table only if no other uses that.
                for (index, table) in before.recipe.tables().iter().enumerate() {
                    let scope = if state.project.users_of(&table.schema).len() == 1 {
                        TableScope::Project
                    } else {
                        TableScope::Recipe
                    };
                    state.project.note_table_edit(state.open, index, &before, scope);
                }
            }
            Self::Adopt { seed, values } => show_values(state.slot_mut(), seed, true, &values),
            Self::SetLocked { param, locked } => {
                let slot = state.slot_mut();
                hold_values(slot, screen);
                if locked { slot.recipe.lock(param, screen.values[param]) } else { slot.recipe.unlock(param) }
            }
            Self::SetLayerLocked { layer, locked } => {
                let slot = state.slot_mut();
                hold_values(slot, screen);
                if locked { slot.recipe.lock_layer(layer, &screen.values) } else { slot.recipe.unlock_layer(layer) }
            }
            Self::SetTable { index, table } => edit_table(state, screen, index, table, TableScope::Project)?,
            Self::OverrideTable { index, table } => edit_table(state, screen, index, table, TableScope::Recipe)?,
            Self::SetFormulas(formulas) => state.slot_mut().recipe.set_formulas(formulas)?,
            Self::RenameMetric { from, to } => state.slot_mut().rename_metric(&from, to.trim())?,
            Self::SetCellLimit { cells, limit } => {
                cells.into_iter().for_each(|cell| state.slot_mut().recipe.set_cell_limit(cell, limit));
            }
            Self::Rename { slot, list, from, to } => {
                let rename = state.project.slots[slot].recipe.plan_rename(&list, &from, &to)?;
                let mut renamed = state.project.clone();
                renamed.rename_entry(slot, &rename)?;
                state.project = renamed;
            }
            Self::AdoptOrphans { missing, slot } => state.project.adopt_orphans(&missing, slot),
            Self::SetPlan(plan) => state.slot_mut().campaign = plan.into(),
            Self::SetGoal(goal) => state.slot_mut().goal = goal.into(),
            Self::LogPlay(play) => state.project.log(play),
            Self::ForgetPlay(play) => state.project.forget(&play),
            Self::UsePreset(name) => {
                let preset = Recipe::preset(name)?;
                let index = slot_for(state, preset.kind(), "");
                state.open = state.project.use_preset(index, name, preset, screen.seed)?;
            }
            Self::ShowSeed(seed) => state.slot_mut().preview = Preview::Drawn { seed },
            Self::Show(level) => {
                state.open = slot_for(state, level.kind, &level.recipe);
                state.slot_mut().show(&level);
            }
            Self::ShowKept(id) => show_kept(state, id),
            Self::Keep => screen.level.iter().for_each(|level| keep(state, state.open, level)),
            Self::KeepDraft(index) => {
                let RecipeSlot { recipe, preview, .. } = &state.project.slots[index];
                if let Preview::Draft(Draft { level, .. }) = preview {
                    let level = recipe.revise(level, &recipe.values_of(level));
                    keep(state, index, &level);
                }
            }
            Self::FollowTables(id) => {
                state
                    .project
                    .kept
                    .update(|level| (level.id == id).then(|| Level { hand_set: Default::default(), ..level.clone() }));
            }
            Self::KeepAll(levels) => {
                for level in levels {
                    // A level that is already kept may have been edited since, so it is not replaced.
                    if state.project.kept.get(level.id).is_none() {
                        state.project.keep(Level::clone(&level), state.open);
                    }
                }
            }
            Self::Rate { level, player, rating } => state.project.ratings.rate(level, &player, rating.map(f64::from)),
            Self::AddRatings(levels) => state.project.ratings.add_later(levels),
            Self::SetRatingModel(model) => state.slot_mut().recipe.set_rating_model(model)?,
            Self::Import(levels) => {
                let mut last = None;
                for level in levels {
                    let slot = slot_for(state, level.kind, &level.recipe);
                    last = Some(state.project.import(level, slot));
                }
                last.into_iter().for_each(|id| show_kept(state, id));
            }
            Self::RenameKept { id, name } => state.project.rename_level(id, &name)?,
            Self::ReplaceKept(levels) => {
                state.project.kept.replace(levels.into_iter());
                state.project.slots.iter_mut().for_each(RecipeSlot::refresh_draft);
            }
            Self::Tick { slot, is_ticked } => state.project.slots[slot].is_ticked = is_ticked,
            Self::SetPack(settings) => state.project.pack = settings.into(),
            Self::SetArt(art) => state.project.art = art.into(),
            Self::SetProject(project) => state.project = *project,
            Self::RemoveKept(id) => remove_kept(state, id),
            Self::AddRecipe { name, recipe } => {
                state.open = state.project.slots.len();
                state.project.slots.push(RecipeSlot::new(state.project.free_slot_name(&name), recipe));
            }
            Self::RenameRecipe(name) => state.project.rename_recipe(state.open, &name)?,
            Self::RemoveRecipe => {
                let kind = state.project.slots.remove(state.open).recipe.kind();
                state.open = 0;
                let is_kind_left = state.project.slots.iter().any(|slot| slot.recipe.kind() == kind);
                if is_kind_left || state.project.slots.is_empty() {
                    state.open = slot_for(state, kind, "");
                }
            }
        }
        Ok(())
    }
}

/// Returns a slot of `kind`: the one called `name`, or else the open one, or else any, or else a new one.
pub(crate) fn slot_for(state: &mut State, kind: Kind, name: &str) -> usize {
    let slots = &state.project.slots;
    let mut candidates = state.project.find_slot(name).into_iter().chain([state.open]).chain(0..slots.len());
    candidates.find(|&index| slots.get(index).is_some_and(|slot| slot.recipe.kind() == kind)).unwrap_or_else(|| {
        let RecipeSlot { name, recipe, .. } = RecipeSlot::default_for(kind);
        state.project.add_preset(&name, recipe)
    })
}

/// Keeps `level`. A draft, or a level with game rules, is then shown as kept, so that rule changes keep its content.
fn keep(state: &mut State, slot: usize, level: &Level) {
    let id = state.project.keep(level.clone(), slot);
    let preview = &mut state.project.slots[slot].preview;
    if level.kind.info().rules_layer.is_some() || matches!(preview, Preview::Draft(_)) {
        *preview = Preview::Kept { id };
    }
}

fn show_kept(state: &mut State, id: LevelId) {
    let Some(level) = state.project.kept.get(id).cloned() else { return };
    state.open = slot_for(state, level.kind, &level.recipe);
    state.slot_mut().preview = Preview::Kept { id };
}

fn remove_kept(state: &mut State, id: LevelId) {
    let Some(level) = state.project.kept.get(id).cloned() else { return };
    state.project.kept.remove(id);
    for slot in state.project.slots.iter_mut().filter(|slot| slot.preview == Preview::Kept { id }) {
        slot.show(&level);
    }
}
