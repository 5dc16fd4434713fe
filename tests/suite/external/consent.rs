//! A project from someone else runs nothing unasked.

use serde_json::json;

use super::project_of;
use crate::support::{Mines, Scratch, kept_file, refuses, replace, stdout, tree};

#[test]
fn a_copy_in_another_folder_opens_checks_and_exports_without_running_and_needs_consent_for_the_rest() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let original = project_of(&mines);
    replace(&original, "kind: \"external\",", "kind: \"external\", require: [\"bots.dug > 0\"],");
    // A level that was edited in its file is not built again to find the edit.
    replace(&kept_file(&mines.scratch, "Mines 1"), "\"S", "\"@");
    mines.take("pids");
    stdout(&["check", &original, &mines.recipe]);
    assert!(mines.take("pids").is_empty(), "a check runs nothing, even with consent");

    let scratch = Scratch::new();
    for (name, bytes) in tree(mines.scratch.path("")) {
        std::fs::create_dir_all(std::path::Path::new(&scratch.path(&name)).parent().unwrap()).unwrap();
        scratch.write(&name, bytes);
    }
    let theirs = Mines { recipe: scratch.path("game.ron"), scratch };
    let (project, pack) = (&theirs.recipe, theirs.scratch.path("pack"));
    for args in [
        &["check", project][..],
        &["export", project, "-o", &pack],
        &["params", project],
        &["recipe", project],
        &["refresh", project],
    ] {
        stdout(args);
    }
    for command in ["generate", "sample", "playtest", "balance"] {
        refuses(1, &[command, project], &["`python3 mines.py`", "not allowed", "--allow-run"]);
    }
    assert!(theirs.take("pids").is_empty());

    stdout(&["generate", project, "--allow-run"]);
    refuses(1, &["generate", project], &["not allowed"]);
    replace(&mines.recipe, "\"mines.py\",", "\"mines.py\", \"\\u{1b}[2J\",");
    refuses(1, &["generate", &mines.recipe], &["not allowed", "u{1b}"]);
}

#[test]
fn no_shell_reads_the_command() {
    let scratch = Scratch::new();
    let recipe = scratch.path("game.ron");
    refuses(1, &["connect", "-o", &recipe, "--", "echo hello > made"], &["no such program", "give its words apart"]);
    refuses(
        1,
        &["connect", "-o", &recipe, "--", "./absent", "--flag"],
        &["cannot start `./absent --flag`", "no program `./absent`"],
    );
    assert!(tree(scratch.path("")).is_empty());
}
