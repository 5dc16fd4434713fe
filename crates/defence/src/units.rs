//! The attackers: the table of units, and the table of subwaves made of them.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Declaration, DefaultRow, Icon, Problem, Properties, Row, Rows, TableSchema, TextColumn, ToValues, Value,
    choices, parameters,
};
use serde::{Deserialize, Serialize};

use super::{DamageType, cells};

choices! {
    /// A unit's armour, which lessens the damage of its own type.
    #[non_exhaustive]
    pub enum Armour {
        /// The unit has no armour.
        None = "none",
        /// The armour lessens physical damage.
        Physical = "physical",
        /// The armour lessens electric damage.
        Electric = "electric",
    }
}

impl Armour {
    pub(super) fn resists(self, damage: DamageType) -> bool {
        matches!((self, damage), (Self::Physical, DamageType::Physical) | (Self::Electric, DamageType::Electric))
    }
}

fn unlock_wave() -> Declaration {
    Declaration::whole("First wave", 1, 1000).at(1).track_to(30).constant()
}

parameters! {
    /// A type of attacker.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Unit {
        /// What one takes from a wave's budget.
        cost: u32 = Declaration::whole("Cost", 1, 1_000_000).at(5).track_to(50).constant(),
        /// The damage that kills it, once its shield is gone.
        health: f64 = Declaration::real("Health", 0.01, 1e9).at(30).track_to(600).constant(),
        /// It absorbs damage first.
        shield: f64 = Declaration::real("Shield", 0, 1e9).at(0).track_to(200).constant(),
        /// Along the lane.
        speed: f64 = Declaration::real("Speed", 0.05, 50).unit("tiles/s").at(1.5).track_to(5).constant(),
        /// The type of damage that it resists.
        armour: Armour = Declaration::choice("Armour", Armour::NAMES).at(Armour::None).constant(),
        /// The share of damage that other units near it are spared. Auras do not stack.
        aura: f64 = Declaration::real("Aura", 0, 0.95).at(0).constant(),
        /// How far its aura reaches along the lane.
        aura_range: f64 = Declaration::real("Aura range", 0, 50).unit("tiles").at(1.5).track_to(6).constant(),
        /// A unit that flies cannot be slowed.
        flies: bool = Declaration::flag("Flies").at(false).constant(),
        /// The first wave in which the director may buy it.
        unlock_wave: u32 = unlock_wave(),
        /// Without this it comes only from a death, a subwave or your own edit.
        buyable: bool = Declaration::flag("Buyable").at(true).constant(),
        /// How many of the unit named in `spawns` come out when it dies.
        spawn_count: u32 = Declaration::whole("Spawn count", 1, 100).at(1).track_to(10).constant(),
    } derived {
        /// As in the table.
        name: Arc<str>,
        /// The name of the icon that the editor draws it with.
        icon: String,
        /// The unit that comes out when it dies.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        spawns: Option<Arc<str>>,
        /// The designer's own notes.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        properties: Properties,
    }
}

parameters! {
    struct Look {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Skull).constant(),
    }
}

pub(super) static UNITS: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let row = |name, icon: Icon, numbers: [f64; 5], more: &[(&'static str, Value)]| {
        let numbers = ["cost", "health", "shield", "speed", "unlock_wave"].into_iter().zip(numbers.map(Value::Number));
        (name, cells(numbers.chain([("icon", icon.into())]).chain(more.iter().copied())))
    };
    Arc::new(TableSchema {
        key: "units".into(),
        label: "Units".into(),
        row_noun: "unit".into(),
        help: "What the director buys its waves from. Any unit can have any ability.".into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| (Unit::read(source), Look::read(source))),
        texts: &[TextColumn {
            key: "spawns",
            label: "Spawns on death",
            help: "The name of the unit that comes out when it dies, or nothing.",
            shipped: &[["carrier", "drone"]],
            holds: levelwright_core::TextKind::Words,
        }],
        defaults: DefaultRow::all([
            row("transport", Icon::Crate, [3.0, 17.0, 0.0, 1.5, 1.0], &[]),
            row("speeder", Icon::Dart, [3.0, 50.0, 10.0, 2.5, 5.0], &[("armour", Armour::Physical.into())]),
            row("support", Icon::Shield, [5.0, 10.0, 30.0, 1.5, 3.0], &[("aura", 0.5.into())]),
            row("carrier", Icon::Eggs, [7.0, 75.0, 50.0, 1.0, 8.0], &[("armour", Armour::Electric.into())]),
            row("tank", Icon::Tank, [20.0, 800.0, 0.0, 0.6, 12.0], &[]),
            row("drone", Icon::Bat, [3.0, 10.0, 15.0, 2.0, 1.0], &[("flies", true.into())]),
        ]),
    })
});

impl Unit {
    pub(super) fn of(row: &Row) -> Self {
        let mut values = row.values();
        let (numbers, Look { icon }) = (Self::read(&mut values), Look::read(&mut values));
        Self {
            name: row.name.as_str().into(),
            icon: icon.name().to_owned(),
            spawns: Some(row.texts[0].as_str()).filter(|name| !name.is_empty()).map(Arc::from),
            properties: row.properties.clone(),
            ..numbers
        }
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        UNITS.validate_values(0, &self.to_values())
    }
}

parameters! {
    /// Units with a timing of their own, which the director buys like one unit.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    pub struct Subwave {
        /// The time between a member and the next, where no other is given.
        spacing: f64 = Declaration::real("Spacing", 0, 60).unit("s").at(0.5).track_to(3).constant(),
        /// It costs this many times what its members cost.
        price: f64 = Declaration::real("Price", 0.01, 100).at(1).track_to(3).constant(),
        /// The first wave in which the director may buy it.
        unlock_wave: u32 = unlock_wave(),
    } derived {
        /// As in the table.
        name: Arc<str>,
        /// As the designer wrote them.
        members: String,
        /// The designer's own notes.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        properties: Properties,
    }
}

pub(super) static SUBWAVES: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        key: "subwaves".into(),
        label: "Subwaves".into(),
        row_noun: "subwave".into(),
        help: "Groups of your own, such as a tank with its escort. The director buys one like a unit.".into(),
        rows: Rows::AnyNumber,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| Subwave::read(source)),
        texts: &[TextColumn {
            key: "members",
            label: "Members",
            help: "Units with commas between them, each perhaps with a count and a time in seconds: `tank, 2 support at 1.5`.",
            shipped: &[],
            holds: levelwright_core::TextKind::Words,
        }],
        defaults: Vec::new(),
    })
});

impl Subwave {
    pub(super) fn of(row: &Row) -> Self {
        let (name, members) = (row.name.as_str().into(), row.texts[0].clone());
        Self { name, members, properties: row.properties.clone(), ..Self::read(&mut row.values()) }
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        SUBWAVES.validate_values(0, &self.to_values())
    }
}
