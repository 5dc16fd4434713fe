//! The level as a graph, with a column for each number of moves from the start.

use egui::epaint::QuadraticBezierShape;
use egui::{Align2, Color32, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, Vec2, pos2, vec2};
use levelwright_platformer::course::{Course, Keys, Move, Way};
use levelwright_platformer::play::Spot;
use levelwright_tools::picture::platformer::{Thing, platform_colour, tightness_colour};
use petgraph::Direction::{Incoming, Outgoing};

use super::screen::paint_thing;
use super::{Picking, ViewState};
use crate::model::Overlay;
use crate::panels::heat_map::{movement_colour, paint_cross};
use crate::ui::{Camera, Symbol, theme};

/// The distance between rows, where columns are 1 apart.
const ROW: f32 = 1.5;

pub(super) struct Layout {
    nodes: Vec<Pos2>,
    size: Vec2,
}

impl Layout {
    pub fn of(course: &Course) -> Self {
        let mut moves = course.move_counts(course.start, Outgoing, Keys::ALL);
        // Unreachable parts of the level go further right, each laid out from its first platform.
        while let Some(first) = moves.iter().position(Option::is_none) {
            let next_column = moves.iter().flatten().max().map_or(0, |last| last + 1);
            for (known, further) in moves.iter_mut().zip(course.move_counts(first, Outgoing, Keys::ALL)) {
                *known = known.or(further.map(|further| next_column + further));
            }
        }
        let mut order: Vec<usize> = (0..moves.len()).collect();
        order.sort_by_key(|&index| moves[index]);
        let mut nodes = vec![Pos2::ZERO; moves.len()];
        for column in order.chunk_by_mut(|&one, &other| moves[one] == moves[other]) {
            // Each node is level with the mean of its predecessors, as far as its neighbours allow.
            for &index in column.iter() {
                let earlier =
                    course.open_edges(index, Incoming, Keys::ALL).filter(|way| moves[way.from] < moves[index]);
                let (count, sum) = earlier.fold((0.0, 0.0), |(count, sum), way| (count + 1.0, sum + nodes[way.from].y));
                nodes[index] = pos2(moves[index].unwrap_or(0) as f32, sum / f32::max(count, 1.0));
            }
            column.sort_by(|&one, &other| nodes[one].y.total_cmp(&nodes[other].y));
            let (mut floor, mut pushed) = (f32::MIN, 0.0);
            for &index in column.iter() {
                pushed += (floor - nodes[index].y).max(0.0);
                nodes[index].y = nodes[index].y.max(floor);
                floor = nodes[index].y + ROW;
            }
            column.iter().for_each(|&index| nodes[index].y -= pushed / column.len() as f32);
        }
        let bounds = Rect::from_points(&nodes).expand2(vec2(0.6, 1.2));
        Self { nodes: nodes.into_iter().map(|node| node - bounds.min.to_vec2()).collect(), size: bounds.size() }
    }
}

