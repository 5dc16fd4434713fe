//! What a move is worth: the lead in HP that one use of it gives, over wasting that turn.

use levelwright_core::{ColumnBounds, ContestInfo, Entrant, Metric, Round, Span};

use super::{Arena, Bout, plain_move};
use crate::moves::MAX_POWER;
use crate::params::Rules;
use crate::record_tables::POWER;
use crate::{Action, Battle, Bot, Category, Event, Move, Npc, NpcGenerator, PLAYER};

const BASE_STAT: u32 = 80;
/// The power of the attacks that both fighters use in the other turns.
const PLAIN_POWER: u32 = 60;
/// A duel lasts one of these numbers of turns. The longer it is, the more a boost or an ailment gives.
const LENGTHS: [u32; 3] = [2, 3, 4];
const OPPONENT: usize = 1;

pub(super) fn describe(arena: &Arena) -> ContestInfo {
    let help = "Two even fighters duel for 2 to 4 turns. One opens with the move, with no same-type bonus, against \
        each type in turn, and then the greedy bot uses plain attacks of power 60. This is the HP that it deals, \
        drains and is spared, beyond what it would if it had wasted the first turn.";
    let mut info = arena.info(Metric::bot_played("hp_gained", "HP gained per use", "% of HP", help), &[POWER]);
    for (entry, row) in info.entries.iter_mut().zip(arena.rows()) {
        if let Err(why) = arena.game_data().move_at(row) {
            *entry = Entrant::SitsOut(format!("it is not a valid move: {why}"));
        }
    }
    ContestInfo { bounds: vec![ColumnBounds { column: POWER, within: Span::new(1.0, MAX_POWER.into()) }], ..info }
}

/// Returns each row's result in each bout.
pub(super) fn play(arena: &Arena, round: &Round<NpcGenerator>, bouts: &[Bout]) -> Vec<Vec<f64>> {
    let level = round.params.enemies.level;
    let moves = [(Category::Status, 0), (Category::Physical, PLAIN_POWER), (Category::Special, PLAIN_POWER)];
    let mut user = arena.plain_fighter(
        None,
        level,
        BASE_STAT,
        moves.map(|(category, power)| plain_move(None, category, power)).into(),
    );
    let duels: Vec<Duel> = (round.seed as usize % LENGTHS.len()..)
        .zip(bouts)
        .map(|(nth, bout)| Duel::new(arena, level, bout, LENGTHS[nth % LENGTHS.len()]))
        .collect();
    let wasted: Vec<f64> = duels.iter().map(|duel| duel.lead(arena, &user)).collect();
    let mut gains = |opener: &Move| {
        user.moves[0].clone_from(opener);
        duels.iter().zip(&wasted).map(|(duel, wasted)| duel.lead(arena, &user) - wasted).collect()
    };
    let results = arena.rows().map(|row| match arena.game_data().move_at(row) {
        Ok(opener) if !round.cancel.is_cancelled() => gains(opener),
        _ => vec![0.0; bouts.len()],
    });
    results.collect()
}

struct Duel<'a> {
    bout: &'a Bout<'a>,
    opponent: Npc,
    turns: u32,
}

impl<'a> Duel<'a> {
    fn new(arena: &Arena, level: u32, bout: &'a Bout<'a>, turns: u32) -> Self {
        let moves = vec![plain_move(None, bout.category, PLAIN_POWER)];
        Self { bout, opponent: arena.opponent(bout, level, BASE_STAT, moves), turns }
    }

    /// Returns the HP that the opponent loses less the HP that the user loses, in percent of full HP. The user opens
    /// with its first move. Its last turn stands for the winning blow, which a slower opponent does not answer.
    fn lead(&self, arena: &Arena, user: &Npc) -> f64 {
        let rules = Rules { turn_limit: self.turns, ..arena.generator.rules };
        let mut battle = Battle::between(&[user, &self.opponent], rules, &arena.generator.damage, self.bout.stream);
        let (mut lead, mut stream) = (0_i64, self.bout.stream);
        for turn in 1..=self.turns {
            // Both are healed between turns so that neither falls, but the user is left room for what it drains.
            battle.fighter_mut(PLAYER).hp = user.stats.hp * 2 / 3;
            battle.fighter_mut(OPPONENT).hp = self.opponent.stats.hp;
            let action = match turn {
                1 => Action::Move { slot: 0, target: OPPONENT },
                _ => Bot::Greedy.choose_among(&battle, 1..user.moves.len(), &mut stream),
            };
            let (mut has_moved, mut is_won) = (false, false);
            battle.step(action, &mut |fighter, event| {
                let lost = match event {
                    Event::Hit { damage, .. } | Event::Suffered { damage, .. } if !is_won => i64::from(damage),
                    Event::Healed { points } => -i64::from(points),
                    _ => 0,
                };
                lead += if fighter == PLAYER { -lost } else { lost };
                has_moved |= fighter == PLAYER && matches!(event, Event::Used { .. });
                is_won |= turn == self.turns && has_moved && matches!(event, Event::Hit { .. });
            });
        }
        100.0 * lead as f64 / f64::from(user.stats.hp)
    }
}
