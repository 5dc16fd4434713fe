//! A dungeon of any kind on the canvas, with its overlays, its tools and its hover details.

use levelwright_shooter::breakdown::Breakdown;
use std::sync::Arc;

use egui::{
    Align2, ColorImage, Frame, Panel, Role, Sense, Shape, Stroke, StrokeKind, TextureHandle, Ui, WidgetInfo, vec2,
};
use levelwright_runtime::{ContentHash, Level, Recipe};
use levelwright_shooter::dungeon::{Dungeon, Patch, Position, Thing, Tile};
use levelwright_tools::picture::dungeon::{marks, tile_colour};

use super::analysis::{Analysis, details_ui};
use super::board::{self, Board};
use super::placement::{PLACEMENT, PlacementPanel};
use super::tool_state::{ToolState, ToolTarget};
use super::{fights, heat, legend, toolbox};
use crate::model::{Action, FrameContext, Overlay, Query, Tool};
use crate::panels::heat_map::{Heat, Source};
use crate::ui::theme::{self, Colours};
use crate::ui::{Camera, widgets};

/// A grid with more tiles than this is analysed in the background.
const MAX_QUICK_TILES: f32 = 10_000.0;

#[derive(Default)]
pub(super) struct Canvas {
    pub analysis_query: Query<TextureKey, (Arc<Level>, Analysis, ColorImage)>,
    /// While a large level is being analysed, this is still the previous level.
    pub drawn: Option<Drawn>,
    heat: Heat,
    heat_texture: heat::HeatTexture,
    /// The plays' figures by room and species, while they are shown.
    breakdown: Option<(Source, Breakdown)>,
    pub placement: PlacementPanel,
    /// The tile that was just clicked with the Look tool.
    pub clicked: Option<Position>,
    tool_state: ToolState,
    /// The things that can be placed, cached with the recipe whose tables list them.
    placeables: Option<(Recipe, Vec<Thing>)>,
}

pub(super) struct Drawn {
    pub level: Arc<Level>,
    pub analysis: Analysis,
    texture: TextureHandle,
}

/// Everything that the tiles' texture depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TextureKey {
    level: ContentHash,
    theme: egui::Theme,
    rooms_tinted: bool,
    things_as_dots: bool,
}

