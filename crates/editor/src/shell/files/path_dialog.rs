//! The dialog that asks for a path. The path can be typed or dropped, because some desktops have no system
//! file dialog, and a missing one cannot be told from a cancelled one.

use crate::model::Work;
use crate::panels::program::progress_text;
use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Id, Key, Label, LayerId, Modal, Order, TextEdit, Ui};
use levelwright_tools::files::{LevelFormat, WantedTable, has_extension};
use levelwright_tools::sheet::SheetFile;

use crate::model::{ArtRequest, Export, Task};
use crate::ui::{system, theme, widgets};

#[derive(Clone)]
pub(super) enum Purpose {
    Open,
    Import(WantedTable),
    ImportMap,
    ImportArt(ArtRequest),
    Save,
    PackFolder,
    Export(Export),
}

impl Purpose {
    pub fn is_reading(&self) -> bool {
        !matches!(self, Self::Save | Self::PackFolder | Self::Export(_))
    }
}

pub(super) enum Outcome {
    Pending,
    Chosen(PathBuf),
    Cancelled,
}

pub(super) struct PathDialog {
    pub purpose: Purpose,
    pub format: LevelFormat,
    pub error: Option<String>,
    typed: String,
    /// What the field held at first.
    offered: String,
    is_new: bool,
    browser: Option<Task<Option<PathBuf>>>,
    browser_gave_nothing: bool,
}

impl PathDialog {
    pub fn new(purpose: Purpose, path: &Path, format: LevelFormat) -> Self {
        Self {
            purpose,
            format,
            error: None,
            typed: path.display().to_string(),
            offered: path.display().to_string(),
            is_new: true,
            browser: None,
            browser_gave_nothing: false,
        }
    }

    fn wants_folder(&self) -> bool {
        matches!(
            self.purpose,
            Purpose::Export(Export::Kept(_) | Export::Folder { .. })
                | Purpose::ImportArt(ArtRequest::SpriteFolder)
                | Purpose::PackFolder
        )
    }

    fn formats(&self) -> Vec<LevelFormat> {
        if let Purpose::Export(export) = &self.purpose { export.formats() } else { Vec::new() }
    }

