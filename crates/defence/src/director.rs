//! A trained wave director, and the inputs of its networks.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use levelwright_core::files::header::{Header, Holds};
use levelwright_core::files::text::{self, Text, pretty_ron};
use levelwright_core::{Error, Problem, choices, find_name};
use levelwright_learn::neat::Network;
use levelwright_presets::WAVE_DIRECTORS;
use serde::{Deserialize, Serialize};

use super::{Balance, Layout, World};

/// A network gets each tower count divided by the total count plus this. So its inputs stay below 1 however many
/// towers a game has, and a few towers still look different from many.
const COUNT_PADDING: f32 = 4.0;
/// This factor brings the coverage of a full lane's commonest tower near 1.
const COVERAGE_SCALE: f64 = 0.3;

/// Trained networks that answer a defender's towers with a priority for each unit.
///
/// A recipe of the kind `waves` has a director, which `Recipe::next_wave` uses.
#[derive(Clone, Debug)]
pub struct WaveDirector(#[doc(hidden)] pub Arc<Model>);

impl PartialEq for WaveDirector {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

choices! {
    pub enum WavesTag {
        Waves = "waves",
    }
}

/// A wave director as it is stored in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub format: u64,
    pub model: WavesTag,
    /// The names of the towers, in the order of the networks' inputs.
    pub towers: Vec<String>,
    /// The units and subwaves, in the order of the networks' outputs.
    pub units: Vec<String>,
    /// The [fingerprint](World::fingerprint) of the tables and the lane that the director was trained on.
    pub trained_on: String,
    /// A fingerprint of the budgets, spacing and order that were used in training. It is empty for the defaults.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pacing: String,
    /// The network that maps the counts of towers to the hardest wave.
    pub hardest: Network,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follower: Option<Follower>,
    /// The balance report for the tables that the director was trained on.
    pub balance: Balance,
}

/// A network that maps tower counts, tower coverage, a budget and a target to a wave with that completion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Follower {
    /// The network is given the budget as a share of this.
    pub full_budget: u32,
    pub network: Network,
}

macro_rules! shipped {
    ($($index:literal),+) => {
        [$((WAVE_DIRECTORS[$index].name, LazyLock::new(|| WaveDirector::embedded(WAVE_DIRECTORS[$index].text)))),+]
    };
}

/// The shipped directors, under the names by which recipe files ask for them. The first is the default.
static SHIPPED: [(&str, LazyLock<WaveDirector>); WAVE_DIRECTORS.len()] = shipped![0, 1, 2, 3, 4];

/// The default director is the one that was trained on the default tables.
impl Default for WaveDirector {
    fn default() -> Self {
        SHIPPED[0].1.clone()
    }
}

impl WaveDirector {
    pub(crate) const FORMAT: u64 = 1;

    fn embedded(ron: &str) -> Self {
        let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        Self(options.from_str(ron).expect("the shipped directors are valid"))
    }

    pub(crate) fn shipped(name: &str) -> Result<Self, Problem> {
        Ok(SHIPPED[find_name("wave director", name, SHIPPED.iter().map(|(name, _)| *name))?].1.clone())
    }

    #[doc(hidden)]
    pub fn shipped_name(&self) -> Option<&'static str> {
        SHIPPED.iter().find(|(_, shipped)| **shipped == *self).map(|(name, _)| *name)
    }
}

impl Model {
    /// Returns both networks' outputs, given each tower type's count and the summed shares of the path that it reaches.
    pub fn raw_outputs(
        &self,
        counts: &[u32],
        coverage: &[f64],
        budget: u32,
        target: f64,
    ) -> (Vec<f32>, Option<Vec<f32>>) {
        let coverage = coverage.iter().map(|share| (COVERAGE_SCALE * share) as f32).collect();
        let features = Features { counts: Vec::new(), coverage }.with_counts(counts);
        let ask = |network: &Network, inputs: &[f32]| network.ask(inputs, &mut Vec::new()).to_vec();
        let follow = |Follower { full_budget, network }: &Follower| {
            ask(network, &features.for_follower(budget, *full_budget, target))
        };
        (ask(&self.hardest, features.for_hardest()), self.follower.as_ref().map(follow))
    }

    /// Checks that a model from a file is safe to run.
    pub fn validate(self) -> Result<WaveDirector, Problem> {
        if self.format > WaveDirector::FORMAT {
            return Err(Problem::NewerFormat { found: self.format, supported: WaveDirector::FORMAT });
        }
        let (towers, units) = (self.towers.len(), self.units.len());
        let fits = |network: &Network, inputs| network.inputs() == inputs && network.outputs() == units;
        let follows =
            |follower: &Follower| fits(&follower.network, Features::width(towers)) && follower.full_budget > 0;
        if !fits(&self.hardest, towers) || !self.follower.iter().all(follows) {
            return Err(Problem::Invalid(format!("its networks do not fit its {towers} towers and {units} units")));
        }
        self.balance.validate()?;
        Ok(WaveDirector(self.into()))
    }
}

/// The networks' inputs for a layout, with one entry for each type of tower.
#[derive(Clone, Debug)]
pub struct Features {
    counts: Vec<f32>,
    /// The sum of the shares of the path that a type's towers reach. A tower counts once more for each upgrade.
    coverage: Vec<f32>,
}

