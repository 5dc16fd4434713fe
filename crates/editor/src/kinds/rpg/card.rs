//! An NPC as a card: its types, stats, moves and affixes, each part with a pin.

use egui::{Align2, Label, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use levelwright_core::rounded;
use levelwright_rpg::{Category, Move, Npc, Part, Pin, Stat};

use super::chip::{chip_ui, colour_of, frame, type_chip_ui};
use super::describe::{describe_move, matchups};
use crate::ui::{theme, widgets};

const ROW: f32 = 16.0;

pub(super) struct Card<'a> {
    pub index: usize,
    pub npc: &'a Npc,
    pub player: &'a Npc,
    pub pin: Option<&'a Pin>,
}

pub(super) enum CardAction {
    Pin {
        parts: Vec<Part>,
        is_pinned: bool,
    },
    /// Shows the derivation step that a value came from.
    Explain(StepSelector),
}

/// A way to find a step of a derivation: by its rule's name or by its value.
pub(super) enum StepSelector {
    Rule(&'static str),
    Value(String),
}

impl Card<'_> {
    pub const MIN_WIDTH: f32 = 300.0;

    pub fn ui(&self, ui: &mut Ui) -> Option<CardAction> {
        let mut action = None;
        let is_pinned = self.pin.is_some();
        frame(ui, is_pinned.then_some(theme::colours(ui.ctx()).marker)).show(ui, |ui| {
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(4.0, 1.0), ROW);
                if ui.available_width() < Self::MIN_WIDTH - 24.0 {
                    return self.compact_ui(ui, &mut action);
                }
                self.heading_ui(ui, &mut action);
                ui.spacing_mut().item_spacing.x = 12.0;
                ui.columns_const(|[left, right]| {
                    self.stats_ui(left, &mut action);
                    self.moves_ui(right, &mut action);
                });
                ui.spacing_mut().item_spacing.x = 4.0;
                self.affixes_ui(ui, &mut action);
                ui.add(Label::new(theme::note(matchups(self.npc))).wrap());
            });
        });
        action
    }

    /// Shows a narrow card, so that all the enemies fit beside a text editor.
    fn compact_ui(&self, ui: &mut Ui, action: &mut Option<CardAction>) {
        let npc = self.npc;
        ui.spacing_mut().item_spacing.y = 2.0;
        self.row_ui(ui, &Part::ALL, "all", action, |ui, action| {
            explain(ui.add(Label::new(theme::bold(&npc.name)).truncate().sense(Sense::click())), &npc.name, action);
        });
        ui.horizontal_wrapped(|ui| {
            npc.types.iter().for_each(|name| explain(type_chip_ui(ui, name), name, action));
            self.affix_chips_ui(ui, action);
        });
        for stats in Stat::ALL.chunks(3) {
            let figures: Vec<String> =
                stats.iter().map(|&stat| format!("{} {}", stat.label(), npc.stats[stat])).collect();
            ui.add(Label::new(theme::note(figures.join("  "))).truncate());
        }
        for one in &npc.moves {
            let name = egui::RichText::new(&one.name).small().color(colour_of(ui, &one.element));
            explain(
                ui.add(Label::new(name).truncate().sense(Sense::click())).on_hover_text(describe_move(one)),
                &one.name,
                action,
            );
        }
    }

    fn affix_chips_ui(&self, ui: &mut Ui, action: &mut Option<CardAction>) {
        for affix in &self.npc.affixes {
            let chip = chip_ui(ui, affix.name(), theme::colours(ui.ctx()).weak);
            explain(chip.on_hover_text(affix.effect()), affix.name(), action);
        }
    }

    fn heading_ui(&self, ui: &mut Ui, action: &mut Option<CardAction>) {
        let npc = self.npc;
        self.row_ui(ui, &Part::ALL, "all", action, |ui, action| {
            let name = Label::new(egui::RichText::new(&npc.name).heading()).truncate().sense(Sense::click());
            explain(ui.add(name), &npc.name, action);
            ui.add(Label::new(theme::note(format!("level {}", npc.level))).truncate());
        });
        self.row_ui(ui, &[Part::Species], "the species and types", action, |ui, action| {
            npc.types.iter().for_each(|name| explain(type_chip_ui(ui, name), name, action));
        });
    }

    fn stats_ui(&self, ui: &mut Ui, action: &mut Option<CardAction>) {
        let (npc, colours) = (self.npc, theme::colours(ui.ctx()));
        self.row_ui(ui, &[Part::Stats], "the stats", action, |ui, _| {
            ui.add(Label::new(theme::note(format!("Stats, difficulty {}", npc.difficulty()))).truncate());
        });
        let most = Stat::ALL.iter().map(|&stat| npc.stats[stat].max(self.player.stats[stat])).max().unwrap_or(1);
        for &stat in Stat::ALL {
            let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            let track = Rect::from_x_y_ranges(row.left() + 38.0..=row.right() - 26.0, row.shrink(4.5).y_range());
            let end = |value: u32| track.left() + track.width() * value as f32 / most as f32;
            let sign = ["−", "", "+"][npc.nature.factor(stat) as usize - 9];
            let (painter, label) = (ui.painter(), stat.label());
            let colour = if response.hovered() { colours.text } else { colours.weak };
            painter.text(row.left_center(), Align2::LEFT_CENTER, format!("{label}{sign}"), theme::small_font(), colour);
            painter.rect_filled(track, 2, colours.sunken);
            painter.rect_filled(track.with_max_x(end(npc.stats[stat])), 2, colour_of(ui, &npc.types[0]));
            painter.vline(end(self.player.stats[stat]), row.shrink(2.5).y_range(), Stroke::new(1.5, colours.text));
            painter.text(row.right_center(), Align2::RIGHT_CENTER, npc.stats[stat], theme::small_font(), colours.text);
            response.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Button,
                    true,
                    format!("{label} of NPC {}: {}", self.index + 1, npc.stats[stat]),
                )
            });
            let nature = if sign.is_empty() { String::new() } else { format!(", nature {sign}10%") };
            let help = format!(
                "Base {}, effort {}, individual {}{nature}.\nThe line marks the player's {}.",
                npc.base[stat], npc.evs[stat], npc.ivs[stat], self.player.stats[stat]
            );
            if response.on_hover_text(help).clicked() {
                *action = Some(CardAction::Explain(StepSelector::Rule(label)));
            }
        }
    }

    fn moves_ui(&self, ui: &mut Ui, action: &mut Option<CardAction>) {
        self.row_ui(ui, &[Part::Moves], "the moves", action, |ui, _| drop(ui.label(theme::note("Moves"))));
        for one in &self.npc.moves {
            let factor =
                Some(self.player.factor_against(&one.element)).filter(|&factor| factor != 1.0 && one.is_damaging());
            let against =
                factor.map(|factor| format!("\n×{} against the player.", rounded(factor))).unwrap_or_default();
            explain(move_ui(ui, one).on_hover_text(format!("{}{against}", describe_move(one))), &one.name, action);
        }
    }

    fn affixes_ui(&self, ui: &mut Ui, action: &mut Option<CardAction>) {
        self.row_ui(ui, &[Part::Affixes], "the affixes", action, |ui, action| {
            if self.npc.affixes.is_empty() {
                ui.label(theme::note("No affixes"));
            }
            self.affix_chips_ui(ui, action);
        });
    }

    fn row_ui(
        &self,
        ui: &mut Ui,
        parts: &[Part],
        what: &str,
        action: &mut Option<CardAction>,
        contents: impl FnOnce(&mut Ui, &mut Option<CardAction>),
    ) {
        let is_pinned = parts.iter().all(|&part| self.pin.is_some_and(|pin| pin.holds(part)));
        let what = format!("{what} of NPC {}", self.index + 1);
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 22.0),
            egui::Layout::right_to_left(egui::Align::Center),
            |ui| {
                if widgets::pin_ui(
                    ui,
                    is_pinned,
                    &what,
                    "What is pinned stays through rerolls, and the rest is drawn to fit it.",
                ) {
                    *action = Some(CardAction::Pin { parts: parts.to_vec(), is_pinned: !is_pinned });
                }
                if parts.len() > 1 && ui.available_width() > Self::MIN_WIDTH / 2.0 {
                    ui.label(theme::note("all"));
                }
                widgets::from_left_ui(ui, |ui| {
                    ui.shrink_clip_rect(ui.max_rect().expand(1.0));
                    let mut inner = ui.new_child(egui::UiBuilder::new());
                    contents(&mut inner, action);
                    ui.take_available_width();
                });
            },
        );
    }
}

