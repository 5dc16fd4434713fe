//! A directed run of stages, each offering three dungeons and three guns.

use levelwright_core::{Cancel, Error, Key, LevelContent, Named, ParamValue, Problem, Range, Rename, Stream};
use levelwright_shooter::director::Intensity;
use levelwright_shooter::dungeon::{DIFFICULTIES, Dungeon};
use serde::{Deserialize, Deserializer, Serialize};

use super::{DEFAULT_POOL, Kind, Level, Recipe};

const CHOICES: usize = 3;
/// The difficulty rises by a ninth after every third stage.
const STAGES_PER_RISE: usize = 3;
const RISE: f64 = 1.0 / 9.0;

/// An endless run of stages that follows a rhythm of intensities, and slowly gets harder.
///
/// ```
/// use levelwright::{Campaign, Director, Intensity, Recipe};
///
/// let mut dungeons = Recipe::preset("dungeon")?;
/// dungeons.set_director(Director::default())?; // or Director::load("director.ron")?
/// let campaign = Campaign::new(dungeons, Recipe::preset("gun")?, 7)?;
/// let stage = campaign.stage(2)?;
/// assert_eq!((stage.intensity, stage.dungeons.len(), stage.guns.len()), (Intensity::High, 3, 3));
/// # Ok::<(), levelwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Campaign {
    #[doc(hidden)]
    pub dungeons: Recipe,
    #[doc(hidden)]
    pub guns: Recipe,
    #[doc(hidden)]
    pub plan: Plan,
}

/// What a player chooses from: one dungeon and one gun.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// The intensity that the director was asked for.
    pub intensity: Intensity,
    /// The dungeons' difficulty: the campaign's curve times the recipe's difficulty, or the middle of that range.
    pub difficulty: f64,
    /// The three dungeons to choose from, each the best of its own pool of candidates.
    pub dungeons: Vec<Level>,
    /// The three guns to choose from.
    pub guns: Vec<Level>,
}

/// The designer's part of a campaign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub seed: u32,
    pub pool: u32,
    /// In a project, the name of the gun recipe. Empty for its first.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub guns: String,
    /// The length of a rhythm that was given as a list. One that was drawn repeats as it seems to.
    #[serde(skip)]
    pub period: Option<usize>,
    /// The planned stages, of which there is at least one.
    pub stages: Vec<StagePlan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StagePlan {
    pub intensity: Intensity,
    /// The factor on the recipe's own difficulty.
    pub difficulty: f64,
    #[serde(default)]
    pub rerolls: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked: Option<Locked>,
}

/// The seed and values of each offer, so that neither a reroll nor a change to a recipe moves them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Locked {
    dungeons: Vec<(u32, Named<ParamValue>)>,
    guns: Vec<(u32, Named<ParamValue>)>,
    /// What the dungeons were built as, since other pins or pieces would build others from the same values.
    /// Without these they are built from their values.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "read_contents")]
    contents: Vec<Dungeon>,
}

fn read_contents<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Dungeon>, D::Error> {
    let validated = Vec::deserialize(deserializer)?.into_iter().map(Dungeon::validate);
    validated.collect::<Result<_, _>>().map_err(serde::de::Error::custom)
}

impl Default for Plan {
    fn default() -> Self {
        let first =
            Intensity::ALL.iter().map(|&intensity| StagePlan { intensity, difficulty: 1.0, rerolls: 0, locked: None });
        let mut plan = Self { seed: 0, pool: DEFAULT_POOL, guns: String::new(), period: None, stages: first.collect() };
        plan.resize(9);
        plan
    }
}

impl Plan {
    pub const MAX_STAGES: usize = 200;
    pub const MAX_POOL: u32 = 1000;

