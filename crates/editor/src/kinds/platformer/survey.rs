//! What is worked out once for each platformer level.

use std::collections::BTreeSet;
use std::sync::Arc;

use levelwright_platformer::course::Course;
use levelwright_platformer::{PlatformKind, Platformer};
use levelwright_runtime::{ContentHash, Level};

use super::graph::Layout;

pub(super) struct Survey {
    pub whole: Arc<Level>,
    pub subject: Subject,
    pub course: Course,
    /// Whether each platform can be got to.
    pub reached: Vec<bool>,
    overlapping: BTreeSet<usize>,
    /// The links within the margin that it had when it was kept, and has lost.
    pub broken: Vec<[usize; 2]>,
    pub graph: Layout,
}

/// A level, and the kept one that it was edited from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Subject {
    level: ContentHash,
    kept: Option<ContentHash>,
}

impl Subject {
    pub fn of(level: &Level, kept: Option<&Level>) -> Self {
        Self { level: level.content_hash, kept: kept.map(|kept| kept.content_hash) }
    }
}

fn content_of(level: &Level) -> &Platformer {
    level.content.as_platformer().expect("a view is given only levels of its kind")
}

impl Survey {
    pub fn of(whole: Arc<Level>, kept: Option<&Level>) -> Self {
        let level = content_of(&whole);
        let course = Course::of(level);
        let before =
            kept.filter(|kept| kept.content_hash != whole.content_hash).and_then(|kept| kept.content.as_platformer());
        let lost = before.into_iter().flat_map(|before| {
            let links = before.links.iter().filter(|link| !link.expert);
            links.filter_map(|link| {
                Some([level.find(before.platforms[link.from].id)?, level.find(before.platforms[link.to].id)?])
            })
        });
        let is_broken = |&[from, to]: &[usize; 2]| course.way_between(from, to).is_none_or(|way| course.is_expert(way));
        Self {
            subject: Subject::of(&whole, kept),
            reached: course.arrivals().iter().map(Option::is_some).collect(),
            overlapping: course.overlaps().into_iter().flatten().collect(),
            broken: lost.filter(is_broken).collect(),
            graph: Layout::of(&course),
            course,
            whole,
        }
    }

    pub fn level(&self) -> &Platformer {
        content_of(&self.whole)
    }

    /// What is wrong with a platform.
    pub fn fault(&self, place: usize) -> Option<&'static str> {
        let level = self.level();
        let is_lone = level.platforms[place].kind == PlatformKind::Teleporter && level.pair_of(place).is_none();
        let faults = [
            (self.overlapping.contains(&place), "It runs into another platform."),
            (level.stranded.contains(&place), "A player who respawns here cannot win."),
            (!self.reached[place], "No route within the margin leads here."),
            (is_lone, "Make another platform a teleporter, and the two are a pair."),
        ];
        faults.into_iter().find_map(|(has_it, fault)| has_it.then_some(fault))
    }

    /// Whether this is an edit of the level `before`, and not another.
    pub fn follows(&self, before: &Self) -> bool {
        let pairs = before.course.solids.iter().zip(&self.course.solids);
        2 * pairs.filter(|(one, other)| one.outline == other.outline).count() >= self.course.solids.len()
            || before.whole.seed == self.whole.seed && self.whole.is_edited
    }
}
