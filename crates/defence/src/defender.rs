//! The table of bot defenders, and how one spends its money between waves.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Declaration, DefaultRow, PlayInfo, Rows, Stream, Table, TableSchema, Value, parameters,
};

use super::{DefenderState, Layout, Work, World, cells};
use crate::lookahead::{Coming, Lookahead};
use crate::survey::Survey;

/// A tower that does no damage is of use only beside several that do.
const ATTACKERS_PER_HELPER: usize = 3;

/// A defender that keeps wanting what it cannot afford is asked this many times.
const SHOPPING_TRIPS: usize = 12;

fn taste(label: &'static str) -> Declaration {
    Declaration::real(label, 0, 100).at(1).track_to(10).constant()
}

parameters! {
    #[derive(Copy)]
    pub(super) struct Habits {
        /// How strongly it prefers the types of tower that it has few of.
        variety: f64 = Declaration::real("Variety", 0, 10).at(0).track_to(4).constant(),
        /// How strongly it prefers cheap towers.
        thrift: f64 = Declaration::real("Thrift", 0, 10).at(0).track_to(6).constant(),
        /// It picks a tower with splash this many times as often.
        splash: f64 = taste("Taste for splash"),
        /// It picks a tower that does no damage this many times as often.
        helpers: f64 = taste("Taste for helpers"),
        /// How often it upgrades while it still has free slots.
        upgrading: f64 = Declaration::real("Upgrading", 0, 1).at(0.2).constant(),
        /// How much less it thinks of the lane at the exit than at the entrance.
        earliness: f64 = Declaration::real("Earliness", 0, 1).at(0.7).constant(),
        /// At 0 it builds in the slot that it thinks best, and at 1 in any.
        carelessness: f64 = Declaration::real("Carelessness", 0, 1).at(0.4).constant(),
        /// Whether the director answers its towers wave by wave, in place of the schedule's waves.
        answered: bool = Declaration::flag("Answered live").at(false).constant(),
        /// It reads the next wave and tries this many purchases in simulation before it builds, upgrades or sells. Its tastes then count for nothing.
        foresight: u32 = Declaration::whole("Foresight", 0, 1000).unit("trials").at(0).track_to(100).lowest_means("none").constant(),
        /// The share of the waves before which it forgets to spend its money.
        neglect: f64 = Declaration::real("Neglect", 0, 1).at(0).constant(),
    }
}

pub(super) static BOTS: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let row = |name, numbers: [f64; 6]| {
        let keys = ["variety", "thrift", "splash", "helpers", "upgrading", "carelessness"];
        (name, cells(keys.into_iter().zip(numbers.map(Value::Number))))
    };
    Arc::new(TableSchema {
        key: "bots".into(),
        label: "Bots".into(),
        row_noun: "bot".into(),
        help: "Who defends your lane. A bot spends its money between waves, and sells only if it has foresight. The waves answer the first, unless the Rules name another.".into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Content { from_row: 0 },
        reserved: &[PlayInfo::ALL_BOTS],
        columns: TableSchema::columns_of(|source| Habits::read(source)),
        texts: &[],
        defaults: DefaultRow::all([
            row("balanced", [2.0, 0.0, 1.0, 0.3, 0.2, 0.4]),
            row("cheap-spam", [0.0, 5.0, 1.0, 0.0, 0.0, 0.4]),
            row("splash", [0.0, 0.0, 10.0, 0.5, 0.3, 0.4]),
            row("random", [0.0, 0.0, 1.0, 1.0, 0.3, 1.0]),
        ]),
    })
});

#[derive(Clone, Debug)]
pub(super) struct Bot {
    pub name: String,
    pub habits: Habits,
}

impl Bot {
    pub fn all(table: &Table) -> Vec<Self> {
        table.rows.iter().map(|row| Self { name: row.name.clone(), habits: Habits::read(&mut row.values()) }).collect()
    }
}

pub(super) struct Defender {
    pub habits: Habits,
    /// The weight with which the defender picks each type of tower.
    pub preferences: Vec<f64>,
    stream: Stream,
}

