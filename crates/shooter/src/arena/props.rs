//! The designer's own objects that have an effect: traps, pick-ups and a shop's wares.

use glam::Vec2;

use super::ledger::{Blow, Cause};
use super::rules::PlayerStats;
use super::{ARMS_LENGTH, Arena, Cell, Loot, LootKind, Player, STEP_COST, Scenery, Upgrade, centre_of, ticks_in};
use crate::dungeon::{Effect, EffectKind, Object, ObjectKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    pub object: Object,
    pub effect: Effect,
    /// How often it can still act.
    pub stock: u32,
    /// Whether the player can see it.
    pub is_known: bool,
    ready_at: u32,
}

impl Prop {
    /// Whether it would do the player any good now.
    pub(crate) fn helps(&self, player: &Player, stats: &PlayerStats, tick: u32) -> bool {
        let has_use = match self.effect.kind {
            EffectKind::Heal => player.body.health < player.body.full_health,
            EffectKind::Ammo => player.body.trigger.spare < stats.max_ammo,
            EffectKind::Upgrade => true,
            EffectKind::None | EffectKind::Damage | EffectKind::Slow => false,
        };
        has_use && self.stock > 0 && tick >= self.ready_at && player.gems >= self.effect.price
    }

    /// What a way over its tile costs a player who knows of it, beside the step itself.
    fn toll(&self) -> u32 {
        let steps = match self.effect.kind {
            _ if !self.is_known || self.stock == 0 => 0.0,
            EffectKind::Damage => (1.5 * self.effect.amount as f32).min(60.0),
            _ => 1.0 / self.effect.speed_kept() - 1.0,
        };
        (steps * STEP_COST as f32).ceil() as u32
    }
}

impl Scenery {
    /// An object without an effect is left out.
    pub(super) fn add_prop(&mut self, object: Object) {
        let Some(effect) = object.effect else { return };
        let (index, at) = (self.props.len(), object.at);
        self.props.push(Prop { object, effect, stock: effect.stock, is_known: !effect.hidden, ready_at: 0 });
        if effect.is_trap() {
            // Two puddles on one tile are one puddle.
            let traps = self.traps.entry(self.map.cell_of(at)).or_default();
            traps.retain(|&other| self.props[other].object.kind != self.props[index].object.kind);
            traps.push(index);
            self.update_toll(self.map.cell_of(at));
        } else {
            self.add_loot(Loot { at: centre_of(at), kind: LootKind::Ware(index) });
        }
    }

    fn update_toll(&mut self, cell: Cell) {
        self.map.set_toll(cell, self.traps[&cell].iter().map(|&index| self.props[index].toll()).sum());
    }

    /// The share of their speed that a player keeps at a point.
    #[inline]
    pub(super) fn speed_kept(&self, at: Vec2) -> f32 {
        let traps = self.traps.get(&self.map.cell_at(at)).into_iter().flatten();
        traps.map(|&index| self.props[index].effect.speed_kept()).fold(1.0, f32::min)
    }

    /// The ware with a price that pressing the key for chests would buy, which is the nearest within reach.
    pub fn ware_at_hand(&self, at: Vec2) -> Option<&Prop> {
        let wares = self.loot_near(at, ARMS_LENGTH).filter_map(|(_, loot)| match loot.kind {
            LootKind::Ware(index) if self.props[index].effect.price > 0 => Some((at.distance(loot.at), index)),
            _ => None,
        });
        let (distance, index) = wares.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        (distance <= ARMS_LENGTH).then(|| &self.props[index])
    }
}

impl Arena {
    /// Sets off the traps under the player. A roll passes over them.
    pub(super) fn spring_traps(&mut self) {
        let cell = self.scenery.map.cell_at(self.player.body.at);
        let Some(traps) = self.scenery.traps.get(&cell).filter(|_| !self.player.is_rolling()).cloned() else { return };
        let has_arrived = self.scenery.map.cell_at(self.player.body.was_at) != cell;
        for index in traps {
            let (cause, trap) = (self.cause_of_prop(index), &mut self.scenery.props[index]);
            trap.is_known = true;
            if trap.effect.kind == EffectKind::Slow {
                self.ledger.of(cause).count += u32::from(has_arrived);
            } else if trap.stock > 0 && self.tick >= trap.ready_at {
                trap.ready_at = self.tick + ticks_in(trap.effect.delay as f32);
                trap.stock = u32::from(trap.effect.delay > 0.0);
                let damage = trap.effect.amount as f32;
                self.ledger.of(cause).count += 1;
                self.hurt_player(&[Blow { cause, damage }]);
            }
        }
        self.scenery.update_toll(cell);
    }

    /// Uses a ware if it helps, and if the player pays any price. Returns whether it is used up.
    pub(super) fn use_ware(&mut self, index: usize, pays: bool) -> bool {
        let (ware, player, stats) = (&self.scenery.props[index], &mut self.player, &self.rules.player);
        let is_chosen =
            || pays && self.scenery.ware_at_hand(player.body.at).is_some_and(|near| std::ptr::eq(near, ware));
        if !ware.helps(player, stats, self.tick) || ware.effect.price > 0 && !is_chosen() {
            return false;
        }
        let Effect { kind, amount, price, delay, .. } = ware.effect;
        player.gems -= price;
        match kind {
            EffectKind::Heal => {
                player.body.heal(amount as f32);
                self.tally.health_packs += 1;
            }
            EffectKind::Ammo => {
                player.body.trigger.spare = (player.body.trigger.spare + amount as u32).min(stats.max_ammo);
                self.tally.ammo_packs += 1;
            }
            _ => {
                let stream =
                    self.root_stream.nth(self.scenery.map.cell_of(ware.object.at).index()).nth(ware.stock as usize);
                player.upgrade(Upgrade::of_chest(stream), amount as f32 / 100.0, stats, self.tick);
                self.tally.chests_opened += 1;
            }
        }
        let (cause, ware) = (self.cause_of_prop(index), &mut self.scenery.props[index]);
        // One press of the key must not empty a stock.
        (ware.stock, ware.ready_at) = (ware.stock - 1, self.tick + ticks_in((delay as f32).max(0.3)));
        self.ledger.of(cause).count += 1;
        ware.stock == 0
    }

    fn cause_of_prop(&mut self, index: usize) -> Cause {
        match &self.scenery.props[index].object.kind {
            ObjectKind::Own(name) => self.ledger.cause_named(name),
            built_in => self.ledger.cause_named(&built_in.name().into()),
        }
    }
}
