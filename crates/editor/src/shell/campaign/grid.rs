//! A column for each stage: its editable intensity and difficulty or target, and the levels and guns that it offers.

use egui::{
    Align2, CursorIcon, DragValue, Label, Popup, Rangef, Rect, ScrollArea, Sense, Stroke, Ui, UiBuilder, pos2, vec2,
};
use levelwright_core::Span;
use levelwright_runtime::{Campaign, Level, Plan, Stage, StagePlan};
use levelwright_shooter::dungeon::DIFFICULTIES;

use super::builder::CampaignBuilder;
use super::drawing::{BAND, Curve, rhythm_ui};
use super::stage_menu;
use crate::model::{Action, Edit, FrameContext, State, ThumbnailSource, Thumbnails};
use crate::ui::{Symbol, theme, widgets};

/// These sizes are in points.
const MIN_COLUMN: f32 = 116.0;
const CAPTIONS: f32 = 62.0;
const HEADER: f32 = 24.0;
const DIFFICULTY_CURVE: f32 = 56.0;
const FIELD: f32 = 24.0;
const SOURCE: f32 = 18.0;

struct Rows {
    header: Rangef,
    /// A campaign that follows a curve has no rhythm.
    rhythm: Option<Rangef>,
    curve: Rangef,
    field: Rangef,
    offers: Rangef,
    source: Rangef,
}

impl Rows {
    fn of(area: Rect, plan: &Plan) -> Self {
        let header = Rangef::new(area.top(), area.top() + HEADER);
        let rhythm = (!plan.has_curve()).then(|| Rangef::new(header.max, header.max + 3.0 * BAND));
        let curve = Rangef::new(
            rhythm.map_or(header.max, |rhythm| rhythm.max + 8.0),
            header.max + 3.0 * BAND + 8.0 + DIFFICULTY_CURVE,
        );
        let field = Rangef::new(curve.max + 2.0, curve.max + FIELD);
        let offers = Rangef::new(field.max + 4.0, (area.bottom() - 12.0 - SOURCE).max(field.max + 70.0));
        Self { header, rhythm, curve, field, offers, source: Rangef::new(offers.max, offers.max + SOURCE) }
    }
}

