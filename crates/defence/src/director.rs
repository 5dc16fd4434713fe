//! A trained wave director, and what its networks are shown.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use levelwright_core::files::header::{Header, Holds};
use levelwright_core::files::text::{self, Text, pretty_ron};
use levelwright_core::{Error, Problem, choices, find_name};
use levelwright_learn::neat::Network;
use levelwright_presets::WAVE_DIRECTORS;
use serde::{Deserialize, Serialize};

use super::{Balance, Layout, World};

/// A network is given each count over the sum of them all and this. So its inputs stay below 1 however many
/// towers a game has, and a few towers still look unlike many.
const COUNT_PADDING: f32 = 4.0;
/// It brings the coverage of a full lane's commonest tower near 1.
const COVERAGE_SCALE: f64 = 0.3;

/// Trained networks that answer a defender's towers with a priority for each unit.
///
/// A recipe of the kind `waves` has one, and asks it in `Recipe::next_wave`.
#[derive(Clone, Debug)]
pub struct WaveDirector(pub Arc<Model>);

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

/// As its file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub format: u64,
    pub model: WavesTag,
    /// In the order of the networks' inputs.
    pub towers: Vec<String>,
    /// The units and subwaves, in the order of the networks' outputs.
    pub units: Vec<String>,
    /// The [fingerprint](World::fingerprint) of what it was trained on.
    pub trained_on: String,
    /// A fingerprint of the budgets, the spacing and the order that it was trained under. It is empty for the defaults.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pacing: String,
    /// From the counts of towers to the hardest wave.
    pub hardest: Network,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follower: Option<Follower>,
    /// Under what it was trained on.
    pub balance: Balance,
}

/// From the counts of towers, their coverage, the budget and a target to a wave that covers that much of the lane.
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

/// Each under the name by which a recipe file asks for it. The first is the default.
static SHIPPED: [(&str, LazyLock<WaveDirector>); WAVE_DIRECTORS.len()] = shipped![0, 1, 2];

/// The one that was trained on the default tables.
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
    /// Both networks' outputs, for each tower type's count and the sum of the shares of the path that its towers reach.
    pub fn ask_plainly(
        &self,
        counts: &[u32],
        coverage: &[f64],
        budget: u32,
        target: f64,
    ) -> (Vec<f32>, Option<Vec<f32>>) {
        let coverage = coverage.iter().map(|share| (COVERAGE_SCALE * share) as f32).collect();
        let view = View { counts: Vec::new(), coverage }.with_counts(counts);
        let ask = |network: &Network, inputs: &[f32]| network.ask(inputs, &mut Vec::new()).to_vec();
        let follow = |Follower { full_budget, network }: &Follower| {
            ask(network, &view.for_follower(budget, *full_budget, target))
        };
        (ask(&self.hardest, view.for_hardest()), self.follower.as_ref().map(follow))
    }

    /// Refuses one from a file that could not safely be asked.
    pub fn validate(self) -> Result<WaveDirector, Problem> {
        if self.format > WaveDirector::FORMAT {
            return Err(Problem::NewerFormat { found: self.format, supported: WaveDirector::FORMAT });
        }
        let (towers, units) = (self.towers.len(), self.units.len());
        let fits = |network: &Network, inputs| network.inputs() == inputs && network.outputs() == units;
        let follows = |follower: &Follower| fits(&follower.network, View::width(towers)) && follower.full_budget > 0;
        if !fits(&self.hardest, towers) || !self.follower.iter().all(follows) {
            return Err(Problem::Invalid(format!("its networks do not fit its {towers} towers and {units} units")));
        }
        self.balance.validate()?;
        Ok(WaveDirector(self.into()))
    }
}

/// What a network sees of a layout, for each type of tower.
#[derive(Clone, Debug)]
pub struct View {
    counts: Vec<f32>,
    /// The sum of the shares of the path that its towers reach, each as often as it is counted.
    coverage: Vec<f32>,
}

impl View {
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

    /// Of a follower's inputs.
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

/// A director, with its names matched to a world's. Their order does not matter.
#[derive(Clone, Debug)]
pub struct Seat {
    pub director: WaveDirector,
    /// For each of the director's towers, its place in the world.
    towers: Vec<usize>,
    /// For each of the world's offers, its place among the director's outputs.
    outputs: Vec<usize>,
}

impl Seat {
    pub fn new(director: &WaveDirector, world: &World) -> Result<Self, Problem> {
        fn texts(names: &[String]) -> Vec<&str> {
            names.iter().map(String::as_str).collect()
        }
        let towers =
            Names { own: texts(&director.0.towers), tables: world.towers.iter().map(|tower| &*tower.name).collect() };
        let units =
            Names { own: texts(&director.0.units), tables: world.offers.iter().map(|offer| &*offer.name).collect() };
        units.check("units")?;
        towers.check("towers")?;
        let (towers, outputs) = (places(&towers.own, &towers.tables), places(&units.tables, &units.own));
        Ok(Self { director: director.clone(), towers, outputs })
    }

    pub fn hardest(&self, view: &View) -> Vec<f32> {
        self.ask(&self.director.0.hardest, self.reordered(view).for_hardest())
    }

    /// `None` if it was not trained to follow a curve.
    pub fn follow(&self, view: &View, budget: u32, target: f64) -> Option<Vec<f32>> {
        let Follower { full_budget, network } = self.director.0.follower.as_ref()?;
        Some(self.ask(network, &self.reordered(view).for_follower(budget, *full_budget, target)))
    }

    fn reordered(&self, view: &View) -> View {
        let pick = |values: &[f32]| self.towers.iter().map(|&tower| values[tower]).collect();
        View { counts: pick(&view.counts), coverage: pick(&view.coverage) }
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

fn places(names: &[&str], among: &[&str]) -> Vec<usize> {
    names.iter().filter_map(|name| among.iter().position(|other| other.eq_ignore_ascii_case(name))).collect()
}

impl Names<'_> {
    fn check(&self, what: &str) -> Result<(), Problem> {
        let only_in = |names: &[&str], others: &[&str], words: &str| {
            let lone = names.iter().filter(|name| places(&[name], others).is_empty());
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
    /// When the file cannot be read, is not a valid wave director, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), Self::read)
    }

    /// Reads a wave director from the text or bytes of a RON file.
    ///
    /// # Errors
    /// When it is not a valid wave director, or comes from a later release.
    pub fn from_ron(ron: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::read(&Text::decode(ron.as_ref())?)
    }

    /// The director as a RON file. Read back, it answers the same to the last bit.
    pub fn to_ron(&self) -> String {
        pretty_ron(&*self.0, 3)
    }

    #[doc(hidden)]
    pub fn read(text: &Text) -> Result<Self, Error> {
        text.ron::<Header>()?.expect(Holds::WaveDirector)?;
        Ok(text.ron::<Model>()?.validate()?)
    }
}
