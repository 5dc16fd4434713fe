//! The object-safe face of a [`Generator`], through which tools reach every kind.

use super::Content;
use crate::recipe::{Checks, Generator, Inputs, Problem, Rejected, Schema, Value};

pub(super) trait Engine: Send + Sync {
    fn schema(&self) -> &Schema;
    fn build(&self, values: &[Value], checks: &mut Checks) -> Result<Built, Rejected>;
}

pub(super) struct Built {
    pub content: Content,
    pub metrics: Vec<f64>,
}

pub(super) struct Adapter<G> {
    generator: G,
    schema: Schema,
}

impl<G: Generator> Adapter<G> {
    pub fn new(inputs: &Inputs) -> Result<Self, Problem> {
        inputs.tables.iter().try_for_each(|table| table.validate())?;
        let generator = G::new(inputs)?;
        Ok(Self { schema: Schema::of(&generator, inputs), generator })
    }
}

impl<G: Generator<Content: Into<Content>>> Engine for Adapter<G> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn build(&self, values: &[Value], checks: &mut Checks) -> Result<Built, Rejected> {
        let params = self.generator.params(&mut values.iter().copied());
        let content = self.generator.build(&params, checks)?;
        Ok(Built { metrics: self.generator.measure(&content), content: content.into() })
    }
}
