//! What a move does: damage, drain, ailments and stages, and the affixes that answer them.

use super::damage::Hit;
use super::setup::Attack;
use super::{Battle, Event, PLAYER, Watcher};
use crate::moves::MAX_STAGES;
use crate::{Affix, Ailment, Stat, Target};

impl Battle {
    /// Returns the damage of a hit, before it is rounded down.
    pub(super) fn damage(&self, user: usize, attack: &Attack, target: usize, roll: f64) -> f64 {
        if !attack.is_damaging {
            return 0.0;
        }
        let is_in_domain = attack.domains != 0
            && (0..self.fighters.len()).any(|ally| attack.domains >> ally & 1 == 1 && self.fighters[ally].stands());
        self.setup.damage.of(&Hit {
            user: &self.fighters[user],
            target: &self.fighters[target],
            level: self.setup.profiles[user].level,
            target_level: self.setup.profiles[target].level,
            is_physical: attack.is_physical,
            power: attack.power,
            roll,
            type_factor: attack.matchups[target],
            same_type_bonus: attack.same_type_bonus,
            is_in_domain,
        })
    }

    pub(super) fn strike(&mut self, user: usize, attack: &Attack, target: usize, watcher: &mut impl Watcher) {
        // Every move makes the same draws, so that players who differ in one choice get the same rolls after it.
        let [aim, roll, ailment_roll, boost_roll] = std::array::from_fn(|_| self.stream.unit());
        let damage = self.damage(user, attack, target, 0.85 + 0.15 * roll) as u32;
        if aim >= attack.accuracy && !attack.is_on_user {
            watcher(user, Event::Missed);
            if self.has(target, Affix::CounterAttack) && damage >= 2 {
                watcher(target, Event::Triggered(Affix::CounterAttack));
                self.hit(user, damage / 2, 1.0, watcher);
            }
            return;
        }
        if attack.is_damaging {
            let dealt = self.share_hit(target, damage, attack.matchups[target], watcher);
            self.drain(user, dealt, attack.drain, watcher);
            if attack.matchups[target] == 0.0 {
                return;
            }
        }
        let receiver = if attack.is_on_user { user } else { target };
        if let Some(inflicts) = attack.inflicts.filter(|inflicts| ailment_roll * 100.0 < inflicts.chance.into()) {
            self.afflict(user, receiver, inflicts.ailment, 1 + (roll * 3.0) as u8, watcher);
        }
        for boost in attack.boosts.iter().filter(|boost| boost_roll * 100.0 < boost.chance.into()) {
            self.stage(if boost.target == Target::User { user } else { target }, boost.stat, boost.stages, watcher);
        }
    }

    /// Deals a hit, split among the linked enemies if the target has HealthLink. Returns the HP that were lost.
    pub(super) fn share_hit(&mut self, target: usize, damage: u32, factor: f64, watcher: &mut impl Watcher) -> u32 {
        let is_linked =
            |battle: &Self, other: usize| battle.has(other, Affix::HealthLink) && battle.fighters[other].stands();
        let linked = self.enemies().filter(|&enemy| is_linked(self, enemy)).count() as u32;
        if target == PLAYER || !is_linked(self, target) || linked < 2 || damage == 0 {
            return self.hit(target, damage, factor, watcher);
        }
        watcher(target, Event::Triggered(Affix::HealthLink));
        let mut dealt = 0;
        for enemy in 1..self.setup.profiles.len() {
            if is_linked(self, enemy) {
                let left_over = if enemy == target { damage % linked } else { 0 };
                dealt += self.hit(enemy, damage / linked + left_over, factor, watcher);
            }
        }
        dealt
    }

    fn hit(&mut self, target: usize, damage: u32, factor: f64, watcher: &mut impl Watcher) -> u32 {
        let hp = self.fighters[target].hp;
        let endures = damage >= hp && self.is_ready(target, Affix::Sturdy);
        let damage = damage.min(hp - u32::from(endures));
        watcher(target, Event::Hit { damage, factor });
        if endures {
            self.spend(target, Affix::Sturdy, watcher);
        }
        self.lose(target, damage, watcher);
        damage
    }

