//! The level as solid platforms, from any angle.

use std::collections::BTreeMap;

use egui::{Align2, Painter, Rect, Response, Ui, Vec2, vec2};
use glam::{DVec2, DVec3};
use levelwright_core::VectorMath;
use levelwright_platformer::LABEL;
use levelwright_platformer::play::Spot;
use levelwright_platformer::solid::at_height;
use levelwright_tools::picture::Rgb;
use levelwright_tools::picture::platformer::{Angle, Artist, Framing, Lens, Raster};

use super::handles::Handles;
use super::screen::{Picture, Port, Screen};
use super::survey::{Subject, Survey};
use super::{Mode, Pointed, Shown};
use crate::model::context::Action;
use crate::model::overlay::Overlay;
use crate::model::query::Query;
use crate::panels::heat_map::{Source, movement_colour, paint_cross};
use crate::ui::orbit::Orbit;
use crate::ui::symbols::Symbol;
use crate::ui::theme;

#[derive(Default)]
pub(super) struct Space {
    screen: Screen,
    /// The question has the seconds since the level began.
    drawing: Query<(Look, f64), Drawn>,
    drawn: Option<Look>,
    #[cfg(test)]
    wanted: Option<Look>,
    /// The next picture takes over its memory.
    spare: Option<Raster>,
    /// The canvas that the level was framed for.
    framed_in: Vec2,
    handles: Handles,
    grid_step: f64,
}

struct Drawn {
    picture: Picture,
    look: Look,
    grid_step: f64,
}

/// Everything but the time that the picture depends on.
#[derive(Clone, PartialEq)]
struct Look {
    subject: Subject,
    lens: Lens,
    theme: egui::Theme,
    overlays: Vec<Overlay>,
    selected: Option<usize>,
    heat: Option<Source>,
}

fn rgb(colour: egui::Color32) -> Rgb {
    let [red, green, blue, _] = colour.to_srgba_unmultiplied();
    Rgb(u32::from_be_bytes([0, red, green, blue]))
}

impl Space {
    pub fn poll(&mut self) {
        self.drawing.poll();
    }

