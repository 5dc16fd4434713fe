//! The attackers: the table of units, and the table of subwaves made of them.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Colour, Declaration, DefaultRow, Icon, Problem, Properties, Row, Rows, Span, TableSchema, TextColumn,
    TextKind, ToValues, Value, choices, parameters,
};
use serde::{Deserialize, Serialize};

use super::{DamageType, cells};
use crate::damage::{parse_resistances, validate_resistances};
use crate::defaults::{is_default, is_one, is_two, one, two};
use crate::looks::{UNIT_ICONS, colour_column, icon_column};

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
    fn resists(self, damage: DamageType) -> bool {
        matches!((self, damage), (Self::Physical, DamageType::Physical) | (Self::Electric, DamageType::Electric))
    }
}

fn unlock_wave() -> Declaration {
    Declaration::whole("First wave", 1, 1000).at(1).track_to(30).constant()
}

fn per_second(label: &str) -> Declaration {
    Declaration::real(label, 0, 1e9).unit("health/s").at(0).track_to(30).constant()
}

parameters! {
    /// A type of attacker.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Unit {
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
        /// What one takes from a wave's budget.
        cost: u32 = Declaration::whole("Cost", 1, 1_000_000).at(5).track_to(50).constant(),
        /// The damage that kills it, once its shield is gone.
        health: f64 = Declaration::real("Health", 0.01, 1e9).at(30).track_to(600).constant().also_called(&["hp", "hit points", "max hp"]),
        /// It absorbs damage first.
        shield: f64 = Declaration::real("Shield", 0, 1e9).at(0).track_to(200).constant(),
        /// Along the lane.
        speed: f64 = Declaration::real("Speed", 0.05, 50).unit("tiles/s").at(1.5).track_to(5).constant(),
        /// The type of damage that it resists.
        armour: Armour = Declaration::choice("Armour", Armour::NAMES).at(Armour::None).constant().also_called(&["armor"]),
        /// The share of damage that other units near it are spared. Auras do not stack.
        aura: f64 = Declaration::real("Aura", 0, 0.95).at(0).constant(),
        /// How far its aura reaches along the lane.
        aura_range: f64 = Declaration::real("Aura range", 0, 50).unit("tiles").at(1.5).track_to(6).constant(),
        /// A unit that flies cannot be slowed, and only towers that hit the air reach it.
        flies: bool = Declaration::flag("Flies").at(false).constant().also_called(&["flying", "flyer", "air"]),
        /// The first wave in which the director may buy it.
        unlock_wave: u32 = unlock_wave(),
        /// Without this it comes only from a death, a subwave or your own edit.
        buyable: bool = Declaration::flag("Buyable").at(true).constant(),
        /// How many of the unit named in `spawns` come out when it dies.
        spawn_count: u32 = Declaration::whole("Spawn count", 1, 100).at(1).track_to(10).constant(),
        /// The money that killing one pays. Without a bounty of its own it pays its cost, or nothing if it came from a death.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bounty: Option<u32> = Declaration::integer("Bounty", Span::new(-1.0, 1e6)).at(-1).track_to(50).lowest_means("its cost").constant().also_called(&["reward", "gold"]),
        /// The lives that the defender loses when one reaches the exit.
        #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
        #[serde(default = "one::<u32>", skip_serializing_if = "is_one")]
        lives: u32 = Declaration::whole("Lives taken", 0, 100_000).at(1).track_to(20).constant().also_called(&["lives cost", "life cost"]),
        /// The health that it gives back to each other unit near it in a second. Healing does not stack: the strongest holds.
        #[serde(default, skip_serializing_if = "is_default")]
        heal: f64 = per_second("Heal").also_called(&["heal/s", "heals", "healing", "heal per second"]),
        /// How far its healing reaches along the lane.
        #[cfg_attr(feature = "schemars", schemars(extend("default" = 2)))]
        #[serde(default = "two", skip_serializing_if = "is_two")]
        heal_range: f64 = Declaration::real("Heal range", 0, 50).unit("tiles").at(2).track_to(6).constant(),
        /// The health that it regains by itself in a second.
        #[serde(default, skip_serializing_if = "is_default")]
        regeneration: f64 = per_second("Regeneration").also_called(&["regen", "regen/s", "regeneration/s"]),
        /// A boss comes only in the boss waves, which `boss_every` asks for.
        #[serde(default, skip_serializing_if = "is_default")]
        boss: bool = Declaration::flag("Boss").at(false).constant().also_called(&["is boss"]),
        /// The share of the damage that it is spared, by the name of the damage's type. A share below zero is a weakness.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        resistances: BTreeMap<String, f64>,
        /// The colour in which it is drawn.
        #[serde(default, skip_serializing_if = "is_default")]
        colour: Colour,
    }
}

