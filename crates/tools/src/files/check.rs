//! Validates files beyond what loading needs: recipes must build, and levels must be sound.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use levelwright_core::files::header::Holds;
use levelwright_core::files::text;
use levelwright_core::{Cancel, Error, rounded};
use levelwright_rpg::files::errors_of;
use levelwright_runtime::files::level::{self, StoredLevel, Syntax};
use levelwright_runtime::pack::MANIFEST;
use levelwright_runtime::{Findings, Kind, Level, Recipe};

use super::grammar_folder::GrammarFile;
use super::open::open_in;
use super::{LevelFormat, Opened};
use crate::pack;
use crate::project::{self, Project, Scope, level_title, list_folder};

pub struct Checked {
    pub path: PathBuf,
    pub faults: Vec<Error>,
    /// Warnings about things that are allowed, but are probably mistakes.
    pub warnings: Vec<String>,
}

/// Checks a file, a pack, or each RON and JSON file in a folder.
pub fn check(path: &Path) -> Vec<Checked> {
    let pack = if super::holds(path) == Some(Holds::Pack) { path.parent().unwrap_or(path) } else { path };
    if pack.join(MANIFEST).is_file() && super::holds(&pack.join(MANIFEST)) != Some(Holds::Project) {
        let mut checked = Checked::new(path);
        match pack::verified(pack) {
            Ok(pack) => checked.add_project(&pack::into_project(pack)),
            Err(damage) => checked.add_faults(damage),
        }
        return vec![checked];
    }
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let home = LazyCell::new(|| project::project_of_folder(folder).ok()?);
    let check_file = |path: &Path| {
        let mut checked = Checked::new(path);
        match open_in(path, &home) {
            Ok(Opened::Levels(levels)) => checked.add_levels(&levels, home.as_ref()),
            Ok(opened) => checked.add(opened),
            Err(error) => checked.add_faults([error]),
        }
        checked
    };
    if !path.is_dir() {
        return vec![check_file(path)];
    }
    let failed = |error: Error| vec![Checked { faults: vec![error.in_file(path)], ..Checked::new(path) }];
    match list_folder(path, &[LevelFormat::Ron, LevelFormat::Json]) {
        Ok(files) if files.is_empty() => failed(Error::invalid("the folder has no .ron or .json file")),
        Ok(files) => files.iter().map(|file| check_file(file)).collect(),
        Err(error) => failed(error),
    }
}

impl Checked {
    fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), faults: Vec::new(), warnings: Vec::new() }
    }

    fn add_faults(&mut self, faults: impl IntoIterator<Item = Error>) {
        self.faults.extend(faults.into_iter().map(|fault| fault.in_file(&self.path)));
    }

    fn add(&mut self, opened: Opened) {
        match opened {
            Opened::Recipe(recipe) => {
                let dangling = recipe.dangling().into_iter().map(|dangling| Error::invalid(dangling.to_string()));
                self.add_faults(
                    project::trial_fault(&recipe, &Cancel::default())
                        .map_or_else(|| dangling.collect(), |error| vec![error]),
                );
                self.warnings.extend(recipe.schema().advice.iter().cloned().chain(recipe.stale_director_warning()));
            }
            Opened::Levels(levels) => self.add_levels(&levels, None),
            Opened::Play(play) => self.add_faults(play.fault()),
            Opened::Director(_) | Opened::RatingModel(_) | Opened::WaveDirector(_) | Opened::Ratings(_) => {}
            // A map that needs a legend can only be checked for being readable.
            Opened::Maps(maps) => {
                for imported in
                    maps.iter().filter_map(|map| map.to_level(&Default::default(), Kind::Dungeon.default_recipe()).ok())
                {
                    self.add_findings(&imported.level, imported.level.findings(None));
                }
            }
            // Whether a grammar derives depends on a recipe's logs and parameters, so that is not checked.
            Opened::Grammar(GrammarFile::Grammar(rulebook)) => {
                self.faults.extend(errors_of(&rulebook, &self.path));
                self.warnings.extend(rulebook.warnings());
            }
            Opened::Grammar(GrammarFile::Table { .. } | GrammarFile::Logs(_)) => {}
            Opened::Sheet(sheet) => self.add_faults(sheet.for_each_row(|_| Ok(())).err()),
            Opened::Table(file) => {
                let mut recipe = Recipe::new(file.kind);
                let index = recipe.tables().find_table(&file.table.schema.key).map_err(Error::from);
                self.add_faults(index.and_then(|index| recipe.set_table(index, file.table)).err());
            }
            Opened::Project(opened) => {
                self.warnings.extend(opened.on_disk.missing_folder().map(|error| error.to_string()));
                self.add_faults(opened.skipped);
                self.add_project(&opened.project);
                self.add_faults(opened.project.plays.iter().filter_map(|play| play.fault()));
            }
        }
    }

    fn add_project(&mut self, project: &Project) {
        let (review, stale) =
            (project.review(Scope::Everything, &Cancel::default()), project.stale(&Cancel::default()));
        self.add_faults(review.faults.into_iter().map(|fault| Error::invalid(fault.sentence)));
        let stale = project.kept.levels().iter().filter(|level| stale.contains(&level.id));
        self.warnings.extend(stale.map(|level| format!("level {} is stale: refresh it", level_title(level))));
        self.warnings.extend(review.remarks);
    }

    /// Checks the levels of this file. `home` is the project that has their recipes.
    fn add_levels(&mut self, levels: &[Level], home: Option<&Project>) {
        for level in levels {
            let recipe = home.and_then(|project| project.recipe_of(level));
            let mut findings =
                recipe.map_or_else(|| level.findings(None), |recipe| recipe.judge(level, &Cancel::default()));
            let dangling = recipe.iter().flat_map(|recipe| recipe.dangling_in(level, &recipe.name_lists()));
            findings.faults.extend(dangling.map(|dangling| dangling.to_string()));
            self.add_findings(level, findings);
        }
        let stored = text::read(&self.path, |text| level::read_all(text, Syntax::of(&self.path))).unwrap_or_default();
        for (StoredLevel { unverified, .. }, level) in stored.iter().zip(levels) {
            let mut changed = unverified
                .metrics()
                .filter_map(|(key, was)| Some((key, was, level.metric(key).filter(|&is| is != was)?)));
            self.warnings.extend(changed.next().map(|(key, was, is)| {
                let (title, [was, is]) = (level_title(level), [was, is].map(rounded));
                format!("level {title}: the file says that `{key}` is {was}, and its content gives {is}. Levelwright goes by the content")
            }));
        }
    }

    fn add_findings(&mut self, level: &Level, Findings { faults, remarks }: Findings) {
        let titled = |sentence: String| format!("level {}: {sentence}", level_title(level));
        self.add_faults(faults.into_iter().map(titled).map(Error::invalid));
        self.warnings.extend(remarks.into_iter().map(titled));
    }
}
