//! The files outside a project that it remembers: the spreadsheets of its tables, and its last map's legend.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use levelwright_core::{Error, Rename, Table};
use serde::{Deserialize, Serialize};

use super::{Project, TableScope};
use crate::art::{Art, absolute};
use crate::files::{ImportedTable, WantedTable};
use crate::map::Legend;
use crate::sheet::{SheetFile, SheetOptions};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Imports {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<TableSource>,
    /// The legend that the next map starts with.
    #[serde(skip_serializing_if = "Legend::is_empty")]
    pub legend: Legend,
    /// The layers that the next map starts with. If there are none, its usual ones count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<String>,
}

/// Which tables a file's changes reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// The project's table, under whatever each recipe overrides.
    Shared,
    /// The recipe's table, and through it the project's, as when the table is edited for all recipes.
    EveryRecipe,
    OneRecipe,
}

/// The spreadsheet that a table was last read from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableSource {
    pub recipe: String,
    pub table: String,
    pub reach: Reach,
    pub file: PathBuf,
    /// Whether the table is read again whenever the file changes.
    pub is_linked: bool,
    /// The file's checksum when it was last read.
    pub checksum: u64,
    #[serde(default)]
    pub options: SheetOptions,
}

/// What came of looking at the files that a project follows.
#[derive(Default)]
pub struct Followed {
    /// A sentence for each change.
    pub changes: Vec<String>,
    /// What was guessed or left out in reading the files.
    pub notes: Vec<String>,
    /// An error for each file that could not be used. What it stands for is as it was.
    pub errors: Vec<Error>,
}

/// Returns a path as a project's file holds it: from that file's folder, and with forward slashes.
pub fn to_project(path: &Path, project: &Path) -> PathBuf {
    let relative = pathdiff::diff_paths(path, absolute(project).with_file_name("")).unwrap_or_else(|| path.to_owned());
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into()
}

pub(crate) fn from_project(path: &Path, project: &Path) -> PathBuf {
    absolute(project).with_file_name("").join(path)
}

impl Imports {
    pub(super) fn with_paths(&self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let tables = self.tables.iter().map(|source| TableSource { file: change(&source.file), ..source.clone() });
        Self { tables: tables.collect(), ..self.clone() }
    }
}

impl Project {
    /// Returns the source of a recipe's table: its own, or else that of a recipe with which it shares the table.
    pub fn source_of(&self, slot: usize, index: usize) -> Option<&TableSource> {
        let schema = &self.slots[slot].recipe.tables().get(index)?.schema;
        let of_table = || self.imports.tables.iter().filter(|source| source.table == schema.key);
        let is_shared = |source: &&TableSource| {
            source.reach != Reach::OneRecipe
                && self.find_slot(&source.recipe).is_some_and(|other| self.users_of(schema).contains(&other))
        };
        of_table().find(|source| self.find_slot(&source.recipe) == Some(slot)).or_else(|| of_table().find(is_shared))
    }

    /// Returns the choices with which a file was last read into a table. Another file shares only the mapping.
    pub fn options_for(&self, slot: usize, index: usize, file: Option<&Path>) -> SheetOptions {
        match self.source_of(slot, index) {
            Some(source) if file.is_some_and(|file| is_same_file(file, &source.file)) => source.options.clone(),
            other => SheetOptions {
                map: other.map(|source| source.options.map.clone()).unwrap_or_default(),
                ..SheetOptions::default()
            },
        }
    }

    /// Remembers the file that a table was just read from. Without a choice, a link to the same file stays.
    pub fn remember_source(
        &mut self,
        slot: usize,
        index: usize,
        reach: Reach,
        file: &SheetFile,
        options: SheetOptions,
        links: Option<bool>,
    ) {
        let before = self.source_of(slot, index).cloned();
        let is_replaced =
            |before: &&TableSource| reach != Reach::OneRecipe || self.find_slot(&before.recipe) == Some(slot);
        let replaced = before.as_ref().filter(is_replaced);
        let source = match (&file.path, replaced) {
            (Some(path), _) => TableSource {
                recipe: self.slots[slot].name.clone(),
                table: self.slots[slot].recipe.tables()[index].schema.key.clone(),
                reach,
                file: absolute(path),
                is_linked: links
                    .unwrap_or(replaced.is_some_and(|before| before.is_linked && is_same_file(path, &before.file))),
                checksum: file.checksum,
                options,
            },
            // Pasted cells have no file, and only add to the mapping.
            (None, Some(before)) => {
                TableSource { options: before.options.clone().overlaid(&options), ..before.clone() }
            }
            (None, None) => return,
        };
        let tables = &mut Arc::make_mut(&mut self.imports).tables;
        tables.retain(|other| Some(other) != replaced);
        tables.push(source);
    }

