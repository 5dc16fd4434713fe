//! The panel of tiles and sprites, in which a tile set is cut up and its tiles are given their uses, and rows get their sprites.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{
    Color32, ComboBox, DragValue, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
use levelwright_runtime::Recipe;
use levelwright_tools::art::{Art, Layout, Shape, Terrain, TileSet, TileUse, Use};

use crate::model::{Action, ArtRequest, Edit, FrameContext};
use crate::ui::symbols::WHOLE_TEXTURE;
use crate::ui::{Notices, Symbol, art, theme, widgets};

const SLOT: f32 = 30.0;
const SHEET_WIDTH: f32 = 288.0;
/// The least width of the lists of tiles and of sprites.
const COLUMN_WIDTH: f32 = 200.0;
const NAME_WIDTH: f32 = 94.0;
/// The room under the sheet for the row about what is picked.
const TARGET_HEIGHT: f32 = 44.0;
/// The things of a dungeon that can have a sprite, and are in no table.
const FIXED_THINGS: [&str; 10] =
    ["player", "entrance", "exit", "obstacle", "chest", "health", "ammo", "nest", "gems", "power_up"];

#[derive(Default)]
pub(crate) struct ArtPanel {
    /// What the next click on the sheet does.
    target: Option<Target>,
    /// The role whose tiles are shown and changed. `None` stands for every room.
    role: Option<String>,
}

#[derive(Clone, PartialEq)]
enum Target {
    Use(Use),
    Layout(Layout),
}

