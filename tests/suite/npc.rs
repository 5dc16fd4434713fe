//! Grammar-made NPCs, through the command line and the library.

use std::collections::{BTreeSet, HashMap};

use levelwright::npc::{Affix, Category, Logs, Npc, Stat, Stats, Target};
use levelwright::{Level, Recipe};
use serde_json::Value;

use crate::support::{Scratch, csv_rows, json_lines, outside_data, refuses, run, stdout};

const STATS: [(Stat, &str); 6] = [
    (Stat::Hp, "hp"),
    (Stat::Atk, "atk"),
    (Stat::Def, "def"),
    (Stat::Spa, "spa"),
    (Stat::Spd, "spd"),
    (Stat::Spe, "spe"),
];

/// A file of the grammar that the thesis's author published, which is not ours to ship.
fn authors(file: &str) -> Option<String> {
    outside_data(&format!("npc-grammar/{file}"))
}

fn npcs(level: &Level) -> &[Npc] {
    &level.content().as_encounter().unwrap().npcs
}

fn all_differ<T: Ord>(things: impl ExactSizeIterator<Item = T>) -> bool {
    things.len() == things.collect::<BTreeSet<_>>().len()
}

/// What holds for an NPC of any grammar.
#[track_caller]
fn assert_well_formed(npc: &Npc) {
    assert!((1..=2).contains(&npc.types.len()) && all_differ(npc.types.iter()), "{npc:?}");
    assert!(
        npc.moves.len() == 4
            && all_differ(npc.moves.iter().map(|one| &one.name))
            && npc.moves.iter().any(|one| one.power > 0),
        "{npc:?}"
    );
    assert!(npc.affixes.len() <= 2 && all_differ(npc.affixes.iter().map(|affix| affix.name())), "{npc:?}");
    assert!(npc.evs.total() <= 510 && npc.nature.plus != npc.nature.minus, "{npc:?}");
    for (stat, _) in STATS {
        let core = (2 * npc.base[stat] + npc.ivs[stat] + npc.evs[stat] / 4) * npc.level / 100;
        let tenths = if stat == npc.nature.plus { 11 } else { 10 - u32::from(stat == npc.nature.minus) };
        let expected = if stat == Stat::Hp { core + npc.level + 10 } else { (core + 5) * tenths / 10 };
        assert!(
            npc.stats[stat] == expected
                && npc.evs[stat] <= 252
                && npc.evs[stat].is_multiple_of(4)
                && npc.ivs[stat] <= 31,
            "{npc:?}"
        );
    }
}

#[test]
fn ten_thousand_encounters_from_the_authors_grammar_keep_every_condition() {
    let Some(grammar) = authors("Grammar.txt") else { return };
    let read = |file| serde_json::from_str::<Value>(&std::fs::read_to_string(authors(file).unwrap()).unwrap()).unwrap();
    let [species, moves, natures, chart] =
        ["basestats.json", "moves.json", "natures.json", "typechart.json"].map(|file| {
            let rows = read(file).as_array().unwrap().clone().into_iter();
            rows.map(|row| (row["name"].as_str().unwrap().to_owned(), row)).collect::<HashMap<_, _>>()
        });
    let (mut recipe, mut affixes) = (Recipe::preset("npc").unwrap(), BTreeSet::new());
    recipe.load_grammar(grammar).unwrap();
    for file in ["logs-level-1.json", "logs-level-10.json"] {
        let logs = read(file);
        assert!(logs["PlayerDefense"] == "Special" && logs["PlayerAttack"] == "Physical");
        recipe.set_logs(Logs::load(authors(file).unwrap()).unwrap()).unwrap();
        for level in (0..5000).map(|seed| recipe.generate(seed).unwrap()) {
            assert!(
                npcs(&level).len() == 2
                    && npcs(&level).iter().filter(|npc| npc.affixes.contains(&Affix::Domain)).count() <= 1
            );
            for npc in npcs(&level) {
                assert_well_formed(npc);
                for (stat, key) in STATS {
                    let lowest = logs["EnemyStats"][key.to_uppercase()]
                        .as_array()
                        .unwrap()
                        .iter()
                        .flat_map(Value::as_u64)
                        .min()
                        .unwrap();
                    assert!(
                        species[&npc.name][key] == npc.base[stat]
                            && (lowest + 1..=195).contains(&npc.base[stat].into()),
                        "{npc:?}"
                    );
                }
                assert!(npc.base.atk >= npc.base.spa && npc.base.def >= npc.base.spa, "{npc:?}");
                let [plus, minus] = [npc.nature.plus, npc.nature.minus].map(|stat| STATS[stat as usize].1);
                assert!(natures.values().any(|nature| nature["plus"] == plus && nature["minus"] == minus));
                assert!(npc.types.iter().all(|name| chart.contains_key(name)));
                for one in &npc.moves {
                    assert!(moves[&one.name]["movetype"] == one.element && moves[&one.name]["basePower"] == one.power);
                    assert!(
                        npc.types.contains(&one.element)
                            || one.target == Target::User
                            || one.category == Category::Status,
                        "{npc:?}"
                    );
                }
                affixes.extend(npc.affixes.iter().map(|affix| affix.name()));
            }
        }
    }
    assert!(affixes.len() == 8 && !affixes.contains("Medic") && !affixes.contains("Lifesteal"), "{affixes:?}");
}

