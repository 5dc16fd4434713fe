//! The result of tuning a recipe's kept levels, which the designer accepts for some or all of them.

use std::sync::Arc;

use egui::{Checkbox, Label, ScrollArea, Ui, Vec2};
use levelwright_core::{Schema, rounded};
use levelwright_runtime::Level;
use levelwright_tools::explore::tune::{KeptOutcome, Target, TunedLevel};

use super::result::texts;
use super::targets::label_of;
use crate::model::{Action, Edit, ThumbnailSource, Thumbnails};
use crate::ui::{theme, widgets, worded};

/// Each level, with whether the designer wants its change.
pub(super) struct KeptOffers(Vec<(TunedLevel, bool)>);

impl KeptOffers {
    pub fn of(levels: Vec<TunedLevel>) -> Self {
        Self(levels.into_iter().map(|level| (level, true)).collect())
    }

    /// Returns whether the designer accepted or discarded the result.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        schema: &Schema,
        targets: &[Target],
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) -> bool {
        let wanted = self.0.iter().filter_map(|(tuned, is_wanted)| match &tuned.outcome {
            KeptOutcome::Tuned { level, .. } if *is_wanted => Some(level.clone()),
            _ => None,
        });
        let wanted: Vec<Arc<Level>> = wanted.collect();
        let decision = ui.horizontal(|ui| {
            let accept = widgets::primary_button(
                ui,
                None,
                &format!("Change {}", widgets::counted(wanted.len(), &worded(ui, "level"))),
            );
            let accepts = ui.add_enabled(!wanted.is_empty(), accept).clicked();
            actions.extend(accepts.then(|| Edit::ReplaceKept(wanted).into()));
            let discards = ui.button("Discard").clicked();
            ui.add(Label::new(theme::note(worded(ui, "A level keeps its name, its id and its seeds."))).truncate());
            accepts || discards
        });
        ScrollArea::vertical().id_salt("tuned levels").auto_shrink(false).show(ui, |ui| {
            for (tuned, is_wanted) in &mut self.0 {
                ui.horizontal(|ui| level_ui(ui, tuned, is_wanted, &describe(tuned, schema, targets), thumbnails));
            }
        });
        decision.inner
    }
}

fn level_ui(ui: &mut Ui, tuned: &TunedLevel, is_wanted: &mut bool, text: &str, thumbnails: &mut Thumbnails) {
    let (name, before) = (&tuned.before.name, &tuned.before);
    let after = if let KeptOutcome::Tuned { level, .. } = &tuned.outcome { Some(level) } else { None };
    ui.add_visible(after.is_some(), Checkbox::without_text(is_wanted)).accessible_name(format!("Change {name}"));
    for (level, when) in [(before, "before")].into_iter().chain(after.map(|level| (level, "after"))) {
        let subject = ThumbnailSource::Level(level.clone());
        thumbnails.ui(ui, subject.clone(), Vec2::splat(44.0), false, &format!("{name} {when}")).on_hover_ui(|ui| {
            thumbnails.ui(ui, subject, Vec2::splat(320.0), false, "Preview");
            ui.label(format!("{name}, {when} tuning"));
        });
    }
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(theme::bold(name));
        ui.add(Label::new(text).wrap());
    });
}

fn describe(tuned: &TunedLevel, schema: &Schema, targets: &[Target]) -> String {
    let shifts = |after: &[f64], word: &str| {
        let shift = |(target, (before, after)): (&Target, (&f64, &f64))| {
            format!("{} was {}, {word} {}", label_of(schema, target), rounded(*before), rounded(*after))
        };
        targets.iter().zip(tuned.readings.iter().zip(after)).map(shift).collect::<Vec<_>>().join(". ")
    };
    match &tuned.outcome {
        KeptOutcome::AlreadyMet => "It meets the targets already.".to_owned(),
        KeptOutcome::LeftAlone(reason) => format!("It is left alone, since {reason}."),
        KeptOutcome::OutOfReach { nearest } => format!("Out of reach. {}.", shifts(nearest, "and came to")),
        KeptOutcome::Tuned { moves, readings, .. } => {
            let moves = moves
                .iter()
                .map(|step| format!(" {} goes from {}.", step.param.full_label(), texts(step).join(" to ")));
            format!("{}.{}", shifts(readings, "now"), moves.collect::<String>())
        }
    }
}
