//! Building the tiles: stamp rectangles, cut rooms with doors, keep what is connected, add walls.

use levelwright_core::{Check, Checks, Key, Rejected, Span, Stream};

use super::flood_fill::FloodFill;
use super::mask::{Mask, Run};
use super::params::{Layout, Params, Stamp, Step};
use super::{Position, Tiles};

const FLOOR_SETTINGS: &[&str] = &["min_floor", "max_floor", "step_count", "steps", "layout_seed"];
static FLOOR_BOUNDS: Check =
    Check { subject: "the most floor that is allowed", unit: "%", bears_on: &["min_floor", "max_floor"] };
static STAMPED_SHARE: Check = Check { subject: "the stamped floor share", unit: "%", bears_on: FLOOR_SETTINGS };
static FLOOR_SHARE: Check = Check { subject: "the connected floor share", unit: "%", bears_on: FLOOR_SETTINGS };

/// The area of the paper's grid. Counts of rectangles and door tries are given for this many tiles.
const REFERENCE_AREA: usize = 900;
const DOOR_TRIES: usize = 100;
/// The length of the wall that a door stands in, itself included.
const DOOR_RUN: std::ops::RangeInclusive<usize> = 2..=12;

/// A point in building the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    Stamped { step: usize, rectangles: usize, adds_floor: bool },
    Doors,
    Flooded,
    Walled,
}

pub struct Snapshot {
    pub after: Milestone,
    pub tiles: Tiles,
}

/// `watch` sees the floor and the doors after each milestone but the last.
pub(super) fn build(
    params: &Params,
    checks: &mut Checks,
    mut watch: impl FnMut(Milestone, &Mask, Option<&Mask>),
) -> Result<Tiles, Rejected> {
    let Params { grid, steps, layout, .. } = params;
    checks.require(&FLOOR_BOUNDS, layout.max_floor, Span::at_least(layout.min_floor))?;
    let stream = Stream::new(layout.layout_seed);

    let mut floor = Mask::new(grid.width, grid.height);
    let stamps = stream.branch(const { Key::new("stamps") });
    let mut has_floor = false;
    for (index, step) in steps[..grid.step_count].iter().enumerate() {
        let rectangles = scaled(step.count, &floor);
        has_floor |= step.tile == Stamp::Floor;
        if has_floor {
            stamp(&mut floor, step, rectangles, stamps.nth(index));
        }
        watch(Milestone::Stamped { step: index, rectangles, adds_floor: step.tile == Stamp::Floor }, &floor, None);
    }
    // What follows only takes floor away.
    checks.reject_early(&STAMPED_SHARE, percent(&floor), Span::at_least(layout.min_floor))?;

    let doors = cut_doors(&mut floor, layout, stream.branch(const { Key::new("doors") }));
    watch(Milestone::Doors, &floor, Some(&doors));

    let centre = Position::from_indices(nearest_centre(&floor).unwrap_or_default());
    let walkable = FloodFill::connected(&floor.or(&doors), centre);
    checks.reject_early(&FLOOR_SHARE, percent(&walkable), Span::new(layout.min_floor, layout.max_floor))?;
    let doors = doors.and(&walkable);
    watch(Milestone::Flooded, &walkable, Some(&doors));

    Ok(Tiles { walls: walkable.outline(), walkable, doors })
}

/// Checks the share of floor, after pins and pieces have changed it.
pub(super) fn check_floor(tiles: &Tiles, layout: &Layout, checks: &mut Checks) -> Result<(), Rejected> {
    checks.require(&FLOOR_SHARE, percent(&tiles.walkable), Span::new(layout.min_floor, layout.max_floor))
}

fn percent(mask: &Mask) -> f64 {
    100.0 * mask.count() as f64 / (mask.width() * mask.height()) as f64
}

pub(super) fn snapshots(params: &Params) -> Vec<Snapshot> {
    let mut snapshots = Vec::new();
    let finished = build(params, &mut Checks::warning(), |after, floor, doors| {
        let nothing = Mask::new(floor.width(), floor.height());
        let doors = doors.unwrap_or(&nothing).clone();
        let walkable = floor.or(&doors);
        let walls = match (after, snapshots.last()) {
            (Milestone::Doors, Some(Snapshot { tiles, .. })) => tiles.walkable.without(&walkable),
            (Milestone::Flooded, Some(Snapshot { tiles, .. })) => tiles.walls.and(&walkable.outline()),
            _ => nothing,
        };
        snapshots.push(Snapshot { after, tiles: Tiles { walkable, doors, walls } });
    });
    snapshots.extend(finished.ok().map(|tiles| Snapshot { after: Milestone::Walled, tiles }));
    snapshots
}

