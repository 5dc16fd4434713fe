//! The prompts that ask for confirmation before work could be lost.

use std::path::PathBuf;

use egui::{Id, Modal};
use levelwright_tools::project::{AbandonedWork, OpenedProject};

use super::Leave;
use super::job::Write;
use crate::model::Document;
use crate::ui::{theme, widgets};

pub(super) enum Prompt {
    Unsaved(Leave),
    Overwrite(Box<Write>, Vec<PathBuf>),
    Recover(Box<AbandonedWork>),
    /// The project has changed on disk, and this is the new version.
    Reload(Box<OpenedProject>),
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    /// The safe choice, which saves, recovers, or keeps what is open.
    Save,
    /// The destructive choice, which discards, overwrites, or reloads.
    GoAhead,
    Cancel,
}

impl Prompt {
    pub fn ui(&self, ctx: &egui::Context, document: &Document) -> Option<Answer> {
        let (title, text, paths, save, go_ahead) = match self {
            Self::Unsaved(_) => (
                format!("Save the changes to {}?", document.name()),
                "If you discard them, they are gone.",
                &[][..],
                Some("Save changes"),
                "Discard changes",
            ),
            Self::Recover(found) => (
                "Recover unsaved work?".to_owned(),
                match found.origin {
                    Some(_) => {
                        "Levelwright closed before your last changes were saved. Recovering opens their project with those changes, still unsaved."
                    }
                    None => {
                        "Levelwright closed before your last changes were saved. Recovering opens them as a new project, because they had no project file, or that file has changed since."
                    }
                },
                &[][..],
                Some("Recover it"),
                "Discard it",
            ),
            Self::Reload(_) => (
                format!("{} has changed on disk", document.name()),
                match document.has_unsaved_work() {
                    true => {
                        "Reloading drops your unsaved changes. If you keep yours, saving asks before it overwrites anything."
                    }
                    false => "If you keep yours, saving asks before it overwrites anything.",
                },
                &[][..],
                Some("Keep mine"),
                "Reload",
            ),
            Self::Overwrite(write, paths) => match &**write {
                Write::Project(on_disk, _) if document.path() == Some(on_disk.path()) => {
                    let text = "Someone else changed or deleted these since you opened or saved the project. Overwriting loses their work.";
                    ("The project changed on disk".to_owned(), text, &paths[..], Some("Save elsewhere…"), "Overwrite")
                }
                _ => (
                    "Overwrite what is there?".to_owned(),
                    "These hold something else, and will be replaced or removed.",
                    &paths[..],
                    None,
                    "Overwrite",
                ),
            },
        };
        let modal =
            Modal::new(Id::unique("question")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
                ui.set_width(440.0);
                ui.heading(title);
                ui.label(text);
                paths.iter().take(5).for_each(|path| drop(ui.label(theme::note(path.display().to_string()))));
                if paths.len() > 5 {
                    ui.label(theme::note(format!("and {} more", paths.len() - 5)));
                }
                ui.add_space(8.0);
                let buttons = |ui: &mut egui::Ui| {
                    let save = save.is_some_and(|label| ui.add(widgets::primary_button(ui, None, label)).clicked());
                    let clicks = [
                        (save, Answer::Save),
                        (ui.button(go_ahead).clicked(), Answer::GoAhead),
                        (ui.button("Cancel").clicked(), Answer::Cancel),
                    ];
                    clicks.into_iter().find_map(|(clicked, answer)| clicked.then_some(answer))
                };
                ui.horizontal(|ui| widgets::from_right_ui(ui, buttons)).inner
            });
        modal.inner.or(modal.should_close().then_some(Answer::Cancel))
    }
}