impl Canvas {
    /// `paint_instead` returns whether it painted in place of the level. If not, the board is returned for overlays.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
        paint_instead: impl FnOnce(&Board) -> bool,
    ) -> Option<Board> {
        let dungeon = level.content().as_dungeon()?;
        let (colours, shows) = (theme::colours(ui.ctx()), |overlay| context.overlays.contains(&overlay));
        self.sides_ui(ui, context, dungeon, actions);

        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Level"));
        let size = vec2(dungeon.tiles.width().into(), dungeon.tiles.height().into());
        let board = Board {
            painter,
            to_screen: camera.follow_with_tool(context.tool != Tool::Look, ui, &canvas, size),
            colours,
        };
        if paint_instead(&board) {
            return None;
        }

        let texture_key = TextureKey {
            level: level.content_hash,
            theme: ui.ctx().theme(),
            rooms_tinted: shows(Overlay::Rooms),
            things_as_dots: !board.shows_icons(),
        };
        let analysed =
            self.analysis_query.ask_and_take(ui.ctx(), texture_key, size.x * size.y <= MAX_QUICK_TILES, || {
                let level = level.clone();
                move || {
                    let dungeon = level.content().as_dungeon().expect("it was one when it was asked for");
                    let analysis = Analysis::of(dungeon);
                    let image = tile_image(dungeon, &analysis, texture_key, colours);
                    (level, analysis, image)
                }
            });
        if let Some((level, analysis, image)) = analysed {
            self.drawn = Some(Drawn { level, analysis, texture: board::tile_texture(ui.ctx(), image) });
        }
        let Drawn { level, analysis, texture } = self.drawn.as_ref()?;
        let dungeon = level.content().as_dungeon()?;
        let has_art = board.paint_tiles(&dungeon.tiles, &dungeon.rooms, texture.id(), |_| true);
        if has_art && (texture_key.rooms_tinted || texture_key.things_as_dots) {
            let whole = board.to_screen
                * egui::Rect::from_min_size(
                    egui::Pos2::ZERO,
                    vec2(dungeon.tiles.width().into(), dungeon.tiles.height().into()),
                );
            board.painter.image(
                texture.id(),
                whole,
                crate::ui::symbols::WHOLE_TEXTURE,
                egui::Color32::WHITE.gamma_multiply(0.6),
            );
        }
        self.heat.update(context, level);
        let source = self.heat.source.filter(|_| shows(Overlay::Fights));
        if source != self.breakdown.as_ref().map(|&(known, _)| known) {
            self.breakdown = source.map(|source| (source, Breakdown::of(dungeon, self.heat.trails(context, level))));
        }
        let breakdown = self.breakdown.as_ref().map(|(_, breakdown)| breakdown);
        breakdown.iter().for_each(|breakdown| fights::paint_rooms(&board, dungeon, analysis, breakdown));
        self.placement.paint(&board, context, level);
        if shows(Overlay::Movement) {
            heat::paint_movement(&self.heat, &mut self.heat_texture, &board, &dungeon.tiles);
        }
        if shows(Overlay::Route) {
            let points = analysis.route.iter().map(|&at| board.tile(at).center()).collect();
            board.painter.add(Shape::line(
                points,
                Stroke::new((board.to_screen.scaling * 0.16).clamp(1.5, 5.0), colours.accent),
            ));
        }
        board.paint_marks(marks(dungeon, colours.content).chain(analysis.gate_marks(colours.content)));
        paint_notes(&board, context, dungeon, analysis);
        if shows(Overlay::Deaths) {
            heat::paint_deaths(&self.heat, &board, &dungeon.tiles);
        }
        breakdown.iter().for_each(|breakdown| fights::paint_labels(&board, analysis, breakdown));
        self.heat.caption_ui(ui, canvas.rect, context);
        if texture_key.rooms_tinted && board.shows_icons() {
            for (room, at) in
                analysis.room_facts.iter().map(|room| room.first).enumerate().filter(|&(_, at)| board.sees(at))
            {
                board.painter.text(
                    board.tile(at).min + vec2(2.0, 1.0),
                    Align2::LEFT_TOP,
                    analysis.name_of(dungeon, room).unwrap_or_default(),
                    theme::bold_font(11.0),
                    colours.text,
                );
            }
        }

        let target = ToolTarget {
            tool: context.tool,
            dungeon,
            rooms: &analysis.rooms,
            rooms_have_walls: dungeon.rooms.is_empty() || dungeon.is_planned(),
        };
        self.tool_state.follow(ui, &canvas, &board, &target, actions);
        let hovered =
            canvas.hover_pos().filter(|_| context.tool == Tool::Look).and_then(|pointer| board.tile_under(pointer));
        if let Some(at) = hovered.filter(|&at| dungeon.tiles.get(at) != Tile::Empty && !canvas.dragged()) {
            board.painter.rect_stroke(board.tile(at), 2, Stroke::new(1.5, colours.text), StrokeKind::Middle);
            self.clicked = canvas.clicked().then_some(at);
            if canvas.clicked()
                && (context.tab == PLACEMENT || !dungeon.is_planned())
                && let Some(rule) =
                    marks(dungeon, colours.content).find(|mark| mark.at == at).and_then(|mark| mark.rule)
            {
                self.placement.show_rule(context.recipe(), rule, actions);
            }
            canvas.on_hover_ui_at_pointer(|ui| {
                details_ui(ui, context.recipe(), dungeon, analysis, at);
                breakdown
                    .zip(analysis.rooms.at(at))
                    .into_iter()
                    .for_each(|(all, room)| fights::room_details_ui(ui, all, room));
                self.heat.details_ui(ui, |index| index == heat::tile_index(&dungeon.tiles, at));
            });
        }

        Some(board)
    }

    /// Shows the tools on the left, and the tool's options or the legend on the right.
    fn sides_ui(&mut self, ui: &mut Ui, context: &FrameContext, dungeon: &Dungeon, actions: &mut Vec<Action>) {
        let side = |panel: Panel, width: f32, margin: i8| {
            widgets::inset(panel, width).frame(Frame::new().inner_margin(margin))
        };
        side(Panel::left("tools"), 35.0, 5).show(ui, |ui| toolbox::tools_ui(ui, context, actions));
        let (right, recipe) = (side(Panel::right("legend"), 168.0, 8), context.recipe());
        if context.tool != Tool::Look {
            self.placeables.take_if(|(known, _)| known.inputs() != recipe.inputs());

            let (_, placeables) = self.placeables.get_or_insert_with(|| (recipe.clone(), recipe.placeable_things()));
            right.show(ui, |ui| toolbox::options_ui(ui, context, &mut self.tool_state, placeables, actions));
        } else if let Some((_, breakdown)) = &self.breakdown {
            side(Panel::right("fights"), 226.0, 6).show(ui, |ui| fights::species_ui(ui, dungeon, breakdown));
        } else if context.overlays.contains(&Overlay::Legend) {
            right.show(ui, |ui| legend::ui(ui, dungeon));
        }
    }
}

