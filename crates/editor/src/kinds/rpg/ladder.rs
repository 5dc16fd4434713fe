//! The Ladder panel: the bots' climbs with adjustment, beside their climbs of the fixed curve.

use egui::{CentralPanel, Color32, ComboBox, Grid, Label, Panel, Pos2, RichText, Shape, Stroke, Ui, vec2};
use levelwright_core::{Error, rounded};
use levelwright_rpg::{Bot, FightMeans, Standing};
use levelwright_runtime::Recipe;
use levelwright_tools::directing::{BotReport, LadderReport, Ladders};
use levelwright_tools::explore::Seeds;
use levelwright_tools::files::csv::PlotData;

use crate::model::{Query, Reporter};
use crate::ui::{Axis, Chart, figure, theme, widgets};

const RUNS: [u32; 4] = [10, 50, 200, 1000];

struct Plot {
    name: &'static str,
    unit: &'static str,
    value: fn(&FightMeans) -> f64,
    /// The axis reaches at least this high.
    least_top: f64,
}

const PLOTS: [Plot; 4] = [
    Plot { name: "Difficulty", unit: "points", value: |means| means.difficulty, least_top: 100.0 },
    Plot { name: "Win rate", unit: "% of battles", value: |means| 100.0 * means.win_rate, least_top: 100.0 },
    Plot { name: "Retries", unit: "retries", value: |means| means.retries, least_top: 1.0 },
    Plot { name: "Distinct actions", unit: "actions", value: |means| means.distinct_actions, least_top: 4.0 },
];

pub(super) struct LadderPanel {
    runs: u32,
    compares_easings: bool,
    focus: Option<Bot>,
    query: Query<LadderRequest, Result<LadderReport, Error>>,
}

#[derive(Clone, PartialEq)]
struct LadderRequest {
    recipe: Recipe,
    runs: u32,
    compares_easings: bool,
}

impl Default for LadderPanel {
    fn default() -> Self {
        Self { runs: RUNS[1], compares_easings: false, focus: None, query: Query::default() }
    }
}

impl LadderPanel {
    /// Drops the work on a recipe that has changed, even while the panel is hidden.
    pub fn update(&mut self, recipe: &Recipe) {
        self.query.poll();
        if self.query.input().is_some_and(|asked| asked.recipe != *recipe) {
            self.query.forget_input();
        }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.query.is_busy()
    }

    pub fn ui(&mut self, ui: &mut Ui, recipe: &Recipe) {
        let request =
            LadderRequest { recipe: recipe.clone(), runs: self.runs, compares_easings: self.compares_easings };
        self.query.ask_in_parts(ui.ctx(), request.clone(), |_| {
            move |reporter: &Reporter<_>| {
                let ladders = Ladders::new(&request.recipe, Bot::ALL.to_vec(), request.compares_easings);
                let seeds = Seeds { first: 0, count: request.runs };
                reporter.send(ladders.and_then(|ladders| {
                    Ok(ladders.survey(seeds, &reporter.cancel, |report| reporter.send(Ok(report.clone())))?)
                }));
            }
        });
        let report = match &self.query.answer {
            Some(Ok(report)) => report,
            Some(Err(error)) => return widgets::hint_ui(ui, &widgets::sentence(error)),
            None => return widgets::hint_ui(ui, "The bots are climbing…"),
        };
        widgets::inset(Panel::bottom("standings"), 80.0).show(ui, |ui| {
            let options = widgets::inset(Panel::right("ladder options"), 230.0);
            options.show(ui, |ui| options_ui(ui, report, &mut self.runs, &mut self.compares_easings));
            egui::ScrollArea::horizontal()
                .id_salt("standings")
                .show(ui, |ui| standings_ui(ui, report, &mut self.focus));
        });
        let bots: Vec<&BotReport> =
            report.bot_played.iter().filter(|bot| self.focus.is_none_or(|focus| focus == bot.bot)).collect();
        let plots_ui =
            |columns: &mut [Ui]| columns.iter_mut().zip(&PLOTS).for_each(|(ui, plot)| plot_ui(ui, plot, report, &bots));
        // The last label of an axis is centred on its end, so it needs a margin.
        let frame = egui::Frame::new().inner_margin(egui::Margin { right: 8, ..Default::default() });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| ui.columns(PLOTS.len(), plots_ui));
    }

    pub fn status_ui(&mut self, ui: &mut Ui) {
        let done = self.query.answer.iter().flatten().map(|report| report.runs).sum();
        if self.query.is_busy() && ui.button("Stop").clicked() {
            self.query.stop();
        }
        ui.add(Label::new(theme::note(format!("{}, bot-played", widgets::counted(done, "run")))).truncate());
    }
}

fn colour_of(ui: &Ui, bot: Bot) -> Color32 {
    theme::colours(ui.ctx()).series[bot as usize]
}

