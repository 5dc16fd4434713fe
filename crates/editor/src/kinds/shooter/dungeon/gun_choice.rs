//! Choosing the gun that the designer and the bots play with.

use egui::{ComboBox, Ui};
use levelwright_core::{LevelContent, ToValues};
use levelwright_runtime::Kind;
use levelwright_shooter::gun::Gun;
use levelwright_shooter::gun_table;

use crate::kinds::shooter::edit::ShooterEdit;
use crate::model::{Action, FrameContext};
use crate::ui::widgets;

const DRAWN: &str = "drawn each play";

pub(super) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let chosen = gun_table::chosen_gun(context.recipe().tables().table(&gun_table::TABLE));
    let kept = || {
        context
            .document
            .now
            .project
            .kept
            .of_kind(Kind::Gun)
            .filter_map(|level| Some((&level.name, level.content.as_gun()?)))
    };
    let is_chosen = |gun: &Gun| chosen.as_ref().is_some_and(|chosen| chosen.to_values() == gun.to_values());
    let name = kept().find(|(_, gun)| is_chosen(gun)).map(|(name, _)| name).or(chosen.as_ref().map(|gun| &gun.name));
    let list = |ui: &mut Ui| {
        if ui.selectable_label(chosen.is_none(), DRAWN).clicked() {
            actions.push(ShooterEdit::ChooseGun(None).into());
        }
        for (name, gun) in kept() {
            if ui.selectable_label(is_chosen(gun), name).clicked() {
                actions
                    .push(ShooterEdit::ChooseGun(Some(gun.named(name).unwrap_or_else(|| gun.clone()).into())).into());
            }
        }
        ui.label(crate::ui::theme::note("Guns that you keep are listed here."));
    };
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, "Gun", 34.0);
        let combo = ComboBox::from_id_salt("gun")
            .width(ui.available_width())
            .truncate()
            .selected_text(name.map_or(DRAWN, |name| name));
        combo.show_ui(ui, list).response.accessible_name("The player's gun");
    });
}
