//! The button that exports a report, with a choice of what to compare the recipe with.

use egui::{Popup, Ui};
use levelwright_runtime::Recipe;
use levelwright_tools::report::NamedRecipe;

use crate::model::{Action, Export, FrameContext};
use crate::ui::{Symbol, widgets, worded};

/// `proposal` is a rebalanced recipe that the designer has not accepted yet.
pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, proposal: Option<&Recipe>, actions: &mut Vec<Action>) {
    let opener = ui.add(widgets::button(ui, Symbol::Export, "Report"));
    let opener = opener
        .on_hover_text(worded(ui, "One page to send on, with what changed, the verdicts, plots and sample levels."));
    Popup::menu(&opener).show(|ui| {
        let (project, slot) = (&context.document.now.project, context.document.now.slot());
        let mut option = |label: &str, before: Option<(String, &Recipe)>, after: &Recipe| {
            if ui.button(label).clicked() {
                let before = before.map(|(name, recipe)| NamedRecipe { name, recipe: recipe.clone() });
                actions.push(Action::Export(Export::report(slot, before, after)));
            }
        };
        if let Some(proposal) = proposal {
            option("On the proposed cells…", Some((format!("{} as it is", slot.name), &slot.recipe)), proposal);
        }
        if let Some(earlier) = context.document.earlier_recipe() {
            option(
                "On what the last edit changed…",
                Some((format!("{} before the change", slot.name), earlier)),
                &slot.recipe,
            );
        }
        option("On this recipe alone…", None, &slot.recipe);
        for other in
            project.slots.iter().filter(|other| other.recipe.is_of_same_game(&slot.recipe) && other.name != slot.name)
        {
            option(&format!("Against {}…", other.name), Some((other.name.clone(), &other.recipe)), &slot.recipe);
        }
    });
}
