use super::*;
use crate::Stream;

const NAMES: [&str; 6] = ["enemies", "rooms", "zero", "rusher-novice.deaths", "units.Dark [K].health", "order"];
const VALUES: [f64; 6] = [12.0, 4.0, 0.0, 3.0, 300.0, 1.0];

fn value(text: &str) -> f64 {
    Expression::parse(text, &NAMES).unwrap().evaluate(|variable| VALUES[variable])
}

#[test]
fn formulas_follow_the_rules_of_arithmetic() {
    for (text, expected) in [
        ("enemies/rooms", 3.0),
        ("= ENEMIES - Rooms - 1", 7.0),
        ("enemies-rooms*2", 4.0),
        ("rusher-novice.deaths-rooms", -1.0),
        ("[units.dark [K]].health] / 1e2", 3.0),
        ("-2^2 + 2**3^2 + 2^-1 + 1e-1*10", 509.5),
        ("-7 % 3", 2.0),
        ("1 <= rooms <= 3", 0.0),
        ("1 <= rooms < enemies", 1.0),
        ("not rooms > 5 and enemies = 12 or zero", 1.0),
        ("order and true", 1.0),
        ("if(zero > 0, 1/zero, 5)", 5.0),
        ("zero == 0 or 1/zero > 1", 1.0),
        ("clamp(enemies, 0, 10) + MIN(3; 1; 2) + max(1, 2) + mean(1, 2, 6) + lerp(10, 20, 0.25)", 28.5),
        ("floor(2.7) + ceil(2.1) + round(2.5) + abs(-1) + sqrt(16) + log2(8) + sign(-3) + pow(2, 3)", 23.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn what_is_not_finite_is_missing_and_stays_so() {
    for text in ["1/zero", "1/(1/zero)", "min(1/zero, 3)", "max(3, sqrt(-1))", "ln(0) < 1", "(0/0)^0", "not 5 % 0"] {
        assert!(value(text).is_nan(), "{text}");
    }
}

#[test]
fn an_error_points_at_its_cause() {
    let deep = format!("{}1{}", "(".repeat(65), ")".repeat(65));
    for (text, at, words) in [
        ("enemies / romos", 10, "did you mean `rooms`"),
        ("rusher-novise.deaths", 0, "did you mean `rusher-novice.deaths`"),
        ("sqr(4)", 0, "did you mean `sqrt`"),
        ("2 * clamp(1, 2)", 4, "clamp(x, low, high)"),
        ("2 * (1 + 3", 4, "never closed"),
        ("1 + 3)", 5, "closes nothing"),
        ("rooms enemies", 6, "operator is missing"),
        ("1,5", 1, "as in 1.5"),
        ("rooms +", 7, "ends where"),
        ("3x", 0, "not a number"),
        (" ", 1, "empty"),
        (&deep, 65, "limit of 64"),
        (&"1+".repeat(1001), 2000, "limit of 2000"),
    ] {
        let error = Expression::parse(text, &NAMES).unwrap_err();
        assert!(error.span.start == at && error.message.contains(words), "{text}: {error:?}");
    }
    assert_eq!(value(&deep[1..deep.len() - 1]), 1.0);
    assert_eq!(value(&["1"; 1000].join("+")), 1000.0);
}

#[test]
fn a_rename_rewrites_only_the_variable_and_brackets_it_where_needed() {
    let replaced = |text, from: &str| {
        with_names_replaced(text, |name| NAMES.contains(&name), |name| (name == from).then(|| NAMES[4].into()))
    };
    let renamed = replaced("rooms + rusher-novice.deaths*rusher-novice.deaths", NAMES[3]);
    assert_eq!(renamed, "rooms + [units.Dark [K]].health]*[units.Dark [K]].health]");
    assert_eq!(value(&renamed), 90_004.0);
    assert_eq!(
        replaced("(typo-gone.cost + [gone.cost", "gone.cost"),
        "(typo-[units.Dark [K]].health] + [[units.Dark [K]].health]"
    );
    assert_eq!(replaced("rusher-novice.deaths", "novice.deaths"), "rusher-novice.deaths");
}

#[test]
fn any_text_gives_a_value_or_an_error_within_it() {
    let parts = ["(", ")", "[", "]", "-", "^", "<", "=", ",", " ", "1", "e", ".", "é", "≤", "rooms", "min", "not", "!"];
    let mut stream = Stream::new(0);
    for _ in 0..20_000 {
        let text: String = (0..stream.below(9)).map(|_| parts[stream.below(parts.len() as u64) as usize]).collect();
        match Expression::parse(&text, &NAMES) {
            Ok(expression) => assert!(!expression.evaluate(|variable| VALUES[variable]).is_infinite(), "{text}"),
            Err(error) => assert!(text.get(error.span).is_some(), "{text}"),
        }
    }
}
