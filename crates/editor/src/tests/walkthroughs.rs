//! Seven jobs of a designer's, each from a fresh start to its result.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use levelwright_core::Cancel;
use levelwright_rpg::{Affix, NpcInputs};
use levelwright_runtime::pack::Pack;
use levelwright_runtime::{PREDICTED_RATING, Recipe};
use levelwright_shooter::director::Intensity;
use levelwright_shooter::dungeon::{Position, Tile, rectangle};
use levelwright_tools::explore::MetricSet;

use super::driver::Editor;

fn editor() -> Editor {
    Editor::sized(vec2(1280.0, 720.0))
}

impl Editor {
    #[track_caller]
    fn scroll_and_enter(&mut self, label: &str, text: &str) {
        self.0.get_by_label(label).scroll_to_me();
        self.enter(label, text);
    }

    fn add_target(&mut self, metric: &str) {
        self.show("Tune");
        self.click("New target");
        self.enter("Search the metrics", metric);
    }

    fn close_table(&mut self) {
        self.press(Modifiers::NONE, Key::Escape);
    }
}

/// The measurement uses levels that no tuning has seen.
fn readings(recipe: &Recipe, key: &str, count: u32) -> Vec<f64> {
    let metric_set = MetricSet::of(recipe.schema(), [key]).unwrap();
    (9000..9000 + count)
        .map(|seed| metric_set.read(recipe, &recipe.generate(seed).unwrap(), &Cancel::default()).unwrap()[0])
        .collect()
}

#[test]
fn a_dungeon_gets_a_painted_boss_room_and_is_tuned_until_novices_mostly_finish() {
    let mut editor = editor();
    let is_clear = |&[x, y]: &[u16; 2]| {
        let area = rectangle([Position::new(x, y), Position::new(x + 6, y + 7)]);
        !area.contains(&editor.dungeon().entrance) && !area.contains(&editor.dungeon().exit)
    };
    let [x, y] = [[3, 3], [19, 3], [3, 17]].into_iter().find(is_clear).unwrap();
    editor.click("Rectangle tool");
    editor.drag_between(editor.tile(x, y), editor.tile(x + 6, y + 5));
    editor.click("Brush tool");
    editor.click("Paint door");
    editor.click_at(editor.tile(x + 3, y + 5));
    editor.click("Place things tool");
    editor.click("Place hitman");
    editor.click_at(editor.tile(x + 3, y + 2));

    editor.add_target("novice completed");
    editor.click("Tune the ranges");
    assert!(editor.shows("Tuned sample 3"));
    editor.click("Accept");
    let dungeon = editor.dungeon();
    assert!(dungeon.tiles.get(Position::new(x + 3, y + 5)) == Tile::Door);
    assert!(dungeon.enemies.iter().any(|enemy| &*enemy.species == "hitman" && enemy.at == Position::new(x + 3, y + 2)));
    let finished = readings(&editor.recipe(), "novice.completed", 200).iter().sum::<f64>() / 200.0;
    assert!((0.6..=0.8).contains(&finished), "{finished}");
}

#[test]
fn guns_that_are_useless_at_range_are_found_and_tuned_away() {
    let mut editor = editor();
    editor.click("Guns");
    let useless =
        |editor: &Editor| readings(&editor.recipe(), "effective_dps_far", 200).iter().filter(|&&dps| dps < 3.0).count();
    let before = useless(&editor);
    editor.click_at(
        editor.0.get_by_label("Scatter of Effective mid and Effective far").rect().left_bottom() + vec2(8.0, -8.0),
    );
    assert!(editor.level().metric("effective_dps_far").unwrap() < 3.0);

    editor.add_target("Effective far");
    editor.enter("Effective far, highest target", "1000");
    editor.enter("Effective far, lowest target", "3");
    editor.click("Tune the ranges");
    editor.click("Accept");
    assert!(before > 20 && useless(&editor) <= 10, "{before}, then {}", useless(&editor));
}

