use levelwright_core::{Bots, Cancel, Generator, PlaySeed, Stream, TextKind};
use serde_json::json;

use super::{Fixture, NpcInputs, a_move, fighter, hp, idle, set, shipped_tables, strike};
use crate::battle::DAMAGE_COLUMN;
use crate::{Action, Battle, Bot, Encounter, Move, NpcGenerator};

fn with_damage(formula: &str) -> Fixture {
    let mut tables = shipped_tables();
    set(&mut tables, "battle.damage", formula);
    Fixture::with_tables(tables, NpcInputs::default())
}

fn duel(formula: &str, moves: Vec<Move>) -> Battle {
    let (generator, mut enemy) = (with_damage(formula).generator, fighter(vec![idle()]));
    (enemy.level, enemy.stats) = (7, [90, 11, 12, 13, 14, 15].into());
    let encounter = Encounter { npcs: vec![enemy], player: Some(fighter(moves).into()), tree: None };
    Battle::new(&encounter, generator.rules, &generator.damage, Stream::new(1)).unwrap()
}

#[test]
fn the_default_formula_gives_the_same_battles_and_metrics_when_it_is_interpreted() {
    let TextKind::Formula { default, .. } = DAMAGE_COLUMN.holds else { panic!("the column holds a formula") };
    let (built_in, interpreted) = (with_damage(""), with_damage(&format!("({default})")));
    for seed in 0..150 {
        let level = built_in.generator.encounter(&built_in.params(seed), &[]).unwrap();
        assert_eq!(built_in.generator.measure(&level), interpreted.generator.measure(&level));
        for bot in 0..Bot::ALL.len() {
            let play = |fixture: &Fixture| {
                let (play_seed, cancel) = (PlaySeed { seed, run: 0 }, Cancel::default());
                let tape = fixture.generator.record(&level, bot, play_seed, &cancel).unwrap();
                (fixture.generator.replay(&level, play_seed, &tape).unwrap(), tape.0)
            };
            assert_eq!(play(&built_in), play(&interpreted));
        }
    }
}

#[test]
fn a_hit_deals_what_the_formula_gives_and_nothing_if_that_is_negative_or_missing() {
    for (formula, lost) in [
        ("attack - defence - power", 38),
        ("level / 4", 12),
        ("target_hp / 2 + target_level", 52),
        ("if(physical, target_spe + target_spa, 0) + user_max_hp / 100", 29),
        ("-power", 0),
        ("power / 0", 0),
        ("10 ^ 300", 90),
    ] {
        let mut battle = duel(formula, vec![a_move(json!({"secondary": {"drain": 3}}))]);
        strike(&mut battle, 0);
        assert_eq!(90 - hp(&battle)[1], lost, "{formula}");
    }
}

#[test]
fn the_bots_plan_with_the_formula() {
    let moves = || vec![a_move(json!({"basePower": 30})), a_move(json!({"name": "Slam", "basePower": 60}))];
    for bot in [Bot::Greedy, Bot::Adaptive] {
        for (formula, slot) in [("power", 1), ("70 - power", 0)] {
            assert_eq!(bot.choose(&duel(formula, moves()), &mut Stream::new(0)), Action::Move { slot, target: 1 });
        }
    }
}

#[test]
fn an_unknown_name_in_the_formula_is_located() {
    let mut tables = shipped_tables();
    set(&mut tables, "battle.damage", "attack - defense");
    let error = NpcGenerator::new(&tables, &NpcInputs::default()).err().unwrap().to_string();
    assert!(["`battle.damage`", "column 10", "`defence`"].iter().all(|words| error.contains(words)), "{error}");
}

#[test]
fn a_formula_that_divides_by_zero_in_an_ordinary_hit_is_named() {
    let advice = |text| crate::battle::DamageFormula::parse(text).unwrap().advice();
    assert!(advice("power / (attack - defence)").is_some_and(|advice| advice.contains("all 50")));
    assert!(advice("power / physical").is_some() && advice("power * attack / (attack + defence)").is_none());
}
