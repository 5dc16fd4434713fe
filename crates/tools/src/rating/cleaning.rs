//! The survey rules that drop doubtful ratings, and evening out how generous players are.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::{Span, choices};

use super::Vote;

const LEAST_LEVELS: usize = 5;
const WARM_UP_LEVELS: usize = 3;

choices! {
    /// In the order in which they are applied.
    pub enum Rule {
        FewLevels = "few-levels",
        Skipped = "skipped",
        Unvarying = "unvarying",
        WarmUp = "warm-up",
    }
}

impl Rule {
    /// Reads on from "Drop".
    pub fn description(self) -> &'static str {
        match self {
            Self::FewLevels => "players with under 5 levels",
            Self::Skipped => "skips without an attempt",
            Self::Unvarying => "players who never vary",
            Self::WarmUp => "each player's first 3 levels",
        }
    }
}

fn spans(votes: &[Vote]) -> BTreeMap<u32, Span> {
    let mut spans = BTreeMap::new();
    for vote in votes {
        let span = spans.entry(vote.player).or_insert(Span::new(vote.value, vote.value));
        *span = span.including(vote.value);
    }
    spans
}

/// Says how many each rule dropped. The votes are in the order in which they were given.
pub(super) fn clean(votes: &mut Vec<Vote>, rules: &[Rule]) -> Vec<(Rule, usize)> {
    let (mut levels, mut warm_up) = (BTreeMap::<u32, BTreeSet<u32>>::new(), BTreeSet::new());
    for vote in votes.iter().filter(|_| !rules.is_empty()) {
        let seen = levels.entry(vote.player).or_default();
        if seen.insert(vote.level) && seen.len() <= WARM_UP_LEVELS {
            warm_up.insert((vote.player, vote.level));
        }
    }
    let apply = |&rule: &Rule| {
        let (before, spans) = (votes.len(), spans(votes));
        votes.retain(|vote| match rule {
            Rule::FewLevels => levels[&vote.player].len() >= LEAST_LEVELS,
            Rule::Skipped => !vote.is_skipped,
            Rule::Unvarying => spans[&vote.player].width() > 0.0,
            Rule::WarmUp => !warm_up.contains(&(vote.player, vote.level)),
        });
        (rule, before - votes.len())
    };
    Rule::ALL.iter().filter(|rule| rules.contains(rule)).map(apply).collect()
}

/// Each player's lowest rating becomes 0 and their highest 1, and that is laid on the scale again. A
/// player who never varies is left as they are.
pub(super) fn normalise(votes: &mut [Vote], scale: Span) {
    let spans = spans(votes);
    for vote in votes {
        let own = spans[&vote.player];
        if own.width() > 0.0 {
            vote.value = scale.low + scale.width() * (vote.value - own.low) / own.width();
        }
    }
}
