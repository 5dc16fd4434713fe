//! A champion's network, with its inputs on the left and its priorities on the right.

use egui::{Align2, FontId, Pos2, Role, Sense, Stroke, Ui, WidgetInfo, lerp, pos2, vec2};
use levelwright_defence::WavesGenerator;
use levelwright_defence::train::Side;
use levelwright_learn::neat::{Network, Node};
use levelwright_tools::files::csv::PlotData;

use crate::model::FrameContext;
use crate::ui::{figure, theme, widgets};

/// The room for the nodes' names beside the network, in points.
const NAME_WIDTH: f32 = 92.0;
/// A link of this weight is drawn at full strength.
const STRONG: f32 = 4.0;

/// Draws `live_champion`, a training's best network, with the tables' names. With none it draws the recipe's director.
pub(super) fn ui(ui: &mut Ui, context: &FrameContext, side: Side, live_champion: Option<&Network>) {
    let Ok(generator) = context.recipe().generator::<WavesGenerator>() else { return };
    let (model, world) = (&generator.own.director.0, &generator.world);
    let (network, towers, units): (_, Vec<String>, Vec<String>) = match live_champion {
        Some(_) => (
            live_champion,
            world.towers.iter().map(|tower| tower.name.to_string()).collect(),
            world.spawn_options.iter().map(|offer| offer.name.to_string()).collect(),
        ),
        None if side == Side::Hardest => (Some(&model.hardest), model.towers.clone(), model.units.clone()),
        None => {
            let follower = model.follower.as_ref().filter(|_| side == Side::Follower);
            (follower.map(|follower| &follower.network), model.towers.clone(), model.units.clone())
        }
    };
    let Some(network) = network else { return widgets::hint_ui(ui, "There is no such network yet. Press Train more.") };
    let (inputs, outputs) = match side {
        Side::Hardest => (towers, units),
        Side::Towers => (units, towers),
        Side::Follower => {
            let coverage = towers.iter().map(|tower| format!("{tower} reach")).collect();
            ([towers, coverage, vec!["budget".to_owned(), "target".to_owned()]].concat(), units)
        }
    };
    let size = [widgets::counted(network.hidden(), "hidden node"), widgets::counted(network.links().count(), "link")];
    figure::title_ui(ui, "Champion", &size.join(", "), || {
        let name = |node| match node {
            Node::Input(index) => inputs.get(index).cloned().unwrap_or_default(),
            Node::Output(index) => outputs.get(index).cloned().unwrap_or_default(),
            Node::Hidden(index) => format!("hidden {}", index + 1),
        };
        network.links().fold(PlotData::new(["From", "To", "Weight"]), |rows, link| {
            rows.and(&[&name(link.from), &name(link.to)], [link.weight.into()])
        })
    });
    paint(ui, network, &inputs, &outputs);
}

fn paint(ui: &mut Ui, network: &Network, inputs: &[String], outputs: &[String]) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The champion's network"));
    let (area, colours) = (response.rect.shrink2(vec2(0.0, 2.0)), theme::colours(ui.ctx()));
    let mut depths = vec![1_usize; network.hidden()];
    for link in network.links() {
        if let (Node::Hidden(from), Node::Hidden(to)) = (link.from, link.to) {
            depths[to] = depths[to].max(depths[from] + 1);
        }
    }
    let columns = depths.iter().copied().max().unwrap_or(0) + 1;
    let at = |column: usize, row: usize, rows: usize| {
        let across = area.left() + NAME_WIDTH..=area.right() - NAME_WIDTH * 0.7;
        pos2(lerp(across, column as f32 / columns as f32), lerp(area.y_range(), (row as f32 + 0.5) / rows as f32))
    };
    let position_of = |node: Node| -> Pos2 {
        match node {
            Node::Input(row) => at(0, row, network.inputs()),
            Node::Output(row) => at(columns, row, network.outputs()),
            Node::Hidden(node) => {
                let beside = |nodes: &[usize]| nodes.iter().filter(|&&depth| depth == depths[node]).count();
                at(depths[node], beside(&depths[..node]), beside(&depths))
            }
        }
    };
    let nodes = (0..network.inputs())
        .map(Node::Input)
        .chain((0..network.hidden()).map(Node::Hidden))
        .chain((0..network.outputs()).map(Node::Output));
    let pointed = response
        .hover_pos()
        .and_then(|pointer| nodes.clone().min_by_key(|&node| position_of(node).distance(pointer) as u32));
    for link in network.links().filter(|link| pointed.is_none_or(|node| node == link.from || node == link.to)) {
        let (strength, colour) =
            ((link.weight.abs() / STRONG).min(1.0), if link.weight > 0.0 { colours.accent } else { colours.error });
        painter.line_segment(
            [position_of(link.from), position_of(link.to)],
            Stroke::new(0.5 + 1.3 * strength, colour.gamma_multiply(0.12 + 0.6 * strength)),
        );
    }
    let font = FontId::proportional((area.height() / inputs.len().max(outputs.len()) as f32).clamp(6.0, 11.0));
    for node in nodes {
        painter.circle(position_of(node), 3.0, colours.text, Stroke::new(1.0, colours.panel));
        let (name, side, gap) = match node {
            Node::Input(row) => (inputs.get(row), Align2::RIGHT_CENTER, -6.0),
            Node::Output(row) => (outputs.get(row), Align2::LEFT_CENTER, 6.0),
            Node::Hidden(_) => continue,
        };
        let colour = if pointed == Some(node) { colours.text } else { colours.weak };
        painter.text(position_of(node) + vec2(gap, 0.0), side, name.map_or("", String::as_str), font.clone(), colour);
    }
    response.on_hover_text("A blue link raises what it leads to, and an orange one lowers it. Thicker is stronger.");
}
