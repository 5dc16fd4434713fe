//! The designer's own enemies and objects in play: blows, summons, phases, drops, traps, shops, goals and seals.

use crate::dungeon::own_objects::{self, OwnKind};
use levelwright_core::{Cancel, PlaySeed, Stream, Trail};

use super::{PISTOL, Recipe, dungeon, hold, recipe, start};
use crate::arena::{Arena, Button, LootKind, Outcome};
use crate::breakdown::Breakdown;
use crate::dungeon::{Dungeon, Goal, Object, Position, Seal};
use crate::game::Game;
use crate::gun_table;
use crate::species::{Bestiary, TABLE as SPECIES_TABLE};

const TABLES: &str = r#"(tables: {
    "species": [
        (name: "slime", attack: "strikes", health: 20, flee_health: 0, move_speed: 2, reward: 5, strike_damage: 10, strike_reach: 1, strike_wind_up: 0.5, strike_delay: 1),
        (name: "turret", stands_still: true, health: 40, accuracy: 1, vision: 12, attack_distance: 12, shot_damage: 7, tags: "machine"),
        (name: "king", tags: "Boss", health: 100, flee_health: 0, move_speed: 0, attack_distance: 0, vision: 12),
    ],
    "guns": [(name: "turret", fire_delay: 1, bullet_speed: 20, bullets_per_shot: 1, spread: 0, recoil: 0, burst: false, star: false)],
    "objects": [
        (name: "x", effect: "damage", amount: 10, delay: 1),
        (name: "m", effect: "slow", amount: 50),
        (name: "p", effect: "heal", amount: 30, price: 5, stock: 2),
        (name: "b", effect: "ammo", amount: 12),
    ],
})"#;

fn tables(settings: &str) -> Recipe {
    let mut recipe = recipe("");
    recipe.read(TABLES).unwrap();
    for setting in PISTOL.split_whitespace().chain(settings.split_whitespace()) {
        let (key, value) = setting.split_once('=').unwrap();
        recipe.set(key, value).unwrap();
    }
    recipe
}

/// `S`, `T` and `K` are the species by their initials, and the objects stand as their names. Walls close it above and below.
fn level(rows: &[&str], recipe: &Recipe) -> Dungeon {
    let wall = "#".repeat(rows[0].len());
    let rows = [&[&*wall], rows, &[&*wall]].concat();
    let bestiary = Bestiary::new(recipe.tables.table(&SPECIES_TABLE), recipe.tables.table(&gun_table::TABLE)).unwrap();
    let (mut level, own_kinds) = (dungeon(&rows, recipe, 0), OwnKind::all(recipe.tables.table(&own_objects::TABLE)));
    for (y, row) in rows.iter().enumerate() {
        for (x, symbol) in row.chars().enumerate() {
            let (at, id) = (Position::from_indices([x, y]), (y * 100 + x) as u32);
            let own = own_kinds.iter().find(|own| own.kind.name() == symbol.to_string());
            level.objects.extend(own.map(|own| Object { id, ..own.object(at) }));
            level
                .enemies
                .extend("STK".find(symbol).map(|species| bestiary.all()[species].spawn(id, at, Stream::new(id))));
        }
    }
    level
}

fn arena(rows: &[&str], settings: &str) -> Arena {
    let recipe = tables(settings);
    start(&level(rows, &recipe), &recipe, 0)
}

fn lost(arena: &Arena) -> f64 {
    arena.report().damage_taken
}

/// The end of one play by each bot.
fn plays(level: &Dungeon, recipe: &Recipe) -> Vec<Arena> {
    let game = Game::new(&recipe.tables).unwrap();
    (0..9).map(|bot| game.run(level, bot, PlaySeed { seed: 1, run: 0 }, &Cancel::default(), |_, _| {})).collect()
}

#[test]
fn a_slime_has_no_gun_and_its_blow_falls_after_the_wind_up() {
    let mut arena = arena(&["#@S.......>#"], "");
    // It reacts after 0.2 s, winds up for 0.5 s, and then rests for 1 s.
    hold(&mut arena, &[], 0.6);
    assert!(arena.foes[0].enemy.gun.is_none() && arena.foes[0].wind_up.is_some() && lost(&arena) == 0.0);
    hold(&mut arena, &[], 0.3);
    assert_eq!(lost(&arena), 10.0);
    hold(&mut arena, &[], 3.0);
    assert_eq!(lost(&arena), 30.0);
}

#[test]
fn a_blow_misses_a_player_who_leaves_during_the_wind_up() {
    let mut arena = arena(&["#>.......@S#"], "");
    hold(&mut arena, &[], 0.3);
    hold(&mut arena, &[Button::Left], 0.8);
    assert!(arena.foes[0].last_blow.is_some() && lost(&arena) == 0.0);
}

