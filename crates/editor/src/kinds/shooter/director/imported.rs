//! A CSV file of plays: a first guess at what its columns mean, and a preview.

use std::sync::Arc;

use egui::{Grid, ScrollArea, Ui};
use levelwright_tools::directing::{self, Choices};
use levelwright_tools::project::KnownLevels;
use levelwright_tools::sheet::Sheet;

use crate::model::State;
use crate::ui::theme;

pub(super) struct Imported {
    pub name: String,
    pub sheet: Arc<Sheet>,
    pub choices: Choices,
    pub numeric: Vec<String>,
    /// The numeric columns, and any inputs that come from kept levels.
    pub inputs_offered: Vec<String>,
}

impl Imported {
    pub fn new(name: String, sheet: Sheet, state: &State) -> Self {
        let numeric: Vec<String> = sheet.numeric_keys().cloned().collect();
        let mut choices = Choices::default();
        choices.target = Some(choices.target)
            .filter(|target| sheet.has(target))
            .or(numeric.iter().rfind(|key| !["completed", "difficulty"].contains(&key.as_str())).cloned())
            .unwrap_or_default();
        let inputs = directing::default_inputs(&sheet, &choices, &KnownLevels::of(&state.project));
        let inputs_offered = inputs.iter().chain(numeric.iter().filter(|key| !inputs.contains(key))).cloned().collect();
        (choices.player, choices.level, choices.inputs) =
            (choices.player_key(&sheet), choices.level_key(&sheet), Some(inputs));
        Self { name, sheet: sheet.into(), choices, numeric, inputs_offered }
    }

    /// Shows the first rows. The columns in use come first, each with its role.
    pub fn preview_ui(&self, ui: &mut Ui) {
        const MAX_COLUMNS: usize = 150;
        let Choices { target, inputs, player, level, .. } = &self.choices;
        let role = |key: &String| match key {
            _ if key == target => Some("target"),
            _ if Some(key) == player.as_ref() => Some("player"),
            _ if Some(key) == level.as_ref() => Some("level"),
            _ => inputs.iter().flatten().any(|input| input == key).then_some("input"),
        };
        let mut columns: Vec<(usize, &String)> = self.sheet.keys.iter().enumerate().collect();
        columns.sort_by_key(|(_, key)| (role(key).is_none(), role(key) == Some("input")));
        columns.truncate(MAX_COLUMNS);
        ui.label(theme::bold(format!("The first rows of {}", self.name)));
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ScrollArea::horizontal().show(ui, |ui| {
            Grid::new("preview").striped(true).min_row_height(13.0).spacing([14.0, 1.0]).show(ui, |ui| {
                for (_, key) in &columns {
                    let heading = role(key).map_or_else(
                        || theme::note(*key),
                        |role| {
                            egui::RichText::new(format!("{key} ({role})"))
                                .small()
                                .color(theme::colours(ui.ctx()).accent)
                        },
                    );
                    ui.label(heading);
                }
                ui.end_row();
                for record in self.sheet.head.iter().take(4) {
                    columns.iter().for_each(|&(column, _)| {
                        drop(ui.small(record.get(column).unwrap_or("").chars().take(24).collect::<String>()))
                    });
                    ui.end_row();
                }
            });
        });
    }
}
