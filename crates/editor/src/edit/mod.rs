//! Every change that the designer can make to a project.

mod draft;
mod npc;
mod platforms;
mod preset;
mod tiles;
mod values;
mod waves;

use std::sync::Arc;

use levelwright_core::{Error, Range, Row, Table, Value, Values};
use levelwright_platformer::Change;
use levelwright_runtime::{Kind, Level, LevelId, Pins, Plan, RatingModel, Recipe};
use levelwright_shooter::director::Director;
use levelwright_shooter::gun::Gun;
use levelwright_tools::directing;
use levelwright_tools::explore::tune::{Goal, Move};
use levelwright_tools::project::{Bench, Draft, LoggedPlay, PackSettings, Preview, RatedLevel};

pub(crate) use self::npc::NpcEdit;
pub(crate) use self::preset::presets_of;
use self::preset::use_preset;
pub(crate) use self::tiles::TileEdit;
use self::values::{follow_ranges, hold, set_table, show_values, tweak};
pub(crate) use self::waves::WaveEdit;
use super::command::Command;
use super::document::State;
use super::live::OnScreen;
use super::scene::{Action, Page, Scene};

/// Parameters, layers and tables are named by their place in the open recipe.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Tweak {
        param: usize,
        value: Value,
    },
    /// Shows the level of another value, and leaves the recipe as it is.
    Try {
        param: usize,
        value: Value,
    },
    SetRange {
        param: usize,
        range: Range,
    },
    /// What the tuner found. A level is drawn from the new ranges, unless the one on screen has hand edits.
    SetRanges(Vec<Move>),
    /// Shows the level of these values, and leaves the recipe as it is.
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
    SetTable {
        place: usize,
        table: Table,
    },
    /// Renames a row or a piece of a bench, or points the uses of one that is gone at another.
    Rename {
        bench: usize,
        list: &'static str,
        from: String,
        to: String,
    },
    /// Gives a bench the levels and campaigns that name a recipe which is gone.
    AdoptOrphans {
        missing: String,
        bench: usize,
    },
    /// Arms the player of the open dungeon recipe, or else of the first, which it opens.
    ChooseGun(Option<Box<Gun>>),
    SetDirector {
        bench: usize,
        director: Director,
    },
    SetPlan(Plan),
    SetGoal(Goal),
    /// Platforms are named by their id.
    ChangePlatform {
        id: u32,
        change: Change,
    },
    SetPinned {
        id: u32,
        is_pinned: bool,
    },
    ClearPins,
    Tiles(TileEdit),
    Waves(WaveEdit),
    Npc(NpcEdit),
    LogPlay(Arc<LoggedPlay>),
    ForgetPlay(Arc<LoggedPlay>),
    UsePreset(&'static str),
    Reroll,
    ShowSeed(u32),
    ShowKept(LevelId),
    /// On a bench of its kind.
    Show(Box<Level>),
    Keep,
    /// Keeps the edited level of a bench, which need not be on screen.
    KeepDraft(usize),
    /// Lets the values that were set by hand in a kept level follow the tables again.
    FollowTables(LevelId),
    KeepAll(Vec<Arc<Level>>),
    /// With no rating, it takes the player's back.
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
    /// Each in place of the one with its id.
    ReplaceKept(Vec<Arc<Level>>),
    SetPack(PackSettings),
    AddBench {
        name: String,
        recipe: Recipe,
    },
    RenameBench(String),
    RemoveBench,
}

impl Edit {
    /// What brings a level from a plot onto the workbench.
    pub fn open(scene: &Scene, level: &Level) -> [Action; 2] {
        let kept = scene.document.now.project.kept.version_of(level);
        let edit = kept.map_or_else(|| Self::Show(level.clone().into()), |kept| Self::ShowKept(kept.id));
        [edit.into(), Command::Page(Page::Bench).into()]
    }

