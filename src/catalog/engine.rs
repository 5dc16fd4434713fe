//! The object-safe face of a [`Generator`], through which tools reach every kind.

use super::pins::InPins;
use super::{Content, Pins};
use crate::recipe::{Cancel, Checks, Generator, Inputs, Metric, Played, Problem, Rejected, Schema, Tape, Turn, Value};

/// A method that takes content gives `None` for another kind's.
pub(super) trait Engine: Send + Sync {
    fn schema(&self) -> &Schema;
    fn build(&self, values: &[Value], pins: &Pins, checks: &mut Checks) -> Result<Built, Rejected>;
    fn compute_unused(&self, values: &mut [Value]);
    fn patch(&self, values: &[Value], content: &Content) -> Option<Content>;
    fn patched_layers(&self) -> &'static [usize];
    fn derive(&self, values: &[Value], content: &Content, checks: &mut Checks) -> Option<Content>;
    fn measure(&self, content: &Content) -> Option<Vec<f64>>;
    fn play(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Played>;
    fn record(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Tape>;
    fn replay(&self, content: &Content, turn: Turn, tape: &Tape) -> Option<Vec<f64>>;
}

/// A type that [`Content`] can hold.
pub(super) trait InContent: Into<Content> + Clone {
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
    pub fn new(inputs: &Inputs, predicted: Vec<Metric>) -> Result<Self, Problem> {
        inputs.tables.iter().try_for_each(|table| table.validate())?;
        let generator = G::new(inputs)?;
        Ok(Self { schema: Schema::of(&generator, inputs, predicted.into_iter()), generator })
    }
}

impl<G: Generator<Content: InContent, Pin: InPins>> Engine for Adapter<G> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn build(&self, values: &[Value], pins: &Pins, checks: &mut Checks) -> Result<Built, Rejected> {
        let params = self.generator.params(&mut values.iter().copied());
        let content = self.generator.build(&params, G::Pin::within(pins), checks)?;
        Ok(Built { metrics: self.generator.measure(&content), content: content.into() })
    }

    fn compute_unused(&self, values: &mut [Value]) {
        G::compute_unused(values);
    }

    fn patch(&self, values: &[Value], content: &Content) -> Option<Content> {
        let params = self.generator.params(&mut values.iter().copied());
        Some(self.generator.patch(&params, G::Content::within(content)?).into())
    }

    fn patched_layers(&self) -> &'static [usize] {
        G::PATCHED_LAYERS
    }

    fn derive(&self, values: &[Value], content: &Content, checks: &mut Checks) -> Option<Content> {
        let params = self.generator.params(&mut values.iter().copied());
        Some(self.generator.derive(&params, G::Content::within(content)?.clone(), checks).into())
    }

    fn measure(&self, content: &Content) -> Option<Vec<f64>> {
        Some(self.generator.measure(G::Content::within(content)?))
    }

    fn replay(&self, content: &Content, turn: Turn, tape: &Tape) -> Option<Vec<f64>> {
        Some(self.generator.bots()?.replay(G::Content::within(content)?, turn, tape))
    }

    fn play(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Played> {
        Some(self.generator.bots()?.play(G::Content::within(content)?, bot, turn, cancel))
    }

    fn record(&self, content: &Content, bot: usize, turn: Turn, cancel: &Cancel) -> Option<Tape> {
        Some(self.generator.bots()?.record(G::Content::within(content)?, bot, turn, cancel))
    }
}
