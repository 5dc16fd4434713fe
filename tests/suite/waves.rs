//! Waves from the outside: schedules, the director's training, and its errors.

use levelwright::waves::{Schedule, Situation, WaveDirector};
use levelwright::{Level, Recipe};
use serde_json::Value;

use crate::support::{Scratch, csv_rows, json_lines, outside_data, refuses, run, stdout};

const SMALL: [&str; 4] = ["--set=training.population=10", "--set=training.lanes=4", "--set=waves=5", "--generations=3"];

fn level(preset: &str, settings: &[(&str, &str)], seed: u32) -> Level {
    let mut recipe = Recipe::preset(preset).unwrap();
    settings.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
    recipe.generate(seed).unwrap()
}

fn schedule(level: &Level) -> &Schedule {
    level.content().as_schedule().unwrap()
}

fn mean(preset: &str, settings: &[(&str, &str)], metric: &str) -> f64 {
    (0..10).map(|seed| level(preset, settings, seed).metric(metric).unwrap()).sum::<f64>() / 10.0
}

fn train(args: &[&str]) -> Value {
    json_lines(&[&["train", "waves", "--json"], args].concat()).remove(0)
}

fn share(report: &Value, unit: &str) -> f64 {
    report["units"].as_array().unwrap().iter().find(|row| row["name"] == unit).unwrap()["share"].as_f64().unwrap()
}

#[test]
fn every_wave_spends_its_budget_on_what_is_unlocked() {
    for strategy in ["neat", "even", "random"] {
        let level = level(
            "waves/plain",
            &[
                ("strategy", strategy),
                ("base_budget", "7"),
                ("budget_growth", "4"),
                ("units.transport.unlock_wave", "9"),
            ],
            1,
        );
        let units = &schedule(&level).units;
        for (number, wave) in (1..).zip(&schedule(&level).waves) {
            let bought: Vec<_> =
                wave.spawns.iter().map(|spawn| units.iter().find(|unit| unit.name == spawn.unit).unwrap()).collect();
            let left = wave.budget - bought.iter().map(|unit| unit.cost).sum::<u32>();
            assert_eq!(wave.budget, 3 + 4 * number);
            assert!(units.iter().all(|unit| unit.unlock_wave > number || left < unit.cost), "{strategy} {number}");
            assert!(
                bought.iter().all(|unit| unit.unlock_wave <= number) && bought.is_sorted_by(|a, b| a.cost >= b.cost)
            );
            assert!((0..).zip(&wave.spawns).all(|(second, spawn)| spawn.time == f64::from(second)));
        }
    }
}

#[test]
fn schedules_follow_their_curves() {
    for preset in ["waves/plain", "waves/crossing", "waves/peaks", "waves/squads", "waves/attrition"] {
        let error = mean(preset, &[], "curve_error");
        assert!(error < 6.0, "{preset}: {error}");
    }
    assert!(
        mean("waves/plain", &[("strategy", "even")], "curve_error") > 2.0 * mean("waves/plain", &[], "curve_error")
    );
}

#[test]
fn the_shipped_directors_are_current_and_hold_up_on_layouts_that_they_never_saw() {
    for preset in Recipe::preset_names().filter(|name| name.starts_with("waves")) {
        let said = String::from_utf8_lossy(&run(&["generate", preset]).stderr).into_owned();
        // The default tables have too little to buy for thirty waves.
        let is_known =
            |line: &str| line.contains("money cannot be spent") && !["waves", "waves/crossing"].contains(&preset);
        assert!(said.lines().all(is_known), "{preset}: {said}");
    }
    for preset in ["waves/plain", "waves/paper"] {
        // One generation of four barely moves it, and the seed is not the one that it was trained on.
        let report = train(&[
            preset,
            "--resume",
            "--generations=1",
            "--seed=5",
            "--set=training.population=4",
            "--set=objective=hardest",
        ]);
        let [director, even, random, fixed, search] =
            ["director", "even", "random", "best_fixed", "search"].map(|key| report["held_out"][key].as_f64().unwrap());
        assert!(director > even.max(random) && director >= 0.9 * search, "{preset}: {}", report["held_out"]);
        assert!(preset != "waves/plain" || search - fixed >= 5.0, "{}", report["held_out"]);
        let says_lopsided = report["balance"]["findings"].to_string().contains("nothing but `support`");
        assert_eq!(says_lopsided, preset == "waves/paper");
    }
}

