//! Puts the things of one rule on a site.

use std::collections::BTreeMap;
use std::sync::Arc;

use levelwright_core::{Key, Stream};

use super::area::{Bans, Condition, Furnished};
use super::rule::{Kit, Rule, Selection, Sort};
use super::table::{Landmark, Measure, Spot};
use super::terrain::Terrain;
use crate::dungeon::mask::Mask;
use crate::dungeon::{Enemy, Object, ObjectKind, Position, Site};
use crate::species::Species;

/// A budget counts as spent once this many enemies in a row cost more than is left.
const MAX_OVER_BUDGET: usize = 12;
const MAX_DEPTH_TRIES: usize = 40;

/// One of the sorts that a rule draws from.
pub(super) enum Candidate<'a> {
    Object { sample: Object, is_solid: bool },
    Enemy { species: &'a Species, weight: f64 },
}

impl Candidate<'_> {
    fn sort(&self) -> Sort<'_> {
        match self {
            Self::Object { sample, .. } => sample.into(),
            Self::Enemy { species, .. } => Sort::Enemy(&species.name),
        }
    }

    /// Whether it must stay out of the safe start.
    fn is_danger(&self) -> bool {
        match self {
            Self::Object { sample, .. } => sample.is_danger(),
            Self::Enemy { .. } => true,
        }
    }

    fn is_solid(&self) -> bool {
        matches!(self, Self::Object { is_solid: true, .. })
    }

    fn weight(&self, depth: f64) -> f64 {
        match self {
            Self::Object { .. } => 1.0,
            Self::Enemy { species, weight } => weight * species.depth_factor(depth),
        }
    }
}

impl Selection {
    /// A species that is asked for by its name or a tag is drawn even if its weight is 0.
    fn candidates<'a>(&self, kit: Kit<'a>) -> Vec<Candidate<'a>> {
        let nowhere = Position::new(0, 0);
        let objects = self.objects.iter().map(|kind| match kit.own_kinds.iter().find(|own| own.kind == *kind) {
            Some(own) => Candidate::Object { sample: own.object(nowhere), is_solid: own.solid },
            None => {
                Candidate::Object { sample: Object::plain(kind.clone(), nowhere), is_solid: *kind == ObjectKind::Chest }
            }
        });
        let enemies = kit.bestiary.all().iter().filter_map(|species| {
            let is_named = self.species.contains(&species.name);
            let weight = if is_named && species.weight() == 0.0 { 1.0 } else { species.weight() };
            (is_named || self.every_enemy && weight > 0.0).then_some(Candidate::Enemy { species, weight })
        });
        objects.chain(enemies).collect()
    }
}

/// Where a rule may place in one level, and what closes the rest to it.
pub(super) struct Allowance<'a> {
    pub rule: &'a Rule,
    pub bans: Bans<'a>,
    candidates: Vec<Candidate<'a>>,
    /// The floor that a density counts. It ignores the spot and the distance.
    basis: Mask,
    /// The safe start, if it is closed to all that the rule places.
    pub too_safe: Option<Mask>,
    /// The tiles before doors, which stay clear unless the rule is about doors.
    pub doorways: Option<Mask>,
    pub tiles: Mask,
}

impl<'a> Allowance<'a> {
    pub fn of(rule: &'a Rule, rules: &'a [Rule], kit: Kit<'a>, furnished: Furnished, safe: &Mask) -> Self {
        let candidates = rule.what.candidates(kit);
        let sorts = || candidates.iter().map(Candidate::sort);
        let others = rules.iter().filter(|other| other.name != rule.name);
        let bans = furnished.bans(others, |whom| sorts().any(|sort| whom.has(sort)));
        let is_of_basis = |condition| !matches!(condition, Condition::Spot | Condition::Distance);
        let basis = bans
            .barring(sorts())
            .into_iter()
            .fold(furnished.area(rule, is_of_basis), |area, barred| area.without(&barred));

        let too_safe = candidates.iter().all(Candidate::is_danger).then(|| safe.clone());
        let doorways = (!rule.landmarks.contains(&Landmark::Door))
            .then(|| furnished.terrain.within(furnished.terrain.doors.positions(), 1));
        let tiles = basis.and(&furnished.area(rule, |condition| !is_of_basis(condition)));
        let tiles = too_safe.iter().chain(&doorways).fold(tiles, |tiles, closed| tiles.without(closed));
        Self { rule, bans, candidates, basis, too_safe, doorways, tiles }
    }
}

