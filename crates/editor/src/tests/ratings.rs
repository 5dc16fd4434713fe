//! The contact sheet and the Ratings panel.

use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use levelwright_runtime::PREDICTED_RATING;

use super::driver::Editor;

fn seeds_on_the_sheet(editor: &Editor) -> Vec<u32> {
    let labels = editor.0.query_all_by_label_contains("Open seed ").filter_map(|node| node.accesskit_node().label());
    labels.map(|label| label["Open seed ".len()..].parse().unwrap()).collect()
}

#[test]
fn a_diverse_set_is_rated_and_its_ratings_become_a_metric() {
    let mut editor = Editor::start();
    editor.click("Guns");
    editor.show("Diverse");
    let seeds = seeds_on_the_sheet(&editor);
    assert_eq!(seeds.len(), 30);
    editor.click(&format!("Open seed {}", seeds[7]));
    assert_eq!(editor.level().seed(), seeds[7]);

    let near = |editor: &Editor, seed| editor.recipe().generate(seed).unwrap().metric("effective_dps_near").unwrap();
    let most = seeds.iter().map(|&seed| near(&editor, seed)).fold(0.0, f64::max);
    for &seed in &seeds[..20] {
        editor.click(&format!("Rate seed {seed} {}", (1.0 + 5.0 * near(&editor, seed) / most).round()));
    }
    editor.show("Ratings");
    assert!(
        editor.shows("20 ratings of 20 guns by 1 person")
            && editor.shows("Held-out R²")
            && editor.level().metric(PREDICTED_RATING).is_none()
    );
    editor.click("Predict ratings");
    assert!(editor.shows("Predicted rating histogram"));
    assert!(
        (editor.level().metric(PREDICTED_RATING).unwrap() - (1.0 + 5.0 * near(&editor, seeds[7]) / most)).abs() < 1.0
    );

    editor.click_containing("Drop each player's first 3");
    assert!(editor.shows("first 3 guns (3)") && editor.shows("17 ratings of 17 guns"));
    editor.click("Stop predicting");
    assert!(!editor.shows("Predicted rating histogram"));
    editor.show("Diverse");
    editor.click("Keep all");
    assert_eq!(
        editor.project().kept.of_kind(editor.recipe().kind()).filter(|level| seeds.contains(&level.seed())).count(),
        30
    );
}

#[test]
fn ratings_are_imported_changed_undone_saved_and_exported() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("survey.csv"), "Survey\n\nSeed;Player;Rating\n257;=a;2\n257;B;6\n3;b;\n3;b;4\n").unwrap();
    for _ in 0..2 {
        editor.drop_file(&path("survey.csv"));
        assert!(
            editor.shows("3 ratings of 2 levels by 2 people") && editor.shows("the rating is empty, first in row 6")
        );
    }
    editor.enter("Your name", "b");
    let imported = editor.project();
    editor.press(Modifiers::ALT, Key::Num1);
    assert_eq!(editor.project().ratings.by("B", editor.level().id()), Some(1.0));
    editor.click("Rate this level 1");
    assert!(editor.shows("2 ratings of 2 levels"));
    (0..2).for_each(|_| editor.undo());
    assert_eq!(editor.project(), imported);

    editor.click("Export ratings");
    editor.enter("File path", path("out").to_str().unwrap());
    assert!(
        std::fs::read_to_string(path("out.csv"))
            .unwrap()
            .starts_with(&format!("id,seed,player,rating,skipped\n{},257,'=a,2,0\n", editor.level().id()))
    );
    editor.drop_file(&path("out.csv"));
    editor.save_as(&path("game.ron"));
    let mut reopened = Editor::start();
    reopened.open(&path("game.ron"));
    assert_eq!(reopened.project().ratings, imported.ratings);
}
