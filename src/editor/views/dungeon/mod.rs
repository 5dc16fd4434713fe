//! The dungeon on the canvas, with its overlays and hover details.

mod action;
mod board;
mod gun_choice;
mod heat;
mod legend;
mod shootout;
mod steps;

use std::sync::Arc;

use egui::{Align2, Frame, Panel, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use self::board::{Board, TileTexture};
pub(super) use self::shootout::Shootout;
use self::steps::Steps;
use super::camera::Camera;
use super::heat::Heat;
use super::{Overlay, View};
use crate::catalog::{ContentHash, Level};
use crate::editor::scene::{Action, Scene};
use crate::editor::theme::{self, Colours};
use crate::files::picture::dungeon::{marks, tile_colour};
use crate::games::shooter::dungeon::{Dungeon, Enemy, Position, Rooms, Tile, Walk};
use crate::recipe::rounded;

#[derive(Default)]
pub(super) struct DungeonView {
    survey: Option<Survey>,
    texture: TileTexture<Look>,
    steps: Steps,
    heat: Heat,
    heat_texture: heat::HeatTexture,
}

/// What the overlays and hover details need, worked out once for each level.
struct Survey {
    level: ContentHash,
    rooms: Rooms,
    /// For each room, its first tile in reading order and its area.
    room_facts: Vec<(Position, usize)>,
    walk: Walk,
    route: Vec<Position>,
}

/// Everything that the tiles' texture depends on.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    level: ContentHash,
    theme: egui::Theme,
    rooms_tinted: bool,
    things_as_dots: bool,
}

impl Survey {
    fn of(level: ContentHash, dungeon: &Dungeon) -> Self {
        let (rooms, walk) = (Rooms::of(&dungeon.tiles), Walk::from(&dungeon.tiles, dungeon.entrance));
        let mut room_facts: Vec<(Position, usize)> = Vec::new();
        for (at, room) in dungeon
            .tiles
            .iter()
            .filter(|(_, tile)| *tile == Tile::Floor)
            .filter_map(|(at, _)| Some((at, rooms.at(at)?)))
        {
            if room == room_facts.len() {
                room_facts.push((at, 0));
            }
            room_facts[room].1 += 1;
        }
        Self { level, rooms, room_facts, route: walk.way_back(dungeon.exit), walk }
    }
}

