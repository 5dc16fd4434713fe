//! The Compare panel, which compares two recipes, a recipe before and after an edit, or CSV files.

use std::sync::Arc;

use egui::{Align2, ComboBox, Label, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use levelwright_core::{Cancel, Error, Span, rounded};
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{
    Bins, Columns, Comparison, Difference, MetricSet, Pairing, RecipeChange, Seeds, recipe_changes,
};
use levelwright_tools::files::csv::PlotData;
use levelwright_tools::sheet::Sheet;

use crate::model::{Action, Command, FrameContext, Query};
use crate::ui::{Axis, Chart, figure, theme, widgets};

pub(crate) struct ComparePanel {
    sides: [Side; 2],
    files: Vec<File>,
    is_paired: bool,
    plays: bool,
    /// The key of the selected metric. If it is `None`, the metric that changed most is shown.
    selected: Option<String>,
    pub latest: Query<CompareRequest, Result<Comparison, Error>>,
    /// What differs between the two sides of the latest request.
    changes: Vec<RecipeChange>,
}

impl Default for ComparePanel {
    fn default() -> Self {
        Self {
            sides: [Side::Before, Side::Open],
            files: Vec::new(),
            is_paired: true,
            plays: false,
            selected: None,
            latest: Query::default(),
            changes: Vec::new(),
        }
    }
}

#[derive(Clone)]
struct File {
    name: String,
    sheet: Arc<Sheet>,
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sheet, &other.sheet)
    }
}

#[derive(Clone, PartialEq)]
enum Side {
    Open,
    /// The open recipe before its last change.
    Before,
    RecipeSlot(String),
    File(File),
}

#[derive(Clone, PartialEq)]
enum Source {
    Recipe(Recipe),
    File(File),
}

#[derive(Clone, PartialEq)]
pub(crate) struct CompareRequest {
    sources: [Source; 2],
    pairing: Pairing,
    plays: bool,
}

impl Side {
    fn name(&self) -> &str {
        match self {
            Self::Open => "This recipe",
            Self::Before => "Before the last edit",
            Self::RecipeSlot(name) | Self::File(File { name, .. }) => name,
        }
    }

    fn source(&self, context: &FrameContext) -> Option<Source> {
        let project = &context.document.now.project;
        Some(match self {
            Self::Open => Source::Recipe(context.recipe().clone()),
            Self::Before => Source::Recipe(context.document.earlier_recipe()?.clone()),
            Self::RecipeSlot(name) => Source::Recipe(project.slots[project.find_slot(name)?].recipe.clone()),
            Self::File(file) => Source::File(file.clone()),
        })
    }
}

impl CompareRequest {
    fn answer(&self, cancel: &Cancel) -> Result<Comparison, Error> {
        let columns = |side: u32| match &self.sources[side as usize] {
            Source::File(file) => Columns::of_sheet(&file.sheet),
            Source::Recipe(recipe) => {
                let metric_set = MetricSet::usual_for(recipe, self.plays);
                let count = Columns::usual_count(recipe, &metric_set);
                let first = if self.pairing == Pairing::Paired { 0 } else { side * count };
                Columns::of_recipe(
                    recipe,
                    &metric_set,
                    Seeds { first, count },
                    &cancel.with_share(if side == 0 { 0.5 } else { 1.0 }),
                )
            }
        };
        Comparison::of(&columns(0)?, &columns(1)?, self.pairing)
    }
}

