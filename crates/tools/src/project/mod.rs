//! The designer's work: recipes, the level that each is showing, and the kept levels.

mod draft;
mod folder;
mod format;
mod kept;
mod known;
pub(crate) mod links;
mod plays;
mod preset;
mod ratings;
mod recovery;
mod rename;
mod review;
mod shared;
mod stale;
mod store;
mod template;
mod ticks;

use std::sync::Arc;

pub use self::review::listed;
pub use draft::Draft;
pub use folder::project_of_folder;
pub(super) use folder::{entries as folder_entries, levels_folder, list_folder, owner_of};
pub use known::KnownLevels;
use levelwright_core::{Cancel, Error, Named, ParamValue};
use levelwright_defence::Placed;
use levelwright_runtime::{Campaign, Fingerprints, Kind, Level, LevelId, Original, Plan, Recipe};
pub use links::{Followed, Imports, Reach, TableSource, to_project};
pub use plays::{LoggedPlay, Pick};
pub use ratings::{RATING_SCALE, RatedLevel, Rating, Ratings};
pub use recovery::{AbandonedWork, Recovery};
pub(crate) use review::trial_fault;
pub use review::{Fault, Remedy, Scope, level_name, level_title};
pub(super) use store::load;
pub use store::{OnDisk, OpenedProject};

pub use self::kept::KeptLevels;
pub use self::preset::presets_of;
pub use self::shared::{HeldFields, OverriddenField, Overrides, SharedTables, TableScope};
pub use self::template::Template;
use crate::art::Art;
use crate::directing::CampaignRunner;
use crate::explore::tune::Goal;

/// Cheap to clone, so that the editor can keep a snapshot for every undo step.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// There is at least one slot, and their names are unique.
    pub slots: Vec<RecipeSlot>,
    pub shared: SharedTables,
    pub kept: KeptLevels,
    pub ratings: Ratings,
    /// The plays by people. They are sorted, so they must be added through [`Self::log`].
    pub plays: Arc<Vec<Arc<LoggedPlay>>>,
    pub pack: Arc<PackSettings>,
    pub art: Arc<Art>,
    pub imports: Arc<Imports>,
}

/// The settings with which the project is exported.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PackSettings {
    pub name: String,
    pub version: String,
    /// The editor's export folder, relative to the project's folder. The command line uses `-o` instead.
    pub folder: String,
    /// Whether everything is written as JSON too.
    pub json: bool,
    /// Whether dungeons are written as TMX and as one LDtk project too, and platformer levels as glTF.
    pub maps: bool,
    /// Whether the editor exports the pack whenever it saves the project.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub on_save: bool,
}

impl Default for PackSettings {
    fn default() -> Self {
        Self {
            name: "Untitled".to_owned(),
            version: "1.0".to_owned(),
            folder: "pack".to_owned(),
            json: false,
            maps: false,
            on_save: false,
        }
    }
}

/// A named recipe and the level on screen beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct RecipeSlot {
    pub name: String,
    pub recipe: Recipe,
    /// Whether the pack holds the recipe and its kept levels.
    pub is_ticked: bool,
    pub held: HeldFields,
    pub preview: Preview,
    /// This is saved only if it differs from the default, which for a recipe with no director is no campaign at all.
    pub campaign: Arc<Plan>,
    pub goal: Arc<Goal>,
    /// For a recipe of waves, the towers that the designer is trying instead of the reference defender's.
    pub trial_towers: Option<Arc<[Placed]>>,
}

/// The level that a recipe slot shows.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Preview {
    /// The level that the recipe draws from this seed.
    Drawn {
        seed: u32,
    },
    /// The level with exactly these parameter values, which started as a draw of this seed.
    Held {
        seed: u32,
        tweaked: bool,
        params: Named<ParamValue>,
    },
    Kept {
        id: LevelId,
    },
    /// The level with exactly this content, under the rules among its parameter values.
    Draft(Draft),
}

impl Preview {
    /// Returns the preview for a level that is not kept.
    pub fn of(level: &Level) -> Self {
        match level.is_edited {
            true => Self::Draft(Draft::of(level.clone())),
            false => Self::Held { seed: level.seed, tweaked: false, params: level.params.clone() },
        }
    }
}

