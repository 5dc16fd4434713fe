//! The Graph panel: the selected room or link as a form, and the graph's keys.

use egui::{Button, ComboBox, DragValue, Grid, Id, Label, ScrollArea, Ui, vec2};
use levelwright_core::{is_same_name, listed_names};
use levelwright_shooter::flow::roles::{self, Shape};
use levelwright_shooter::flow::{Graph, room_name};

use super::draft::{Draft, Selection};
use super::dungeon_on_screen;
use super::edit::FlowEdit;
use crate::model::{Action, Edit, FrameContext};
use crate::panels::table_editor::cells::names_ui;
use crate::ui::{Symbol, fields, theme, widgets};

/// Returns the rename of a room, which must come after the graph has become the recipe's.
pub(super) fn ui(ui: &mut Ui, context: &FrameContext, draft: &mut Draft, actions: &mut Vec<Action>) -> Option<Action> {
    ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, theme::colours(ui.ctx()).line);
    widgets::right_column("keys", 210.0).show(ui, |ui| whole_ui(ui, context, draft, actions));
    let form = |ui: &mut Ui| match (draft.selected_room(), draft.selected_link()) {
        (Some(room), _) => room_ui(ui, context, draft, room, actions),
        (_, Some(link)) => {
            link_ui(ui, draft, link);
            None
        }
        _ => {
            let hint = "Click a room or a link, in the graph or on the map. Drag a selected room's + to link it, or to add a room.";
            widgets::hint_ui(ui, hint);
            None
        }
    };
    ScrollArea::vertical().id_salt("graph").auto_shrink(false).show(ui, form).inner
}

fn whole_ui(ui: &mut Ui, context: &FrameContext, draft: &mut Draft, actions: &mut Vec<Action>) {
    if context.recipe().graph().is_none() {
        let take = ui.button("Use this graph for every level");
        draft.is_taken |= take
            .on_hover_text("Any edit of the graph does this too. Rerolls then lay out the same graph anew.")
            .clicked();
    } else if ui.button("Draw a graph for each level").on_hover_text("Drops the recipe's graph.").clicked() {
        actions.push(FlowEdit::SetGraph(None).into());
    }
    if ui.button("Start a new graph").on_hover_text("Leaves only a start and a boss.").clicked() {
        draft.clear();
    }
    let keys: Vec<String> = draft.graph.key_names().into_iter().map(str::to_owned).collect();
    ui.label(theme::note(if keys.is_empty() { "No room gives a key." } else { "Keys that open only one door each:" }));
    ScrollArea::vertical().id_salt("keys").show(ui, |ui| {
        for key in keys {
            let mut is_consumed = draft.graph.is_consumed(&key);
            if ui.checkbox(&mut is_consumed, &key).accessible_name(format!("{key} is consumed")).changed() {
                draft.graph.set_consumed(&key, is_consumed);
            }
        }
    });
}

fn line_ui<R>(ui: &mut Ui, label: &str, help: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.weak(label).on_hover_text(help);
    let inner = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        contents(ui)
    });
    ui.end_row();
    inner.inner
}

/// Returns the index of the option that was picked.
fn pick_ui(ui: &mut Ui, name: &str, shown: &str, options: &[&str]) -> Option<usize> {
    let combo = ComboBox::from_id_salt(name).selected_text(format!("{shown:.18}")).width(110.0).height(320.0);
    let picked = combo.show_ui(ui, |ui| {
        let clicked = options.iter().map(|option| {
            ui.selectable_label(*option == shown, *option).accessible_name(format!("{name}: {option}")).clicked()
        });
        clicked.collect::<Vec<_>>().into_iter().position(|is_clicked| is_clicked)
    });
    picked.response.accessible_name(name);
    picked.inner.flatten()
}

fn key_options(graph: &Graph) -> Vec<String> {
    let names = graph.key_names();
    let fresh =
        ["gold", "silver", "small"].into_iter().filter(|fresh| !names.iter().any(|name| is_same_name(name, fresh)));
    names.iter().copied().chain(fresh).map(str::to_owned).collect()
}