    /// Past the last planned stage the rhythm repeats, and the difficulty goes on rising.
    pub fn stage(&self, index: usize) -> StagePlan {
        self.stages.get(index).cloned().unwrap_or_else(|| {
            let count = self.stages.len();
            let is_period = |&period: &usize| {
                (period..count).all(|at| self.stages[at].intensity == self.stages[at - period].intensity)
            };
            let period = self.period.or_else(|| (1..=count / 2).find(is_period)).unwrap_or(count).min(count);
            let rises = index / STAGES_PER_RISE - (count - 1) / STAGES_PER_RISE;
            let difficulty = DIFFICULTIES.clamp(self.stages[count - 1].difficulty + rises as f64 * RISE);
            StagePlan { intensity: self.stages[index % period].intensity, difficulty, rerolls: 0, locked: None }
        })
    }

    pub fn resize(&mut self, count: usize) {
        self.stages = (0..count.clamp(1, Self::MAX_STAGES)).map(|index| self.stage(index)).collect();
    }

    /// Applies a rename in the campaign's dungeon recipe to the locked stages.
    pub fn follow_rename(&mut self, rename: &Rename) {
        for locked in self.stages.iter_mut().filter_map(|stage| stage.locked.as_mut()) {
            locked.dungeons.iter_mut().for_each(|(_, params)| params.rename_keys(|key| rename.key(key)));
            rename.apply(|visitor| locked.contents.iter_mut().for_each(|dungeon| dungeon.visit_names(visitor)));
        }
    }

    /// Refuses a plan from a file or from flags that is outside the limits.
    pub fn validate(&self) -> Result<(), Problem> {
        let refuse = |key: &str, found: String, allowed: String| {
            Err(Problem::NotAllowed { key: key.to_owned(), found, allowed })
        };
        if !(1..=Self::MAX_STAGES).contains(&self.stages.len()) {
            return refuse(
                "stages",
                format!("{} long", self.stages.len()),
                format!("1 to {} stages", Self::MAX_STAGES),
            );
        }
        if !(1..=Self::MAX_POOL).contains(&self.pool) {
            return refuse("pool", self.pool.to_string(), format!("1 to {} dungeons", Self::MAX_POOL));
        }
        self.stages.iter().try_for_each(|stage| match &stage.locked {
            _ if !DIFFICULTIES.contains(stage.difficulty) => refuse(
                "difficulty",
                stage.difficulty.to_string(),
                format!("a number from {} to {}", DIFFICULTIES.low, DIFFICULTIES.high),
            ),
            Some(Locked { dungeons, guns, contents })
                if [dungeons.len(), guns.len()] != [CHOICES; 2] || ![0, CHOICES].contains(&contents.len()) =>
            {
                refuse("locked", "of this length".to_owned(), "three dungeons and three guns".to_owned())
            }
            _ => Ok(()),
        })
    }
}

impl Stage {
    #[doc(hidden)]
    pub fn lock(&self) -> Locked {
        let values = |levels: &[Level]| levels.iter().map(|level| (level.seed, level.params.clone())).collect();
        let contents = self.dungeons.iter().filter_map(|level| level.content.as_dungeon().cloned()).collect();
        Locked { dungeons: values(&self.dungeons), guns: values(&self.guns), contents }
    }

    /// Counts the stage's dungeons that the director does not expect to have the stage's intensity.
    #[doc(hidden)]
    pub fn misses(&self) -> usize {
        self.dungeons
            .iter()
            .filter(|level| level.prediction().is_none_or(|prediction| prediction.intensity() != self.intensity))
            .count()
    }
}

impl Campaign {
    /// Creates a campaign that cycles through low, medium and high intensity. The difficulty starts at the recipe's
    /// own, and rises by a ninth of that after every third stage.
    ///
    /// # Errors
    /// When `dungeons` is not a dungeon recipe, or `guns` is not a gun recipe.
    pub fn new(dungeons: Recipe, guns: Recipe, seed: u32) -> Result<Self, Error> {
        dungeons.directed()?;
        if guns.kind() != Kind::Gun {
            return Err(Error::invalid(format!(
                "a campaign's guns need a gun recipe, and this is a {} recipe",
                guns.kind().name()
            )));
        }
        Ok(Self { dungeons, guns, plan: Plan { seed, ..Plan::default() } })
    }

