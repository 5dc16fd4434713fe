//! The open project, its undo history, and whether it is saved.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use levelwright_runtime::Recipe;
use levelwright_tools::project::{OnDisk, OpenedProject, Preview, Project, RecipeSlot};

const MAX_UNDO_STEPS: usize = 1000;

/// A project and the index of its open recipe slot. Undo returns to the slot in which the edit was made.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub project: Project,
    pub open: usize,
    /// The last change that the editor made by itself, such as retraining a director.
    pub automatic_change: Option<Arc<RecipeChange>>,
}

#[derive(Debug)]
pub(crate) struct RecipeChange {
    pub before: Recipe,
    pub after: Recipe,
}

impl State {
    pub fn slot(&self) -> &RecipeSlot {
        &self.project.slots[self.open]
    }

    /// Finds the slot that had this name and index. A rename keeps the index, and deleting another slot keeps the name.
    pub fn find_again(&self, name: &str, index: usize) -> Option<(usize, &RecipeSlot)> {
        let index = self.project.find_slot(name).unwrap_or(index);
        Some((index, self.project.slots.get(index)?))
    }

    pub fn slot_mut(&mut self) -> &mut RecipeSlot {
        &mut self.project.slots[self.open]
    }
}

pub(crate) struct Document {
    pub now: State,
    /// This is true until the editor has dropped the background work of the previous project.
    pub is_new: bool,
    /// The state as it was when the last gesture ended.
    committed: State,
    undo: VecDeque<State>,
    redo: Vec<State>,
    saved: Project,
    pub on_disk: Option<OnDisk>,
    /// An error message for each file in the project's folder that could not be read and was skipped.
    pub read_errors: Vec<String>,
    /// The level that stays on screen while the open slot's draw fails. It is saved instead of the failed draw.
    pub fallback: Option<Preview>,
}

impl Document {
    pub fn new(project: Project, open: usize, on_disk: Option<OnDisk>) -> Self {
        let now = State { project, open, automatic_change: None };
        Self {
            committed: now.clone(),
            saved: now.project.clone(),
            now,
            undo: VecDeque::new(),
            redo: Vec::new(),
            on_disk,
            read_errors: Vec::new(),
            fallback: None,
            is_new: true,
        }
    }

    /// Makes a document of an opened project. A backup opens as a project that has no file yet.
    pub fn of(OpenedProject { project, open, on_disk, skipped }: OpenedProject) -> Self {
        let read_errors = skipped.iter().map(|error| format!("{error}. It is skipped, and left as it is.")).collect();
        Self { read_errors, ..Self::new(project, open, Some(on_disk).filter(|on_disk| !on_disk.is_backup())) }
    }

    /// Ends a gesture: whatever changed since the last one becomes one undo step.
    pub fn end_gesture(&mut self) {
        self.committed.project.plays = self.now.project.plays.clone();
        if self.now.project == self.committed.project {
            self.committed.open = self.now.open;
            return;
        }
        if self.undo.len() == MAX_UNDO_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(std::mem::replace(&mut self.committed, self.now.clone()));
        self.redo.clear();
    }

    /// Returns the open recipe as it was before the designer's last change to it.
    pub fn earlier_recipe(&self) -> Option<&Recipe> {
        let now = self.now.slot();
        let states = [&self.committed].into_iter().chain(self.undo.iter().rev());
        let mut recipes =
            states.filter_map(|state| Some(&state.project.slots[state.project.find_slot(&now.name)?].recipe));
        let automatic = self.now.automatic_change.as_ref().filter(|change| change.after == now.recipe);
        let is_same =
            |recipe: &Recipe| *recipe == now.recipe || automatic.is_some_and(|change| change.before == *recipe);
        // A program that has changed can no longer answer for a recipe from before that.
        let can_run = |recipe: &&Recipe| {
            recipe
                .program()
                .zip(now.recipe.program())
                .is_none_or(|(then, now)| then.command != now.command || then.description == now.description)
        };
        recipes.find(|recipe| recipe.is_of_same_game(&now.recipe) && !is_same(recipe)).filter(can_run)
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.undo.pop_back() {
            let left = self.jump_to(earlier);
            self.redo.push(left);
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.redo.pop() {
            let left = self.jump_to(later);
            self.undo.push_back(left);
        }
    }

    /// A person's play cannot be made again, so undo and redo leave the plays alone.
    fn jump_to(&mut self, mut state: State) -> State {
        state.project.plays = self.now.project.plays.clone();
        self.committed = state.clone();
        std::mem::replace(&mut self.now, state)
    }

    /// Whether the project differs from the saved one. Merely viewing a kept level does not count as a change.
    pub fn has_unsaved_work(&self) -> bool {
        let with_fallback = self.fallback.is_some().then(|| self.for_saving());
        let (now, saved) = (&with_fallback.as_ref().unwrap_or(&self.now).project, &self.saved);
        let is_saved = |(now, saved): (&RecipeSlot, &RecipeSlot)| {
            (&now.name, &now.recipe, &now.campaign, &now.goal)
                == (&saved.name, &saved.recipe, &saved.campaign, &saved.goal)
                && now.is_ticked == saved.is_ticked
                && (now.preview == saved.preview || matches!(now.preview, Preview::Kept { .. }))
        };
        now.kept != saved.kept
            || now.pack != saved.pack
            || now.art != saved.art
            || now.imports != saved.imports
            || now.plays != saved.plays
            || now.ratings != saved.ratings
            || now.slots.len() != saved.slots.len()
            || !now.slots.iter().zip(&saved.slots).all(is_saved)
    }

    pub fn for_saving(&self) -> State {
        let mut state = self.now.clone();
        if let Some(preview) = &self.fallback {
            state.slot_mut().preview = preview.clone();
        }
        state
    }

    /// Records that `project` was written. The designer may have gone on editing meanwhile.
    pub fn mark_saved(&mut self, project: Project, on_disk: OnDisk) {
        (self.saved, self.on_disk) = (project, Some(on_disk));
    }

    /// Makes the project count as unsaved, for recovered work that no file holds.
    pub fn mark_unsaved(&mut self) {
        self.saved.slots.clear();
    }

    pub fn path(&self) -> Option<&Path> {
        self.on_disk.as_ref().map(OnDisk::path)
    }

    /// Returns the folder of the project's file, or else the current directory.
    pub fn folder(&self) -> PathBuf {
        let beside = self.path().and_then(Path::parent).map_or(PathBuf::new(), Path::to_owned);
        std::path::absolute(beside.join(".")).unwrap_or(beside)
    }

    pub fn name(&self) -> String {
        self.path().and_then(Path::file_stem).map_or("Untitled".into(), |stem| stem.to_string_lossy().into_owned())
    }
}
