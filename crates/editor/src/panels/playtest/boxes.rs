//! Box plots side by side, with a row for each player. A click on one picks the play under the pointer.

use egui::{Align2, Color32, Rangef, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use levelwright_core::{Metric, PlayInfo, Span, rounded};
use levelwright_learn::stats::Summary;
use levelwright_tools::files::csv::PlotData;

use crate::model::Watch;
use crate::ui::chart::marks;
use crate::ui::theme::{self, Colours};
use crate::ui::{figure, reading, titled, widgets};

const NAME_WIDTH: f32 = 112.0;
/// The width that a plot's title needs. Results with no room for a plot appear only in the tooltip and the CSV.
const MIN_WIDTH: f32 = 96.0;
const GAP: f32 = 14.0;
const LINE_HEIGHT: f32 = 14.0;
/// A row with more plays than this does not draw a dot for each.
const MAX_DOTS: usize = 60;

pub(crate) struct PlayerRow {
    pub name: String,
    pub who: PlayerKind,
    pub plays: Vec<PlayEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PlayerKind {
    Bot(usize),
    EveryBot,
    Person,
    PersonUnderOtherRules,
}

impl PlayerKind {
    fn source(self) -> &'static str {
        match self {
            Self::Bot(_) | Self::EveryBot => "bot-played",
            Self::Person => "played by a person",
            Self::PersonUnderOtherRules => "played by a person under other tables",
        }
    }
}

pub(crate) struct PlayEntry {
    pub watch: Watch,
    pub results: Vec<f64>,
}

pub(crate) enum Clicked {
    Bot(usize),
    Play(Watch),
}

pub(crate) struct BoxPlots<'a> {
    pub info: &'a PlayInfo,
    pub rows: &'a [PlayerRow],
    /// The bot whose row is highlighted.
    pub focus: Option<usize>,
    /// The play that is being replayed. A click on plays with equal values picks the next one after it.
    pub watched: Option<&'a Watch>,
    /// Each plot's correlation with the quantity that orders the rows. It is empty if the rows have no order.
    pub correlations: &'a [Option<f64>],
}

struct Column<'a> {
    index: usize,
    metric: &'a Metric,
    span: Span,
    pixels: Rangef,
    /// Whether the metric's values are 0 or 1, so that it is drawn as a percentage bar.
    is_share: bool,
}

impl Column<'_> {
    fn x(&self, value: f64) -> f32 {
        egui::lerp(self.pixels, ((value - self.span.low) / self.span.width()) as f32)
    }

    fn most_marks(&self) -> f32 {
        if self.is_share { 2.0 } else { self.pixels.span() / 36.0 }
    }
}

