//! The logs as a form: the player, the last enemies, and how the battles have gone.

use egui::{ComboBox, DragValue, Grid, Id, ScrollArea, Ui};
use levelwright_rpg::{Category, Encounter, Logs, MAX_BASE, MAX_MOVES, MAX_NPCS, NpcInputs, Stat, Stats};
use levelwright_tools::files::grammar_folder::GrammarFile;

use super::edit::NpcEdit;
use crate::model::Action;
use crate::ui::{Notices, Symbol, fields, theme, widgets};

const CAPTION: f32 = 84.0;

/// `shown` is the encounter that these logs give.
pub(super) fn ui(ui: &mut Ui, own: &NpcInputs, shown: Option<&Encounter>, actions: &mut Vec<Action>) {
    let mut logs = own.logs.clone();
    ScrollArea::both().id_salt("logs").auto_shrink(false).show(ui, |ui| {
        progress_ui(ui, &mut logs, shown);
        ui.separator();
        player_ui(ui, &mut logs, own);
        ui.separator();
        stats_ui(ui, &mut logs);
        ui.separator();
        extra_ui(ui, &mut logs);
        own.unknown_name_warnings()
            .iter()
            .for_each(|warning| drop(ui.colored_label(ui.visuals().warn_fg_color, widgets::sentence(warning))));
    });
    actions.extend((logs != own.logs).then(|| NpcEdit::Set(GrammarFile::Logs(logs.into())).into()));
}

fn row_ui(ui: &mut Ui, caption: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, caption, CAPTION);
        contents(ui);
    });
}

fn progress_ui(ui: &mut Ui, logs: &mut Logs, shown: Option<&Encounter>) {
    row_ui(ui, "Current level", |ui| {
        let field =
            DragValue::new(&mut logs.current_level).range(0..=100_000).clamp_existing_to_range(false).speed(0.1);
        ui.add(field).accessible_name("Current level").on_hover_text("LOGS.CurrentLevel: how far the player has come.");
        let wins = logs.results.iter().filter(|&&won| won).count();
        ui.label(theme::note(format!(
            "{wins} won, {} lost, {} in a row",
            logs.results.len() - wins,
            logs.losses_in_a_row()
        )));
    });
    row_ui(ui, "This battle", |ui| {
        let won = ui
            .add_enabled(shown.is_some(), egui::Button::new("Was won"))
            .on_hover_text("Shows the next fight, grown from this one.");
        shown.into_iter().filter(|_| won.clicked()).for_each(|beaten| logs.record_win(beaten));
        if ui.button("Was lost").on_hover_text("Shows the same enemies, eased.").clicked() {
            logs.record_loss();
        }
        if ui.button("Start over").on_hover_text("Goes back to the first fight, with this player.").clicked() {
            logs.start_over();
        }
    });
}

fn player_ui(ui: &mut Ui, logs: &mut Logs, own: &NpcInputs) {
    let game_data = own.rulebook.compiled().map(|compiled| &compiled.game_data);
    row_ui(ui, "Player's types", |ui| {
        let elements: Vec<&str> =
            game_data.iter().flat_map(|game_data| &game_data.elements).map(String::as_str).collect();
        for slot in 0..2 {
            slot_ui(
                ui,
                &format!("Player's type {}", slot + 1),
                &mut logs.player_types,
                slot,
                &elements,
                (slot > 0).then_some("none"),
            );
        }
        ui.checkbox(&mut logs.has_ailments, "Uses ailments").on_hover_text("LOGS.HasAilments");
    });
    let moves: Vec<&str> =
        game_data.iter().flat_map(|game_data| game_data.moves()).map(|one| one.name.as_str()).collect();
    for first in (0..MAX_MOVES).step_by(2) {
        row_ui(ui, if first == 0 { "Moves used" } else { "" }, |ui| {
            for slot in first..first + 2 {
                slot_ui(
                    ui,
                    &format!("Player's move {}", slot + 1),
                    &mut logs.player_moves_used,
                    slot,
                    &moves,
                    Some("a starter"),
                );
            }
        });
    }
    for (caption, category) in
        [("Better attack", &mut logs.player_attack), ("Better defence", &mut logs.player_defense)]
    {
        row_ui(ui, caption, |ui| {
            for option in [Category::Physical, Category::Special] {
                let name = Category::NAMES[option as usize];
                ui.selectable_value(category, option, name).accessible_name(format!("{caption}: {name}"));
            }
        });
    }
}

