//! A directed run of stages, each of which offers some levels and perhaps some guns.

mod locked;
mod plan;

use std::borrow::Cow;

use levelwright_core::{Cancel, Error, Key, Problem, Range, Stream, is_same_name};
use levelwright_shooter::director::Intensity;
use levelwright_shooter::dungeon::DIFFICULTIES;

pub use self::locked::Locked;
use self::plan::USUAL_OFFERS;
pub use self::plan::{Plan, StagePlan, StageSource};
use crate::{Aim, Kind, Level, LevelId, LiveDirector, Method, Recipe};

/// An endless run of stages. It follows a rhythm of intensities and slowly gets harder, or follows a designer's curve.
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
    pub recipe: Recipe,
    #[doc(hidden)]
    pub guns: Recipe,
    #[doc(hidden)]
    pub plan: Plan,
    /// The other recipes and the kept levels that the plan refers to.
    recipes: Vec<(String, Recipe)>,
    kept: Vec<Level>,
}

/// What a player chooses from: one level and, for a dungeon, one gun.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// The intensity that the director was asked for, unless the stage has a `target`.
    pub intensity: Intensity,
    /// The dungeons' difficulty: the campaign's curve times the recipe's difficulty, or the middle of that range.
    pub difficulty: f64,
    /// The value of the campaign's [metric](Campaign::metric) that the director was asked for.
    pub target: Option<f64>,
    /// The dungeons to choose from, by default three. In a campaign of any other kind, these are its [levels](Self::levels).
    pub dungeons: Vec<Level>,
    /// The guns to choose from, by default three. Only a stage of dungeons has any.
    pub guns: Vec<Level>,
}

impl Stage {
    /// The levels to choose from, of which there is at least one. Each that was drawn is the best of its own pool.
    pub fn levels(&self) -> &[Level] {
        &self.dungeons
    }
}

impl Campaign {
    /// Creates a campaign that cycles through low, medium and high intensity, as the recipe's director predicts it.
    /// The difficulty starts at the recipe's own, and rises by a ninth of that after every third stage.
    ///
    /// # Errors
    /// When `dungeons` is not a dungeon recipe, or `guns` is not a gun recipe.
    pub fn new(dungeons: Recipe, guns: Recipe, seed: u32) -> Result<Self, Error> {
        dungeons.directed()?;
        let campaign = Self::of(dungeons, guns, Plan { seed, ..Plan::default() }, |_| None, |_| None);
        campaign.validate_guns()?;
        Ok(campaign)
    }

    /// Gathers what a plan refers to. A recipe or a level that is not found is an error only when its stage is built.
    #[doc(hidden)]
    pub fn of(
        recipe: Recipe,
        guns: Recipe,
        plan: Plan,
        find_recipe: impl Fn(&str) -> Option<Recipe>,
        find_kept: impl Fn(LevelId) -> Option<Level>,
    ) -> Self {
        let (mut names, mut ids) = (Vec::new(), Vec::new());
        for stage in &plan.stages {
            ids.extend(&stage.guns);
            match &stage.source {
                StageSource::Own => {}
                StageSource::Recipe(name) => names.push(name),
                StageSource::Kept(id) => ids.push(*id),
            }
        }
        let kept: Vec<Level> = ids.into_iter().filter_map(find_kept).collect();
        names.extend(kept.iter().chain(plan.locked_levels().map(|(_, level)| level)).map(|level| &level.recipe));
        names.sort();
        names.dedup();
        let recipes = names.into_iter().filter_map(|name| Some((name.clone(), find_recipe(name)?))).collect();
        Self { recipe, guns, plan, recipes, kept }
    }

    #[doc(hidden)]
    pub fn validate_guns(&self) -> Result<(), Problem> {
        match self.guns.kind() {
            Kind::Gun => Ok(()),
            other => Err(Problem::Invalid(format!(
                "a campaign's guns need a gun recipe, and this is a {} recipe",
                other.name()
            ))),
        }
    }

    /// The number of stages that the designer planned. [`Self::stage`] goes on past them.
    pub fn planned_stages(&self) -> usize {
        self.plan.stages.len()
    }