#[test]
fn the_authors_files_run_from_the_command_line_and_the_checker_reports_their_slips() {
    let Some(grammar) = authors("Grammar.txt") else { return };
    for logs in ["logs-level-1.json", "logs-level-10.json"] {
        let inputs = [format!("--input=grammar={grammar}"), format!("--input=logs={}", authors(logs).unwrap())];
        let level = json_lines(&["generate", "npc", &inputs[0], &inputs[1], "--format=json"]).remove(0);
        assert_eq!(level["content"]["npcs"].as_array().unwrap().len(), 2);
        assert_eq!(csv_rows(&stdout(&["playtest", "npc", &inputs[0], &inputs[1]])).len(), 3);
    }
    refuses(
        0,
        &["check", &grammar],
        &[":46:1: the rule `BONUS` is unreachable", "\"Medic\" of `AFFIX` is dead", "\"Lifesteal\" of `AFFIX` is dead"],
    );
    assert_eq!(json_lines(&["grammar", &grammar, "--count=20", "--json"])[0]["warnings"].as_array().unwrap().len(), 3);
}

#[test]
fn the_shipped_grammar_mends_the_papers_faults_along_a_winning_streak() {
    let (mut recipe, mut effort, mut affixes) = (Recipe::preset("npc").unwrap(), [0; 6], BTreeSet::new());
    [("upper_bound", "30"), ("opening", "20"), ("enemy_count", "1..4")]
        .iter()
        .for_each(|(key, value)| recipe.set(key, value).unwrap());
    for seed in 0..20 {
        let mut logs = Logs::default();
        for _ in 0..30 {
            let encounter = recipe.next_encounter(&logs, seed).unwrap();
            let last_mean =
                logs.enemy_stats.iter().map(|stats| stats.total()).sum::<u32>() / logs.enemy_stats.len() as u32;
            assert!(all_differ(encounter.npcs.iter().map(|npc| &npc.name)));
            for npc in &encounter.npcs {
                assert_well_formed(npc);
                assert!(STATS.iter().all(|&(stat, _)| logs.enemy_stats.iter().any(|last| last[stat] < npc.base[stat])));
                assert!(npc.base.total() <= last_mean + 30 && !logs.enemy_names.contains(&npc.name));
                STATS.iter().for_each(|&(stat, _)| effort[stat as usize] += npc.evs[stat]);
                affixes.extend(npc.affixes.iter().map(|affix| affix.name()));
            }
            logs.record_win(&encounter);
        }
    }
    assert!(
        effort.iter().all(|points| points.abs_diff(effort[0]) < effort[0] / 8) && affixes.len() == 10,
        "{effort:?} {affixes:?}"
    );
}

#[test]
fn the_library_and_the_command_line_give_the_same_encounter_for_the_same_logs() {
    let (scratch, recipe, mut logs) = (Scratch::new(), Recipe::preset("npc").unwrap(), Logs::default());
    logs.set_player_stats(Stats::from([70, 60, 80, 110, 80, 90]));
    assert_eq!([logs.player_attack, logs.player_defense], [Category::Special; 2]);
    logs.record_win(&recipe.next_encounter(&logs, 4).unwrap());
    (0..2).for_each(|_| logs.record_loss());
    let typed = format!("\u{feff}{}", logs.to_json().replace('\n', "\r\n").replace("PlayerStats", "playerstats"));
    let level =
        stdout(&["generate", "npc", "--seed=4", &format!("--input=logs={}", scratch.write("logs.json", typed))]);
    assert_eq!(
        Level::from_ron(level).unwrap().content().as_encounter(),
        Some(&recipe.next_encounter(&logs, 4).unwrap())
    );
}

