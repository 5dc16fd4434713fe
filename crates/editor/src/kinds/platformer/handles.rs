//! Selecting, dragging and resizing platforms with the pointer.

use egui::{CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_platformer::solid::at_height;
use levelwright_platformer::{Change, Platform};
use levelwright_tools::picture::platformer::{Projection, Raster};

use super::screen::Viewport;
use super::{Mode, Picking, ViewState};
use crate::model::Action;
use crate::ui::theme;

/// The pointer's reach for a handle, and the length of the height handle's stem, are in points.
const GRAB_RADIUS: f32 = 7.0;
const STEM_LENGTH: f32 = 34.0;

#[derive(Default)]
pub(super) struct Handles {
    drag: Option<Drag>,
    is_from_top: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Handle {
    Body,
    Height,
    /// A corner of the platform's bounding box.
    Corner,
    FarEnd,
}

struct Drag {
    handle: Handle,
    /// The platform as it was when the drag began.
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

    /// Returns a platform's handles and their points on screen, for the platform at rest.
    fn of(&self, platform: &Platform, viewport: Viewport, projection: &Projection) -> Vec<(Handle, Pos2)> {
        let (low, high) =
            (platform.corners().fold(DVec2::MAX, DVec2::min), platform.corners().fold(DVec2::MIN, DVec2::max));
        let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
            .map(|corner| (Handle::Corner, at_height(corner, platform.top)));
        let placed = corners.into_iter().chain(far_end(platform).map(|end| (Handle::FarEnd, end)));
        let height_handle = viewport
            .point_of(projection, platform.centre())
            .filter(|_| !self.is_from_top)
            .map(|foot| (Handle::Height, foot - vec2(0.0, STEM_LENGTH)));
        placed
            .filter_map(|(handle, at)| Some((handle, viewport.point_of(projection, at)?)))
            .chain(height_handle)
            .collect()
    }

    pub fn follow(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        viewport: Viewport,
        raster: &Raster,
        view: &ViewState,
        actions: &mut Vec<Action>,
    ) -> Picking {
        let (projection, platforms) = (&raster.projection, &view.level.platforms);
        let under = |point: Pos2| raster.owner_at(viewport.pixel(point)).filter(|&index| index < platforms.len());
        let handle_at = |point: Pos2| {
            let handles = self.of(&platforms[view.selected?], viewport, projection);
            let is_on_body = under(point) == view.selected;
            // On a platform that is drawn small, the corners would leave nothing to drag it by.
            let radius = |handle| if handle == Handle::Corner && is_on_body { GRAB_RADIUS / 2.0 } else { GRAB_RADIUS };
            let found = handles.into_iter().rev().find(|&(handle, at)| at.distance(point) < radius(handle));
            found.map(|(handle, _)| handle).or(is_on_body.then_some(Handle::Body))
        };
        let mut pointed = Picking { hovered: canvas.hover_pos().and_then(under), picked: None };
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
            let grabbed = handle_at(from).zip(view.selected).or_else(|| Some((Handle::Body, under(from)?)));
            self.drag =
                grabbed.map(|(handle, index)| Drag { handle, platform: platforms[index].clone(), from, last: None });
            pointed.picked = self.drag.as_ref().map(|drag| Some(drag.platform.id));
        } else if let Some(pointer) = pointer.filter(|_| canvas.clicked()) {
            pointed.picked = handle_at(pointer).is_none().then(|| under(pointer).map(|index| platforms[index].id));
            if canvas.double_clicked() && under(pointer).is_none() {
                // The new platform gets the height of the platform that is nearest on screen.
                let apart = |&index: &usize| {
                    viewport
                        .point_of(projection, platforms[index].centre())
                        .map_or(u32::MAX, |at| at.distance(pointer) as u32)
                };
                let nearest = (0..platforms.len()).min_by_key(apart).unwrap_or(0);
                let at = projection.point_at_height(viewport.pixel(pointer), platforms[nearest].top);
                pointed.picked = at.map(|at| Some(view.add(nearest, Some(at), actions)));
            }
        }
        self.drag.take_if(|_| !canvas.dragged());
        if let Some((drag, pointer)) = self.drag.as_mut().zip(pointer) {
            let snaps = ui.input(|input| input.modifiers.command);
            let change = drag
                .change(pointer, viewport, projection, if snaps { 0.5 } else { 0.01 })
                .filter(|change| drag.last.as_ref() != Some(change));
            if let Some((change, index)) = change.zip(view.level.find(drag.platform.id)) {
                actions.push(view.change(index, drag.last.insert(change).clone()));
            }
        }
        pointed
    }

    pub fn paint(
        &mut self,
        painter: &Painter,
        viewport: Viewport,
        projection: &Projection,
        view: &ViewState,
        mode: Mode,
    ) {
        self.is_from_top = mode == Mode::Top;
        let (Some(index), colours) = (view.selected, theme::colours(painter.ctx())) else { return };
        for (handle, at) in self.of(&view.level.platforms[index], viewport, projection) {
            let edge = Stroke::new(1.0, colours.sunken);
            if handle == Handle::Corner {
                painter.rect(Rect::from_center_size(at, Vec2::splat(7.0)), 1, colours.marker, edge, StrokeKind::Inside);
                continue;
            }
            if handle == Handle::Height {
                painter.vline(at.x, at.y..=at.y + STEM_LENGTH, Stroke::new(1.5, colours.marker));
            }
            painter.circle(at, 5.0, colours.marker, edge);
        }
    }
}

impl Drag {
    /// Returns the change that the drag makes, snapped to multiples of `step` metres.
    fn change(&self, pointer: Pos2, viewport: Viewport, projection: &Projection, step: f64) -> Option<Change> {
        let (centre, snapped) = (self.platform.centre(), |metres: f64| (metres / step).round() * step);
        let slid = |start: DVec3| {
            let [from, to] =
                [self.from, pointer].map(|point| projection.point_at_height(viewport.pixel(point), start.y));
            Some(at_height((start + to? - from?).xz().map(snapped), start.y))
        };
        Some(match self.handle {
            Handle::Body => Change::MoveTo(slid(centre)?),
            Handle::FarEnd => Change::SetTravel(slid(far_end(&self.platform)?)? - centre),
            Handle::Height => {
                let pixels = viewport.pixel(self.from).y - viewport.pixel(pointer).y;
                Change::MoveTo(
                    centre.with_y(snapped(centre.y + pixels / projection.scale_at(centre) / projection.up.y.max(0.3))),
                )
            }
            Handle::Corner => {
                let [from, to] =
                    [self.from, pointer].map(|point| projection.point_at_height(viewport.pixel(point), centre.y));
                let outward = (from? - centre).xz().signum();
                Change::Resize(
                    (self.platform.size() + 2.0 * (to? - from?).xz() * outward).map(snapped).max(DVec2::splat(0.5)),
                )
            }
        })
    }
}
