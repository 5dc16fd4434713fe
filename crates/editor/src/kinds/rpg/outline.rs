//! An outline of the derived tree, for a grammar whose content is not NPCs.

use egui::{Label, ScrollArea, Ui};
use levelwright_rpg::Tree;

use super::chip::frame;
use crate::ui::theme;

pub(super) fn ui(ui: &mut Ui, root: &Tree) {
    let (mut rows, mut open) = (Vec::new(), vec![(0.0, root)]);
    while let Some((depth, tree)) = open.pop() {
        rows.push((depth, tree));
        open.extend(tree.children.iter().rev().map(|child| (depth + 1.0, child)));
    }
    frame(ui, None).show(ui, |ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 18.0);
        ScrollArea::vertical().id_salt("tree").auto_shrink(false).show_rows(ui, 18.0, rows.len(), |ui, shown| {
            for (depth, tree) in &rows[shown] {
                ui.horizontal(|ui| {
                    ui.add_space(14.0 * depth);
                    ui.label(theme::note(&tree.name));
                    let value = tree.number().map(|number| number.to_string()).or(tree.text().map(str::to_owned));
                    let label = ui.add(Label::new(theme::bold(value.unwrap_or_default())).truncate());
                    tree.record_json().map(|record| label.on_hover_text(record));
                });
            }
        });
    });
}
