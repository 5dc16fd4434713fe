//! Whatever a designer does, in whatever order, a pack that ships agrees with itself.

use std::path::Path;

use levelwright_core::{Cancel, Range, Stream};
use levelwright_platformer::Change;
use levelwright_runtime::{Kind, Level, Recipe};
use levelwright_shooter::dungeon::{Stroke, Tile};
use levelwright_tools::files::{Overwrite, SaveError};
use levelwright_tools::pack::{self, Destination, Strictness};
use levelwright_tools::project::{PackSettings, Project, RecipeSlot, presets_of};
use serde_json::Value as Json;

use crate::kinds::defence::edit::WaveEdit;
use crate::kinds::platformer::edit::PlatformEdit;
use crate::kinds::shooter::dungeon::edit::TileEdit;
use crate::model::{Document, Edit, OnScreen, PreviewBuilder, State};

/// The editor without its panels.
struct Designer {
    document: Document,
    preview_builder: PreviewBuilder,
    luck: Stream,
    names: usize,
}

#[test]
fn after_any_action_export_is_refused_with_a_cause_or_the_pack_agrees_with_itself() {
    for (seed, &kind) in (0..).zip(Kind::ALL) {
        let (mut designer, folder) = (Designer::of(kind, seed), tempfile::tempdir().unwrap());
        let (mut actions, mut shipped) = (Vec::new(), 0);
        for _ in 0..if kind == Kind::Dungeon { 80 } else { 30 } {
            actions.push(designer.act());
            let (project, destination) =
                (&designer.document.now.project, Destination { folder: folder.path().into(), source: None });
            match pack::export(project, &destination, Strictness::RefuseFaults, Overwrite::OnlyOurs, &Cancel::default())
            {
                Ok(_) => {
                    let disagreements = disagreements(folder.path());
                    assert!(disagreements.is_empty(), "{kind:?}: {disagreements:?} after {actions:?}");
                    shipped += 1;
                }
                Err(SaveError::Failed(error)) => {
                    let cause = error.to_string();
                    assert!(cause.contains("level `") || cause.contains("recipe `"), "{cause} after {actions:?}");
                }
                Err(SaveError::WouldOverwrite(paths)) => panic!("it took its own files for another's: {paths:?}"),
            }
        }
        assert!(shipped >= 5, "{kind:?} shipped only {shipped} times in {actions:?}");
    }
}

impl Designer {
    fn of(kind: Kind, seed: u32) -> Self {
        let mut recipe = Recipe::preset(if kind == Kind::Dungeon { "dungeon/catacombs" } else { kind.name() }).unwrap();
        for (key, value) in [("waves", "4"), ("population", "16"), ("generations", "12")] {
            let _is_of_another_kind = recipe.set(key, value);
        }
        let mut project = Project { slots: vec![RecipeSlot::new("Mine", recipe.clone())], ..Project::blank() };
        project.pack = PackSettings { json: true, ..PackSettings::default() }.into();
        project.keep(recipe.generate(0).unwrap(), 0);
        Self {
            document: Document::new(project, 0, None),
            preview_builder: PreviewBuilder::default(),
            luck: Stream::new(seed),
            names: 0,
        }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.luck.below(options.len().max(1) as u64) as usize).cloned()
    }

    fn screen(&mut self) -> OnScreen {
        let ctx = egui::Context::default();
        self.preview_builder.update(&ctx, &self.document.now);
        while self.preview_builder.is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.preview_builder.update(&ctx, &self.document.now);
        }
        self.preview_builder.on_screen(&self.document.now)
    }

    /// Does one thing, and says what it was.
    fn act(&mut self) -> &'static str {
        let (screen, state) = (self.screen(), self.document.now.clone());
        let kept: Vec<_> = state.project.kept.levels().iter().map(|level| level.id).collect();
        let presets: Vec<_> = presets_of(state.slot().recipe.kind()).map(|(name, _)| name).collect();
        let (name, edit) = match self.luck.below(13) {
            0 | 1 => ("rename", self.rename(&state)),
            2 | 3 => ("edit a table", self.edit_table(&state)),
            4 => ("paint", screen.level.as_deref().and_then(|level| self.paint(level))),
            5 => ("keep", Some(Edit::Keep)),
            6 => ("pick a preset", self.pick(&presets).map(Edit::UsePreset)),
            7 => ("tune", self.tune(&state)),
            8 => (
                "open",
                Some(
                    self.pick(&kept)
                        .filter(|_| self.luck.chance(0.5))
                        .map_or(Edit::ShowSeed(self.luck.below(1000) as u32), Edit::ShowKept),
                ),
            ),
            9..=11 => {
                let refreshed = kept.iter().filter_map(|&id| {
                    let level = state.project.kept.get(id)?;
                    Some(state.project.recipe_of(level)?.refresh(level)?.into())
                });
                ("refresh", Some(Edit::ReplaceKept(refreshed.collect())))
            }
            _ => {
                self.document.undo();
                return "undo";
            }
        };
        if edit.is_some_and(|edit| edit.apply(&mut self.document.now, &screen).is_err()) {
            assert!(self.document.now.project == state.project, "`{name}` was refused, and changed the project");
        }
        self.document.end_gesture();
        name
    }

    fn rename(&mut self, state: &State) -> Option<Edit> {
        self.names += 1;
        let to = format!("name_{}", self.names);
        let lists: Vec<_> =
            state.slot().recipe.name_lists().into_iter().filter(|list| !list.names.is_empty()).collect();
        match self.pick(&lists).filter(|_| self.luck.chance(0.85)) {
            Some(list) => Some(Edit::Rename { slot: state.open, list: list.key, from: self.pick(&list.names)?, to }),
            None => Some(Edit::RenameRecipe(to)),
        }
    }

    /// Changes a number that content holds, or deletes a row.
    fn edit_table(&mut self, state: &State) -> Option<Edit> {
        let mut recipe = state.slot().recipe.clone();
        let key = match recipe.kind() {
            Kind::Dungeon => "species",
            Kind::Rooms => "pool",
            Kind::Waves => "units",
            _ => return self.tune(state),
        };
        let index = recipe.tables().find_table(key).ok()?;
        let mut table = recipe.tables()[index].clone();
        let row = self.pick(&table.rows)?.name;
        if self.luck.chance(0.1) {
            table.rows.retain(|other| other.name != row);
            return Some(Edit::SetTable { index, table });
        }
        recipe.set(&format!("{key}.{row}.health"), &(10 + self.luck.below(30)).to_string()).unwrap();
        Some(Edit::SetTable { index, table: recipe.tables()[index].clone() })
    }

    fn paint(&mut self, level: &Level) -> Option<Edit> {
        if let Some(dungeon) = level.content.as_dungeon() {
            let area = vec![self.pick(&dungeon.enemies)?.at];
            let stroke =
                if self.luck.chance(0.5) { Stroke::Clear(area) } else { Stroke::Lay { tile: Tile::Wall, area } };
            return Some(Edit::from(TileEdit::Paint(stroke)));
        }
        if let Some(schedule) = level.content.as_schedule() {
            return Some(WaveEdit::SetWave(levelwright_defence::Pin::of_wave(2, &self.pick(&schedule.waves)?)).into());
        }
        let id = self.pick(&level.content.as_platformer()?.platforms)?.id;
        Some(PlatformEdit::Change { id, change: Change::SetThickness(0.3) }.into())
    }

    /// Moves a game constant, as a tuning that is free to may do.
    fn tune(&mut self, state: &State) -> Option<Edit> {
        let recipe = &state.slot().recipe;
        let (param, value) = CONSTANTS.iter().find_map(|constant| {
            Some((
                recipe.schema().find_param(constant.key).ok()?,
                constant.usual * (1.0 + self.luck.below(3) as f64 / 4.0),
            ))
        })?;
        let mut tuned = recipe.clone();
        tuned.set_range(param, Range::between(value, value));
        Some(Edit::UseTuned(tuned.into()))
    }
}

