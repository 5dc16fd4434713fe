//! The character as the editor runs it: a person's controls, the following camera and the status bar.

use std::f64::consts::{PI, TAU};
use std::sync::{Arc, Mutex, PoisonError};

use egui::{Key, Painter, Panel, Response, Role, Sense, Stroke, Ui, WidgetInfo};
use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::{PlaneMath, Simulation, VectorMath};
use levelwright_platformer::play::{GuidedCourse, Input, Run, TICK, TICKS_PER_SECOND, touches};
use levelwright_platformer::{Objective, Platformer};
use levelwright_runtime::Level;
use levelwright_tools::picture::platformer::{Angle, Framing, LevelPainter, Projection, Thing};

use super::screen::{Screen, Viewport};
use crate::panels::heat_map::paint_cross;
use crate::panels::play::{PlayView, minutes};
use crate::ui::orbit::wheel;
use crate::ui::{Camera, theme, widgets};

/// The camera's easing rates are per second: its lag shrinks by a factor of `exp(-rate * seconds)`.
const TURN_RATE: f64 = 1.2;
const FOLLOW_RATE: f64 = 6.0;

#[derive(Clone)]
pub(crate) struct PlatformerPlay {
    world: Arc<World>,
    run: Run,
    chase: Option<ChaseCamera>,
    stick: DVec2,
    /// Every press since the last tick, so that no tap is lost.
    pressed: Input,
}

struct World {
    level: Arc<Level>,
    guided: GuidedCourse,
    screen: Mutex<Screen>,
}

/// The camera behind a human player, which eases towards the level's camera hint.
#[derive(Clone, Copy)]
struct ChaseCamera {
    yaw: f64,
    pitch: f64,
    distance: f64,
    /// The offset from the character to the point that the camera looks at.
    lead: DVec3,
    anchor: DVec3,
    /// After the player turns the camera, it ignores the hint until the run's `arrivals` reach this count.
    free_until: u32,
}

impl PlatformerPlay {
    pub fn start(level: &Arc<Level>) -> Option<Self> {
        let guided = GuidedCourse::of(level.content.as_platformer()?);
        let run = Run::new(&guided.course);
        let world = World { level: level.clone(), guided, screen: Mutex::default() }.into();
        Some(Self { world, run, chase: None, stick: DVec2::ZERO, pressed: Input::default() })
    }

    fn level(&self) -> &Platformer {
        self.world.level.content.as_platformer().expect("it started on a platformer level")
    }

    fn feet(&self, blend: f32) -> DVec3 {
        self.run.body.was_at.mix(self.run.body.at, blend.into())
    }

    fn canvas_ui(&self, ui: &mut Ui) -> (Response, Painter) {
        let frame = theme::panel_frame(ui).inner_margin(egui::Margin::symmetric(10, 3));
        Panel::top("status").frame(frame).show(ui, |ui| ui.horizontal(|ui| self.status_ui(ui)));
        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game"));
        (canvas, painter)
    }

    fn status_ui(&self, ui: &mut Ui) {
        let (level, run) = (self.level(), &self.run);
        ui.spacing_mut().item_spacing.x = 16.0;
        ui.label(format!("Deaths {}", run.falls.len()));
        for (name, indices) in
            [("Keys", &level.keys), ("Rewards", &level.rewards)].into_iter().filter(|(_, indices)| !indices.is_empty())
        {
            ui.label(format!(
                "{name} {} of {}",
                indices.iter().filter(|&&index| run.touched[index]).count(),
                indices.len()
            ));
        }
        let advice = self.world.guided.guide.advice(run.state);
        ui.label(theme::bold(
            match (run.body.ground.and_then(|ground| self.world.guided.course.teleport_from(ground)), advice) {
                _ if run.is_complete => "",
                (Some((_, Some(key))), _) if !run.state.keys.has(key) => "This teleporter is locked",
                (Some(_), Some(advice)) if advice.target() == run.state.platform => "Teleport (E)",
                (_, Some(advice)) if advice.objective == Objective::Key => "Fetch the key",
                (_, Some(advice)) if advice.objective == Objective::Teleporter => "Get to the teleporter",
                (_, Some(_)) => "Get to the goal",
                (_, None) => "No way on from here is within the margin",
            },
        ));
        widgets::from_right_ui(ui, |ui| ui.label(minutes(run.seconds() as f32)));
    }

