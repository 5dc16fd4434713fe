//! The selected platform's kind, position and size, as editable fields.

use egui::{Button, ComboBox, DragValue, Label, RichText, Ui, vec2};
use glam::{DVec2, DVec3};
use levelwright_core::Span;
use levelwright_platformer::{Change, PERIODS, Platform, PlatformKind};

use super::ViewState;
use super::edit::PlatformEdit;
use crate::model::Action;
use crate::ui::{Symbol, theme, widgets};

const ANYWHERE: Span = Span::new(-1e9, 1e9);
const LENGTHS: Span = Span::new(0.2, 1000.0);

pub(super) fn ui(ui: &mut Ui, view: &ViewState, index: usize, actions: &mut Vec<Action>) {
    let (level, platform) = (view.level, &view.level.platforms[index]);
    let mut changes = Vec::new();
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    ui.spacing_mut().interact_size.y = 19.0;
    ui.spacing_mut().button_padding = vec2(5.0, 1.0);
    ui.horizontal(|ui| {
        ui.label(theme::bold(format!("Platform {}", platform.id)));
        widgets::from_right_ui(ui, |ui| {
            changes.extend(
                widgets::icon_button_ui(ui, Symbol::Delete, "Delete this platform").clicked().then_some(Change::Delete),
            );
            let is_pinned = view.pinned.contains(&index);
            if widgets::pin_ui(ui, is_pinned, "this platform", "Rerolls keep a pinned platform, and build round it.") {
                actions.push(PlatformEdit::SetPinned { id: platform.id, is_pinned: !is_pinned }.into());
            }
        });
    });
    let combo = ComboBox::from_id_salt("platform kind")
        .width(ui.available_width())
        .selected_text(PlatformKind::NAMES[platform.kind as usize]);
    let kinds = |ui: &mut Ui| {
        for (&kind, name) in PlatformKind::ALL.iter().zip(PlatformKind::NAMES) {
            changes
                .extend(ui.selectable_label(kind == platform.kind, *name).clicked().then_some(Change::SetKind(kind)));
        }
    };
    combo.show_ui(ui, kinds).response.accessible_name("Platform kind");
    if let Some(fault) = view.analysis.fault(index) {
        ui.add(Label::new(RichText::new(fault).small().color(ui.visuals().error_fg_color)).wrap());
    }
    changes.extend(measures_ui(ui, platform));

    ui.horizontal_wrapped(|ui| {
        let mut toggle_ui = |ui: &mut Ui, label: &str, is_on: bool, help: &str, change: Change| {
            changes.extend(ui.add(Button::new(label).selected(is_on)).on_hover_text(help).clicked().then_some(change));
        };
        let has_reward = level.rewards.contains(&index);
        toggle_ui(ui, "Start", index == level.start, "The player begins here.", Change::MakeStart);
        toggle_ui(ui, "Reward", has_reward, "A reward lies here.", Change::SetReward(!has_reward));
        if let Some(pair) = level.pair_of(index) {
            let is_locked = level.teleporters[pair].key.is_some();
            toggle_ui(
                ui,
                "Locked",
                is_locked,
                "It needs a key. A new key lies on the start, until you move it.",
                Change::SetLocked(!is_locked),
            );
        }
        for (key, &lies_on) in level.keys.iter().enumerate() {
            toggle_ui(ui, &format!("Key {}", key + 1), lies_on == index, "This key lies here.", Change::TakeKey(key));
        }
    });
    actions.extend(changes.into_iter().map(|change| view.change(index, change)));
}

fn measures_ui(ui: &mut Ui, platform: &Platform) -> Option<Change> {
    let moved = numbers_ui(
        ui,
        "Position x, y, z (m)",
        ["Platform x", "Platform y", "Platform z"],
        platform.centre().to_array(),
        ANYWHERE,
    );
    let [width, depth] = platform.size().to_array();
    let names = ["Platform width", "Platform depth", "Platform thickness"];
    let sized =
        numbers_ui(ui, "Width, depth, thickness", names, [width, depth, platform.thickness], LENGTHS).map(|size| {
            match size {
                [.., thickness] if thickness != platform.thickness => Change::SetThickness(thickness),
                [width, depth, _] => Change::Resize(DVec2::new(width, depth)),
            }
        });
    let travel = platform.travel.and_then(|travel| {
        numbers_ui(ui, "Travel x, y, z (m)", ["Travel x", "Travel y", "Travel z"], travel, ANYWHERE)
    });
    let mut starts_far = platform.starts_far;
    let timing = match (platform.period, platform.pause) {
        (Some(period), Some(pause)) => {
            let typed = numbers_ui(
                ui,
                "Period, pause (s)",
                ["Period", "Pause at each end"],
                [period, pause],
                Span::new(Platform::MIN_PAUSE, PERIODS.high),
            );
            typed.or(ui
                .checkbox(&mut starts_far, theme::note("Starts at its far end"))
                .changed()
                .then_some([period, pause]))
        }
        (Some(period), None) => {
            numbers_ui(ui, "One turn (s)", ["Period"], [period], PERIODS).map(|[period]| [period, 0.0])
        }
        _ => None,
    };
    let timed = timing.map(|[period, pause]| Change::SetTiming { period: PERIODS.clamp(period), pause, starts_far });
    moved.map(DVec3::from).map(Change::MoveTo).or(sized).or(travel.map(DVec3::from).map(Change::SetTravel)).or(timed)
}

/// Shows a row of number fields, and returns all the numbers if one of them changed.
fn numbers_ui<const N: usize>(
    ui: &mut Ui,
    caption: &str,
    names: [&str; N],
    numbers: [f64; N],
    allowed: Span,
) -> Option<[f64; N]> {
    let mut edited = numbers;
    ui.label(theme::note(caption));
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.x = 44.0;
        ui.spacing_mut().button_padding.x = 2.0;
        for (number, name) in edited.iter_mut().zip(names) {
            let (mut shown, parse) = ((*number * 100.0).round() / 100.0, |typed: &str| {
                typed.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
            });
            let before = shown;
            let field =
                DragValue::new(&mut shown).range(allowed.low..=allowed.high).clamp_existing_to_range(false).speed(0.03);
            ui.add(
                field
                    .custom_formatter(|number, _| format!("{}", (number * 100.0).round() / 100.0))
                    .custom_parser(parse)
                    .update_while_editing(false),
            )
            .accessible_name(name);
            if shown != before {
                *number = shown;
            }
        }
    });
    (edited != numbers).then_some(edited)
}