    fn extensions(&self) -> &'static [&'static str] {
        if let Purpose::Export(export) = &self.purpose { export.extensions() } else { &[] }
    }

    /// Uses a dropped path. If it is a folder, the file name that was typed is kept.
    pub fn point_at(&mut self, dropped: &Path) {
        let name = Path::new(&self.typed).file_name().filter(|_| dropped.is_dir() && !self.wants_folder());
        self.typed = name.map_or(dropped.to_owned(), |name| dropped.join(name)).display().to_string();
    }

    /// Returns the typed path without quotes, with `~` expanded, and with the format's extension if it lacks one.
    fn path(&self) -> PathBuf {
        let typed = self.typed.trim().trim_matches(['"', '\'']);
        // A whole path that is typed after the folder on offer takes its place.
        let typed = Path::new(
            typed
                .strip_prefix(&self.offered)
                .filter(|rest| self.offered.ends_with(std::path::is_separator) && Path::new(rest).is_absolute())
                .unwrap_or(typed),
        );
        let mut path = match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => typed.to_owned(),
        };
        match self.purpose {
            _ if self.purpose.is_reading() || self.wants_folder() => {}
            _ if has_extension(&path, self.extensions()) => {}
            _ if !self.extensions().is_empty() => drop(path.add_extension(self.extensions()[0])),
            _ if LevelFormat::of(&path) == Some(self.format) => {}
            _ => drop(path.add_extension(self.format.extension())),
        }
        path
    }

    pub fn ui(&mut self, ctx: &egui::Context, work: Option<Work>) -> Outcome {
        let is_busy = work.is_some();
        let reporting = work.filter(|_| matches!(self.purpose, Purpose::Export(Export::Report(_))));
        let (title, verb, help) = match &self.purpose {
            Purpose::Open => (
                "Open".to_owned(),
                "Open file",
                "A project. Or, to add to this one, a recipe, level, map, tile set, table, grammar, log file or model. Or a spreadsheet of plays, of ratings or to compare.",
            ),
            Purpose::Import(table) => (
                format!("Import the {} table", table.current.schema.key),
                "Import table",
                "A spreadsheet (CSV, xlsx or ods), or a RON file. Its rows replace the table's, and Undo brings those back.",
            ),
            Purpose::ImportMap => (
                "Import a map".to_owned(),
                "Read the map",
                "A Tiled map, an LDtk project, a text file with a character for each tile, or a folder of maps.",
            ),
            Purpose::ImportArt(ArtRequest::Tiles) => {
                ("Import tiles".to_owned(), "Read the tiles", "A Tiled tile set (.tsx or .tsj), or a PNG sheet.")
            }
            Purpose::ImportArt(ArtRequest::SpriteFolder) => (
                "Import sprites".to_owned(),
                "Read the sprites",
                "A folder of PNG files, each named after its row, as in slime.png.",
            ),
            Purpose::ImportArt(ArtRequest::Sprite(name)) => {
                (format!("Import a sprite for {name}"), "Read the sprite", "A PNG file.")
            }
            Purpose::PackFolder => (
                "Choose the pack's folder".to_owned(),
                "Use this folder",
                "A folder of its own inside your game, such as the Godot demo's pack.",
            ),
            Purpose::Save => {
                ("Save the project".to_owned(), "Save project", "The kept levels go in a folder beside this file.")
            }
            Purpose::Export(export) => {
                (export.title(), "Write export", "Type a path, browse, or drop a folder on this window.")
            }
        };
        let picked = Task::poll(&mut self.browser).pop();
        self.browser_gave_nothing |= picked == Some(None);
        let picked = picked.flatten().inspect(|path| self.typed = path.display().to_string());

        let modal = Modal::new(Id::unique("path")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
            ui.set_width(520.0);
            ui.add(Label::new(egui::RichText::new(title).heading()).truncate());
            ui.label(theme::note(help));
            let entered = ui.horizontal(|ui| self.path_ui(ui)).inner;
            if !self.formats().is_empty() {
                ui.horizontal(|ui| self.formats_ui(ui));
            } else if self.extensions().len() > 1 {
                ui.horizontal(|ui| self.extensions_ui(ui));
            }
            if let Some(error) = &self.error {
                ui.add(
                    Label::new(egui::RichText::new(error).color(ui.visuals().error_fg_color)).wrap().selectable(true),
                );
            } else if let Some(work) = &reporting {
                ui.horizontal(|ui| {
                    ui.spinner();
                    ui.label("The bots are playing for the report. Cancel stops them.");
                });
                if work.token.spending().concurrency.is_some() {
                    ui.label(theme::note(progress_text(ui, work)));
                }
            } else if self.browser_gave_nothing {
                ui.label(theme::note("If no file dialog appeared, this desktop has none: type the path."));
            }
            ui.add_space(6.0);
            let has_name = !self.typed.trim().is_empty()
                && (self.wants_folder()
                    || matches!(self.purpose, Purpose::ImportMap)
                    || !self.typed.ends_with(std::path::is_separator));
            let buttons = |ui: &mut Ui| {
                let confirmed = ui.add_enabled(has_name && !is_busy, widgets::primary_button(ui, None, verb)).clicked();
                match ui.button("Cancel").clicked() {
                    true => Outcome::Cancelled,
                    false if (confirmed || entered || picked.is_some()) && has_name && !is_busy => {
                        Outcome::Chosen(self.path())
                    }
                    false => Outcome::Pending,
                }
            };
            ui.horizontal(|ui| widgets::from_right_ui(ui, buttons)).inner
        });
        // A stray click beside the dialog must not throw away minutes of plays.
        let is_stray_click = reporting.is_some() && modal.backdrop_response.clicked();
        if modal.should_close() && !is_stray_click { Outcome::Cancelled } else { modal.inner }
    }

    /// Returns whether Enter was pressed.
    fn path_ui(&mut self, ui: &mut Ui) -> bool {
        let mut output = TextEdit::singleline(&mut self.typed)
            .id(Id::unique("typed path"))
            .desired_width(430.0)
            .margin(4.0)
            .show(ui);
        let field = output.response.response.clone().accessible_name("File path");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if self.is_new && !ui.is_sizing_pass() {
            // The name without its extension is selected, so that typing replaces it.
            let name_start = self.typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1);
            let name_end = self.typed[name_start..].rfind('.').map_or(self.typed.len(), |dot| name_start + dot);
            let [start, end] = [name_start, name_end].map(|byte| CCursor::new(self.typed[..byte].chars().count()));
            output.state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
            output.state.store(ui.ctx(), field.id);
        }
        if self.is_new || entered {
            field.request_focus();
            self.is_new = ui.is_sizing_pass();
        }
        if field.changed() {
            self.error = None;
        }
        if !self.formats().is_empty() && !self.wants_folder() {
            self.format = LevelFormat::of(Path::new(self.typed.trim())).unwrap_or(self.format);
        }
        if ui.add_enabled(self.browser.is_none(), egui::Button::new("Browse…")).clicked() {
            self.browse(ui.ctx());
        }
        entered
    }

    fn formats_ui(&mut self, ui: &mut Ui) {
        ui.weak("Format");
        for format in self.formats() {
            let mut path = self.path();
            if ui.selectable_value(&mut self.format, format, format.extension().to_uppercase()).clicked()
                && !self.wants_folder()
            {
                path.set_extension(format.extension());
                self.typed = path.display().to_string();
            }
        }
    }

    /// Draws the format buttons, which only change the path's extension, so that the two cannot disagree.
    fn extensions_ui(&mut self, ui: &mut Ui) {
        ui.weak("Format");
        let path = self.path();
        for extension in self.extensions() {
            if ui.selectable_label(has_extension(&path, &[extension]), extension.to_uppercase()).clicked() {
                self.typed = path.with_extension(extension).display().to_string();
            }
        }
    }

    /// Opens the system's dialog. Some systems need it created on the window's thread, so only the wait is moved off.
    fn browse(&mut self, ctx: &egui::Context) {
        let path = self.path();
        let folder = if self.typed.ends_with(std::path::is_separator) {
            Path::new(&self.typed)
        } else {
            path.parent().unwrap_or(&path)
        };
        let dialog = system::file_dialog(ctx).set_directory(folder);
        let chosen: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match self.purpose {
            Purpose::Open => Box::pin(
                dialog
                    .add_filter(
                        "Levelwright files",
                        &["ron", "json", "csv", "tsv", "txt", "xlsx", "ods", "tmx", "tmj", "ldtk", "tsx", "grammar"],
                    )
                    .pick_file(),
            ),
            Purpose::Import(_) => {
                Box::pin(dialog.add_filter("Tables", &[&SheetFile::EXTENSIONS[..], &["ron"]].concat()).pick_file())
            }
            Purpose::ImportMap => {
                Box::pin(dialog.add_filter("Maps", &["tmx", "tmj", "json", "ldtk", "txt"]).pick_file())
            }
            Purpose::ImportArt(ArtRequest::Tiles | ArtRequest::Sprite(_)) => {
                Box::pin(dialog.add_filter("Art", &["tsx", "tsj", "png"]).pick_file())
            }
            _ if self.wants_folder() => Box::pin(dialog.pick_folder()),
            _ => Box::pin(dialog.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file()),
        };
        self.browser = Some(Task::spawn(ctx, |reporter| {
            reporter.send(pollster::block_on(chosen).map(|file| file.path().to_owned()))
        }));
    }
}

/// Shows what dropping a file will do, while one is dragged over the window.
pub(super) fn drop_hint_ui(ctx: &egui::Context, table: Option<WantedTable>) {
    if ctx.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let (painter, colours) =
        (ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop"))), theme::colours(ctx));
    painter.rect_filled(ctx.content_rect(), 0, colours.panel.gamma_multiply(0.85));
    let text = match table {
        Some(table) => format!("Drop a spreadsheet to replace the {} table", table.current.schema.key),
        None => "Drop a project to open it, or a recipe, level, table, grammar, model or CSV file to add it".to_owned(),
    };
    painter.text(ctx.content_rect().center(), Align2::CENTER_CENTER, text, theme::bold_font(18.0), colours.text);
}