    /// Paints the game. `sees_all` is for a spectator, who also sees hidden platforms and past falls.
    fn paint(&self, painter: &Painter, viewport: Viewport, projection: Projection, blend: f32, sees_all: bool) {
        let (World { guided: GuidedCourse { course, guide }, screen, .. }, level, run) =
            (&*self.world, self.level(), &self.run);
        let (colours, feet) = (theme::colours(painter.ctx()), self.feet(blend));
        let seconds = (run.seconds() - f64::from(1.0 - blend) * TICK).max(0.0);
        let is_shown = |index: usize| {
            let is_near = |distance| course.solids[index].outline.nearest(feet.xz()).distance(feet.xz()) <= distance;
            sees_all || level.platforms[index].reveal_distance.is_none_or(is_near)
        };
        let top = |index: usize| course.solids[index].top + course.solids[index].offset(seconds).y;
        let below = (0..course.solids.len()).filter(|&index| {
            top(index) <= feet.y + 0.1 && touches(&course.solids[index], feet.xz(), level.character.radius, seconds)
        });
        let under = below.max_by(|&one, &other| top(one).total_cmp(&top(other)));

        let mut screen = screen.lock().unwrap_or_else(PoisonError::into_inner);
        screen.render(painter.ctx(), projection, |raster| {
            let mut artist = LevelPainter {
                raster,
                level,
                course,
                palette: colours.content,
                seconds,
                pen: viewport.pixels_per_point.into(),
            };
            artist.floor(is_shown);
            artist.platforms(is_shown);
            if let Some(next) = guide.advice(run.state).map(|advice| advice.next()).filter(|&next| is_shown(next)) {
                artist.outline(&artist.rim(next), colours.content.treasure, 2.0, 0.9);
            }
            artist.character(feet, under);
            artist.badges(|index, thing| match thing {
                Thing::Key(_) | Thing::Reward => !run.touched[index] && is_shown(index),
                Thing::Hidden => sees_all,
                Thing::Goal => true,
                _ => is_shown(index) && under != Some(index),
            })
        });
        screen.paint(painter, viewport, level.keys.len() > 1);
        for at in run
            .falls
            .iter()
            .filter(|_| sees_all)
            .filter_map(|fall| viewport.point_of(&projection, fall.position(course)))
        {
            paint_cross(painter, at, 4.0, colours);
        }
        let is_hidden = |&at: &egui::Pos2| {
            screen.raster.as_ref().is_some_and(|raster| raster.owner_at(viewport.pixel(at)).is_some())
        };
        if let Some(at) =
            viewport.point_of(&projection, feet + DVec3::Y * level.character.height / 3.0).filter(is_hidden)
        {
            painter.circle_stroke(at, 7.0, Stroke::new(2.0, theme::colour(colours.content.enemy)));
        }
    }

    fn hinted_chase(&self) -> ChaseCamera {
        let (course, state) = (&self.world.guided.course, self.run.state);
        let hint = self.world.guided.guide.guidance(course, state);
        let (look_at, centre) = (DVec3::from(hint.look_at), course.solids[state.platform].centre());
        let ahead = look_at - DVec3::from(hint.camera);
        ChaseCamera {
            yaw: libm::atan2(ahead.x, -ahead.z),
            pitch: libm::atan2(-ahead.y, ahead.xz().length()),
            distance: ahead.length(),
            lead: look_at - centre,
            anchor: self.run.body.at,
            free_until: 0,
        }
    }

