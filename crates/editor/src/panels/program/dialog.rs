//! The dialog that asks for a program's command, and connects it in the background.

use std::path::{Path, PathBuf};

use egui::{DragValue, Grid, Id, Key, Label, Modal, RichText, ScrollArea, TextEdit, TextStyle, Ui};
use levelwright_core::Error;
use levelwright_external::Program;
use levelwright_runtime::Recipe;
use levelwright_tools::external::{self, Connected, command_line, site_in, split_command, working_folder};

use crate::model::Task;
use crate::ui::{theme, widgets};

pub(crate) struct ConnectDialog {
    command: String,
    folder: String,
    /// The folder that a relative `folder` starts from.
    base: PathBuf,
    timeout_seconds: f64,
    /// The external recipe whose program is being replaced, if this is no new one.
    earlier: Option<Recipe>,
    task: Option<Task<Result<Connected, Error>>>,
    browser: Option<Task<Option<PathBuf>>>,
    error: Option<String>,
    wants_focus: bool,
}

pub(crate) enum ConnectOutcome {
    Pending,
    Cancelled,
    Connected { connected: Box<Connected>, replaces: bool },
}

impl ConnectDialog {
    pub fn new(base: &Path, earlier: Option<&Recipe>) -> Self {
        let known = earlier.and_then(Recipe::program).filter(|program| !program.command.is_empty());
        Self {
            command: known.map(|program| command_line(&program.command)).unwrap_or_default(),
            folder: known.map_or_else(|| site_in(base).home, working_folder).display().to_string(),
            base: base.to_owned(),
            timeout_seconds: known.map_or(Program::DEFAULT_TIMEOUT, |program| program.timeout).as_secs_f64(),
            earlier: earlier.cloned(),
            task: None,
            browser: None,
            error: None,
            wants_focus: true,
        }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn ui(&mut self, ctx: &egui::Context) -> ConnectOutcome {
        match Task::poll(&mut self.task).pop() {
            Some(Ok(connected)) => {
                return ConnectOutcome::Connected { connected: connected.into(), replaces: self.earlier.is_some() };
            }
            Some(Err(error)) => (self.error, self.wants_focus) = (Some(widgets::sentence(&error)), true),
            None => {}
        }
        let picked = Task::poll(&mut self.browser).pop().flatten();
        picked.into_iter().for_each(|folder| self.folder = folder.display().to_string());
        // The dialog hangs from its top, so that an error below the fields does not move them.
        let id = Id::unique("connect");
        let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 0.2 * ctx.content_rect().height()]);
        let modal = Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(540.0);
            ui.heading(if self.earlier.is_some() { "Change the command" } else { "Connect your own game" });
            ui.add(Label::new("Any program that reads and writes lines of JSON can be a generator, a game to balance, or a simulator for the levels here.").wrap());
            ui.add_space(4.0);
            let is_entered = ui.add_enabled_ui(self.task.is_none(), |ui| self.fields_ui(ui)).inner;
            if let Some(error) = &self.error {
                let text = Label::new(RichText::new(error).color(ui.visuals().error_fg_color)).wrap().selectable(true);
                ScrollArea::vertical().max_height(220.0).show(ui, |ui| ui.add(text));
            }
            ui.add_space(4.0);
            ui.horizontal(|ui| self.buttons_ui(ui, is_entered)).inner
        });
        if modal.inner || ctx.input(|input| input.key_pressed(Key::Escape)) {
            ConnectOutcome::Cancelled
        } else {
            ConnectOutcome::Pending
        }
    }

    /// Returns whether Enter was pressed in a field.
    fn fields_ui(&mut self, ui: &mut Ui) -> bool {
        let grid = Grid::new("connect").num_columns(2).spacing([10.0, 6.0]).show(ui, |ui| {
            let mut field_ui = |name: &str, text: &mut String, hint: &str| {
                ui.weak(name);
                let field =
                    TextEdit::singleline(text).font(TextStyle::Monospace).hint_text(hint).desired_width(f32::INFINITY);
                let response = ui.add(field).accessible_name(format!("The program's {}", name.to_lowercase()));
                ui.end_row();
                response
            };
            let (command, folder) =
                (field_ui("Command", &mut self.command, "node caves.js"), field_ui("Folder", &mut self.folder, ""));
            if ui.is_enabled() && !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                command.request_focus();
            }
            ui.weak("Time to answer");
            ui.add(DragValue::new(&mut self.timeout_seconds).range(0.1..=86_400.0).suffix(" s"))
                .accessible_name("Time to answer");
            (command | folder).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        ui.add(Label::new(theme::note("No shell reads the command. Put quotes round a word that has a space. The manual's page \"Your own game\" has the protocol, and helpers for five languages.")).wrap());
        grid.inner
    }

    /// Returns whether the designer cancelled.
    fn buttons_ui(&mut self, ui: &mut Ui, is_entered: bool) -> bool {
        let is_ready = self.task.is_none() && !self.command.trim().is_empty();
        if ui.add_enabled(is_ready, widgets::primary_button(ui, None, "Run and connect")).clicked()
            || is_ready && is_entered
        {
            self.error = self.start(ui.ctx()).err().map(|error| widgets::sentence(&error));
        }
        if ui
            .add_enabled(self.task.is_none() && self.browser.is_none(), egui::Button::new("Pick the folder…"))
            .clicked()
        {
            let folder = crate::ui::system::file_dialog(ui.ctx())
                .set_directory(self.base.join(self.folder.trim()))
                .pick_folder();
            let wait = move || pollster::block_on(folder).map(|folder| folder.path().to_owned());
            self.browser = Some(Task::spawn(ui.ctx(), move |reporter| reporter.send(wait())));
        }
        let is_cancelled = ui.button("Cancel").clicked();
        if self.task.is_some() {
            ui.spinner();
            ui.weak("Asking the program, and then asking it the same again…");
        }
        is_cancelled
    }

    fn start(&mut self, ctx: &egui::Context) -> Result<(), Error> {
        let program = Program {
            command: split_command(&self.command)?,
            timeout: Program::timeout_of(self.timeout_seconds)?,
            site: Some(site_in(&self.base.join(self.folder.trim()))),
            ..Program::default()
        };
        let earlier = self.earlier.clone();
        self.task = Some(Task::spawn(ctx, move |reporter| {
            reporter.send(external::connect(program, earlier.as_ref(), &reporter.cancel))
        }));
        Ok(())
    }
}
