//! The platformer on the canvas: in three dimensions, from the top or as a graph, with one selection.

mod analysis;
pub(crate) mod edit;
mod graph;
mod handles;
mod inspector;
mod legend;
mod play;
mod screen;
mod solid_view;
mod toolbar;

use std::sync::Arc;

use egui::{Frame, Key, Margin, Panel, Role, Sense, Ui, WidgetInfo};
use levelwright_core::rounded;
use levelwright_platformer::course::Move;
use levelwright_platformer::play::Spot;
use levelwright_platformer::{Change, Pin, PlatformKind, Platformer};
use levelwright_runtime::Level;

use self::analysis::{Analysis, AnalysisKey};
use self::edit::PlatformEdit;
pub(super) use self::play::PlatformerPlay;
use self::solid_view::SolidView;
use crate::model::{Action, Edit, FrameContext, Overlay, Query, State};
use crate::panels::heat_map::Heat;
use crate::panels::play::StartPlay;
use crate::panels::view::View;
use crate::ui::{Camera, theme, widgets};

/// Platforms move for this many seconds after the last activity, so that an idle editor stops repainting.
const MOTION_SECONDS: f64 = 20.0;
/// A level with more platforms than this is analysed in the background.
const MAX_QUICK_PLATFORMS: usize = 150;

#[derive(Default)]
pub(super) struct PlatformerView {
    mode: Mode,
    /// The id of the selected platform.
    selected: Option<u32>,
    analysis_query: Query<AnalysisKey, Analysis>,
    /// While a large level is being analysed, this is still the previous level's analysis.
    analysis: Option<Arc<Analysis>>,
    solid_view: SolidView,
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
struct ViewState<'a> {
    context: &'a FrameContext<'a>,
    level: &'a Platformer,
    analysis: &'a Arc<Analysis>,
    heat: &'a Heat,
    /// `selected` and `pinned` hold platform indices, not ids.
    selected: Option<usize>,
    pinned: Vec<usize>,
    seconds: f64,
}

#[derive(Default)]
struct Picking {
    hovered: Option<usize>,
    /// `Some` if the selection changes: to the platform with this id, or to nothing.
    picked: Option<Option<u32>>,
}

impl ViewState<'_> {
    fn shows(&self, overlay: Overlay) -> bool {
        self.context.overlays.contains(&overlay)
    }

    fn change(&self, index: usize, change: Change) -> Action {
        PlatformEdit::Change { id: self.level.platforms[index].id, change }.into()
    }

    /// Adds a platform, and returns its id.
    fn add(&self, beside: usize, at: Option<glam::DVec3>, actions: &mut Vec<Action>) -> u32 {
        actions.push(self.change(beside, Change::AddBeside(at)));
        self.level.free_id()
    }

    fn details_ui(&self, ui: &mut Ui, index: usize) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let (platform, course) = (&self.level.platforms[index], &self.analysis.course);
        ui.label(theme::bold(format!("Platform {}: {}", platform.id, PlatformKind::NAMES[platform.kind as usize])));
        ui.label(format!("{} m up, {} m²", rounded(platform.top), rounded(course.solids[index].outline.area())));
        for (key, text) in platform.properties.iter() {
            ui.label(format!("{key}: {text}"));
        }
        for way in course.ways().filter(|way| way.from == index).take(8) {
            let to = self.level.platforms[way.to].id;
            ui.weak(match way.by {
                Move::Jump(jump) => {
                    let expert = if course.is_expert(way) { ", for experts" } else { "" };
                    format!("To {to}: {} m, {:.0}% of the reach{expert}", rounded(jump.gap), 100.0 * jump.tightness)
                }
                Move::Teleport { key: Some(key) } => format!("To {to}: a teleport, with key {}", key + 1),
                Move::Teleport { key: None } => format!("To {to}: a teleport"),
            });
        }
        if let Some(fault) = self.analysis.fault(index) {
            ui.colored_label(ui.visuals().error_fg_color, fault);
        }
        self.heat.details_ui(ui, |spot| Spot::unpack(spot).platform == index);
    }
}

