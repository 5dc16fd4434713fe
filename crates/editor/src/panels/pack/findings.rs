//! The Pack page's list: each fault with its remedy, and what a refresh does to each level.

use std::sync::Arc;

use egui::{Color32, ComboBox, Label, RichText, ScrollArea, Ui};
use levelwright_core::rounded;
use levelwright_runtime::{Level, ValueChange};
use levelwright_tools::explore::{Difference, Patched};
use levelwright_tools::project::{Fault, Project, Remedy};

use super::rows_ui;
use crate::model::{Action, Command, Edit, Page};
use crate::ui::{Symbol, reading, theme, widgets};

/// Faults beyond this number are only counted, since each takes several lines.
const MAX_FAULTS: usize = 50;

/// A level's values that were set by hand, and that the tables would change.
pub(super) struct HandSet {
    pub level: Arc<Level>,
    pub values: Vec<ValueChange>,
}

pub(super) struct Findings<'a> {
    pub faults: &'a [Fault],
    pub remarks: &'a [String],
    pub patches: &'a [Patched],
    pub held: &'a [HandSet],
}

enum Row<'a> {
    Level { level: &'a Level, has_hand_set: bool },
    Trouble(&'a str),
    Measured { patch: &'a Patched, change: usize },
    Played(&'a Difference),
    HandSet(&'a ValueChange),
    Value(&'a ValueChange),
}

impl Findings<'_> {
    pub fn ui(&self, ui: &mut Ui, project: &Project, is_current: bool, actions: &mut Vec<Action>) {
        let rows = self.rows();
        if self.faults.is_empty() && self.patches.is_empty() && is_current {
            let help = "Every kept level passes its checks. Change a table or a game constant, and the levels that it reaches are listed here.";
            if rows.is_empty() && self.remarks.is_empty() {
                return widgets::hint_ui(ui, help);
            }
            ui.label(theme::note(help));
        }
        let height = ui.available_height() * if rows.is_empty() { 1.0 } else { 0.45 };
        ScrollArea::vertical().id_salt("faults").max_height(height).auto_shrink([false, true]).show(ui, |ui| {
            self.faults_ui(ui, project, actions);
        });
        rows_ui(ui, "findings", rows.len(), |ui, row| rows[row].ui(ui, actions));
    }

    fn faults_ui(&self, ui: &mut Ui, project: &Project, actions: &mut Vec<Action>) {
        for (index, Fault { sentence, remedy }) in self.faults.iter().enumerate().take(MAX_FAULTS) {
            ui.horizontal_top(|ui| warning_ui(ui, sentence, ui.visuals().warn_fg_color, Label::wrap));
            if let Some(remedy) = remedy {
                ui.indent(index, |ui| actions.extend(remedy_ui(ui, remedy, project).map(Action::from)));
            }
        }
        if self.faults.len() > MAX_FAULTS {
            ui.label(theme::note(format!("and {}", widgets::counted(self.faults.len() - MAX_FAULTS, "more fault"))));
        }
        for remark in self.remarks.iter().take(MAX_FAULTS) {
            ui.horizontal_top(|ui| warning_ui(ui, remark, ui.visuals().weak_text_color(), Label::wrap));
        }
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        for patch in self.patches {
            rows.push(Row::Level { level: &patch.after, has_hand_set: !patch.held.is_empty() });
            rows.extend(patch.troubles.iter().map(|trouble| Row::Trouble(trouble)));
            rows.extend((0..patch.changes.len()).map(|change| Row::Measured { patch, change }));
            rows.extend(patch.played().map(Row::Played));
            rows.extend(patch.held.iter().map(Row::HandSet).chain(patch.values.iter().map(Row::Value)));
        }
        for HandSet { level, values } in
            self.held.iter().filter(|held| self.patches.iter().all(|patch| patch.after.id != held.level.id))
        {
            rows.push(Row::Level { level, has_hand_set: true });
            rows.extend(values.iter().map(Row::HandSet));
        }
        rows
    }
}

fn warning_ui(ui: &mut Ui, sentence: &str, colour: Color32, fit: fn(Label) -> Label) {
    ui.add(Symbol::Warning.image(ui.ctx(), 14.0).tint(colour));
    ui.add(fit(Label::new(RichText::new(widgets::sentence(&sentence.replace('`', ""))).color(colour))));
}

fn remedy_ui(ui: &mut Ui, remedy: &Remedy, project: &Project) -> Option<Edit> {
    let (title, choices): (String, Vec<(&str, Edit)>) = match remedy {
        Remedy::Replace { slot, dangling } => {
            let replace = |to: &String| Edit::Rename {
                slot: *slot,
                list: dangling.list.key.clone(),
                from: dangling.name.clone(),
                to: to.clone(),
            };
            (
                format!("Replace {} with", dangling.name),
                dangling.list.names.iter().map(|name| (&**name, replace(name))).collect(),
            )
        }
        Remedy::Adopt { missing, kind } => {
            let slots = project.slots.iter().enumerate().filter(|(_, slot)| slot.recipe.kind() == *kind);
            let adopt = |slot| Edit::AdoptOrphans { missing: missing.clone(), slot };
            (
                if missing.is_empty() { "Use the recipe".to_owned() } else { format!("In place of {missing}, use") },
                slots.map(|(index, slot)| (&*slot.name, adopt(index))).collect(),
            )
        }
    };
    if choices.is_empty() {
        return None;
    }
    let list = |ui: &mut Ui| {
        let mut chosen = None;
        for (name, edit) in choices {
            chosen = chosen.or(ui
                .selectable_label(false, name)
                .accessible_name(format!("{title} {name}"))
                .clicked()
                .then_some(edit));
        }
        chosen
    };
    let combo = ComboBox::from_id_salt(&title).selected_text(format!("{title}…")).show_ui(ui, list);
    combo.response.accessible_name(format!("{title}…"));
    combo.inner.flatten()
}

impl Row<'_> {
    fn ui(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        match *self {
            Self::Level { level, has_hand_set } => level_ui(ui, level, has_hand_set, actions),
            Self::Trouble(trouble) => warning_ui(ui, trouble, ui.visuals().warn_fg_color, Label::truncate),
            Self::Measured { patch, change } => {
                let change = &patch.changes[change];
                let [from, to] = [change.from, change.to].map(|value| reading(value, &change.metric));
                change_ui(ui, &change.metric.label, &format!("was {from}"), &format!("now {to}"));
            }
            Self::Played(metric) => {
                let [from, to] = metric.means.map(rounded);
                let now = if metric.is_change() { format!("now {to}") } else { "no clear change".to_owned() };
                let basis = format!("{now} ({}, {} plays)", metric.interval_text(), metric.sides[0].len());
                change_ui(ui, &metric.label, &format!("was {from}"), &basis);
            }
            Self::HandSet(change) => {
                let [own, of_table] = change.texts();
                change_ui(
                    ui,
                    &change.label(),
                    &format!("stays {own}"),
                    &format!("set by hand; the tables give {of_table}"),
                );
            }
            Self::Value(change) => {
                let [from, to] = change.texts();
                change_ui(ui, &change.label(), &format!("was {from}"), &format!("now {to}"));
            }
        }
    }
}

fn level_ui(ui: &mut Ui, level: &Level, has_hand_set: bool, actions: &mut Vec<Action>) {
    if ui.link(theme::bold(&level.name)).on_hover_text("Open it").clicked() {
        actions.extend([Edit::ShowKept(level.id).into(), Command::Page(Page::Workbench).into()]);
    }
    if widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {}", level.name)).clicked() {
        actions.push(Edit::RemoveKept(level.id).into());
    }
    if has_hand_set {
        let button =
            ui.small_button("Follow the tables").accessible_name(format!("Let {} follow the tables", level.name));
        if button.on_hover_text("Forgets which values were set by hand, so that a refresh changes them too.").clicked()
        {
            actions.push(Edit::FollowTables(level.id).into());
        }
    }
}

fn change_ui(ui: &mut Ui, what: &str, before: &str, after: &str) {
    ui.add_space(18.0);
    widgets::caption_ui(ui, what, 230.0);
    widgets::caption_ui(ui, before, 120.0);
    ui.add(Label::new(after).truncate());
}
