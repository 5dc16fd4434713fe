//! A designer uses the toy kind in the editor.

use egui::{Key, Modifiers};
use levelwright_runtime::Recipe;

use crate::tests::driver::Editor;

#[test]
fn a_pinned_hazard_survives_a_reroll_and_a_file_and_a_person_can_play_the_corridor() {
    let mut editor = Editor::sized(egui::vec2(1440.0, 860.0));
    editor.command("go to the corridor workbench");
    let hazard = editor.level().content.as_corridor().unwrap().hazards[0].clone();
    editor.click(&format!("{} on tile {}", hazard.kind, hazard.id));
    assert!(editor.shows("1 pinned hazard"));
    for _ in 0..5 {
        editor.click("Reroll");
        assert_eq!(editor.level().content.as_corridor().unwrap().hazard_at(hazard.id), Some(&hazard));
    }
    assert_eq!(Recipe::from_ron(editor.recipe().to_ron()).unwrap(), editor.recipe());

    editor.press(Modifiers::NONE, Key::P);
    editor.press(Modifiers::NONE, Key::Space);
    assert!(editor.shows("Walked 1, with 10 health"));
}
