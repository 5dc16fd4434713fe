//! A grammar's files, its faults, and grammars for other games.

use levelwright::{Level, Recipe};

use crate::support::{Scratch, json_lines, refuses, stdout};

#[test]
fn a_recipe_holds_its_grammar_and_tables_so_that_it_opens_without_their_files() {
    let (scratch, elsewhere) = (Scratch::new(), Scratch::new());
    stdout(&["grammar", "npc", "--export", &scratch.path("game")]);
    let edit = |file: &str, from, to| {
        scratch.write(file, std::fs::read_to_string(scratch.path(file)).unwrap().replace(from, to))
    };
    edit("game/species.json", r#""rank""#, r#""properties": {"prefab": "beast"}, "rank""#);
    let grammar = format!("--input=grammar={}", edit("game/enemies.grammar", "# A link", "# \"## A link"));
    refuses(1, &["grammar", "npc", "--export", &scratch.path("game")], &["exists already"]);
    let expected = stdout(&["generate", "npc", &grammar]);
    stdout(&["recipe", "npc", &grammar, "-o", &elsewhere.path("mine.ron")]);
    drop(scratch);
    assert!(
        stdout(&["generate", &elsewhere.path("mine.ron")]) == expected && expected.contains(r#""prefab": "beast""#)
    );
    let written = std::fs::read_to_string(elsewhere.path("mine.ron")).unwrap();
    assert!(written.contains("\nPARTNER := \"HealthLink\"") && !written.contains("Coal Nip"));
}

#[test]
fn species_moves_and_types_go_out_as_csv_and_come_back_the_same() {
    let scratch = Scratch::new();
    let own = r#"--set=species.Sootling.fields="code": "007", "cost": 1.5, "habitat": "cave", "tags": ["small"]"#;
    let odd = r#"--set=moves.Stoke.fields="pp": "12""#;
    let expected = stdout(&["recipe", "npc", own, odd]);
    let inputs = ["species", "moves", "types"].map(|key| {
        format!("--input={key}={}", scratch.write(&format!("{key}.csv"), stdout(&["table", "npc", key, own, odd])))
    });
    assert_eq!(stdout(&["recipe", "npc", &inputs[0], &inputs[1], &inputs[2]]), expected);
    assert!(
        stdout(&["table", "npc", "species", own])
            .starts_with("name,hp,atk,def,spa,spd,spe,element,rank,style,guard,code,cost,habitat,tags")
    );
    assert_eq!(Recipe::from_ron(&expected).unwrap().to_ron(), expected);
}

#[test]
fn a_column_of_the_designers_own_reaches_the_grammar_unless_it_may_be_a_slip() {
    let scratch = Scratch::new();
    let grammar =
        scratch.write("g.grammar", "A := HABITAT ~ COST\n from: species.json\nHABITAT := \"cave\"\nCOST := [2..9]");
    scratch.write("species.json", r#"[{"name": "Rat", "habitat": "cave", "cost": 5}]"#);
    let input = |text: &str| format!("--input=species={}", scratch.write("mine.csv", text));
    let sheet = "Name;HP;Attack;Defence;spa;spd;Speed;Habitat;Cost\nBat;9;9;9;9;9;9;cave;3\nMole;9;9;9;9;9;9;cave;1\nEel;9;9;9;9;9;9;sea;3\n";
    for level in json_lines(&["generate", &grammar, &input(sheet), "--count=8", "--format=json"]) {
        assert_eq!(level["content"]["tree"]["value"], "Bat");
    }
    refuses(1, &["generate", "npc", &input(&sheet.replace("HP", "Health"))], &["`Health`", "also has `hp`"]);
    let table = |text: &str| crate::support::stdout(&["table", &grammar, "species", &input(text)]);
    assert_eq!(table(&format!("{sheet}Total;27;27;27;27;27;27;;7\n")), table(sheet));
    refuses(1, &["generate", "npc", &input(&sheet.replace("Cost", "Rnak"))], &["did you mean `rank`"]);
}

#[test]
fn a_stored_recipe_with_json_tables_opens_with_rows_and_a_rename_follows_through_them() {
    let scratch = Scratch::new();
    stdout(&["grammar", "npc", "--export", &scratch.path("")]);
    let read = |file| std::fs::read_to_string(scratch.path(file)).unwrap();
    let species = read("species.json").replacen(r#""hp": 34"#, r#""hp": 77, "becomes": "Kiln Hound""#, 1);
    let stored = format!(
        r##"(format: 1, kind: "npc", grammar: (name: "enemies.grammar", text: r#"{}"#, tables: {{"species.json": r#"{species}"#}}))"##,
        read("enemies.grammar")
    );
    let (mut recipe, mut expected) =
        (Recipe::from_ron(stored).unwrap(), Recipe::from_ron(r#"(format: 1, kind: "npc")"#).unwrap());
    expected.set("species.Sootling.hp", "77").unwrap();
    expected.set("species.Sootling.fields", r#""becomes": "Kiln Hound""#).unwrap();
    assert_eq!(recipe.to_ron(), expected.to_ron());

    for [list, from, to] in
        [["species", "Kiln Hound", "Oven Dog"], ["types", "Ember", "Fire"], ["moves", "Stoke", "Fan"]]
    {
        recipe = recipe.renamed(&recipe.plan_rename(list, from, to).unwrap()).unwrap();
        assert!(
            !recipe.to_ron().contains(&format!("{from}\"")) && !recipe.to_ron().contains(&format!("{from}\\")),
            "{from}"
        );
    }
    let stats = |recipe: &Recipe, seed| recipe.generate(seed).unwrap().content().as_encounter().unwrap().npcs[0].stats;
    assert!((0..40).all(|seed| stats(&recipe, seed) == stats(&expected, seed)));
}

#[test]
fn a_grammar_for_another_game_gives_a_tree_with_metrics_and_no_battle() {
    let level = Recipe::preset("npc/loot").unwrap().generate(3).unwrap();
    let tree = level.content().as_encounter().unwrap().tree.as_ref().unwrap();
    let items = tree.children.iter().find(|child| child.name == "ITEMS").unwrap();
    assert_eq!(
        items.children.len().to_string(),
        level.params().find(|(key, _)| *key == "numbers.items.value").unwrap().1.to_string()
    );
    let prices: i64 = items.children.iter().map(|item| item.children[2].number().unwrap()).sum();
    assert!(
        level.metric("sum_price") == Some(prices as f64)
            && items.children[0].children[0].record_json().unwrap().contains("worth")
    );
    refuses(1, &["playtest", "npc/loot"], &["bots"]);
    refuses(1, &["campaign", "npc/loot"], &["no battle"]);

    let scratch = Scratch::new();
    scratch.write("t.json", r#"[{"name": "x", "a": [[[{"b": [[{"c": null, "d": 0.5}]]}]]]}]"#);
    let deep =
        scratch.write("deep.txt", "A := [n < 90] T ~ B : n += 1 | [n = 90] \"end\"\nB := A\nT := \"*\"\n from: t.json");
    let level = Level::from_ron(stdout(&["generate", &deep])).unwrap();
    assert_eq!(Level::from_json(level.to_json()).unwrap(), level);
    assert_eq!(level.metric("tree_size"), Some(271.0));
}

#[test]
fn faults_in_a_grammars_files_are_named_and_located() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("game")).unwrap();
    scratch.write("outside.json", r#"[{"name": "x"}]"#);
    scratch.write("game/broken.json", "[\n{\"name\": \"x\"} {}]");
    for (text, words) in [
        ("A := \"*\"\n from: moves.json", "g.txt:2:8: the table `moves.json` is missing"),
        ("A := \"*\"\n from: ../outside.json", "g.txt:2:8: `../outside.json` leaves the grammar's folder"),
        ("A := \"*\"\n from: broken.json", "broken.json:2:15"),
        ("A := A", "g.txt:1:1: in the rule `A`: the recursion does not end"),
        ("A := (LOGS.CurrentLevl)", "g.txt:1:12: unknown key of the logs `CurrentLevl`; did you mean `CurrentLevel`?"),
        ("A := (PARAMS.enemy_cuont)", "did you mean `enemy_count`?"),
        (
            "NPC := TYPES ~ BASE ~ MOVES\nTYPES := \"a\" ~ \"A\"\nBASE := \"b\"\nMOVES := \"c\"",
            "g.txt:2:1: in the rule `TYPES`: the type `A` stands twice",
        ),
    ] {
        refuses(1, &["generate", "npc", &format!("--input=grammar={}", scratch.write("game/g.txt", text))], &[words]);
    }
    for (text, words) in [
        ("{\n \"PlayerTyps\": []}", "logs.json:2:2: unknown key `PlayerTyps`; did you mean `PlayerTypes`?"),
        (r#"{"PlayerStats": {"HP": 1}}"#, "`PlayerStats.ATK` is missing"),
        (r#"{"PlayerAttack": "Magic"}"#, "`PlayerAttack`"),
    ] {
        refuses(1, &["generate", "npc", &format!("--input=logs={}", scratch.write("logs.json", text))], &[words]);
    }
    refuses(1, &["generate", "npc", "--input=gramar=x"], &["did you mean `grammar`?"]);
}

#[test]
fn the_grammar_command_counts_picks_and_shows_a_derivation() {
    let scratch = Scratch::new();
    let grammar = scratch.write("coin.grammar", "TOSS := SIDE\nSIDE := [3] \"heads\"\n  | [1] \"tails\"");
    let side = json_lines(&["grammar", &grammar, "--count=2000", "--json"]).remove(0)["rules"][1].take();
    assert!(
        side["expansions"] == 2000 && side["alternatives"][0]["picks"].as_u64().unwrap().abs_diff(1500) < 70,
        "{side}"
    );
    let step = json_lines(&["grammar", &grammar, "--tree", "--json"]).remove(0)["steps"][1].take();
    assert_eq!(step["line"], if step["value"] == "heads" { 2 } else { 3 });
}
