//! What the director may and must buy for one wave, and how its priorities become purchases within those rules.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Composition, Role};
use crate::spawn_options::{Arrival, allocate};
use crate::{ArrivalGroup, MAX_UNITS, World};

/// An option with less than this share of the priorities is bought only when the others cannot be, so that a wave
/// has a few proper groups and no stragglers.
const MINOR_PRIORITY: f32 = 0.1;
/// No further type of unit joins a wave to spend less than this share of the budget.
const SMALL_CHANGE: f64 = 0.06;
/// The limit on one unit's share gives way if it would leave more than this share of the budget unspent.
pub(super) const MOST_UNSPENT: f64 = 0.25;
/// Money that is left over raises every unit's share, so a wave is bought again under a lower cap, this often at most.
const RETRIES: usize = 4;

#[derive(Clone, Debug)]
pub struct Brief {
    pub(crate) world: Arc<World>,
    /// The number of the wave, counting from 1.
    pub(crate) wave: u32,
    /// The whole wave's budget, from which the pinned groups are paid first.
    pub(crate) budget: u32,
    /// The price of each spawn option that the director is free to buy.
    pub prices: Vec<Option<u32>>,
    pub(crate) pinned: Vec<ArrivalGroup>,
    /// What the designer's spacing is multiplied by.
    pub(crate) spacing: f64,
    pub(super) role: Role,
    pub(super) demand: Option<Demand>,
    /// The units that may not lead this wave.
    pub(super) barred: Vec<usize>,
    pub(super) rules: Composition,
}

/// Money that must go to certain units.
#[derive(Clone, Debug)]
pub(super) struct Demand {
    pub duty: Duty,
    pub units: Vec<usize>,
    pub money: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Duty {
    Boss,
    Debut,
    /// This holds the index of the theme.
    Theme(usize),
    Feature,
}

impl Demand {
    pub fn featuring(unit: usize, money: u32) -> Self {
        Self { duty: Duty::Feature, units: vec![unit], money }
    }

    pub fn theme(&self) -> Option<usize> {
        if let Duty::Theme(theme) = self.duty { Some(theme) } else { None }
    }

    /// Whether the units get no more than the demand. Otherwise it is the least that they get.
    fn is_exact(&self) -> bool {
        matches!(self.duty, Duty::Boss | Duty::Debut)
    }
}

/// A wave's role, with the name of the unit or the theme that it is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Billing {
    pub role: Role,
    pub subject: Option<Arc<str>>,
}

impl Brief {
    /// Makes a brief with no rules.
    pub(crate) fn free(world: &Arc<World>, wave: u32, budget: u32, prices: Vec<Option<u32>>) -> Self {
        Self {
            world: world.clone(),
            wave,
            budget,
            prices,
            pinned: Vec::new(),
            spacing: 1.0,
            role: Role::Ordinary,
            demand: None,
            barred: Vec::new(),
            rules: Composition::default(),
        }
    }

    /// The director adds no more of a pinned unit, unless it could not fill the wave or its theme with others.
    pub(super) fn with_pinned(mut self, pinned: &[ArrivalGroup]) -> Self {
        self.pinned = pinned.iter().map(|&group| ArrivalGroup { pinned: true, ..group }).collect();
        let units: BTreeSet<usize> = pinned.iter().map(|group| group.unit).collect();
        let is_other = |option: usize| self.prices[option].is_some() && !units.contains(&option);
        let fixed = self.demand.as_ref().filter(|demand| demand.is_exact()).map(|demand| demand.units[0]);
        let types = units.len() + usize::from(fixed.is_some_and(|unit| !units.contains(&unit)));
        let has_room = self.rules.max_types == 0 || types < self.rules.max_types as usize;
        if has_room && (0..self.prices.len()).any(|option| is_other(option) && Some(option) != fixed) {
            let theme = self.demand.as_ref().filter(|demand| demand.theme().is_some());
            let needed = theme.filter(|theme| !theme.units.iter().any(|&unit| is_other(unit)));
            for &unit in units.iter().filter(|unit| needed.is_none_or(|theme| !theme.units.contains(unit))) {
                self.prices[unit] = None;
            }
        }
        self
    }

    pub(crate) fn debut(&self) -> Option<usize> {
        self.demand.as_ref().filter(|demand| demand.duty == Duty::Debut).map(|demand| demand.units[0])
    }

