//! What is wrong with the level on screen, its recipe and its project, as one list.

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
        let to_cause = match recipe.program() {
            Some(_) => ("Show the program", Command::Show(Tab::Program)),
            None => ("Show all parameters", Command::AllParameters),
        };
        let mut add = |is_error, lead, text: &str| {
            Self::add(&mut problems, is_error, lead, sentence(&text.trim_end_matches('.')) + ".")
        };

        // While a program is asked again, its earlier failure is no news.
        if let Some(error) = context.failure.filter(|_| !(recipe.program().is_some() && context.screen.is_building)) {
            // The rest of a program's failure, with its log, is in the Program panel.
            let cause = error.labelled().lines().next().unwrap_or_default().trim_end_matches('.').to_owned();
            let stays = level.map(|level| format!(". The last level stays on screen, from seed {}", level.seed));
            add(true, to_cause, &(cause + &stays.unwrap_or_default()));
        }
        context.document.read_errors.iter().for_each(|error| add(true, to_pack, error));
        for warning in level.iter().filter(|_| context.failure.is_none()).flat_map(|level| level.warnings()) {
            add(false, to_cause, &format!("this {} fails a check: {warning}", context.noun()));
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
