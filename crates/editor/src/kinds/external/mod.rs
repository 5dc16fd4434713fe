//! The workbench of a studio's own game: a level as the program's image, as its tiles, or as a tree of its JSON.

mod picture;
mod tree;

use std::sync::Arc;

use egui::{Panel, ScrollArea, Ui};
use levelwright_external::{External, Program};
use levelwright_runtime::{Level, Recipe};

use self::picture::Pictures;
use crate::model::{Action, Command, FrameContext, Overlay};
use crate::panels::program::Obstacle;
use crate::panels::view::View;
use crate::ui::camera::Camera;
use crate::ui::{theme, widgets};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Image,
    Tiles,
    Data,
}

impl Form {
    /// Lists the forms in which the content can be shown, the most telling first.
    fn of(content: &External) -> Vec<Self> {
        let forms =
            [(Self::Image, content.image.is_some()), (Self::Tiles, !content.tiles.is_empty()), (Self::Data, true)];
        forms.into_iter().filter_map(|(form, is_there)| is_there.then_some(form)).collect()
    }

    fn label(self) -> &'static str {
        match self {
            Self::Image => "Image",
            Self::Tiles => "Tiles",
            Self::Data => "Data",
        }
    }
}

#[derive(Default)]
pub(crate) struct ExternalView {
    chosen: Option<Form>,
    pictures: Pictures,
}

impl View for ExternalView {
    fn overlays(&self) -> &'static [Overlay] {
        &[]
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        let content = level.content.as_external().expect("a view gets levels of its own kind");
        let forms = Form::of(content);
        // A game to balance builds its levels without the program, so no failure would lead to the question.
        let has_content = forms.len() > 1 || !content.data.is_null();
        if (context.failure.is_some() || !has_content) && obstacle_ui(ui, context.recipe(), actions) {
            return;
        }
        let form = self.chosen.filter(|form| forms.contains(form)).unwrap_or(forms[0]);
        if forms.len() > 1 {
            let row = widgets::inset(Panel::top("forms"), 28.0)
                .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 3)));
            row.show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    for &offered in &forms {
                        if ui
                            .selectable_label(offered == form, offered.label())
                            .accessible_name(format!("Show as {}", offered.label().to_lowercase()))
                            .clicked()
                        {
                            self.chosen = Some(offered);
                        }
                    }
                })
            });
        }
        // A slow program's last level stays on screen until the next one comes.
        if !context.screen.is_current {
            ui.multiply_opacity(0.6);
        }
        match form {
            Form::Image => self.pictures.image_ui(ui, level, camera),
            Form::Tiles => self.pictures.tiles_ui(ui, level, camera),
            Form::Data => data_ui(ui, context, content, actions),
        }
    }

    fn blank_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        obstacle_ui(ui, context.recipe(), actions);
    }
}

/// Fills the canvas with what keeps the program from being asked, and returns whether there is such a thing.
fn obstacle_ui(ui: &mut Ui, recipe: &Recipe, actions: &mut Vec<Action>) -> bool {
    let Some((program, obstacle)) = recipe.program().and_then(|program| Some((program, Obstacle::of(program)?))) else {
        return false;
    };
    page_ui(ui, |ui| obstacle.ui(ui, program, actions));
    true
}

fn page_ui(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .id_salt("external")
        .auto_shrink(false)
        .show(ui, |ui| egui::Frame::new().inner_margin(14).show(ui, contents));
}

/// A game to balance has no content, so its level is shown as what it is: its values and its tables.
fn data_ui(ui: &mut Ui, context: &FrameContext, content: &External, actions: &mut Vec<Action>) {
    page_ui(ui, |ui| {
        if !content.data.is_null() {
            return tree::ui(ui, &content.data);
        }
        let kinds = context.recipe().own::<Program>().map_or(&[][..], |program| &program.description.plays);
        let note = match kinds {
            [] if context.recipe().tables().is_empty() => {
                "The program gives no content, tiles or image, so a level is just its values.".to_owned()
            }
            [] => "A level of this game is its values, with these tables.".to_owned(),
            kinds => format!(
                "This program plays {} levels. Open such a recipe, and pick it under Playtest, Played by.",
                kinds.join(" and ")
            ),
        };
        ui.add(egui::Label::new(theme::note(note)).wrap());
        for (index, table) in context.recipe().tables().iter().enumerate() {
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                ui.label(theme::bold(&table.schema.label));
                let edit = egui::Button::new("Edit").small();
                Command::EditTable(index).control_ui(ui, context, actions, edit);
            });
            tree::table_ui(ui, table);
        }
    });
}
