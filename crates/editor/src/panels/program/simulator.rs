//! The choice of who plays a recipe's levels: our bots, or the players of a connected simulator.

use egui::{ComboBox, Ui};
use levelwright_runtime::Kind;

use super::ProgramEdit;
use crate::model::{Action, Command, FrameContext};
use crate::ui::widgets;

const OUR_BOTS: &str = "Our bots";

pub(crate) fn simulator_choice_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let recipe = context.recipe();
    let slots = context.document.now.project.slots.iter();
    let simulators: Vec<_> = slots.filter(|slot| slot.recipe.validate_as_simulator(recipe.kind()).is_ok()).collect();
    if recipe.kind() == Kind::External || simulators.is_empty() && recipe.simulator().is_none() {
        return;
    }
    let in_use = simulators.iter().find(|slot| Some(&slot.recipe) == recipe.simulator()).map(|slot| &slot.name);
    let shown = in_use.or(recipe.program().map(|program| &program.description.name)).map_or(OUR_BOTS, String::as_str);
    let list = |ui: &mut Ui| {
        if ui.selectable_label(recipe.simulator().is_none(), OUR_BOTS).clicked() {
            actions.push(ProgramEdit::SetSimulator(None).into());
        }
        for slot in &simulators {
            if ui
                .selectable_label(in_use == Some(&slot.name), &slot.name)
                .accessible_name(format!("Let {} play", slot.name))
                .clicked()
            {
                actions.push(ProgramEdit::SetSimulator(Some(slot.recipe.clone().into())).into());
            }
        }
        actions.extend(ui.button("Connect another…").clicked().then_some(Command::Connect.into()));
    };
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, "Played by", 58.0);
        let combo = ComboBox::from_id_salt("simulator").width(118.0).truncate().selected_text(shown);
        combo.show_ui(ui, list).response.accessible_name("Who plays");
    });
}
