//! The towers that stand on a lane, and a defender's money and lives between waves.

use levelwright_core::Problem;

use super::battle::Tally;
use super::{Placed, Tower, World};

/// The tower that stands in each slot, if any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout(pub Vec<Option<Built>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Built {
    pub tower: usize,
    pub upgrades: usize,
}

impl Built {
    pub fn stats(self, world: &World) -> &Tower {
        &world.tiers[self.tower][self.upgrades]
    }

    /// Returns the price of the next upgrade, or `None` if the tower has had them all.
    pub fn upgrade_price(self, world: &World) -> Option<u32> {
        Some(world.tiers[self.tower].get(self.upgrades + 1)?.cost - self.stats(world).cost)
    }

    pub fn refund(self, world: &World) -> u32 {
        (f64::from(self.stats(world).cost) * world.rules.refund) as u32
    }
}

/// A change to one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Build { slot: usize, tower: usize },
    Upgrade { slot: usize },
    Sell { slot: usize },
}

impl Layout {
    pub fn empty(world: &World) -> Self {
        Self(vec![None; world.lane.slots.len()])
    }

    pub fn towers(&self) -> impl Iterator<Item = (usize, Built)> + Clone {
        self.0.iter().enumerate().filter_map(|(slot, built)| Some((slot, (*built)?)))
    }

    pub fn free_slots(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.0.len()).filter(|&slot| self.0[slot].is_none())
    }

    pub fn put(&mut self, placed: &Placed, world: &World) -> Result<(), Problem> {
        let (tower, slots) = (world.find_tower(&placed.tower)?, self.0.len());
        let refuse = |key: &str, found: usize, count: usize| Problem::NotAllowed {
            key: key.to_owned(),
            found: found.to_string(),
            allowed: format!("a whole number from 0 to {}", count - 1),
        };
        if placed.upgrades >= world.tiers[tower].len() {
            return Err(refuse("upgrades", placed.upgrades, world.tiers[tower].len()));
        }
        let slot = self.0.get_mut(placed.slot).ok_or_else(|| refuse("slot", placed.slot, slots))?;
        *slot = Some(Built { tower, upgrades: placed.upgrades });
        Ok(())
    }

    /// Makes a layout of these towers, and leaves out any whose slot, type or upgrades the world lacks.
    pub fn of<'a>(placed: impl IntoIterator<Item = &'a Placed>, world: &World) -> Self {
        let mut layout = Self::empty(world);
        placed.into_iter().for_each(|placed| drop(layout.put(placed, world)));
        layout
    }

    /// Returns the towers that differ from those of `before`.
    pub fn since(&self, before: &Self, world: &World) -> Vec<Placed> {
        let placed = |(slot, built): (usize, Built)| Placed {
            slot,
            tower: world.towers[built.tower].name.clone(),
            upgrades: built.upgrades,
        };
        self.towers().filter(|&(slot, built)| before.0[slot] != Some(built)).map(placed).collect()
    }

    /// Returns the count of each type of tower. A tower counts once more for each upgrade.
    pub fn counts(&self, world: &World) -> Vec<u32> {
        let mut counts = vec![0; world.towers.len()];
        self.towers().for_each(|(_, built)| counts[built.tower] += 1 + built.upgrades as u32);
        counts
    }

    /// Builds `counts` towers of each type in `slots`, taking the types in turn. When the slots run out it
    /// upgrades, and what is left after that is dropped.
    pub fn fill(&mut self, counts: &[u32], mut slots: impl Iterator<Item = usize>, world: &World) {
        let most = self.0.len() as u32 * world.tiers.iter().map(Vec::len).max().unwrap_or(1) as u32;
        for round in 0..counts.iter().copied().max().unwrap_or(0).min(most) {
            for tower in (0..counts.len()).filter(|&tower| round < counts[tower]) {
                let own = self.towers().filter(|(_, built)| built.tower == tower);
                let upgrade = own.min_by_key(|(_, built)| built.upgrades).map(|(slot, _)| Work::Upgrade { slot });
                let work = slots.next().map(|slot| Work::Build { slot, tower }).or(upgrade);
                work.into_iter().for_each(|work| self.carry_out(work, world));
            }
        }
    }

    pub fn worth(&self, world: &World) -> u64 {
        self.towers().map(|(_, built)| u64::from(built.stats(world).cost)).sum()
    }

    /// Returns the cost of the work, which is negative for a sale, or `None` if the work cannot be done.
    pub fn price(&self, work: Work, world: &World) -> Option<i64> {
        match work {
            Work::Build { slot, tower } => {
                world.towers.get(tower).filter(|_| self.0.get(slot) == Some(&None)).map(|tower| tower.cost.into())
            }
            Work::Upgrade { slot } => (*self.0.get(slot)?)?.upgrade_price(world).map(i64::from),
            Work::Sell { slot } => Some(-i64::from((*self.0.get(slot)?)?.refund(world))),
        }
    }

    /// Work that cannot be done changes nothing.
    pub fn carry_out(&mut self, work: Work, world: &World) {
        match self.price(work, world).map(|_| work) {
            Some(Work::Build { slot, tower }) => self.0[slot] = Some(Built { tower, upgrades: 0 }),
            Some(Work::Upgrade { slot }) => self.0[slot].iter_mut().for_each(|built| built.upgrades += 1),
            Some(Work::Sell { slot }) => self.0[slot] = None,
            None => {}
        }
    }
}

#[derive(Clone, Debug)]
pub struct DefenderState {
    pub layout: Layout,
    pub money: u32,
    /// This count can exceed the lives that the defender started with.
    pub lives_lost: u32,
}

impl DefenderState {
    pub fn new(world: &World) -> Self {
        Self { layout: Layout::empty(world), money: world.rules.starting_money, lives_lost: 0 }
    }

    pub fn lives_left(&self, world: &World) -> u32 {
        world.rules.lives.saturating_sub(self.lives_lost)
    }

    /// Carries out and pays for the work if it is possible and affordable. Returns whether it was.
    pub fn pay_for(&mut self, work: Work, world: &World) -> bool {
        let Some(left) = self.layout.price(work, world).map(|price| i64::from(self.money) - price) else {
            return false;
        };
        if left >= 0 {
            self.money = left.try_into().unwrap_or(u32::MAX);
            self.layout.carry_out(work, world);
        }
        left >= 0
    }

    pub(super) fn settle(&mut self, tally: &Tally) {
        self.money = self.money.saturating_add(tally.earned);
        self.lives_lost = self.lives_lost.saturating_add(tally.lives_lost);
    }
}
