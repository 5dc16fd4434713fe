//! The Pack page: what stands against shipping, what a refresh would do, and what changed since the last export.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{CentralPanel, Id, Label, Panel, RichText, ScrollArea, Ui};

use super::command::Command;
use super::document::Document;
use super::edit::Edit;
use super::plots::reading;
use super::scene::{Action, Page, Scene};
use super::symbols::Symbol;
use super::task::Latest;
use super::{fields, theme, widgets};
use crate::catalog::{LevelId, Recipe};
use crate::explore::Patched;
use crate::files::pack::{Differences, Strictness, objections};
use crate::files::project::{PackSettings, Project, Shelf};
use crate::recipe::Cancel;

/// What a pack is made of. The levels on the benches are not.
#[derive(Clone, PartialEq)]
struct Shipped {
    kept: Shelf,
    recipes: Vec<(String, Recipe)>,
}

#[derive(Default)]
pub(super) struct PackPage {
    stale: Latest<Shipped, Arc<BTreeSet<LevelId>>>,
    /// With the folder, and the number of exports that there have been.
    review: Latest<(Project, PathBuf, usize), Review>,
    allows_faults: bool,
    /// The last refresh, which stays to be read while its levels are the kept ones.
    refreshed: Vec<Patched>,
}

struct Review {
    patches: Vec<Patched>,
    objections: Vec<String>,
    differences: Differences,
}

/// Where the project's settings send its pack.
pub(super) fn folder_of(document: &Document) -> PathBuf {
    super::filing::folder_of(document).join(document.now.project.pack.folder.trim())
}

impl PackPage {
    pub fn update(&mut self, ctx: &egui::Context, project: &Project) {
        self.review.poll();
        self.stale.poll();
        if ctx.dragged_id().is_none() {
            let recipes = project.benches.iter().map(|bench| (bench.name.clone(), bench.recipe.clone())).collect();
            self.stale.ask(ctx, Shipped { kept: project.kept.clone(), recipes }, || {
                let project = project.clone();
                move |cancel: &_| project.stale(cancel).into()
            });
        }
    }