/// A game constant that a refresh carries into content, and where a level's JSON has it.
struct Constant {
    key: &'static str,
    usual: f64,
    pointer: &'static str,
}

const CONSTANTS: [Constant; 3] = [
    Constant { key: "difficulty", usual: 1.0, pointer: "/content/difficulty" },
    Constant { key: "target_dps", usual: 20.0, pointer: "/metrics/dps" },
    Constant { key: "run_speed", usual: 7.0, pointer: "/content/character/run_speed" },
];

/// Reads the pack's JSON as a game would, with no help from the code that refreshes levels.
fn disagreements(folder: &Path) -> Vec<String> {
    let read = |path: &Json| -> Json {
        serde_json::from_slice(&std::fs::read(folder.join(path.as_str().unwrap())).unwrap()).unwrap()
    };
    let manifest = read(&"pack.json".into());
    let files = |holds: &'static str| list(&manifest["files"]).iter().filter(move |file| file["holds"] == holds);
    let mut found = Vec::new();
    for level in files("level").map(|file| read(&file["path"])) {
        let tables = files("table").filter(|file| file["name"] == level["recipe"]).map(|file| read(&file["path"]));
        let rows: Vec<Json> = tables.flat_map(|table| list(&table["rows"]).to_vec()).collect();
        let holds = |name: &Json, health: &Json| {
            let within = |cell: &Json| {
                (cell.get(0).unwrap_or(cell).as_f64()..=cell.get(1).unwrap_or(cell).as_f64()).contains(&health.as_f64())
            };
            rows.iter().any(|row| row["name"] == *name && within(&row["health"]))
        };
        let content = &level["content"];
        for enemy in list(&content["enemies"]) {
            let health = &enemy.get("attributes").unwrap_or(&enemy["stats"])["health"];
            found.extend((!holds(&enemy["species"], health)).then(|| format!("the enemy {enemy}")));
        }
        for spawn in list(&content["waves"]).iter().flat_map(|wave| list(&wave["spawns"])) {
            let unit = list(&content["units"]).iter().find(|unit| unit["name"] == spawn["unit"]);
            found.extend(
                (!unit.is_some_and(|unit| holds(&unit["name"], &unit["health"]))).then(|| format!("the spawn {spawn}")),
            );
        }
        for object in list(&content["objects"]).iter().filter(|object| object.get("icon").is_some()) {
            found.extend(rows.iter().all(|row| row["name"] != object["kind"]).then(|| format!("the object {object}")));
        }

        let pack = levelwright_runtime::pack::Pack::load(folder).unwrap();
        let recipe = pack.recipe(level["recipe"].as_str().unwrap()).unwrap();
        for Constant { key, pointer, .. } in
            CONSTANTS.iter().filter(|_| level["params"]["balance"] == "dps" || level["kind"] != "gun")
        {
            let Ok(param) = recipe.schema().find_param(key) else { continue };
            let (range, value) =
                (recipe.settings().effective(param), level.pointer(pointer).and_then(Json::as_f64).unwrap());
            let is_within = (range.lowest().as_f64() - 0.01..=range.highest().as_f64() + 0.01).contains(&value);
            found.extend((!is_within).then(|| format!("{key} is {value}")));
        }

        let mut bare = level.clone();
        bare.as_object_mut().unwrap().remove("metrics");
        for (key, measured) in Level::from_json(bare.to_string()).unwrap().metrics() {
            found.extend((level["metrics"][key] != measured).then(|| format!("the metric {key}, which is {measured}")));
        }
    }
    found
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}
