//! The platformer on the canvas: in three dimensions, from the top or as a graph, with one selection.

pub(crate) mod edit;
mod graph;
mod handles;
mod inspector;
mod legend;
mod play;
mod screen;
mod space;
mod strip;
mod survey;

use std::sync::Arc;

use egui::{Frame, Key, Margin, Panel, Role, Sense, Ui, WidgetInfo};
use levelwright_core::rounded;
use levelwright_platformer::course::Move;
use levelwright_platformer::play::Spot;
use levelwright_platformer::{Change, Pin, PlatformKind, Platformer};
use levelwright_runtime::Level;

use self::edit::PlatformEdit;
pub(super) use self::play::PlatformerPlay;
use self::space::Space;
use self::survey::{Subject, Survey};
use crate::model::context::{Action, FrameContext};
use crate::model::document::State;
use crate::model::edit::Edit;
use crate::model::overlay::Overlay;
use crate::model::query::Query;
use crate::panels::heat_map::Heat;
use crate::panels::play::StartPlay;
use crate::panels::view::View;
use crate::ui::camera::Camera;
use crate::ui::{theme, widgets};

/// The platforms move for this long after anything happens, in seconds. Then the editor rests.
const MOTION_SECONDS: f64 = 20.0;
/// A level of more is surveyed in the background.
const MOST_QUICK_PLATFORMS: usize = 150;

#[derive(Default)]
pub(super) struct PlatformerView {
    mode: Mode,
    /// A platform's id.
    selected: Option<u32>,
    surveying: Query<Subject, Survey>,
    /// Of a large level, it may be the one before.
    survey: Option<Arc<Survey>>,
    space: Space,
    heat: Heat,
    is_paused: bool,
    seconds: f64,
    moves_until: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Solid,
    Top,
    Graph,
}

/// What the parts of the view read in a frame.
struct Shown<'a> {
    context: &'a FrameContext<'a>,
    level: &'a Platformer,
    survey: &'a Arc<Survey>,
    heat: &'a Heat,
    /// These are places.
    selected: Option<usize>,
    pinned: Vec<usize>,
    seconds: f64,
}

/// What the pointer did on the canvas.
#[derive(Default)]
struct Pointed {
    hovered: Option<usize>,
    /// With the id of the platform to select, if any.
    picked: Option<Option<u32>>,
}

impl Shown<'_> {
    fn shows(&self, overlay: Overlay) -> bool {
        self.context.overlays.contains(&overlay)
    }

    fn change(&self, place: usize, change: Change) -> Action {
        PlatformEdit::Change { id: self.level.platforms[place].id, change }.into()
    }

    /// Adds a platform, and gives its id.
    fn add(&self, beside: usize, at: Option<glam::DVec3>, actions: &mut Vec<Action>) -> u32 {
        actions.push(self.change(beside, Change::AddBeside(at)));
        self.level.free_id()
    }

    fn details_ui(&self, ui: &mut Ui, place: usize) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let (platform, course) = (&self.level.platforms[place], &self.survey.course);
        ui.label(theme::bold(format!("Platform {}: {}", platform.id, PlatformKind::NAMES[platform.kind as usize])));
        ui.label(format!("{} m up, {} m²", rounded(platform.top), rounded(course.solids[place].outline.area())));
        for (key, text) in platform.properties.iter() {
            ui.label(format!("{key}: {text}"));
        }
        for way in course.ways().filter(|way| way.from == place).take(8) {
            let to = self.level.platforms[way.to].id;
            ui.weak(match way.by {
                Move::Jump(leap) => {
                    let expert = if course.is_expert(way) { ", for experts" } else { "" };
                    format!("To {to}: {} m, {:.0}% of the reach{expert}", rounded(leap.gap), 100.0 * leap.tightness)
                }
                Move::Teleport { key: Some(key) } => format!("To {to}: a teleport, with key {}", key + 1),
                Move::Teleport { key: None } => format!("To {to}: a teleport"),
            });
        }
        if let Some(fault) = self.survey.fault(place) {
            ui.colored_label(ui.visuals().error_fg_color, fault);
        }
        self.heat.details_ui(ui, |spot| Spot::unpack(spot).platform == place);
    }
}

impl View for PlatformerView {
    fn play_starter(&self) -> Option<StartPlay> {
        Some(|_, level, _| Some(Box::new(PlatformerPlay::start(level)?)))
    }

