//! What is wrong with the level on screen, its recipe and its project, as one list.

use levelwright_core::Table;
use levelwright_runtime::Recipe;

use super::{Command, FrameContext, Page, Tab};
use crate::ui::widgets::{counted, sentence};

pub(crate) struct Problem {
    /// Whether it stops the recipe from giving a level, or a file from being read.
    pub is_error: bool,
    /// One sentence, or several that differ only in their names and numbers.
    pub sentences: Vec<String>,
    pub fix_location: FixLocation,
}

/// The place in which a problem is mended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FixLocation {
    Pack,
    Panel(Tab),
    Parameters,
}

impl FixLocation {
    pub fn label(self, recipe: &Recipe) -> String {
        match self {
            Self::Pack => "Go to the pack".to_owned(),
            Self::Panel(Tab::Table(_)) => "Show the table".to_owned(),
            Self::Panel(tab) => format!("Show the {}", tab.label(recipe).to_lowercase()),
            Self::Parameters => "Show all parameters".to_owned(),
        }
    }

    pub fn command(self) -> Command {
        match self {
            Self::Pack => Command::Page(Page::Pack),
            Self::Panel(tab) => Command::Show(tab),
            Self::Parameters => Command::AllParameters,
        }
    }
}

impl Problem {
    /// Lists the errors, and then the warnings.
    pub fn all(context: &FrameContext) -> Vec<Self> {
        let (recipe, level, mut problems) = (context.recipe(), context.screen.level.as_ref(), Vec::new());
        let (to_pack, noun) = (FixLocation::Pack, context.noun());
        let mut add = |is_error, fix_location, text: &str| {
            Self::add(&mut problems, is_error, fix_location, sentence(&text.trim_end_matches('.')) + ".")
        };

        // While a program is asked again its earlier failure is no news, and a recipe with no program yet has not failed.
        let is_waiting =
            recipe.program().is_some_and(|program| context.screen.is_building || program.command.is_empty());
        let failure = context.failure.filter(|_| !is_waiting).map(|error| (error, error.to_string()));
        if let Some((error, text)) = &failure {
            // The rest of a program's failure, with its log, is in the Program panel.
            let cause = error.labelled().lines().next().unwrap_or_default().trim_end_matches('.').to_owned();
            let stays = level.map(|level| format!(". The last {noun} stays on screen, from seed {}", level.seed));
            add(true, fix_location_of(context, text), &(cause + &stays.unwrap_or_default()));
        }
        context.document.read_errors.iter().for_each(|error| add(true, to_pack, error));
        // One fault can be a reason for the failure, a warning of the level and advice on its table. It is listed once.
        let mut said = failure.map(|(_, text)| text).unwrap_or_default();
        let mut is_news = |text: &&String| {
            let is_new = !said.contains(*text);
            said.push_str(text);
            is_new
        };
        let subject = if context.failure.is_some() { "the last" } else { "this" };
        for warning in level.iter().flat_map(|level| level.warnings()).filter(&mut is_news) {
            let text = format!("{subject} {noun} fails a check: {}", with_labels(recipe, warning));
            add(false, fix_location_of(context, warning), &text);
        }
        for advice in recipe.schema().advice.iter().filter(&mut is_news) {
            add(false, fix_location_of(context, advice), advice);
        }
        if !context.stale.is_empty() {
            add(false, to_pack, &format!("a refresh would change {}", counted(context.stale.len(), "kept level")));
        }
        problems
    }

    fn add(problems: &mut Vec<Self>, is_error: bool, fix_location: FixLocation, text: String) {
        let words = |text: &str| {
            String::from_iter(text.split('`').step_by(2).flat_map(str::chars).filter(|letter| letter.is_alphabetic()))
        };
        match problems
            .iter_mut()
            .find(|problem| problem.fix_location == fix_location && words(&problem.sentences[0]) == words(&text))
        {
            Some(problem) => problem.sentences.push(text),
            None => problems.push(Self { is_error, sentences: vec![text], fix_location }),
        }
    }
}

/// Returns the place in which a problem is mended, going by what its sentence names.
fn fix_location_of(context: &FrameContext, text: &str) -> FixLocation {
    let (recipe, named) = (context.recipe(), Vec::from_iter(text.split('`').skip(1).step_by(2)));
    let table_that = |test: &dyn Fn(&Table) -> bool| recipe.tables().iter().position(test).map(Tab::Table);
    let is_named = |table: &Table| named.iter().any(|name| name.split('.').next() == Some(&table.schema.key));
    let has_named_part = |table: &Table| {
        named.iter().any(|&name| table.schema.keys().any(|key| key == name) || table.row(name).is_some())
    };
    let is_advice = recipe.schema().advice.iter().any(|advice| advice == text);
    let training = context.own_tabs.iter().find(|&&tab| tab == Tab::TRAINING && text.contains("director was trained"));
    let tab = (recipe.formula_faults().iter().any(|fault| text.contains(&fault.sentence)).then_some(Tab::Formulas))
        .or(recipe.program().filter(|_| !is_advice).map(|_| Tab::Program))
        .or(training.copied())
        .or_else(|| table_that(&is_named))
        .or_else(|| table_that(&|table| is_advice && text.contains(&table.schema.row_noun)))
        .or_else(|| table_that(&has_named_part));
    tab.map_or(FixLocation::Parameters, FixLocation::Panel)
}

/// Calls each parameter that a sentence names by its label, as the sliders do.
fn with_labels(recipe: &Recipe, text: &str) -> String {
    let params = recipe.schema().params.iter().filter(|param| text.contains(&param.key));
    params.fold(text.to_owned(), |text, param| text.replace(&format!("`{}`", param.key), &format!("“{}”", param.label)))
}