impl RecipeSlot {
    /// Shows a level that is not kept. It may have been built under other pins or tables than the recipe's.
    pub fn show(&mut self, level: &Level) {
        // An outside program may be slow or absent, so its level is held whole.
        let rebuilt = || self.recipe.build(&self.recipe.values_of(level), level.seed);
        self.preview = match level.is_edited
            || level.kind != Kind::External && rebuilt().is_ok_and(|rebuilt| rebuilt.content_hash == level.content_hash)
        {
            true => Preview::of(level),
            false => Preview::Draft(Draft::of(level.clone())),
        };
    }

    pub fn new(name: impl Into<String>, recipe: Recipe) -> Self {
        Self {
            name: name.into(),
            campaign: Arc::new(if recipe.director().is_some() { Plan::by_play() } else { Plan::default() }),
            recipe,
            is_ticked: true,
            held: HeldFields::default(),
            preview: Preview::Drawn { seed: 0 },
            goal: Arc::default(),
            trial_towers: None,
        }
    }

    /// Whether there is a campaign to build and to ship.
    pub fn has_campaign(&self) -> bool {
        self.recipe.director().is_some() || self.campaign.has_curve()
    }

    /// Creates a slot with a kind's default preset, named after the kind. An external one has no program yet.
    pub fn default_for(kind: Kind) -> Self {
        Self::new(kind.info().label, Recipe::preset(kind.name()).unwrap_or_else(|_| Recipe::new(kind)))
    }
}

impl Project {
    /// Creates a project with each kind's default recipe, and nothing else.
    pub fn blank() -> Self {
        Self::of(Kind::ALL.iter().copied().map(RecipeSlot::default_for).collect())
    }

    /// Creates a project with these recipes, of which there must be at least one.
    pub fn of(slots: Vec<RecipeSlot>) -> Self {
        Self {
            slots,
            shared: SharedTables::default(),
            kept: KeptLevels::default(),
            ratings: Ratings::default(),
            plays: Arc::default(),
            pack: Arc::default(),
            art: Arc::default(),
            imports: Arc::default(),
        }
    }

    /// Adds a built-in recipe, with the project's tables, and returns its index.
    pub fn add_preset(&mut self, name: &str, preset: Recipe) -> usize {
        self.slots.push(RecipeSlot::new(self.free_slot_name(name), self.with_shared_tables(preset)));
        self.slots.len() - 1
    }

    /// Adds a play, unless it is logged already.
    pub fn log(&mut self, play: Arc<LoggedPlay>) {
        if !self.plays.contains(&play) {
            let index = self.plays.partition_point(|other| other.order() < play.order());
            Arc::make_mut(&mut self.plays).insert(index, play);
        }
    }

    pub fn forget(&mut self, play: &LoggedPlay) {
        Arc::make_mut(&mut self.plays).retain(|other| **other != *play);
    }

    pub fn plays_of(&self, kind: Kind) -> Vec<Arc<LoggedPlay>> {
        self.plays.iter().filter(|play| play.level.kind == kind).cloned().collect()
    }

    /// Creates the sample project, which the editor shows on its first start and `levelwright new` writes.
    pub fn sample() -> Self {
        let mut project = Self { art: Art::built_in().into(), ..Self::blank() };
        project.slots[0].preview = Preview::Drawn { seed: 257 };
        let flow = project
            .slots
            .iter()
            .position(|slot| slot.recipe.kind() == Kind::Flow)
            .expect("each kind has a recipe slot");
        project.slots[..=flow].rotate_right(1);
        project.slots.push(RecipeSlot::new("Crypt", Recipe::preset("dungeon/catacombs").expect("it is a preset")));
        for (name, seed) in [
            ("Flow", 1),
            ("Dungeon", 3),
            ("Dungeon", 8),
            ("Crypt", 1),
            ("Rooms", 1),
            ("Guns", 1),
            ("Guns", 2),
            ("Platformer", 3),
            ("Waves", 0),
            ("NPCs", 1),
        ] {
            let slot = project.find_slot(name).expect("each kind has a recipe slot");
            let level = project.slots[slot].recipe.generate(seed).expect("the presets build");
            project.keep(level, slot);
        }
        project
    }

