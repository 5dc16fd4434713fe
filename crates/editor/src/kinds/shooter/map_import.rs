//! The window in which hand-made maps are shown beside the levels that they give, and their signs get meanings.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Color32, ComboBox, Id, Label, Modal, Rect, Role, ScrollArea, Sense, TextureHandle, Ui, Vec2, WidgetInfo};
use levelwright_runtime::{Level, Recipe};
use levelwright_shooter::dungeon::Tile;
use levelwright_tools::map::{ImportedMap, Legend, Map, MapSymbol, Meaning, Preview, SignCount};
use levelwright_tools::project::Imports;

use crate::model::{ThumbnailSource, Thumbnails};
use crate::ui::symbols::{WHOLE_TEXTURE, image_of};
use crate::ui::{art, theme, widgets};

const PICTURE: f32 = 300.0;

pub(crate) struct Importer {
    pub maps: Vec<Map>,
    pub legend: Legend,
    /// The names of the layers that were picked. If there are none, each map's usual layers count.
    pub layers: Vec<String>,
    recipe: Recipe,
    meanings: Vec<Meaning>,
    /// The meaning that a click on the map gives.
    brush: Meaning,
    index: usize,
    signs: Vec<SignCount>,
    preview: Preview,
    picture: Option<TextureHandle>,
    swatches: BTreeMap<MapSymbol, TextureHandle>,
    /// The level that the legend gives for the map on screen, or the reason why it gives none.
    result: Result<Arc<Level>, String>,
    notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportOutcome {
    Pending,
    Cancelled,
    Levels,
    Pieces,
}

impl Importer {
    /// `last` has the previous map's legend and layers, which a designer's next map usually shares.
    pub fn new(mut maps: Vec<Map>, recipe: Recipe, last: &Imports) -> Self {
        let is_foreign = !maps[0].is_ours();
        let has_layers = is_foreign && last.layers.iter().all(|name| maps[0].has_layer(name));
        let layers = if has_layers { last.layers.clone() } else { Vec::new() };
        // A map that lacks the layers keeps its usual ones.
        maps.iter_mut().for_each(|map| _ = map.pick_layers(&layers));
        let legend = if is_foreign { maps[0].open_part_of(&last.legend, &recipe) } else { Legend::new() };
        let (signs, picture, swatches, notes) = Default::default();
        let (preview, meanings, brush) = (Preview::of(&maps[0]), Meaning::all(&recipe), Meaning::Ground(Tile::Wall));
        let result = Err(String::new());
        let mut importer = Self {
            maps,
            legend,
            layers,
            recipe,
            meanings,
            brush,
            index: 0,
            signs,
            preview,
            picture,
            swatches,
            result,
            notes,
        };
        importer.try_legend();
        importer
    }

    fn try_legend(&mut self) {
        let map = &self.maps[self.index];
        (self.signs, self.picture) = (map.signs(&self.legend, &self.recipe), None);
        let imported = match self.signs.iter().filter(|sign| sign.is_needed && sign.meaning.is_none()).count() {
            0 => map.to_level(&self.legend, &self.recipe).map_err(|error| widgets::sentence(&error)),
            left => Err(format!("Say what each sign stands for. {left} to go.")),
        };
        self.notes = imported
            .iter()
            .flat_map(|ImportedMap { level, notes }| level.warnings().iter().chain(notes))
            .map(widgets::sentence)
            .collect();
        self.result = imported.map(|imported| imported.level.into());
    }