impl ComparePanel {
    /// Adds a CSV file. The first file becomes side A, and each later one becomes side B.
    pub fn take(&mut self, name: String, sheet: Sheet) {
        let file = File { name, sheet: sheet.into() };
        self.sides[usize::from(matches!(self.sides[0], Side::File(_)))] = Side::File(file.clone());
        self.files.push(file);
        // Two files need not describe the same levels, so their rows are not paired by default.
        self.is_paired = false;
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        widgets::side_column("sides", 196.0).show(ui, |ui| self.options_ui(ui, context, actions));
        let [Some(a), Some(b)] = [0, 1].map(|side| self.sides[side].source(context)) else {
            return widgets::hint_ui(
                ui,
                "Change a range, a lock or a table to see what that does, or pick another recipe or a CSV file.",
            );
        };
        if self.latest.input().is_none_or(|known| known.sources[0] != a || known.sources[1] != b) {
            self.changes = match (&a, &b) {
                (Source::Recipe(a), Source::Recipe(b)) => recipe_changes(a, b),
                _ => Vec::new(),
            };
        }
        changes_ui(ui, &self.changes);
        let recipes =
            [&a, &b].into_iter().filter_map(|side| if let Source::Recipe(recipe) = side { Some(recipe) } else { None });
        let pairing = if self.is_paired { Pairing::Paired } else { Pairing::Independent }.possible_for(recipes);
        let request = CompareRequest { sources: [a, b], pairing, plays: self.plays };
        self.latest.ask(ui.ctx(), request.clone(), || move |cancel: &_| request.answer(cancel));
        ui.multiply_opacity(if self.latest.is_busy() { 0.45 } else { 1.0 });
        match &self.latest.answer {
            None => widgets::hint_ui(ui, self.latest.waiting_text("Drawing both sides…")),
            Some(Err(error)) => widgets::hint_ui(ui, &widgets::sentence(&error.labelled())),
            Some(Ok(comparison)) => {
                ui.add(Label::new(comparison.sentence()).wrap());
                for failure in comparison.failures() {
                    ui.add(
                        Label::new(theme::note(widgets::sentence(&failure)).color(ui.visuals().warn_fg_color))
                            .truncate(),
                    );
                }
                let ranked = comparison.ranked();
                let shown =
                    ranked.iter().find(|metric| Some(&metric.key) == self.selected.as_ref()).unwrap_or(&ranked[0]);
                let list = widgets::side_column("differences", ui.available_width() * 0.58);
                self.selected = list.show(ui, |ui| list_ui(ui, &ranked, shown)).inner.or(self.selected.take());
                overlay_ui(ui, shown);
            }
        }
    }

    fn options_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let (state, series) = (&context.document.now, theme::colours(ui.ctx()).series);
        let others = state
            .project
            .slots
            .iter()
            .filter(|slot| slot.recipe.is_of_same_game(context.recipe()) && slot.name != state.slot().name);
        let others =
            others.map(|slot| Side::RecipeSlot(slot.name.clone())).chain(self.files.iter().cloned().map(Side::File));
        let options: Vec<Side> = [Side::Open, Side::Before].into_iter().chain(others).collect();
        ui.spacing_mut().item_spacing.y = 3.0;
        for ((side, letter), colour) in self.sides.iter_mut().zip(["A", "B"]).zip([series[1], series[0]]) {
            ui.horizontal(|ui| {
                ui.label(theme::bold(letter).color(colour));
                let combo = ComboBox::from_id_salt(letter).width(150.0).truncate().selected_text(side.name());
                let list = |ui: &mut Ui| {
                    options.iter().for_each(|option| {
                        drop(
                            ui.selectable_value(side, option.clone(), option.name())
                                .accessible_name(format!("{letter}: {}", option.name())),
                        )
                    });
                };
                combo.show_ui(ui, list).response.accessible_name(format!("Side {letter}"));
            });
        }
        let help = "Rows are matched by their seed, for Wilcoxon's signed-rank test. Otherwise it is Welch's t-test, on other seeds.";
        let mut is_paired = self.is_paired && context.recipe().is_repeatable();
        let paired = ui.add_enabled(context.recipe().is_repeatable(), egui::Checkbox::new(&mut is_paired, "Paired"));
        if paired.on_hover_text(help).on_disabled_hover_text("The program does not repeat its answers.").changed() {
            self.is_paired = is_paired;
        }
        if context.recipe().schema().play.is_some() && !context.recipe().schema().metrics.is_empty() {
            ui.checkbox(&mut self.plays, "With the bots' plays");
        }
        actions.extend(ui.button("Open a CSV file…").clicked().then_some(Command::Open.into()));
    }
}

/// Says on one line what differs between the recipes. Its tooltip lists more of the changes.
fn changes_ui(ui: &mut Ui, changes: &[RecipeChange]) {
    const MOST_LISTED: usize = 24;
    if changes.is_empty() {
        return;
    }
    let line = |RecipeChange { label, from, to, .. }: &RecipeChange| format!("{label} from {from} to {to}");
    let mut lines: Vec<String> = changes.iter().take(MOST_LISTED).map(line).collect();
    lines.extend((changes.len() > MOST_LISTED).then(|| format!("and {} more", changes.len() - MOST_LISTED)));
    let text = format!("{}: {}", widgets::counted(changes.len(), "change"), lines.join("; "));
    ui.add(Label::new(theme::note(text)).truncate().show_tooltip_when_elided(false)).on_hover_text(lines.join("\n"));
}

