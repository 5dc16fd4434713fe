//! The help sheet: the editor's words, and its shortcuts.

use egui::{Id, Modal, vec2};

use crate::model::{Command, FrameContext, command};
use crate::ui::theme;

const WORDS: [[&str; 2]; 10] = [
    ["Recipe", "A range for every parameter. Each level draws one value from each range."],
    ["Reroll", "Draws new values for whatever is unlocked, until the level passes its checks."],
    ["Tweak", "Drag the round knob to change one value of this level. Nothing else moves."],
    ["Range", "Drag the two handles under a slider to change what rerolls and plots draw from."],
    ["Lock", "Keeps a value through rerolls. Locking a layer also locks the layers above it."],
    ["Pin", "Keeps painted tiles, a platform, a wave or an NPC through rerolls, which build round it."],
    ["Playtest", "Bots play after every change. Click a box plot to replay a play, or press P to play."],
    ["Balance", "Weighs each row of a table against the median, for its cost. Rebalance proposes level numbers."],
    ["Keep", "Stores the level in the project, exactly as it is."],
    [
        "Plots",
        "Show many levels of the recipe, with this one marked. Click a bar or a cell to open a level. The button by a title saves the plot.",
    ],
];

/// Returns whether the help stays open.
pub(crate) fn ui(ctx: &egui::Context, context: &FrameContext) -> bool {
    let modal = Modal::new(Id::unique("help")).show(ctx, |ui| {
        ui.set_width(720.0);
        ui.heading(concat!("Levelwright ", env!("CARGO_PKG_VERSION")));
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 28.0;
        let sheet = egui::ScrollArea::vertical()
            .max_height(ctx.content_rect().height() - 110.0)
            .min_scrolled_height(ctx.content_rect().height() - 110.0);
        sheet.show(ui, |ui| {
            ui.columns_const(|[words, keys]| {
                for [word, meaning] in WORDS {
                    words.label(theme::bold(word));
                    words.vertical(|ui| ui.weak(meaning));
                    words.add_space(3.0);
                }
                egui::Grid::new("shortcuts").striped(true).min_row_height(16.0).spacing(vec2(24.0, 2.0)).show(
                    keys,
                    |ui| {
                        for command in command::all(context).into_iter().filter(|command| {
                            !command.shortcut_text(ctx, context).is_empty() && !matches!(command, Command::Rate(2..=5))
                        }) {
                            ui.label(command.label(context));
                            ui.weak(command.shortcut_text(ctx, context));
                            ui.end_row();
                        }
                    },
                );
            })
        });
        ui.button("Close").clicked()
    });
    !modal.inner && !modal.should_close()
}