    fn overlays(&self) -> &'static [Overlay] {
        &[Overlay::Route, Overlay::Links, Overlay::Movement, Overlay::Deaths, Overlay::Legend]
    }

    fn usual_overlays(&self) -> &'static [Overlay] {
        &[Overlay::Route, Overlay::Links, Overlay::Legend]
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        whole: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        self.take_in(ui.ctx(), context, whole, camera);
        let Some(survey) = &self.survey.clone() else { return };
        let level = survey.level();
        self.advance(ui, level);
        self.heat.update(context, &survey.whole);
        let shown = &Shown {
            context,
            level,
            survey,
            heat: &self.heat,
            selected: self.selected.and_then(|id| level.find(id)),
            pinned: level.split_pins(context.recipe().pins.of::<Pin>()).0,
            seconds: self.seconds,
        };

        let mode = self.mode;
        let frame = Frame::new().inner_margin(Margin::symmetric(10, 4));
        let strip = Panel::top("platformer strip").frame(frame).show_separator_line(false);
        let added = strip.show(ui, |ui| strip::ui(ui, shown, &mut self.mode, &mut self.is_paused, actions)).inner;
        if mode != self.mode {
            camera.fit();
        }
        if shown.selected.is_some() || shown.shows(Overlay::Legend) {
            let side = widgets::inset(Panel::right("platform"), 164.0).frame(Frame::new().inner_margin(8));
            side.show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match shown.selected {
                    Some(place) => inspector::ui(ui, shown, place, actions),
                    None => legend::ui(ui, shown, self.mode),
                });
            });
        }

        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Level"));
        let pointed = match self.mode {
            Mode::Graph => graph::ui(ui, &canvas, &painter, shown, camera),
            mode => self.space.ui(ui, &canvas, shown, mode, &mut camera.orbit, actions),
        };
        self.heat.caption_ui(ui, canvas.rect, context);
        if let Some(place) = pointed.hovered.filter(|_| !canvas.dragged()) {
            canvas.on_hover_ui_at_pointer(|ui| shown.details_ui(ui, place));
        }

        let pressed =
            |key| context.has_keys && !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key));
        actions
            .extend(shown.selected.filter(|_| pressed(Key::Delete)).map(|place| shown.change(place, Change::Delete)));
        let selected =
            added.map(Some).or(pointed.picked).or(pressed(Key::Escape).then_some(None)).unwrap_or(self.selected);
        if std::mem::replace(&mut self.selected, selected) != selected {
            ui.ctx().request_repaint();
        }
    }

    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        self.surveying.poll();
        self.space.poll();
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.surveying.is_busy() || self.space.is_busy()
    }
}

impl PlatformerView {
    /// An edit leaves the camera alone. Another level is framed anew.
    fn take_in(&mut self, ctx: &egui::Context, context: &FrameContext, whole: &Arc<Level>, camera: &mut Camera) {
        let kept = context.kept_original();
        let is_quick = whole.content.as_platformer().is_some_and(|level| level.platforms.len() <= MOST_QUICK_PLATFORMS);
        let surveyed = self.surveying.keep_up(ctx, Subject::of(whole, kept.map(Arc::as_ref)), is_quick, || {
            let (whole, kept) = (whole.clone(), kept.cloned());
            move || Survey::of(whole, kept.as_deref())
        });
        let Some(survey) = surveyed else { return };
        match &self.survey {
            Some(before) if survey.follows(before) => {}
            Some(before) if before.whole.seed == survey.whole.seed && camera.orbit.is_moved() => self.selected = None,
            _ => {
                camera.fit();
                camera.orbit.yaw = levelwright_tools::picture::platformer::Angle::broadside(&survey.course);
                self.selected = None;
            }
        }
        (self.survey, self.moves_until) = (Some(survey.into()), self.seconds + MOTION_SECONDS);
    }

    fn advance(&mut self, ui: &Ui, level: &Platformer) {
        if ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.is_moving()) {
            self.moves_until = self.seconds + MOTION_SECONDS;
        }
        let has_motion = self.mode != Mode::Graph && level.platforms.iter().any(|platform| platform.period.is_some());
        if has_motion && !self.is_paused && self.seconds < self.moves_until {
            self.seconds += f64::from(ui.input(|input| input.stable_dt).min(0.2));
            ui.ctx().request_repaint();
        }
    }
}
