//! The jobs of the manual's guides, each from the start screen of a fresh install.

use std::fs;

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_core::Cancel;
use levelwright_defence::Role;
use levelwright_runtime::Kind;
use levelwright_runtime::pack::Pack;
use levelwright_tools::picture::Pixmap;
use levelwright_tools::report::check_targets;

use super::driver::Editor;
use super::own_game;

fn begin(job: &str) -> (Editor, tempfile::TempDir) {
    let mut editor = Editor::fresh();
    editor.click(&format!("Start: {job}"));
    (editor, tempfile::tempdir().unwrap())
}

fn export(editor: &mut Editor, folder: &std::path::Path) -> Pack {
    editor.save_as(&folder.join("design").join("game.ron"));
    editor.click("Pack");
    editor.click("Choose…");
    editor.enter("File path", folder.join("demo").join("pack").to_str().unwrap());
    assert_eq!(editor.project().pack.folder, "../demo/pack");
    editor.click("Export the pack");
    Pack::load(folder.join("demo").join("pack")).unwrap()
}

/// Whether `check --targets` would pass the open recipe.
fn meets_its_targets(editor: &Editor) -> bool {
    let slot = editor.0.state().document.now.slot();
    let verdicts = check_targets(&slot.recipe, &slot.goal.targets, None, &Cancel::default());
    !verdicts.is_empty() && verdicts.iter().all(|verdict| verdict.met)
}

#[test]
#[ignore = "tuning lets the bots play thousands of floors"]
fn a_roguelike_floor_in_its_own_art_is_tuned_and_twenty_are_kept_and_shipped() {
    let (mut editor, folder) = begin("A roguelike floor");
    let mut roles = Vec::from_iter(editor.dungeon().rooms.iter().filter_map(|room| room.role.clone()));
    roles.sort();
    assert_eq!(roles, ["boss", "fight", "fight", "fight", "secret", "shop", "start"]);
    assert!(editor.dungeon().doors.iter().any(|door| door.lock.is_some()));

    let sheet = folder.path().join("cave.png");
    Pixmap::new(56, 56).unwrap().save_png(&sheet).unwrap();
    editor.click("Design");
    editor.click("Tiles and sprites");
    editor.click("Import tiles…");
    editor.enter("File path", sheet.to_str().unwrap());
    for picture in ["Picture for floor", "Picture for player"] {
        editor.click(picture);
        editor.click_at(editor.0.get_by_label("Tile sheet").rect().min + vec2(9.0, 9.0));
    }

    editor.enter("Guards most", "1.6");
    assert!(!meets_its_targets(&editor));
    editor.click("Is it balanced?");
    editor.click("Tune");
    editor.click("Tune the ranges");
    editor.click("Accept");
    assert!(meets_its_targets(&editor));

    editor.click("How varied is it?");
    editor.click("Diverse");
    editor.enter("How many to pick", "20");
    editor.click("Keep all");
    let pack = export(&mut editor, folder.path());
    assert!(pack.levels().len() == 20 && pack.art.is_some());
    assert!(
        editor.project().art.tiles.as_ref().unwrap().name == "cave" && editor.project().art.sprite("player").is_some()
    );
}

fn write_workbook(path: &std::path::Path) {
    let rows = [
        ["Creep", "Gold", "MaxHP", "Speed", "Boss"],
        ["Wolf", "3", "28", "1.5", "no"],
        ["Boar", "6", "58", "1.3", "no"],
        ["Scout", "4", "26", "2.4", "no"],
        ["Ogre", "8", "400", "1.2", "no"],
        ["Warlord", "75", "320", "0.7", "yes"],
    ];
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write(0, 0, "Units, second pass").unwrap().write_row_matrix(2, 0, rows).unwrap();
    workbook.save(path).unwrap();
}

