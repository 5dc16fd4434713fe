//! The editor for a recipe's targets, and for what the tuner may move.

use egui::{Button, DragValue, Label, ScrollArea, Ui};
use levelwright_core::{Basis, Metric, Schema, Span};
use levelwright_runtime::CellLimit;
use levelwright_tools::explore::tune::{Goal, Target};
use levelwright_tools::explore::{Freedom, MetricSet};

use crate::model::{Action, Command, FrameContext};
use crate::panels::explore::metric_choice_ui;
use crate::ui::{Symbol, metric_text, theme, widgets, worded};

/// The width that a target's band and buttons take.
const CONTROLS_WIDTH: f32 = 250.0;

/// Returns `goal` with a target on the metric `key`. A metric has only one target, so an existing one is moved.
pub(crate) fn with_target(goal: &Goal, schema: &Schema, key: String, band: Span) -> Goal {
    let mut goal = goal.clone();
    match goal.targets.iter_mut().find(|target| target.key == key) {
        Some(target) => target.band = band,
        None => {
            // One play of one level says little about a probability, so such a target applies to the mean.
            let is_rate = |metric: &Metric| {
                metric.basis == Basis::BotPlayed && metric.unit.is_empty() && band.low >= 0.0 && band.high <= 1.0
            };
            let is_mean = metric_of(schema, &key).is_some_and(|metric| is_probability(&metric) || is_rate(&metric));
            goal.targets.push(Target { key, band, is_mean });
        }
    }
    goal
}

/// Adds the choice of a new target, whose band starts around the level on screen.
pub(super) fn new_target_ui(ui: &mut Ui, context: &FrameContext, goal: &mut Goal) {
    let schema = context.recipe().schema();
    if let Some(metric) = metric_choice_ui(ui, schema, "Add a target", "New target") {
        let value = context.metric(&metric.key).unwrap_or(1.0);
        let band = if is_probability(&metric) {
            Span::new(0.6, 0.8)
        } else {
            Span::new(value.floor(), (1.25 * value).ceil().max(value.floor()))
        };
        *goal = with_target(goal, schema, metric.key, band);
    }
}

pub(super) fn list_ui(ui: &mut Ui, schema: &Schema, targets: &mut Vec<Target>) {
    ScrollArea::vertical().id_salt("targets").auto_shrink(false).show(ui, |ui| {
        targets.retain_mut(|target| {
            let Some(metric) = metric_of(schema, &target.key) else {
                return ui.horizontal(|ui| widgets::from_right_ui(ui, |ui| lost_target_ui(ui, &target.key))).inner;
            };
            // A long name gets a line of its own.
            let name = Label::new(metric_text::titled(&metric));
            let has_room = widgets::button_width(ui, name.text()) < ui.available_width() - CONTROLS_WIDTH;
            let name_ui = |ui: &mut Ui, name: Label| _ = ui.add(name.truncate()).on_hover_text(&metric.help);
            let (above, beside) = if has_room { (None, Some(name)) } else { (Some(name), None) };
            above.into_iter().for_each(|name| name_ui(ui, name));
            let row_ui = |ui: &mut Ui| {
                let stays = target_ui(ui, &metric, target);
                widgets::from_left_ui(ui, |ui| beside.into_iter().for_each(|name| name_ui(ui, name)));
                stays
            };
            ui.horizontal(|ui| widgets::from_right_ui(ui, row_ui)).inner
        });
    });
}

fn metric_of(schema: &Schema, key: &str) -> Option<Metric> {
    MetricSet::of(schema, [key]).ok()?.metrics.pop()
}

pub(super) fn label_of(schema: &Schema, target: &Target) -> String {
    metric_of(schema, &target.key).map_or(target.key.clone(), |metric| metric.label)
}

/// Formats a value of a target's metric.
pub(super) fn number_of(schema: &Schema, target: &Target, value: f64) -> String {
    metric_of(schema, &target.key)
        .map_or(levelwright_core::rounded(value), |metric| metric_text::number(value, &metric))
}

fn is_probability(metric: &Metric) -> bool {
    metric.basis == Basis::BotPlayed && metric.unit == "of 1"
}

fn stays_ui(ui: &mut Ui, name: &str) -> bool {
    !widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete the target on {name}")).clicked()
}

