//! The names of the panels under the canvas.

use levelwright_runtime::{Kind, Recipe};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tab {
    Scatter,
    Range,
    Playtest,
    Balance,
    Tune,
    Formulas,
    Compare,
    Effects,
    Grid,
    Diverse,
    Ratings,
    Kept,
    Program,
    /// A panel that only one kind has, and that the kind's view draws.
    OfKind {
        label: &'static str,
        is_tall: bool,
        /// Whether it stands before the shared tabs, and not after Playtest and Balance.
        leads: bool,
    },
}

impl Tab {
    pub const fn of_kind(label: &'static str) -> Self {
        Self::OfKind { label, is_tall: false, leads: true }
    }

    /// Whether the panel needs more height than a plot, as a contact sheet does.
    pub fn is_tall(self) -> bool {
        matches!(self, Self::Balance | Self::Diverse | Self::Grid | Self::OfKind { is_tall: true, .. })
    }

    /// Lists a kind's tabs, starting with those of its view's own that lead. The workbench opens on the first.
    pub fn of(recipe: &Recipe, own: &[Self]) -> impl Iterator<Item = Self> {
        let schema = recipe.schema();
        let has_contests = if recipe.kind() == Kind::External {
            schema.play.is_some() && !recipe.tables().is_empty()
        } else {
            recipe.kind().has_contests()
        };
        let (balance, program) = (has_contests.then_some(Self::Balance), recipe.program().map(|_| Self::Program));
        // A program may describe no metric, which leaves nothing to plot or to tune.
        let has_metrics = !schema.metrics.is_empty() || schema.play.is_some();
        let scatter = (!schema.info.merits.is_empty()).then_some(Self::Scatter);
        let playtest = schema.play.is_some().then_some(Self::Playtest);
        let tools = [
            Self::Tune,
            Self::Formulas,
            Self::Compare,
            Self::Effects,
            Self::Grid,
            Self::Diverse,
            Self::Ratings,
            Self::Kept,
        ];
        let (leading, late): (Vec<Self>, Vec<Self>) =
            own.iter().partition(|tab| matches!(tab, Self::OfKind { leads: true, .. }));
        let shared = [scatter, Some(Self::Range), playtest, balance]
            .into_iter()
            .flatten()
            .chain(late)
            .chain(tools)
            .chain(program);
        leading.into_iter().chain(shared.filter(move |tab| has_metrics || matches!(tab, Self::Kept | Self::Program)))
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Scatter => "Scatter",
            Self::Range => "Range",
            Self::Playtest => "Playtest",
            Self::Balance => "Balance",
            Self::Tune => "Tune",
            Self::Formulas => "Formulas",
            Self::Compare => "Compare",
            Self::Effects => "Effects",
            Self::Grid => "Grid",
            Self::Diverse => "Diverse",
            Self::Ratings => "Ratings",
            Self::Kept => "Kept",
            Self::Program => "Program",
            Self::OfKind { label, .. } => label,
        }
    }
}
