//! A move, and reading one from a table's record.

use levelwright_core::{Problem, Properties, choices, find_name};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::grammar::{field, name_of, whole};
use super::stats::{Stat, out_of_range};

pub(super) const MAX_STAGES: i8 = 6;
pub(super) const MAX_POWER: u32 = 1000;
pub(super) const NEVER_MISSES: u32 = 1000;

choices! {
    /// A move's category, which decides the stats that its damage depends on.
    #[non_exhaustive]
    pub enum Category {
        /// The move uses attack against defence.
        Physical = "Physical",
        /// The move uses special attack against special defence.
        Special = "Special",
        /// The move deals no damage.
        Status = "Status",
    }
}

choices! {
    /// The fighter that a move, or one of its effects, acts on.
    #[non_exhaustive]
    pub enum Target {
        /// The move or effect acts on one opponent.
        Opponent = "normal",
        /// The move or effect acts on its user.
        User = "self",
    }
}

choices! {
    /// A lasting status condition. A fighter has at most one.
    #[non_exhaustive]
    pub enum Ailment {
        /// A burn costs a sixteenth of full HP each turn, and halves the physical damage that the fighter deals.
        Burn = "burn",
        /// Poison costs an eighth of full HP each turn.
        Poison = "poison",
        /// Paralysis halves speed.
        Paralysis = "paralysis",
        /// Sleep makes the fighter skip one to three moves.
        Sleep = "sleep",
    }
}

/// An attack or other move that a fighter can use in a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Move {
    /// The move's name, as in its table.
    pub name: String,
    /// The move's type, such as `Ember`.
    #[serde(rename = "type")]
    pub element: String,
    /// The category decides which stats the damage depends on.
    pub category: Category,
    /// The base power, which is 0 for a move that deals no damage.
    pub power: u32,
    /// The fighter that the move is used on.
    pub target: Target,
    /// The chance of a hit, in percent. With 100 or more the move never misses.
    #[serde(default = "never_misses")]
    pub accuracy: u32,
    /// The percentage of the damage dealt that the user regains as HP.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub drain: u32,
    /// The ailment that the move may give its target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inflicts: Option<Infliction>,
    /// The stat stages that the move may change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub boosts: Vec<Boost>,
    /// The designer's own notes, from the move's record.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

fn never_misses() -> u32 {
    NEVER_MISSES
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// A chance of an ailment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Infliction {
    /// The ailment that may be inflicted.
    pub ailment: Ailment,
    /// The chance that it is inflicted, in percent.
    pub chance: u32,
}

/// A chance of moving a stat by some stages. A move's boosts all share one roll.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Boost {
    /// The fighter whose stat changes.
    pub target: Target,
    /// The stat that changes.
    pub stat: Stat,
    /// The number of stages by which the stat rises. A negative number lowers it.
    pub stages: i8,
    /// The chance of the change, in percent.
    pub chance: u32,
}

impl Move {
    /// The field that tells a table of moves from others.
    pub(super) const CATEGORY_FIELD: &str = "category";

    /// Returns whether the move deals damage.
    pub fn is_damaging(&self) -> bool {
        self.power > 0 && self.category != Category::Status && self.target == Target::Opponent
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        match (self.power > MAX_POWER, self.drain > 100) {
            (true, _) => Err(out_of_range("power", self.power, 0, MAX_POWER)),
            (_, true) => Err(out_of_range("drain", self.drain, 0, 100)),
            _ => Ok(()),
        }
    }

