//! The types with which bots play a kind's levels and report their results.

use std::sync::Arc;

use super::{Basis, Cancel, Key, Metric, Problem, Stream};

/// The object-safe interface of a [`Playable`](crate::Playable) game. A play is a pure function of the content, the
/// tables and the [`PlaySeed`].
pub trait Bots<C> {
    fn info(&self) -> PlayInfo;

    /// Lets a bot play the content. A cancelled play stops early, and its result is meaningless.
    fn play(&self, content: &C, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Played, Problem>;

    /// Records the inputs that the bot gives in the same play as [`Self::play`].
    fn record(&self, content: &C, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Tape, Problem>;

    /// Replays a person's or a bot's inputs, and returns the results.
    fn replay(&self, content: &C, play_seed: PlaySeed, tape: &Tape) -> Result<Vec<f64>, Problem>;
}

#[derive(Clone, Debug)]
pub struct PlayInfo {
    pub bots: Vec<String>,
    /// The index of a bot that finishes levels much sooner than the others. The check that a level is beatable starts with it.
    pub quickest: Option<usize>,
    /// The results that a play reports. In our own games the first is `completed`.
    pub columns: Vec<Metric>,
    /// The keys of the columns that the editor plots. If there are none, it plots them all.
    pub headlines: &'static [&'static str],
}

/// Some bots, and the word that stands for them in a metric's key.
pub struct Team {
    pub word: String,
    pub bots: Vec<usize>,
}

/// A metric of a level that is the mean of one column over the plays of some bots.
#[derive(Clone, Debug)]
pub struct PlayedMean {
    pub metric: Metric,
    pub bots: Vec<usize>,
    pub column: usize,
}

/// Identifies one play of a level. Every player gets the same random numbers from the same play seed, and so does
/// every tweak of one level, so differences between them are not noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlaySeed {
    /// The seed of the level that is played.
    pub seed: u32,
    pub run: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    /// There is one result for each of [`PlayInfo::columns`].
    pub results: Vec<f64>,
    pub trail: Trail,
}

/// Where a player went, as location indices that the kind defines. A dungeon numbers its tiles in reading order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trail {
    /// The player's location, sampled at even intervals of time.
    pub visits: Vec<u32>,
    pub deaths: Vec<u32>,
    pub harms: Vec<Harm>,
    pub encounters: Vec<Encounter>,
}

/// Some health that the player lost in one location.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Harm {
    pub location: u32,
    pub damage: f32,
}

/// What one species, or one kind of object, came to in a play.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Encounter {
    pub name: Arc<str>,
    /// The time in which one of the species saw the player, summed over them.
    pub seconds: f64,
    /// The health that the player lost to it.
    pub damage: f64,
    pub killed_player: bool,
    /// How many of the species were killed, or how often the object acted.
    pub count: u32,
}

/// A player's input in each tick, packed as the kind sees fit. Together with its [`PlaySeed`] it replays a play.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct Tape(pub Vec<u32>);

impl PlaySeed {
    pub fn stream(self) -> Stream {
        Stream::new(self.seed).branch(const { Key::new("play") }).nth(self.run as usize)
    }
}

impl PlayInfo {
    /// This word stands for every bot in a metric's key, so no bot can have it as a name.
    pub const ALL_BOTS: &'static str = "bots";

    pub fn find_column(&self, key: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.key == key)
    }

    /// Returns the indices of [`Self::headlines`] among the columns.
    pub fn headline_columns(&self) -> Vec<usize> {
        match self.headlines {
            [] => (0..self.columns.len()).collect(),
            keys => keys.iter().filter_map(|key| self.find_column(key)).collect(),
        }
    }

    /// Returns the metrics that plots show of a level's plays: each headline, averaged over all the bots.
    pub fn headline_metrics(&self) -> impl Iterator<Item = Metric> {
        self.headline_columns().into_iter().map(|column| self.metric(None, column))
    }

    pub fn every_bot(&self) -> Vec<usize> {
        (0..self.bots.len()).collect()
    }

    /// Lists the mean of every column for all the bots together, for each team of them, and for each bot alone.
    pub fn means(&self) -> Vec<PlayedMean> {
        let mut means = Vec::new();
        let mut add = |bots: &[usize], metric: &dyn Fn(usize) -> Metric| {
            means.extend((0..self.columns.len()).map(|column| PlayedMean {
                metric: metric(column),
                bots: bots.to_vec(),
                column,
            }));
        };
        add(&self.every_bot(), &|column| self.metric(None, column));
        self.teams().iter().for_each(|team| add(&team.bots, &|column| self.team_metric(team, column)));
        self.every_bot().into_iter().for_each(|bot| add(&[bot], &|column| self.metric(Some(bot), column)));
        means
    }

    /// Lists the teams, and then each bot as a team of its own.
    pub fn teams_and_bots(&self) -> Vec<Team> {
        let alone = self.bots.iter().enumerate().map(|(bot, name)| Team { word: name.clone(), bots: vec![bot] });
        self.teams().into_iter().chain(alone).collect()
    }

    /// Groups the bots by each hyphen-separated word that several of their names share, such as `novice`.
    fn teams(&self) -> Vec<Team> {
        let mut teams: Vec<Team> = Vec::new();
        for (bot, name) in self.bots.iter().enumerate() {
            for word in name.split('-').filter(|word| !word.is_empty()) {
                match teams.iter_mut().find(|team| team.word.eq_ignore_ascii_case(word)) {
                    Some(team) if team.bots.contains(&bot) => {}
                    Some(team) => team.bots.push(bot),
                    None => teams.push(Team { word: word.to_owned(), bots: vec![bot] }),
                }
            }
        }
        let taken = || self.bots.iter().map(String::as_str).chain([Self::ALL_BOTS]);
        teams.retain(|team| team.bots.len() > 1 && !taken().any(|name| name.eq_ignore_ascii_case(&team.word)));
        teams
    }

    /// Returns a column's mean as a metric of a level. Its key is `BOT.COLUMN`, or `bots.COLUMN` if `bot` is `None`.
    pub fn metric(&self, bot: Option<usize>, column: usize) -> Metric {
        match bot.map(|bot| self.bots[bot].as_str()) {
            Some(name) => self.mean(column, name, name, name),
            None => self.mean(column, Self::ALL_BOTS, Self::ALL_BOTS, "every bot"),
        }
    }

    /// Returns a column's mean over a team as a metric, with a key such as `novice.COLUMN`.
    fn team_metric(&self, team: &Team, column: usize) -> Metric {
        let names: Vec<&str> = team.bots.iter().map(|&bot| self.bots[bot].as_str()).collect();
        self.mean(column, &team.word, &format!("{} bots", team.word), &names.join(", "))
    }

    fn mean(&self, column: usize, prefix: &str, who: &str, who_in_full: &str) -> Metric {
        let Metric { key, label, unit, help, .. } = &self.columns[column];
        Metric {
            key: format!("{prefix}.{key}"),
            label: format!("{label} ({who})"),
            unit: unit.clone(),
            help: format!("{help} Bot-played: the mean over the plays of {who_in_full}."),
            basis: Basis::BotPlayed,
        }
    }
}
