//! The camera, which pans and zooms a 2D world, and holds the orbit of a 3D one.

use egui::emath::TSTransform;
use egui::{Rect, Response, Ui, Vec2};

use super::orbit::{Orbit, wheel};

const MAX_POINTS_PER_UNIT: f32 = 96.0;

/// A pan and a zoom relative to the fitted view, so that resizing the window keeps the same things visible.
pub(crate) struct Camera {
    zoom: f32,
    /// The offset from the world's centre, in world units.
    pan: Vec2,
    world: Vec2,
    pub orbit: Orbit,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO, world: Vec2::ZERO, orbit: Orbit::default() }
    }
}

impl Camera {
    pub fn fit(&mut self) {
        (self.zoom, self.pan) = (1.0, Vec2::ZERO);
        self.orbit.fit();
    }

    pub fn zoom(&mut self, factor: f32) {
        self.zoom *= factor;
        self.orbit.zoom(factor);
    }

    /// Keeps a point of the world in the centre, while the view is zoomed in.
    pub fn track(&mut self, at: Vec2) {
        if self.zoom > 1.0 {
            self.pan = at - self.world / 2.0;
        }
    }

    /// Handles drags, the wheel and double clicks on `canvas`, and returns the world-to-screen transform.
    /// The view is fitted again when the world's size changes.
    pub fn follow(&mut self, ui: &Ui, canvas: &Response, world: Vec2) -> TSTransform {
        self.follow_with_tool(false, ui, canvas, world)
    }

    /// Like `follow`, but while a tool uses the primary button, only the other buttons pan.
    pub fn follow_with_tool(&mut self, has_tool: bool, ui: &Ui, canvas: &Response, world: Vec2) -> TSTransform {
        if canvas.double_clicked() && !has_tool || world != self.world {
            (self.zoom, self.pan, self.world) = (1.0, Vec2::ZERO, world);
        }
        let frame: Rect = canvas.rect.shrink(8.0);
        let fitted = (frame.size() / world).min_elem().max(0.01);
        let limited = |zoom: f32| zoom.min(MAX_POINTS_PER_UNIT / fitted).max(0.5);
        self.zoom = limited(self.zoom);
        if !(has_tool && canvas.dragged_by(egui::PointerButton::Primary)) {
            self.pan -= canvas.drag_delta() / (fitted * self.zoom);
        }
        if let Some(pointer) = canvas.hover_pos() {
            let zoom = limited(self.zoom * wheel(ui));
            // The point under the pointer stays fixed during a zoom.
            self.pan += (pointer - frame.center()) / fitted * (1.0 / self.zoom - 1.0 / zoom);
            self.zoom = zoom;
        }
        self.pan = self.pan.clamp(world / -2.0, world / 2.0);

        // A whole number of pixels per unit keeps lines even, so the scale is rounded down where that costs little.
        let pixels = fitted * self.zoom * ui.pixels_per_point();
        let scale = if pixels >= 8.0 && self.zoom == 1.0 { pixels.floor() } else { pixels } / ui.pixels_per_point();
        TSTransform::new((frame.center().to_vec2() - (world / 2.0 + self.pan) * scale).round(), scale)
    }
}