#[test]
fn a_new_species_is_trained_on_and_met_in_a_campaign_of_nine_stages() {
    let mut editor = editor();
    editor.command("edit species");
    editor.click("Copy hitman");
    editor.scroll_and_enter("Name of hitman_2", "ogre");
    editor.scroll_and_enter("Health of ogre, most", "200");
    editor.close_table();
    editor.click("Train…");
    assert!(editor.shows("Stale"));
    editor.enter("Levels to play", "40");
    editor.click("Play and retrain");
    assert!(!editor.recipe().has_stale_director());

    editor.click("Campaign");
    assert!(editor.shows("Open dungeon 3 of stage 9") && editor.shows("81 plays, bot-played"));
    let state = &editor.0.state().document.now;
    let stage = state.project.campaign_of(state.slot()).stage(2).unwrap();
    let mut enemies = stage.dungeons.iter().flat_map(|level| &level.content().as_dungeon().unwrap().enemies);
    assert!(stage.intensity == Intensity::High && enemies.any(|enemy| &*enemy.species == "ogre"));
    editor.click("Play it through");
    editor.click("Pick dungeon 1");
    editor.click("Pick gun 1");
    editor.click("Start the stage");
    editor.press(Modifiers::NONE, Key::D);
    editor.0.run_steps(20);
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(editor.project().plays[0].pick.is_some());
}

#[test]
fn another_jump_gives_diverse_levels_whose_ratings_lead_to_a_suggestion() {
    let mut editor = Editor::sized(vec2(1400.0, 1500.0));
    editor.click("Platformer");
    editor.click("Pause the platforms");
    editor.enter("Jump speed value", "12");
    editor.show("Diverse");
    let labels = editor.0.query_all_by_label_contains("Open seed ").filter_map(|node| node.accesskit_node().label());
    let seeds: Vec<u32> = labels.map(|label| label["Open seed ".len()..].parse().unwrap()).collect();
    assert_eq!(seeds.len(), 30);
    // This designer likes large levels.
    let sizes: Vec<f64> =
        seeds.iter().map(|&seed| editor.recipe().generate(seed).unwrap().metric("platforms").unwrap()).collect();
    for (seed, size) in seeds.iter().zip(&sizes).take(20) {
        editor.click(&format!("Rate seed {seed} {}", 1 + sizes.iter().filter(|other| *other < size).count() / 5));
    }
    editor.show("Ratings");
    editor.click("Predict ratings");
    editor.press(Modifiers::NONE, Key::I);
    let before = editor.recipe().metric_of(&editor.level(), "predicted_rating").unwrap();
    editor.click_containing("Suggestion: higher predicted rating");
    assert!(editor.level().metric(PREDICTED_RATING).unwrap() > before);
    assert!(editor.shows("The jump is 2.88 m high"));
}

#[test]
fn units_from_a_spreadsheet_follow_a_drawn_curve_and_the_dominant_one_is_weakened() {
    let (mut editor, folder) = (editor(), tempfile::tempdir().unwrap());
    let sheet = "Our monsters\n\nUnit;Cost;Health;Speed (tiles/s);First wave\nrat;2;20;2,5;1\nwolf;5;70;1,5;1\ngolem;20;4000;0,8;1\n";
    std::fs::write(folder.path().join("units.csv"), sheet).unwrap();
    editor.add_recipe("waves/plain", &[]);
    editor.show("Training");
    editor.click("Options…");
    for (option, value) in [("Population", "16"), ("Generations", "20"), ("Curve generations", "10")] {
        editor.scroll_and_enter(&format!("{option} of training"), value);
    }
    editor.command("edit units");
    editor.drop_file(&folder.path().join("units.csv"));
    editor.close_table();

    editor.show("Curves");
    let chart = editor.0.get_by_label("Completion curve").rect();
    editor.drag_between(chart.lerp_inside([0.01, 0.8]), chart.lerp_inside([0.99, 0.3]));
    let level = editor.level();
    let waves = &level.content().as_schedule().unwrap().waves;
    assert!(waves.len() == 30 && waves[0].target < 25.0 && waves[29].target > 65.0);

    editor.show("Balance");
    let golems = |editor: &Editor| editor.recipe().wave_director().unwrap().0.balance.units[2].share;
    assert!(golems(&editor) > 60.0 && editor.shows("golem: dominant"));
    editor.command("edit units");
    editor.enter("Health of golem", "60");
    editor.close_table();
    assert!(
        golems(&editor) < 30.0 && editor.shows("golem: ") && !editor.shows("golem: dominant"),
        "{}",
        golems(&editor)
    );
}

