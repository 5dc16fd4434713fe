//! The shapes that platforms are cut to: drawn freely, or from the table of a designer's art kit.

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::DVec2;
use levelwright_core::{
    Affects, Declaration, PlaneMath, Properties, Rows, Stream, Table, TableSchema, choices, is_same_name, parameters,
};

use super::content::round3;
use super::params::ShapeParams;
use super::{Footprint, Platform};

choices! {
    enum Cut {
        Triangle = "triangle",
        Rectangle = "rectangle",
        Hexagon = "hexagon",
        Octagon = "octagon",
    }
}

parameters! {
    struct Measures {
        /// It is stretched to fill the width and the depth.
        shape: Cut = Declaration::choice("Shape", Cut::NAMES).at(Cut::Rectangle).constant(),
        /// Along x, before it is turned.
        width: f64 = Declaration::real("Width", 0.2, 200).unit("m").at(4).track_to(12).constant(),
        /// Along z, before it is turned.
        depth: f64 = Declaration::real("Depth", 0.2, 200).unit("m").at(4).track_to(12).constant(),
        /// How far it goes down from its surface.
        thickness: f64 = Declaration::real("Thickness", 0.05, 50).unit("m").at(1).track_to(5).constant(),
        /// How often it is picked, beside the other rows.
        weight: f64 = Declaration::real("Weight", 0, 1000).at(1).track_to(10).constant(),
    }
}

pub(super) static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
    key: "footprints".into(),
    label: "Footprints".into(),
    row_noun: "footprint".into(),
    help: "The pieces of your art kit. With any rows, every platform is one of them, and carries its name and properties.".into(),
    rows: Rows::AnyNumber,
    affects: Affects::Content { from_row: 0 },
    reserved: &[],
    columns: TableSchema::columns_of(|source| Measures::read(source)),
    texts: &[],
    defaults: Vec::new(),
})
});

pub(super) struct Kit(Vec<Piece>);

struct Piece {
    name: String,
    measures: Measures,
    properties: Properties,
}

impl Kit {
    pub fn of(table: &Table) -> Self {
        let piece = |row: &levelwright_core::Row| Piece {
            name: row.name.clone(),
            measures: Measures::read(&mut row.values()),
            properties: row.properties.clone(),
        };
        Self(table.rows.iter().map(piece).collect())
    }

    /// Updates a platform's properties from its row of the table. Its shape does not change.
    pub fn patch(&self, platform: &mut Platform) {
        let is_its_row =
            |piece: &&Piece| platform.footprint.as_ref().is_some_and(|own| is_same_name(&own.name, &piece.name));
        if let Some(piece) = self.0.iter().find(is_its_row) {
            platform.properties = platform.properties.overlaid(&piece.properties);
        }
    }

    /// Draws a static platform at the origin.
    pub fn cut(&self, params: &ShapeParams, mut stream: Stream) -> Platform {
        let free = 360.0 * stream.unit();
        let facing = round3(if params.facing_step > 0.0 {
            (free / params.facing_step).floor() * params.facing_step
        } else {
            free
        });
        let turn = DVec2::at_angle(facing.to_radians());
        let turned = |corners: Vec<DVec2>| corners.into_iter().map(move |corner| turn.turned_by(corner));
        if let Some(index) = stream.weighted(self.0.iter().map(|piece| piece.measures.weight)) {
            let Piece { name, measures, properties } = &self.0[index];
            let corners = measures.shape.corners(DVec2::new(measures.width, measures.depth));
            return Platform {
                footprint: Some(Footprint { name: name.clone(), facing }),
                properties: properties.clone(),
                ..Platform::new(turned(corners), 0.0, measures.thickness)
            };
        }
        let size = params.platform_size * (1.0 + params.size_variation * f64::from(stream.signed()));
        let stretch = 1.0 + 0.25 * stream.unit();
        let corners = match stream
            .weighted([params.triangles, params.hexagons, params.irregulars, params.rectangles].into_iter())
        {
            Some(0) => Cut::Triangle.corners(DVec2::new(1.08, 1.25) * size),
            Some(1) => Cut::Hexagon.corners(DVec2::new(1.1, 0.953) * size),
            Some(2) => irregular(DVec2::new(stretch, 1.0 / stretch) * size * 0.56, &mut stream),
            _ => Cut::Rectangle.corners(DVec2::new(stretch, 1.0 / stretch) * size * 0.9),
        };
        Platform::new(turned(corners), 0.0, params.thickness)
    }

    /// How far a platform usually measures across.
    pub fn usual_size(&self, params: &ShapeParams) -> f64 {
        let pieces = || self.0.iter().map(|piece| &piece.measures);
        let total: f64 = pieces().map(|piece| piece.weight).sum();
        let sizes = pieces().map(|piece| piece.weight * (piece.width + piece.depth) / 2.0);
        if total > 0.0 { sizes.sum::<f64>() / total } else { params.platform_size }
    }
}

impl Cut {
    /// The shape's corners, whose mean is the origin.
    fn corners(self, size: DVec2) -> Vec<DVec2> {
        const THIRD: f64 = 1.0 / 3.0;
        const SIDE: f64 = (std::f64::consts::SQRT_2 - 1.0) / 2.0;
        let unit: &[[f64; 2]] = match self {
            Self::Triangle => &[[2.0 * THIRD, 0.0], [-THIRD, 0.5], [-THIRD, -0.5]],
            Self::Rectangle => &[[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]],
            Self::Hexagon => &[[0.5, 0.0], [0.25, 0.5], [-0.25, 0.5], [-0.5, 0.0], [-0.25, -0.5], [0.25, -0.5]],
            Self::Octagon => &[
                [0.5, -SIDE],
                [0.5, SIDE],
                [SIDE, 0.5],
                [-SIDE, 0.5],
                [-0.5, SIDE],
                [-0.5, -SIDE],
                [-SIDE, -0.5],
                [SIDE, -0.5],
            ],
        };
        unit.iter().map(|&corner| DVec2::from(corner) * size).collect()
    }
}

pub(super) fn rectangle(centre: DVec2, size: DVec2) -> impl Iterator<Item = DVec2> {
    Cut::Rectangle.corners(size).into_iter().map(move |corner| centre + corner)
}

/// Draws points on an ellipse, which form a convex polygon however they are spaced.
fn irregular(radii: DVec2, stream: &mut Stream) -> Vec<DVec2> {
    let count = 5 + stream.below(3);
    let corner =
        |corner| DVec2::at_angle(TAU * (corner as f64 + 0.3 * f64::from(stream.signed())) / count as f64) * radii;
    (0..count).map(corner).collect()
}