impl Defender {
    pub fn new(habits: Habits, world: &World, stream: Stream) -> Self {
        let preferences = world.towers.iter().map(|tower| {
            let splash = if tower.splash > 0.0 { habits.splash } else { 1.0 };
            let helper = if tower.does_damage() { 1.0 } else { habits.helpers };
            splash * helper * libm::pow(tower.cost.into(), -habits.thrift)
        });
        Self { habits, preferences: preferences.collect(), stream }
    }

    /// Does what the defender does before a wave, and returns the work that it paid for.
    pub fn prepare(&mut self, state: &mut DefenderState, world: &Arc<World>, coming: Coming) -> Vec<Work> {
        let has_towers = state.layout.towers().next().is_some();
        if self.habits.neglect > 0.0 && has_towers && self.stream.chance(self.habits.neglect) {
            Vec::new()
        } else if self.habits.foresight > 0 && !coming.arrivals.is_empty() {
            Lookahead::new(world, self.habits, state, coming, self.stream.nth(coming.wave as usize)).shop()
        } else {
            self.shop(state, world)
        }
    }

    /// Buys and upgrades towers by habit, until the defender wants something that it cannot afford. Returns the purchases.
    pub fn shop(&mut self, state: &mut DefenderState, world: &World) -> Vec<Work> {
        std::iter::from_fn(|| self.next_work(&state.layout, world).filter(|&work| state.pay_for(work, world))).collect()
    }

    /// Returns the towers that the defender builds on an empty lane with this much money.
    pub fn layout_worth(&mut self, money: u32, world: &World) -> Layout {
        let mut state = DefenderState { money, ..DefenderState::new(world) };
        (0..SHOPPING_TRIPS).for_each(|_| drop(self.shop(&mut state, world)));
        state.layout
    }

    fn next_work(&mut self, layout: &Layout, world: &World) -> Option<Work> {
        let would_upgrade = self.stream.chance(self.habits.upgrading);
        let survey = Survey::new(layout, world, self.habits.earliness);
        let (build, upgrade) = (self.build(layout, world, &survey), self.upgrade(layout, world, &survey));
        if would_upgrade { upgrade.or(build) } else { build.or(upgrade) }
    }

    fn build(&mut self, layout: &Layout, world: &World, survey: &Survey) -> Option<Work> {
        layout.free_slots().next()?;
        let counts = layout.counts(world);
        let attackers = layout.towers().filter(|(_, built)| built.stats(world).does_damage()).count();
        let has_use_for_helper = attackers >= ATTACKERS_PER_HELPER * (layout.towers().count() - attackers + 1);
        let weights: Vec<f64> = (0..world.towers.len())
            .map(|tower| match has_use_for_helper || world.towers[tower].does_damage() {
                true => self.preferences[tower] * libm::pow(f64::from(1 + counts[tower]), -self.habits.variety),
                false => 0.0,
            })
            .collect();
        let tower = self.stream.weighted(weights.iter().copied())?;
        let slot = self.pick(layout.free_slots().map(|slot| (slot, survey.usefulness(slot, tower))))?;
        Some(Work::Build { slot, tower })
    }

    fn upgrade(&mut self, layout: &Layout, world: &World, survey: &Survey) -> Option<Work> {
        let upgradable = layout.towers().filter(|(_, built)| built.upgrade_price(world).is_some());
        let slot = self.pick(upgradable.map(|(slot, built)| (slot, survey.usefulness(slot, built.tower))))?;
        Some(Work::Upgrade { slot })
    }

    /// Picks the most useful of these slots, with more noise the more careless the defender is.
    fn pick(&mut self, slots: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
        let slots: Vec<(usize, f64)> = slots.collect();
        let (most, careless) = (slots.iter().map(|slot| slot.1).fold(1e-9, f64::max), self.habits.carelessness);
        let judged =
            slots.iter().map(|&(slot, worth)| (slot, (1.0 - careless) * worth / most + careless * self.stream.unit()));
        judged.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(slot, _)| slot)
    }
}
