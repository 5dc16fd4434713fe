use std::collections::{BTreeMap, BTreeSet};

use super::{derive, rulebook};

#[track_caller]
fn gives(text: &str, expected: &[&str]) {
    let rulebook = rulebook(text);
    let seen: BTreeSet<String> = (0..200).map(|seed| derive(&rulebook, seed).unwrap()).collect();
    assert_eq!(seen, expected.iter().map(|&values| values.to_owned()).collect(), "{text}");
}

fn shares(text: &str) -> BTreeMap<String, f64> {
    let (rulebook, mut shares) = (rulebook(text), BTreeMap::new());
    (0..8000).for_each(|seed| *shares.entry(derive(&rulebook, seed).unwrap()).or_default() += 1.0 / 8000.0);
    shares
}

#[test]
fn expressions_have_their_usual_values() {
    for (expression, value) in [
        ("2 + 3 * 4 - 1", 13),
        ("10 - 3 - 2", 5),
        ("(2 + 3) * -4", -20),
        ("7 / 2", 3),
        ("-7 / 2", -4),
        ("7 / -2", -4),
        ("1 < 2 AND 2 <= 2 AND 3 > 2 AND 3 >= 3 AND 1 != 2", 1),
        ("NOT 1 = 1 or 1 = 2", 0),
        ("1 = 1 OR 1 = 2 AND 1 = 2", 1),
        ("(1 = 2 => 1 / 0 = 1) + (true => false)", 1),
        ("\"gale\" IN LOGS.PlayerTypes AND \"Tide\" NOT IN LOGS.playertypes", 1),
        ("MIN(LOGS.EnemyStats.HP) + MAX(LOGS.EnemyStats.hp, 3) + LOGS.EnemyStats.SPE[1]", 20 + 24 + 14),
        ("SUM(LOGS.PlayerStats) + SIZE(LOGS.PlayerTypes) + size([])", 480 + 2),
        ("DISTINCT([1, 2, 3]) + 2 * DISTINCT(\"a\", \"A\")", 1),
        ("PARAMS.level * 2", 14),
    ] {
        assert_eq!(derive(&rulebook(&format!("A(LOGS) := ({expression})")), 0), Ok(value.to_string()), "{expression}");
    }
}

#[test]
fn a_tilde_expands_all_a_bar_picks_one_and_a_range_includes_its_ends() {
    gives("A := B ~ \"and\" ~ B\nB := \"x\" | \"y\"", &["x and x", "x and y", "y and x", "y and y"]);
    gives("A := [-1..1]", &["-1", "0", "1"]);
    gives("A := [0] \"no\" | [-2] \"never\" | [1] \"yes\"", &["yes"]);
    assert!((shares("A := [3] \"a\" | \"b\"")["a"] - 0.75).abs() < 0.02);
}

#[test]
fn actions_run_before_their_symbol_and_after_a_terminal_and_variables_are_shared() {
    gives("A := B : n <- 2, n > 1 ? n += 3 : n <- 0 ~ \"t\" : n -= 1 ~ B\nB := (n)", &["5 t 4"]);
    gives("A := \"picked\" : seen <- A = \"picked\" ~ B\nB := (seen)", &["picked 1"]);
}

#[test]
fn a_redraw_undoes_actions_and_never_repeats_a_refused_draw() {
    gives("A := B ~ C\nB := \"x\" : n += 1 | \"y\" : n += 10\n condition: B = \"y\"\nC := (n)", &["y 10"]);
    // With replacement, the thousands of redraws that some seeds need would pass the limit on expansions.
    let rare = rulebook("A := [1000000000] \"common\" | [1] \"rare\"\n condition: A = \"rare\"");
    assert_eq!(derive(&rare, 0).unwrap(), "rare");
    let error = derive(&rulebook("A := [1..500]\n condition: A > 500"), 0).unwrap_err();
    assert!(error.contains("draws refused: 500"), "{error}");
    gives("A := [1..50]\n condition: A > 48 | A != 50", &["49"]);
}

#[test]
fn a_rules_name_reads_its_value_within_the_current_npc_and_0_before_it_is_drawn() {
    gives("ALL := NPC ~ NPC\nNPC := A ~ B ~ C\nA := (B + 1)\nB := (A + 10)\nC := (A + B)", &["1 11 12 1 11 12"]);
    gives(
        "L := X ~ L2\nL2 := X ~ X\nX := \"a\" | \"b\" | \"c\"\n condition: DISTINCT(L) | L[0] = \"b\"",
        &["b a c", "b c a"],
    );
    gives("ALL := NPC ~ NPC\nNPC := X\nX := [1..2]\n condition: DISTINCT(ALL.X)", &["1 2", "2 1"]);
}

#[test]
fn a_sourced_rule_filters_by_ranges_favours_by_weights_and_selects_by_name() {
    gives("T := WEIGHT\n from: things.json\nWEIGHT := [2..9]", &["Axe", "Rope"]);
    gives("T := KIND\n source: things.json\nKIND := \"Stone\"", &["Gem"]);
    gives("T := \"axe\" | \"Gem\"\n from: ./things.json", &["Axe", "Gem"]);
    gives(
        "A := T ~ T ~ W\nT := \"*\"\n from: things.json\n condition: DISTINCT(A) | T != \"Gem\"\nW := (SUM(A, \"WEIGHT\"))",
        &["Axe Rope 7", "Rope Axe 7"],
    );
    gives("T := \"*\"\n from: things.json\n condition: T.Beats([\"Rope\", \"Axe\"]) = 1", &["Axe"]);
    let shares = shares("T := KIND\n from: things.json\nKIND := [1] \"tool\" | [6] \"prize\"");
    assert!((shares["Gem"] - 0.75).abs() < 0.02 && (shares["Axe"] - 0.125).abs() < 0.02, "{shares:?}");
}

#[test]
fn comments_indented_lines_and_the_ways_of_other_editors_change_nothing() {
    let plain = rulebook("A := \"#\" ~ B ~ T\nB := [1..9]\ncondition: B > 2\nT := \"*\"\nfrom: things.json");
    let typed = rulebook(
        "\u{feff}# Ünïcode\r\nA := “#” # one\r\n\t~ B\r\n\r\n  ~ T\r\n  B:=[1 .. 9]\r\n  Condition : B>2\r\nT := \"*\"\r\n FROM: \"things.json\" # two\r\n",
    );
    assert!((0..20).all(|seed| derive(&typed, seed).unwrap() == derive(&plain, seed).unwrap()));
}
