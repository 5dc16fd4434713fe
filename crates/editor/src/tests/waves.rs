//! The waves workbench.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_defence::{Schedule, WaveDirector, WaveInputs, WavesGenerator};
use levelwright_runtime::Recipe;

use super::driver::Editor;
use crate::model::Edit;

/// A short schedule with a short training, since every step waits for the plots and the director.
fn workbench() -> Editor {
    workbench_of("waves/plain")
}

fn workbench_of(preset: &str) -> Editor {
    let mut recipe = Recipe::preset(preset).unwrap();
    for (key, value) in [
        ("waves", "4"),
        ("training.population", "8"),
        ("training.generations", "20"),
        ("training.curve_generations", "10"),
    ] {
        recipe.set(key, value).unwrap();
    }
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    editor.0.state_mut().edit(Edit::AddRecipe { name: "Short".to_owned(), recipe });
    editor.settle();
    editor
}

fn schedule(editor: &Editor) -> Schedule {
    editor.level().content().as_schedule().unwrap().clone()
}

fn priorities(editor: &Editor) -> Vec<String> {
    editor.0.query_all_by_label_contains("Priority of").map(|node| format!("{node:?}")).collect()
}

fn is_stale(editor: &Editor) -> bool {
    editor.recipe().has_stale_wave_director(&editor.recipe().generator::<WavesGenerator>().unwrap())
}

#[test]
fn towers_that_the_designer_tries_are_answered_at_once_and_undone_and_saved() {
    let mut editor = workbench();
    editor.enter("Wave on the lane", "4");
    let (before, level) = (priorities(&editor), editor.level());
    editor.click("Clear towers");
    assert!(editor.shows("Covers 100%") && editor.shows("Out of the director's reach"));
    editor.click("Slot 1: empty");
    editor.click("Build cannon");
    editor.click("Slot 1: cannon");
    editor.click_containing("Upgrade 25");
    assert!(editor.shows("Slot 1: cannon+") && !editor.shows("Covers 100%"));
    assert!(priorities(&editor) != before && editor.level() == level);

    let folder = tempfile::tempdir().unwrap();
    editor.save_as(&folder.path().join("game.ron"));
    editor.undo();
    assert!(!editor.shows("Slot 1: cannon+") && editor.shows("Slot 1: cannon"));
    editor.open(&folder.path().join("game.ron"));
    assert!(editor.shows("Slot 1: cannon+"));
}

#[test]
fn an_edited_wave_is_pinned_and_stays_through_a_reroll() {
    let mut editor = workbench();
    editor.click("Next wave");
    editor.enter("Count of tank", "2");
    let edited = schedule(&editor).waves[1].clone();
    assert!(edited.pinned && edited.counts(&schedule(&editor).units)[4] == 2);
    editor.click("Reroll");
    assert_eq!(schedule(&editor).waves[1].spawns, edited.spawns);
    editor.click("Unpin wave 2");
    assert_eq!(schedule(&editor).waves[1].counts(&schedule(&editor).units)[4], 0);
}

#[test]
fn a_drawn_curve_sets_the_targets_as_one_undo_step_and_can_be_straightened() {
    let mut editor = workbench();
    let (line, chart) = (schedule(&editor), editor.0.get_by_label("Completion curve").rect());
    editor.drag_between(chart.left_center() + vec2(4.0, 0.0), chart.center() - vec2(4.0, 0.0));
    let targets = |schedule: &Schedule| schedule.waves.iter().map(|wave| wave.target).collect::<Vec<f64>>();
    assert_eq!(targets(&schedule(&editor)), [50.0, 50.0, 43.33, 50.0]);
    editor.click("Straighten the target");
    assert_eq!(schedule(&editor), line);
    editor.undo();
    editor.undo();
    assert!(schedule(&editor) == line && editor.recipe().own::<WaveInputs>().ok().unwrap().curves.target.is_empty());

    let chart = editor.0.get_by_label("Budget curve").rect();
    editor.drag_between(chart.right_center() - vec2(4.0, 0.0), chart.right_bottom() - vec2(4.0, 0.0));
    assert!(schedule(&editor).waves[3].spawns.is_empty() && schedule(&editor).waves[0] == line.waves[0]);
}

