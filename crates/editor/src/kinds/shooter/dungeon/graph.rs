//! The room graph over the tiles, and each room's threat against its threshold.

use egui::{Color32, Pos2, Stroke, Ui, Vec2};
use levelwright_core::Span;
use levelwright_shooter::dungeon::{Dungeon, Room, Rooms};
use levelwright_tools::files::csv::PlotData;

use super::board::Board;
use crate::ui::theme::{self, Colours};
use crate::ui::{Axis, Chart, figure};

/// A room is highlighted if its threat differs from its threshold by more than this share.
const NEAR_ENOUGH: f64 = 0.15;

fn threat_colour(room: &Room, colours: &Colours) -> Color32 {
    match room.threshold.map(|threshold| room.threat / threshold - 1.0) {
        Some(excess) if excess > NEAR_ENOUGH => colours.error,
        Some(excess) if excess < -NEAR_ENOUGH => colours.marker,
        _ => colours.accent,
    }
}

pub(super) fn paint(board: &Board, dungeon: &Dungeon, rooms: &Rooms) {
    let centre = |room: &Room| {
        let sum = room.tiles.iter().fold(Vec2::ZERO, |sum, &at| sum + board.tile(at).center().to_vec2());
        (sum / room.tiles.len().max(1) as f32).to_pos2()
    };
    let centres: Vec<Pos2> = dungeon.rooms.iter().map(centre).collect();
    for ends in rooms.links.iter().filter_map(|&[a, b]| Some([*centres.get(a)?, *centres.get(b)?])) {
        board.painter.line_segment(ends, Stroke::new(1.5, board.colours.accent.gamma_multiply(0.8)));
    }
    for (room, &centre) in dungeon.rooms.iter().zip(&centres) {
        let text = match room.threshold.filter(|_| board.to_screen.scaling >= 14.0) {
            Some(threshold) => format!("{}: {:.0} of {threshold:.0}", room.id, room.threat),
            None => room.id.to_string(),
        };
        board.paint_tag(centre, text, threat_colour(room, board.colours));
    }
}

pub(super) fn threats_ui(ui: &mut Ui, dungeon: &Dungeon) {
    let (colours, rooms) = (theme::colours(ui.ctx()), &dungeon.rooms);
    figure::title_ui(ui, "Room threats", "The lines are the thresholds.", || {
        rooms.iter().fold(PlotData::new(["Room", "Threat (points)", "Threshold (points)"]), |rows, room| {
            rows.and(&[&room.id.to_string()], [room.threat, room.threshold.unwrap_or(f64::NAN)])
        })
    });
    let most = rooms.iter().map(|room| room.threat.max(room.threshold.unwrap_or(0.0))).fold(1.0, f64::max);
    let (across, up) =
        (Axis::new("Room", 0.4, rooms.len() as f64 + 0.6), Axis::new("Threat (points)", 0.0, 1.1 * most));
    let chart = Chart::ui(ui, "Threat by room", &across, &up);
    for (x, room) in (1..).map(f64::from).zip(rooms) {
        let bar = chart.rect(Span::new(x - 0.3, x + 0.3), Span::new(0.0, room.threat));
        chart.painter.rect_filled(bar, 1, threat_colour(room, colours).gamma_multiply(0.8));
        if let Some(threshold) = room.threshold {
            let ends = [x - 0.42, x + 0.42].map(|end| chart.point(end, threshold));
            chart.painter.line_segment(ends, Stroke::new(2.0, colours.text));
        }
    }
    let hovered =
        chart.response.hover_pos().and_then(|pointer| rooms.get((chart.values_at(pointer)[0] - 0.5) as usize));
    if let Some(room) = hovered {
        chart.response.on_hover_ui_at_pointer(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.label(theme::bold(format!("Room {}", room.id)));
            ui.label(threat_of(room));
            for enemy in dungeon.enemies.iter().filter(|enemy| enemy.room == Some(room.id)) {
                ui.weak(&*enemy.species);
            }
        });
    }
}

pub(super) fn threat_of(room: &Room) -> String {
    match room.threshold {
        Some(threshold) => format!("A threat of {:.0}, against a threshold of {threshold:.0}", room.threat),
        None => "The entrance's room has no threshold".to_owned(),
    }
}