    /// The bench whose hand edits this would drop, though no pin and no kept level holds them.
    pub fn endangered_draft(&self, state: &State, screen: &OnScreen) -> Option<usize> {
        let benches = || state.project.benches.iter().enumerate().filter(|(_, bench)| draft::has_loose_edits(bench));
        if benches().next().is_none()
            || matches!(self, Self::Keep | Self::KeepDraft(_) | Self::Rename { .. } | Self::RenameBench(_))
        {
            return None;
        }
        let mut after = state.clone();
        self.clone().apply(&mut after, screen).ok()?;
        let draft_id =
            |bench: &Bench| if let Preview::Draft(draft) = &bench.preview { Some(draft.level.id) } else { None };
        let survives = |bench: &Bench| {
            after
                .project
                .find_bench(&bench.name)
                .is_some_and(|index| draft_id(&after.project.benches[index]) == draft_id(bench))
        };
        benches().find(|(_, bench)| !survives(bench)).map(|(index, _)| index)
    }

    /// Whether it takes away a recipe or a row, which kept levels may name.
    pub fn removes_names(&self, state: &State) -> bool {
        match self {
            Self::SetTable { place, table } => {
                let is_gone = |old: &Row| table.rows.iter().all(|row| row.name != old.name);
                state.bench().recipe.tables()[*place].rows.iter().any(is_gone)
            }
            other => matches!(other, Self::RemoveBench),
        }
    }

    /// After an error the state is as it was.
    pub fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        match self {
            Self::Tweak { param, value } => tweak(state.bench_mut(), screen, param, value),
            Self::Try { param, value } => {
                let mut values = screen.values.clone();
                values[param] = value;
                show_values(state.bench_mut(), screen.seed, true, &values);
            }
            Self::ChangePlatform { id, change } => platforms::change(state.bench_mut(), screen, id, change)?,
            Self::SetPinned { id, is_pinned } => platforms::set_pinned(state.bench_mut(), screen, id, is_pinned),
            Self::ClearPins => draft::set_pins(state.bench_mut(), screen, Pins::default()),
            Self::Tiles(edit) => edit.apply(state.bench_mut(), screen)?,
            Self::Waves(edit) => edit.apply(state, screen)?,
            Self::Npc(edit) => edit.apply(state.bench_mut(), screen)?,
            Self::SetRange { param, range } => {
                let bench = state.bench_mut();
                hold(bench, screen);
                bench.recipe.set_range(param, range);
                follow_ranges(bench, screen, &[param]);
            }
            Self::SetRanges(moves) => {
                let bench = state.bench_mut();
                moves.into_iter().for_each(|step| bench.recipe.set_range(step.param, step.to));
                if !draft::has_loose_edits(bench) {
                    bench.preview = Preview::Drawn { seed: screen.seed };
                }
            }
            Self::Adopt { seed, values } => show_values(state.bench_mut(), seed, true, &values),
            Self::SetLocked { param, locked } => {
                let bench = state.bench_mut();
                hold(bench, screen);
                if locked { bench.recipe.lock(param, screen.values[param]) } else { bench.recipe.unlock(param) }
            }
            Self::SetLayerLocked { layer, locked } => {
                let bench = state.bench_mut();
                hold(bench, screen);
                if locked { bench.recipe.lock_layer(layer, &screen.values) } else { bench.recipe.unlock_layer(layer) }
            }
            Self::SetTable { place, table } => {
                set_table(state.bench_mut(), screen, place, table)?;
                state.bench_mut().refresh_draft();
            }
            Self::Rename { bench, list, from, to } => {
                let rename = state.project.benches[bench].recipe.plan_rename(list, &from, &to)?;
                let mut renamed = state.project.clone();
                renamed.rename_entry(bench, &rename)?;
                state.project = renamed;
            }
            Self::AdoptOrphans { missing, bench } => state.project.adopt_orphans(&missing, bench),
            Self::ChooseGun(gun) => {
                state.open = directed_bench(state);
                state.bench_mut().recipe = directing::equipped(&state.bench().recipe, gun.as_deref())?;
            }
            Self::SetDirector { bench, director } => state.project.benches[bench].recipe.set_director(director)?,
            Self::SetPlan(plan) => state.bench_mut().campaign = plan.into(),
            Self::SetGoal(goal) => state.bench_mut().goal = goal.into(),
            Self::LogPlay(play) => state.project.log(play),
            Self::ForgetPlay(play) => state.project.forget(&play),
            Self::UsePreset(name) => use_preset(state, screen, name)?,
            Self::Reroll => state.bench_mut().preview = Preview::Drawn { seed: screen.seed.wrapping_add(1) },
            Self::ShowSeed(seed) => state.bench_mut().preview = Preview::Drawn { seed },
            Self::Show(level) => {
                state.open = bench_for(state, level.kind, &level.recipe);
                state.bench_mut().show(&level);
            }
            Self::ShowKept(id) => show_kept(state, id),
            Self::Keep => screen.level.iter().for_each(|level| keep(state, state.open, level)),
            Self::KeepDraft(index) => {
                let Bench { recipe, preview, .. } = &state.project.benches[index];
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
                    // One that is kept already may have been edited since.
                    if state.project.kept.get(level.id).is_none() {
                        state.project.keep(Level::clone(&level), state.open);
                    }
                }
            }
            Self::Rate { level, player, rating } => state.project.ratings.rate(level, &player, rating.map(f64::from)),
            Self::AddRatings(levels) => state.project.ratings.add_later(levels),
            Self::SetRatingModel(model) => state.bench_mut().recipe.set_rating_model(model)?,
            Self::Import(levels) => {
                let mut last = None;
                for level in levels {
                    let bench = bench_for(state, level.kind, &level.recipe);
                    last = Some(state.project.import(level, bench));
                }
                last.into_iter().for_each(|id| show_kept(state, id));
            }
            Self::RenameKept { id, name } => state.project.rename_level(id, &name)?,
            Self::ReplaceKept(levels) => {
                state.project.kept.replace(levels.into_iter());
                state.project.benches.iter_mut().for_each(Bench::refresh_draft);
            }
            Self::SetPack(settings) => state.project.pack = settings.into(),
            Self::RemoveKept(id) => remove_kept(state, id),
            Self::AddBench { name, recipe } => {
                state.open = state.project.benches.len();
                state.project.benches.push(Bench::new(state.project.free_bench_name(&name), recipe));
            }
            Self::RenameBench(name) => state.project.rename_recipe(state.open, &name)?,
            Self::RemoveBench => {
                let kind = state.project.benches.remove(state.open).recipe.kind();
                state.open = 0;
                state.open = bench_for(state, kind, "");
            }
        }
        Ok(())
    }
}

