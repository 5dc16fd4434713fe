//! A short tour of the window, which the start screen offers. The editor stays usable during the tour.

use egui::{Align2, Area, Id, Key, Label, LayerId, Order, Rect, Stroke, StrokeKind, Ui, vec2};

use crate::ui::{system, theme, widgets};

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
}

const STEPS: [Step; 5] = [
    Step {
        title: "This is one level",
        text: "Press R to reroll it, P to play it, and K to keep it. Ctrl+Z undoes anything.",
        region: |regions| regions.canvas,
    },
    Step {
        title: "The recipe makes them",
        text: "Drag a round knob to change this level, and the handles under it to change the range that all levels draw from. All shows the other parameters.",
        region: |regions| regions.parameters,
    },
    Step {
        title: "Every change is measured",
        text: "Each histogram shows many levels of the recipe, with this one marked. Click a bar to open a level, or drag across it to set a target.",
        region: |regions| regions.metrics,
    },
    Step {
        title: "Bots play everything",
        text: "Each question down here opens the panels that answer it. The bots play your levels, and Tune moves the ranges until they meet your targets.",
        region: |regions| regions.tools,
    },
    Step {
        title: "Then ship it",
        text: "Every workbench works this way. Pack exports what you kept for your game. Ctrl+K finds any command, and F1 explains the words.",
        region: |regions| regions.top_bar,
    },
];

#[derive(Clone, Copy, Default)]
pub(crate) enum Tour {
    #[default]
    Over,
    At(usize),
}

/// The card keeps one size and one place, so that its button stays under the pointer.
const CARD_SIZE: egui::Vec2 = vec2(330.0, 116.0);

impl Tour {
    pub fn ui(&mut self, ctx: &egui::Context, regions: &Regions) {
        let Self::At(index) = *self else { return };
        let (colours, highlight) = (theme::colours(ctx), (STEPS[index].region)(regions));
        let painter = ctx.layer_painter(LayerId::new(Order::Middle, Id::unique("dimming")));
        let dimming = Stroke::new(ctx.content_rect().size().max_elem(), colours.sunken.gamma_multiply(0.6));
        painter.rect_stroke(highlight, 0, dimming, StrokeKind::Outside);
        painter.rect_stroke(highlight, 4, Stroke::new(2.0, colours.accent), StrokeKind::Inside);
        let card = Area::new(Id::unique("tour")).order(Order::Foreground).pivot(Align2::RIGHT_BOTTOM);
        card.fixed_pos(regions.canvas.shrink(14.0).right_bottom()).show(ctx, |ui| {
            theme::banner_frame(ui, colours.accent).inner_margin(12).show(ui, |ui| self.card_ui(ui, index));
        });
    }

    fn card_ui(&mut self, ui: &mut Ui, index: usize) {
        ui.set_width(CARD_SIZE.x);
        ui.vertical(|ui| {
            ui.set_min_height(CARD_SIZE.y - 26.0);
            ui.heading(STEPS[index].title);
            ui.add(Label::new(system::with_own_keys(ui.ctx(), STEPS[index].text)).wrap());
        });
        let is_last = index + 1 == STEPS.len();
        ui.allocate_ui_with_layout(vec2(CARD_SIZE.x, 22.0), egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let goes_on = ui.add(widgets::primary_button(ui, None, if is_last { "Done" } else { "Next" })).clicked();
            let skips =
                !is_last && ui.button("Skip the tour").clicked() || ui.input(|input| input.key_pressed(Key::Escape));
            widgets::from_left_ui(ui, |ui| ui.label(theme::note(format!("{} of {}", index + 1, STEPS.len()))));
            if goes_on || skips {
                *self = if skips || is_last { Self::Over } else { Self::At(index + 1) };
                ui.ctx().request_repaint();
            }
        });
    }
}
