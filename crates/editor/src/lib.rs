//! The desktop editor. It has one view for each kind, and everything else is written once.
//!
//! Panels read a [`FrameContext`](model::context::FrameContext) and return [`Action`](model::context::Action)s, which
//! run once the frame is drawn. Only an [`Edit`](model::edit::Edit) changes the project.

mod kinds;
pub(crate) mod model;
pub(crate) mod panels;
#[cfg(feature = "rig")]
pub mod rig;
pub(crate) mod shell;
#[cfg(test)]
mod tests;
pub(crate) mod ui;

use std::path::Path;

use levelwright_core::Error;
use levelwright_tools::files;
use levelwright_tools::picture::icons;

use self::model::task;
use self::shell::app::App;
use self::ui::{symbols, system, theme};

/// Opens the window, on the file at `path` or else the start screen, and returns when it closes.
pub fn run(path: Option<&Path>) -> Result<(), Error> {
    task::start_pool();
    let opened = path.map(|path| files::open(path).map(|opened| (path, opened))).transpose()?;
    let logo = icons::render(symbols::Symbol::Logo.svg(), 128);
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("levelwright")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([960.0, 600.0])
        .with_drag_and_drop(true)
        .with_icon(egui::IconData { width: logo.width(), height: logo.height(), rgba: logo.take_demultiplied() });
    let start = |creation: &eframe::CreationContext<'_>| {
        theme::install(&creation.egui_ctx);
        system::set_file_dialog(&creation.egui_ctx, rfd::AsyncFileDialog::new().set_parent(creation));
        let mut app = App::at_start();
        if let Some(folder) = eframe::storage_dir("levelwright") {
            app.files.start_autosave(&creation.egui_ctx, folder.join("unsaved"));
        }
        if let Some((path, opened)) = opened {
            app.receive(path, opened, &creation.egui_ctx);
        }
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let options = eframe::NativeOptions { viewport, event_loop_builder: event_loop_hook(), ..Default::default() };
    eframe::run_native("Levelwright", options, Box::new(start)).map_err(|error| {
        Error::invalid(format!("cannot open a window: {error}. `levelwright --help` lists what works without one"))
    })
}

/// Shows an error in a box of the system's, for a program that has no console to print it on.
pub fn show_error(error: &Error) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Levelwright");
    dialog.set_description(error.to_string()).show();
}

/// Turns off the system's own menu, so that Cmd+Q reaches the editor, which asks before it quits.
#[cfg(target_os = "macos")]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    Some(Box::new(|builder| {
        builder.with_default_menu(false);
    }))
}

#[cfg(not(target_os = "macos"))]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    None
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.update_if_hidden(ctx);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.files.on_exit(&self.document);
        levelwright_tools::external::shut_down();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.frame_ui(ui);
    }
}