    /// Platforms that only move on do not count.
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.drawing.is_busy() && self.drawn != self.wanted
    }

    pub fn ui(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        shown: &Shown,
        mode: Mode,
        orbit: &mut Orbit,
        actions: &mut Vec<Action>,
    ) -> Pointed {
        let (port, painter) = (Port::new(ui, canvas.rect), ui.painter_at(canvas.rect));
        let angle = |orbit: &Orbit| if mode == Mode::Top { Angle::Top } else { orbit.angle() };
        if std::mem::replace(&mut self.framed_in, canvas.rect.size()) != canvas.rect.size()
            && !orbit.is_moved()
            && shown.selected.is_none()
        {
            orbit.fit();
        }
        let framing = orbit.framing.unwrap_or_else(|| Framing::of(&shown.survey.course, angle(orbit), port.size()));
        orbit.framing = Some(framing);
        let mut pointed = Pointed::default();
        if let Some(raster) = &self.screen.raster {
            pointed = self.handles.follow(ui, canvas, port, raster, shown, actions);
        }
        if !self.handles.is_dragging() {
            orbit.follow(ui, canvas, framing, angle(orbit));
        }

        let lens = orbit.lens(framing, angle(orbit), port.size());
        let look = Look {
            subject: shown.survey.subject,
            lens,
            theme: ui.ctx().theme(),
            overlays: shown.context.overlays.to_vec(),
            selected: shown.selected,
            heat: shown.heat.source,
        };
        let drawn = self.drawing.keep_up(ui.ctx(), (look.clone(), shown.seconds), false, || {
            let (survey, look, spare, seconds) = (shown.survey.clone(), look.clone(), self.spare.take(), shown.seconds);
            let (colours, visits) = (theme::colours(ui.ctx()), shown.heat.visits.clone());
            move || {
                let mut grid_step = 0.0;
                let picture = Picture::drawn(Raster::new(lens, colours.content.void, spare), |raster| {
                    let (level, course, pen) = (survey.level(), &survey.course, port.pixels_per_point.into());
                    let mut artist = Artist { raster, level, course, palette: colours.content, seconds, pen };
                    grid_step = artist.floor(|_| mode != Mode::Top);
                    draw(&mut artist, &survey, &look, &visits, colours);
                    artist.badges(|_, _| true)
                });
                Drawn { picture, look, grid_step }
            }
        });
        if let Some(Drawn { picture, look, grid_step }) = drawn {
            (self.spare, self.drawn, self.grid_step) = (self.screen.show(ui.ctx(), picture), Some(look), grid_step);
        }
        #[cfg(test)]
        self.wanted.replace(look);
        let lens = self.drawn.as_ref().map_or(lens, |drawn| drawn.lens);
        self.screen.paint(&painter, port, shown.level.keys.len() > 1);
        self.paint_marks(&painter, port, shown);
        self.handles.paint(&painter, port, &lens, shown, mode);
        pointed
    }

    /// What must be read, and so is never drawn small.
    fn paint_marks(&self, painter: &Painter, port: Port, shown: &Shown) {
        let (colours, course) = (theme::colours(painter.ctx()), &shown.survey.course);
        let Some(raster) = &self.screen.raster else { return };
        let point = |at: DVec3| port.point_of(&raster.lens, at);
        let centre = |place: usize| course.solids[place].centre() + course.solids[place].offset(shown.seconds);
        for (place, platform) in shown.level.platforms.iter().enumerate() {
            if let Some((text, at)) = platform.properties.get(LABEL).zip(point(centre(place))) {
                painter.text(at - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, text, theme::bold_font(11.0), colours.text);
            }
        }
        for at in shown.pinned.iter().filter_map(|&place| point(centre(place))) {
            painter.circle_filled(at + vec2(0.0, 7.0), 8.0, colours.sunken);
            Symbol::Pin.paint(painter, Rect::from_center_size(at + vec2(0.0, 7.0), Vec2::splat(13.0)), colours.marker);
        }
        if shown.shows(Overlay::Deaths) {
            let most = shown.heat.deaths.values().copied().max().unwrap_or(1).max(4) as f32;
            for (&spot, &deaths) in &shown.heat.deaths {
                if let Some(at) = point(Spot::unpack(spot).position(course)) {
                    paint_cross(painter, at, (6.0 * (deaths as f32 / most).sqrt()).max(2.5), colours);
                }
            }
        }
        let corner = port.rect.right_bottom() - Vec2::splat(4.0);
        painter.text(
            corner,
            Align2::RIGHT_BOTTOM,
            format!("grid: {} m", levelwright_core::rounded(self.grid_step)),
            theme::small_font(),
            colours.weak,
        );
    }
}

fn draw(artist: &mut Artist, survey: &Survey, look: &Look, visits: &BTreeMap<u32, u32>, colours: &theme::Colours) {
    let course = artist.course;
    artist.platforms(|_| true);
    if look.overlays.contains(&Overlay::Movement) {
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
            artist.raster.stain(corners.into_iter(), rgb(colour), 0.5 + 0.5 * heat);
        }
    }
    if look.overlays.contains(&Overlay::Links) {
        artist.links();
    }
    if look.overlays.contains(&Overlay::Route) {
        artist.route();
    }
    for &[from, to] in &survey.broken {
        let (ends, colour) = ([artist.centre(from), artist.centre(to)], rgb(colours.error));
        let (middle, lens) = (ends[0].mix(ends[1], 0.5), artist.raster.lens);
        artist.dashes(ends, colour, 1.6);
        for arm in
            [lens.right + lens.up, lens.right - lens.up].map(|arm| arm * 4.0 * artist.pen / lens.scale_at(middle))
        {
            artist.raster.line([middle - arm, middle + arm], colour, 2.2 * artist.pen, 1.0);
        }
    }
    for place in (0..course.solids.len()).filter(|&place| survey.fault(place).is_some()) {
        let rim = artist.rim(place);
        artist.raster.stain(rim.iter().copied(), colours.content.void, 0.45);
        artist.outline(&rim, rgb(colours.error), 1.4, 1.0);
    }
    if let Some(place) = look.selected {
        course.ways().filter(|way| way.from == place).for_each(|way| artist.way(way, 1.8, true));
        artist.outline(&artist.rim(place), rgb(colours.marker), 2.4, 1.0);
    }
}