    /// Keeps a level and returns its id. It is named by its own name, or else its content's, or else its slot's. Only a
    /// level that came from a kept one replaces that one. Content that is kept already changes nothing.
    pub fn keep(&mut self, mut level: Level, slot: usize) -> LevelId {
        if let Some(same) = self.kept.version_of(&level).filter(|same| level.hand_set.is_subset(&same.hand_set)) {
            return same.id;
        }
        while level.name.is_empty() && self.kept.get(level.id).is_some() {
            level.id = level.id.next();
        }
        level.recipe.clone_from(&self.slots[slot].name);
        let is_taken = |name: &str| self.kept.levels().iter().any(|other| other.id != level.id && other.name == name);
        if level.name.is_empty() {
            level.name = self.kept.free_name(level.content.own_name(), &level.recipe);
        } else if is_taken(&level.name) {
            level.name = self.kept.free_name(Some(&level.name), &level.recipe);
        }
        let id = level.id;
        self.kept.put(level);
        id
    }

    /// Keeps a level that came from a file, remembering what a person changed in it.
    pub fn import(&mut self, mut level: Level, slot: usize) -> LevelId {
        let original = match self.kept.get(level.id) {
            _ if !level.is_edited => None,
            Some(kept) if !level.name.is_empty() => {
                Some(Original::Known { fingerprints: Fingerprints::of(&kept.content), written: None })
            }
            // A map has no parameters, so all of its content counts as edited by hand.
            _ if level.params.is_empty() => Some(Original::EditedInFile),
            _ => Some(Original::Unknown),
        };
        if let Some(original) = original {
            level = self.slots[slot].recipe.note_hand_edits(level, original);
        }
        self.keep(level, slot)
    }

    /// Returns `wanted`, with a number after it if a recipe slot has that name already.
    pub fn free_slot_name(&self, wanted: &str) -> String {
        let names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
        names.take(self.slots.len() + 1).find(|name| self.find_slot(name).is_none()).unwrap_or_default()
    }

    /// Returns the slot of the gun recipe that a plan names, or else the first slot with a gun recipe.
    pub fn guns_of(&self, plan: &Plan) -> Option<&RecipeSlot> {
        let named = self.find_slot(&plan.guns).map(|index| &self.slots[index]);
        named.into_iter().chain(&self.slots).find(|slot| slot.recipe.kind() == Kind::Gun)
    }

    pub fn campaign_of(&self, slot: &RecipeSlot) -> Campaign {
        let guns = self.guns_of(&slot.campaign).map_or_else(|| Recipe::new(Kind::Gun), |guns| guns.recipe.clone());
        self.campaign_with(&slot.name, slot.recipe.clone(), guns, Plan::clone(&slot.campaign))
    }

    /// Returns a slot's plan as a pack holds it. A campaign that the designer laid out has every stage locked, so that
    /// any engine can read its levels in order.
    pub(crate) fn shipped_plan(&self, slot: &RecipeSlot, cancel: &Cancel) -> Result<Plan, Error> {
        let campaign = self.campaign_of(slot);
        let mut plan = campaign.plan.clone();
        if plan.is_designed() {
            if let Some(index) = (0..plan.stages.len()).find(|&index| campaign.runs_program(index)) {
                return Err(Error::invalid(format!(
                    "stage {}: an export runs no outside program, so lock every stage that needs one",
                    index + 1
                )));
            }
            let built = CampaignRunner::build(campaign.into(), cancel)?.stages;
            plan.stages.iter_mut().zip(built).for_each(|(stage, built)| stage.locked = Some(built.lock()));
        }
        Ok(plan)
    }

    /// Returns a campaign whose stages can name the project's recipes and kept levels. `recipe` stands for the one called `own`.
    pub fn campaign_with(&self, own: &str, recipe: Recipe, guns: Recipe, plan: Plan) -> Campaign {
        let find_recipe = |name: &str| {
            Some(
                if own.eq_ignore_ascii_case(name) { &recipe } else { &self.slots[self.find_slot(name)?].recipe }
                    .clone(),
            )
        };
        Campaign::of(recipe.clone(), guns, plan, find_recipe, |id| Some(self.shipped(self.kept.get(id)?)))
    }

    /// Returns a kept level with its current metrics, and with its recipe's name spelt as in the project.
    pub(crate) fn shipped(&self, level: &Level) -> Level {
        match self.slot_of(level).map(|index| &self.slots[index]) {
            Some(slot) => Level { recipe: slot.name.clone(), ..slot.recipe.for_shipping(level) },
            None => level.clone(),
        }
    }

    pub fn find_slot(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.name.eq_ignore_ascii_case(name))
    }
}
