//! The Formulas panel: the designer's own metrics, and the rules that reject draws.

use egui::{Align, Id, Label, Layout, ScrollArea, Ui, vec2};
use levelwright_core::{TextKind, is_same_name, rounded};
use levelwright_runtime::{FormulaRef, Formulas, MetricFormula, Recipe};

use crate::model::{Action, Edit, FrameContext};
use crate::ui::formula_field::{self, FormulaField, Word};
use crate::ui::{Symbol, fields, theme, widgets};

const NAME_WIDTH: f32 = 96.0;
const STATUS_WIDTH: f32 = 112.0;

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let mut formulas = context.recipe().formulas().clone();
    widgets::side_column("own metrics", 0.55 * ui.available_width())
        .show(ui, |ui| metrics_ui(ui, context, &mut formulas, actions));
    rules_ui(ui, context, &mut formulas);
    // This goes first, since a rename in the same frame rewrites the formulas.
    if formulas != *context.recipe().formulas() {
        actions.insert(0, Edit::SetFormulas(formulas).into());
    }
}

fn metrics_ui(ui: &mut Ui, context: &FrameContext, formulas: &mut Formulas, actions: &mut Vec<Action>) {
    let (recipe, example) = (context.recipe(), context.recipe().schema().map_axes());
    if heading_ui(ui, "Your metrics", "Add a metric") {
        let is_free = |name: &String| formulas.metrics.iter().all(|metric| !is_same_name(&metric.name, name));
        let name = (1..).map(|number| format!("metric_{number}")).find(is_free).unwrap_or_default();
        start_typing(ui, FormulaRef::Metric(formulas.metrics.len()));
        formulas.metrics.push(MetricFormula { name, text: example[0].clone() });
    }
    let mut deleted = None;
    ScrollArea::vertical().id_salt("own metrics").auto_shrink(false).show(ui, |ui| {
        for (index, MetricFormula { name, .. }) in recipe.formulas().metrics.iter().enumerate() {
            ui.horizontal_top(|ui| {
                let renamed = fields::text_field_ui(ui, Id::unique(("metric name", index)), name, NAME_WIDTH, &format!("Name of {name}"));
                actions.extend(renamed.map(|to| Edit::RenameMetric { from: name.clone(), to }.into()));
                ui.weak("=");
                if let Some(text) = formula_ui(ui, recipe, FormulaRef::Metric(index), &format!("Formula of {name}")) {
                    formulas.metrics[index].text = text;
                }
                deleted = end_of_row_ui(ui, &metric_status(context, name), &format!("the metric {name}")).then_some(index).or(deleted);
            });
        }
        if recipe.formulas().metrics.is_empty() {
            let [a, b] = &example;
            hint_ui(ui, &format!(
                "A formula such as {a} / {b} is plotted, tuned and compared like any metric. It can use parameters, table cells, \
                 and measured, predicted or bot-played metrics. Start typing a name to see them."
            ));
        }
        game_formulas_ui(ui, recipe, actions);
    });
    deleted.into_iter().for_each(|index| drop(formulas.metrics.remove(index)));
}

fn rules_ui(ui: &mut Ui, context: &FrameContext, formulas: &mut Formulas) {
    let (recipe, example) = (context.recipe(), context.recipe().schema().map_axes()[0].clone());
    if heading_ui(ui, "Rules", "Add a rule") {
        start_typing(ui, FormulaRef::Rule(formulas.rules.len()));
        formulas.rules.push(format!("{example} >= 0"));
    }
    let mut deleted = None;
    ScrollArea::vertical().id_salt("rules").auto_shrink(false).show(ui, |ui| {
        for (index, rule) in recipe.formulas().rules.iter().enumerate() {
            ui.horizontal_top(|ui| {
                if let Some(text) = formula_ui(ui, recipe, FormulaRef::Rule(index), &format!("Rule {}", index + 1)) {
                    formulas.rules[index] = text;
                }
                deleted = end_of_row_ui(ui, &rule_status(context, rule), &format!("rule {}", index + 1))
                    .then_some(index)
                    .or(deleted);
            });
        }
        if recipe.formulas().rules.is_empty() {
            let most = rounded(context.metric(&example).unwrap_or(40.0).ceil());
            hint_ui(
                ui,
                &format!(
                    "A rule such as {example} <= {most} rejects every draw that breaks it, here and in your game."
                ),
            );
        }
    });
    deleted.into_iter().for_each(|index| drop(formulas.rules.remove(index)));
}

