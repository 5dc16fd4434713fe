//! Placement rules, bosses and shared tables on the command line.

mod oracle;

use std::collections::BTreeMap;

use self::oracle::Map;
use crate::support::{Scratch, csv_rows, json, json_lines, refuses, sample, stdout};

/// These use every column, and leave some things to their densities.
const RULES: &str = "\
name,what,rooms,near,how_many,amount,room_count,room_size,depth,route,spot,distance,group,spacing,required
bare start,\"chest, enemy\",start,,none,,,,,,,,,,
prize,chest,not start,exit,count,1..2,,,20..100,off,corner,5..999,,8,
aid,health,route,,per_room,1,2,12..200,,on,wall,,,,no
stash,ammo,\"largest, dead_end\",,density,3,,,,,,,2..3,5,no
clear doors,obstacle,,door,none,,,,,,,0..2,,,
keeper,hitman,prize,chest,count,1,,,,,,1..6,,,
lookout,dodger,,,count,2,,20..9999,30..100,,centre,,,4,no
eggs,nest,,nest,count,3,,,,,,9..999,,,no
calm,enemy,,health,none,,,,,,,0..2,,,
cover,obstacle,,enemy,count,4,,,,,open,2..6,2,,no
";

/// Checks `count` levels of a recipe, and that each rule had something to be checked on.
fn check_levels(recipe: &[&str], count: usize) {
    let rules = csv_rows(&stdout(&[&["table", recipe[0], "placement"], &recipe[1..]].concat()));
    let mut checked: BTreeMap<&str, usize> = BTreeMap::new();
    for first in (0..count).step_by(250) {
        let (first, count) = (first.to_string(), (count - first).min(250).to_string());
        for level in
            json_lines(&[&["generate"], recipe, &["--format", "json", "--seed", &first, "--count", &count]].concat())
        {
            let map = Map::of(&level["content"]);
            for rule in &rules {
                let fault = |fault| panic!("{recipe:?}, seed {}, rule {}: {fault}", level["seed"], rule["name"]);
                *checked.entry(&rule["name"]).or_default() += map.check(rule).unwrap_or_else(fault);
            }
        }
    }
    let is_idle = |rule: &&oracle::Rule| rule["how_many"] != "none" && checked[&*rule["name"]] == 0;
    assert!(!rules.is_empty() && rules.iter().find(is_idle).is_none(), "{recipe:?}: {checked:?}");
}

/// Checks 100 levels for each unit of `scale`.
fn check_every_sort(scale: usize) {
    let scratch = Scratch::new();
    let rules = format!("placement={}", scratch.write("rules.csv", RULES));
    check_levels(&["dungeon/stronghold"], 25 * scale);
    check_levels(&["dungeon/tomb"], 25 * scale);
    check_levels(&["rooms/lair"], 3 * scale);
    check_levels(&["dungeon", "--input", &rules], 25 * scale);
    check_levels(&["dungeon/halls", "--input", &rules], 20 * scale);
    check_levels(&["rooms", "--input", &rules, "--set", "fill=species"], 2 * scale);
}

#[test]
fn every_rule_is_kept() {
    check_every_sort(2);
}

#[test]
#[ignore = "it takes a minute"]
fn every_rule_is_kept_in_thousands_of_levels() {
    check_every_sort(crate::support::sample_size(100) as _);
}

#[test]
fn the_check_finds_a_thing_that_is_out_of_place() {
    let rules = csv_rows(&stdout(&["table", "dungeon/stronghold", "placement"]));
    let mut content = json(&["generate", "dungeon/stronghold", "--format", "json"])["content"].take();
    let entrance = content["entrance"].clone();
    let boss = content["enemies"].as_array_mut().unwrap().iter_mut().find(|enemy| enemy["rule"] == "boss").unwrap();
    boss["at"] = entrance;
    let map = Map::of(&content);
    let broken: Vec<&str> = rules.iter().filter(|rule| map.check(rule).is_err()).map(|rule| &*rule["name"]).collect();
    assert!(broken.contains(&"quiet rooms") && broken.contains(&"boss"), "{broken:?}");
    assert!(map.in_first_room().contains(&"warden"));
}

#[test]
fn a_rule_that_cannot_be_kept_is_named_with_the_one_in_its_way() {
    let scratch = Scratch::new();
    let rules = scratch.write("rules.csv", "name,what,rooms,how_many\ngift,chest,start,count\nbare,chest,start,none\n");
    for kind in ["dungeon", "rooms"] {
        refuses(
            1,
            &["generate", kind, "--input", &format!("placement={rules}")],
            &["`gift`", "the rule `bare` leaves"],
        );
    }
}

