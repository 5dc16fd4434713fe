//! The Derivation panel: the tree behind the encounter, and the rule behind any value in it.

use std::collections::BTreeSet;

use egui::{Align2, Label, Panel, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use levelwright_rpg::Step;
use levelwright_rpg::grammar::Extent;

use super::card::StepSelector;
use super::{TracedDerivation, code};
use crate::model::FrameContext;
use crate::ui::{Symbol, theme, widgets};

const ROW: f32 = 18.0;
/// A folded step's summary lists at most this many values.
const MAX_SUMMARY_VALUES: usize = 8;

#[derive(Default)]
pub(super) struct DerivationPanel {
    selected: usize,
    /// The steps whose folding differs from the default, in which only NPCs and their ancestors are open.
    toggled: BTreeSet<usize>,
    /// The index of an NPC, and which of its steps to select in the next frame.
    pub wanted: Option<(usize, StepSelector)>,
}

fn descendants(steps: &[Step], top: usize) -> impl Iterator<Item = &Step> {
    steps[top + 1..].iter().take_while(move |step| step.depth > steps[top].depth)
}

impl DerivationPanel {
    /// Returns the span of the grammar to reveal, if the designer asked for one.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        traced: Option<&TracedDerivation>,
        is_outdated: bool,
    ) -> Option<Extent> {
        let traced = traced?;
        let steps = &traced.trace.steps;
        if steps.is_empty() {
            widgets::hint_ui(ui, "The grammar gives no derivation. Its editor shows why.");
            return None;
        }
        self.selected = self.selected.min(steps.len() - 1);
        let is_sought = self.wanted.take().is_some_and(|(npc, selector)| self.seek(steps, npc, &selector));
        let width = (ui.available_width() * 0.42).max(260.0);
        widgets::side_column("derivation", width).show(ui, |ui| self.tree_ui(ui, steps, is_sought));
        let shown = context.screen.level.as_ref().and_then(|level| level.content.as_encounter());
        if context.screen.is_current
            && !is_outdated
            && traced.trace.encounter.as_ref().is_ok_and(|derived| Some(derived) != shown)
        {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "This encounter was kept under another grammar. This is what its values derive now.",
            );
        }
        rule_ui(ui, traced, &steps[self.selected])
    }

    fn is_open(&self, steps: &[Step], index: usize) -> bool {
        let is_npc = index > 0 && steps[index - 1].npc != steps[index].npc;
        (index == 0 || steps[index].npc.is_none() || is_npc) != self.toggled.contains(&index)
    }

    /// Selects a step and unfolds its ancestors. Returns whether a step was found.
    fn seek(&mut self, steps: &[Step], npc: usize, selector: &StepSelector) -> bool {
        let fits = |step: &Step| match selector {
            StepSelector::Rule(name) => step.rule.eq_ignore_ascii_case(name),
            StepSelector::Value(value) => step.value.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(value)),
        };
        let of_npc = || (0..steps.len()).filter(|&index| steps[index].npc == Some(npc));
        let Some(found) = of_npc().find(|&index| fits(&steps[index])).or(of_npc().next()) else { return false };
        let mut depth = steps[found].depth;
        for above in (0..found).rev() {
            if steps[above].depth < depth && !self.is_open(steps, above) {
                self.toggle(above);
            }
            depth = depth.min(steps[above].depth);
        }
        self.selected = found;
        true
    }

    fn toggle(&mut self, index: usize) {
        if !self.toggled.remove(&index) {
            self.toggled.insert(index);
        }
    }

    fn tree_ui(&mut self, ui: &mut Ui, steps: &[Step], scrolls: bool) {
        let (mut rows, mut folded_at) = (Vec::new(), usize::MAX);
        for (index, step) in steps.iter().enumerate() {
            if step.depth <= folded_at {
                folded_at = if self.is_open(steps, index) { usize::MAX } else { step.depth };
                rows.push(index);
            }
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().id_salt("derivation").auto_shrink(false);
        if let Some(row) = rows.iter().position(|&index| scrolls && index == self.selected) {
            area = area.vertical_scroll_offset((row as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW, rows.len(), |ui, shown| {
            rows[shown].iter().for_each(|&index| self.row_ui(ui, steps, index))
        });
    }

    fn row_ui(&mut self, ui: &mut Ui, steps: &[Step], index: usize) {
        let (step, colours, is_open) = (&steps[index], theme::colours(ui.ctx()), self.is_open(steps, index));
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        if index == self.selected || response.hovered() {
            ui.painter().rect_filled(
                row,
                4,
                if index == self.selected { ui.visuals().selection.bg_fill } else { colours.raised },
            );
        }
        let arrow = Rect::from_min_size(row.min + vec2(14.0 * step.depth.min(20) as f32, 0.0), vec2(ROW, ROW));
        let has_children = descendants(steps, index).next().is_some();
        if has_children {
            let name = format!("{} {}", if is_open { "Fold" } else { "Unfold" }, step.rule);
            let fold_button = ui.interact(arrow, response.id.with("fold"), Sense::click());
            fold_button.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            if is_open { Symbol::Down } else { Symbol::Next }.paint(ui.painter(), arrow.shrink(3.0), colours.weak);
            if fold_button.clicked() || response.double_clicked() {
                self.toggle(index);
            }
        }
        let value = step.value.clone().unwrap_or_else(|| if is_open { String::new() } else { summary(steps, index) });
        let (painter, colour) = (ui.painter_at(row), if step.pinned { colours.marker } else { colours.accent });
        let name = painter.text(arrow.right_center(), Align2::LEFT_CENTER, &step.rule, code::font(), colour);
        let colour = if step.value.is_some() { colours.text } else { colours.weak };
        painter.text(
            name.right_center() + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            &value,
            egui::FontId::proportional(12.0),
            colour,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, format!("{}: {value}", step.rule)));
        if response.clicked() {
            self.selected = index;
        }
    }
}

/// Lists the values below a step, without the fields of records.
fn summary(steps: &[Step], top: usize) -> String {
    let mut inside = usize::MAX;
    let values = descendants(steps, top).filter_map(|step| {
        let value = step.value.as_deref().filter(|_| step.depth <= inside);
        inside = if step.depth > inside { inside } else { value.map_or(usize::MAX, |_| step.depth) };
        value
    });
    values.take(MAX_SUMMARY_VALUES).collect::<Vec<_>>().join(", ")
}

fn rule_ui(ui: &mut Ui, traced: &TracedDerivation, step: &Step) -> Option<Extent> {
    let mut reveal = None;
    let header = widgets::inset(Panel::top("rule heading"), 26.0);
    header.show(ui, |ui| {
        widgets::from_right_ui(ui, |ui| {
            reveal = step
                .rule_at
                .filter(|_| ui.button("Show in the grammar").clicked())
                .map(|rule| step.alternative_at.unwrap_or(rule));
            let origin = match (step.line, step.redraws) {
                (None, _) => "It is pinned, so no rule drew it.".to_owned(),
                (Some(line), 0) if step.is_choice => format!("Made by the marked alternative, on line {line}."),
                (Some(line), 0) => format!("Made by this rule, on line {line}."),
                (Some(line), redraws) => {
                    format!("Made on line {line}, after its conditions refused {}.", widgets::counted(redraws, "draw"))
                }
            };
            widgets::from_left_ui(ui, |ui| ui.add(Label::new(origin).truncate()));
        });
    });
    ScrollArea::vertical().id_salt("rule").auto_shrink(false).show(ui, |ui| {
        if let Some(rule) = step.rule_at {
            let marked = step
                .alternative_at
                .filter(|_| step.is_choice)
                .map(|at| Extent { start: at.start - rule.start, end: at.end - rule.start });
            let job = code::highlight(ui, rule.of(traced.rulebook.text()), &[], marked);
            egui::Frame::new().fill(theme::colours(ui.ctx()).sunken).corner_radius(5).inner_margin(6).show(ui, |ui| {
                ui.take_available_width();
                ui.add(Label::new(job).wrap().selectable(true));
            });
        }
        let fields = step
            .record
            .iter()
            .filter_map(|record| record.as_object())
            .flatten()
            .map(|(key, value)| format!("{key} {value}"));
        ui.add(Label::new(theme::note(fields.collect::<Vec<_>>().join(",  "))).wrap());
    });
    reveal
}
