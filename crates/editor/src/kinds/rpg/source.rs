//! The editor of a grammar or of one of its tables, with line numbers and what the checker finds.

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Align, Align2, CentralPanel, Frame, Id, Label, Margin, Panel, RichText, ScrollArea, Sense, TextEdit, Ui, pos2, vec2,
};
use levelwright_core::Location;
use levelwright_rpg::grammar::{Extent, Finding, Severity};
use levelwright_rpg::{NpcInputs, RecordTable, TableText};
use levelwright_tools::files::grammar_folder::GrammarFile;

use super::code;
use super::edit::NpcEdit;
use crate::model::Action;
use crate::ui::{Symbol, theme, widgets};

const GUTTER: i8 = 32;

#[derive(Default)]
pub(super) struct SourcePane {
    /// A span to select and scroll to, in the text that is drawn next.
    pub jump: Option<Extent>,
    field: Option<Id>,
}

impl SourcePane {
    pub fn is_typing(&self, ctx: &egui::Context) -> bool {
        self.field.is_some_and(|field| ctx.memory(|memory| memory.has_focus(field)))
    }

    pub fn grammar_ui(&mut self, ui: &mut Ui, own: &NpcInputs, findings: &[Finding], actions: &mut Vec<Action>) {
        let (rulebook, text) = (&own.rulebook, own.rulebook.text());
        // The findings refer to the old text, so they are hidden for the frame in which it changes.
        let layout =
            |ui: &Ui, typed: &str| code::highlight(ui, typed, if typed == text { findings } else { &[] }, None);
        let typed = self.ui(ui, "Grammar text", text, findings, &own.unknown_name_warnings(), layout);
        actions.extend(typed.map(|typed| NpcEdit::Set(GrammarFile::Grammar(rulebook.with_text(&typed))).into()));
    }

    /// Shows a table's editor. A table that the grammar names but that does not exist starts empty.
    pub fn table_ui(&mut self, ui: &mut Ui, own: &NpcInputs, file: &str, actions: &mut Vec<Action>) {
        let messages = own.rulebook.findings().iter().map(|finding| finding.message.clone());
        let warnings: Vec<String> =
            messages.filter(|message| message.starts_with(file)).chain(own.unknown_name_warnings()).collect();
        if let Some(table) = RecordTable::of_file(file) {
            Panel::top("held as JSON").frame(theme::panel_frame(ui)).show(ui, |ui| held_ui(ui, own, table, actions));
        }
        let table = own.rulebook.table(file);
        let text = table.map_or("", |table| &table.text);
        let fault = table.and_then(|table| table.records.as_ref().err()).map(|fault| {
            let line_start: usize = text.split_inclusive('\n').take(fault.at.line - 1).map(str::len).sum();
            let start = text.floor_char_boundary(line_start + fault.at.column - 1);
            Finding::error(Extent { start, end: start }, &fault.message)
        });
        let layout =
            |ui: &Ui, typed: &str| LayoutJob::simple(typed.to_owned(), code::font(), ui.visuals().text_color(), 0.0);
        let typed = self.ui(ui, &format!("Text of {file}"), text, fault.as_slice(), &warnings, layout);
        actions.extend(typed.map(|typed| {
            NpcEdit::Set(GrammarFile::Table { name: file.to_owned(), table: TableText::new(&typed).into() }).into()
        }));
    }

    /// Returns the text if it changed. Unlike `findings`, `warnings` have no location in the text.
    fn ui(
        &mut self,
        ui: &mut Ui,
        name: &str,
        text: &str,
        findings: &[Finding],
        warnings: &[String],
        layout: impl Fn(&Ui, &str) -> LayoutJob,
    ) -> Option<String> {
        // The findings panel is always shown, so that the text does not jump during typing.
        let frame = theme::panel_frame(ui).inner_margin(Margin::symmetric(10, 4));
        widgets::inset(Panel::bottom("findings"), 44.0)
            .frame(frame)
            .show(ui, |ui| self.findings_ui(ui, text, findings, warnings));
        let backdrop = Frame::new().fill(theme::colours(ui.ctx()).sunken);
        let area = |ui: &mut Ui| {
            ScrollArea::vertical()
                .id_salt(name)
                .auto_shrink(false)
                .show(ui, |ui| self.field_ui(ui, name, text, findings, layout))
                .inner
        };
        CentralPanel::no_frame().frame(backdrop).show(ui, area).inner
    }

