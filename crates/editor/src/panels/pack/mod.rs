//! The Pack page: the faults that block an export, what a refresh would do, and what changed since the last export.

mod findings;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{CentralPanel, Id, Label, Panel, ScrollArea, Ui};
use levelwright_core::Cancel;
use levelwright_runtime::{LevelId, Recipe};
use levelwright_tools::explore::Patched;
use levelwright_tools::pack::{Destination, Differences, Strictness};
use levelwright_tools::project::{Fault, KeptLevels, PackSettings, Project, Scope};

use self::findings::{Findings, HandSet};
use crate::model::{Action, Document, Edit, FrameContext, Query};
use crate::ui::{Symbol, fields, theme, widgets};

/// The parts of a project that go into a pack. The levels previewed in recipe slots are not among them.
#[derive(Clone, PartialEq)]
struct PackContents {
    kept: KeptLevels,
    recipes: Vec<(String, Recipe)>,
}

#[derive(Default)]
pub(crate) struct PackPage {
    stale: Query<PackContents, Arc<BTreeSet<LevelId>>>,
    /// The input is the project, the export folder and the number of exports so far.
    review: Query<(Project, PathBuf, usize), Review>,
    allows_faults: bool,
    /// The last refresh's changes, which stay listed as long as the kept levels match them.
    refreshed: Vec<Patched>,
}

struct Review {
    patches: Vec<Patched>,
    /// These faults and any stale levels block the export.
    faults: Vec<Fault>,
    remarks: Vec<String>,
    /// The levels that are not stale, and have values set by hand that differ from the tables'.
    held: Vec<HandSet>,
    differences: Differences,
}

impl Review {
    fn of(project: &Project, destination: &Destination, read_errors: Vec<String>, cancel: &Cancel) -> Self {
        let (review, (patches, unrefreshed)) = (project.review(Scope::Pack, cancel), project.patches(cancel));
        let of_folder =
            destination.check().err().map(|error| error.to_string()).or_else(|| destination.lost_levels(project));
        let held = project.kept.levels().iter().filter_map(|level| {
            let values = project.recipe_of(level).filter(|_| !level.hand_set.is_empty())?.blocked_changes(level);
            let is_listed = patches.iter().any(|patch| patch.after.id == level.id);
            (!values.is_empty() && !is_listed).then(|| HandSet { level: level.clone(), values })
        });
        Self {
            held: held.collect(),
            faults: read_errors
                .into_iter()
                .chain(of_folder)
                .chain(unrefreshed)
                .map(Fault::from)
                .chain(review.faults)
                .collect(),
            remarks: review.remarks,
            differences: Differences::of(project, &destination.folder, cancel),
            patches,
        }
    }
}

/// Returns the destination that the project's settings give its pack.
pub(crate) fn destination_of(document: &Document) -> Destination {
    Destination { folder: folder_of(document), source: document.on_disk.clone() }
}

fn folder_of(document: &Document) -> PathBuf {
    document.folder().join(document.now.project.pack.folder.trim())
}

impl PackPage {
    pub fn update(&mut self, ctx: &egui::Context, project: &Project) {
        self.review.poll();
        self.stale.poll();
        if ctx.dragged_id().is_none() {
            let recipes = project.slots.iter().map(|slot| (slot.name.clone(), slot.recipe.clone())).collect();
            self.stale.ask(ctx, PackContents { kept: project.kept.clone(), recipes }, || {
                let project = project.clone();
                move |cancel: &_| project.stale(cancel).into()
            });
        }
    }

    pub fn forget_input(&mut self) {
        self.review.forget_input();
    }

