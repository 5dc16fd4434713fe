//! The Walk panel: threat, damage and rest, room by room along the route.

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use levelwright_core::{Icon, rounded};
use levelwright_shooter::breakdown::Breakdown;
use levelwright_shooter::flow::pacing::{Visit, visits};
use levelwright_tools::files::csv::PlotData;
use levelwright_tools::picture::dungeon::key_colour;

use super::draft::Selection;
use crate::model::FrameContext;
use crate::ui::{Symbol, figure, theme, widgets};

const LABEL_WIDTH: f32 = 110.0;
const NAME_HEIGHT: f32 = 18.0;

struct Strip {
    label: &'static str,
    value: fn(&Visit) -> f64,
    series: usize,
}

const STRIPS: [Strip; 3] = [
    Strip { label: "Threat", value: |visit| visit.threat, series: 1 },
    Strip { label: "Damage (health)", value: |visit| visit.damage, series: 6 },
    Strip { label: "Rest (health)", value: |visit| visit.rest, series: 2 },
];

#[derive(Default)]
pub(super) struct WalkPanel {
    /// The walk, with the level and the plays that it was worked out from.
    known: Option<(Source, Vec<Visit>)>,
}

#[derive(PartialEq)]
struct Source {
    level: levelwright_runtime::ContentHash,
    revision: Option<u64>,
    plays: usize,
}

impl WalkPanel {
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, selection: &mut Option<Selection>) {
        let Some((level, dungeon)) =
            context.screen.level.as_ref().and_then(|level| Some((level, level.content.as_dungeon()?)))
        else {
            return;
        };
        let tested = context.tester.of(level);
        let plays = tested.map_or(0, |tested| tested.plays.len());
        let source = Source { level: level.content_hash, revision: tested.map(|tested| tested.revision), plays };
        self.known.take_if(|(known, _)| *known != source);
        let (_, walk) = self.known.get_or_insert_with(|| {
            let trails = tested.iter().flat_map(|tested| &tested.plays).map(|play| &play.played.trail);
            (source, visits(dungeon, context.recipe().tables(), &Breakdown::of(dungeon, trails)))
        });
        if walk.is_empty() {
            return widgets::hint_ui(ui, "No walk leads to the exit.");
        }
        let note =
            format!("Along the shortest way to win. Damage is bot-played, in {}.", widgets::counted(plays, "play"));
        figure::title_ui(ui, "The walk", &note, || {
            let columns =
                PlotData::new(["Room", "Role", "Threat (points)", "Damage (health)", "Rest (health)", "Time (s)"]);
            walk.iter().fold(columns, |rows, visit| {
                rows.and(&[&visit.room, &visit.role], [visit.threat, visit.damage, visit.rest, visit.seconds])
            })
        });
        let (colours, (area, _)) =
            (theme::colours(ui.ctx()), ui.allocate_exact_size(ui.available_size(), Sense::hover()));
        let (painter, width) = (ui.painter_at(area), ((area.width() - LABEL_WIDTH) / walk.len() as f32).min(110.0));
        let height = (area.height() - NAME_HEIGHT) / STRIPS.len() as f32;
        let base = |strip: usize| area.top() + height * (strip + 1) as f32;
        for (index, strip) in STRIPS.iter().enumerate() {
            painter.text(
                pos2(area.left(), base(index) - 4.0),
                Align2::LEFT_BOTTOM,
                strip.label,
                theme::small_font(),
                colours.weak,
            );
            painter.hline(
                area.left() + LABEL_WIDTH..=area.left() + LABEL_WIDTH + width * walk.len() as f32,
                base(index),
                (1.0, colours.line),
            );
        }
        for (step, visit) in walk.iter().enumerate() {
            let column = Rect::from_min_size(
                area.min + vec2(LABEL_WIDTH + width * step as f32, 0.0),
                vec2(width, area.height()),
            );
            let room = dungeon.rooms.iter().find(|room| room.id == visit.id);
            let own = room.and_then(|room| Some(Selection::Room { node: room.node.clone()?, nth: room.nth }));
            let response = ui.interact(column, egui::Id::unique(("walk", step)), Sense::CLICK);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Step {}: {}", step + 1, summary(visit)))
            });
            if *selection == own || response.hovered() {
                painter.rect_filled(column, 3, colours.hovered);
            }
            for (index, strip) in STRIPS.iter().enumerate().filter(|(_, strip)| (strip.value)(visit) > 0.005) {
                let (value, most) = ((strip.value)(visit), walk.iter().map(strip.value).fold(0.0, f64::max));
                let top = pos2(column.center().x, base(index) - (height - 15.0).max(2.0) * (value / most) as f32);
                let bar = Rect::from_min_max(top - vec2(0.3 * width, 0.0), pos2(top.x + 0.3 * width, base(index)));
                painter.rect_filled(bar, 1, colours.series[strip.series]);
                let text = if value < 10.0 { format!("{value:.1}") } else { format!("{value:.0}") };
                painter.text(
                    top,
                    Align2::CENTER_BOTTOM,
                    if width > 22.0 { &*text } else { "" },
                    theme::small_font(),
                    colours.text,
                );
            }
            let name = if visit.is_return { colours.weak.gamma_multiply(0.6) } else { colours.text };
            painter.with_clip_rect(column).text(
                column.center_bottom(),
                Align2::CENTER_BOTTOM,
                &visit.room,
                theme::small_font(),
                name,
            );
            for key in visit.keys.iter().take(1) {
                let colour = theme::colour(key_colour(&dungeon.key_names(), key, colours.content));
                Symbol::Content(Icon::Key).paint(
                    &painter,
                    Rect::from_center_size(column.center_top() + vec2(0.0, 9.0), vec2(16.0, 16.0)),
                    colour,
                );
            }
            if response.on_hover_text(summary(visit)).clicked() {
                *selection = own;
            }
        }
    }
}

fn summary(Visit { room, is_return, threat, damage, seconds, rest, .. }: &Visit) -> String {
    match is_return {
        true => format!("{room}, again"),
        false => format!(
            "{room} has a threat of {} and {rest:.0} health to take. Bots lose {damage:.0} health there, in {seconds:.0} s.",
            rounded(*threat)
        ),
    }
}