    fn field_ui(
        &mut self,
        ui: &mut Ui,
        name: &str,
        text: &str,
        findings: &[Finding],
        layout: impl Fn(&Ui, &str) -> LayoutJob,
    ) -> Option<String> {
        let (id, mut typed) = (*self.field.insert(Id::unique(("source", name))), text.to_owned());
        let mut layouter = |ui: &Ui, buffer: &dyn egui::TextBuffer, width: f32| {
            let mut job = layout(ui, buffer.as_str());
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let field =
            TextEdit::multiline(&mut typed).id(id).code_editor().font(code::font()).desired_width(f32::INFINITY);
        let margin = Frame::new().inner_margin(Margin { left: GUTTER, right: 8, top: 4, bottom: 4 });
        let mut output = field.frame(margin).min_size(ui.available_size()).layouter(&mut layouter).show(ui);
        output.response.response.clone().accessible_name(name);

        let lines: Vec<(usize, Severity)> =
            findings.iter().map(|finding| (finding.at.location(text).line, finding.severity)).collect();
        let (mut line, mut starts_line) = (0, true);
        for row in &output.galley.rows {
            let at = pos2(output.galley_pos.x - 8.0, output.galley_pos.y + row.rect().center().y);
            line += usize::from(starts_line);
            if starts_line && ui.clip_rect().expand(8.0).y_range().contains(at.y) {
                let flagged = lines.iter().find(|(flagged, _)| *flagged == line);
                let colour = flagged.map_or(ui.visuals().weak_text_color().gamma_multiply(0.6), |&(_, severity)| {
                    code::colour_of(ui, severity)
                });
                ui.painter().text(at, Align2::RIGHT_CENTER, line, egui::FontId::monospace(10.0), colour);
            }
            starts_line = row.ends_with_newline;
        }
        if let Some(at) = self.jump.take() {
            let [start, end] =
                [at.start, at.end].map(|byte| CCursor::new(text[..text.floor_char_boundary(byte)].chars().count()));
            ui.scroll_to_rect(
                output.galley.pos_from_cursor(start).translate(output.galley_pos.to_vec2()),
                Some(Align::Center),
            );
            output.state.cursor.set_char_range(Some(CCursorRange::two(end, start)));
            output.state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        (typed != text).then_some(typed)
    }

    fn findings_ui(&mut self, ui: &mut Ui, text: &str, findings: &[Finding], warnings: &[String]) {
        ScrollArea::vertical().id_salt("findings").min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
            if findings.is_empty() && warnings.is_empty() {
                ui.label(theme::note("No errors. The encounter follows as you type."));
            }
            for finding in findings {
                let Location { line, column } = finding.at.location(text);
                let message = RichText::new(format!("Line {line}, column {column}: {}", finding.message)).small();
                let label =
                    Label::new(message.color(code::colour_of(ui, finding.severity))).wrap().sense(Sense::click());
                if ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                    self.jump = Some(finding.at);
                    ui.ctx().request_repaint();
                }
            }
            for warning in warnings {
                ui.add(Label::new(RichText::new(warning).small().color(code::colour_of(ui, Severity::Warning))).wrap());
            }
        });
    }
}

/// Says why some records are not rows of their table, and offers the table instead.
fn held_ui(ui: &mut Ui, own: &NpcInputs, table: RecordTable, actions: &mut Vec<Action>) {
    own.why_held_as_json(table).iter().for_each(|why| drop(ui.label(theme::note(widgets::sentence(why)))));
    let discard =
        ui.button("Discard, and use the table").on_hover_text("Replaces these records with the shipped rows.");
    actions.extend(discard.clicked().then(|| NpcEdit::DiscardJson(table).into()));
}

/// Shows the number of errors, or else of warnings, if there are any. Returns whether it was clicked.
pub(super) fn problem_count_ui(ui: &mut Ui, findings: &[Finding], other_warnings: usize) -> bool {
    let severities =
        findings.iter().map(|finding| finding.severity).chain(std::iter::repeat_n(Severity::Warning, other_warnings));
    let Some(worst) = severities.clone().min() else { return false };
    let count = severities.filter(|&severity| severity == worst).count();
    let text = widgets::counted(count, if worst == Severity::Error { "error" } else { "warning" });
    ui.add(Symbol::Warning.image(ui.ctx(), 14.0).tint(code::colour_of(ui, worst)));
    ui.add(Label::new(theme::note(text).color(code::colour_of(ui, worst))).sense(Sense::click())).clicked()
}