    /// Returns the role of a wave of these units. One that lacks the boss, new unit or theme asked for is ordinary.
    pub(crate) fn billing(&self, arrivals: &[Arrival]) -> Billing {
        let Some(demand) = self.demand.as_ref().filter(|demand| demand.duty != Duty::Feature) else {
            return Billing { role: self.role, subject: None };
        };
        if !arrivals.iter().any(|arrival| demand.units.contains(&arrival.unit)) {
            return Billing::default();
        }
        let subject =
            demand.theme().map_or(&self.world.units[demand.units[0]].name, |theme| &self.world.themes[theme].name);
        Billing { role: self.role, subject: Some(subject.clone()) }
    }

    /// Returns how many of each spawn option the director buys with these priorities.
    pub(crate) fn buy(&self, priorities: &[f32]) -> Vec<u32> {
        let Composition { max_share, max_types, .. } = self.rules;
        if self.demand.is_none() && self.barred.is_empty() && max_share >= 100.0 && max_types == 0 {
            return allocate(Basket::new(self, f64::INFINITY).left, &self.prices, priorities);
        }
        let mut ranked: Vec<usize> = (0..self.prices.len()).filter(|&option| self.prices[option].is_some()).collect();
        ranked.sort_by(|&a, &b| priorities[b].total_cmp(&priorities[a]));
        let (share, mut total) = (max_share / 100.0, f64::from(self.budget));
        for _ in 0..if share < 1.0 { RETRIES } else { 0 } {
            let basket = Basket::new(self, share * total).filled(&ranked, priorities);
            if f64::from(basket.left) > MOST_UNSPENT * f64::from(self.budget) {
                break;
            }
            total = basket.spending.iter().sum::<u64>() as f64;
            let is_within =
                |unit: usize| basket.spending[unit] as f64 <= share * total + 1e-9 || self.prices[unit].is_none();
            if (0..basket.spending.len()).all(is_within) {
                return basket.counts;
            }
        }
        Basket::new(self, f64::INFINITY).filled(&ranked, priorities).counts
    }
}

/// The purchases so far.
struct Basket<'a> {
    brief: &'a Brief,
    /// The most that one unit may get.
    cap: f64,
    counts: Vec<u32>,
    /// What each unit has had, at the unit's own cost even within a subwave.
    spending: Vec<u64>,
    types: u32,
    /// The most that a unit which may lead has had.
    lead: u64,
    left: u32,
}

impl<'a> Basket<'a> {
    fn new(brief: &'a Brief, cap: f64) -> Self {
        let (world, counts) = (&*brief.world, vec![0; brief.prices.len()]);
        let mut basket =
            Self { brief, cap, counts, spending: vec![0; world.units.len()], types: 0, lead: 0, left: brief.budget };
        for group in &brief.pinned {
            basket.credit(group.unit, group.cost(world));
            basket.left = basket.left.saturating_sub(group.cost(world).try_into().unwrap_or(u32::MAX));
        }
        if !brief.pinned.is_empty() {
            // Pinned units may be cheaper than any that is for sale, and still count towards the limit on units.
            let room = MAX_UNITS.saturating_sub(brief.pinned.iter().map(|group| group.count as usize).sum());
            basket.left = basket.left.min((u64::from(world.most_budget()) * room as u64 / MAX_UNITS as u64) as u32);
        }
        basket
    }

    /// `ranked` holds the options that are for sale, from the highest priority down.
    fn filled(mut self, ranked: &[usize], priorities: &[f32]) -> Self {
        let brief = self.brief;
        let closed = brief.demand.as_ref().filter(|demand| demand.is_exact()).map(|demand| demand.units[0]);
        let open: Vec<usize> = ranked.iter().copied().filter(|&option| Some(option) != closed).collect();
        if let Some(demand) = &brief.demand {
            self.meet(demand, priorities);
        }
        while brief.barred.iter().any(|&unit| self.spending[unit] > 0 && self.spending[unit] >= self.lead) {
            let Some(&option) = open.iter().find(|&&option| self.can_buy(option, true)) else { break };
            self.add(option);
        }

        let total: f32 = open.iter().map(|&option| priorities[option]).sum();
        let least = open.first().map_or(0.0, |&top| (MINOR_PRIORITY * total).min(priorities[top] / 2.0));
        let mut admitted = open.iter().take_while(|&&option| priorities[option] >= least).count();
        loop {
            if let Some(option) = self.neediest(&open[..admitted], priorities, true) {
                self.add(option);
            } else if admitted < open.len()
                && (f64::from(self.left) > SMALL_CHANGE * f64::from(brief.budget) || self.lacks_escort())
            {
                admitted += 1;
            } else if let Some(&option) =
                open.iter().find(|&&option| self.counts[option] > 0 && self.can_buy(option, true))
            {
                self.add(option);
            } else {
                return self;
            }
        }
    }

