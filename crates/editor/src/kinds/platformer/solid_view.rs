//! The level as solid platforms, from any angle.

use std::collections::BTreeMap;

use egui::{Align2, Painter, Rect, Response, Ui, Vec2, vec2};
use glam::{DVec2, DVec3};
use levelwright_core::VectorMath;
use levelwright_platformer::LABEL;
use levelwright_platformer::play::Spot;
use levelwright_platformer::solid::at_height;
use levelwright_tools::picture::Rgb;
use levelwright_tools::picture::platformer::{Angle, Framing, LevelPainter, Projection, Raster};

use super::analysis::{Analysis, AnalysisKey};
use super::handles::Handles;
use super::screen::{Picture, Screen, Viewport};
use super::{Mode, Picking, ViewState};
use crate::model::{Action, Overlay, Query};
use crate::panels::heat_map::{Source, movement_colour, paint_cross};
use crate::ui::theme::{self, Colours};
use crate::ui::{Orbit, Symbol};

#[derive(Default)]
pub(super) struct SolidView {
    screen: Screen,
    /// The query's input includes the animation time, in seconds.
    drawing: Query<(RenderKey, f64), Drawn>,
    drawn: Option<RenderKey>,
    #[cfg(test)]
    wanted: Option<RenderKey>,
    /// A used raster, whose memory the next picture reuses.
    spare: Option<Raster>,
    /// The size of the canvas that the level was framed for.
    framed_in: Vec2,
    handles: Handles,
    grid_step: f64,
}

struct Drawn {
    picture: Picture,
    key: RenderKey,
    grid_step: f64,
}

/// Everything that the picture depends on, except the time.
#[derive(Clone, PartialEq)]
struct RenderKey {
    analysis_key: AnalysisKey,
    projection: Projection,
    theme: egui::Theme,
    overlays: Vec<Overlay>,
    selected: Option<usize>,
    heat: Option<Source>,
}

fn rgb(colour: egui::Color32) -> Rgb {
    let [red, green, blue, _] = colour.to_srgba_unmultiplied();
    Rgb(u32::from_be_bytes([0, red, green, blue]))
}

impl SolidView {
    pub fn poll(&mut self) {
        self.drawing.poll();
    }

    /// A redraw that only animates the platforms does not count as busy.
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.drawing.is_busy() && self.drawn != self.wanted
    }

    pub fn ui(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        view: &ViewState,
        mode: Mode,
        orbit: &mut Orbit,
        actions: &mut Vec<Action>,
    ) -> Picking {
        let (viewport, painter) = (Viewport::new(ui, canvas.rect), ui.painter_at(canvas.rect));
        let angle = |orbit: &Orbit| if mode == Mode::Top { Angle::Top } else { orbit.angle() };
        if std::mem::replace(&mut self.framed_in, canvas.rect.size()) != canvas.rect.size()
            && !orbit.is_moved()
            && view.selected.is_none()
        {
            orbit.fit();
        }
        let framing =
            orbit.framing.unwrap_or_else(|| Framing::of(&view.analysis.course, angle(orbit), viewport.size()));
        orbit.framing = Some(framing);
        let mut pointed = Picking::default();
        if let Some(raster) = &self.screen.raster {
            pointed = self.handles.follow(ui, canvas, viewport, raster, view, actions);
        }
        if !self.handles.is_dragging() {
            orbit.follow(ui, canvas, framing, angle(orbit));
        }

        let projection = orbit.projection(framing, angle(orbit), viewport.size());
        let key = RenderKey {
            analysis_key: view.analysis.key,
            projection,
            theme: ui.ctx().theme(),
            overlays: view.context.overlays.to_vec(),
            selected: view.selected,
            heat: view.heat.source,
        };
        let drawn = self.drawing.ask_and_take(ui.ctx(), (key.clone(), view.seconds), false, || {
            let (analysis, key, spare, seconds) = (view.analysis.clone(), key.clone(), self.spare.take(), view.seconds);
            let (colours, visits) = (theme::colours(ui.ctx()), view.heat.visits.clone());
            move || {
                let mut grid_step = 0.0;
                let picture = Picture::drawn(Raster::new(projection, colours.content.void, spare), |raster| {
                    let (level, course, pen) = (analysis.level(), &analysis.course, viewport.pixels_per_point.into());
                    let mut artist = LevelPainter { raster, level, course, palette: colours.content, seconds, pen };
                    grid_step = artist.floor(|_| mode != Mode::Top);
                    draw(&mut artist, &analysis, &key, &visits, colours);
                    artist.badges(|_, _| true)
                });
                Drawn { picture, key, grid_step }
            }
        });
        if let Some(Drawn { picture, key, grid_step }) = drawn {
            (self.spare, self.drawn, self.grid_step) = (self.screen.show(ui.ctx(), picture), Some(key), grid_step);
        }
        #[cfg(test)]
        self.wanted.replace(key);
        let projection = self.drawn.as_ref().map_or(projection, |drawn| drawn.projection);
        self.screen.paint(&painter, viewport, view.level.keys.len() > 1);
        self.paint_marks(&painter, viewport, view);
        self.handles.paint(&painter, viewport, &projection, view, mode);
        pointed
    }

    /// Paints labels, pins and death marks over the picture, at a fixed size so that they stay legible.
    fn paint_marks(&self, painter: &Painter, viewport: Viewport, view: &ViewState) {
        let (colours, course) = (theme::colours(painter.ctx()), &view.analysis.course);
        let Some(raster) = &self.screen.raster else { return };
        let point = |at: DVec3| viewport.point_of(&raster.projection, at);
        let centre = |index: usize| course.solids[index].centre() + course.solids[index].offset(view.seconds);
        for (index, platform) in view.level.platforms.iter().enumerate() {
            if let Some((text, at)) = platform.properties.get(LABEL).zip(point(centre(index))) {
                painter.text(at - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, text, theme::bold_font(11.0), colours.text);
            }
        }
        for at in view.pinned.iter().filter_map(|&index| point(centre(index))) {
            painter.circle_filled(at + vec2(0.0, 7.0), 8.0, colours.sunken);
            Symbol::Pin.paint(painter, Rect::from_center_size(at + vec2(0.0, 7.0), Vec2::splat(13.0)), colours.marker);
        }
        if view.shows(Overlay::Deaths) {
            let most = view.heat.deaths.values().copied().max().unwrap_or(1).max(4) as f32;
            for (&spot, &deaths) in &view.heat.deaths {
                if let Some(at) = point(Spot::unpack(spot).position(course)) {
                    paint_cross(painter, at, (6.0 * (deaths as f32 / most).sqrt()).max(2.5), colours);
                }
            }
        }
        let corner = viewport.rect.right_bottom() - Vec2::splat(4.0);
        painter.text(
            corner,
            Align2::RIGHT_BOTTOM,
            format!("grid: {} m", levelwright_core::rounded(self.grid_step)),
            theme::small_font(),
            colours.weak,
        );
    }
}