    /// Makes the stages repeat these intensities, of which only the first 200 count. An empty rhythm changes nothing.
    pub fn set_rhythm(&mut self, rhythm: &[Intensity]) {
        if !rhythm.is_empty() {
            self.plan.resize(self.plan.stages.len().max(rhythm.len()));
            self.plan.period = Some(rhythm.len());
        }
        self.plan
            .stages
            .iter_mut()
            .zip(rhythm.iter().cycle())
            .for_each(|(stage, &intensity)| stage.intensity = intensity);
    }

    /// Builds the stage with this index, counting from 0. The result does not depend on earlier calls.
    ///
    /// # Errors
    /// When a recipe gives no level.
    pub fn stage(&self, index: usize) -> Result<Stage, Error> {
        self.build_stage(index, &Cancel::default())
    }

    /// Returns the plan, with content built for every locked stage that stores only values.
    #[doc(hidden)]
    pub fn plan_with_contents(&self) -> Plan {
        let mut plan = self.plan.clone();
        for (index, stage) in plan.stages.iter_mut().enumerate() {
            if let Some(locked) = stage.locked.as_mut().filter(|locked| locked.contents.is_empty()) {
                locked.contents = self.stage(index).map(|built| built.lock().contents).unwrap_or_default();
            }
        }
        plan
    }

    #[doc(hidden)]
    pub fn build_stage(&self, index: usize, cancel: &Cancel) -> Result<Stage, Error> {
        let StagePlan { intensity, difficulty: factor, rerolls, locked } = self.plan.stage(index);
        let mut recipe = self.dungeons.clone();
        let difficulty_index = recipe.schema().find_param("difficulty")?;
        let own = recipe.settings().effective(difficulty_index);
        let [low, high] = [own.lowest(), own.highest()].map(|end| DIFFICULTIES.clamp(factor * end.as_f64()));
        let (difficulties, difficulty) = (Range::between(low, high), low.midpoint(high));
        recipe.unlock(difficulty_index);
        recipe.set_range(difficulty_index, difficulties);
        if let Some(Locked { dungeons, guns, contents }) = locked {
            let dungeon = |(choice, (seed, params)): (usize, &(u32, _))| {
                let mut values = recipe.settings().values_of(recipe.schema(), params, *seed);
                values[difficulty_index] = difficulties.clamp(values[difficulty_index]);
                let kept = contents
                    .get(choice)
                    .and_then(|content| recipe.with_content(*seed, &values, &content.clone().into()));
                kept.map_or_else(|| recipe.build(&values, *seed), Ok)
            };
            let gun = |(seed, params): &(u32, _)| {
                self.guns.build(&self.guns.settings().values_of(self.guns.schema(), params, *seed), *seed)
            };
            let dungeons = dungeons.iter().enumerate().map(dungeon).collect::<Result<_, _>>()?;
            let guns = guns.iter().map(gun).collect::<Result<_, _>>()?;
            return Ok(Stage { intensity, difficulty, dungeons, guns });
        }
        let mut seeds =
            Stream::new(self.plan.seed).branch(const { Key::new("stages") }).nth(index).nth(rerolls as usize);
        let mut choices = |build: &dyn Fn(u32) -> Result<Level, Error>| {
            (0..CHOICES).map(|_| build(seeds.bits() as u32)).collect::<Result<_, _>>()
        };
        let dungeons = choices(&|seed| recipe.direct(seed, intensity, self.plan.pool, cancel))?;
        Ok(Stage { intensity, difficulty, dungeons, guns: choices(&|seed| self.guns.roll(seed, cancel).level)? })
    }
}
