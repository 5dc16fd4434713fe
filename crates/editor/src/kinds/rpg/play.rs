//! A battle on the stage: a person's, or anyone's replayed.

use std::collections::VecDeque;
use std::sync::Arc;

use egui::{Align2, Button, CentralPanel, Frame, Key, Label, Modifiers, Panel, ScrollArea, Sense, Ui, vec2};
use levelwright_core::{PlaySeed, Playable, Simulation};
use levelwright_rpg::{Action, Ailment, Battle, Event, Fighter, Npc, NpcGenerator, PLAYER, Stat, TICKS_PER_SECOND};
use levelwright_runtime::{Level, Recipe};

use super::chip;
use super::describe::{describe_event, describe_move, matchups};
use crate::panels::play::PlayView;
use crate::ui::{Camera, theme, widgets};

const MOVE_KEYS: [Key; 4] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4];
const WIDEST_CARD: f32 = 320.0;
/// The number of heals left is shown only when it is below this.
const FEW_HEALS: u32 = 20;

#[derive(Clone)]
pub(crate) struct EncounterPlay {
    level: Arc<Level>,
    battle: Battle,
    /// Each turn's events, each with the index of the fighter that it happened to.
    battle_log: Vec<Vec<(usize, Event)>>,
    target: usize,
    orders: VecDeque<Action>,
}

impl EncounterPlay {
    pub fn start(recipe: &Recipe, level: &Arc<Level>, play_seed: PlaySeed) -> Option<Self> {
        let battle = recipe.generator::<NpcGenerator>().ok()?.start(level.content.as_encounter()?, play_seed)?;
        Some(Self { level: level.clone(), battle, battle_log: Vec::new(), target: 1, orders: VecDeque::new() })
    }

    fn npcs(&self) -> Vec<&Npc> {
        self.level.content.as_encounter().map(|encounter| encounter.fighters()).unwrap_or_default()
    }

    /// Shows the fighters, and returns the index of the enemy that was clicked.
    fn field_ui(&self, ui: &mut Ui, target: Option<usize>) -> Option<usize> {
        let (npcs, fighters) = (self.npcs(), self.battle.fighters());
        let mut clicked = None;
        for side in [1..npcs.len(), PLAYER..PLAYER + 1] {
            centred_ui(ui, side.len() as f32 * WIDEST_CARD, |ui| {
                ui.columns(side.len(), |columns| {
                    for (index, ui) in side.zip(columns) {
                        let edge = (target == Some(index)).then_some(theme::colours(ui.ctx()).marker);
                        let rect = chip::frame(ui, edge)
                            .show(ui, |ui| self.fighter_ui(ui, index, npcs[index], &fighters[index]))
                            .response
                            .rect;
                        if target.is_some() && index != PLAYER && fighters[index].stands() {
                            let strip = rect.with_max_y(rect.top() + 50.0);
                            let aim = ui.interact(strip, ui.scope_id().with(("aim", index)), Sense::click());
                            aim.widget_info(|| {
                                egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Aim at enemy {index}"))
                            });
                            clicked =
                                aim.on_hover_cursor(egui::CursorIcon::Crosshair).clicked().then_some(index).or(clicked);
                        }
                    }
                });
            });
            ui.add_space(if target.is_some() { 24.0 } else { 0.0 });
        }
        clicked
    }

    fn fighter_ui(&self, ui: &mut Ui, index: usize, npc: &Npc, fighter: &Fighter) {
        let colours = theme::colours(ui.ctx());
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(4.0, 3.0), 17.0);
        ui.multiply_opacity(if fighter.stands() { 1.0 } else { 0.4 });
        ui.vertical(|ui| ui.add(Label::new(theme::bold(format!("{}, level {}", npc.name, npc.level))).truncate()));

        let (bar, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
        let end = |hp: u32| bar.left() + bar.width() * (hp as f32 / fighter.stats.hp as f32).min(1.0);
        let lost = self.battle_log.last().into_iter().flatten().filter_map(|&(who, event)| match event {
            Event::Hit { damage, .. } | Event::Suffered { damage, .. } if who == index => Some(damage),
            _ => None,
        });
        ui.painter().rect_filled(bar, 3, colours.sunken);
        ui.painter().rect_filled(
            bar.with_max_x(end(fighter.hp + lost.sum::<u32>())),
            3,
            colours.error.gamma_multiply(0.35),
        );
        ui.painter().rect_filled(
            bar.with_max_x(end(fighter.hp)),
            3,
            colours.panel.lerp_to_gamma(theme::colour(colours.content.health), 0.5),
        );
        let figure = format!("{} of {} HP", fighter.hp, fighter.stats.hp);
        ui.painter().text(bar.center(), Align2::CENTER_CENTER, &figure, theme::small_font(), colours.text);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{}: {figure}", npc.name)));

        ui.horizontal_wrapped(|ui| {
            npc.types.iter().for_each(|name| drop(chip::type_chip_ui(ui, name).on_hover_text(matchups(npc))));
            for &affix in &npc.affixes {
                let colour = if fighter.has_spent(affix) { colours.line } else { colours.weak };
                chip::chip_ui(ui, affix.name(), colour).on_hover_text(affix.effect());
            }
            fighter.ailment.map(|ailment| chip::chip_ui(ui, Ailment::NAMES[ailment as usize], colours.error));
            for (stat, stages) in Stat::ALL.iter().zip(fighter.stages).filter(|(_, stages)| *stages != 0) {
                chip::chip_ui(
                    ui,
                    &format!("{} {stages:+}", stat.label()),
                    if stages > 0 { colours.accent } else { colours.error },
                );
            }
        });
    }

