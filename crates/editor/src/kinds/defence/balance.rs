//! The Balance panel: what the director spends on and what each tower does, before and after a change.

use egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2};
use levelwright_core::rounded;
use levelwright_defence::train::Trial;
use levelwright_defence::{Balance, WavesGenerator};
use levelwright_tools::files::csv::PlotData;

use super::colour_of;
use super::trainer::{DirectorStatus, WaveTrainer};
use crate::model::FrameContext;
use crate::ui::{figure, theme};

struct Bar<'a> {
    name: &'a str,
    colour: Color32,
    value: f64,
    before: Option<f64>,
    unit: &'static str,
    help: String,
}

pub(super) fn ui(ui: &mut Ui, context: &FrameContext, trainer: &WaveTrainer) {
    let Some(director) = context.recipe().wave_director() else { return };
    let live = trainer.run().filter(|_| trainer.is_running()).and_then(|run| run.progress.as_ref());
    let (now, is_outdated) = live
        .map_or((&director.0.balance, trainer.status() != DirectorStatus::Current), |progress| {
            (&progress.balance, false)
        });
    let run = trainer.run().filter(|_| !is_outdated);
    let before = run.and_then(|run| run.before.as_ref());
    let spawn_options: Vec<_> = context
        .recipe()
        .generator::<WavesGenerator>()
        .map(|waves| waves.world.spawn_options.iter().map(|offer| offer.name.clone()).collect())
        .unwrap_or_default();
    let units = now.units.iter().map(|unit| Bar {
        name: &unit.name,
        colour: colour_of(ui, spawn_options.iter().position(|name| **name == unit.name).unwrap_or(spawn_options.len())),
        value: unit.share,
        before: before.and_then(|before| before.units.iter().find(|old| old.name == unit.name)).map(|old| old.share),
        unit: "%",
        help: format!(
            "Waves of nothing else cover {}% of the lane, and the director's {}%.",
            rounded(unit.alone),
            rounded(now.completion)
        ),
    });
    let towers = now.towers.iter().map(|tower| Bar {
        name: &tower.name,
        colour: theme::colours(ui.ctx()).accent,
        value: tower.damage_per_cost,
        before: before
            .and_then(|before| before.towers.iter().find(|old| old.name == tower.name))
            .map(|old| old.damage_per_cost),
        unit: "",
        help: format!("Without it waves get {} points further, for each 100 spent on it.", rounded(tower.holds_back)),
    });
    let (units, towers): (Vec<Bar>, Vec<Bar>) = (units.collect(), towers.collect());
    ui.spacing_mut().item_spacing.x = 18.0;
    ui.columns_const(|[left, middle, right]| {
        bars_ui(left, "Share of the hardest waves' spending", &units);
        bars_ui(middle, "Damage in a wave, per cost", &towers);
        if trainer.is_running() {
            right.label(theme::note("The director is still training, so there are no findings yet."));
        } else {
            findings_ui(right, now, is_outdated, run.and_then(|run| run.trial));
        }
    });
}

fn bars_ui(ui: &mut Ui, title: &str, bars: &[Bar]) {
    const NAME_WIDTH: f32 = 84.0;
    const FIGURE_WIDTH: f32 = 100.0;
    let colours = theme::colours(ui.ctx());
    figure::title_ui(ui, title, "", || {
        let rows = PlotData::new(["Name", title, "Before the change"]);
        bars.iter().fold(rows, |rows, bar| rows.and(&[bar.name], [bar.value, bar.before.unwrap_or(f64::NAN)]))
    });
    let most = bars.iter().flat_map(|bar| [bar.value, bar.before.unwrap_or(0.0)]).fold(1e-9, f64::max);
    ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for bar in bars {
            let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
            let track =
                Rect::from_x_y_ranges(row.left() + NAME_WIDTH..=row.right() - FIGURE_WIDTH, row.shrink(3.0).y_range());
            let end = |value: f64| track.left() + track.width() * (value / most) as f32;
            let names = ui.painter_at(row.with_max_x(track.left() - 4.0));
            names.text(row.left_center(), Align2::LEFT_CENTER, bar.name, theme::small_font(), colours.text);
            ui.painter().rect_filled(track, 2, colours.sunken);
            ui.painter().rect_filled(track.with_max_x(end(bar.value)), 2, bar.colour);
            let mut figure = format!("{}{}", one_decimal(bar.value), bar.unit);
            if let Some(before) = bar.before {
                ui.painter().vline(end(before), row.y_range(), Stroke::new(2.0, colours.text));
                figure += &format!(", was {}{}", one_decimal(before), bar.unit);
            }
            ui.painter().text(
                track.right_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                &figure,
                theme::small_font(),
                colours.weak,
            );
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{}: {figure}", bar.name)));
            response.on_hover_text(format!("{}: {figure}\n{}", bar.name, bar.help));
        }
    });
}

fn one_decimal(value: f64) -> String {
    rounded((value * 10.0).round() / 10.0)
}

fn findings_ui(ui: &mut Ui, balance: &Balance, is_outdated: bool, trial: Option<Trial>) {
    ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(ui, |ui| {
        ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
            if is_outdated {
                ui.colored_label(ui.visuals().warn_fg_color, "This report is from before your change.");
            }
            balance.findings().iter().for_each(|finding| drop(ui.label(finding.replace('`', ""))));
            let figures = trial.map(|Trial { director, even, random, best_fixed, search, layouts }| {
                let [director, even, random, best_fixed, search] = [director, even, random, best_fixed, search].map(one_decimal);
                format!(" In a separate trial on {layouts} layouts, its waves cover {director}%, against {even}% for even priorities, {random}% for random ones, {best_fixed}% for the best fixed ones and {search}% for a search on each layout.")
            });
            ui.label(theme::note(format!("Simulated on layouts that the director was not trained on.{}", figures.unwrap_or_default())));
        });
    });
}
