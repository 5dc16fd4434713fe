//! The row of tools beside the canvas, and the chosen tool's options.

use egui::{Button, DragValue, Id, Label, RichText, ScrollArea, Slider, TextEdit, Ui, vec2};
use levelwright_runtime::{Kind, Recipe};
use levelwright_shooter::dungeon::{Bounds, Piece, Thing, Tile};
use levelwright_shooter::flow::roles;
use levelwright_tools::picture::dungeon::mark_of;

use super::edit::TileEdit;
use super::tool_state::{Filling, ToolState};
use crate::model::{Action, Command, Edit, FrameContext, Tool};
use crate::ui::{Symbol, fields, theme, widgets};

pub(super) fn tools_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding) = (2.0, vec2(4.0, 4.0));
    for &tool in context.tools_offered {
        let image = tool.symbol().image(ui.ctx(), 17.0);
        let button = Button::selectable(context.tool == tool, image).image_tint_follows_text_color(true);
        Command::Use(tool).control_ui(ui, context, actions, |ui: &mut Ui| {
            ui.add(button).accessible_name(format!("{} tool", tool.label()))
        });
    }
}

pub(super) fn options_ui(
    ui: &mut Ui,
    context: &FrameContext,
    tools: &mut ToolState,
    placeables: &[Thing],
    actions: &mut Vec<Action>,
) {
    ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
    ui.spacing_mut().button_padding = vec2(6.0, 2.0);
    ui.spacing_mut().interact_size.y = 19.0;
    ui.label(theme::bold(context.tool.label()));
    ScrollArea::vertical().id_salt("tool options").auto_shrink(false).show(ui, |ui| match context.tool {
        Tool::Look => {}
        Tool::Brush => {
            choice_ui(ui, &mut tools.brush, [(Tile::Floor, "Floor"), (Tile::Wall, "Wall"), (Tile::Door, "Door")]);
            if tools.brush == Tile::Door {
                help_ui(ui, "Click a wall. The door gets floor on both sides.");
            } else {
                size_ui(ui, tools);
                let fate = match context.kept_original() {
                    Some(_) => "What you paint changes only this kept level, once you press Update.",
                    None if context.recipe().kind() == Kind::Flow => "Painting within one room pins that room. Anything else changes only this level.",
                    None => "What you paint is pinned, so rerolls keep it.",
                };
                help_ui(ui, &format!("{fate} Walls close round new floor. The right button pans."));
            }
        }
        Tool::Rectangle => {
            let [floor, wall, empty] = [Tile::Floor, Tile::Wall, Tile::Empty].map(Filling::All);
            choice_ui(
                ui,
                &mut tools.filling,
                [(Filling::Room, "Room"), (floor, "Floor"), (wall, "Wall"), (empty, "Empty")],
            );
            help_ui(
                ui,
                "Drag from corner to corner. A room is floor with a wall round it: give it a door with the brush.",
            );
        }
        Tool::Erase => {
            size_ui(ui, tools);
            help_ui(
                ui,
                "A stroke that starts on an object or an enemy takes only those. Any other takes the tiles too.",
            );
        }
        Tool::Place => placeables_ui(ui, tools, placeables),
        Tool::Move => {
            help_ui(ui, "Drag an object, an enemy, the entrance or the exit. Unless the level is kept, it is pinned where you drop it.")
        }
        Tool::Select => {
            selection_ui(ui, context, tools, actions);
            pieces_ui(ui, context.document.now.open, context.recipe(), actions);
        }
    });
}

fn help_ui(ui: &mut Ui, text: &str) {
    ui.add(Label::new(theme::note(text)).wrap());
}

fn choice_ui<T: Copy + PartialEq, const N: usize>(ui: &mut Ui, chosen: &mut T, options: [(T, &str); N]) {
    ui.horizontal_wrapped(|ui| {
        for (option, label) in options {
            if ui
                .add(Button::new(label).selected(*chosen == option))
                .accessible_name(format!("Paint {}", label.to_lowercase()))
                .clicked()
            {
                *chosen = option;
            }
        }
    });
}