pub(super) fn ui(
    ui: &mut Ui,
    context: &FrameContext,
    builder: &CampaignBuilder,
    usual: Option<Span>,
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) {
    let (state, area) = (&context.document.now, ui.available_rect_before_wrap());
    let planned = &*state.slot().campaign;
    let (mut plan, rows) = (planned.clone(), Rows::of(area, planned));
    let (curve, caption) =
        if plan.has_curve() { (Curve::Target { usual }, "Target") } else { (Curve::Difficulty, "Difficulty") };
    let captions = [
        ("Rhythm", rows.rhythm),
        (caption, Some(rows.curve)),
        ("Offers", Some(rows.offers)),
        ("From", Some(rows.source)),
    ];
    for (caption, row) in captions.into_iter().filter_map(|(caption, row)| Some((caption, row?))) {
        ui.painter().text(
            pos2(area.left(), row.center()),
            Align2::LEFT_CENTER,
            caption,
            theme::small_font(),
            theme::colours(ui.ctx()).weak,
        );
    }

    let (room, count) = (area.with_min_x(area.left() + CAPTIONS), plan.stages.len());
    let width = (room.width() / count as f32).clamp(MIN_COLUMN, 200.0).floor();
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    ui.scope_builder(UiBuilder::new().max_rect(room), |ui| {
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let (whole, _) = ui.allocate_exact_size(vec2(width * count as f32, room.height() - 12.0), Sense::hover());
            let column = |index: usize| {
                Rangef::new(whole.left() + index as f32 * width, whole.left() + (index + 1) as f32 * width - 6.0)
            };
            if let Some(rhythm) = rows.rhythm {
                rhythm_ui(ui, &mut plan, Rect::from_x_y_ranges(whole.x_range(), rhythm), &column);
            }
            curve.ui(ui, &mut plan, Rect::from_x_y_ranges(whole.x_range(), rows.curve), &column);
            let (visible, step) = (ui.clip_rect().x_range(), curve.scale(&plan).width() / 150.0);
            for index in (0..count).filter(|&index| visible.intersects(column(index))) {
                // The menu of an earlier column may just have deleted a stage.
                if index >= plan.stages.len() {
                    break;
                }
                let mut row = |row: Rangef| {
                    ui.new_child(
                        UiBuilder::new()
                            .max_rect(Rect::from_x_y_ranges(column(index), row))
                            .id_salt((index, row.min as u32)),
                    )
                };
                let (mut header, mut field, mut offers, mut source) =
                    (row(rows.header), row(rows.field), row(rows.offers), row(rows.source));
                field.vertical_centered(|ui| field_ui(ui, &mut plan.stages[index], index, curve, step));
                source.vertical_centered(|ui| {
                    ui.add(Label::new(theme::note(stage_menu::source_name(state, &plan.stages[index]))).truncate())
                });
                match builder.campaign().zip(builder.stage(index)) {
                    Some((campaign, stage)) => {
                        let misses = builder
                            .built()
                            .and_then(|built| built.check.as_ref()?.stages.get(index))
                            .is_some_and(|check| check.misses);
                        let caveat = builder.built().and_then(|built| *built.caveats.get(index)?);
                        Offers { context, campaign, stage, index, misses, caveat }.ui(&mut offers, thumbnails, actions);
                    }
                    None => drop(offers.painter().rect_filled(
                        offers.max_rect().shrink(1.0),
                        4,
                        theme::colours(ui.ctx()).sunken,
                    )),
                }
                let title = header.horizontal(|ui| header_ui(ui, state, &mut plan, index, builder.stage(index))).inner;
                if let Some(pointer) = title.interact_pointer_pos().filter(|_| title.dragged() || title.drag_stopped())
                {
                    let to = (((pointer.x - whole.left()) / width).max(0.0) as usize).min(count - 1);
                    let edge = if to > index { column(to).max + 3.0 } else { column(to).min - 3.0 };
                    ui.painter().vline(
                        edge.max(whole.left() + 1.0),
                        whole.y_range(),
                        Stroke::new(2.0, theme::colours(ui.ctx()).accent),
                    );
                    if title.drag_stopped() && to != index {
                        plan.move_stage(index, to);
                    }
                }
            }
        });
    });
    if plan != *planned && plan.validate().is_ok() {
        actions.push(Edit::SetPlan(plan).into());
    }
}

/// Returns the stage's title, by which it is dragged.
fn header_ui(ui: &mut Ui, state: &State, plan: &mut Plan, index: usize, built: Option<&Stage>) -> egui::Response {
    let name = format!("stage {}", index + 1);
    ui.spacing_mut().item_spacing.x = 0.0;
    let title = ui
        .add(Label::new(theme::bold(format!("Stage {}", index + 1)).size(12.0)).selectable(false).sense(Sense::drag()));
    widgets::from_right_ui(ui, |ui| {
        let more = widgets::icon_button_ui(ui, Symbol::More, &format!("More for {name}"));
        let stage = &mut plan.stages[index];
        let help = "A locked stage keeps its levels and guns, whatever else you edit.";
        if ui
            .add_enabled_ui(built.is_some() || stage.locked.is_some(), |ui| {
                widgets::lock_ui(ui, stage.locked.is_some(), &name, help)
            })
            .inner
        {
            stage.locked = built.filter(|_| stage.locked.is_none()).map(Stage::lock);
        }
        let dice = |ui: &mut Ui| widgets::icon_button_ui(ui, Symbol::Dice, &format!("Reroll {name}"));
        if ui.add_enabled(stage.locked.is_none(), dice).clicked() {
            stage.rerolls = stage.rerolls.wrapping_add(1);
        }
        Popup::menu(&more)
            .show(|ui| stage_menu::ui(ui, state, plan, index, built.is_some_and(|stage| !stage.guns.is_empty())));
    });
    title.on_hover_cursor(CursorIcon::Grab).on_hover_text("Drag to move this stage.")
}

