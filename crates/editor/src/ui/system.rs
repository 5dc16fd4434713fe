//! What differs between Linux, Windows and macOS.

use egui::{Context, Id, Key, KeyboardShortcut, ModifierNames};
use rfd::AsyncFileDialog;

/// Makes this dialog the one that all file dialogs start from, so that they belong to its parent window.
pub(crate) fn set_file_dialog(ctx: &Context, dialog: AsyncFileDialog) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, dialog));
}

pub(crate) fn file_dialog(ctx: &Context) -> AsyncFileDialog {
    ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}

/// A Mac's keyboard has Backspace under the name Delete, and often no other.
pub(crate) fn is_delete_pressed(ctx: &Context) -> bool {
    let is_mac = ctx.os().is_mac();
    ctx.input(|input| input.key_pressed(Key::Delete) || is_mac && input.key_pressed(Key::Backspace))
}

pub(crate) fn shortcut_text(ctx: &Context, shortcut: &KeyboardShortcut) -> String {
    shortcut.format(&ModifierNames::NAMES, ctx.os().is_mac())
}

/// Respells the shortcuts in a sentence for this system.
pub(crate) fn with_own_keys(ctx: &Context, sentence: &str) -> String {
    sentence.replace("Ctrl+", if ctx.os().is_mac() { "Cmd+" } else { "Ctrl+" })
}
