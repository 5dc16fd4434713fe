//! What a game tells the grammar about the fight before.

use levelwright_core::{Named, Problem, choices, find_name};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::content::validate_types;
use super::grammar::{field, whole};
use super::stats::{MAX_BASE, out_of_range};
use super::{Category, Encounter, Stat, Stats};

/// The player, and how the last fight went. A grammar reads each field as `LOGS.CurrentLevel` and so on.
///
/// The default is the start of the shipped game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Logs {
    /// The player's progress, which rises by one with each win.
    pub current_level: u32,
    /// Whether the player inflicts ailments.
    pub has_ailments: bool,
    /// The player's one or two types.
    pub player_types: Vec<String>,
    /// The names of the player's moves. The bots play with these, and with starting moves for any that are missing.
    pub player_moves_used: Vec<String>,
    /// The player's base stats.
    pub player_stats: Stats,
    /// The base stats of each enemy that was last beaten. The list must not be empty.
    pub enemy_stats: Vec<Stats>,
    /// The names of the enemies that were last beaten.
    pub enemy_names: Vec<String>,
    /// The player's better defence: physical or special.
    pub player_defense: Category,
    /// The player's better attack: physical or special.
    pub player_attack: Category,
    /// Whether each battle so far was won, retries included.
    pub results: Vec<bool>,
    /// The keys that the designer added for the grammar to read.
    #[doc(hidden)]
    pub extra: Map<String, Json>,
}

choices! {
    pub enum LogKey {
        CurrentLevel = "CurrentLevel",
        HasAilments = "HasAilments",
        PlayerTypes = "PlayerTypes",
        PlayerMovesUsed = "PlayerMovesUsed",
        PlayerStats = "PlayerStats",
        EnemyStats = "EnemyStats",
        EnemyNames = "EnemyNames",
        PlayerDefense = "PlayerDefense",
        PlayerAttack = "PlayerAttack",
        Results = "Results",
    }
}

impl Default for Logs {
    fn default() -> Self {
        Self {
            current_level: 1,
            has_ailments: false,
            player_types: vec!["Ember".to_owned(), "Gale".to_owned()],
            player_moves_used: Vec::new(),
            player_stats: [90, 95, 75, 75, 70, 75].into(),
            enemy_stats: vec![[20, 24, 16, 12, 14, 26].into(), [24, 12, 18, 22, 22, 14].into()],
            enemy_names: Vec::new(),
            player_defense: Category::Physical,
            player_attack: Category::Physical,
            results: Vec::new(),
            extra: Map::new(),
        }
    }
}

/// A problem, and the key of the logs that it is under.
pub(crate) struct LogFault {
    pub key: String,
    pub problem: Problem,
}

impl Logs {
    /// Goes back to the first fight, with the same player.
    #[doc(hidden)]
    pub fn start_over(&mut self) {
        let Self { current_level, enemy_stats, enemy_names, results, .. } = Self::default();
        *self = Self { current_level, enemy_stats, enemy_names, results, ..self.clone() };
    }

    /// Records a win, after which the next encounter is a new one that grows from `beaten`.
    pub fn record_win(&mut self, beaten: &Encounter) {
        self.results.push(true);
        self.move_past(beaten);
    }

    /// Records a loss, after which the next encounter is the same one, eased, if nothing else in the logs changes.
    pub fn record_loss(&mut self) {
        self.results.push(false);
    }

    /// Sets the player's base stats, and from them the better attack and defence. A tie counts as special.
    pub fn set_player_stats(&mut self, stats: Stats) {
        let better = |physical, special| if physical > special { Category::Physical } else { Category::Special };
        (self.player_attack, self.player_defense) = (better(stats.atk, stats.spa), better(stats.def, stats.spd));
        self.player_stats = stats;
    }

    pub(super) fn move_past(&mut self, encounter: &Encounter) {
        self.current_level = self.current_level.saturating_add(1);
        if !encounter.npcs.is_empty() {
            (self.enemy_names, self.enemy_stats) =
                encounter.npcs.iter().map(|npc| (npc.name.clone(), npc.base)).unzip();
        }
    }

    #[doc(hidden)]
    pub fn losses_in_a_row(&self) -> usize {
        self.results.iter().rev().take_while(|&&won| !won).count()
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        validate_types(&self.player_types).map_err(|problem| Problem::Invalid(format!("`PlayerTypes`: {problem}")))?;
        self.player_stats.validate("PlayerStats", 1, MAX_BASE)?;
        self.enemy_stats.iter().try_for_each(|stats| stats.validate("EnemyStats", 0, MAX_BASE))?;
        let fault = match (
            self.enemy_stats.is_empty(),
            [self.player_attack, self.player_defense].contains(&Category::Status),
        ) {
            (true, _) => "`EnemyStats` needs at least one enemy",
            (_, true) => "`PlayerAttack` and `PlayerDefense` are \"Physical\" or \"Special\"",
            _ => return Ok(()),
        };
        Err(Problem::Invalid(fault.to_owned()))
    }