impl View for DungeonView {
    fn overlays(&self) -> &'static [Overlay] {
        &[Overlay::Route, Overlay::Rooms, Overlay::Steps, Overlay::Movement, Overlay::Deaths, Overlay::Legend]
    }

    fn play_options_ui(&self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        gun_choice::ui(ui, scene, actions);
    }

    fn ui(&mut self, ui: &mut Ui, scene: &Scene, level: &Arc<Level>, camera: &mut Camera, _: &mut Vec<Action>) {
        let Some(dungeon) = level.content().as_dungeon() else { return };
        let (colours, shows) = (theme::colours(ui.ctx()), |overlay| scene.overlays.contains(&overlay));
        if shows(Overlay::Steps) {
            Panel::bottom("steps")
                .frame(theme::panel_frame(ui))
                .show(ui, |ui| self.steps.controls_ui(ui, scene.recipe(), level));
        } else {
            self.steps = Steps::default();
        }
        if shows(Overlay::Legend) {
            let panel =
                Panel::right("legend").frame(Frame::new().inner_margin(8)).resizable(false).show_separator_line(false);
            panel.exact_size(144.0).show(ui, |ui| legend::ui(ui, dungeon));
        }

        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Level"));
        let size = vec2(dungeon.tiles.width().into(), dungeon.tiles.height().into());
        let board = Board { painter, to_screen: camera.follow(ui, &canvas, size), colours };
        if self.steps.paint(&board) {
            return;
        }

        self.survey.take_if(|survey| survey.level != level.content_hash);
        let survey = &*self.survey.get_or_insert_with(|| Survey::of(level.content_hash, dungeon));
        let look = Look {
            level: level.content_hash,
            theme: ui.ctx().theme(),
            rooms_tinted: shows(Overlay::Rooms),
            things_as_dots: !board.shows_icons(),
        };
        board.paint_tiles(
            &dungeon.tiles,
            self.texture.get(ui.ctx(), look, || tile_image(dungeon, survey, look, colours)),
            |_| true,
        );
        self.heat.update(scene, level);
        if shows(Overlay::Movement) {
            heat::paint_movement(&self.heat, &mut self.heat_texture, &board, &dungeon.tiles);
        }
        if shows(Overlay::Route) {
            let points = survey.route.iter().map(|&at| board.tile(at).center()).collect();
            board.painter.add(Shape::line(
                points,
                Stroke::new((board.to_screen.scaling * 0.16).clamp(1.5, 5.0), colours.accent),
            ));
        }
        board.paint_marks(marks(dungeon, colours.content));
        if shows(Overlay::Deaths) {
            heat::paint_deaths(&self.heat, &board, &dungeon.tiles);
        }
        self.heat.caption_ui(ui, canvas.rect, scene);
        if look.rooms_tinted && board.shows_icons() {
            for (room, &(at, _)) in survey.room_facts.iter().enumerate().filter(|(_, (at, _))| board.sees(*at)) {
                board.painter.text(
                    board.tile(at).min + vec2(2.0, 1.0),
                    Align2::LEFT_TOP,
                    room + 1,
                    theme::bold_font(11.0),
                    colours.text,
                );
            }
        }

        let hovered = canvas.hover_pos().and_then(|pointer| board.tile_under(pointer));
        if let Some(at) = hovered.filter(|&at| dungeon.tiles.get(at) != Tile::Empty && !canvas.dragged()) {
            board.painter.rect_stroke(board.tile(at), 2, Stroke::new(1.5, colours.text), StrokeKind::Middle);
            canvas.on_hover_ui_at_pointer(|ui| {
                details_ui(ui, dungeon, survey, at);
                self.heat.details_ui(ui, |place| place == heat::place_of(&dungeon.tiles, at));
            });
        }
    }
}

fn tile_image(dungeon: &Dungeon, survey: &Survey, look: Look, colours: &Colours) -> egui::ColorImage {
    let mut image = board::tile_image(&dungeon.tiles, |at, tile| {
        let plain = theme::colour(tile_colour(tile, colours.content));
        let room = look.rooms_tinted.then(|| survey.rooms.at(at)).flatten();
        room.map_or(plain, |room| plain.lerp_to_gamma(colours.series[room % colours.series.len()], 0.3))
    });
    for mark in marks(dungeon, colours.content).filter(|_| look.things_as_dots) {
        image[(mark.at.x.into(), mark.at.y.into())] = theme::colour(mark.colour);
    }
    image
}

fn details_ui(ui: &mut Ui, dungeon: &Dungeon, survey: &Survey, at: Position) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for mark in marks(dungeon, theme::colours(ui.ctx()).content).filter(|mark| mark.at == at) {
        ui.label(theme::bold(mark.name));
        for (key, text) in mark.properties.iter().flat_map(|properties| properties.iter()) {
            ui.label(format!("{key}: {text}"));
        }
    }
    for Enemy { stats, gun, .. } in dungeon.enemies.iter().filter(|enemy| enemy.at == at) {
        let [health, speed] = [stats.health, stats.move_speed].map(|stat| rounded(stat * dungeon.difficulty));
        ui.label(format!("{health} health, {speed} tiles/s, fires within {} tiles", rounded(stats.attack_distance)));
        ui.label(&gun.name);
    }
    let tile = match dungeon.tiles.get(at) {
        Tile::Door => "Door",
        Tile::Floor => "Floor",
        Tile::Wall | Tile::Empty => "Wall",
    };
    ui.label(format!("{tile} at [{}, {}]", at.x, at.y));
    if let Some(room) = survey.rooms.at(at) {
        ui.weak(format!("Room {}, of {} tiles", room + 1, survey.room_facts[room].1));
    }
    if let Some(steps) = survey.walk.steps_to(at) {
        ui.weak(format!("{steps} {} from the entrance", if steps == 1 { "step" } else { "steps" }));
    }
}
