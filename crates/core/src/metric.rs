//! Metrics, and the macro that declares them.

#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub key: String,
    pub label: String,
    pub unit: String,
    pub help: String,
    pub basis: Basis,
}

impl Metric {
    /// Creates a metric that comes from the bots' plays.
    pub fn bot_played(key: &str, label: &str, unit: &str, help: &str) -> Self {
        Self { key: key.into(), label: label.into(), unit: unit.into(), help: help.into(), basis: Basis::BotPlayed }
    }
}

/// The source of a metric's figures. Any view of a metric that is not measured must say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Measured,
    /// The metric is a result of the bots' plays, averaged over those plays.
    BotPlayed,
    /// A trained model predicts the metric.
    Predicted,
}

/// Defines a struct of metrics, each as `key: ("Label", "unit")` under a doc comment for its help.
#[macro_export]
macro_rules! metrics {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $help:literal])+ $field:ident: ($label:literal, $unit:literal),)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $vis struct $name {
            $($(#[doc = $help])+ pub $field: f64,)+
        }

        impl $name {
            pub fn declare() -> Vec<$crate::Metric> {
                vec![$($crate::Metric {
                    key: stringify!($field).to_owned(),
                    label: $label.to_owned(),
                    unit: $unit.to_owned(),
                    help: concat!($($help),+).trim().to_owned(),
                    basis: $crate::Basis::Measured,
                }),+]
            }

            /// Returns the values in the order of [`Self::declare`].
            pub fn to_vec(self) -> Vec<f64> {
                let values = [$(self.$field),+];
                // The spare capacity is for the predicted metrics that a recipe appends.
                let mut all = Vec::with_capacity(values.len() + 4);
                all.extend(values);
                all
            }
        }
    };
}
