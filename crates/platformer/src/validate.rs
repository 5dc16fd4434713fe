//! Checking a level that comes from a file.

use std::collections::BTreeSet;

use levelwright_core::{LevelContent, NameVisitor, PatchedFields, Problem, Reference, Span};

use super::content::{MAX_KEYS, MAX_PLATFORMS};
use super::shape::is_convex;
use super::{Character, Platform, PlatformKind, Platformer};

/// The limit on any length, in metres, so that sums of lengths stay exact to the millimetre.
pub(super) const LONGEST: f64 = 1e10;
const MAX_CORNERS: usize = 16;
pub const PERIODS: Span = Span::new(0.5, 600.0);

fn within(key: &str, number: f64, allowed: Span) -> Result<(), Problem> {
    let refuse = || Problem::NotAllowed {
        key: key.to_owned(),
        found: number.to_string(),
        allowed: format!("a number from {} to {}", allowed.low, allowed.high),
    };
    allowed.contains(number).then_some(()).ok_or_else(refuse)
}

fn ensure(holds: bool, otherwise: &str) -> Result<(), Problem> {
    holds.then_some(()).ok_or_else(|| Problem::Invalid(otherwise.to_owned()))
}

impl LevelContent for Platformer {
    const PATCHED_FIELDS: PatchedFields =
        PatchedFields { by_value: &["character", "margin", "properties"], whole: &[] };

    fn validate(mut self) -> Result<Self, Problem> {
        let count = self.platforms.len();
        within("platforms", count as f64, Span::new(2.0, MAX_PLATFORMS as f64))?;
        within("keys", self.keys.len() as f64, Span::new(0.0, MAX_KEYS as f64))?;
        within("margin", self.margin, Span::new(0.0, 1.0))?;
        self.character.validate()?;
        for (index, platform) in self.platforms.iter().enumerate() {
            platform.validate().map_err(|problem| Problem::Invalid(format!("platform {index}: {problem}")))?;
        }
        let ids: BTreeSet<u32> = self.platforms.iter().map(|platform| platform.id).collect();
        ensure(ids.len() == count, "two platforms have the same `id`")?;

        let ends: Vec<usize> = self.teleporters.iter().flat_map(|pair| pair.ends).collect();
        let references = [
            ("start", vec![self.start]),
            ("goal", vec![self.goal]),
            ("keys", self.keys.clone()),
            ("rewards", self.rewards.clone()),
            ("teleporters", ends.clone()),
        ];
        for (key, indices) in references {
            indices.into_iter().try_for_each(|index| within(key, index as f64, Span::new(0.0, (count - 1) as f64)))?;
        }
        let locks = self.teleporters.iter().map(|pair| pair.key);
        ensure(locks.flatten().all(|key| key < self.keys.len()), "a teleporter's `key` is not a place in `keys`")?;
        ensure(self.start != self.goal, "`start` and `goal` are the same platform")?;
        ensure(ends.iter().collect::<BTreeSet<_>>().len() == ends.len(), "a platform stands twice in `teleporters`")?;
        if !self.has_valid_derived() {
            self.clear_derived();
        }
        Ok(self)
    }

    fn needs_derive(&self) -> bool {
        self.guidance.len() != self.platforms.len()
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.platforms.iter_mut().for_each(|platform| platform.visit_names(visitor));
    }
}

impl Platformer {
    /// Whether its links, route and guidance name only platforms and keys that it has, and hold only finite numbers.
    fn has_valid_derived(&self) -> bool {
        let mut named = (self.links.iter().flat_map(|link| [link.from, link.to]))
            .chain(self.route.iter().chain(&self.stranded).copied())
            .chain(self.guidance.iter().map(|guidance| guidance.target));
        let hints = self.guidance.iter().flat_map(|guidance| guidance.camera.into_iter().chain(guidance.look_at));
        named.all(|platform| platform < self.platforms.len())
            && self.links.iter().filter_map(|link| link.key).all(|key| key < self.keys.len())
            && hints.chain(self.links.iter().map(|link| link.tightness)).all(f64::is_finite)
    }
}

impl Character {
    fn validate(&self) -> Result<(), Problem> {
        let Self {
            jump_speed,
            gravity,
            run_speed,
            fall_gravity,
            air_jumps,
            radius,
            height,
            max_drop,
            coyote_time,
            jump_buffer,
        } = *self;
        let (rate, length) = (Span::new(1e-4, 1e6), Span::new(0.05, 1000.0));
        [
            ("jump_speed", jump_speed, rate),
            ("gravity", gravity, rate),
            ("run_speed", run_speed, Span::new(0.1, 200.0)),
            ("fall_gravity", fall_gravity, Span::new(0.1, 10.0)),
            ("air_jumps", air_jumps.into(), Span::new(0.0, 5.0)),
            ("radius", radius, length),
            ("height", height, length),
            ("max_drop", max_drop, length),
            ("coyote_time", coyote_time, Span::new(0.0, 1.0)),
            ("jump_buffer", jump_buffer, Span::new(0.0, 1.0)),
        ]
        .into_iter()
        .try_for_each(|(key, number, allowed)| within(key, number, allowed))
    }
}

impl Platform {
    pub(crate) fn visit_names(&mut self, visitor: &mut NameVisitor) {
        if let Some(footprint) = &mut self.footprint {
            visitor.visit(Reference::required(&["footprints"]), &mut footprint.name);
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        let anywhere = Span::new(-LONGEST, LONGEST);
        within("top", self.top, anywhere)?;
        within("thickness", self.thickness, Span::new(0.01, LONGEST))?;
        self.outline.as_flattened().iter().try_for_each(|&number| within("outline", number, anywhere))?;
        let is_sound = self.outline.len() <= MAX_CORNERS && is_convex(&self.corners().collect::<Vec<_>>());
        ensure(is_sound, "`outline` must go once round a convex shape, with 3 to 16 corners")?;
        self.travel.into_iter().flatten().try_for_each(|number| within("travel", number, anywhere))?;
        self.period.into_iter().try_for_each(|period| within("period", period, PERIODS))?;
        self.reveal_distance
            .into_iter()
            .try_for_each(|distance| within("reveal_distance", distance, Span::new(0.0, LONGEST)))?;
        self.footprint.iter().try_for_each(|footprint| within("facing", footprint.facing, anywhere))?;
        let longest_pause = Self::longest_pause(self.period.unwrap_or(PERIODS.high));
        self.pause
            .into_iter()
            .try_for_each(|pause| within("pause", pause, Span::new(Self::MIN_PAUSE, longest_pause)))?;
        match self.kind {
            PlatformKind::Moving => ensure(
                self.travel.is_some() && self.period.is_some() && self.pause.is_some(),
                "a moving platform needs `travel`, `period` and `pause`",
            ),
            PlatformKind::Rotating => ensure(self.period.is_some(), "a rotating platform needs `period`"),
            _ => Ok(()),
        }
    }

    /// The shortest pause in seconds. Links use a moving platform's ends, so it must wait there for a moment.
    #[doc(hidden)]
    pub const MIN_PAUSE: f64 = 0.1;

    /// The longest pause that leaves a tenth of a second for each trip.
    pub(crate) fn longest_pause(period: f64) -> f64 {
        super::content::round3(period / 2.0 - 0.1)
    }
}