/// Draws a target whose metric is gone, as when its bot was deleted. The target stays, since the bot may return.
fn lost_target_ui(ui: &mut Ui, key: &str) -> bool {
    let stays = stays_ui(ui, key);
    let text = egui::RichText::new(format!("This recipe has no metric {key}")).color(ui.visuals().warn_fg_color);
    widgets::from_left_ui(ui, |ui| ui.add(Label::new(text).truncate()));
    stays
}

/// Draws a target in a right-to-left row. Returns whether the target stays.
fn target_ui(ui: &mut Ui, metric: &Metric, target: &mut Target) -> bool {
    let (name, band) = (&metric.label, &mut target.band);
    let stays = stays_ui(ui, name);
    let scope = ui.add(
        Button::new(worded(ui, if target.is_mean { "on average" } else { "each level" }))
            .min_size(egui::vec2(76.0, 0.0)),
    );
    let help = worded(ui, "Whether each level has to lie in the band, or only the mean of them all.");
    target.is_mean ^= scope.accessible_name(format!("What the target on {name} is for")).on_hover_text(help).clicked();
    let speed = (if band.high.is_finite() { band.high } else { band.low }.abs() / 200.0).max(0.002);
    let end_ui = |ui: &mut Ui, end: &mut f64, which: &str| {
        let field = DragValue::new(end)
            .speed(speed)
            .range(-1e12..=1e12)
            .clamp_existing_to_range(false)
            .custom_formatter(
                |end, _| if end.is_finite() { metric_text::number(end, metric) } else { "any".to_owned() },
            )
            .custom_parser(|typed| metric_text::parse(typed, metric))
            .update_while_editing(false);
        ui.add_sized([50.0, 20.0], field).accessible_name(format!("{name}, {which} target")).changed()
    };
    if end_ui(ui, &mut band.high, "highest") {
        band.low = band.low.min(band.high);
    }
    ui.weak("to");
    if end_ui(ui, &mut band.low, "lowest") {
        band.high = band.high.max(band.low);
    }
    stays
}

/// Adds the menu of what the tuner may move besides the unlocked ranges.
pub(super) fn freedom_ui(ui: &mut Ui, context: &FrameContext, goal: &mut Goal, actions: &mut Vec<Action>) {
    let recipe = context.recipe();
    let cells = recipe.limited_cells().filter(|(_, limit)| *limit != CellLimit::Locked).count();
    let count = goal.free.len() + cells;
    let opener = ui.button(if count == 0 { "May move".to_owned() } else { format!("May move ({count})") });
    let opener = opener.on_hover_text("Game constants and table cells stay as they are, unless you let them move.");
    let menu = egui::Popup::from_toggle_button_response(&opener);
    menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_max_width(300.0);
        let mut moves_ranges = !goal.only_free;
        ui.checkbox(&mut moves_ranges, "The unlocked ranges");
        goal.only_free = !moves_ranges;
        let cells = widgets::counted(cells, "table cell");
        ui.label(theme::note(format!("{cells} may move. The padlock beside a cell gives it a range.")));
        ui.horizontal_wrapped(|ui| {
            for (index, table) in recipe.tables().iter().enumerate().filter(|(_, table)| !table.rows.is_empty()) {
                Command::EditTable(index).control_ui(ui, context, actions, Button::new(&table.schema.label).small());
            }
        });
        ui.label(theme::note("Game constants:"));
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            let params = recipe.schema().params.iter().zip(&recipe.settings().locks);
            let constants = params.filter(|(param, lock)| param.is_game_constant && lock.is_none());
            let mut offered: Vec<(String, String)> =
                constants.map(|(param, _)| (param.key.clone(), param.full_label())).collect();
            // The project's file may free other things too, such as a whole column.
            for entry in &goal.free {
                let key = Freedom::split(entry).0;
                offered.extend(offered.iter().all(|(known, _)| known != key).then(|| (key.to_owned(), entry.clone())));
            }
            for (key, label) in offered {
                let mut is_free = goal.free.iter().any(|entry| Freedom::split(entry).0 == key);
                if ui.checkbox(&mut is_free, &label).accessible_name(format!("{label} may move")).changed() {
                    goal.free.retain(|entry| Freedom::split(entry).0 != key);
                    goal.free.extend(is_free.then_some(key));
                }
            }
        });
    });
}