    pub fn stale(&self) -> Arc<BTreeSet<LevelId>> {
        self.stale.answer.clone().unwrap_or_default()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.stale.is_busy() || self.review.is_busy()
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, exports: usize, actions: &mut Vec<Action>) {
        let (project, folder) = (&context.document.now.project, folder_of(context.document));
        self.review.ask(ui.ctx(), (project.clone(), folder.clone(), exports), || {
            let (project, destination, read_errors) =
                (project.clone(), destination_of(context.document), context.document.read_errors.clone());
            move |cancel: &Cancel| Review::of(&project, &destination, read_errors, cancel)
        });
        self.refreshed.retain(|patch| project.kept.get(patch.after.id) == Some(&patch.after));
        let frame = theme::panel_frame(ui);
        Panel::left("pack settings").frame(frame).resizable(false).exact_size(300.0).show(ui, |ui| {
            settings_ui(ui, &project.pack, &folder, actions);
            ui.separator();
            let room_for_export = 130.0;
            let list = ScrollArea::vertical().id_salt("ticks").max_height(ui.available_height() - room_for_export);
            list.auto_shrink([false, true]).show(ui, |ui| ticks_ui(ui, project, actions));
            ui.separator();
            self.export_ui(ui, context, actions);
        });
        let (is_current, review) = (!self.review.is_busy(), self.review.answer.as_ref());
        Panel::right("pack changes").frame(frame).default_size(330.0).show(ui, |ui| {
            ui.multiply_opacity(if is_current { 1.0 } else { 0.45 });
            review.into_iter().for_each(|review| differences_ui(ui, &review.differences));
            ui.take_available_space();
        });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            let Some(Review { patches, faults, remarks, held, .. }) = review else {
                return widgets::hint_ui(ui, "Checking every level…");
            };
            ui.horizontal(|ui| {
                ui.label(theme::bold(match (patches.len(), self.refreshed.len()) {
                    _ if !is_current => "Checking every level…".to_owned(),
                    (0, _) if !faults.is_empty() => {
                        format!("{} to mend before export", widgets::counted(faults.len(), "fault"))
                    }
                    (0, 0) => "No level is stale".to_owned(),
                    (0, count) => format!("Refreshed {}", widgets::counted(count, "level")),
                    (count, _) => format!("{}, and what a refresh would do", widgets::counted(count, "stale level")),
                }));
                let refresh = widgets::primary_button(ui, None, "Refresh");
                if !patches.is_empty() && ui.add_enabled(is_current, refresh).clicked() {
                    actions.push(Edit::ReplaceKept(patches.iter().map(|patch| patch.after.clone()).collect()).into());
                    self.refreshed.clone_from(patches);
                }
            });
            let patches = if patches.is_empty() { &self.refreshed } else { patches };
            // The findings describe an older project until the check is done, so they are disabled.
            ui.add_enabled_ui(is_current, |ui| {
                Findings { faults, remarks, patches, held }.ui(ui, project, is_current, actions)
            });
        });
    }

    fn export_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let project = &context.document.now.project;
        let levels = (project.kept.levels().iter().filter(|level| project.ships(level)).count(), "kept level");
        let recipes = (project.slots.iter().filter(|slot| slot.is_ticked).count(), "recipe");
        let campaigns = (project.slots.iter().filter(|slot| project.ships_campaign(slot)).count(), "campaign");
        let parts = [levels, campaigns, recipes].into_iter().filter(|&(count, _)| count > 0);
        let parts = Vec::from_iter(parts.map(|(count, noun)| widgets::counted(count, noun)));
        ui.label(match parts.is_empty() {
            true => "It holds nothing, since no recipe is ticked.".to_owned(),
            false => format!("It holds {}.", levelwright_tools::project::listed(&parts, parts.len())),
        });
        let is_unnumbered_patch = |Review { differences, .. }: &Review| {
            differences.version_before.as_ref() == Some(&project.pack.version)
                && [&differences.added, &differences.changed, &differences.removed].iter().any(|list| !list.is_empty())
        };
        if self.review.answer.as_ref().is_some_and(is_unnumbered_patch) {
            let text = "The pack has changed, and its version has not.";
            ui.add(Label::new(theme::note(text).color(ui.visuals().warn_fg_color)).wrap());
        }
        let has_faults = !context.document.read_errors.is_empty()
            || self.review.answer.as_ref().is_some_and(|review| {
                !review.faults.is_empty() || review.patches.iter().any(|patch| project.ships(&patch.after))
            });
        self.allows_faults &= has_faults;
        if has_faults {
            ui.checkbox(&mut self.allows_faults, "Export despite the faults");
        }
        if context.is_exporting_pack {
            ui.horizontal(|ui| {
                ui.label("Exporting…");
                let stop = ui
                    .button("Stop")
                    .on_hover_text("Once an earlier pack is being replaced, the export goes on to the end.");
                actions.extend(stop.clicked().then_some(Action::StopExportingPack));
            });
            return;
        }
        let button = widgets::primary_button(ui, Some(Symbol::Export), "Export the pack");
        if ui.add_enabled(!context.is_file_busy && (!has_faults || self.allows_faults), button).clicked() {
            actions.push(Action::ExportPack(if self.allows_faults {
                Strictness::AllowFaults
            } else {
                Strictness::RefuseFaults
            }));
        }
    }
}

