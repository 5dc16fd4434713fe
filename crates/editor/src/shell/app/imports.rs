//! Takes in the designer's spreadsheets, maps and art, and follows their files.

use std::path::Path;
use std::sync::Arc;

use levelwright_core::{Cell, Error};
use levelwright_runtime::Kind;
use levelwright_runtime::files::table::TableFile;
use levelwright_tools::art::Art;
use levelwright_tools::files::{ImportedTable, Opened};
use levelwright_tools::map::Map;
use levelwright_tools::project::{Reach, TableScope};
use levelwright_tools::sheet::SheetFile;

use super::{App, Dialog};
use crate::kinds::shooter::dungeon::edit::TileEdit;
use crate::kinds::shooter::map_import::{ImportOutcome, Importer};
use crate::model::{Command, Edit, Page, Tab};
use crate::panels::sheet_import::SheetImport;
use crate::panels::table_editor::sharing;
use crate::shell::files::{Read, TableTarget};
use crate::ui::widgets::{counted, sentence};

impl App {
    pub(super) fn table_target(&self) -> TableTarget {
        let recipe = &self.document.now.slot().recipe;
        let awaits_figures = self.fit_window.is_some()
            || self.page == Page::Director
            || matches!(self.tabs.get(&recipe.kind()), Some(Tab::Compare | Tab::Ratings));
        match self
            .open_table
            .filter(|&index| index < recipe.tables().len() && self.play.is_none() && self.campaign_run.is_none())
        {
            Some(index) => TableTarget::Visible(index),
            None if awaits_figures => TableTarget::None,
            None => TableTarget::Fitting,
        }
    }

    pub(super) fn take_read(&mut self, path: &Path, read: Read, ctx: &egui::Context) {
        match read {
            Read::File(opened) => self.receive(path, *opened, ctx),
            Read::Sheet(import) => self.offer_sheet(import, ctx),
            Read::Maps(maps, errors) => {
                errors.iter().for_each(|error| self.notices.error(error));
                self.offer_maps(maps, ctx);
            }
            Read::Art(Art { tiles, sprites }) => {
                let mut art = Art::clone(&self.document.now.project.art);
                tiles.into_iter().for_each(|set| art.set_tiles(set));
                art.sprites.extend(sprites);
                self.edit(Edit::SetArt(art));
                self.run(Command::EditArt, ctx);
                crate::ui::art::set_schematic(ctx, false);
                self.notices.status = format!("Imported {}", path.display());
            }
        }
    }

    pub(super) fn follow_files(&mut self, ctx: &egui::Context) {
        let Some((project, followed)) = self.watcher.update(ctx, &self.document.now.project) else { return };
        followed.errors.iter().for_each(|error| self.notices.error(error));
        followed.notes.iter().for_each(|note| self.notices.error(note));
        if !followed.changes.is_empty() {
            self.apply_edit(Edit::SetProject(project.into()));
            self.notices.status = sentence(&followed.changes.join(", and "));
        }
    }

    pub(super) fn paste(&mut self, text: String, cell: Option<Cell>, ctx: &egui::Context) -> Result<(), Error> {
        let (Some(wanted), Some(index)) = (self.files.visible_table(&self.document), self.open_table) else {
            return Ok(());
        };
        let file = SheetFile::pasted(text.clone());
        match cell.filter(|_| !wanted.has_header(&file)) {
            Some(Cell { row, column, .. }) => {
                let file = TableFile { kind: wanted.kind, table: wanted.with_pasted_cells(&text, row, column)? };
                self.notices.status = self.replace_table(&file, "Pasted the cells".to_owned(), ctx).unwrap_or_default();
            }
            None => self.offer_sheet(SheetImport::new(file, Some(index), &self.document.now)?.into(), ctx),
        }
        Ok(())
    }

    fn offer_sheet(&mut self, import: Box<SheetImport>, ctx: &egui::Context) {
        if std::mem::take(&mut self.wants_columns) || import.needs_choices {
            self.dialog = Some(Dialog::Sheet(import));
        } else {
            self.use_sheet(*import, ctx);
        }
    }

    pub(super) fn use_sheet(&mut self, import: SheetImport, ctx: &egui::Context) {
        let SheetImport { file, options, table, is_linked, result, .. } = import;
        let (Some((index, wanted)), Ok(ImportedTable { table, notes })) = (table, result) else {
            return match file.sheet(&options) {
                Ok(sheet) => self.receive(file.path.as_deref().unwrap_or(Path::new("")), Opened::Sheet(sheet), ctx),
                Err(error) => self.notices.error(&error),
            };
        };
        let rows = counted(table.rows.len(), "row");
        let status = file
            .path
            .as_ref()
            .map_or_else(|| format!("Pasted {rows}"), |path| format!("Imported {rows} from {}", path.display()));
        self.page = Page::Workbench;
        let Some(status) = self.replace_table(&TableFile { kind: wanted.kind, table }, status, ctx) else { return };
        let state = &mut self.document.now;
        let reach =
            if sharing::scope(ctx, state, index) == TableScope::Recipe { Reach::OneRecipe } else { Reach::EveryRecipe };
        state.project.remember_source(state.open, index, reach, &file, options, Some(is_linked));
        self.notices.status = status;
        notes.iter().for_each(|note| self.notices.error(note));
    }

    pub(super) fn offer_maps(&mut self, maps: Vec<Map>, ctx: &egui::Context) {
        if self.document.now.slot().recipe.pieces().is_none() {
            self.run(Command::Workbench(Kind::Dungeon), ctx);
        }
        let importer = Importer::new(maps, self.rules_for_maps(), &self.document.now.project.imports);
        self.dialog = Some(Dialog::Import(importer.into()));
    }

    /// Returns the open recipe if it is of the kind that a map becomes, or else the first that is.
    fn rules_for_maps(&self) -> levelwright_runtime::Recipe {
        let state = &self.document.now;
        let mut recipes = [state.slot()].into_iter().chain(&state.project.slots).map(|slot| &slot.recipe);
        recipes.find(|recipe| recipe.kind() == Kind::Dungeon).unwrap_or(Kind::Dungeon.default_recipe()).clone()
    }

    pub(super) fn use_maps(&mut self, importer: Importer, outcome: ImportOutcome, ctx: &egui::Context) {
        let Importer { maps, legend, layers, .. } = importer;
        let (mut owner, rules, mut levels, mut errors) =
            (self.document.now.slot().recipe.clone(), self.rules_for_maps(), Vec::new(), Vec::new());
        for map in &maps {
            match outcome {
                ImportOutcome::Pieces => errors.extend(map.add_as_piece(&legend, &mut owner).err()),
                _ => map
                    .to_level(&legend, &rules)
                    .map_or_else(|error| errors.push(error), |imported| levels.push(imported.level)),
            }
        }
        let noun = if outcome == ImportOutcome::Pieces { "piece" } else { "map" };
        let status = format!("Imported {}", counted(maps.len() - errors.len(), noun));
        if outcome == ImportOutcome::Pieces {
            self.edit(TileEdit::SetPieces(owner.pieces().unwrap_or_default().to_vec()));
            self.notices.status = status;
        } else {
            self.notices.status = self.import(levels, ctx).unwrap_or(status);
        }
        errors.iter().for_each(|error| self.notices.error(error));
        if !maps[0].is_ours() {
            let imports = Arc::make_mut(&mut self.document.now.project.imports);
            imports.legend.extend(legend);
            imports.layers = layers;
        }
    }
}
