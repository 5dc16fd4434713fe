//! A course of gaps at known shares of the reach, which shows whether an engine's jump is the one typed in.
//!
//! A row of pads leads from the start to the goal by easy jumps. Beside each pad lies a level landing,
//! and on its other side a raised one. The true jump makes those up to 100%, and no others.

use glam::DVec2;
use levelwright_core::Properties;

use super::footprints::rectangle;
use super::params::Params;
use super::{Platform, PlatformKind, Platformer};

const PERCENTS: [u32; 9] = [50, 60, 70, 80, 90, 95, 100, 110, 125];
/// The key of the property that labels a platform in pictures.
pub const LABEL: &str = "label";

pub(super) fn build(params: &Params) -> Platformer {
    let (character, thickness) = (params.jumper.character, params.shapes.thickness);
    let reach = character.level_reach();
    let side = (0.6 * reach).max(8.0 * character.radius).ceil();
    // Landings are too far apart to jump between.
    let pitch = (side + 1.3 * reach).ceil();
    let easy_gap = (0.2 * reach).min((1.0 - params.jumper.margin) * reach / 2.0).max(0.01);
    let mut platforms = Vec::new();
    for pad in 0..PERCENTS.len() + 2 {
        let corners = rectangle(DVec2::X * pitch * pad as f64, DVec2::new(pitch - easy_gap, side));
        let kind = match pad {
            0 => PlatformKind::Static,
            _ if pad > PERCENTS.len() => PlatformKind::Goal,
            _ => PlatformKind::Checkpoint,
        };
        platforms.push(Platform { kind, ..Platform::new(corners, 0.0, thickness) });
    }
    let goal = platforms.len() - 1;
    for (branch, (towards, rise)) in
        (1..).zip([(1.0, 0.0), (-1.0, super::content::round3(character.greatest_rise() / 2.0))])
    {
        for (pad, percent) in (1..).zip(PERCENTS) {
            // The gap is rounded down, so that 100% is within reach.
            let gap = ((10.0 * f64::from(percent) * character.reach(rise).unwrap_or(reach) + 1e-9).floor() / 1000.0)
                .max(0.001);
            let centre = DVec2::new(pitch * f64::from(pad), towards * (side + gap));
            let notes = [(LABEL, format!("{percent}%")), ("gap", gap.to_string()), ("rise", rise.to_string())];
            let properties = Properties::from_entries(notes.map(|(key, text)| (key.to_owned(), text)));
            platforms.push(Platform {
                branch,
                properties,
                ..Platform::new(rectangle(centre, DVec2::splat(side)), rise, thickness)
            });
        }
    }
    (0..).zip(&mut platforms).for_each(|(id, platform)| platform.id = id);
    Platformer::new(character, params.jumper.margin, platforms, [0, goal])
}
