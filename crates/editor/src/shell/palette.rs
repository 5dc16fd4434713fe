//! The command palette: every command, found by typing a few of its words.

use egui::{Align2, Id, Key, Modal, Modifiers, ScrollArea, TextEdit, Ui, vec2};

use crate::model::{Action, Command, FrameContext, command};

#[derive(Default)]
pub(crate) struct Palette {
    query: String,
    selected: usize,
}

impl Palette {
    /// Returns whether the palette stays open.
    pub fn ui(&mut self, ctx: &egui::Context, context: &FrameContext, actions: &mut Vec<Action>) -> bool {
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let modal = Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(440.0);
            let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            let field = TextEdit::singleline(&mut self.query)
                .hint_text("Type a command")
                .desired_width(f32::INFINITY)
                .margin(6.0);
            let field = ui.add(field).accessible_name("Command");
            field.request_focus();
            if field.changed() {
                self.selected = 0;
            }
            let matches = self.matches(context);
            self.selected = (self.selected + usize::from(down))
                .saturating_sub(usize::from(up))
                .min(matches.len().saturating_sub(1));
            let clicked = self.list_ui(ui, context, &matches, up || down || field.changed());
            clicked.or(matches.get(self.selected).copied().filter(|_| enter))
        });
        actions.extend(modal.inner.map(Action::from));
        modal.inner.is_none() && !modal.should_close()
    }

    /// Returns the enabled commands that contain every typed word. Those that start with the query come first.
    fn matches(&self, context: &FrameContext) -> Vec<Command> {
        let query = self.query.to_lowercase();
        let label = |command: &Command| command.label(context).to_lowercase();
        let mut matches = command::all(context);
        matches.retain(|command| *command != Command::Palette && command.is_enabled(context));
        matches.retain(|command| query.split_whitespace().all(|word| label(command).contains(word)));
        matches.sort_by_key(|command| !label(command).starts_with(query.trim()));
        matches
    }

    fn list_ui(&self, ui: &mut Ui, context: &FrameContext, matches: &[Command], follow: bool) -> Option<Command> {
        const HEIGHT: f32 = 320.0;
        let mut clicked = None;
        ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, &command) in matches.iter().enumerate() {
                let is_selected = index == self.selected;
                let item = command.menu_item(ui.ctx(), context).selected(is_selected).frame_when_inactive(is_selected);
                let response = ui.add(item.min_size(vec2(ui.available_width(), 24.0)));
                if follow && is_selected {
                    response.scroll_to_me(None);
                }
                clicked = clicked.or(response.clicked().then_some(command));
            }
            if matches.is_empty() {
                ui.weak("No command has those words.");
            }
        });
        clicked
    }
}