impl ArtPanel {
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let (before, ctx) = (&*context.document.now.project.art, &ui.ctx().clone());
        let mut art = before.clone();
        ui.scope(|ui| {
            ui.horizontal(|ui| files_ui(ui, &mut art, actions));
            let mut set = art.tiles.as_deref().cloned();
            set.iter_mut().for_each(|set| _ = ui.horizontal(|ui| self.cutting_ui(ui, set)));
            let height = (ui.available_height() - TARGET_HEIGHT).max(60.0);
            ui.horizontal_top(|ui| {
                let column = |name| ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height);
                set.iter_mut().for_each(|set| _ = column("sheet").show(ui, |ui| self.sheet_ui(ui, set)));
                let width = (ui.available_width() / 2.0).max(COLUMN_WIDTH);
                let mut column_ui = |name, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
                    let sized = |ui: &mut Ui| {
                        ui.set_width(width - 16.0);
                        contents(ui);
                    };
                    column(name).show(ui, |ui| ui.vertical(sized));
                };
                set.iter().for_each(|set| column_ui("uses", width, &mut |ui| self.needs_ui(ui, set, context)));
                let width = if set.is_some() { width } else { 2.0 * width };
                column_ui("sprites", width, &mut |ui| self.sprites_ui(ui, before, context.recipe()));
            });
            ui.separator();
            let removed = ui.horizontal(|ui| self.target_ui(ui, set.as_mut(), before, actions)).inner;
            if set.as_ref() != art.tiles.as_deref() {
                // A tile that was just picked for a sprite takes the place of its file.
                let is_new = |what: &Use| {
                    set.iter()
                        .flat_map(|set| &set.uses)
                        .any(|one| one.what == *what && before.tiles.iter().all(|old| !old.uses.contains(one)))
                };
                art.sprites.retain(|name, _| !is_new(&Use::Sprite(name.clone())));
                match set.map(TileSet::validated).transpose() {
                    Ok(set) => art.tiles = set.map(Arc::new),
                    Err(error) => Notices::refuse_typing(ctx, error.to_string()),
                }
            }
            removed.iter().for_each(|name| art.remove_sprite(name));
        });
        if art != *before {
            actions.push(Edit::SetArt(art).into());
        }
    }

    fn cutting_ui(&mut self, ui: &mut Ui, set: &mut TileSet) {
        let mut grid = set.grid;
        for (name, pixels, range) in [
            ("Tile size", &mut grid.side, TileSet::SIDES),
            ("Margin", &mut grid.margin, 0..=64),
            ("Spacing", &mut grid.spacing, 0..=64),
        ] {
            ui.weak(name);
            ui.add(
                DragValue::new(pixels)
                    .range(range)
                    .clamp_existing_to_range(false)
                    .speed(0.1)
                    .update_while_editing(false),
            )
            .accessible_name(name);
        }
        set.set_grid(grid);
        ui.weak("Joined tiles are");
        ui.selectable_value(&mut set.joins, Terrain::Wall, "Walls");
        ui.selectable_value(&mut set.joins, Terrain::Floor, "Floors");
        let list = |ui: &mut Ui| {
            Layout::ALL.iter().for_each(|&layout| {
                _ = ui.selectable_value(&mut self.target, Some(Target::Layout(layout)), layout.description())
            });
            ui.separator();
            for &shape in Shape::ALL {
                let text = if shape == Shape::Plain {
                    "No tiles that join".to_owned()
                } else {
                    format!("Click together {} {shape} tiles", shape.masks().count())
                };
                if ui.selectable_label(false, text).clicked() {
                    set.uses.retain(|one| shape == set.shape || !matches!(one.what, Use::Joined(_)));
                    set.shape = shape;
                    self.target =
                        set.tiling().needs().into_iter().find(|what| set.tiling().lacks(what)).map(Target::Use);
                }
            }
        };
        ComboBox::from_id_salt("layout")
            .selected_text("Layout")
            .height(320.0)
            .show_ui(ui, list)
            .response
            .accessible_name("Layout of the sheet");
    }

    fn is_variant(&self, one: &TileUse, what: &Use) -> bool {
        one.what == *what && (one.role == self.role || matches!(what, Use::Sprite(_)))
    }

    fn sheet_ui(&mut self, ui: &mut Ui, set: &mut TileSet) {
        let pixels = Vec2::from(set.image.size().map(|side| side as f32));
        let (scale, colours) = (SHEET_WIDTH / pixels.x, theme::colours(ui.ctx()));
        let (rect, response) = ui.allocate_exact_size(pixels * scale, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Tile sheet"));
        ui.painter().rect_filled(rect, 0, colours.sunken);
        ui.painter().image(art::texture(ui.ctx(), &set.image), rect, WHOLE_TEXTURE, Color32::WHITE);
        let outline = |tile: u32, colour: Color32| {
            let corner = Vec2::from(set.corner_of(tile).unwrap_or_default().map(|pixel| pixel as f32));
            let square = Rect::from_min_size(rect.min + corner * scale, Vec2::splat(set.grid.side as f32 * scale));
            ui.painter().rect_stroke(square, 0, Stroke::new(2.0, colour), StrokeKind::Inside);
        };
        if let Some(Target::Use(what)) = &self.target {
            set.uses.iter().filter(|one| self.is_variant(one, what)).for_each(|one| outline(one.tile, colours.marker));
        }
        let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
        let cell = ((pointer - rect.min) / scale - Vec2::splat(set.grid.margin as f32))
            / (set.grid.side + set.grid.spacing) as f32;
        let tile = cell.y as u32 * set.columns() + (cell.x as u32).min(set.columns().saturating_sub(1));
        if tile >= set.tile_count() {
            return;
        }
        outline(tile, colours.accent);
        if response.on_hover_text_at_pointer(format!("Tile {tile}")).clicked() {
            self.click(ui, set, tile);
        }
    }

    fn click(&mut self, ui: &Ui, set: &mut TileSet, tile: u32) {
        let what = match self.target.clone() {
            None => return,
            Some(Target::Use(what)) => what,
            Some(Target::Layout(layout)) => {
                match set.lay_out(layout, tile, self.role.as_deref()) {
                    Ok(()) => {
                        self.target =
                            set.tiling().needs().into_iter().find(|what| set.tiling().lacks(what)).map(Target::Use)
                    }
                    Err(error) => Notices::refuse_typing(ui.ctx(), error.to_string()),
                }
                return;
            }
        };
        let (is_sprite, was_lacking) = (matches!(what, Use::Sprite(_)), set.tiling().lacks(&what));
        let is_there = set.uses.iter().any(|one| self.is_variant(one, &what) && one.tile == tile);
        set.uses.retain(|one| !(self.is_variant(one, &what) && (one.tile == tile || is_sprite)));
        let role = self.role.clone().filter(|_| !is_sprite);
        set.uses.extend((!is_there).then(|| TileUse { role, ..TileUse::plain(tile, what.clone()) }));
        // A set is clicked together one gap after another.
        if was_lacking && !is_sprite {
            self.target = Some(Target::Use(
                set.tiling().needs().into_iter().find(|next| set.tiling().lacks(next)).unwrap_or(what),
            ));
        }
    }

    fn needs_ui(&mut self, ui: &mut Ui, set: &TileSet, context: &FrameContext) {
        let tables = context.document.now.project.slots.iter().flat_map(|slot| slot.recipe.tables().iter());
        let roles =
            tables.filter(|table| table.schema.key == "roles").flat_map(|table| &table.rows).map(|row| &row.name);
        let roles: BTreeSet<&String> = roles.chain(set.uses.iter().filter_map(|one| one.role.as_ref())).collect();
        ui.horizontal(|ui| {
            ui.label(theme::bold("Tiles"));
            let shown = self.role.clone().unwrap_or_else(|| "Every room".to_owned());
            let list = |ui: &mut Ui| {
                ui.selectable_value(&mut self.role, None, "Every room");
                roles.iter().for_each(|&role| _ = ui.selectable_value(&mut self.role, Some(role.clone()), role));
            };
            ComboBox::from_id_salt("role")
                .selected_text(shown)
                .show_ui(ui, list)
                .response
                .accessible_name("Theme for the role");
            let gaps = set.gaps();
            if !gaps.is_empty() {
                let count = egui::RichText::new(format!("{} missing", gaps.len())).color(ui.visuals().warn_fg_color);
                ui.label(count).on_hover_text(Vec::from_iter(gaps.iter().take(12).map(widgets::sentence)).join("\n"));
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(3.0);
            for what in set.tiling().needs() {
                let own = [what.clone()]
                    .into_iter()
                    .chain(set.tiling().equivalent(&what))
                    .find_map(|what| set.uses.iter().find(|one| self.is_variant(one, &what)));
                let picture = own.and_then(|one| set.tile_image(one.tile)).map(|image| art::texture(ui.ctx(), &image));
                let rect = self.slot_ui(ui, &what, picture, set.tiling().lacks(&what));
                if picture.is_none() {
                    paint_pattern(ui, rect, &what, set.shape);
                }
            }
        });
    }

    fn sprites_ui(&mut self, ui: &mut Ui, all: &Art, recipe: &Recipe) {
        ui.label(theme::bold("Sprites"));
        let is_drawn = |table: &&levelwright_core::Table| {
            !table.schema.is_one_row() && !["bots", "placement", "roles"].contains(&&*table.schema.key)
        };
        let rows =
            recipe.tables().iter().filter(is_drawn).flat_map(|table| &table.rows).map(|row| row.name.to_lowercase());
        let fixed = FIXED_THINGS.into_iter().filter(|_| recipe.pieces().is_some()).map(str::to_owned);
        let mut seen = BTreeSet::new();
        let names = Vec::from_iter(
            fixed.chain(rows).chain(all.sprites.keys().cloned()).filter(|name| seen.insert(name.clone())),
        );
        let per_line = ((ui.available_width() / (SLOT + NAME_WIDTH + 8.0)) as usize).max(1);
        egui::Grid::new("sprites").min_col_width(0.0).spacing(vec2(4.0, 3.0)).show(ui, |ui| {
            for line in names.chunks(per_line) {
                for name in line {
                    let picture = all.sprite(name).map(|image| art::texture(ui.ctx(), &image));
                    self.slot_ui(ui, &Use::Sprite(name.clone()), picture, false);
                    ui.allocate_ui(vec2(NAME_WIDTH, SLOT), |ui| {
                        ui.set_min_width(NAME_WIDTH);
                        ui.add(egui::Label::new(theme::note(widgets::spaced(name))).truncate());
                    });
                }
                ui.end_row();
            }
        });
    }

    /// Adds a square that stands for one use, and returns its rectangle.
    fn slot_ui(&mut self, ui: &mut Ui, what: &Use, picture: Option<egui::TextureId>, is_missing: bool) -> Rect {
        let ((rect, response), colours) =
            (ui.allocate_exact_size(Vec2::splat(SLOT), Sense::click()), theme::colours(ui.ctx()));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Picture for {what}")));
        ui.painter().rect_filled(rect, 2, colours.sunken);
        picture.into_iter().for_each(|picture| _ = ui.painter().image(picture, rect, WHOLE_TEXTURE, Color32::WHITE));
        let target = Some(Target::Use(what.clone()));
        let edge = match (self.target == target, is_missing) {
            (true, _) => Stroke::new(2.0, colours.accent),
            (false, true) => Stroke::new(1.0, ui.visuals().warn_fg_color),
            (false, false) => Stroke::new(1.0, colours.line),
        };
        ui.painter().rect_stroke(rect, 2, edge, StrokeKind::Inside);
        if response.on_hover_text(widgets::sentence(what)).clicked() {
            self.target = target;
        }
        rect
    }

    /// Says what a click on the sheet does, and edits the weights of the variants. Returns a sprite to remove.
    fn target_ui(
        &self,
        ui: &mut Ui,
        set: Option<&mut TileSet>,
        all: &Art,
        actions: &mut Vec<Action>,
    ) -> Option<String> {
        ui.set_min_height(24.0);
        match (&self.target, set) {
            (Some(Target::Use(Use::Sprite(name))), set) => {
                ui.label(theme::note(if set.is_some() {
                    format!("Click the tile for {name}, or take it")
                } else {
                    format!("Take the sprite for {name}")
                }));
                if ui.button("From a file…").clicked() {
                    actions.push(Action::ImportArt(ArtRequest::Sprite(name.clone())));
                }
                return ui
                    .add_enabled(all.sprite(name).is_some(), widgets::button(ui, Symbol::Delete, "Remove"))
                    .clicked()
                    .then(|| name.clone());
            }
            (Some(Target::Use(what)), Some(set)) => {
                ui.label(theme::note("Click tiles to add or remove them. Their weights:"));
                ScrollArea::horizontal().show(ui, |ui| {
                    for one in set.uses.iter_mut().filter(|one| self.is_variant(one, what)) {
                        let name = format!("Tile {}: ", one.tile);
                        ui.add(
                            DragValue::new(&mut one.weight)
                                .range(0.0..=1000.0)
                                .clamp_existing_to_range(false)
                                .speed(0.01)
                                .prefix(&name),
                        )
                        .accessible_name(format!("Weight of tile {}", one.tile));
                    }
                });
            }
            (Some(Target::Layout(_)), Some(_)) => {
                _ = ui.label(theme::note("Click the layout's top left tile in the sheet."))
            }
            _ => {
                _ = ui.label(theme::note(
                    "Pick a square to change its picture. The art follows its files when they change.",
                ))
            }
        }
        None
    }
}

fn files_ui(ui: &mut Ui, art: &mut Art, actions: &mut Vec<Action>) {
    if ui.add(widgets::primary_button(ui, None, "Import tiles…")).clicked() {
        actions.push(Action::ImportArt(ArtRequest::Tiles));
    }
    if ui.button("Import a folder of sprites…").clicked() {
        actions.push(Action::ImportArt(ArtRequest::SpriteFolder));
    }
    if ui.add_enabled(art.tiles != Art::built_in().tiles, egui::Button::new("Use our tiles")).clicked() {
        Art::built_in().tiles.into_iter().for_each(|set| art.set_tiles(set));
    }
    if ui.add_enabled(art.tiles.is_some(), egui::Button::new("Remove the tiles")).clicked() {
        art.tiles = None;
    }
    art.tiles
        .iter()
        .for_each(|set| _ = ui.add(egui::Label::new(theme::note(format!("In use: {}", set.name))).truncate()));
}

/// Sketches a use that has no tile, as nine squares of which those of its terrain are filled.
fn paint_pattern(ui: &Ui, rect: Rect, what: &Use, shape: Shape) {
    /// The bit of a mask for each of the nine squares, in reading order. The middle one has none.
    const BITS: [u8; 9] = [128, 1, 2, 64, 0, 4, 32, 16, 8];
    let (inner, colour) = (rect.shrink(3.0), theme::colours(ui.ctx()).weak);
    for (place, bit) in (0u8..).zip(BITS) {
        let is_filled = match what {
            Use::Joined(mask) => mask & bit != 0 || bit == 0 && shape != Shape::Corner,
            Use::Door => place / 3 == 1,
            Use::DoorAcross => place % 3 == 1,
            other => *other == Use::Plain(Terrain::Wall),
        };
        let corner = inner.min + vec2((place % 3).into(), (place / 3).into()) * inner.size() / 3.0;
        ui.painter().rect_filled(
            Rect::from_min_size(corner, inner.size() / 3.0),
            0,
            if is_filled { colour } else { Color32::TRANSPARENT },
        );
    }
}
