//! Declaring metrics once.

#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub key: String,
    pub label: String,
    pub unit: String,
    pub help: String,
    pub basis: Basis,
}

/// Where a metric's figures come from. Whatever shows one that is not measured says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Measured,
    /// A column of plays, averaged over them.
    BotPlayed,
    /// By a trained model.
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

            /// In the order of [`Self::declare`].
            pub fn to_vec(self) -> Vec<f64> {
                let values = [$(self.$field),+];
                // With room for the metrics that are added to a kind's own.
                let mut all = Vec::with_capacity(values.len() + 4);
                all.extend(values);
                all
            }
        }
    };
}