#[test]
fn doubling_the_tanks_health_raises_its_share() {
    let [before, after] = ["650", "1300"].map(|health| {
        let report = train(&[
            "waves/paper",
            "--generations=30",
            "--set=training.worth=600",
            &format!("--set=units.tank.health={health}"),
        ]);
        assert!(report["fitness"].as_array().unwrap().iter().map(|fitness| fitness.as_f64()).is_sorted());
        share(&report["balance"], "tank")
    });
    assert!(after > before + 10.0, "{before} {after}");
}

#[test]
fn a_trained_model_is_the_same_on_any_threads_and_reloads_to_the_bit() {
    let scratch = Scratch::new();
    let [one, two] = ["1", "2"].map(|threads| {
        let report = train(
            &[&["waves", "--threads", threads, "-o", &scratch.path(&format!("{threads}.ron"))], &SMALL[..]].concat(),
        );
        assert!(
            ["fitness", "curve_fitness", "tower_fitness", "species"].iter().all(|key| report[key]
                .as_array()
                .unwrap()
                .len()
                == 3)
        );
        std::fs::read_to_string(scratch.path(&format!("{threads}.ron"))).unwrap()
    });
    assert_eq!(one, two);
    let (mut recipe, director) = (Recipe::preset("waves").unwrap(), WaveDirector::from_ron(&one).unwrap());
    assert_eq!(director.to_ron(), one);
    recipe.set_wave_director(director).unwrap();
    assert_eq!(Recipe::from_ron(recipe.to_ron()).unwrap(), recipe);
    let generated = stdout(&["generate", "waves", "--model", &scratch.path("1.ron")]);
    assert!(generated == recipe.generate(0).unwrap().to_ron() && generated != stdout(&["generate", "waves"]));
    stdout(&["check", &scratch.path("1.ron")]);
    refuses(1, &["generate", "dungeon", "--model", &scratch.path("1.ron")], &["no wave director"]);
    refuses(1, &["check", &scratch.write("cut.ron", one.replacen("\"zapper\",", "", 1))], &["do not fit"]);
}

#[test]
fn changed_numbers_make_a_model_stale_and_other_names_are_an_error() {
    let output = run(&["generate", "waves", "--set=units.tank.health=99"]);
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("stale"));

    let scratch = Scratch::new();
    let units = format!("--input=units={}", scratch.write("units.csv", "name,cost,health\ngoblin,2,40\ntank,25,500\n"));
    refuses(1, &["generate", "waves", &units], &["other units", "`goblin`", "`speeder`"]);
    stdout(&["generate", "waves", &units, "--set=strategy=even"]);
    train(&[&["waves", &units, "-o", &scratch.path("goblins.ron")], &SMALL[..]].concat());
    assert!(
        stdout(&["generate", "waves", &units, "--model", &scratch.path("goblins.ron")]).contains("unit: \"goblin\"")
    );
    refuses(1, &["generate", "waves", "--model", &scratch.path("goblins.ron")], &["goblins.ron", "other units"]);

    // Only the names count, and not the order of the rows.
    let towers = "name\nsupport\nslow\ncannon\nlaser\nzapper\nmachine_gun\n";
    let reversed = format!("--input=towers={}", scratch.write("towers.csv", towers));
    let ask = ["wave", "waves/hardest", "--wave=20", "--towers=laser=9", "--towers=slow=2", "--json"];
    assert_eq!(json_lines(&[&ask[..], &[&reversed]].concat()), json_lines(&ask));
}

