//! Each test plays the same battle with an affix and without it.

use serde_json::json;

use super::super::{Affix, Ailment, Npc, PLAYER};
use super::{a_move, battle, fighter, hp, idle, losses, strike, with};

fn both<T>(affix: Affix, outcome: impl Fn(Option<Affix>) -> T) -> [T; 2] {
    [outcome(Some(affix)), outcome(None)]
}

fn hitter(power: u32) -> Npc {
    fighter(vec![a_move(json!({"basePower": power}))])
}

fn dummy() -> Npc {
    fighter(vec![idle()])
}

fn taking(factor: f64) -> Npc {
    Npc { damage_taken: [("Ember".to_owned(), factor)].into(), ..dummy() }
}

#[test]
fn health_link_shares_a_hit_among_the_linked() {
    let outcome = |affix| {
        [1, 2, 3].map(|index| losses(&hitter(50), &[with(affix, dummy()), with(affix, dummy()), dummy()], index))
    };
    assert_eq!(both(Affix::HealthLink, outcome), [[[10, 12], [10, 11], [0, 0]], [[20, 23], [0, 0], [0, 0]]]);
}

#[test]
fn domain_makes_strong_hits_neutral_and_strengthens_its_sides_moves_of_its_types() {
    assert_eq!(both(Affix::Domain, |affix| losses(&hitter(50), &[with(affix, taking(2.0))], 1)), [[20, 23], [40, 47]]);
    let host = |affix| with(affix, Npc { types: vec!["Ember".to_owned()], ..dummy() });
    assert_eq!(both(Affix::Domain, |affix| losses(&dummy(), &[host(affix), hitter(50)], PLAYER)), [[30, 35], [20, 23]]);
}

#[test]
fn medic_heals_its_allies_with_its_drain() {
    let leech = |affix| with(affix, fighter(vec![a_move(json!({"secondary": {"drain": 1}}))]));
    let outcome = |affix| {
        let mut battle = battle(hitter(50), vec![dummy(), leech(affix)], 0);
        strike(&mut battle, 0);
        hp(&battle)
    };
    let [healed, plain] = both(Affix::Medic, outcome);
    assert_eq!(healed[1], plain[1] + (100 - plain[PLAYER]) / 2);
}

#[test]
fn lifesteal_heals_a_further_half_of_the_damage() {
    let outcome = |affix| {
        let mut battle =
            battle(hitter(100), vec![with(affix, fighter(vec![a_move(json!({"secondary": {"drain": 1}}))]))], 0);
        strike(&mut battle, 0);
        hp(&battle)
    };
    let [stolen, plain] = both(Affix::Lifesteal, outcome);
    assert_eq!(stolen[1], plain[1] + (100 - plain[PLAYER]).div_ceil(2));
}

#[test]
fn avenger_gains_half_its_hp_and_speed_once_when_an_ally_falls() {
    let outcome = |affix| {
        let mut battle = battle(hitter(900), vec![dummy(), dummy(), with(affix, dummy())], 0);
        (1..=2).for_each(|target| drop(super::turn(&mut battle, super::Action::Move { slot: 0, target })));
        (hp(&battle), battle.fighters()[3].stats.spe)
    };
    assert_eq!(both(Affix::Avenger, outcome), [(vec![100, 0, 0, 150], 150), (vec![100, 0, 0, 100], 100)]);
}

#[test]
fn evolve_raises_base_stats_and_heals_to_three_quarters_once() {
    let outcome = |affix| {
        let mut battle = battle(hitter(150), vec![with(affix, dummy())], 0);
        strike(&mut battle, 0);
        let first = battle.fighters()[1];
        strike(&mut battle, 0);
        (first.stats.hp, first.stats.def, first.hp == 82, hp(&battle)[1] < 40)
    };
    // Base HP 40 becomes 50, and so HP 110, of which three quarters is 82. Base DEF 95 becomes 118, and so 123.
    assert_eq!(both(Affix::Evolve, outcome), [(110, 123, true, true), (100, 100, false, true)]);
}

#[test]
fn sturdy_survives_one_lethal_hit() {
    let outcome = |affix| {
        let mut battle = battle(hitter(900), vec![with(affix, dummy())], 0);
        [0; 2].map(|slot| (strike(&mut battle, slot), hp(&battle)[1]).1)
    };
    assert_eq!(both(Affix::Sturdy, outcome), [[1, 0], [0, 0]]);
}

#[test]
fn counter_attack_hurts_an_attacker_who_misses() {
    let clumsy = fighter(vec![a_move(json!({"accuracy": 0}))]);
    assert_eq!(
        both(Affix::CounterAttack, |affix| losses(&clumsy, &[with(affix, dummy())], PLAYER)),
        [[10, 11], [0, 0]]
    );
}

#[test]
fn reverse_weakness_swaps_weaknesses_and_resistances() {
    let outcome = |affix| [2.0, 0.5, 0.0].map(|factor| losses(&hitter(50), &[with(affix, taking(factor))], 1));
    assert_eq!(both(Affix::ReverseWeakness, outcome), [[[10, 11], [40, 47], [0, 0]], [[40, 47], [10, 11], [0, 0]]]);
}

#[test]
fn reverse_ailment_sends_an_ailment_back() {
    let outcome = |affix| {
        let poisoner = fighter(vec![a_move(json!({"secondary": {"status": {"chance": 100, "status": "psn"}}}))]);
        let mut battle = battle(poisoner, vec![with(affix, dummy())], 0);
        strike(&mut battle, 0);
        [PLAYER, 1].map(|index| battle.fighters()[index].ailment)
    };
    assert_eq!(both(Affix::ReverseAilment, outcome), [[Some(Ailment::Poison), None], [None, Some(Ailment::Poison)]]);
}
