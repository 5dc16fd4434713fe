//! The player that some logs describe, and what the adaptive bot changes about it between battles.

use levelwright_core::Properties;

use super::content::MAX_MOVES;
use super::stats::MAX_BASE;
use super::{Category, DamageFormula, Logs, Move, Nature, Npc, Stat, Stats, Target};
use crate::game_data::GameData;

/// Starting moves are about this strong.
const STARTING_POWER: u32 = 60;
const INDIVIDUAL_VALUE: u32 = 16;
/// A respec moves this many points between base stats, and only from a stat that has three times as many.
const SHIFT: u32 = 20;

/// Builds the player that the logs describe. Its level is set later, for each encounter.
pub(super) fn of_logs(logs: &Logs, game_data: &GameData) -> Npc {
    let mut moves: Vec<Move> = Vec::new();
    let mut learn = |candidate: Option<&Move>| {
        let is_new = |new: &&Move| {
            moves.len() < MAX_MOVES && moves.iter().all(|known| !known.name.eq_ignore_ascii_case(&new.name))
        };
        moves.extend(candidate.filter(is_new).cloned());
    };
    let starter = |element: &str| {
        let attacks = game_data.moves().filter(|one| one.is_damaging() && one.element.eq_ignore_ascii_case(element));
        attacks.min_by_key(|one| (one.category != logs.player_attack, one.power.abs_diff(STARTING_POWER)))
    };
    let used = || logs.player_moves_used.iter().filter_map(|name| game_data.find_move(name));
    let attack = if logs.player_attack == Category::Physical { Stat::Atk } else { Stat::Spa };
    let raises_attack = |one: &&Move| {
        one.target == Target::User && one.boosts.iter().any(|boost| boost.stat == attack && boost.stages > 0)
    };
    learn(used().find(|one| one.is_damaging()).or_else(|| logs.player_types.iter().find_map(|own| starter(own))));
    used().for_each(|one| learn(Some(one)));
    logs.player_types.iter().for_each(|own| learn(starter(own)));
    learn(
        game_data.moves().find(|one| logs.has_ailments && one.inflicts.is_some_and(|inflicts| inflicts.chance >= 100)),
    );
    learn(game_data.moves().find(raises_attack).filter(|_| !logs.has_ailments));
    game_data.elements.iter().for_each(|element| learn(starter(element)));
    if !moves.iter().any(Move::is_damaging) {
        moves.truncate(MAX_MOVES - 1);
        moves.push(game_data.moves().find(|one| one.is_damaging()).cloned().unwrap_or_else(bare_hands));
    }
    Npc {
        name: "Player".to_owned(),
        level: 1,
        types: logs.player_types.clone(),
        nature: Nature::NEUTRAL,
        base: logs.player_stats,
        evs: Stats::default(),
        ivs: Stats::each(|_| INDIVIDUAL_VALUE),
        stats: Stats::default(),
        moves,
        affixes: Vec::new(),
        damage_taken: game_data.damage_taken(&logs.player_types),
        properties: Properties::default(),
    }
}

/// Makes a fallback attack for tables that have none, which can happen when the enemies' moves are all pinned.
fn bare_hands() -> Move {
    let record = serde_json::json!({"name": "Bare Hands", "type": "", "category": "Physical", "power": STARTING_POWER});
    Move::of_record(&record).expect("it has every field that a move needs")
}

impl Logs {
    pub(super) fn describe(&mut self, player: &Npc) {
        self.set_player_stats(player.base);
        self.player_types.clone_from(&player.types);
        self.player_moves_used = player.moves.iter().map(|one| one.name.clone()).collect();
    }
}

/// Changes up to one move, one type and one pair of base stats, each as suits these enemies best.
pub(super) fn respec(player: &mut Npc, enemies: &[Npc], game_data: &GameData, damage: &DamageFormula) {
    let worth = |one: &Move| {
        enemies.iter().map(|enemy| damage.mean(player, one, enemy) / f64::from(enemy.stats.hp)).sum::<f64>()
    };
    let fresh =
        game_data.moves().filter(|new| new.is_damaging() && player.moves.iter().all(|known| known.name != new.name));
    let best = fresh.map(|new| (worth(new), new)).max_by(|a, b| a.0.total_cmp(&b.0));
    let worst = player.moves.iter().map(worth).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
    if let (Some((gain, new)), Some((index, loss))) = (best, worst)
        && gain > loss
    {
        player.moves[index] = new.clone();
    }

    let (mut trial, mut least) = (player.clone(), expected_hp_loss(player, enemies, damage));
    let types = player.types.clone();
    for (slot, element) in
        (0..types.len()).flat_map(|slot| game_data.elements.iter().map(move |element| (slot, element)))
    {
        if types.iter().all(|own| !own.eq_ignore_ascii_case(element)) {
            trial.types.clone_from(&types);
            trial.types[slot].clone_from(element);
            trial.damage_taken = game_data.damage_taken(&trial.types);
            keep_if_safer(player, &trial, enemies, damage, &mut least);
        }
    }

    let (mut trial, base) = (player.clone(), player.base);
    let shifts = Stat::ALL.iter().flat_map(|&from| Stat::ALL.iter().map(move |&to| (from, to)));
    for (from, to) in shifts.filter(|&(from, to)| from != to && base[from] >= 3 * SHIFT && base[to] + SHIFT <= MAX_BASE)
    {
        trial.base = base;
        (trial.base[from], trial.base[to]) = (base[from] - SHIFT, base[to] + SHIFT);
        trial.refresh();
        keep_if_safer(player, &trial, enemies, damage, &mut least);
    }
}

fn keep_if_safer(player: &mut Npc, trial: &Npc, enemies: &[Npc], damage: &DamageFormula, least: &mut f64) {
    let expected_hp_loss = expected_hp_loss(trial, enemies, damage);
    if expected_hp_loss < *least {
        *least = expected_hp_loss;
        player.clone_from(trial);
    }
}

/// Returns the share of its HP that the player would lose in beating each enemy in turn with its best move.
fn expected_hp_loss(player: &Npc, enemies: &[Npc], damage: &DamageFormula) -> f64 {
    let best =
        |user: &Npc, target: &Npc| user.moves.iter().map(|one| damage.mean(user, one, target)).fold(0.5, f64::max);
    let cost = |enemy: &Npc| {
        let turns = f64::from(enemy.stats.hp) / best(player, enemy) + f64::from(enemy.stats.spe >= player.stats.spe);
        turns * best(enemy, player)
    };
    enemies.iter().map(cost).sum::<f64>() / f64::from(player.stats.hp)
}
