//! No command destroys its own input, or replaces a person's work unasked.

use crate::support::other_preset;
use std::fs;
use std::process::Stdio;

use levelwright::{Kind, Pack};

use crate::support::{Scratch, command, kept_file, quick_flags, refuses, replace, sample, stdout, tree};

#[test]
fn no_command_writes_over_one_of_its_inputs_even_when_told_to() {
    let (scratch, project, _) = sample();
    let table = scratch.write("species.csv", stdout(&["table", "dungeon", "species"]));
    let plays = scratch.write("plays.csv", stdout(&["playtest", "dungeon", "--count", "20"]));
    let gun = scratch.write("gun.ron", stdout(&["generate", "gun"]));
    let (model, map) = (scratch.path("model.ron"), scratch.write("map.txt", "#####\n#...#\n#####\n"));
    stdout(&["train", "director", &plays, "-o", &model]);
    stdout(&["grammar", "npc", "--export", &scratch.path("npc")]);
    let (species, grammar) = (format!("--input=species={table}"), scratch.path("npc/enemies.grammar"));
    let (kept, moves, before) =
        (kept_file(&scratch, "Dungeon 1"), scratch.path("npc/moves.json"), tree(scratch.path("")));

    let cases: [(&[&str], &str); 11] = [
        (&["sample", "dungeon", &species], &table),
        (&["table", "dungeon", "species", &species], &scratch.path("npc/../species.csv")),
        (&["generate", "dungeon", "--gun", &gun], &gun),
        (&["generate", "dungeon", "--model", &model], &model),
        (&["predict", &model, &plays], &plays),
        (&["compare", &plays, &plays], &plays),
        (&["train", "rating", &plays, "--target", "damage_taken"], &plays),
        (&["import", &map], &map),
        (&["generate", &grammar], &moves),
        (&["generate", &project], &kept),
        (&["refresh", &project], &project),
    ];
    for (args, output) in cases {
        refuses(1, &[args, &["--overwrite", "-o", output]].concat(), &["own input"]);
    }
    assert!(tree(scratch.path("")) == before);
}

#[test]
fn a_kept_level_another_table_and_a_project_in_mid_merge_are_replaced_only_with_overwrite() {
    let (scratch, project, _) = sample();
    let units = scratch.write("units.csv", stdout(&["table", "waves", "units"]));
    let towers = scratch.write("towers.ron", stdout(&["table", "waves", "towers", "--format", "ron"]));
    let (kept, notes) = (kept_file(&scratch, "Dungeon 1"), scratch.write("notes.csv", "day,idea\n1,more bats\n"));
    replace(&project, "    recipes: {", "<<<<<<< ours\n    recipes: {");

    let survey = scratch.write("survey.csv", "id,seed,player,rating,skipped\n0123456789ab,1,Ann,5,0\n");
    let cases: [(&[&str], &str); 6] = [
        (&["sample", "gun", "--count", "2"], &survey),
        (&["generate", "dungeon"], &kept),
        (&["table", "dungeon", "species"], &units),
        (&["table", "dungeon", "species"], &towers),
        (&["recipe", "dungeon"], &project),
        (&["sample", "gun", "--count", "2"], &notes),
    ];
    for (args, output) in cases {
        let before = fs::read(output).unwrap();
        refuses(1, &[args, &["-o", output]].concat(), &["--overwrite"]);
        assert!(fs::read(output).unwrap() == before, "{args:?}");
        stdout(&[args, &["-o", output, "--overwrite"]].concat());
        assert!(fs::read(output).unwrap() != before, "{args:?}");
    }
}

#[test]
fn a_script_replaces_its_own_results_for_every_kind_but_not_a_level_that_was_edited_since() {
    let scratch = Scratch::new();
    for &kind in Kind::ALL {
        let run = |command: &str, file: &str, seed: &str| {
            let output = scratch.path(&format!("{}-{file}", kind.name()));
            let args = [&[command, kind.name(), seed, "-o", &output], quick_flags(kind)].concat();
            (crate::support::run(&args).status.success(), output)
        };
        for (command, file) in [("generate", "level.json"), ("generate", "level.png"), ("sample", "levels.csv")] {
            assert!(run(command, file, "--seed=0").0 && run(command, file, "--seed=1").0, "{kind:?} {file}");
        }
        let recipe = scratch.path(&format!("{}.ron", kind.name()));
        for preset in [other_preset(kind), kind.name().to_owned()] {
            stdout(&["recipe", &preset, "-o", &recipe]);
        }
        replace(&recipe, "kind:", "// Mine.\n    kind:");
        refuses(1, &["recipe", kind.name(), "-o", &recipe], &["--overwrite"]);
        let (_, level) = run("generate", "level.json", "--seed=1");
        replace(&level, "\"seed\":", "\"name\":\"Mine\",\"seed\":");
        assert!(!run("generate", "level.json", "--seed=2").0, "{kind:?}");
    }
}

#[test]
fn a_copy_of_a_project_without_its_levels_does_not_empty_the_pack() {
    let (scratch, project, folder) = sample();
    stdout(&["export", &project, "-o", &folder]);
    fs::copy(&project, scratch.path("v2.ron")).unwrap();
    refuses(1, &["export", &scratch.path("v2.ron"), "-o", &folder], &["v2.levels", "would lose every level"]);
    stdout(&["rename", &scratch.path("v2.ron"), "recipe", "Crypt", "Tomb"]);
    refuses(1, &["export", &scratch.path("v2.ron"), "-o", &folder], &["v2.levels", "would lose every level"]);
    assert_eq!(Pack::load(&folder).unwrap().levels().len(), 10);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_project_is_followed_to_its_levels() {
    let ((_home, project, folder), elsewhere) = (sample(), Scratch::new());
    std::os::unix::fs::symlink(&project, elsewhere.path("link.ron")).unwrap();
    stdout(&["export", &elsewhere.path("link.ron"), "-o", &folder]);
    assert_eq!(Pack::load(&folder).unwrap().levels().len(), 10);
}

#[test]
fn two_exports_into_one_folder_at_once_leave_one_whole_pack() {
    let (_scratch, project, folder) = sample();
    for _ in 0..4 {
        let exports = [["--pack-version=2", "--with-json"], ["--pack-version=3", "--with-maps"]].map(|flags| {
            let mut export = command(&[&["export", &project, "-o", &folder][..], &flags].concat());
            export.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        });
        assert!(exports.map(|mut export| export.wait().unwrap().success()).contains(&true));
        stdout(&["check", &folder]);
    }
}

#[test]
fn a_pack_is_never_exported_into_a_projects_own_folders() {
    let (scratch, project, _) = sample();
    let before = tree(scratch.path(""));
    for folder in ["", "game.levels", "game.levels/plays", "game.levels/new/pack"] {
        refuses(1, &["export", &project, "-o", &scratch.path(folder), "--overwrite"], &["a project's own"]);
    }
    assert!(tree(scratch.path("")) == before);
}
