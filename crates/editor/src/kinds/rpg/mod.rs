//! The NPC workbench: the enemies as cards, beside the grammar, the tables or the logs that made them.

mod card;
mod chip;
mod code;
mod derivation;
mod describe;
pub(crate) mod edit;
mod ladder;
mod logs;
mod outline;
mod picks;
mod play;
mod source;

use std::path::Path;
use std::sync::Arc;

use egui::{Button, CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};
use levelwright_core::{Generator, Values};
use levelwright_rpg::grammar::{Extent, Finding};
use levelwright_rpg::{Encounter, NpcGenerator, NpcInputs, Pin, RecordTable, Rulebook, Trace};
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::files::grammar_folder::GrammarFile;

use self::card::{Card, CardAction};
use self::derivation::DerivationPanel;
use self::edit::NpcEdit;
use self::ladder::LadderPanel;
use self::picks::PicksPanel;
pub(super) use self::play::EncounterPlay;
use self::source::SourcePane;
use crate::model::{Action, Command, Edit, Export, FrameContext, Overlay, Query, State, Tab};
use crate::panels::play::StartPlay;
use crate::panels::view::View;
use crate::ui::{Camera, Symbol, theme, widgets};

const DERIVATION: Tab = Tab::of_kind("Derivation");
const PICKS: Tab = Tab::of_kind("Picks");
const LADDER: Tab = Tab::OfKind { label: "Ladder", topic: crate::model::Topic::Play };

#[derive(Default)]
pub(super) struct NpcView {
    page: Page,
    source: SourcePane,
    traced: Query<(Recipe, Values), Option<TracedDerivation>>,
    /// The last level without faults, which stays on screen while the grammar has an error.
    last_good: Option<Arc<Level>>,
    derivation: DerivationPanel,
    picks: PicksPanel,
    ladder: LadderPanel,
}

#[derive(Clone, Default, PartialEq)]
enum Page {
    #[default]
    Encounter,
    Grammar,
    Table(String),
    Logs,
}

/// The derivation of the parameter values on screen.
struct TracedDerivation {
    rulebook: Rulebook,
    /// The checker's findings, and this derivation's error if it has one.
    findings: Vec<Finding>,
    trace: Trace,
}

impl View for NpcView {
    fn play_starter(&self) -> Option<StartPlay> {
        Some(|recipe, level, play_seed| Some(Box::new(EncounterPlay::start(recipe, level, play_seed)?)))
    }

