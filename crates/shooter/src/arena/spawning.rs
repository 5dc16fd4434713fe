//! The enemies that come during a play, from nests and summoners, and what the dead leave behind.

use levelwright_core::{Key, Stream, is_same_name};

use super::{Arena, Foe, Ground, Loot, LootKind, Upgrade, ticks_in};
use crate::TICK;
use crate::dungeon::{Enemy, Position};
use crate::species::Summons;

impl Arena {
    pub(super) fn add_foe(&mut self, enemy: Enemy) -> &mut Foe {
        let (id, cause) = (self.next_foe_id, self.ledger.cause_named(&enemy.species));
        let is_quarry = self.quarry_tag.as_ref().is_some_and(|tag| enemy.traits().has_tag(tag));
        self.has_summoners |= enemy.traits().summons.is_some();
        let stream = self.root_stream.branch(const { Key::new("foes") }).nth(id as usize);
        self.next_foe_id += 1;
        self.waking.forget();
        let foe = self.foes.push_mut(Foe::new(id, enemy, cause, self.difficulty as f32, stream));
        foe.is_quarry = is_quarry;
        foe
    }

    fn open_tiles_beside(&self, at: Position) -> impl Iterator<Item = Position> {
        let map = &self.scenery.map;
        // A neighbour past the top or left edge has wrapped round.
        at.neighbours()
            .into_iter()
            .filter(|at| at.x.max(at.y) < u16::MAX && map.ground(map.cell_of(*at)) == Ground::Open)
    }

    /// Each nest puts an enemy on open ground beside it.
    pub(super) fn spawn_from_nests(&mut self) {
        if !self.tick.is_multiple_of(ticks_in(self.rules.arena.nest_interval)) {
            return;
        }
        for nest in self.scenery.nests.clone() {
            let beside = self.open_tiles_beside(self.scenery.map.position(nest)).next();
            if let Some(at) = beside.filter(|_| self.foes.len() < self.most_foes) {
                let stream =
                    self.root_stream.branch(const { Key::new("nests") }).nth(nest.index()).nth(self.tick as usize);
                self.add_foe(self.rules.bestiary.spawn(0, at, stream));
            }
        }
    }

    pub(super) fn summon(&mut self) {
        for index in 0..self.foes.len() {
            let foe = &mut self.foes[index];
            let Some(summons) = foe.enemy.traits().summons.as_ref().filter(|_| foe.watching_seconds.is_some()) else {
                continue;
            };
            foe.summoning_seconds += TICK;
            if f64::from(foe.summoning_seconds) >= summons.delay {
                let summons = summons.clone();
                foe.summoning_seconds = 0.0;
                self.call_up(index, &summons);
            }
        }
    }

    fn call_up(&mut self, summoner: usize, Summons { species, count, limit, .. }: &Summons) {
        let (id, map) = (self.foes[summoner].id, &self.scenery.map);
        let here = map.position(map.cell_at(self.foes[summoner].body.at));
        let tiles: Vec<Position> = self.open_tiles_beside(here).chain([here]).collect();
        let alive = self.foes.iter().filter(|foe| foe.summoner == Some(id)).count();
        let room = (*limit as usize).saturating_sub(alive).min(self.most_foes.saturating_sub(self.foes.len()));
        for &at in tiles.iter().cycle().take(room.min(*count as usize)) {
            let mut stream = self.root_stream.branch(const { Key::new("summons") }).nth(self.next_foe_id as usize);
            let name = species.get(stream.below(species.len() as u64) as usize);
            let Some(species) = name.and_then(|name| self.rules.bestiary.find(name)) else { continue };
            let player = self.player.body.at;
            let foe = self.add_foe(self.rules.bestiary.spawn_of(species, at, stream));
            (foe.summoner, foe.last_saw_player) = (Some(id), Some(player));
        }
    }

    /// A summoned enemy leaves no gems, or a patient player could have any number.
    pub(super) fn leave_remains(&mut self, index: usize) {
        let foe = &self.foes[index];
        let (id, enemy, summoner, at) = (foe.id, foe.enemy.clone(), foe.summoner, foe.body.at);
        if enemy.stats.reward > 0 && summoner.is_none() {
            self.scenery.add_loot(Loot { at, kind: LootKind::Gems(enemy.stats.reward) });
        }
        let mut stream = self.root_stream.branch(const { Key::new("drops") }).nth(id as usize);
        if stream.chance(self.pursuit.rules.drop_chance / 100.0) {
            self.scenery.add_loot(Loot { at, kind: LootKind::PowerUp(Upgrade::of_kill(stream)) });
        }
        let Some(drops) = &enemy.traits().drops else { return };
        for (nth, name) in drops.things.iter().enumerate() {
            let mut stream = stream.nth(nth);
            if stream.chance(drops.chance / 100.0) {
                self.drop_thing(name, at, stream);
            }
        }
    }

    fn drop_thing(&mut self, name: &str, at: glam::Vec2, stream: Stream) {
        let built_in = [
            ("health", LootKind::Health),
            ("ammo", LootKind::Ammo),
            ("chest", LootKind::Chest),
            ("power_up", LootKind::PowerUp(Upgrade::of_kill(stream))),
        ];
        if let Some((_, kind)) = built_in.into_iter().find(|(word, _)| is_same_name(word, name)) {
            self.scenery.add_loot(Loot { at, kind });
        } else if let Some(own) = self.rules.own_kinds.iter().find(|own| is_same_name(own.kind.name(), name)) {
            let tile = self.scenery.map.position(self.scenery.map.cell_at(at));
            self.scenery.add_prop(own.object(tile));
        }
    }
}
