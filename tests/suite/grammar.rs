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
