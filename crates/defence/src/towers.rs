//! The table of towers, and the table of their upgrades.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Colour, Declaration, DefaultRow, Icon, Problem, Properties, Row, Rows, TableSchema, TextColumn, TextKind,
    ToValues, Value, choices, parameters,
};
use serde::{Deserialize, Serialize};

use super::{DamageType, Unit, cells};
use crate::defaults::is_default;
use crate::looks::{TOWER_ICONS, colour_column, icon_column};

/// No upgrade brings a unit to a standstill.
pub(super) const MAX_SLOW: f64 = 0.9;
/// The shortest time between shots, in seconds.
pub(super) const MIN_COOLDOWN: f64 = 0.02;

choices! {
    /// The units that a tower can hit.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Hits {
        /// The tower hits every unit.
        #[default]
        Both = "both",
        /// The tower hits only units that do not fly.
        Ground = "ground",
        /// The tower hits only units that fly.
        Air = "air",
    }
}

impl Hits {
    #[inline]
    pub(super) fn reaches(self, flies: bool) -> bool {
        self != if flies { Self::Ground } else { Self::Air }
    }
}

choices! {
    /// Which unit in range a tower fires at. A tie goes to the one nearer the exit.
    #[non_exhaustive]
    pub enum Targeting {
        /// The tower fires at the unit nearest the exit.
        First = "first",
        /// The tower fires at the unit nearest to it.
        Nearest = "nearest",
        /// The tower fires at the unit with the least health and shield left.
        Weakest = "weakest",
        /// The tower fires at the unit with the most health and shield left.
        Strongest = "strongest",
    }
}

fn share(label: &'static str) -> Declaration {
    Declaration::real(label, 0, 1).at(0).constant()
}

fn damage(label: &'static str) -> Declaration {
    Declaration::real(label, 0, 1e9).track_to(30).constant()
}

parameters! {
    /// A type of tower, before any upgrade.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Tower {
        /// As in the table.
        name: Arc<str>,
        /// The name of the icon that the editor draws it with.
        icon: String,
        /// The designer's own notes.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        properties: Properties,
        /// The money that one takes to build.
        cost: u32 = Declaration::whole("Cost", 1, 1_000_000).at(20).track_to(100).constant(),
        /// A shot does any damage from this to `damage_max`.
        damage_min: f64 = damage("Least damage").at(2),
        /// A shot does any damage from `damage_min` to this.
        damage_max: f64 = damage("Most damage").at(3),
        /// The time between shots.
        cooldown: f64 = Declaration::real("Cooldown", MIN_COOLDOWN, 600).unit("s").at(1).track_to(5).constant(),
        /// How far its shots, its slowing and its haste reach.
        range: f64 = Declaration::real("Range", 0, 100).unit("tiles").at(2.5).track_to(8).constant(),
        /// The share of its shots that are critical.
        critical_chance: f64 = share("Critical chance"),
        /// A critical shot does this many times the damage.
        critical_factor: f64 = Declaration::real("Critical factor", 1, 100).at(2).track_to(5).constant(),
        /// Armour and resistances of the same type lessen its damage.
        damage_type: DamageType,
        /// Which unit in range it fires at. `first` is the one nearest the exit.
        targeting: Targeting = Declaration::choice("Targeting", Targeting::NAMES).at(Targeting::First).constant(),
        /// The share of its shots that stun.
        stun_chance: f64 = share("Stun chance"),
        /// How long a stunned unit stands still.
        stun_time: f64 = Declaration::real("Stun time", 0, 60).unit("s").at(0.5).track_to(3).constant(),
        /// More damage, spread over the burn time. A new burn refreshes the last, and does not stack.
        burn_damage: f64 = damage("Burn damage").at(0),
        /// How long a burn lasts.
        burn_time: f64 = Declaration::real("Burn time", 0.1, 60).unit("s").at(3).track_to(10).constant(),
        /// A shot also hits the units this near its target along the lane.
        splash: f64 = Declaration::real("Splash", 0, 50).unit("tiles").at(0).track_to(4).constant(),
        /// The share of their speed that units in range lose. Slows do not stack.
        slow: f64 = Declaration::real("Slow", 0, MAX_SLOW).at(0).constant(),
        /// Other towers in range fire faster by this share. Hastes do not stack.
        haste: f64 = Declaration::real("Haste", 0, 10).at(0).track_to(2).constant(),
        /// The units that its shots, their splash and its slowing reach.
        #[serde(default, skip_serializing_if = "is_default")]
        hits: Hits = Declaration::choice("Hits", Hits::NAMES).at(Hits::Both).constant().also_called(&["targets", "can hit"]),
        /// The colour in which it is drawn.
        #[serde(default, skip_serializing_if = "is_default")]
        colour: Colour,
    }
}

parameters! {
    struct Look {
        /// How it is drawn.
        icon: Icon = icon_column(Icon::Pillar, TOWER_ICONS),
        /// The colour in which it is drawn. The usual one follows from its damage.
        colour: Colour = colour_column(),
    }
}