/// Shows a combo box for one entry of a list of distinct names. `empty` labels the choice of no name, if it is allowed.
fn slot_ui(ui: &mut Ui, name: &str, list: &mut Vec<String>, slot: usize, options: &[&str], empty: Option<&str>) {
    let before = list.get(slot).cloned();
    let mut picked = before.as_deref();
    let combo =
        ComboBox::from_id_salt(name).width(100.0).truncate().selected_text(picked.or(empty).unwrap_or_default());
    let items = |ui: &mut Ui| {
        empty.into_iter().for_each(|empty| drop(ui.selectable_value(&mut picked, None, empty)));
        for &option in options
            .iter()
            .filter(|&&option| before.as_deref() == Some(option) || list.iter().all(|taken| taken != option))
        {
            ui.selectable_value(&mut picked, Some(option), option).accessible_name(format!("{name}: {option}"));
        }
    };
    combo.show_ui(ui, items).response.accessible_name(name);
    if picked != before.as_deref() {
        list.splice(slot.min(list.len())..(slot + 1).min(list.len()), picked.map(str::to_owned));
    }
}

fn stats_ui(ui: &mut Ui, logs: &mut Logs) {
    let fields_ui = |ui: &mut Ui, who: &str, stats: &mut Stats| {
        widgets::caption_ui(ui, who, CAPTION);
        for &stat in Stat::ALL {
            let field = DragValue::new(&mut stats[stat]).range(1..=MAX_BASE).clamp_existing_to_range(false).speed(0.5);
            ui.add(field.update_while_editing(false)).accessible_name(format!("{who}: base {}", stat.label()));
        }
    };
    ui.spacing_mut().button_padding.x = 4.0;
    Grid::new("log stats").min_col_width(0.0).spacing([4.0, 3.0]).show(ui, |ui| {
        ui.label(theme::note("Base stats"));
        Stat::ALL.iter().for_each(|stat| drop(ui.label(theme::note(stat.label()))));
        ui.end_row();
        let mut player = logs.player_stats;
        fields_ui(ui, "Player", &mut player);
        if player != logs.player_stats {
            logs.set_player_stats(player);
        }
        ui.end_row();
        let (count, mut removed) = (logs.enemy_stats.len(), None);
        for (index, stats) in logs.enemy_stats.iter_mut().enumerate() {
            fields_ui(ui, &format!("Last enemy {}", index + 1), stats);
            if count > 1
                && widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete last enemy {}", index + 1)).clicked()
            {
                removed = Some(index);
            }
            ui.end_row();
        }
        removed.map(|index| logs.enemy_stats.remove(index));
        if count < MAX_NPCS && widgets::icon_button_ui(ui, Symbol::Add, "Add a last enemy").clicked() {
            logs.enemy_stats.extend_from_within(count - 1..);
        }
    });
}

fn extra_ui(ui: &mut Ui, logs: &mut Logs) {
    row_ui(ui, "Own keys", |ui| {
        let text = serde_json::Value::from(logs.extra.clone()).to_string();
        let Some(typed) = fields::text_field_ui(ui, Id::unique("own log keys"), &text, 240.0, "Own keys of the logs")
        else {
            return;
        };
        match Logs::from_json(if typed.trim().is_empty() { "{}" } else { &typed }) {
            Ok(read) => logs.extra = read.extra,
            Err(error) => {
                Notices::refuse_typing(ui.ctx(), format!("Own keys are JSON, as in {{\"Gold\": 50}}: {error}"))
            }
        }
    });
}
