//! A defender that reads the next wave, and tries its purchases in simulation before it pays for them.
//!
//! It buys what gains most for its price, one thing at a time. A gain is measured again only when its purchase
//! comes to the top, since other purchases seldom raise it.

use std::sync::Arc;

use levelwright_core::Stream;

use crate::defender::Habits;
use crate::spawn_options::Arrival;
use crate::survey::Survey;
use crate::{Battle, DefenderState, Layout, Tally, TowerCoverage, Work, World};

/// A longer wave is tried only up to this many units.
const MAX_ARRIVALS: usize = 500;
/// The wave is made tougher until it would cover about this percentage of the lane. Then towers all along the lane
/// count, and purchases still pay in later waves.
const PRESSURE: f64 = 85.0;
const MAX_TOUGHNESS: f64 = 8.0;
/// A tower is sold only if what replaces it lowers the danger by this many points.
const LEAST_GAIN_OF_A_SALE: f64 = 3.0;

/// The wave that a defender prepares for.
#[derive(Clone, Copy)]
pub(crate) struct Coming<'a> {
    /// The number of the wave, counting from 1.
    pub wave: u32,
    pub arrivals: &'a [Arrival],
    pub is_last: bool,
}

/// A purchase whose slot is picked when it is tried or made.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Purchase {
    Build {
        tower: usize,
    },
    /// The defender upgrades one of the towers that have this type and this many upgrades.
    Upgrade {
        tower: usize,
        upgrades: usize,
    },
    /// The defender sells the tower that does least for its cost, and builds this one in its place.
    Replace {
        tower: usize,
    },
}

struct Estimate {
    purchase: Purchase,
    /// The points by which the purchase lowers the danger, or `None` before it is tried.
    gain: Option<f64>,
    /// Whether it was tried against the towers as they stand.
    is_fresh: bool,
}

pub(crate) struct Lookahead<'a> {
    world: &'a Arc<World>,
    habits: Habits,
    state: &'a mut DefenderState,
    coming: Coming<'a>,
    luck: Stream,
    toughness: f64,
    trials_left: u32,
    /// The danger of the tougher wave to the towers as they stand, or `None` if they changed since it was measured.
    danger: Option<f64>,
    /// The slot of the tower that did least damage for its cost.
    idlest: Option<usize>,
}

impl<'a> Lookahead<'a> {
    pub fn new(
        world: &'a Arc<World>,
        habits: Habits,
        state: &'a mut DefenderState,
        coming: Coming<'a>,
        luck: Stream,
    ) -> Self {
        Self {
            world,
            habits,
            state,
            coming,
            luck,
            toughness: 1.0,
            trials_left: habits.foresight,
            danger: None,
            idlest: None,
        }
    }

    /// Pays for the purchases, and returns their work.
    pub fn shop(mut self) -> Vec<Work> {
        let expected = self.simulate(&self.state.layout).0;
        self.toughness = (PRESSURE / expected.completion.max(1.0)).clamp(1.0, MAX_TOUGHNESS);
        let may_save = expected.lives_lost == 0 && self.toughness > 1.0 && !self.coming.is_last;
        let savings = if may_save { expected.earned } else { 0 };
        self.measure_danger();

        let (mut estimates, mut done) = (Vec::new(), Vec::new());
        while let Some(best) = self.best_purchase(&mut estimates, savings) {
            let works = self.works(estimates[best].purchase);
            if self.price(&works) > self.state.money.into() {
                break;
            }
            done.extend(works.into_iter().filter(|&work| self.state.pay_for(work, self.world)));
            (self.danger, self.idlest) = (None, None);
            estimates.iter_mut().for_each(|estimate: &mut Estimate| estimate.is_fresh = false);
        }
        done
    }

    /// Returns the index of the best purchase that the money and the `savings` of one wave would pay for.
    fn best_purchase(&mut self, estimates: &mut Vec<Estimate>, savings: u32) -> Option<usize> {
        if self.danger.is_none() && self.trials_left > 0 {
            self.measure_danger();
        }
        let (possible, means) = (self.purchases(), i64::from(self.state.money) + i64::from(savings));
        let prices: Vec<(Purchase, i64)> =
            possible.into_iter().map(|purchase| (purchase, self.price(&self.works(purchase)))).collect();
        if prices.iter().all(|&(_, price)| price > self.state.money.into()) {
            return None;
        }
        let mut offers = Vec::new();
        for (purchase, price) in prices.into_iter().filter(|&(_, price)| price <= means) {
            let known = estimates.iter().position(|estimate| estimate.purchase == purchase);
            offers.push((known.unwrap_or(estimates.len()), price.max(1) as f64));
            estimates.extend(known.is_none().then_some(Estimate { purchase, gain: None, is_fresh: false }));
        }
        loop {
            let can_try = self.trials_left > 0;
            let merit = |&(index, price): &(usize, f64)| match estimates[index] {
                Estimate { gain: None, .. } if can_try => Some(f64::INFINITY),
                Estimate { purchase: Purchase::Replace { .. }, gain, is_fresh } => {
                    gain.filter(|&gain| gain >= LEAST_GAIN_OF_A_SALE && (is_fresh || can_try)).map(|gain| gain / price)
                }
                // Money that lies idle is worth nothing, so even a purchase that showed no gain is made in the end.
                Estimate { gain, .. } => Some(gain.unwrap_or(0.0).max(1e-3) / price),
            };
            let ranked = offers.iter().rev().filter_map(|offer| Some((offer.0, merit(offer)?)));
            let best = ranked.max_by(|a, b| a.1.total_cmp(&b.1))?.0;
            if estimates[best].is_fresh || !can_try {
                return Some(best);
            }
            (estimates[best].gain, estimates[best].is_fresh) = (Some(self.gain(estimates[best].purchase)), true);
        }
    }

