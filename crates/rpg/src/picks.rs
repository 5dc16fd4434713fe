//! How often each alternative of a grammar is picked, over many derivations.

use std::collections::BTreeMap;

use levelwright_core::rounded;
use serde::Serialize;

use super::grammar::{Body, Derivation, Extent, Grammar, Origin, Plain};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Picks {
    pub derivations: usize,
    /// The seeds that gave none.
    pub failures: usize,
    /// Why the first of them did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// In the order of the grammar.
    pub rules: Vec<RulePicks>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RulePicks {
    pub rule: String,
    /// Without pinned ones, and those that a redraw undid.
    pub expansions: usize,
    /// The draws that its conditions refused.
    pub redraws: usize,
    pub alternatives: Vec<AlternativePicks>,
    /// By name, for a rule that draws records.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub records: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbers: Option<Numbers>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AlternativePicks {
    /// Without its weight and its actions.
    pub text: String,
    pub picks: usize,
    #[serde(skip)]
    pub at: Extent,
}

/// Those that a rule drew.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Numbers {
    pub count: usize,
    pub lowest: i64,
    pub highest: i64,
    pub mean: f64,
}

impl Picks {
    pub fn new(grammar: &Grammar) -> Self {
        let rules = grammar.rules().iter().enumerate().map(|(place, rule)| {
            let alternatives = rule.alternatives.iter().map(|alternative| {
                let text = match &alternative.body {
                    Body::Range { low, high: Some(high) } => format!("[{}]", low.at.to(high.at).quote(&grammar.text)),
                    Body::Range { low, high: None } => format!("({})", low.at.quote(&grammar.text)),
                    Body::Items(items) => {
                        items.iter().map(|item| item.at.of(&grammar.text)).collect::<Vec<_>>().join(" ~ ")
                    }
                };
                AlternativePicks { text, picks: 0, at: alternative.at }
            });
            let (rule, alternatives) = (grammar.name_of(place).to_owned(), alternatives.collect());
            RulePicks { rule, expansions: 0, redraws: 0, alternatives, records: BTreeMap::new(), numbers: None }
        });
        Self { rules: rules.collect(), ..Self::default() }
    }

    pub fn add(&mut self, derivation: &Derivation) {
        self.derivations += 1;
        for node in &derivation.nodes {
            let (Some(rule), Origin::Alternative(alternative)) = (node.rule, node.origin) else { continue };
            let rule = &mut self.rules[rule];
            rule.expansions += 1;
            rule.redraws += node.redraws;
            rule.alternatives[alternative].picks += 1;
            match node.value {
                Some(Plain::Text(name)) if node.row.is_some() => *rule.records.entry(name.to_owned()).or_default() += 1,
                Some(Plain::Number(number)) => {
                    let all =
                        rule.numbers.get_or_insert(Numbers { count: 0, lowest: number, highest: number, mean: 0.0 });
                    (all.count, all.lowest, all.highest) =
                        (all.count + 1, all.lowest.min(number), all.highest.max(number));
                    all.mean += (number as f64 - all.mean) / all.count as f64;
                }
                _ => {}
            }
        }
    }
}

impl RulePicks {
    /// Whether it only passes on to other rules, in one way.
    pub fn is_plain(&self) -> bool {
        self.alternatives.len() == 1
            && self.numbers.is_none()
            && self.records.is_empty()
            && self.redraws == 0
            && self.expansions > 0
    }

    /// Of its expansions, from 0 to 1.
    pub fn share(&self, picks: usize) -> f64 {
        picks as f64 / self.expansions.max(1) as f64
    }

    /// "2000 times, 0.4 redraws each, 80 records"
    pub fn summary(&self) -> String {
        let parts = [
            Some(if self.expansions == 0 { "never reached".to_owned() } else { format!("{} times", self.expansions) }),
            (self.redraws > 0).then(|| format!("{} redraws each", rounded(self.share(self.redraws)))),
            (!self.records.is_empty()).then(|| format!("{} records", self.records.len())),
            self.numbers.map(|all| format!("{} to {}, mean {}", all.lowest, all.highest, rounded(all.mean))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
