//! Edits of shared tables and of overrides, and that a project's file gives both back.

use std::path::Path;

use levelwright_core::files::text::Text;
use levelwright_core::{Rename, Stream, Table};
use levelwright_runtime::{Kind, Recipe};

use super::TableScope::{self, Project as Every, Recipe as Only};
use crate::project::format::{read_recipes, write_recipes};
use crate::project::{Project, RecipeSlot};

fn project() -> Project {
    let slot = |(name, preset)| RecipeSlot::new(name, Recipe::preset(preset).unwrap());
    Project::of([("A", "dungeon"), ("B", "dungeon/halls"), ("C", "rooms")].map(slot).into())
}

fn species_index(project: &Project, slot: usize) -> usize {
    project.slots[slot].recipe.tables().find_table("species").unwrap()
}

fn species(project: &Project, slot: usize) -> Table {
    project.slots[slot].recipe.tables()[species_index(project, slot)].clone()
}

fn edit(project: &mut Project, slot: usize, scope: TableScope, change: impl FnOnce(&mut Table)) {
    let (before, index, mut table) =
        (project.slots[slot].clone(), species_index(project, slot), species(project, slot));
    change(&mut table);
    if project.slots[slot].recipe.set_table(index, table).is_ok() {
        project.note_table_edit(slot, index, &before, scope);
    }
}

fn set_health(table: &mut Table, row: usize, health: u32) {
    let column = table.schema.column("health").unwrap();
    table.rows[row].cells[column] = table.schema.columns[column].parse_range(&health.to_string()).unwrap();
}

/// The health of the first species in each recipe.
fn healths(project: &Project) -> [f64; 3] {
    let health = |table: Table| table.rows[0].cells[table.schema.column("health").unwrap()].lowest().as_f64();
    [0, 1, 2].map(|slot| health(species(project, slot)))
}

fn text_of(project: &Project) -> String {
    write_recipes(project, Path::new("game.ron"))
}

fn read(ron: &str) -> Project {
    read_recipes(&Text::decode(ron.as_bytes()).unwrap(), Path::new("game.ron")).unwrap()
}

#[test]
fn a_row_is_entered_once_for_every_recipe_and_saved_once() {
    let mut project = project();
    edit(&mut project, 0, Every, |table| table.rows.push(table.schema.new_row("slime")));
    project.add_preset("D", Recipe::preset("dungeon/caverns").unwrap());
    assert!((0..4).all(|slot| species(&project, slot) == species(&project, 0)));
    assert_eq!(text_of(&project).matches("slime").count(), 1);
}

#[test]
fn an_override_stays_while_the_projects_value_passes_through_it_and_through_a_save() {
    let mut project = project();
    edit(&mut project, 1, Only, |table| set_health(table, 0, 50));
    edit(&mut project, 0, Every, |table| set_health(table, 0, 50));
    let mut project = read(&text_of(&project));
    edit(&mut project, 0, Every, |table| set_health(table, 0, 70));
    assert_eq!(healths(&project), [70.0, 50.0, 70.0]);
    edit(&mut project, 1, Every, |table| set_health(table, 0, 55));
    assert_eq!(healths(&project), [70.0, 55.0, 70.0]);

    let (mut shared, index) = (project.clone(), species_index(&project, 1));
    shared.share(1, index).unwrap();
    project.revert(1, index).unwrap();
    assert_eq!([healths(&shared), healths(&project)], [[55.0; 3], [70.0; 3]]);
    assert!(!text_of(&shared).contains("overrides") && !text_of(&project).contains("overrides"));
}

#[test]
fn a_deleted_row_stays_in_a_recipe_that_overrides_it() {
    let mut project = project();
    edit(&mut project, 1, Only, |table| set_health(table, 0, 50));
    edit(&mut project, 0, Every, |table| drop(table.rows.remove(0)));
    assert_eq!([0, 1, 2].map(|slot| species(&project, slot).rows.len()), [3, 4, 3]);
    assert_eq!(project.overrides(1, species_index(&project, 1)).unwrap().own_rows, ["dive_bomber"]);
}