    /// A key that is left out has its default, but the better attack and defence follow from the stats.
    pub(crate) fn read(entries: &Named<Json>) -> Result<Self, LogFault> {
        let (mut logs, mut known) = (Self::default(), Vec::<(LogKey, &str, &Json)>::new());
        let is_given = |name: &str| entries.iter().any(|(key, _)| key.eq_ignore_ascii_case(name));
        for (key, json) in entries.iter() {
            let fault = |problem| LogFault { key: key.to_owned(), problem };
            let is_typo_for = |name: &&str| {
                !is_given(name) && strsim::damerau_levenshtein(&name.to_lowercase(), &key.to_lowercase()) <= 2
            };
            match find_name("key", key, LogKey::NAMES.iter().copied()).map(|index| LogKey::ALL[index]) {
                Ok(found) if known.iter().any(|(earlier, ..)| *earlier == found) => {
                    return Err(fault(Problem::duplicate("key", key)));
                }
                Ok(found) => known.push((found, key, json)),
                Err(unknown) if LogKey::NAMES.iter().any(is_typo_for) => return Err(fault(unknown)),
                Err(_) => drop(logs.extra.insert(key.to_owned(), json.clone())),
            }
        }
        logs.extra.sort_keys();
        logs.extra.values_mut().for_each(Json::sort_all_objects);
        known.sort_by_key(|(found, ..)| *found as usize);
        for (found, key, json) in known {
            logs.set(found, json)
                .and_then(|()| logs.validate())
                .map_err(|problem| LogFault { key: key.to_owned(), problem })?;
        }
        Ok(logs)
    }

    fn set(&mut self, key: LogKey, json: &Json) -> Result<(), Problem> {
        fn typed<T: DeserializeOwned>(key: LogKey, json: &Json) -> Result<T, Problem> {
            T::deserialize(json)
                .map_err(|error| Problem::Invalid(format!("`{}`: {error}", LogKey::NAMES[key as usize])))
        }
        match key {
            LogKey::CurrentLevel => {
                self.current_level = typed(key, &whole(json).map_or_else(|| json.clone(), Json::from))?
            }
            LogKey::HasAilments => self.has_ailments = typed(key, json)?,
            LogKey::PlayerTypes => self.player_types = typed(key, json)?,
            LogKey::PlayerMovesUsed => self.player_moves_used = typed(key, json)?,
            LogKey::PlayerStats => match *read_stats(json, "PlayerStats")? {
                [stats] => self.set_player_stats(stats),
                _ => return Err(Problem::Invalid("`PlayerStats` has one number for each stat".to_owned())),
            },
            LogKey::EnemyStats => self.enemy_stats = read_stats(json, "EnemyStats")?,
            LogKey::EnemyNames => self.enemy_names = typed(key, json)?,
            LogKey::PlayerDefense => self.player_defense = typed(key, json)?,
            LogKey::PlayerAttack => self.player_attack = typed(key, json)?,
            LogKey::Results => self.results = typed(key, json)?,
        }
        Ok(())
    }

    /// Returns the keys and values in the order in which a file has them.
    fn entries(&self) -> impl Iterator<Item = (&str, Json)> {
        let by_stat =
            |value: &dyn Fn(Stat) -> Json| Stat::ALL.iter().map(|&stat| (stat.label(), value(stat))).collect();
        let value = move |key: &LogKey| match key {
            LogKey::CurrentLevel => json!(self.current_level),
            LogKey::HasAilments => json!(self.has_ailments),
            LogKey::PlayerTypes => json!(self.player_types),
            LogKey::PlayerMovesUsed => json!(self.player_moves_used),
            LogKey::PlayerStats => by_stat(&|stat| self.player_stats[stat].into()),
            LogKey::EnemyStats => by_stat(&|stat| self.enemy_stats.iter().map(|stats| stats[stat]).collect()),
            LogKey::EnemyNames => json!(self.enemy_names),
            LogKey::PlayerDefense => json!(self.player_defense),
            LogKey::PlayerAttack => json!(self.player_attack),
            LogKey::Results => json!(self.results),
        };
        let extra = self.extra.iter().map(|(key, json)| (key.as_str(), json.clone()));
        LogKey::NAMES.iter().copied().zip(LogKey::ALL.iter().map(value)).chain(extra)
    }

    /// Returns the logs as a grammar reads them.
    pub(crate) fn to_value(&self) -> Json {
        let mut json: Json = self.entries().collect();
        json.sort_all_objects();
        json
    }
}

/// Each stat has a number, or a list with one for each fighter.
fn read_stats(json: &Json, what: &str) -> Result<Vec<Stats>, Problem> {
    let mut all: Vec<Stats> = Vec::new();
    for &stat in Stat::ALL {
        let key = format!("{what}.{}", stat.label());
        let given = field(json, stat.label()).ok_or_else(|| Problem::Invalid(format!("`{key}` is missing")))?;
        let numbers = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        if stat == Stat::Hp {
            all.resize(numbers.len(), Stats::default());
        } else if numbers.len() != all.len() {
            return Err(Problem::Invalid(format!("`{key}` has {} numbers, and HP has {}", numbers.len(), all.len())));
        }
        for (stats, number) in all.iter_mut().zip(numbers) {
            let read = whole(number).and_then(|number| u32::try_from(number).ok());
            stats[stat] = read.ok_or_else(|| out_of_range(&key, number, 1, MAX_BASE))?;
        }
    }
    Ok(all)
}

impl Serialize for Logs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries())
    }
}

impl<'de> Deserialize<'de> for Logs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Named::deserialize(deserializer)?).map_err(|fault| D::Error::custom(fault.problem))
    }
}

#[cfg(feature = "schemars")]
levelwright_core::written_as!(Logs: "Logs" = |_| {"type": "object", "description": "What the player did, under the keys that a grammar reads."});