/// The bench called `name`, or else the open one, or else any of that kind, or else a new one.
pub(crate) fn bench_for(state: &mut State, kind: Kind, name: &str) -> usize {
    let benches = &state.project.benches;
    let mut candidates = state.project.find_bench(name).into_iter().chain([state.open]).chain(0..benches.len());
    candidates.find(|&place| benches.get(place).is_some_and(|bench| bench.recipe.kind() == kind)).unwrap_or_else(|| {
        let bench = Bench::default_for(kind);
        state.project.benches.push(Bench { name: state.project.free_bench_name(&bench.name), ..bench });
        state.project.benches.len() - 1
    })
}

/// The open bench if it makes dungeons of any kind, or else one that does.
pub(crate) fn directed_bench(state: &mut State) -> usize {
    if state.bench().recipe.director().is_some() { state.open } else { bench_for(state, Kind::Dungeon, "") }
}

/// From now on a draft is its kept level, and where the game has rules, a change to them is tried on this content.
fn keep(state: &mut State, bench: usize, level: &Level) {
    let id = state.project.keep(level.clone(), bench);
    let preview = &mut state.project.benches[bench].preview;
    if level.kind.about().rules_layer.is_some() || matches!(preview, Preview::Draft(_)) {
        *preview = Preview::Kept { id };
    }
}

fn show_kept(state: &mut State, id: LevelId) {
    let Some(level) = state.project.kept.get(id).cloned() else { return };
    state.open = bench_for(state, level.kind, &level.recipe);
    state.bench_mut().preview = Preview::Kept { id };
}

fn remove_kept(state: &mut State, id: LevelId) {
    let Some(level) = state.project.kept.get(id).cloned() else { return };
    state.project.kept.remove(id);
    for bench in state.project.benches.iter_mut().filter(|bench| bench.preview == Preview::Kept { id }) {
        bench.show(&level);
    }
}