fn draw(
    artist: &mut LevelPainter,
    analysis: &Analysis,
    key: &RenderKey,
    visits: &BTreeMap<u32, u32>,
    colours: &Colours,
) {
    let course = artist.course;
    artist.platforms(|_| true);
    if key.overlays.contains(&Overlay::Movement) {
        let most = visits.values().copied().max().unwrap_or(1) as f32;
        for (&spot, &visits) in visits {
            let (Spot { platform, offset }, heat) = (Spot::unpack(spot), (visits as f32 / most).sqrt().sqrt());
            let (solid, colour) = (&course.solids[platform], movement_colour(colours, heat));
            let (pose, half) = (solid.pose(artist.seconds), Spot::CELL / 2.0);
            let corner = |[x, z]: [f64; 2]| {
                let at_rest = solid.outline.nearest(solid.outline.centre + offset + DVec2::new(x, z));
                at_height(solid.to_world(pose, at_rest), solid.top + pose.offset.y)
            };
            let corners = [[-half, -half], [half, -half], [half, half], [-half, half]].map(corner);
            artist.raster.decal(corners.into_iter(), rgb(colour), 0.5 + 0.5 * heat);
        }
    }
    if key.overlays.contains(&Overlay::Links) {
        artist.links();
    }
    if key.overlays.contains(&Overlay::Route) {
        artist.route();
    }
    for &[from, to] in &analysis.broken {
        let (ends, colour) = ([artist.centre(from), artist.centre(to)], rgb(colours.error));
        let (middle, projection) = (ends[0].mix(ends[1], 0.5), artist.raster.projection);
        artist.dashes(ends, colour, 1.6);
        for arm in [projection.right + projection.up, projection.right - projection.up]
            .map(|arm| arm * 4.0 * artist.pen / projection.scale_at(middle))
        {
            artist.raster.line([middle - arm, middle + arm], colour, 2.2 * artist.pen, 1.0);
        }
    }
    for index in (0..course.solids.len()).filter(|&index| analysis.fault(index).is_some()) {
        let rim = artist.rim(index);
        artist.raster.decal(rim.iter().copied(), colours.content.void, 0.45);
        artist.outline(&rim, rgb(colours.error), 1.4, 1.0);
    }
    if let Some(index) = key.selected {
        course.ways().filter(|way| way.from == index).for_each(|way| artist.way(way, 1.8, true));
        artist.outline(&artist.rim(index), rgb(colours.marker), 2.4, 1.0);
    }
}