/// Why a rule's amount was not met.
pub(super) enum Shortfall {
    /// `missing` more things needed a tile, in one room or else anywhere.
    NoRoom { room: Option<usize>, missing: usize },
    /// The budget is below the threat of any enemy that was drawn.
    OverBudget,
}

/// A part of the rule's amount, and the tiles on which it may be placed.
struct Quota {
    room: Option<usize>,
    tiles: Vec<Position>,
    /// The things, or the threat, that are still to be placed.
    left: f64,
}

pub(super) struct Placer<'a> {
    pub allowance: Allowance<'a>,
    terrain: &'a Terrain,
    /// The tiles that are too near the rule's own things.
    pub crowded: Mask,
    next_id: u32,
}

impl<'a> Placer<'a> {
    pub fn new(allowance: Allowance<'a>, terrain: &'a Terrain, first_id: u32) -> Self {
        Self { allowance, terrain, crowded: terrain.mask_of([]), next_id: first_id }
    }

    /// Places as much of `amount` as fits, and returns the first part that did not.
    pub fn place(&mut self, site: &mut Site, amount: f64, stream: Stream) -> Result<(), Shortfall> {
        let rule = self.allowance.rule;
        // What a pin or a piece holds of the rule's things counts towards its amount.
        let is_own = |placed_by: &Option<Arc<str>>| placed_by.as_ref() == Some(&rule.name);
        let worth = |enemy: &Enemy| if rule.cells.how_many.is_budget() { enemy.threat() } else { 1.0 };
        let objects = site.objects.iter().filter(|object| is_own(&object.rule)).map(|object| (object.at, 1.0));
        let enemies = site.enemies.iter().filter(|enemy| is_own(&enemy.rule)).map(|enemy| (enemy.at, worth(enemy)));
        let held: BTreeMap<Position, f64> = objects.chain(enemies).collect();
        self.crowd(&held.keys().copied().collect::<Vec<_>>());

        let (quotas, enemies_before) = (self.quotas(site, amount, &held, stream), site.enemies.len());
        let has_no_tile = quotas.iter().all(|quota| quota.tiles.is_empty());
        let mut outcome = Ok(());
        for quota in quotas {
            let stream = stream.branch(const { Key::new("things") }).nth(quota.room.map_or(0, |room| room + 1));
            outcome = outcome.and(self.fill(site, quota, stream));
        }
        match outcome {
            _ if amount == 0.0 || outcome.is_err() || !held.is_empty() => outcome,
            _ if has_no_tile && rule.cells.how_many.is_by_room() => Err(Shortfall::NoRoom { room: None, missing: 1 }),
            _ if rule.cells.how_many.is_budget() && site.enemies.len() == enemies_before => Err(Shortfall::OverBudget),
            _ => Ok(()),
        }
    }