    /// Whether the wave has a boss that takes more than one unit may, unless more is bought.
    fn lacks_escort(&self) -> bool {
        let boss = self.brief.demand.as_ref().filter(|demand| demand.duty == Duty::Boss);
        let most = self.brief.rules.max_share / 100.0 * self.spending.iter().sum::<u64>() as f64;
        boss.is_some_and(|boss| self.spending[boss.units[0]] as f64 > most + 1e-9)
    }

    fn meet(&mut self, demand: &Demand, priorities: &[f32]) {
        let (brief, money) = (self.brief, u64::from(demand.money));
        let spent = |basket: &Self| demand.units.iter().map(|&unit| basket.spending[unit]).sum::<u64>();
        if demand.is_exact() {
            let (unit, cost) = (demand.units[0], brief.world.units[demand.units[0]].cost);
            let is_pinned = spent(self) > 0;
            while !is_pinned && spent(self) + u64::from(cost) <= money && cost <= self.left {
                self.add(unit);
            }
            return;
        }
        let members: Vec<usize> = demand.units.iter().copied().filter(|&unit| brief.prices[unit].is_some()).collect();
        while spent(self) < money {
            // A theme's units may all be barred from the lead, and the theme still comes.
            let Some(unit) =
                [true, false].into_iter().find_map(|heeds_bar| self.neediest(&members, priorities, heeds_bar))
            else {
                break;
            };
            self.add(unit);
        }
    }

    /// Returns the option that is furthest behind its priority, by Sainte-Laguë's method of apportionment.
    fn neediest(&self, options: &[usize], priorities: &[f32], heeds_bar: bool) -> Option<usize> {
        let (mut best, mut most) = (None, -1.0);
        for &option in options {
            let cost = f64::from(self.brief.world.spawn_options[option].cost);
            let need = (f64::from(priorities[option]) + 1e-6) / ((f64::from(self.counts[option]) + 0.5) * cost);
            if need > most && self.can_buy(option, heeds_bar) {
                (best, most) = (Some(option), need);
            }
        }
        best
    }

    fn can_buy(&self, option: usize, heeds_bar: bool) -> bool {
        let (Brief { world, barred, rules, .. }, mut types) = (self.brief, self.types);
        let option = &world.spawn_options[option];
        option.cost <= self.left
            && option.worth.iter().all(|part| {
                let after = self.spending[part.unit] + part.cost;
                types += u32::from(self.spending[part.unit] == 0);
                after as f64 <= self.cap + 1e-9
                    && (rules.max_types == 0 || types <= rules.max_types.max(self.types))
                    && !(heeds_bar
                        && barred.contains(&part.unit)
                        && (after >= self.lead
                            || types > self.types && types == rules.max_types && self.lacks_leader())
                        && self.has_rival())
            })
    }

    /// Whether none of the wave's units may both lead and be bought again. The last type is then saved for one.
    fn lacks_leader(&self) -> bool {
        let Brief { prices, barred, .. } = self.brief;
        let can_grow = |unit: usize| prices[unit].is_some() && Some(unit) != self.brief.debut();
        !(0..self.spending.len()).any(|unit| self.spending[unit] > 0 && can_grow(unit) && !barred.contains(&unit))
    }

    /// Whether the budget buys any unit that may lead. Otherwise the bar is lifted.
    fn has_rival(&self) -> bool {
        let Brief { world, prices, barred, budget, .. } = self.brief;
        let is_rival = |unit: usize| prices[unit].is_some_and(|price| price <= *budget) && !barred.contains(&unit);
        (0..world.units.len()).any(|unit| is_rival(unit) && Some(unit) != self.brief.debut())
    }

    fn add(&mut self, index: usize) {
        let option = &self.brief.world.spawn_options[index];
        self.counts[index] += 1;
        self.left -= option.cost;
        option.worth.iter().for_each(|part| self.credit(part.unit, part.cost));
    }

    fn credit(&mut self, unit: usize, cost: u64) {
        self.types += u32::from(self.spending[unit] == 0);
        self.spending[unit] += cost;
        if !self.brief.barred.contains(&unit) {
            self.lead = self.lead.max(self.spending[unit]);
        }
    }
}