#[test]
fn a_rename_reaches_every_recipe_and_keeps_the_overrides() {
    let mut project = project();
    edit(&mut project, 1, Only, |table| set_health(table, 0, 12));
    project.rename_entry(0, &Rename { list: "species".into(), from: "dive_bomber".into(), to: "wasp".into() }).unwrap();
    edit(&mut project, 0, Every, |table| set_health(table, 0, 70));
    assert!((0..3).all(|slot| species(&project, slot).rows[0].name == "wasp"));
    assert_eq!(healths(&project), [70.0, 12.0, 70.0]);
}

#[test]
fn a_recipe_that_holds_its_own_table_opens_with_it() {
    let project = read(
        r#"(format: 1, recipes: {
            "A": (kind: "dungeon", tables: {"species": [(name: "hitman", health: 5), (name: "dodger")]}),
            "B": (kind: "dungeon"),
        })"#,
    );
    let names: Vec<String> = species(&project, 0).rows.into_iter().map(|row| row.name).collect();
    assert_eq!(names, ["hitman", "dodger"]);
    assert_eq!(project.slots[1].recipe.tables(), Kind::named("dungeon").unwrap().default_recipe().tables());
    assert_eq!(species(&read(&text_of(&project)), 0), species(&project, 0));
}

#[test]
fn after_any_edits_the_file_gives_the_same_tables_and_overrides() {
    for seed in 0..40 {
        let (mut project, mut stream) = (project(), Stream::new(seed));
        for _ in 0..12 {
            let [slot, scope, change, pick] = [3, 2, 5, 60].map(|bound| stream.below(bound) as usize);
            let (scope, before, mut wanted) = ([Every, Only][scope], project.clone(), None);
            edit(&mut project, slot, scope, |table| {
                let (row, name) = (pick % table.rows.len(), format!("new_{}", pick % 3));
                match change {
                    0 if table.row(&name).is_none() => table.rows.insert(row, table.schema.new_row(&name)),
                    1 if table.rows.len() > 1 => drop(table.rows.remove(row)),
                    2 => table.rows.swap(0, row),
                    _ => set_health(table, row, 10 + pick as u32 % 4),
                }
                wanted = Some(table.clone());
            });
            assert_eq!(Some(species(&project, slot)), wanted, "seed {seed}");
            let reread = read(&text_of(&project));
            for other in 0..3 {
                let index = species_index(&project, other);
                assert!(scope == Every || other == slot || species(&project, other) == species(&before, other));
                assert_eq!(species(&reread, other), species(&project, other), "seed {seed}");
                assert_eq!(reread.overrides(other, index), project.overrides(other, index), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_shared_row_brings_what_it_needs_and_a_deleted_ones_uses_are_redirected_for_all() {
    let mut project = project();
    let stronghold = project.add_preset("S", Recipe::preset("dungeon/stronghold").unwrap());
    project.share_row(stronghold, species_index(&project, stronghold), "warden").unwrap();
    let tables = project.slots[1].recipe.tables();
    let has = |table: &str, row: &str| tables[tables.find_table(table).unwrap()].row(row).is_some();
    assert!(has("species", "slime") && has("guns", "warden") && !has("species", "turret") && !has("guns", "turret"));
    assert!(project.slots.iter().all(|slot| slot.recipe.dangling().is_empty()));

    edit(&mut project, 0, Every, |table| table.rows.retain(|row| row.name != "slime"));
    project.rename_entry(0, &Rename { list: "species".into(), from: "slime".into(), to: "dodger".into() }).unwrap();
    assert!((0..3).all(|slot| project.overrides(slot, species_index(&project, slot)).unwrap().count() == 0));
    assert!(project.slots.iter().all(|slot| slot.recipe.dangling().is_empty()));
}