/// Scales a count for 900 tiles to this grid, to the nearest whole number. A count above 0 never becomes 0.
fn scaled(count: usize, mask: &Mask) -> usize {
    ((count * mask.width() * mask.height() + REFERENCE_AREA / 2) / REFERENCE_AREA).max(count.min(1))
}

/// Stamps inside a one-tile border.
fn stamp(floor: &mut Mask, step: &Step, rectangles: usize, mut stream: Stream) {
    let (inner_width, inner_height) = (floor.width() - 2, floor.height() - 2);
    for _ in 0..rectangles {
        let [extra_width, extra_height] = stream.pair_below(step.extra_width + 1, step.extra_height + 1);
        let width = (step.min_width + extra_width).min(inner_width);
        let height = (step.min_height + extra_height).min(inner_height);
        let [x, y] = stream.pair_below(inner_width - width + 1, inner_height - height + 1).map(|offset| offset + 1);
        floor.fill(Run { start: x, end: x + width }, y..y + height, step.tile == Stamp::Floor);
    }
}

/// Takes each door and its wall out of `floor`, and returns the doors.
fn cut_doors(floor: &mut Mask, layout: &Layout, mut stream: Stream) -> Mask {
    let (width, height) = (floor.width(), floor.height());
    let mut doors = Mask::new(width, height);
    let mut beside_door = doors.clone();
    // The candidates are floor that is far enough from every door. Most tries fail on this one bit.
    let mut candidates = floor.clone();
    let disc = disc(layout.door_distance, height);
    for _ in 0..scaled(DOOR_TRIES, floor) {
        let [x, y_and_axis] = stream.pair_below(width, height * 2);
        let (y, runs_across) = (y_and_axis / 2, y_and_axis % 2 == 0);
        if !candidates.get(x, y) {
            continue;
        }
        let reaches = |is_across: bool, most: usize| {
            if is_across { floor.reaches_across(x, y) } else { floor.reaches_down(x, y, most) }
        };
        let [before, behind] = reaches(!runs_across, layout.min_room_depth);
        if before.min(behind) < layout.min_room_depth {
            continue;
        }
        let [back, ahead] = reaches(runs_across, *DOOR_RUN.end());
        if !DOOR_RUN.contains(&(back + 1 + ahead)) {
            continue;
        }
        let (columns, rows) =
            if runs_across { (x - back..x + ahead + 1, y..y + 1) } else { (x..x + 1, y - back..y + ahead + 1) };
        let columns = Run { start: columns.start, end: columns.end };
        if beside_door.any(columns, rows.clone()) {
            continue;
        }
        floor.fill(columns, rows.clone(), false);
        candidates.fill(columns, rows, false);
        doors.set(x, y, true);
        beside_door.fill(Run { start: x - 1, end: x + 2 }, y - 1..y + 2, true);
        clear_disc(&mut candidates, x, y, &disc);
    }
    doors
}

/// For each row from a disc's middle outwards, how far to each side its tiles are nearer than `radius`.
fn disc(radius: usize, most_rows: usize) -> Vec<usize> {
    let mut half_width = radius;
    let row = |dy: usize| {
        while half_width * half_width + dy * dy >= radius * radius {
            half_width -= 1;
        }
        half_width
    };
    (0..radius.min(most_rows)).map(row).collect()
}

fn clear_disc(mask: &mut Mask, x: usize, y: usize, disc: &[usize]) {
    for row in (y + 1).saturating_sub(disc.len())..(y + disc.len()).min(mask.height()) {
        let half_width = disc[row.abs_diff(y)];
        let columns = Run { start: x.saturating_sub(half_width), end: (x + half_width + 1).min(mask.width()) };
        mask.fill(columns, row..row + 1, false);
    }
}

fn nearest_centre(floor: &Mask) -> Option<[usize; 2]> {
    let (centre_x, centre_y) = (floor.width() / 2, floor.height() / 2);
    let (mut nearest, mut least_square) = (None, usize::MAX);
    for dy in 0..=centre_y {
        if dy * dy >= least_square {
            break;
        }
        for y in [centre_y - dy, centre_y + dy].into_iter().filter(|&y| y < floor.height()) {
            floor.for_each_run(y, |run| {
                let x = centre_x.clamp(run.start, run.end - 1);
                let square = x.abs_diff(centre_x).pow(2) + dy * dy;
                if square < least_square {
                    (nearest, least_square) = (Some([x, y]), square);
                }
            });
        }
    }
    nearest
}