    fn battle_log_ui(&self, ui: &mut Ui) {
        let (npcs, width) = (self.npcs(), (ui.available_width() * 0.3).clamp(180.0, 320.0));
        widgets::inset(Panel::right("story"), width).frame(theme::panel_frame(ui)).show(ui, |ui| {
            ScrollArea::vertical().id_salt("story").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (turn, events) in (1..).zip(&self.battle_log) {
                    ui.label(theme::bold(format!("Turn {turn}")));
                    for &(who, event) in events {
                        let text = egui::RichText::new(describe_event(npcs[who], event)).size(12.0);
                        ui.add(Label::new(if matches!(event, Event::Used { .. }) { text } else { text.weak() }).wrap());
                    }
                    ui.add_space(5.0);
                }
                if self.battle_log.is_empty() {
                    ui.weak("What happens is told here.");
                }
            });
        });
    }

    fn actions_ui(&self, ui: &mut Ui) -> Option<Action> {
        let (npcs, mut chosen) = (self.npcs(), None);
        let mut button_ui = |ui: &mut Ui, action: Action, key: Key, name: &str, note: String, help: String| {
            let mut job = egui::text::LayoutJob::default();
            for text in [theme::bold(format!("{}  {name}\n", key.symbol_or_name())), theme::note(note)] {
                text.append_to(&mut job, ui.style(), egui::FontSelection::Default, egui::Align::Center);
            }
            let edge = if let Action::Move { slot, .. } = action {
                chip::colour_of(ui, &npcs[PLAYER].moves[slot].element)
            } else {
                theme::colours(ui.ctx()).line
            };
            let button = Button::new(job).min_size(vec2(ui.available_width(), 48.0)).stroke((1.0, edge));
            let response = ui
                .add_enabled(self.battle.allows(action), button)
                .accessible_name(format!("Use {name}"))
                .on_hover_text(help);
            if response.clicked()
                || self.battle.allows(action) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
            {
                chosen = Some(action);
            }
        };
        ui.columns(MOVE_KEYS.len(), |columns| {
            for (((slot, one), key), ui) in npcs[PLAYER].moves.iter().enumerate().zip(MOVE_KEYS).zip(columns) {
                let damage = self.battle.expected_damage(PLAYER, slot, self.target);
                let note = if one.is_damaging() {
                    format!("{}, about {damage:.0} HP", one.element)
                } else {
                    format!("{}, status", one.element)
                };
                button_ui(ui, Action::Move { slot, target: self.target }, key, &one.name, note, describe_move(one));
            }
        });
        ui.columns_const(|[left, right]| {
            let left_over =
                Some(self.battle.heals_left).filter(|&left| left < FEW_HEALS).map(|left| format!(", {left} left"));
            let note = format!("Half of your HP{}", left_over.unwrap_or_default());
            button_ui(left, Action::Heal, Key::H, "Heal", note, "It goes before any move.".to_owned());
            button_ui(
                right,
                Action::Cure,
                Key::C,
                "Cure",
                "Ends your ailment".to_owned(),
                "It goes before any move, and works in sleep.".to_owned(),
            );
        });
        chosen
    }
}

fn centred_ui(ui: &mut Ui, widest: f32, contents: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    let rect = room.shrink2(vec2((room.width() - widest).max(0.0) / 2.0, 0.0));
    ui.scope_builder(egui::UiBuilder::new().max_rect(rect), contents);
}

impl PlayView for EncounterPlay {
    fn ticks_per_second(&self) -> u32 {
        TICKS_PER_SECOND
    }

    fn step(&mut self, input: u32) {
        let Some(action) = Action::unpack(input).filter(|&action| self.battle.allows(action)) else { return };
        let mut events = Vec::new();
        self.battle.step(action, &mut |who, event| events.push((who, event)));
        self.battle_log.push(events);
        if !self.battle.fighters()[self.target].stands() {
            self.target = self.battle.enemies().next().unwrap_or(self.target);
        }
    }

    fn ending(&self) -> Option<&'static str> {
        self.battle.outcome()
    }

    fn results(&self) -> Vec<f64> {
        self.battle.report().to_vec()
    }

    fn copy(&self) -> Box<dyn PlayView> {
        Box::new(self.clone())
    }

    fn watch_ui(&self, ui: &mut Ui, _: &mut Camera, _: f32) {
        self.battle_log_ui(ui);
        CentralPanel::no_frame().frame(Frame::new().inner_margin(8)).show(ui, |ui| self.field_ui(ui, None));
    }

    fn play_ui(&mut self, ui: &mut Ui, _: f32) -> bool {
        self.battle_log_ui(ui);
        CentralPanel::no_frame().frame(Frame::new().inner_margin(16)).show(ui, |ui| {
            // This space leaves room for the stage's notices.
            ui.add_space(((ui.available_height() - 330.0) * 0.65).max(0.0));
            let aims = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let (left, right) = (aims(Key::ArrowLeft), aims(Key::ArrowRight));
            let neighbour = self.battle.enemies().filter(|&enemy| left && enemy < self.target).last();
            let neighbour = neighbour.or(self.battle.enemies().find(|&enemy| right && enemy > self.target));
            self.target = self.field_ui(ui, Some(self.target)).or(neighbour).unwrap_or(self.target);
            let mut chosen = None;
            centred_ui(ui, 2.0 * WIDEST_CARD, |ui| chosen = self.actions_ui(ui));
            self.orders.extend(chosen);
        });
        !self.orders.is_empty()
    }

    fn take_input(&mut self) -> u32 {
        self.orders.pop_front().map_or(Action::WAIT, Action::pack)
    }

    fn controls(&self) -> &'static str {
        "Aim with the arrow keys, or click an enemy's name. 1 to 4 use a move, H heals and C cures."
    }
}
