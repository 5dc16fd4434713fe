//! How often each alternative of a grammar is picked, over many derivations.

use std::collections::BTreeMap;

use levelwright_core::rounded;
use serde::Serialize;

use super::grammar::{Body, Derivation, Extent, Grammar, Origin, Scalar};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Picks {
    pub derivations: usize,
    /// The number of seeds that gave no derivation.
    pub failures: usize,
    /// The reason why the first of those seeds failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The counts of each rule, in the order of the grammar.
    pub rules: Vec<RulePicks>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RulePicks {
    pub rule: String,
    /// The number of expansions, without pinned ones and those that a redraw undid.
    pub expansions: usize,
    /// The number of draws that the rule's conditions refused.
    pub redraws: usize,
    pub alternatives: Vec<AlternativePicks>,
    /// How often each record was drawn, by its name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub records: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbers: Option<Numbers>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AlternativePicks {
    /// The alternative's text, without its weight and its actions.
    pub text: String,
    pub picks: usize,
    #[serde(skip)]
    pub at: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Numbers {
    pub count: usize,
    pub lowest: i64,
    pub highest: i64,
    pub mean: f64,
}

impl Picks {
    pub fn new(grammar: &Grammar) -> Self {
        let rules = grammar.rules().iter().enumerate().map(|(index, rule)| {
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
            let (rule, alternatives) = (grammar.name_of(index).to_owned(), alternatives.collect());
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
                Some(Scalar::Text(name)) if node.row.is_some() => {
                    *rule.records.entry(name.to_owned()).or_default() += 1
                }
                Some(Scalar::Number(number)) => {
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
    /// Returns whether the rule was reached and made no choice: it has one alternative, and never drew or redrew.
    pub fn is_plain(&self) -> bool {
        self.alternatives.len() == 1
            && self.numbers.is_none()
            && self.records.is_empty()
            && self.redraws == 0
            && self.expansions > 0
    }

    pub fn share(&self, picks: usize) -> f64 {
        picks as f64 / self.expansions.max(1) as f64
    }

    /// Returns a line such as "2000 times, 0.4 redraws each, 80 records".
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
