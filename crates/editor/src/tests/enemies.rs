//! A designer enters a slime, a turret and a boss once, places them by rules, and sees that the boss counts.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_core::{Cancel, Table};
use levelwright_runtime::Recipe;
use levelwright_shooter::dungeon::{ObjectKind, Rooms};
use levelwright_tools::explore::play_round;

use super::driver::Editor;

impl Editor {
    pub(super) fn choose(&mut self, field: &str, option: &str) {
        self.click(field);
        self.click(option);
    }

    fn add_species(&mut self, name: &str, cells: &[[&str; 2]]) {
        self.click("Add species");
        self.enter("Name of species", name);
        cells.iter().for_each(|[label, value]| self.enter(&label.replace('*', name), value));
    }

    fn add_rule(&mut self, name: &str, what: &str, rooms: &str) {
        self.click("Add rule");
        self.enter("Name of the rule", name);
        self.enter("What of the rule", what);
        self.enter("Rooms of the rule", rooms);
    }

    fn set_boss_health(&mut self, health: &str) {
        self.enter("Health of ogre, most", health);
        self.enter("Health of ogre, least", health);
    }

    fn recipe_named(&self, name: &str) -> Recipe {
        let project = self.project();
        project.slots[project.find_slot(name).unwrap()].recipe.clone()
    }
}

fn species(recipe: &Recipe) -> &Table {
    &recipe.tables()[recipe.tables().find_table("species").unwrap()]
}

/// The plays of 20 levels by each bot that end with the boss dead.
fn completed(recipe: &Recipe) -> f64 {
    let info = recipe.schema().played().unwrap();
    let (bots, column) =
        (Vec::from_iter(0..info.bots.len()), info.columns.iter().position(|own| own.key == "completed"));
    let plays = (0..20)
        .flat_map(|seed| play_round(recipe, &recipe.generate(seed).unwrap(), &bots, 0, &Cancel::default()).unwrap());
    plays.map(|play| play.played.results[column.unwrap()]).sum()
}

#[test]
fn three_enemies_are_entered_once_placed_by_rules_in_two_recipes_and_the_boss_counts() {
    let mut editor = Editor::sized(vec2(1920.0, 2400.0));
    editor.command("edit species");
    editor.add_species("slime", &[["Strike damage of *, most", "12"]]);
    editor.choose("Attack of slime", "strikes");
    editor.add_species("turret", &[["Shot wind-up of *", "0.5"]]);
    editor.click("Stands still of turret");
    editor.add_species("ogre", &[["Tags of *", "boss"], ["Spawn weight of *", "0"], ["Size of *", "1.5"]]);
    editor.press(Modifiers::NONE, Key::Escape);

    for name in ["Rooms", "Dungeon"] {
        let page = editor.0.get_all_by_label(name).next().unwrap().rect();
        editor.click_at(page.center());
        if name == "Rooms" {
            editor.choose("Fill from value", "species");
        }
        editor.show("Placement");
        editor.add_rule("safe start", "chest, enemy", "start");
        editor.choose("How many of the rule", "none");
        editor.add_rule("lair", "boss", "exit");
        editor.choose("Goal value", "kill boss");
    }
    for recipe in ["Rooms", "Dungeon"].map(|name| editor.recipe_named(name)) {
        let mut seen = std::collections::BTreeSet::new();
        for level in (0..12).map(|seed| recipe.generate(seed).unwrap()) {
            let dungeon = level.content.as_dungeon().unwrap();
            let rooms = Rooms::of(&dungeon.tiles);
            let chests = dungeon.objects.iter().filter(|object| object.kind == ObjectKind::Chest).map(|chest| chest.at);
            let mut things = chests.chain(dungeon.enemies.iter().map(|enemy| enemy.at));
            assert!(things.all(|at| rooms.at(at) != rooms.at(dungeon.entrance)));
            assert!(dungeon.enemies.iter().all(|enemy| enemy.gun.is_none() == (&*enemy.species == "slime")));
            assert_eq!(dungeon.enemies.iter().filter(|enemy| &*enemy.species == "ogre").count(), 1);
            seen.extend(dungeon.enemies.iter().map(|enemy| enemy.species.to_string()));
        }
        assert!(seen.contains("slime") && seen.contains("turret"), "{seen:?}");
    }

    editor.press(Modifiers::NONE, Key::R);
    editor.click("Rule safe start");
    assert!(editor.shows("It keeps them off the"));
    let boss = editor.dungeon().placed_by("lair").next().unwrap();
    editor.click_at(editor.tile(boss.x, boss.y));
    assert!(editor.shows("It may use the"));

    editor.command("edit species");
    let wins = ["100", "600", "2000", "10000"].map(|health| {
        editor.set_boss_health(health);
        completed(&editor.recipe())
    });
    assert!(wins.is_sorted_by(|a, b| a > b) && wins[3] < 0.05 * wins[0], "{wins:?}");
    assert_eq!(species(&editor.recipe_named("Rooms")), species(&editor.recipe()));

    editor.click("Only this recipe");
    editor.set_boss_health("300");
    assert!(editor.shows("1 override") && species(&editor.recipe_named("Rooms")) != species(&editor.recipe()));
    editor.click("Revert Health of ogre");
    assert!(!editor.shows("1 override") && species(&editor.recipe_named("Rooms")) == species(&editor.recipe()));
}

#[test]
fn the_map_shows_what_each_room_and_species_costs_the_bots() {
    let mut editor = Editor::start();
    editor.add_recipe("dungeon/stronghold", &[]);
    editor.press(Modifiers::NONE, Key::Num6);
    assert!(editor.shows("warden deals"));
}