pub(super) fn ui(ui: &Ui, canvas: &Response, painter: &Painter, view: &ViewState, camera: &mut Camera) -> Picking {
    let (level, course, layout, colours) =
        (view.level, &view.analysis.course, &view.analysis.graph, theme::colours(ui.ctx()));
    let to_screen = camera.follow(ui, canvas, layout.size);
    let (node, radius) = (|index: usize| to_screen * layout.nodes[index], (0.34 * to_screen.scaling).clamp(1.5, 16.0));
    let arrow = |[from, to]: [usize; 2], stroke: Stroke, is_dashed: bool| {
        let (from, to) = (node(from), node(to));
        if !canvas.rect.intersects(Rect::from_two_pos(from, to).expand(radius)) {
            return;
        }
        // An arrow bends to its left, so that opposite links separate and a long link clears the nodes between.
        let bend = from.lerp(to, 0.5) + (to - from).rot90() * 0.16;
        let [start, end] = [from, to].map(|end| end + (bend - end).normalized() * (radius + 1.0));
        let curve = QuadraticBezierShape::from_points_stroke([start, bend, end], false, Color32::TRANSPARENT, stroke);
        if is_dashed {
            painter.extend(Shape::dashed_line(&curve.flatten(Some(0.5)), stroke, 4.0, 3.0));
        } else {
            painter.add(curve);
        }
        let back = (bend - end).normalized() * (2.5 + stroke.width * 1.4).min(radius);
        painter.add(Shape::convex_polygon(
            vec![end, end + back + back.rot90() * 0.5, end + back - back.rot90() * 0.5],
            stroke.color,
            Stroke::NONE,
        ));
    };
    let draw_way = |way: Way, width: f32, opacity: f32| {
        let is_teleport = matches!(way.by, Move::Teleport { .. });
        let colour =
            if is_teleport { colours.content.spawner } else { tightness_colour(way.tightness(), colours.content) };
        arrow(
            [way.from, way.to],
            Stroke::new(width, theme::colour(colour).gamma_multiply(opacity)),
            is_teleport || course.is_expert(way),
        );
    };
    for way in course.ways() {
        match view.selected {
            Some(index) if way.from == index || way.to == index => draw_way(way, 1.8, 1.0),
            selected if view.shows(Overlay::Links) => draw_way(way, 1.0, if selected.is_some() { 0.25 } else { 0.55 }),
            _ => {}
        }
    }
    for leg in level.route.windows(2).filter(|_| view.shows(Overlay::Route)) {
        course.edge_between(leg[0], leg[1]).into_iter().for_each(|way| draw_way(way, 2.6, 1.0));
    }
    view.analysis.broken.iter().for_each(|&link| arrow(link, Stroke::new(1.6, colours.error), true));

    let by_platform = |counts: &std::collections::BTreeMap<u32, u32>, overlay| {
        let mut totals = vec![0.0; level.platforms.len()];
        counts
            .iter()
            .filter(|_| view.shows(overlay))
            .for_each(|(&spot, &count)| totals[Spot::unpack(spot).platform] += count as f32);
        let most = totals.iter().copied().fold(1.0, f32::max);
        totals.into_iter().map(|total| (total / most).sqrt()).collect::<Vec<f32>>()
    };
    let (visits, deaths) =
        (by_platform(&view.heat.visits, Overlay::Movement), by_platform(&view.heat.deaths, Overlay::Deaths));
    for index in (0..level.platforms.len()).filter(|&index| canvas.rect.expand(radius).contains(node(index))) {
        let (at, fill) = (node(index), theme::colour(platform_colour(level, index, colours.content)));
        if visits[index] > 0.0 {
            painter.circle_filled(at, radius * (1.2 + 0.6 * visits[index]), movement_colour(colours, visits[index]));
        }
        let edge = match view.analysis.fault(index) {
            _ if view.selected == Some(index) => Stroke::new(2.5, colours.marker),
            Some(_) => Stroke::new(1.5, colours.error),
            None => Stroke::new(1.0, fill.lerp_to_gamma(colours.text, 0.3)),
        };
        painter.circle(at, radius, fill, edge);
        if deaths[index] > 0.0 {
            paint_cross(painter, at + vec2(0.0, radius + 8.0), 2.0 + 4.0 * deaths[index], colours);
        }
        if radius >= 6.0 {
            painter.text(
                at,
                Align2::CENTER_CENTER,
                level.platforms[index].id,
                theme::bold_font((1.15 * radius).round().min(12.0)),
                colours.text,
            );
            let above = |row: u8| {
                Rect::from_center_size(at - vec2(0.0, radius + 8.0 + 14.0 * f32::from(row)), Vec2::splat(13.0))
            };
            (0..)
                .zip(Thing::on(level, index))
                .for_each(|(row, thing)| paint_thing(painter, above(row), thing, level.keys.len() > 1));
        }
        if view.pinned.contains(&index) {
            Symbol::Pin.paint(
                painter,
                Rect::from_center_size(at + Vec2::splat(radius), Vec2::splat(13.0)),
                colours.marker,
            );
        }
    }

    let under = |pointer: Pos2| (0..level.platforms.len()).find(|&index| node(index).distance(pointer) <= radius + 2.0);
    let clicked = canvas.interact_pointer_pos().filter(|_| canvas.clicked());
    Picking {
        hovered: canvas.hover_pos().and_then(under),
        picked: clicked.map(|pointer| under(pointer).map(|index| level.platforms[index].id)),
    }
}
