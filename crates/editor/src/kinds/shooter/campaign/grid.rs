//! A column for each stage: its editable intensity and difficulty, and the dungeons and guns that it offers.

use egui::{
    Align2, DragValue, Pos2, Rangef, Rect, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use levelwright_core::Span;
use levelwright_runtime::{Level, Plan, Stage};
use levelwright_shooter::director::Intensity;
use levelwright_shooter::dungeon::DIFFICULTIES;

use super::builder::CampaignBuilder;
use crate::model::{Action, Edit, FrameContext, ThumbnailSource, Thumbnails};
use crate::ui::{Symbol, theme, widgets};

const MIN_COLUMN: f32 = 104.0;
const CAPTIONS: f32 = 62.0;
const HEADER: f32 = 24.0;
const BAND: f32 = 18.0;
const CURVE: f32 = 72.0;
const FIELD: f32 = 24.0;

struct Rows {
    header: Rangef,
    rhythm: Rangef,
    curve: Rangef,
    offers: Rangef,
}

pub(super) fn ui(
    ui: &mut Ui,
    context: &FrameContext,
    builder: &CampaignBuilder,
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) {
    let (area, colours) = (ui.available_rect_before_wrap(), theme::colours(ui.ctx()));
    let header = Rangef::new(area.top(), area.top() + HEADER);
    let rhythm = Rangef::new(header.max, header.max + 3.0 * BAND);
    let curve = Rangef::new(rhythm.max + 8.0, rhythm.max + 8.0 + CURVE);
    let rows = Rows {
        header,
        rhythm,
        curve,
        offers: Rangef::new(curve.max + FIELD + 4.0, (area.bottom() - 12.0).max(curve.max + 120.0)),
    };
    for (caption, row) in [("Rhythm", rows.rhythm), ("Difficulty", rows.curve), ("Offers", rows.offers)] {
        ui.painter().text(
            pos2(area.left(), row.center()),
            Align2::LEFT_CENTER,
            caption,
            theme::small_font(),
            colours.weak,
        );
    }

    let planned = &*context.document.now.slot().campaign;
    let mut plan = planned.clone();
    let room = area.with_min_x(area.left() + CAPTIONS);
    let width = (room.width() / plan.stages.len() as f32).clamp(MIN_COLUMN, 200.0).floor();
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    ui.scope_builder(UiBuilder::new().max_rect(room), |ui| {
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let (whole, _) =
                ui.allocate_exact_size(vec2(width * plan.stages.len() as f32, room.height() - 12.0), Sense::hover());
            let column = |index: usize| {
                Rangef::new(whole.left() + index as f32 * width, whole.left() + (index + 1) as f32 * width - 6.0)
            };
            rhythm_ui(ui, &mut plan, Rect::from_x_y_ranges(whole.x_range(), rows.rhythm), &column);
            curve_ui(ui, &mut plan, Rect::from_x_y_ranges(whole.x_range(), rows.curve), &column);
            for index in (0..plan.stages.len())
                .filter(|&index| ui.clip_rect().x_range().intersects(column(index)))
                .collect::<Vec<_>>()
            {
                let row = |ui: &mut Ui, row: Rangef| {
                    ui.new_child(
                        UiBuilder::new()
                            .max_rect(Rect::from_x_y_ranges(column(index), row))
                            .id_salt((index, row.min as u32)),
                    )
                };
                let current = builder.built().and_then(|built| built.runner.stages.get(index));
                row(ui, rows.header).horizontal(|ui| header_ui(ui, &mut plan, index, current.map(|stage| &**stage)));
                let field = DragValue::new(&mut plan.stages[index].difficulty)
                    .range(DIFFICULTIES.low..=DIFFICULTIES.high)
                    .speed(0.01)
                    .max_decimals(2);
                let field = field.clamp_existing_to_range(false).update_while_editing(false).prefix("× ");
                row(ui, Rangef::new(rows.curve.max + 2.0, rows.curve.max + FIELD)).vertical_centered(|ui| {
                    ui.add(field).accessible_name(format!("Difficulty of stage {}", index + 1))
                });
                if let Some(stage) = builder.shown().and_then(|built| built.runner.stages.get(index)) {
                    offers_ui(&mut row(ui, rows.offers), context, stage, index, thumbnails, actions);
                }
            }
        });
    });
    if plan != *planned && plan.validate().is_ok() {
        actions.push(Edit::SetPlan(plan).into());
    }
}