    /// The key of the metric whose curve the stages follow, or `None` if they follow a rhythm of intensities.
    pub fn metric(&self) -> Option<&str> {
        self.plan.has_curve().then_some(&self.plan.metric)
    }

    /// Makes the stages repeat these intensities, of which only the first 200 count. An empty rhythm changes nothing,
    /// and neither does any rhythm change a locked stage.
    pub fn set_rhythm(&mut self, rhythm: &[Intensity]) {
        self.plan.set_rhythm(rhythm);
    }

    /// Makes the bots play each pool before a level is picked, as a [`LiveDirector`] does. With a `bot`, or a word in
    /// several bots' names, the levels are picked for those alone.
    ///
    /// # Errors
    /// When no bot has that name.
    pub fn pick_by_play(&mut self, bot: Option<&str>) -> Result<(), Error> {
        bot.map_or(Ok(()), |bot| LiveDirector::new(self.recipe.clone()).play_for(bot))?;
        (self.plan.by, self.plan.player) = (Method::Play, bot.unwrap_or_default().to_owned());
        Ok(())
    }

    /// Builds the stage with this index, counting from 0. The result does not depend on earlier calls. A stage that is
    /// picked by play takes a few tenths of a second for each level, so build it off the game's main thread.
    ///
    /// # Errors
    /// When a recipe gives no level.
    pub fn stage(&self, index: usize) -> Result<Stage, Error> {
        self.build_stage(index, &Cancel::default())
    }

    /// Returns the plan, with whole levels for every locked stage that stores only values.
    #[doc(hidden)]
    pub fn plan_with_whole_levels(&self) -> Plan {
        let mut plan = self.plan.clone();
        for (index, stage) in plan.stages.iter_mut().enumerate() {
            if let Some(locked) = stage.locked.as_mut().filter(|locked| locked.levels().is_empty())
                && let Ok(built) = self.stage(index)
            {
                *locked = built.lock();
            }
        }
        plan
    }

