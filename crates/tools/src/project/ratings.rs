//! People's ratings. Each rated level has a file of its own, whether or not it is kept.

use std::sync::Arc;

use levelwright_core::files::header::{FORMAT, Header, Holds};
use levelwright_core::files::text::{Text, pretty_ron};
use levelwright_core::{Error, Span};
use levelwright_runtime::{Kind, Level, LevelId};
use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub const RATING_SCALE: Span = Span::new(1.0, 6.0);

/// The rated levels, sorted by id. Clones share the levels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ratings(Arc<Vec<Arc<RatedLevel>>>);

#[derive(Clone, Debug, PartialEq)]
pub struct RatedLevel {
    pub level: Arc<Level>,
    /// There is at least one rating, and at most one from each player.
    pub ratings: Vec<Rating>,
}

/// Ratings are finite, so this can be `Eq`, which lets `Arc` compare equal pointers without reading them.
impl Eq for RatedLevel {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rating {
    pub player: String,
    pub rating: f64,
    /// This number rises with each level that the player rates.
    pub order: u32,
    /// Whether the player rated it without an attempt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Ratings", deny_unknown_fields)]
struct RatingsFile<L> {
    format: u64,
    ratings: Vec<Rating>,
    level: L,
}

impl Rating {
    fn is_by(&self, player: &str) -> bool {
        self.player.to_lowercase().nfc().eq(player.to_lowercase().nfc())
    }
}

impl Ratings {
    pub fn levels(&self) -> &[Arc<RatedLevel>] {
        &self.0
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<Arc<RatedLevel>> {
        self.0.iter().filter(|rated| rated.level.kind == kind).cloned().collect()
    }

    fn find(&self, id: LevelId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&id, |rated| rated.level.id)
    }

    pub fn by(&self, player: &str, id: LevelId) -> Option<f64> {
        self.0[self.find(id).ok()?].ratings.iter().find(|rating| rating.is_by(player)).map(|rating| rating.rating)
    }

    /// Sets a player's rating of a level, or removes it if `rating` is `None`.
    pub fn rate(&mut self, level: Arc<Level>, player: &str, rating: Option<f64>) {
        let Some(rating) = rating else {
            let Ok(index) = self.find(level.rated_id()) else { return };
            let levels = Arc::make_mut(&mut self.0);
            Arc::make_mut(&mut levels[index]).ratings.retain(|rating| !rating.is_by(player));
            return levels.retain(|rated| !rated.ratings.is_empty());
        };
        self.add_later(vec![RatedLevel {
            level,
            ratings: vec![Rating { player: player.to_owned(), rating, order: 0, skipped: false }],
        }]);
    }

    /// Moves the ratings of a level to its successor, which differs from it only by a name.
    pub(super) fn follow(&mut self, before: &Level, after: &Level) {
        if let Ok(index) = self.find(before.rated_id()) {
            let ratings = Arc::make_mut(&mut self.0).remove(index).ratings.clone();
            let level = Level { id: after.rated_id(), name: String::new(), ..after.clone() }.into();
            self.add(RatedLevel { level, ratings }.into());
        }
    }

    /// Adds ratings that were given after all the existing ones.
    pub fn add_later(&mut self, levels: Vec<RatedLevel>) {
        let orders = self.0.iter().flat_map(|rated| &rated.ratings).map(|rating| rating.order.saturating_add(1));
        let next = orders.max().unwrap_or(0);
        for mut rated in levels {
            rated.ratings.iter_mut().for_each(|rating| rating.order = rating.order.saturating_add(next));
            let id = rated.level.rated_id();
            if id != rated.level.id {
                rated.level = Level { id, name: String::new(), ..Level::clone(&rated.level) }.into();
            }
            self.add(rated.into());
        }
    }

    /// A player's new rating of a level replaces their old one, and keeps the old one's `order`.
    pub(super) fn add(&mut self, new: Arc<RatedLevel>) {
        let (found, levels) = (self.find(new.level.id), Arc::make_mut(&mut self.0));
        let known = match found {
            Ok(index) => Arc::make_mut(&mut levels[index]),
            Err(index) => return levels.insert(index, new),
        };
        if known.level.content_hash != new.level.content_hash {
            known.level = new.level.clone();
        }
        for rating in new.ratings.iter().cloned() {
            match known.ratings.iter_mut().find(|old| old.is_by(&rating.player)) {
                Some(old) => *old = Rating { order: old.order, ..rating },
                None => known.ratings.push(rating),
            }
        }
    }
}

impl RatedLevel {
    pub(crate) fn read(text: &Text) -> Result<Self, Error> {
        text.ron::<Header>()?.expect(Holds::Ratings)?;
        let RatingsFile::<&RawValue> { ratings, level, .. } = text.ron()?;
        if ratings.is_empty() || !ratings.iter().all(|rating| RATING_SCALE.contains(rating.rating)) {
            return Err(Error::invalid("`ratings` needs at least one, and each is from 1 to 6"));
        }
        let level =
            Level::from_ron(level.get_ron()).map_err(|error| Error::invalid(format!("in its `level`: {error}")))?;
        Ok(Self { level: level.into(), ratings })
    }

    pub(super) fn to_ron(&self) -> String {
        pretty_ron(&RatingsFile { format: FORMAT, ratings: self.ratings.clone(), level: self.level.to_file() }, 2)
    }
}
