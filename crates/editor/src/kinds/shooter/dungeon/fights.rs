//! The bots' time, damage and deaths in each room, on the map, and by each species, in a list beside it.

use egui::{Grid, Label, RichText, ScrollArea, Sense, Ui, Vec2, vec2};
use levelwright_core::rounded;
use levelwright_shooter::breakdown::{Breakdown, Share};
use levelwright_shooter::dungeon::{Dungeon, Tile};
use levelwright_tools::picture::dungeon::marks;

use super::analysis::Analysis;
use super::board::{Board, paint_mark};
use crate::ui::{theme, widgets};

/// With more floor than this in view, only the labels are drawn.
const MAX_TINTED: usize = 20_000;

/// A share of plays, as a mean for one play.
struct Mean {
    seconds: f64,
    damage: f64,
    death_percent: f64,
    count: f64,
}

impl Mean {
    fn of(share: &Share, breakdown: &Breakdown) -> Self {
        let plays = f64::from(breakdown.plays.max(1));
        let (deaths, count) = (f64::from(share.deaths), f64::from(share.count));
        Self {
            seconds: share.seconds / plays,
            damage: share.damage / plays,
            death_percent: 100.0 * deaths / plays,
            count: count / plays,
        }
    }
}

/// Tints each room by the damage that is taken in it.
pub(super) fn paint_rooms(board: &Board, dungeon: &Dungeon, analysis: &Analysis, breakdown: &Breakdown) {
    let (most, mut mesh) =
        (breakdown.rooms.iter().map(|share| share.damage).fold(1.0, f64::max), egui::Mesh::default());
    let floor = dungeon.tiles.iter().filter(|&(at, tile)| tile == Tile::Floor && board.sees(at));
    for (at, _) in Some(floor.collect::<Vec<_>>()).filter(|floor| floor.len() <= MAX_TINTED).into_iter().flatten() {
        if let Some(share) = analysis.rooms.at(at).and_then(|room| breakdown.rooms.get(room)) {
            mesh.add_colored_rect(
                board.tile(at),
                board.colours.error.gamma_multiply(0.4 * (share.damage / most) as f32),
            );
        }
    }
    board.painter.add(mesh);
}

/// Labels the rooms in which anything happens. Zoomed out, only the worst are, since the labels would cover the map.
pub(super) fn paint_labels(board: &Board, analysis: &Analysis, breakdown: &Breakdown) {
    let mut rooms: Vec<_> =
        analysis.room_facts.iter().zip(&breakdown.rooms).filter(|(room, _)| board.sees(room.middle)).collect();
    rooms.sort_by(|a, b| b.1.damage.total_cmp(&a.1.damage));
    let mut taken: Vec<egui::Rect> = Vec::new();
    for (room, share) in rooms.into_iter().take(200) {
        let Mean { seconds, damage, death_percent, .. } = Mean::of(share, breakdown);
        let mut lines = vec![format!("{seconds:.0} s")];
        lines.extend((damage >= 0.5).then(|| format!("{damage:.0} damage")));
        lines.extend((death_percent >= 0.5).then(|| format!("{death_percent:.0}% die")));
        let rect = egui::Rect::from_center_size(
            board.tile(room.middle).center(),
            vec2(if damage >= 0.5 { 66.0 } else { 30.0 }, 14.0 * lines.len() as f32),
        );
        if seconds >= 0.5 && taken.iter().all(|other| !other.intersects(rect)) {
            board.paint_tag(
                rect.center(),
                lines.join("\n"),
                if damage >= 0.5 { board.colours.text } else { board.colours.weak },
            );
            taken.push(rect);
        }
    }
}

pub(super) fn room_details_ui(ui: &mut Ui, breakdown: &Breakdown, room: usize) {
    let Some(Mean { seconds, damage, death_percent, count }) =
        breakdown.rooms.get(room).map(|share| Mean::of(share, breakdown))
    else {
        return;
    };
    let [seconds, damage] = [seconds, damage].map(rounded);
    ui.weak(format!("Bot-played: {:.0}% of plays enter this room, and {death_percent:.0}% end in it.", 100.0 * count));
    ui.weak(format!("A play spends {seconds} s and takes {damage} damage here, on average."));
}

pub(super) fn species_ui(ui: &mut Ui, dungeon: &Dungeon, breakdown: &Breakdown) {
    let (palette, mut species) = (theme::colours(ui.ctx()).content, Vec::from_iter(&breakdown.species));
    species.sort_by(|a, b| b.1.damage.total_cmp(&a.1.damage));
    ui.label(theme::note(format!("A play's mean, of {}", widgets::thousands(breakdown.plays as usize))));
    ScrollArea::vertical().id_salt("fights").show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        Grid::new("fights").min_col_width(0.0).spacing(vec2(6.0, 3.0)).show(ui, |ui| {
            let headings = [
                ("", ""),
                ("", ""),
                ("Time", "The seconds in its sight, summed over the enemies."),
                ("Damage", "The health that it takes from the player."),
                ("Die", "The share of plays that it ends."),
            ];
            headings.into_iter().for_each(|(heading, help)| drop(ui.label(theme::note(heading)).on_hover_text(help)));
            ui.end_row();
            for (name, share) in species {
                let Mean { seconds, damage, death_percent, count } = Mean::of(share, breakdown);
                let (rect, icon) = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover());
                let summary = format!("{name} deals {damage:.0} damage and ends {death_percent:.0}% of plays");
                icon.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &summary));
                marks(dungeon, palette)
                    .find(|mark| mark.name == &**name)
                    .iter()
                    .for_each(|mark| paint_mark(ui.painter(), rect, mark));
                let label = ui.add_sized(
                    [66.0, 16.0],
                    Label::new(RichText::new(&**name).small()).truncate().halign(egui::Align::Min),
                );
                label.on_hover_text(format!("In a play, {} are killed or used.", rounded(count)));
                [format!("{seconds:.0} s"), format!("{damage:.0}"), format!("{death_percent:.0}%")]
                    .into_iter()
                    .for_each(|text| drop(ui.label(RichText::new(text).small())));
                ui.end_row();
            }
        });
    });
}