fn header_ui(ui: &mut Ui, plan: &mut Plan, index: usize, built: Option<&Stage>) {
    let (stage, name) = (&mut plan.stages[index], format!("stage {}", index + 1));
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.label(theme::bold(format!("Stage {}", index + 1)).size(12.0));
    widgets::from_right_ui(ui, |ui| {
        let help = "A locked stage keeps its dungeons and guns through rerolls, retraining and changes to the ranges.";
        if widgets::lock_ui(ui, stage.locked.is_some(), &name, help) {
            stage.locked = built.filter(|_| stage.locked.is_none()).map(Stage::lock);
        }
        if ui
            .add_enabled(stage.locked.is_none(), |ui: &mut Ui| {
                widgets::icon_button_ui(ui, Symbol::Dice, &format!("Reroll {name}"))
            })
            .clicked()
        {
            stage.rerolls = stage.rerolls.wrapping_add(1);
        }
    });
}

/// The pointer's start and end in this frame, while it draws on `response`.
fn stroke_of(ui: &Ui, response: &egui::Response) -> Option<[Pos2; 2]> {
    let at = response.interact_pointer_pos().filter(|_| response.is_pointer_button_down_on() || response.clicked())?;
    Some([at - if response.dragged() { ui.input(|input| input.pointer.delta()) } else { egui::Vec2::ZERO }, at])
}

/// The height at which a stroke crosses a column. A quick stroke crosses several in one frame.
fn crossing([from, to]: [Pos2; 2], column: Rangef) -> Option<f32> {
    let share = (column.center() - from.x) / (to.x - from.x);
    if column.expand(3.0).contains(to.x) {
        Some(to.y)
    } else {
        (0.0..=1.0).contains(&share).then(|| egui::lerp(from.y..=to.y, share))
    }
}

