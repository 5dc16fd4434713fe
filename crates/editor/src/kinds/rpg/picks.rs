//! The Picks panel: how often each alternative of each rule is picked, over many encounters.

use egui::{Align2, Label, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use levelwright_core::{Error, rounded};
use levelwright_rpg::grammar::Extent;
use levelwright_rpg::{Picks, RulePicks};
use levelwright_runtime::Recipe;
use levelwright_tools::directing::count_picks;
use levelwright_tools::explore::Seeds;
use levelwright_tools::files::csv::PlotData;

use super::{chip, code};
use crate::model::Query;
use crate::ui::{figure, theme, widgets};

const DERIVATIONS: u32 = 1000;
const COLUMN_WIDTH: f32 = 230.0;
/// Only this many of a rule's commonest records are listed.
const MAX_RECORDS: usize = 10;

#[derive(Default)]
pub(super) struct PicksPanel {
    pub latest: Query<Recipe, Result<Picks, Error>>,
}

struct Bar<'a> {
    name: &'a str,
    picks: usize,
    at: Extent,
}

fn bars(rule: &RulePicks) -> Vec<Bar<'_>> {
    let mut records: Vec<Bar> =
        rule.records.iter().map(|(name, &picks)| Bar { name, picks, at: rule.alternatives[0].at }).collect();
    records.sort_by_key(|bar| std::cmp::Reverse(bar.picks));
    records.truncate(MAX_RECORDS);
    match &rule.alternatives[..] {
        [_] => records,
        alternatives => alternatives.iter().map(|one| Bar { name: &one.text, picks: one.picks, at: one.at }).collect(),
    }
}

impl PicksPanel {
    /// Returns the span of the grammar to reveal, if the designer clicked a bar.
    pub fn ui(&mut self, ui: &mut Ui, recipe: &Recipe) -> Option<Extent> {
        self.latest.ask(ui.ctx(), recipe.clone(), || {
            let recipe = recipe.clone();
            move |cancel: &_| count_picks(&recipe, Seeds { first: 0, count: DERIVATIONS }, cancel)
        });
        let picks = match &self.latest.answer {
            Some(Ok(picks)) => picks,
            None => {
                widgets::hint_ui(ui, "Counting what the grammar picks…");
                return None;
            }
            Some(Err(error)) => {
                widgets::hint_ui(ui, &widgets::sentence(error));
                return None;
            }
        };
        if let Some(failure) = &picks.failure {
            let text = format!("{} gave no encounter. The first: {failure}", widgets::counted(picks.failures, "seed"));
            ui.add(Label::new(egui::RichText::new(text).color(ui.visuals().error_fg_color)).truncate());
        }
        // Choices come first, then tables, then numbers. Each rule goes to the column that is shortest so far.
        let mut rules: Vec<&RulePicks> = picks.rules.iter().filter(|rule| !rule.is_plain()).collect();
        rules.sort_by_key(|rule| (rule.expansions > 0 && rule.alternatives.len() == 1, rule.records.is_empty()));
        let mut reveal = None;
        ScrollArea::vertical().id_salt("picks").auto_shrink(false).show(ui, |ui| {
            ui.columns(((ui.available_width() / COLUMN_WIDTH) as usize).max(1), |columns| {
                for rule in rules {
                    let shortest =
                        columns.iter_mut().min_by(|a, b| a.min_rect().bottom().total_cmp(&b.min_rect().bottom()));
                    reveal =
                        shortest.and_then(|ui| chip::frame(ui, None).show(ui, |ui| rule_ui(ui, rule)).inner).or(reveal);
                }
            });
        });
        reveal.filter(|_| !self.latest.is_busy())
    }

    pub fn status_ui(&self, ui: &mut Ui) {
        let text = match &self.latest.answer {
            _ if self.latest.is_busy() => "Counting…".to_owned(),
            Some(Ok(picks)) => widgets::counted(picks.derivations, "derivation"),
            _ => String::new(),
        };
        ui.label(theme::note(text));
    }
}

fn rule_ui(ui: &mut Ui, rule: &RulePicks) -> Option<Extent> {
    let colours = theme::colours(ui.ctx());
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.vertical(|ui| {
        ui.take_available_width();
        ui.add(Label::new(egui::RichText::new(&rule.rule).font(code::font()).color(colours.accent)).truncate());
        let colour = if rule.expansions == 0 { colours.marker } else { colours.weak };
        ui.add(Label::new(theme::note(rule.summary()).color(colour)).truncate());
    });
    let mut reveal = None;
    for Bar { name, picks, at } in bars(rule) {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::click());
        let (share, track) = (rule.share(picks), row.with_max_x(row.right() - 42.0));
        let (figure, colour) = if picks == 0 {
            ("never".to_owned(), colours.marker)
        } else {
            (format!("{}%", rounded((1000.0 * share).round() / 10.0)), colours.text)
        };
        ui.painter().rect_filled(track, 3, if response.hovered() { colours.raised } else { colours.sunken });
        let bar = Rect::from_min_size(track.min, vec2(track.width() * share as f32, track.height()));
        ui.painter().rect_filled(bar, 3, colours.panel.lerp_to_gamma(colours.accent, 0.4));
        ui.painter_at(track).text(
            track.left_center() + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            theme::small_font(),
            colours.text,
        );
        ui.painter().text(row.right_center(), Align2::RIGHT_CENTER, &figure, theme::small_font(), colour);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} picks {name}: {figure}", rule.rule)));
        let help = format!(
            "{name}\n{} of {}. Click to see it in the grammar.",
            widgets::thousands(picks),
            widgets::thousands(rule.expansions)
        );
        reveal = response.on_hover_text(help).clicked().then_some(at).or(reveal);
    }
    figure::corner_ui(ui, ui.min_rect(), ui.min_rect().right_top(), &rule.rule, || {
        bars(rule).iter().fold(PlotData::new([&rule.rule, "Picks", "Share (%)"]), |rows, bar| {
            rows.and(&[bar.name], [bar.picks as f64, 100.0 * rule.share(bar.picks)])
        })
    });
    reveal
}
