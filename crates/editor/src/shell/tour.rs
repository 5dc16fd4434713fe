//! A short tour of the window, which is offered at the first start. The editor stays usable during the tour.

use egui::{Align2, Area, Id, Key, Label, LayerId, Order, Rect, Stroke, StrokeKind, Ui, vec2};

use crate::ui::{theme, widgets};

/// Where the parts of a workbench are in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Regions {
    pub top_bar: Rect,
    pub parameters: Rect,
    pub canvas: Rect,
    pub metrics: Rect,
    pub tools: Rect,
}

struct Step {
    title: &'static str,
    text: &'static str,
    region: fn(&Regions) -> Rect,
    /// The side of the canvas on which the card goes.
    side: Align2,
}

const STEPS: [Step; 5] = [
    Step {
        title: "This is one level",
        text: "Press R to reroll it, P to play it, and K to keep it. Ctrl+Z undoes anything.",
        region: |regions| regions.canvas,
        side: Align2::RIGHT_BOTTOM,
    },
    Step {
        title: "The recipe makes them",
        text: "Drag a round knob to change this level. Drag the handles under it to change the range that all levels draw from. A lock keeps a value through rerolls.",
        region: |regions| regions.parameters,
        side: Align2::LEFT_CENTER,
    },
    Step {
        title: "Every change is measured",
        text: "Each histogram shows many levels of the recipe, with this one marked. Click a bar to open a level, or drag across it to set a target.",
        region: |regions| regions.metrics,
        side: Align2::RIGHT_CENTER,
    },
    Step {
        title: "Bots play everything",
        text: "Playtest shows how each bot fares, and replays any play. Tune moves the ranges until the levels meet your targets.",
        region: |regions| regions.tools,
        side: Align2::CENTER_BOTTOM,
    },
    Step {
        title: "Then ship it",
        text: "Every workbench works this way. Pack exports what you kept for your game. Ctrl+K finds any command, and F1 explains the words.",
        region: |regions| regions.top_bar,
        side: Align2::CENTER_TOP,
    },
];

#[derive(Clone, Copy, Default)]
pub(crate) enum Tour {
    #[default]
    Over,
    Offered,
    At(usize),
}

fn seen_id() -> Id {
    Id::unique("tour seen")
}

impl Tour {
    /// The tour is offered at each start until it has been taken or skipped.
    pub fn on_starting(ctx: &egui::Context) -> Self {
        if ctx.data_mut(|data| data.get_persisted(seen_id())) == Some(true) { Self::Over } else { Self::Offered }
    }

    pub fn ui(&mut self, ctx: &egui::Context, regions: &Regions) {
        let (colours, step) = match *self {
            Self::Over => return,
            Self::Offered => (theme::colours(ctx), None),
            Self::At(index) => (theme::colours(ctx), Some(&STEPS[index])),
        };
        if let Some(step) = step {
            let (painter, highlight) =
                (ctx.layer_painter(LayerId::new(Order::Middle, seen_id())), (step.region)(regions));
            let dimming = Stroke::new(ctx.content_rect().size().max_elem(), colours.sunken.gamma_multiply(0.6));
            painter.rect_stroke(highlight, 0, dimming, StrokeKind::Outside);
            painter.rect_stroke(highlight, 4, Stroke::new(2.0, colours.accent), StrokeKind::Inside);
        }
        let side = step.map_or(Align2::RIGHT_BOTTOM, |step| step.side);
        let card = Area::new(Id::unique("tour")).order(Order::Foreground).pivot(side);
        card.fixed_pos(side.pos_in_rect(&regions.canvas.shrink(14.0))).show(ctx, |ui| {
            theme::banner_frame(ui, colours.accent).inner_margin(12).show(ui, |ui| self.card_ui(ui, step));
        });
    }

    fn card_ui(&mut self, ui: &mut Ui, step: Option<&Step>) {
        ui.set_width(270.0);
        ui.heading(step.map_or("Welcome to Levelwright", |step| step.title));
        let welcome = "This is a sample project to try things on. The tour of it takes a minute.";
        ui.add(Label::new(crate::ui::system::with_own_keys(ui.ctx(), step.map_or(welcome, |step| step.text))).wrap());
        ui.add_space(4.0);
        let (label, next) = match *self {
            Self::At(index) if index + 1 == STEPS.len() => ("Done", Self::Over),
            Self::At(index) => ("Next", Self::At(index + 1)),
            _ => ("Take the tour", Self::At(0)),
        };
        ui.allocate_ui_with_layout(vec2(270.0, 22.0), egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let goes_on = ui.add(widgets::primary_button(ui, None, label)).clicked();
            let skips = !matches!(next, Self::Over) && ui.button("Skip the tour").clicked()
                || ui.input(|input| input.key_pressed(Key::Escape));
            if let Self::At(index) = *self {
                widgets::from_left_ui(ui, |ui| ui.label(theme::note(format!("{} of {}", index + 1, STEPS.len()))));
            }
            if goes_on || skips {
                *self = if skips { Self::Over } else { next };
                ui.data_mut(|data| data.insert_persisted(seen_id(), true));
                ui.ctx().request_repaint();
            }
        });
    }
}