    pub fn stale(&self) -> Arc<BTreeSet<LevelId>> {
        self.stale.answer.clone().unwrap_or_default()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.stale.is_busy() || self.review.is_busy()
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &Scene, exports: usize, actions: &mut Vec<Action>) {
        let (project, folder) = (&scene.document.now.project, folder_of(scene.document));
        self.review.ask(ui.ctx(), (project.clone(), folder.clone(), exports), || {
            let (project, folder, unread) = (project.clone(), folder.clone(), scene.document.unread.clone());
            move |cancel: &Cancel| Review {
                objections: [unread, objections(&project, &project.stale(cancel), cancel)].concat(),
                differences: Differences::of(&project, &folder),
                patches: project.patches(cancel),
            }
        });
        self.refreshed.retain(|patch| project.kept.get(patch.after.id) == Some(&patch.after));
        let frame = theme::panel_frame(ui);
        Panel::left("pack settings").frame(frame).resizable(false).exact_size(300.0).show(ui, |ui| {
            settings_ui(ui, &project.pack, actions);
            ui.add(Label::new(theme::note(folder.display().to_string())).wrap());
            ui.separator();
            self.export_ui(ui, scene, actions);
        });
        let (is_current, review) = (!self.review.is_busy(), self.review.answer.as_ref());
        Panel::right("pack changes").frame(frame).default_size(330.0).show(ui, |ui| {
            review.into_iter().for_each(|review| differences_ui(ui, &review.differences));
            ui.take_available_space();
        });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            let Some(Review { patches, objections, .. }) = review else {
                return widgets::hint_ui(ui, "Checking every level…");
            };
            ui.horizontal(|ui| {
                ui.label(theme::bold(match (patches.len(), self.refreshed.len()) {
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
            findings_ui(ui, objections, if patches.is_empty() { &self.refreshed } else { patches }, actions);
        });
    }

    fn export_ui(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        let project = &scene.document.now.project;
        let [levels, recipes] = [(project.kept.levels().len(), "kept level"), (project.benches.len(), "recipe")];
        let [levels, recipes] = [levels, recipes].map(|(count, noun)| widgets::counted(count, noun));
        ui.label(format!("It holds {levels} with previews, and {recipes} with their tables, directors and campaigns."));
        let is_unnumbered_patch = |Review { differences, .. }: &Review| {
            differences.version_before.as_ref() == Some(&project.pack.version)
                && [&differences.added, &differences.changed, &differences.removed].iter().any(|list| !list.is_empty())
        };
        if self.review.answer.as_ref().is_some_and(is_unnumbered_patch) {
            let text = "The pack has changed, and its version has not.";
            ui.add(Label::new(theme::note(text).color(ui.visuals().warn_fg_color)).wrap());
        }
        let has_faults = !scene.document.unread.is_empty()
            || self.review.answer.as_ref().is_some_and(|review| !review.objections.is_empty());
        self.allows_faults &= has_faults;
        if has_faults {
            ui.checkbox(&mut self.allows_faults, "Export despite the faults");
        }
        if scene.is_exporting_pack {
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
        if ui.add_enabled(!scene.is_filing && (!has_faults || self.allows_faults), button).clicked() {
            actions.push(Action::ExportPack(if self.allows_faults {
                Strictness::AllowFaults
            } else {
                Strictness::RefuseFaults
            }));
        }
    }
}

fn settings_ui(ui: &mut Ui, settings: &PackSettings, actions: &mut Vec<Action>) {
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
    ui.checkbox(&mut changed.json, "JSON too, for Unity and Godot");
    ui.checkbox(&mut changed.maps, "Tiled maps and glTF meshes too");
    actions.extend((changed != *settings).then(|| Edit::SetPack(changed).into()));
}

/// Only the rows in sight are drawn, so it takes any number.
fn rows_ui(ui: &mut Ui, name: &str, count: usize, mut row_ui: impl FnMut(&mut Ui, usize)) {
    const HEIGHT: f32 = 22.0;
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, HEIGHT);
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(ui, HEIGHT, count, |ui, rows| {
        rows.for_each(|row| drop(ui.horizontal(|ui| row_ui(ui, row))));
    });
}

fn findings_ui(ui: &mut Ui, objections: &[String], patches: &[Patched], actions: &mut Vec<Action>) {
    enum Row<'a> {
        Fault(&'a str),
        Level(&'a Patched),
        Change(&'a Patched, usize),
    }
    if objections.is_empty() && patches.is_empty() {
        let help = "Every kept level passes its checks. Change a table or a game constant, and the levels that it reaches are listed here.";
        return widgets::hint_ui(ui, help);
    }
    let mut rows: Vec<Row> = objections.iter().map(|fault| Row::Fault(fault)).collect();
    for patch in patches {
        rows.push(Row::Level(patch));
        rows.extend(patch.troubles.iter().map(|trouble| Row::Fault(trouble)));
        rows.extend((0..patch.changes.len()).map(|change| Row::Change(patch, change)));
    }
    rows_ui(ui, "findings", rows.len(), |ui, row| match rows[row] {
        Row::Fault(fault) => {
            let colour = ui.visuals().warn_fg_color;
            ui.add(Symbol::Warning.image(ui.ctx(), 14.0).tint(colour));
            ui.add(Label::new(RichText::new(widgets::sentence(&fault.replace('`', ""))).color(colour)).truncate());
        }
        Row::Level(Patched { after, .. }) => {
            if ui.link(theme::bold(&after.name)).on_hover_text("Open it").clicked() {
                actions.extend([Edit::ShowKept(after.id).into(), Command::Page(Page::Bench).into()]);
            }
            if widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {}", after.name)).clicked() {
                actions.push(Edit::RemoveKept(after.id).into());
            }
        }
        Row::Change(patch, change) => {
            let change = &patch.changes[change];
            ui.add_space(18.0);
            widgets::caption_ui(ui, &change.metric.label, 190.0);
            widgets::caption_ui(ui, &format!("was {}", reading(change.from, &change.metric)), 130.0);
            ui.label(format!("now {}", reading(change.to, &change.metric)));
        }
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