    fn overlays(&self) -> &'static [Overlay] {
        &[]
    }

    fn uses_camera(&self) -> bool {
        false
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        _: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        if level.content.faults().is_empty() {
            self.last_good = Some(level.clone());
        }
        self.blank_ui(ui, context, actions);
    }

    fn blank_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let Ok(own) = context.recipe().own::<NpcInputs>() else { return };
        self.ask(ui.ctx(), context);
        if matches!(&self.page, Page::Table(file) if !is_held_as_json(&own.rulebook, file)) {
            self.page = Page::Grammar;
        }
        let traced =
            self.traced.answer.as_ref().and_then(Option::as_ref).filter(|traced| traced.rulebook == own.rulebook);
        let findings = traced.map_or(own.rulebook.findings(), |traced| &traced.findings).to_vec();
        let bar = theme::panel_frame(ui).inner_margin(Margin::symmetric(10, 4));
        Panel::top("npc pages").frame(bar).show(ui, |ui| self.toolbar_ui(ui, context, own, &findings, actions));
        let margin = Frame::new().inner_margin(8);
        if self.page == Page::Encounter {
            CentralPanel::no_frame().frame(margin).show(ui, |ui| self.encounter_ui(ui, context, actions));
            return;
        }
        let width = (ui.available_width() - 520.0).clamp(176.0, 360.0);
        widgets::inset(Panel::right("npc preview"), width)
            .frame(margin)
            .show(ui, |ui| self.encounter_ui(ui, context, actions));
        match &self.page {
            Page::Logs => drop(CentralPanel::no_frame().frame(theme::panel_frame(ui)).show(ui, |ui| {
                let shown = context.screen.level.as_ref().filter(|_| context.screen.is_current);
                logs::ui(ui, own, shown.and_then(|level| level.content.as_encounter()), actions);
            })),
            Page::Table(file) => self.source.table_ui(ui, own, file, actions),
            _ => self.source.grammar_ui(ui, own, &findings, actions),
        }
    }

    fn is_showing_text(&self) -> bool {
        matches!(self.page, Page::Grammar | Page::Table(_))
    }

    fn is_mid_gesture(&self, ctx: &egui::Context) -> bool {
        self.source.is_typing(ctx)
    }

    fn tabs(&self) -> &'static [Tab] {
        &[DERIVATION, PICKS, LADDER]
    }

    fn tab_ui(&mut self, ui: &mut Ui, context: &FrameContext, _: &mut Vec<Action>) {
        self.ask(ui.ctx(), context);
        let reveal = match context.tab {
            PICKS => self.picks.ui(ui, context.recipe()),
            LADDER => return self.ladder.ui(ui, context.recipe()),
            _ => self.derivation.ui(
                ui,
                context,
                self.traced.answer.as_ref().and_then(Option::as_ref),
                self.traced.is_busy(),
            ),
        };
        reveal.into_iter().for_each(|at| self.reveal(at));
    }

    fn tab_status_ui(&mut self, ui: &mut Ui, context: &FrameContext, _: &mut Vec<Action>) {
        match context.tab {
            LADDER => self.ladder.status_ui(ui),
            PICKS => self.picks.status_ui(ui),
            _ => {}
        }
    }

    fn update(&mut self, _: &egui::Context, state: &State) -> Option<Edit> {
        self.traced.poll();
        self.picks.latest.poll();
        self.ladder.update(&state.slot().recipe);
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.traced.is_busy() || self.picks.latest.is_busy() || self.ladder.is_busy()
    }
}

impl NpcView {
    fn ask(&mut self, ctx: &egui::Context, context: &FrameContext) {
        let request = || (context.recipe().clone(), context.screen.values.clone());
        self.traced.ask(ctx, request(), || {
            let (recipe, values) = request();
            move |_: &_| {
                let generator = recipe.generator::<NpcGenerator>().ok()?;
                let trace = generator.trace(&generator.params(&mut values.into_iter()), recipe.pins.of::<Pin>());
                let own_error = trace.encounter.as_ref().err().filter(|_| generator.compiled().is_ok());
                let findings = own_error.into_iter().chain(generator.findings()).cloned().collect();
                Some(TracedDerivation { rulebook: generator.own.rulebook.clone(), findings, trace })
            }
        });
    }

    fn reveal(&mut self, at: Extent) {
        (self.page, self.source.jump) = (Page::Grammar, Some(at));
    }