impl Features {
    pub fn of(layout: &Layout, world: &World) -> Self {
        let mut coverage = vec![0.0; world.towers.len()];
        for (slot, built) in layout.towers() {
            let share = world.track.coverage(world.lane.slots[slot], built.stats(world).range);
            coverage[built.tower] += (COVERAGE_SCALE * share * (1 + built.upgrades) as f64) as f32;
        }
        Self { counts: Vec::new(), coverage }.with_counts(&layout.counts(world))
    }

    pub fn with_counts(self, counts: &[u32]) -> Self {
        let total = counts.iter().map(|&count| count as f32).sum::<f32>() + COUNT_PADDING;
        Self { counts: counts.iter().map(|&count| count as f32 / total).collect(), ..self }
    }

    /// Returns the number of inputs that a follower network has.
    pub(super) fn width(towers: usize) -> usize {
        2 * towers + 2
    }

    pub(super) fn for_hardest(&self) -> &[f32] {
        &self.counts
    }

    /// `target` is from 0 to 100.
    pub(super) fn for_follower(&self, budget: u32, full_budget: u32, target: f64) -> Vec<f32> {
        [&self.counts[..], &self.coverage, &[budget as f32 / full_budget as f32, target as f32 / 100.0]].concat()
    }
}

/// A director whose tower and unit names are matched to those of a world, which may list them in another order.
#[derive(Clone, Debug)]
pub struct BoundDirector {
    pub director: WaveDirector,
    /// The index in the world of each of the director's towers.
    towers: Vec<usize>,
    /// The index among the director's outputs of each of the world's spawn options.
    outputs: Vec<usize>,
}

impl BoundDirector {
    pub fn new(director: &WaveDirector, world: &World) -> Result<Self, Problem> {
        fn texts(names: &[String]) -> Vec<&str> {
            names.iter().map(String::as_str).collect()
        }
        let towers =
            Names { own: texts(&director.0.towers), tables: world.towers.iter().map(|tower| &*tower.name).collect() };
        let units = Names {
            own: texts(&director.0.units),
            tables: world.spawn_options.iter().map(|option| &*option.name).collect(),
        };
        units.check("units")?;
        towers.check("towers")?;
        let (towers, outputs) = (indices_of(&towers.own, &towers.tables), indices_of(&units.tables, &units.own));
        Ok(Self { director: director.clone(), towers, outputs })
    }

    pub fn hardest(&self, features: &Features) -> Vec<f32> {
        self.ask(&self.director.0.hardest, self.reordered(features).for_hardest())
    }

    /// Returns the priorities for a target, or `None` if the director was not trained to follow a curve.
    pub fn follow(&self, features: &Features, budget: u32, target: f64) -> Option<Vec<f32>> {
        let Follower { full_budget, network } = self.director.0.follower.as_ref()?;
        Some(self.ask(network, &self.reordered(features).for_follower(budget, *full_budget, target)))
    }

    fn reordered(&self, features: &Features) -> Features {
        let pick = |values: &[f32]| self.towers.iter().map(|&tower| values[tower]).collect();
        Features { counts: pick(&features.counts), coverage: pick(&features.coverage) }
    }

    fn ask(&self, network: &Network, inputs: &[f32]) -> Vec<f32> {
        let mut scratch = Vec::new();
        let answer = network.ask(inputs, &mut scratch);
        self.outputs.iter().map(|&output| answer[output]).collect()
    }
}

struct Names<'a> {
    own: Vec<&'a str>,
    tables: Vec<&'a str>,
}

fn indices_of(names: &[&str], among: &[&str]) -> Vec<usize> {
    names.iter().filter_map(|name| among.iter().position(|other| other.eq_ignore_ascii_case(name))).collect()
}

impl Names<'_> {
    fn check(&self, what: &str) -> Result<(), Problem> {
        let only_in = |names: &[&str], others: &[&str], words: &str| {
            let lone = names.iter().filter(|name| indices_of(&[name], others).is_empty());
            let lone: Vec<String> = lone.map(|name| format!("`{name}`")).collect();
            (!lone.is_empty()).then(|| format!("{words} {}", lone.join(", ")))
        };
        let causes =
            [only_in(&self.tables, &self.own, "it does not know"), only_in(&self.own, &self.tables, "the tables lack")];
        let causes: Vec<String> = causes.into_iter().flatten().collect();
        if causes.is_empty() {
            return Ok(());
        }
        Err(Problem::Invalid(format!(
            "the wave director was trained on other {what}: {}. Train it on these tables, or set `strategy` to even",
            causes.join(", and ")
        )))
    }
}

impl WaveDirector {
    /// Loads a model file that `levelwright train waves` or the editor wrote.
    ///
    /// # Errors
    /// Fails if the file cannot be read, is not a valid wave director, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), Self::read)
    }

    /// Reads a wave director from the text or bytes of a RON file.
    ///
    /// # Errors
    /// Fails if the text is not a valid wave director, or comes from a later release.
    pub fn from_ron(ron: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::read(&Text::decode(ron.as_ref())?)
    }

    /// Returns the director as the text of a RON file. A director read from it gives bit-identical answers.
    pub fn to_ron(&self) -> String {
        pretty_ron(&*self.0, 3)
    }

    #[doc(hidden)]
    pub fn read(text: &Text) -> Result<Self, Error> {
        text.ron::<Header>()?.expect(Holds::WaveDirector)?;
        Ok(text.ron::<Model>()?.validate()?)
    }
}