/// Returns whether the button that adds a formula was clicked.
fn heading_ui(ui: &mut Ui, title: &str, add: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(theme::bold(title));
        ui.add(widgets::button(ui, Symbol::Add, add)).clicked()
    });
    row.inner
}

fn hint_ui(ui: &mut Ui, text: &str) {
    ui.add(Label::new(egui::RichText::new(text).weak()).wrap());
}

fn start_typing(ui: &Ui, formula: FormulaRef) {
    ui.data_mut(|data| data.insert_temp(Id::unique("new formula"), formula));
}

fn formula_ui(ui: &mut Ui, recipe: &Recipe, formula: FormulaRef, name: &str) -> Option<String> {
    let field = FormulaField {
        id: Id::unique(("formula", formula)),
        name,
        text: recipe.formulas().text_of(formula),
        error: recipe.formula_faults().iter().find(|fault| fault.formula == formula).map(|fault| &fault.error),
        accepts_errors: true,
        words: &|| recipe.formula_terms().into_iter().map(|term| Word { key: term.key, help: term.help }).collect(),
        check: &|text| recipe.try_formula(formula, text),
    };
    if ui.data(|data| data.get_temp(Id::unique("new formula"))) == Some(formula) {
        ui.data_mut(|data| data.remove::<FormulaRef>(Id::unique("new formula")));
        field.select_all(ui);
    }
    field_ui(ui, &field)
}

/// Leaves room for the end of the row.
fn field_ui(ui: &mut Ui, field: &FormulaField) -> Option<String> {
    let size = vec2((ui.available_width() - STATUS_WIDTH - 40.0).max(80.0), 22.0);
    ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| field.ui(ui)).inner
}

/// Returns whether the formula is to be deleted.
fn end_of_row_ui(ui: &mut Ui, status: &str, what: &str) -> bool {
    let is_deleted = widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {what}")).clicked();
    ui.add(Label::new(theme::note(status)).wrap());
    is_deleted
}

fn metric_status(context: &FrameContext, name: &str) -> String {
    let here = context.metric(name).map_or("no value here".to_owned(), |value| format!("{} here", rounded(value)));
    let sample = context.sampler.current().map(|plotted| &plotted.sample);
    match sample.and_then(|sample| Some(sample.missing(sample.find_metric(name)?))) {
        Some(missing @ 1..) => format!("{here}; no value in {}", widgets::counted(missing, context.noun())),
        _ => here,
    }
}

fn rule_status(context: &FrameContext, rule: &str) -> String {
    let Some(sample) = context.sampler.current().map(|plotted| &plotted.sample) else { return String::new() };
    let judged = sample.seeds.len() + sample.rejections.by_rules();
    match sample.rejections.broken_rules().iter().find(|tally| *tally.rule == *rule) {
        Some(tally) if tally.draws == judged => "no draw meets it".to_owned(),
        Some(tally) => format!("rejects {}% of draws", rounded(100.0 * tally.draws as f64 / judged as f64)),
        None if judged == 0 => String::new(),
        None => "rejects no draw".to_owned(),
    }
}

/// Shows the formulas that the game itself runs on, such as a battle's damage.
fn game_formulas_ui(ui: &mut Ui, recipe: &Recipe, actions: &mut Vec<Action>) {
    for (index, table) in recipe.tables().iter().enumerate().filter(|(_, table)| table.schema.is_one_row()) {
        for (position, column) in table.schema.texts.iter().enumerate() {
            let TextKind::Formula { variables, default } = column.holds else { continue };
            let own = &table.rows[0].texts[position];
            ui.add_space(4.0);
            let reset = ui.horizontal(|ui| {
                ui.label(theme::bold(format!("{}: {}", table.schema.label, column.label.to_lowercase())))
                    .on_hover_text(column.help);
                !own.is_empty() && own != default && ui.button("Use the default").clicked()
            });
            let (id, name) =
                (Id::unique(("game formula", index, position)), format!("Formula of {}", column.label.to_lowercase()));
            let typed = formula_field::cell_ui(ui, id, &name, own, variables, default);
            if let Some(text) = typed.or(reset.inner.then(|| default.to_owned())) {
                let mut table = table.clone();
                table.rows[0].texts[position] = text;
                actions.push(Edit::SetTable { index, table }.into());
            }
        }
    }
}
