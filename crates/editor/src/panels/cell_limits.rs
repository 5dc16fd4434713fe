//! The padlock beside a table's cell or column, and its menu, which locks it or gives it a range to move within.

use egui::{Color32, Popup, PopupCloseBehavior, Role, Sense, Ui, WidgetInfo, vec2};
use levelwright_core::{Cell, Colour, Icon, Param, Range, Span};
use levelwright_runtime::{CellLimit, Recipe};

use crate::model::Edit;
use crate::ui::{Symbol, fields, theme};

const SIDE: f32 = 12.0;

/// Adds the padlock of some cells of one column. With no limit it is drawn only if `is_offered`, so that a table
/// stays readable. Returns the edit that the designer made.
pub(super) fn padlock_ui(ui: &mut Ui, recipe: &Recipe, cells: &[Cell], name: &str, is_offered: bool) -> Option<Edit> {
    let param = recipe.tables().column_of(*cells.first()?);
    if [Icon::NAMES, Colour::NAMES].iter().any(|looks| param.domain.options() == *looks) {
        return None;
    }
    // Tab goes from one cell to the next, so it stops only at a column's padlock.
    let sense = if cells.len() > 1 { Sense::click() } else { Sense::CLICK };
    let (rect, response) = ui.allocate_exact_size(vec2(SIDE, 18.0), sense);
    let limits: Vec<Option<CellLimit>> = cells.iter().map(|&cell| recipe.cell_limit(cell)).collect();
    let state = State::of(&limits);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Padlock: {name}")));
    let colours = theme::colours(ui.ctx());
    let is_open = Popup::is_id_open(ui.ctx(), Popup::default_response_id(&response));
    let (symbol, tint) = match state {
        State::Locked => (Symbol::Locked, colours.marker),
        State::Within(_) => (Symbol::Unlocked, colours.accent),
        _ if is_offered || is_open || response.hovered() || response.has_focus() => (Symbol::Unlocked, colours.weak),
        _ => (Symbol::Unlocked, Color32::TRANSPARENT),
    };
    symbol.paint(ui.painter(), egui::Rect::from_center_size(rect.center(), egui::Vec2::splat(SIDE)), tint);
    let response = response.on_hover_ui(|ui| {
        ui.label(match state {
            State::Locked => "No tool moves this.".to_owned(),
            State::Within(range) => {
                format!("Tools may move this within {}.", param.write_range(range).replace("..", " to "))
            }
            State::Unset | State::Mixed => "Lock this, or give it a range that tools may move it within.".to_owned(),
        });
    });

    let menu = Popup::from_toggle_button_response(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let picked = menu.show(|ui| menu_ui(ui, param, state, || usual_range(recipe, param, cells), name))?.inner?;
    // A column's range leaves its locked cells locked, unless the whole column was.
    let keeps_locks = matches!(picked, Some(CellLimit::Within(_))) && state != State::Locked;
    let changed = cells.iter().zip(limits).filter(|(_, limit)| !keeps_locks || *limit != Some(CellLimit::Locked));
    Some(Edit::SetCellLimit { cells: changed.map(|(&cell, _)| cell).collect(), limit: picked })
}

/// What the cells have in common. Cells that share a range count as having it, even if others are locked.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Unset,
    Locked,
    Within(Range),
    Mixed,
}

impl State {
    fn of(limits: &[Option<CellLimit>]) -> Self {
        let mut unlocked = limits.iter().filter(|limit| **limit != Some(CellLimit::Locked));
        match unlocked.next() {
            None => Self::Locked,
            Some(&first @ Some(CellLimit::Within(range))) if unlocked.all(|limit| *limit == first) => {
                Self::Within(range)
            }
            Some(_) if limits.iter().all(Option::is_none) => Self::Unset,
            Some(_) => Self::Mixed,
        }
    }
}

/// Returns the new limit when the designer changes it. The inner `None` removes the limit.
fn menu_ui(
    ui: &mut Ui,
    param: &Param,
    state: State,
    usual: impl Fn() -> Range,
    name: &str,
) -> Option<Option<CellLimit>> {
    let mut picked = None;
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.label(theme::bold(name));
    if ui.radio(state == State::Unset, "Moves only when a tool is told to move it").clicked() {
        picked = Some(None);
    }
    if ui.radio(state == State::Locked, "Locked").clicked() {
        picked = Some(Some(CellLimit::Locked));
    }
    ui.horizontal(|ui| {
        let is_picked = ui.radio(matches!(state, State::Within(_)), "Free within a range").clicked();
        let range = match state {
            State::Within(Range::Among(subset)) => fields::subset_ui(ui, param, subset, "Range of the cell"),
            State::Within(Range::Span(span)) => {
                let low = fields::number_ui(ui, param, span.low, "", "Lowest allowed");
                ui.weak("to");
                let high = fields::number_ui(ui, param, span.high, "", "Highest allowed");
                low.map(|low| fields::with_low(span, low)).or(high.map(|high| fields::with_high(span, high)))
            }
            _ => is_picked.then(usual),
        };
        picked = range.map(|range| Some(CellLimit::Within(range))).or(picked);
    });
    picked
}

/// Returns the range that cells get at first: from half the lowest of them to twice the highest.
fn usual_range(recipe: &Recipe, param: &Param, cells: &[Cell]) -> Range {
    let Range::Span(limits) = param.domain.limits() else { return param.domain.limits() };
    let ends =
        cells.iter().map(|&cell| recipe.tables().range_of(cell)).flat_map(|range| [range.lowest(), range.highest()]);
    let reached = ends.flat_map(|end| [end.as_f64() / 2.0, end.as_f64() * 2.0]);
    let span = reached.fold(Span::new(f64::INFINITY, f64::NEG_INFINITY), Span::including);
    let [low, high] = [span.low, if span.width() > 0.0 { span.high } else { 1.0 }];
    let steps = if param.domain.is_whole() { 1.0 } else { 1e4 };
    Range::between(limits.clamp((low * steps).round() / steps), limits.clamp((high * steps).round() / steps))
}
