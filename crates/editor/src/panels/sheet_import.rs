//! The window in which a workbook's sheet is picked, and a studio's headings are matched with a table's columns.

use egui::{ComboBox, Grid, Id, Label, Modal, RichText, ScrollArea, Ui};
use levelwright_core::Error;
use levelwright_tools::files::{ImportedTable, MappedColumn, WantedTable};
use levelwright_tools::sheet::{IGNORE, SheetFile, SheetOptions};

use crate::model::State;
use crate::ui::{theme, widgets};

const ENCODINGS: [&str; 8] =
    ["UTF-8", "windows-1252", "windows-1250", "windows-1251", "Shift_JIS", "GBK", "Big5", "EUC-KR"];

pub(crate) struct SheetImport {
    pub file: SheetFile,
    pub options: SheetOptions,
    /// The table that it replaces, with that table's index. Without one, only the sheet is picked.
    pub table: Option<(usize, WantedTable)>,
    pub is_linked: bool,
    /// The table under the choices so far, or the reason why there is none.
    pub result: Result<ImportedTable, String>,
    /// Whether something was guessed, which the designer should see first.
    pub needs_choices: bool,
    columns: Vec<MappedColumn>,
    /// The names of the rows that the table has now.
    old_names: Vec<String>,
}

pub(crate) enum SheetOutcome {
    Pending,
    Cancelled,
    Import,
}

impl SheetImport {
    /// Fails if no choice could mend what is wrong with the file.
    pub fn new(file: SheetFile, table: Option<usize>, state: &State) -> Result<Self, Error> {
        let source = table.and_then(|index| state.project.source_of(state.open, index));
        let old_rows = table.iter().flat_map(|&index| &state.slot().recipe.tables()[index].rows);
        let mut import = Self {
            options: table
                .map(|index| state.project.options_for(state.open, index, file.path.as_deref()))
                .unwrap_or_default(),
            is_linked: source.is_some_and(|source| {
                source.is_linked
                    && file
                        .path
                        .as_ref()
                        .is_some_and(|path| path.canonicalize().ok() == source.file.canonicalize().ok())
            }),
            table: table.map(|index| (index, WantedTable::of(&state.slot().recipe, index))),
            file,
            result: Err(String::new()),
            needs_choices: false,
            columns: Vec::new(),
            old_names: Vec::from_iter(old_rows.map(|row| row.name.clone())),
        };
        let sheets = import.file.worksheet_names();
        if import.options.sheets.is_empty() && sheets.len() > 1 {
            let best = import.table.as_ref().and_then(|(_, wanted)| wanted.worksheet_in(&import.file, &import.options));
            (import.options.sheets, import.needs_choices) = (vec![best.unwrap_or_else(|| sheets[0].to_owned())], true);
        }
        import.read_columns();
        if let Some((_, wanted)) = import.table.as_ref().filter(|_| !import.needs_choices) {
            let read = wanted.read(&import.file, &import.options)?;
            import.needs_choices = wanted.missing_costs(&import.columns, &read.table).is_some();
        }
        Ok(import)
    }

    /// Gives each unmatched heading its suggestion, and reads the table.
    fn read_columns(&mut self) {
        let Some((_, wanted)) = &self.table else { return };
        for column in wanted
            .columns(&self.file, &self.options)
            .unwrap_or_default()
            .iter()
            .filter(|column| column.target.is_none())
        {
            self.options.set_target(&column.heading, &column.suggestion);
            self.needs_choices = true;
        }
        self.columns = wanted.columns(&self.file, &self.options).unwrap_or_default();
        self.result = wanted.read(&self.file, &self.options).map_err(|error| widgets::sentence(&error));
    }

