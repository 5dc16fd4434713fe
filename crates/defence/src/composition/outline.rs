//! What the rules ask of each wave, worked out before any wave is chosen.
//!
//! Nothing here depends on what the director chose for earlier waves. So a running game can ask for any wave without
//! a history, and still gets waves that keep the rules.

use std::sync::Arc;

use super::brief::{Brief, Demand, Duty};
use super::{Composition, Role};
use crate::params::MAX_WAVES;
use crate::{ArrivalGroup, Schedule, World};

#[derive(Clone, Debug)]
pub struct Outline {
    world: Arc<World>,
    pub(crate) rules: Composition,
    /// The wave from which each spawn option is for sale, or `None` if it is not by the outline's last wave.
    pub on_sale_from: Vec<Option<u32>>,
    /// The regular units, in the order in which they are first shown.
    queue: Vec<usize>,
    /// The unit that is featured in each wave from `first_featured` on.
    features: Vec<Option<usize>>,
    first_featured: u32,
    pinned_leads: Vec<PinnedLead>,
}

/// A unit that leads a wave because the designer pinned it there.
#[derive(Clone, Copy, Debug)]
struct PinnedLead {
    wave: u32,
    unit: usize,
}

/// What the designer pinned in one wave.
pub(crate) struct Pinned {
    pub wave: u32,
    pub groups: Vec<ArrivalGroup>,
    /// Whether the director adds nothing.
    pub is_whole: bool,
}

impl Outline {
    /// Outlines the waves up to `last`, whose budgets `budget` gives.
    pub(crate) fn new(
        world: &Arc<World>,
        rules: Composition,
        last: u32,
        budget: impl Fn(u32) -> u32,
        pins: impl Iterator<Item = Pinned>,
    ) -> Self {
        let mut queue: Vec<usize> =
            (0..world.units.len()).filter(|&unit| world.spawn_options[unit].unlock_wave.is_some()).collect();
        queue.sort_by_key(|&unit| (world.units[unit].unlock_wave, world.units[unit].cost));
        let lead_of = |Pinned { wave, groups, is_whole }| {
            let spending = |unit: usize| {
                groups
                    .iter()
                    .filter(|group: &&ArrivalGroup| group.unit == unit)
                    .map(|group| group.cost(world))
                    .sum::<u64>()
            };
            let unit = groups.iter().map(|group| group.unit).max_by_key(|&unit| spending(unit))?;
            (is_whole || 2 * spending(unit) >= budget(wave).into()).then_some(PinnedLead { wave, unit })
        };
        let mut outline = Self {
            world: world.clone(),
            rules,
            on_sale_from: world.spawn_options.iter().map(|option| option.unlock_wave).collect(),
            queue,
            features: Vec::new(),
            first_featured: last.saturating_sub(MAX_WAVES as u32) + 1,
            pinned_leads: if rules.max_lead > 0 { pins.filter_map(lead_of).collect() } else { Vec::new() },
        };
        if rules.debut_gap > 0 {
            outline.space_out_debuts(last.min(MAX_WAVES as u32), &budget);
        }
        if rules.feature_share > 0.0 {
            outline.take_turns(last, &budget);
        }
        outline
    }

    pub(crate) fn of(schedule: &Schedule, world: &Arc<World>) -> Self {
        let pins = (1..).zip(&schedule.waves).map(|(number, wave)| {
            let groups = if wave.pinned { wave.arrival_groups(world) } else { wave.pinned_groups(world) };
            Pinned { wave: number, groups, is_whole: wave.pinned }
        });
        let budget = |wave: u32| schedule.waves[wave as usize - 1].budget;
        Self::new(world, schedule.composition, schedule.waves.len() as u32, budget, pins)
    }

    fn space_out_debuts(&mut self, last: u32, budget: impl Fn(u32) -> u32) {
        let (world, mut waiting, mut latest) = (self.world.clone(), self.queue.clone(), None::<u32>);
        self.on_sale_from.fill(None);
        for wave in 1..=last {
            let is_free = self.rules.boss_of(wave, &world).is_none()
                && !self.rules.is_breather(wave, &world)
                && self.theme_of(wave).is_none();
            let share = match latest {
                None => 100.0,
                Some(latest) if is_free && wave - latest >= self.rules.debut_gap => self.rules.debut_share,
                Some(_) => continue,
            };
            let is_ready = |&unit: &usize| {
                world.spawn_options[unit].price_in(wave).is_some_and(|price| price <= part_of(budget(wave), share))
            };
            if let Some(next) = waiting.iter().position(is_ready) {
                (self.on_sale_from[waiting.remove(next)], latest) = (Some(wave), Some(wave));
            }
        }
        // A subwave waits until its members have been shown, unless they come in no other way.
        for (index, subwave) in world.spawn_options.iter().enumerate().skip(world.units.len()) {
            let members = subwave.members.iter().filter(|member| self.queue.contains(&member.unit));
            let mut shown = members.map(|member| self.on_sale_from[member.unit]);
            self.on_sale_from[index] =
                subwave.unlock_wave.and_then(|first| shown.try_fold(first, |first, debut| Some(first.max(debut? + 1))));
        }
    }