#[test]
#[ignore = "it trains the wave director twice"]
fn a_workbooks_dominant_unit_is_found_and_rebalanced_and_twenty_waves_are_shaped_and_reported() {
    let (mut editor, folder) = begin("Tower-defence waves");
    let (workbook, report) = (folder.path().join("units.xlsx"), folder.path().join("report.html"));
    write_workbook(&workbook);
    editor.click("Tables");
    editor.click("Import…");
    editor.enter("File path", workbook.to_str().unwrap());
    // Gold is most often a bounty, which would leave every unit at one cost.
    assert!(editor.shows("no column for `cost`") && editor.shows("already has Warlord"));
    editor.click("Column for Gold");
    editor.0.get_by_role_and_label(egui::Role::Button, "Cost").click();
    editor.settle();
    editor.click("Use this table");
    editor.click("Is it balanced?");
    assert!(editor.shows("Ogre: dominant"));
    editor.click("Rebalance");
    editor.click_containing("Accept");
    assert!(editor.shows("Ogre: fair"));

    editor.click("Design");
    let chart = editor.0.get_by_label("Completion curve").rect();
    editor.drag_between(chart.center(), chart.right_center() - vec2(4.0, 0.0));
    let level = editor.level();
    let schedule = level.content.as_schedule().unwrap();
    let bosses = (1..).zip(&schedule.waves).filter(|(_, wave)| wave.role == Role::Boss);
    assert_eq!((schedule.waves.len(), Vec::from_iter(bosses.map(|(number, _)| number))), (20, vec![10, 20]));
    assert!(schedule.waves[9].counts(&schedule.units)[4] > 0 && schedule.waves[12].target == schedule.waves[16].target);

    editor.command("export a report");
    editor.enter("File path", report.to_str().unwrap());
    assert!(fs::read_to_string(report).unwrap().contains("Ogre"));
}

#[test]
fn an_outside_game_is_connected_and_tuned_and_its_targets_become_a_check() {
    let Some(folder) = own_game::program("{}") else { return };
    let (mut editor, _) = begin("Your own game");
    editor.type_into("The program's folder", folder.path().to_str().unwrap());
    editor.enter("The program's command", "python3 mines.py");
    assert!(editor.project().slots.iter().map(|slot| slot.recipe.kind()).eq([Kind::External]));

    let histogram = editor.0.get_by_label("Open histogram").rect();
    editor.drag_between(histogram.center(), histogram.right_center());
    editor.enter("Open, highest target", "100");
    editor.enter("Open, lowest target", "80");
    assert!(!meets_its_targets(&editor));
    editor.click("Tune the ranges");
    editor.click_containing("Accept");
    editor.save_as(&folder.path().join("my game.ron"));
    editor.click("Copy the check for CI");
    assert!(editor.shows("levelwright check 'my game.ron' --targets --junit balance.xml --allow-run"));
    assert!(meets_its_targets(&editor));
}

#[test]
fn ten_platformer_levels_rise_in_difficulty_and_ship_in_order() {
    let (mut editor, folder) = begin("Ten platformer levels");
    // A level stroke gives equal targets, although it takes away the highest, which the scale had to reach.
    editor.enter("Target of stage 10", "30");
    let curve = editor.0.get_by_label("Target curve").rect();
    editor.drag_between(curve.right_center() - vec2(20.0, 0.0), curve.right_center() - vec2(0.25 * curve.width(), 0.0));
    let stages = editor.project().slots[0].campaign.stages.clone();
    assert!(stages[7].target == stages[9].target && stages[9].target < Some(20.0), "{stages:?}");
    (0..2).for_each(|_| editor.undo());
    let pack = export(&mut editor, folder.path());
    assert!(editor.shows("1 campaign and 1 recipe"));
    let campaign = pack.campaign("World 1").unwrap();
    let stages = Vec::from_iter((0..campaign.planned_stages()).map(|index| campaign.stage(index).unwrap()));
    assert!(stages.len() == 10 && stages.is_sorted_by(|a, b| a.target < b.target));

    // These plays are fresh ones, which had no part in picking the levels.
    let (recipe, cancel) = (editor.recipe(), Cancel::default());
    let info = recipe.schema().played().unwrap();
    let (novice, column) =
        (info.bots.iter().position(|bot| bot == "novice").unwrap(), info.find_column("deaths").unwrap());
    let deaths = |stages: &[levelwright_runtime::Stage]| -> f64 {
        let plays = stages.iter().flat_map(|stage| (0..40).map(|run| (&stage.dungeons[0], run)));
        plays.map(|(level, run)| recipe.play(level, novice, run, &cancel).unwrap().results[column]).sum()
    };
    let thirds = [&stages[..3], &stages[4..7], &stages[7..]].map(deaths);
    assert!(thirds.is_sorted_by(|easier, harder| 1.1 * easier < *harder), "{thirds:?}");
}

