//! The designer's ranges and locks, and drawing values from them.

use super::{Named, ParamValue, Range, Schema, Stream, Value, Values};

/// A range and perhaps a lock for every parameter of a [`Schema`], in its order.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub ranges: Vec<Range>,
    pub locks: Vec<Option<Lock>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lock {
    pub value: Value,
    pub by: LockedBy,
}

/// Unlocking a layer leaves the locks that were set one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockedBy {
    Designer,
    Layer,
}

impl Settings {
    pub fn defaults(schema: &Schema) -> Self {
        Self {
            ranges: schema.params.iter().map(|param| param.default).collect(),
            locks: vec![None; schema.params.len()],
        }
    }

    /// The same settings under a schema with other table rows, matched by key.
    pub fn carried(&self, from: &Schema, to: &Schema) -> Self {
        let mut carried = Self::defaults(to);
        for (place, param) in to.params.iter().enumerate() {
            if let Some(old) = from.params.iter().position(|old| old.key == param.key) {
                carried.locks[place] = self.locks[old];
                if param.cell.is_none() {
                    carried.ranges[place] = self.ranges[old];
                }
            }
        }
        carried
    }

    /// The only place where a recipe's ranges are sampled.
    pub fn draw(&self, schema: &Schema, seed: u32, attempt: usize, values: &mut Values) {
        let stream = Stream::new(seed).nth(attempt);
        let settings = self.ranges.iter().zip(&self.locks);
        values.clear();
        values.extend(schema.params.iter().zip(settings).map(|(param, (&range, lock))| match lock {
            Some(lock) => lock.value,
            None => param.draw(range, stream),
        }));
    }

    /// The values that a level stores. A parameter that it lacks, or holds wrongly, is drawn.
    pub fn values_of(&self, schema: &Schema, stored: &Named<ParamValue>, seed: u32) -> Values {
        let mut values = Values::new();
        self.draw(schema, seed, 0, &mut values);
        for (param, value) in schema.params.iter().zip(&mut values) {
            if let Some(Ok(known)) = stored.get(&param.key).map(|written| param.read(written)) {
                *value = known;
            }
        }
        values
    }

    /// What a parameter can come out as.
    pub fn effective(&self, place: usize) -> Range {
        self.locks[place].map_or(self.ranges[place], |lock| Range::only(lock.value))
    }

    /// Whether every draw gives the same values.
    pub fn is_fixed(&self) -> bool {
        (0..self.ranges.len()).all(|place| self.effective(place).single().is_some())
    }

    /// Locks `layer` and those before it at `values`.
    pub fn lock_layer(&mut self, schema: &Schema, layer: usize, values: &[Value]) {
        for ((param, lock), &value) in schema.params.iter().zip(&mut self.locks).zip(values) {
            if param.layer <= layer {
                *lock = Some(Lock { value, by: lock.map_or(LockedBy::Layer, |lock| lock.by) });
            }
        }
    }

    /// Frees `layer` and those after it, which were built on it.
    pub fn unlock_layer(&mut self, schema: &Schema, layer: usize) {
        let all_by_designer = (schema.params.iter().zip(&self.locks))
            .all(|(param, lock)| param.layer != layer || lock.is_some_and(|lock| lock.by == LockedBy::Designer));
        for (param, lock) in schema.params.iter().zip(&mut self.locks) {
            lock.take_if(|lock| match lock.by {
                LockedBy::Layer => param.layer >= layer,
                LockedBy::Designer => all_by_designer && param.layer == layer,
            });
        }
    }

    pub fn is_layer_locked(&self, schema: &Schema, layer: usize) -> bool {
        schema.params.iter().zip(&self.locks).all(|(param, lock)| param.layer > layer || lock.is_some())
    }
}