    pub(super) fn of_record(record: &Json) -> Result<Self, Problem> {
        let either = |keys: [&str; 2]| keys.into_iter().find_map(|key| field(record, key));
        let target = field(record, "target").map_or(Ok(Target::Opponent), |json| choice(Some(json), "target"))?;
        let mut read = Self {
            name: name_of(record).ok_or_else(|| missing("name"))?.to_owned(),
            element: either(["movetype", "type"]).and_then(Json::as_str).ok_or_else(|| missing("movetype"))?.to_owned(),
            category: choice(field(record, Self::CATEGORY_FIELD), Self::CATEGORY_FIELD)?,
            power: number(either(["basePower", "power"]), "basePower", 0, MAX_POWER)?,
            target,
            accuracy: number(
                field(record, "accuracy").filter(|json| json.as_bool() != Some(true)),
                "accuracy",
                NEVER_MISSES,
                NEVER_MISSES,
            )?,
            drain: 0,
            inflicts: None,
            boosts: Vec::new(),
            properties: properties_of(record),
        };
        for (key, effect) in field(record, "secondary").and_then(Json::as_object).into_iter().flatten() {
            let chance = || number(field(effect, "chance"), "chance", 100, 100);
            match Effect::ALL[find_name("effect", key, Effect::NAMES.iter().copied())?] {
                Effect::Drain => read.drain = drain(effect)?,
                Effect::Status => read.inflicts = Some(Infliction { ailment: ailment(effect)?, chance: chance()? }),
                Effect::Boosts => read.add_boosts(Some(effect), target, 100)?,
                Effect::Debuff => read.add_boosts(field(effect, "boosts"), Target::Opponent, chance()?)?,
                Effect::SelfBuff => {
                    read.add_boosts(field(field(effect, "self").unwrap_or(effect), "boosts"), Target::User, chance()?)?;
                }
            }
        }
        Ok(read)
    }

    fn add_boosts(&mut self, stages: Option<&Json>, target: Target, chance: u32) -> Result<(), Problem> {
        for (key, json) in stages.and_then(Json::as_object).ok_or_else(|| missing("boosts"))? {
            let stat = Stat::ALL[1 + find_name("stat", key, Stat::NAMES[1..].iter().copied())?];
            let stages = whole(json).filter(|stages| stages.unsigned_abs() <= MAX_STAGES as u64).ok_or_else(|| {
                let allowed = format!("a whole number from -{MAX_STAGES} to {MAX_STAGES}");
                Problem::NotAllowed { key: key.clone(), found: json.to_string(), allowed }
            })?;
            self.boosts.push(Boost { target, stat, stages: stages as i8, chance });
        }
        Ok(())
    }
}

choices! {
    /// The keys of a record's `secondary`.
    enum Effect {
        Drain = "drain",
        Status = "status",
        Boosts = "boosts",
        Debuff = "debuff",
        SelfBuff = "self-buff",
    }
}

fn drain(code: &Json) -> Result<u32, Problem> {
    let allowed = "1 for half the damage, or 3 for three quarters".to_owned();
    match whole(code) {
        Some(0) => Ok(0),
        Some(1) => Ok(50),
        Some(3) => Ok(75),
        _ => Err(Problem::NotAllowed { key: "drain".to_owned(), found: code.to_string(), allowed }),
    }
}

fn ailment(effect: &Json) -> Result<Ailment, Problem> {
    let name = field(effect, "status").unwrap_or(effect).as_str().ok_or_else(|| missing("status"))?;
    let names = Ailment::NAMES.iter().copied().chain(["brn", "psn", "par", "slp"]);
    Ok(Ailment::ALL[find_name("ailment", name, names)? % Ailment::ALL.len()])
}

fn choice<T: serde::de::DeserializeOwned>(json: Option<&Json>, key: &str) -> Result<T, Problem> {
    T::deserialize(json.ok_or_else(|| missing(key))?).map_err(|error| Problem::Invalid(format!("`{key}`: {error}")))
}

fn number(json: Option<&Json>, key: &str, default: u32, most: u32) -> Result<u32, Problem> {
    let read = |json: &Json| whole(json).and_then(|number| u32::try_from(number).ok()).filter(|&number| number <= most);
    json.map_or(Ok(default), |json| read(json).ok_or_else(|| out_of_range(key, json, 0, most)))
}

fn missing(key: &str) -> Problem {
    Problem::Invalid(format!("the field `{key}` is missing"))
}

pub(super) fn properties_of(record: &Json) -> Properties {
    let entries = field(record, "properties").and_then(Json::as_object).into_iter().flatten();
    Properties::from_entries(
        entries.map(|(key, json)| (key.clone(), json.as_str().map_or_else(|| json.to_string(), str::to_owned))),
    )
}
