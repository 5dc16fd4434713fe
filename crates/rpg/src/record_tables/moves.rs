//! The table of moves.

use levelwright_core::{Declaration, ParamValue, Problem, Row, TableSchema, TextKind, choices, find_name, parameters};
use serde_json::{Map, Value as Json, json};

use super::{Layout, Record, RowValues, own_fields, words};
use crate::grammar::field;
use crate::moves::{MAX_POWER, MAX_STAGES, NEVER_MISSES};
use crate::{Ailment, Category, Move, Stat, Target};

pub(crate) const POWER: &str = "power";
const SECONDARY: &str = "secondary";
/// The text columns that hold stat stages, each with its key in a record's `secondary`.
const STAGES: [[&str; 2]; 3] = [["boosts", "boosts"], ["debuff", "debuff"], ["self_buff", "self-buff"]];

choices! {
    enum Drain {
        None = "none",
        Half = "half",
        ThreeQuarters = "three_quarters",
    }
}

choices! {
    enum Inflicted {
        None = "none",
        Burn = "burn",
        Poison = "poison",
        Paralysis = "paralysis",
        Sleep = "sleep",
    }
}

fn chance(label: &str) -> Declaration {
    Declaration::whole(label, 0, 100).unit("%").at(100).constant()
}

parameters! {
    struct Columns {
        /// A physical move uses attack against defence, a special one their special kinds, and a status move deals no damage.
        category: Category = Declaration::choice("Category", Category::NAMES).at(Category::Physical).constant(),
        /// How hard the move hits. A grammar reads it as `basePower`.
        power: u32 = Declaration::whole("Base power", 0, MAX_POWER).at(0).track_to(200).constant(),
        /// The chance of a hit. With 100 or more the move never misses.
        accuracy: u32 = Declaration::whole("Accuracy", 0, NEVER_MISSES).unit("%").at(100).track_to(100).constant(),
        /// Whether the move is used on an opponent, which is normal, or on its user.
        target: Target = Declaration::choice("Target", Target::NAMES).at(Target::Opponent).constant(),
        /// The share of the damage that the user regains as HP.
        drain: Drain = Declaration::choice("Drain", Drain::NAMES).at(Drain::None).constant(),
        /// The ailment that the move may give its target.
        ailment: Inflicted = Declaration::choice("Ailment", Inflicted::NAMES).at(Inflicted::None).constant(),
        /// The chance that a hit gives the ailment.
        ailment_chance: u32 = chance("Ailment chance"),
        /// The chance that a hit gives the debuff and the self-buff.
        buff_chance: u32 = chance("Buff chance"),
    }
}

pub(super) fn layout() -> Layout {
    Layout {
        label: "Moves",
        help: "The moves that enemies and the player can know.",
        columns: TableSchema::columns_of(|source| Columns::read(source)),
        texts: vec![
            words("type", "Move type", "The move's type. A grammar reads it as `movetype`."),
            words(STAGES[0][0], "Boosts", "The stages that a hit always gives its target, such as `atk +2, def -1`."),
            words(STAGES[1][0], "Debuff", "The stages that a hit may give the opponent, such as `spe -1`."),
            words(STAGES[2][0], "Self-buff", "The stages that a hit may give the user, such as `def +1`."),
            own_fields(TextKind::OwnFields { required: &["category", POWER, "type"] }),
        ],
    }
}

pub(super) fn write(row: &Row, record: &mut Record) -> Result<(), Problem> {
    let columns = Columns::read(&mut row.values());
    record.add("movetype", row.texts[0].as_str());
    record.add("category", columns.category.to_string());
    record.add("basePower", columns.power);
    record.add("accuracy", columns.accuracy);
    record.add("target", columns.target.to_string());
    let effects = Effects {
        drain: columns.drain,
        ailment: columns.ailment,
        ailment_chance: columns.ailment_chance,
        buff_chance: columns.buff_chance,
        stages: std::array::from_fn(|index| row.texts[1 + index].clone()),
    };
    let secondary = effects.to_json()?;
    if !secondary.is_empty() {
        record.add(SECONDARY, secondary);
    }
    Ok(())
}