    /// Returns the recipe under whose rules a level of this campaign is played.
    #[doc(hidden)]
    pub fn rules_of(&self, level: &Level) -> Cow<'_, Recipe> {
        let mut recipes = self.named(&level.recipe).into_iter().chain([&self.recipe]);
        recipes
            .find(|recipe| recipe.kind() == level.kind)
            .map_or_else(|| Cow::Owned(Recipe::new(level.kind)), Cow::Borrowed)
    }

    fn named(&self, name: &str) -> Option<&Recipe> {
        self.recipes.iter().find(|(known, _)| is_same_name(known, name)).map(|(_, recipe)| recipe)
    }

    fn kept(&self, id: LevelId) -> Result<&Level, Problem> {
        let gone = || Problem::Invalid(format!("its kept level {id} is not in the project"));
        self.kept.iter().find(|level| level.id == id).ok_or_else(gone)
    }

    /// Returns the recipe that a stage draws from, which is `None` for a kept level.
    fn source_of(&self, stage: &StagePlan) -> Result<Option<&Recipe>, Problem> {
        let gone = |name| Problem::Invalid(format!("its recipe `{name}` is not in the project"));
        match &stage.source {
            StageSource::Own => Ok(Some(&self.recipe)),
            StageSource::Recipe(name) => self.named(name).map(Some).ok_or_else(|| gone(name)),
            StageSource::Kept(id) => self.kept(*id).map(|_| None),
        }
    }

    /// Returns the director of a stage's recipe and its aim. Another recipe that lacks the metric is not directed.
    fn direction(&self, stage: &StagePlan, recipe: Recipe) -> Result<Option<(LiveDirector, Aim)>, Error> {
        let Some(aim) = self.plan.aim(stage) else { return Ok(None) };
        let mut director = LiveDirector::new(recipe);
        director.method = self.plan.by;
        director.set_pool(self.plan.pool);
        match director.validate(&aim) {
            Err(_) if stage.source != StageSource::Own => return Ok(None),
            checked => checked?,
        }
        if !self.plan.player.is_empty() {
            director.play_for(&self.plan.player)?;
        }
        Ok(Some((director, aim)))
    }

    /// Says why a stage may not be what it seems: it is behind today's tables, or no director could pick it.
    #[doc(hidden)]
    pub fn caveat(&self, index: usize) -> Option<&'static str> {
        let stage = self.plan.stage(index);
        match (&stage.source, self.source_of(&stage).ok().flatten()) {
            _ if stage.locked.is_some() => self.is_outdated(index).then_some(
                "it has the tables and game constants that it was locked under. Unlock it to follow today's",
            ),
            (&StageSource::Kept(id), _) => {
                let level = self.kept(id).ok()?;
                self.rules_of(level)
                    .is_stale(level)
                    .then_some("its kept level is stale, and is measured as it was kept. Refresh it")
            }
            (_, recipe) => matches!(self.direction(&stage, recipe?.clone()), Ok(None)).then_some(
                "it is drawn with no director, since it has no target or its recipe lacks what the campaign follows",
            ),
        }
    }

    /// Says why a stage cannot be built, as far as that shows without drawing a level.
    #[doc(hidden)]
    pub fn validate_stage(&self, index: usize) -> Result<(), Error> {
        let stage = self.plan.stage(index);
        if stage.locked.is_none() {
            self.kept_guns(&stage)?;
            self.source_of(&stage)?.map(|recipe| self.direction(&stage, recipe.clone())).transpose()?;
        }
        Ok(())
    }

    /// Whether building a stage would run an outside program.
    #[doc(hidden)]
    pub fn runs_program(&self, index: usize) -> bool {
        let stage = self.plan.stage(index);
        let runs = |recipe: &Recipe| {
            recipe.draws_with_program() || recipe.program().is_some() && !self.plan.goes_by_model(recipe)
        };
        stage.locked.is_none() && self.source_of(&stage).is_ok_and(|recipe| recipe.is_some_and(runs))
    }

    /// Whether a stage's level was picked by the model, which expected the stage's intensity of none of its pool.
    #[doc(hidden)]
    pub fn is_nearest(&self, index: usize, level: &Level) -> bool {
        let stage = self.plan.stage(index);
        self.source_of(&stage).is_ok_and(|recipe| recipe.is_some_and(|recipe| self.plan.goes_by_model(recipe)))
            && !level.is_predicted(stage.intensity)
    }

    /// Whether today's tables would give a locked stage's levels other contents.
    #[doc(hidden)]
    pub fn is_outdated(&self, index: usize) -> bool {
        let is_outdated = |level: &Level| {
            let mut recipe = self.rules_of(level).into_owned();
            if let Ok(index) = recipe.schema().find_param("difficulty") {
                recipe.lock(index, recipe.values_of(level)[index]);
            }
            recipe.with_current_tables(level).is_some()
        };
        self.plan.stage(index).locked.is_some_and(|locked| locked.levels().iter().any(is_outdated))
    }

    /// Whether the stage at `index` is sure to be the same as another campaign's at `other_index`.
    #[doc(hidden)]
    pub fn has_same_stage(&self, index: usize, other: &Self, other_index: usize) -> bool {
        let [own, others] = [(self, index), (other, other_index)].map(|(campaign, index)| {
            let stage = campaign.plan.stage(index);
            let stage = StagePlan { draw: stage.draw.or(Some(index as u32)), ..stage };
            let Plan { seed, pool, by, metric, player, offers, .. } = &campaign.plan;
            (
                campaign.source_of(&stage).ok(),
                (seed, pool, by, metric, player, offers),
                &campaign.guns,
                Vec::from_iter(
                    campaign
                        .kept
                        .iter()
                        .filter(|level| stage.source == StageSource::Kept(level.id) || stage.guns.contains(&level.id)),
                ),
                stage,
            )
        });
        own == others
    }

    fn kept_guns(&self, stage: &StagePlan) -> Result<Vec<Level>, Problem> {
        let gun = |&id: &LevelId| match self.kept(id)? {
            gun if gun.kind == Kind::Gun => Ok(gun.clone()),
            other => {
                Err(Problem::Invalid(format!("`{}` is offered as a gun, and is a {}", other.name, other.kind.name())))
            }
        };
        stage.guns.iter().map(gun).collect()
    }

    #[doc(hidden)]
    pub fn build_stage(&self, index: usize, cancel: &Cancel) -> Result<Stage, Error> {
        let stage = self.plan.stage(index);
        let [levels, guns] = match &stage.locked {
            Some(locked) => locked.offers(&at_difficulty(&self.recipe, stage.difficulty), &self.guns)?,
            None => {
                let in_stage = |error| Error::invalid(format!("stage {}: {error}", index + 1));
                self.validate_stage(index).map_err(in_stage)?;
                let offers = self.offers(&stage, stage.draw.map_or(index, |draw| draw as usize), cancel);
                // Callers of a plain rhythm can tell errors apart by their kind, which naming the stage would hide.
                offers.map_err(|error| if self.plan.is_designed() { in_stage(error) } else { error })?
            }
        };
        let drawn = || difficulties(self.source_of(&stage).ok()??, stage.difficulty).map(|(_, range)| range.middle());
        let own = || levels[0].content.as_dungeon().map(|dungeon| dungeon.difficulty);
        let difficulty = stage.locked.as_ref().and_then(Locked::difficulty).or_else(drawn).or_else(own);
        Ok(Stage {
            intensity: stage.intensity,
            difficulty: difficulty.unwrap_or(stage.difficulty),
            target: stage.target.filter(|_| self.plan.has_curve()),
            dungeons: levels,
            guns,
        })
    }

    /// Returns the levels and the guns of a stage that is not locked.
    fn offers(&self, stage: &StagePlan, draw: usize, cancel: &Cancel) -> Result<[Vec<Level>; 2], Error> {
        let mut seeds =
            Stream::new(self.plan.seed).branch(const { Key::new("stages") }).nth(draw).nth(stage.rerolls as usize);
        let levels = match (&stage.source, self.source_of(stage)?) {
            (&StageSource::Kept(id), _) => vec![self.kept(id)?.clone()],
            (source, recipe) => {
                let recipe = at_difficulty(recipe.unwrap_or(&self.recipe), stage.difficulty);
                let direction = self.direction(stage, recipe.clone())?;
                let offer = |nth: u32| {
                    let (seed, lean) = (seeds.bits() as u32, (draw as u32).wrapping_add(nth));
                    let level = match &direction {
                        Some((director, aim)) => director.direct(seed, aim, Some(lean), cancel)?.level,
                        None => recipe.roll(seed, cancel).level?,
                    };
                    Ok(if let StageSource::Recipe(name) = source {
                        Level { recipe: name.clone(), ..level }
                    } else {
                        level
                    })
                };
                (0..self.plan.offers).map(offer).collect::<Result<_, Error>>()?
            }
        };
        let guns = match levels[0].content.as_dungeon() {
            None => Vec::new(),
            Some(_) if !stage.guns.is_empty() => self.kept_guns(stage)?,
            Some(_) => (0..USUAL_OFFERS)
                .map(|_| self.guns.roll(seeds.bits() as u32, cancel).level)
                .collect::<Result<_, _>>()?,
        };
        Ok([levels, guns])
    }
}

/// Returns the index of a dungeon recipe's `difficulty`, and its range times a factor.
fn difficulties(recipe: &Recipe, factor: f64) -> Option<(usize, Range)> {
    let index = recipe.director().and(recipe.schema().find_param("difficulty").ok())?;
    let own = recipe.settings().effective(index);
    let [low, high] = [own.lowest(), own.highest()].map(|end| DIFFICULTIES.clamp(factor * end.as_f64()));
    Some((index, Range::between(low, high)))
}

fn at_difficulty(recipe: &Recipe, factor: f64) -> Recipe {
    let mut recipe = recipe.clone();
    if let Some((index, range)) = difficulties(&recipe, factor) {
        recipe.unlock(index);
        recipe.set_range(index, range);
    }
    recipe
}