fn explain(response: Response, value: &str, action: &mut Option<CardAction>) {
    if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
        *action = Some(CardAction::Explain(StepSelector::Value(value.to_owned())));
    }
}

/// Shows a move's name above its type and category, with its power on the right.
fn move_ui(ui: &mut Ui, one: &Move) -> Response {
    let colours = theme::colours(ui.ctx());
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.5), Sense::click());
    let painter = ui.painter_at(row.with_max_x(row.right() - 24.0));
    painter.rect_filled(row.shrink2(vec2(0.0, 2.0)).with_max_x(row.left() + 3.0), 1, colour_of(ui, &one.element));
    let colour = if response.hovered() { colours.accent } else { colours.text };
    painter.text(
        pos2(row.left() + 8.0, row.top() + 6.5),
        Align2::LEFT_CENTER,
        &one.name,
        egui::FontId::proportional(11.5),
        colour,
    );
    let kind = format!("{}, {}", one.element, Category::NAMES[one.category as usize].to_lowercase());
    painter.text(
        pos2(row.left() + 8.0, row.top() + 18.5),
        Align2::LEFT_CENTER,
        kind,
        egui::FontId::proportional(9.5),
        colours.weak,
    );
    if one.is_damaging() {
        ui.painter().text(row.right_center(), Align2::RIGHT_CENTER, one.power, theme::small_font(), colours.text);
    }
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &one.name));
    response
}

pub(super) fn player_ui(ui: &mut Ui, player: &Npc) {
    let moves: Vec<&str> = player.moves.iter().map(|one| one.name.as_str()).collect();
    let text = format!(
        "Made for a level {} player of {}, with {}.",
        player.level,
        player.types.join(" and "),
        moves.join(", ")
    );
    ui.add(Label::new(theme::note(text)).wrap());
}