    /// Links a table to the file that it was last read from, or ends that link.
    pub fn set_linked(&mut self, slot: usize, index: usize, is_linked: bool) {
        let source = self.source_of(slot, index).cloned();
        let tables = Arc::make_mut(&mut self.imports).tables.iter_mut();
        tables.filter(|other| Some(&**other) == source.as_ref()).for_each(|source| source.is_linked = is_linked);
    }

    pub fn followed_files(&self) -> Vec<PathBuf> {
        let tables = self.imports.tables.iter().filter(|source| source.is_linked).map(|source| &source.file);
        tables.chain(self.art.sources()).cloned().collect()
    }

    /// Reads the linked tables and the art again, where their files have changed.
    pub fn follow_files(&mut self) -> Followed {
        let (mut followed, mut art) = (Followed::default(), Art::clone(&self.art));
        followed.errors = art.reload();
        if art != *self.art {
            self.art = art.into();
            followed.changes.push("the art follows a change in its files".to_owned());
        }
        for (nth, source) in self.imports.clone().tables.iter().enumerate().filter(|(_, source)| source.is_linked) {
            let follow = |file: SheetFile| {
                if let Some(notes) = self.follow_table(source, &file).map_err(|error| file.error(error))? {
                    Arc::make_mut(&mut self.imports).tables[nth].checksum = file.checksum;
                    followed.changes.push(format!(
                        "the table `{}` follows a change in {}",
                        source.table,
                        source.file.display()
                    ));
                    followed.notes.extend(notes);
                }
                Ok(())
            };
            let stays = |error| Error::invalid(format!("the linked table `{}` stays as it was: {error}", source.table));
            followed.errors.extend(SheetFile::load(&source.file).and_then(follow).err().map(stays));
        }
        followed
    }

    /// Names each row that a recipe or one of its kept levels uses, and that its tables lack.
    pub fn dangling_names(&self) -> BTreeSet<String> {
        let of_levels = self.kept.levels().iter().filter_map(|level| {
            let recipe = &self.slots[self.slot_of(level)?].recipe;
            Some(recipe.dangling_in(level, &recipe.name_lists()))
        });
        let all = self.slots.iter().map(|slot| slot.recipe.dangling()).chain(of_levels).flatten();
        all.map(|lost| format!("the {} `{}`", lost.list.noun, lost.name)).collect()
    }

    /// Refuses to rename a row that a linked file would bring back under its old name.
    pub(super) fn refuse_linked_rename(&self, slot: usize, rename: &Rename) -> Result<(), Error> {
        let Ok(index) = self.slots[slot].recipe.tables().find_table(&rename.list) else { return Ok(()) };
        let own = &self.slots[slot].recipe.tables()[index];
        let has_row = |source: &&TableSource| {
            own.row(&rename.from).is_some()
                && (source.reach != Reach::Shared || self.shared.get(&own.schema).row(&rename.from).is_some())
        };
        self.source_of(slot, index).filter(|source| source.is_linked).filter(has_row).map_or(Ok(()), |source| {
            let file = source.file.display();
            Err(Error::invalid(format!(
                "the table follows {file}: end that link, rename the row here and in the file, and link it again"
            )))
        })
    }

    /// Returns the notes of the reading, or `None` if there was nothing to do.
    fn follow_table(&mut self, source: &TableSource, file: &SheetFile) -> Result<Option<Vec<String>>, Error> {
        if file.checksum == source.checksum {
            return Ok(None);
        }
        let slot = self
            .find_slot(&source.recipe)
            .ok_or_else(|| Error::invalid(format!("its recipe `{}` is gone", source.recipe)))?;
        let before = self.slots[slot].clone();
        let index = before.recipe.tables().find_table(&source.table)?;
        let own: &Table = &before.recipe.tables()[index];
        let current = if source.reach == Reach::Shared { self.shared.get(&own.schema) } else { own.clone() };
        let ImportedTable { table, notes } =
            WantedTable { kind: before.recipe.kind(), current }.read(file, &source.options)?;
        let mut after = self.clone();
        if source.reach == Reach::Shared {
            after.set_shared(&table)?;
        } else {
            after.slots[slot].recipe.set_table(index, table)?;
            after.slots[slot].refresh_draft();
            let scope = if source.reach == Reach::OneRecipe { TableScope::Recipe } else { TableScope::Project };
            after.note_table_edit(slot, index, &before, scope);
        }
        let lost = Vec::from_iter(after.dangling_names().difference(&self.dangling_names()).cloned());
        if !lost.is_empty() {
            return Err(Error::invalid(format!(
                "the project still uses {}. Put that back in the file, or import the file by hand",
                lost.join(", ")
            )));
        }
        *self = after;
        Ok(Some(notes))
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