    /// Moves the camera. It turns by itself only while the character stands still, since the controls turn with it.
    fn follow(&mut self, ui: &Ui, canvas: &Response, feet: DVec3) -> ChaseCamera {
        let (hinted, seconds) = (self.hinted_chase(), f64::from(ui.input(|input| input.stable_dt).min(0.2)));
        let (chase, ease) = (self.chase.get_or_insert(hinted), |rate: f64| 1.0 - libm::exp(-rate * seconds));
        let is_steady = self.run.body.ground.is_some() && self.stick == DVec2::ZERO;
        if canvas.dragged() {
            chase.yaw += f64::from(canvas.drag_delta().x) * 0.006;
            chase.pitch = (chase.pitch + f64::from(canvas.drag_delta().y) * 0.004).clamp(-0.2, 1.4);
            chase.free_until = self.run.arrivals + 3;
        }
        if self.run.arrivals < chase.free_until {
            chase.lead *= 1.0 - ease(FOLLOW_RATE);
        } else {
            let share = ease(TURN_RATE);
            chase.yaw += ((hinted.yaw - chase.yaw + PI).rem_euclid(TAU) - PI)
                * if is_steady { ease(2.0 * TURN_RATE) } else { 0.0 };
            chase.pitch += (hinted.pitch - chase.pitch) * share;
            chase.distance += (hinted.distance - chase.distance) * share;
            // The lead turns with the camera, so that it points straight ahead until the camera has reached the hint.
            let ahead = DVec2::at_angle(chase.yaw - hinted.yaw).turned_by(hinted.lead.xz());
            chase.lead = chase.lead.mix(DVec3::new(ahead.x, hinted.lead.y, ahead.y), share);
        }
        chase.anchor +=
            (feet - chase.anchor) * DVec3::new(ease(FOLLOW_RATE), ease(FOLLOW_RATE / 2.0), ease(FOLLOW_RATE));
        *chase
    }
}

impl PlayView for PlatformerPlay {
    fn ticks_per_second(&self) -> u32 {
        TICKS_PER_SECOND
    }

    fn step(&mut self, input: u32) {
        Simulation::step(&mut self.run, &self.world.guided, input);
    }

    fn ending(&self) -> Option<&'static str> {
        self.run.outcome()
    }

    fn results(&self) -> Vec<f64> {
        self.run.results(&self.world.guided)
    }

    fn copy(&self) -> Box<dyn PlayView> {
        Box::new(self.clone())
    }

    fn watch_ui(&self, ui: &mut Ui, camera: &mut Camera, blend: f32) {
        let ((canvas, painter), orbit) = (self.canvas_ui(ui), &mut camera.orbit);
        orbit.turn(canvas.drag_delta());
        orbit.zoom(if canvas.hovered() { wheel(ui) } else { 1.0 });
        let (viewport, character) = (Viewport::new(ui, canvas.rect), self.level().character);
        let framing = Framing {
            target: self.feet(blend),
            distance: (6.0 * character.level_reach()).max(15.0 * character.height),
        };
        self.paint(&painter, viewport, orbit.lens_on(framing, viewport.size()), blend, true);
    }

    fn play_ui(&mut self, ui: &mut Ui, blend: f32) -> bool {
        let (canvas, painter) = self.canvas_ui(ui);
        let (viewport, chase) = (Viewport::new(ui, canvas.rect), self.follow(ui, &canvas, self.feet(blend)));
        let framing = Framing { target: chase.anchor + chase.lead, distance: chase.distance };
        self.paint(
            &painter,
            viewport,
            Projection::new(framing, Angle::Orbit { yaw: chase.yaw, pitch: chase.pitch }, viewport.size()).wide(),
            blend,
            false,
        );

        ui.input(|input| {
            let held = |keys: [Key; 2]| f64::from(keys.into_iter().any(|key| input.key_down(key) || input.key_pressed(key)));
            let across = held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]);
            let back = held([Key::S, Key::ArrowDown]) - held([Key::W, Key::ArrowUp]);
            self.stick = DVec2::at_angle(chase.yaw).turned_by(DVec2::new(across, back));
            // A held key sends repeats, which do not count as new presses.
            let went_down = |wanted| input.events.iter().any(|event| matches!(event, egui::Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted));
            self.pressed = self.pressed.jumping(went_down(Key::Space)).teleporting(went_down(Key::E));
        });
        self.stick != DVec2::ZERO || self.pressed != Input::default()
    }

    fn take_input(&mut self) -> u32 {
        Input::running(self.stick).0 | std::mem::take(&mut self.pressed).0
    }

    fn controls(&self) -> &'static str {
        "WASD or arrows: run     Space: jump     E: teleport     Drag: turn the camera"
    }
}