parameters! {
    struct Look {
        /// How it is drawn.
        icon: Icon = icon_column(Icon::Skull, UNIT_ICONS),
        /// The colour in which it is drawn. The usual one follows from its place in the table.
        colour: Colour = colour_column(),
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
        texts: &[
            TextColumn {
                key: "spawns",
                label: "Spawns on death",
                help: "The name of the unit that comes out when it dies, or nothing.",
                shipped: &[["carrier", "drone"]],
                holds: TextKind::Words,
            },
            TextColumn {
                key: "resistances",
                label: "Resistances",
                help: "The share of each type of damage that it is spared: `physical 30%, magic 85%`. A share below zero is a weakness.",
                shipped: &[],
                holds: TextKind::Shares {
                    nouns: &["resistance", "resist", "res"],
                    headings: &[["armour", "physical"], ["armor", "physical"]],
                },
            },
        ],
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
    /// Reads a row. Resistances that cannot be read are left out, and named among `faults`.
    pub(super) fn of(row: &Row, faults: &mut Vec<String>) -> Self {
        let mut values = row.values();
        let (numbers, Look { icon, colour }) = (Self::read(&mut values), Look::read(&mut values));
        let resistances = parse_resistances(&row.texts[1])
            .map_err(|problem| faults.push(format!("in `units.{}.resistances`: {problem}", row.name)));
        Self {
            name: row.name.as_str().into(),
            icon: icon.name().to_owned(),
            spawns: Some(row.texts[0].as_str()).filter(|name| !name.is_empty()).map(Arc::from),
            properties: row.properties.clone(),
            resistances: resistances.unwrap_or_default(),
            colour,
            ..numbers
        }
    }

    pub(super) fn validate(&mut self) -> Result<(), Problem> {
        self.resistances = validate_resistances(std::mem::take(&mut self.resistances))?;
        UNITS.validate_values(0, &self.to_values())
    }

    /// Returns the share of a type of damage that the unit is spared by its resistance, apart from its armour.
    pub fn resistance(&self, damage_type: DamageType) -> f64 {
        self.resistances.get(damage_type.name()).copied().unwrap_or(0.0)
    }

    /// Returns the share of a type of damage that gets through. `armour` is the share that armour stops.
    pub(super) fn exposure(&self, damage_type: DamageType, armour: f64) -> f64 {
        (if self.armour.resists(damage_type) { 1.0 - armour } else { 1.0 }) * (1.0 - self.resistance(damage_type))
    }

    /// Whether the director may buy it in an ordinary wave.
    pub(super) fn is_regular(&self) -> bool {
        self.buyable && !self.boss
    }

    /// Whether it is of use only beside other units.
    pub(super) fn is_escort(&self) -> bool {
        self.aura > 0.0 || self.heal > 0.0
    }
}

parameters! {
    /// Units with a timing of their own, which the director buys like one unit.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    pub struct Subwave {
        /// As in the table.
        name: Arc<str>,
        /// As the designer wrote them.
        members: String,
        /// The designer's own notes.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        properties: Properties,
        /// The time between a member and the next, where no other is given.
        spacing: f64 = Declaration::real("Spacing", 0, 60).unit("s").at(0.5).track_to(3).constant(),
        /// It costs this many times what its members cost.
        price: f64 = Declaration::real("Price", 0.01, 100).at(1).track_to(3).constant(),
        /// The first wave in which the director may buy it.
        unlock_wave: u32 = unlock_wave(),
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
            holds: TextKind::Words,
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
