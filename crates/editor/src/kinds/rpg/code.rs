//! Syntax highlighting for a grammar's text.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Stroke, Ui};
use levelwright_rpg::grammar::{Extent, Finding, Mark, Severity, Token, TokenKind, lines};

use crate::ui::theme;

pub(super) fn font() -> FontId {
    FontId::monospace(11.0)
}

pub(super) fn colour_of(ui: &Ui, severity: Severity) -> Color32 {
    let colours = theme::colours(ui.ctx());
    if severity == Severity::Error { colours.error } else { colours.marker }
}

/// Findings are underlined, and `marked` has a background.
pub(super) fn highlight(ui: &Ui, text: &str, findings: &[Finding], marked: Option<Extent>) -> LayoutJob {
    let colours = theme::colours(ui.ctx());
    let [sky, amber, green, pink, _, violet, _] = colours.series.map(|colour| colour.lerp_to_gamma(colours.text, 0.2));
    let (mut job, mut done) = (LayoutJob::default(), 0);
    let mut append = |end: usize, color: Color32| {
        let overlaps = |at: Extent| at.start < end && done < at.end;
        let finding = findings.iter().find(|finding| overlaps(finding.at));
        let format = TextFormat {
            underline: finding.map_or(Stroke::NONE, |finding| Stroke::new(1.5, colour_of(ui, finding.severity))),
            background: if marked.is_some_and(overlaps) {
                colours.marker.gamma_multiply(0.2)
            } else {
                Color32::TRANSPARENT
            },
            ..TextFormat::simple(font(), color)
        };
        if end > done {
            job.append(&text[std::mem::replace(&mut done, end)..end], 0.0, format);
        }
    };
    for (_, tokens) in lines(text) {
        for (index, Token { kind, at }) in tokens.iter().enumerate() {
            let is_field = index > 0 && tokens[index - 1].kind == TokenKind::Mark(Mark::Dot);
            let colour = match kind {
                TokenKind::Name if is_field => colours.text,
                TokenKind::Name if matches!(at.of(text), "LOGS" | "PARAMS") => violet,
                TokenKind::Name
                    if index > 0
                        && tokens.get(index + 1).is_some_and(|next| next.kind == TokenKind::Mark(Mark::Open)) =>
                {
                    violet
                }
                TokenKind::Name if !at.of(text).contains(char::is_lowercase) => sky,
                TokenKind::Name => colours.text,
                TokenKind::Number | TokenKind::Flag(_) => amber,
                TokenKind::Text | TokenKind::File => green,
                TokenKind::From
                | TokenKind::Condition
                | TokenKind::Not
                | TokenKind::Mark(Mark::Defines | Mark::Bar | Mark::Tilde) => pink,
                TokenKind::Operator(_) if at.of(text).starts_with(char::is_alphabetic) => pink,
                TokenKind::Operator(_) | TokenKind::Assign(_) | TokenKind::Mark(_) | TokenKind::Comment => colours.weak,
                TokenKind::UnclosedText | TokenKind::Stray => colours.error,
            };
            append(at.start, colours.text);
            append(at.end, colour);
        }
    }
    append(text.len(), colours.text);
    if job.sections.is_empty() {
        job.append("", 0.0, TextFormat::simple(font(), colours.text));
    }
    job
}