    /// `points` must not exceed the fighter's HP.
    pub(super) fn lose(&mut self, index: usize, points: u32, watcher: &mut impl Watcher) {
        self.fighters[index].hp -= points;
        let fighter = self.fighters[index];
        if !fighter.stands() {
            watcher(index, Event::Fell);
            for ally in (1..self.setup.profiles.len()).filter(|_| index != PLAYER) {
                if self.is_ready(ally, Affix::Avenger) {
                    self.spend(ally, Affix::Avenger, watcher);
                    self.fighters[ally].hp = self.fighters[ally].hp * 3 / 2;
                    self.enrage(ally);
                }
            }
        } else if 2 * fighter.hp <= fighter.stats.hp && self.is_ready(index, Affix::Evolve) {
            self.spend(index, Affix::Evolve, watcher);
            self.fighters[index].stats = self.setup.profiles[index].evolved;
            if fighter.has_spent(Affix::Avenger) {
                self.enrage(index);
            }
            self.fighters[index].hp = self.fighters[index].stats.hp * 3 / 4;
        }
    }

    fn enrage(&mut self, avenger: usize) {
        let stats = &mut self.fighters[avenger].stats;
        (stats.hp, stats.spe) = (stats.hp * 3 / 2, stats.spe * 3 / 2);
    }

    fn drain(&mut self, user: usize, dealt: u32, percent: u32, watcher: &mut impl Watcher) {
        if percent == 0 || dealt == 0 {
            return;
        }
        let steals = self.has(user, Affix::Lifesteal);
        let points = dealt * (percent + if steals { 50 } else { 0 }) / 100;
        if steals {
            watcher(user, Event::Triggered(Affix::Lifesteal));
        }
        self.heal(user, points, watcher);
        if user != PLAYER && self.has(user, Affix::Medic) && self.enemies().nth(1).is_some() {
            watcher(user, Event::Triggered(Affix::Medic));
            (1..self.setup.profiles.len())
                .filter(|&ally| ally != user)
                .for_each(|ally| self.heal(ally, points, watcher));
        }
    }

    pub(super) fn heal(&mut self, index: usize, points: u32, watcher: &mut impl Watcher) {
        let fighter = &mut self.fighters[index];
        let points = points.min(fighter.stats.hp - fighter.hp);
        if points > 0 && fighter.stands() {
            fighter.hp += points;
            watcher(index, Event::Healed { points });
        }
    }

    pub(super) fn afflict(
        &mut self,
        sender: usize,
        mut receiver: usize,
        ailment: Ailment,
        sleep: u8,
        watcher: &mut impl Watcher,
    ) {
        if receiver != sender && self.has(receiver, Affix::ReverseAilment) && self.fighters[receiver].stands() {
            watcher(receiver, Event::Triggered(Affix::ReverseAilment));
            receiver = sender;
        }
        let fighter = &mut self.fighters[receiver];
        if fighter.ailment.is_none() && fighter.stands() {
            (fighter.ailment, fighter.sleep) = (Some(ailment), sleep);
            watcher(receiver, Event::Afflicted(ailment));
        }
    }

    pub(super) fn stage(&mut self, index: usize, stat: Stat, stages: i8, watcher: &mut impl Watcher) {
        let fighter = &mut self.fighters[index];
        let before = fighter.stages[stat as usize];
        let after = before.saturating_add(stages).clamp(-MAX_STAGES, MAX_STAGES);
        if after != before && fighter.stands() {
            fighter.stages[stat as usize] = after;
            watcher(index, Event::Staged { stat, stages: after - before });
        }
    }

    fn has(&self, index: usize, affix: Affix) -> bool {
        self.setup.profiles[index].has(affix)
    }

    /// Returns whether a fighter is standing and has a single-use affix that it has not used.
    pub(super) fn is_ready(&self, index: usize, affix: Affix) -> bool {
        self.has(index, affix) && self.fighters[index].stands() && !self.fighters[index].has_spent(affix)
    }

    fn spend(&mut self, index: usize, affix: Affix, watcher: &mut impl Watcher) {
        self.fighters[index].spent |= 1 << affix as u16;
        watcher(index, Event::Triggered(affix));
    }
}