#[test]
fn the_command_shows_where_a_rule_may_place_and_what_it_placed() {
    let rules = json(&["placement", "dungeon/stronghold", "--seed", "3", "--json"])["rules"].take();
    for rule in rules.as_array().unwrap() {
        let (area, placed) = (rule["area"].as_array().unwrap(), rule["placed"].as_array().unwrap());
        assert!(placed.iter().all(|at| area.contains(at)), "{}", rule["name"]);
    }
    let map = stdout(&["placement", "dungeon/stronghold", "--seed", "3", "--rule", "BOSS"]);
    assert!(map.contains("1 × warden, in exit rooms") && map.matches('X').count() == 2, "{map}");
    refuses(1, &["placement", "waves"], &["only dungeons"]);
}

#[test]
fn the_damage_and_the_deaths_by_room_and_by_species_add_up_to_those_of_the_plays() {
    let totals = |by: &[&str]| {
        let rows = csv_rows(&stdout(&[&["playtest", "dungeon/stronghold", "--count", "6"], by].concat()));
        ["damage_taken", "died"].map(|column| rows.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>())
    };
    let [damage, deaths] = totals(&[]);
    assert!(deaths > 0.0);
    for [split_damage, split_deaths] in ["room", "species"].map(|by| totals(&["--by", by])) {
        assert!((split_damage - damage).abs() < 1.0 && split_deaths == deaths, "{split_damage} of {damage}");
    }
    refuses(2, &["playtest", "waves", "--by", "room"], &["--by"]);
}

#[test]
fn under_one_play_in_a_hundred_times_out_where_rooms_seal() {
    for (preset, count) in [("dungeon/stronghold", "100"), ("rooms/lair", "25")] {
        let plays = csv_rows(&stdout(&["playtest", preset, "--count", count]));
        let timed_out = plays.iter().filter(|play| play["timed_out"] == "1").count();
        assert!(100 * timed_out < plays.len(), "{preset}: {timed_out} of {}", plays.len());
    }
}

#[test]
fn rooms_fill_from_the_species_with_repeats_and_near_their_thresholds() {
    let (mut threat, mut threshold) = (0.0, 0.0);
    for level in json_lines(&["generate", "rooms", "--set", "fill=species", "--count", "4", "--format", "json"]) {
        let enemies = level["content"]["enemies"].as_array().unwrap();
        assert!(enemies.len() > 4 && enemies.iter().all(|enemy| enemy.get("attributes").is_none()));
        for room in level["content"]["rooms"].as_array().unwrap() {
            threat += room["threat"].as_f64().unwrap();
            threshold += room["threshold"].as_f64().unwrap_or(0.0);
        }
    }
    assert!((threat / threshold - 1.0).abs() < 0.1, "{threat} of {threshold}");
}

#[test]
fn a_table_is_shared_from_a_file_and_an_override_is_listed_and_reverted() {
    let (scratch, project, _) = sample();
    let species = |recipe: &str| stdout(&["table", &project, "species", "--recipe", recipe]);
    let with_slime = scratch.write("species.csv", species("Dungeon").replace("dodger", "slime"));
    refuses(1, &["share", &project, "species", &with_slime], &["--recipe"]);
    refuses(1, &["share", &project, "species", &with_slime, "--recipe", "Dungeon"], &["still uses", "`dodger`"]);
    stdout(&["share", &project, "species", &with_slime, "--recipe", "Dungeon", "--allow-faults"]);
    for name in ["enemy", "door", "chest", "a, b"] {
        refuses(1, &["rename", &project, "species", "hitman", name], &["placement rule"]);
    }
    assert!(species("Rooms").contains("slime") && species("Crypt") == species("Dungeon"));

    let of_crypt = || json(&["share", &project, "--recipe", "crypt", "--json"])["overrides"].take();
    assert_eq!(of_crypt()[0]["own_rows"][0], "torch");
    stdout(&["share", &project, "objects", "--recipe", "Crypt"]);
    assert!(of_crypt()[0].is_null() && stdout(&["table", &project, "objects", "--recipe", "Rooms"]).contains("torch"));

    let overriding =
        r#""Crypt": (overrides: {"species": [(name: "slime", health: 999)]}, without: {"species": ["hitman"]},"#;
    crate::support::replace(&project, "\"Crypt\": (", overriding);
    assert_eq!(of_crypt()[0]["left_out"][0], "hitman");
    assert!(of_crypt()[0]["cells"][0] == "slime.health" && species("Crypt").contains("999"));
    stdout(&["share", &project, "species", "--recipe", "Crypt", "--revert"]);
    assert_eq!(species("Crypt"), species("Dungeon"));
}
