//! The object-safe interface of a [`Generator`], through which a recipe reaches any kind.

use std::sync::Arc;

use levelwright_core::{
    Bots, BuildError, Cancel, Checks, ContestInfo, Depth, Error, Metric, NameList, NameVisitor, PlaySeed, Played,
    Problem, Round, Schema, Scores, Table, Tables, Tape, Value,
};

use crate::formulas::CompiledFormulas;
use crate::kinds::{InContent, KindTask, ListedGenerator};
use crate::{Content, Inputs, Kind, Pins, Recipe};

/// A method that takes content returns `None` or an error if the content is of another kind.
pub(crate) trait DynGenerator: Send + Sync {
    fn schema(&self) -> &Schema;
    fn formulas(&self) -> &CompiledFormulas;
    fn build(&self, values: &[Value], pins: &Pins, checks: &mut Checks) -> Result<Built, BuildError>;
    fn compute_unused(&self, values: &mut [Value]);
    fn why_unused(&self, key: &str) -> Option<String>;
    fn counted_params(&self, content: &Content) -> Vec<(String, f64)>;
    fn visit_table_names(&self, tables: &mut Tables, visitor: &mut NameVisitor);
    fn names_in_cells(&self) -> Vec<NameList>;
    fn patch(&self, values: &[Value], content: &Content) -> Option<Content>;
    fn patched_layers(&self) -> &'static [usize];
    fn needs_rebuild(&self, values: &[Value], content: &Content) -> bool;
    fn derive(&self, values: &[Value], content: &Content, checks: &mut Checks) -> Option<Content>;
    fn measure(&self, content: &Content) -> Option<Vec<f64>>;
    fn play(&self, content: &Content, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Played, Problem>;
    fn record(&self, content: &Content, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Tape, Problem>;
    fn replay(&self, content: &Content, play_seed: PlaySeed, tape: &Tape) -> Result<Vec<f64>, Problem>;
    fn contests(&self, tables: &Tables, values: &[Value]) -> Vec<ContestInfo>;
    fn play_contest(&self, request: RoundRequest) -> Result<Scores, Error>;
}

/// A [`Round`] of a contest, for code that does not know the kind.
pub(crate) struct RoundRequest<'a> {
    pub recipe: &'a Recipe,
    pub table: &'a str,
    pub seed: u32,
    pub values: &'a [Value],
    pub depth: Depth,
    pub settled: &'a [usize],
    pub cancel: &'a Cancel,
}

pub(crate) struct Built {
    pub content: Content,
    pub metrics: Vec<f64>,
}

impl Kind {
    /// `predicted` are the metrics that the recipe's models add to the measured ones.
    pub(crate) fn generator(self, inputs: &Inputs, predicted: Vec<Metric>) -> Result<Arc<dyn DynGenerator>, Problem> {
        struct Make<'a>(&'a Inputs, Vec<Metric>);
        impl KindTask for Make<'_> {
            type Output = Result<Arc<dyn DynGenerator>, Problem>;

            fn run<G: ListedGenerator>(self) -> Self::Output {
                let Self(inputs, predicted) = self;
                inputs.tables.iter().try_for_each(Table::validate).and(inputs.formulas.validate())?;
                let generator = G::new(&inputs.tables, inputs.own().expect("a recipe holds its own kind's inputs"))?;
                let mut schema = Schema::of(&generator, &inputs.tables, predicted.into_iter());
                inputs.simulator.iter().for_each(|simulator| schema.use_simulator(simulator.play_info()));
                let formulas = CompiledFormulas::new(&inputs.formulas, &mut schema, &inputs.tables);
                Ok(Arc::new(Adapter { generator, schema, formulas }))
            }
        }
        self.with_types(Make(inputs, predicted))
    }
}

struct Adapter<G> {
    generator: G,
    schema: Schema,
    formulas: CompiledFormulas,
}

impl<G: ListedGenerator> Adapter<G> {
    fn bots(&self) -> Result<&dyn Bots<G::Content>, Problem> {
        self.generator.bots().ok_or_else(|| self.schema.not_played())
    }

    fn playable(content: &Content) -> Result<&G::Content, Problem> {
        G::Content::within(content).ok_or_else(|| {
            Problem::Invalid(format!("the bots of a {} recipe cannot play a level of another kind", G::INFO.name))
        })
    }

    fn params(&self, values: &[Value]) -> G::Params {
        self.generator.params(&mut values.iter().copied())
    }
}

impl<G: ListedGenerator> DynGenerator for Adapter<G> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn formulas(&self) -> &CompiledFormulas {
        &self.formulas
    }

    fn build(&self, values: &[Value], pins: &Pins, checks: &mut Checks) -> Result<Built, BuildError> {
        let content = self.generator.build(&self.params(values), pins.of(), checks)?;
        Ok(Built { metrics: self.generator.measure(&content), content: content.into() })
    }

    fn compute_unused(&self, values: &mut [Value]) {
        G::compute_unused(values);
    }

    fn why_unused(&self, key: &str) -> Option<String> {
        self.generator.why_unused(key)
    }

    fn counted_params(&self, content: &Content) -> Vec<(String, f64)> {
        G::Content::within(content).map(|content| self.generator.counted_params(content)).unwrap_or_default()
    }

    fn visit_table_names(&self, tables: &mut Tables, visitor: &mut NameVisitor) {
        G::visit_table_names(tables, visitor);
    }

    fn names_in_cells(&self) -> Vec<NameList> {
        self.generator.names_in_cells()
    }

    fn patch(&self, values: &[Value], content: &Content) -> Option<Content> {
        Some(self.generator.patch(&self.params(values), G::Content::within(content)?).into())
    }

    fn needs_rebuild(&self, values: &[Value], content: &Content) -> bool {
        G::Content::within(content).is_some_and(|content| self.generator.needs_rebuild(&self.params(values), content))
    }

    fn patched_layers(&self) -> &'static [usize] {
        G::PATCHED_LAYERS
    }

    fn derive(&self, values: &[Value], content: &Content, checks: &mut Checks) -> Option<Content> {
        Some(self.generator.derive(&self.params(values), G::Content::within(content)?.clone(), checks).into())
    }

    fn measure(&self, content: &Content) -> Option<Vec<f64>> {
        Some(self.generator.measure(G::Content::within(content)?))
    }

    fn play(&self, content: &Content, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Played, Problem> {
        self.bots()?.play(Self::playable(content)?, bot, play_seed, cancel)
    }

    fn record(&self, content: &Content, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Tape, Problem> {
        self.bots()?.record(Self::playable(content)?, bot, play_seed, cancel)
    }

    fn replay(&self, content: &Content, play_seed: PlaySeed, tape: &Tape) -> Result<Vec<f64>, Problem> {
        self.bots()?.replay(Self::playable(content)?, play_seed, tape)
    }

    fn contests(&self, tables: &Tables, values: &[Value]) -> Vec<ContestInfo> {
        self.generator.contests(tables, &self.params(values))
    }

    fn play_contest(&self, request: RoundRequest) -> Result<Scores, Error> {
        let RoundRequest { recipe, table, seed, values, depth, settled, cancel } = request;
        let level = &|| Ok(Self::playable(&recipe.roll(seed, cancel).level?.content)?.clone());
        let (tables, params, pins) = (recipe.tables(), &self.params(values), recipe.pins.of());
        self.generator.play_contest(&Round { table, tables, seed, params, pins, level, depth, settled, cancel })
    }
}
