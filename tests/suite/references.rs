//! A rename is followed everywhere, and a name that leads nowhere keeps the pack from shipping.

use levelwright::{Kind, Pack, Recipe};
use levelwright_core::Rename;

use crate::support::{Scratch, json, kept_file, refuses, released, replace, run, sample, stdout, tree};

/// The files of a pack that have this text.
fn files_with(folder: &str, text: &str) -> Vec<String> {
    let has_text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(text);
    tree(folder).into_iter().filter(|(_, bytes)| has_text(bytes)).map(|(name, _)| name).collect()
}

fn refuses_to_ship(project: &str, folder: &str, words: &[&str]) {
    refuses(1, &["check", project], words);
    refuses(1, &["export", project, "-o", folder], words);
}

#[test]
fn a_renamed_row_of_any_kind_is_followed_through_the_whole_pack() {
    let (_scratch, project, folder) = released();
    stdout(&["export", &project, "-o", &folder]);
    let pack = Pack::load(&folder).unwrap();
    let npc = pack.level("Sleetpaw").unwrap().content().as_encounter().unwrap().npcs[0].clone();
    let swarmer = pack.level("Rooms 1").unwrap().content().as_dungeon().unwrap().enemies[0].species.to_string();
    for (list, old) in [
        ("species", "slime"),
        ("objects", "torch"),
        ("pieces", "Den"),
        ("pool", &swarmer),
        ("footprints", "slab"),
        ("units", "drone"),
        ("towers", "cannon"),
        ("moves", &npc.moves[0].name),
        ("types", &npc.types[0]),
    ] {
        let new = format!("new_{list}");
        // An icon may be called like a row, and is no use of it.
        let uses = |name: &str| {
            let texts =
                tree(&folder).into_values().map(|bytes| String::from_utf8_lossy(&bytes).replace("icon: \"", ""));
            texts.map(|text| text.matches(&format!("\"{name}\"")).count()).sum::<usize>()
        };
        let before = uses(old);
        stdout(&["rename", &project, list, old, &new]);
        stdout(&["export", &project, "-o", &folder]);
        assert!(
            before >= 2 && uses(old) == 0 && uses(&new) >= before,
            "{list}: {:?}",
            files_with(&folder, &format!("\"{old}\""))
        );
    }
    assert!(std::fs::read_to_string(&project).unwrap().contains("objects.new_objects.count=2..9"));
    stdout(&["check", &project]);
}

