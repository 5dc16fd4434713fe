//! What is wrong with the level on screen, its recipe and its project, as one list.

use levelwright_runtime::Recipe;

use super::{Command, FrameContext, Page, Tab};
use crate::ui::widgets::{counted, sentence};

pub(crate) struct Problem {
    /// Whether it stops the recipe from giving a level, or a file from being read.
    pub is_error: bool,
    /// One sentence, or several that differ only in their names and numbers.
    pub sentences: Vec<String>,
    /// The label of the button that leads to it, and what that does.
    pub lead: (&'static str, Command),
}

impl Problem {
    /// Lists the errors, and then the warnings.
    pub fn all(context: &FrameContext) -> Vec<Self> {
        let (recipe, level, mut problems) = (context.recipe(), context.screen.level.as_ref(), Vec::new());
        let to_pack = ("Go to the pack", Command::Page(Page::Pack));
        let mut add = |is_error, lead, text: &str| {
            Self::add(&mut problems, is_error, lead, sentence(&text.trim_end_matches('.')) + ".")
        };

        // While a program is asked again its earlier failure is no news, and a recipe with no program yet has not failed.
        let is_waiting =
            recipe.program().is_some_and(|program| context.screen.is_building || program.command.is_empty());
        if let Some(error) = context.failure.filter(|_| !is_waiting) {
            // The rest of a program's failure, with its log, is in the Program panel.
            let cause = error.labelled().lines().next().unwrap_or_default().trim_end_matches('.').to_owned();
            let stays = level.map(|level| format!(". The last level stays on screen, from seed {}", level.seed));
            add(true, lead_of(context, &error.to_string()), &(cause + &stays.unwrap_or_default()));
        }
        context.document.read_errors.iter().for_each(|error| add(true, to_pack, error));
        for warning in level.iter().filter(|_| context.failure.is_none()).flat_map(|level| level.warnings()) {
            let text = format!("this {} fails a check: {}", context.noun(), with_labels(recipe, warning));
            add(false, lead_of(context, warning), &text);
        }
        for advice in recipe.schema().advice.iter().filter(|_| !recipe.tables().is_empty()) {
            let table = recipe.tables().iter().position(|table| advice.contains(&table.schema.row_noun));
            add(false, ("Show the table", Command::EditTable(table.unwrap_or(0))), advice);
        }
        if !context.stale.is_empty() {
            add(false, to_pack, &format!("a refresh would change {}", counted(context.stale.len(), "kept level")));
        }
        problems
    }

    fn add(problems: &mut Vec<Self>, is_error: bool, lead: (&'static str, Command), text: String) {
        let words = |text: &str| {
            String::from_iter(text.split('`').step_by(2).flat_map(str::chars).filter(|letter| letter.is_alphabetic()))
        };
        match problems.iter_mut().find(|problem| words(&problem.sentences[0]) == words(&text)) {
            Some(problem) => problem.sentences.push(text),
            None => problems.push(Self { is_error, sentences: vec![text], lead }),
        }
    }
}

/// Returns the place in which a problem is mended, going by what its sentence names.
fn lead_of(context: &FrameContext, text: &str) -> (&'static str, Command) {
    let (recipe, named) = (context.recipe(), Vec::from_iter(text.split('`').skip(1).step_by(2)));
    let names_part_of = |table: &levelwright_core::Table| {
        named.iter().any(|&name| table.schema.keys().any(|key| key == name) || table.row(name).is_some())
    };
    let training = context.own_tabs.iter().find(|tab| tab.label(recipe) == "Training");
    match (training.filter(|_| text.contains("director was trained")), recipe.tables().iter().position(names_part_of)) {
        _ if recipe.program().is_some() => ("Show the program", Command::Show(Tab::Program)),
        (Some(&tab), _) => ("Show the training", Command::Show(tab)),
        (None, Some(table)) => ("Show the table", Command::EditTable(table)),
        (None, None) => ("Show all parameters", Command::AllParameters),
    }
}

/// Calls each parameter that a sentence names by its label, as the sliders do.
fn with_labels(recipe: &Recipe, text: &str) -> String {
    let params = recipe.schema().params.iter().filter(|param| text.contains(&param.key));
    params.fold(text.to_owned(), |text, param| text.replace(&format!("`{}`", param.key), &format!("“{}”", param.label)))
}
