//! The gun workbench.

use egui::vec2;
use egui_kittest::kittest::Queryable;
use levelwright_shooter::gun_table;
use levelwright_tools::explore::beats;

use super::driver::Editor;

fn gun_slot() -> Editor {
    let mut editor = Editor::start();
    editor.fill_plots();
    editor.click("Guns");
    editor
}

#[test]
fn three_guns_fire_side_by_side_and_then_the_editor_rests() {
    let mut editor = gun_slot();
    let own = format!("Lane of {}", editor.level().content().as_gun().unwrap().name);
    assert!(editor.0.query_all_by_label_contains("Lane of").count() == 3 && editor.shows(&own));
    assert!(
        editor.shows("Effective damage against distance") && editor.shows("Time to kill 100 health against distance")
    );
    editor.click("Rival 2");
    editor.click("Seed 3");
    assert!(
        editor.shows(&format!("Lane of {}", editor.recipe().generate(3).unwrap().content().as_gun().unwrap().name))
    );

    editor.click("2 tiles");
    editor.0.run_steps(200);
    assert!(editor.shows("damage in 16 s") && editor.0.query_by_label("0 damage in 16 s").is_none());
    editor.0.run();
    assert!(!editor.0.ctx.has_requested_repaint() && !editor.has_unsaved_work());
    editor.click("Fire");
    assert!(editor.shows("Pause the range"));
}

#[test]
fn the_scatter_counts_the_beaten_guns_and_opens_the_ones_behind_it() {
    let mut editor = gun_slot();
    let all: Vec<Vec<f64>> = (0..1000).map(|seed| editor.recipe().generate(seed).unwrap().merits()).collect();
    let beaten = all.iter().filter(|gun| all.iter().any(|other| beats(other, gun))).count();
    assert!(editor.shows(&format!("{beaten} beaten at every distance")));
    let first = editor.level().merits();
    editor.click("Open one that beats it");
    assert!(beats(&editor.level().merits(), &first));

    let low_left =
        editor.0.get_by_label("Scatter of Effective near and Effective mid").rect().left_bottom() + vec2(8.0, -8.0);
    editor.click_at(low_left);
    assert!(editor.level().metric("effective_dps_near").unwrap() < 5.0);
}

#[test]
fn a_gun_with_its_own_damage_is_entered_kept_and_given_to_the_player() {
    let mut editor = gun_slot();
    editor.command("use the preset own");
    editor.enter("Own damage value", "31");
    let gun = editor.level().content().as_gun().unwrap().clone();
    assert_eq!(gun.damage, 31.0);
    editor.click("Keep");
    assert!(editor.shows(&format!("Kept as {}", gun.name)));

    editor.click("Equip");
    let chosen = |editor: &Editor| gun_table::chosen_gun(editor.recipe().tables().table(&gun_table::TABLE));
    assert_eq!(chosen(&editor), Some(gun));
    editor.show("Playtest");
    editor.click("The player's gun");
    editor.click("drawn each play");
    assert_eq!(chosen(&editor), None);
}
