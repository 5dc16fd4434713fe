//! Drawing a rhythm or a curve across a campaign's stages.

use egui::{Align2, Pos2, Rangef, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2};
use levelwright_core::{Span, rounded};
use levelwright_runtime::{Intensity, Plan, StagePlan};

use crate::ui::theme;

/// The height of each intensity's band, in points.
pub(super) const BAND: f32 = 18.0;

/// The pointer's start and end in this frame, while it draws on `response`.
fn stroke_of(ui: &Ui, response: &egui::Response) -> Option<[Pos2; 2]> {
    let at = response.interact_pointer_pos().filter(|_| response.is_pointer_button_down_on() || response.clicked())?;
    Some([at - if response.dragged() { ui.input(|input| input.pointer.delta()) } else { egui::Vec2::ZERO }, at])
}

/// The height at which a stroke crosses a column. A quick stroke crosses several in one frame.
fn crossing([from, to]: [Pos2; 2], column: Rangef) -> Option<f32> {
    let share = (column.center() - from.x) / (to.x - from.x);
    if column.expand(3.0).contains(to.x) {
        Some(to.y)
    } else {
        (0.0..=1.0).contains(&share).then(|| egui::lerp(from.y..=to.y, share))
    }
}

pub(super) fn rhythm_ui(ui: &mut Ui, plan: &mut Plan, rect: Rect, column: &dyn Fn(usize) -> Rangef) {
    let colours = theme::colours(ui.ctx());
    let response = ui.interact(rect, ui.scope_id().with("rhythm"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Rhythm"));
    let stroke = stroke_of(ui, &response);
    for (index, stage) in plan.stages.iter_mut().enumerate() {
        if let Some(y) = stroke.and_then(|stroke| crossing(stroke, column(index))).filter(|_| stage.locked.is_none()) {
            stage.intensity = Intensity::of_rank(f64::from((rect.bottom() - y) / rect.height()));
        }
        for (band, &intensity) in Intensity::ALL.iter().enumerate() {
            let bottom = rect.bottom() - band as f32 * BAND;
            let cell = Rect::from_x_y_ranges(column(index), bottom - BAND + 2.0..=bottom);
            let is_hovered =
                response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) && stage.locked.is_none();
            let tint =
                colours.panel.lerp_to_gamma(colours.intensities[band], if stage.locked.is_some() { 0.3 } else { 0.6 });
            let is_set = stage.intensity == intensity;
            ui.painter().rect_filled(
                cell,
                3,
                if is_set {
                    tint
                } else if is_hovered {
                    colours.hovered
                } else {
                    colours.sunken
                },
            );
            if is_set || is_hovered {
                ui.painter().text(
                    cell.center(),
                    Align2::CENTER_CENTER,
                    intensity.name(),
                    theme::small_font(),
                    colours.text,
                );
            }
        }
    }
    response.on_hover_text("Click or drag to draw the rhythm.");
}

/// The number of each stage that a curve sets.
#[derive(Clone, Copy)]
pub(super) enum Curve {
    Difficulty,
    /// `usual` is the span within which most of the recipe's levels lie.
    Target {
        usual: Option<Span>,
    },
}

impl Curve {
    fn of(self, stage: &StagePlan) -> Option<f64> {
        match self {
            Self::Difficulty => Some(stage.difficulty),
            Self::Target { .. } => stage.target,
        }
    }

    pub fn scale(self, plan: &Plan) -> Span {
        let values = plan.stages.iter().filter_map(|stage| self.of(stage));
        let least = match self {
            Self::Difficulty => Span::new(0.5, 2.0),
            Self::Target { usual: Some(Span { low, high }) } => {
                let room = 0.25 * (high - low);
                Span::new(if low >= 0.0 { (low - room).max(0.0) } else { low - room }, high + room)
            }
            Self::Target { usual: None } => {
                values.clone().next().map_or(Span::new(0.0, 1.0), |first| Span::new(first, first))
            }
        };
        let scale = values.fold(least, Span::including);
        if scale.width() > 0.0 { scale } else { Span::new(scale.low, scale.low + scale.low.abs().max(1.0)) }
    }

    pub fn ui(self, ui: &mut Ui, plan: &mut Plan, rect: Rect, column: &dyn Fn(usize) -> Rangef) {
        let (name, help) = match self {
            Self::Difficulty => ("Difficulty curve", "Click or drag to draw the difficulty. The line marks 1."),
            Self::Target { .. } => (
                "Target curve",
                "Click or drag to draw the curve. Eight in ten of the recipe's levels lie in the lighter band.",
            ),
        };
        let (colours, response) =
            (theme::colours(ui.ctx()), ui.interact(rect, ui.scope_id().with("curve"), Sense::CLICK | Sense::DRAG));
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        // The scale follows the curve and the recipe's levels, but never while the pointer draws on it.
        let held = ui.data(|data| data.get_temp(response.id)).filter(|_| response.is_pointer_button_down_on());
        let scale: Span = held.unwrap_or_else(|| self.scale(plan));
        ui.data_mut(|data| data.insert_temp(response.id, scale));
        let (inner, area) = (rect.y_range().shrink(6.0), rect.with_max_x(rect.right() - 6.0));
        let y_of = |value: f64| inner.max - ((value - scale.low) / scale.width()) as f32 * inner.span();
        ui.painter().rect_filled(area, 4, colours.sunken);
        let marks = match self {
            Self::Difficulty => {
                ui.painter().hline(area.x_range(), y_of(1.0), Stroke::new(1.0, colours.hovered));
                vec![scale.low, 1.0, scale.high]
            }
            Self::Target { usual } => {
                let band = usual.map(|usual| Rect::from_x_y_ranges(area.x_range(), y_of(usual.high)..=y_of(usual.low)));
                if let Some(band) = band {
                    ui.painter().rect_filled(band, 0, colours.accent.gamma_multiply(0.1));
                }
                vec![scale.low, scale.high]
            }
        };
        for value in marks {
            let at = pos2(ui.clip_rect().left().max(rect.left()) + 4.0, y_of(value));
            ui.painter().text(at, Align2::LEFT_CENTER, rounded(value), egui::FontId::proportional(9.5), colours.weak);
        }
        let (stroke, mut points) = (stroke_of(ui, &response), Vec::new());
        for (index, stage) in plan.stages.iter_mut().enumerate() {
            if let Some(y) =
                stroke.and_then(|stroke| crossing(stroke, column(index))).filter(|_| stage.locked.is_none())
            {
                let drawn = scale.low + f64::from((inner.max - y) / inner.span()) * scale.width();
                match self {
                    Self::Difficulty => stage.difficulty = scale.clamp((drawn * 20.0).round() / 20.0),
                    Self::Target { .. } => stage.target = Some(scale.clamp(Plan::rounded_target(drawn, scale))),
                }
            }
            points.extend(self.of(stage).map(|value| pos2(column(index).center(), y_of(value))));
        }
        ui.painter().line(points.clone(), Stroke::new(2.0, colours.accent));
        for point in points {
            ui.painter().circle(point, 4.0, colours.text, Stroke::new(1.5, colours.accent));
        }
        response.on_hover_text(help);
    }
}
