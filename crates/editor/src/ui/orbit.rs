//! Orbiting, panning and zooming a 3D world.

use egui::{PointerButton, Response, Ui};
use glam::{DVec2, DVec3};
use levelwright_tools::picture::platformer::{Angle, Framing, Projection};

const RADIANS_PER_POINT: f64 = 0.008;

/// A 3D camera, whose zoom and pan are relative to the framing that shows everything.
pub(crate) struct Orbit {
    pub yaw: f64,
    pub pitch: f64,
    zoom: f64,
    shift: DVec3,
    /// The framing is `None` when the world has to be framed again.
    pub framing: Option<Framing>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: 0.0, pitch: Angle::USUAL_PITCH, zoom: 1.0, shift: DVec3::ZERO, framing: None }
    }
}

impl Orbit {
    pub fn fit(&mut self) {
        *self = Self { yaw: self.yaw, pitch: self.pitch, ..Self::default() };
    }

    pub fn zoom(&mut self, factor: f32) {
        self.zoom = (self.zoom * f64::from(factor)).clamp(0.2, 500.0);
    }

    pub fn is_moved(&self) -> bool {
        self.zoom != 1.0 || self.shift != DVec3::ZERO
    }

    pub fn angle(&self) -> Angle {
        Angle::Orbit { yaw: self.yaw, pitch: self.pitch }
    }

    pub fn turn(&mut self, drag: egui::Vec2) {
        self.yaw += f64::from(drag.x) * RADIANS_PER_POINT;
        self.pitch = (self.pitch + f64::from(drag.y) * RADIANS_PER_POINT).clamp(-0.6, 1.55);
    }

    /// A drag orbits, but it pans with another button, with Shift or in the top view. The wheel zooms at the pointer.
    pub fn follow(&mut self, ui: &Ui, canvas: &Response, framing: Framing, angle: Angle) {
        let projection =
            self.projection(framing, angle, DVec2::new(canvas.rect.width().into(), canvas.rect.height().into()));
        let scale = projection.scale_at(framing.target + self.shift);
        let in_world =
            |points: egui::Vec2| (projection.right * f64::from(points.x) - projection.up * f64::from(points.y)) / scale;
        if canvas.dragged_by(PointerButton::Primary) && angle != Angle::Top && !ui.input(|input| input.modifiers.shift)
        {
            self.turn(canvas.drag_delta());
        } else {
            self.shift -= in_world(canvas.drag_delta());
        }
        if let Some(pointer) = canvas.hover_pos() {
            let before = self.zoom;
            self.zoom(wheel(ui));
            self.shift += in_world(pointer - canvas.rect.center()) * (1.0 - before / self.zoom);
        }
    }

    pub fn projection(&self, framing: Framing, angle: Angle, size: DVec2) -> Projection {
        Projection::new(
            Framing { target: framing.target + self.shift, distance: framing.distance / self.zoom },
            angle,
            size,
        )
    }

    /// Returns a lens that orbits a moving target, and so ignores the pan.
    pub fn lens_on(&self, framing: Framing, size: DVec2) -> Projection {
        Projection::new(Framing { distance: framing.distance / self.zoom, ..framing }, self.angle(), size)
    }
}

/// Returns the zoom factor that the wheel or a pinch asks for.
pub(crate) fn wheel(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * libm::expf(input.smooth_scroll_delta.y * 0.004))
}