    fn toolbar_ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        own: &NpcInputs,
        findings: &[Finding],
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (page, label, name) in [
                (Page::Encounter, "Encounter", "Show the encounter"),
                (Page::Grammar, "Grammar", "Edit the grammar"),
                (Page::Logs, "Logs", "Edit the logs"),
            ] {
                if ui.selectable_label(self.page == page, label).accessible_name(name).clicked() {
                    self.page = page;
                }
            }
            let shown = if let Page::Table(file) = &self.page { Some(file.as_str()) } else { None };
            let opener = Button::selectable(shown.is_some(), shown.unwrap_or("Records"))
                .right_text(Symbol::Down.image(ui.ctx(), 12.0));
            // JSON that is held in place of a table is listed even if the grammar no longer names it.
            let held = RecordTable::ALL
                .map(RecordTable::file)
                .into_iter()
                .filter(|file| own.rulebook.own_tables().contains_key(*file));
            let mut files: Vec<&str> = own.rulebook.files().iter().map(String::as_str).collect();
            files.extend(held.filter(|held| own.rulebook.files().iter().all(|file| file != held)));
            let opener = ui.add_enabled(!files.is_empty(), opener.image_tint_follows_text_color(true));
            let opener = opener
                .accessible_name("Edit a table of records")
                .on_hover_text("The tables that the grammar draws from.");
            egui::Popup::menu(&opener).show(|ui| {
                for file in files {
                    let table = own.rulebook.record_table(file);
                    match table.and_then(|table| context.recipe().tables().find_table(table.key()).ok()) {
                        Some(index) => {
                            let entry = ui
                                .selectable_label(false, file)
                                .on_hover_text("Opens the table that holds these records.");
                            actions.extend(entry.clicked().then(|| Command::EditTable(index).into()));
                        }
                        None => drop(ui.selectable_value(&mut self.page, Page::Table(file.to_owned()), file)),
                    }
                }
            });
            ui.add_space(8.0);
            if source::problem_count_ui(ui, findings, own.unknown_name_warnings().len()) {
                self.page = Page::Grammar;
            }
            widgets::from_right_ui(ui, |ui| {
                let export = ui
                    .button("Export files…")
                    .on_hover_text("Writes the grammar, its tables and the logs to a folder.");
                actions.extend(export.clicked().then(|| Action::Export(export_of(own.clone()))));
                let import = ui
                    .button("Import…")
                    .on_hover_text("Opens a grammar with its tables, one JSON table, or logs. Or drop one here.");
                actions.extend(import.clicked().then_some(Command::Open.into()));
                if widgets::unpin_all_ui(ui, context.recipe().pins.count(), "NPC") {
                    actions.push(NpcEdit::SetPins(Vec::new()).into());
                }
            });
        });
    }

    fn encounter_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let Some(level) = self.last_good.clone() else {
            return widgets::hint_ui(
                ui,
                if context.screen.has_failed || context.screen.level.is_some() {
                    "Mend the grammar, and its encounter appears here."
                } else {
                    ""
                },
            );
        };
        let Some(encounter) = level.content.as_encounter() else { return };
        if context.screen.has_failed || context.screen.level.as_ref().is_some_and(|now| !Arc::ptr_eq(now, &level)) {
            ui.multiply_opacity(0.55);
        }
        match &encounter.tree {
            Some(tree) => outline::ui(ui, tree),
            None => drop(
                ScrollArea::vertical()
                    .id_salt("npc cards")
                    .auto_shrink(false)
                    .show(ui, |ui| self.cards_ui(ui, context, encounter, actions)),
            ),
        }
    }

    fn cards_ui(&mut self, ui: &mut Ui, context: &FrameContext, encounter: &Encounter, actions: &mut Vec<Action>) {
        let (pins, Some(player)) = (context.recipe().pins.of::<Pin>(), encounter.player.as_deref()) else { return };
        let across = ((ui.available_width() / Card::MIN_WIDTH) as usize).clamp(1, encounter.npcs.len().max(2));
        for (row, npcs) in encounter.npcs.chunks(across).enumerate() {
            ui.columns(across, |columns| {
                for ((index, npc), ui) in (row * across..).zip(npcs).zip(columns) {
                    match (Card { index, npc, player, pin: Pin::at(pins, index) }).ui(ui) {
                        Some(CardAction::Pin { parts, is_pinned }) => {
                            actions.push(
                                NpcEdit::SetPins(Pin::replaced(pins, index, &parts, is_pinned.then_some(npc))).into(),
                            );
                        }
                        Some(CardAction::Explain(selector)) => {
                            self.derivation.wanted = Some((index, selector));
                            actions.push(Command::Show(DERIVATION).into());
                        }
                        None => {}
                    }
                }
            });
        }
        card::player_ui(ui, player);
        for warning in context.recipe().own::<NpcInputs>().map(NpcInputs::unknown_name_warnings).unwrap_or_default() {
            ui.label(theme::note(widgets::sentence(&warning)).color(ui.visuals().warn_fg_color));
        }
    }
}

/// A grammar with an error may have lost a `from:` line only for the moment, so its files count as still in use.
fn is_held_as_json(rulebook: &Rulebook, file: &str) -> bool {
    match RecordTable::of_file(file) {
        Some(_) => rulebook.record_table(file).is_none(),
        None => rulebook.files().iter().any(|named| named == file) || rulebook.compiled().is_none(),
    }
}

fn export_of(own: NpcInputs) -> Export {
    let files = Arc::new(move |folder: &Path| GrammarFile::all_in(folder, &own));
    Export::Folder { title: "Export the grammar, its tables and the logs to a folder", name: "grammar", files }
}