fn options_ui(ui: &mut Ui, report: &LadderReport, runs: &mut u32, compares_easings: &mut bool) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.add(Label::new(theme::note("Solid lines are adjusted, and dashed fixed.")).truncate());
    ui.horizontal(|ui| {
        let label = |runs: u32| widgets::counted(runs as usize, "run");
        let chosen = label(*runs);
        let items = |ui: &mut Ui| RUNS.map(|option| ui.selectable_value(runs, option, label(option)));
        ComboBox::from_id_salt("ladder runs")
            .width(70.0)
            .selected_text(chosen)
            .show_ui(ui, items)
            .response
            .accessible_name("Ladder runs");
        ui.checkbox(compares_easings, "Compare easings")
            .on_hover_text("Also climbs with each formula, and shows the retries that it takes.");
    });
    let standings = || report.bot_played.iter().flat_map(|bot| [&bot.adjusted, &bot.fixed]);
    if let Some(stop) = standings().find_map(|standing| standing.stop.as_ref()) {
        let stopped = widgets::counted(standings().map(|standing| standing.stopped).sum(), "climb");
        let text =
            RichText::new(format!("{stopped} ran out of enemies: {stop}")).small().color(ui.visuals().warn_fg_color);
        ui.add(Label::new(text).truncate());
    }
}

fn standings_ui(ui: &mut Ui, report: &LadderReport, focus: &mut Option<Bot>) {
    let percent = |share: f64| format!("{}%", rounded(100.0 * share));
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) = (18.0, 1.0);
    Grid::new("standings").spacing(vec2(18.0, 2.0)).show(ui, |ui| {
        ui.label(theme::note("adjusted | fixed"));
        ui.label(theme::note("Never stuck"))
            .on_hover_text(format!("The runs with no fight of more than {} retries.", report.patience));
        ui.label(theme::note("Retries in a run"));
        ui.label(theme::note("Late win rate"))
            .on_hover_text("Battles won over battles played, in the second half of the ladder.");
        for easing in report.bot_played.iter().take(1).flat_map(|bot| &bot.easings) {
            ui.label(theme::note(&easing.formula))
                .on_hover_text("With this easing: the retries in a run, and the most in one fight.");
        }
        ui.end_row();
        for bot in &report.bot_played {
            let name = theme::bold(bot.bot.name()).color(colour_of(ui, bot.bot));
            let toggle = ui
                .selectable_label(*focus == Some(bot.bot), name)
                .accessible_name(format!("Plot only {}", bot.bot.name()));
            if toggle.on_hover_text("Click to plot only this bot.").clicked() {
                *focus = Some(bot.bot).filter(|&clicked| *focus != Some(clicked));
            }
            let mut pair = |figure: &dyn Fn(&Standing) -> String| {
                ui.label(format!("{}  |  {}", figure(&bot.adjusted), figure(&bot.fixed)))
            };
            pair(&|standing| percent(standing.never_stuck));
            pair(&|standing| rounded(standing.retries));
            pair(&|standing| percent(standing.late_win_rate));
            for easing in &bot.easings {
                ui.label(format!("{} ({})", rounded(easing.standing.retries), easing.standing.most_retries));
            }
            ui.end_row();
        }
    });
}

fn plot_ui(ui: &mut Ui, plot: &Plot, report: &LadderReport, bots: &[&BotReport]) {
    let all = bots.iter().flat_map(|bot| bot.adjusted.fights.iter().chain(&bot.fixed.fights));
    let (top, fights) = (all.map(plot.value).fold(plot.least_top, f64::max), f64::from(report.fights));
    figure::title_ui(ui, plot.name, "", || {
        let [adjusted, fixed] = ["adjusted", "fixed"].map(|ladder| format!("{}, {ladder} ({})", plot.name, plot.unit));
        let fights = bots.iter().flat_map(|bot| (0..report.fights as usize).map(move |fight| (bot, fight)));
        fights.fold(PlotData::new(["Bot", "Fight", &adjusted, &fixed]), |rows, (bot, fight)| {
            let values =
                [&bot.adjusted, &bot.fixed].map(|standing| standing.fights.get(fight).map_or(f64::NAN, plot.value));
            rows.and(&[bot.bot.name(), &(fight + 1).to_string()], values)
        })
    });
    let chart = Chart::ui(
        ui,
        &format!("{} by fight", plot.name),
        &Axis::new("Fight", 0.5, fights + 0.5),
        &Axis::new(plot.unit, -0.03 * top, 1.05 * top),
    );
    let points = |standing: &Standing| -> Vec<Pos2> {
        (1..).zip(&standing.fights).map(|(fight, means)| chart.point(f64::from(fight), (plot.value)(means))).collect()
    };
    for bot in bots {
        let (colour, adjusted) = (colour_of(ui, bot.bot), points(&bot.adjusted));
        chart.painter.extend(Shape::dashed_line(
            &points(&bot.fixed),
            Stroke::new(1.2, colour.gamma_multiply(0.75)),
            4.0,
            3.0,
        ));
        chart.painter.extend(adjusted.last().map(|&end| Shape::circle_filled(end, 2.5, colour)));
        chart.painter.line(adjusted, Stroke::new(2.0, colour));
    }
    let Some(pointer) = chart.response.hover_pos() else { return };
    let fight = chart.values_at(pointer)[0].round().clamp(1.0, fights);
    chart.painter.vline(
        chart.point(fight, 0.0).x,
        chart.response.rect.y_range(),
        Stroke::new(1.0, theme::colours(ui.ctx()).weak),
    );
    let at = |standing: &Standing| {
        standing.fights.get(fight as usize - 1).map_or("none".to_owned(), |means| rounded((plot.value)(means)))
    };
    let lines = bots
        .iter()
        .map(|bot| format!("\n{}: {} adjusted, {} fixed", bot.bot.name(), at(&bot.adjusted), at(&bot.fixed)));
    chart.response.clone().on_hover_text_at_pointer(format!(
        "{} in fight {fight}{}",
        plot.name,
        lines.collect::<String>()
    ));
}
