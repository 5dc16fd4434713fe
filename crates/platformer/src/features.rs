//! Keys, checkpoints and hidden platforms, none of which moves a platform.

use levelwright_core::{Check, Checks, Key, Rejected, Span, Stream};
use petgraph::Direction::{Incoming, Outgoing};

use super::course::{Course, Keys};
use super::guide::Guide;
use super::params::Params;
use super::{PlatformKind, Platformer};

static ROUTE: Check = Check {
    subject: "the best route",
    unit: " of the main path",
    bears_on: &["min_route", "shortcuts", "compactness", "turn", "climb", "max_drop", "branches", "path_length"],
};
static IDLE_KEYS: Check = Check {
    subject: "the number of keys that can be done without",
    unit: "",
    bears_on: &["keys_needed", "keys", "shortcuts", "compactness", "turn", "branches", "path_length"],
};

/// The first `pinned` platforms keep their kind. `course` follows the level.
pub(super) fn add(
    level: &mut Platformer,
    course: &mut Course,
    params: &Params,
    pinned: usize,
    checks: &mut Checks,
) -> Result<(), Rejected> {
    let stream = Stream::new(params.features.features_seed);
    lock_teleporters(level, course, params.path.keys, stream.branch(const { Key::new("keys") }));

    let is_idle = |&key: &usize| course.moves_apart(level.start, Outgoing, Keys(!(1 << key)))[level.goal].is_some();
    let idle_keys = (0..level.keys.len()).filter(|_| params.path.keys_needed).filter(is_idle).count();
    checks.require(&IDLE_KEYS, idle_keys as f64, Span::new(0.0, 0.0))?;

    let is_plain = |level: &Platformer, place: usize| {
        level.platforms[place].kind == PlatformKind::Static && place != level.start && place >= pinned
    };
    let count = level.platforms.len();
    let guide = Guide::of(course);
    // Pins set the length of the way themselves.
    if let Some(advice) = guide.advice(course.beginning()).filter(|_| pinned == 0) {
        checks.require(
            &ROUTE,
            f64::from(advice.moves_left + 1) / params.path.path_length as f64,
            Span::at_least(params.path.min_route),
        )?;
    }
    let is_safe = |place| guide.advice(course.arrive(place, Keys::default())).is_some();
    let candidates: Vec<usize> = (0..count).filter(|&place| is_plain(level, place) && is_safe(place)).collect();
    for place in spread(
        &candidates,
        params.features.checkpoint_share * count as f64,
        stream.branch(const { Key::new("checkpoints") }),
    ) {
        params.set_kind(&mut level.platforms[place], PlatformKind::Checkpoint);
    }
    let candidates: Vec<usize> =
        (0..count).filter(|&place| is_plain(level, place) && !level.keys.contains(&place)).collect();
    for place in
        spread(&candidates, params.features.hidden_share * count as f64, stream.branch(const { Key::new("hidden") }))
    {
        params.set_kind(&mut level.platforms[place], PlatformKind::Hidden);
    }
    course.furnish(level);
    Ok(())
}

/// About `wanted` of the candidates, one from each equal stretch of them.
fn spread(candidates: &[usize], wanted: f64, mut stream: Stream) -> impl Iterator<Item = usize> {
    let count = ((wanted + stream.unit()) as usize).min(candidates.len());
    (0..count).map(move |stretch| {
        let [first, end] = [stretch, stretch + 1].map(|stretch| stretch * candidates.len() / count);
        candidates[first + stream.below((end - first) as u64) as usize]
    })
}

/// Each key goes where a player can fetch it after the lock before, and get back from: the further
/// out of the way, the likelier.
fn lock_teleporters(level: &mut Platformer, course: &mut Course, keys: usize, mut stream: Stream) {
    let on_main = |&pair: &usize| level.platforms[level.teleporters[pair].ends[0]].branch == 0;
    let pairs: Vec<usize> = (0..level.teleporters.len()).filter(on_main).collect();
    let mut locked = pairs;
    while locked.len() > keys {
        locked.remove(stream.below(locked.len() as u64) as usize);
    }
    for (key, &pair) in locked.iter().enumerate() {
        level.teleporters[pair].key = Some(key);
    }
    course.furnish(level);

    let mut from = level.start;
    for (key, &pair) in locked.iter().enumerate() {
        let (held, [entrance, exit]) = (Keys((1 << key) - 1), level.teleporters[pair].ends);
        let (there, back) = (course.moves_apart(from, Outgoing, held), course.moves_apart(entrance, Incoming, held));
        let direct = there[entrance].unwrap_or(0);
        let weight = |place: usize| {
            let detour = f64::from((there[place]? + back[place]?).saturating_sub(direct).min(8));
            let is_plain = level.platforms[place].kind == PlatformKind::Static
                && place != level.start
                && !level.keys.contains(&place);
            Some((0.1 + detour * detour) * if is_plain { 1.0 } else { 1e-4 })
        };
        let place = stream.weighted((0..level.platforms.len()).map(|place| weight(place).unwrap_or(0.0)));
        level.keys.push(place.unwrap_or(from));
        from = exit;
    }
    course.furnish(level);
}