#[test]
fn a_turret_stays_on_its_tile_and_each_bullet_deals_the_damage_of_its_row() {
    let [mut quick, mut slow] = ["", "species.turret.shot_wind_up=1.5"].map(|aim| arena(&["#@.....T..>#"], aim));
    let at = quick.foes[0].body.at;
    hold(&mut quick, &[], 1.0);
    hold(&mut slow, &[], 1.6);
    assert_eq!((lost(&quick), lost(&slow), quick.foes[0].body.at), (7.0, 0.0, at));
    hold(&mut slow, &[], 0.6);
    assert_eq!(lost(&slow), 7.0);
}

#[test]
fn a_bullet_that_passes_a_small_enemy_hits_a_large_one() {
    let health_left = [0.64, 2.5].map(|size| {
        let mut arena = arena(&["#@.......>#", "#....K....#"], &format!("species.king.size={size}"));
        hold(&mut arena, &[Button::Fire], 1.0);
        arena.foes[0].body.health
    });
    assert!(health_left[0] == 100.0 && health_left[1] < 100.0, "{health_left:?}");
}

#[test]
fn a_summoner_keeps_to_its_limit_and_calls_only_while_it_sees_the_player() {
    let summons = "species.king.summons=slime species.king.summon_delay=1 species.king.summon_count=2 \
        species.king.summon_limit=3 species.slime.move_speed=0";
    let [mut seen, mut hidden] = ["#@......K.>#", "#@..+...K.>#"].map(|row| arena(&[row], summons));
    let counts = [0.9, 0.3, 1.0, 3.0].map(|seconds| {
        hold(&mut seen, &[], seconds);
        seen.foes.len()
    });
    hold(&mut hidden, &[], 5.0);
    assert_eq!((counts, hidden.foes.len()), ([1, 3, 4, 4], 1));
}

#[test]
fn the_second_phase_begins_below_its_share_of_health_and_only_once() {
    let phase = "species.turret.health=100 species.turret.phase_health=45 species.turret.phase_damage=2";
    let mut arena = arena(&["#@.....T..>#"], phase);
    let mut damages = Vec::new();
    while let Some(foe) = arena.foes.first() {
        damages.push((foe.body.health, foe.enemy.gun.as_ref().unwrap().damage));
        hold(&mut arena, &[Button::Fire], 0.1);
    }
    assert!(damages.iter().all(|&(health, damage)| damage == if health < 45.0 { 14.0 } else { 7.0 }), "{damages:?}");
    assert_eq!(damages.last().unwrap().1, 14.0);
}

#[test]
fn the_dead_leave_their_drops() {
    for (chance, drops) in [(100, 1), (0, 0)] {
        let settings = format!("species.king.drops=health,m species.king.drop_chance={chance}");
        let mut arena = arena(&["#@.....K..>#"], &settings);
        hold(&mut arena, &[Button::Fire], 5.0);
        let packs = arena.scenery.loot.iter().filter(|loot| loot.kind == LootKind::Health).count();
        assert_eq!((arena.foes.len(), packs, arena.scenery.props.len()), (0, drops, drops));
    }
}

#[test]
fn a_trap_hurts_once_in_each_delay_and_a_mine_only_once() {
    for (delay, damage) in [(1, 30.0), (0, 10.0)] {
        let mut arena = arena(&["#@x#>#"], &format!("objects.x.delay={delay}"));
        hold(&mut arena, &[Button::Right], 2.6);
        assert_eq!(lost(&arena), damage);
    }
}

#[test]
fn mud_slows_the_player_by_its_amount() {
    let walked = ["#@..........>#", "#@mmmmmmmmmm>#"].map(|row| {
        let mut arena = arena(&[row], "");
        hold(&mut arena, &[Button::Right], 0.5);
        let from = arena.player.body.at.x;
        hold(&mut arena, &[Button::Right], 1.0);
        arena.player.body.at.x - from
    });
    assert!((walked[1] / walked[0] - 0.5).abs() < 0.01, "{walked:?}");
}

#[test]
fn a_ware_is_sold_for_its_price_while_it_helps_and_is_in_stock() {
    let mut arena = arena(&["#@p#>#"], "");
    let buy = |arena: &mut Arena| {
        hold(arena, &[Button::Right, Button::OpenChest], 0.5);
        hold(arena, &[], 1.0);
        (arena.player.body.health, arena.player.gems)
    };
    arena.player.gems = 17;
    assert_eq!(buy(&mut arena), (100.0, 17));
    arena.player.body.health = 10.0;
    hold(&mut arena, &[Button::Right], 1.0);
    assert_eq!([buy(&mut arena), buy(&mut arena), buy(&mut arena)], [(40.0, 12), (70.0, 7), (70.0, 7)]);
}

#[test]
fn a_box_of_ammo_is_taken_in_passing() {
    let mut arena = arena(&["#@.b.#>#"], "");
    arena.player.body.trigger.spare = 0;
    hold(&mut arena, &[Button::Right], 2.0);
    assert_eq!(arena.player.body.trigger.spare, 12);
}

