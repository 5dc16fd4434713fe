//! The table of bots: three styles at three skills.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Declaration, DefaultRow, PlayInfo, Range, Rows, TableSchema, Value, choices, parameters,
};

choices! {
    pub enum Style {
        Rusher = "rusher",
        Explorer = "explorer",
        Fighter = "fighter",
    }
}

parameters! {
    #[derive(Copy)]
    pub struct Character {
        /// A rusher heads for the exit and fires on the way. An explorer visits every corner and takes
        /// what it finds. A fighter hunts down the enemies and the nests.
        style: Style = Declaration::choice("Style", Style::NAMES).at(Style::Explorer).constant(),
        /// From when an enemy or a bullet comes into sight until the bot acts on it.
        reaction_time: f32 = Declaration::real("Reaction", 0, 5).unit("s").at(0.4).track_to(1).constant(),
        /// The most that its aim is off to either side.
        aim_error: f32 = Declaration::real("Aim error", 0, 180).unit("°").at(9).track_to(40).constant(),
        /// How much of a target's motion it allows for.
        leading: f32 = Declaration::real("Leading", 0, 1).at(0.5).constant(),
        /// The share of volleys that it tries to dodge, and of a fight that it spends sidestepping.
        dodging: f32 = Declaration::real("Dodging", 0, 1).at(0.5).constant(),
        /// The chance that it finds a secret door that it comes by.
        secrets: f32 = Declaration::real("Finds secrets", 0, 1).at(0.4).constant(),
    }
}

pub static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    const SKILL_KEYS: [&str; 5] = ["reaction_time", "aim_error", "leading", "dodging", "secrets"];
    const SKILLS: [[f64; 5]; 3] = [[0.7, 18.0, 0.1, 0.1, 0.1], [0.4, 9.0, 0.5, 0.5, 0.4], [0.2, 3.0, 0.9, 0.95, 0.8]];
    const NAMES: [[&str; 3]; 3] = [
        ["rusher-novice", "rusher-average", "rusher-expert"],
        ["explorer-novice", "explorer-average", "explorer-expert"],
        ["fighter-novice", "fighter-average", "fighter-expert"],
    ];
    let rows = Style::ALL.iter().zip(NAMES).flat_map(|(&style, names)| {
        names.into_iter().zip(SKILLS).map(move |(name, skill)| {
            let cells = SKILL_KEYS.into_iter().zip(skill.map(Value::Number)).chain([("style", style.into())]);
            (name, cells.map(|(key, value)| (key, Range::only(value))).collect())
        })
    });
    Arc::new(TableSchema {
        key: "bots".into(),
        label: "Bots".into(),
        row_noun: "bot".into(),
        help: "Who plays your levels. A bot knows the floor plan, sees enemies only in line of sight, and has a person's controls.".into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Play,
        reserved: &[PlayInfo::ALL_BOTS],
        columns: TableSchema::columns_of(|source| Character::read(source)),
        texts: &[],
        defaults: DefaultRow::all(rows),
    })
});