#[test]
fn six_monsters_and_a_damage_formula_are_entered_and_the_novice_climbs_the_ladder() {
    const MONSTERS: &str = "Name\tHP\tAttack\tDefence\tSpecial attack\tSpecial defence\tSpeed
Mite\t30\t40\t30\t20\t25\t50
Wisp\t35\t20\t25\t50\t40\t55
Boar\t60\t65\t50\t30\t40\t45
Hag\t55\t35\t45\t75\t65\t60
Golem\t95\t90\t95\t40\t60\t30
Drake\t90\t80\t75\t100\t80\t85
";
    let (mut editor, _folder) = begin("RPG monsters");
    editor.click("Tables");
    editor.0.event(egui::Event::Paste(MONSTERS.to_owned()));
    editor.settle();
    assert!(editor.shows("Species (6)"));
    let level = editor.level();
    assert!(level.content.as_encounter().unwrap().npcs.iter().all(|npc| MONSTERS.contains(&npc.name)));

    editor.click("Name of Mite");
    for number in ["31", "41", "32"] {
        editor.press(Modifiers::NONE, Key::Tab);
        editor.0.event(egui::Event::Text(number.to_owned()));
        editor.settle();
    }
    editor.press(Modifiers::NONE, Key::Enter);
    let recipe = editor.recipe();
    let cell = |key| recipe.tables().range_of(recipe.find_cells(&format!("species.Mite.{key}")).unwrap()[0]);
    assert_eq!(["hp", "atk", "def"].map(|key| cell(key).lowest().as_f64()), [31.0, 41.0, 32.0]);

    editor.click_containing("Battle");
    editor.enter("Damage of battle", "power * attack / (attack - defence)");
    assert!(editor.shows("gives no number"));
    editor.enter("Damage of battle", "power * atk / 40");
    assert!(editor.shows("Damage of battle stays as it was"));
    editor.enter("Damage of battle", "power * attack / (attack + defence) * level / 25 * type_factor * roll");
    assert!(editor.shows("Problems (0)"));
    editor.click("How does it play?");
    editor.click("Plot only novice");
    assert!(editor.shows("50 runs, bot-played") && editor.shows("Win rate by fight") && !editor.shows("ran out of"));
}

#[test]
fn a_room_stays_under_the_pointer_when_a_click_on_it_opens_its_panel() {
    let (mut editor, _folder) = begin("A roguelike floor");
    let before = editor.0.get_by_label("Room gatehouse").rect();
    editor.click("Room gatehouse");
    assert!(editor.shows("Reroll inside") && editor.0.get_by_label("Room gatehouse").rect() == before);
}

#[test]
fn a_recipe_that_is_opened_from_the_start_screen_is_a_project_of_its_own() {
    let (mut editor, folder) = (Editor::fresh(), tempfile::tempdir().unwrap());
    let path = folder.path().join("pistols.ron");
    fs::write(&path, Kind::Gun.default_recipe().to_ron()).unwrap();
    editor.drop_file(&path);
    assert!(editor.project().slots.iter().map(|slot| &*slot.name).eq(["pistols"]) && editor.shows("Reroll"));
}

#[test]
fn the_start_screen_offers_the_last_project_and_asks_before_it_drops_work() {
    let (mut editor, folder) = begin("RPG monsters");
    editor.save_as(&folder.path().join("game.ron"));
    editor.press(Modifiers::NONE, Key::K);
    editor.command("start from a template");
    editor.click("Start: A roguelike floor");
    assert!(editor.recipe().kind() == Kind::Npc && editor.0.state().files.has_dialog());
    editor.click("Cancel");

    let effort = editor.0.state().panels.effort;
    *editor.0.state_mut() = crate::shell::app::App::at_start();
    editor.0.state_mut().panels.effort = effort;
    editor.settle();
    editor.click_containing("Reopen game.ron");
    assert!(editor.recipe().kind() == Kind::Npc && editor.shows("Reroll"));
}