#[test]
fn a_change_to_a_unit_retrains_the_director_and_undo_does_not() {
    let mut editor = workbench();
    editor.show("Training");
    assert!(editor.shows("The champion's network") && editor.shows("The director that ships"));
    editor.command("edit units");
    editor.enter("Health of tank", "450");
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(!is_stale(&editor) && editor.shows("Fitness by generation") && editor.shows("Species by generation"));
    assert!(editor.shows("Hardest: "));

    let (folder, trained) = (tempfile::tempdir().unwrap(), editor.recipe().wave_director().unwrap().clone());
    editor.show("Training");
    editor.click("Export director…");
    editor.enter("File path", folder.path().join("own.ron").to_str().unwrap());
    assert_eq!(WaveDirector::load(folder.path().join("own.ron")).unwrap(), trained);
    editor.undo();
    assert!(is_stale(&editor) && editor.shows("The director is stale"));
    editor.undo();
    assert_eq!(editor.recipe().wave_director(), Some(&WaveDirector::default()));
    editor.drop_file(&folder.path().join("own.ron"));
    assert!(editor.recipe().wave_director() == Some(&trained) && is_stale(&editor));
}

#[test]
fn a_new_unit_gets_a_new_director_and_a_unit_that_spawns_itself_a_message() {
    let mut editor = workbench();
    editor.command("edit units");
    editor.click("Add unit");
    assert!(
        schedule(&editor).units.len() == 7
            && editor.level().warnings().iter().all(|warning| !warning.contains("director"))
    );
    assert_eq!(editor.recipe().wave_director().unwrap().0.units.len(), 7);
    editor.0.get_by_label("Spawns on death of tank").scroll_to_me();
    editor.enter("Spawns on death of tank", "tank");
    editor.show("Curves");
    assert!(editor.shows("the unit `tank` spawns itself") && editor.shows("The tables have a fault"));
}

#[test]
fn training_stops_and_resumes() {
    let mut editor = workbench();
    editor.show("Training");
    editor.click("Options…");
    editor.enter("Generations of training", "100000");
    editor.press(Modifiers::NONE, Key::Escape);
    for button in ["Train more", "Resume"] {
        editor.0.get_by_label(button).click();
        while !(editor.shows("Fitness by generation") && editor.shows("Stop training")) {
            editor.0.step();
        }
        editor.click("Stop training");
    }
    // The network that follows a curve has not been trained yet.
    assert!(editor.shows("Resume") && is_stale(&editor));
    assert_eq!(editor.recipe().wave_director().unwrap().0.follower, WaveDirector::default().0.follower);
}

#[test]
fn the_path_is_dragged_and_drawn_anew() {
    let mut editor = workbench();
    editor.click("Path");
    let (exit, tile) =
        (editor.centre_of("Corner 6"), (editor.centre_of("Corner 2") - editor.centre_of("Corner 1")).x / 12.0);
    editor.drag_between(exit, exit - vec2(3.0 * tile, 0.0));
    assert!(schedule(&editor).lane.path[5] == [9.0, 8.0] && !is_stale(&editor));
    let middle = editor.centre_of("Middle of leg 1");
    editor.drag_between(middle, middle - vec2(0.0, 2.0 * tile));
    assert_eq!(schedule(&editor).lane.path[..3], [[0.0, 0.0], [6.0, -2.0], [12.0, 0.0]]);

    let (entrance, tile) =
        (editor.centre_of("Corner 1"), (editor.centre_of("Corner 3") - editor.centre_of("Corner 1")).x / 12.0);
    editor.click("New path");
    for corner in [vec2(0.0, 1.0), vec2(10.0, 1.0), vec2(10.0, 8.0)] {
        editor.click_at(entrance + corner * tile);
    }
    assert_eq!(schedule(&editor).lane.path, [[0.0, 1.0], [10.0, 1.0], [10.0, 8.0]]);

    let (entrance, edge) = (editor.centre_of("Corner 1"), editor.0.get_by_label("Lane").rect().right_center());
    editor.click_at(edge - vec2(3.0, 0.0));
    assert!(schedule(&editor).lane.path.len() == 4 && editor.centre_of("Corner 1") == entrance);
}