    pub fn ui(&mut self, ctx: &egui::Context, thumbnails: &mut Thumbnails) -> ImportOutcome {
        let (legend, index) = (self.legend.clone(), self.index);
        let mut is_changed = false;
        let modal = Modal::new(Id::unique("legend of a map")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
            ui.set_width(290.0 + 2.0 * PICTURE + 16.0);
            ui.horizontal(|ui| is_changed |= self.header_ui(ui));
            ui.horizontal_top(|ui| {
                ui.set_height(PICTURE + 30.0);
                widgets::side_column("signs", 290.0).show(ui, |ui| self.signs_ui(ui));
                ui.vertical(|ui| self.picture_ui(ui));
                ui.vertical(|ui| self.result_ui(ui, thumbnails));
            });
            ScrollArea::vertical().id_salt("notes").max_height(104.0).min_scrolled_height(104.0).auto_shrink(false).show(ui, |ui| {
                self.notes.iter().for_each(|note| _ = ui.colored_label(ui.visuals().warn_fg_color, note));
            });
            ui.horizontal(|ui| {
                let help = "For a map whose rooms each have their own walls: opens the wall between two doors that face each other.";
                let mut joins = self.maps[0].joins_doors;
                is_changed |= ui.checkbox(&mut joins, "Join doors through walls").on_hover_text(help).changed();
                self.maps.iter_mut().for_each(|map| map.joins_doors = joins);
                widgets::from_right_ui(ui, |ui| self.buttons_ui(ui))
            })
            .inner
        });
        if index != self.index {
            (self.preview, self.swatches) = (Preview::of(&self.maps[self.index]), BTreeMap::new());
        }
        if is_changed || index != self.index || legend != self.legend {
            self.try_legend();
        }
        if modal.should_close() { ImportOutcome::Cancelled } else { modal.inner }
    }