#[test]
fn impossible_inputs_get_a_named_error() {
    for (setting, words) in [
        ("units.tank.cost=0", &["units.tank.cost", "from 1"][..]),
        ("units.tank.speed=0", &["units.tank.speed", "from 0.05"]),
        ("units.tank.spawns=tank", &["`tank` spawns itself"]),
        ("units.drone.spawns=carrier", &["`carrier` spawns itself, through `drone`"]),
        ("units.carrier.spawns=dron", &["units.carrier.spawns", "did you mean `drone`"]),
        ("upgrades.level_2.tower=mortar", &["upgrades.level_2.tower", "unknown tower"]),
        ("rules.reference=nobody", &["rules.reference", "unknown bot"]),
        ("base_budget=40000", &["limit of 10,000 units", "base_budget"]),
    ] {
        refuses(1, &["generate", "waves", "--set", setting], words);
    }
    refuses(1, &["train", "waves", "waves", "--set=units.tank.spawns=tank"], &["spawns itself"]);
    refuses(1, &["train", "waves", "waves", "--set=budget_growth=1e6"], &["limit of 10,000 units"]);
    refuses(1, &["train", "waves", "gun"], &["a gun recipe"]);
    let scratch = Scratch::new();
    for (field, words) in [
        ("lane: (path: [])", &["lane.ron:1:34", "the lane is empty"][..]),
        ("lane: (path: [(1, 1), (1, 1)])", &["the lane is empty"]),
        ("lane: (path: [(0, 0), (NaN, 9)])", &["within 1000 tiles"]),
        ("curves: (target: [30, 120])", &["curves.target", "120"]),
        ("wave_director: \"waves-papr\"", &["did you mean `waves-paper`"]),
        ("pins: [(wave: 2, spawns: [(unit: \"ogre\", time: 0)])]", &["pinned wave 2", "ogre"]),
    ] {
        refuses(1, &["generate", &scratch.write("lane.ron", format!("(format: 1, kind: \"waves\", {field})"))], words);
    }
}

#[test]
fn waves_that_no_bot_survives_and_targets_out_of_reach_are_flagged() {
    let deadly = level("waves/plain", &[("objective", "hardest"), ("max_unspent", "100")], 0);
    let fatal = schedule(&deadly).fatal_wave.unwrap();
    assert_eq!(deadly.warnings(), [format!("no bot defender survives wave {fatal}")]);
    assert!(schedule(&level("waves", &[], 0)).fatal_wave.is_none());

    let hopeless = level(
        "waves/plain",
        &[
            ("max_unspent", "100"),
            ("waves", "3"),
            ("rules.starting_money", "900"),
            ("target_start", "95"),
            ("target_end", "95"),
        ],
        0,
    );
    let wave = serde_json::to_value(&schedule(&hopeless).waves[0]).unwrap();
    let [least, most] = [0, 1].map(|end| wave["in_reach"][end].as_f64().unwrap());
    assert!(
        least <= most
            && most < 60.0
            && hopeless.warnings()[0].starts_with("the target of wave 1 is out of reach, and so are 2 others")
    );
}

#[test]
fn a_game_gets_its_next_wave_from_its_tower_counts() {
    let recipe = Recipe::preset("waves/hardest").unwrap();
    let ask = |tower| recipe.next_wave(&Situation::before_wave(40).with_towers(tower, 30), 0);
    let (physical, electric) = (ask("cannon").unwrap(), ask("Laser").unwrap());
    assert!(physical.budget == 205 && physical.spawns != electric.spawns);
    assert!(ask("lazer").unwrap_err().to_string().contains("did you mean `laser`"));
    let answer = json_lines(&["wave", "waves/hardest", "--wave=40", "--towers=cannon=30", "--json"]).remove(0);
    assert_eq!(answer["spawns"], serde_json::to_value(&physical.spawns).unwrap());
    for situation in [
        Situation::before_wave(0),
        Situation::before_wave(u32::MAX),
        Situation::before_wave(1).with_tower_in(20, "laser", 0),
    ] {
        assert!(recipe.next_wave(&situation, 0).is_err(), "{situation:?}");
    }
    assert!(
        recipe.next_wave(&Situation::before_wave(1).with_towers("slow", u32::MAX).with_towers("slow", 9), 0).is_ok()
    );
}