/// Returns the key of the metric that was clicked.
fn list_ui(ui: &mut Ui, ranked: &[&Difference], shown: &Difference) -> Option<String> {
    let (colours, mut clicked) = (theme::colours(ui.ctx()), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    let (heading, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    for (text, share) in [("Metric", 0.0), ("Mean of A to B", 0.37), ("Difference, 95%", 0.59), ("Verdict", 0.84)] {
        let at = egui::pos2(4.0 + egui::lerp(heading.x_range(), share), heading.center().y);
        ui.painter().text(at, Align2::LEFT_CENTER, text, theme::small_font(), colours.weak);
    }
    ScrollArea::vertical().id_salt("differences").auto_shrink(false).show(ui, |ui| {
        for metric in ranked {
            let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::click());
            if metric.key == shown.key || response.hovered() {
                ui.painter().rect_filled(row, 3, colours.hovered);
            }

            let verdict = match metric.is_change() {
                true => format!("p {}", metric.p_text()),
                false if metric.sides[0] == metric.sides[1] => "same".to_owned(),
                false => "noise".to_owned(),
            };
            let cells = [ (metric.label.clone(), 0.0..0.36),
                (format!("{} to {}", rounded(metric.means[0]), rounded(metric.means[1])), 0.37..0.58),
                (metric.interval_text(), 0.59..0.83),
                (verdict, 0.84..1.0),
            ];
            let colour = if metric.is_change() { colours.text } else { colours.weak };
            for (text, shares) in &cells {
                let [left, right] = [shares.start, shares.end].map(|share| 4.0 + egui::lerp(row.x_range(), share));
                ui.painter_at(row.with_max_x(right)).text(
                    egui::pos2(left, row.center().y),
                    Align2::LEFT_CENTER,
                    text,
                    theme::small_font(),
                    colour,
                );
            }
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, cells.clone().map(|(text, _)| text).join(", "))
            });
            let help = format!(
                "The means of {} values of A and {} of B, and their difference with its 95% interval. After Holm's correction, p is {}.", metric.sides[0].len(), metric.sides[1].len(),
                metric.p_text()
            );
            clicked = response.on_hover_text(help).clicked().then(|| metric.key.clone()).or(clicked.take());
        }
    });
    clicked
}

fn overlay_ui(ui: &mut Ui, metric: &Difference) {
    let Some(bins) = Bins::covering(&metric.sides.concat(), 28) else { return };
    let shares = metric.sides.each_ref().map(|values| {
        let mut shares = vec![0.0; bins.count()];
        values
            .iter()
            .filter_map(|&value| bins.index_of(value))
            .for_each(|bin| shares[bin] += 100.0 / values.len() as f64);
        shares
    });
    figure::title_ui(ui, &metric.label, "A is outlined, and B filled", || {
        let rows = PlotData::new([metric.label.as_str(), "A (% of rows)", "B (% of rows)"]);
        (0..bins.count()).fold(rows, |rows, bin| rows.and(&[&bins.describe(bin)], [shares[0][bin], shares[1][bin]]))
    });
    let up = Axis::new("% of rows", 0.0, 1.05 * shares.iter().flatten().copied().fold(1.0, f64::max));
    let chart = Chart::ui(
        ui,
        &format!("{} on both sides", metric.label),
        &Axis::over(metric.label.clone(), bins.drawn_extent()),
        &up,
    );
    let series = theme::colours(ui.ctx()).series;
    for (bin, (&a, &b)) in shares[0].iter().zip(&shares[1]).enumerate() {
        let [a, b] = [a, b].map(|share| chart.rect(bins.drawn(bin), Span::new(0.0, share)));
        chart.painter.rect_filled(b, 0, series[0].gamma_multiply(0.6));
        chart.painter.rect(
            a,
            0,
            series[1].gamma_multiply(0.18),
            Stroke::new(if a.height() > 0.0 { 1.0 } else { 0.0 }, series[1]),
            StrokeKind::Inside,
        );
    }
    let under = |pointer| (0..bins.count()).find(|&bin| bins.drawn(bin).contains(chart.values_at(pointer)[0]));
    if let Some(bin) = chart.response.hover_pos().and_then(under) {
        let text =
            format!("{}: {}% of A, and {}% of B", bins.describe(bin), rounded(shares[0][bin]), rounded(shares[1][bin]));
        chart.response.on_hover_text_at_pointer(text);
    }
}