fn room_ui(
    ui: &mut Ui,
    context: &FrameContext,
    draft: &mut Draft,
    room: usize,
    actions: &mut Vec<Action>,
) -> Option<Action> {
    let (recipe, keys, old) = (context.recipe(), key_options(&draft.graph), draft.graph.rooms[room].clone());
    let roles = Vec::from_iter(recipe.tables().table(&roles::TABLE).rows.iter().map(|row| &*row.name));
    let pieces = Vec::from_iter(recipe.pieces().unwrap_or_default().iter().map(|piece| &*piece.name));
    let (mut node, mut renamed, mut linked) = (old.clone(), None, None);
    let grid = |name: &'static str| Grid::new(name).num_columns(2).spacing(vec2(6.0, 3.0));
    ui.horizontal_top(|ui| {
        grid("what a room is").show(ui, |ui| {
            renamed = line_ui(ui, "Name", "Its id in the graph, and in every level.", |ui| {
                fields::text_field_ui(ui, Id::unique(("room's id", &old.id)), &old.id, 110.0, "Name of the room")
            });
            line_ui(
                ui,
                "Role",
                "Its row of the Roles table gives its size and shape, and placement rules fill it by this.",
                |ui| {
                    pick_ui(ui, "Role of the room", &old.role, &roles)
                        .into_iter()
                        .for_each(|role| roles[role].clone_into(&mut node.role));
                },
            );
            line_ui(ui, "Count", "A chain of this many rooms. Links enter the first, and leave the last.", |ui| {
                let end_ui = |ui: &mut Ui, end: &mut u32, name: &str| {
                    ui.add(DragValue::new(end).range(0..=Graph::MAX_ROOMS).speed(0.05).update_while_editing(false))
                        .accessible_name(name)
                        .changed()
                };
                if end_ui(ui, &mut node.count.least, "Count of the room, least") {
                    node.count.most = node.count.most.max(node.count.least);
                }
                ui.weak("to");
                if end_ui(ui, &mut node.count.most, "Count of the room, most") {
                    node.count.least = node.count.least.min(node.count.most);
                }
            });
            line_ui(
                ui,
                "Chance",
                "The share of levels that have it. Without it, its links go to the room before it.",
                |ui| {
                    let mut percent = 100.0 * node.chance;
                    let field = DragValue::new(&mut percent)
                        .range(0..=100)
                        .max_decimals(0)
                        .suffix("%")
                        .update_while_editing(false);
                    if ui.add(field).accessible_name("Chance of the room").changed() {
                        node.chance = percent.round() / 100.0;
                    }
                },
            );
        });
        grid("what a room has").show(ui, |ui| {
            line_ui(ui, "Gives", "The names of the keys that lie in it, with commas between them.", |ui| {
                let typed = names_ui(
                    ui,
                    Id::unique(("gives", &old.id)),
                    &old.gives.join(", "),
                    130.0,
                    "Keys of the room",
                    || keys,
                );
                typed.into_iter().for_each(|typed| node.gives = listed_names(&typed).map(str::to_owned).collect());
            });
            line_ui(ui, "Shape", "A shape or a piece that it always is.", |ui| {
                let options = [&["as its role"], Shape::NAMES, &pieces].concat();
                let shown = old.piece.as_deref().unwrap_or(options[old.shape.map_or(0, |shape| shape as usize + 1)]);
                if let Some(picked) = pick_ui(ui, "Shape of the room", shown, &options) {
                    node.shape = picked.checked_sub(1).and_then(|shape| Shape::ALL.get(shape).copied());
                    node.piece = (picked > Shape::ALL.len()).then(|| options[picked].to_owned());
                }
            });
            line_ui(ui, "Link to", "Adds a link from this room to another.", |ui| {
                let others =
                    Vec::from_iter(draft.graph.rooms.iter().map(|other| &*other.id).filter(|id| *id != old.id));
                linked = pick_ui(ui, "Link the room to", "", &others).and_then(|other| draft.graph.find(others[other]));
            });
            line_ui(ui, "Exit", "With no exit in the graph, the furthest room has it.", |ui| {
                ui.checkbox(&mut node.exit, "").accessible_name("The room has the exit");
            });
        });
    });
    if node.exit && !old.exit {
        draft.graph.rooms.iter_mut().for_each(|other| other.exit = false);
    }
    draft.graph.rooms[room] = node;
    ui.horizontal(|ui| {
        let nth = if let Some(Selection::Room { nth, .. }) = *draft.selection { nth } else { 1 };
        level_buttons_ui(ui, context, room_name(&old.id, nth), actions);
        if ui
            .add_enabled(draft.places.len() > 1, widgets::button(ui, Symbol::Delete, "Delete"))
            .accessible_name("Delete the room")
            .clicked()
        {
            draft.delete_selected();
        }
    });
    linked.into_iter().for_each(|other| draft.link(room, other));
    let to = renamed.filter(|to| to.trim() != old.id)?;
    (draft.is_taken, *draft.selection) =
        (recipe.graph().is_none(), Some(Selection::Room { node: to.trim().to_owned(), nth: 1 }));
    Some(Edit::Rename { slot: context.document.now.open, list: "rooms".to_owned(), from: old.id, to }.into())
}

