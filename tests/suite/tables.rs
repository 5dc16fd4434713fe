//! Tables on the command line: `table` writes them, and `--input` reads them.

use crate::support::{Scratch, csv_rows, refuses, stdout};

#[test]
fn a_table_that_is_written_in_either_format_gives_the_recipe_back() {
    let (scratch, set) = (Scratch::new(), "species.dodger.health=40..45");
    let rows = csv_rows(&stdout(&["table", "dungeon", "species", "--set", set]));
    assert_eq!((&*rows[1]["name"], &*rows[1]["health"]), ("dodger", "40..45"));
    for (name, start) in [("species.csv", "name,"), ("species.ron", "(")] {
        let path = scratch.path(name);
        stdout(&["table", "dungeon", "species", "--set", set, "-o", &path]);
        assert!(std::fs::read_to_string(&path).unwrap().starts_with(start));
        stdout(&["check", &path]);
        assert_eq!(
            stdout(&["recipe", "dungeon", "--input", &format!("species={path}")]),
            stdout(&["recipe", "dungeon", "--set", set])
        );
    }
    assert!(stdout(&["table", "platformer", "bots", "--format", "RON"]).contains("kind: \"platformer\""));
}

#[test]
fn a_wrong_table_or_file_is_refused_by_name() {
    let scratch = Scratch::new();
    let refused =
        |path: &str, words: &[&str]| refuses(1, &["recipe", "dungeon", "--input", &format!("bots={path}")], words);
    refused(&scratch.write("a.csv", "Bot;Reaction (s)\nann;slow\n"), &["a.csv: row 2, column `Reaction (s)`"]);
    refused(&scratch.write("b.csv", "name\n"), &["b.csv", "at least one bot"]);
    refused(&scratch.write("c.xlsx", "PK"), &["c.xlsx", "damaged"]);
    refused(&scratch.write("d.ron", stdout(&["table", "platformer", "bots", "--format", "ron"])), &["a platformer's"]);
    refuses(1, &["table", "dungeon", "specis"], &["did you mean `species`"]);
    let recipe = scratch.write("recipe.ron", stdout(&["recipe", "dungeon"]));
    refuses(1, &["table", &recipe, "species", "-o", &recipe], &["would destroy it"]);
}