fn rhythm_ui(ui: &mut Ui, plan: &mut Plan, rect: Rect, column: &dyn Fn(usize) -> Rangef) {
    let colours = theme::colours(ui.ctx());
    let response = ui.interact(rect, ui.scope_id().with("rhythm"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Rhythm"));
    let stroke = stroke_of(ui, &response);
    for (index, stage) in plan.stages.iter_mut().enumerate() {
        if let Some(y) = stroke.and_then(|stroke| crossing(stroke, column(index))).filter(|_| stage.locked.is_none()) {
            stage.intensity = Intensity::of_rank(f64::from((rect.bottom() - y) / rect.height()));
        }
        for (band, &intensity) in Intensity::ALL.iter().enumerate() {
            let bottom = rect.bottom() - band as f32 * BAND;
            let cell = Rect::from_x_y_ranges(column(index), bottom - BAND + 2.0..=bottom);
            let is_hovered =
                response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) && stage.locked.is_none();
            let tint =
                colours.panel.lerp_to_gamma(colours.intensities[band], if stage.locked.is_some() { 0.3 } else { 0.6 });
            let is_set = stage.intensity == intensity;
            ui.painter().rect_filled(
                cell,
                3,
                if is_set {
                    tint
                } else if is_hovered {
                    colours.hovered
                } else {
                    colours.sunken
                },
            );
            if is_set || is_hovered {
                ui.painter().text(
                    cell.center(),
                    Align2::CENTER_CENTER,
                    intensity.name(),
                    theme::small_font(),
                    colours.text,
                );
            }
        }
    }
    response.on_hover_text("Click or drag to draw the rhythm.");
}

fn curve_ui(ui: &mut Ui, plan: &mut Plan, rect: Rect, column: &dyn Fn(usize) -> Rangef) {
    let colours = theme::colours(ui.ctx());
    let response = ui.interact(rect, ui.scope_id().with("curve"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Difficulty curve"));
    // Drawing stays within the scale, so the scale does not move under the pointer.
    let scale = plan.stages.iter().fold(Span::new(0.5, 2.0), |scale, stage| scale.including(stage.difficulty));
    let inner = rect.y_range().shrink(6.0);
    let y_of = |difficulty: f64| inner.max - ((difficulty - scale.low) / scale.width()) as f32 * inner.span();
    ui.painter().rect_filled(rect.with_max_x(rect.right() - 6.0), 4, colours.sunken);
    ui.painter().hline(rect.left()..=rect.right() - 6.0, y_of(1.0), Stroke::new(1.0, colours.hovered));
    for value in [scale.low, 1.0, scale.high] {
        let at = pos2(ui.clip_rect().left().max(rect.left()) + 4.0, y_of(value));
        ui.painter().text(
            at,
            Align2::LEFT_CENTER,
            levelwright_core::rounded(value),
            egui::FontId::proportional(9.5),
            colours.weak,
        );
    }
    let stroke = stroke_of(ui, &response);
    let mut points = Vec::new();
    for (index, stage) in plan.stages.iter_mut().enumerate() {
        if let Some(y) = stroke.and_then(|stroke| crossing(stroke, column(index))) {
            let drawn = scale.low + f64::from((inner.max - y) / inner.span()) * scale.width();
            stage.difficulty = scale.clamp((drawn * 20.0).round() / 20.0);
        }
        points.push(pos2(column(index).center(), y_of(stage.difficulty)));
    }
    ui.painter().line(points.clone(), Stroke::new(2.0, colours.accent));
    for point in points {
        ui.painter().circle(point, 4.0, colours.text, Stroke::new(1.5, colours.accent));
    }
    response.on_hover_text("Click or drag to draw the difficulty. The line marks 1.");
}

fn offers_ui(
    ui: &mut Ui,
    context: &FrameContext,
    stage: &Stage,
    index: usize,
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) {
    ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
    let (width, height) = (ui.available_width() - 2.0, (ui.available_height() - 6.0) / 3.0);
    for (offer, (dungeon, gun)) in (1..).zip(stage.dungeons.iter().zip(&stage.guns)) {
        ui.horizontal(|ui| {
            for (level, share) in [(dungeon, 0.58), (gun, 0.42)] {
                let name = format!("Open {} {offer} of stage {}", level.kind.name(), index + 1);
                let picture = thumbnails.ui(
                    ui,
                    ThumbnailSource::Level(level.clone().into()),
                    vec2(width * share, height),
                    false,
                    &name,
                );
                let is_miss = level.prediction().is_some_and(|prediction| prediction.intensity() != stage.intensity);
                if is_miss {
                    let corner = Rect::from_min_size(picture.rect.min + vec2(3.0, 3.0), vec2(14.0, 14.0));
                    Symbol::Warning.paint(ui.painter(), corner, theme::colours(ui.ctx()).marker);
                }
                let details = |ui: &mut Ui| {
                    ui.label(describe(level, stage.intensity));
                    if is_miss {
                        ui.colored_label(
                            ui.visuals().warn_fg_color,
                            "None of its pool was predicted so. This is the nearest.",
                        );
                    }
                    ui.label(theme::note("Click to open it on its workbench."));
                };
                if picture.on_hover_ui(details).clicked() {
                    actions.extend(Edit::open(context, level));
                }
            }
        });
    }
}

pub(super) fn describe(level: &Level, intensity: Intensity) -> String {
    match (level.content.own_name(), level.prediction()) {
        (Some(name), _) => {
            let damage_rates: Vec<String> = level.merits().into_iter().map(|dps| format!("{dps:.0}")).collect();
            format!("{name}: {} near, mid, far", damage_rates.join(" / "))
        }
        (None, prediction) => {
            let chance = prediction.map_or(0.0, |prediction| 100.0 * prediction.probability(intensity));
            format!("Predicted {chance:.0}% {}. Enemies: {}", intensity.name(), level.metric("enemies").unwrap_or(0.0))
        }
    }
}