    /// Returns whether other layers count now.
    fn header_ui(&mut self, ui: &mut Ui) -> bool {
        let (count, name) = (self.maps.len(), &self.maps[self.index].name);
        if count == 1 {
            ui.heading(format!("Import {name:.40}"));
        } else {
            ui.heading(format!("Import {count} maps"));
            let (combo, maps) = (ComboBox::from_id_salt("map").selected_text(name), &self.maps);
            combo.show_index(ui, &mut self.index, count, |index| &maps[index].name).accessible_name("Map on screen");
        }
        let (layers, mut is_changed) = (&mut self.maps[self.index].layers, false);
        if layers.len() > 1 {
            let title = format!("Layers: {} of {}", layers.iter().filter(|layer| layer.counts).count(), layers.len());
            let menu = egui::containers::menu::MenuButton::new(title).config(
                egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside),
            );
            menu.ui(ui, |ui| {
                layers
                    .iter_mut()
                    .rev()
                    .for_each(|layer| is_changed |= ui.checkbox(&mut layer.counts, &layer.name).changed())
            });
        }
        if is_changed {
            self.layers = layers.iter().filter(|layer| layer.counts).map(|layer| layer.name.clone()).collect();
            self.maps.iter_mut().for_each(|map| _ = map.pick_layers(&self.layers));
        }
        is_changed
    }

    fn buttons_ui(&self, ui: &mut Ui) -> ImportOutcome {
        let (levels, pieces) = if self.maps.len() == 1 {
            ("Import the map", "Import as a piece")
        } else {
            ("Import all", "Import all as pieces")
        };
        let is_named = self.signs.iter().all(|sign| !sign.is_needed || sign.meaning.is_some());
        let help = "The recipe places a piece in every level that it draws, as it would a shop or a vault.";
        let buttons = [
            (ui.add_enabled(self.result.is_ok(), widgets::primary_button(ui, None, levels)), ImportOutcome::Levels),
            (ui.add_enabled(is_named, egui::Button::new(pieces)).on_hover_text(help), ImportOutcome::Pieces),
            (ui.button("Cancel"), ImportOutcome::Cancelled),
        ];
        buttons.into_iter().find(|(button, _)| button.clicked()).map_or(ImportOutcome::Pending, |(_, outcome)| outcome)
    }

    /// Shows the map as it is in the file. A click gives the sign under it the brush's meaning.
    fn picture_ui(&mut self, ui: &mut Ui) {
        ui.set_width(PICTURE);
        ui.horizontal(|ui| {
            ui.weak("Click the map to mark");
            self.brush = meaning_ui(ui, &self.meanings, Some(&self.brush), "Meaning that a click gives")
                .unwrap_or_else(|| self.brush.clone());
        });
        let map = &self.maps[self.index];
        let picture = self.picture.get_or_insert_with(|| {
            ui.ctx().load_texture("map", image_of(&self.preview.draw(map, &self.recipe)), art::SHARP)
        });
        let (frame, response) = ui.allocate_exact_size(Vec2::splat(PICTURE), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The map in its file"));
        let rect = Rect::from_center_size(
            frame.center(),
            picture.resolution_vec2() * (PICTURE - 8.0) / picture.resolution_vec2().max_elem(),
        );
        ui.painter().rect_filled(frame, 6, theme::colours(ui.ctx()).sunken);
        ui.painter().image(picture.id(), rect, WHOLE_TEXTURE, Color32::WHITE);
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|&pointer| response.clicked() && rect.contains(pointer))
        {
            let sign = map.sign_at(((pointer - rect.min) / rect.size()).into(), &self.legend, &self.recipe);
            self.legend.insert(sign, self.brush.clone());
        }
    }

    fn result_ui(&self, ui: &mut Ui, thumbnails: &mut Thumbnails) {
        ui.set_width(PICTURE);
        ui.horizontal(|ui| widgets::caption_ui(ui, "The level", PICTURE));
        match &self.result {
            Ok(level) => {
                _ = thumbnails.ui(
                    ui,
                    ThumbnailSource::Level(level.clone()),
                    Vec2::splat(PICTURE),
                    false,
                    "The imported level",
                )
            }
            Err(cause) => _ = ui.add(Label::new(theme::note(cause).color(ui.visuals().warn_fg_color)).wrap()),
        }
    }

    fn signs_ui(&mut self, ui: &mut Ui) {
        ui.vertical(|ui| {
            ui.horizontal(|ui| {
                widgets::caption_ui(ui, "All that are left", 158.0);
                let Some(meaning) =
                    meaning_ui(ui, &self.meanings, self.legend.get(&MapSymbol::Other), "Meaning of the rest")
                else {
                    return;
                };
                let letters = self
                    .signs
                    .iter()
                    .filter(|sign| sign.meaning.is_none() && matches!(sign.sign, MapSymbol::Letter(_)));
                self.legend.extend(
                    letters.map(|sign| sign.sign.clone()).chain([MapSymbol::Other]).map(|sign| (sign, meaning.clone())),
                );
            });
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, 22.0, self.signs.len(), |ui, rows| {
                for SignCount { sign, count, meaning, .. } in &self.signs[rows] {
                    ui.horizontal(|ui| {
                        let load = || ui.ctx().load_texture("sign", image_of(&self.preview.swatch(sign)), art::SHARP);
                        let swatch = self.swatches.entry(sign.clone()).or_insert_with(load).id();
                        ui.add(egui::Image::new((swatch, Vec2::splat(18.0))).alt_text(format!("Picture of {sign}")));
                        ui.allocate_ui(egui::vec2(74.0, 22.0), |ui| {
                            ui.set_min_width(74.0);
                            ui.add(Label::new(theme::bold(sign.to_string())).truncate());
                        });
                        widgets::caption_ui(ui, &widgets::thousands(*count), 44.0);
                        let picked = meaning_ui(ui, &self.meanings, meaning.as_ref(), &format!("Meaning of {sign}"));
                        self.legend.extend(picked.map(|meaning| (sign.clone(), meaning)));
                    });
                }
            });
        });
    }
}

fn meaning_ui(ui: &mut Ui, all: &[Meaning], now: Option<&Meaning>, name: &str) -> Option<Meaning> {
    let list = |ui: &mut Ui| {
        all.iter().fold(None, |picked, one| {
            if ui.selectable_label(Some(one) == now, one.name()).clicked() { Some(one.clone()) } else { picked }
        })
    };
    let combo = ComboBox::from_id_salt(name)
        .width(96.0)
        .truncate()
        .height(320.0)
        .selected_text(now.map_or("choose", Meaning::name));
    let shown = combo.show_ui(ui, list);
    shown.response.accessible_name(name);
    shown.inner.flatten()
}
