//! The reachability, faults and graph layout of a platformer level, which are computed once for each level.

use std::collections::BTreeSet;
use std::sync::Arc;

use levelwright_platformer::course::Course;
use levelwright_platformer::{PlatformKind, Platformer};
use levelwright_runtime::{ContentHash, Level};

use super::graph::Layout;

pub(super) struct Analysis {
    pub source: Arc<Level>,
    pub key: AnalysisKey,
    pub course: Course,
    pub reached: Vec<bool>,
    overlapping: BTreeSet<usize>,
    /// The non-expert links that the kept level had and this one has lost, as pairs of platform indices.
    pub broken: Vec<[usize; 2]>,
    pub graph: Layout,
}

/// The hashes of a level and of the kept level that it was edited from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AnalysisKey {
    level: ContentHash,
    kept: Option<ContentHash>,
}

impl AnalysisKey {
    pub fn of(level: &Level, kept: Option<&Level>) -> Self {
        Self { level: level.content_hash, kept: kept.map(|kept| kept.content_hash) }
    }
}

fn content_of(level: &Level) -> &Platformer {
    level.content.as_platformer().expect("a view is given only levels of its kind")
}

impl Analysis {
    pub fn of(source: Arc<Level>, kept: Option<&Level>) -> Self {
        let level = content_of(&source);
        let course = Course::of(level);
        let before =
            kept.filter(|kept| kept.content_hash != source.content_hash).and_then(|kept| kept.content.as_platformer());
        let lost = before.into_iter().flat_map(|before| {
            let links = before.links.iter().filter(|link| !link.expert);
            links.filter_map(|link| {
                Some([level.find(before.platforms[link.from].id)?, level.find(before.platforms[link.to].id)?])
            })
        });
        let is_broken =
            |&[from, to]: &[usize; 2]| course.edge_between(from, to).is_none_or(|way| course.is_expert(way));
        Self {
            key: AnalysisKey::of(&source, kept),
            reached: course.arrivals().iter().map(Option::is_some).collect(),
            overlapping: course.overlaps().into_iter().flatten().collect(),
            broken: lost.filter(is_broken).collect(),
            graph: Layout::of(&course),
            course,
            source,
        }
    }

    pub fn level(&self) -> &Platformer {
        content_of(&self.source)
    }

    pub fn fault(&self, index: usize) -> Option<&'static str> {
        let level = self.level();
        let is_lone = level.platforms[index].kind == PlatformKind::Teleporter && level.pair_of(index).is_none();
        let faults = [
            (self.overlapping.contains(&index), "It runs into another platform."),
            (level.stranded.contains(&index), "A player who respawns here cannot win."),
            (!self.reached[index], "No route within the margin leads here."),
            (is_lone, "Make another platform a teleporter, and the two are a pair."),
        ];
        faults.into_iter().find_map(|(has_it, fault)| has_it.then_some(fault))
    }

    /// Whether this level looks like an edit of `before`, and not like a different level.
    pub fn is_edit_of(&self, before: &Self) -> bool {
        let pairs = before.course.solids.iter().zip(&self.course.solids);
        2 * pairs.filter(|(one, other)| one.outline == other.outline).count() >= self.course.solids.len()
            || before.source.seed == self.source.seed && self.source.is_edited
    }
}