fn settings_ui(ui: &mut Ui, settings: &PackSettings, folder: &std::path::Path, actions: &mut Vec<Action>) {
    let mut changed = settings.clone();
    for (label, text) in
        [("Name", &mut changed.name), ("Version", &mut changed.version), ("Folder", &mut changed.folder)]
    {
        ui.horizontal(|ui| {
            widgets::caption_ui(ui, label, 56.0);
            let typed = fields::text_field_ui(
                ui,
                Id::unique(("pack", label)),
                text,
                200.0,
                &format!("The pack's {}", label.to_lowercase()),
            );
            typed.filter(|typed| !typed.trim().is_empty()).into_iter().for_each(|typed| *text = typed);
        });
    }
    ui.horizontal(|ui| {
        actions.extend(ui.button("Choose…").clicked().then_some(Action::ChoosePackFolder));
        ui.add(Label::new(theme::note(folder.display().to_string())).truncate());
    });
    ui.checkbox(&mut changed.json, "JSON too, for Unity");
    ui.checkbox(&mut changed.maps, "Tiled maps and glTF scenes too");
    ui.checkbox(&mut changed.on_save, "Export whenever the project is saved")
        .on_hover_text("A running game that watches its pack then shows each change that you save.");
    actions.extend((changed != *settings).then(|| Edit::SetPack(changed).into()));
}

fn ticks_ui(ui: &mut Ui, project: &Project, actions: &mut Vec<Action>) {
    ui.label(theme::bold("Recipes in the pack"));
    let mut kept = vec![0; project.slots.len()];
    project.kept.levels().iter().filter_map(|level| project.slot_of(level)).for_each(|slot| kept[slot] += 1);
    for (index, slot) in project.slots.iter().enumerate() {
        ui.horizontal(|ui| {
            let mut is_ticked = slot.is_ticked;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            let tick = ui.checkbox(&mut is_ticked, &slot.name).accessible_name(format!("Pack {}", slot.name));
            actions.extend(tick.changed().then(|| Edit::Tick { slot: index, is_ticked }.into()));
            widgets::from_right_ui(ui, |ui| ui.label(theme::note(widgets::counted(kept[index], "kept level"))));
        });
    }
}

/// Draws only the visible rows, so the list can be of any length.
fn rows_ui(ui: &mut Ui, name: &str, count: usize, mut row_ui: impl FnMut(&mut Ui, usize)) {
    const HEIGHT: f32 = 22.0;
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, HEIGHT);
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(ui, HEIGHT, count, |ui, rows| {
        rows.for_each(|row| drop(ui.horizontal(|ui| row_ui(ui, row))));
    });
}

fn differences_ui(ui: &mut Ui, Differences { added, changed, removed, version_before }: &Differences) {
    ui.label(theme::bold(match version_before {
        Some(version) => format!("Since the export of version {version}"),
        None => "This folder has no pack yet".to_owned(),
    }));
    let lists = [("changed", changed), ("removed", removed), ("new", added)];
    let rows: Vec<(&str, &String)> =
        lists.into_iter().flat_map(|(word, names)| names.iter().map(move |name| (word, name))).collect();
    if rows.is_empty() {
        return widgets::hint_ui(ui, "Nothing has changed.");
    }
    rows_ui(ui, "differences", rows.len(), |ui, row| {
        widgets::caption_ui(ui, rows[row].0, 58.0);
        ui.add(Label::new(rows[row].1).truncate());
    });
}