    fn purchases(&self) -> Vec<Purchase> {
        let (world, layout) = (self.world, &self.state.layout);
        let has_room = layout.free_slots().next().is_some();
        let mut purchases: Vec<Purchase> =
            (0..world.towers.len()).filter(|_| has_room).map(|tower| Purchase::Build { tower }).collect();
        for (_, built) in layout.towers().filter(|(_, built)| built.upgrade_price(world).is_some()) {
            let upgrade = Purchase::Upgrade { tower: built.tower, upgrades: built.upgrades };
            if !purchases.contains(&upgrade) {
                purchases.push(upgrade);
            }
        }
        if let Some(idlest) = self.idlest.and_then(|slot| layout.0[slot]).filter(|_| !has_room) {
            purchases.extend(
                (0..world.towers.len()).filter(|&tower| tower != idlest.tower).map(|tower| Purchase::Replace { tower }),
            );
        }
        purchases
    }

    /// Returns the work of one of the [possible purchases](Self::purchases).
    fn works(&self, purchase: Purchase) -> Vec<Work> {
        let layout = &self.state.layout;
        let best = |slots: &mut dyn Iterator<Item = usize>, tower| {
            Survey::new(layout, self.world, self.habits.earliness).ranked(slots, tower).first().copied()
        };
        match purchase {
            Purchase::Build { tower } => {
                Vec::from_iter(best(&mut layout.free_slots(), tower).map(|slot| Work::Build { slot, tower }))
            }
            Purchase::Upgrade { tower, upgrades } => {
                let mut alike = layout
                    .towers()
                    .filter(|(_, built)| built.tower == tower && built.upgrades == upgrades)
                    .map(|(slot, _)| slot);
                Vec::from_iter(best(&mut alike, tower).map(|slot| Work::Upgrade { slot }))
            }
            Purchase::Replace { tower } => {
                self.idlest.into_iter().flat_map(|slot| [Work::Sell { slot }, Work::Build { slot, tower }]).collect()
            }
        }
    }

    fn price(&self, works: &[Work]) -> i64 {
        let price = |work: &Work| match *work {
            Work::Build { tower, .. } => self.world.towers[tower].cost.into(),
            other => self.state.layout.price(other, self.world).unwrap_or(0),
        };
        works.iter().map(price).sum()
    }

    fn gain(&mut self, purchase: Purchase) -> f64 {
        let mut layout = self.state.layout.clone();
        self.works(purchase).into_iter().for_each(|work| layout.carry_out(work, self.world));
        self.trials_left -= 1;
        self.danger.unwrap_or(0.0) - self.danger_of(&self.simulate(&layout).0)
    }

    fn measure_danger(&mut self) {
        let (layout, world) = (&self.state.layout, self.world);
        let (tally, battle) = self.simulate(layout);
        let is_plain = |slot: usize| {
            layout.0[slot].map(|built| built.stats(world)).filter(|stats| stats.slow + stats.haste == 0.0)
        };
        let returns = battle.damage().filter_map(|(slot, dealt)| Some((slot, dealt / f64::from(is_plain(slot)?.cost))));
        self.idlest = returns.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(slot, _)| slot);
        self.danger = Some(self.danger_of(&tally));
    }

    /// The danger is the lane covered, with more for each life lost and for the health that took it.
    fn danger_of(&self, tally: &Tally) -> f64 {
        let leaked = f64::from(tally.lives_lost).midpoint(2.0 * tally.leaked_health);
        tally.completion + 100.0 * leaked / self.coming.arrivals.len().min(MAX_ARRIVALS) as f64
    }

    fn simulate(&self, layout: &Layout) -> (Tally, Battle) {
        let Coming { wave, arrivals, .. } = self.coming;
        let arrivals = arrivals[..arrivals.len().min(MAX_ARRIVALS)].to_vec();
        let mut battle = Battle::new(&TowerCoverage::new(self.world, layout), arrivals, wave, self.luck);
        battle.health_factor *= self.toughness;
        (battle.finish(), battle)
    }
}
