//! The arena as the editor runs it: a person's controls, the camera and the status bar.

use levelwright_shooter::arena::LootKind;
use levelwright_shooter::dungeon::Position;
use std::sync::{Arc, Mutex, PoisonError};

use egui::emath::TSTransform;
use egui::{Key, Label, Panel, PointerButton, ProgressBar, Role, Sense, Ui, WidgetInfo, vec2};
use levelwright_core::{Icon, PlaySeed, Simulation, VectorMath};
use levelwright_runtime::{Level, Recipe};
use levelwright_shooter::TICKS_PER_SECOND;
use levelwright_shooter::arena::{Arena, Button, Input};
use levelwright_shooter::dungeon::{Dungeon, Goal};
use levelwright_shooter::game::Game;
use levelwright_tools::picture::dungeon::tile_colour;

use super::arena::{self, Audience};
use super::board::{Board, TileTexture, tile_image};
use crate::panels::play::{PlayView, minutes};
use crate::ui::{Camera, Symbol, theme, widgets};

/// A dungeon that would fit only at fewer points per tile than this scrolls with the player.
const MIN_PLAY_SCALE: f32 = 20.0;
const SCROLLING_SCALE: f32 = 26.0;

const KEYS: [(Button, &[Key]); 8] = [
    (Button::Up, &[Key::W, Key::ArrowUp]),
    (Button::Down, &[Key::S, Key::ArrowDown]),
    (Button::Left, &[Key::A, Key::ArrowLeft]),
    (Button::Right, &[Key::D, Key::ArrowRight]),
    (Button::Reload, &[Key::R]),
    (Button::OpenChest, &[Key::E]),
    (Button::Strike, &[Key::F]),
    (Button::Roll, &[Key::Space]),
];

#[derive(Clone)]
pub(crate) struct DungeonPlay {
    level: Arc<Level>,
    arena: Arena,
    /// `held` has the buttons that are down, and `pressed` every press since the last tick, so that no tap is lost.
    held: Input,
    pressed: Input,
    texture: Arc<Mutex<TileTexture<TextureKey>>>,
}

impl DungeonPlay {
    pub fn start(recipe: &Recipe, level: &Arc<Level>, play_seed: PlaySeed) -> Option<Self> {
        let arena = Game::new(recipe.tables()).ok()?.arena(level.content.as_dungeon()?, play_seed);
        Some(Self {
            level: level.clone(),
            arena,
            held: Input::default(),
            pressed: Input::default(),
            texture: Arc::default(),
        })
    }

    fn dungeon(&self) -> &Dungeon {
        dungeon_of(&self.level)
    }

    fn size(&self) -> egui::Vec2 {
        vec2(self.dungeon().tiles.width().into(), self.dungeon().tiles.height().into())
    }

    fn player_at(&self, blend: f32) -> egui::Vec2 {
        let body = &self.arena.player.body;
        body.was_at.mix(body.at, blend).to_array().into()
    }

    fn canvas_ui(&self, ui: &mut Ui) -> (egui::Response, egui::Painter) {
        let frame = theme::panel_frame(ui).inner_margin(egui::Margin::symmetric(10, 3));
        Panel::top("status").frame(frame).show(ui, |ui| ui.horizontal(|ui| self.status_ui(ui)));
        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game"));
        (canvas, painter)
    }

    fn paint(&self, board: &Board, audience: Audience, blend: f32) {
        let hidden = self
            .arena
            .keyring
            .doors
            .iter()
            .map(|door| door.gate)
            .filter(|gate| gate.is_secret && audience == Audience::Player);
        let (ctx, hidden) = (board.painter.ctx(), Vec::from_iter(hidden.map(|gate| gate.at)));
        let tiles = &*self.dungeon().tiles_before(&hidden);
        let draw = || tile_image(tiles, |_, tile| theme::colour(tile_colour(tile, board.colours.content)));
        let texture = self.texture.lock().unwrap_or_else(PoisonError::into_inner).get(
            ctx,
            TextureKey { theme: ctx.theme(), hidden },
            draw,
        );
        let shown = arena::Shown { tiles, texture };
        arena::paint(board, self.dungeon(), &self.arena, &shown, audience, blend);
        let whole = board.to_screen * egui::Rect::from_min_size(egui::Pos2::ZERO, self.size());
        if audience == Audience::Player && !board.painter.clip_rect().expand(1.0).contains_rect(whole) {
            arena::paint_minimap(board, self.size(), &self.arena, &shown);
        }
    }