/// `step` is what a target changes by for each point that its field is dragged.
fn field_ui(ui: &mut Ui, stage: &mut StagePlan, index: usize, curve: Curve, step: f64) {
    let (mut target, is_open) = (stage.target.unwrap_or(0.0), stage.locked.is_none());
    let (field, name) = match curve {
        Curve::Difficulty => (
            DragValue::new(&mut stage.difficulty).range(DIFFICULTIES.low..=DIFFICULTIES.high).speed(0.01).prefix("× "),
            "Difficulty",
        ),
        Curve::Target { .. } => (DragValue::new(&mut target).speed(step), "Target"),
    };
    let field =
        field.max_decimals(if step < 0.002 { 4 } else { 2 }).clamp_existing_to_range(false).update_while_editing(false);
    let response = ui.add_enabled(is_open, field).accessible_name(format!("{name} of stage {}", index + 1));
    if response.changed() && matches!(curve, Curve::Target { .. }) {
        stage.target = Some(target);
    }
}

struct Offers<'a> {
    context: &'a FrameContext<'a>,
    campaign: &'a Campaign,
    stage: &'a Stage,
    index: usize,
    /// Whether the stage misses its point of the curve.
    misses: bool,
    caveat: Option<&'static str>,
}

impl Offers<'_> {
    fn ui(&self, ui: &mut Ui, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let area = ui.max_rect();
        let (levels, guns) = area.split_left_right_at_fraction(if self.stage.guns.is_empty() { 1.0 } else { 0.58 });
        for (offered, area) in [(self.stage.levels(), levels), (&self.stage.guns[..], guns)] {
            let height = area.height() / offered.len() as f32;
            for (nth, level) in offered.iter().enumerate() {
                let rect = Rect::from_min_size(area.min + vec2(0.0, nth as f32 * height), vec2(area.width(), height))
                    .shrink(1.0);
                let name = format!("Open {} {} of stage {}", level.kind.name(), nth + 1, self.index + 1);
                let cell = &mut ui.new_child(UiBuilder::new().max_rect(rect).id_salt(&name));
                let picture =
                    thumbnails.ui(cell, ThumbnailSource::Level(level.clone().into()), rect.size(), false, &name);
                let doubt = self.doubt(level).filter(|_| area == levels);
                if doubt.is_some() {
                    let corner = Rect::from_min_size(rect.min + vec2(3.0, 3.0), vec2(14.0, 14.0));
                    Symbol::Warning.paint(ui.painter(), corner, theme::colours(ui.ctx()).marker);
                }
                let details = |ui: &mut Ui| {
                    ui.label(describe(level));
                    doubt.iter().for_each(|doubt| drop(ui.colored_label(ui.visuals().warn_fg_color, doubt)));
                    ui.label(theme::note("Click to open it on its workbench."));
                };
                if picture.on_hover_ui(details).clicked() {
                    actions.extend(Edit::open(self.context, level));
                }
            }
        }
    }

    fn doubt(&self, level: &Level) -> Option<String> {
        if let Some(caveat) = self.caveat {
            Some(widgets::sentence(&caveat) + ".")
        } else if self.misses {
            Some("This stage misses its target.".to_owned())
        } else if self.campaign.is_nearest(self.index, level) {
            Some("None of its pool was predicted so. This is the nearest.".to_owned())
        } else {
            level.warnings().first().map(widgets::sentence)
        }
    }
}

/// Names a level, with a gun's damage or the two metrics by which its kind's levels are told apart.
pub(super) fn describe(level: &Level) -> String {
    let name = level.name().or(level.content.own_name()).map_or_else(|| format!("Seed {}", level.seed), str::to_owned);
    if level.content.as_gun().is_some() {
        let damage_rates: Vec<String> = level.merits().into_iter().map(|dps| format!("{dps:.0}")).collect();
        return format!("{name}: {} near, mid, far", damage_rates.join(" / "));
    }
    let metrics = level.kind.default_recipe().schema().metrics.iter();
    let shown = metrics.filter(|metric| metric.key == "enemies" || level.kind.info().map_axes.contains(&&*metric.key));
    let readings = shown.filter_map(|metric| {
        Some(format!(". {}: {}", metric.label, levelwright_core::rounded(level.metric(&metric.key)?)))
    });
    readings.fold(name, |text, reading| text + &reading)
}