fn size_ui(ui: &mut Ui, tools: &mut ToolState) {
    ui.horizontal(|ui| {
        ui.weak("Size");
        ui.spacing_mut().slider_width = 62.0;
        ui.add(Slider::new(&mut tools.size, 1..=9).show_value(false)).accessible_name("Brush size");
        ui.label(tools.size.to_string());
    });
}

fn placeables_ui(ui: &mut Ui, tools: &mut ToolState, placeables: &[Thing]) {
    if !tools.thing.as_ref().is_some_and(|thing| placeables.contains(thing)) {
        tools.thing = placeables.iter().find(|thing| matches!(thing, Thing::Object(_))).cloned();
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for thing in placeables {
        let mark = mark_of(thing, theme::colours(ui.ctx()).content);
        let image =
            crate::ui::art::image(ui.ctx(), mark.name, Symbol::Content(mark.icon), 15.0, theme::colour(mark.colour));
        let button = Button::selectable(
            tools.thing.as_ref() == Some(thing),
            (image, RichText::new(widgets::spaced(mark.name)).small()),
        );
        let button = button.truncate().min_size(vec2(ui.available_width(), 0.0));
        if ui.add(button).accessible_name(format!("Place {}", mark.name)).clicked() {
            tools.thing = Some(thing.clone());
        }
    }
}

fn selection_ui(ui: &mut Ui, context: &FrameContext, tools: &mut ToolState, actions: &mut Vec<Action>) {
    let (mut edit, id, pieces) = (None, Id::unique("piece name"), context.recipe().pieces().unwrap_or_default());
    if tools.saving.take().is_some_and(|before| pieces.len() > before) {
        tools.selection.clear();
        ui.data_mut(|data| data.remove::<String>(id));
    }
    if tools.selection.is_empty() {
        help_ui(ui, "Drag a box, or click a room or a thing. Shift adds to the selection.");
    } else {
        ui.horizontal(|ui| {
            let pin = ui.add(widgets::button(ui, Symbol::Pin, "Pin"));
            if pin.on_hover_text("Rerolls keep these tiles and what stands on them, and build round them.").clicked() {
                edit = Some(TileEdit::Pin(std::mem::take(&mut tools.selection)));
            }
            if ui.button("Unpin").clicked() {
                edit = Some(TileEdit::Unpin(std::mem::take(&mut tools.selection)));
            }
        });
        let mut name: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let unnamed =
            (1..).map(|number| format!("Piece {number}")).find(|name| pieces.iter().all(|piece| piece.name != *name));
        let unnamed = unnamed.unwrap_or_default();
        help_ui(ui, "Or name it, to have it in every level:");
        ui.visuals_mut().text_edit_bg_color = Some(theme::colours(ui.ctx()).raised);
        ui.add(TextEdit::singleline(&mut name).hint_text(&unnamed).char_limit(200)).accessible_name("New piece's name");
        let save = ui.button("Save as a piece");
        if save.on_hover_text("The recipe then places it in every level, and it is no longer pinned here.").clicked() {
            let name = Some(name.clone()).filter(|name| !name.trim().is_empty()).unwrap_or(unnamed);
            (edit, tools.saving) =
                (Some(TileEdit::AddPiece { name, area: tools.selection.clone() }), Some(pieces.len()));
        }
        ui.data_mut(|data| data.insert_temp(id, name));
    }
    actions.extend(edit.map(|edit| edit.into()));
    if widgets::unpin_all_ui(
        ui,
        context.recipe().pins.count(),
        if context.recipe().kind() == Kind::Flow { "room" } else { "tile" },
    ) {
        actions.push(Edit::ClearPins.into());
    }
}

fn pieces_ui(ui: &mut Ui, slot: usize, recipe: &Recipe, actions: &mut Vec<Action>) {
    let (pieces, is_flow) = (recipe.pieces().unwrap_or_default(), recipe.kind() == Kind::Flow);
    for (index, piece) in pieces.iter().enumerate() {
        ui.separator();
        let (name, is_deleted) = ui
            .horizontal(|ui| {
                let (id, width) = (Id::unique(("piece", &piece.name)), ui.available_width() - 34.0);
                let name = fields::text_field_ui(ui, id, &piece.name, width, &format!("Name of {}", piece.name));
                (name, widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {}", piece.name)).clicked())
            })
            .inner;
        let (mut role, mut count) = (piece.role.clone(), piece.count);
        if is_flow {
            role_ui(ui, recipe, piece, &mut role, &mut count);
        } else {
            count = bounds_ui(ui, piece, "Count", "In each level.", count, Piece::MAX_COPIES);
        }
        let help = "The steps from the entrance to its nearest floor.";
        let distance = if is_flow {
            piece.distance
        } else if piece.holds_entrance() {
            help_ui(ui, "The player starts in it.");
            piece.distance
        } else {
            bounds_ui(ui, piece, "Distance", help, piece.distance, Piece::FARTHEST)
        };
        let (mut turn, mut mirror) = (piece.turn, piece.mirror);
        ui.horizontal(|ui| {
            ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, ui.visuals().weak_text_color());
            for (may, verb, help) in [
                (&mut turn, "Turn", "A copy may be given quarter turns."),
                (&mut mirror, "Mirror", "A copy may be mirrored."),
            ] {
                ui.checkbox(may, verb)
                    .accessible_name(format!("{} may {}", piece.name, verb.to_lowercase()))
                    .on_hover_text(help);
            }
        });
        if let Some(to) = name {
            actions.push(Edit::Rename { slot, list: "pieces".to_owned(), from: piece.name.clone(), to }.into());
        } else if is_deleted
            || role != piece.role
            || (count, distance, turn, mirror) != (piece.count, piece.distance, piece.turn, piece.mirror)
        {
            let mut pieces = pieces.to_vec();
            pieces.splice(
                index..=index,
                (!is_deleted).then(|| Piece { count, distance, turn, mirror, role, ..piece.clone() }),
            );
            actions.push(TileEdit::SetPieces(pieces).into());
        }
    }
}

/// In a flow recipe a piece stands in for rooms of one role, up to a number of times.
fn role_ui(ui: &mut Ui, recipe: &Recipe, piece: &Piece, role: &mut Option<String>, count: &mut Bounds) {
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, "Role", 53.0);
        let combo = egui::ComboBox::from_id_salt(("role", &piece.name))
            .selected_text(role.as_deref().unwrap_or("none"))
            .width(80.0);
        let names = recipe.tables().table(&roles::TABLE).rows.iter().map(|row| Some(row.name.clone()));
        let options = |ui: &mut Ui| {
            for name in [None].into_iter().chain(names) {
                ui.selectable_value(role, name.clone(), name.as_deref().unwrap_or("none"));
            }
        };
        combo.show_ui(ui, options).response.accessible_name(format!("Role of {}", piece.name));
    });
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, "At most", 53.0);
        let field = DragValue::new(&mut count.most).range(0..=Piece::MAX_COPIES).speed(0.1).update_while_editing(false);
        ui.add(field).accessible_name(format!("{}: most count", piece.name)).on_hover_text("The copies in one level.");
        count.least = count.least.min(count.most);
    });
}

fn bounds_ui(ui: &mut Ui, piece: &Piece, label: &str, help: &str, mut bounds: Bounds, limit: u32) -> Bounds {
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, label, 53.0);
        (ui.spacing_mut().interact_size.x, ui.spacing_mut().button_padding.x) = (24.0, 2.0);
        let end_ui = |ui: &mut Ui, end: &mut u32, which: &str| {
            let field = DragValue::new(end)
                .range(0..=limit)
                .clamp_existing_to_range(false)
                .speed(0.1)
                .update_while_editing(false);
            ui.add(field)
                .accessible_name(format!("{}: {which} {}", piece.name, label.to_lowercase()))
                .on_hover_text(help)
                .changed()
        };
        if end_ui(ui, &mut bounds.least, "least") {
            bounds.most = bounds.most.max(bounds.least);
        }
        ui.label(theme::note("to"));
        if end_ui(ui, &mut bounds.most, "most") {
            bounds.least = bounds.least.min(bounds.most);
        }
    });
    bounds
}
