//! One parameter: its value in this level, its range, and its lock.

use egui::{Color32, Label, RichText, Sense, Ui, vec2};
use levelwright_core::{Domain, Param, Range, Span, Stream, Value};

use super::slider::{self, Moved};
use crate::model::{Action, Edit, FrameContext, Stars};
use crate::ui::filter::star_ui;
use crate::ui::{Symbol, fields, theme, widgets};

/// The offset at which a slider starts when it shares the label's line.
const LABEL_WIDTH: f32 = 84.0;
const RANGE_WIDTH: f32 = 92.0;

/// With `stars`, the row has a star to click.
pub(super) fn ui(ui: &mut Ui, context: &FrameContext, index: usize, stars: Option<&Stars>, actions: &mut Vec<Action>) {
    let (param, settings) = (&context.recipe().schema().params[index], context.recipe().settings());
    let row = Row {
        param,
        index,
        name: param.full_label(),
        value: context.screen.values[index],
        range: settings.ranges[index],
    };
    let lock = settings.locks[index].map(|lock| lock.value);
    ui.push_id(&param.key, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().button_padding = vec2(5.0, 1.0);
        if !param.is_used(&context.screen.values) {
            ui.multiply_opacity(0.5);
        }
        ui.horizontal(|ui| {
            if let Some(stars) = stars
                && star_ui(ui, stars.has(&param.key, false), &row.name)
            {
                stars.set(ui.ctx(), &param.key, !stars.has(&param.key, false));
            }
            widgets::from_right_ui(ui, |ui| row.value_ui(ui, lock, actions))
        });
        if param.domain != Domain::Seed && !row.is_plain_constant() {
            ui.horizontal(|ui| row.range_ui(ui, lock.is_some(), actions));
        }
    });
}

struct Row<'a> {
    param: &'a Param,
    index: usize,
    name: String,
    value: Value,
    range: Range,
}

impl Row<'_> {
    /// A game constant with one value has no range worth a second line.
    fn is_plain_constant(&self) -> bool {
        self.param.constant && self.range.single().is_some()
    }

    /// Draws the lock, the value and the label, from right to left.
    fn value_ui(&self, ui: &mut Ui, lock: Option<Value>, actions: &mut Vec<Action>) {
        let Self { param, index, name, .. } = self;
        if widgets::lock_ui(ui, lock.is_some(), name, "A locked value stays the same through rerolls.") {
            actions.push(Edit::SetLocked { param: *index, locked: lock.is_none() }.into());
        }
        ui.spacing_mut().interact_size.x = 62.0;
        let suffix =
            if matches!(&*param.unit, "" | "%" | "°") { param.unit.to_owned() } else { format!(" {}", param.unit) };
        let mut tweaked = match self.value {
            Value::Number(number) => {
                fields::number_ui(ui, param, number, &suffix, &format!("{name} value")).map(Value::Number)
            }
            Value::Choice(index) => fields::choice_ui(ui, param, index, &format!("{name} value")),
        };
        if param.domain == Domain::Seed
            && widgets::icon_button_ui(ui, Symbol::Dice, &format!("New {}", name.to_lowercase())).clicked()
        {
            tweaked = Some(param.draw(self.range, Stream::new(self.value.as_f64() as u32)));
        }
        if let Some(lock) = lock.filter(|&lock| lock != self.value) {
            ui.label(
                RichText::new(format!("locked at {}", param.write(lock))).small().color(ui.visuals().warn_fg_color),
            );
        }
        let label = widgets::from_left_ui(ui, |ui| {
            let (start, room) = (ui.cursor().left(), ui.available_width());
            let label = ui.add(Label::new(&param.label).truncate().sense(Sense::CLICK));
            if self.is_plain_constant() && room > LABEL_WIDTH.max(label.rect.width()) + 44.0 {
                ui.add_space((start + LABEL_WIDTH - ui.cursor().left()).max(0.0));
                if let Some(Moved::Value(number)) =
                    slider::ui(ui, param, None, self.value.as_f64(), lock.is_some(), name)
                {
                    tweaked = Some(Value::Number(number));
                }
            }
            label
        });
        actions.extend(tweaked.map(|value| Edit::Tweak { param: *index, value }.into()));
        label.context_menu(|ui| self.menu_ui(ui, actions));
        label.on_hover_ui(|ui| {
            ui.label(theme::bold(name));
            ui.label(&param.help);
            let constant = if param.is_game_constant { " A game constant." } else { "" };
            ui.label(theme::note(format!("{} takes {}.{constant} Right-click for more.", param.key, param.allowed())));
        });
    }

    fn menu_ui(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let narrow = ("Narrow the range to this value", Range::only(self.value));
        let widen = ("Draw from everything allowed", self.param.domain.limits());
        let reset = self.param.cell.is_none().then_some(("Reset the range", self.param.default));
        for (label, range) in [narrow, widen].into_iter().chain(reset) {
            if ui.add_enabled(range != self.range, egui::Button::new(label)).clicked() {
                actions.push(Edit::SetRange { param: self.index, range }.into());
            }
        }
        if ui.button("Copy the key").clicked() {
            ui.copy_text(self.param.key.clone());
        }
    }

    fn range_ui(&self, ui: &mut Ui, is_locked: bool, actions: &mut Vec<Action>) {
        let changed = match self.range {
            Range::Among(subset) => {
                ui.label(theme::note("Draws from"));
                fields::subset_ui(ui, self.param, subset, &self.name)
            }
            Range::Span(span) => self.span_ui(ui, span, is_locked, actions),
        };
        actions.extend(changed.map(|range| Edit::SetRange { param: self.index, range }.into()));
    }

    fn span_ui(&self, ui: &mut Ui, span: Span, is_locked: bool, actions: &mut Vec<Action>) -> Option<Range> {
        let Self { param, name, .. } = self;
        let style = ui.style_mut();
        style.drag_value_text_style = egui::TextStyle::Small;
        style.spacing.interact_size = vec2(20.0, 16.0);
        style.spacing.button_padding = vec2(2.0, 0.0);
        style.spacing.item_spacing.x = 1.0;
        style.visuals.widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        style.visuals.widgets.inactive.fg_stroke.color = style.visuals.weak_text_color();

        let (low, high, moved) = widgets::from_right_ui(ui, |ui| {
            let end = ui.cursor().right();
            let high = fields::number_ui(ui, param, span.high, "", &format!("{name} most"));
            ui.label(theme::note("to"));
            let low = fields::number_ui(ui, param, span.low, "", &format!("{name} least"));
            // The padding keeps the slider's length constant while the numbers change in width.
            ui.add_space((RANGE_WIDTH - (end - ui.cursor().right())).max(0.0));
            (low, high, slider::ui(ui, param, Some(span), self.value.as_f64(), is_locked, name))
        });
        match moved.or(low.map(Moved::Low)).or(high.map(Moved::High))? {
            Moved::Low(low) => Some(fields::with_low(span, low)),
            Moved::High(high) => Some(fields::with_high(span, high)),
            Moved::Value(number) => {
                actions.push(Edit::Tweak { param: self.index, value: Value::Number(number) }.into());
                None
            }
        }
    }
}