#[test]
fn a_playtest_has_a_row_for_each_defender() {
    let rows = csv_rows(&stdout(&["playtest", "waves", "--count", "2"]));
    let players: Vec<&str> = rows[..6].iter().map(|row| row["player"].as_str()).collect();
    assert_eq!((rows.len(), players), (12, vec!["balanced", "cheap-spam", "splash", "random", "planner", "careless"]));
    for row in rows {
        assert_eq!(row["completed"] == "1", row["waves_survived"] == "30");
        assert_eq!(row["completed"] == "1", row["lives_left"] != "0");
        assert!((0.0..=100.0).contains(&row["mean_completion"].parse::<f64>().unwrap()));
    }
}

/// Asserts the rules of variety on every one of the levels, and returns the mean miss of their curves.
fn assert_varied(levels: &[Level]) -> f64 {
    for level in levels {
        let metric = |key| level.metric(key).unwrap();
        let is_varied =
            metric("one_unit_waves") <= 10.0 && metric("longest_lead") <= 3.0 && metric("least_unit_share") >= 5.0;
        assert!(is_varied, "seed {}: {:?}", level.seed(), level.metrics().collect::<Vec<_>>());
    }
    levels.iter().map(|level| level.metric("curve_error").unwrap()).sum::<f64>() / levels.len() as f64
}

#[test]
fn the_default_waves_are_varied_follow_their_curve_and_get_harder() {
    let miss = assert_varied(&(5000..5050).map(|seed| level("waves", &[], seed)).collect::<Vec<_>>());
    assert!(miss <= 4.0, "{miss}");

    let rows = csv_rows(&stdout(&["playtest", "waves", "--seed=5000", "--count=50"]));
    let mean = |bot: &str, column: &str| {
        rows.iter().filter(|row| row["player"] == bot).map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>()
            / 50.0
    };
    let defeats: Vec<u32> =
        rows.iter().filter(|row| row["died"] == "1").map(|row| row["waves_survived"].parse().unwrap()).collect();
    assert!(2 * defeats.iter().filter(|&&survived| survived >= 20).count() >= defeats.len(), "{defeats:?}");
    for bot in ["balanced", "cheap-spam", "splash", "random", "careless"] {
        assert!(mean("planner", "waves_survived") > mean(bot, "waves_survived"), "{bot}");
    }
    assert!(mean("planner", "unspent") < 20.0);
}

#[test]
#[ignore = "it trains a director in full"]
fn a_studios_sheets_fit_whole_and_give_varied_waves_on_two_lanes_with_bosses() {
    let [Some(units), Some(towers)] =
        ["units", "towers"].map(|table| outside_data(&format!("../faults/sheets/studio-{table}.csv")))
    else {
        return;
    };
    let scratch = Scratch::new();
    let (recipe, model) = (scratch.path("mine.ron"), scratch.path("director.ron"));
    let (units, towers) = (format!("--input=units={units}"), format!("--input=towers={towers}"));
    let scale = [
        "--set=base_budget=80",
        "--set=budget_growth=30",
        "--set=rules.starting_money=900",
        "--set=rules.health_growth=2",
    ];
    stdout(
        &[&["recipe", "waves/crossing", &units, &towers, "--set=units.Juggernaut.boss=on", "-o", &recipe], &scale[..]]
            .concat(),
    );
    train(&[&recipe, "--generations=30", "-o", &model]);
    let mut recipe = Recipe::load(&recipe).unwrap();
    recipe.set_wave_director(WaveDirector::load(&model).unwrap()).unwrap();

    let levels: Vec<Level> = (5000..5020).map(|seed| recipe.generate(seed).unwrap()).collect();
    let shaman = &schedule(&levels[0]).units[3];
    assert_eq!((shaman.health, shaman.heal, shaman.bounty, shaman.resistances["magic"]), (100.0, 12.0, Some(15), 0.85));
    let all = |key| levels.iter().map(move |level| level.metric(key).unwrap());
    let [miss, least_share] = ["curve_error", "least_unit_share"].map(|key| all(key).sum::<f64>() / 20.0);
    println!("The mean miss is {miss:.1} points, and the least used unit has {least_share:.1}% of the spending.");
    assert!(all("one_unit_waves").all(|share| share <= 10.0) && all("longest_lead").all(|waves| waves <= 3.0));
    assert!(miss <= 6.0 && least_share >= 5.0);
}
