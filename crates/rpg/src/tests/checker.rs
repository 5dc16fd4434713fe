use levelwright_core::Stream;

use super::super::grammar::{Severity, lines};
use super::{Fixture, NpcInputs, Rulebook, derive, rulebook};

#[test]
fn each_fault_gets_an_error_at_its_line_and_column() {
    let nested = format!("A := [{}1{}] \"a\"", "(".repeat(10_000), ")".repeat(10_000));
    let chained = format!("A := (1{})", " + 1".repeat(10_000));
    let doubling: String =
        (0..40).map(|rule| format!("R{rule} := R{0} ~ R{0}\n", rule + 1)).collect::<String>() + "R40 := \"a\"";
    let growing = "A := \"a\" : l <- [1] ~ B\nB := \"b\" : l <- [l, l] ~ B";
    for (text, place, words) in [
        ("A := B\nB := \"b\" ~ B", "2:1", "the recursion does not end"),
        ("A := B\nB := [0] \"x\" | [1 - 1] \"y\"", "2:1", "`B`: no alternative has a weight above 0"),
        ("T := WEIGHT\n from: things.json\nWEIGHT := [6..9]", "3:1", "`WEIGHT`, which asks for 6..9"),
        (
            "T := \"*\"\n from: things.json\n condition: 1 = 1 | T.weight > 9",
            "3:21",
            "`T`: nothing meets the condition `T.weight > 9`",
        ),
        ("A := B\n condition: B = 0\nB := [1..9]", "2:13", "nothing meets the condition `B = 0`"),
        ("A := [1..9000000000]\n condition: A = 0", "2:13", "100000 expansions, and nothing has met `A = 0`"),
        ("A := [1..8 / (2 - 2)]", "1:10", "division by zero"),
        ("A := (9223372036854775807 + 1)", "1:7", "overflow"),
        ("A := (99999999999999999999)", "1:7", "overflow"),
        ("A := [5..1]", "1:6", "the range 5..1 is empty"),
        (&nested, "1:207", "past the limit of 200 levels"),
        (&chained, "1:803", "past the limit of 200 levels"),
        (&doubling, "", "past the limit of 100000 expansions"),
        (growing, "2:", "steps of work"),
        ("T := \"*\"\n from: thing.json", "2:8", "unknown table `thing.json`; did you mean `things.json`?"),
        ("T := \"*\"\n from: ../things.json", "2:8", "leaves the grammar's folder"),
        ("T := \"*\"\n from: /things.json", "2:8", "leaves the grammar's folder"),
        ("T := \"*\"\n from: C:\\things.json", "2:8", "leaves the grammar's folder"),
        ("A := ITEMZ\nITEMS := \"a\"", "1:6", "undefined rule `ITEMZ`; did you mean `ITEMS`?"),
        ("A := [Cuont] \"a\" : Count <- 1", "1:7", "did you mean `Count`?"),
        ("T := \"Axx\"\n from: things.json", "1:6", "did you mean `Axe`?"),
        ("T := \"*\"\n from: things.json\n condition: T.wieght > 1", "3:15", "did you mean `weight`?"),
        ("A := \"a\"\nA := \"b\"", "2:1", "defined twice"),
        ("A := \"é\" | \"b", "1:12", "no closing quote"),
        ("A := (1.5)", "1:7", "numbers are whole"),
        ("A := (\"a\" + 1)", "1:7", "is the string \"a\", where a whole number"),
        ("# nothing", "1:1", "there is no rule"),
    ] {
        let error = derive(&rulebook(text), 0).unwrap_err();
        assert!(error.starts_with(&format!("g:{place}")) && error.contains(words), "{words}: {error}");
    }
}

#[test]
fn the_checker_reports_every_broken_rule_and_not_only_the_first() {
    let broken = rulebook("A := |\nB := \"b\"\nC := [1\n condition: C > 0");
    assert_eq!(broken.findings().iter().map(|error| error.at.location(broken.text()).line).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn an_alternative_is_dead_when_only_dead_or_unreachable_ones_could_raise_its_weight() {
    let text = "A := B : heal <- 0, up <- 0\n\
        B := [heal] \"medic\" : heal -= 1 | [heal] C : heal += 1 | [1] \"sturdy\" : up += 1 | [up - 50] \"late\"\n\
        C := \"c\"\n\
        BONUS := \"b\" : heal += 1";
    let warnings: Vec<String> = rulebook(text).warnings().collect();
    let expected = [
        "2:6: the alternative \"medic\"",
        "2:35: the alternative C",
        "3:1: the rule `C` is unreachable",
        "4:1: the rule `BONUS`",
    ];
    assert!(
        warnings.len() == 4 && warnings.iter().zip(expected).all(|(warning, part)| warning.contains(part)),
        "{warnings:?}"
    );
    assert_eq!(rulebook(&text.replace("[heal] C", "[1] C")).warnings().count(), 1);
}

#[test]
fn the_shipped_grammars_have_nothing_for_the_checker_to_find() {
    for name in ["enemies", "paper", "loot", "roster"] {
        assert_eq!(Rulebook::shipped(name).unwrap().findings(), [], "{name}");
    }
}

#[test]
fn no_mutated_grammar_panics_and_each_error_lies_within_its_text() {
    let shipped = ["enemies", "paper", "loot"].map(|name| Rulebook::shipped(name).unwrap());
    let strays = [
        "[",
        "]",
        "(",
        ")",
        "..",
        "\"",
        "|",
        "~",
        ":",
        "\n",
        "0",
        "-",
        "/",
        "9223372036854775807",
        "é",
        "NPC",
        " from: ",
        "#",
    ];
    let (mut stream, mut built, mut refused) = (Stream::new(9), 0, 0);
    for round in 0..300 {
        let mut text = shipped[round % 3].text().to_owned();
        for _ in 0..=stream.below(2) {
            let tokens: Vec<_> = lines(&text).flat_map(|(_, tokens)| tokens).collect();
            let mut any = |count: usize| stream.below(count as u64) as usize;
            let token = tokens[any(tokens.len())];
            // A token of the same kind most often leaves a grammar that parses, and so reaches the evaluator.
            let alike: Vec<_> = tokens.iter().filter(|other| other.kind == token.kind).collect();
            let new = match any(6) {
                0 => "",
                1 => strays[any(strays.len())],
                _ => alike[any(alike.len())].at.of(&text),
            };
            text = [&text[..token.at.start], new, &text[token.at.end..]].concat();
        }
        let fixture = Fixture::new(NpcInputs { rulebook: shipped[0].with_text(&text), ..NpcInputs::default() });
        match fixture.generator.encounter(&fixture.params(round as u32), &[]) {
            Ok(_) => built += 1,
            Err(error) => {
                assert!(
                    error.severity == Severity::Error && text.get(error.at.start..error.at.end).is_some(),
                    "{text}"
                );
                refused += 1;
            }
        }
    }
    assert!(built > 30 && refused > 30, "{built} built, {refused} refused");
}

#[test]
fn an_affix_that_the_battle_does_not_know_is_flagged_on_its_line() {
    let shipped = crate::Rulebook::default();
    let line = 1 + shipped.text().lines().position(|line| line.contains("\"Medic\"") && line.contains('|')).unwrap();
    let changed = shipped.with_text(&shipped.text().replace("] \"Medic\"", "] \"Thorns\""));
    let warnings: Vec<String> = changed.warnings().collect();
    assert!(shipped.findings().is_empty());
    assert!(
        warnings.len() == 1 && warnings[0].contains(&format!(":{line}:")) && warnings[0].contains("Thorns"),
        "{warnings:?}"
    );
}