    fn quotas(&self, site: &Site, amount: f64, held: &BTreeMap<Position, f64>, stream: Stream) -> Vec<Quota> {
        let (Allowance { rule, basis, tiles, .. }, terrain) = (&self.allowance, self.terrain);
        let mut rooms: BTreeMap<usize, Vec<Position>> = BTreeMap::new();
        for at in tiles.and(&site.free).positions() {
            terrain.room_at(at).into_iter().for_each(|room| rooms.entry(room).or_default().push(at));
        }
        if rule.cells.room_count > 0 {
            let mut picked: Vec<usize> = held.keys().filter_map(|&at| terrain.room_at(at)).collect();
            picked.sort_unstable();
            picked.dedup();
            let mut others: Vec<usize> = rooms.keys().copied().filter(|room| !picked.contains(room)).collect();
            others.sort_by_key(|&room| stream.branch(const { Key::new("rooms") }).nth(room).bits());
            picked.extend(others.into_iter().take(rule.cells.room_count.saturating_sub(picked.len())));
            rooms.retain(|room, _| picked.contains(room));
        }
        let quota = |room: Option<usize>, tiles: Vec<Position>, amount: f64| {
            let luck = stream.branch(const { Key::new("amounts") }).nth(room.unwrap_or(0)).unit();
            let is_here = |at: Position| room.is_none_or(|room| terrain.room_at(at) == Some(room));
            let held: f64 = held.iter().filter(|&(&at, _)| is_here(at)).map(|(_, worth)| worth).sum();
            Quota {
                room,
                tiles,
                left: if rule.cells.how_many.is_budget() { amount } else { (amount + luck).floor() } - held,
            }
        };
        if !rule.cells.how_many.is_by_room() {
            return vec![quota(None, rooms.into_values().flatten().collect(), amount)];
        }
        let depths = terrain.room_depths();
        let share = |room: usize| match rule.cells.how_many {
            Measure::Density => {
                let floor = terrain.rooms[room].tiles.iter().filter(|&&at| basis.has(at));
                floor.map(|&at| self.deep_factor(terrain.depth(at))).sum::<f64>() / 100.0
            }
            _ => self.deep_factor(depths[room]),
        };
        rooms.into_iter().map(|(room, tiles)| quota(Some(room), tiles, amount * share(room))).collect()
    }

    fn deep_factor(&self, depth: f64) -> f64 {
        1.0 + (self.allowance.rule.cells.deep_amount - 1.0) * depth
    }

    fn fill(&mut self, site: &mut Site, mut quota: Quota, mut stream: Stream) -> Result<(), Shortfall> {
        let (rule, mut over_budget) = (self.allowance.rule, 0);
        let is_budget = rule.cells.how_many.is_budget();
        while quota.left > 0.0 && over_budget < MAX_OVER_BUDGET {
            let Some(first) = self.take_tile(&mut quota.tiles, &mut stream) else {
                return Err(Shortfall::NoRoom {
                    room: quota.room,
                    missing: if is_budget { 1 } else { quota.left as usize },
                });
            };
            let weight = |candidate: &Candidate| {
                if self.suits(site, candidate, first) { candidate.weight(self.terrain.depth(first)) } else { 0.0 }
            };
            let Some(picked) = stream.weighted(self.allowance.candidates.iter().map(weight)) else { continue };
            let size = rule.group.low + stream.below(rule.group.width() as u64 + 1) as f64;
            let size = if is_budget { size } else { size.min(quota.left) } as usize;
            let Some(group) = self.find_group(site, picked, first, size, &mut stream) else { continue };

            let placed =
                group.iter().take_while(|&&at| self.put(site, picked, at, &mut quota.left, &mut stream)).count();
            if placed == 0 {
                quota.tiles.push(first);
            }
            over_budget = if placed == 0 { over_budget + 1 } else { 0 };
            self.crowd(&group[..placed]);
        }
        Ok(())
    }

    /// Takes a random tile, favouring the depths that get more. For a centre it takes the middlemost of that tile's room.
    fn take_tile(&self, tiles: &mut Vec<Position>, stream: &mut Stream) -> Option<Position> {
        let (terrain, cells) = (self.terrain, &self.allowance.rule.cells);
        let mut index = None;
        for _ in 0..MAX_DEPTH_TRIES {
            let at = *tiles.get(*index.insert(stream.below(tiles.len() as u64) as usize))?;
            if stream.chance(self.deep_factor(terrain.depth(at)) / cells.deep_amount.max(1.0)) {
                break;
            }
        }
        if let Some(room) = terrain.room_at(tiles[index?]).filter(|_| cells.spot == Spot::Centre) {
            let middle = terrain.middle_of(room);
            let off_centre =
                |&index: &usize| middle.distance_squared(glam::dvec2(tiles[index].x.into(), tiles[index].y.into()));
            let in_room = (0..tiles.len()).filter(|&index| terrain.room_at(tiles[index]) == Some(room));
            index = in_room.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
        }
        Some(tiles.swap_remove(index?))
    }

