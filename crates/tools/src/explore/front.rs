//! The Pareto front: the levels that no other level dominates on a kind's merits.

/// The merits of the levels that no other dominates. Dominated levels are not stored.
#[derive(Clone, Debug, Default)]
pub struct Front(Vec<Vec<f64>>);

impl Front {
    pub fn offer(&mut self, merits: Vec<f64>) {
        if !self.beats(&merits) && !self.0.contains(&merits) {
            self.0.retain(|other| !beats(&merits, other));
            self.0.push(merits);
        }
    }

    pub fn beats(&self, merits: &[f64]) -> bool {
        self.0.iter().any(|other| beats(other, merits))
    }
}

/// Returns whether `one` dominates `other`: it is at least as good on every merit, and better on one.
pub fn beats(one: &[f64], other: &[f64]) -> bool {
    one != other && one.iter().zip(other).all(|(one, other)| one >= other)
}