#[test]
fn a_renamed_unit_keeps_its_pinned_waves_and_its_director() {
    let (_scratch, project, _) = released();
    let schedule = || json(&["generate", &project, "--recipe", "Waves", "--format", "json"])["content"].to_string();
    // A tower has the unit's name, and must keep it.
    let before = schedule().replace(r#""unit":"support""#, r#""unit":"medic""#);
    stdout(&["rename", &project, "units", "support", "medic"]);
    let [before, after] = [before, schedule()].map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
    assert!(after["waves"] == before["waves"] && after["towers"] == before["towers"]);
    assert!(after["waves"].to_string().contains("medic") && !after["units"].to_string().contains("support"));
}

#[test]
fn a_species_that_was_renamed_in_the_file_is_a_fault_until_its_uses_follow() {
    let (_scratch, project, folder) = released();
    replace(&project, "(name: \"slime\", icon", "(name: \"ooze\", icon");
    refuses_to_ship(&project, &folder, &["`slime`", "Dungeon"]);
    stdout(&["rename", &project, "species", "slime", "ooze"]);
    stdout(&["export", &project, "-o", &folder]);
    assert_eq!(files_with(&folder, "\"slime\""), [""; 0]);
}

#[test]
fn the_levels_of_a_recipe_of_any_kind_that_is_gone_are_named_as_orphans_until_they_get_another() {
    let (_scratch, project, folder) = sample();
    stdout(&["export", &project, "-o", &folder]);
    let pack = Pack::load(&folder).unwrap();
    for &kind in Kind::ALL {
        let level = pack.levels().iter().find(|level| level.kind() == kind).unwrap();
        let (old, new) = (level.recipe().unwrap(), format!("New {}", kind.name()));
        replace(&project, &format!("\"{old}\": ("), &format!("\"{new}\": ("));
        refuses_to_ship(&project, &folder, &["cannot reach", level.name().unwrap()]);
        stdout(&["rename", &project, "recipe", old, &new]);
        stdout(&["export", &project, "-o", &folder]);
        assert_eq!(Pack::load(&folder).unwrap().level_by_id(level.id()).unwrap().recipe(), Some(&*new));
    }
}

#[test]
fn a_campaigns_guns_and_a_tuning_target_that_lead_nowhere_are_faults() {
    let (_scratch, project, folder) = released();
    stdout(&["rename", &project, "recipe", "Guns", "Weapons"]);
    stdout(&["check", &project]);
    replace(&project, "guns: \"Weapons\"", "guns: \"Guns\"");
    replace(&project, "objects.torch.count=", "objects.lamp.count=");
    refuses_to_ship(&project, &folder, &["gun recipe `Guns`", "objects.lamp.count"]);
}

#[test]
fn two_levels_of_one_name_and_a_json_level_among_the_kept_are_named_before_export() {
    let (scratch, project, folder) = sample();
    refuses(1, &["rename", &project, "level", "Dungeon 2", "Dungeon 1"], &["Dungeon 1"]);
    replace(&kept_file(&scratch, "Dungeon 2"), "Dungeon 2", "Dungeon 1");
    refuses_to_ship(&project, &folder, &["more than one kept level is called `Dungeon 1`"]);
    stdout(&["rename", &project, "level", "a9b4976961ff", "Cellar"]);
    stdout(&["check", &project]);

    scratch.write("game.levels/mine.json", stdout(&["generate", "dungeon", "--format", "json"]));
    refuses_to_ship(&project, &folder, &["mine.json"]);
}

#[test]
fn a_misspelt_value_in_a_grammar_or_a_record_gets_a_located_warning_with_the_nearest_value() {
    let scratch = Scratch::new();
    stdout(&["grammar", "npc", "--export", &scratch.path("")]);
    let grammar = scratch.path("enemies.grammar");
    assert_eq!(String::from_utf8_lossy(&run(&["check", &grammar]).stderr), "");
    replace(&scratch.path("moves.json"), "\"Physical\"", "\"Phsyical\"");
    replace(&grammar, "] \"physical\"", "] \"phyiscal\"");
    let words = ["enemies.grammar:51:57", "did you mean `physical`", "moves.json:2:57", "did you mean `Physical`"];
    refuses(0, &["check", &grammar], &words);
}

#[test]
fn a_move_cannot_take_the_name_of_a_type() {
    let (scratch, project, _) = sample();
    let before = tree(scratch.path(""));
    refuses(1, &["rename", &project, "moves", "Coal Nip", "Ember"], &["`Ember` is also a type"]);
    assert!(tree(scratch.path("")) == before);
}

#[test]
fn renaming_a_theme_or_a_type_of_damage_changes_no_wave() {
    let spawns = |recipe: &Recipe| {
        let level = recipe.generate(0).unwrap();
        level.content().as_schedule().unwrap().waves.iter().map(|wave| wave.spawns.clone()).collect::<Vec<_>>()
    };
    let mut recipe = Recipe::preset("waves/crossing").unwrap();
    recipe.set("waves", "10").unwrap();
    let before = spawns(&recipe);
    for [list, from, to] in [["themes", "air", "Night raid"], ["damage_types", "Magic", "arcane"]] {
        recipe = recipe.renamed(&Rename { list: list.into(), from: from.into(), to: to.into() }).unwrap();
        assert_eq!(spawns(&recipe), before, "{list}");
    }
    assert!(recipe.to_ron().contains("arcane 60%") && !recipe.to_ron().contains("\"magic\""));
}