impl View for PlatformerView {
    fn play_starter(&self) -> Option<StartPlay> {
        Some(|_, level, _| Some(Box::new(PlatformerPlay::start(level)?)))
    }

    fn overlays(&self) -> &'static [Overlay] {
        &[Overlay::Route, Overlay::Links, Overlay::Movement, Overlay::Deaths, Overlay::Legend]
    }

    fn default_overlays(&self) -> &'static [Overlay] {
        &[Overlay::Route, Overlay::Links, Overlay::Legend]
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        source: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        self.analyse(ui.ctx(), context, source, camera);
        let Some(analysis) = &self.analysis.clone() else { return };
        let level = analysis.level();
        self.advance(ui, level);
        self.heat.update(context, &analysis.source);
        let view = &ViewState {
            context,
            level,
            analysis,
            heat: &self.heat,
            selected: self.selected.and_then(|id| level.find(id)),
            pinned: level.split_pins(context.recipe().pins.of::<Pin>()).0,
            seconds: self.seconds,
        };

        let mode = self.mode;
        let frame = Frame::new().inner_margin(Margin::symmetric(10, 4));
        let toolbar = Panel::top("platformer strip").frame(frame).show_separator_line(false);
        let added = toolbar.show(ui, |ui| toolbar::ui(ui, view, &mut self.mode, &mut self.is_paused, actions)).inner;
        if mode != self.mode {
            camera.fit();
        }
        if view.selected.is_some() || view.shows(Overlay::Legend) {
            let side = widgets::inset(Panel::right("platform"), 164.0).frame(Frame::new().inner_margin(8));
            side.show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match view.selected {
                    Some(index) => inspector::ui(ui, view, index, actions),
                    None => legend::ui(ui, view, self.mode),
                });
            });
        }

        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Level"));
        let pointed = match self.mode {
            Mode::Graph => graph::ui(ui, &canvas, &painter, view, camera),
            mode => self.solid_view.ui(ui, &canvas, view, mode, &mut camera.orbit, actions),
        };
        self.heat.caption_ui(ui, canvas.rect, context);
        if let Some(index) = pointed.hovered.filter(|_| !canvas.dragged()) {
            canvas.on_hover_ui_at_pointer(|ui| view.details_ui(ui, index));
        }

        let pressed =
            |key| context.has_keys && !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key));
        let deletes =
            context.has_keys && !ui.ctx().text_edit_focused() && crate::ui::system::is_delete_pressed(ui.ctx());
        actions.extend(view.selected.filter(|_| deletes).map(|index| view.change(index, Change::Delete)));
        let selected =
            added.map(Some).or(pointed.picked).or(pressed(Key::Escape).then_some(None)).unwrap_or(self.selected);
        if std::mem::replace(&mut self.selected, selected) != selected {
            ui.ctx().request_repaint();
        }
    }

    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        self.analysis_query.poll();
        self.solid_view.poll();
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.analysis_query.is_busy() || self.solid_view.is_busy()
    }
}

impl PlatformerView {
    /// Keeps the analysis up to date. An edit leaves the camera alone, and another level is framed anew.
    fn analyse(&mut self, ctx: &egui::Context, context: &FrameContext, source: &Arc<Level>, camera: &mut Camera) {
        let kept = context.kept_original();
        let is_quick = source.content.as_platformer().is_some_and(|level| level.platforms.len() <= MAX_QUICK_PLATFORMS);
        let analysed =
            self.analysis_query.ask_and_take(ctx, AnalysisKey::of(source, kept.map(Arc::as_ref)), is_quick, || {
                let (source, kept) = (source.clone(), kept.cloned());
                move || Analysis::of(source, kept.as_deref())
            });
        let Some(analysis) = analysed else { return };
        match &self.analysis {
            Some(before) if analysis.is_edit_of(before) => {}
            Some(before) if before.source.seed == analysis.source.seed && camera.orbit.is_moved() => {
                self.selected = None
            }
            _ => {
                camera.fit();
                camera.orbit.yaw = levelwright_tools::picture::platformer::Angle::side_view_yaw(&analysis.course);
                self.selected = None;
            }
        }
        (self.analysis, self.moves_until) = (Some(analysis.into()), self.seconds + MOTION_SECONDS);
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