impl BoxPlots<'_> {
    pub fn ui(&self, ui: &mut Ui) -> Option<Clicked> {
        let (area, colours, indices) =
            (ui.available_rect_before_wrap(), theme::colours(ui.ctx()), self.info.headline_columns());
        let across = area.width() - NAME_WIDTH - 6.0;
        let count = indices.len().min((across / MIN_WIDTH) as usize).max(1);
        let width = across / count as f32;
        let columns = indices.into_iter().take(count).enumerate().map(|(position, index)| {
            let values = self.rows.iter().flat_map(|row| &row.plays).map(|play| play.results[index]);
            let left = area.left() + NAME_WIDTH + position as f32 * width;
            let unit = &self.info.columns[index].unit;
            let is_share = unit == "of 1"
                || unit.is_empty() && values.clone().all(|value| value == 0.0 || value == 1.0 || value.is_nan());
            let span = values.filter(|value| value.is_finite()).fold(Span::new(0.0, 1.0), Span::including);
            Column {
                index,
                metric: &self.info.columns[index],
                span,
                is_share,
                pixels: Rangef::new(left, left + width - GAP),
            }
        });
        let columns: Vec<Column> = columns.collect();

        ui.spacing_mut().item_spacing.y = 0.0;
        let (header, _) = ui.allocate_exact_size(vec2(area.width(), LINE_HEIGHT + 2.0), Sense::hover());
        let corner = area.with_max_x(area.left() + NAME_WIDTH - 6.0);
        figure::title_in_ui(ui, corner, area, "Plays", || self.data());
        let room = area.height() - if self.correlations.is_empty() { 2.0 } else { 3.3 } * LINE_HEIGHT - 2.0;
        let height = (room / self.rows.len() as f32).clamp(13.0, 44.0).floor();
        let shown = ScrollArea::vertical()
            .max_height(room)
            .min_scrolled_height(0.0)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                self.rows.iter().fold(None, |clicked, row| self.row_ui(ui, row, &columns, height).or(clicked))
            });
        let foot = shown.inner_rect.bottom().min(shown.inner_rect.top() + shown.content_size.y);
        for column in &columns {
            let painter = ui.painter_at(Rect::from_x_y_ranges(column.pixels.expand(GAP / 2.0 - 1.0), area.y_range()));
            let title = if column.is_share { column.metric.label.clone() } else { titled(column.metric) };
            painter.text(
                pos2(column.pixels.min, header.top()),
                Align2::LEFT_TOP,
                title,
                theme::small_font(),
                colours.text,
            );
            for mark in marks(column.span, column.most_marks()) {
                let text = if column.is_share { format!("{:.0}%", 100.0 * mark.value) } else { rounded(mark.value) };
                let share = (mark.value / column.span.high) as f32;
                let align = if share < 0.1 {
                    Align2::LEFT_TOP
                } else if share > 0.9 {
                    Align2::RIGHT_TOP
                } else {
                    Align2::CENTER_TOP
                };
                let at = pos2(column.x(mark.value), foot + 2.0);
                painter.text(at, align, text, egui::FontId::proportional(10.0), colours.weak);
            }
        }
        for (column, r) in columns.iter().zip(self.correlations) {
            let at = pos2(column.pixels.min, foot + LINE_HEIGHT + 3.0);
            let text = r.map_or("r: none".to_owned(), |r| format!("r = {r:.2}"));
            ui.place(Rect::from_min_size(at, vec2(56.0, LINE_HEIGHT)), egui::Label::new(theme::bold(text).size(11.0)));
        }
        shown.inner
    }

    /// Returns the plot's data, with a row for each play.
    fn data(&self) -> PlotData {
        let headings = ["Player", "Source"].map(str::to_owned).into_iter().chain(self.info.columns.iter().map(titled));
        let plays = self.rows.iter().flat_map(|row| row.plays.iter().map(move |play| (row, play)));
        plays.fold(PlotData::new(headings), |rows, (row, play)| {
            rows.and(&[&row.name, row.who.source()], play.results.iter().copied())
        })
    }

    fn row_ui(&self, ui: &mut Ui, row: &PlayerRow, columns: &[Column], height: f32) -> Option<Clicked> {
        let (line, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        if !ui.is_rect_visible(line) {
            return None;
        }
        let colours = theme::colours(ui.ctx());
        let name_rect = line.with_max_x(line.left() + NAME_WIDTH - 6.0);
        let name = ui.interact(name_rect, ui.scope_id().with((&row.name, row.who)), Sense::click());
        name.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Plays of {}", row.name)));
        let bot = if let PlayerKind::Bot(bot) = row.who { Some(bot) } else { None };
        if bot.is_some() && (bot == self.focus || name.hovered()) {
            ui.painter().rect_filled(line, 3, colours.raised);
        }
        let (tint, text_colour) = match row.who {
            PlayerKind::Bot(_) | PlayerKind::EveryBot => (colours.accent, colours.text),
            PlayerKind::Person => (colours.marker, colours.marker),
            PlayerKind::PersonUnderOtherRules => (colours.weak, colours.weak),
        };
        let mut text = egui::text::LayoutJob::simple_singleline(row.name.clone(), theme::small_font(), text_colour);
        text.wrap = egui::text::TextWrapping::truncate_at_width(name_rect.width());
        let text = ui.painter().layout_job(text);
        ui.painter().galley(
            Align2::LEFT_CENTER.anchor_size(name_rect.left_center(), text.size()).min,
            text,
            text_colour,
        );
        let hint = bot.map_or("", |_| " Click to see only its plays in the heat maps.");
        let name = name.on_hover_text(format!("{}: {}.{hint}", row.name, row.who.source()));
        let mut clicked = bot.filter(|_| name.clicked()).map(Clicked::Bot);

        for column in columns {
            let rect = Rect::from_x_y_ranges(column.pixels, line.y_range());
            let summary = Summary::of(row.plays.iter().map(|play| play.results[column.index]));
            paint_box(ui.painter(), rect, column, row, &summary, tint, colours);
            let response = ui.interact(
                rect.expand2(vec2(3.0, 0.0)),
                ui.scope_id().with((&row.name, row.who, column.index)),
                Sense::click(),
            );
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{} of {}", column.metric.label, row.name))
            });
            if !(response.hovered() || response.clicked()) {
                continue;
            }
            let pointer = response.hover_pos().unwrap_or(rect.center()).x;
            let Some(play) = self.play_at(row, column, &summary, pointer) else { continue };
            if !column.is_share {
                let at = pos2(column.x(play.results[column.index]), rect.center().y);
                ui.painter().circle_stroke(at, 3.5, Stroke::new(1.5, colours.text));
            }
            if response.on_hover_ui_at_pointer(|ui| self.details_ui(ui, row, column, &summary, play)).clicked() {
                clicked = Some(Clicked::Play(play.watch.clone()));
            }
        }
        clicked
    }

    fn play_at<'r>(
        &self,
        row: &'r PlayerRow,
        column: &Column,
        summary: &Summary,
        pointer: f32,
    ) -> Option<&'r PlayEntry> {
        // The filled part of a share's bar stands for the plays with a 1.
        let wanted = if column.is_share { column.x(f64::from(pointer < column.x(summary.mean()?))) } else { pointer };
        let after = row.plays.iter().position(|play| Some(&play.watch) == self.watched).map_or(0, |index| index + 1);
        let rotated =
            row.plays[after..].iter().chain(&row.plays[..after]).filter(|play| play.results[column.index].is_finite());
        rotated.min_by_key(|play| ((column.x(play.results[column.index]) - wanted).abs() / 2.0) as u32)
    }

    fn details_ui(&self, ui: &mut Ui, row: &PlayerRow, column: &Column, summary: &Summary, play: &PlayEntry) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let source = row.who.source();
        ui.label(theme::bold(format!("{}: {}, {source}", row.name, widgets::counted(row.plays.len(), "play"))));
        if let (Some(mean), [Some(low), Some(median), Some(high)]) =
            (summary.mean(), [0.25, 0.5, 0.75].map(|share| summary.quantile(share)))
        {
            ui.label(match column.is_share {
                true => format!("{}: {:.0}%", column.metric.label, 100.0 * mean),
                false => format!(
                    "Median {}. Half lie in {}–{}.",
                    reading(median, column.metric),
                    rounded(low),
                    rounded(high)
                ),
            });
        }
        ui.separator();
        let lead = if play.watch.can_be_replayed() { "Click to replay" } else { "The play of" };
        ui.label(format!("{lead} {}", play.watch.describe()));
        for index in self.info.headline_columns() {
            let (metric, value) = (&self.info.columns[index], play.results[index]);
            let text =
                if metric.unit == "of 1" { if value == 1.0 { "yes" } else { "no" }.to_owned() } else { rounded(value) };
            ui.label(theme::note(format!("{}: {text}", metric.label)));
        }
    }
}