    fn suits(&self, site: &Site, candidate: &Candidate, at: Position) -> bool {
        self.allowance.tiles.has(at)
            && site.free.has(at)
            && !self.crowded.has(at)
            && !(candidate.is_danger() && site.safe.has(at))
            && self.allowance.bans.allow(candidate.sort(), at)
            && (!candidate.is_solid() || site.is_out_of_the_way(at))
    }

    /// Finds tiles for a whole group in one room, each of which touches an earlier one.
    fn find_group(
        &self,
        site: &mut Site,
        picked: usize,
        first: Position,
        size: usize,
        stream: &mut Stream,
    ) -> Option<Vec<Position>> {
        let (candidate, room, mut group) =
            (&self.allowance.candidates[picked], self.terrain.room_at(first), vec![first]);
        while group.len() < size {
            // Each solid member must leave a way round the earlier ones too.
            site.passable.put(group[group.len() - 1], !candidate.is_solid());
            let is_open = |at: &Position| {
                !group.contains(at) && self.terrain.room_at(*at) == room && self.suits(site, candidate, *at)
            };
            let beside = |offsets: &[(i16, i16)]| -> Vec<Position> {
                group.iter().flat_map(|at| offsets.iter().map(|&(dx, dy)| at.offset(dx, dy))).filter(is_open).collect()
            };
            let options =
                Some(beside(&AROUND[..4])).filter(|sides| !sides.is_empty()).unwrap_or_else(|| beside(&AROUND[4..]));
            let Some(&next) = options.get(stream.below(options.len() as u64) as usize) else { break };
            group.push(next);
        }
        group.iter().for_each(|&at| site.passable.put(at, true));
        (group.len() == size).then_some(group)
    }

    /// Returns whether the thing was placed, which an enemy that costs more than a budget has left is not.
    fn put(&mut self, site: &mut Site, picked: usize, at: Position, left: &mut f64, stream: &mut Stream) -> bool {
        let (rule, candidate) = (self.allowance.rule, &self.allowance.candidates[picked]);
        let id = (self.next_id..)
            .find(|id| !site.held_ids.contains(id))
            .expect("a block has more ids than a grid has tiles");
        match candidate {
            Candidate::Object { sample, .. } => {
                site.objects.push(Object { id, at, rule: Some(rule.name.clone()), ..sample.clone() });
                *left -= 1.0;
            }
            Candidate::Enemy { species, .. } => {
                let strength =
                    (100.0 * (1.0 + (rule.cells.deep_strength - 1.0) * self.terrain.depth(at))).round() / 100.0;
                let drawn = species.spawn(id, at, Stream::new(stream.bits() as u32));
                let enemy = Enemy { strength, rule: Some(rule.name.clone()), ..drawn };
                let cost = if rule.cells.how_many.is_budget() { enemy.threat().max(Enemy::LEAST_THREAT) } else { 1.0 };
                if cost > *left {
                    return false;
                }
                *left -= cost;
                site.enemies.push(enemy);
            }
        }
        site.free.put(at, false);
        site.passable.put(at, !candidate.is_solid());
        self.next_id = id + 1;
        true
    }

    /// Closes the tiles that are too near a group. Two groups never touch, since they would read as one.
    fn crowd(&mut self, group: &[Position]) {
        let rule = self.allowance.rule;
        let is_near_itself = self.allowance.candidates.iter().any(|candidate| rule.near.has(candidate.sort()));
        let spacing = rule.cells.spacing.max(if is_near_itself { rule.distance.low as u32 } else { 0 });
        if spacing > 1 {
            self.crowded = self.crowded.or(&self.terrain.within(group.iter().copied(), spacing - 1));
        }
        let touching = group.iter().flat_map(|at| AROUND.map(|(dx, dy)| at.offset(dx, dy)));
        touching
            .filter(|&at| rule.group.high > 1.0 && self.terrain.floor.has(at))
            .for_each(|at| self.crowded.put(at, true));
    }
}

/// The four sides, and then the four corners.
const AROUND: [(i16, i16); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