pub(super) static TOWERS: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let row = |name, icon: Icon, numbers: [f64; 6], more: &[(&'static str, Value)]| {
        let keys = ["cost", "damage_min", "damage_max", "cooldown", "range", "critical_chance"];
        let numbers = keys.into_iter().zip(numbers.map(Value::Number));
        (name, cells(numbers.chain([("icon", icon.into())]).chain(more.iter().copied())))
    };
    Arc::new(TableSchema {
        key: "towers".into(),
        label: "Towers".into(),
        row_noun: "tower".into(),
        help: "What defenders build. Any tower can have any ability.".into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| (Tower::read(source), Look::read(source))),
        texts: &[TextColumn {
            key: "damage_type",
            label: "Damage type",
            help: "Any name, such as `magic`, or nothing for `physical`. A unit's armour and resistances lessen the damage of their type.",
            shipped: &[
                ["machine_gun", "physical"],
                ["zapper", "electric"],
                ["laser", "electric"],
                ["cannon", "physical"],
                ["slow", "physical"],
                ["support", "physical"],
            ],
            holds: TextKind::Name { default: "physical" },
        }],
        defaults: DefaultRow::all([
            row("machine_gun", Icon::Bullets, [10.0, 1.0, 2.0, 0.75, 2.0, 0.25], &[("critical_factor", 1.25.into())]),
            row("zapper", Icon::Bolt, [15.0, 3.0, 3.0, 1.25, 2.5, 0.1], &[("stun_chance", 0.1.into())]),
            row("laser", Icon::Beam, [20.0, 2.0, 3.0, 1.0, 3.0, 0.1], &[("burn_damage", 6.into())]),
            row("cannon", Icon::Bomb, [25.0, 8.0, 10.0, 2.0, 3.5, 0.0], &[("splash", 1.into())]),
            row("slow", Icon::Hourglass, [25.0, 0.0, 0.0, 1.0, 2.25, 0.0], &[("slow", 0.4.into())]),
            row("support", Icon::Flag, [30.0, 0.0, 0.0, 1.0, 3.0, 0.0], &[("haste", 0.25.into())]),
        ]),
    })
});

impl Tower {
    /// Reads a row. A damage type that cannot be read counts as physical, and is named among `faults`.
    pub(super) fn of(row: &Row, faults: &mut Vec<String>) -> Self {
        let mut values = row.values();
        let (numbers, Look { icon, colour }) = (Self::read(&mut values), Look::read(&mut values));
        let (name, icon) = (row.name.as_str().into(), icon.name().to_owned());
        let damage_type = DamageType::named(&row.texts[0])
            .map_err(|problem| faults.push(format!("in `towers.{name}.damage_type`: {problem}")))
            .unwrap_or_default();
        Self { name, icon, colour, damage_type, properties: row.properties.clone(), ..numbers }
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        TOWERS.validate_values(0, &self.to_values())
    }

    #[doc(hidden)]
    pub fn does_damage(&self) -> bool {
        self.damage_min + self.damage_max + self.burn_damage > 0.0
    }

    /// Whether the tower can hit the unit with damage that the unit does not wholly resist.
    pub(super) fn can_hurt(&self, unit: &Unit) -> bool {
        self.does_damage() && self.hits.reaches(unit.flies) && unit.resistance(self.damage_type) < 1.0
    }

    pub(super) fn fires(&self) -> bool {
        self.does_damage() || self.stun_chance > 0.0
    }

    /// Returns the mean damage per second to one unit without armour, including critical shots and burns.
    #[doc(hidden)]
    pub fn damage_per_second(&self) -> f64 {
        let shot =
            self.damage_min.midpoint(self.damage_max) * (1.0 + self.critical_chance * (self.critical_factor - 1.0));
        shot / self.cooldown + self.burn_damage / self.burn_time.max(self.cooldown)
    }

    /// Returns the tower after an upgrade. Its `cost` is the total that was spent on it.
    pub(super) fn upgraded(&self, upgrade: &Upgrade, base_cost: u32) -> Self {
        Self {
            cost: self.cost.saturating_add(((f64::from(base_cost) * upgrade.price).round() as u32).max(1)),
            damage_min: self.damage_min * upgrade.effect,
            damage_max: self.damage_max * upgrade.effect,
            burn_damage: self.burn_damage * upgrade.effect,
            slow: (self.slow * upgrade.effect).min(MAX_SLOW),
            haste: self.haste * upgrade.effect,
            range: self.range * upgrade.range,
            cooldown: self.cooldown / upgrade.rate,
            ..self.clone()
        }
    }
}

fn factor(label: &'static str) -> Declaration {
    Declaration::real(label, 0.1, 10).at(1).track_to(4).constant()
}

parameters! {
    /// A step up for a tower. A tower takes those that are meant for it in their order.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Upgrade {
        /// As in the table.
        name: Arc<str>,
        /// The one tower that it is for. With none it is for all.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tower: Option<Arc<str>>,
        /// The designer's own notes.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        properties: Properties,
        /// It costs this many times what the tower cost to build.
        price: f64 = Declaration::real("Price", 0.01, 100).at(1).track_to(4).constant(),
        /// It multiplies damage, burn, slow and haste by this.
        effect: f64 = factor("Effect").at(2),
        /// It multiplies the range by this.
        range: f64 = factor("Range"),
        /// It multiplies the rate of fire by this.
        rate: f64 = factor("Rate of fire"),
    }
}

pub(super) static UPGRADES: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        key: "upgrades".into(),
        label: "Upgrades".into(),
        row_noun: "upgrade".into(),
        help: "A tower takes the rows that are meant for it, from the top. Each multiplies what the last gave.".into(),
        rows: Rows::AnyNumber,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| Upgrade::read(source)),
        texts: &[TextColumn {
            key: "tower",
            label: "Tower",
            help: "The name of the one tower that it is for, or nothing for all of them.",
            shipped: &[],
            holds: TextKind::Words,
        }],
        defaults: DefaultRow::all([("double", Vec::new())]),
    })
});

impl Upgrade {
    pub(super) fn of(row: &Row) -> Self {
        Self {
            name: row.name.as_str().into(),
            tower: Some(row.texts[0].as_str()).filter(|name| !name.is_empty()).map(Arc::from),
            properties: row.properties.clone(),
            ..Self::read(&mut row.values())
        }
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        UPGRADES.validate_values(0, &self.to_values())
    }
}
