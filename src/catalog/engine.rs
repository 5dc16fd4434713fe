//! The object-safe face of a [`Generator`], through which tools reach every kind.

use super::Content;
use crate::games::shooter::director::Prediction;
use crate::recipe::{Cancel, Checks, Generator, Inputs, Played, Problem, Rejected, Schema, Tape, Turn, Value};

pub(super) trait Engine: Send + Sync {
    fn schema(&self) -> &Schema;
    fn build(&self, values: &[Value], checks: &mut Checks) -> Result<Built, Rejected>;
    fn play(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Played>;
    fn record(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Tape>;
}

/// A type that [`Content`] can hold.
pub(super) trait InContent: Into<Content> {
    fn within(content: &Content) -> Option<&Self>;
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
        let predicted = Prediction::metrics().filter(|_| G::ABOUT.is_directed);
        Ok(Self { schema: Schema::of(&generator, inputs, predicted), generator })
    }
}

impl<G: Generator<Content: InContent>> Engine for Adapter<G> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn build(&self, values: &[Value], checks: &mut Checks) -> Result<Built, Rejected> {
        let params = self.generator.params(&mut values.iter().copied());
        let content = self.generator.build(&params, checks)?;
        Ok(Built { metrics: self.generator.measure(&content), content: content.into() })
    }

    fn play(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Played> {
        Some(self.generator.bots()?.play(G::Content::within(content)?, bot, turn, cancel))
    }

    fn record(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Tape> {
        Some(self.generator.bots()?.record(G::Content::within(content)?, bot, turn, cancel))
    }
}
