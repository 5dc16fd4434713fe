//! The panel beside the lane: the director's priorities, the wave that they buy, and its outcome.

use egui::{DragValue, Label, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use levelwright_core::rounded;
use levelwright_defence::{Objective, Pin, Schedule, Spawn};

use super::edit::WaveEdit;
use super::sandbox::Sandbox;
use super::simulated_wave::SimulatedWave;
use super::{colour_of, leaks_phrase, symbol_of};
use crate::model::{Action, FrameContext};
use crate::ui::{Symbol, theme, widgets};

pub(super) fn ui(ui: &mut Ui, context: &FrameContext, sandbox: &Sandbox, actions: &mut Vec<Action>) {
    let Some(simulated_wave) = sandbox.simulated_wave() else { return };
    let Some(schedule) = simulated_wave.level.content.as_schedule() else { return };
    let (wave, shown) = (simulated_wave.request.wave, simulated_wave.latest_wave(context));
    let is_pinned = simulated_wave.pin(context).is_some_and(|pin| !pin.fill);

    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    ui.horizontal(|ui| {
        ui.label(theme::bold("Priorities"));
        widgets::from_right_ui(ui, |ui| {
            let help =
                "A pinned wave stays while the rest reroll. Changing a count pins it too, unless the level is kept.";
            if widgets::pin_ui(ui, is_pinned, &format!("wave {wave}"), help) {
                actions.push(WaveEdit::Pin { wave, pin: (!is_pinned).then(|| Pin::of_wave(wave, &shown)) }.into());
            }
            ui.label(theme::note(format!("budget {}", simulated_wave.request.budget)));
        });
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for index in 0..simulated_wave.world.spawn_options.len() {
            if let Some(count) = ui.horizontal(|ui| row_ui(ui, simulated_wave, &shown.spawns, index)).inner {
                actions.push(WaveEdit::SetWave(schedule.recounted(wave, &shown, index, count)).into());
            }
        }
        ui.add_space(5.0);
        outcome_ui(ui, simulated_wave, schedule);
    });
}

/// Shows one spawn option's row, and returns its count if the designer changed it.
fn row_ui(ui: &mut Ui, simulated_wave: &SimulatedWave, spawns: &[Spawn], index: usize) -> Option<usize> {
    let (option, unit) = (&simulated_wave.world.spawn_options[index], simulated_wave.world.units.get(index));
    let (colour, colours) = (colour_of(ui, &simulated_wave.world.units, index), theme::colours(ui.ctx()));
    ui.add(crate::ui::art::image(
        ui.ctx(),
        unit.map_or("", |unit| &unit.name),
        unit.map_or(Symbol::Copy, |unit| symbol_of(&unit.icon)),
        15.0,
        colour,
    ));
    let (rect, bar) = ui.allocate_exact_size(vec2(ui.available_width() - 50.0, 19.0), Sense::hover());
    let priority = simulated_wave.answer.priorities[index];
    let reading = match simulated_wave.on_sale_from[index] {
        _ if unit.is_some_and(|unit| unit.boss) => "boss".to_owned(),
        Some(first) if first <= simulated_wave.request.wave => format!("{:.0}%", 100.0 * priority),
        Some(first) => format!("wave {first}"),
        None => "not sold".to_owned(),
    };
    let (painter, inside) = (ui.painter_at(rect), rect.shrink2(vec2(5.0, 0.0)));
    painter.rect_filled(rect, 3, colours.sunken);
    painter.rect_filled(
        Rect::from_min_size(rect.min, vec2(rect.width() * priority, rect.height())),
        3,
        colour.gamma_multiply(0.45),
    );
    let figure =
        painter.text(inside.right_center(), egui::Align2::RIGHT_CENTER, &reading, theme::small_font(), colours.weak);
    let names = painter.with_clip_rect(inside.with_max_x(figure.left() - 3.0));
    names.text(inside.left_center(), egui::Align2::LEFT_CENTER, &option.name, theme::small_font(), colours.text);
    bar.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Priority of {}: {reading}", option.name)));
    bar.on_hover_text(format!(
        "{} costs {}. The bar is its share of the director's priorities.",
        option.name, option.cost
    ));

    let known = spawns.iter().filter(|spawn| spawn.unit == option.name).count();
    let mut count = known;
    let field = DragValue::new(&mut count).range(0..=10_000).speed(0.1).update_while_editing(false);
    unit.map(|_| ui.add_sized([42.0, 19.0], field).accessible_name(format!("Count of {}", option.name)))?;
    (count != known).then_some(count)
}

fn outcome_ui(ui: &mut Ui, simulated_wave: &SimulatedWave, schedule: &Schedule) {
    let SimulatedWave { tally, request, answer, .. } = simulated_wave;
    let leaks = leaks_phrase(tally.leaks, tally.lives_lost);
    ui.label(format!("Covers {}%, with {leaks}", rounded(tally.completion)))
        .on_hover_text("The mean share of the lane that its units walk, simulated against these towers.");
    let target = match schedule.objective() {
        Objective::Hardest => "It is to get as far as it can".to_owned(),
        Objective::Lives => format!("The target is {}% of the lives lost by its end", rounded(request.target)),
        _ => format!("The target is {}%", rounded(request.target)),
    };
    ui.add(Label::new(theme::note(target)).wrap());
    if let Some([least, most]) = answer.in_reach {
        let reach =
            format!("Out of the director's reach: its proposals give {}% to {}%", rounded(least), rounded(most));
        ui.add(Label::new(theme::note(reach).color(ui.visuals().warn_fg_color)).wrap());
    }
}
