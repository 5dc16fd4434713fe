//! Counts where the bots went and where they died, by the location numbers that each kind defines.

use levelwright_core::Trail;
use std::collections::BTreeMap;

use egui::{Align2, Color32, Pos2, Rect, Stroke, Ui, UiBuilder, vec2};
use levelwright_runtime::Level;

use crate::model::{FrameContext, Overlay};
use crate::ui::{theme, widgets};

#[derive(Default)]
pub(crate) struct Heat {
    pub source: Option<Source>,
    pub visits: BTreeMap<u32, u32>,
    pub deaths: BTreeMap<u32, u32>,
    plays: usize,
}

/// The plays from which the counts were taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Source {
    revision: u64,
    plays: usize,
    bot: Option<usize>,
}

impl Heat {
    pub fn update(&mut self, context: &FrameContext, level: &Level) {
        let tested = context.tester.of(level).filter(|_| context.overlays.iter().any(|overlay| overlay.is_heat_map()));
        let source = tested.map(|tested| {
            let bots = tested.recipe.schema().play.iter().flat_map(|info| &info.bots);
            let bot = bots.into_iter().position(|name| Some(name) == context.heat_bot.as_ref());
            Source { revision: tested.revision, plays: tested.plays.len(), bot }
        });
        if source == self.source {
            return;
        }
        *self = Self { source, ..Self::default() };
        for trail in self.trails(context, level) {
            trail.visits.iter().for_each(|&location| *self.visits.entry(location).or_default() += 1);
            trail.deaths.iter().for_each(|&location| *self.deaths.entry(location).or_default() += 1);
            self.plays += 1;
        }
    }

    /// Returns the trails that the counts are taken from.
    pub fn trails<'a>(&self, context: &'a FrameContext, level: &Level) -> impl Iterator<Item = &'a Trail> + use<'a> {
        let plays = self.source.zip(context.tester.of(level)).into_iter().flat_map(|(source, tested)| {
            tested.plays.iter().filter(move |play| source.bot.is_none_or(|bot| bot == play.bot))
        });
        plays.map(|play| &play.played.trail)
    }

    /// Draws a caption that says whose plays these are, and what the colours mean.
    pub fn caption_ui(&self, ui: &mut Ui, canvas: Rect, context: &FrameContext) {
        let Some(source) = self.source else { return };
        let colours = theme::colours(ui.ctx());
        let mut ui = ui.new_child(UiBuilder::new().max_rect(canvas.shrink(6.0)));
        ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
        ui.spacing_mut().interact_size.y = 14.0;
        egui::Frame::new().fill(colours.panel.gamma_multiply(0.9)).corner_radius(5).inner_margin(5).show(
            &mut ui,
            |ui| {
                let who = context.heat_bot.as_deref().filter(|_| source.bot.is_some()).unwrap_or("every bot");
                ui.label(theme::note(format!("Bot-played: {} by {who}", widgets::counted(self.plays, "play"))));
                if context.overlays.contains(&Overlay::Movement) {
                    ui.horizontal(|ui| {
                        let (rect, _) = ui.allocate_exact_size(vec2(40.0, 8.0), egui::Sense::hover());
                        for step in 0..5 {
                            let swatch =
                                Align2::LEFT_TOP.anchor_size(rect.min + vec2(8.0 * step as f32, 0.0), vec2(8.0, 8.0));
                            ui.painter().rect_filled(swatch, 0, movement_colour(colours, (step as f32 + 0.5) / 4.5));
                        }
                        ui.label(theme::note("less to more time"));
                    });
                }
                if context.overlays.contains(&Overlay::Fights) {
                    ui.label(theme::note("In each room, a play's mean time and damage, and the share that die"));
                }
                if context.overlays.contains(&Overlay::Deaths) {
                    ui.horizontal(|ui| {
                        let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
                        paint_cross(ui.painter(), rect.center(), 3.5, colours);
                        ui.label(theme::note(format!("deaths: {}", self.deaths.values().sum::<u32>())));
                    });
                }
            },
        );
    }

    /// Shows the totals for the locations that `is_here` selects.
    pub fn details_ui(&self, ui: &mut Ui, is_here: impl Fn(u32) -> bool) {
        let count = |counts: &BTreeMap<u32, u32>| {
            counts.iter().filter(|&(&location, _)| is_here(location)).map(|(_, count)| count).sum::<u32>()
        };
        if count(&self.visits) + count(&self.deaths) > 0 {
            let share = 100.0 * count(&self.visits) as f32 / self.visits.values().sum::<u32>().max(1) as f32;
            ui.weak(format!("Bot-played: {share:.1}% of the time is spent here. Deaths: {}", count(&self.deaths)));
        }
    }
}

pub(crate) fn movement_colour(colours: &theme::Colours, heat: f32) -> Color32 {
    colours.series[2].lerp_to_gamma(colours.series[4], heat * heat).gamma_multiply(0.1 + 0.75 * heat)
}

pub(crate) fn paint_cross(painter: &egui::Painter, centre: Pos2, radius: f32, colours: &theme::Colours) {
    for (width, colour) in [(radius * 0.5 + 2.5, colours.sunken), (radius * 0.5, colours.text)] {
        for arm in [vec2(radius, radius), vec2(radius, -radius)] {
            painter.line_segment([centre - arm, centre + arm], Stroke::new(width, colour));
        }
    }
}