    pub fn ui(&mut self, ctx: &egui::Context) -> SheetOutcome {
        let before = self.options.clone();
        let modal = Modal::new(Id::unique("columns of a sheet")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
            ui.set_width(520.0);
            let name = self.file.path.as_ref().and_then(|path| path.file_name()).map_or("the pasted cells".into(), |name| name.to_string_lossy());
            let title = match &self.table {
                Some((_, wanted)) => format!("Import {name} as {}", wanted.current.schema.label.to_lowercase()),
                None => format!("Open {name}"),
            };
            ui.add(Label::new(RichText::new(title).heading()).truncate());
            ui.horizontal(|ui| self.source_ui(ui));
            if self.table.is_some() {
                ui.label(theme::note("Say what each of your headings stands for. This is remembered, so your sheet can stay as it is."));
                let height = (ctx.content_rect().height() - 330.0).max(120.0);
                ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show(ui, |ui| self.columns_ui(ui));
                ui.separator();
                ScrollArea::vertical().id_salt("result").max_height(54.0).min_scrolled_height(54.0).auto_shrink(false).show(ui, |ui| self.result_ui(ui));
                if self.file.path.is_some() {
                    ui.checkbox(&mut self.is_linked, "Follow the file when it changes");
                }
            }
            let buttons = |ui: &mut Ui| {
                let verb = if self.table.is_some() { "Use this table" } else { "Open this sheet" };
                let imports = ui.add_enabled(self.table.is_none() || self.result.is_ok(), widgets::primary_button(ui, None, verb)).clicked();
                match ui.button("Cancel").clicked() {
                    true => SheetOutcome::Cancelled,
                    false if imports => SheetOutcome::Import,
                    false => SheetOutcome::Pending,
                }
            };
            ui.horizontal(|ui| widgets::from_right_ui(ui, buttons)).inner
        });
        if self.options != before {
            self.read_columns();
        }
        if modal.should_close() { SheetOutcome::Cancelled } else { modal.inner }
    }

    fn source_ui(&mut self, ui: &mut Ui) {
        let (sheets, options) = (self.file.worksheet_names(), &mut self.options);
        if let Some(&first) = sheets.first() {
            ui.weak("Sheet");
            let shown = options.sheets.first().map_or(first, |name| name).to_owned();
            let list = |ui: &mut Ui| {
                sheets
                    .iter()
                    .for_each(|&name| _ = ui.selectable_value(&mut options.sheets, vec![name.to_owned()], name))
            };
            ComboBox::from_id_salt("sheet").selected_text(shown).show_ui(ui, list).response.accessible_name("Sheet");
        } else if self.file.path.is_some() {
            ui.weak("Encoding");
            let shown = options.encoding.clone().unwrap_or_else(|| "Detect".to_owned());
            let list = |ui: &mut Ui| {
                ui.selectable_value(&mut options.encoding, None, "Detect");
                ENCODINGS
                    .into_iter()
                    .for_each(|name| _ = ui.selectable_value(&mut options.encoding, Some(name.to_owned()), name));
            };
            ComboBox::from_id_salt("encoding")
                .selected_text(shown)
                .show_ui(ui, list)
                .response
                .accessible_name("Encoding");
        }
    }

    fn columns_ui(&mut self, ui: &mut Ui) {
        let targets = self.table.as_ref().map(|(_, wanted)| wanted.targets()).unwrap_or_default();
        Grid::new("columns").striped(true).min_col_width(150.0).max_col_width(170.0).show(ui, |ui| {
            ["Your heading", "First cell", "Stands for"].into_iter().for_each(|heading| _ = ui.weak(heading));
            ui.end_row();
            for (index, column) in self.columns.iter().enumerate().filter(|(_, column)| !column.heading.is_empty()) {
                ui.add(Label::new(theme::bold(&column.heading)).truncate());
                ui.add(Label::new(theme::note(&column.example)).truncate());
                let (property, now) = (column.as_property(), column.target.as_deref().unwrap_or_default());
                let label = |target: &str| match target {
                    IGNORE => "Leave it out".to_owned(),
                    _ if target == property => "Keep as a property".to_owned(),
                    _ => widgets::sentence(&target.replace('_', " ")),
                };
                let list = |ui: &mut Ui| {
                    for target in [IGNORE, &property].into_iter().chain(targets.iter().map(String::as_str)) {
                        if ui.selectable_label(target == now, label(target)).clicked() {
                            self.options.set_target(&column.heading, target);
                        }
                    }
                };
                let combo = ComboBox::from_id_salt(index).width(165.0).height(320.0).selected_text(label(now));
                combo.show_ui(ui, list).response.accessible_name(format!("Column for {}", column.heading));
                ui.end_row();
            }
        });
    }

    fn result_ui(&self, ui: &mut Ui) {
        match &self.result {
            Ok(ImportedTable { table, notes }) => {
                let names = Vec::from_iter(table.rows.iter().take(12).map(|row| &*row.name)).join(", ");
                ui.add(Label::new(format!("{}: {names}", widgets::counted(table.rows.len(), "row"))).truncate());
                for note in notes {
                    ui.label(theme::note(widgets::sentence(note)).color(ui.visuals().warn_fg_color));
                }
                let is_absent = |key: &&str| self.columns.iter().all(|column| column.target.as_deref() != Some(key));
                let absent =
                    Vec::from_iter(table.schema.columns.iter().map(|column| &*column.key).filter(is_absent)).join(", ");
                if !absent.is_empty() {
                    ui.label(theme::note(format!(
                        "Not in your sheet, so as they were or by default: {}",
                        absent.replace('_', " ")
                    )));
                    let is_old = |name: &String| self.old_names.iter().any(|old| old.eq_ignore_ascii_case(name));
                    let old = Vec::from_iter(table.rows.iter().map(|row| row.name.clone()).filter(is_old));
                    if (1..table.rows.len()).contains(&old.len()) {
                        let text = format!(
                            "The table already has {}, whose other cells stay as they are. Delete such a row first to start it afresh.",
                            levelwright_tools::project::listed(&old, 4)
                        );
                        ui.label(theme::note(text).color(ui.visuals().warn_fg_color));
                    }
                }
            }
            Err(cause) => _ = ui.colored_label(ui.visuals().error_fg_color, cause),
        }
    }
}