#[test]
fn a_game_against_the_director_is_logged_and_replays_to_its_results() {
    let mut editor = workbench();
    editor.click("Play");
    for slot in [1, 5, 7, 9] {
        editor.click(&format!("Slot {slot}: empty"));
        editor.click("Build cannon");
    }
    assert!(editor.shows("Money: 0"));
    while !editor.shows("Play again") {
        editor.press(Modifiers::NONE, Key::Space);
    }
    let play = editor.project().plays[0].clone();
    assert_eq!((play.results.get("tower_worth"), play.results.get("waves_answered")), (Some(&100.0), Some(&4.0)));
    assert_eq!(play.recipe.replay(&play.level, play.run, &play.tape).unwrap(), play.results.values());
}

#[test]
fn a_pinned_group_is_edited_on_the_timeline_while_the_director_fills_in_the_rest() {
    let mut editor = workbench_of("waves/crossing");
    editor.enter("Wave on the lane", "3");
    editor.show("Groups");
    let wave = |editor: &Editor| schedule(editor).waves[2].clone();
    let own = |editor: &Editor| wave(editor).groups.iter().position(|group| group.pinned).unwrap();
    editor.click("Pin group 1");
    editor.enter("Count of group 1", "2");
    let bar = editor.centre_of("Bar of group 1");
    editor.drag_between(bar, bar + vec2(120.0, 0.0));
    // Other groups now set out before it, and it keeps its row.
    assert!(own(&editor) > 0 && editor.shows("Unpin group 1"));
    let group = wave(&editor).groups[own(&editor)].clone();
    assert!(group.count == 2 && group.start > 0.5 && !wave(&editor).pinned, "{group:?}");
    assert!(wave(&editor).spending(&schedule(&editor).units).iter().sum::<f64>() > 40.0);
    let end = editor.centre_of("End of group 1");
    editor.drag_between(end, end + vec2(60.0, 0.0));
    assert!(wave(&editor).groups[own(&editor)].interval > group.interval);
    editor.undo();
    editor.click("Reroll");
    assert_eq!(wave(&editor).groups[own(&editor)], group);
    editor.click(&format!("Unpin group {}", own(&editor) + 1));
    assert_eq!(editor.recipe().pins.count(), 0);

    let before = wave(&editor).groups.len();
    editor.click("Add group");
    editor.enter(&format!("Lane of group {}", before + 1), "2");
    assert!(wave(&editor).pinned && wave(&editor).spawns.last().unwrap().lane == 2);
    editor.click("Delete group 1");
    assert_eq!(wave(&editor).groups.len(), before);
}

#[test]
fn a_lane_is_added_merges_where_it_ends_on_another_and_is_deleted() {
    let mut editor = workbench();
    editor.click("Path");
    let (origin, tile) =
        (editor.centre_of("Corner 1"), (editor.centre_of("Corner 2") - editor.centre_of("Corner 1")).x / 12.0);
    editor.click("Add lane");
    for corner in [vec2(-1.0, 6.0), vec2(0.0, 6.0), vec2(2.0, 6.0)] {
        editor.click_at(origin + corner * tile);
    }
    assert_eq!(schedule(&editor).routes[1], [[-1.0, 6.0], [0.0, 6.0], [2.0, 6.0], [2.0, 8.0], [12.0, 8.0]]);
    assert!(schedule(&editor).waves[0].spawns.iter().any(|spawn| spawn.lane == 2));
    editor.click("Towers");
    editor.click("Pin wave 1");
    editor.click("Path");
    editor.click("Delete lane 2");
    assert!(schedule(&editor).routes.is_empty() && schedule(&editor).waves[0].pinned);
    assert_eq!(schedule(&editor).waves[0].spawns.len(), 3);
}
