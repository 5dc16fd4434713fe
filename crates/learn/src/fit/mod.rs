//! Fitting models to data, and tests of significance. A game needs none of this.

mod binned;
mod grow;
mod kmeans;
mod regress;
mod ridge;
pub mod significance;
#[cfg(test)]
mod tests;
mod validate;

pub use self::binned::Binned;
pub use self::grow::{Learner, Targets};
pub use self::kmeans::Clusters;
pub use self::regress::Examples;
pub use self::validate::held_out;