pub(super) fn read(json: &Json, record: &mut Record) -> Result<RowValues, Problem> {
    let read = Move::of_record(json)?;
    // Of two spellings of a field, a move is read from the first that it has.
    for keys in [&["movetype", "type"][..], &["basePower", "power"], &["category"], &["accuracy"], &["target"]] {
        keys.iter().find_map(|key| record.take_with(key, |_| Some(())));
    }
    // Effects that the columns cannot give back exactly stay among the own fields.
    let effects = record.take_with(SECONDARY, |secondary| {
        let effects = Effects::of(&read, secondary);
        effects
            .to_json()
            .is_ok_and(|written| !written.is_empty() && secondary.as_object() == Some(&written))
            .then_some(effects)
    });
    let effects = effects.unwrap_or(Effects::NONE);
    let choice = |option: &dyn ToString| ParamValue::from(option.to_string().as_str());
    let cells = vec![
        choice(&read.category),
        read.power.into(),
        read.accuracy.into(),
        choice(&read.target),
        choice(&effects.drain),
        choice(&effects.ailment),
        effects.ailment_chance.into(),
        effects.buff_chance.into(),
    ];
    Ok(RowValues { cells, texts: [read.element].into_iter().chain(effects.stages).collect() })
}

/// The columns that make up a record's `secondary`.
struct Effects {
    drain: Drain,
    ailment: Inflicted,
    ailment_chance: u32,
    buff_chance: u32,
    /// There is a text for each of [`STAGES`].
    stages: [String; 3],
}

impl Effects {
    const NONE: Self = Self {
        drain: Drain::None,
        ailment: Inflicted::None,
        ailment_chance: 100,
        buff_chance: 100,
        stages: [const { String::new() }; 3],
    };

    fn of(read: &Move, secondary: &Json) -> Self {
        let stages = STAGES.map(|[_, key]| {
            let effect = field(secondary, key).map(|effect| field(effect, "boosts").unwrap_or(effect));
            let stages = effect.and_then(Json::as_object).into_iter().flatten();
            let stages = stages.map(|(stat, stages)| format!("{stat} {:+}", stages.as_i64().unwrap_or(0)));
            stages.collect::<Vec<_>>().join(", ")
        });
        Self {
            drain: match read.drain {
                0 => Drain::None,
                50 => Drain::Half,
                _ => Drain::ThreeQuarters,
            },
            ailment: match read.inflicts.map(|inflicts| inflicts.ailment) {
                None => Inflicted::None,
                Some(Ailment::Burn) => Inflicted::Burn,
                Some(Ailment::Poison) => Inflicted::Poison,
                Some(Ailment::Paralysis) => Inflicted::Paralysis,
                Some(Ailment::Sleep) => Inflicted::Sleep,
            },
            ailment_chance: read.inflicts.map_or(100, |inflicts| inflicts.chance),
            buff_chance: read.boosts.iter().map(|boost| boost.chance).min().unwrap_or(100),
            stages,
        }
    }

    fn to_json(&self) -> Result<Map<String, Json>, Problem> {
        let mut secondary = Map::new();
        if self.drain != Drain::None {
            secondary.insert("drain".into(), json!(if self.drain == Drain::Half { 1 } else { 3 }));
        }
        if self.ailment != Inflicted::None {
            secondary.insert("status".into(), json!({"chance": self.ailment_chance, "status": self.ailment}));
        }
        for ([column, key], text) in STAGES.into_iter().zip(&self.stages).filter(|(_, text)| !text.is_empty()) {
            let stages = parse_stages(column, text)?;
            let effect = if key == "boosts" { stages } else { json!({"chance": self.buff_chance, "boosts": stages}) };
            secondary.insert(key.into(), effect);
        }
        Ok(secondary)
    }
}

/// Reads a list such as `atk +2, def -1`.
fn parse_stages(column: &str, text: &str) -> Result<Json, Problem> {
    let refusal = || Problem::NotAllowed {
        key: column.to_owned(),
        found: format!("`{text}`"),
        allowed: format!("a list such as `atk +2, def -1`, with each stat once and at most {MAX_STAGES} stages"),
    };
    let mut stages = Map::new();
    for entry in text.split([',', ';']).map(str::trim).filter(|entry| !entry.is_empty()) {
        let (stat, number) = entry.split_at(entry.find(|letter: char| !letter.is_alphabetic()).ok_or_else(refusal)?);
        if stat.is_empty() {
            return Err(refusal());
        }
        let stat = Stat::NAMES[1 + find_name("stat", stat, Stat::NAMES[1..].iter().copied())?];
        let number =
            number.replace(['−', '–'], "-").replace(|letter: char| letter == ':' || letter.is_whitespace(), "");
        let number = number.parse::<i8>().ok().filter(|number| (-MAX_STAGES..=MAX_STAGES).contains(number));
        if stages.insert(stat.to_owned(), number.ok_or_else(refusal)?.into()).is_some() {
            return Err(refusal());
        }
    }
    Ok(stages.into())
}
