//! The waves workbench: a timeline of the waves, one of them on its lane, and the director behind them.

mod board;
mod curves;
pub(crate) mod edit;
mod groups;
mod network;
mod path;
mod play;
mod roster;
mod sandbox;
mod simulated_wave;
mod slots;
mod timeline;
mod trainer;
mod training;

use std::sync::Arc;

use egui::{Color32, DragValue, Frame, Label, Margin, Panel, Ui};
use levelwright_core::Icon;
use levelwright_defence::{Schedule, Unit};
use levelwright_runtime::Level;
use levelwright_tools::picture::waves::unit_colour;

use self::curves::CurvesPanel;
use self::edit::WaveEdit;
use self::groups::GroupsPanel;
use self::path::PathEditor;
pub(super) use self::play::WavesPlay;
use self::sandbox::Sandbox;
use self::trainer::WaveTrainer;
use self::training::TrainingPanel;
use crate::model::{Action, Edit, FrameContext, Overlay, State, Tab};
use crate::panels::play::StartPlay;
use crate::panels::view::View;
use crate::ui::{Camera, Symbol, theme, widgets};

const CURVES: Tab = Tab::of_kind("Curves");
const GROUPS: Tab = Tab::of_kind("Groups");

#[derive(Default)]
pub(super) struct WavesView {
    /// The index of the wave that is shown on the lane.
    selected: usize,
    tool: Tool,
    sandbox: Sandbox,
    path: PathEditor,
    timeline: timeline::Timeline,
    curves: CurvesPanel,
    groups: GroupsPanel,
    training: TrainingPanel,
    trainer: WaveTrainer,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Towers,
    Path,
}

impl View for WavesView {
    fn play_starter(&self) -> Option<StartPlay> {
        Some(|recipe, level, play_seed| Some(Box::new(WavesPlay::start(recipe, level, play_seed)?)))
    }

    fn overlays(&self) -> &'static [Overlay] {
        &[]
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        let Some(schedule) = level.content.as_schedule() else { return };
        self.selected = self.selected.min(schedule.waves.len() - 1);
        let frame = Frame::new().inner_margin(Margin::symmetric(10, 4));
        let height = (ui.available_height() * 0.28).clamp(124.0, 230.0);
        let timeline = widgets::inset(Panel::top("timeline"), height).frame(frame);
        timeline.show(ui, |ui| self.timeline.ui(ui, level, schedule, &mut self.selected));
        let bar = theme::panel_frame(ui).inner_margin(Margin::symmetric(10, 4));
        Panel::top("wave strip").frame(bar).show(ui, |ui| self.toolbar_ui(ui, context, schedule, actions));
        self.sandbox.ask(ui.ctx(), context, level, self.selected);
        match self.tool {
            Tool::Path => self.path.ui(ui, context, camera, actions),
            Tool::Towers => {
                let side = widgets::inset(Panel::right("roster"), 222.0).frame(theme::panel_frame(ui));
                side.show(ui, |ui| roster::ui(ui, context, &self.sandbox, actions));
                self.sandbox.ui(ui, context, camera, actions);
            }
        }
    }

    fn tabs(&self) -> &'static [Tab] {
        &[CURVES, GROUPS, Tab::TRAINING]
    }

    fn tab_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        match context.tab {
            Tab::TRAINING => self.training.ui(ui, context, &mut self.trainer, actions),
            GROUPS => self.groups.ui(ui, context, self.sandbox.simulated_wave(), actions),
            _ => self.curves.ui(ui, context, &mut self.selected, actions),
        }
    }

    fn tab_status_ui(&mut self, ui: &mut Ui, context: &FrameContext, _: &mut Vec<Action>) {
        training::status_ui(ui, context, &mut self.trainer);
    }

    fn update(&mut self, ctx: &egui::Context, state: &State) -> Option<Edit> {
        self.sandbox.poll();
        self.curves.bots.poll();
        self.trainer.update(ctx, state).map(Edit::from)
    }

    fn on_edit(&mut self) {
        self.trainer.on_edit();
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.trainer.is_busy() || self.sandbox.is_busy() || self.curves.bots.is_busy()
    }
}

impl WavesView {
    fn toolbar_ui(&mut self, ui: &mut Ui, context: &FrameContext, schedule: &Schedule, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let (mut number, count) = (self.selected + 1, schedule.waves.len());
            number -= usize::from(widgets::icon_button_ui(ui, Symbol::Previous, "Previous wave").clicked());
            let field =
                DragValue::new(&mut number).range(1..=count).speed(0.1).prefix("Wave ").suffix(format!(" of {count}"));
            ui.add(field).accessible_name("Wave on the lane");
            number += usize::from(widgets::icon_button_ui(ui, Symbol::Next, "Next wave").clicked());
            self.selected = number.clamp(1, count) - 1;
            ui.add_space(6.0);
            ui.selectable_value(&mut self.tool, Tool::Towers, "Towers")
                .on_hover_text("Click a slot to try a tower there.");
            ui.selectable_value(&mut self.tool, Tool::Path, "Path")
                .on_hover_text("Draw the lanes, and move the slots.");
            ui.add_space(6.0);
            if self.tool == Tool::Path {
                return self.path.controls_ui(ui, context, actions);
            }
            self.sandbox.controls_ui(ui);
            widgets::from_right_ui(ui, |ui| {
                let is_kept = context.screen.level.as_ref().is_some_and(|level| level.name().is_some());
                if !is_kept && widgets::unpin_all_ui(ui, context.recipe().pins.count(), "wave") {
                    actions.push(WaveEdit::UnpinAll.into());
                }
                let is_trying = context.document.now.slot().trial_towers.is_some();
                let (label, help, towers) = match is_trying {
                    true => (
                        "Bot's towers",
                        "Drops your towers, and shows what the reference defender has by this wave.",
                        None,
                    ),
                    false => (
                        "Clear towers",
                        "Empties the slots, for towers of your own. The schedule stays as it is.",
                        Some([].into()),
                    ),
                };
                if ui.button(label).on_hover_text(help).clicked() {
                    actions.push(WaveEdit::TryTowers(towers).into());
                }
                if is_trying {
                    ui.add(Label::new(theme::note("Your towers").color(theme::colours(ui.ctx()).marker)).truncate());
                }
            });
        });
    }
}

/// The colour of a spawn option, by its index. Units come first, and then subwaves.
fn colour_of(ui: &Ui, units: &[Unit], option_index: usize) -> Color32 {
    theme::colour(unit_colour(units, option_index, theme::colours(ui.ctx()).content))
}

fn symbol_of(icon: &str) -> Symbol {
    Symbol::Content(Icon::named(icon))
}

/// Shows a row such as "4 tank" for each unit whose count is not zero.
fn counts_ui(ui: &mut Ui, units: &[Unit], counts: &[u32]) {
    for (index, (unit, count)) in units.iter().zip(counts).enumerate().filter(|(_, (_, count))| **count > 0) {
        ui.horizontal(|ui| {
            ui.add(crate::ui::art::image(
                ui.ctx(),
                &unit.name,
                symbol_of(&unit.icon),
                14.0,
                colour_of(ui, units, index),
            ));
            ui.label(format!("{count} {}", unit.name));
        });
    }
}

/// Returns a phrase such as "2 leaks", with the lives that they took if that is another number.
fn leaks_phrase(leaks: u32, lives_lost: u32) -> String {
    let counted = widgets::counted(leaks as usize, "leak");
    match lives_lost {
        _ if lives_lost == leaks => counted,
        1 => format!("{counted} for 1 life"),
        _ => format!("{counted} for {lives_lost} lives"),
    }
}