fn level_buttons_ui(ui: &mut Ui, context: &FrameContext, room: String, actions: &mut Vec<Action>) {
    let is_on_map = dungeon_on_screen(context).is_some_and(|dungeon| dungeon.room_named(&room).is_some());
    let is_pinned = context.recipe().is_room_pinned(&room);
    let pin = ui
        .add_enabled(is_on_map || is_pinned, widgets::button(ui, Symbol::Pin, if is_pinned { "Unpin" } else { "Pin" }));
    let pin = pin.accessible_name(if is_pinned { "Unpin the room" } else { "Pin the room" });
    if pin
        .on_hover_text(format!("Rerolls keep the floor of {room} and all that stands on it, wherever they put it."))
        .clicked()
    {
        actions.push(FlowEdit::Pin { room: room.clone(), is_pinned: !is_pinned }.into());
    }
    let reroll = ui.add_enabled(is_on_map && !is_pinned, widgets::button(ui, Symbol::Dice, "Reroll inside"));
    if reroll
        .on_hover_text(format!("Gives {room} another shape and other things, and keeps the rest of the level."))
        .clicked()
    {
        actions.push(FlowEdit::Reroll { room }.into());
    }
}

fn link_ui(ui: &mut Ui, draft: &mut Draft, index: usize) {
    let (keys, link) = (key_options(&draft.graph), &mut draft.graph.links[index]);
    ui.add(Label::new(theme::bold(format!("From {} to {}", link.from, link.to))).truncate());
    Grid::new("link").num_columns(2).spacing(vec2(6.0, 3.0)).show(ui, |ui| {
        line_ui(ui, "Lock", "The name of the key that opens it, or nothing.", |ui| {
            let typed = names_ui(
                ui,
                Id::unique(("lock", index)),
                link.lock.as_deref().unwrap_or_default(),
                130.0,
                "Lock of the link",
                || keys,
            );
            typed.into_iter().for_each(|typed| link.lock = listed_names(&typed).last().map(str::to_owned));
        });
        line_ui(ui, "Secret", "It looks like wall until it is found, and is never needed to win.", |ui| {
            ui.checkbox(&mut link.secret, "").accessible_name("The link is secret");
        });
        line_ui(ui, "One way", "It opens only from the first room.", |ui| {
            ui.checkbox(&mut link.one_way, "").accessible_name("The link is one-way");
        });
    });
    let mut is_split = false;
    let is_deleted = ui.horizontal(|ui| {
        let split =
            ui.add_enabled(draft.places.len() < Graph::MAX_ROOMS, widgets::button(ui, Symbol::Add, "Room between"));
        is_split = split.clicked();
        if ui.add(Button::new("Reverse")).clicked() {
            std::mem::swap(&mut link.from, &mut link.to);
        }
        ui.add(widgets::button(ui, Symbol::Delete, "Delete")).accessible_name("Delete the link").clicked()
    });
    if is_deleted.inner {
        draft.delete_selected();
    } else if is_split {
        draft.split(index);
    }
}
