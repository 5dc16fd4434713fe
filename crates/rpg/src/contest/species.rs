//! What a species is worth: how many opponents an enemy of that species beats before it falls.

use levelwright_core::{ContestInfo, Entrant, Error, Generator, Metric, Range, Round, Tables};

use super::{Arena, Bout, plain_move};
use crate::params::Rules;
use crate::record_tables::ELEMENT;
use crate::{Battle, Bot, Event, Fighter, MAX_BASE, Npc, NpcGenerator, PLAYER, Params, Pin, RecordTable, Stat};

/// The opponents' moves are weak, so that a species lasts long enough to show what it can do.
const OPPONENT_POWER: u32 = 40;
const TURN_LIMIT: u32 = 200;
/// The species fights on the enemies' side, where it picks its moves as it would in the game.
const ENEMY: usize = 1;

pub(super) fn describe(arena: &Arena, tables: &Tables, params: &Params) -> ContestInfo {
    let help = "The grammar makes an enemy of the species, with no affix. The greedy bot attacks it with one fresh \
        opponent after another, of each type in turn and with even stats of the median total. This is how many it \
        beats before it falls, counting a part of one by its HP. HP that it drains count as HP that it deals.";
    let strength = Metric::bot_played("opponents_beaten", "Opponents beaten", "opponents", help);
    let (mut info, has_own_type) = (arena.info(strength, Stat::NAMES), arena.generator.own.rulebook.mentions(ELEMENT));
    for (row, entrant) in info.entries.iter_mut().enumerate().filter(|(_, entrant)| **entrant == Entrant::Plays) {
        if let Err(error) = enemy_of(arena.generator, params, row, has_own_type) {
            *entrant = Entrant::SitsOut(format!("the grammar cannot make an enemy of it: {error}"));
        }
    }
    if uses_size(arena, tables, params) {
        return info;
    }
    let note = "This grammar gives every species the same total of base stats, so only a species' type and the \
        proportions of its stats count. Doubling all six changes nothing, so rebalancing trades the two \
        defences against the rest. That weakens a strong species, but does little for a weak one.";
    ContestInfo { notes: vec![note.to_owned()], levers: ["hp", "atk", "spa", "spe"].map(String::from).into(), ..info }
}

/// Returns whether a species with higher stats gives an enemy with higher ones, by trying two sizes of the first row.
fn uses_size(arena: &Arena, tables: &Tables, params: &Params) -> bool {
    let total = |stat: f64| {
        let mut tables = tables.clone();
        tables.table_mut(RecordTable::Species.schema()).rows.first_mut()?.cells.fill(Range::between(stat, stat));
        let generator = NpcGenerator::new(&tables, &arena.generator.own).ok()?;
        Some(enemy_of(&generator, params, 0, false).ok()?.base.total())
    };
    total(50.0).zip(total(100.0)).is_none_or(|(small, large)| large > small + small / 20)
}

/// Returns each row's result in each bout.
pub(super) fn play(arena: &Arena, round: &Round<NpcGenerator>, bouts: &[Bout]) -> Result<Vec<Vec<f64>>, Error> {
    let has_own_type = arena.generator.own.rulebook.mentions(ELEMENT);
    let rows = arena.rows().take_while(|_| !round.cancel.is_cancelled());
    let enemies: Vec<Result<Npc, Error>> =
        rows.map(|row| enemy_of(arena.generator, round.params, row.index, has_own_type)).collect();
    let mut sizes: Vec<(u32, u32)> = enemies.iter().flatten().map(|npc| (npc.base.total(), npc.level)).collect();
    sizes.sort_unstable();
    let Some(&(total, level)) = sizes.get(sizes.len() / 2) else {
        return enemies.into_iter().find_map(Result::err).map_or(Ok(vec![Vec::new(); arena.rows().count()]), Err);
    };
    let opponent = |bout: &Bout| {
        let moves = [bout.element, None].map(|element| plain_move(element, bout.category, OPPONENT_POWER));
        arena.opponent(bout, level, (total / 6).clamp(1, MAX_BASE), moves.into())
    };
    let opponents: Vec<Npc> = bouts.iter().map(opponent).collect();
    // A species that the grammar cannot make an enemy of beats nobody.
    let results = arena.rows().map(|row| match enemies.get(row.index) {
        Some(Ok(enemy)) => {
            bouts.iter().zip(&opponents).map(|(bout, other)| beaten(arena, enemy, other, bout)).collect()
        }
        _ => vec![0.0; bouts.len()],
    });
    Ok(results.collect())
}

/// Lets the grammar draw the first enemy of an encounter, with its species pinned to this row.
/// `has_own_type` says whether the grammar ties an enemy's type to its species.
fn enemy_of(generator: &NpcGenerator, params: &Params, row: usize, has_own_type: bool) -> Result<Npc, Error> {
    let rulebook = &generator.own.rulebook;
    let row = &rulebook.rows(RecordTable::Species)[row];
    let element = Some(&row.texts[0]).filter(|element| !element.is_empty() && has_own_type);
    let types = element.map(|element| vec![element.clone()]);
    let pin = Pin { npc: 1, name: Some(row.name.clone()), types, affixes: Some(Vec::new()), ..Pin::default() };
    let mut params = params.clone();
    params.enemies.enemy_count = 1;
    // A second attempt would give this row other luck than the rest.
    let drawn = generator.draw_up_to(1, &params, &[pin], &generator.own.logs, |_| ());
    Ok(drawn.map_err(|error| Error::invalid(rulebook.describe(&error)))?.npcs.swap_remove(0))
}

fn beaten(arena: &Arena, enemy: &Npc, opponent: &Npc, bout: &Bout) -> f64 {
    let rules = Rules { turn_limit: TURN_LIMIT, ..arena.generator.rules };
    let mut battle = Battle::between(&[opponent, enemy], rules, &arena.generator.damage, bout.stream);
    let (mut points, mut stream) = (0, bout.stream);
    while !battle.is_over() {
        let mut drained = 0;
        battle.step(Bot::Greedy.choose(&battle, &mut stream), &mut |fighter, event| match (fighter, event) {
            (PLAYER, Event::Hit { damage, .. } | Event::Suffered { damage, .. }) => points += damage,
            (ENEMY, Event::Healed { points }) => drained += points,
            _ => {}
        });
        // What it drains is counted and taken back, since a few lucky enemies would otherwise never fall.
        points += drained;
        battle.fighter_mut(ENEMY).hp = battle.fighters()[ENEMY].hp.saturating_sub(drained);
        if !battle.fighters()[PLAYER].stands() {
            *battle.fighter_mut(PLAYER) = Fighter::fresh(opponent.stats);
        }
    }
    f64::from(points) / f64::from(opponent.stats.hp)
}
