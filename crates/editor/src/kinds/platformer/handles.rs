//! Selecting, dragging and resizing platforms with the pointer.

use egui::{CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_platformer::solid::at_height;
use levelwright_platformer::{Change, Platform};
use levelwright_tools::picture::platformer::{Lens, Raster};

use super::screen::Port;
use super::{Mode, Pointed, Shown};
use crate::model::context::Action;
use crate::ui::theme;

/// How near the pointer must be to a handle, and how far the height handle stands up, in points.
const GRIP: f32 = 7.0;
const MAST: f32 = 34.0;

#[derive(Default)]
pub(super) struct Handles {
    drag: Option<Drag>,
    is_from_top: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Handle {
    Body,
    Height,
    /// Of the box round the platform.
    Corner,
    FarEnd,
}

struct Drag {
    handle: Handle,
    /// As it was when the drag began.
    platform: Platform,
    from: Pos2,
    last: Option<Change>,
}

fn far_end(platform: &Platform) -> Option<DVec3> {
    Some(platform.centre() + DVec3::from(platform.travel?))
}

impl Handles {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// They are where the platform is at rest.
    fn of(&self, platform: &Platform, port: Port, lens: &Lens) -> Vec<(Handle, Pos2)> {
        let (low, high) =
            (platform.corners().fold(DVec2::MAX, DVec2::min), platform.corners().fold(DVec2::MIN, DVec2::max));
        let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
            .map(|corner| (Handle::Corner, at_height(corner, platform.top)));
        let placed = corners.into_iter().chain(far_end(platform).map(|end| (Handle::FarEnd, end)));
        let mast = port
            .point_of(lens, platform.centre())
            .filter(|_| !self.is_from_top)
            .map(|foot| (Handle::Height, foot - vec2(0.0, MAST)));
        placed.filter_map(|(handle, at)| Some((handle, port.point_of(lens, at)?))).chain(mast).collect()
    }

    pub fn follow(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        port: Port,
        raster: &Raster,
        shown: &Shown,
        actions: &mut Vec<Action>,
    ) -> Pointed {
        let (lens, platforms) = (&raster.lens, &shown.level.platforms);
        let under = |point: Pos2| raster.owner_at(port.pixel(point)).filter(|&place| place < platforms.len());
        let handle_at = |point: Pos2| {
            let handles = self.of(&platforms[shown.selected?], port, lens);
            let is_on_body = under(point) == shown.selected;
            // On a platform that is drawn small, the corners would leave nothing to drag it by.
            let grip = |handle| if handle == Handle::Corner && is_on_body { GRIP / 2.0 } else { GRIP };
            let found = handles.into_iter().rev().find(|&(handle, at)| at.distance(point) < grip(handle));
            found.map(|(handle, _)| handle).or(is_on_body.then_some(Handle::Body))
        };
        let mut pointed = Pointed { hovered: canvas.hover_pos().and_then(under), picked: None };
        if let Some(handle) = self.drag.as_ref().map(|drag| drag.handle).or_else(|| handle_at(canvas.hover_pos()?)) {
            ui.ctx().set_cursor_icon(match handle {
                Handle::Body | Handle::FarEnd => CursorIcon::Move,
                Handle::Height => CursorIcon::ResizeVertical,
                Handle::Corner => CursorIcon::ResizeNwSe,
            });
        }

        let pointer = canvas.interact_pointer_pos();
        if let Some(from) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| canvas.drag_started_by(PointerButton::Primary))
        {
            let grabbed = handle_at(from).zip(shown.selected).or_else(|| Some((Handle::Body, under(from)?)));
            self.drag =
                grabbed.map(|(handle, place)| Drag { handle, platform: platforms[place].clone(), from, last: None });
            pointed.picked = self.drag.as_ref().map(|drag| Some(drag.platform.id));
        } else if let Some(pointer) = pointer.filter(|_| canvas.clicked()) {
            pointed.picked = handle_at(pointer).is_none().then(|| under(pointer).map(|place| platforms[place].id));
            if canvas.double_clicked() && under(pointer).is_none() {
                // At the height of the platform that looks nearest.
                let apart = |&place: &usize| {
                    port.point_of(lens, platforms[place].centre()).map_or(u32::MAX, |at| at.distance(pointer) as u32)
                };
                let nearest = (0..platforms.len()).min_by_key(apart).unwrap_or(0);
                let at = lens.on_level(port.pixel(pointer), platforms[nearest].top);
                pointed.picked = at.map(|at| Some(shown.add(nearest, Some(at), actions)));
            }
        }
        self.drag.take_if(|_| !canvas.dragged());
        if let Some((drag, pointer)) = self.drag.as_mut().zip(pointer) {
            let snaps = ui.input(|input| input.modifiers.command);
            let change = drag
                .change(pointer, port, lens, if snaps { 0.5 } else { 0.01 })
                .filter(|change| drag.last.as_ref() != Some(change));
            if let Some((change, place)) = change.zip(shown.level.find(drag.platform.id)) {
                actions.push(shown.change(place, drag.last.insert(change).clone()));
            }
        }
        pointed
    }

    pub fn paint(&mut self, painter: &Painter, port: Port, lens: &Lens, shown: &Shown, mode: Mode) {
        self.is_from_top = mode == Mode::Top;
        let (Some(place), colours) = (shown.selected, theme::colours(painter.ctx())) else { return };
        for (handle, at) in self.of(&shown.level.platforms[place], port, lens) {
            let edge = Stroke::new(1.0, colours.sunken);
            if handle == Handle::Corner {
                painter.rect(Rect::from_center_size(at, Vec2::splat(7.0)), 1, colours.marker, edge, StrokeKind::Inside);
                continue;
            }
            if handle == Handle::Height {
                painter.vline(at.x, at.y..=at.y + MAST, Stroke::new(1.5, colours.marker));
            }
            painter.circle(at, 5.0, colours.marker, edge);
        }
    }
}

impl Drag {
    /// In multiples of `step` metres.
    fn change(&self, pointer: Pos2, port: Port, lens: &Lens, step: f64) -> Option<Change> {
        let (centre, snapped) = (self.platform.centre(), |metres: f64| (metres / step).round() * step);
        let slid = |start: DVec3| {
            let [from, to] = [self.from, pointer].map(|point| lens.on_level(port.pixel(point), start.y));
            Some(at_height((start + to? - from?).xz().map(snapped), start.y))
        };
        Some(match self.handle {
            Handle::Body => Change::MoveTo(slid(centre)?),
            Handle::FarEnd => Change::SetTravel(slid(far_end(&self.platform)?)? - centre),
            Handle::Height => {
                let pixels = port.pixel(self.from).y - port.pixel(pointer).y;
                Change::MoveTo(centre.with_y(snapped(centre.y + pixels / lens.scale_at(centre) / lens.up.y.max(0.3))))
            }
            Handle::Corner => {
                let [from, to] = [self.from, pointer].map(|point| lens.on_level(port.pixel(point), centre.y));
                let outward = (from? - centre).xz().signum();
                Change::Resize(
                    (self.platform.size() + 2.0 * (to? - from?).xz() * outward).map(snapped).max(DVec2::splat(0.5)),
                )
            }
        })
    }
}
