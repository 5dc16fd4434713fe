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
static NEEDLESS_KEYS: Check = Check {
    subject: "the number of keys that can be done without",
    unit: "",
    bears_on: &["keys_needed", "keys", "shortcuts", "compactness", "turn", "branches", "path_length"],
};

/// Adds keys, checkpoints and hidden platforms, and updates `course`. The first `pinned` platforms keep their kind.
pub(super) fn add(
    level: &mut Platformer,
    course: &mut Course,
    params: &Params,
    pinned: usize,
    checks: &mut Checks,
) -> Result<(), Rejected> {
    let stream = Stream::new(params.features.features_seed);
    lock_teleporters(level, course, params.path.keys, stream.branch(const { Key::new("keys") }));

    let is_needless = |&key: &usize| course.move_counts(level.start, Outgoing, Keys(!(1 << key)))[level.goal].is_some();
    let needless_keys = (0..level.keys.len()).filter(|_| params.path.keys_needed).filter(is_needless).count();
    checks.require(&NEEDLESS_KEYS, needless_keys as f64, Span::new(0.0, 0.0))?;

    let is_plain = |level: &Platformer, index: usize| {
        level.platforms[index].kind == PlatformKind::Static && index != level.start && index >= pinned
    };
    let count = level.platforms.len();
    let guide = Guide::of(course);
    // The route's length is not checked when there are pins, because they dictate it.
    if let Some(advice) = guide.advice(course.beginning()).filter(|_| pinned == 0) {
        checks.require(
            &ROUTE,
            f64::from(advice.moves_left + 1) / params.path.path_length as f64,
            Span::at_least(params.path.min_route),
        )?;
    }
    let is_safe = |index| guide.advice(course.arrive(index, Keys::default())).is_some();
    let candidates: Vec<usize> = (0..count).filter(|&index| is_plain(level, index) && is_safe(index)).collect();
    for index in spread(
        &candidates,
        params.features.checkpoint_share * count as f64,
        stream.branch(const { Key::new("checkpoints") }),
    ) {
        params.set_kind(&mut level.platforms[index], PlatformKind::Checkpoint);
    }
    let candidates: Vec<usize> =
        (0..count).filter(|&index| is_plain(level, index) && !level.keys.contains(&index)).collect();
    for index in
        spread(&candidates, params.features.hidden_share * count as f64, stream.branch(const { Key::new("hidden") }))
    {
        params.set_kind(&mut level.platforms[index], PlatformKind::Hidden);
    }
    course.copy_features(level);
    Ok(())
}

/// Picks about `wanted` of the candidates by stratified sampling: one from each equal stretch of the list.
fn spread(candidates: &[usize], wanted: f64, mut stream: Stream) -> impl Iterator<Item = usize> {
    let count = ((wanted + stream.unit()) as usize).min(candidates.len());
    (0..count).map(move |stretch| {
        let [first, end] = [stretch, stretch + 1].map(|stretch| stretch * candidates.len() / count);
        candidates[first + stream.below((end - first) as u64) as usize]
    })
}

/// Each key goes where a player can fetch it after the previous lock, and get back from. A platform is
/// likelier to be chosen the longer the detour to it is.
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
    course.copy_features(level);

    let mut from = level.start;
    for (key, &pair) in locked.iter().enumerate() {
        let (held, [entrance, exit]) = (Keys((1 << key) - 1), level.teleporters[pair].ends);
        let (there, back) = (course.move_counts(from, Outgoing, held), course.move_counts(entrance, Incoming, held));
        let direct = there[entrance].unwrap_or(0);
        let weight = |index: usize| {
            let detour = f64::from((there[index]? + back[index]?).saturating_sub(direct).min(8));
            let is_plain = level.platforms[index].kind == PlatformKind::Static
                && index != level.start
                && !level.keys.contains(&index);
            Some((0.1 + detour * detour) * if is_plain { 1.0 } else { 1e-4 })
        };
        let index = stream.weighted((0..level.platforms.len()).map(|index| weight(index).unwrap_or(0.0)));
        level.keys.push(index.unwrap_or(from));
        from = exit;
    }
    course.copy_features(level);
}