/// Outlines the pinned tiles that this level matches, its pieces, and the floor that is cut off.
fn paint_notes(board: &Board, context: &FrameContext, dungeon: &Dungeon, analysis: &Analysis) {
    let colours = board.colours;
    for pins in context.recipe().pins.of::<Patch>() {
        let holds = |at| {
            pins.tiles.get(&at).is_some_and(|held| held.tile().is_walkable() == dungeon.tiles.get(at).is_walkable())
        };
        // A level made without these pins matches some by chance, so at least 80% must match.
        if 5 * pins.tiles.keys().filter(|&&at| holds(at)).count() < 4 * pins.tiles.len() {
            continue;
        }
        board.paint_area(pins.tiles.keys().copied().filter(|&at| holds(at)), holds, colours.marker, 0.07);
    }
    for piece in &dungeon.pieces {
        let rect = board.tile(piece.at);
        let rect = egui::Rect::from_min_size(rect.min, rect.size() * vec2(piece.width.into(), piece.height.into()));
        board.painter.rect_stroke(rect, 2, Stroke::new(1.0, colours.accent), StrokeKind::Outside);
        board.paint_tag(rect.center_top(), piece.name.clone(), colours.accent);
    }
    let cut_off = &analysis.cut_off;
    board.paint_area(cut_off.iter().copied(), |at| cut_off.binary_search(&at).is_ok(), colours.error, 0.3);
    if let Some(&middle) = cut_off.get(cut_off.len() / 2) {
        board.paint_tag(board.tile(middle).center(), "cut off".to_owned(), colours.error);
    }
}

fn tile_image(dungeon: &Dungeon, analysis: &Analysis, texture_key: TextureKey, colours: &Colours) -> ColorImage {
    let mut image = board::tile_image(&dungeon.tiles, |at, tile| {
        let plain = theme::colour(tile_colour(tile, colours.content));
        let room = texture_key.rooms_tinted.then(|| analysis.rooms.at(at)).flatten();
        room.map_or(plain, |room| plain.lerp_to_gamma(colours.series[room % colours.series.len()], 0.3))
    });
    for mark in marks(dungeon, colours.content).filter(|_| texture_key.things_as_dots) {
        image[(mark.at.x.into(), mark.at.y.into())] = theme::colour(mark.colour);
    }
    image
}
