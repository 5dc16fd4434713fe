//! Drops doubtful ratings from a survey, and normalises for how generous each player is.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::{Span, choices};

use super::Response;

const MIN_LEVELS: usize = 5;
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
    /// Returns a phrase that completes a sentence which starts with "Drop".
    pub fn description(self) -> &'static str {
        match self {
            Self::FewLevels => "players with under 5 levels",
            Self::Skipped => "skips without an attempt",
            Self::Unvarying => "players who never vary",
            Self::WarmUp => "each player's first 3 levels",
        }
    }
}

fn spans(responses: &[Response]) -> BTreeMap<u32, Span> {
    let mut spans = BTreeMap::new();
    for response in responses {
        let span = spans.entry(response.player).or_insert(Span::new(response.value, response.value));
        *span = span.including(response.value);
    }
    spans
}

/// Applies the rules, and returns how many responses each dropped. The responses must be in chronological order.
pub(super) fn clean(responses: &mut Vec<Response>, rules: &[Rule]) -> Vec<(Rule, usize)> {
    let (mut levels, mut warm_up) = (BTreeMap::<u32, BTreeSet<u32>>::new(), BTreeSet::new());
    for response in responses.iter().filter(|_| !rules.is_empty()) {
        let seen = levels.entry(response.player).or_default();
        if seen.insert(response.level) && seen.len() <= WARM_UP_LEVELS {
            warm_up.insert((response.player, response.level));
        }
    }
    let apply = |&rule: &Rule| {
        let (before, spans) = (responses.len(), spans(responses));
        responses.retain(|response| match rule {
            Rule::FewLevels => levels[&response.player].len() >= MIN_LEVELS,
            Rule::Skipped => !response.is_skipped,
            Rule::Unvarying => spans[&response.player].width() > 0.0,
            Rule::WarmUp => !warm_up.contains(&(response.player, response.level)),
        });
        (rule, before - responses.len())
    };
    Rule::ALL.iter().filter(|rule| rules.contains(rule)).map(apply).collect()
}

/// Stretches each player's ratings to span `scale`. A player who never varies is left unchanged.
pub(super) fn normalise(responses: &mut [Response], scale: Span) {
    let spans = spans(responses);
    for response in responses {
        let own = spans[&response.player];
        if own.width() > 0.0 {
            response.value = scale.low + scale.width() * (response.value - own.low) / own.width();
        }
    }
}
