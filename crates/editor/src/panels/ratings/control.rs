//! The six buttons that rate a level.

use std::sync::Arc;

use egui::{Align2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use levelwright_runtime::Level;
use levelwright_tools::project::Ratings;

use crate::model::{Action, Edit};
use crate::panels::playtest;
use crate::ui::theme;

/// Shows this person's rating. A click on the current rating removes it. `what` names the level.
pub(crate) fn rating_ui(ui: &mut Ui, ratings: &Ratings, level: &Arc<Level>, what: &str, size: Vec2) -> Option<Action> {
    let (player, colours) = (playtest::player_name(ui.ctx()), theme::colours(ui.ctx()));
    let (given, (row, _)) = (ratings.by(&player, level.rated_id()), ui.allocate_exact_size(size, Sense::hover()));
    let mut clicked = None;
    for rating in (1..=6_u8).filter(|_| ui.is_rect_visible(row)) {
        let rect = Rect::from_min_size(
            row.min + vec2(size.x / 6.0 * f32::from(rating - 1), 0.0),
            vec2(size.x / 6.0 - 1.0, size.y),
        );
        let (response, is_given) = (
            ui.interact(rect, ui.scope_id().with((what, rating)), Sense::click()),
            given.map(f64::round) == Some(rating.into()),
        );
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_given, format!("Rate {what} {rating}")));
        let (fill, text) = match (is_given, response.hovered() || response.has_focus()) {
            (true, _) => (colours.marker, colours.on_accent),
            (false, true) => (colours.hovered, colours.text),
            (false, false) => (colours.raised, colours.weak),
        };
        ui.painter().rect_filled(rect, 3, fill);
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            rating,
            theme::bold_font((size.y - 4.0).min(12.0)),
            text,
        );
        if response.on_hover_text(format!("1 is the worst and 6 the best. You rate as {player}.")).clicked() {
            clicked = Some((!is_given).then_some(rating));
        }
    }
    clicked.map(|rating| Edit::Rate { level: level.clone(), player, rating }.into())
}
