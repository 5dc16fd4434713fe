//! The panels that search and analyse a recipe: Tune, suggestions, Grid, Effects and Compare. None knows a kind.

mod compare;
mod effects;
mod elites;
mod suggestions;
mod tune;

use egui::{ComboBox, Id, Key, PopupCloseBehavior, TextEdit, Ui};
use levelwright_core::{Basis, Metric, Schema};
use levelwright_tools::explore::MetricSet;

pub(crate) use self::compare::ComparePanel;
pub(crate) use self::effects::EffectsPanel;
pub(crate) use self::elites::ElitesPanel;
pub(crate) use self::suggestions::SuggestionStrip;
pub(crate) use self::tune::{TunePanel, check_button_ui, with_target};
use crate::ui::theme;

/// Adds a searchable list of every metric, including each bot's. Returns the one that was picked.
pub(crate) fn metric_choice_ui(ui: &mut Ui, schema: &Schema, shown: &str, name: &str) -> Option<Metric> {
    let (mut picked, search) = (None, Id::unique(("metric search", name)));
    let list = |ui: &mut Ui| {
        let mut typed: String = ui.data(|data| data.get_temp(search)).unwrap_or_default();
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let field = TextEdit::singleline(&mut typed).hint_text("Type to search").desired_width(220.0);
        ui.add(field).accessible_name("Search the metrics").request_focus();
        let (words, mut offered) = (typed.to_lowercase(), MetricSet::offered(schema));
        ui.data_mut(|data| data.insert_temp(search, typed));
        offered.retain(|metric| words.split_whitespace().all(|word| metric.label.to_lowercase().contains(word)));
        picked = offered.first().filter(|_| is_entered).cloned();
        for group in offered.chunk_by(|a, b| a.basis == b.basis) {
            ui.label(theme::note(match group[0].basis {
                Basis::Measured => "Measured",
                Basis::Predicted => "Predicted",
                Basis::BotPlayed => "Bot-played",
            }));
            for metric in group {
                let item = ui
                    .selectable_label(metric.label == shown, &metric.label)
                    .accessible_name(format!("{name}: {}", metric.label));
                picked = item.on_hover_text(&metric.help).clicked().then(|| metric.clone()).or(picked.take());
            }
        }
        if picked.is_some() {
            ui.close();
        }
    };
    let combo = ComboBox::from_id_salt(name).width(150.0).truncate().selected_text(shown);
    let opened = combo.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, list);
    if opened.inner.is_none() {
        ui.data_mut(|data| data.remove::<String>(search));
    }
    opened.response.accessible_name(name);
    picked
}

/// Returns the metric that was picked, or the metric `usual` if this recipe lacks that one.
pub(crate) fn metric_or(schema: &Schema, picked: Option<&Metric>, usual: &str) -> Metric {
    let known = |key: &str| MetricSet::of(schema, [key]).ok().map(|mut metric_set| metric_set.metrics.remove(0));
    picked
        .and_then(|metric| known(&metric.key))
        .or_else(|| known(usual))
        .unwrap_or_else(|| MetricSet::offered(schema).remove(0))
}
