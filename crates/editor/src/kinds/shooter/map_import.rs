//! The window in which a hand-made map's signs are given their meanings.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{
    Color32, ColorImage, ComboBox, Id, Image, Label, Modal, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Vec2,
};
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::map::{Legend, Map, MapSymbol, Meaning};

use crate::model::{ThumbnailSource, Thumbnails};
use crate::ui::{theme, widgets};

pub(crate) struct Importer {
    map: Map,
    recipe: Recipe,
    signs: BTreeMap<MapSymbol, usize>,
    legend: Legend,
    picture: Option<TextureHandle>,
    /// The level that the legend gives, or the reason why it gives none.
    result: Result<Arc<Level>, String>,
}

pub(crate) enum ImportOutcome {
    Pending,
    Cancelled,
    Import(Arc<Level>),
}

impl Importer {
    /// `last` is the previous map's legend, which a designer's next map usually shares.
    pub fn new(map: Map, recipe: Recipe, last: &Legend) -> Self {
        let legend = last.clone().into_iter().chain(map.legend(&[]).unwrap_or_default()).collect();
        let mut importer = Self { signs: map.signs(), map, recipe, legend, picture: None, result: Err(String::new()) };
        importer.try_legend();
        importer
    }

    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    fn try_legend(&mut self) {
        self.result = match self.signs.keys().filter(|sign| !self.legend.contains_key(sign)).count() {
            0 => self.map.to_level(&self.legend, &self.recipe).map(Arc::new).map_err(|error| widgets::sentence(&error)),
            left => Err(format!("Say what each sign stands for. {left} to go.")),
        };
    }

    pub fn ui(&mut self, ctx: &egui::Context, thumbnails: &mut Thumbnails) -> ImportOutcome {
        let modal =
            Modal::new(Id::unique("legend of a map")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
                ui.set_width(620.0);
                ui.add(Label::new(egui::RichText::new(format!("Import {}", self.map.name)).heading()).truncate());
                ui.horizontal_top(|ui| {
                    ui.set_height(320.0);
                    widgets::side_column("signs", 290.0).show(ui, |ui| self.signs_ui(ui));
                    match &self.result {
                        Ok(level) => drop(thumbnails.ui(
                            ui,
                            ThumbnailSource::Level(level.clone()),
                            Vec2::splat(320.0),
                            false,
                            "The imported level",
                        )),
                        Err(cause) => {
                            let cause = cause.clone();
                            ui.vertical(|ui| {
                                ui.add(Label::new(theme::note(cause)).wrap());
                                self.picture_ui(ui);
                            });
                        }
                    }
                });
                for warning in self.result.iter().flat_map(|level| level.warnings()) {
                    ui.colored_label(ui.visuals().warn_fg_color, widgets::sentence(warning));
                }
                let help = "For a map whose rooms each have their own walls: opens the wall between two doors that face each other.";
                if ui.checkbox(&mut self.map.joins_doors, "Join doors through walls").on_hover_text(help).changed() {
                    self.try_legend();
                }
                let buttons = |ui: &mut Ui| {
                    let imports = ui
                        .add_enabled(self.result.is_ok(), widgets::primary_button(ui, None, "Import the map"))
                        .clicked();
                    match (ui.button("Cancel").clicked(), &self.result) {
                        (true, _) => ImportOutcome::Cancelled,
                        (_, Ok(level)) if imports => ImportOutcome::Import(level.clone()),
                        _ => ImportOutcome::Pending,
                    }
                };
                ui.horizontal(|ui| widgets::from_right_ui(ui, buttons)).inner
            });
        if modal.should_close() { ImportOutcome::Cancelled } else { modal.inner }
    }

    /// Shows the map as it is in the file, until the legend gives a level.
    fn picture_ui(&mut self, ui: &mut Ui) {
        let rows = self.map.rows();
        let size = [rows[0].len(), rows.len()];
        let picture = self.picture.get_or_insert_with(|| {
            let colours: BTreeMap<&MapSymbol, Color32> = self.signs.keys().zip((0..).map(colour_of_sign)).collect();
            let image = ColorImage::new(size, rows.iter().flatten().map(|sign| colours[sign]).collect());
            ui.ctx().load_texture("signs", image, TextureOptions::NEAREST)
        });
        let scale = 296.0 / picture.resolution_vec2().max_elem();
        let image = Image::new((picture.id(), picture.resolution_vec2() * scale)).alt_text("The map's signs");
        let response = ui.add(image);
        let tile = response.hover_pos().map(|pointer| (pointer - response.rect.min) / scale);
        if let Some(sign) = tile.and_then(|tile| rows.get(tile.y as usize)?.get(tile.x as usize)) {
            response.on_hover_text_at_pointer(sign.to_string());
        }
    }

    fn signs_ui(&mut self, ui: &mut Ui) {
        let mut chosen = Legend::new();
        let mut meaning_ui = |ui: &mut Ui, signs: &[MapSymbol], name: &str, shown: &str| {
            let list = |ui: &mut Ui| {
                let picked = Meaning::ALL
                    .iter()
                    .filter(|meaning| ui.selectable_label(meaning.name() == shown, meaning.name()).clicked());
                chosen.extend(picked.flat_map(|&meaning| signs.iter().map(move |&sign| (sign, meaning))));
            };
            ComboBox::from_id_salt(name)
                .width(96.0)
                .height(320.0)
                .selected_text(shown)
                .show_ui(ui, list)
                .response
                .accessible_name(name);
        };
        let unnamed: Vec<MapSymbol> =
            self.signs.keys().copied().filter(|sign| !self.legend.contains_key(sign)).collect();
        ui.vertical(|ui| {
            if unnamed.len() > 1 {
                ui.horizontal(|ui| {
                    widgets::caption_ui(ui, "All that are left", 150.0);
                    meaning_ui(ui, &unnamed, "Meaning of the rest", "choose");
                });
            }
            let signs: Vec<(&MapSymbol, &usize)> = self.signs.iter().collect();
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, 22.0, signs.len(), |ui, rows| {
                for index in rows {
                    let (&sign, &count) = signs[index];
                    ui.horizontal(|ui| {
                        let (swatch, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
                        ui.painter().rect_filled(swatch, 2, colour_of_sign(index));
                        ui.add_sized([62.0, 22.0], Label::new(theme::bold(sign.to_string())));
                        widgets::caption_ui(ui, &format!("× {}", widgets::thousands(count)), 62.0);
                        meaning_ui(
                            ui,
                            &[sign],
                            &format!("Meaning of {sign}"),
                            self.legend.get(&sign).map_or("choose", |meaning| meaning.name()),
                        );
                    });
                }
            });
        });
        if !chosen.is_empty() {
            self.legend.extend(chosen);
            self.try_legend();
        }
    }
}

/// Returns a sign's colour. Neighbours in the list differ in lightness as well as in hue.
fn colour_of_sign(index: usize) -> Color32 {
    egui::ecolor::Hsva::new((0.6 + 0.27 * index as f32).fract(), 0.7, [0.06, 0.85, 0.35][index % 3], 1.0).into()
}