/// Paints a box plot, whose whiskers reach the minimum and the maximum, and whose box holds the middle half.
fn paint_box(
    painter: &egui::Painter,
    rect: Rect,
    column: &Column,
    row: &PlayerRow,
    summary: &Summary,
    tint: Color32,
    colours: &Colours,
) {
    let (middle, band) = (rect.center().y, rect.y_range().shrink((rect.height() * 0.18).round()));
    let fill = colours.panel.lerp_to_gamma(tint, 0.45);
    if column.is_share {
        painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)), 2, colours.sunken);
        let Some(share) = summary.mean() else { return };
        painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)).with_max_x(column.x(share)), 2, fill);
        let text = format!("{:.0}%", 100.0 * share);
        painter.text(
            rect.left_center() + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            text,
            egui::FontId::proportional(10.0),
            colours.text,
        );
        return;
    }
    for mark in marks(column.span, column.most_marks()) {
        painter.vline(column.x(mark.value), rect.y_range(), Stroke::new(1.0, colours.line));
    }
    let quartiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| summary.quantile(share).map(|value| column.x(value)));
    let [Some(least), Some(low), Some(median), Some(high), Some(most)] = quartiles else { return };
    painter.hline(least..=most, middle, Stroke::new(1.0, tint.gamma_multiply(0.7)));
    painter.rect_filled(Rect::from_x_y_ranges(low..=high, band), 1, fill);
    for play in row.plays.iter().filter(|play| row.plays.len() <= MAX_DOTS && play.results[column.index].is_finite()) {
        painter.circle_filled(pos2(column.x(play.results[column.index]), middle), 1.2, tint);
    }
    painter.vline(median, band, Stroke::new(2.0, colours.text));
}