#[test]
fn parameters_reach_the_grammar_and_a_tweak_moves_nothing_else() {
    let with = |sets: &[(&str, &str)], seed| {
        let mut recipe = Recipe::preset("npc").unwrap();
        sets.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
        npcs(&recipe.generate(seed).unwrap()).to_vec()
    };
    let others = [
        "health_link",
        "domain",
        "medic",
        "lifesteal",
        "avenger",
        "evolve",
        "counter_attack",
        "reverse_weakness",
        "reverse_ailment",
    ];
    let sturdy: Vec<_> = others
        .map(|key| (key, "0"))
        .into_iter()
        .chain([("affix_chance", "100"), ("enemy_count", "4"), ("level", "9")])
        .collect();
    for seed in 0..5 {
        let (plain, tweaked) = (with(&[], seed), with(&sturdy, seed));
        assert!(tweaked.len() == 4 && tweaked.iter().all(|npc| npc.affixes == [Affix::Sturdy] && npc.level == 9));
        assert!(plain.iter().zip(&tweaked).all(|(a, b)| (&a.name, a.base, &a.moves) == (&b.name, b.base, &b.moves)));
    }
    refuses(0, &["generate", "npc/paper", "--set=upper_bound=9"], &["`upper_bound` has no effect"]);
}

#[test]
fn pins_survive_100_rerolls_and_the_rest_is_drawn_to_fit_them() {
    for grammar in ["enemies", "paper"] {
        let pins = r#"[(npc: 2, name: "Quarry Boar", types: ["Crag"], affixes: [Domain]), (npc: 1, evs: (hp: 4, atk: 0, def: 0, spa: 0, spd: 0, spe: 252))]"#;
        let recipe = Recipe::from_ron(format!(
            r#"(format: 1, kind: "npc", grammar: "{grammar}", pins: {})"#,
            pins.replace("Domain", "\"Domain\"")
        ))
        .unwrap();
        assert_eq!(Recipe::from_ron(recipe.to_ron()).unwrap(), recipe);
        let levels: Vec<Level> = (0..100).map(|seed| recipe.generate(seed).unwrap()).collect();
        for [free, pinned] in levels.iter().map(|level| <&[Npc; 2]>::try_from(npcs(level)).unwrap()) {
            assert!(
                pinned.name == "Quarry Boar"
                    && pinned.types == ["Crag"]
                    && pinned.affixes == [Affix::Domain]
                    && pinned.moves[0].element == "Crag"
            );
            assert!(free.name != pinned.name && free.evs.spe == 252);
        }
        assert!(levels.iter().map(|level| format!("{:?}", npcs(level)[1].moves)).collect::<BTreeSet<_>>().len() > 50);
    }
}

#[test]
fn playtest_has_a_row_for_each_battle_and_better_bots_win_more() {
    let rows = csv_rows(&stdout(&["playtest", "npc", "--count=150", "--set=opening=45"]));
    assert!(
        ["id", "seed", "player", "run", "completed", "turns", "hp_left", "distinct_actions"]
            .iter()
            .all(|key| rows[0].contains_key(*key))
    );
    let wins = ["novice", "greedy", "adaptive"]
        .map(|bot| rows.iter().filter(|row| row["player"] == bot && row["completed"] == "1").count());
    assert!(rows.len() == 450 && wins[0] < wins[1] && wins[1] < wins[2], "{wins:?}");
}

#[test]
fn campaign_sets_the_adjusted_ladder_beside_the_fixed_and_compares_easings() {
    let flags = ["campaign", "npc", "--count=8", "--runs=4", "--bot=novice", "--easings"];
    let report = json_lines(&[&flags[..], &["--json", "--threads=1"]].concat()).remove(0);
    let (novice, rows) =
        (&report["bot_played"][0], csv_rows(&stdout(&[&flags[..], &["--playtest", "--threads=2"]].concat())));
    for (curve, standing) in
        [("adjusted", &novice["adjusted"]), ("fixed", &novice["fixed"]), ("linear", &novice["easings"][1])]
    {
        let retries: Vec<f64> =
            rows.iter().filter(|row| row["curve"] == curve).map(|row| row["retries"].parse().unwrap()).collect();
        assert!(retries.len() == 32 && standing["retries"] == retries.iter().sum::<f64>() / 4.0, "{curve}");
    }
    let paper = run(&["campaign", "npc/paper", "--runs=2", "--bot=adaptive"]);
    assert!(
        paper.status.code() == Some(1)
            && String::from_utf8_lossy(&paper.stderr).contains("no stronger species is left")
    );
    assert!(String::from_utf8_lossy(&paper.stdout).contains("adjusted"));
}
