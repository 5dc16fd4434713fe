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

/// The origin of a lock. Unlocking a layer leaves the locks that the designer set one by one.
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

    /// Carries these settings over to another schema, matching parameters by key. A range that was left at its
    /// default follows the new default, and what a parameter no longer allows is brought within its limits.
    pub fn carried(&self, from: &Schema, to: &Schema) -> Self {
        let mut carried = Self::defaults(to);
        for (index, param) in to.params.iter().enumerate() {
            let Some(old) = from.params.iter().position(|old| old.key == param.key) else { continue };
            let carry = |range| param.carried(&from.params[old], range);
            carried.locks[index] =
                self.locks[old].and_then(|lock| Some(Lock { value: carry(Range::only(lock.value))?.lowest(), ..lock }));
            if param.cell.is_none() && self.ranges[old] != from.params[old].default {
                carried.ranges[index] = carry(self.ranges[old]).unwrap_or(param.default);
            }
        }
        carried
    }

    /// Draws a value for every parameter. All of a level's randomness comes from these values.
    pub fn draw(&self, schema: &Schema, seed: u32, attempt: usize, values: &mut Values) {
        let stream = Stream::new(seed).nth(attempt);
        let settings = self.ranges.iter().zip(&self.locks);
        values.clear();
        values.extend(schema.params.iter().zip(settings).map(|(param, (&range, lock))| match lock {
            Some(lock) => lock.value,
            None => param.draw(range, stream),
        }));
    }

    /// Lists the parameters that can differ between two draws.
    pub(crate) fn varying(&self) -> Vec<usize> {
        (0..self.ranges.len()).filter(|&index| self.effective(index).single().is_none()).collect()
    }

    /// Turns an earlier draw into what [`Self::draw`] gives for this attempt, by drawing only the `varying` again.
    pub(crate) fn redraw(&self, schema: &Schema, seed: u32, attempt: usize, varying: &[usize], values: &mut Values) {
        let stream = Stream::new(seed).nth(attempt);
        varying.iter().for_each(|&index| values[index] = schema.params[index].draw(self.ranges[index], stream));
    }

    /// Reads the values that a level stores. A missing or invalid one is drawn instead.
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

    /// Returns the values that a parameter can take: its locked value, or else its range.
    pub fn effective(&self, index: usize) -> Range {
        self.locks[index].map_or(self.ranges[index], |lock| Range::only(lock.value))
    }

    /// Whether every draw gives the same values.
    pub fn is_fixed(&self) -> bool {
        (0..self.ranges.len()).all(|index| self.effective(index).single().is_some())
    }

    /// Locks `layer` and those before it at `values`.
    pub fn lock_layer(&mut self, schema: &Schema, layer: usize, values: &[Value]) {
        for ((param, lock), &value) in schema.params.iter().zip(&mut self.locks).zip(values) {
            if param.layer <= layer {
                *lock = Some(Lock { value, by: lock.map_or(LockedBy::Layer, |lock| lock.by) });
            }
        }
    }

    /// Unlocks `layer` and those after it, which were built on it.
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