#[test]
fn bots_walk_round_a_trap_that_they_see_and_into_one_that_is_hidden() {
    let rows = ["#...........#", "#@....x....>#", "#...........#"];
    let damage = |settings| {
        let recipe = tables(settings);
        plays(&level(&rows, &recipe), &recipe).iter().map(lost).collect::<Vec<_>>()
    };
    assert_eq!(damage(""), [0.0; 9]);
    // The first three are the rushers, which take the straight way.
    assert_eq!(damage("objects.x.hidden=yes")[..3], [10.0; 3]);
}

#[test]
fn a_hurt_bot_buys_a_potion_with_the_gems_of_a_kill() {
    let recipe = tables("objects.x.amount=40 objects.x.delay=0 species.slime.move_speed=0");
    let fighter = plays(&level(&["#@.x....S....p......>#"], &recipe), &recipe).pop().unwrap();
    assert_eq!((fighter.player.body.health, fighter.player.gems), (90.0, 0));
}

#[test]
fn with_a_boss_to_kill_the_exit_does_nothing_and_every_bot_finds_it() {
    let recipe = tables("species.turret.attack_distance=0");
    for (goal, tag, survivor) in [(Goal::KillBoss, None, "turret"), (Goal::KillTagged, Some("MACHINE"), "king")] {
        let (quarry, other) = if tag.is_none() { ('K', 'T') } else { ('T', 'K') };
        let mut level = level(&[&format!("#{other}#@>..+....+...{quarry}#")], &recipe);
        (level.rules.goal, level.goal_tag) = (goal, tag.map(str::to_owned));
        for end in plays(&level, &recipe) {
            let left: Vec<&str> = end.foes.iter().map(|foe| &*foe.enemy.species).collect();
            assert_eq!((end.outcome, left), (Some(Outcome::Completed), vec![survivor]));
        }
    }
}

/// The player has just walked into a room that seals, with the king in it.
fn sealed_in(settings: &str) -> Arena {
    let recipe = tables(settings);
    let mut arena = start(&Dungeon { seal: Seal::Fights, ..level(&["#@+......K+>#"], &recipe) }, &recipe, 0);
    hold(&mut arena, &[Button::Right], 1.0);
    assert_eq!(arena.sealed_doors().count(), 2);
    arena
}

#[test]
fn a_sealed_room_holds_the_player_until_it_is_cleared() {
    let mut arena = sealed_in("");
    hold(&mut arena, &[Button::Left], 2.0);
    assert!(arena.player.body.at.x > 3.0);
    hold(&mut arena, &[Button::Fire], 5.0);
    hold(&mut arena, &[Button::Right], 4.0);
    assert_eq!(arena.outcome, Some(Outcome::Completed));
}

#[test]
fn a_seal_breaks_for_a_player_with_no_ammo_or_no_way_to_hurt_anything() {
    let mut unarmed = sealed_in("species.king.health=100000");
    unarmed.player.body.trigger.spare = 0;
    hold(&mut unarmed, &[Button::Fire], 15.0);
    assert!(unarmed.player.body.trigger.is_spent() && unarmed.sealed_cells().is_none());

    let mut stuck = sealed_in("arena.seal_limit=10");
    hold(&mut stuck, &[], 9.0);
    assert!(stuck.sealed_cells().is_some());
    hold(&mut stuck, &[], 1.5);
    hold(&mut stuck, &[Button::Right], 4.0);
    assert_eq!(stuck.outcome, Some(Outcome::Completed));
}

#[test]
fn no_bot_is_trapped_with_an_enemy_that_it_cannot_kill() {
    let recipe = tables("species.king.health=100000");
    let rows = ["#..#........#..#", "#@.+.....K..+.>#", "#..#........#..#"];
    for end in plays(&Dungeon { seal: Seal::Fights, ..level(&rows, &recipe) }, &recipe) {
        assert_eq!(end.outcome, Some(Outcome::Completed));
    }
}

#[test]
fn damage_and_deaths_are_put_down_to_their_room_and_their_cause() {
    let recipe = tables("objects.x.delay=0 species.turret.shot_damage=45");
    let level = level(&["#@x.+..#>#", "#####..T.#"], &recipe);
    let (mut arena, mut trail) = (start(&level, &recipe, 0), Trail::default());
    hold(&mut arena, &[Button::Right], 2.0);
    hold(&mut arena, &[Button::Down], 8.0);
    arena.account(&mut trail);
    let Breakdown { rooms, species, .. } = Breakdown::of(&level, [&trail]);
    assert_eq!(rooms.iter().map(|room| room.damage).collect::<Vec<_>>(), [10.0, 90.0]);
    let shares: Vec<_> = species.iter().map(|(name, share)| (&**name, share.damage, share.deaths)).collect();
    assert_eq!(shares, [("turret", 90.0, 1), ("x", 10.0, 0)]);
}