    fn status_ui(&self, ui: &mut Ui) {
        let (player, palette) = (&self.arena.player, theme::colours(ui.ctx()).content);
        let (body, trigger) = (&player.body, &player.body.trigger);
        let gauge_ui = |ui: &mut Ui, icon, colour, share: Option<f32>, text: String, width: f32| {
            let colour = theme::colour(colour);
            ui.add(Symbol::Content(icon).image(ui.ctx(), 15.0).tint(colour));
            if let Some(share) = share {
                let bar = ProgressBar::new(share).desired_width(64.0).desired_height(7.0).fill(if share > 0.0 {
                    colour
                } else {
                    egui::Color32::TRANSPARENT
                });
                ui.add(bar).accessible_name(format!("{} gauge", Icon::NAMES[icon as usize]));
            }
            widgets::caption_ui(ui, &text, width);
        };
        ui.visuals_mut().weak_text_color = Some(ui.visuals().text_color());
        let health = format!("Health {:.0}", body.health.ceil());
        gauge_ui(ui, Icon::Cross, palette.health, Some(body.health_share()), health, 68.0);
        let (share, ammo) = match trigger.reload_progress(&player.gun) {
            Some(progress) => (progress, "Reloading".to_owned()),
            None => (
                trigger.rounds as f32 / player.gun.magazine as f32,
                format!("Ammo {} + {}", trigger.rounds, trigger.spare),
            ),
        };
        gauge_ui(ui, Icon::Bullets, palette.ammo, Some(share), ammo, 94.0);
        gauge_ui(ui, Icon::Gem, palette.treasure, None, format!("Gems {}", player.gems), 54.0);
        if self.arena.goal() != Goal::Exit {
            let text = format!("{} to kill", self.arena.foes_to_kill().count());
            let icon = if self.arena.goal() == Goal::KillAll { Icon::Skull } else { Icon::Crown };
            gauge_ui(ui, icon, palette.enemy, None, text, 60.0);
        }
        if self.arena.sealed_cells().is_some() {
            let text = format!("Sealed: {} left", self.arena.sealed_foes().count());
            gauge_ui(ui, Icon::Padlock, palette.door, None, text, 90.0);
        }
        for (key, &count) in self.arena.keyring.held.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let ((icon, colour), name) =
                (arena::look_of(LootKind::Key(key), &self.arena, palette), &self.arena.keyring.kinds[key].0);
            gauge_ui(ui, icon, colour, None, if count > 1 { format!("{name} ×{count}") } else { name.clone() }, 54.0);
        }
        widgets::from_right_ui(ui, |ui| {
            ui.label(format!("{} left", minutes(self.arena.sight().seconds_left().ceil())));
            widgets::from_left_ui(ui, |ui| ui.add(Label::new(theme::bold(&player.gun.name)).truncate()));
        });
    }
}

impl PlayView for DungeonPlay {
    fn ticks_per_second(&self) -> u32 {
        TICKS_PER_SECOND
    }

    fn step(&mut self, input: u32) {
        Simulation::step(&mut self.arena, dungeon_of(&self.level), input);
    }

    fn ending(&self) -> Option<&'static str> {
        self.arena.outcome()
    }

    fn results(&self) -> Vec<f64> {
        self.arena.results(dungeon_of(&self.level))
    }

    fn copy(&self) -> Box<dyn PlayView> {
        Box::new(self.clone())
    }

    fn watch_ui(&self, ui: &mut Ui, camera: &mut Camera, blend: f32) {
        let (canvas, painter) = self.canvas_ui(ui);
        if blend < 1.0 {
            camera.track(self.player_at(blend));
        }
        let board =
            Board { painter, to_screen: camera.follow(ui, &canvas, self.size()), colours: theme::colours(ui.ctx()) };
        self.paint(&board, Audience::Spectator, blend);
        let is_hovered = |at| canvas.hover_pos().is_some_and(|pointer| board.point(at).distance(pointer) < 12.0);
        if let Some(foe) = self.arena.foes.iter().find(|foe| is_hovered(foe.body.at)) {
            canvas.clone().on_hover_ui_at_pointer(|ui| arena::foe_details_ui(ui, foe, self.dungeon().difficulty));
        }
    }

    fn play_ui(&mut self, ui: &mut Ui, blend: f32) -> bool {
        let (canvas, painter) = self.canvas_ui(ui);
        let fitted = (canvas.rect.size() / self.size()).min_elem().floor();
        let (scale, centre) = if fitted >= MIN_PLAY_SCALE {
            (fitted, self.size() / 2.0)
        } else {
            (SCROLLING_SCALE, self.player_at(blend))
        };
        let to_screen = TSTransform::new((canvas.rect.center().to_vec2() - centre * scale).round(), scale);
        self.paint(&Board { painter, to_screen, colours: theme::colours(ui.ctx()) }, Audience::Player, blend);

        let is_on_canvas = canvas.is_pointer_button_down_on() || canvas.contains_pointer();
        let aim = ui
            .input(|input| input.pointer.latest_pos())
            .map(|pointer| to_screen.inverse() * pointer - self.player_at(blend));
        for input in [&mut self.held, &mut self.pressed] {
            *input = aim.map_or(*input, |aim| input.aimed(glam::vec2(aim.x, aim.y)));
        }
        ui.input(|input| {
            for (button, keys) in KEYS.into_iter().chain([(Button::Fire, &[][..])]) {
                let mouse = match button {
                    Button::Fire => Some(PointerButton::Primary),
                    Button::Strike => Some(PointerButton::Secondary),
                    _ => None,
                };
                let mouse = mouse.filter(|_| is_on_canvas);
                let is_down = keys.iter().any(|&key| input.key_down(key))
                    || mouse.is_some_and(|mouse| input.pointer.button_down(mouse));
                let was_tapped = keys.iter().any(|&key| input.key_pressed(key))
                    || mouse.is_some_and(|mouse| input.pointer.button_pressed(mouse));
                self.held = self.held.with(button, is_down);
                self.pressed = self.pressed.with(button, was_tapped || self.pressed.holds(button));
            }
        });
        canvas.on_hover_cursor(egui::CursorIcon::Crosshair);
        self.pressed != self.pressed.released()
    }

    fn take_input(&mut self) -> u32 {
        let input = std::mem::replace(&mut self.pressed, self.held.released());
        input.with_all_of(self.held).0
    }

    fn controls(&self) -> &'static str {
        match self.arena.sight().stats().dodge_roll {
            true => {
                "WASD: move     Mouse: aim and fire     R: reload     E: open or buy     F or right click: strike     Space: roll"
            }
            false => "WASD: move     Mouse: aim and fire     R: reload     E: open or buy     F or right click: strike",
        }
    }
}

fn dungeon_of(level: &Level) -> &Dungeon {
    level.content.as_dungeon().expect("it started on a dungeon")
}

/// What the picture of the tiles depends on.
#[derive(PartialEq)]
struct TextureKey {
    theme: egui::Theme,
    /// The secret doors that the player has not found.
    hidden: Vec<Position>,
}