#[test]
fn a_new_affix_rule_shows_in_the_enemies_and_in_a_novices_ladder() {
    let mut editor = editor();
    editor.click("NPCs");
    editor.show("Ladder");
    editor.click("Ladder runs");
    editor.click("10 runs");
    let standings = |editor: &Editor| {
        editor.0.query_all_by_label_contains("  |  ").map(|node| format!("{:?}", node.value())).collect::<Vec<_>>()
    };
    let before = standings(&editor);
    editor.click("Edit the grammar");
    let grammar = editor
        .recipe()
        .own::<NpcInputs>()
        .unwrap()
        .rulebook
        .text()
        .replace("~ MOVES ~ AFFIXES", "~ MOVES ~ AFFIXES : Bulky <- 1");
    let grammar = grammar.replace(
        "AFFIXES := [Link = 1] PARTNER |",
        "AFFIXES := [1000 * Bulky * (Link != 1)] \"Sturdy\" | [Link = 1] PARTNER |",
    );
    editor.type_into("Grammar text", &grammar);
    editor.settle();
    assert!(editor.level().content().as_encounter().unwrap().npcs.iter().all(|npc| npc.affixes == [Affix::Sturdy]));
    editor.click("Plot only novice");
    assert!(editor.shows("10 runs, bot-played") && editor.shows("Win rate by fight") && standings(&editor) != before);
}

#[test]
fn a_pack_is_exported_and_loaded_and_then_a_species_weakened_and_the_patch_exported() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), editor());
    editor.save_as(&folder.path().join("game.ron"));
    editor.click("Pack");
    assert!(editor.shows("No level is stale") && editor.shows("no pack yet"));
    editor.enter("The pack's version", "2.1");
    editor.click("Export the pack");
    let shipped = Pack::load(folder.path().join("pack")).unwrap();
    assert!(shipped.version() == "2.1" && shipped.levels().len() == 10 && editor.shows("Nothing has changed"));
    assert!(shipped.campaigns().all(|(_, campaign)| campaign.stage(0).unwrap().dungeons.len() == 3));

    let victim = shipped.level("Dungeon 1").unwrap();
    let species = &victim.content().as_dungeon().unwrap().enemies[0].species;
    editor.click("Dungeon");
    editor.command("edit species");
    editor.scroll_and_enter(&format!("Health of {species}, most"), "3");
    editor.close_table();
    editor.click("Kept (3)");
    editor.click("Dungeon 1 is stale");
    assert!(
        editor.shows("what a refresh would do")
            && editor.shows("Enemy threat")
            && editor.shows("Export despite the faults")
    );
    editor.click("Refresh");
    assert!(editor.shows("Refreshed") && editor.shows("level Dungeon 1") && !editor.shows("Export despite the faults"));
    assert!(editor.shows("its version has not"));
    editor.enter("The pack's version", "2.2");
    assert!(!editor.shows("its version has not"));
    editor.click("Export the pack");
    let patched = Pack::load(folder.path().join("pack")).unwrap().level("Dungeon 1").unwrap().clone();
    assert!(patched.id() == victim.id() && patched.metric("enemy_threat") < victim.metric("enemy_threat"));
}
