//! The panels under the canvas, grouped by the question that each answers.

use levelwright_runtime::{Kind, Recipe};

/// A group of panels, which has one button in the bar at the bottom of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Design,
    Tables,
    Play,
    Balance,
    Variety,
    Causes,
    Kept,
    Problems,
}

impl Topic {
    pub const ALL: [Self; 8] = [
        Self::Design,
        Self::Tables,
        Self::Play,
        Self::Balance,
        Self::Variety,
        Self::Causes,
        Self::Kept,
        Self::Problems,
    ];

    /// Returns the label, and the one for a narrow window.
    pub fn labels(self) -> [&'static str; 2] {
        match self {
            Self::Design => ["Design"; 2],
            Self::Tables => ["Tables"; 2],
            Self::Play => ["How does it play?", "Plays"],
            Self::Balance => ["Is it balanced?", "Balancing"],
            Self::Variety => ["How varied is it?", "Variety"],
            Self::Causes => ["What matters?", "Causes"],
            Self::Kept => ["Kept"; 2],
            Self::Problems => ["Problems"; 2],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tab {
    /// No panel is open, so the canvas has the whole height.
    Hidden,
    /// The open recipe's table with this index.
    Table(usize),
    Art,
    Problems,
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
        topic: Topic,
    },
}

impl Tab {
    /// The panel in which a kind's own director is trained.
    pub const TRAINING: Self = Self::of_kind("Training");

    pub const fn of_kind(label: &'static str) -> Self {
        Self::OfKind { label, topic: Topic::Design }
    }

    pub fn topic(self) -> Option<Topic> {
        Some(match self {
            Self::Hidden => return None,
            Self::OfKind { topic, .. } => topic,
            Self::Art | Self::Program => Topic::Design,
            Self::Table(_) => Topic::Tables,
            Self::Playtest => Topic::Play,
            Self::Balance | Self::Tune | Self::Compare => Topic::Balance,
            Self::Scatter | Self::Range | Self::Grid | Self::Diverse => Topic::Variety,
            Self::Effects | Self::Formulas | Self::Ratings => Topic::Causes,
            Self::Kept => Topic::Kept,
            Self::Problems => Topic::Problems,
        })
    }

    /// Lists a recipe's tabs, starting with its view's own.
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
        let tools =
            [Self::Tune, Self::Compare, Self::Grid, Self::Diverse, Self::Effects, Self::Formulas, Self::Ratings];
        // A game's enemies are what a designer looks for first.
        let mut tables = Vec::from_iter(0..recipe.tables().len());
        tables.sort_by_key(|&index| recipe.tables()[index].schema.key != "species");
        let of_metrics = [scatter, Some(Self::Range), playtest, balance].into_iter().flatten().chain(tools);
        (own.iter().copied().chain(of_metrics.filter(move |_| has_metrics)))
            .chain([Self::Kept])
            .chain(program)
            .chain(tables.into_iter().map(Self::Table))
            .chain([Self::Art, Self::Problems])
    }

    pub fn label(self, recipe: &Recipe) -> String {
        match self {
            Self::Table(index) => {
                let table = &recipe.tables()[index];
                let count = if table.schema.is_one_row() { String::new() } else { format!(" ({})", table.rows.len()) };
                return format!("{}{count}", table.schema.label);
            }
            Self::Hidden => "No panel",
            Self::Art => "Tiles and sprites",
            Self::Problems => "Problems",
            Self::Scatter => "Scatter",
            Self::Range => "Range",
            Self::Playtest => "Playtest",
            Self::Balance => "Balance",
            Self::Tune => "Tune",
            Self::Formulas => "Formulas",
            Self::Compare => "Compare",
            Self::Effects => "Sensitivity",
            Self::Grid => "Grid",
            Self::Diverse => "Diverse",
            Self::Ratings => "Ratings",
            Self::Kept => "Kept",
            Self::Program => "Program",
            Self::OfKind { label, .. } => label,
        }
        .to_owned()
    }
}