    /// Features in each wave without another demand the unit of which least has been demanded so far.
    fn take_turns(&mut self, last: u32, budget: impl Fn(u32) -> u32) {
        let mut demanded = vec![0_u64; self.world.units.len()];
        for wave in self.first_featured..=last {
            let (money, previous) =
                (part_of(budget(wave), self.rules.feature_share), self.features.last().copied().flatten());
            let demand = self.fixed_demand(wave, budget(wave));
            let is_fit = |&unit: &usize| {
                self.is_on_sale(unit, wave)
                    && self.world.units[unit].cost <= money
                    && Some(unit) != previous
                    && !self.is_barred(unit, wave)
            };
            let feature = self
                .queue
                .iter()
                .copied()
                .filter(is_fit)
                .min_by_key(|&unit| demanded[unit])
                .filter(|_| demand.is_none());
            // A demand for several units may all go to one of them, so it counts for none.
            if let Some(Demand { units, money, .. }) = demand.or(feature.map(|unit| Demand::featuring(unit, money)))
                && let [unit] = units[..]
            {
                demanded[unit] += u64::from(money);
            }
            self.features.push(feature);
        }
    }

    pub(super) fn is_on_sale(&self, option: usize, wave: u32) -> bool {
        self.on_sale_from[option].is_some_and(|first| first <= wave)
    }

    /// Returns the unit that a wave shows for the first time. The opening unit needs no introduction.
    pub(super) fn debut_of(&self, wave: u32) -> Option<usize> {
        let has_others = || self.queue.iter().any(|&unit| self.is_on_sale(unit, wave - 1));
        self.queue
            .iter()
            .copied()
            .find(|&unit| self.rules.debut_gap > 0 && self.on_sale_from[unit] == Some(wave) && has_others())
    }

    /// Returns the index of the theme whose turn it is, whether or not one of its units is for sale.
    pub(super) fn theme_of(&self, wave: u32) -> Option<usize> {
        let theme = self.world.themes.iter().position(|theme| theme.falls_on(wave))?;
        (self.rules.boss_of(wave, &self.world).is_none() && !self.rules.is_breather(wave, &self.world)).then_some(theme)
    }

    pub(super) fn members_on_sale(&self, theme: usize, wave: u32) -> impl Iterator<Item = usize> + Clone {
        self.world.theme_members[theme].iter().copied().filter(move |&unit| self.is_on_sale(unit, wave))
    }

    pub(super) fn fixed_demand(&self, wave: u32, budget: u32) -> Option<Demand> {
        let world = &*self.world;
        if let Some(boss) = self.rules.boss_of(wave, world) {
            return Some(Demand { duty: Duty::Boss, units: vec![boss], money: world.units[boss].cost });
        }
        if let Some(unit) = self.debut_of(wave) {
            return Some(Demand {
                duty: Duty::Debut,
                units: vec![unit],
                money: part_of(budget, self.rules.debut_share),
            });
        }
        let theme = self.theme_of(wave)?;
        let units: Vec<usize> =
            self.members_on_sale(theme, wave).filter(|&unit| world.units[unit].cost <= budget).collect();
        (!units.is_empty()).then(|| Demand {
            duty: Duty::Theme(theme),
            units,
            money: part_of(budget, world.themes[theme].share),
        })
    }

    /// Each unit sits out the lead once in every `max_lead + 1` waves, so none can lead for longer.
    fn sits_out(&self, unit: usize, wave: u32) -> bool {
        let period = self.rules.max_lead + 1;
        self.queue.iter().position(|&other| other == unit).is_some_and(|rank| rank as u32 % period == wave % period)
    }

    /// Whether a theme or a pin makes the unit lead a wave that it should sit out.
    fn must_lead(&self, unit: usize, wave: u32) -> bool {
        let by_theme = |theme| {
            let mut members = self.members_on_sale(theme, wave);
            members.clone().any(|member| member == unit) && members.all(|member| self.sits_out(member, wave))
        };
        let by_pin = self.pinned_leads.iter().any(|lead| lead.wave == wave && lead.unit == unit);
        wave > 0 && self.sits_out(unit, wave) && (by_pin || self.theme_of(wave).is_some_and(by_theme))
    }

    /// A unit that must lead in its turn to sit out does so in the waves before and after instead.
    fn is_barred(&self, unit: usize, wave: u32) -> bool {
        self.rules.max_lead > 0
            && (self.sits_out(unit, wave) && !self.must_lead(unit, wave)
                || self.must_lead(unit, wave - 1)
                || self.must_lead(unit, wave.saturating_add(1)))
    }

    /// Returns what the director may and must buy for a wave, beside the groups that are pinned in it.
    pub fn brief(&self, wave: u32, budget: u32, pinned: &[ArrivalGroup]) -> Brief {
        let world = &self.world;
        let feature = wave.checked_sub(self.first_featured).and_then(|index| *self.features.get(index as usize)?);
        let feature = feature.map(|unit| Demand::featuring(unit, part_of(budget, self.rules.feature_share)));
        let demand = self.fixed_demand(wave, budget).or(feature);
        let price = |option: usize| self.is_on_sale(option, wave).then_some(world.spawn_options[option].cost);
        let mut brief = Brief::free(world, wave, budget, (0..world.spawn_options.len()).map(price).collect());
        brief.spacing = demand.as_ref().and_then(Demand::theme).map_or(1.0, |theme| world.themes[theme].spacing);
        brief.role = match demand.as_ref().map(|demand| demand.duty) {
            Some(Duty::Boss) => Role::Boss,
            Some(Duty::Debut) => Role::Debut,
            Some(Duty::Theme(_)) => Role::Theme,
            _ if self.rules.is_breather(wave, world) => Role::Breather,
            _ => Role::Ordinary,
        };
        brief.barred = self.queue.iter().copied().filter(|&unit| self.is_barred(unit, wave)).collect();
        (brief.demand, brief.rules) = (demand, self.rules);
        brief.with_pinned(pinned)
    }
}

fn part_of(budget: u32, percent: f64) -> u32 {
    (f64::from(budget) * percent / 100.0 + 1e-9) as u32
}
